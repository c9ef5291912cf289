//! The geometry that enemies move in.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Flaws;

/// How a level is seen, which decides how bodies move in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum View {
    /// From above, with no gravity.
    #[default]
    TopDown,
}

/// A solid rectangle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Wall {
    /// The lower left corner.
    pub min: Vec2,
    /// The upper right corner.
    pub max: Vec2,
}

impl Wall {
    /// A wall between its lower left and upper right corners.
    pub fn new(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

/// A place to play in. The default is an endless plain, seen from above.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Level {
    version: u32,
    /// How it is seen.
    pub view: View,
    /// What is solid.
    pub walls: Vec<Wall>,
}

impl Default for Level {
    fn default() -> Self {
        Self { version: Self::VERSION, view: View::TopDown, walls: Vec::new() }
    }
}

impl Level {
    pub(crate) const VERSION: u32 = 1;

    /// Adds a wall.
    #[must_use]
    pub fn with_wall(mut self, wall: Wall) -> Self {
        self.walls.push(wall);
        self
    }

    /// The corners of the box around its walls, if it has any.
    pub(crate) fn bounds(&self) -> Option<(Vec2, Vec2)> {
        let corners = self.walls.iter().map(|wall| (wall.min, wall.max));
        corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    pub(crate) fn flaws(&self) -> Flaws {
        let mut flaws = Flaws::default();
        flaws.version(self.version, Self::VERSION);
        for (index, wall) in self.walls.iter().enumerate() {
            let path = format_args!("walls/{index}");
            flaws.point(path, "min", wall.min);
            flaws.point(path, "max", wall.max);
            if wall.min.cmpge(wall.max).any() {
                flaws.add(path, "a wall's `min` must be left of and below its `max`", None);
            }
        }
        flaws
    }
}
