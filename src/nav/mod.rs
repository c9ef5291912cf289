//! Getting about: in a platformer by links that are generated and proved, and otherwise by a grid.
//!
//! Scripts use all this through `me:follow`. A game that steers bodies itself can read the same
//! [`Graph`] from [`Runtime::graph`](crate::Runtime::graph).

mod cache;
pub mod grid;
mod placement;
mod platformer;
mod scoring;

pub(crate) use cache::NavCache;
pub use grid::{clearance::ClearanceGrid, follow::PathQuery};
pub(crate) use grid::{follow::FollowStep, requests::PathRequest};
#[cfg(feature = "project")]
pub(crate) use placement::{beyond_the_edge, placement_errors};
pub(crate) use platformer::follow::FollowProgress;
pub use platformer::{
    follow::{NoRoute, PlatformRouter},
    graph::{Gait, Graph, GraphNode, Rejection},
    link_trial::LinkFailure,
    search::Route,
};
pub use scoring::PLAYER_WEIGHT;
pub(crate) use scoring::{NodeChoice, ScoreTerms, Scorer};

pub use crate::{
    level::{Link, LinkKind},
    movement::{Drive, Met, Motion},
    space::{Collider, ColliderKind, Slant, Terrain},
};
