//! One tick. Every enemy thinks once on the same unchanging frame, and the result is as if they ran in order of id.

use super::{
    Runtime,
    diagnostic_queue::NoteKey,
    error::Error,
    events,
    game_adapter::GameAdapter,
    gang_thinker::GangThinker,
    population::Population,
    program_source::ProgramSource,
    requests::RequestResolver,
    shard::{self, SHARD_SIZE, ShardState},
    units, validate,
    workers::{PARALLEL_THRESHOLD, TickInputs},
};
use crate::{
    api::{BodyId, Decisions, Frame, Game, GameQueries, Intent},
    diagnostic::{Diagnostic, Severity},
    math,
    script::{RemarkAt, ShardContext},
};

impl Runtime {
    /// Runs every enemy whose body is in `frame`. An enemy whose script faults is parked: it gives no intent, and the
    /// fault waits in [`take_diagnostics`](Self::take_diagnostics).
    ///
    /// # Errors
    /// If the frame is malformed or past the limit on bodies. No script runs then.
    pub fn tick(&mut self, frame: &Frame) -> Result<&Decisions, Error> {
        self.tick_with(frame, &mut ())
    }

    /// Does the same as [`tick`](Self::tick), with `game` to answer the scripts' calls and rays.
    ///
    /// # Errors
    /// As for `tick`.
    pub fn tick_with(&mut self, frame: &Frame, game: &mut dyn Game) -> Result<&Decisions, Error> {
        #[cfg(feature = "live")]
        self.take_designer_edits(true);
        let result = self.check_and_run_tick(frame, game);
        #[cfg(feature = "live")]
        if let (Err(error), Some(listening)) = (&result, &self.listening) {
            listening.server.hub.report_refused_frame(error.to_string());
        }
        result.map(|()| &self.decisions)
    }

    fn check_and_run_tick(&mut self, frame: &Frame, game: &mut dyn Game) -> Result<(), Error> {
        let vocabulary = self.catalog.vocabulary();
        let scale = self.config.scale;
        // A frame that is refused must not leave the last tick's spawns and cancellations on offer.
        self.decisions.clear_except_intents();
        self.transitions.clear();
        self.signals.clear();

        // Check the frame, convert it to meters, and index its bodies. Indexing also checks their ids and numbers.
        validate::check_frame(frame, &vocabulary, &self.config.limits)?;
        let mut buffer = std::mem::take(&mut self.converted_frame);
        let frame_in_meters = units::frame_to_meters(frame, scale, &vocabulary, &mut buffer);
        self.frame_index.update(&frame_in_meters.bodies, self.workers.threads())?;
        if self.frame_index.needs_validation {
            validate::check_body_extras(frame, &vocabulary)?;
            validate::check_movements(frame_in_meters)?;
        }

        self.note_if_flushing_to_zero();
        self.run_tick(frame_in_meters, game);

        self.converted_frame = buffer;
        units::decisions_to_game_units(&mut self.decisions, scale, &vocabulary);
        Ok(())
    }

    fn note_if_flushing_to_zero(&mut self) {
        if math::flushes_to_zero() {
            let note = "this thread flushes tiny numbers to zero, so the run may differ from that on other machines";
            let help = "turn the processor's flush-to-zero mode off around each tick";
            let key = NoteKey {
                topic: "flush to zero",
                file: Default::default(),
                line: Default::default(),
            };
            self.diagnostics.note_once(key, || {
                Diagnostic::new(Severity::Note, "frame", note).with_help(help.to_owned())
            });
        }
    }

    /// Runs a frame that has been checked and indexed. The frame and the resulting decisions are in meters.
    fn run_tick(&mut self, frame: &Frame, game: &mut dyn Game) {
        #[cfg(feature = "live")]
        self.begin_live_tick();
        let has_level_changed = self.commit_level_changes();
        self.prepare_long_searches(has_level_changed);
        self.shared.platforms.clone_from(&frame.platforms);
        self.footing.update(frame, &self.terrain, &mut self.shared.footing_mistakes);

        let game = GameAdapter::new(game, self.config.scale, self.is_streaming());
        self.deliver_events(frame, &game);
        if frame.dt > 0.0 {
            self.prepare_shards();
            self.gather_crowd(frame, &game);
            self.gather_observations(frame);
            self.run_shards_in_parallel(frame, game.has_obstacles);
            self.finish_shards_in_order(frame, &game, game.has_obstacles);
            self.merge_shards();
            self.remove_silent_intents();
            self.resolve_requests(frame, &game);
            self.report_failed_links();
        } else {
            // The game is paused. The events wait in the minds for the next tick that takes time.
            self.decisions.clear();
        }

        self.record_tick(frame, game.into_answers());
    }

    fn deliver_events(&mut self, frame: &Frame, game: &dyn GameQueries) {
        let mut population = Population {
            scene: self.frame_index.scene(&frame.bodies, &self.terrain, &game),
            catalog: &self.catalog,
            minds: &mut self.minds,
            signals: &mut self.signals,
        };
        events::deliver_frame(frame, &mut population, &mut self.diagnostics);
    }

