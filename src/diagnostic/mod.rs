//! Problems that have a place in a file, and suggestions for mending them.

mod message;
mod problem;
mod validation;

#[cfg(feature = "project")]
pub(crate) use message::BACKSLASH_HELP;
pub use message::{Diagnostic, Severity, backslash_help, did_you_mean};
pub(crate) use message::{nearest_name, one_of};
pub use problem::Problem;
pub use validation::{ValidationError, ValidationErrors};
