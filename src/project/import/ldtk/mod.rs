//! Reads one level of an LDtk project, from version 0.9 on.

mod art;
mod format;
mod layers;

use glam::{Vec2, vec2};

use super::{ImportError, Reader, raw::RawLevel, refusal};
use crate::{diagnostic::one_of, level::LevelSource, project::Location};
use format::{Level, Project};

fn parse<T: serde::de::DeserializeOwned>(file: &Location, text: &str) -> Result<T, ImportError> {
    serde_json::from_str(text)
        .map_err(|error| refusal(format!("{} is not as LDtk writes it: {error}", file.label())))
}

pub(super) fn read(
    file: &Location,
    text: &str,
    source: &LevelSource,
    reader: &mut Reader,
    raw: &mut RawLevel,
) -> Result<(), ImportError> {
    let Project { json_version, default_grid_size, defs, mut levels, worlds } = parse(file, text)?;
    if json_version.split('.').map(|part| part.parse().unwrap_or(0_u32)).lt([0, 9]) {
        return Err(refusal(format!(
            "{} is from LDtk {json_version}: save it with 0.9 or later",
            file.label()
        )));
    }
    for world in worlds {
        for mut level in world.levels {
            if levels.iter().any(|other| other.identifier == level.identifier) {
                level.identifier = format!("{}/{}", world.identifier, level.identifier);
            }
            levels.push(level);
        }
    }
    raw.choices = levels.iter().map(|level| level.identifier.clone()).collect();
    let mut level = levels.swap_remove(choose(file, &levels, source, &raw.choices)?);
    (raw.name, raw.iid) = (Some(level.identifier.clone()), level.iid.clone());
    if let Some(path) = level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none())
    {
        let own = file.parent().join(path);
        let text = reader.read(&own).map_err(|why| ImportError::new("level", why, None))?;
        level = parse(&own, &text)?;
    }

    let layers = level.layer_instances.as_deref().unwrap_or_default();
    let widest = || layers.iter().map(|layer| layer.width as f32 * layer.grid).fold(0.0, f32::max);
    let size = vec2(level.px_wid.unwrap_or_else(widest), level.px_hei);
    (raw.stated_grid, raw.has_grid_per_layer) = (default_grid_size, true);
    (raw.lower_left, raw.extents) = (vec2(0.0, size.y), vec![(Vec2::ZERO, size)]);
    for (position, layer) in layers.iter().enumerate() {
        // The file has the front layer first.
        layers::add(layer, layers.len() - position, &defs, raw).map_err(|why| {
            refusal(format!("{}: in the layer `{}`, {why}", file.label(), layer.name))
        })?;
    }
    layers::declare(&defs, raw);
    if let Some(art) = &mut raw.art {
        art::collect(&level, &defs, &file.parent(), art);
    }
    Ok(())
}

/// The position of the level with the source's `iid`, or else with its `level` for a name, or else the first.
fn choose(
    file: &Location,
    levels: &[Level],
    source: &LevelSource,
    names: &[String],
) -> Result<usize, ImportError> {
    let (file, name) = (file.label(), source.level.as_deref());
    if let Some(iid) = &source.iid {
        return levels.iter().position(|level| level.iid.as_ref() == Some(iid)).ok_or_else(|| {
            let message = format!("{file} no longer has the level with the `iid` {iid}");
            let help = one_of("", names)
                .map(|choices| format!("to link another, remove `iid` and set `level`: {choices}"));
            ImportError::new("iid", message, help)
        });
    }
    names.iter().position(|own| name.is_none_or(|name| name == own)).ok_or_else(|| {
        let message = match name {
            Some(name) => format!("{file} has no level `{name}`"),
            None => format!("{file} has no levels"),
        };
        ImportError::new("level", message, one_of(name.unwrap_or_default(), names))
    })
}
