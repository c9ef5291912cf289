//! What an entity says beyond its position: the way that it faces, and the paths that it draws.

use glam::Vec2;

use super::{
    raw::{NameKind, RawEntity, ShapeGroup},
    scale::MapScale,
    shape::Shape,
};
use crate::level::PatrolPath;

/// The properties whose value can be the way that an entity faces.
const FACING_PROPERTIES: [&str; 4] = ["facing", "faces", "direction", "dir"];

/// Returns the direction that a group's entity or cells face, with y up. A property such as `facing=left` outranks a
/// rotation or a flip.
pub(super) fn facing_of(group: &ShapeGroup) -> Option<Vec2> {
    let properties = group.names.iter().filter(|name| name.kind == NameKind::Property);
    let mut stated = properties.filter_map(|property| {
        let text = property.text.to_lowercase();
        let (key, value) = text.split_once('=')?;
        FACING_PROPERTIES.contains(&key).then(|| direction_named(value))?
    });
    let turned = group.entity.as_ref().and_then(|entity| entity.turned_to);
    // Subtracting from zero never makes a -0.0.
    stated.next().or(turned.map(|direction| direction.with_y(0.0 - direction.y)))
}

fn direction_named(word: &str) -> Option<Vec2> {
    match word {
        "right" | "east" => Some(Vec2::X),
        "left" | "west" => Some(Vec2::NEG_X),
        "up" | "north" => Some(Vec2::Y),
        "down" | "south" => Some(Vec2::NEG_Y),
        _ => None,
    }
}

/// Returns the paths of an entity that stands at `position` and is no terrain, in meters. Their names may be taken.
///
/// A Tiled object that is drawn as a line or a polygon is one path. An LDtk entity has a path for each field that holds
/// points, which starts at the entity.
pub(super) fn paths_of(
    group: &ShapeGroup,
    entity: &RawEntity,
    position: Vec2,
    scale: MapScale,
) -> Vec<PatrolPath> {
    let mut paths = Vec::new();
    if let Some(name) = &entity.line_name
        && let [outline @ (Shape::Line(points) | Shape::Polygon(points))] = &group.outlines[..]
    {
        let points = points.iter().map(|point| scale.point(*point)).collect();
        paths.push(PatrolPath {
            loops: matches!(outline, Shape::Polygon(_)),
            ..PatrolPath::new(name, points)
        });
    }
    for field in entity.points.chunk_by(|(one, _), (other, _)| one == other) {
        let points = field.iter().map(|(_, point)| scale.point(*point));
        paths.push(PatrolPath::new(&field[0].0, [position].into_iter().chain(points).collect()));
    }
    paths.retain(|path| path.points.len() <= PatrolPath::MAX_POINTS);
    paths
}
