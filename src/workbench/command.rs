//! All that a panel can ask for, and the one place that does it.

use std::path::{Path, PathBuf};

use egui::{Context, ViewportCommand};

use super::{
    Camera, Dialog, Layers, Workbench, keys,
    rewind::{self, Rewind},
    watchman::Watchman,
};
use crate::{
    BodyId,
    inspector::Edit,
    lab::{Options, Session, Timeline},
    project::{Location, Project, Setup},
    runtime::Order,
    sandbox::Change,
};

#[derive(Debug)]
pub(super) enum Command {
    TogglePause,
    Step,
    Speed(f64),
    Rewind(Rewind),
    PauseWhen(Watchman),
    /// Show Why, or else the console.
    ShowWhy(bool),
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
    Send(crate::Event),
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
            Command::ShowWhy(shows_why) => desk.shows_why = shows_why,
            Command::Ask(dialog) => (self.dialog, desk.clock.is_paused) = (Some(dialog), true),
            Command::AskRecording(is_saving) => {
                self.apply(context, Command::Ask(Dialog::recording(is_saving)))
            }
            Command::SaveRecording(path) => {
                let saved = self.save_recording(&path);
                self.answer(saved);
            }
            Command::OpenRecording(path) => {
                let opened = rewind::read(&path, None)
                    .map(|recording| self.show_recording(context, recording));
                self.answer(opened.map_err(|problem| problem.message));
            }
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
            Command::Edit(id, edit) => desk.session.sandbox.change(Change::Runtime(match edit {
                Edit::SetParam(name, value) => Order::Param(id, name, Some(value)),
                Edit::ResetParam(name) => Order::Param(id, name, None),
                Edit::Restart => Order::Restart(id),
            })),
            Command::SetMass(id, mass) => desk.session.sandbox.change(Change::Mass(id, mass)),
            Command::Send(event) => desk.session.sandbox.change(Change::Send(event)),
            Command::Open(file, line) => self.buffers.open(file, line),
            Command::Save => _ = self.save(self.buffers.current().cloned()),
            Command::SaveInto(folder) => self.save_into(context, Path::new(folder.trim())),
            Command::ClearConsole => desk.console.clear(),
            Command::CloseDialog => self.dialog = None,
            Command::SaveAndQuit => {
                self.dialog = None;
                if self.save(self.buffers.unsaved().cloned().collect::<Vec<_>>()) {
                    self.apply(context, Command::Quit);
                }
            }
            Command::Quit => {
                self.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    /// Closes the dialog, or says in it why not.
    fn answer(&mut self, result: Result<(), String>) {
        match result {
            Ok(()) => self.dialog = None,
            Err(why) => self.dialog.iter_mut().for_each(|dialog| dialog.refuse(why.clone())),
        }
    }

    /// Sets up for a session that has just opened.
    pub(super) fn begin(&mut self, context: &Context) {
        self.watch(context);
        self.camera = Camera::default();
        self.desk.selected = None;
        self.buffers.follow_disk();
        let session = &self.desk.session;
        let first = if session.is_recording() {
            session.sources().into_iter().next()
        } else {
            Some(session.setup().scenario.clone())
        };
        first.into_iter().for_each(|file| self.buffers.open(file, None));
        let broken = session.blockers().into_iter().find_map(|problem| session.source_of(&problem));
        let minded = |id: &BodyId| session.sandbox.runtime.inspect(*id).is_some();
        if let Some(first) = session.sandbox.members().iter().map(|one| one.body.id).find(minded) {
            self.select(first);
        }
        if let Some((file, line)) = broken {
            self.buffers.open(file, line);
        }
    }

    fn watch(&mut self, context: &Context) {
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

    /// Says whether all were saved. A built-in file has nowhere to go, so that asks for a folder.
    fn save(&mut self, files: impl IntoIterator<Item = Location>) -> bool {
        let mut all_saved = true;
        for file in files {
            if matches!(file, Location::Held(..)) {
                self.buffers.hold(&file).inspect(|text| self.desk.session.edit_held(&file, text));
            } else if file.on_disk().is_none() {
                self.dialog = Some(Dialog::copy());
                all_saved = false;
            } else if !self.buffers.save(&file) {
                self.buffers.open(file, None);
                all_saved = false;
            }
        }
        self.desk.session.look();
        all_saved
    }

    fn save_into(&mut self, context: &Context, folder: &Path) {
        let project = match Project::copy_built_in(folder) {
            Ok(project) => project,
            Err(error) => {
                self.dialog.iter_mut().for_each(|dialog| dialog.refuse(error.to_string()));
                return;
            }
        };
        let moved = |file: &Location| match file {
            Location::BuiltIn(path) => Location::disk(folder.join(path)),
            _ => file.clone(),
        };
        self.dialog = None;
        self.buffers.relocate(moved);
        if let Some(file) = self.buffers.current().cloned() {
            self.buffers.save(&file);
        }
        let Setup { scenario, scripts } = self.desk.session.setup();
        self.desk.session.relocate(Setup { scenario: moved(scenario), scripts: moved(scripts) });
        self.desk.project = project;
        self.watch(context);
    }
}
