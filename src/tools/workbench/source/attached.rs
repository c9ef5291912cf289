//! A running game, as a source.
//!
//! The link plays every tick in the background, and the ticks go into the history already played. The mirror here is
//! only for the tick that is shown. An edit of the present goes to the game, and comes back with a later tick. An edit
//! of the past is a trial on this mirror, until the designer sends it.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use egui::Context;

use super::{
    NO_PHYSICS_CAPTION, Source, commands_for, edit_world,
    game_edits::{SentEdits, add_edit},
    game_files::GameFiles,
};
use crate::tools::{
    attach::{FollowedTick, GameLink, LinkEvent, ScriptFiles},
    mirror::GameMirror,
    world::{Breakpoints, LogEntry, Timeline, World},
};
use lurcher::{
    BodyId, Diagnostic, Scripts, Severity,
    live::{EditReply, GameListing, LiveEdit, LiveRequest},
    project::Location,
};

/// The memory that the history may take. It may take twice that while the designer is looking at the past.
const MAX_HISTORY_BYTES: usize = 512 << 20;

/// A game that still ticks so long after it was asked to pause does not honor the request.
const PAUSE_PATIENCE: Duration = Duration::from_millis(500);

/// The time in each frame that may go to taking in the link's events.
const RECEIVE_BUDGET: Duration = Duration::from_millis(20);

/// How far a request to pause the game has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum GamePause {
    NotAsked,
    Asked(Instant),
    Honored,
    Ignored,
}

pub(crate) struct AttachedGame {
    pub name: String,
    /// The id of the game's process, while it is attached.
    pub pid: Option<u32>,
    link: GameLink,
    mirror: GameMirror,
    pub files: GameFiles,
    /// Whether the game has a script that does not load.
    pub has_broken_scripts: bool,
    pub sent: SentEdits,
    pub pause: GamePause,
    /// Whether the game says that it stands still, which another window may have asked for.
    pub is_game_paused: bool,
    /// Whether the designer is at the present, rather than in the past.
    pub is_at_present: bool,
    /// Whether the tick is shown at which a breakpoint has paused the game. An edit there is meant for the game.
    pub is_at_stop: bool,
    /// When the game's last tick came.
    pub last_tick_at: Instant,
    /// The edits that have been tried in the past.
    tried: Vec<LiveEdit>,
    /// The edits that the game has taken since its last tick.
    early_edits: Vec<LiveEdit>,
    /// How many of those the mirror has been shown.
    early_edits_shown: usize,
    /// Whether the mirror may have been shown any, and so is no longer in a state of the history.
    is_mirror_ahead: bool,
    /// The scripts of the game's last tick.
    last_scripts: Option<Arc<Scripts>>,
    log: Vec<LogEntry>,
}

/// What has come from the game in one frame, that concerns more than the history.
#[derive(Default)]
pub(crate) struct GameNews {
    /// The tick after the one that has hit a breakpoint.
    pub hit: Option<u64>,
    /// Whether a game has been attached, and all of its past has come.
    pub has_caught_up: bool,
}

impl AttachedGame {
    /// Connects to `game`, which is listed in `folder`. `scripts` is the folder of its scripts, if the designer says.
    pub fn open(
        folder: &Path,
        game: GameListing,
        scripts: Option<&Path>,
        context: &Context,
    ) -> Result<(Self, Timeline), Diagnostic> {
        let to_wake = context.clone();
        let mut attached = Self {
            name: game.name.clone(),
            pid: Some(game.pid),
            link: GameLink::open(folder, game, move || to_wake.request_repaint())?,
            mirror: GameMirror::default(),
            files: GameFiles::new(context, scripts),
            has_broken_scripts: false,
            sent: SentEdits::default(),
            pause: GamePause::NotAsked,
            is_at_present: true,
            is_at_stop: false,
            last_tick_at: Instant::now(),
            tried: Vec::new(),
            early_edits: Vec::new(),
            early_edits_shown: 0,
            is_mirror_ahead: false,
            is_game_paused: false,
            last_scripts: None,
            log: Vec::new(),
        };
        let mut timeline = Timeline::new(&mut attached.mirror, Vec::new());
        timeline.edits_are_trials = true;
        Ok((attached, timeline))
    }

