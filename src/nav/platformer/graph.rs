//! The nodes and links of one level for one gait, and the queries on them. `graph_builder.rs`
//! builds them.
//!
//! Two kinds of node meet here. A *level node* is one that the designer placed, and is given by its
//! index in the level's `nodes`. A plain *node* is a [`GraphNode`], given by its index in
//! [`Graph::nodes`].

use std::{ops::Range, sync::Arc};

use glam::Vec2;

use super::{
    gait::Gait,
    hand_links::{HandLinkProblems, WalkBarrier},
    ledges::{LedgePoint, Ledges},
    link_trial::check_link,
    search::{LinkNetwork, Route},
};
use crate::{
    level::Link,
    nav::{LinkFailure, NoRoute, Rejection},
    space::Terrain,
};

/// Points on a ledge that are closer than this many meters share one node.
pub(super) const NODE_MERGE_DISTANCE: f32 = 1e-4;

/// A node of a [`Graph`]: one that the designer placed, or the takeoff or landing of a link.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GraphNode {
    /// The name that the designer gave the node, or else `~` and a number.
    pub name: Arc<str>,
    /// Where a body's feet are when it stands at the node, in meters.
    pub at: Vec2,
}

/// The nodes of a graph, with the tables that find them by ledge and by name.
#[derive(Debug)]
pub(super) struct NodeTable {
    /// In order of ledge, and then from left to right.
    pub all: Vec<GraphNode>,
    /// For each ledge, the range of its nodes.
    pub by_ledge: Vec<Range<usize>>,
    /// For each level node, its node, or `None` if the body cannot stand there.
    pub by_level_node: Vec<Option<usize>>,
    /// The name and the node of each level node that stands where an earlier one does.
    pub aliases: Vec<(Arc<str>, usize)>,
}

/// Where one kind of body can go in one level. Every jump, drop and climb in it has been simulated
/// with [`Terrain::walk`].
#[derive(Debug)]
pub struct Graph {
    pub(super) gait: Gait,
    pub(super) ledges: Ledges,
    pub(super) nodes: NodeTable,
    pub(super) network: LinkNetwork,
    pub(super) barriers: Vec<WalkBarrier>,
    /// Generated jumps that failed, each with the ledge that it was meant to land on, in order of
    /// that ledge.
    pub(super) rejections: Vec<(usize, Rejection)>,
    pub(in crate::nav) hand_link_problems: HandLinkProblems,
}

impl Graph {
    /// Returns the nodes. Several of the designer's nodes that stand at one place are one node
    /// here, and [`find`](Self::find) finds it by any of their names.
    pub fn nodes(&self) -> &[GraphNode] {
        &self.nodes.all
    }

    /// Returns the links, in order of the node that they start from.
    pub fn links(&self) -> &[Link] {
        self.network.links()
    }

