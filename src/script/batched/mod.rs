//! The batch executor, which runs a function of a script for a gang of enemies, one instruction at a time.
//!
//! Each enemy of a gang has a lane, each value is a column with a cell for every lane, and a branch splits the lanes.
//! So the cost of choosing and calling a primitive is paid once for the gang.
//!
//! Luau defines the meaning. Whatever is not sure to give Luau's result, a fault included, makes the lane *fall back*:
//! its call is undone, and runs again in Luau. So falling back is always right, and only costs time.
//!
//! From the bottom up:
//!
//! - `lanes` is a set of lanes, and `value` is what a cell holds. `pool` has the strings and tables that cells refer to.
//! - `operators` and `math` give Luau's own operations on values.
//! - `columns` stores the cells, and `params` fills in those of `p`.
//! - `gang` is all that a running instruction can reach, and `fallback` says why a lane has left it.
//! - `arguments` and `results` convert the types of primitives, and `adapters` derives a loop over lanes from each primitive.
//! - `routine` is a translated function, `translate` makes one from bytecode, and `interpreter` runs one.

mod adapters;
mod arguments;
mod columns;
mod fallback;
mod gang;
mod interpreter;
mod lanes;
mod math;
mod operators;
mod params;
mod pool;
mod results;
mod routine;
#[cfg(test)]
mod sabotage;
#[cfg(test)]
mod tests;
mod translate;
mod value;

pub(crate) use fallback::{Fallback, FallbackReason};
pub(super) use gang::{Gang, GangInputs, LaneState};
pub(crate) use lanes::{GANG_SIZE, LaneSet};
pub(super) use pool::MAX_TEXT_BYTES;
pub(super) use routine::{BYTES_PER_STEP, Routine};
pub(super) use translate::{StateRoutines, Translation, translate};
