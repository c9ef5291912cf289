//! What one call of a script reads, what it changes, and how it fails. Nothing here uses the Lua stack.
//!
//! - `fault` is a script's error, with `hints` for its help. A `remark` is a warning that stops nothing.
//! - `request` is what a script asks of things that enemies share.
//! - `shard` has the data that outlives a call: what a tick shares, and what a shard puts out.
//!   `observed` is the part of it that describes other minds and the projectiles.
//! - `call` splits one call into its inputs and its `pending` effects. It reads the frame through `frame_view`.
//! - `enemy` is what the runtime hands over for a call, and `deferring_game` stands in for a game that is out of reach.
//! - `effects` has the views of a call that primitives get, one for each effect class.
//! - `loader` is the data of a load, which takes the place of a call while files run.

mod call;
mod deferring_game;
mod effects;
mod enemy;
mod fault;
mod frame_view;
mod hints;
mod loader;
mod observed;
mod pending;
mod remark;
mod request;
mod shard;

pub(super) use call::{CallContext, CallInputs, call_budget};
pub(crate) use deferring_game::DeferringGame;
pub(super) use effects::{
    CallingScript, Effect, GameContext, LoadContext, MindContext, NoContext, PureContext,
    SharedContext,
};
pub(crate) use enemy::EnemyRef;
pub(super) use fault::{Fault, LocatedFault, truncate};
pub use hints::explain_removed_name;
pub(super) use hints::{USE_MEMORY, identifiers, syntax_hint};
pub(crate) use loader::LoadInputs;
pub(super) use loader::{Loader, MAX_PARAMS, too_many_params};
pub(crate) use observed::ObservedMind;
pub(super) use pending::{KnownNeighborhood, PathChange, PendingMind};
pub(crate) use remark::{FootingMistake, Remark};
pub(crate) use request::{Audience, CallSite, Request};
pub(super) use shard::{CallScratch, RunningStep};
pub(crate) use shard::{RemarkAt, ShardOutput, SharedState, WorkerScratch};
