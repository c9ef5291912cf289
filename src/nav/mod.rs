//! Getting about: in a platformer by links that are generated and proved, and otherwise by a grid.
//!
//! Scripts use all this through `me:follow`. A game that steers bodies itself can read the same
//! [`Graph`] from [`Runtime::graph`](crate::Runtime::graph).

mod cache;
pub(crate) mod grid;
mod placement;
pub(crate) mod platformer;
mod scoring;

pub(crate) use cache::NavCache;
pub(crate) use grid::{
    clearance::ClearanceGrid,
    follow::{FollowStep, PathQuery},
    requests::PathRequest,
};
pub(crate) use placement::{beyond_the_edge, placement_errors};
pub(crate) use platformer::{
    follow::{FollowProgress, NoRoute, PlatformRouter},
    graph::Rejection,
    link_trial::LinkFailure,
};
pub use platformer::{
    graph::{Gait, Graph, GraphNode},
    search::Route,
};
pub(crate) use scoring::{NodeChoice, PLAYER_WEIGHT, ScoreTerms, Scorer};

pub use crate::{
    level::{Link, LinkKind},
    movement::{Drive, Met, Motion},
    space::Terrain,
};
