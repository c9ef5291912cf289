//! Builds a [`Graph`], in five stages:
//! 1. Find the ledges, and the place to stand for each of the level's nodes.
//! 2. Generate the links between ledges.
//! 3. Apply the designer's hand-made links.
//! 4. Make a graph node at each of the level's nodes, and at each end of each link.
//! 5. Join the neighboring nodes on each ledge with walks.

use std::sync::Arc;

use glam::Vec2;

use super::{
    gait::Gait,
    graph::{Graph, GraphNode, NODE_MERGE_DISTANCE, NodeTable},
    hand_links::apply_hand_links,
    ledges::{LedgePoint, Ledges, MAX_NODE_HEIGHT},
    link_builder::{CandidateLink, LinkBuilder},
    link_trial::{TrialCache, check_link},
    search::LinkNetwork,
};
use crate::{
    level::{Link, LinkKind, Node},
    space::Terrain,
};

impl Graph {
    /// Generates the graph of `terrain` for a body of `gait`. The graph of a top-down level is
    /// empty.
    pub fn new(terrain: &Terrain, gait: Gait) -> Self {
        Self::build(terrain, gait, &TrialCache::default())
    }

    /// Generates the graph, reusing the trials in `trials` and adding to them.
    pub(in crate::nav) fn build(terrain: &Terrain, gait: Gait, trials: &TrialCache) -> Self {
        let level_nodes = &terrain.level().nodes;
        // A top-down level is built as an empty one, which has no ledges.
        let empty = Terrain::default();
        let terrain = if terrain.has_gravity() { terrain } else { &empty };
        let gait = gait.sanitized();

        let ledges = Ledges::new(terrain, gait.size);
        let node_points: Vec<_> = level_nodes
            .iter()
            .map(|node| ledges.below(terrain, node.at, MAX_NODE_HEIGHT))
            .collect();

        let mut builder = LinkBuilder::new(terrain, &ledges, trials, gait);
        builder.add_generated_links();
        let (barriers, hand_link_problems) = apply_hand_links(&mut builder, terrain, &node_points);
        let LinkBuilder { candidates, rejections, .. } = builder;

        let mut graph = Self {
            gait,
            nodes: make_nodes(&ledges, level_nodes, &node_points, &candidates),
            ledges,
            network: LinkNetwork::default(),
            barriers,
            rejections,
            hand_link_problems,
        };
        let mut links: Vec<Link> =
            candidates.into_iter().map(|candidate| graph.attach_to_nodes(candidate)).collect();
        graph.add_ledge_walks(terrain, &mut links);
        graph.network = LinkNetwork::new(graph.nodes().iter().map(|node| node.at).collect(), links);
        graph
    }

    /// Returns the candidate's link, with the indices of the nodes at its ends filled in.
    fn attach_to_nodes(&self, candidate: CandidateLink) -> Link {
        let node_at = |point: LedgePoint| self.nodes_around(point).next().unwrap_or_default();
        Link { from: node_at(candidate.from), to: node_at(candidate.to), ..candidate.link }
    }

    /// Adds a walk in each direction between the neighboring nodes of each ledge.
    fn add_ledge_walks(&self, terrain: &Terrain, links: &mut Vec<Link>) {
        let no_path: Arc<[Vec2]> = Arc::new([]);
        for (ledge, nodes) in self.nodes.by_ledge.iter().enumerate() {
            let pairs = nodes.clone().skip(1).flat_map(|next| [(next - 1, next), (next, next - 1)]);
            for (from, to) in pairs {
                let takeoff = self.nodes()[from].at;
                let landing = self.nodes()[to].at;
                let [start, end] = [takeoff, landing].map(|at| LedgePoint { ledge, at });
                let Some(cost) = self.walk_time(start, end) else { continue };
                let link = Link {
                    from,
                    to,
                    kind: LinkKind::Walk,
                    cost,
                    takeoff,
                    landing,
                    speed: self.gait.speed.copysign(landing.x - takeoff.x),
                    jump: 0.0,
                    climb: 0.0,
                    column: takeoff.x,
                    path: no_path.clone(),
                };
                // A flat walk always works. A stride on a slope starts out level, and so can catch
                // on something that the slope itself clears.
                if landing.y == takeoff.y || check_link(terrain, self.gait, &link).is_ok() {
                    links.push(link);
                }
            }
        }
    }
}

/// Makes a node for each level node that has a place to stand in `node_points`, and for each end of
/// each candidate. Places that coincide share one node, so that no link leads from a point to that
/// same point.
fn make_nodes(
    ledges: &Ledges,
    level_nodes: &[Node],
    node_points: &[Option<LedgePoint>],
    candidates: &[CandidateLink],
) -> NodeTable {
    // Each place, with the index of its level node if it has one.
    let mut places: Vec<(LedgePoint, Option<usize>)> = Vec::new();
    for (level_node, point) in node_points.iter().enumerate() {
        if let Some(point) = point {
            places.push((*point, Some(level_node)));
        }
    }
    for candidate in candidates {
        places.extend([(candidate.from, None), (candidate.to, None)]);
    }
    places.sort_by(|(a, _), (b, _)| a.ledge.cmp(&b.ledge).then(a.at.x.total_cmp(&b.at.x)));

    let mut nodes: Vec<GraphNode> = Vec::new();
    let mut ledge_of_node = Vec::new();
    let mut by_level_node = vec![None; level_nodes.len()];
    let mut aliases = Vec::new();
    let mut last_named_node = None;
    for (point, level_node) in places {
        let is_at_last_node = ledge_of_node.last() == Some(&point.ledge)
            && nodes.last().is_some_and(|last| point.at.x - last.at.x < NODE_MERGE_DISTANCE);
        if !is_at_last_node {
            let name = format!("{}{}", Node::GENERATED_PREFIX, nodes.len()).into();
            nodes.push(GraphNode { name, at: point.at });
            ledge_of_node.push(point.ledge);
        }

        let Some(level_node) = level_node else { continue };
        let node = nodes.len() - 1;
        let name = level_nodes[level_node].name.clone();
        by_level_node[level_node] = Some(node);
        if last_named_node == Some(node) {
            aliases.push((name, node));
        } else {
            nodes[node].name = name;
            last_named_node = Some(node);
        }
    }

    let first_node_of = |ledge: usize| ledge_of_node.partition_point(|other| *other < ledge);
    let by_ledge =
        (0..ledges.all.len()).map(|ledge| first_node_of(ledge)..first_node_of(ledge + 1)).collect();
    NodeTable { all: nodes, by_ledge, by_level_node, aliases }
}
