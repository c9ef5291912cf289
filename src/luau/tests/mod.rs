//! Tests of the safe layer by itself, with an embedder that knows nothing of enemies.

mod budget;
mod bytecode;
mod calls;
mod stack;

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
};

use super::{Budget, CompileOptions, Embedder, LuaThread, NativeReturn, Stack, Vm, compile};

/// Lends each native a log, and takes strings as errors.
struct TestEmbedder;

impl Embedder for TestEmbedder {
    type Host<'a> = Vec<String>;
    type Error = String;

    fn error_message(error: String) -> String {
        assert_ne!(error, "unreportable");
        error
    }

    fn panic_error(payload: Box<dyn Any + Send>) -> String {
        payload.downcast::<String>().map_or("a panic".to_owned(), |message| *message)
    }
}

type TestThread = LuaThread<TestEmbedder>;

const AMPLE: Budget = Budget { steps: 1_000_000, bytes: 1 << 30, nanoseconds: u64::MAX };

fn vm_with_heap(heap_limit: usize) -> Vm<TestEmbedder> {
    let atom = |name: &[u8]| match name {
        b"seven" => 7,
        b"panic" => panic!("the atom callback failed"),
        _ => -1,
    };
    let mut vm = Vm::new(heap_limit, atom).unwrap();
    vm.lua().meter().start(AMPLE);
    vm
}

fn vm() -> Vm<TestEmbedder> {
    vm_with_heap(1 << 30)
}

/// Runs `source` and leaves its results on the stack. Returns the natives' log, or the error's text.
fn run(lua: &mut TestThread, source: &str) -> Result<Vec<String>, String> {
    assert!(lua.load("test.lua", &compile(source, CompileOptions::default()).unwrap()));
    let mut log = Vec::new();
    if lua.call(&mut log, 0, None) { Ok(log) } else { Err(lua.text(-1).unwrap_or_default()) }
}

/// Sets the global `name` to a native that captures the top `captured` values.
fn define<F>(lua: &TestThread, name: &str, captured: u8, native: F)
where
    F: Fn(&mut TestThread, &mut Vec<String>) -> Result<NativeReturn, String>,
    F: Copy + Send + 'static,
{
    lua.push_native(c"native", captured, native);
    let globals = lua.push_globals();
    lua.push_copy(globals - 1);
    lua.set_field(globals, name);
    lua.set_top(globals - 2);
}

/// Pushes nils until the stack can take no more.
fn fill(stack: &Stack) {
    assert!(panics(|| loop {
        stack.push_nil();
    }));
}

fn panics<T>(action: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(action)).is_err()
}
