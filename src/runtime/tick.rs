//! One tick: each enemy's state runs once, in order of id, on the same frozen frame.

use super::{Decisions, Error, Runtime};
use crate::{model::Frame, script::Tick};

impl Runtime {
    /// Runs every enemy whose body is in `frame`. An enemy whose script faults is parked: it gives
    /// no intent, and the fault waits in [`take_diagnostics`](Self::take_diagnostics).
    ///
    /// # Errors
    /// If the frame is malformed or past the limit on bodies. No script runs then.
    pub fn tick(&mut self, frame: &Frame) -> Result<&Decisions, Error> {
        let Self {
            config,
            catalog,
            minds,
            roster,
            decisions,
            console,
            watched,
            terrain,
            navigator,
        } = self;
        if !(0.0..=f32::MAX).contains(&frame.dt) {
            return Err(Error::Frame(format!("`dt` must be 0 or more seconds, not {}", frame.dt)));
        }
        if frame.bodies.len() > config.limits.bodies {
            return Err(Error::too_many_bodies(frame.bodies.len(), &config.limits));
        }
        let scene = roster.index(frame, terrain)?;
        decisions.clear();
        if frame.dt == 0.0 {
            return Ok(decisions);
        }
        watched.values_mut().for_each(|notes| notes.marks.clear());
        navigator.begin_tick();
        catalog.programs.iter_mut().for_each(|program| program.begin_tick());
        let report = &mut |diagnostic| console.push(diagnostic);
        let mut tick = Tick { scene, dt: frame.dt, limits: &config.limits, navigator, report };
        let mut bodies = scene.ids().peekable();
        for (id, mind) in minds.settle() {
            while bodies.next_if(|(body, _)| *body < id).is_some() {}
            let Some((_, me)) = bodies.next_if(|(body, _)| *body == id) else { continue };
            if mind.fault.is_some() {
                continue;
            }
            mind.advance(frame.dt);
            let notes = watched.get_mut(&id);
            match catalog.programs[mind.behavior as usize].think(&mut tick, me, mind, notes) {
                Ok(intent) => decisions.intents.push((id, intent)),
                Err(mut fault) => {
                    fault.enemy = Some(id);
                    (tick.report)((*fault).clone());
                    mind.fault = Some(fault);
                }
            }
        }
        Ok(decisions)
    }
}
