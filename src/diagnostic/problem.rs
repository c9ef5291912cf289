//! What is wrong, before it is known where.

/// What is wrong, and how to mend it. A caller that knows the place makes a [`Diagnostic`](super::Diagnostic) of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// What is wrong.
    pub message: String,
    /// What to do about it, such as the name that was probably meant.
    pub help: Option<String>,
}