    /// Returns the index of the node with this name. A node at which this body cannot stand is not
    /// in the graph.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.named_nodes().find(|(other, _)| other.as_ref() == name).map(|(_, node)| node)
    }

    /// Returns every name that [`find`](Self::find) knows, each with the index of its node.
    pub fn named_nodes(&self) -> impl Iterator<Item = (&Arc<str>, usize)> {
        let names = self.nodes.all.iter().enumerate().map(|(index, node)| (&node.name, index));
        names.chain(self.nodes.aliases.iter().map(|(name, node)| (name, *node)))
    }

    /// Returns the indices of the nodes on the ledge that a body at `feet` stands on, or `None` if
    /// it stands on no ledge.
    pub fn nodes_under(&self, feet: Vec2) -> Option<Range<usize>> {
        let ledge = self.ledges.under_feet(feet)?.ledge;
        Some(self.nodes.by_ledge[ledge].clone())
    }

    /// Finds the quickest route between two [nodes](Self::nodes), by A*. Returns `None` if there is
    /// no route, or if an index is out of range.
    pub fn route(&self, from: usize, to: usize) -> Option<Route> {
        if from.max(to) >= self.nodes().len() {
            return None;
        }
        self.network.a_star(from, to)
    }

    /// Explains, in a few words such as "too high", why [`route`](Self::route) found no route to
    /// `node`. Pass `None` for a node that [`find`](Self::find) did not find.
    ///
    /// # Panics
    ///
    /// Panics if `node` is not an index into [`nodes`](Self::nodes).
    pub fn why_unreachable(&self, node: Option<usize>) -> &'static str {
        let reason = match node {
            Some(node) => NoRoute::Unreachable(self.failure_onto(self.node_point(node).ledge)),
            None => NoRoute::NoFooting,
        };
        reason.text()
    }

    /// Returns the hand-made links that do not work, and then the nearest failed jumps onto each
    /// ledge.
    pub fn rejections(&self) -> impl Iterator<Item = &Rejection> {
        self.failed_hand_links().chain(self.rejections.iter().map(|(_, rejection)| rejection))
    }

    /// Simulates every link in `terrain`, which may differ from the terrain that the graph was
    /// built for. Returns the hand-made links that never worked, and then the links that fail now.
    pub fn verify(&self, terrain: &Terrain) -> Vec<Rejection> {
        let mut rejections: Vec<Rejection> = self.failed_hand_links().copied().collect();
        for link in self.links() {
            if let Err(failure) = check_link(terrain, self.gait, link) {
                rejections.push(Rejection {
                    takeoff: link.takeoff,
                    landing: link.landing,
                    reason: failure,
                });
            }
        }
        rejections
    }

    fn failed_hand_links(&self) -> impl Iterator<Item = &Rejection> {
        self.hand_link_problems.failed.iter().map(|(_, rejection)| rejection)
    }

    /// Returns why a hand-made link onto `ledge` fails, or else why the nearest generated jump onto
    /// it does.
    pub(super) fn failure_onto(&self, ledge: usize) -> Option<LinkFailure> {
        let ends_on_ledge = |rejection: &&Rejection| {
            self.ledges.near_floor(rejection.landing).is_some_and(|end| end.ledge == ledge)
        };
        if let Some(rejection) = self.failed_hand_links().find(ends_on_ledge) {
            return Some(rejection.reason);
        }
        let first = self.rejections.partition_point(|(target, _)| *target < ledge);
        let (target, rejection) = self.rejections.get(first)?;
        (*target == ledge).then_some(rejection.reason)
    }

    /// Returns the number of route tables that have been built on this graph, for statistics.
    pub(in crate::nav) fn tables_built(&self) -> usize {
        self.network.tables_built()
    }

    /// Returns the seconds that it takes to walk straight from one point to another. Returns `None`
    /// if they are on different ledges, if the walk is forbidden, or if the body cannot run.
    #[inline]
    pub(super) fn walk_time(&self, from: LedgePoint, to: LedgePoint) -> Option<f32> {
        let can_walk = from.ledge == to.ledge
            && self.gait.speed > 0.0
            && !self.barriers.iter().any(|barrier| barrier.blocks(from, to));
        can_walk.then(|| (to.at.x - from.at.x).abs() / self.gait.speed)
    }

    /// Returns the node at `point`, or else the nearest node on each side of it on the same ledge.
    #[inline]
    pub(super) fn nodes_around(&self, point: LedgePoint) -> Range<usize> {
        let Range { start, end } = self.nodes.by_ledge[point.ledge];
        let is_to_the_left = |node: &GraphNode| node.at.x < point.at.x - NODE_MERGE_DISTANCE;
        let next = start + self.nodes.all[start..end].partition_point(is_to_the_left);
        match self.nodes.all[next..end].first() {
            Some(node) if node.at.x < point.at.x + NODE_MERGE_DISTANCE => next..next + 1,
            _ => next.saturating_sub(1).max(start)..(next + 1).min(end),
        }
    }

    /// Returns where a node is, and which ledge it is on.
    pub(super) fn node_point(&self, node: usize) -> LedgePoint {
        LedgePoint {
            ledge: self.nodes.by_ledge.partition_point(|nodes| nodes.end <= node),
            at: self.nodes.all[node].at,
        }
    }

    /// Returns the node for a level node, or `None` if the body cannot stand there.
    pub(super) fn node_for_level_node(&self, level_node: usize) -> Option<usize> {
        *self.nodes.by_level_node.get(level_node)?
    }
}
