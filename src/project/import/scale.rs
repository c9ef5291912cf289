//! From a map's pixels to a level's meters.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};

use super::{
    raw::{LayerKind, RawLevel},
    resolver::Resolver,
    shape::Shape,
};
use crate::level::{LevelSource, Role};

/// Pixels. A finer grid is for placing entities freely, and is no size of a tile.
const FINEST_TILE: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapScale {
    lower_left: Vec2,
    /// Pixels to a tile.
    pub grid: f32,
    /// Meters to a tile.
    pub tile: f32,
}

impl MapScale {
    /// The one that `source` states. What it leaves out is as the map has it.
    pub fn new(raw: &RawLevel, source: &LevelSource, resolver: &Resolver) -> Self {
        let grid = match source.grid {
            Some(grid) => grid,
            // In LDtk, that need not be the grid of any layer.
            None if resolver.is_first_version() => raw.stated_grid,
            None => grid_of_terrain(raw, resolver),
        };
        Self { lower_left: raw.lower_left, grid, tile: source.tile.unwrap_or(1.0) }
    }

    pub fn meters_per_pixel(self) -> f32 {
        self.tile / self.grid
    }

    pub(crate) fn point(self, pixel: Vec2) -> Vec2 {
        // Dividing first keeps whole tiles exact.
        vec2(pixel.x - self.lower_left.x, self.lower_left.y - pixel.y) / self.grid * self.tile
    }

    pub fn shape(self, shape: &Shape) -> Shape {
        let mut shape = shape.clone();
        shape.change(|pixel| self.point(pixel));
        shape
    }

    pub fn corners(self, (min, max): (Vec2, Vec2)) -> (Vec2, Vec2) {
        self.shape(&Shape::Box(min, max)).bounds()
    }
}

/// Pixels to a tile. Each LDtk layer has a grid of its own, and the one with most terrain decides.
pub fn grid_of_terrain(raw: &RawLevel, resolver: &Resolver) -> f32 {
    if !raw.has_grid_per_layer {
        return raw.stated_grid;
    }
    // By layer: the area that is solid or floor, and the area of all that it has.
    let mut areas = BTreeMap::<usize, [f32; 2]>::new();
    for group in raw.groups.iter().filter(|group| group.is_used()) {
        let role = resolver.decide(group, None).map(|decision| decision.role);
        let [terrain, all] = areas.entry(group.layer).or_default();
        *all += group.area();
        if matches!(role, Some(Role::Solid | Role::Floor | Role::Platform)) {
            *terrain += group.area();
        }
    }
    // Where the terrain is made of entities, a layer of tiles still knows better what a tile is.
    let rank = |(layer, [terrain, all]): (&usize, &[f32; 2])| {
        let layer = &raw.layers[*layer];
        let has_cells = layer.kind != LayerKind::Objects && !layer.has_parallax;
        let counts = has_cells || (*terrain > 0.0 && layer.cell.x >= FINEST_TILE);
        counts.then_some(((has_cells, terrain.to_bits(), all.to_bits()), layer.cell.x))
    };
    let best = areas.iter().filter_map(rank).max_by_key(|(rank, _)| *rank);
    best.map_or(raw.stated_grid, |(_, grid)| grid)
}
