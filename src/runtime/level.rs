//! Setting the level, and adding and removing walls while the game runs.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    Runtime,
    error::Error,
    level_state::{RestoredChanges, find_wall, mark_path_stale},
    level_units,
};
use crate::{
    diagnostic::{Diagnostic, Severity},
    level::{KnownUnits, Level, Wall, WallId},
    nav::{Gait, NavCache},
    record::{RuntimeCommand, WallState},
    space::Terrain,
};

impl Runtime {
    /// Sets the level that the enemies are in. Every value is in the game's units, including those that have a default,
    /// such as gravity and the radius of a node. For a level from a file, use
    /// [`set_level_in_meters`](Self::set_level_in_meters).
    ///
    /// # Errors
    /// If the level is malformed, or is plainly not in the game's units: it comes from a file, or is a platformer in
    /// pixels that still has the default gravity.
    pub fn set_level(&mut self, mut level: Level) -> Result<(), Error> {
        let scale = self.config.scale;
        level_units::check_is_in_game_units(&level, scale).map_err(Error::level)?;
        scale.inverse().convert_level(&mut level);
        level.known_units = KnownUnits::Meters;
        self.set_level_in_meters(level)?;

        if scale.flips_y
            && let Some(note) = level_units::upside_down_note(&self.terrain)
        {
            self.diagnostics.push(note);
        }
        Ok(())
    }

    /// Sets a level that is in meters with y up whatever the game's units are, as a level from the workbench or from
    /// `lurcher import` is. Its origin is the game's origin.
    ///
    /// # Errors
    /// If the level is malformed, or comes from [`level_in_units`](Self::level_in_units) and so is not in meters.
    pub fn set_level_in_meters(&mut self, mut level: Level) -> Result<(), Error> {
        level_units::check_is_in_meters(&level, self.config.scale).map_err(Error::level)?;
        level.known_units = KnownUnits::Meters;
        let notes = std::mem::take(&mut level.notes);
        self.replace_level(Arc::new(level))?;
        for note in notes {
            self.diagnostics.push(note);
        }

        // Building a graph reports the hand-made links that a body cannot follow.
        if !self.level().links.is_empty() {
            self.prepare_link_map(Gait::default());
        }
        Ok(())
    }

    /// Checks, records and installs a level that is in meters.
    pub(super) fn replace_level(&mut self, level: Arc<Level>) -> Result<(), Error> {
        check_level(&level)?;
        self.record_command(|| RuntimeCommand::Level(level.clone()));

        self.level_state.set_level(level.clone());
        self.terrain = Terrain::new(level);
        for nav_cache in self.workers.nav_caches() {
            *nav_cache = NavCache::default();
        }

        let restored = self.level_state.restored_changes.clone().unwrap_or_default();
        for (id, wall) in restored.walls {
            self.apply_wall(id, wall);
        }
        self.restore_tiles(&restored.tiles);
        Ok(())
    }

    /// Returns the level that the enemies are in. It is in meters with y up, as its terrain and graphs are.
    pub fn level(&self) -> &Level {
        self.terrain.level()
    }

    /// Returns a copy of the level in the game's units, from which the game can make its own walls and spawns.
    pub fn level_in_units(&self) -> Level {
        let mut level = self.level().clone();
        self.config.scale.convert_level(&mut level);
        level.known_units = KnownUnits::Game;
        level
    }

    /// Returns the level's collision shapes, for casting rays and for moving bodies in the way that links assume.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Adds a wall, in the game's units, in place of any wall with this id. Only the routes and links near the wall are
    /// worked out again, unless it changes the level's bounds.
    ///
    /// # Errors
    /// If the wall is malformed.
    pub fn set_wall(&mut self, id: impl Into<WallId>, mut wall: Wall) -> Result<(), Error> {
        level_units::check_corners("the wall", wall.min, wall.max, self.config.scale)
            .map_err(Error::level)?;
        self.config.scale.inverse().convert_corners(&mut wall.min, &mut wall.max);
        self.replace_wall(id.into(), Some(wall))?;
        Ok(())
    }

