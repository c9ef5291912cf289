//! Only the calling thread may use the game, and only in order of id. Every other call gets a stand-in.

use std::cell::Cell;

use glam::Vec2;

use crate::api::{Call, FunctionDef, GameQueries, Value};

/// Stands in for the game for calls that do not run in order of id. It gives placeholder answers, and raises a flag that has the
/// script's call undone.
pub(crate) struct DeferringGame {
    has_obstacles: bool,
    pub must_defer: Cell<bool>,
}

impl DeferringGame {
    /// `has_obstacles` is the result of [`Game::has_obstacles`](crate::Game::has_obstacles).
    pub fn new(has_obstacles: bool) -> Self {
        Self { has_obstacles, must_defer: Cell::new(false) }
    }
}

impl GameQueries for DeferringGame {
    fn call(&self, call: Call, _: &FunctionDef) -> Result<Value, String> {
        self.must_defer.set(true);
        Ok(call.default)
    }

    fn ray(&self, _: Vec2, _: Vec2) -> Option<Vec2> {
        if self.has_obstacles {
            self.must_defer.set(true);
        }
        None
    }
}
