//! The colliders of a level's tiles, stored so that changing one tile rebuilds only what is near it.
//!
//! The grid is cut into square chunks, which a query finds by their coordinates. Within a chunk,
//! tiles of one kind are merged into rectangles. A ladder must be one collider however tall it is,
//! so ladders are kept apart from the chunks, by column.
//!
//! The colliders and their order depend only on the tiles, and never on the order of changes. They
//! go by strips from left to right, where a strip is one column of chunks: first the strip's chunks
//! from the top down, and then its ladders.
//!
//! An `IVec2` in this file is a column and a row, of tiles or of chunks. Rows count downward.

use std::ops::Range;

use glam::{IVec2, Vec2};

use super::{Collider, ColliderKind};
use crate::level::{Tile, TileGrid};

/// The side of a chunk, in tiles. A query tests every collider of each chunk that it touches.
const CHUNK_SIDE: i32 = 8;

/// Ladder tiles that are one above another.
#[derive(Debug)]
struct TileLadder {
    rows: Range<i32>,
    /// The ladder itself, and then the one-way platform on its top.
    colliders: [Collider; 2],
}

impl TileLadder {
    fn new(grid: &TileGrid, column: i32, rows: Range<i32>) -> Self {
        let (min, max) =
            grid.block_corners(IVec2::new(column, rows.start), IVec2::new(column, rows.end - 1));
        Self {
            rows,
            colliders: [Collider::new(ColliderKind::Ladder, min, max), top_edge(min, max)],
        }
    }
}

/// Returns the one-way platform along the top of the box from `min` to `max`.
fn top_edge(min: Vec2, max: Vec2) -> Collider {
    Collider::new(ColliderKind::OneWay, min.with_y(max.y), max)
}

/// The colliders of one [`TileGrid`]. Each method that takes a grid must be given that one.
#[derive(Debug)]
pub(super) struct TileColliderIndex {
    /// The colliders of each chunk, by the chunk's column and then its row.
    chunks: Vec<Vec<Vec<Collider>>>,
    /// The ladders of each column of tiles, from the top down.
    ladders: Vec<Vec<TileLadder>>,
    /// The column and the row of the bottom right tile.
    last_tile: IVec2,
    /// The lower left and the upper right corner of the whole grid.
    pub bounds: (Vec2, Vec2),
}

impl TileColliderIndex {
    pub fn new(grid: &TileGrid) -> Self {
        let last_tile = (grid.counts() - 1).max(IVec2::ZERO);
        let last_chunk = last_tile / CHUNK_SIDE;
        let strip = |x| (0..=last_chunk.y).map(|y| merge_chunk(grid, IVec2::new(x, y))).collect();
        Self {
            chunks: (0..=last_chunk.x).map(strip).collect(),
            ladders: (0..=last_tile.x).map(|column| find_ladders(grid, column)).collect(),
            last_tile,
            bounds: grid.block_corners(IVec2::ZERO, last_tile),
        }
    }

    /// Catches up with a change to the tile at `index`, which was `old` before. Returns the lower
    /// left and the upper right corner of the box in which the level's shape has changed.
    pub fn update(&mut self, grid: &TileGrid, index: IVec2, old: Tile) -> (Vec2, Vec2) {
        let chunk = index / CHUNK_SIDE;
        self.chunks[chunk.x as usize][chunk.y as usize] = merge_chunk(grid, chunk);

        let mut last_changed = index;
        if is_ladder(grid, index) != (old == Tile::Ladder) {
            self.update_ladders(grid, index);
            // A ladder just below has gained or lost its top.
            if is_ladder(grid, index + IVec2::Y) {
                last_changed.y += 1;
            }
        }
        grid.block_corners(index, last_changed)
    }

