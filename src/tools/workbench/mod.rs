//! The window. Panels read the [`Desk`] and push [`Command`]s, which one place applies.

mod arena;
mod art;
mod buffers;
mod camera;
mod cast;
mod clock;
mod command;
mod console;
mod dialog;
mod editor;
mod figures;
mod files;
mod ghosts;
mod import;
mod keys;
mod overlay;
mod plot;
mod rewind;
mod scenery;
mod sketch;
mod states;
mod stick;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod toolbar;
mod trials;
mod tuning;
mod watchman;
mod why;

use std::{path::Path, sync::Arc};

use buffers::Buffers;
use camera::Camera;
use clock::Clock;
use command::Command;
use console::{Console, Tab};
use dialog::Dialog;
use egui::{CentralPanel, Context, Panel, Ui, ViewportCommand};
use overlay::Layers;
use sketch::Sketch;

use super::{
    scenario::{Project, ScenarioPaths},
    session::{Options, Session, Timeline},
};
use lurcher::{
    BodyId, Diagnostic, View,
    introspect::Explanation,
    nav::{Gait, Graph},
    project::Location,
};

/// This many enemies keep their marks, so that one picked during a pause has a diagram.
const WATCHED: usize = 64;

/// How the window's life ended.
pub(crate) enum Ending {
    Closed,
    /// It never opened, for this reason.
    NoDisplay(String),
}

/// Opens the window, and waits for it to close. It first offers to `import` a file.
pub(crate) fn open(
    setup: ScenarioPaths,
    options: Options,
    import: Option<&Path>,
) -> Result<Ending, Vec<Diagnostic>> {
    let project = Project::around(&setup.scenario).unwrap_or_else(|| Project::at("."));
    let session = Session::open(setup, options)?;
    // What is wrong in a file can be mended in the window. What is wrong in the command cannot.
    session.check_command_line()?;
    Ok(run(|context| {
        let mut workbench = Workbench::new(context, project, session);
        import.inspect(|file| workbench.apply(context, Command::OpenPath(file.into())));
        workbench
    }))
}

/// Opens the window on a recording. With `scripts`, they replace its own.
pub(crate) fn open_recording(path: &Path, scripts: Option<&Path>) -> Result<Ending, Diagnostic> {
    let (session, timeline, notes) = rewind::read(path, scripts)?;
    Ok(run(|context| {
        let mut workbench = Workbench::new(context, Project::at("."), session);
        (workbench.desk.timeline, workbench.desk.clock.is_paused) = (timeline, true);
        workbench.desk.console.add(0.0, notes, |_| None);
        workbench
    }))
}

fn run(start: impl FnOnce(&Context) -> Workbench) -> Ending {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("lurcher")
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([900.0, 520.0]);
    let native = eframe::NativeOptions { viewport, ..Default::default() };
    let result = eframe::run_native(
        "Lurcher",
        native,
        Box::new(|creation| Ok(Box::new(start(&creation.egui_ctx)))),
    );
    match result {
        Ok(()) => Ending::Closed,
        // The library's own words hold a path in its source.
        Err(eframe::Error::WinitEventLoop(_)) => Ending::NoDisplay("none answers".to_owned()),
        Err(error) => Ending::NoDisplay(error.to_string()),
    }
}

/// What is open and what is chosen: all that panels read.
pub(crate) struct Desk {
    project: Project,
    scenarios: Vec<Location>,
    session: Session,
    selected: Option<BodyId>,
    pub clock: Clock,
    console: Console,
    layers: Layers,
    timeline: Timeline,
    watchman: watchman::Watchman,
    tab: Tab,
    series: plot::Series,
    /// What the list of bodies is searched for.
    sought: String,
    /// Whether a slider reaches all that share the script.
    tunes_all: bool,
    /// The sliders that have been touched.
    moved: std::collections::BTreeSet<(BodyId, Arc<str>)>,
    /// The script that was last made or placed.
    last_script: Option<String>,
    /// For an enemy, a tick and a revision of the timeline.
    why: Option<((BodyId, u64, u64), Option<Explanation>)>,
    /// For the selected body, in a platformer.
    graph: Option<Arc<Graph>>,
    art: art::LevelArt,
}

pub(crate) struct Workbench {
    pub desk: Desk,
    camera: Camera,
    pub buffers: Buffers,
    dialog: Option<Dialog>,
    /// Present while the level is being edited.
    sketch: Option<Sketch>,
    undo: sketch::Undo,
    tests: trials::Tests,
    sweeps: trials::Sweeps,
    gamepad: stick::Gamepad,
    /// Whether the designer has answered for any unsaved text.
    may_close: bool,
}

