//! Getting about: in a platformer by links that are generated and proved, and otherwise by a grid.
//!
//! Scripts use all this through `me:follow`. A game that steers bodies itself can read the same
//! [`Graph`] from [`Runtime::graph`](crate::Runtime::graph).

mod arcs;
mod chart;
mod flaws;
mod flight;
mod follow;
mod graph;
pub(crate) mod grid;
mod ledges;
mod navigator;
mod planner;
mod roam;
mod scoring;
mod search;
mod survey;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use chart::Chart;
pub(crate) use flaws::{beyond_the_edge, placement_flaws};
pub(crate) use flight::Miss;
pub(crate) use follow::{Guide, NoRoute, Progress};
pub(crate) use graph::Rejection;
pub use graph::{Gait, Graph, GraphNode};
pub(crate) use navigator::Navigator;
pub(crate) use planner::Wish;
pub(crate) use roam::{Heading, Trip};
pub(crate) use scoring::{Choice, PLAYER_WEIGHT, Scorer, Terms};
pub use search::Route;

pub use crate::{
    model::{Link, LinkKind},
    space::{Drive, Met, Motion, Terrain},
};
