//! Opens, creates and saves a project's files. An error is a reason that the designer will read.

use std::{fs, io::Write, path::Path};

use egui::Context;

use super::params::NEEDS_SCENARIO;
use crate::tools::{
    analysis::capture_test,
    import_setup::ImportOutcome,
    scenario::{Project, ScenarioPaths},
    session::{Session, SessionOptions},
    workbench::{code_editor::Buffers, dialogs::ImportDialog, source::Source, state::AppState},
};
use lurcher::{
    Diagnostic, Scripts, Severity,
    project::{
        Location, is_ron,
        spelling::{has_extension, resolve_path},
    },
};

/// Opens a scenario's file, or the scenario of a project's folder, with the project that it is in.
pub(super) fn open_scenario(path: &Path) -> Result<(Project, Session), String> {
    let scenario = if path.is_dir() {
        Project::at(path)
            .default_scenario_on_disk()
            .ok_or("that folder has no scenario in `content`")?
    } else if !path.is_file() {
        return Err("there is no such file or folder".to_owned());
    } else if !has_extension(path, &["ron"]) {
        return Err("a scenario's name ends in .ron".to_owned());
    } else {
        Location::disk(path)
    };

    let project =
        Project::containing(&scenario).unwrap_or_else(|| Project::at(scenario.parent().path()));
    match Session::open(project.paths_for(scenario), SessionOptions::default()) {
        Ok(session) => Ok((project, session)),
        Err(problems) => Err(problems.into_iter().map(|problem| problem.message).collect()),
    }
}

/// Creates the dialog that imports an LDtk or Tiled file into the open project.
pub(super) fn import_dialog(context: &Context, state: &AppState, map: &Path) -> ImportDialog {
    let root = state.workspace.project.root.on_disk().unwrap_or(Path::new("my-enemies"));
    let folder = Location::disk(resolve_path(root.join("content/levels")));

    // The level in play comes first, so that it is the one offered for an update.
    let in_play = state.source.scenario().and_then(Session::level_file).cloned();
    let listed = folder.list(is_ron).unwrap_or_default().into_iter().map(|name| folder.join(&name));
    let levels = in_play.into_iter().chain(listed);
    let level_files = levels.filter_map(|file| Some(file.on_disk()?.to_owned())).collect();

    ImportDialog::new(context, map, folder.path().to_owned(), level_files)
}

/// Returns the console's notes on an import: its report, and the files that it wrote.
pub(super) fn import_notes(outcome: &ImportOutcome) -> Vec<Diagnostic> {
    let written: Vec<_> = outcome.written.iter().map(|path| Location::disk(path).label()).collect();
    let mut lines = outcome.report.lines();
    lines.push(("wrote".to_owned(), written.join(", ")));

    let note = |(heading, text): (String, String)| Diagnostic::new(Severity::Note, &heading, text);
    lines.into_iter().map(note).collect()
}

/// Returns `name` if every operating system takes it as the name of a file.
fn check_file_name(name: &str) -> Result<&str, &'static str> {
    let is_allowed = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    if name.is_empty() || !name.chars().all(is_allowed) {
        return Err("use letters, digits, - and _");
    }
    Ok(name)
}

/// Writes a file that must not exist yet.
fn write_new_file(path: &Path, text: &str) -> Result<(), String> {
    fs::File::create_new(path)
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(|error| error.to_string())
}

/// Creates a script, and returns its location.
///
/// In the built-in project it is only an unsaved buffer, until the project is copied to a folder.
pub(super) fn create_script(
    state: &mut AppState,
    buffers: &mut Buffers,
    name: &str,
    text: &str,
) -> Result<Location, String> {
    let name = check_file_name(Scripts::name_of(name).unwrap_or(name))?;
    let source = &mut state.source;
    if source.scripts().is_some_and(|scripts| scripts.names().any(|taken| taken == name)) {
        return Err(format!("there is a script {name} already"));
    }

    let file = source.script_location(&format!("{name}.lua"));
    match file.on_disk() {
        Some(path) => write_new_file(path, text)?,
        None => {
            let buffer = buffers.get_or_load(&file);
            buffer.text = text.to_owned();
            buffer.read_error = None;
        }
    }

    source.reload_now();
    state.workspace.last_script = Some(name.to_owned());
    Ok(file)
}