    /// Takes in what has come from the game, and adds its ticks to `timeline`.
    pub fn receive(&mut self, timeline: &mut Timeline, context: &Context) -> GameNews {
        timeline.true_history().max_bytes =
            MAX_HISTORY_BYTES * if self.is_at_present { 1 } else { 2 };
        if self.is_at_present {
            // An edit of the past that touched no enemy has started no trial.
            self.tried.clear();
        }
        let mut news = GameNews::default();
        let started = Instant::now();
        while let Ok(event) = self.link.events.try_recv() {
            self.handle(event, timeline, &mut news);
            if started.elapsed() > RECEIVE_BUDGET {
                context.request_repaint();
                break;
            }
        }
        if timeline.cursor(&self.mirror) < timeline.history.ticks().start {
            timeline.reload(&mut self.mirror);
        }
        news
    }

    fn handle(&mut self, event: LinkEvent, timeline: &mut Timeline, news: &mut GameNews) {
        match event {
            LinkEvent::Attached { pid, info } => {
                self.pid = Some(pid);
                self.sent.status = None;
                self.files.set_game(info.working_folder, info.provenance.limits().clone());
                self.note(Severity::Note, format!("attached to process {pid}"), timeline);
            }
            LinkEvent::Tick(tick) => self.add_tick(*tick, timeline, news),
            LinkEvent::RolledBack(first_void) => {
                timeline.true_history().forget_from(first_void);
                if !timeline.is_trial()
                    && self.mirror.ticks().max(timeline.cursor(&self.mirror)) > first_void
                {
                    timeline.reload(&mut self.mirror);
                }
            }
            LinkEvent::CaughtUp(_) => {
                news.has_caught_up = true;
                self.sent.send_sliders_again(&mut self.link);
            }
            LinkEvent::Reply(reply) => self.take_reply(reply),
            LinkEvent::Paused(is_paused) => {
                self.is_game_paused = is_paused;
                if is_paused && self.pause != GamePause::NotAsked {
                    self.pause = GamePause::Honored;
                }
            }
            LinkEvent::Log(entries) => self.log.extend(entries),
            LinkEvent::Detached(reason) => {
                self.pid = None;
                self.is_game_paused = false;
                self.pause = GamePause::NotAsked;
                self.sent.give_up();
                match reason {
                    Some(reason) => self.note(Severity::Error, reason, timeline),
                    None => self.note(
                        Severity::Note,
                        "the game has stopped listening".to_owned(),
                        timeline,
                    ),
                }
            }
        }
    }

    fn add_tick(&mut self, tick: FollowedTick, timeline: &mut Timeline, news: &mut GameNews) {
        // The tick has the early edits too, so the mirror must forget that it has seen them.
        self.early_edits.clear();
        self.early_edits_shown = 0;
        if std::mem::take(&mut self.is_mirror_ahead) && !timeline.is_trial() {
            timeline.reload(&mut self.mirror);
        }
        self.last_tick_at = Instant::now();
        self.has_broken_scripts = tick.has_broken_scripts;
        if let Some(scripts) = tick.scripts
            && !self.last_scripts.as_ref().is_some_and(|last| Arc::ptr_eq(last, &scripts))
        {
            self.last_scripts = Some(scripts.clone());
            self.files.set_running(scripts);
        }

        let history = timeline.true_history();
        let number = history.ticks().end;
        history.append(tick.played);
        if let Some(cause) = tick.divergence {
            history.diverged_at = Some(number);
            timeline.cause_of_divergence = cause;
        }

        match self.pause {
            GamePause::NotAsked if tick.is_hit => {
                self.note_asked_to_pause();
                news.hit = Some(number + 1);
            }
            GamePause::Asked(at) if at.elapsed() > PAUSE_PATIENCE => {
                self.pause = GamePause::Ignored
            }
            _ => {}
        }
    }

    fn take_reply(&mut self, reply: EditReply) {
        let Some(edit) = self.sent.take_reply(&reply) else { return };
        if let LiveEdit::Scripts { files, attacks } = &edit {
            self.files.add_to_running(files, attacks.as_ref());
            self.has_broken_scripts = !reply.refusals.is_empty();
        }
        // A game that refuses some scripts still loads the others.
        if reply.refusals.is_empty() || matches!(edit, LiveEdit::Scripts { .. }) {
            add_edit(&mut self.early_edits, edit);
            self.early_edits_shown = self.early_edits_shown.min(self.early_edits.len() - 1);
        }
        self.log.extend(LogEntry::stamp(reply.refusals, &self.mirror));
    }

    /// Adds a line to the log, at the time of the game's last tick.
    fn note(&mut self, severity: Severity, message: String, timeline: &mut Timeline) {
        let seconds =
            timeline.true_history().entries().next_back().map_or(0.0, |last| last.summary.seconds);
        self.log.push(LogEntry {
            seconds,
            enemy_name: None,
            diagnostic: Diagnostic::new(severity, &self.name, message),
        });
    }

