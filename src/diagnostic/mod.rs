//! Messages for the designer about scripts and data files, and suggestions for fixing them.
//!
//! A [`Diagnostic`] is a finished message, with its file and line. The other types describe what
//! is wrong before its line is known. A [`Problem`] has no place at all, and a [`ValidationError`]
//! has only the path to a value in a data file. [`did_you_mean`] writes the help for a misspelled
//! name.

// `message.rs` defines the diagnostic, and `render.rs` prints it. `problem.rs` and `validation.rs`
// hold the two unfinished forms, and `suggestion.rs` writes help for any of the three.
mod message;
mod problem;
mod render;
mod suggestion;
mod validation;

pub use message::{Diagnostic, Severity};
pub use problem::Problem;
#[cfg(feature = "project")]
pub(crate) use suggestion::BACKSLASH_HELP;
pub use suggestion::{backslash_help, close_match, did_you_mean};
#[cfg(feature = "import")]
pub(crate) use suggestion::{nearest_name, suggest_and_list};
pub use validation::{ValidationError, ValidationErrors};
