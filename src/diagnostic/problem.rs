//! An error message that has no place in a file yet.

/// An error message with its help, but no file or line. A caller that knows the place turns the
/// problem into a [`Diagnostic`](super::Diagnostic).
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// What is wrong.
    pub message: String,
    /// What to do about it, such as the name that was probably meant.
    pub help: Option<String>,
}
