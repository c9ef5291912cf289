//! A stand-in for the game, which answers scripts as the real game did in a recorded tick.

use glam::Vec2;

use super::game_tick::GameAnswer;
use crate::api::{Call, Game, Value};

/// Answers the scripts' calls and rays from one recorded tick. Pass it to
/// [`Runtime::tick_with`](crate::Runtime::tick_with).
///
/// An edited script may ask something that was never recorded. Such a call gets the answer that the same function gave
/// for the same body in this tick, or else the function's default. Such a ray hits none of the game's obstacles.
pub struct RecordedGame<'a> {
    answers: &'a [GameAnswer],
    /// The index after that of the last answer that was given.
    next: usize,
}

impl<'a> RecordedGame<'a> {
    /// Returns a game that gives the [`answers`](super::GameTick::answers) of one recorded tick.
    pub fn new(answers: &'a [GameAnswer]) -> Self {
        Self { answers, next: 0 }
    }

    /// Finds the first answer for which `select` returns something. The search starts after the last answer that was
    /// given and wraps around, so a question that was asked twice gets its two answers in order.
    fn find<T>(&mut self, select: impl Fn(&GameAnswer) -> Option<T>) -> Option<T> {
        for index in (self.next..self.answers.len()).chain(0..self.next) {
            if let Some(found) = select(&self.answers[index]) {
                self.next = index + 1;
                return Some(found);
            }
        }
        None
    }

    /// Returns the result of a recorded call for which `is_match` is true.
    fn find_call(&mut self, is_match: impl Fn(&Call) -> bool) -> Option<Result<Value, String>> {
        self.find(|answer| match answer {
            GameAnswer::Call(recorded, result) if is_match(recorded) => Some(result.clone()),
            _ => None,
        })
    }
}

impl Game for RecordedGame<'_> {
    fn call(&mut self, call: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        let is_similar = |recorded: &Call| recorded.name == call.name && recorded.body == call.body;
        match self.find_call(|recorded| recorded == call).or_else(|| self.find_call(is_similar)) {
            Some(result) => Ok(result?),
            None => Ok(call.default.clone()),
        }
    }

    fn ray(&mut self, from: Vec2, to: Vec2) -> Option<Vec2> {
        self.find(|answer| match answer {
            GameAnswer::Ray([start, end, hit]) if *start == from && *end == to => Some(*hit),
            _ => None,
        })
    }
}