    /// Clears what the last tick left behind, and makes room for an intent from every mind.
    fn prepare_shards(&mut self) {
        for (id, capture) in &mut self.watched {
            // An enemy that does not think in every tick keeps the marks of its last thought.
            let mind = self.minds.get(*id);
            let may_skip = mind.is_some_and(|mind| mind.schedule.is_some() && mind.fault.is_none());
            if !may_skip {
                capture.clear();
            }
        }
        for nav_cache in self.workers.nav_caches() {
            nav_cache.begin_tick();
        }
        self.shared.params.clone_from(&self.catalog.params);

        let mind_count = self.minds.len();
        self.decisions.intents.resize_with(mind_count, || (BodyId(0), Intent::default()));
        self.shard_states.resize_with(mind_count.div_ceil(SHARD_SIZE), ShardState::default);
    }

    /// Has the worker threads take each shard as far as it can go without the game. With few minds, or with only one
    /// thread, this does nothing.
    fn run_shards_in_parallel(&mut self, frame: &Frame, has_obstacles: bool) {
        if self.minds.len() <= PARALLEL_THRESHOLD {
            return;
        }
        let inputs = TickInputs {
            frame,
            frame_index: &self.frame_index,
            terrain: &self.terrain,
            limits: &self.config.limits,
            shared: &self.shared,
            programs: &self.catalog.programs,
            has_obstacles,
            executor: self.config.executor,
        };
        let shards = shard::split(
            self.minds.as_mut_slice(),
            &mut self.decisions.intents,
            &mut self.watched,
            &mut self.shard_states,
        );
        self.workers.run(inputs, shards);
    }

    /// Runs whatever is left of each shard on the calling thread, in order of id, with the game at hand.
    fn finish_shards_in_order(
        &mut self,
        frame: &Frame,
        game: &dyn GameQueries,
        has_obstacles: bool,
    ) {
        let worker = &mut self.workers.workers[0];
        let scene = self.frame_index.scene(&frame.bodies, &self.terrain, &game);
        let mut programs = ProgramSource::Originals(&mut self.catalog.programs);
        let mut thinker = GangThinker {
            executor: self.config.executor,
            programs: &mut programs,
            times: worker.times.as_mut(),
        };
        let shards = shard::split(
            self.minds.as_mut_slice(),
            &mut self.decisions.intents,
            &mut self.watched,
            &mut self.shard_states,
        );

        for (shard, output) in shards {
            let mut context = ShardContext {
                scene,
                limits: &self.config.limits,
                shared: &self.shared,
                has_obstacles,
                worker: &mut worker.scratch,
                scratch: &mut worker.executor_scratch,
                output,
                deferred: None,
            };
            shard.run(&mut context, &mut thinker, frame.dt);
            for line in std::mem::take(&mut output.lines) {
                self.diagnostics.push(line);
            }
        }
    }

    /// Joins the results of the shards in order, and leaves each shard's state empty for the next tick.
    fn merge_shards(&mut self) {
        let decisions = &mut self.decisions;
        for state in &mut self.shard_states {
            state.progress.next_mind = 0;
            let outcomes = &mut state.progress.outcomes;
            decisions.canceled.append(&mut outcomes.canceled);
            decisions.parked.append(&mut outcomes.parked);
            self.call_totals.batched += std::mem::take(&mut outcomes.batched_calls);
            self.call_totals.in_luau += std::mem::take(&mut outcomes.luau_calls);

            state.output.sort();
            self.requests.append(&mut state.output.requests);
            self.transitions.append(&mut state.output.transitions);
            state.output.overruns.clear();

            for RemarkAt { enemy, behavior, site, remark } in state.output.remarks.drain(..) {
                let program = self.catalog.program(behavior);
                // A remark about the game is given once in all, and any other once for each line of script.
                let (file, line) = if remark.is_about_the_game() {
                    Default::default()
                } else {
                    program.locate(&site)
                };
                let key = NoteKey { topic: remark.topic(), file, line };
                self.diagnostics
                    .note_once(key, || program.blame(site, remark.to_problem()).with_enemy(enemy));
            }
        }
    }

    /// Removes the places of the minds that have given no intent.
    fn remove_silent_intents(&mut self) {
        let mut has_silent = false;
        for state in &mut self.shard_states {
            state.progress.outcomes.silent.sort_unstable();
            has_silent |= !state.progress.outcomes.silent.is_empty();
        }
        if has_silent {
            let silent = self
                .shard_states
                .iter_mut()
                .flat_map(|state| state.progress.outcomes.silent.drain(..));
            let mut silent = silent.peekable();
            self.decisions.intents.retain(|(id, _)| silent.next_if_eq(id).is_none());
        }
    }

    fn resolve_requests(&mut self, frame: &Frame, game: &dyn GameQueries) {
        let mut resolver = RequestResolver {
            population: Population {
                scene: self.frame_index.scene(&frame.bodies, &self.terrain, &game),
                catalog: &self.catalog,
                minds: &mut self.minds,
                signals: &mut self.signals,
            },
            limits: &self.config.limits,
            groups: &mut self.shared.groups,
            long_searches: &mut self.shared.long_searches,
            nav_cache: self.workers.main_nav_cache(),
            decisions: &mut self.decisions,
            diagnostics: &mut self.diagnostics,
        };
        resolver.resolve(&mut self.requests);
    }
}
