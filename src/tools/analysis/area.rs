//! How much of a level is solid.

use glam::Vec2;
use i_overlay::{core::fill_rule::FillRule, float::simplify::SimplifyShape};

use lurcher::{Level, Wall, nav::Collider};

/// Square meters of the union of its solids.
pub(crate) fn solid_area(level: &Level) -> f64 {
    let outline =
        |corners: &[Vec2]| corners.iter().map(|corner| corner.as_dvec2().to_array()).collect();
    let wall = |&Wall { min, max, .. }: &Wall| {
        outline(&[min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)])
    };
    let slopes = level.slopes.iter().map(|slope| outline(&slope.corners()));
    let pieces = level.polygons.iter().flat_map(|polygon| Collider::of_polygon(&polygon.points));
    let polygons = pieces.map(|piece| outline(&piece.corners()));
    let outlines: Vec<Vec<[f64; 2]>> =
        level.walls.iter().map(wall).chain(slopes).chain(polygons).collect();
    let twice = |outline: &Vec<[f64; 2]>| {
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        edges.map(|(a, b)| a[0] * b[1] - b[0] * a[1]).sum::<f64>()
    };
    // Holes run the other way round, and so count against it.
    let area =
        outlines.simplify_shape(FillRule::NonZero).iter().flatten().map(twice).sum::<f64>() / 2.0;
    (area.abs() * 1e4).round() / 1e4
}
