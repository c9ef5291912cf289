//! What the window and the command line share.

mod area;
mod check;
mod session;

pub(crate) use area::solid_area;
pub(crate) use check::{Report, check};
pub(crate) use session::{Options, Session};
