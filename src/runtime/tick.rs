//! One tick: each enemy thinks once on the same frozen frame, as if in order of id.

use super::{
    Decisions, Error, Runtime,
    batch::{self, Code},
    bridge::{self, GameAdapter},
    settle::RequestResolver,
    workers::TickInputs,
};
use crate::{
    api::{BodyId, Frame, Game, GameQueries, Intent},
    script::{BatchContext, RemarkAt},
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
        // A frame that is refused must not leave the last one's spawns and cancellations on offer.
        self.decisions.clear_but_intents();
        bridge::check(frame, &vocabulary, &self.config.limits)?;
        let mut copy = std::mem::take(&mut self.in_meters);
        let (given, frame) = (frame, bridge::frame_in_meters(frame, scale, &vocabulary, &mut copy));
        self.frame_index.index(&frame.bodies)?;
        if self.frame_index.has_extras {
            bridge::check_extras(given, &vocabulary)?;
        }
        self.take_in_scenery();
        self.footing.look(frame, &self.terrain, &mut self.shared.misfooted);
        let game = GameAdapter::new(game, scale, self.recorder.is_some());
        self.settlement(frame, &(&game as _)).take_in(frame);
        if frame.dt > 0.0 {
            self.think(frame, &game);
            self.settlement(frame, &(&game as _)).settle();
            self.note_unflown_links();
        } else {
            self.decisions.clear();
        }
        if let Some(mut recorder) = self.recorder.take() {
            if recorder.add(frame, game.into_answers(), self.decisions.clone(), self.fingerprint())
            {
                let note = "the recording has ended early, and `stop_recording` says why";
                self.console.notes("recording", vec![note.to_owned()]);
            }
            self.recorder = Some(recorder);
        }
        self.in_meters = copy;
        bridge::decisions_in_units(&mut self.decisions, scale, &vocabulary);
        Ok(&self.decisions)
    }

    fn settlement<'a>(
        &'a mut self,
        frame: &'a Frame,
        game: &'a &'a dyn GameQueries,
    ) -> RequestResolver<'a> {
        RequestResolver {
            scene: self.frame_index.scene(&frame.bodies, &self.terrain, game),
            limits: &self.config.limits,
            catalog: &self.catalog,
            minds: &mut self.minds,
            shared: &mut self.shared,
            requests: &mut self.requests,
            nav_cache: self.workers.nav_cache(),
            decisions: &mut self.decisions,
            console: &mut self.console,
        }
    }

    fn think(&mut self, frame: &Frame, game: &GameAdapter) {
        let Self {
            config,
            catalog,
            minds,
            frame_index,
            decisions,
            watched,
            terrain,
            shared,
            workers,
            records,
            ..
        } = self;
        // One that thinks less often keeps the marks of its last thought.
        let rests = |id: BodyId| {
            minds.get(id).is_some_and(|mind| mind.schedule.is_some() && mind.fault.is_none())
        };
        watched.iter_mut().filter(|(id, _)| !rests(**id)).for_each(|(_, notes)| notes.clear());
        workers.navigators().for_each(|nav_cache| nav_cache.begin_tick());
        shared.params.clone_from(&catalog.params);
        let (minds, intents, limits, size) =
            (minds.slots(), &mut decisions.intents, &config.limits, config.batch);
        intents.resize_with(minds.len(), || (BodyId(0), Intent::default()));
        records.resize_with(minds.len().div_ceil(size), Default::default);
        if minds.len() > config.few {
            let outlook = TickInputs {
                frame,
                frame_index,
                terrain,
                limits,
                shared,
                programs: &catalog.programs,
                has_obstacles: game.has_obstacles,
            };
            workers.run(outlook, batch::cut(size, minds, intents, watched, records));
        }
        let (worker, game): (_, &dyn GameQueries) = (&mut workers.workers[0], game);
        let (scene, mut code) =
            (frame_index.scene(&frame.bodies, terrain, &game), Code::Own(&mut catalog.programs));
        for (batch, output) in batch::cut(size, minds, intents, watched, records) {
            let mut tick = BatchContext {
                scene,
                limits,
                shared,
                scratch: &mut worker.scratch,
                output,
                deferred: None,
            };
            batch.run(&mut tick, &mut code, frame.dt, worker.stopwatch.as_mut());
            std::mem::take(&mut output.lines).into_iter().for_each(|line| self.console.push(line));
        }
        self.collect();
    }

    /// Joins what the batches gave, and readies them for the next tick.
    fn collect(&mut self) {
        let (decisions, mut count) = (&mut self.decisions, 0);
        for ((progress, output), start) in
            self.records.iter_mut().zip((0..).step_by(self.config.batch))
        {
            let mut progress = std::mem::take(progress);
            if count < start {
                (0..progress.given)
                    .for_each(|index| decisions.intents.swap(count + index, start + index));
            }
            count += progress.given;
            decisions.canceled.append(&mut progress.stopped.canceled);
            decisions.parked.append(&mut progress.stopped.parked);
            self.requests.append(&mut output.requests);
            output.overruns.clear();
            for RemarkAt { enemy, behavior, site, remark } in output.remarks.drain(..) {
                let program = &self.catalog.programs[behavior as usize];
                let (file, line) = if remark.is_about_the_game() {
                    Default::default()
                } else {
                    program.locate(&site)
                };
                self.console.note_once((remark.topic(), file, line), || {
                    program.blame(site, remark.words()).about(enemy)
                });
            }
        }
        decisions.intents.truncate(count);
    }
}
