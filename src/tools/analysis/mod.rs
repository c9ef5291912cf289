//! Checks, tests and sweeps: what can be learned about a project with no window.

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
pub(crate) use capture::capture;
pub(crate) use check::{Report, check};
pub(crate) use moving_ai::Map as GridMap;
