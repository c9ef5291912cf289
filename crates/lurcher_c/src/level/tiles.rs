//! A level's grid of tiles, and changing one tile.

use std::{mem::MaybeUninit, ptr};

use lurcher::{Tile, TileGrid};

use crate::{
    instance::{LurcherRuntime, with_runtime},
    pointers::{Arena, read_list, required},
    status::{Failure, LURCHER_REFUSED, LurcherStatus, Result},
    value::LurcherVec2,
};

/// What fills one square of the grid: one of the `LURCHER_TILE_` constants.
pub type LurcherTile = u8;

/// Open space.
pub const LURCHER_TILE_EMPTY: LurcherTile = 0;
/// A wall.
pub const LURCHER_TILE_SOLID: LurcherTile = 1;
/// A one-way platform along the top edge of the square, in a platformer.
pub const LURCHER_TILE_PLATFORM: LurcherTile = 2;
/// A part of a ladder, in a platformer.
pub const LURCHER_TILE_LADDER: LurcherTile = 3;
/// A square that kills whatever touches it.
pub const LURCHER_TILE_HAZARD: LurcherTile = 4;

/// A rectangle of square tiles. Columns count from 0 at the left, and rows from 0 at the top, whichever way y grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherTileGrid {
    top_left: LurcherVec2,
    tile_size: f32,
    /// Each count is up to 2,048. Both are 0 in a level with no tiles.
    column_count: u32,
    row_count: u32,
    /// `column_count * row_count` tiles, row by row from the top.
    tiles: *const LurcherTile,
}

fn read_tile(tile: LurcherTile) -> Result<Tile> {
    match tile {
        LURCHER_TILE_EMPTY => Ok(Tile::Empty),
        LURCHER_TILE_SOLID => Ok(Tile::Solid),
        LURCHER_TILE_PLATFORM => Ok(Tile::Platform),
        LURCHER_TILE_LADDER => Ok(Tile::Ladder),
        LURCHER_TILE_HAZARD => Ok(Tile::Hazard),
        other => Err(Failure::unknown_constant("LURCHER_TILE", other)),
    }
}

fn tile_constant(tile: Tile) -> LurcherTile {
    match tile {
        Tile::Solid => LURCHER_TILE_SOLID,
        Tile::Platform => LURCHER_TILE_PLATFORM,
        Tile::Ladder => LURCHER_TILE_LADDER,
        Tile::Hazard => LURCHER_TILE_HAZARD,
        _ => LURCHER_TILE_EMPTY,
    }
}

impl LurcherTileGrid {
    pub(super) fn new(grid: Option<&TileGrid>, arena: &Arena) -> Self {
        let Some(grid) = grid else {
            let top_left = LurcherVec2::default();
            return Self {
                top_left,
                tile_size: 0.0,
                column_count: 0,
                row_count: 0,
                tiles: ptr::null(),
            };
        };
        let (columns, rows) = (grid.column_count(), grid.row_count());
        let tiles = (0..columns * rows)
            .map(|index| grid.get(index % columns, index / columns).unwrap_or_default());
        Self {
            top_left: grid.top_left.into(),
            tile_size: grid.tile_size,
            column_count: columns as u32,
            row_count: rows as u32,
            tiles: arena.list(tiles.map(tile_constant)),
        }
    }

    pub(super) fn read(&self) -> Result<Option<TileGrid>> {
        let (columns, rows) = (self.column_count, self.row_count);
        if (columns, rows) == (0, 0) {
            return Ok(None);
        }
        if ![columns, rows].iter().all(|count| (1..=TileGrid::MAX_SIDE as u32).contains(count)) {
            let message =
                format!("a grid has from 1 to 2,048 columns and rows, and not {columns} by {rows}");
            return Err(Failure::new(LURCHER_REFUSED, message));
        }
        // SAFETY: the game says that it has a tile for each column of each row.
        let tiles = unsafe {
            read_list(self.tiles, (columns * rows) as usize, "tiles", |tile| read_tile(*tile))
        }?;
        let (columns, rows) = (columns as i32, rows as i32);
        let tile_at = |column: i32, row: i32| tiles[(row * columns + column) as usize];
        Ok(Some(TileGrid::from_fn(self.top_left, self.tile_size, columns, rows, tile_at)))
    }
}

/// Changes one tile. Only the routes near it are worked out again.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_set_tile(
    runtime: LurcherRuntime,
    column: i32,
    row: i32,
    tile: LurcherTile,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| Ok(runtime.set_tile(column, row, read_tile(tile)?)?))
}

/// Gives one tile as it is now. It returns `LURCHER_REFUSED` if the level has no tile there.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_get_tile(
    runtime: LurcherRuntime,
    column: i32,
    row: i32,
    tile: Option<&mut MaybeUninit<LurcherTile>>,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        let output = required(tile, "tile")?;
        let outside = || {
            Failure::new(
                LURCHER_REFUSED,
                format!("the level has no tile in column {column}, row {row}"),
            )
        };
        output.write(tile_constant(runtime.tile(column, row).ok_or_else(outside)?));
        Ok(())
    })
}

/// Gives the column and the row of the tile at a point. It returns `LURCHER_REFUSED` if the level has no tile there.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_locate_tile(
    runtime: LurcherRuntime,
    x: f32,
    y: f32,
    column: Option<&mut MaybeUninit<i32>>,
    row: Option<&mut MaybeUninit<i32>>,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        let (column, row) = (required(column, "column")?, required(row, "row")?);
        let outside =
            || Failure::new(LURCHER_REFUSED, format!("the level has no tile at ({x}, {y})"));
        let found = runtime.locate_tile((x, y)).ok_or_else(outside)?;
        column.write(found.0);
        row.write(found.1);
        Ok(())
    })
}
