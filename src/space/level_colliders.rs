//! Turns the parts of a level into colliders.
//!
//! The order of the colliders decides ties in collisions, so changing it changes how games replay.

use glam::Vec2;

use super::{
    Collider, ColliderKind,
    overlay::{OverlayShape, overlay},
};
use crate::level::{Bounds, Level, Portal, View, Wall};

/// Meters from the middle of a ladder to its side.
const LADDER_HALF_WIDTH: f32 = 0.5;
/// The thickness in meters of the solid border around a level's bounds.
const BORDER_THICKNESS: f32 = 0.5;

/// Returns the colliders that stay as they are for as long as the level is loaded.
pub(super) fn static_colliders(level: &Level) -> Vec<Collider> {
    let mut colliders: Vec<_> =
        level.walls.iter().filter(|wall| wall.id.is_none()).map(wall_collider).collect();
    for slope in &level.slopes {
        let [right, left, _] = slope.corners();
        let base = left.y.min(right.y);
        colliders.push(Collider::between([left, right], [left.with_y(base), right.with_y(base)]));
    }
    for polygon in &level.polygons {
        colliders.extend(Collider::from_polygon(&polygon.points));
    }
    for area in &level.areas {
        colliders.push(Collider::new(ColliderKind::Area, area.min, area.max));
    }
    for platform in &level.platforms {
        let line = Collider::between(platform.ends(), platform.ends());
        colliders.push(line.with_kind(ColliderKind::OneWay));
    }
    for ladder in &level.ladders {
        let top = ladder.at + Vec2::Y * ladder.height;
        let half_width = Vec2::X * LADDER_HALF_WIDTH;
        colliders.extend([
            Collider::new(ColliderKind::Ladder, ladder.at - half_width, top + half_width),
            Collider::new(ColliderKind::OneWay, top - half_width, top + half_width),
        ]);
    }
    for hazard in &level.hazards {
        if hazard.points.is_empty() {
            colliders.push(Collider::new(ColliderKind::Hazard, hazard.min, hazard.max));
        } else {
            let strips = Collider::from_polygon(&hazard.points).into_iter();
            colliders.extend(strips.map(|strip| strip.with_kind(ColliderKind::Hazard)));
        }
    }
    for portal in &level.portals {
        let size = portal_size(level.view);
        // `from` is the foot of the door in a platformer, and the center of the door from above.
        let centered_axes = if level.view == View::Platformer { Vec2::X } else { Vec2::ONE };
        let min = portal.from - size / 2.0 * centered_axes;
        colliders.push(Collider::new(ColliderKind::Portal(portal.to), min, min + size));
    }
    colliders.extend(border(&level.bounds));
    colliders
}

/// Returns the colliders of the walls that have ids, which a game may add, move and remove.
pub(super) fn dynamic_colliders(level: &Level) -> impl Iterator<Item = Collider> {
    let mut walls: Vec<&Wall> = level.walls.iter().filter(|wall| wall.id.is_some()).collect();
    // Sorted, so that nothing depends on the order in which a game has set them.
    walls.sort_by_key(|wall| wall.id);
    walls.into_iter().map(wall_collider)
}

/// Returns the width and height of a portal's door.
pub(super) fn portal_size(view: View) -> Vec2 {
    if view == View::Platformer { Portal::SIZE } else { Vec2::splat(Portal::SIZE.x) }
}

/// Returns the smallest box around all of `boxes`. Each box is a lower left and an upper right
/// corner.
pub(super) fn enclosing_box(boxes: impl Iterator<Item = (Vec2, Vec2)>) -> Option<(Vec2, Vec2)> {
    boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

fn wall_collider(wall: &Wall) -> Collider {
    Collider::new(ColliderKind::Solid, wall.min, wall.max)
}

/// Returns the solids that surround the rectangles of a level's bounds and fill the gaps between
/// them.
fn border(bounds: &[Bounds]) -> Vec<Collider> {
    let Some((min, max)) = enclosing_box(bounds.iter().map(|room| (room.min, room.max))) else {
        return Vec::new();
    };
    let shape = |min, max, is_solid| OverlayShape {
        collider: Collider::new(ColliderKind::Solid, min, max),
        is_solid,
    };
    let mut shapes = vec![shape(min - BORDER_THICKNESS, max + BORDER_THICKNESS, true)];
    shapes.extend(bounds.iter().map(|room| shape(room.min, room.max, false)));
    // A level has few enough bounds that the work needs no limit.
    overlay(&shapes, usize::MAX).unwrap_or_default()
}
