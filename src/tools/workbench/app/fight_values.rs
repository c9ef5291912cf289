//! Writes the value of a body's slider into the scenario, and that of an attack's into the file of attacks.

use std::collections::BTreeSet;

use ron::{Options, extensions::Extensions, ser::PrettyConfig};
use serde::Serialize;

use crate::tools::{
    sandbox::Entity,
    scenario::Scenario,
    session::Session,
    workbench::{
        code_editor::Buffers,
        level_editor::{self, TextChange, UndoHistory},
        state::{AppState, FightValue},
    },
};
use lurcher::{
    Attack, Attacks,
    project::{Location, Patch},
};

/// The text that a project's first file of attacks starts from.
const NO_ATTACKS: &str = "(\n    version: 1,\n)\n";

/// A value that is in a buffer, and has yet to be saved.
pub(super) struct BufferedValue {
    pub file: Location,
    /// Whether the buffer had unsaved text before the value was written.
    pub had_unsaved_edits: bool,
}

/// Writes a value as it is now into a buffer, and shows that buffer.
pub(super) fn write(
    state: &mut AppState,
    buffers: &mut Buffers,
    undo_history: &mut UndoHistory,
    which: &FightValue,
) -> Result<BufferedValue, String> {
    let session = &state.session;
    let value = which.in_play(&session.sandbox).ok_or("that value has gone")?.to_literal();
    let file = match which {
        FightValue::Body { .. } => session.paths().scenario.clone(),
        FightValue::Attack { .. } => session.paths().attacks(),
    };
    let buffer = buffers.get_or_load(&file);
    let had_unsaved_edits = buffer.is_unsaved();
    if matches!(which, FightValue::Attack { .. }) && buffer.text.is_empty() && !file.is_on_disk() {
        buffer.text = NO_ATTACKS.to_owned();
        buffer.read_error = None;
    }
    let before = buffer.text.clone();

    let patches = match which {
        FightValue::Body { id, name } => {
            level_editor::require_in_play(session, buffers, &file)?;
            let bodies = state.tuning.affected_enemies(&session.sandbox, *id);
            Some(scenario_patches(session.sandbox.scenario(), &bodies, name, &value)?)
        }
        FightValue::Attack { entry, name } => attack_patches(session, &before, entry, name, value),
    };
    let after = patches
        .and_then(|patches| level_editor::patched(&before, &patches))
        .ok_or_else(|| format!("{} has an error", file.label()))?;

    buffers.get_or_load(&file).text.clone_from(&after);
    buffers.open(file.clone(), None);
    if state.session.drafted_files().any(|draft| *draft == file) {
        state.session.set_draft(&file, Some(&after));
    }
    if matches!(which, FightValue::Body { .. }) {
        undo_history.push(TextChange { file: file.clone(), before, after });
    }
    Ok(BufferedValue { file, had_unsaved_edits })
}

/// Returns the patches that set the speed or a field in the scenario's entries for `bodies`.
fn scenario_patches(
    scenario: &Scenario,
    bodies: &[Entity],
    name: &str,
    value: &str,
) -> Result<Vec<Patch>, &'static str> {
    let mut patches = Vec::new();
    for entry in scenario.entries() {
        if bodies.iter().any(|body| body.template.name == entry.name) {
            patches.push(if ["speed", "health", "damage"].contains(&name) {
                Patch::Set(format!("{}/{name}", entry.path), value.to_owned())
            } else {
                Patch::Insert(format!("{}/fields", entry.path), name.to_owned(), value.to_owned())
            });
        }
    }
    if patches.is_empty() {
        return Err("a script spawned this enemy, so the scenario has no entry for it");
    }
    Ok(patches)
}

/// Returns the patches that set a number of the attack or the projectile called `entry` in the file's `text`. A
/// built-in entry is first copied into the file, with the projectile that it fires.
/// Returns `None` if the text has an error.
fn attack_patches(
    session: &Session,
    text: &str,
    entry: &str,
    name: &str,
    value: String,
) -> Option<Vec<Patch>> {
    let own = Attacks::parse(text).ok()?;
    let in_play = session.sandbox.runtime.vocabulary().attacks().joined_with(&Attacks::built_in());

    let attack = in_play.attack(entry).filter(|_| Attack::NUMBERS.contains(&name));
    let (list, own_names, copy): (_, Vec<_>, _) = match attack {
        Some(attack) => {
            ("attacks", own.attacks.iter().map(|own| &*own.name).collect(), to_ron(attack)?)
        }
        None => (
            "projectiles",
            own.projectiles.iter().map(|own| &*own.name).collect(),
            to_ron(in_play.projectile(entry)?)?,
        ),
    };

    let mut patches = Vec::new();
    let own_index = own_names.iter().position(|own| *own == entry);
    if own_index.is_none() {
        patches.push(Patch::Push(list.to_owned(), copy));
        let guns =
            attack.into_iter().flat_map(|attack| attack.gun.iter().chain(&attack.platformer_gun));
        let fired: BTreeSet<&str> = guns.map(|gun| &*gun.projectile).collect();
        for kind in fired.into_iter().filter(|kind| own.projectile(kind).is_none()) {
            patches.push(Patch::Push("projectiles".to_owned(), to_ron(in_play.projectile(kind)?)?));
        }
    }
    let index = own_index.unwrap_or(own_names.len());
    patches.push(Patch::Set(format!("{list}/{index}/{name}"), value));
    Some(patches)
}

/// Writes an entry on one line.
fn to_ron(entry: &impl Serialize) -> Option<String> {
    let options = Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.to_string_pretty(entry, PrettyConfig::new().depth_limit(0)).ok()
}
