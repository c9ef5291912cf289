//! Stands between scripts and the game's callbacks. It converts units, catches panics, checks answers and records them.

use std::{
    cell::RefCell,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
};

use glam::Vec2;

use crate::{
    api::{BadRay, Call, FunctionDef, Game, GameQueries, UnitScale, Value},
    record::GameAnswer,
};

/// Presents a [`Game`] to scripts in meters, for the length of one tick.
pub(super) struct GameAdapter<'a> {
    game: RefCell<&'a mut dyn Game>,
    to_game_units: UnitScale,
    /// The result of [`Game::has_obstacles`] at the start of the tick.
    pub has_obstacles: bool,
    /// The game's answers so far, in meters, or `None` if the tick is not being recorded.
    answers: Option<RefCell<Vec<GameAnswer>>>,
}

impl<'a> GameAdapter<'a> {
    pub fn new(game: &'a mut dyn Game, to_game_units: UnitScale, keeps_answers: bool) -> Self {
        Self {
            has_obstacles: game.has_obstacles(),
            game: RefCell::new(game),
            to_game_units,
            answers: keeps_answers.then(RefCell::default),
        }
    }

    /// Returns the answers that were recorded, in order.
    pub fn into_answers(self) -> Vec<GameAnswer> {
        self.answers.unwrap_or_default().into_inner()
    }

    /// Calls one of the game's functions. `call` and the result are in meters.
    fn call_game(&self, mut call: Call, function: &FunctionDef) -> Result<Value, String> {
        for (kind, argument) in function.takes.iter().zip(&mut call.arguments) {
            self.to_game_units.convert_value(*kind, argument);
        }
        self.to_game_units.convert_value(function.gives, &mut call.default);

        let mut answer = match catch_unwind(AssertUnwindSafe(|| self.game.borrow_mut().call(&call)))
        {
            Ok(Ok(answer)) => answer,
            Ok(Err(error)) => return Err(error.to_string()),
            Err(_) => return Err("it panicked".to_owned()),
        };

        self.to_game_units.inverse().convert_value(function.gives, &mut answer);
        if answer != Value::Nil && !function.gives.accepts(&answer) {
            return Err(format!("it gave {answer}, not {}", function.gives.description()));
        }
        Ok(answer)
    }
}

impl GameQueries for GameAdapter<'_> {
    fn call(&self, call: Call, function: &FunctionDef) -> Result<Value, String> {
        let Some(answers) = &self.answers else { return self.call_game(call, function) };
        let answer = self.call_game(call.clone(), function);
        answers.borrow_mut().push(GameAnswer::Call(call, answer.clone()));
        answer
    }

    /// A ray has no way to return an error. So a bad answer unwinds with a [`BadRay`], which becomes a fault of the
    /// script that cast the ray.
    fn ray(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        if !self.has_obstacles {
            return None;
        }
        let scale = self.to_game_units;
        let cast = || self.game.borrow_mut().ray(scale.point(from), scale.point(to));
        let Ok(hit) = catch_unwind(AssertUnwindSafe(cast)) else {
            resume_unwind(Box::new(BadRay("it panicked")))
        };

        let hit = scale.inverse().point(hit?);
        if !hit.is_finite() {
            resume_unwind(Box::new(BadRay("it gave a point that is not finite")));
        }
        if let Some(answers) = &self.answers {
            answers.borrow_mut().push(GameAnswer::Ray([from, to, hit]));
        }
        Some(hit)
    }
}
