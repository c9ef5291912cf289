//! Turns shapes with roles into the walls, hazards, platforms and ladders of a level. All lengths are in meters.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{raw::check_weight, shape::Shape};
use crate::{
    level::{Area, Hazard, ImportRole, Ladder, Level, Platform, Polygon, Wall},
    space::{
        Collider,
        overlay::{OverlayShape, overlay},
    },
};

/// How many meters of plain ground one meter of a `costly` area is worth to a path search.
const COSTLY_AREA_COST: f32 = 4.0;
/// The least width or height of anything that needs an extent, such as a hazard that was drawn as a line.
const MIN_THICKNESS: f32 = 0.01;
/// A bound on the work of finding the solids around a map's floors.
const MAX_CROSSINGS: usize = 20_000_000;

/// The orders of axes in which [`join_boxes`] can work.
const ROWS_FIRST: [usize; 2] = [0, 1];
const COLUMNS_FIRST: [usize; 2] = [1, 0];

/// The least and the greatest corner of a box.
type BoxCorners = (Vec2, Vec2);

pub(super) fn add_terrain(level: &mut Level, by_role: BTreeMap<ImportRole, Vec<Shape>>) {
    for (role, shapes) in by_role {
        match role {
            ImportRole::Solid => add_solids(level, shapes),
            ImportRole::Hazard => add_hazards(level, shapes),
            ImportRole::Platform => add_platforms(level, &shapes),
            ImportRole::Ladder => add_ladders(level, &shapes),
            ImportRole::Costly => {
                let areas = join_boxes(shapes.iter().map(padded_bounds).collect(), ROWS_FIRST);
                level.areas.extend(
                    areas.into_iter().map(|(min, max)| Area::new(min, max, COSTLY_AREA_COST)),
                );
            }
            _ => {}
        }
    }
}

/// Returns the box around a shape, made at least [`MIN_THICKNESS`] wide and high.
fn padded_bounds(shape: &Shape) -> BoxCorners {
    let (min, max) = shape.bounds();
    (min, max.max(min + MIN_THICKNESS))
}