    /// Shows the edits that a paused game has made, which no tick has brought yet.
    pub fn show_early_edits(&mut self, timeline: &Timeline) {
        if timeline.is_past(&self.mirror) || timeline.is_trial() {
            self.early_edits_shown = 0;
        } else if self.is_game_paused {
            for edit in &self.early_edits[self.early_edits_shown..] {
                self.is_mirror_ahead = true;
                for command in commands_for(&self.mirror, edit) {
                    _ = self.mirror.runtime.apply_command(&command);
                }
            }
            self.early_edits_shown = self.early_edits.len();
        }
    }

    /// Has the link watch for `breakpoints`, unless the game has been asked to pause already.
    pub fn watch_for(&self, breakpoints: &Breakpoints, selected: Option<BodyId>) {
        self.link.set_breakpoints(
            (self.pause == GamePause::NotAsked).then(|| (breakpoints.clone(), selected)),
        );
    }

    /// Asks the game to pause, with `Pause` or with `Step`.
    pub fn ask_to_pause(&mut self, request: LiveRequest) {
        self.link.send(request);
        if self.pause == GamePause::NotAsked && self.pid.is_some() {
            self.note_asked_to_pause();
        }
    }

    fn note_asked_to_pause(&mut self) {
        self.pause =
            if self.is_game_paused { GamePause::Honored } else { GamePause::Asked(Instant::now()) };
    }

    pub fn resume(&mut self) {
        self.link.send(LiveRequest::Resume);
        self.pause = GamePause::NotAsked;
    }

    /// Ends the trial of edits in the past, and sends them to the game if `should_send`.
    pub fn end_trial(&mut self, timeline: &mut Timeline, should_send: bool) {
        timeline.end_trial(&mut self.mirror);
        for edit in std::mem::take(&mut self.tried).into_iter().filter(|_| should_send) {
            self.sent.send(&mut self.link, edit);
        }
    }

    /// Sends each file that the game has otherwise, or not at all.
    pub fn send_differing_files(&mut self) {
        if let Some(edit) = self.files.differing.to_edit() {
            self.sent.send(&mut self.link, edit);
        }
    }

    fn take_changed_files(&mut self, changed: Option<ScriptFiles>) {
        if let Some(edit) = changed.and_then(|changed| changed.to_edit()) {
            self.edit(edit);
        }
    }
}

impl Source for AttachedGame {
    fn world(&self) -> &dyn World {
        &self.mirror
    }

    fn world_mut(&mut self) -> &mut dyn World {
        &mut self.mirror
    }

    fn title(&self) -> String {
        self.name.clone()
    }

    fn caption(&self) -> &str {
        match self.mirror.ticks() {
            0 => "The game has not run a tick yet.",
            _ if self.tried.is_empty() => "",
            _ => NO_PHYSICS_CAPTION,
        }
    }

    fn scripts(&self) -> Option<&Scripts> {
        self.files.merged.as_ref()
    }

    fn script_location(&self, path: &str) -> Location {
        self.files.location(path)
    }

    fn editable_files(&self) -> Vec<Location> {
        let paths = self.scripts().into_iter().flat_map(Scripts::paths);
        paths.map(|path| self.files.location(path)).chain(self.files.attacks_file()).collect()
    }

    fn label_of(&self, file: &Location) -> String {
        self.files.label_of(file)
    }

    fn problems(&self) -> Vec<&Diagnostic> {
        self.files.problems().iter().chain(self.mirror.runtime.problems()).collect()
    }

    fn take_log(&mut self) -> Vec<LogEntry> {
        // The link has reported each tick already.
        self.mirror.runtime.discard_diagnostics();
        std::mem::take(&mut self.log)
    }

    fn poll(&mut self) -> bool {
        let changed = self.files.poll();
        let has_changed = changed.is_some();
        self.take_changed_files(changed);
        has_changed
    }

    fn reload_now(&mut self) {
        let changed = self.files.read_again();
        self.take_changed_files(changed);
    }

    fn replace_script(&mut self, path: &str, text: &str) {
        let changed = self.files.replace(path, text);
        self.take_changed_files(Some(changed));
    }

    fn edit(&mut self, edit: LiveEdit) {
        self.is_at_present |= self.is_at_stop;
        if self.is_at_present {
            self.sent.send(&mut self.link, edit);
            return;
        }
        self.sent.status = None;
        edit_world(&mut self.mirror, &edit);
        add_edit(&mut self.tried, edit);
    }

    fn running_game(&self) -> Option<&AttachedGame> {
        Some(self)
    }

    fn running_game_mut(&mut self) -> Option<&mut AttachedGame> {
        Some(self)
    }
}
