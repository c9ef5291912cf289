//! All that the panels read. Nothing here draws, and only `app` changes it.
//!
//! [`AppState`] is made of parts, most with a file of their own. A method that needs only one part
//! belongs to that part. The methods here advance the game, which concerns several parts at once.
//! Those in `running_game.rs` do the same for a game that runs by itself.

mod clock;
mod console;
mod fight_values;
mod playback;
mod plots;
mod running_game;
mod selection;
mod tuning;
mod view_options;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use egui::Context;

use super::source::Source;
use crate::tools::{
    sandbox::{Controls, Sandbox},
    scenario::Project,
    world::{BodyView, Timeline, World},
};
pub(crate) use console::{ConsoleFilter, ConsoleLine, ConsoleLog};
pub(crate) use fight_values::FightValue;
use lurcher::{Diagnostic, MindView, Runtime, live::listings_folder, project::Location};
pub(crate) use playback::{Playback, TimelineCommand};
pub(crate) use plots::{Plots, StateTransition};
pub(crate) use selection::Selection;
pub(crate) use tuning::{Tuning, value_in_files};
pub(crate) use view_options::{BottomTab, OverlayLayers, ViewOptions};

/// The most enemies whose debug marks are kept. An enemy that is first selected during a pause needs its marks already.
const MAX_WATCHED: usize = 64;
/// The time in each frame that may go to seeking, and to playing the past again after an edit.
const REPLAY_BUDGET: Duration = Duration::from_millis(12);

/// What is open, what is playing, and what the designer has chosen.
pub(crate) struct AppState {
    pub workspace: Workspace,
    /// The scenario, the recording or the game that is shown.
    pub source: Box<dyn Source>,
    pub playback: Playback,
    pub selection: Selection,
    pub tuning: Tuning,
    pub view: ViewOptions,
    pub console: ConsoleLog,
    pub plots: Plots,
}

/// The project that is open.
pub(crate) struct Workspace {
    pub project: Project,
    /// The project's scenarios, as they were last listed.
    pub scenarios: Vec<Location>,
    /// The script that was last created or placed, which the level editor offers first.
    pub last_script: Option<String>,
    /// The folder in which running games are listed, unless this user has none.
    pub games_folder: Option<PathBuf>,
}

impl Workspace {
    /// Lists the project's scenarios again.
    pub fn refresh_scenarios(&mut self) {
        self.scenarios = self.project.scenarios();
    }
}

impl AppState {
    pub fn new(project: Project, source: Box<dyn Source>, timeline: Timeline) -> Self {
        let games_folder = listings_folder().ok();
        Self {
            workspace: Workspace {
                project,
                scenarios: Vec::new(),
                last_script: None,
                games_folder,
            },
            playback: Playback::new(timeline),
            source,
            selection: Selection::default(),
            tuning: Tuning::default(),
            view: ViewOptions::default(),
            console: ConsoleLog::default(),
            plots: Plots::default(),
        }
    }

    /// Forgets what applied only to the source that was shown before this one.
    pub fn forget_previous_source(&mut self) {
        self.selection = Selection::default();
        self.tuning.forget_moved_sliders();
        self.workspace.last_script = None;
        self.plots = Plots::default();
        self.plots.plotted.insert("speed".to_owned());
    }

    pub fn world(&self) -> &dyn World {
        self.source.world()
    }

    pub fn runtime(&self) -> &Runtime {
        self.world().runtime()
    }

    /// Returns the simulation that moves the bodies, if the world has one.
    pub fn physics(&self) -> Option<&Sandbox> {
        self.world().physics()
    }

