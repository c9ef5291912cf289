//! Scenarios. A scenario is a RON file that names a level, lists the bodies in it, and says what should happen.
//!
//! - `format` has the types that the file is read into, with `assignments`, `moves` and `expectation` for
//!   some of its parts.
//! - `entry` gives each actor of a scenario a name and a side.
//! - `validation` finds the mistakes that show without loading any script. The sandbox checks the rest.
//! - `files` reads and watches a scenario together with its level and its scripts.
//! - `project` finds the scenarios and the levels of a project folder.

mod assignments;
mod entry;
mod expectation;
mod files;
mod format;
mod moves;
mod project;
mod validation;

pub(crate) use assignments::ParamAssignments;
pub(crate) use entry::{ScenarioEntry, Side};
pub(crate) use expectation::Expectation;
pub(crate) use files::{ScenarioFiles, ScenarioPaths};
pub(crate) use format::{Actor, Cue, FieldValue, Pilot, Scenario};
pub(crate) use project::{DEFAULT_SCENARIO, Project};
pub(crate) use validation::{MIN_MASS, is_too_far, too_far_message};
