//! Compiles one script, and turns the compiler's errors into diagnostics.

use crate::{
    api::{Limits, Scripts},
    diagnostic::Diagnostic,
    luau::{self, CompileError, SourceLine, Stack, UnknownLuau},
    script::{
        bind::{compile_options, describe},
        context::{Fault, Loader, syntax_hint},
    },
};

/// Returns whether Luau's compiler accepts `text`. Text that it accepts does not nest too deeply for
/// another parser either.
pub fn compiles(text: &str) -> bool {
    luau::is_valid_source(text)
}

/// Compiles the file at `path`, and pushes it as a function.
pub(super) fn push_file(
    lua: &mut Stack,
    loader: &mut Loader,
    path: &str,
    limits: &Limits,
) -> Result<(), Diagnostic> {
    let scripts = &loader.scripts;
    let file_error = |message: &str| Diagnostic::error(&scripts.label(path), message);

    let source = match scripts.source(path) {
        Some(Ok(source)) => source,
        Some(Err(reason)) => return Err(file_error(reason)),
        None => return Err(file_error("there is no such file")),
    };
    if source.len() > limits.script_bytes {
        let limit = Limits::size_text(limits.script_bytes);
        return Err(file_error(&format!("this script is past the limit of {limit}")));
    }

    let bytecode = luau::compile(source, compile_options()).map_err(|error| match error {
        CompileError::Syntax(message) => syntax_error(scripts, path, source, &message),
        CompileError::Other(message) => file_error(&message),
    })?;
    let functions = bytecode.summarize().ok_or_else(|| file_error(&UnknownLuau.to_string()))?;
    loader.functions.insert(path.to_owned(), functions);

    if !lua.load(path, &bytecode) {
        return Err(file_error(&describe(lua, -1)));
    }
    Ok(())
}

/// `text` is the compiler's message, which starts with the line.
fn syntax_error(scripts: &Scripts, path: &str, source: &str, text: &str) -> Diagnostic {
    let (line, message) = text.trim_start_matches(':').split_once(": ").unwrap_or(("1", text));
    // An error at the end of the file can be on the line after the last.
    let line = line.parse().unwrap_or(1).clamp(1, source.lines().count().max(1));
    let hint = source.lines().nth(line - 1).and_then(syntax_hint);
    Fault::new(message).suggest(hint).into_diagnostic(scripts, &SourceLine::new(path, line as u32))
}
