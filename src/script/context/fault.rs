//! What went wrong in a script, in a designer's words.

use super::hints::runtime_hint;
use crate::{
    api::{Limits, Scripts},
    diagnostic::{Diagnostic, Problem},
    luau::{BudgetLimit, SourceLine},
};

/// Separates a message from its help while the two travel through Lua as one string.
const HELP_SEPARATOR: &str = "\nhelp: ";
const MAX_MESSAGE_CHARS: usize = 1000;

/// A script's error, before its line is known. It is boxed so that a `Result` fits in registers.
#[derive(Debug)]
pub(in crate::script) struct Fault(Box<Problem>);

/// A fault with the line to blame.
#[derive(Debug)]
pub(in crate::script) struct LocatedFault {
    pub fault: Fault,
    /// `None` leaves the choice of a line to whoever reports the fault.
    pub line: Option<SourceLine>,
}

impl Fault {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Problem { message: truncate(message.into()), help: None }))
    }

    #[cold]
    pub fn help(self, help: impl Into<String>) -> Self {
        self.suggest(Some(help.into()))
    }

    /// Replaces the help with `suggestion`, if there is one.
    #[cold]
    pub fn suggest(mut self, suggestion: Option<String>) -> Self {
        if suggestion.is_some() {
            self.0.help = suggestion;
        }
        self
    }

    /// Returns the fault that ends a call which is over its budget or is deferred. No one reads its
    /// message: the executor replaces the fault with [`Fault::over_limit`], or runs the call again.
    pub fn interrupted() -> Self {
        Self::new("over budget")
    }

    /// Returns the fault for using `name`, which needs an enemy, while a file loads.
    #[cold]
    #[inline(never)]
    pub fn outside_a_state(name: &str) -> Self {
        Self::new(format!("`{name}` works only inside a state"))
    }

    /// Returns the fault for using `name`, which shapes a file, after the file has loaded.
    pub fn inside_a_state(name: &str) -> Self {
        Self::new(format!("`{name}` does not work inside a state"))
            .help("move it to the top of the file")
    }

    /// Returns the fault for calling the field `name`.
    #[cold]
    pub fn not_a_method(name: &str) -> Self {
        Self::new(format!("`{name}` is a field, not a method"))
            .help(format!("write `.{name}`, with no parentheses"))
    }

    /// Returns the fault of a call that was stopped at `limit`.
    pub fn over_limit(limit: BudgetLimit, limits: &Limits) -> Self {
        let amount = match limit {
            BudgetLimit::Steps => {
                format!("{} steps in one call", Limits::count_text(limits.call_steps as usize))
            }
            BudgetLimit::Bytes => {
                format!("{} of allocation in one call", Limits::size_text(limits.call_bytes))
            }
            BudgetLimit::Heap => format!("{} of Lua heap", Limits::size_text(limits.heap_bytes)),
            BudgetLimit::Work => format!("{} ms of reckoned work in one call", limits.call_millis),
        };
        let help = if limit == BudgetLimit::Work {
            "steps count for more beside a very long string or list: look for a loop that never ends, or use shorter ones"
        } else {
            "look for a loop that never ends, or spread the work over several ticks"
        };
        Self::new(format!("stopped at the limit of {amount}")).help(help)
    }

    /// Returns the message and the help as one string, to be raised in Lua.
    pub fn encode(self) -> String {
        let Problem { message, help } = *self.0;
        match help {
            Some(help) => format!("{message}{HELP_SEPARATOR}{help}"),
            None => message,
        }
    }

    /// Reverses [`Fault::encode`]. Returns `None` for a string that has no help.
    pub fn decode(text: &str) -> Option<Self> {
        let (message, help) = text.rsplit_once(HELP_SEPARATOR)?;
        Some(Self::new(message).help(truncate(help.to_owned())))
    }

    pub fn at(self, line: Option<SourceLine>) -> LocatedFault {
        LocatedFault { fault: self, line }
    }

    /// Returns a diagnostic that quotes `line` from `scripts`.
    pub fn into_diagnostic(self, scripts: &Scripts, line: &SourceLine) -> Diagnostic {
        let Problem { message, help } = *self.0;
        let source = scripts.text(&line.path).unwrap_or_default();
        let code = source.lines().nth((line.line as usize).saturating_sub(1)).unwrap_or_default();
        let help = help.or_else(|| runtime_hint(&message, code));
        let file = scripts.label(&line.path);
        Diagnostic::error(&file, message).with_help(help).at(source, line.line, None)
    }
}

impl From<Problem> for Fault {
    fn from(Problem { message, help }: Problem) -> Self {
        Self::new(message).suggest(help)
    }
}

impl From<Fault> for LocatedFault {
    fn from(fault: Fault) -> Self {
        fault.at(None)
    }
}

impl LocatedFault {
    /// Returns a diagnostic. A fault with no line is put on the first line of the file `path`.
    pub fn into_diagnostic(self, scripts: &Scripts, path: &str) -> Diagnostic {
        let line = self.line.unwrap_or_else(|| SourceLine::new(path, 1));
        self.fault.into_diagnostic(scripts, &line)
    }
}

/// Cuts text that a script supplied to a length that is fit for a message.
pub(in crate::script) fn truncate(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(MAX_MESSAGE_CHARS) {
        text.replace_range(end.., "…");
    }
    text
}