    /// Joins or splits the ladders at a tile that has become a ladder, or has ceased to be one.
    fn update_ladders(&mut self, grid: &TileGrid, index: IVec2) {
        let IVec2 { x: column, y: row } = index;
        let ladders = &mut self.ladders[column as usize];
        let touching = ladders.partition_point(|ladder| ladder.rows.end < row)
            ..ladders.partition_point(|ladder| ladder.rows.start <= row + 1);

        let old = &ladders[touching.clone()];
        let start = old.first().map_or(row, |ladder| ladder.rows.start.min(row));
        let end = old.last().map_or(row + 1, |ladder| ladder.rows.end.max(row + 1));
        let parts =
            if is_ladder(grid, index) { [start..end, 0..0] } else { [start..row, row + 1..end] };
        let parts = parts.into_iter().filter(|rows| !rows.is_empty());
        ladders.splice(touching, parts.map(|rows| TileLadder::new(grid, column, rows)));
    }

    /// Returns every collider.
    pub fn all(&self) -> impl Iterator<Item = &Collider> {
        let strips = self.chunks.iter().zip(self.ladders.chunks(CHUNK_SIDE as usize));
        strips.flat_map(|(chunks, columns)| {
            let ladders = columns.iter().flatten().flat_map(|ladder| &ladder.colliders);
            chunks.iter().flatten().chain(ladders)
        })
    }

    /// Calls `is_match` for each collider that overlaps the box from `min` to `max`. Stops at the
    /// first match, and returns whether there was one.
    pub fn any_overlapping<'a>(
        &'a self,
        grid: &TileGrid,
        min: Vec2,
        max: Vec2,
        mut is_match: impl FnMut(&'a Collider) -> bool,
    ) -> bool {
        let Some(tiles @ [first, last]) = self.tiles_in(grid, min, max) else { return false };
        (first.x / CHUNK_SIDE..=last.x / CHUNK_SIDE)
            .any(|strip| self.any_in_strip(strip, tiles, (min, max), &mut is_match))
    }

    /// Sweeps the center of a box from `from` to `to`, and calls `is_match` for each collider that
    /// the box may touch. Stops at the first match, and returns whether there was one.
    pub fn any_in_sweep<'a>(
        &'a self,
        grid: &TileGrid,
        half_size: Vec2,
        from: Vec2,
        to: Vec2,
        mut is_match: impl FnMut(&'a Collider) -> bool,
    ) -> bool {
        let box_around = |a: Vec2, b: Vec2| (a.min(b) - half_size, a.max(b) + half_size);
        let (min, max) = box_around(from, to);
        let Some([first, last]) = self.tiles_in(grid, min, max) else { return false };
        let strips = first.x / CHUNK_SIDE..=last.x / CHUNK_SIDE;
        if strips.start() == strips.end() || from.x == to.x {
            return self.any_overlapping(grid, min, max, is_match);
        }

        // In each strip, only the part of the sweep that crosses that strip is looked at. So a long
        // diagonal costs by its length, and not by the area of the box around it.
        let point_at = |x: f32| from.lerp(to, ((x - from.x) / (to.x - from.x)).clamp(0.0, 1.0));
        strips.into_iter().any(|strip| {
            let first_tile = IVec2::X * strip * CHUNK_SIDE;
            let (left, right) = grid.block_corners(first_tile, first_tile + CHUNK_SIDE - 1);
            let (min, max) =
                box_around(point_at(left.x - half_size.x), point_at(right.x + half_size.x));
            self.tiles_in(grid, min, max)
                .is_some_and(|tiles| self.any_in_strip(strip, tiles, (min, max), &mut is_match))
        })
    }

    /// Returns the top left and the bottom right tile in a box, or `None` if it misses the grid.
    #[inline]
    fn tiles_in(&self, grid: &TileGrid, min: Vec2, max: Vec2) -> Option<[IVec2; 2]> {
        let overlaps_grid = (min.cmple(self.bounds.1) & max.cmpge(self.bounds.0)).all();
        let tile_at = |corner| grid.index_at(corner).clamp(IVec2::ZERO, self.last_tile);
        overlaps_grid.then(|| [min.with_y(max.y), max.with_y(min.y)].map(tile_at))
    }

