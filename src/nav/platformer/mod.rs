//! Routes for bodies that run and jump.
//!
//! A *ledge* is a straight stretch of floor that a body can walk along. A *link* is a move from one
//! place to another, such as a jump, from a *takeoff* to a *landing*. No link is taken on trust:
//! each must pass a *trial*, in which the real mover (`movement/`) is driven with the link's
//! controls.
//!
//! A [`Graph`] is built once for each [`Gait`]. `graph_builder` runs these stages:
//! 1. `ledges` finds where a body of the gait's size can stand.
//! 2. `link_builder` proposes moves between ledges, with the help of `ballistics`, and keeps those
//!    that pass their `link_trial`.
//! 3. `hand_links` adds and removes links as the designer asks.
//! 4. The ends of the links become the nodes of the `graph`, and walks join the nodes of each
//!    ledge.
//!
//! In play, `router` plans a route between any two points, with the shortest paths from `search`,
//! and `follow` turns that plan into the controls for one tick. `traversal` gives the controls
//! along one link, both in a trial and in play.
//!
//! # Adding a kind of link
//!
//! For a wall jump, say:
//! 1. `level/link.rs`: add a `LinkKind` variant, last, and its name in `Display`. That name must be
//!    the one that serde gives it, such as `wall_jump`. Add any number that the move needs to `Link`,
//!    and set it to 0 wherever the compiler asks.
//! 2. `movement/`: if the mover cannot make the move yet, add the control to `Drive` in
//!    `motion.rs`, and act on it in `mover.rs` and `step.rs`.
//! 3. If only some bodies can make the move, add that ability:
//!    - To [`Gait`] in `gait.rs`. Clamp it in `Gait::sanitized`, because a gait is the key of a
//!      cache, and add it to `has_more_gaits_than` in `space/scene.rs`.
//!    - To `Body` in `api/body.rs`, with `#[serde(default)]`, since recordings store bodies. Check it
//!      in `Body::is_finite` and `Body::non_finite_field`, and convert a length or a speed in
//!      `convert_body` in `api/units.rs`.
//!    - To a behavior's `body`: `BodySpec` in `mind/schema.rs`, `script/load/body.rs` and
//!      `runtime/bodies.rs`. A game's own field of the same name must keep its meaning there.
//!    - To scenarios: `Actor` in `tools/scenario/format.rs`, its check in
//!      `tools/scenario/validation.rs`, and `tools/sandbox/template.rs`.
//!    - To the flags of `lurcher nav` and `lurcher path`, in `tools/cli/level_args.rs`.
//! 4. `traversal.rs`: give the move's controls in `LinkTraversal::drive`, and restore its numbers
//!    from a `Link` in `LinkTraversal::for_link`. The struct is in `mind/nav_state.rs`. Snapshots
//!    store it, so a new field needs `#[serde(default)]`. Add such a field to `trial_key` in
//!    `link_trial.rs`, and to `NavState::is_finite` and `NavState::digest`. Hash it only when the
//!    move uses it, so that stored recordings keep their fingerprints.
//! 5. `link_builder.rs`: write a method that proposes the move, like `add_ladder_links`, and call
//!    it from `add_generated_links`. Return the new variant from `link_kind`, and copy any new
//!    number to the `Link` in `try_traversal`.
//! 6. A new control must also reach the game. Add it to `api/intent.rs` and convert it in
//!    `api/units.rs`, set it from the `Drive` in `script/primitives/routes.rs`, and apply it in
//!    `tools/sandbox/platformer.rs`. The compiler then asks whether it lasts from tick to tick, as
//!    `run` does (`mind/thinking.rs`), and how it is hashed (`mind/think_schedule.rs`). If it lasts,
//!    check it in `ThinkSchedule::is_finite` too. To show it, add it to `inspector/intent.rs` and
//!    `tools/cli/trace.rs`.
//! 7. List the new kind in `tools/cli/nav.rs`, and in the doc comment of `route` in
//!    `script/primitives/routes.rs`. A new number also goes in
//!    `push_link` in `script/bind/results.rs`, in the type `Step` in `script/bind/definitions.rs`,
//!    and in `link_json` in `tools/cli/nav_format.rs`. Then run
//!    `LURCHER_BLESS=1 cargo test generated`, which writes the Lua reference again.
//! 8. `tests.rs`: add a level that needs the move. `link_kinds` also verifies every link of that
//!    level.
//! 9. Write it into the manual: the link and what a game's own character controller must now do in
//!    `docs/platformer.md`, the flags and JSON in `docs/cli.md`, the ability in `docs/files.md`,
//!    `docs/scripting.md` and `docs/embedding.md`, and a line in `CHANGELOG.md`.
//!
//! The compiler reports few of these places if you miss them, so go through every step. Planning
//! and following a route need no other change, unless the move teleports as a portal does.

mod ballistics;
mod follow;
mod gait;
mod graph;
mod graph_builder;
mod hand_links;
mod ledges;
mod link_builder;
mod link_trial;
mod router;
mod search;
#[cfg(test)]
mod tests;
mod traversal;

pub(crate) use follow::FollowProgress;
pub use gait::Gait;
pub use graph::{Graph, GraphNode};
#[cfg(feature = "project")]
pub(super) use ledges::{MAX_NODE_HEIGHT, floor_under};
pub(super) use link_trial::TrialCache;
pub use router::PlatformRouter;
pub use search::Route;