/// Joins boxes that touch or overlap along one axis and have the same extent on the other, for each of `axes` in turn.
fn join_boxes(mut boxes: Vec<BoxCorners>, axes: [usize; 2]) -> Vec<BoxCorners> {
    for along in axes {
        let across = |(min, max): &BoxCorners| [min[1 - along], max[1 - along]];
        boxes.sort_by(|a, b| {
            let [a_low, a_high] = across(a);
            let [b_low, b_high] = across(b);
            let by_extent = a_low.total_cmp(&b_low).then(a_high.total_cmp(&b_high));
            by_extent.then(a.0[along].total_cmp(&b.0[along]))
        });
        boxes.dedup_by(|next, kept| {
            let can_join = across(next) == across(kept) && next.0[along] <= kept.1[along];
            if can_join {
                kept.1 = kept.1.max(next.1);
            }
            can_join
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
            // A box with no width or no height is a segment.
            Shape::Box(min, max) if min.cmpeq(max).any() => {
                level.polygons.push(Polygon::new([min, max]))
            }
            Shape::Box(min, max) => boxes.push((min, max)),
        }
    }
    level
        .walls
        .extend(join_boxes(boxes, ROWS_FIRST).into_iter().map(|(min, max)| Wall::new(min, max)));
}

fn add_hazards(level: &mut Level, shapes: Vec<Shape>) {
    let polygon_hazard = |points: Vec<Vec2>| {
        let (min, max) = padded_bounds(&Shape::Polygon(points.clone()));
        Hazard { points, ..Hazard::new(min, max) }
    };
    let mut boxes = Vec::new();
    let mut polygons = Vec::new();
    for shape in shapes {
        match shape {
            Shape::Box(..) => boxes.push(padded_bounds(&shape)),
            Shape::Polygon(points) => polygons.push(polygon_hazard(points)),
            Shape::Line(points) => {
                polygons.extend(points.windows(2).map(|ends| polygon_hazard(ends.to_vec())))
            }
        }
    }
    level
        .hazards
        .extend(join_boxes(boxes, ROWS_FIRST).into_iter().map(|(min, max)| Hazard::new(min, max)));
    level.hazards.extend(polygons);
}

/// Makes a one-way platform of each upper edge of a shape that is level enough to stand on.
fn add_platforms(level: &mut Level, shapes: &[Shape]) {
    let mut boxes = Vec::new();
    let mut edges = Vec::new();
    for shape in shapes {
        match shape {
            Shape::Box(min, max) => {
                boxes.push((min.with_y(min.y.min(max.y - MIN_THICKNESS)), *max))
            }
            Shape::Polygon(points) => {
                edges.extend(Collider::from_polygon(points).iter().map(|strip| {
                    let [.., right, left] = strip.corners();
                    [left, right]
                }))
            }
            Shape::Line(points) => edges.extend(
                points.array_windows().map(|&[a, b]| if a.x < b.x { [a, b] } else { [b, a] }),
            ),
        }
    }

    for (min, max) in join_boxes(boxes, ROWS_FIRST) {
        level.platforms.push(Platform::new(min.with_y(max.y), (max.x - min.x).max(MIN_THICKNESS)));
    }
    add_edge_platforms(level, edges);
}

/// Makes platforms of edges, each given from left to right.
///
/// An edge that continues another in a straight line lengthens that platform, so that tiles make one ramp.
fn add_edge_platforms(level: &mut Level, mut edges: Vec<[Vec2; 2]>) {
    edges.sort_by(|a, b| a[0].x.total_cmp(&b[0].x));
    let to_millimeters = |point: Vec2| (point * 1e3).round().as_ivec2().to_array();
    let mut by_right_end = BTreeMap::<[i32; 2], usize>::new();
    for [left, right] in edges {
        let Vec2 { x: width, y: rise } = right - left;
        if width < MIN_THICKNESS || rise.abs() > width * Platform::MAX_GRADE {
            continue;
        }
        let has_same_grade = |index: &usize| {
            let previous = &level.platforms[*index];
            (previous.rise / previous.width - rise / width).abs() < 1e-3
        };
        let index = by_right_end
            .remove(&to_millimeters(left))
            .filter(has_same_grade)
            .unwrap_or_else(|| {
                level.platforms.push(Platform::new(left, width));
                level.platforms.len() - 1
            });
        let platform = &mut level.platforms[index];
        platform.width = right.x - platform.at.x;
        let steepest = platform.width * Platform::MAX_GRADE;
        platform.rise = (right.y - platform.at.y).clamp(-steepest, steepest);
        by_right_end.insert(to_millimeters(right), index);
    }
}

/// Makes ladders of shapes. A ladder is one meter wide, so a wider shape makes several.
fn add_ladders(level: &mut Level, shapes: &[Shape]) {
    for (min, max) in join_boxes(shapes.iter().map(padded_bounds).collect(), COLUMNS_FIRST) {
        let size = max - min;
        let count = size.x.round().clamp(1.0, 64.0);
        let foot = |index: u8| min + Vec2::X * size.x * (f32::from(index) + 0.5) / count;
        level
            .ladders
            .extend((0..count as u8).map(|index| Ladder::new(foot(index), size.y.max(0.1))));
    }
}

/// A shape that makes the part of a map under it solid or open, whatever the shapes behind it say.
pub(super) struct FloorMaskShape {
    pub shape: Shape,
    pub is_solid: bool,
}

/// Paints the shapes over each other, and returns the parts that end up solid.
pub(super) fn solids_around_floors(back_to_front: &[FloorMaskShape]) -> Result<Vec<Shape>, String> {
    let mut covers = Vec::new();
    for FloorMaskShape { shape, is_solid } in back_to_front {
        covers.extend(
            shape
                .convex_colliders()
                .into_iter()
                .map(|piece| OverlayShape { collider: piece, is_solid: *is_solid }),
        );
        check_weight(covers.len())?;
    }

    let solids = overlay(&covers, MAX_CROSSINGS)
        .ok_or("its floors are too intricate to find what lies around them")?;
    check_weight(solids.len())?;
    let to_shape = |collider: &Collider| match collider.slants {
        [None, None] => Shape::Box(collider.min, collider.max),
        _ => Shape::Polygon(collider.corners().to_vec()),
    };
    Ok(solids.iter().map(to_shape).collect())
}
