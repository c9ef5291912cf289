//! Writes the value of a body's slider into the scenario, and that of an attack's into the file of attacks.

use std::collections::BTreeSet;

use ron::{Options, extensions::Extensions, ser::PrettyConfig};
use serde::Serialize;

use super::params::{self, BufferedValue, NEEDS_SCENARIO};
use crate::tools::{
    session::Session,
    workbench::{
        code_editor::Buffers,
        level_editor::{self, UndoHistory},
        state::{AppState, FightValue},
    },
};
use lurcher::{Attack, Attacks, project::Patch};

/// The text that a project's first file of attacks starts from.
const NO_ATTACKS: &str = "(\n    version: 1,\n)\n";

/// Writes a value as it is now into a buffer, and shows that buffer.
pub(super) fn write(
    state: &mut AppState,
    buffers: &mut Buffers,
    undo_history: &mut UndoHistory,
    which: &FightValue,
) -> Result<BufferedValue, String> {
    let session = state.source.scenario_mut().ok_or(NEEDS_SCENARIO)?;
    let value = which.in_play(&session.sandbox).ok_or("that value has gone")?.to_literal();
    match which {
        FightValue::Body { id, name } => {
            let bodies = state.tuning.affected_entities(&session.sandbox, *id);
            let patches = params::patch_each_entry(session.sandbox.scenario(), &bodies, |path| {
                if ["speed", "health", "damage"].contains(&name.as_str()) {
                    Patch::Set(format!("{path}/{name}"), value.clone())
                } else {
                    Patch::Insert(format!("{path}/fields"), name.clone(), value.clone())
                }
            })?;
            params::patch_scenario(session, buffers, undo_history, &patches)
        }
        FightValue::Attack { entry, name } => {
            let file = session.paths().attacks();
            let buffer = buffers.get_or_load(&file);
            let is_first = buffer.text.is_empty() && !file.is_on_disk();
            let before = if is_first { NO_ATTACKS } else { &buffer.text };
            let after = attack_patches(session, before, entry, name, value)
                .and_then(|patches| level_editor::patched(before, &patches))
                .ok_or_else(|| format!("{} has an error", file.label()))?;
            if is_first {
                buffer.read_error = None;
            }
            Ok(params::put_in_buffer(buffers, file, after))
        }
    }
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
