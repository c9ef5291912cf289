//! What Luau's debug interface tells: source lines and upvalues.

use std::{
    ffi::{CStr, c_int},
    mem,
};

use mlua::ffi;

use super::{source_line::SourceLine, stack::Stack, values::LuaType};

/// Where a Lua function comes from.
pub(crate) struct FunctionOrigin {
    /// The line on which the function begins.
    pub start: SourceLine,
    /// The function's index among those in its file's bytecode.
    pub index: usize,
}

impl Stack {
    /// Returns the line of Lua that is running, if any is.
    pub fn current_line(&self) -> Option<SourceLine> {
        // SAFETY: the state is live.
        unsafe { SourceLine::running(self.raw()) }
    }

    /// Returns the line that raised the last error, and forgets it. Until then, later errors keep
    /// that line, so that an error which a native raises again is still blamed on its cause.
    pub fn take_error_line(&self) -> Option<SourceLine> {
        self.vm_state().error_line.take().map(|line| *line)
    }

    /// Returns where the function at `at` comes from. Returns `None` for a native function, and for
    /// any other value.
    pub fn function_origin(&self, at: i32) -> Option<FunctionOrigin> {
        if self.type_of(at) != LuaType::Function {
            return None;
        }
        let from_top = self.absolute(at)? - self.top() - 1;
        // SAFETY: a negative level names the function at that position, and zeros are a valid `lua_Debug`.
        unsafe {
            let mut info: ffi::lua_Debug = mem::zeroed();
            ffi::lua_getinfo(self.raw(), from_top, c"sp".as_ptr(), &mut info);
            let index = usize::try_from(info.bytecodeid).ok()?;
            let start = SourceLine::from_debug_info(&info, info.linedefined.max(1));
            Some(FunctionOrigin { start, index })
        }
    }

    /// Pushes an upvalue of the function at `function`, counting from 1, and returns its name. If
    /// there is no such upvalue, it pushes nothing.
    pub fn push_upvalue(&self, function: i32, number: i32) -> Option<String> {
        let function = self.absolute(function)?;
        self.reserve(1);
        // SAFETY: the position is on the stack, there is room, and Luau checks the type and the
        // number. The name belongs to the function.
        unsafe {
            let name = ffi::lua_getupvalue(self.raw(), function, number);
            (!name.is_null()).then(|| CStr::from_ptr(name).to_string_lossy().into_owned())
        }
    }
}

/// The error handler of every call. It records the line, and leaves the error as it is.
pub(super) unsafe extern "C-unwind" fn record_error_line(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: only a `Vm` has this handler.
    let stack = unsafe { Stack::from_raw(state) };
    let error_line = &stack.vm_state().error_line;
    error_line.set(error_line.take().or_else(|| stack.current_line().map(Box::new)));
    // Safe code can reach this function, and call it with no error to return.
    stack.top().min(1)
}
