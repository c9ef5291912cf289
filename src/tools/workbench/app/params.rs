//! Writes the value of a slider into the text of a script or a scenario.

use crate::tools::{
    analysis::lint::with_default,
    sandbox::{Entity, Sandbox, SandboxChange},
    scenario::Scenario,
    workbench::{
        code_editor::Buffers,
        commands::SaveTarget,
        level_editor::{self, TextChange, UndoHistory},
        state::AppState,
    },
};
use lurcher::{
    BodyId, Diagnostic, ParamValue, Severity,
    project::{Location, Patch},
    record::RuntimeCommand,
};

/// A param's value that is in a buffer, and has yet to be saved.
pub(super) struct BufferedParam {
    pub file: Location,
    /// Whether the buffer had unsaved text before the value was written.
    pub had_unsaved_edits: bool,
    /// The enemies that the param's slider changes.
    pub enemies: Vec<Entity>,
}

/// Writes the value that an enemy's param has now into a buffer, and shows that buffer.
pub(super) fn write(
    state: &mut AppState,
    buffers: &mut Buffers,
    undo_history: &mut UndoHistory,
    enemy: BodyId,
    name: &str,
    target: SaveTarget,
) -> Result<BufferedParam, String> {
    let session = &state.session;
    let mind = session.sandbox.runtime.inspect(enemy).ok_or("that enemy has gone")?;
    let value = mind.param(name).ok_or("that param has gone")?;
    let enemies = state.tuning.affected_enemies(&session.sandbox, enemy);
    let file = match target {
        SaveTarget::Script => session.script_location(mind.script()),
        SaveTarget::Scenario => session.paths().scenario.clone(),
    };
    if target == SaveTarget::Scenario {
        level_editor::require_in_play(session, buffers, &file)?;
    }

    let buffer = buffers.get_or_load(&file);
    let had_unsaved_edits = buffer.is_unsaved();
    let after = match target {
        SaveTarget::Script => with_default(&buffer.text, name, value).ok_or_else(|| {
            format!("{} has an error, or does not declare `{name}` itself", file.label())
        })?,
        SaveTarget::Scenario => {
            let patches = scenario_patches(session.sandbox.scenario(), &enemies, name, value)?;
            level_editor::patched(&buffer.text, &patches)
                .ok_or_else(|| format!("{} has an error", file.label()))?
        }
    };
    let before = std::mem::replace(&mut buffer.text, after.clone());
    buffers.open(file.clone(), None);

    if state.session.drafted_files().any(|draft| *draft == file) {
        state.session.set_draft(&file, Some(&after));
    }
    match target {
        SaveTarget::Script => warn_if_overridden(state, enemy, name),
        SaveTarget::Scenario => undo_history.push(TextChange { file: file.clone(), before, after }),
    }
    Ok(BufferedParam { file, had_unsaved_edits, enemies })
}

/// Returns the patches that set a param in the scenario's entries for `enemies`.
fn scenario_patches(
    scenario: &Scenario,
    enemies: &[Entity],
    name: &str,
    value: &ParamValue,
) -> Result<Vec<Patch>, &'static str> {
    let mut patches = Vec::new();
    for entry in scenario.entries() {
        if enemies.iter().any(|enemy| enemy.template.name == entry.name) {
            let path = format!("{}/params", entry.path);
            patches.push(Patch::Insert(path, name.to_owned(), value.to_literal()));
        }
    }

    if patches.is_empty() {
        return Err("a script spawned this enemy, so the scenario has no entry for it");
    }
    Ok(patches)
}

/// Says in the console if the scenario gives the enemy a value that hides the script's default.
fn warn_if_overridden(state: &mut AppState, enemy: BodyId, name: &str) {
    let sandbox = &state.session.sandbox;
    if let Some(value) =
        sandbox.entity(enemy).and_then(|entity| sandbox.configured_value(entity, name))
    {
        let note = Diagnostic::new(
            Severity::Note,
            &state.session.paths().scenario.label(),
            format!("this enemy's own `{name}` of {value} outranks the default"),
        );
        state.log(vec![note]);
    }
}

/// Drops the slider's value from each enemy that the scenario gives no value, so that the enemy
/// follows the script's default again.
pub(super) fn follow_default(sandbox: &mut Sandbox, enemies: &[Entity], name: &str) {
    let followers: Vec<_> =
        enemies.iter().filter(|enemy| sandbox.configured_value(enemy, name).is_none()).collect();
    for enemy in followers {
        sandbox.change(SandboxChange::Runtime(RuntimeCommand::Param(
            enemy.body.id,
            name.into(),
            None,
        )));
    }
}
