//! Sets up an import: a level that links to an LDtk or Tiled file, and a scenario to play it in.
//!
//! `lurcher import` and the workbench's import dialog both fill in an [`ImportRequest`] (`request`), turn it into
//! an [`ImportPlan`] (`plan`), and write that to get an [`ImportOutcome`] (`outcome`). To write, the plan uses
//! `level_text` for the level file, `scenario` for a first scenario, `rescale` if the map's scale has changed, and
//! `paths` for the file system.

mod level_text;
mod outcome;
mod paths;
mod plan;
mod request;
mod rescale;
mod scenario;

pub(crate) use outcome::ImportOutcome;
pub(crate) use plan::ImportPlan;
pub(crate) use request::ImportRequest;
