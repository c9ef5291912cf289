//! Routes for bodies that run and jump.
//!
//! A *ledge* is a straight stretch of floor that a body can walk along. A *link* is a move from one
//! place to another, such as a jump, from a *takeoff* to a *landing*. No link is taken on trust:
//! each must pass its *trials*, in which the real mover (`movement/`) is driven with the link's
//! controls.
//!
//! A `link_map` is built once for each `gait`, whatever the body's speed, and is patched when the level
//! is edited:
//! 1. `ledge_finder` finds the `ledges` on which a body of the gait's size can stand.
//! 2. `generate/` proposes moves with the help of `ballistics`, and keeps each that passes its
//!    `link_trial` as a `map_link`. A link knows the least of the `speeds` that it needs, and a survey
//!    of links knows the `extent` of the level that it depends on.
//!
//! In play, `planner` plans a route to the `destination` of a `goal`, with the searches of `route_table`. `follow/`
//! turns that plan into the controls for one tick. `takeoff` brings a body to the start of a link, and
//! `traversal` gives the controls along the link, both in a trial and in play.
//!
//! Tools and games see a link map as a `graph` for one speed, which `graph_builder` lists. `search`
//! and `router` find routes on a graph, and `verify` simulates its links again.
//!
//! # Adding an ability
//!
//! For a glide, say:
//! 1. Add its numbers to `Movement` in `api/movement.rs`, with their ranges in `Movement::check`.
//!    Convert lengths and speeds in `api/units.rs`, and read the key in `script/load/movement.rs`.
//!    Scenarios, `--movement` and the gait then have the ability too.
//! 2. Add its control to `Drive` in `movement/motion.rs`, and act on it in `movement/control.rs`. The
//!    control reaches the game through `api/intent.rs`, `script/primitives/walker_routes.rs` and
//!    `tools/sandbox/platformer.rs`, and is shown by `inspector/intent.rs` and `tools/cli/trace.rs`.
//! 3. Add a `LinkKind` in `api/link_kind.rs`, and a `LegEnd` in `mind/link_traversal.rs`, which says
//!    when in a flight the ability is used. Give its controls in `traversal.rs`.
//! 4. Propose flights that use it in `generate/shapes.rs`, and allow for its reach in `Site::reach`.
//! 5. Teach the ability to the test controller in `tests/all/support/tile_game/`, and add a level that
//!    needs the ability to `tests/all/library/walkers.rs`.
//! 6. Write it into `docs/platformer.md` and `CHANGELOG.md`, and into the doc comment of `route` in
//!    `script/primitives/routes.rs`.

mod ballistics;
mod destination;
mod extent;
mod follow;
mod gait;
mod generate;
mod goal;
mod graph;
mod graph_builder;
mod ledge_finder;
mod ledges;
mod link_map;
mod link_trial;
mod map_link;
mod planner;
mod route_table;
mod router;
mod search;
mod speeds;
mod takeoff;
#[cfg(test)]
mod tests;
mod traversal;
mod verify;

pub(crate) use destination::platform_under;
pub(super) use extent::Extent;
pub(crate) use follow::{WalkerStep, WalkerTick};
pub use gait::Gait;
pub(crate) use goal::WalkerGoal;
pub use graph::{Graph, GraphNode};
pub(crate) use ledges::FLOOR_TOLERANCE;
#[cfg(feature = "project")]
pub(super) use ledges::{MAX_NODE_HEIGHT, floor_under};
pub(super) use link_map::LinkMap;
pub(crate) use planner::Planner;
pub(super) use planner::RouteTables;
pub use router::PlatformRouter;
pub use search::Route;
