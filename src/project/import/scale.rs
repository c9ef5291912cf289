//! Converts a map's pixels, with y down, to a level's meters, with y up.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};

use super::{
    raw::{LayerKind, RawLevel},
    resolver::RoleResolver,
    shape::Shape,
};
use crate::level::{ImportRole, LevelSource};

/// The smallest plausible tile, in pixels. A finer grid is only for placing entities freely.
const FINEST_TILE: f32 = 4.0;

/// The conversion from a map's pixels, with y down, to a level's meters, with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapScale {
    /// The pixel that becomes (0, 0).
    lower_left: Vec2,
    /// The pixels to the side of a tile.
    pub grid: f32,
    /// The meters to the side of a tile.
    pub tile: f32,
}

impl MapScale {
    /// Returns the scale that `source` states. Without a `grid` the map's is used, and without a `tile`, one meter.
    pub fn new(raw: &RawLevel, source: &LevelSource, resolver: &RoleResolver) -> Self {
        let grid = match source.grid {
            Some(grid) => grid,
            // Version 1 uses the file's stated grid, although in LDtk that need not be the grid of any layer.
            None if resolver.is_first_version() => raw.stated_grid,
            None => grid_of_terrain(raw, resolver),
        };
        Self { lower_left: raw.lower_left, grid, tile: source.tile.unwrap_or(1.0) }
    }

    /// Returns the length in the level of one of the map's pixels.
    pub fn meters_per_pixel(self) -> f32 {
        self.tile / self.grid
    }

    /// Converts a point from pixels to meters.
    pub(crate) fn point(self, pixel: Vec2) -> Vec2 {
        // Dividing first keeps whole tiles exact.
        vec2(pixel.x - self.lower_left.x, self.lower_left.y - pixel.y) / self.grid * self.tile
    }

    /// Converts a shape from pixels to meters.
    pub fn shape_in_meters(self, shape: &Shape) -> Shape {
        let mut shape = shape.clone();
        shape.map_points(|pixel| self.point(pixel));
        shape
    }

    /// Converts the least and the greatest corner of a box from pixels to meters.
    pub fn corners_in_meters(self, (min, max): (Vec2, Vec2)) -> (Vec2, Vec2) {
        self.shape_in_meters(&Shape::Box(min, max)).bounds()
    }
}

/// Returns the size of the map's tiles, in pixels.
///
/// Each LDtk layer has a grid of its own, so there the layer with the most terrain decides.
pub fn grid_of_terrain(raw: &RawLevel, resolver: &RoleResolver) -> f32 {
    if !raw.has_grid_per_layer {
        return raw.stated_grid;
    }

    let mut by_layer = BTreeMap::<usize, LayerCoverage>::new();
    for group in raw.groups.iter().filter(|group| group.is_used()) {
        let role = resolver.decide(group, None).map(|decision| decision.role);
        let coverage = by_layer.entry(group.layer).or_default();
        coverage.total += group.area();
        if matches!(role, Some(ImportRole::Solid | ImportRole::Floor | ImportRole::Platform)) {
            coverage.terrain += group.area();
        }
    }

    // Even where the terrain is made of entities, a layer of cells is better evidence of a tile's size.
    let rank = |(layer, coverage): (&usize, &LayerCoverage)| {
        let layer = &raw.layers[*layer];
        let has_cells = layer.kind != LayerKind::Objects && !layer.has_parallax;
        let is_candidate = has_cells || (coverage.terrain > 0.0 && layer.cell.x >= FINEST_TILE);
        // Floats that are not negative have the same order as their bits.
        let rank = (has_cells, coverage.terrain.to_bits(), coverage.total.to_bits());
        is_candidate.then_some((rank, layer.cell.x))
    };
    let best = by_layer.iter().filter_map(rank).max_by_key(|(rank, _)| *rank);
    best.map_or(raw.stated_grid, |(_, grid)| grid)
}

/// How much of the map one layer covers, in square pixels.
#[derive(Default)]
struct LayerCoverage {
    /// The area of its solids, floors and platforms.
    terrain: f32,
    total: f32,
}
