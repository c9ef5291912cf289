//! The nodes and links of one level for one gait, as tools and games see them. `graph_builder.rs`
//! lists them from a link map.
//!
//! Two kinds of node meet here. A *level node* is one that the designer placed, and is given by its
//! index in the level's `nodes`. A plain *node* is a [`GraphNode`], given by its index in
//! [`Graph::nodes`].

use std::{ops::Range, sync::Arc};

use glam::Vec2;

use super::{
    ledges::LedgePoint,
    link_map::LinkMap,
    map_link::MapLink,
    search::{LinkNetwork, Route},
};
use crate::{
    level::Link,
    nav::{NoRoute, Rejection},
};

/// For each ledge, this many of the nearest failed jumps are listed, to show to the designer.
const MAX_REJECTIONS_PER_LEDGE: usize = 2;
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
#[derive(Debug, Default)]
pub(super) struct NodeTable {
    /// In order of ledge, and then from left to right.
    pub all: Vec<GraphNode>,
    /// For each node, its ledge.
    pub ledge_of: Vec<usize>,
    /// For each ledge, the range of its nodes.
    pub by_ledge: Vec<Range<usize>>,
    /// The name and the node of each level node that stands where an earlier one does.
    pub aliases: Vec<(Arc<str>, usize)>,
}

impl NodeTable {
    /// Returns the node that was made for `point`.
    pub fn at(&self, point: LedgePoint) -> usize {
        let nodes = self.by_ledge[point.ledge].clone();
        nodes.start + self.all[nodes].partition_point(|node| node.at.x <= point.at.x) - 1
    }
}

/// Where one kind of body can go in one level. Every jump, drop and climb in it has been simulated
/// with [`Terrain::walk`](crate::nav::Terrain::walk).
#[derive(Debug)]
pub struct Graph {
    pub(super) map: Arc<LinkMap>,
    /// The body's speed, in meters a second.
    pub(super) speed: f32,
    pub(super) nodes: NodeTable,
    pub(super) network: LinkNetwork,
    /// For each link, the link of the map that it stands for. A walk along one ledge has none.
    pub(super) sources: Vec<Option<Arc<MapLink>>>,
    pub(super) rejections: Vec<Rejection>,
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
        let ledge = self.map.ledges.under_feet(feet)?.ledge;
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
            Some(node) => {
                NoRoute::Unreachable(self.map.failure_onto(self.nodes.ledge_of[node], self.speed))
            }
            None => NoRoute::NoFooting,
        };
        reason.text()
    }

    /// Returns the hand-made links that do not work, and then the nearest failed jumps onto each
    /// ledge.
    pub fn rejections(&self) -> impl Iterator<Item = &Rejection> {
        self.rejections.iter()
    }

    /// Returns what [`rejections`](Self::rejections) lists, for `ledges` in their order.
    pub(super) fn list_rejections(map: &LinkMap, ledges: &[usize], speed: f32) -> Vec<Rejection> {
        let by_hand = map.failed_hand_links(speed).map(|(_, rejection)| *rejection);
        let nearest =
            |ledge: &usize| map.rejections_onto(*ledge, speed).take(MAX_REJECTIONS_PER_LEDGE);
        by_hand.chain(ledges.iter().flat_map(nearest)).collect()
    }

    /// Returns each hand-made link that the body cannot take, with its index in the level's `links`.
    #[cfg(feature = "project")]
    pub(in crate::nav) fn failed_hand_links(&self) -> impl Iterator<Item = (usize, &Rejection)> {
        self.map.failed_hand_links(self.speed)
    }

    /// Returns the index of each hand-made link that forbids a move for which there is no link anyway.
    #[cfg(feature = "project")]
    pub(in crate::nav) fn needless_forbids(&self) -> impl Iterator<Item = usize> {
        let speed = super::speeds::round_down(self.speed);
        let is_linked = move |[from, to]: [usize; 2]| {
            self.map
                .outgoing(from)
                .iter()
                .any(|link| link.to.ledge == to && !link.is_by_hand && link.suits(speed))
        };
        let forbidden = self.map.hand_links.forbidden.iter();
        forbidden.filter(move |(_, ledges)| !is_linked(*ledges)).map(|(index, _)| *index)
    }
}
