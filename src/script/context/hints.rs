//! Help for Luau's own error messages, guessed from the text of the line that failed.

/// The help for any attempt to keep state outside `memory`.
pub(in crate::script) const USE_MEMORY: &str =
    "keep what changes in `memory`, so that it survives reloads and snapshots";

/// Explains why scripts do not have `name`, if it is a global or a library function that other Luas have.
pub fn explain_removed_name(name: &str) -> Option<String> {
    let instead = match name {
        "os" => "use `me.time` for a clock",
        "coroutine" => "use states, and `me.state_time` to wait",
        "io" | "dofile" | "loadfile" | "package" => "use `require` for other scripts",
        "_G" | "_ENV" | "getfenv" | "setfenv" | "buffer" | "newproxy" => USE_MEMORY,
        "load" | "loadstring" | "debug" | "collectgarbage" | "gcinfo" => "scripts are sandboxed",
        "randomseed" => "each enemy has its own stream, from the game's seed",
        _ => return None,
    };
    Some(format!("`{name}` is not available: {instead}"))
}

/// Returns the names and keywords in a line of Lua, leaving out its comment. Some items are empty.
pub(in crate::script) fn identifiers(line: &str) -> impl Iterator<Item = &str> {
    without_comment(line).split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn without_comment(line: &str) -> &str {
    line.split("--").next().unwrap_or_default()
}

/// Returns help for an error that Luau raised while it ran `line`.
pub(super) fn runtime_hint(message: &str, line: &str) -> Option<String> {
    let is_use_of_nil = message.contains("attempt to") && message.contains("nil");
    if !is_use_of_nil {
        return None;
    }
    identifiers(line).find_map(explain_removed_name).or_else(|| {
        let help = "`nearest` and a remembered body give nil when there is none: check first";
        message.contains("index nil").then(|| help.to_owned())
    })
}

/// Returns help for a syntax error on a line that is written in another dialect of Lua, or in C.
pub(in crate::script) fn syntax_hint(line: &str) -> Option<String> {
    let code = without_comment(line);
    let has_any = |symbols: &[&str]| symbols.iter().any(|symbol| code.contains(symbol));
    let has_goto = identifiers(line).any(|word| word == "goto");

    let help = if has_goto || code.trim_start().starts_with("::") {
        "Luau has no `goto`: use `continue`, `break` or `return`"
    } else if has_any(&["<const>", "<close>"]) {
        "Luau has no `<const>` or `<close>`: write a plain `local`"
    } else if has_any(&["!="]) {
        "Luau writes `!=` as `~=`"
    } else if has_any(&["&&", "||", "!"]) {
        "Luau writes `&&`, `||` and `!` as `and`, `or` and `not`"
    } else if has_any(&["&", "|", "<<", ">>"]) || code.replace("~=", "").contains('~') {
        "Luau has no bitwise operators: use `bit32.band`, `bor`, `bxor`, `lshift` and `rshift`"
    } else {
        return None;
    };
    Some(help.to_owned())
}
