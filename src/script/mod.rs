//! Luau: loading behaviors, and running one state of one enemy.
//!
//! Between calls a VM holds only code. Each behavior has its own, so a reload swaps one VM, and no
//! script can reach another's heap.

mod api;
mod bytecode;
mod course;
mod declare;
mod extend;
mod fault;
mod formerly;
mod freeze;
mod host;
mod iteration;
mod library;
mod load;
mod memory;
mod params;
mod prices;
mod program;
mod reference;
mod remark;
mod request;
mod sequence;
mod trace;
mod traits;
mod vm;

pub(crate) use api::is_body_member;
pub use library::removed;
pub(crate) use load::Inputs;
pub use load::compiles;
pub(crate) use program::{BatchContext, EnemyRef, Halt, Loaded, Program};
pub use reference::{ApiSymbol, SymbolScope, lua_definitions, lua_reference, takes, words};
pub(crate) use remark::{FootingFlaw, Remark};
pub(crate) use request::{
    Audience, BatchOutput, CallSite, RemarkAt, Request, SharedState, WorkerScratch,
};
