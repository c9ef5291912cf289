//! Turns markers into the spawns, nodes, portals and paths of a level. All lengths are in meters.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, vec2};

use super::{raw::RawEntity, report::ImportReport, shape::Shape};
use crate::{
    level::{ImportRole, Level, Node, PatrolPath, Portal, Spawn, View},
    space::Terrain,
};

/// The size of the box that is dropped to find the floor under a marker.
const PROBE_SIZE: Vec2 = Vec2::splat(0.2);

/// How far inside the map's edge a marker from beyond the edge is put.
const EDGE_GAP: f32 = 0.5;

/// An entity or a cell that stands for something at a point.
pub(super) struct Marker<'a> {
    pub role: ImportRole,
    /// The tag of its spawn, or the name of its node.
    pub label: &'a str,
    /// What the report calls the marker.
    pub description: String,
    pub at: Vec2,
    pub entity: Option<&'a RawEntity>,
    /// The name of each of the entity's fields that holds a point, with that point. Each becomes a node.
    pub points: Vec<(&'a str, Vec2)>,
    pub facing: Option<Vec2>,
    pub paths: Vec<PatrolPath>,
}

/// Returns the point that an outline stands for: a line's start, or else its feet from the side and its
/// middle from above.
pub(super) fn marker_position(outline: &Shape, view: View) -> Vec2 {
    match (outline, outline.bounds()) {
        (Shape::Line(points), _) => points[0],
        (_, (min, max)) if view == View::Platformer => vec2((min.x + max.x) / 2.0, min.y),
        (_, (min, max)) => (min + max) / 2.0,
    }
}

/// Gives each node, or each path, a name that no other has: `post`, `post.2`, `post.3`.
#[derive(Default)]
struct Namer {
    used: BTreeSet<String>,
    /// The last number that was tried for each stem.
    counts: BTreeMap<String, u32>,
}

impl Namer {
    /// Returns a node that is named after `label`, and has that label as its tag.
    fn node(&mut self, label: &str, at: Vec2) -> Node {
        Node { tags: vec![label.to_owned()], ..Node::new(&self.unique_name(label), at) }
    }

    fn unique_name(&mut self, stem: &str) -> String {
        let stem = stem.trim().trim_start_matches(Node::GENERATED_PREFIX);
        let count = self.counts.entry(stem.to_owned()).or_default();
        loop {
            *count += 1;
            let is_first = *count == 1 && !stem.is_empty();
            let name = if is_first { stem.to_owned() } else { format!("{stem}.{count}") };
            if self.used.insert(name.clone()) {
                return name;
            }
        }
    }
}

/// Adds markers to a level that has its terrain already. A marker with no floor or no room is only reported.
///
/// `exits` are the positions that portals may lead to, by the ids of their entities. `added_nodes` are the nodes that
/// the level file adds, whose names are not available.
pub(super) fn add_markers(
    level: &mut Level,
    markers: &[Marker],
    exits: &BTreeMap<&str, Vec2>,
    added_nodes: &[Node],
    report: &mut ImportReport,
) {
    let terrain = Terrain::new(level.clone());
    // From the side, this finds the floor under a point, if there is one. From above, it finds the nearest
    // point on the map.
    let settle = |at: Vec2| {
        let at = terrain.nearest_in_bounds(at, EDGE_GAP).unwrap_or(at);
        let start = terrain.nearest_free_position(PROBE_SIZE, at + Vec2::Y * 0.05)?;
        if terrain.has_gravity() { terrain.floor_below(PROBE_SIZE, start, 1e4) } else { Some(at) }
    };
    let used = added_nodes.iter().map(|node| node.name.to_string()).collect();
    let mut namer = Namer { used, counts: BTreeMap::new() };

    let mut path_namer = Namer::default();
    for marker in markers {
        for path in &marker.paths {
            level.paths.push(PatrolPath {
                name: path_namer.unique_name(&path.name).into(),
                ..path.clone()
            });
            report.add_path(&path.name);
        }

        let Some(floor) = settle(marker.at) else {
            report.unplaced.insert(marker.description.clone());
            continue;
        };
        if !level.is_within_bounds(marker.at) {
            report.moved_in.insert(marker.description.clone());
        }

        // A spawn may hang in the air, but a node or a portal drops to the floor.
        let is_spawn = !matches!(marker.role, ImportRole::Node | ImportRole::Portal);
        let at = if is_spawn && terrain.has_gravity() && floor.y <= marker.at.y {
            marker.at
        } else {
            floor
        };

        let spawn = |tag: &str| {
            let tags = BTreeSet::from([tag.to_owned(), marker.label.to_owned()]);
            Spawn { at, tags: tags.into_iter().collect(), facing: marker.facing }
        };
        let mut references = marker.entity.iter().flat_map(|entity| &entity.references);
        let exit = references.find_map(|(_, id)| settle(*exits.get(id.as_str())?));
        let became = match (marker.role, exit) {
            (ImportRole::Portal, Some(exit)) => {
                level.portals.push(Portal::new(at, exit));
                ImportRole::Portal
            }
            (ImportRole::Node, _) => {
                level.nodes.push(namer.node(marker.label, at));
                ImportRole::Node
            }
            (ImportRole::Player | ImportRole::Enemy, _) => {
                level.spawns.push(spawn(marker.role.field()));
                marker.role
            }
            _ => {
                level.spawns.push(spawn(marker.label));
                ImportRole::Tagged
            }
        };
        report.add_imported(became, marker.label);

        for (field, point) in &marker.points {
            if let Some(at) = settle(*point) {
                level.nodes.push(namer.node(field, at));
            }
            report.add_imported(ImportRole::Node, field);
        }
    }
}
