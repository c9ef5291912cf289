//! The tiles of the game, which are one meter square, with y up.

use std::path::Path;

use lurcher::{Ladder, Level, MovingPlatform, View, Wall};
use serde_json::Value;

/// A column and a row, counted from the bottom left.
pub type Cell = (i32, i32);

#[derive(Clone, Copy, PartialEq)]
enum Tile {
    Empty,
    Solid,
    Ladder,
}

#[derive(Clone, Default)]
pub struct TileMap {
    pub name: String,
    width: i32,
    height: i32,
    /// Row by row, from the top.
    tiles: Vec<Tile>,
    /// Solid boxes that Lurcher is not told of, each as its left, bottom, right and top.
    pub crates: Vec<[f64; 4]>,
    pub lifts: Vec<Lift>,
}

/// A one-way platform that goes back and forth between two places.
#[derive(Clone, Copy)]
pub struct Lift {
    pub ends: [(f64, f64); 2],
    pub width: f64,
    pub speed: f64,
    pub wait: f64,
}

impl Lift {
    pub fn left_end(&self, time: f64) -> (f64, f64) {
        let [(x0, y0), (x1, y1)] = self.ends;
        let travel = libm::hypot(x1 - x0, y1 - y0) / self.speed;
        let half_round = self.wait + travel;
        let phase = time.rem_euclid(2.0 * half_round);
        let gone = ((phase % half_round - self.wait) / travel).max(0.0);
        let share = if phase < half_round { gone } else { 1.0 - gone };
        (x0 + (x1 - x0) * share, y0 + (y1 - y0) * share)
    }
}

impl TileMap {
    /// Makes a map from a drawing, in which `#` is solid and `H` is a ladder.
    pub fn drawn(drawing: &str) -> Self {
        let rows: Vec<&str> = drawing.split_whitespace().collect();
        let tile = |mark: char| match mark {
            '#' => Tile::Solid,
            'H' => Tile::Ladder,
            _ => Tile::Empty,
        };
        let tiles = rows.concat().chars().map(tile).collect();
        Self { width: rows[0].len() as i32, height: rows.len() as i32, tiles, ..Self::default() }
    }

    /// Reads every platformer level in the folder of LDtk samples, straight from the files' JSON.
    pub fn ldtk_samples(folder: &Path) -> Vec<Self> {
        let read =
            |path: &Path| serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap();
        let mut maps = Vec::new();
        for (file, layer, solids, ladder) in [
            ("official/Entities", "Collisions", &[1][..], 0),
            ("official/Typical_2D_platformer_example", "Collisions", &[1, 3], 2),
            ("official/WorldMap_Free_layout", "Collisions", &[1], 0),
            ("official/WorldMap_GridVania_layout", "Collisions", &[1], 0),
            ("playdate/world", "Tiles", &[1, 2, 4], 3),
        ] {
            let path = folder.join(format!("{file}.ldtk"));
            for level in read(&path)["levels"].as_array().unwrap() {
                let external =
                    level["externalRelPath"].as_str().map(|file| read(&path.with_file_name(file)));
                let level = external.as_ref().unwrap_or(level);
                let mut layers = level["layerInstances"].as_array().unwrap().iter();
                let cells = layers.find(|other| other["__identifier"] == layer).unwrap();
                let tile = |value: &Value| match value.as_i64().unwrap() {
                    0 => Tile::Empty,
                    value if solids.contains(&value) => Tile::Solid,
                    value if value == ladder => Tile::Ladder,
                    _ => Tile::Empty,
                };
                maps.push(Self {
                    name: format!("{file}/{}", level["identifier"].as_str().unwrap()),
                    width: cells["__cWid"].as_i64().unwrap() as i32,
                    height: cells["__cHei"].as_i64().unwrap() as i32,
                    tiles: cells["intGridCsv"].as_array().unwrap().iter().map(tile).collect(),
                    ..Self::default()
                });
            }
        }
        maps
    }

    fn tile(&self, (column, row): Cell) -> Tile {
        let is_inside = (0..self.width).contains(&column) && (0..self.height).contains(&row);
        if is_inside {
            self.tiles[((self.height - 1 - row) * self.width + column) as usize]
        } else {
            Tile::Empty
        }
    }

    pub fn is_solid(&self, cell: Cell) -> bool {
        self.tile(cell) == Tile::Solid
    }

    pub fn is_ladder(&self, cell: Cell) -> bool {
        self.tile(cell) == Tile::Ladder
    }

    pub fn is_ladder_top(&self, (column, row): Cell) -> bool {
        self.is_ladder((column, row)) && !self.is_ladder((column, row + 1))
    }

    /// Returns every cell inside the map that has a solid floor.
    pub fn standing_cells(&self) -> Vec<Cell> {
        let cells =
            (0..self.height).flat_map(|row| (0..self.width).map(move |column| (column, row)));
        cells
            .filter(|&(column, row)| {
                !self.is_solid((column, row)) && self.is_solid((column, row - 1))
            })
            .collect()
    }

    /// Returns the map as the game describes it to Lurcher.
    pub fn level(&self) -> Level {
        let mut level = Level::new(View::Platformer);
        for row in 0..self.height {
            for column in 0..self.width {
                let [x, y] = [column as f32, row as f32];
                if self.is_solid((column, row)) && !self.is_solid((column - 1, row)) {
                    let length =
                        (column..).take_while(|column| self.is_solid((*column, row))).count();
                    level.walls.push(Wall::new((x, y), (x + length as f32, y + 1.0)));
                }
                if self.is_ladder((column, row)) && !self.is_ladder((column, row - 1)) {
                    let height = (row..).take_while(|row| self.is_ladder((column, *row))).count();
                    level.ladders.push(Ladder::new((x + 0.5, y), height as f32));
                }
            }
        }
        for lift in &self.lifts {
            let path = lift.ends.map(|(x, y)| (x as f32, y as f32));
            let mut platform = MovingPlatform::new(path, lift.width as f32, lift.speed as f32);
            platform.wait = lift.wait as f32;
            level.moving_platforms.push(platform);
        }
        level
    }
}
