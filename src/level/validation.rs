//! Finds whatever makes a level unusable.

use std::collections::BTreeSet;

use glam::Vec2;

use super::{
    Level, View,
    shapes::{Hazard, MAX_BOUNDS, MAX_POLYGON_POINTS, Platform, Polygon, Portal, Slope},
};
use crate::diagnostic::{ValidationErrors, did_you_mean};

impl Level {
    /// Returns all that is wrong with the level. A runtime accepts only a level with no errors.
    pub(crate) fn validate(&self) -> ValidationErrors {
        let mut errors = ValidationErrors::default();
        errors.check_version(self.version, Self::VERSION);
        errors.check_at_least("", "gravity", self.gravity, 0.1);

        self.check_rectangles(&mut errors);
        self.check_slopes_and_portals(&mut errors);
        self.check_outlines(&mut errors);
        self.check_area_costs(&mut errors);
        self.check_wall_ids(&mut errors);
        self.check_platforms(&mut errors);
        self.check_ladders_and_spawns(&mut errors);
        self.check_nodes_and_links(&mut errors);
        self.check_paths(&mut errors);
        if let Some(tiles) = &self.tiles {
            tiles.check(self.view == View::TopDown, &mut errors);
        }

        if self.source.is_some() {
            let message = "this level links to another file, which only `Level::read` with the feature `import` reads";
            errors.add("source", message, None);
        }
        self.check_lists_suit_view(&mut errors);
        errors
    }

    fn check_rectangles(&self, errors: &mut ValidationErrors) {
        let mut check = |list: &str, index: usize, min: Vec2, max: Vec2| {
            let path = format!("{list}/{index}");
            errors.check_point(&path, "min", min);
            errors.check_point(&path, "max", max);
            if min.cmpge(max).any() {
                errors.add(&path, "`min` must be left of and below `max`", None);
            }
        };
        for (index, wall) in self.walls.iter().enumerate() {
            check("walls", index, wall.min, wall.max);
        }
        for (index, hazard) in self.hazards.iter().enumerate() {
            check("hazards", index, hazard.min, hazard.max);
        }
        for (index, area) in self.areas.iter().enumerate() {
            check("areas", index, area.min, area.max);
        }
        for (index, bounds) in self.bounds.iter().enumerate() {
            check("bounds", index, bounds.min, bounds.max);
        }
    }

    fn check_slopes_and_portals(&self, errors: &mut ValidationErrors) {
        for (index, &Slope { from, to }) in self.slopes.iter().enumerate() {
            let path = format!("slopes/{index}");
            errors.check_point(&path, "from", from);
            errors.check_point(&path, "to", to);
            if from.cmpeq(to).any() {
                errors.add(&path, "a slope's ends must differ in both x and y", None);
            }
        }
        for (index, &Portal { from, to }) in self.portals.iter().enumerate() {
            let path = format!("portals/{index}");
            errors.check_point(&path, "from", from);
            errors.check_point(&path, "to", to);
        }
    }

    /// Checks the `points` of polygons and hazards.
    fn check_outlines(&self, errors: &mut ValidationErrors) {
        for (index, Polygon { points }) in self.polygons.iter().enumerate() {
            for point in points {
                errors.check_point(format_args!("polygons/{index}"), "points", *point);
            }
            if !(2..=MAX_POLYGON_POINTS).contains(&points.len()) {
                let message = format!("a polygon has from 2 to {MAX_POLYGON_POINTS} points");
                errors.add(format_args!("polygons/{index}"), message, None);
            }
        }
        for (index, Hazard { min, max, points }) in self.hazards.iter().enumerate() {
            let path = format!("hazards/{index}/points");
            if points.len() == 1 || points.len() > MAX_POLYGON_POINTS {
                let message = format!("a hazard's shape has from 2 to {MAX_POLYGON_POINTS} points");
                errors.add(path, message, None);
            } else if !points.iter().all(|point| (point.cmpge(*min) & point.cmple(*max)).all()) {
                errors.add(path, "a hazard's `points` must lie within its `min` and `max`", None);
            }
        }
    }

