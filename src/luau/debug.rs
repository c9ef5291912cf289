//! What Luau's debug interface tells: source lines, upvalues, and a trace of the lines that ran.

use std::{
    ffi::{CStr, c_int},
    mem,
};

use mlua::ffi;

use super::{source_line::SourceLine, stack::Stack, values::LuaType};

/// A trace holds no more lines than this.
pub(crate) const MAX_TRACED_LINES: usize = 2000;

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

    /// Starts recording each line that runs, from the next call on.
    pub fn start_trace(&self) {
        self.vm_state().traced_lines.replace(Some(Vec::new()));
        // SAFETY: the state is live.
        unsafe {
            (*ffi::lua_callbacks(self.raw())).debugstep = Some(trace_line);
            ffi::lua_singlestep(self.raw(), 1);
        }
    }

    /// Returns the number of lines that the trace has so far, which is 0 if no trace is on.
    pub fn traced_line_count(&self) -> usize {
        self.vm_state().traced_lines.borrow().as_ref().map_or(0, Vec::len)
    }

    /// Stops the trace, and returns its lines in the order that they ran.
    pub fn finish_trace(&self) -> Vec<SourceLine> {
        // SAFETY: the state is live.
        unsafe { ffi::lua_singlestep(self.raw(), 0) };
        self.vm_state().traced_lines.take().unwrap_or_default()
    }
}

/// Luau calls this for each instruction while a trace is on.
unsafe extern "C-unwind" fn trace_line(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: only a `Vm` has this callback.
    let stack = unsafe { Stack::from_raw(state) };
    let Ok(mut trace) = stack.vm_state().traced_lines.try_borrow_mut() else { return };
    if let Some(lines) = trace.as_mut()
        && lines.len() < MAX_TRACED_LINES
        && let Some(line) = stack.current_line()
        && lines.last() != Some(&line)
    {
        lines.push(line);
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
