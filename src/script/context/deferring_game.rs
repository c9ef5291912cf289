//! Only the calling thread may use the game, and only in order of id. Every other call gets a stand-in.

use std::cell::Cell;

use glam::Vec2;

use crate::api::{Call, FunctionDef, GameQueries, Value};

/// Stands in for the game for calls that do not run in order of id. It gives placeholder answers, and raises a flag that has the
/// script's call undone.
pub(crate) struct DeferringGame {
    has_obstacles: bool,
    /// Other causes than a question to the game raise this too.
    pub must_defer: Cell<bool>,
    was_asked: Cell<bool>,
}

impl DeferringGame {
    /// `has_obstacles` is the result of [`Game::has_obstacles`](crate::Game::has_obstacles).
    pub fn new(has_obstacles: bool) -> Self {
        Self { has_obstacles, must_defer: Cell::new(false), was_asked: Cell::new(false) }
    }

    /// Returns whether any call has needed the real game.
    pub fn was_asked(&self) -> bool {
        self.was_asked.get()
    }

    fn defer(&self) {
        self.must_defer.set(true);
        self.was_asked.set(true);
    }
}

impl GameQueries for DeferringGame {
    fn call(&self, call: Call, _: &FunctionDef) -> Result<Value, String> {
        self.defer();
        Ok(call.default)
    }

    fn ray(&self, _: Vec2, _: Vec2) -> Option<Vec2> {
        if self.has_obstacles {
            self.defer();
        }
        None
    }
}
