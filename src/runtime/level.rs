//! The level, and walls that come and go.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{Error, Runtime, RuntimeCommand};
use crate::{
    api::Body,
    diagnostic::{Diagnostic, Severity},
    level::{Level, View, Wall, WallId},
    mind::Mind,
    nav::{Gait, Graph, NavCache},
    space::Terrain,
};

/// Which level it is, and what the game has done to its walls. A snapshot holds this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Walls {
    /// A hash of the level as it was set.
    level: u64,
    /// Each wall that is not as the level has it, in order of id. `None` for one that has been removed.
    changes: Vec<(WallId, Option<Wall>)>,
}

impl Walls {
    fn of(level: &Level) -> Self {
        let Level {
            view,
            gravity,
            walls,
            slopes,
            polygons,
            areas,
            platforms,
            ladders,
            hazards,
            portals,
            nodes,
            links,
            bounds,
            ..
        } = level;
        // Snapshots store the hash, so a level with no ramps, shaped hazards or bounds adds no bytes for those.
        let flat: Vec<_> = platforms.iter().map(|one| (one.at, one.width)).collect();
        let boxes: Vec<_> = hazards.iter().map(|one| (one.min, one.max)).collect();
        let parts = (
            view, gravity, walls, slopes, polygons, areas, flat, ladders, boxes, portals, nodes,
            links,
        );
        let mut bytes = postcard::to_stdvec(&parts).unwrap_or_default();
        let has_ramps = platforms.iter().any(|one| one.rise != 0.0);
        if has_ramps || hazards.iter().any(|one| !one.points.is_empty()) || !bounds.is_empty() {
            bytes.extend(postcard::to_stdvec(&(platforms, hazards, bounds)).unwrap_or_default());
        }
        Self { level: xxhash_rust::xxh3::xxh3_64(&bytes), changes: Vec::new() }
    }

    pub fn check(&self) -> Result<(), Error> {
        self.changes.iter().try_for_each(|(_, wall)| check_wall(wall.as_ref()))
    }
}

/// What the runtime keeps of its level, besides the terrain.
pub(super) struct Scenery {
    /// As it was set, without the changes to its walls.
    pub level: Arc<Level>,
    pub walls: Walls,
    /// As they were when the minds' ways were found: in the last tick, or in a restored snapshot. Only a
    /// difference at the start of a tick outdates those, so the order of the calls between two ticks does not matter.
    routed: Walls,
    /// From a restore until the next tick: the snapshot's changes, and then the game's. A level that is
    /// set meanwhile gets them too, since it may be the one that goes with the snapshot.
    pub restored: Option<BTreeMap<WallId, Option<Wall>>>,
    /// The hand-made links that a note has told of.
    unflown: BTreeSet<usize>,
}

impl Default for Scenery {
    fn default() -> Self {
        let level = Arc::new(Level::default());
        let walls = Walls::of(&level);
        Self { level, routed: walls.clone(), walls, restored: None, unflown: BTreeSet::new() }
    }
}

impl Scenery {
    /// The walls for a snapshot. Until the level of a restored one has been set, they are that level's.
    pub fn walls_to_save(&self) -> Walls {
        match self.restored.clone().filter(|_| self.walls.level != self.routed.level) {
            Some(changes) => {
                Walls { level: self.routed.level, changes: changes.into_iter().collect() }
            }
            None => self.walls.clone(),
        }
    }

    /// Whether the minds' ways were found with other walls than these.
    pub fn outdates_ways(&self, walls: &Walls) -> bool {
        *walls != self.routed
    }
}

/// Marks its way as one to be found again.
pub(super) fn outdate_way(mind: &mut Mind) {
    if let Some(way) = mind.nav_state.as_mut().and_then(|nav_state| nav_state.way.as_mut()) {
        way.is_stale = true;
    }
}

fn wall_with(level: &Level, id: WallId) -> Option<&Wall> {
    level.walls.iter().find(|wall| wall.id == Some(id))
}

fn check_wall(wall: Option<&Wall>) -> Result<(), Error> {
    let mut alone = Level::default();
    alone.walls.extend(wall.cloned());
    check(&alone)
}

fn check(level: &Level) -> Result<(), Error> {
    level
        .validate()
        .0
        .first()
        .map_or(Ok(()), |flaw| Err(Error::level(format!("{}: {}", flaw.path, flaw.message))))
}

