//! Reads a Tiled map, or a world of them.

mod cells;
mod format;
mod layers;
mod loader;
mod outline;
mod properties;
mod tileset;
mod world;
mod xml;

use glam::{Vec2, uvec2, vec2};

use super::{
    ImportError, Reader,
    raw::{LayerKind, RawLevel, weight_of},
    refusal,
    shape::bounds_of,
};
use crate::{
    diagnostic::{Problem, one_of},
    level::LevelSource,
    project::{Location, spelling::has_extension},
};
use cells::Unpacker;
use layers::{Inherited, MapReader};
use loader::Loader;
use properties::Types;

/// `folder` is the one that the paths of `source` start from.
pub(super) fn read(
    file: &Location,
    text: &str,
    source: &LevelSource,
    folder: &Location,
    reader: &mut Reader,
    raw: &mut RawLevel,
) -> Result<(), ImportError> {
    let maps = chosen_maps(file, text, source.level.as_deref(), raw)?;
    raw.project = match &source.project {
        Some(path) => Some(folder.join(path)),
        None if reader.options.seeks_project => properties::find_project(file),
        None => None,
    };
    let types = match &raw.project {
        Some(project) => {
            types(project, reader).map_err(|why| ImportError::new("project", why, None))?
        }
        None => Types::default(),
    };
    let mut unpacker = Unpacker::new(reader.limits);
    let mut loader = Loader::new(reader, types);
    let mut lower_lefts = Vec::new();
    for (map, position) in &maps {
        let lower_left = add_map(map, *position, &mut loader, &mut unpacker, raw);
        lower_lefts.push(lower_left.map_err(refusal)?);
    }
    let farther = |a: Vec2, b: Vec2| vec2(a.x.min(b.x), a.y.max(b.y));
    raw.lower_left = lower_lefts.into_iter().reduce(farther).unwrap_or_default();
    Ok(())
}

/// The maps to read, each with its upper left corner. A world gives all of its own, unless `level` names one.
fn chosen_maps(
    file: &Location,
    text: &str,
    level: Option<&str>,
    raw: &mut RawLevel,
) -> Result<Vec<(Location, Vec2)>, ImportError> {
    if !has_extension(file.path(), &["world"]) {
        return match level {
            None => Ok(vec![(file.clone(), Vec2::ZERO)]),
            Some(name) => {
                let message = format!("there is no level `{name}`: a Tiled map is one level");
                Err(ImportError { field: "level", problem: Problem { message, help: None } })
            }
        };
    }
    let mut maps =
        world::maps(file, text).map_err(|why| refusal(format!("{}: {why}", file.label())))?;
    raw.choices = maps.iter().map(|map| map.name.clone()).collect();
    if let Some(level) = level {
        let is_meant = |name: &String| name == level || Location::disk(name).stem() == level;
        let position = raw.choices.iter().position(is_meant).ok_or_else(|| {
            let message = format!("{} has no map `{level}`", file.label());
            ImportError::new("level", message, one_of(level, &raw.choices))
        })?;
        maps = vec![maps.swap_remove(position)];
        raw.name = Some(maps[0].name.clone());
    }
    Ok(maps.iter().map(|map| (file.parent().join(&map.name), map.position)).collect())
}

fn types(project: &Location, reader: &mut Reader) -> Result<Types, String> {
    let parsed = serde_json::from_str(&reader.read(project)?);
    parsed.map(Types::new).map_err(|error| {
        format!("{}: it is not a project as Tiled writes it: {error}", project.label())
    })
}

/// Gives the map's lower left corner.
fn add_map(
    file: &Location,
    position: Vec2,
    loader: &mut Loader,
    unpacker: &mut Unpacker,
    raw: &mut RawLevel,
) -> Result<Vec2, String> {
    let map: format::Map = loader.parse(file, "map", xml::map)?;
    let in_file = |why: String| format!("{}: {why}", file.label());
    let cell = uvec2(map.tilewidth, map.tileheight).as_vec2();
    if !["orthogonal", ""].contains(&map.orientation.as_str()) {
        let kind = &map.orientation;
        return Err(in_file(format!(
            "the map is {kind}, and only orthogonal maps can be imported"
        )));
    } else if cell.min_element() == 0.0 {
        return Err(in_file("its tiles have no size".to_owned()));
    }
    let (number, first_group, folder) = (raw.extents.len(), raw.groups.len(), file.parent());
    if number == 0 {
        raw.stated_grid = cell.x;
    }
    let tilesets = loader.tilesets(map.tilesets, &folder).map_err(in_file)?;
    let tiles = tilesets.0.values().flat_map(|tileset| tileset.tiles.values());
    let declared = tiles.flat_map(|tile| {
        std::iter::once(&tile.names).chain(tile.colliders.iter().map(|(names, _)| names))
    });
    let declared: Vec<_> = declared.filter(|names| !names.is_empty()).cloned().collect();
    loader.count_names(declared.iter().map(|names| weight_of(names)).sum()).map_err(in_file)?;

    let mut reader = MapReader { loader, unpacker, raw, tilesets, folder, cell, number };
    reader.add_layers(&map.layers, Inherited::at(position)).map_err(in_file)?;

    let size = uvec2(map.width, map.height).as_vec2() * cell;
    // An infinite map ends where its tiles and objects do, whatever size it states.
    let placed = raw.groups[first_group..].iter().filter(|one| !raw.layers[one.layer].has_parallax);
    let filled = bounds_of(placed.flat_map(|group| &group.outlines)).filter(|_| map.infinite);
    raw.extents.push(filled.unwrap_or((position, position + size)));
    raw.declare(LayerKind::Tiles, declared);
    Ok(position + vec2(0.0, size.y))
}