    /// Takes away the wall with this id, and returns whether there was one.
    pub fn remove_wall(&mut self, id: impl Into<WallId>) -> bool {
        self.replace_wall(id.into(), None) == Ok(true)
    }

    /// Checks, records and applies the game's change to a wall, which is in meters. `None` removes the wall. Returns
    /// whether there was a wall with this id.
    pub(super) fn replace_wall(&mut self, id: WallId, wall: Option<Wall>) -> Result<bool, Error> {
        check_wall(wall.as_ref())?;
        self.record_command(|| RuntimeCommand::Wall(id, wall.clone()));

        let existed = find_wall(self.level(), id).is_some();
        if let Some(restored) = &mut self.level_state.restored_changes {
            restored.walls.insert(id, wall.clone());
        }
        self.apply_wall(id, wall);
        Ok(existed)
    }

    /// Sets or removes a wall in the list of changes, in the terrain, and in each thread's pathfinding data.
    fn apply_wall(&mut self, id: WallId, wall: Option<Wall>) {
        let wall = wall.map(|wall| Wall { id: Some(id), ..wall });

        self.level_state.note_wall(id, wall.as_ref());

        if wall.as_ref() == find_wall(self.terrain.level(), id) {
            return;
        }
        let old_bounds = self.terrain.bounds();
        let old_wall = self.terrain.set_wall(id, wall.clone());
        for nav_cache in self.workers.nav_caches() {
            if self.terrain.bounds() != old_bounds {
                *nav_cache = NavCache::default();
            }
            for changed in old_wall.iter().chain(&wall) {
                nav_cache.update_near(&self.terrain, changed.min, changed.max);
            }
        }
    }

    /// Puts the walls and tiles as a snapshot has them. `saved` is `None` for a snapshot of version 1, and they then
    /// stay as they are.
    pub(super) fn restore_walls(&mut self, saved: Option<&WallState>) {
        let state = &mut self.level_state;
        state.restored_changes = saved.map(|saved| RestoredChanges {
            walls: saved.changes.iter().cloned().collect(),
            tiles: saved.tiles.clone(),
        });
        let saved = saved.unwrap_or(&state.walls).clone();

        // Undo each present change, unless the snapshot has a change of its own to that wall.
        let mut wanted = BTreeMap::new();
        for (id, _) in &state.walls.changes {
            wanted.insert(*id, find_wall(&state.level, *id).cloned());
        }
        wanted.extend(saved.changes.iter().cloned());

        for (id, wall) in wanted {
            self.apply_wall(id, wall);
        }
        self.restore_tiles(&saved.tiles);
        self.level_state.set_walls_of_paths(saved);
    }

    /// Runs at the start of a tick. Marks the minds' paths as stale if the level, its walls or its tiles have changed,
    /// and gives a note if a snapshot was restored into the wrong level.
    /// Returns whether the walls or tiles have changed.
    pub(super) fn commit_level_changes(&mut self) -> bool {
        let state = &mut self.level_state;
        let was_restored = state.restored_changes.take().is_some();
        if was_restored && state.are_paths_from_another_level() {
            let note = "the snapshot was taken in another level, or in another version of this one";
            let help =
                "a snapshot holds changes to walls and tiles, and not the level: set that too";
            self.diagnostics
                .push(Diagnostic::new(Severity::Note, "level", note).with_help(help.to_owned()));
        }

        let has_changed = state.catch_up_walls_of_paths();
        if has_changed {
            for (_, mind) in self.minds.iter_mut() {
                mark_path_stale(mind);
            }
        }
        has_changed
    }
}

/// Checks a wall by checking a level that has nothing else.
fn check_wall(wall: Option<&Wall>) -> Result<(), Error> {
    let mut level = Level::default();
    level.walls.extend(wall.cloned());
    check_level(&level)
}

/// Returns the first thing that is wrong with a level.
fn check_level(level: &Level) -> Result<(), Error> {
    match level.validate().0.first() {
        Some(error) => Err(Error::level(format!("{}: {}", error.path, error.message))),
        None => Ok(()),
    }
}
