//! A mind is all that one enemy keeps from tick to tick. It is plain data, with no Lua in it, so
//! that a snapshot can copy it.
//!
//! - `state` defines the [`Mind`], and `schema` holds what its behavior declares.
//! - `nearest`, `nav_state`, `think_schedule` and `extras` are parts of a mind. The extras in turn
//!   are made of `timers`, `actions`, `sequence`, `inbox` and `senses`.
//! - `link_traversal` and `walker_state` are the parts of a `nav_state` that a platformer's walker uses.
//! - `grid_path` is the part of `nav_state` for routes from above and in flight. It holds a
//!   `follower`, which the other enemies of a crowd can see.
//! - `thinking` decides on which ticks a mind's script runs.
//! - `group` is the state that several minds share.
//! - `debug_capture` holds what is recorded about a watched enemy, such as each `mark` and an
//!   `explanation`.

mod actions;
mod debug_capture;
mod explanation;
mod extras;
mod follower;
mod grid_path;
mod group;
mod inbox;
mod link_traversal;
mod mark;
mod nav_state;
mod nearest;
mod schema;
mod senses;
mod sequence;
mod signal;
mod state;
mod think_schedule;
mod thinking;
mod timers;
mod transition;
mod walker_state;

pub(crate) use actions::{Actions, ActiveAction};
pub(crate) use debug_capture::DebugCapture;
pub use debug_capture::{PlaceScore, Score};
pub use explanation::{ExecutedLine, Explanation, MemoryChange, NamedValue, PrimitiveUse};
pub(crate) use extras::MindExtras;
pub(crate) use follower::{Follower, RightOfWay, Standing};
pub(crate) use grid_path::{Destination, GridPath, PathCorner};
pub(crate) use group::{GroupState, Groups};
pub(crate) use inbox::Inbox;
pub(crate) use link_traversal::{FlightLeg, FlightProgress, HeldJump, LegEnd, LinkTraversal};
pub use mark::Mark;
pub(crate) use nav_state::{NavState, Patrol};
pub(crate) use nearest::RecentNearest;
pub(crate) use schema::{BodySpec, FormerNames, Renamings, SequenceSpec, StepSignature};
pub use schema::{MindLayout, Schema};
pub(crate) use senses::Sighting;
pub use signal::{Signal, SignalKind};
pub(crate) use state::{Clocks, Mind};
pub(crate) use think_schedule::ThinkSchedule;
pub(crate) use timers::TIME_SLACK;
pub use transition::{Transition, TransitionCause};
pub(crate) use walker_state::{Lap, LastStep, LinkAttempt, Setback, Stall, WalkerState};
