//! Questions about where things are.

mod neighbors;
mod scene;

pub(crate) use scene::{FrameError, Handle, Roster, Scene};
