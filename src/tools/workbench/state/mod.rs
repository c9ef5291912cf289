//! All that the panels read. Nothing here draws, and only `app` changes it.
//!
//! [`AppState`] is made of parts, most with a file of their own. A method that needs only one part
//! belongs to that part. The methods here advance the game, which concerns several parts at once.

mod breakpoints;
mod clock;
mod console;
mod fight_values;
mod playback;
mod plots;
mod selection;
mod tuning;
mod view_options;

use std::time::{Duration, Instant};

use egui::Context;

use crate::tools::{
    sandbox::{Controls, Entity},
    scenario::Project,
    session::Session,
};
pub(crate) use breakpoints::{Breakpoints, LineBreakpoint};
pub(crate) use console::{ConsoleFilter, ConsoleLine, ConsoleLog};
pub(crate) use fight_values::FightValue;
use lurcher::{Diagnostic, MindView, project::Location};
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
    /// The scenario or recording that is playing, with its files and its sandbox.
    pub session: Session,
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
}

impl Workspace {
    /// Lists the project's scenarios again.
    pub fn refresh_scenarios(&mut self) {
        self.scenarios = self.project.scenarios();
    }
}

impl AppState {
    pub fn new(project: Project, mut session: Session) -> Self {
        Self {
            workspace: Workspace { project, scenarios: Vec::new(), last_script: None },
            playback: Playback::new(&mut session.sandbox),
            session,
            selection: Selection::default(),
            tuning: Tuning::default(),
            view: ViewOptions::default(),
            console: ConsoleLog::default(),
            plots: Plots::default(),
        }
    }

    /// Forgets what applied only to the scenario that was playing before this one.
    pub fn forget_previous_scenario(&mut self) {
        self.selection = Selection::default();
        self.tuning.forget_moved_sliders();
        self.workspace.last_script = None;
        self.plots = Plots::default();
        self.plots.plotted.insert("speed".to_owned());
    }

    /// Returns the selected body, if it is still in the sandbox.
    pub fn selected_entity(&self) -> Option<&Entity> {
        self.session.sandbox.entity(self.selection.body?)
    }

    /// Returns the mind of the selected body, if it has one.
    pub fn selected_mind(&self) -> Option<MindView<'_>> {
        self.session.sandbox.runtime.inspect(self.selection.body?)
    }

    /// Adds the workbench's own messages to the console, stamped with the game's time.
    pub fn log(&mut self, diagnostics: Vec<Diagnostic>) {
        self.console.add(self.session.sandbox.seconds(), diagnostics);
    }

    /// Plays the ticks that are due in this frame, and brings all that depends on them up to date.
    pub fn advance(&mut self, context: &Context, controls: Controls) {
        let entities = self.session.sandbox.entities().iter().take(MAX_WATCHED);
        let watched: Vec<_> =
            entities.map(|entity| entity.body.id).chain(self.selection.body).collect();
        self.session.sandbox.runtime.watch(watched);

        // The clock is copied out, since `step` borrows the whole state.
        let mut clock = self.playback.clock;
        clock.run_until(context.input(|input| input.time), || self.step(controls));
        self.playback.clock = clock;

        self.work_on_timeline(context);
        self.update_explanation(context);
        self.selection.update_graph(&mut self.session.sandbox);
        if !clock.is_paused {
            context.request_repaint();
        }
    }

    /// Plays one tick. Returns whether play should go on, rather than pause.
    pub fn step(&mut self, controls: Controls) -> bool {
        let Self { session, playback, selection, plots, view, .. } = self;
        let Playback { timeline, breakpoints, .. } = playback;

        // A breakpoint on a line needs to know which lines ran.
        let traced = if breakpoints.line.is_some() { selection.body } else { None };
        if let Some(id) = traced {
            session.sandbox.runtime.trace(id);
        }

        let was_past = timeline.is_past(&session.sandbox);
        let stepped = timeline.step(&mut session.sandbox, controls);
        if let Err(error) = &stepped {
            session.log(error);
        }

        let sandbox = &mut session.sandbox;
        let explanation = traced.and_then(|id| sandbox.runtime.take_explanation(id));
        plots.sample(sandbox, selection.body);
        plots.script_times.add_tick(sandbox.runtime.take_times(view.tab == BottomTab::Time));

        // Play pauses where the recorded input ends, so that the player is not caught off guard.
        let has_run_out = was_past && !timeline.is_past(sandbox) && timeline.loop_range.is_none();
        stepped == Ok(true)
            && !has_run_out
            && !breakpoints.is_hit(sandbox, selection.body, explanation.as_ref())
    }

    /// Records any changes in the timeline, and spends part of this frame on seeking and replaying.
    fn work_on_timeline(&mut self, context: &Context) {
        let timeline = &mut self.playback.timeline;
        timeline.record_changes(&mut self.session.sandbox);
        self.console.take_log(&mut self.session);

        let sandbox = &mut self.session.sandbox;
        timeline.catch_up(sandbox, Some(Instant::now() + REPLAY_BUDGET));
        // The times of ticks that were only played again are thrown away.
        sandbox.runtime.take_times(self.view.tab == BottomTab::Time);
        self.plots.sample(sandbox, self.selection.body);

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
        let sandbox = &mut self.session.sandbox;
        let timeline = &mut self.playback.timeline;
        let is_at_rest = timeline.cursor(sandbox) == sandbox.ticks()
            && !context.input(|input| input.pointer.any_down());
        if is_at_rest {
            self.selection.explain(sandbox, timeline);
        }
    }
}
