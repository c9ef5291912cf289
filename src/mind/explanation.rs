//! Why one enemy did what it did in one tick.

use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// Whether its script ran at all.
    pub ran: bool,
    /// The state that it was in before, if that was another.
    pub(crate) came_from: Option<String>,
    pub(crate) state: String,
    pub(crate) next: Option<String>,
    /// In the order that they ran, up to a limit.
    pub lines: Vec<ExecutedLine>,
    pub is_cut_short: bool,
    pub memory: Vec<MemoryChange>,
    pub fault: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ExecutedLine {
    pub file: String,
    pub line: u32,
    pub text: String,
    #[serde(skip)]
    pub uses: Vec<PrimitiveUse>,
}

/// One call of a primitive, or one reading of a field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PrimitiveUse {
    pub name: String,
    pub is_field: bool,
    /// What stands before the dot or the colon.
    pub subject: Option<String>,
    pub arguments: Vec<String>,
    pub results: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MemoryChange {
    pub name: String,
    pub before: String,
    pub after: String,
}

impl std::fmt::Display for PrimitiveUse {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { name, is_field, subject, arguments, results } = self;
        match (subject, is_field) {
            (Some(subject), true) => write!(f, "{subject}.{name}"),
            (Some(subject), false) => write!(f, "{subject}:{name}({})", arguments.join(", ")),
            (None, _) => write!(f, "{name}({})", arguments.join(", ")),
        }?;
        if results.is_empty() { Ok(()) } else { write!(f, " = {}", results.join(", ")) }
    }
}

impl Explanation {
    /// What to say in place of its lines, if it has not run.
    pub const DID_NOT_RUN: &str = "Its script did not run in this tick. It was not in play, parked, frozen, asleep, between thoughts, or waiting while others overran.";

    /// Such as `hunt, then recover`.
    pub fn course(&self) -> String {
        let from = self.came_from.iter().map(|state| format!("from {state} to "));
        from.chain([self.state.clone()])
            .chain(self.next.iter().map(|next| format!(", then {next}")))
            .collect()
    }
}
