//! What went wrong in a script, in a designer's words.

use super::vm::{Kind, Lua, Place, Stop, Tag};
use crate::{
    api::{Limits, Scripts},
    diagnostic::{Diagnostic, Problem},
};

/// Parts a message from its help while the two travel as one Lua string.
const HELP: &str = "\nhelp: ";
const MAX_MESSAGE_CHARS: usize = 1000;

pub(super) const USE_MEMORY: &str =
    "keep what changes in `memory`, so that it survives reloads and snapshots";

/// An error that has no place yet.
#[derive(Debug)]
pub(super) struct Fault(Box<(String, Option<String>)>);

impl Fault {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new((shorten(message.into()), None)))
    }

    #[cold]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.1 = Some(help.into());
        self
    }

    /// Sets the help if there is any to give.
    #[cold]
    pub fn suggest(mut self, help: Option<String>) -> Self {
        self.0.1 = help.or(self.0.1.take());
        self
    }

    /// Stands in for the message of a call that is over its budget, which is worded at the top.
    pub fn spent() -> Self {
        Self::new("over budget")
    }

    pub fn to_text(&self) -> String {
        match &*self.0 {
            (message, Some(help)) => format!("{message}{HELP}{help}"),
            (message, None) => message.clone(),
        }
    }

    /// Gives it a place among `scripts`.
    pub fn at(self, scripts: &Scripts, place: &Place) -> Diagnostic {
        let (message, help) = *self.0;
        let source = scripts.text(&place.path).unwrap_or_default();
        let line = source.lines().nth((place.line as usize).saturating_sub(1)).unwrap_or_default();
        let help = help.or_else(|| hint(&message, line));
        let file = scripts.label(&place.path);
        Diagnostic::error(&file, message).with_help(help).at(source, place.line, None)
    }

    /// The error on top of the stack, and its place if it has one.
    pub fn caught(lua: &Lua, scripts: &Scripts, limits: &Limits) -> (Self, Option<Place>) {
        let place = lua.take_error_place();
        if let Some(stop) = lua.meter().stop() {
            return (Self::stopped(stop, limits), place);
        }
        let Some(text) = lua.text(-1) else {
            return (Self::new(format!("the script raised {}", describe(lua, -1))), place);
        };
        // Each `assert` that passes an error on adds its own place in front. The last is the cause.
        let (mut text, mut place) = (text.as_str(), place);
        while let Some((rest, own)) = split_place(text, scripts) {
            (text, place) = (rest, Some(own));
        }
        let fault = match text.rsplit_once(HELP) {
            Some((message, help)) => Self::new(message).help(shorten(help.to_owned())),
            None if text.contains("modify a readonly table") => {
                Self::new("this table cannot change once its file has loaded")
                    .help(format!("{USE_MEMORY}; `table.clone` gives a copy that can change"))
            }
            // Luau's handler fails when it has no stack left to run on.
            None if text.contains("stack overflow") || text == "error in error handling" => {
                Self::new("stack overflow")
                    .help("look for a function that calls itself without end")
            }
            None => Self::new(text),
        };
        (fault, place)
    }

    pub fn stopped(stop: Stop, limits: &Limits) -> Self {
        let limit = match stop {
            Stop::Steps => {
                format!("{} steps in one call", Limits::count_text(limits.call_steps as usize))
            }
            Stop::Bytes => {
                format!("{} of allocation in one call", Limits::size_text(limits.call_bytes))
            }
            Stop::Heap => format!("{} of Lua heap", Limits::size_text(limits.heap_bytes)),
            Stop::Work => format!("{} ms of reckoned work in one call", limits.call_millis),
        };
        let help = match stop {
            Stop::Work => {
                "steps count for more beside a very long string or list: look for a loop that never ends, or use shorter ones"
            }
            _ => "look for a loop that never ends, or spread the work over several ticks",
        };
        Self::new(format!("stopped at the limit of {limit}")).help(help)
    }
}

impl From<Problem> for Fault {
    fn from(Problem { message, help }: Problem) -> Self {
        Self::new(message).suggest(help)
    }
}

pub(super) fn shorten(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(MAX_MESSAGE_CHARS) {
        text.replace_range(end.., "…");
    }
    text
}

/// Takes Luau's `path:line: ` off the front of a message.
fn split_place<'a>(text: &'a str, scripts: &Scripts) -> Option<(&'a str, Place)> {
    let (place, message) = text.split_once(": ")?;
    let (path, line) = place.rsplit_once(':')?;
    scripts.text(path)?;
    Some((message, Place { path: path.to_owned(), line: line.parse().ok()? }))
}

/// The value at `at`, as a message names it.
pub(super) fn describe(lua: &Lua, at: i32) -> String {
    match lua.kind(at) {
        Kind::Nil => "nil".to_owned(),
        Kind::Bool => lua.is_true(at).to_string(),
        Kind::Number => crate::ParamValue::Number(lua.number(at).unwrap_or_default()).to_string(),
        Kind::Vector => crate::Value::Vector(lua.vector(at).unwrap_or_default()).to_string(),
        Kind::Text => format!("\"{}\"", shorten(lua.text(at).unwrap_or_default())),
        Kind::Table => "a table".to_owned(),
        Kind::Function => "a function".to_owned(),
        Kind::Token if lua.token(at, Tag::Body).is_some() => "a body".to_owned(),
        Kind::Token if lua.token(at, Tag::Node).is_some() => "a node".to_owned(),
        Kind::Token => "a param's declaration".to_owned(),
        Kind::Other => "the memory itself".to_owned(),
    }
}

/// The words of a line of Lua, without its comment.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    code(line).split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn code(line: &str) -> &str {
    line.split("--").next().unwrap_or_default()
}

/// Help for one of Luau's own messages, from what the line says.
fn hint(message: &str, line: &str) -> Option<String> {
    if message.contains("attempt to") && message.contains("nil") {
        let removed = words(line).find_map(super::library::removed);
        return removed.or_else(|| {
            let help = "`nearest` and a remembered body give nil when there is none: check first";
            message.contains("index nil").then(|| help.to_owned())
        });
    }
    None
}

/// Help for a syntax error on a line that is written in another dialect.
pub(super) fn syntax_hint(line: &str) -> Option<String> {
    let code = code(line);
    let has = |marks: &[&str]| marks.iter().any(|mark| code.contains(mark));
    let help = if words(line).any(|word| word == "goto") || code.trim_start().starts_with("::") {
        "Luau has no `goto`: use `continue`, `break` or `return`"
    } else if has(&["<const>", "<close>"]) {
        "Luau has no `<const>` or `<close>`: write a plain `local`"
    } else if has(&["!="]) {
        "Luau writes `!=` as `~=`"
    } else if has(&["&&", "||", "!"]) {
        "Luau writes `&&`, `||` and `!` as `and`, `or` and `not`"
    } else if has(&["&", "|", "<<", ">>"]) || code.replace("~=", "").contains('~') {
        "Luau has no bitwise operators: use `bit32.band`, `bor`, `bxor`, `lshift` and `rshift`"
    } else {
        return None;
    };
    Some(help.to_owned())
}
