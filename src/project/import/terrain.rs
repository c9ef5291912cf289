//! Turns shapes with roles into the walls, hazards, platforms and ladders of a level. All is in meters.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{raw::check_weight, shape::Shape};
use crate::{
    level::{Area, Hazard, Ladder, Level, Platform, Polygon, Role, Wall},
    space::{
        Collider,
        overlay::{Cover, overlay},
    },
};

/// What one meter of a costly part is worth.
const COST: f32 = 4.0;
/// Meters. Nothing that needs an extent gets less.
const THINNEST: f32 = 0.01;
/// The most work that finding what lies around the floors may take.
const MAX_CROSSINGS: usize = 20_000_000;

type Rectangle = (Vec2, Vec2);

pub(super) fn add_terrain(level: &mut Level, by_role: BTreeMap<Role, Vec<Shape>>) {
    for (role, shapes) in by_role {
        match role {
            Role::Solid => add_solids(level, shapes),
            Role::Hazard => add_hazards(level, shapes),
            Role::Platform => add_platforms(level, &shapes),
            Role::Ladder => add_ladders(level, &shapes),
            Role::Costly => {
                let areas = joined(shapes.iter().map(padded_bounds).collect(), [0, 1]);
                level.areas.extend(areas.into_iter().map(|(min, max)| Area::new(min, max, COST)));
            }
            _ => {}
        }
    }
}

fn padded_bounds(shape: &Shape) -> Rectangle {
    let (min, max) = shape.bounds();
    (min, max.max(min + THINNEST))
}

/// Joins boxes that touch or overlap along one axis and have the same extent on the other, for each of `axes`.
fn joined(mut boxes: Vec<Rectangle>, axes: [usize; 2]) -> Vec<Rectangle> {
    for along in axes {
        let across = |(min, max): &Rectangle| [min[1 - along], max[1 - along]];
        boxes.sort_by(|a, b| {
            let ([a_low, a_high], [b_low, b_high]) = (across(a), across(b));
            let by_extent = a_low.total_cmp(&b_low).then(a_high.total_cmp(&b_high));
            by_extent.then(a.0[along].total_cmp(&b.0[along]))
        });
        boxes.dedup_by(|next, kept| {
            let joins = across(next) == across(kept) && next.0[along] <= kept.1[along];
            if joins {
                kept.1 = kept.1.max(next.1);
            }
            joins
        });
    }
    boxes
}

fn add_solids(level: &mut Level, shapes: Vec<Shape>) {
    let mut boxes = Vec::new();
    for shape in shapes {
        match shape {
            Shape::Polygon(points) => level.polygons.push(Polygon::new(points)),
            Shape::Line(points) => {
                level.polygons.extend(points.array_windows::<2>().map(|ends| Polygon::new(*ends)))
            }
            Shape::Box(min, max) if min.cmpeq(max).any() => {
                level.polygons.push(Polygon::new([min, max]))
            }
            Shape::Box(min, max) => boxes.push((min, max)),
        }
    }
    level.walls.extend(joined(boxes, [0, 1]).into_iter().map(|(min, max)| Wall::new(min, max)));
}

fn add_hazards(level: &mut Level, shapes: Vec<Shape>) {
    let shaped = |points: Vec<Vec2>| {
        let (min, max) = padded_bounds(&Shape::Polygon(points.clone()));
        Hazard { points, ..Hazard::new(min, max) }
    };
    let (mut boxes, mut others) = (Vec::new(), Vec::new());
    for shape in shapes {
        match shape {
            Shape::Box(..) => boxes.push(padded_bounds(&shape)),
            Shape::Polygon(points) => others.push(shaped(points)),
            Shape::Line(points) => {
                others.extend(points.windows(2).map(|ends| shaped(ends.to_vec())))
            }
        }
    }
    level.hazards.extend(joined(boxes, [0, 1]).into_iter().map(|(min, max)| Hazard::new(min, max)));
    level.hazards.extend(others);
}

/// A platform is each upper edge of a shape that is level enough to stand on.
fn add_platforms(level: &mut Level, shapes: &[Shape]) {
    let (mut boxes, mut edges) = (Vec::new(), Vec::<[Vec2; 2]>::new());
    for shape in shapes {
        match shape {
            Shape::Box(min, max) => boxes.push((min.with_y(min.y.min(max.y - THINNEST)), *max)),
            Shape::Polygon(points) => {
                edges.extend(Collider::of_polygon(points).iter().map(|strip| {
                    let [.., right, left] = strip.corners();
                    [left, right]
                }))
            }
            Shape::Line(points) => edges.extend(
                points.array_windows().map(|&[a, b]| if a.x < b.x { [a, b] } else { [b, a] }),
            ),
        }
    }
    for (min, max) in joined(boxes, [0, 1]) {
        level.platforms.push(Platform::new(min.with_y(max.y), (max.x - min.x).max(THINNEST)));
    }
    // An edge that goes straight on from another lengthens it, so that tiles make one ramp.
    edges.sort_by(|a, b| a[0].x.total_cmp(&b[0].x));
    let key = |point: Vec2| (point * 1e3).round().as_ivec2().to_array();
    let mut by_right_end = BTreeMap::<[i32; 2], usize>::new();
    for [left, right] in edges {
        let Vec2 { x: width, y: rise } = right - left;
        if width < THINNEST || rise.abs() > width * Platform::MAX_GRADE {
            continue;
        }
        let goes_on = |index: &usize| {
            let before = &level.platforms[*index];
            (before.rise / before.width - rise / width).abs() < 1e-3
        };
        let index = by_right_end.remove(&key(left)).filter(goes_on).unwrap_or_else(|| {
            level.platforms.push(Platform::new(left, width));
            level.platforms.len() - 1
        });
        let platform = &mut level.platforms[index];
        platform.width = right.x - platform.at.x;
        let steepest = platform.width * Platform::MAX_GRADE;
        platform.rise = (right.y - platform.at.y).clamp(-steepest, steepest);
        by_right_end.insert(key(right), index);
    }
}

/// A ladder is one meter wide, so a wider shape makes several.
fn add_ladders(level: &mut Level, shapes: &[Shape]) {
    for (min, max) in joined(shapes.iter().map(padded_bounds).collect(), [1, 0]) {
        let size = max - min;
        let count = size.x.round().clamp(1.0, 64.0);
        let foot = |index: u8| min + Vec2::X * size.x * (f32::from(index) + 0.5) / count;
        level
            .ladders
            .extend((0..count as u8).map(|index| Ladder::new(foot(index), size.y.max(0.1))));
    }
}

/// The solids of a map that marks its floors. `stack` goes from the back to the front, and says of each shape
/// whether it is solid or open.
pub(super) fn around_floors(stack: &[(Shape, bool)]) -> Result<Vec<Shape>, String> {
    let mut covers = Vec::new();
    for (shape, is_solid) in stack {
        covers.extend(shape.pieces().into_iter().map(|piece| Cover { piece, is_solid: *is_solid }));
        check_weight(covers.len())?;
    }
    let solids = overlay(&covers, MAX_CROSSINGS)
        .ok_or("its floors are too intricate to find what lies around them")?;
    check_weight(solids.len())?;
    let shape = |piece: &Collider| match piece.slants {
        [None, None] => Shape::Box(piece.min, piece.max),
        _ => Shape::Polygon(piece.corners().to_vec()),
    };
    Ok(solids.iter().map(shape).collect())
}
