//! Lua scripts: loading behaviors, and running one tick of one enemy.
//!
//! Between calls a VM holds only code. Each behavior has a VM of its own, so a reload swaps one VM,
//! and no script can reach another's heap.
//!
//! Each folder uses only those above it in this list:
//!
//! - `context` has what one call reads, its pending effects, its requests and its faults.
//! - `primitives` has the functions and fields that scripts use, as typed Rust functions.
//! - `bind` puts the primitives, `mem`, `p` and the standard library on the Lua stack.
//! - `load` runs a behavior's files, freezes what they made, and reads the behavior's declaration.
//! - `batched` translates a behavior's functions, and runs them for many enemies at once.
//! - `exec` runs an enemy's hooks and state, and commits the effects. Its [`Program`] is the entry point.

mod batched;
mod bind;
mod context;
mod exec;
mod load;
mod primitives;
#[cfg(test)]
mod tests;

pub(crate) use batched::{Fallback, GANG_SIZE, LaneSet};
pub(crate) use bind::is_body_member;
pub use bind::{
    ApiSymbol, SymbolScope, api_symbols, describe_arguments, lua_definitions, lua_reference,
};
pub use context::explain_removed_name;
pub(crate) use context::{
    Audience, CallSite, DeferringGame, EnemyRef, FootingMistake, LoadInputs, ObservedMind,
    RemarkAt, Request, ShardOutput, SharedState, WorkerScratch,
};
pub(crate) use exec::{ExecutorScratch, Halt, Loaded, Program, ShardContext};
pub use load::compiles;
