//! Writes the value of a slider into the text of a script or a scenario.

use crate::tools::{
    analysis::lint::with_default,
    sandbox::Entity,
    scenario::Scenario,
    session::Session,
    workbench::{
        code_editor::Buffers,
        commands::SaveTarget,
        level_editor::{self, TextChange, UndoHistory},
        state::AppState,
    },
};
use lurcher::{
    BodyId, Diagnostic, Severity,
    project::{Location, Patch},
};

/// The reason that something cannot be done to a recording or a running game.
pub(super) const NEEDS_SCENARIO: &str =
    "this needs a scenario: choose one from the list at the top";

/// A value that is in a buffer, and has yet to be saved.
pub(super) struct BufferedValue {
    pub file: Location,
    /// Whether the buffer had unsaved text before the value was written.
    pub had_unsaved_edits: bool,
}

/// Writes the value that an enemy's param has now into a buffer, and shows that buffer.
pub(super) fn write(
    state: &mut AppState,
    buffers: &mut Buffers,
    undo_history: &mut UndoHistory,
    enemy: BodyId,
    name: &str,
    target: SaveTarget,
) -> Result<BufferedValue, String> {
    let mind = state.runtime().inspect(enemy).ok_or("that enemy has gone")?;
    let value = mind.param(name).ok_or("that param has gone")?.clone();

    if target == SaveTarget::Scenario {
        let session = state.source.scenario_mut().ok_or(NEEDS_SCENARIO)?;
        let enemies = state.tuning.affected_entities(&session.sandbox, enemy);
        let patches = patch_each_entry(session.sandbox.scenario(), &enemies, |path| {
            Patch::Insert(format!("{path}/params"), name.to_owned(), value.to_literal())
        })?;
        return patch_scenario(session, buffers, undo_history, &patches);
    }

    let file = state.source.script_location(mind.script());
    let text = with_default(&buffers.get_or_load(&file).text, name, &value).ok_or_else(|| {
        format!("{} has an error, or does not declare `{name}` itself", file.label())
    })?;
    if let Some(own) = state.world().configured_value(enemy, name) {
        let message = format!("this enemy's own `{name}` of {own} outranks the default");
        state.log(vec![Diagnostic::new(Severity::Note, &state.source.title(), message)]);
    }
    Ok(put_in_buffer(buffers, file, text))
}

/// Returns a patch for each of the scenario's entries that `bodies` come from. `patch` is given the entry's path.
pub(super) fn patch_each_entry(
    scenario: &Scenario,
    bodies: &[&Entity],
    patch: impl Fn(&str) -> Patch,
) -> Result<Vec<Patch>, &'static str> {
    let mut entries = scenario.entries();
    entries.retain(|entry| bodies.iter().any(|body| body.template.name == entry.name));
    if entries.is_empty() {
        return Err("a script spawned this enemy, so the scenario has no entry for it");
    }
    Ok(entries.iter().map(|entry| patch(&entry.path)).collect())
}

/// Patches the scenario's buffer, as one step that can be undone.
pub(super) fn patch_scenario(
    session: &mut Session,
    buffers: &mut Buffers,
    undo_history: &mut UndoHistory,
    patches: &[Patch],
) -> Result<BufferedValue, String> {
    let file = session.paths().scenario.clone();
    level_editor::require_in_play(session, buffers, &file)?;
    let before = buffers.get_or_load(&file).text.clone();
    let after = level_editor::patched(&before, patches)
        .ok_or_else(|| format!("{} has an error", file.label()))?;
    if session.drafted_files().any(|draft| *draft == file) {
        session.set_draft(&file, Some(&after));
    }
    undo_history.push(TextChange { file: file.clone(), before, after: after.clone() });
    Ok(put_in_buffer(buffers, file, after))
}

/// Replaces the text of a file's buffer, and shows that buffer.
pub(super) fn put_in_buffer(buffers: &mut Buffers, file: Location, text: String) -> BufferedValue {
    let buffer = buffers.get_or_load(&file);
    let had_unsaved_edits = buffer.is_unsaved();
    buffer.text = text;
    buffers.open(file.clone(), None);
    BufferedValue { file, had_unsaved_edits }
}
