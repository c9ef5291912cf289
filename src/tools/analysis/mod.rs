//! Checks, tests and sweeps: what can be learned about a project with no window. The command line and the workbench
//! both use them.
//!
//! - `check` loads files and collects their problems. `lint` adds the mistakes that it finds by reading a script.
//! - `loaded_scenario` holds a scenario that is ready to be played many times. `expect` plays one against its
//!   expectations, with `predicate` for those that are written in Lua, and `sweep` plays one with many param values.
//! - `capture` turns what a user has played into a scenario with expectations.
//! - `area` measures a level, and `moving_ai` reads the maps of a pathfinding benchmark.

mod area;
mod capture;
mod check;
pub(crate) mod expect;
pub(crate) mod lint;
pub(crate) mod loaded_scenario;
mod moving_ai;
mod predicate;
pub(crate) mod sweep;

pub(crate) use area::solid_area;
pub(crate) use capture::capture_test;
pub(crate) use check::{CheckReport, check};
pub(crate) use moving_ai::MovingAiMap;
