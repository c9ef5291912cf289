//! A mind is all that one enemy keeps from tick to tick. This module also holds what a behavior declares.

mod actions;
mod debug_capture;
mod explanation;
mod extras;
mod group;
mod inbox;
mod nav_state;
mod schema;
mod senses;
mod sequence;
mod state;
mod think_schedule;
mod timers;

pub(crate) use actions::{Actions, ActiveAction};
pub(crate) use debug_capture::DebugCapture;
pub use debug_capture::{Mark, Score};
pub use explanation::{ExecutedLine, Explanation, MemoryChange, PrimitiveUse};
pub(crate) use extras::MindExtras;
pub(crate) use group::{GroupState, Groups};
pub(crate) use inbox::Inbox;
pub(crate) use nav_state::{GridPath, LinkTraversal, NavState, PathCorner};
pub(crate) use schema::{BodySpec, FormerNames, Renamings, Sequence, StepSignature};
pub use schema::{Layout, Schema};
pub(crate) use senses::Sighting;
pub(crate) use state::{Mind, RecentNearest};
pub(crate) use think_schedule::ThinkSchedule;
pub(crate) use timers::TIME_SLACK;
