//! Runs Lua one instruction at a time, and shows each instruction to an observer before it runs.

use std::{
    ffi::CStr,
    mem,
    panic::{AssertUnwindSafe, catch_unwind},
    ptr,
};

use mlua::ffi;

use super::{
    call::{Embedder, LuaThread, discard_panic},
    layout::{Proto, TValue},
    stack::Stack,
};

// Operations, from `LuauOpcode` in Luau's `Bytecode.h`. Each jump on a test comes with its opposite.
const RETURN: u8 = 22;
const JUMP_IF: u8 = 25;
const JUMP_IF_NOT: u8 = 26;
const JUMP_IF_EQUAL: u8 = 27;
const JUMP_IF_AT_MOST: u8 = 28;
const JUMP_IF_LESS: u8 = 29;
const JUMP_IF_NOT_EQUAL: u8 = 30;
const JUMP_IF_NOT_AT_MOST: u8 = 31;
const JUMP_IF_NOT_LESS: u8 = 32;
const JUMP_ON_NIL: u8 = 77;
const JUMP_ON_BOOLEAN: u8 = 78;
const JUMP_ON_NUMBER: u8 = 79;
const JUMP_ON_STRING: u8 = 80;

/// What a jump depends on. Luau compiles `a > b` as `b < a`, and `a ~= b` as `a == b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TestKind {
    /// Whether one value is neither nil nor false.
    Truth,
    Equal,
    Less,
    AtMost,
}

/// The instruction that is about to run.
pub(crate) struct Instruction<'a> {
    /// An empty stack for the observer's own use. The running function's registers are out of its reach.
    pub stack: &'a Stack,
    /// The instruction's first word: its operation, and then its operands.
    word: [u8; 4],
}

impl<E: Embedder> LuaThread<E> {
    /// Has `observer` called before each instruction, from the next call on. The observer can capture nothing.
    pub fn start_stepping<F>(&self, _observer: F)
    where
        F: Fn(&Instruction, &mut E::Host<'_>) + Copy + Send + 'static,
    {
        const { assert!(size_of::<F>() == 0, "an observer can capture nothing") };
        // SAFETY: the state is live.
        unsafe {
            (*ffi::lua_callbacks(self.raw())).debugstep = Some(call_observer::<E, F>);
            ffi::lua_singlestep(self.raw(), 1);
        }
    }

    pub fn stop_stepping(&self) {
        // SAFETY: the state is live.
        unsafe { ffi::lua_singlestep(self.raw(), 0) };
    }
}

impl Instruction<'_> {
    /// Returns how many functions are running, this instruction's own among them.
    pub fn call_depth(&self) -> i32 {
        // SAFETY: the state is live.
        unsafe { ffi::lua_stackdepth(self.stack.raw()) }
    }

    pub fn is_return(&self) -> bool {
        self.word[0] == RETURN
    }

    /// If the instruction returns any values, pushes the first.
    pub fn push_returned(&self) -> bool {
        let [_, register, count_and_one, _] = self.word;
        // SAFETY: the state is live. The observer's stack begins where the function's values end.
        let values_held = unsafe {
            let state = self.stack.state();
            (*state).base.offset_from_unsigned((*(*state).call).base)
        };
        // A count of 0 stands for all the values up to the top, of which there may be none.
        let has_value =
            self.is_return() && count_and_one != 1 && usize::from(register) < values_held;
        if has_value {
            self.push_register(register);
        }
        has_value
    }