    /// Does the work of [`any_overlapping`](Self::any_overlapping) in one strip. The box from `min`
    /// to `max` covers the tiles from `first` to `last`.
    #[inline]
    fn any_in_strip<'a>(
        &'a self,
        strip: i32,
        [first, last]: [IVec2; 2],
        (min, max): (Vec2, Vec2),
        is_match: &mut impl FnMut(&'a Collider) -> bool,
    ) -> bool {
        let mut test = |collider: &'a Collider| {
            (collider.min.cmple(max) & collider.max.cmpge(min)).all() && is_match(collider)
        };
        let chunks = &self.chunks[strip as usize];
        if (first.y / CHUNK_SIDE..=last.y / CHUNK_SIDE)
            .any(|row| chunks[row as usize].iter().any(&mut test))
        {
            return true;
        }

        let strip_start = strip * CHUNK_SIDE;
        (first.x.max(strip_start)..=last.x.min(strip_start + CHUNK_SIDE - 1)).any(|column| {
            let ladders = &self.ladders[column as usize];
            let above = ladders.partition_point(|ladder| ladder.rows.end <= first.y);
            let mut in_box =
                ladders[above..].iter().take_while(|ladder| ladder.rows.start <= last.y);
            in_box.any(|ladder| ladder.colliders.iter().any(&mut test))
        })
    }
}

fn is_ladder(grid: &TileGrid, index: IVec2) -> bool {
    grid.get(index.x, index.y) == Some(Tile::Ladder)
}

/// Returns the ladders of one column, from the top down.
fn find_ladders(grid: &TileGrid, column: i32) -> Vec<TileLadder> {
    let mut ladders = Vec::new();
    let mut top = None;
    // The row below the grid ends a ladder that reaches the bottom.
    for row in 0..=grid.row_count() {
        if is_ladder(grid, IVec2::new(column, row)) {
            top.get_or_insert(row);
        } else if let Some(top) = top.take() {
            ladders.push(TileLadder::new(grid, column, top..row));
        }
    }
    ladders
}

/// Returns the solids, hazards and platforms of one chunk. In reading order, each tile that is not
/// yet covered starts a rectangle, which grows to the right and then down for as far as it can.
fn merge_chunk(grid: &TileGrid, chunk: IVec2) -> Vec<Collider> {
    const SIDE: usize = CHUNK_SIDE as usize;
    let index_of = |x: usize, y: usize| chunk * CHUNK_SIDE + IVec2::new(x as i32, y as i32);
    let mut uncovered: [[Tile; SIDE]; SIDE] = std::array::from_fn(|y| {
        std::array::from_fn(|x| {
            let index = index_of(x, y);
            grid.get(index.x, index.y).unwrap_or(Tile::Empty)
        })
    });

    let mut colliders = Vec::new();
    for top in 0..SIDE {
        for left in 0..SIDE {
            let tile = uncovered[top][left];
            if matches!(tile, Tile::Empty | Tile::Ladder) {
                continue;
            }
            let width = uncovered[top][left..].iter().take_while(|next| **next == tile).count();
            let columns = left..left + width;
            let is_full = |row: &&[Tile; SIDE]| row[columns.clone()].iter().all(|at| *at == tile);
            // Each row of platforms is a floor of its own.
            let height = match tile {
                Tile::Platform => 1,
                _ => uncovered[top..].iter().take_while(is_full).count(),
            };
            for row in &mut uncovered[top..top + height] {
                row[columns.clone()].fill(Tile::Empty);
            }

            let last = index_of(left + width - 1, top + height - 1);
            let (min, max) = grid.block_corners(index_of(left, top), last);
            colliders.push(match tile {
                Tile::Platform => top_edge(min, max),
                Tile::Hazard => Collider::new(ColliderKind::Hazard, min, max),
                _ => Collider::new(ColliderKind::Solid, min, max),
            });
        }
    }
    colliders
}
