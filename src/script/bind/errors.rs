//! Turns an error that Lua raised into a fault.

use super::stack::describe;
use crate::{
    api::{Limits, Scripts},
    luau::{SourceLine, Stack},
    script::context::{Fault, LocatedFault, USE_MEMORY},
};

/// Returns the fault of a call that has failed or has run out of budget. The error value, if there
/// is one, must be on top of the stack.
#[cold]
pub(in crate::script) fn caught_error(
    lua: &Stack,
    scripts: &Scripts,
    limits: &Limits,
) -> LocatedFault {
    let mut line = lua.take_error_line();
    if let Some(limit) = lua.meter().exceeded() {
        return Fault::over_limit(limit, limits).at(line);
    }
    let Some(text) = lua.text(-1) else {
        return Fault::new(format!("the script raised {}", describe(lua, -1))).at(line);
    };

    // Each `assert` that passes an error on adds its own line in front. The last line is the cause.
    let mut message = text.as_str();
    while let Some((inner_line, rest)) = split_line_prefix(message, scripts) {
        line = Some(inner_line);
        message = rest;
    }
    Fault::decode(message).unwrap_or_else(|| reword(message)).at(line)
}

/// Puts those of Luau's own messages that a designer would not follow into plainer words.
fn reword(message: &str) -> Fault {
    if message.contains("modify a readonly table") {
        Fault::new("this table cannot change once its file has loaded")
            .help(format!("{USE_MEMORY}; `table.clone` gives a copy that can change"))
    } else if message.contains("stack overflow") || message == "error in error handling" {
        // Luau's error handling fails when it has no stack left to run on.
        Fault::new("stack overflow").help("look for a function that calls itself without end")
    } else {
        Fault::new(message)
    }
}

/// Takes Luau's `path:line: ` off the front of a message, if the path is that of a script.
fn split_line_prefix<'a>(text: &'a str, scripts: &Scripts) -> Option<(SourceLine, &'a str)> {
    let (prefix, message) = text.split_once(": ")?;
    let (path, line) = prefix.rsplit_once(':')?;
    scripts.text(path)?;
    Some((SourceLine::new(path, line.parse().ok()?), message))
}

/// Returns the fault for a metatable that has `__mode`.
pub(in crate::script) fn weak_table() -> Fault {
    Fault::new("`__mode` is not available: a weak table empties differently in each run")
        .help(USE_MEMORY)
}