    /// If the instruction is a jump on a test, pushes the value that it tests or the two that it compares.
    pub fn push_tested(&self) -> Option<TestKind> {
        let [operation, register, ..] = self.word;
        let kind = match operation {
            JUMP_IF | JUMP_IF_NOT => TestKind::Truth,
            JUMP_IF_LESS | JUMP_IF_NOT_LESS => TestKind::Less,
            JUMP_IF_AT_MOST | JUMP_IF_NOT_AT_MOST => TestKind::AtMost,
            JUMP_IF_EQUAL | JUMP_IF_NOT_EQUAL | JUMP_ON_NIL..=JUMP_ON_STRING => TestKind::Equal,
            _ => return None,
        };
        self.push_register(register);
        if kind == TestKind::Truth {
            return Some(kind);
        }

        // SAFETY: a comparison has a second word, to which the saved counter points while the observer runs.
        let operand = unsafe { (*(*self.stack.state()).call).saved_pc.read() };
        match operation {
            JUMP_ON_NIL => self.stack.push_nil(),
            JUMP_ON_BOOLEAN => self.stack.push_bool(operand & 1 == 1),
            JUMP_ON_NUMBER | JUMP_ON_STRING => self.push_constant(operand as usize & 0xff_ffff),
            _ => self.push_register(operand as u8),
        }
        Some(kind)
    }

    /// `register` must be an operand of this instruction.
    fn push_register(&self, register: u8) {
        // SAFETY: the compiler names only registers that are within the frame and hold a value.
        unsafe {
            let value: TValue = (*(*self.stack.state()).call).base.add(register.into()).read();
            self.stack.push(value);
        }
    }

    /// `index` must be an operand of this instruction.
    fn push_constant(&self, index: usize) {
        // SAFETY: a Lua function is running, and the compiler names only constants that the function has.
        unsafe {
            let prototype = (*(*self.stack.state()).call).prototype;
            let prototype = ptr::with_exposed_provenance::<Proto>(prototype);
            self.stack.push((*prototype).constants.add(index).read());
        }
    }

    /// Pushes the local that `name` means here, which may belong to an enclosing function. If there is none, returns
    /// false, and may leave other values on the stack.
    pub fn push_variable(&self, name: &str) -> bool {
        let stack = self.stack;
        let mut is_found = false;
        // Of two locals with one name, the later hides the earlier, and so ends up on top.
        for number in 1.. {
            stack.reserve(1);
            // SAFETY: there is room, and Luau checks the number. The name belongs to the running function.
            let is_wanted = unsafe {
                let local = ffi::lua_getlocal(stack.raw(), 0, number);
                if local.is_null() {
                    break;
                }
                CStr::from_ptr(local).to_bytes() == name.as_bytes()
            };
            if is_wanted {
                is_found = true;
            } else {
                stack.pop();
            }
        }
        is_found || self.push_upvalue_named(name)
    }

    fn push_upvalue_named(&self, name: &str) -> bool {
        let stack = self.stack;
        stack.reserve(1);
        // SAFETY: a function is running, there is room for it, and zeros are a valid `lua_Debug`.
        unsafe { ffi::lua_getinfo(stack.raw(), 0, c"f".as_ptr(), &mut mem::zeroed()) };
        let function = stack.top();
        (1..)
            .map_while(|number| stack.push_upvalue(function, number))
            .any(|upvalue| upvalue == name)
    }
}

/// Luau calls this before each instruction while stepping is on.
unsafe extern "C-unwind" fn call_observer<E, F>(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug)
where
    E: Embedder,
    F: Fn(&Instruction, &mut E::Host<'_>) + Copy,
{
    // SAFETY: the caller of `LuaThread::call` has lent the host and the VM for this call. `F` has no size, and
    // `start_stepping` was shown a value of it. Luau has moved the saved counter one word past the instruction's first.
    // The base is back in its place before Luau goes on, and Luau restores the top itself.
    unsafe {
        let stack = Stack::from_raw(state);
        let Some(host) = stack.vm_state().host.get().cast::<E::Host<'_>>().as_mut() else { return };
        let observer: F = mem::zeroed();
        let thread = stack.state();
        let word = (*(*thread).call).saved_pc.sub(1).read().to_le_bytes();

        (*thread).base = (*thread).top;
        stack.vm_state().is_lua_running.set(false);
        let observe = AssertUnwindSafe(|| observer(&Instruction { stack, word }, host));
        if let Err(payload) = catch_unwind(observe) {
            discard_panic(payload);
        }
        stack.vm_state().is_lua_running.set(true);
        (*thread).base = (*(*thread).call).base;
    }
}