impl Runtime {
    /// Sets the level that the enemies are in, in the game's units. That includes what has a default, such as
    /// gravity and the radius of a node. For one from a file, use [`set_level_in_meters`](Self::set_level_in_meters).
    ///
    /// # Errors
    /// If it is malformed, or is a platformer in pixels with the gravity of one in meters.
    pub fn set_level(&mut self, mut level: Level) -> Result<(), Error> {
        let (factor, usual) = (self.config.scale.factor, Level::default().gravity);
        if level.view == View::Platformer && level.gravity == usual && factor >= 4.0 {
            return Err(Error::level(format!(
                "its gravity is the default of {usual}, and would be in the game's units: make it {}, or use `set_level_in_meters`",
                usual * factor
            )));
        }
        self.config.scale.inverse().level(&mut level);
        self.set_level_in_meters(level)
    }

    /// Sets a level that is in meters with y up whatever the game's units are, as one from the workbench or from
    /// `lurcher import` is. Its origin is the game's.
    ///
    /// # Errors
    /// If it is malformed.
    pub fn set_level_in_meters(&mut self, mut level: Level) -> Result<(), Error> {
        let notes = std::mem::take(&mut level.notes);
        self.put_level(Arc::new(level))?;
        notes.into_iter().for_each(|note| self.console.push(note));
        if !self.level().links.is_empty() {
            self.graph_for(Gait::default());
        }
        Ok(())
    }

    /// `level` is in meters.
    pub(super) fn put_level(&mut self, level: Arc<Level>) -> Result<(), Error> {
        check(&level)?;
        self.note(|| RuntimeCommand::Level(level.clone()));
        let (scenery, walls) = (&mut self.scenery, Walls::of(&level));
        if walls.level != scenery.walls.level {
            scenery.unflown.clear();
        }
        scenery.walls = walls;
        let kept = scenery.restored.clone().unwrap_or_default();
        scenery.level = level.clone();
        self.terrain = Terrain::new(level);
        self.workers.navigators().for_each(|nav_cache| *nav_cache = NavCache::default());
        kept.into_iter().for_each(|(id, wall)| self.change_wall(id, wall));
        Ok(())
    }

    /// Adds a wall, in the game's units, in place of any with this id. Only the routes and links near it
    /// are worked out again, unless it changes the level's bounds.
    ///
    /// # Errors
    /// If it is malformed.
    pub fn set_wall(&mut self, id: impl Into<WallId>, mut wall: Wall) -> Result<(), Error> {
        self.config.scale.inverse().corners(&mut wall.min, &mut wall.max);
        self.put_wall(id.into(), Some(wall)).map(drop)
    }

    /// Takes away the wall with this id, and says whether there was one.
    pub fn remove_wall(&mut self, id: impl Into<WallId>) -> bool {
        self.put_wall(id.into(), None) == Ok(true)
    }

    pub(super) fn put_wall(&mut self, id: WallId, wall: Option<Wall>) -> Result<bool, Error> {
        check_wall(wall.as_ref())?;
        self.note(|| RuntimeCommand::Wall(id, wall.clone()));
        let was_there = wall_with(self.level(), id).is_some();
        if let Some(changes) = &mut self.scenery.restored {
            changes.insert(id, wall.clone());
        }
        self.change_wall(id, wall);
        Ok(was_there)
    }

    fn change_wall(&mut self, id: WallId, wall: Option<Wall>) {
        let wall = wall.map(|wall| Wall { id: Some(id), ..wall });
        let changes = &mut self.scenery.walls.changes;
        changes.retain(|(changed, _)| *changed != id);
        if wall.as_ref() != wall_with(&self.scenery.level, id) {
            changes
                .insert(changes.partition_point(|(changed, _)| *changed < id), (id, wall.clone()));
        }
        if wall.as_ref() == wall_with(self.terrain.level(), id) {
            return;
        }
        let bounds = self.terrain.bounds();
        let old = self.terrain.set_wall(id, wall.clone());
        for nav_cache in self.workers.navigators() {
            if self.terrain.bounds() != bounds {
                *nav_cache = NavCache::default();
            }
            old.iter().chain(&wall).for_each(|changed| nav_cache.note_wall(&self.terrain, changed));
        }
    }

