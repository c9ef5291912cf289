//! Checks what the game gives, and changes units both ways.

use std::{
    cell::RefCell,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
};

use glam::Vec2;

use super::{Decisions, Error, GameAnswer};
use crate::{
    api::{
        BadRay, Call, Event, Frame, FunctionDef, Game, GameQueries, Kind, Limits, Scale, Value,
        Vocabulary,
    },
    diagnostic::{Problem, did_you_mean},
};

/// The game, for the length of one tick.
pub(super) struct GameAdapter<'a> {
    game: RefCell<&'a mut dyn Game>,
    outward: Scale,
    pub has_obstacles: bool,
    /// Present while recording.
    answers: Option<RefCell<Vec<GameAnswer>>>,
}

impl<'a> GameAdapter<'a> {
    pub fn new(game: &'a mut dyn Game, outward: Scale, is_recorded: bool) -> Self {
        Self {
            has_obstacles: game.has_obstacles(),
            game: RefCell::new(game),
            outward,
            answers: is_recorded.then(RefCell::default),
        }
    }

    pub fn into_answers(self) -> Vec<GameAnswer> {
        self.answers.unwrap_or_default().into_inner()
    }

    fn ask(&self, mut call: Call, word: &FunctionDef) -> Result<Value, String> {
        word.takes
            .iter()
            .zip(&mut call.arguments)
            .for_each(|(kind, value)| self.outward.value(*kind, value));
        self.outward.value(word.gives, &mut call.default);
        let answer = catch_unwind(AssertUnwindSafe(|| self.game.borrow_mut().call(&call)));
        let mut answer =
            answer.map_err(|_| "it panicked".to_owned())?.map_err(|error| error.to_string())?;
        self.outward.inverse().value(word.gives, &mut answer);
        if answer != Value::Nil && !word.gives.takes(&answer) {
            return Err(format!("it gave {answer}, not {}", word.gives.text()));
        }
        Ok(answer)
    }
}

impl GameQueries for GameAdapter<'_> {
    fn call(&self, call: Call, word: &FunctionDef) -> Result<Value, String> {
        let Some(answers) = &self.answers else { return self.ask(call, word) };
        let answer = self.ask(call.clone(), word);
        answers.borrow_mut().push(GameAnswer::Call(call, answer.clone()));
        answer
    }

    fn ray(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        if !self.has_obstacles {
            return None;
        }
        let ask = || self.game.borrow_mut().ray(self.outward.point(from), self.outward.point(to));
        let hit = match catch_unwind(AssertUnwindSafe(ask))
            .map(|hit| hit.map(|hit| self.outward.inverse().point(hit)))
        {
            Ok(hit) if hit.is_none_or(Vec2::is_finite) => hit?,
            Ok(_) => resume_unwind(Box::new(BadRay("it gave a point that is not finite"))),
            Err(_) => resume_unwind(Box::new(BadRay("it panicked"))),
        };
        self.answers
            .iter()
            .for_each(|answers| answers.borrow_mut().push(GameAnswer::Ray([from, to, hit])));
        Some(hit)
    }
}

fn part_kind(
    vocabulary: &Vocabulary,
    event: &Event,
    part: &str,
    value: &Value,
) -> Result<Kind, Problem> {
    let word = vocabulary.event(&event.name)?;
    let Some(field) = word.data.iter().find(|field| *field.name == *part) else {
        let near = did_you_mean(part, word.data.iter().map(|field| &field.name));
        return Err(Problem {
            message: format!("`{part}` is not a part of the event `{}`", word.name),
            help: near,
        });
    };
    field
        .refusal(value)
        .map_or(Ok(field.kind), |refusal| Err(Problem { message: refusal, help: None }))
}

fn refuse(Problem { message, help }: Problem) -> Error {
    Error::frame(help.into_iter().fold(message, |message, help| format!("{message}; {help}")))
}

/// The fields and the time scales of the bodies.
pub(super) fn check_extras(frame: &Frame, vocabulary: &Vocabulary) -> Result<(), Error> {
    for body in
        frame.bodies.iter().filter(|body| body.time_scale < 0.0 || !body.fields().is_empty())
    {
        let mut refusal =
            (body.time_scale < 0.0).then(|| "`time_scale` must be 0 or more".to_owned());
        for (name, value) in body.fields() {
            refusal = refusal.or(vocabulary.field(name).map_err(refuse)?.refusal(value));
        }
        refusal.map_or(Ok(()), |refusal| {
            Err(Error::frame(format!("for {}, {refusal}", body.label())))
        })?;
    }
    Ok(())
}

/// All but the bodies.
pub(super) fn check(frame: &Frame, vocabulary: &Vocabulary, limits: &Limits) -> Result<(), Error> {
    if !(0.0..=f32::MAX).contains(&frame.dt) {
        return Err(Error::frame(format!("`dt` must be 0 or more seconds, not {}", frame.dt)));
    }
    if frame.bodies.len() > limits.bodies {
        return Err(Error::too_many_bodies(frame.bodies.len(), limits));
    }
    for event in &frame.events {
        vocabulary.event(&event.name).map_err(refuse)?;
        event
            .data
            .iter()
            .try_for_each(|(part, value)| part_kind(vocabulary, event, part, value).map(drop))
            .map_err(refuse)?;
    }
    if frame
        .noises
        .iter()
        .any(|noise| !noise.at.is_finite() || !(0.0..=f32::MAX).contains(&noise.radius))
    {
        return Err(Error::frame(
            "a noise needs a finite place, and a radius of 0 or more".to_owned(),
        ));
    }
    Ok(())
}

/// `frame` itself, or else `copy` filled with it in meters.
pub(super) fn frame_in_meters<'a>(
    frame: &'a Frame,
    outward: Scale,
    vocabulary: &Vocabulary,
    copy: &'a mut Frame,
) -> &'a Frame {
    if outward.is_none() {
        return frame;
    }
    let inward = outward.inverse();
    copy.clone_from(frame);
    for (body, given) in copy.bodies.iter_mut().zip(&frame.bodies) {
        inward.body(body);
        for (name, value) in given.fields() {
            let mut value = value.clone();
            inward.value(vocabulary.field(name).map_or(Kind::Any, |field| field.kind), &mut value);
            body.set_field(name, value);
        }
    }
    for (event, given) in copy.events.iter_mut().zip(&frame.events) {
        for (part, value) in &mut event.data {
            inward.value(part_kind(vocabulary, given, part, value).unwrap_or(Kind::Any), value);
        }
    }
    copy.noises.iter_mut().for_each(|noise| {
        (noise.at, noise.radius) = (inward.point(noise.at), inward.length(noise.radius))
    });
    copy
}

pub(super) fn decisions_in_units(
    decisions: &mut Decisions,
    outward: Scale,
    vocabulary: &Vocabulary,
) {
    if outward.is_none() {
        return;
    }
    decisions.spawn_requests.iter_mut().for_each(|summons| summons.at = outward.point(summons.at));
    for (_, intent) in &mut decisions.intents {
        outward.intent(intent);
        for action in intent.started.iter_mut().flat_map(|started| &mut started.0) {
            let takes = vocabulary.action(&action.name).map_or(&[][..], |word| &word.takes);
            takes
                .iter()
                .zip(&mut action.arguments)
                .for_each(|(kind, value)| outward.value(*kind, value));
        }
    }
}
