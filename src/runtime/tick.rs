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
            in_meters,
        } = self;
        let vocabulary = catalog.vocabulary();
        bridge::check(frame, &vocabulary, &config.limits)?;
        let frame = bridge::frame_in_meters(frame, config.scale, &vocabulary, in_meters);
        let game: &dyn Oracle = &Lent::new(game, config.scale);
        let scene = roster.index(frame, terrain, &game)?;
        decisions.clear();
        watched.values_mut().filter(|_| frame.dt > 0.0).for_each(|notes| notes.marks.clear());
        Settlement { scene, limits: &config.limits, catalog, minds, shared, decisions, console }
            .take_in(frame);
        if frame.dt == 0.0 {
            return Ok(decisions);
        }
        shared.navigator.begin_tick();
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
            match program.think(&mut tick, Thinker { id, me, dt }, mind, watched.get_mut(&id)) {
                Ok(intent) => decisions.intents.push((id, intent)),
                Err(fault) => (tick.report)(park(id, mind, fault, &mut decisions.canceled)),
            }
        }
        Settlement { scene, limits: &config.limits, catalog, minds, shared, decisions, console }
            .settle();
        bridge::decisions_in_units(decisions, config.scale, &vocabulary);
        Ok(decisions)
    }
}
