//! A level's grid of square tiles, which a game can change one tile at a time.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::diagnostic::ValidationErrors;

/// The smallest and the largest side of a tile, in meters.
const MIN_TILE_SIZE: f32 = 0.05;
const MAX_TILE_SIZE: f32 = 100.0;

/// What fills one square of a [`TileGrid`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tile {
    /// Open space, written `.`.
    #[default]
    Empty,
    /// A wall, written `#`.
    Solid,
    /// A one-way platform along the top edge of the square, written `-`. Only a platformer may have
    /// any.
    Platform,
    /// A part of a ladder, written `H`. Such tiles that are one above another form one ladder,
    /// whose top can be stood on. Only a platformer may have any.
    Ladder,
    /// A square that kills whatever touches it, written `^`.
    Hazard,
}

impl Tile {
    /// Returns the character that stands for the tile in a row.
    pub fn symbol(self) -> char {
        match self {
            Self::Empty => '.',
            Self::Solid => '#',
            Self::Platform => '-',
            Self::Ladder => 'H',
            Self::Hazard => '^',
        }
    }

    /// Returns the tile that a character stands for, if it stands for one.
    pub fn from_symbol(symbol: char) -> Option<Self> {
        [Self::Empty, Self::Solid, Self::Platform, Self::Ladder, Self::Hazard]
            .into_iter()
            .find(|tile| tile.symbol() == symbol)
    }

    /// For a tile that only a platformer may have, returns why a top-down level refuses it.
    pub(crate) fn refusal_from_above(self) -> Option<&'static str> {
        match self {
            Self::Platform => Some("a top-down level has no platform tiles"),
            Self::Ladder => Some("a top-down level has no ladder tiles"),
            Self::Empty | Self::Solid | Self::Hazard => None,
        }
    }
}

/// A rectangle of square tiles. A game changes them with
/// [`Runtime::set_tile`](crate::Runtime::set_tile).
///
/// Columns count from 0 at the left, and rows from 0 at the top, whichever way the game's y points.
/// So a tile's row and column are its line and its character in the text of the grid.
///
/// ```
/// use lurcher::{Tile, TileGrid};
///
/// let drawn = TileGrid::from_rows((0.0, 2.0), 1.0, ["..#", "###"]);
/// let computed = TileGrid::from_fn((0.0, 2.0), 1.0, 3, 2, |column, row| {
///     if column == 2 || row == 1 { Tile::Solid } else { Tile::Empty }
/// });
/// assert_eq!(drawn, computed);
/// assert_eq!(drawn.get(2, 0), Some(Tile::Solid));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TileGrid {
    /// The top left corner of the grid, which is that of the tile in column 0 and row 0.
    pub top_left: Vec2,
    /// The side of one tile, from 0.05 to 100 meters.
    pub tile_size: f32,
    /// The text of each row, from the top down. Once the grid has passed its check, each tile is
    /// one byte.
    rows: Vec<String>,
}

impl TileGrid {
    /// The most columns, and the most rows, that a grid may have.
    pub const MAX_SIDE: i32 = 2048;

    /// Makes a grid from the text of its rows, top row first, with each tile as its
    /// [symbol](Tile::symbol). The text is checked when a runtime is given the level.
    pub fn from_rows(
        top_left: impl Into<Vec2>,
        tile_size: f32,
        rows: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let rows = rows.into_iter().map(Into::into).collect();
        Self { top_left: top_left.into(), tile_size, rows }
    }