impl Workbench {
    pub fn new(context: &Context, project: Project, mut session: Session) -> Self {
        theme::set_up(context);
        let desk = Desk {
            scenarios: Vec::new(),
            timeline: Timeline::new(&mut session.sandbox, Vec::new()),
            watchman: Default::default(),
            tab: Tab::Console,
            series: Default::default(),
            sought: String::new(),
            tunes_all: false,
            moved: Default::default(),
            last_script: None,
            why: None,
            project,
            session,
            selected: None,
            clock: Clock::default(),
            console: Console::default(),
            layers: Layers::default(),
            graph: None,
            art: Default::default(),
        };
        let (camera, buffers) = (Camera::default(), Buffers::default());
        let mut workbench = Self {
            desk,
            camera,
            buffers,
            dialog: None,
            sketch: None,
            undo: Default::default(),
            tests: Default::default(),
            sweeps: Default::default(),
            gamepad: stick::Gamepad::new(),
            may_close: false,
        };
        workbench.begin(context);
        workbench
    }

    /// Takes in saves, and plays the ticks that are due.
    fn update(&mut self, context: &Context) {
        if self.desk.session.poll() {
            self.buffers.follow_disk();
        }
        self.follow_drafts();
        let Desk { session, art, console, .. } = &mut self.desk;
        let notes = art.follow(context, session.files().level.as_ref());
        console.add(session.sandbox.seconds(), notes, |_| None);
        let Desk { session, selected, .. } = &mut self.desk;
        let entities = session.sandbox.entities().iter().take(WATCHED);
        let watched: Vec<_> = entities.map(|entity| entity.body.id).chain(*selected).collect();
        session.sandbox.runtime.watch(watched);
        let mut controls = keys::controls(context, self.camera.aim);
        controls.stick = self.camera.stick.unwrap_or(controls.stick);
        self.gamepad.add_to(&mut controls);
        let now = context.input(|input| input.time);
        let mut clock = self.desk.clock;
        clock.run_until(now, || self.desk.step(controls));
        self.desk.clock = clock;
        self.desk.keep_time(context);
        let Desk { session, selected, graph, .. } = &mut self.desk;
        let sandbox = &mut session.sandbox;
        let walker = selected
            .and_then(|id| sandbox.entity(id))
            .filter(|entity| !entity.is_pickup() && !entity.body.flies);
        let gait = walker.map_or_else(Gait::default, |entity| Gait::from(&entity.body));
        *graph = (sandbox.runtime.level().view == View::Platformer)
            .then(|| sandbox.runtime.graph_for(gait));
        if !clock.is_paused {
            context.request_repaint();
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        self.update(&context);
        let mut commands = keys::shortcuts(&context, self.dialog.as_ref());
        let Self { desk, camera, buffers, dialog, sketch, undo, tests, sweeps, .. } = self;
        let width = ui.available_width();
        Panel::top("toolbar").show(ui, |ui| {
            toolbar::show(ui, desk, [camera.follows, sketch.is_some()], &mut commands)
        });
        Panel::bottom("timeline").show(ui, |ui| timeline::show(ui, desk, &mut commands));
        Panel::left("editor")
            .default_size(width * 0.35)
            .size_range(220.0..=(width * 0.6).max(220.0))
            .show(ui, |ui| editor::show(ui, desk, buffers, &mut commands));
        Panel::right("inspector")
            .default_size(300.0)
            .size_range(290.0..=(width * 0.4).max(290.0))
            .show(ui, |ui| match sketch {
                Some(sketch) => sketch::panel(ui, desk, sketch, undo, &mut commands),
                None => cast::show(ui, desk, buffers, &mut commands),
            });
        Panel::bottom("console")
            .resizable(true)
            .default_size(150.0)
            .min_size(if desk.tab == Tab::Sweep { 260.0 } else { 90.0 })
            .show(ui, |ui| console::show(ui, desk, tests, sweeps, &mut commands));
        CentralPanel::no_frame()
            .show(ui, |ui| arena::show(ui, desk, camera, sketch.as_mut(), &mut commands));
        dialog.iter_mut().for_each(|dialog| dialog.show(&context, &mut commands));
        if context.input(|input| input.viewport().close_requested()) && !self.may_close {
            let sliders = self
                .desk
                .unsaved_sliders()
                .into_iter()
                .filter(|_| !self.desk.session.is_recording());
            let sliders = sliders.filter_map(|(id, name, value)| {
                Some(format!("{}.{name} = {value}", self.desk.session.sandbox.entity(id)?.name()))
            });
            let unsaved: Vec<_> =
                self.buffers.unsaved().map(Location::label).chain(sliders).collect();
            if !unsaved.is_empty() {
                context.send_viewport_cmd(ViewportCommand::CancelClose);
                self.dialog = Some(Dialog::Unsaved(unsaved));
            }
        }
        for command in commands {
            self.apply(&context, command);
            self.desk.timeline.note_changes(&mut self.desk.session.sandbox);
        }
    }
}

impl eframe::App for Workbench {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
