//! All that a panel can ask for, and the one place that does it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{Context, ViewportCommand};

use super::{
    Camera, Dialog, Layers, Tab, Workbench,
    console::Filter,
    keys,
    rewind::{self, Rewind},
    sketch::Stroke,
    tuning::Home,
    watchman::Watchman,
};
use crate::tools::{
    analysis::loaded_scenario::{LoadedScenario, Run},
    sandbox::Change,
    session::{Options, Session, Timeline},
};
use lurcher::{
    BodyId, Diagnostic,
    inspector::Edit,
    project::{
        Location,
        spelling::{respelled, respelled_folder},
    },
};

pub(super) enum Command {
    NewTest(String),
    /// Play a run, and open it as a recording: at its end, or else at its start.
    Replay(Box<(LoadedScenario, Run)>, bool),
    TogglePause,
    Step,
    Speed(f64),
    Rewind(Rewind),
    PauseWhen(Watchman),
    ShowTab(Tab),
    Filter(Filter),
    /// Plot this number, or stop.
    Plot(String),
    /// List only the bodies with this in their names or states.
    Seek(String),
    TuneAll(bool),
    /// Write a param's value into a file.
    Keep(BodyId, Arc<str>, Home),
    ToggleFollow,
    ToggleSketch,
    Stroke(Stroke),
    /// Whether to go back, or else forward again.
    Undo(bool),
    /// With its name and its text.
    NewScript(String, &'static str),
    OpenPath(PathBuf),
    /// Write what the import dialog shows, and play it.
    Import,
    Close(Location),
    Ask(Dialog),
    /// Whether to save one, or else to open one.
    AskRecording(bool),
    SaveRecording(PathBuf),
    OpenRecording(PathBuf),
    Restart,
    FitView,
    Show(Layers),
    /// Look for scenarios that are new.
    ListScenarios,
    Play(Location),
    Select(BodyId),
    Edit(BodyId, Edit),
    SetMass(BodyId, f32),
    Send(lurcher::Event),
    /// Show a file in the editor, at a line.
    Open(Location, Option<u32>),
    Save,
    /// Copy the built-in files to this folder, and save there.
    SaveInto(String),
    ClearConsole,
    CloseDialog,
    SaveAndQuit,
    Quit,
}

impl Workbench {
    pub(super) fn apply(&mut self, context: &Context, command: Command) {
        context.request_repaint();
        let desk = &mut self.desk;
        match command {
            Command::TogglePause => desk.clock.is_paused ^= true,
            Command::Step => {
                desk.clock.is_paused = true;
                desk.step(keys::controls(context, None));
            }
            Command::Speed(speed) => desk.clock.speed = speed,
            Command::Rewind(rewind) => desk.rewind(rewind),
            Command::PauseWhen(watchman) => desk.watchman = watchman,
            Command::ShowTab(tab) => desk.tab = tab,
            Command::Filter(filter) => desk.console.filter = filter,
            Command::Plot(name) => {
                _ = desk.series.plotted.remove(&name) || desk.series.plotted.insert(name)
            }
            Command::Seek(sought) => desk.sought = sought,
            Command::TuneAll(tunes_all) => desk.tunes_all = tunes_all,
            Command::Keep(id, name, home) => self.attempt(|this| this.keep(id, &name, home)),
            Command::ToggleFollow => self.camera.follows ^= true,
            Command::ToggleSketch => self.toggle_sketch(),
            Command::Stroke(stroke) => self.attempt(|this| this.stroke(stroke)),
            Command::Undo(is_back) => self.attempt(|this| this.undo(is_back)),
            Command::NewScript(name, text) => self.attempt(|this| this.new_script(&name, text)),
            Command::OpenPath(path) => self.attempt(|this| this.open_path(context, &path)),
            Command::Import => self.import(context),
            Command::NewTest(name) => self.attempt(|this| this.new_test(&name)),
            Command::Replay(run, opens_at_the_end) => {
                self.attempt(|this| this.replay(context, &run, opens_at_the_end))
            }
            Command::Close(file) => self.buffers.close(|open| *open == file),
            Command::Ask(dialog) => (self.dialog, desk.clock.is_paused) = (Some(dialog), true),
            Command::AskRecording(is_saving) => {
                self.apply(context, Command::Ask(Dialog::recording(is_saving)))
            }
            Command::SaveRecording(path) => {
                self.attempt(|this| this.save_recording(&respelled_folder(path)))
            }
            Command::OpenRecording(path) => self.attempt(|this| {
                rewind::read(&respelled(path), None)
                    .map(|recording| this.show_recording(context, recording))
                    .map_err(|problem| problem.message)
            }),
            Command::Restart if desk.session.is_recording() => desk.rewind(Rewind::Seek(0)),
            Command::Restart => {
                desk.session.catch_up_with_files();
                desk.session.sandbox.restart();
            }
            Command::FitView => self.camera = Camera::default(),
            Command::Show(layers) => desk.layers = layers,
            Command::ListScenarios => desk.scenarios = desk.project.scenarios(),
            Command::Play(scenario) => self.play(context, scenario),
            Command::Select(id) => self.select(id),
            Command::Edit(id, edit) => desk.edit(id, edit),
            Command::SetMass(id, mass) => desk.session.sandbox.change(Change::Mass(id, mass)),
            Command::Send(event) => desk.session.sandbox.change(Change::Send(event)),
            Command::Open(file, line) => self.buffers.open(file, line),
            Command::Save if self.sketch.is_some() => {
                _ = self.save(self.buffers.unsaved().cloned().collect::<Vec<_>>())
            }
            Command::Save => {
                let files: Vec<_> = self
                    .buffers
                    .current()
                    .into_iter()
                    .chain(desk.session.drafted())
                    .cloned()
                    .collect();
                self.save(files);
            }
            Command::SaveInto(folder) => self.save_into(context, Path::new(folder.trim())),
            Command::ClearConsole => desk.console.clear(),
            Command::CloseDialog => self.dialog = None,
            Command::SaveAndQuit => {
                self.dialog = None;
                if self.save(self.buffers.unsaved().cloned().collect::<Vec<_>>()) {
                    self.attempt(|this| {
                        let mut sliders = this.desk.unsaved_sliders().into_iter();
                        sliders
                            .try_for_each(|(id, name, _)| this.keep(id, &name, Home::Scenario))?;
                        if this.buffers.unsaved().next().is_none() {
                            this.apply(context, Command::Quit);
                        }
                        Ok(())
                    });
                }
            }
            Command::Quit => {
                self.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    /// Does what may be refused. The reason goes in the dialog that asked, or else in the console.
    pub(super) fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), String>) {
        let asking = self.dialog.take();
        match (work(self), asking) {
            (Ok(()), _) => {}
            (Err(why), Some(dialog)) => self.dialog.insert(dialog).refuse(why),
            (Err(why), None) => {
                self.desk.tab = Tab::Console;
                self.desk.console.add(
                    self.desk.session.sandbox.seconds(),
                    vec![Diagnostic::error("Not done", why)],
                    |_| None,
                );
            }
        }
    }

    /// Sets up for a session that has just opened.
    pub(super) fn begin(&mut self, context: &Context) {
        self.watch(context);
        self.camera = Camera::default();
        (self.desk.selected, self.desk.moved, self.desk.last_script) = Default::default();
        self.buffers.close(|_| true);
        self.buffers.follow_disk();
        (self.sketch, self.undo, self.desk.series) = Default::default();
        self.desk.series.plotted.insert("speed".to_owned());
        let session = &self.desk.session;
        let first = if session.is_recording() {
            session.sources().into_iter().next()
        } else {
            Some(session.setup().scenario.clone())
        };
        first.into_iter().for_each(|file| self.buffers.open(file, None));
        let broken = session.blockers().into_iter().find_map(|problem| session.source_of(&problem));
        let minded = |id: &BodyId| session.sandbox.runtime.inspect(*id).is_some();
        if let Some(first) = session.sandbox.entities().iter().map(|one| one.body.id).find(minded) {
            self.select(first);
        }
        if let Some((file, line)) = broken {
            self.buffers.open(file, line);
        }
    }

    pub(super) fn watch(&mut self, context: &Context) {
        let context = context.clone();
        self.desk.session.watch(move || context.request_repaint());
        self.desk.scenarios = self.desk.project.scenarios();
    }

    fn play(&mut self, context: &Context, scenario: Location) {
        if !self.desk.session.is_recording() {
            self.desk.session.switch_to(scenario);
        } else if let Ok(session) =
            Session::open(self.desk.project.setup(scenario), Options::default())
        {
            self.desk.session = session;
        }
        (self.desk.timeline, self.desk.why) =
            (Timeline::new(&mut self.desk.session.sandbox, Vec::new()), None);
        self.desk.clock.is_paused = false;
        self.begin(context);
    }

    /// The editor follows the selection, unless it is in the middle of an edit.
    fn select(&mut self, id: BodyId) {
        self.desk.selected = Some(id);
        let session = &self.desk.session;
        let is_editing = self.buffers.unsaved().any(|file| Some(file) == self.buffers.current());
        if let Some(mind) = session.sandbox.runtime.inspect(id).filter(|_| !is_editing) {
            let line = mind.fault().and_then(|fault| session.source_of(fault));
            let (file, line) = line.unwrap_or((session.script(mind.script()), None));
            self.buffers.open(file, line);
        }
    }
}
