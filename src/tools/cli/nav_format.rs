//! How `nav` and `path` print points and links.

use glam::Vec2;
use serde_json::{Value, json};

use super::output::json_number;
use lurcher::nav::{Graph, Link};

pub(super) fn point_json(point: Vec2) -> [f64; 2] {
    point.to_array().map(json_number)
}

pub(super) fn link_json(graph: &Graph, link: &Link) -> Value {
    let node_name = |index: usize| graph.nodes().get(index).map(|node| &node.name);
    json!({
        "from": node_name(link.from),
        "to": node_name(link.to),
        "kind": link.kind,
        "cost": json_number(link.cost),
        "takeoff": point_json(link.takeoff),
        "landing": point_json(link.landing),
        "speed": json_number(link.speed),
        "jump": json_number(link.jump),
        "climb": json_number(link.climb),
        "run_up": json_number(link.run_up),
        "steers": link.steers,
    })
}

/// Returns text such as `(0.0, 1.0) to (4.5, 3.0)`.
pub(super) fn segment_text(from: Vec2, to: Vec2) -> String {
    format!("({:.1}, {:.1}) to ({:.1}, {:.1})", from.x, from.y, to.x, to.y)
}
