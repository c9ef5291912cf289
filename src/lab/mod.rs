//! What the window and the command line share.

mod area;
mod capture;
mod check;
pub(crate) mod expect;
pub(crate) mod import_setup;
pub(crate) mod lint;
mod moving_ai;
mod predicate;
mod rig;
mod session;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
mod timeline;
pub(crate) mod trial;

pub(crate) use area::solid_area;
pub(crate) use capture::capture;
pub(crate) use check::{Report, check};
pub use moving_ai::Map as GridMap;
pub use rig::Rig;
pub(crate) use session::{Options, Session};
pub(crate) use timeline::{SetAside, Timeline};
