//! A stand-in for the game, which answers scripts as the real game did in a recorded tick.

use glam::Vec2;

use super::GameAnswer;
use crate::api::{Call, Game, Value};

/// Answers the scripts' calls and rays from a recording. Hand it to [`Runtime::tick_with`](crate::Runtime::tick_with).
pub struct RecordedGame<'a> {
    answers: &'a [GameAnswer],
    /// The position after the last answer that was given.
    next: usize,
}

impl<'a> RecordedGame<'a> {
    /// A game that gives the `answers` of one recorded tick.
    pub fn new(answers: &'a [GameAnswer]) -> Self {
        Self { answers, next: 0 }
    }

    /// The next that `wanted` takes, or else an earlier one.
    fn find<T>(&mut self, wanted: impl Fn(&GameAnswer) -> Option<T>) -> Option<T> {
        let (at, found) = (self.next..self.answers.len())
            .chain(0..self.next)
            .find_map(|at| Some((at, wanted(&self.answers[at])?)))?;
        self.next = at + 1;
        Some(found)
    }
}

impl Game for RecordedGame<'_> {
    /// An edited script may ask what was never asked. It then gets the answer that this function
    /// gave for the same body, or else the default.
    fn call(&mut self, call: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        let mut recorded = |is_like: &dyn Fn(&Call) -> bool| {
            self.find(|answer| {
                if let GameAnswer::Call(asked, answer) = answer {
                    is_like(asked).then(|| answer.clone())
                } else {
                    None
                }
            })
        };
        let same_words = |asked: &Call| (&asked.name, asked.body) == (&call.name, call.body);
        Ok(recorded(&|asked| asked == call)
            .or_else(|| recorded(&same_words))
            .unwrap_or(Ok(call.default.clone()))?)
    }

    fn ray(&mut self, from: Vec2, to: Vec2) -> Option<Vec2> {
        self.find(|answer| {
            if let GameAnswer::Ray([start, end, hit]) = answer {
                ((*start, *end) == (from, to)).then_some(*hit)
            } else {
                None
            }
        })
    }
}
