//! Pathfinding, and the collision queries that it is built on.
//!
//! Scripts use all of this through `me:follow`. A game or a tool can also use it directly:
//!
//! | To | Use |
//! |---|---|
//! | Cast rays, test boxes, or move a body | [`Terrain`] |
//! | List the jumps, drops and climbs that a body can make in a platformer | [`Graph`], from [`Runtime::graph`](crate::Runtime::graph) or [`Graph::new`] |
//! | Find a route between any two points, for a body that runs and jumps | [`PlatformRouter`] |
//! | Find a route for a body that is seen from above, or that flies | [`PathQuery`], with a [`ClearanceGrid`] |
//! | Search a plain grid of cells | [`grid`] |
//!
//! Distances are in meters with y up, and times are in seconds, whatever units the game uses.

// How the files fit together:
// - `platformer/` and `grid/` are the two pathfinders. Neither uses the other.
// - `crowd/` fits the step of a route on the grid in among other bodies.
// - `failure` has the reasons that both give when there is no route.
// - `cache` keeps the graphs and grids that the enemies of a level share.
// - `requests` runs the grid searches that enemies asked for, at the end of a tick.
// - `scoring` chooses which of a level's nodes an enemy should go to.
// - `placement` warns a designer of nodes, spawns and portals that no body can use.
mod cache;
mod crowd;
mod failure;
pub mod grid;
#[cfg(feature = "project")]
mod placement;
mod places;
mod platformer;
mod requests;
mod scoring;

pub(crate) use cache::NavCache;
pub(crate) use crowd::{Crowd, Leg};
pub use failure::{LinkFailure, NoRoute, Rejection};
pub use grid::{clearance::ClearanceGrid, query::PathQuery};
pub(crate) use grid::{
    follow::{FollowStep, PathRequest, Purpose},
    long_search::{LongSearch, LongSearches},
    query::PartialRoute,
};
#[cfg(feature = "project")]
pub(crate) use placement::{out_of_bounds_errors, placement_errors};
pub(crate) use places::{PlaceSearch, PlaceTerms};
pub(crate) use platformer::{
    FLOOR_TOLERANCE, Planner, WalkerGoal, WalkerStep, WalkerTick, platform_under,
};
pub use platformer::{Gait, Graph, GraphNode, PlatformRouter, Route};
pub use scoring::PLAYER_WEIGHT;
pub(crate) use scoring::{NodeChoice, ScoreTerms, Scorer};

pub use crate::{
    api::LinkKind,
    level::Link,
    movement::{AbilityState, Drive, Met, Motion},
    space::{Collider, ColliderKind, Slant, Terrain},
};
