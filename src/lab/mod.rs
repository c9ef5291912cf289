//! What the window and the command line share.

mod area;
mod check;
pub(crate) mod lint;
mod rig;
mod session;
#[cfg(test)]
mod tests;
mod timeline;

pub(crate) use area::solid_area;
pub(crate) use check::{Report, check};
pub use rig::Rig;
pub(crate) use session::{Options, Session};
pub(crate) use timeline::Timeline;