    fn check_area_costs(&self, errors: &mut ValidationErrors) {
        for (index, area) in self.areas.iter().enumerate() {
            if !(1.0..=100.0).contains(&area.cost) {
                let message = "`cost` must be a number from 1 to 100";
                errors.add(format_args!("areas/{index}/cost"), message, None);
            }
        }
    }

    fn check_wall_ids(&self, errors: &mut ValidationErrors) {
        let mut ids = BTreeSet::new();
        for (index, wall) in self.walls.iter().enumerate() {
            if let Some(id) = wall.id
                && !ids.insert(id)
            {
                errors.add(format_args!("walls/{index}/id"), "another wall has this `id`", None);
            }
        }
    }

    fn check_platforms(&self, errors: &mut ValidationErrors) {
        for (index, platform) in self.platforms.iter().enumerate() {
            errors.check_point(format_args!("platforms/{index}"), "at", platform.at);
            errors.check_at_least(format_args!("platforms/{index}"), "width", platform.width, 0.01);
            let is_walkable = platform.rise.abs() <= platform.width.abs() * Platform::MAX_GRADE;
            if !is_walkable {
                let message =
                    "a ramp is at most 50 degrees steep: `rise` is up to 1.2 times `width`";
                errors.add(format_args!("platforms/{index}/rise"), message, None);
            }
        }
        for (index, platform) in self.moving_platforms.iter().enumerate() {
            platform.check(&format!("moving_platforms/{index}"), errors);
        }
    }

    fn check_ladders_and_spawns(&self, errors: &mut ValidationErrors) {
        for (index, ladder) in self.ladders.iter().enumerate() {
            errors.check_point(format_args!("ladders/{index}"), "at", ladder.at);
            errors.check_at_least(format_args!("ladders/{index}"), "height", ladder.height, 0.1);
        }
        for (index, spawn) in self.spawns.iter().enumerate() {
            errors.check_point(format_args!("spawns/{index}"), "at", spawn.at);
            errors.check_direction(format_args!("spawns/{index}"), "facing", spawn.facing);
        }
    }

    fn check_nodes_and_links(&self, errors: &mut ValidationErrors) {
        let mut names = BTreeSet::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let path = format!("nodes/{index}");
            node.check(&path, errors);
            if !names.insert(&*node.name) {
                errors.add_duplicate_name(&path, "nodes", &node.name);
            }
        }

        for (index, link) in self.links.iter().enumerate() {
            let path = format!("links/{index}");
            link.check(&path, errors);
            for (field, name) in [("from", &*link.from), ("to", &*link.to)] {
                if !names.contains(name) {
                    let message = format!("there is no node `{name}`");
                    errors.add(format_args!("{path}/{field}"), message, did_you_mean(name, &names));
                }
            }
        }
    }

    fn check_paths(&self, errors: &mut ValidationErrors) {
        let mut names = BTreeSet::new();
        for (index, patrol) in self.paths.iter().enumerate() {
            let path = format!("paths/{index}");
            patrol.check(&path, errors);
            if !names.insert(&*patrol.name) {
                errors.add_duplicate_name(&path, "paths", &patrol.name);
            }
        }
    }

    /// Checks the lists that only a platformer, or only a top-down level, may have.
    fn check_lists_suit_view(&self, errors: &mut ValidationErrors) {
        let platformer_lists = [
            ("platforms", self.platforms.len()),
            ("moving_platforms", self.moving_platforms.len()),
            ("ladders", self.ladders.len()),
            ("links", self.links.len()),
        ];
        for (list, count) in platformer_lists {
            if count > 0 && self.view == View::TopDown {
                let help = "add `view: Platformer`".to_owned();
                errors.add(list, format!("a top-down level has no `{list}`"), Some(help));
            }
        }

        if self.view == View::Platformer && !self.bounds.is_empty() {
            errors.add("bounds", "a platformer has no `bounds`", Some("use walls".to_owned()));
        } else if self.bounds.len() > MAX_BOUNDS {
            errors.add("bounds", "a level has at most 1,024 `bounds`", None);
        }
    }
}