/// Writes a test scenario that repeats the loop, or else the play up to the tick that is shown.
/// Returns its location, which is beside the scenario in play.
pub(super) fn create_test(state: &AppState, name: &str) -> Result<Location, String> {
    let session = state.source.scenario().ok_or(NEEDS_SCENARIO)?;
    let timeline = &state.playback.timeline;
    let ticks = timeline.loop_range.clone().unwrap_or(0..session.sandbox.ticks());
    let text = capture_test(session, timeline, ticks)?;

    let name = check_file_name(name.trim_end_matches(".ron"))?;
    let file = session.paths().scenario.parent().join(&format!("{name}.ron"));
    let path = file
        .on_disk()
        .ok_or("this scenario is built in: change it and save first, which copies the project")?;
    write_new_file(path, &text)?;
    Ok(file)
}

/// The result of saving some files.
pub(super) struct SaveOutcome {
    pub all_saved: bool,
    /// Whether any of the files is built in, and cannot be saved until the project is copied.
    pub needs_folder: bool,
}

/// Saves the buffers of `files`, and reloads the source. A file that fails is shown in the code
/// editor, which says why.
pub(super) fn save(
    source: &mut (dyn Source + 'static),
    buffers: &mut Buffers,
    files: Vec<Location>,
) -> SaveOutcome {
    let mut outcome = SaveOutcome { all_saved: true, needs_folder: false };
    for file in files {
        if matches!(file, Location::InMemory(..)) {
            if let Some(path) = source.script_path(&file).map(str::to_owned)
                && let Some(text) = buffers.mark_saved(&file)
            {
                source.replace_script(&path, text);
            }
        } else if file.on_disk().is_none() {
            outcome.needs_folder = true;
            outcome.all_saved = false;
        } else if !buffers.save(&file) {
            buffers.open(file, None);
            outcome.all_saved = false;
        }
    }

    drop_saved_drafts(source, buffers);
    source.reload_now();
    outcome
}

/// Drops each draft whose buffer has no unsaved text, so that the file plays from disk again.
///
/// A draft is unsaved text that the session plays in place of a file. The level editor makes them.
pub(super) fn drop_saved_drafts(source: &mut (dyn Source + 'static), buffers: &mut Buffers) {
    let Some(session) = source.scenario_mut() else { return };
    let drafted: Vec<_> = session.drafted_files().cloned().collect();
    for file in drafted {
        if !buffers.get_or_load(&file).is_unsaved() {
            session.set_draft(&file, None);
        }
    }
}

/// Copies the built-in project to `folder`, and points the buffers and the session at the copy.
/// The file that is shown and any drafts are saved there.
pub(super) fn move_to_folder(
    state: &mut AppState,
    buffers: &mut Buffers,
    folder: &Path,
) -> Result<(), String> {
    let session = state.source.scenario_mut().ok_or(NEEDS_SCENARIO)?;
    let project = Project::copy_built_in(folder).map_err(|error| format!("Not copied: {error}"))?;
    let moved = |file: &Location| match file {
        Location::BuiltIn(path) => Location::disk(folder.join(path)),
        _ => file.clone(),
    };

    buffers.relocate(moved);
    let drafted = session.drafted_files().map(moved);
    let to_save: Vec<_> = buffers.current().cloned().into_iter().chain(drafted).collect();
    for file in to_save {
        buffers.save(&file);
    }

    let ScenarioPaths { scenario, scripts } = session.paths();
    session.relocate(ScenarioPaths { scenario: moved(scenario), scripts: moved(scripts) });
    state.workspace.project = project;
    Ok(())
}
