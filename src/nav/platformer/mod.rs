//! Routes for bodies that run and jump: ledges, the links between them, and following a route.

mod arcs;
pub(super) mod follow;
pub(super) mod graph;
mod ledges;
mod link_builder;
pub(super) mod link_trial;
pub(super) mod search;
#[cfg(test)]
mod tests;
