//! Reads one level of an LDtk project, from version 0.9 on.
//!
//! `format` has the structures of LDtk's JSON. This file chooses the level, `layers` turns its layers into shapes
//! with names, and `art` collects its sprites.

mod art;
mod format;
mod layers;

use glam::{Vec2, vec2};

use super::{error::ImportError, file_reader::MapFileReader, raw::RawLevel};
use crate::{diagnostic::suggest_and_list, level::LevelSource, project::Location};
use format::{LdtkLevel, LdtkProject, LdtkWorld};

fn parse<T: serde::de::DeserializeOwned>(file: &Location, text: &str) -> Result<T, ImportError> {
    serde_json::from_str(text).map_err(|error| {
        ImportError::in_map(format!("{} is not as LDtk writes it: {error}", file.label()))
    })
}

/// Fills in `raw` from the project at `file`, whose content is `text`.
pub(super) fn read(
    file: &Location,
    text: &str,
    source: &LevelSource,
    reader: &mut MapFileReader,
    raw: &mut RawLevel,
) -> Result<(), ImportError> {
    let LdtkProject { json_version, default_grid_size, defs, levels, worlds } = parse(file, text)?;
    if json_version.split('.').map(|part| part.parse().unwrap_or(0_u32)).lt([0, 9]) {
        return Err(ImportError::in_map(format!(
            "{} is from LDtk {json_version}: save it with 0.9 or later",
            file.label()
        )));
    }

    let mut levels = all_levels(levels, worlds);
    raw.level_names = levels.iter().map(|level| level.identifier.clone()).collect();
    let mut level = levels.swap_remove(choose_level(file, &levels, source, &raw.level_names)?);
    raw.name = Some(level.identifier.clone());
    raw.iid = level.iid.clone();
    if level.layer_instances.is_none()
        && let Some(path) = &level.external_rel_path
    {
        let level_file = file.parent().join(path);
        let text =
            reader.read(&level_file).map_err(|reason| ImportError::new("level", reason, None))?;
        level = parse(&level_file, &text)?;
    }

    let layers = level.layer_instances.as_deref().unwrap_or_default();
    let widest = || layers.iter().map(|layer| layer.width as f32 * layer.grid).fold(0.0, f32::max);
    let size = vec2(level.px_wid.unwrap_or_else(widest), level.px_hei);
    raw.stated_grid = default_grid_size;
    raw.has_grid_per_layer = true;
    raw.lower_left = vec2(0.0, size.y);
    raw.extents = vec![(Vec2::ZERO, size)];

    for (position, layer) in layers.iter().enumerate() {
        // The file has the front layer first.
        layers::add_layer(layer, layers.len() - position, &defs, raw).map_err(|reason| {
            ImportError::in_map(format!(
                "{}: in the layer `{}`, {reason}",
                file.label(),
                layer.name
            ))
        })?;
    }
    layers::declare_names(&defs, raw);
    if let Some(art) = &mut raw.art {
        art::collect(&level, &defs, &file.parent(), art);
    }
    Ok(())
}

/// Returns the project's own levels and then those of its worlds. A name that is already used becomes `world/level`.
fn all_levels(mut levels: Vec<LdtkLevel>, worlds: Vec<LdtkWorld>) -> Vec<LdtkLevel> {
    for world in worlds {
        for mut level in world.levels {
            if levels.iter().any(|other| other.identifier == level.identifier) {
                level.identifier = format!("{}/{}", world.identifier, level.identifier);
            }
            levels.push(level);
        }
    }
    levels
}

/// Returns the index of the level with the source's `iid`, or else with its `level` for a name, or else the first.
fn choose_level(
    file: &Location,
    levels: &[LdtkLevel],
    source: &LevelSource,
    names: &[String],
) -> Result<usize, ImportError> {
    let file = file.label();
    let name = source.level.as_deref();
    if let Some(iid) = &source.iid {
        return levels.iter().position(|level| level.iid.as_ref() == Some(iid)).ok_or_else(|| {
            let message = format!("{file} no longer has the level with the `iid` {iid}");
            let help = suggest_and_list("", names)
                .map(|choices| format!("to link another, remove `iid` and set `level`: {choices}"));
            ImportError::new("iid", message, help)
        });
    }
    names.iter().position(|candidate| name.is_none_or(|name| name == candidate)).ok_or_else(|| {
        let message = match name {
            Some(name) => format!("{file} has no level `{name}`"),
            None => format!("{file} has no levels"),
        };
        ImportError::new("level", message, suggest_and_list(name.unwrap_or_default(), names))
    })
}
