//! Turns entities into the spawns, nodes and portals of a level. All is in meters.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, vec2};

use super::{raw::RawEntity, report::ImportReport, shape::Shape};
use crate::{
    level::{Level, Node, Portal, Role, Spawn, View},
    space::Terrain,
};

/// Meters to the side of the box that finds a marker's floor.
const PROBE: Vec2 = Vec2::splat(0.2);

/// Meters from the map's edge at which a marker from beyond it is put.
const EDGE_GAP: f32 = 0.5;

/// An entity or a cell that stands for something at a point.
pub(super) struct Marker<'a> {
    pub role: Role,
    /// Its tag, or the name of its node.
    pub label: &'a str,
    /// What to call it if it is left out.
    pub description: String,
    pub at: Vec2,
    pub entity: Option<&'a RawEntity>,
    /// The places in its fields, each with the field's name.
    pub points: Vec<(&'a str, Vec2)>,
}

/// Where something with this outline is: at the start of a line, on its feet, or from above in its middle.
pub(super) fn place_of(outline: &Shape, view: View) -> Vec2 {
    match (outline, outline.bounds()) {
        (Shape::Line(points), _) => points[0],
        (_, (min, max)) if view == View::Platformer => vec2((min.x + max.x) / 2.0, min.y),
        (_, (min, max)) => (min + max) / 2.0,
    }
}

/// Gives nodes names that no other has: `post`, `post.2`, `post.3`.
struct NodeNames {
    taken: BTreeSet<String>,
    counts: BTreeMap<String, u32>,
}

impl NodeNames {
    fn next(&mut self, stem: &str) -> String {
        let stem = stem.trim().trim_start_matches(Node::GENERATED);
        let count = self.counts.entry(stem.to_owned()).or_default();
        loop {
            *count += 1;
            let is_first = *count == 1 && !stem.is_empty();
            let name = if is_first { stem.to_owned() } else { format!("{stem}.{count}") };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

/// `level` has its terrain already. `exits` are the places that portals may lead to, by the ids of their
/// entities, and `own_nodes` those that the level file adds.
pub(super) fn add_markers(
    level: &mut Level,
    markers: &[Marker],
    exits: &BTreeMap<&str, Vec2>,
    own_nodes: &[Node],
    report: &mut ImportReport,
) {
    let terrain = Terrain::new(level.clone());
    // From the side, the floor under a place, if it has one. From above, the nearest place on the map.
    let settled = |at: Vec2| {
        let at = terrain.way_back_in(at, EDGE_GAP).unwrap_or(at);
        let start = terrain.clear_spot(PROBE, at + Vec2::Y * 0.05)?;
        if terrain.has_gravity() { terrain.floor_below(PROBE, start, 1e4) } else { Some(at) }
    };
    let taken = own_nodes.iter().map(|node| node.name.to_string()).collect();
    let mut names = NodeNames { taken, counts: BTreeMap::new() };
    for marker in markers {
        let Some(floor) = settled(marker.at) else {
            report.unplaced.insert(marker.description.clone());
            continue;
        };
        if !level.is_within_bounds(marker.at) {
            report.moved_in.insert(marker.description.clone());
        }
        // A spawn may hang in the air.
        let is_spawn = !matches!(marker.role, Role::Node | Role::Portal);
        let at = if is_spawn && terrain.has_gravity() && floor.y <= marker.at.y {
            marker.at
        } else {
            floor
        };
        let spawn = |tag: &str| {
            let tags = BTreeSet::from([tag.to_owned(), marker.label.to_owned()]);
            Spawn { at, tags: tags.into_iter().collect() }
        };
        let mut references = marker.entity.iter().flat_map(|entity| &entity.references);
        let exit = references.find_map(|(_, id)| settled(*exits.get(id.as_str())?));
        let became = match (marker.role, exit) {
            (Role::Portal, Some(exit)) => {
                level.portals.push(Portal::new(at, exit));
                Role::Portal
            }
            (Role::Node, _) => {
                level.nodes.push(Node::new(&names.next(marker.label), at));
                Role::Node
            }
            (Role::Player | Role::Enemy, _) => {
                level.spawns.push(spawn(marker.role.field()));
                marker.role
            }
            _ => {
                level.spawns.push(spawn(marker.label));
                Role::Tagged
            }
        };
        report.take(became, marker.label);
        for (field, point) in &marker.points {
            level.nodes.extend(settled(*point).map(|at| Node::new(&names.next(field), at)));
            report.take(Role::Node, field);
        }
    }
}
