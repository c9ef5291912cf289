//! The items that can be picked up in the viewport, and the patches that move them.

use glam::Vec2;

use crate::tools::{scenario::Scenario, workbench::commands::EditedFile};
use lurcher::{Level, project::Patch};

/// The least distance between a rectangle's opposite sides, in meters.
const MIN_THICKNESS: f32 = 0.05;

/// One item of a level or a scenario, such as a wall or an enemy.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LevelItem {
    pub file: EditedFile,
    /// Where the item is in its file, such as `walls/3`.
    pub path: String,
    /// The path from the item to each of its positions, such as `at` or `points/2`, and that position. `min` and `max`
    /// make a rectangle.
    pub points: Vec<(String, Vec2)>,
    length: Option<LengthField>,
}

/// A field that is a length from an item's first point, such as a platform's width.
#[derive(Clone, Copy, Debug, PartialEq)]
struct LengthField {
    name: &'static str,
    direction: Vec2,
    meters: f32,
}

/// The part of an item that is dragged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DragHandle {
    /// The point that has this index.
    Point(usize),
    /// The far end of the item's length.
    Length,
    Whole,
}

/// Writes a number for a RON file, rounded to three decimals.
pub(super) fn format_number(number: f32) -> String {
    // Adding zero turns -0 into 0.
    ((number * 1e3).round() / 1e3 + 0.0).to_string()
}

/// Writes a position for a RON file, such as `(1, 2.5)`.
pub(super) fn format_point(point: Vec2) -> String {
    format!("({}, {})", format_number(point.x), format_number(point.y))
}

/// Returns the nearest point whose coordinates are multiples of `step`.
pub(super) fn snap(point: Vec2, step: f32) -> Vec2 {
    (point / step).round() * step
}

/// Returns every item that can be edited with the pointer: the level's, and then the scenario's.
pub(super) fn all(level: &Level, scenario: &Scenario) -> Vec<LevelItem> {
    let mut items = Vec::new();
    let mut add = |list: &str, index: usize, points: &[(&str, Vec2)], length| {
        // A list starts with the items of an imported map, which are not in the level's text.
        let imported = level.imported_counts.get(list).copied().unwrap_or(0);
        if let Some(index) = index.checked_sub(imported) {
            let path = format!("{list}/{index}");
            items.push(LevelItem {
                file: EditedFile::Level,
                path,
                points: points.iter().map(|(field, point)| (field.to_string(), *point)).collect(),
                length,
            });
        }
    };
    let length = |name, direction, meters| Some(LengthField { name, direction, meters });

    for (index, wall) in level.walls.iter().enumerate() {
        add("walls", index, &[("min", wall.min), ("max", wall.max)], None);
    }
    for (index, hazard) in level.hazards.iter().enumerate() {
        // A hazard with a shape is edited as text, as a polygon is.
        if hazard.points.is_empty() {
            add("hazards", index, &[("min", hazard.min), ("max", hazard.max)], None);
        }
    }
    for (index, area) in level.areas.iter().enumerate() {
        add("areas", index, &[("min", area.min), ("max", area.max)], None);
    }
    for (index, slope) in level.slopes.iter().enumerate() {
        add("slopes", index, &[("from", slope.from), ("to", slope.to)], None);
    }
    for (index, platform) in level.platforms.iter().enumerate() {
        add("platforms", index, &[("at", platform.at)], length("width", Vec2::X, platform.width));
    }
    for (index, ladder) in level.ladders.iter().enumerate() {
        add("ladders", index, &[("at", ladder.at)], length("height", Vec2::Y, ladder.height));
    }
    for (index, portal) in level.portals.iter().enumerate() {
        add("portals", index, &[("from", portal.from), ("to", portal.to)], None);
    }
    for (index, spawn) in level.spawns.iter().enumerate() {
        add("spawns", index, &[("at", spawn.at)], None);
    }
    for (index, node) in level.nodes.iter().enumerate() {
        add("nodes", index, &[("at", node.at)], length("radius", Vec2::X, node.radius));
    }
    for (index, path) in level.paths.iter().enumerate() {
        let fields: Vec<_> =
            (0..path.points.len()).map(|point| format!("points/{point}")).collect();
        let points: Vec<_> =
            fields.iter().map(String::as_str).zip(path.points.iter().copied()).collect();
        add("paths", index, &points, None);
    }

    for entry in scenario.entries() {
        let is_placed_by_position = entry.actor.spawns.is_empty() && entry.actor.on.is_none();
        if is_placed_by_position {
            items.push(LevelItem {
                file: EditedFile::Scenario,
                path: entry.path,
                points: vec![("at".to_owned(), entry.actor.at)],
                length: None,
            });
        }
    }
    items
}

impl LevelItem {
    pub fn can_be_deleted(&self) -> bool {
        self.path != "player"
    }

    /// Returns the item's least and greatest corners, if it is a rectangle.
    pub fn rectangle(&self) -> Option<(Vec2, Vec2)> {
        match &self.points[..] {
            [(first, min), (_, max)] if first == "min" => Some((*min, *max)),
            _ => None,
        }
    }

    fn first_point(&self) -> Vec2 {
        self.points[0].1
    }

    /// Returns each of the item's handles, with its position in meters.
    pub fn handles(&self) -> impl Iterator<Item = (DragHandle, Vec2)> {
        let points = self.points.iter().enumerate();
        let points = points.map(|(index, (_, point))| (DragHandle::Point(index), *point));
        let far_end = self.length.map(|length| {
            (DragHandle::Length, self.first_point() + length.direction * length.meters)
        });
        points.chain(far_end)
    }

    /// Returns the patch that sets one of the item's fields to the RON text `value`.
    pub fn set(&self, field: &str, value: String) -> Patch {
        Patch::Set(format!("{}/{field}", self.path), value)
    }

    /// Returns the patches for a drag of `handle` by `offset` meters. What is dragged ends on a
    /// multiple of `step`.
    pub fn drag(&self, handle: DragHandle, offset: Vec2, step: f32) -> Vec<Patch> {
        match (handle, self.length) {
            (DragHandle::Length, Some(length)) => {
                let meters = length.meters + offset.dot(length.direction);
                let meters = ((meters / step).round() * step).max(step.max(0.1));
                vec![self.set(length.name, format_number(meters))]
            }
            (DragHandle::Point(index), _) => {
                let (field, point) = &self.points[index];
                let mut point = snap(*point + offset, step);
                // A corner stops short of the opposite one.
                if let Some((min, max)) = self.rectangle() {
                    let gap = step.max(MIN_THICKNESS);
                    point = if index == 0 { point.min(max - gap) } else { point.max(min + gap) };
                }
                vec![self.set(field, format_point(point))]
            }
            _ => {
                let offset = snap(self.first_point() + offset, step) - self.first_point();
                let points = self.points.iter();
                points
                    .map(|(field, point)| self.set(field, format_point(*point + offset)))
                    .collect()
            }
        }
    }
}
