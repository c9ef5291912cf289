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
//! - [`panels`] are the toolbar, the timeline, the inspector and the tabs under the viewport. Its
//!   comment says how to add a panel.
//! - [`level_editor`] edits the level and the scenario with the pointer.
//! - [`code_editor`] edits scripts and other files as text.
//! - [`viewport`] draws the level and its bodies.
//! - [`input`] reads the keyboard, the mouse as a stick, and gamepads.
//! - [`commands`] lists all that a panel can ask for.
//! - [`state`] holds all that the panels read.
//! - [`source`] is what is shown: a scenario, a recording or a running game.
//! - [`theme`] and [`background`] are small helpers for colors and for threads.

mod app;
mod background;
mod code_editor;
mod commands;
mod dialogs;
mod input;
mod level_editor;
mod panels;
mod source;
mod state;
#[cfg(test)]
mod tests;
mod theme;
mod viewport;

use std::path::Path;

use egui::Context;

use super::{
    scenario::{Project, ScenarioPaths},
    session::{Session, SessionOptions},
};
use app::OpenedRecording;
pub(crate) use app::Workbench;
use commands::AppCommand;
use lurcher::{Diagnostic, live::GameListing};
use source::AttachedGame;

/// Why the window is no longer open.
pub(crate) enum WindowExit {
    /// The user closed the window.
    Closed,
    /// The window never opened, for this reason.
    NoDisplay(String),
}

/// Opens the window on a scenario, and waits for it to close.
///
/// With `import`, the window starts in the import dialog for that LDtk or Tiled file.
pub(crate) fn open(
    paths: ScenarioPaths,
    options: SessionOptions,
    import: Option<&Path>,
) -> Result<WindowExit, Vec<Diagnostic>> {
    let project = Project::containing(&paths.scenario).unwrap_or_else(|| Project::at("."));
    let session = Session::open(paths, options)?;
    // A mistake in a file can be fixed in the window, but a mistake on the command line cannot.
    session.check_command_line()?;

    Ok(run(Context::default(), |context| {
        let mut workbench = Workbench::new(context, project, session);
        if let Some(file) = import {
            workbench.apply(context, AppCommand::OpenPath(file.into()));
        }
        workbench
    }))
}

/// Opens the window on a recording, and waits for it to close.
///
/// With `scripts`, the scripts in that folder replace the recorded ones.
pub(crate) fn open_recording(
    path: &Path,
    scripts: Option<&Path>,
) -> Result<WindowExit, Diagnostic> {
    let recording = OpenedRecording::read(path, scripts)?;
    Ok(run(Context::default(), |context| Workbench::on_recording(context, recording)))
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
        Box::new(|creation| Ok(Box::new(create(&creation.egui_ctx)))),
    );

    match result {
        Ok(()) => WindowExit::Closed,
        // winit's own message holds a path into its source code, which is of no use to a designer.
        Err(eframe::Error::WinitEventLoop(_)) => WindowExit::NoDisplay("none answers".to_owned()),
        Err(error) => WindowExit::NoDisplay(error.to_string()),
    }
}
