//! Problems that have a place in a file, and suggestions for mending them.

mod message;
mod problem;
mod validation;

#[cfg(feature = "project")]
pub(crate) use message::BACKSLASH_HELP;
pub use message::{Diagnostic, Severity};
pub(crate) use message::{backslash_help, did_you_mean, nearest_name, one_of};
pub(crate) use problem::Problem;
pub(crate) use validation::{ValidationError, ValidationErrors};
