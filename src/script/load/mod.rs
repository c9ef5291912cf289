//! Loads a behavior: runs its file in a new VM, makes sure that the file keeps no state, and reads
//! what it declares into a [`Schema`](crate::mind::Schema).
//!
//! `behavior` has the whole of that, in order. Its steps are in the other files.
//!
//! While the files run:
//!
//! - `environment` makes the VM.
//! - `files` runs a file and has `require`. It uses `compile` before a file runs, and `freeze` after.
//! - `declarations` has the Lua functions `behavior`, `sequence` and `step`, and `extends` merges in a parent.
//! - `marks` tells those tables from others.
//!
//! Afterward:
//!
//! - `schema` reads the behavior's table, with the helpers in `reader`.
//! - `params`, `optional_parts`, `parents`, `body`, `sequences` and `formerly` each read some of its parts.
//! - `signatures` hashes the steps of sequences, so that a reload can recognize them.

mod behavior;
mod body;
mod compile;
mod declarations;
mod environment;
mod extends;
mod files;
mod formerly;
mod freeze;
mod marks;
mod movement;
mod optional_parts;
mod params;
mod parents;
mod reader;
mod schema;
mod sequences;
mod signatures;

pub(super) use behavior::{BehaviorVm, LoadedBehavior, StackLayout, load_behavior};
pub use compile::compiles;
pub(super) use reader::{find_identifier, unknown_state};
