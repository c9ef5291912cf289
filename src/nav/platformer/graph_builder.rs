//! Lists a link map as a [`Graph`] for one speed, in three stages:
//! 1. Take the links that suit that speed.
//! 2. Make a graph node at each of the level's nodes, and at each end of each link.
//! 3. Join the neighboring nodes on each ledge with walks.

use std::sync::Arc;

use super::{
    gait::Gait,
    graph::{Graph, GraphNode, NODE_MERGE_DISTANCE, NodeTable},
    ledges::LedgePoint,
    link_map::LinkMap,
    map_link::MapLink,
    search::LinkNetwork,
    speeds,
};
use crate::{
    api::LinkKind,
    level::{Link, Node},
    space::Terrain,
};

impl Graph {
    /// Generates the graph of `terrain` for a body of `gait`. The graph of a top-down level is
    /// empty. A `movement` that is out of range counts as the ideal one.
    pub fn new(terrain: &Terrain, gait: Gait) -> Self {
        let gait = gait.with_valid_movement().sanitized();
        Self::from_map(terrain, Arc::new(LinkMap::new(terrain, gait)), gait.speed)
    }

    pub(in crate::nav) fn from_map(terrain: &Terrain, map: Arc<LinkMap>, speed: f32) -> Self {
        let mut ballistics = map.ballistics;
        ballistics.gait.speed = speed;
        let ledges = map.ledges.all();
        let table_speed = speeds::round_down(speed);
        let is_usable =
            |link: &&Arc<MapLink>| link.suits(table_speed) && !map.hand_links.forbids(link);
        let moves: Vec<_> =
            ledges.iter().flat_map(|ledge| map.outgoing(*ledge)).filter(is_usable).collect();
        let nodes = make_nodes(&map, &ledges, &terrain.level().nodes, &moves);

        let mut links: Vec<(Link, Option<Arc<MapLink>>)> = Vec::new();
        for source in moves {
            let link = Link {
                from: nodes.at(source.from),
                to: nodes.at(source.to),
                ..source.to_link(&ballistics)
            };
            links.push((link, Some(source.clone())));
        }
        if speed > 0.0 {
            links.extend(ledge_walks(&map, &nodes, speed).map(|walk| (walk, None)));
        }
        links.sort_by_key(|(link, _)| link.from);
        let (links, sources) = links.into_iter().unzip();

        let network = LinkNetwork::new(nodes.all.iter().map(|node| node.at).collect(), links);
        let rejections = Self::list_rejections(&map, &ledges, speed);
        Self { map, speed, nodes, network, sources, rejections }
    }
}

/// Returns a walk in each direction between the neighboring nodes of each ledge, unless it is barred.
fn ledge_walks(map: &LinkMap, nodes: &NodeTable, speed: f32) -> impl Iterator<Item = Link> {
    let neighbors =
        (1..nodes.all.len()).filter(|next| nodes.ledge_of[next - 1] == nodes.ledge_of[*next]);
    neighbors.flat_map(|next| [(next - 1, next), (next, next - 1)]).filter_map(move |(from, to)| {
        let [takeoff, landing] = [from, to].map(|node| nodes.all[node].at);
        let meters = map.walk(nodes.ledge_of[from], takeoff.x, landing.x)?;
        let walk = Link::plain(
            LinkKind::Walk,
            [takeoff, landing],
            speed.copysign(landing.x - takeoff.x),
            meters / speed,
        );
        Some(Link { from, to, ..walk })
    })
}

/// Makes a node for each level node that has a place to stand, and for each end of each link. Places
/// that coincide share one node, so that no link leads from a point to that same point. `ledges` has
/// the ledges in the order that their nodes get.
fn make_nodes(
    map: &LinkMap,
    ledges: &[usize],
    level_nodes: &[Node],
    links: &[&Arc<MapLink>],
) -> NodeTable {
    // For each ledge, each place on it, with the index of its level node if it has one.
    let mut places: Vec<Vec<(LedgePoint, Option<usize>)>> =
        vec![Vec::new(); map.ledges.slot_count()];
    for (level_node, point) in map.node_points.iter().enumerate() {
        if let Some(point) = point {
            places[point.ledge].push((*point, Some(level_node)));
        }
    }
    for point in links.iter().flat_map(|link| [link.from, link.to]) {
        places[point.ledge].push((point, None));
    }

    let mut table = NodeTable { by_ledge: vec![0..0; places.len()], ..NodeTable::default() };
    for &ledge in ledges {
        let first = table.all.len();
        let mut last_named_node = None;
        places[ledge].sort_by(|(a, _), (b, _)| a.at.x.total_cmp(&b.at.x));
        for &(point, level_node) in &places[ledge] {
            let last = table.all[first..].last();
            if last.is_none_or(|last| point.at.x - last.at.x >= NODE_MERGE_DISTANCE) {
                let name = format!("{}{}", Node::GENERATED_PREFIX, table.all.len()).into();
                table.all.push(GraphNode { name, at: point.at });
                table.ledge_of.push(ledge);
            }

            let Some(level_node) = level_node else { continue };
            let node = table.all.len() - 1;
            let name = level_nodes[level_node].name.clone();
            if last_named_node == Some(node) {
                table.aliases.push((name, node));
            } else {
                table.all[node].name = name;
                last_named_node = Some(node);
            }
        }
        table.by_ledge[ledge] = first..table.all.len();
    }
    table
}