    /// Puts the walls as a snapshot has them. One of version 1 does not say, and leaves them as they are.
    pub(super) fn restore_walls(&mut self, saved: Option<&Walls>) {
        self.scenery.restored = saved.map(|saved| saved.changes.iter().cloned().collect());
        let saved = saved.unwrap_or(&self.scenery.walls).clone();
        let level = self.scenery.level.clone();
        let undone =
            self.scenery.walls.changes.iter().map(|(id, _)| (*id, wall_with(&level, *id).cloned()));
        let wanted: BTreeMap<WallId, Option<Wall>> = undone.chain(saved.changes.clone()).collect();
        wanted.into_iter().for_each(|(id, wall)| self.change_wall(id, wall));
        self.scenery.routed = saved;
    }

    /// At the start of a tick.
    pub(super) fn take_in_scenery(&mut self) {
        let scenery = &mut self.scenery;
        if scenery.restored.take().is_some() && scenery.walls.level != scenery.routed.level {
            let note = "the snapshot was taken in another level, or in another version of this one";
            let help = "a snapshot holds the walls that have ids, and not the level: set that too";
            self.console
                .push(Diagnostic::new(Severity::Note, "level", note).with_help(help.to_owned()));
        }
        if scenery.outdates_ways(&scenery.walls) {
            self.minds.settle().for_each(|(_, mind)| outdate_way(mind));
            scenery.routed = scenery.walls.clone();
        }
    }

    /// Tells of each hand-made link that a graph has left out, once for each level.
    pub(super) fn note_unflown_links(&mut self) {
        let mut unflown: Vec<_> =
            self.workers.navigators().flat_map(|nav_cache| nav_cache.unflown.drain(..)).collect();
        unflown.sort_by_key(|(link, gait, _)| (*link, gait.speed.to_bits(), gait.jump.to_bits()));
        for (link, Gait { size, speed, jump, .. }, miss) in unflown {
            if self.scenery.unflown.insert(link) {
                let link = &self.scenery.level.links[link];
                let note = format!(
                    "the link from `{}` to `{}` cannot be flown: {miss}",
                    link.from, link.to
                );
                let help = format!(
                    "that is for a body of {} by {} m that runs at {speed} m/s and jumps {jump} m: \
                     move the link's nodes, or give it a `jump` or a `speed` of its own",
                    size.x, size.y
                );
                self.console.push(Diagnostic::new(Severity::Note, "level", note).with_help(help));
            }
        }
    }

    /// The level that the enemies are in, in meters with y up, as its terrain and graphs are.
    pub fn level(&self) -> &Level {
        self.terrain.level()
    }

    /// A copy of the level in the game's units, to make the game's own walls and spawns from.
    pub fn level_in_units(&self) -> Level {
        let mut level = self.level().clone();
        self.config.scale.level(&mut level);
        level
    }

    /// The level, for rays and for moving bodies as links assume.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Works out now what routes for a body like this one need. That is otherwise done in the tick that first
    /// needs it, so call this after [`set_level`](Self::set_level). The body is in the game's units.
    pub fn prepare_routes(&mut self, body: &Body) {
        let body = self.body_in_meters(body);
        if self.terrain.has_gravity() && !body.flies {
            self.graph_for((&body).into());
            return;
        }
        for nav_cache in self.workers.navigators() {
            nav_cache.begin_tick();
            nav_cache.clearance(&self.terrain, body.size);
        }
    }

    fn body_in_meters(&self, body: &Body) -> Body {
        let mut body = body.clone();
        self.config.scale.inverse().body(&mut body);
        body
    }

    /// Where a walker like this one, which is in the game's units, can go. The graph is in meters with y up.
    pub fn graph(&mut self, body: &Body) -> Arc<Graph> {
        self.graph_for((&self.body_in_meters(body)).into())
    }

    pub fn graph_for(&mut self, gait: Gait) -> Arc<Graph> {
        let (terrain, nav_cache) = (&self.terrain, self.workers.nav_cache());
        nav_cache.begin_tick();
        let graph = nav_cache
            .router(terrain, gait)
            .map_or_else(|| Arc::new(Graph::new(terrain, gait)), |router| router.graph.clone());
        self.workers.navigators().for_each(|nav_cache| nav_cache.adopt(gait, &graph));
        self.note_unflown_links();
        graph
    }
}
