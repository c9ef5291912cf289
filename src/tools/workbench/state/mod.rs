//! All that the panels read. Nothing here draws, and only `app` changes it.
//!
//! [`AppState`] is made of parts, most with a file of their own. A method that needs only one part
//! belongs to that part. The methods here advance the game, which concerns several parts at once.
//! Those in `running_game.rs` do the same for a game that runs by itself, and those in `the_past.rs` keep up the tracks and search them.

mod clock;
mod console;
mod fight_values;
mod playback;
mod preferences;
mod running_game;
mod script_facts;
mod script_times;
mod selection;
mod the_past;
mod timeline_view;
mod tuning;
mod view_options;
mod why_not;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use egui::Context;

use super::{
    layout::{LayoutChange, LayoutTile, Pane, Preset},
    source::Source,
    story::{RunIndex, Tracker},
};
use crate::tools::{
    sandbox::{Controls, Sandbox},
    scenario::{DEFAULT_SCENARIO, Project},
    world::{BodyView, Timeline, World},
};
pub(crate) use console::{ConsoleFilter, ConsoleLine, ConsoleLog};
pub(crate) use fight_values::FightValue;
use lurcher::{Diagnostic, MindView, Runtime, live::listings_folder, project::Location};
pub(crate) use playback::{Playback, TimelineCommand};
pub(crate) use preferences::{Overlay, Preferences};
pub(crate) use script_times::BehaviorTotals;
use script_times::ScriptTimes;
pub(crate) use selection::{Selection, TracedChange};
pub(crate) use timeline_view::{Lane, MAX_LANES, TimelineView};
pub(crate) use tuning::{Tuning, value_in_files};
pub(crate) use view_options::{Tip, ViewOptions, toggle};
pub(crate) use why_not::{Hindrance, find_hindrance};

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
    pub preferences: Preferences,
    pub timeline_view: TimelineView,
    /// The past of the bodies that are selected, plotted or in a lane.
    pub tracker: Tracker,
    pub index: RunIndex,
    pub script_times: ScriptTimes,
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
            preferences: Preferences::default(),
            timeline_view: TimelineView::default(),
            tracker: Tracker::default(),
            index: RunIndex::default(),
            script_times: ScriptTimes::default(),
        }
    }

    /// Forgets what applied only to the source that was shown before this one.
    pub fn forget_previous_source(&mut self) {
        self.selection = Selection::default();
        self.tuning.forget_moved_sliders();
        self.workspace.last_script = None;
        self.script_times = ScriptTimes::default();
        self.console.clear();
        self.tracker = Tracker::default();
        self.timeline_view = TimelineView::default();
        self.timeline_view.choose_first_lanes(self.source.world());
        self.view =
            ViewOptions { tried: std::mem::take(&mut self.view.tried), ..ViewOptions::default() };
    }

    /// Returns the preset whose layout the window has.
    pub fn preset(&self) -> Preset {
        if self.view.is_editing_level { Preset::Level } else { self.preferences.preset }
    }

    pub fn layout(&self) -> &LayoutTile {
        self.preferences.layout(self.preset())
    }

    pub fn change_layout(&mut self, change: LayoutChange) {
        self.preferences.layout_mut(self.preset()).apply(change);
    }

    /// Returns whether this is the first scenario, and its tips have not been dismissed.
    pub fn shows_tips(&self) -> bool {
        !self.preferences.has_dismissed_tips
            && self.source.can_edit_scenario()
            && self.source.title() == DEFAULT_SCENARIO
    }

    pub fn shows(&self, overlay: Overlay) -> bool {
        !self.preferences.hidden_overlays.contains(&overlay)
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
        let tracked = self.tracked_bodies();
        self.tracker.choose(&tracked);
        let bodies = self.world().bodies().take(MAX_WATCHED);
        let watched: Vec<_> = bodies.map(|view| view.body.id).chain(tracked).collect();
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
        self.update_past(context);
        self.update_explanation(context);
        self.selection.update_graph(self.source.world_mut());
        if !clock.is_paused && !is_following_game {
            context.request_repaint();
        }
    }

    /// Plays one tick. Returns whether play should go on, rather than pause.
    pub fn step(&mut self, controls: Controls) -> bool {
        let expects_more_ticks = self.expects_more_ticks();
        let times_scripts = self.layout().shows(Pane::Time);
        // A change may restart the history, which the tracker must know before the tick.
        self.record_changes();
        let Self { source, playback, selection, tracker, script_times, .. } = self;
        let Playback { timeline, breakpoints, .. } = playback;
        let world = source.world_mut();

        let traced = breakpoints.enemy_to_trace(selection.body);
        if let Some(id) = traced {
            world.runtime_mut().trace(id);
        }
        let was_past = timeline.is_past(world);
        let observation = tracker.before_tick(world, &timeline.history);
        let stepped = timeline.step(world, controls);
        tracker.after_tick(observation, world, &timeline.history);

        let explanation = traced.and_then(|id| world.runtime_mut().take_explanation(id));
        script_times.add_tick(world.runtime_mut().take_times(times_scripts));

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

        let times_scripts = self.layout().shows(Pane::Time);
        let timeline = &mut self.playback.timeline;
        timeline.catch_up(self.source.world_mut(), Some(Instant::now() + REPLAY_BUDGET));
        if let Some(game) = self.source.running_game_mut() {
            game.show_early_edits(timeline);
        }
        // The times of ticks that were only played again are thrown away.
        self.source.world_mut().runtime_mut().take_times(times_scripts);
        if timeline.progress().is_some() {
            context.request_repaint();
        }
    }

    /// Keeps the Why tab's explanation in step with the tick that is shown.
    fn update_explanation(&mut self, context: &Context) {
        let runtime = self.source.world().runtime();
        if let Some(mind) = self.selection.body.and_then(|id| runtime.inspect(id))
            && let Some(scripts) = runtime.scripts()
        {
            self.selection.script.update(context, scripts, mind.script());
        }

        if !self.playback.clock.is_paused || !self.layout().shows(Pane::Why) {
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
