//! One tick: each enemy thinks once, in order of id, on the same frozen frame.

use super::{
    Decisions, Error, Runtime,
    bridge::{self, Lent},
    settle::{Settlement, park},
};
use crate::{
    model::{Frame, Game, Oracle},
    script::{Thinker, Tick},
    space::Handle,
};

impl Runtime {
    /// Runs every enemy whose body is in `frame`. An enemy whose script faults is parked: it gives
    /// no intent, and the fault waits in [`take_diagnostics`](Self::take_diagnostics).
    ///
    /// # Errors
    /// If the frame is malformed or past the limit on bodies. No script runs then.
    pub fn tick(&mut self, frame: &Frame) -> Result<&Decisions, Error> {
        self.tick_with(frame, &mut ())
    }

    /// As [`tick`](Self::tick), with `game` to answer the scripts' calls and rays.
    ///
    /// # Errors
    /// As for `tick`.
    pub fn tick_with(&mut self, frame: &Frame, game: &mut dyn Game) -> Result<&Decisions, Error> {
        let (vocabulary, scale) = (self.catalog.vocabulary(), self.config.scale);
        bridge::check(frame, &vocabulary, &self.config.limits)?;
        let mut copy = std::mem::take(&mut self.in_meters);
        let frame = bridge::frame_in_meters(frame, scale, &vocabulary, &mut copy);
        let game = Lent::new(game, scale, self.recorder.is_some());
        self.think(frame, &game)?;
        if let Some(mut recorder) = self.recorder.take() {
            recorder.add(frame, game.into_answers(), self.decisions.clone(), self.fingerprint());
            self.recorder = Some(recorder);
        }
        self.in_meters = copy;
        bridge::decisions_in_units(&mut self.decisions, scale, &vocabulary);
        Ok(&self.decisions)
    }

    fn think(&mut self, frame: &Frame, game: &dyn Oracle) -> Result<(), Error> {
        let Self {
            config,
            catalog,
            minds,
            roster,
            decisions,
            console,
            watched,
            terrain,
            shared,
            stopwatch,
            ..
        } = self;
        let scene = roster.index(frame, terrain, &game)?;
        decisions.clear();
        watched.values_mut().filter(|_| frame.dt > 0.0).for_each(|notes| {
            notes.marks.clear();
            notes.values.clear();
        });
        Settlement { scene, limits: &config.limits, catalog, minds, shared, decisions, console }
            .take_in(frame);
        if frame.dt == 0.0 {
            return Ok(());
        }
        shared.navigator.begin_tick();
        shared.params.clone_from(&catalog.params);
        catalog.programs.iter_mut().for_each(|program| program.begin_tick());
        let report = &mut |diagnostic| console.push(diagnostic);
        let mut tick = Tick { scene, limits: &config.limits, shared, report };
        let mut bodies = scene.ids().peekable();
        for (id, mind) in minds.settle() {
            while bodies.next_if(|(body, _)| *body < id).is_some() {}
            let program = &mut catalog.programs[mind.behavior as usize];
            let me = match bodies.next_if(|(body, _)| *body == id) {
                Some((_, me)) => me,
                None if program.schema.build.is_none() => Handle::NONE,
                None => continue,
            };
            let dt = (frame.dt * scene.body(me).time_scale).min(f32::MAX);
            if mind.fault.is_some() || dt == 0.0 {
                continue;
            }
            let started = stopwatch.as_ref().map(|_| std::time::Instant::now());
            let thought =
                program.think(&mut tick, Thinker { id, me, dt }, mind, watched.get_mut(&id));
            if let Some((stopwatch, started)) = stopwatch.as_mut().zip(started) {
                let (calls, spent) = stopwatch.entry(mind.behavior).or_default();
                (*calls, *spent) = (*calls + 1, *spent + started.elapsed());
            }
            match thought {
                Ok(intent) => decisions.intents.push((id, intent)),
                Err(fault) => (tick.report)(park(id, mind, fault, decisions)),
            }
        }
        Settlement { scene, limits: &config.limits, catalog, minds, shared, decisions, console }
            .settle();
        Ok(())
    }
}
