//! What a native function can reach while Lua runs.

use std::any::Any;

use super::{
    memory::{MemoryEdits, Proxies, read_value},
    stack::push_locked_metatable,
    trace_record::Trace,
};
use crate::{
    api::{BadRay, Limits, Value},
    luau::{Embedder, LuaThread, NativeReturn, SourceLine, Stack},
    script::context::{CallContext, Fault, Loader},
    space::Scene,
};

/// Tells the VM what Lurcher's natives are lent, and what they fail with.
pub(in crate::script) struct Bindings;

pub(in crate::script) type Lua = LuaThread<Bindings>;
pub(in crate::script) type NativeResult = Result<NativeReturn, Fault>;
pub(super) type Native = fn(&mut Lua, &mut Host) -> NativeResult;

impl Embedder for Bindings {
    type Host<'a> = Host<'a>;
    type Error = Fault;

    fn error_message(fault: Fault) -> String {
        fault.encode()
    }

    fn panic_error(payload: Box<dyn Any + Send>) -> Fault {
        match payload.downcast::<BadRay>() {
            Ok(bad_ray) => Fault::new(format!("the game's function `ray` failed: {}", bad_ray.0)),
            Err(_) => Fault::new("Lurcher failed here; please report this"),
        }
    }
}

/// What each native is lent.
pub(in crate::script) struct Host<'a> {
    pub limits: &'a Limits,
    pub state: &'a mut BindingState,
    pub phase: Phase<'a>,
}

/// What the VM is doing.
pub(in crate::script) enum Phase<'a> {
    /// The VM is running a behavior's files.
    Loading(&'a mut Loader),
    /// The VM is running an enemy's hooks and state.
    Thinking(CallContext<'a>),
}

/// The bindings' own data for one VM. Between calls, only the flags are set.
#[derive(Default)]
pub(in crate::script) struct BindingState {
    /// Whether one of the game's fields or functions has the name of a primitive, and so takes its place.
    pub has_overrides: bool,
    /// Whether each use of a primitive must take the slow path, because of overrides or of a trace.
    pub uses_slow_dispatch: bool,
    pub memory: MemoryEdits,
    pub prints: Vec<PrintedLine>,
    /// What the call has done so far, if it is being traced.
    pub trace: Option<Box<Trace>>,
}

/// The output of one call of `print`.
pub(in crate::script) struct PrintedLine {
    pub line: Option<SourceLine>,
    pub text: String,
}

impl<'a> Phase<'a> {
    /// Returns the running call. While a file loads, it fails and says that `name` needs a state.
    #[inline(always)]
    pub fn call(&mut self, name: &str) -> Result<&mut CallContext<'a>, Fault> {
        match self {
            Self::Thinking(call) => Ok(call),
            Self::Loading(_) => Err(Fault::outside_a_state(name)),
        }
    }

    /// Returns the running load. In a state, it fails and says that `name` belongs at file level.
    pub fn loader(&mut self, name: &str) -> Result<&mut Loader, Fault> {
        match self {
            Self::Loading(loader) => Ok(loader),
            Self::Thinking(_) => Err(Fault::inside_a_state(name)),
        }
    }

    /// Returns the frame, unless a file is loading.
    #[inline(always)]
    pub fn scene(&self) -> Option<Scene<'a>> {
        match self {
            Self::Thinking(call) => Some(call.scene()),
            Self::Loading(_) => None,
        }
    }
}

impl<'a> Host<'a> {
    /// Returns this call's proxies, and the frame whose bodies they show.
    #[inline(always)]
    pub(super) fn proxies(&mut self) -> Result<(&mut Proxies, Scene<'a>), Fault> {
        let scene = self.phase.call("mem")?.scene();
        Ok((&mut self.state.memory.proxies, scene))
    }

    /// Pushes a value. A table is pushed as a proxy.
    pub fn push_value(&mut self, lua: &Stack, value: &Value) -> Result<(), Fault> {
        let (proxies, scene) = self.proxies()?;
        proxies.push_value(lua, scene, value)
    }

    /// Returns the value at `at` as memory would hold it, if memory could under these limits.
    pub(super) fn try_read_value(&self, lua: &Stack, at: i32, limits: &Limits) -> Option<Value> {
        let top = lua.top();
        let call = self.phase.scene().map(|scene| (&self.state.memory.proxies, scene));
        let value = read_value(lua, at, call, "", limits);
        lua.set_top(top);
        value.ok()
    }
}

/// Pushes a locked metatable with the natives that read and write a key. Returns its position.
pub(super) fn push_accessor_metatable(
    lua: &Lua,
    read: impl Fn(&mut Lua, &mut Host) -> NativeResult + Copy + Send + 'static,
    write: impl Fn(&mut Lua, &mut Host) -> NativeResult + Copy + Send + 'static,
) -> i32 {
    let metatable = push_locked_metatable(lua);
    lua.push_native(c"index", 0, read);
    lua.set_field(metatable, "__index");
    lua.push_native(c"newindex", 0, write);
    lua.set_field(metatable, "__newindex");
    metatable
}
