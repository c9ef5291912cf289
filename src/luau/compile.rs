//! Compiles Lua source, and loads the result into a VM.

use std::{ffi::CString, ptr};

use mlua::{chunk::Compiler, ffi};

use super::{
    bytecode::{self, FunctionSummary},
    stack::Stack,
    values::MAX_STRING_BYTES,
};

/// A compiled file. Luau trusts the bytecode that it loads, so only [`compile`] can make this.
pub(crate) struct Bytecode(Vec<u8>);

/// What the compiler must not assume about the library.
#[derive(Default)]
pub(crate) struct CompileOptions {
    /// Library functions, such as `table.insert`, that must be called by name. Luau's fast calls
    /// would go around a function that has taken their place.
    pub disabled_builtins: Vec<String>,
    /// Globals that the compiler must not replace with instructions of their own.
    pub mutable_globals: Vec<String>,
}

#[derive(Debug)]
pub(crate) enum CompileError {
    /// Holds Luau's message, which starts with the line, as in `3: Expected identifier`.
    Syntax(String),
    Other(String),
}

/// Compiles a file, keeping its line numbers and the names of its upvalues.
pub(crate) fn compile(source: &str, options: CompileOptions) -> Result<Bytecode, CompileError> {
    // Step counts differ between optimization levels, and level 2 hides lines.
    let compiler = Compiler::new()
        .set_optimization_level(1)
        .set_debug_level(2)
        .set_disabled_builtins(options.disabled_builtins)
        .set_mutable_globals(options.mutable_globals);
    compiler.compile(source).map(Bytecode).map_err(|error| match error {
        mlua::Error::SyntaxError { message, .. } => CompileError::Syntax(message),
        other => CompileError::Other(other.to_string()),
    })
}

/// Returns whether Luau's compiler accepts `source`.
pub(crate) fn is_valid_source(source: &str) -> bool {
    Compiler::new().compile(source).is_ok()
}

impl Bytecode {
    /// Returns a summary of each function, by its index. Returns `None` if Luau has written a
    /// version of bytecode that the reader does not know.
    pub fn summarize(&self) -> Option<Vec<FunctionSummary>> {
        bytecode::summarize(&self.0)
    }

    #[cfg(test)]
    pub(super) fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl Stack {
    /// Pushes a compiled file as a function, whose lines are reported under `path`. If Luau refuses
    /// the file, it pushes the reason and returns false.
    pub fn load(&mut self, path: &str, bytecode: &Bytecode) -> bool {
        assert!(path.len() < MAX_STRING_BYTES, "the path is too long for Luau");
        let name = CString::new(format!("={path}")).unwrap_or_default();
        self.reserve(1);

        let vm_state = self.vm_state();
        // Loading looks up each global that the file names. With no host, natives return nothing.
        let host = vm_state.host.replace(ptr::null_mut());
        // A file's constants do not count as long strings, since the file's size bounds them.
        let longest_string = vm_state.heap.longest_string.get();
        // SAFETY: the bytecode comes from Luau's own compiler, there is room, and loading is protected.
        let status = unsafe {
            ffi::luau_load(
                self.raw(),
                name.as_ptr(),
                bytecode.0.as_ptr().cast(),
                bytecode.0.len(),
                0,
            )
        };
        vm_state.heap.longest_string.set(longest_string);
        vm_state.host.set(host);
        status == 0
    }
}
