//! The level, and walls that come and go.

use std::sync::Arc;

use super::{Error, Order, Runtime};
use crate::{
    model::{Body, Level, View, Wall, WallId},
    nav::{Gait, Graph, Navigator},
    space::Terrain,
};

fn check(level: &Level) -> Result<(), Error> {
    level
        .flaws()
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
        self.put_level(Arc::new(level))
    }

    /// Sets a level that is in meters with y up whatever the game's units are, as one from the workbench or from
    /// `lurcher import` is. Its origin is the game's.
    ///
    /// # Errors
    /// If it is malformed.
    pub fn set_level_in_meters(&mut self, level: Level) -> Result<(), Error> {
        self.put_level(Arc::new(level))
    }

    /// `level` is in meters.
    pub(super) fn put_level(&mut self, level: Arc<Level>) -> Result<(), Error> {
        check(&level)?;
        self.note(|| Order::Level(level.clone()));
        self.terrain = Terrain::new(level);
        self.crew.navigators().for_each(|navigator| *navigator = Navigator::default());
        self.outdate_ways();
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
        let mut alone = Level::default();
        alone.walls.extend(wall.clone());
        check(&alone)?;
        self.note(|| Order::Wall(id, wall.clone()));
        let bounds = self.terrain.bounds();
        let old = self.terrain.set_wall(id, wall.clone());
        for navigator in self.crew.navigators() {
            if self.terrain.bounds() != bounds {
                *navigator = Navigator::default();
            }
            old.iter().chain(&wall).for_each(|changed| navigator.note_wall(&self.terrain, changed));
        }
        if old.is_some() || wall.is_some() {
            self.outdate_ways();
        }
        Ok(old.is_some())
    }

    fn outdate_ways(&mut self) {
        let ways = self.minds.settle().filter_map(|(_, mind)| mind.travel.as_mut()?.way.as_mut());
        ways.for_each(|way| way.is_stale = true);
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
        for navigator in self.crew.navigators() {
            navigator.begin_tick();
            navigator.chart(&self.terrain, body.size);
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

    pub(crate) fn graph_for(&mut self, gait: Gait) -> Arc<Graph> {
        let (terrain, navigator) = (&self.terrain, self.crew.navigator());
        navigator.begin_tick();
        let graph = navigator
            .guide(terrain, gait)
            .map_or_else(|| Arc::new(Graph::new(terrain, gait)), |guide| guide.graph.clone());
        self.crew.navigators().for_each(|navigator| navigator.adopt(gait, &graph));
        graph
    }

    /// How many searches of a whole graph it has made.
    #[cfg(test)]
    pub(crate) fn searches(&self) -> usize {
        self.crew.workers[0].desk.navigator.searches()
    }
}
