//! Converts a level between a game's units and meters.

use super::Level;
use crate::api::UnitScale;

/// The units that a level is known to be in. They are no part of the level's value, so all are equal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum KnownUnits {
    /// The game has built the level.
    #[default]
    Unknown,
    /// Meters with y up, as in a file.
    Meters,
    /// The game's own, as `level_in_units` gives them.
    Game,
}

impl PartialEq for KnownUnits {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl UnitScale {
    /// Converts every position, length and speed of a level in place.
    pub fn convert_level(self, level: &mut Level) {
        level.gravity = self.length(level.gravity);
        self.convert_rectangles(level);
        self.convert_other_shapes(level);
        self.convert_nodes_and_links(level);
        if let Some(tiles) = &mut level.tiles {
            // Rows count from the top whichever way y points, so they stay as they are.
            tiles.top_left = self.point(tiles.top_left);
            tiles.tile_size = self.length(tiles.tile_size);
        }
    }

    fn convert_rectangles(self, level: &mut Level) {
        for wall in &mut level.walls {
            self.convert_corners(&mut wall.min, &mut wall.max);
        }
        for hazard in &mut level.hazards {
            self.convert_corners(&mut hazard.min, &mut hazard.max);
            for point in &mut hazard.points {
                *point = self.point(*point);
            }
        }
        for area in &mut level.areas {
            self.convert_corners(&mut area.min, &mut area.max);
        }
        for bounds in &mut level.bounds {
            self.convert_corners(&mut bounds.min, &mut bounds.max);
        }
    }

    fn convert_other_shapes(self, level: &mut Level) {
        for slope in &mut level.slopes {
            slope.from = self.point(slope.from);
            slope.to = self.point(slope.to);
        }
        for portal in &mut level.portals {
            portal.from = self.point(portal.from);
            portal.to = self.point(portal.to);
        }
        for point in level.polygons.iter_mut().flat_map(|polygon| &mut polygon.points) {
            *point = self.point(*point);
        }
        for spawn in &mut level.spawns {
            spawn.at = self.point(spawn.at);
            spawn.facing = spawn.facing.map(|facing| self.direction(facing));
        }
        for point in level.paths.iter_mut().flat_map(|path| &mut path.points) {
            *point = self.point(*point);
        }
        for platform in &mut level.platforms {
            platform.at = self.point(platform.at);
            platform.width = self.length(platform.width);
            platform.rise = self.length(platform.rise);
        }
        for platform in &mut level.moving_platforms {
            for stop in &mut platform.path {
                *stop = self.point(*stop);
            }
            platform.width = self.length(platform.width);
            platform.speed = self.length(platform.speed);
        }
        for ladder in &mut level.ladders {
            ladder.at = self.point(ladder.at);
            ladder.height = self.length(ladder.height);
        }
    }

    fn convert_nodes_and_links(self, level: &mut Level) {
        for node in &mut level.nodes {
            node.at = self.point(node.at);
            node.radius = self.length(node.radius);
            node.jump = self.length(node.jump);
            node.left_speed = node.left_speed.map(|speed| self.length(speed));
            node.right_speed = node.right_speed.map(|speed| self.length(speed));
        }
        for link in &mut level.links {
            link.jump = link.jump.map(|height| self.length(height));
            link.speed = link.speed.map(|speed| self.length(speed));
        }
    }
}
