//! Runs one tick of an enemy, in Luau or together with others in the batch executor.
//!
//! - `program` is the entry point. It sets the budget, and undoes a call that fails.
//! - `shard` has the types with which the runtime calls a program.
//! - `bookkeeping` has what both executors do to a mind around the script's functions.
//! - `call` sets up one call in Luau and commits its effects, and `lifecycle` runs its hooks, handlers and state in order.
//! - `gang_call` and `gang_lifecycle` do the same in the batch executor, and `backoff` says when that is not worth trying.
//! - `explain` turns a traced call into an explanation.

mod backoff;
mod bookkeeping;
mod call;
mod explain;
mod gang_call;
mod gang_lifecycle;
mod lifecycle;
mod program;
mod shard;

pub(crate) use program::{Loaded, Program};
pub(crate) use shard::{ExecutorScratch, Halt, ShardContext};
