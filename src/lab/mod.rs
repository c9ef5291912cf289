//! What the window and the command line share.

mod check;
mod session;

pub(crate) use check::{Report, check};
pub(crate) use session::{Options, Session};
