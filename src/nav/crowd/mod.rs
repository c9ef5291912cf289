//! Turns the velocity of a top-down or flying route into one that fits among other bodies, walls and
//! hazards, and notices when a follower has arrived or is stuck.
//!
//! A follower sees the others only as the last tick left them, so the order in which enemies run
//! changes nothing.
//!
//! - `members` has [`Crowd`], the index of the bodies that followers avoid.
//! - `leg` has [`Leg`], which is what a route asks of one follower in one tick.
//! - `progress` decides whether the follower is getting anywhere, and what right of way it has.
//! - `avoid` chooses its velocity, and `surroundings` gives the limits that the level sets on that.
//! - `step` does those things in order, unless `coasting` lets the follower keep its velocity.

mod avoid;
mod coasting;
mod leg;
mod members;
mod progress;
mod step;
mod surroundings;

pub(crate) use leg::Leg;
pub(crate) use members::Crowd;
