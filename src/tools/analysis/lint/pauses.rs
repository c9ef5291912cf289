//! The methods that pause a script, and where each is allowed: `wait` and `wait_for` only in a step of a sequence, and
//! `sleep` only outside one.

use lurcher::diagnostic::Problem;

/// A method of `me` that works in only one kind of state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PauseMethod {
    Wait,
    WaitFor,
    Sleep,
}

impl PauseMethod {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "wait" => Some(Self::Wait),
            "wait_for" => Some(Self::WaitFor),
            "sleep" => Some(Self::Sleep),
            _ => None,
        }
    }

    /// Returns what is wrong with calling the method in a step of a sequence, or outside one.
    pub fn problem(self, is_in_step: bool) -> Option<Problem> {
        let (message, help) = match (self, is_in_step) {
            (Self::Wait, false) => (
                "`wait` works only in a step of a `sequence`",
                "in a plain state, compare `me.state_time` with the delay",
            ),
            (Self::WaitFor, false) => (
                "`wait_for` works only in a step of a `sequence`",
                "in a plain state, handle the event in `on`",
            ),
            (Self::Sleep, true) => (
                "`sleep` does not work in a step of a `sequence`",
                "use `me:wait`, or sleep in a plain state",
            ),
            _ => return None,
        };
        Some(Problem { message: message.to_owned(), help: Some(help.to_owned()) })
    }
}
