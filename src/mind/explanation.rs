//! A trace of what one enemy's script did in one tick.

use std::fmt;

use serde::Serialize;

/// Why one enemy did what it did in one tick: the lines of its script that ran, and what they
/// changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// Whether the script ran at all. If it did not, there are no lines, and
    /// [`DID_NOT_RUN`](Self::DID_NOT_RUN) gives the possible reasons.
    pub ran: bool,
    /// The state that the enemy was in before this tick, if that was a different state.
    pub(crate) came_from: Option<String>,
    /// The state that ran.
    pub(crate) state: String,
    /// The state that the enemy will enter on its next tick, if the script chose one.
    pub(crate) next: Option<String>,
    /// The lines that ran, in order, up to a limit.
    pub lines: Vec<ExecutedLine>,
    /// Whether `lines` reached the limit, so that later lines may be missing.
    #[serde(rename = "is_cut_short")]
    pub is_truncated: bool,
    /// The memory slots whose values changed.
    pub memory: Vec<MemoryChange>,
    /// The place and message of the error that parked the enemy, if it is parked.
    pub fault: Option<String>,
}

impl Explanation {
    /// The text to show in place of the lines when the script did not run.
    pub const DID_NOT_RUN: &str = "Its script did not run in this tick. It was parked, frozen, asleep, between thoughts, out of play, or waiting while others overran.";

    /// Describes the states that the enemy passed through, such as `hunt, then recover` or
    /// `from idle to hunt`.
    pub fn state_summary(&self) -> String {
        let from = self.came_from.as_ref().map(|state| format!("from {state} to "));
        let then = self.next.as_ref().map(|state| format!(", then {state}"));
        format!("{}{}{}", from.unwrap_or_default(), self.state, then.unwrap_or_default())
    }
}

/// One line of a script that ran during an explained tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ExecutedLine {
    /// The script's file, as diagnostics name it.
    pub file: String,
    /// The line's number, counted from 1.
    pub line: u32,
    /// The line's source text, trimmed, and shortened if it is long.
    pub text: String,
    /// The primitives that the line called and the fields that it read, in order, up to a limit.
    #[serde(skip)]
    pub uses: Vec<PrimitiveUse>,
    /// The params, memory slots and locals that the line names.
    pub values: Vec<NamedValue>,
    /// What the line compared or tested, in order, up to a limit. Each is a statement such as `9.2 < 2.5 is false`.
    pub conditions: Vec<String>,
    /// The first value that the line returned from its function, as text.
    pub returned: Option<String>,
    /// How many calls deep the line is in the state or the hook, where 0 is that function itself.
    pub depth: u32,
}

/// A param, a memory slot or a local, as one line saw it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NamedValue {
    /// The name as the line has it, such as `p.sight`.
    pub name: String,
    /// The value when the line began, or the first value of a local that the line declares, as text.
    pub value: String,
    /// The value that the line left, if that is another.
    pub changed_to: Option<String>,
}

/// One call of a primitive, which is a function of Lurcher's Lua API, or one read of a field.
///
/// `Display` shows it as Lua, followed by `=` and the results.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PrimitiveUse {
    /// The name of the function or the field.
    pub name: String,
    /// Whether the script read a field, as opposed to calling a function.
    pub is_field: bool,
    /// The value before the dot or the colon, as text. A global function has none.
    pub subject: Option<String>,
    /// Each argument, as text.
    pub arguments: Vec<String>,
    /// Each result, as text.
    pub results: Vec<String>,
    /// Why the function gave that result, where the arguments do not show it.
    pub reason: Option<String>,
}

/// A memory slot whose value changed during an explained tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MemoryChange {
    /// The slot's name.
    pub name: String,
    /// The value before the tick, as text.
    pub before: String,
    /// The value after the tick, as text.
    pub after: String,
    /// The index in [`Explanation::lines`] of the line that last changed the slot.
    #[serde(skip)]
    pub line_index: Option<usize>,
}

impl fmt::Display for PrimitiveUse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, is_field, subject, arguments, results, .. } = self;
        match (subject, is_field) {
            (Some(subject), true) => write!(f, "{subject}.{name}"),
            (Some(subject), false) => write!(f, "{subject}:{name}({})", arguments.join(", ")),
            (None, _) => write!(f, "{name}({})", arguments.join(", ")),
        }?;
        if results.is_empty() { Ok(()) } else { write!(f, " = {}", results.join(", ")) }
    }
}

impl fmt::Display for NamedValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.name, self.value)?;
        self.changed_to.as_ref().map_or(Ok(()), |new_value| write!(f, ", then {new_value}"))
    }
}
