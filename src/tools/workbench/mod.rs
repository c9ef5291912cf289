//! The workbench: the window in which a designer plays a scenario or watches a game, and inspects
//! and edits its enemies.
//!
//! One rule shapes it. Each frame, the panels read the [`state::AppState`] and push
//! [`commands::AppCommand`]s, and `app/apply.rs` then applies those commands. A panel changes only
//! what is its own, such as the text in its fields.
//!
//! Each module imports only those below it in this list:
//!
//! - [`app`] owns everything, runs a frame, and applies the commands.
//! - [`dialogs`] are the modal windows, the import dialog among them.
//! - [`panels`] are the toolbar, the timeline, the inspector and most other panes. Its comment says how to add one.
//! - [`level_editor`] edits the level and the scenario with the pointer.
//! - [`code_editor`] edits scripts and other files as text.
//! - [`viewport`] draws the arena: the level and its bodies.
//! - [`input`] reads the keyboard, the mouse as a stick, and gamepads.
//! - [`commands`] lists all that a panel can ask for.
//! - [`state`] holds all that the panels read.
//! - [`story`] works out what has happened in a run, for the timeline and the plots.
//! - [`layout`] is the tree of panes, and lets the designer rearrange it.
//! - [`source`] is what is shown: a scenario, a recording or a running game.
//! - [`labels`], [`widgets`], [`theme`] and [`background`] are small helpers for text, widgets, colors and threads.

mod app;
mod background;
mod code_editor;
mod commands;
mod dialogs;
mod input;
mod labels;
mod layout;
mod level_editor;
mod panels;
mod source;
mod state;
mod story;
#[cfg(test)]
mod tests;
mod theme;
mod viewport;
mod widgets;

use std::path::Path;

use egui::Context;

use super::{
    scenario::{Project, ScenarioPaths},
    session::{Session, SessionOptions},
};
use app::OpenedRecording;
pub(crate) use app::Workbench;
pub(crate) use commands::AppCommand;
use lurcher::{Diagnostic, live::GameListing};
use source::AttachedGame;

/// Why the window is no longer open.
pub(crate) enum WindowExit {
    /// The user closed the window.
    Closed,
    /// The window never opened, for this reason.
    NoDisplay(String),
}

/// What the window shows first, in front of its scenario.
pub(crate) enum FirstView<'a> {
    Scenario,
    /// The gallery, unless there is a project in the working folder.
    GalleryIfNoProject,
    /// The import dialog for this LDtk or Tiled file.
    Import(&'a Path),
}

/// Opens the window on a scenario, and waits for it to close.
pub(crate) fn open(
    paths: ScenarioPaths,
    options: SessionOptions,
    first_view: FirstView,
) -> Result<WindowExit, Vec<Diagnostic>> {
    let project = Project::containing(&paths.scenario).unwrap_or_else(|| Project::at("."));
    let session = Session::open(paths, options)?;
    // A mistake in a file can be fixed in the window, but a mistake on the command line cannot.
    session.check_command_line()?;

    Ok(run(Context::default(), |context| {
        let mut workbench = Workbench::new(context, project, session);
        workbench.start_with(context, first_view);
        workbench
    }))
}

impl Workbench {
    fn start_with(&mut self, context: &Context, first_view: FirstView) {
        let has_project = self.state.workspace.project.root.on_disk().is_some();
        match first_view {
            FirstView::GalleryIfNoProject if !has_project => {
                self.apply(context, AppCommand::ShowGallery(true))
            }
            FirstView::Import(file) => self.apply(context, AppCommand::OpenPath(file.into())),
            _ => {}
        }
    }
}

/// Opens the window on a recording, and waits for it to close.
///
/// With `scripts`, the scripts in that folder replace the recorded ones.
pub(crate) fn open_recording(
    path: &Path,
    scripts: Option<&Path>,
) -> Result<WindowExit, Diagnostic> {
    let recording = OpenedRecording::read(path, scripts)?;
    Ok(run(Context::default(), |context| {
        let mut workbench = Workbench::on_recording(context, recording);
        workbench.state.preferences.add_recent(path);
        workbench
    }))
}

/// Opens the window on a running game, which is listed in `folder`, and waits for it to close.
///
/// `scripts` is the folder of the game's scripts. Without it, the workbench looks for that folder.
pub(crate) fn open_game(
    folder: &Path,
    game: GameListing,
    scripts: Option<&Path>,
) -> Result<WindowExit, Diagnostic> {
    let context = Context::default();
    let (game, timeline) = AttachedGame::open(folder, game, scripts, &context)?;
    Ok(run(context, |context| {
        Workbench::on_source(context, Project::at("."), Box::new(game), timeline)
    }))
}

/// Runs the native window until it closes.
fn run(context: Context, create: impl FnOnce(&Context) -> Workbench) -> WindowExit {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("lurcher")
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([900.0, 520.0]);
    let native = eframe::NativeOptions { viewport, ..Default::default() };
    let result = eframe::run_native_ext(
        "Lurcher",
        native,
        Some(context),
        Box::new(|creation| {
            let mut workbench = create(&creation.egui_ctx);
            creation
                .storage
                .inspect(|storage| workbench.restore_preferences(&creation.egui_ctx, *storage));
            Ok(Box::new(workbench))
        }),
    );

    match result {
        Ok(()) => WindowExit::Closed,
        // winit's own message holds a path into its source code, which is of no use to a designer.
        Err(eframe::Error::WinitEventLoop(_)) => WindowExit::NoDisplay("none answers".to_owned()),
        Err(error) => WindowExit::NoDisplay(error.to_string()),
    }
}
