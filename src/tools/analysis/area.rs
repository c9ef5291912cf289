//! Measures how much of a level is solid.

use glam::Vec2;
use i_overlay::{core::fill_rule::FillRule, float::simplify::SimplifyShape};

use lurcher::{
    Level, Wall,
    nav::{Collider, ColliderKind, Terrain},
};

/// Returns the square meters that the level's walls, slopes, polygons and solid tiles cover, to four decimals. Where
/// they overlap, the area counts once.
pub(crate) fn solid_area(level: &Level) -> f64 {
    let mut outlines = Vec::new();
    for &Wall { min, max, .. } in &level.walls {
        outlines.push(outline(&[min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]));
    }
    for slope in &level.slopes {
        outlines.push(outline(&slope.corners()));
    }
    for collider in
        level.polygons.iter().flat_map(|polygon| Collider::from_polygon(&polygon.points))
    {
        outlines.push(outline(&collider.corners()));
    }
    let mut only_tiles = Level::new(level.view);
    only_tiles.tiles.clone_from(&level.tiles);
    for collider in Terrain::new(only_tiles).tile_colliders() {
        if collider.kind == ColliderKind::Solid {
            outlines.push(outline(&collider.corners()));
        }
    }

    // The outline of a hole winds the other way, so its signed area is subtracted.
    let union = outlines.simplify_shape(FillRule::NonZero);
    let area = union.iter().flatten().map(|outline| twice_signed_area(outline)).sum::<f64>() / 2.0;
    (area.abs() * 1e4).round() / 1e4
}

fn outline(corners: &[Vec2]) -> Vec<[f64; 2]> {
    corners.iter().map(|corner| corner.as_dvec2().to_array()).collect()
}

/// Applies the shoelace formula.
fn twice_signed_area(outline: &[[f64; 2]]) -> f64 {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    edges.map(|(a, b)| a[0] * b[1] - b[0] * a[1]).sum()
}
