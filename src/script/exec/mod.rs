//! Runs one tick of one enemy in Luau.
//!
//! - `program` is the entry point. It sets the budget, and undoes a call that fails.
//! - `batch` has the types with which the runtime calls a program.
//! - `call` sets up one call, and commits its effects to the mind.
//! - `lifecycle` runs the enemy's hooks, event handlers and state, in order.
//! - `explain` turns a traced call into an explanation.

mod batch;
mod call;
mod explain;
mod lifecycle;
mod program;

pub(crate) use batch::{BatchContext, EnemyRef, Halt};
pub(crate) use program::{Loaded, Program};