    /// Returns the selected body, if it is still in the world.
    pub fn selected_body(&self) -> Option<BodyView<'_>> {
        self.world().body(self.selection.body?)
    }

    /// Returns the mind of the selected body, if it has one.
    pub fn selected_mind(&self) -> Option<MindView<'_>> {
        self.runtime().inspect(self.selection.body?)
    }

    /// Adds the workbench's own messages to the console, stamped with the game's time.
    pub fn log(&mut self, diagnostics: Vec<Diagnostic>) {
        self.console.add(self.world().seconds(), diagnostics);
    }

    /// Has the timeline record the changes that have been made to the world.
    pub fn record_changes(&mut self) {
        self.playback.timeline.record_changes(self.source.world_mut());
    }

    /// Plays the ticks that are due in this frame, and brings all that depends on them up to date.
    pub fn advance(&mut self, context: &Context, controls: Controls) {
        let bodies = self.world().bodies().take(MAX_WATCHED);
        let watched: Vec<_> = bodies.map(|view| view.body.id).chain(self.selection.body).collect();
        self.source.world_mut().runtime_mut().watch(watched);
        self.record_changes();

        // The clock is copied out, since `step` borrows the whole state.
        let is_following_game = self.follow_game(context);
        let mut clock = self.playback.clock;
        if is_following_game {
            clock.rest();
        } else {
            clock.run_until(context.input(|input| input.time), || self.step(controls));
        }
        self.playback.clock = clock;

        self.work_on_timeline(context);
        self.update_explanation(context);
        self.selection.update_graph(self.source.world_mut());
        if !clock.is_paused && !is_following_game {
            context.request_repaint();
        }
    }

    /// Plays one tick. Returns whether play should go on, rather than pause.
    pub fn step(&mut self, controls: Controls) -> bool {
        let expects_more_ticks = self.expects_more_ticks();
        let Self { source, playback, selection, plots, view, .. } = self;
        let Playback { timeline, breakpoints, .. } = playback;
        let world = source.world_mut();

        let traced = breakpoints.enemy_to_trace(selection.body);
        if let Some(id) = traced {
            world.runtime_mut().trace(id);
        }
        let was_past = timeline.is_past(world);
        let stepped = timeline.step(world, controls);

        let explanation = traced.and_then(|id| world.runtime_mut().take_explanation(id));
        plots.sample(world, selection.body);
        plots.script_times.add_tick(world.runtime_mut().take_times(view.tab == BottomTab::Time));

        // Play pauses where the recorded input ends, so that the player is not caught off guard.
        let has_run_out = was_past && !timeline.is_past(world) && timeline.loop_range.is_none();
        let is_hit = breakpoints.is_hit(world.runtime(), selection.body, explanation.as_ref());
        match stepped {
            Ok(has_stepped) => !is_hit && (expects_more_ticks || (has_stepped && !has_run_out)),
            Err(error) => {
                self.log(vec![Diagnostic::error(&self.source.title(), error.to_string())]);
                false
            }
        }
    }

    /// Records any changes in the timeline, and spends part of this frame on seeking and replaying.
    fn work_on_timeline(&mut self, context: &Context) {
        self.record_changes();
        self.console.extend(self.source.take_log());

        let timeline = &mut self.playback.timeline;
        timeline.catch_up(self.source.world_mut(), Some(Instant::now() + REPLAY_BUDGET));
        if let Some(game) = self.source.running_game_mut() {
            game.show_early_edits(timeline);
        }
        // The times of ticks that were only played again are thrown away.
        let world = self.source.world_mut();
        world.runtime_mut().take_times(self.view.tab == BottomTab::Time);
        self.plots.sample(world, self.selection.body);
        if timeline.progress().is_some() {
            context.request_repaint();
        }
    }

    /// Keeps the Why tab's explanation in step with the tick that is shown.
    fn update_explanation(&mut self, context: &Context) {
        if !self.playback.clock.is_paused || self.view.tab != BottomTab::Why {
            self.selection.forget_explanation();
            return;
        }

        // During a seek or a drag the old explanation stays, since a new one replays a tick.
        let world = self.source.world_mut();
        let timeline = &mut self.playback.timeline;
        let is_at_rest = timeline.cursor(world) == world.ticks()
            && !context.input(|input| input.pointer.any_down());
        if is_at_rest {
            self.selection.explain(world, timeline);
        }
    }
}