    /// Makes a grid by asking `tile_at` for the tile in each column and row. A runtime refuses the
    /// level unless both counts are from 1 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn from_fn(
        top_left: impl Into<Vec2>,
        tile_size: f32,
        column_count: i32,
        row_count: i32,
        mut tile_at: impl FnMut(i32, i32) -> Tile,
    ) -> Self {
        // One tile past the limit is enough to be refused, and a huge grid is never allocated.
        let indices = |count: i32| 0..count.min(Self::MAX_SIDE + 1);
        let rows = indices(row_count).map(|row| {
            indices(column_count).map(|column| tile_at(column, row).symbol()).collect::<String>()
        });
        Self::from_rows(top_left, tile_size, rows)
    }

    /// Returns the number of tiles from left to right.
    pub fn column_count(&self) -> i32 {
        self.rows.first().map_or(0, |row| row.len() as i32)
    }

    /// Returns the number of tiles from top to bottom.
    pub fn row_count(&self) -> i32 {
        self.rows.len() as i32
    }

    /// Returns the text of each row, top row first.
    pub fn rows(&self) -> &[String] {
        &self.rows
    }

    /// Returns one tile, or `None` outside the grid.
    pub fn get(&self, column: i32, row: i32) -> Option<Tile> {
        let text = self.rows.get(usize::try_from(row).ok()?)?;
        let symbol = text.as_bytes().get(usize::try_from(column).ok()?)?;
        Tile::from_symbol(char::from(*symbol))
    }

    /// Replaces one tile, and returns the tile that was there. Outside the grid, this changes
    /// nothing and returns `None`.
    pub fn set(&mut self, column: i32, row: i32, tile: Tile) -> Option<Tile> {
        let old = self.get(column, row)?;
        let column = column as usize;
        let mut buffer = [0];
        let symbol = tile.symbol().encode_utf8(&mut buffer);
        self.rows[row as usize].replace_range(column..=column, symbol);
        Some(old)
    }

    /// Returns the number of columns and the number of rows.
    pub(crate) fn counts(&self) -> IVec2 {
        IVec2::new(self.column_count(), self.row_count())
    }

    /// Returns the lower left and the upper right corner of a block of tiles, with y up. `first`
    /// and `last` are the column and the row of its top left and its bottom right tile.
    ///
    /// Every edge of a tile comes from here, so two tiles that touch have exactly the same edge.
    pub(crate) fn block_corners(&self, first: IVec2, last: IVec2) -> (Vec2, Vec2) {
        let step = Vec2::new(self.tile_size, -self.tile_size);
        let [top_left, bottom_right] =
            [first, last + 1].map(|index| self.top_left + index.as_vec2() * step);
        (top_left.min(bottom_right), top_left.max(bottom_right))
    }

    /// Returns the column and the row that `point` is in, with y up. They may be outside the grid.
    #[inline]
    pub(crate) fn index_at(&self, point: Vec2) -> IVec2 {
        let offset = Vec2::new(point.x - self.top_left.x, self.top_left.y - point.y);
        (offset / self.tile_size).floor().as_ivec2()
    }

    /// Adds an error for all that is wrong with the grid, with at most one for each row.
    pub(super) fn check(&self, is_top_down: bool, errors: &mut ValidationErrors) {
        errors.check_point("tiles", "top_left", self.top_left);
        if !(MIN_TILE_SIZE..=MAX_TILE_SIZE).contains(&self.tile_size) {
            let message = format!(
                "`tile_size` must be from {MIN_TILE_SIZE} to {MAX_TILE_SIZE} meters, not {}",
                self.tile_size
            );
            errors.add("tiles/tile_size", message, None);
        }

        let width = self.rows.first().map_or(0, |row| row.chars().count());
        let allowed_counts = 1..=Self::MAX_SIDE as usize;
        if !allowed_counts.contains(&width) || !allowed_counts.contains(&self.rows.len()) {
            let message = "a grid of tiles has from 1 to 2,048 rows, and from 1 to 2,048 columns";
            errors.add("tiles/rows", message, None);
            return;
        }
        for (row, text) in self.rows.iter().enumerate() {
            if let Some((message, help)) = row_problem(text, width, is_top_down) {
                errors.add(format_args!("tiles/rows/{row}"), message, Some(help.to_owned()));
            }
        }
    }
}

/// Returns the message and the help for the first thing that is wrong with one row.
fn row_problem(text: &str, width: usize, is_top_down: bool) -> Option<(String, &'static str)> {
    for (column, symbol) in text.chars().enumerate() {
        let Some(tile) = Tile::from_symbol(symbol) else {
            let message = format!("`{}` in column {column} is not a tile", symbol.escape_debug());
            let help = "`.` is empty, `#` solid, `-` a platform, `H` a ladder and `^` a hazard";
            return Some((message, help));
        };
        if is_top_down && let Some(refusal) = tile.refusal_from_above() {
            let message = format!("{refusal}, and column {column} has `{symbol}`");
            return Some((message, "add `view: Platformer`"));
        }
    }
    (text.len() != width).then(|| {
        let message = format!("this row has {} tiles, and the first has {width}", text.len());
        (message, "make all rows equally long, with `.` for an empty tile")
    })
}
