//! Reads a Tiled map, or a world of maps.
//!
//! `format` has the structures of Tiled's JSON, and `xml` fills in the same ones from its XML. `world` lists the
//! maps of a world. For each map, `loader` opens the tilesets and templates, and `layers` turns the layers into
//! shapes with names. To do so it uses `cells` for tile data, `tileset` for where a tile is drawn, `outline` for
//! the shapes of objects, and `properties` for classes and custom properties.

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
    error::ImportError,
    file_reader::MapFileReader,
    raw::{LayerKind, RawLevel, weight_of_names},
    shape::bounds_of,
};
use crate::{
    diagnostic::suggest_and_list,
    level::LevelSource,
    project::{Location, spelling::has_extension},
};
use cells::CellUnpacker;
use layers::{LayerStyle, TiledMapReader};
use loader::TiledLoader;
use properties::ProjectTypes;

/// Fills in `raw` from the map or world at `file`, whose content is `text`.
/// The paths of `source` are relative to `folder`.
pub(super) fn read(
    file: &Location,
    text: &str,
    source: &LevelSource,
    folder: &Location,
    reader: &mut MapFileReader,
    raw: &mut RawLevel,
) -> Result<(), ImportError> {
    let maps = chosen_maps(file, text, source.level.as_deref(), raw)?;
    raw.project = match &source.project {
        Some(path) => Some(folder.join(path)),
        None if reader.options.find_tiled_project => properties::find_project(file),
        None => None,
    };
    let types = match &raw.project {
        Some(project) => read_project(project, reader)
            .map_err(|reason| ImportError::new("project", reason, None))?,
        None => ProjectTypes::default(),
    };

    let mut unpacker = CellUnpacker::new(reader.limits);
    let mut loader = TiledLoader::new(reader, types);
    let mut lower_lefts = Vec::new();
    for (map, position) in &maps {
        let lower_left = add_map(map, *position, &mut loader, &mut unpacker, raw);
        lower_lefts.push(lower_left.map_err(ImportError::in_map)?);
    }

    // In pixels y is down, so the lowest corner has the greatest y.
    let outermost = |a: Vec2, b: Vec2| vec2(a.x.min(b.x), a.y.max(b.y));
    raw.lower_left = lower_lefts.into_iter().reduce(outermost).unwrap_or_default();
    Ok(())
}

/// Returns the maps to read, each with its upper left corner. A world gives all of its maps, unless `level` names one.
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
                Err(ImportError::new("level", message, None))
            }
        };
    }

    let mut maps = world::maps(file, text)
        .map_err(|reason| ImportError::in_map(format!("{}: {reason}", file.label())))?;
    raw.level_names = maps.iter().map(|map| map.name.clone()).collect();
    if let Some(level) = level {
        let is_chosen = |name: &String| name == level || Location::disk(name).stem() == level;
        let position = raw.level_names.iter().position(is_chosen).ok_or_else(|| {
            let message = format!("{} has no map `{level}`", file.label());
            ImportError::new("level", message, suggest_and_list(level, &raw.level_names))
        })?;
        maps = vec![maps.swap_remove(position)];
        raw.name = Some(maps[0].name.clone());
    }
    Ok(maps.iter().map(|map| (file.parent().join(&map.name), map.position)).collect())
}

/// Reads the classes and enums of a `.tiled-project` file.
fn read_project(project: &Location, reader: &mut MapFileReader) -> Result<ProjectTypes, String> {
    let parsed = serde_json::from_str(&reader.read(project)?);
    parsed.map(ProjectTypes::new).map_err(|error| {
        format!("{}: it is not a project as Tiled writes it: {error}", project.label())
    })
}

/// Adds one map whose upper left corner is at `position`, and returns its lower left corner.
fn add_map(
    file: &Location,
    position: Vec2,
    loader: &mut TiledLoader,
    unpacker: &mut CellUnpacker,
    raw: &mut RawLevel,
) -> Result<Vec2, String> {
    let map: format::TiledMap = loader.parse(file, "map", xml::map)?;
    let in_file = |reason: String| format!("{}: {reason}", file.label());
    let cell = uvec2(map.tilewidth, map.tileheight).as_vec2();
    if !["orthogonal", ""].contains(&map.orientation.as_str()) {
        let kind = &map.orientation;
        return Err(in_file(format!(
            "the map is {kind}, and only orthogonal maps can be imported"
        )));
    }
    if cell.min_element() == 0.0 {
        return Err(in_file("its tiles have no size".to_owned()));
    }

    let map_index = raw.extents.len();
    let first_group = raw.groups.len();
    let folder = file.parent();
    if map_index == 0 {
        raw.stated_grid = cell.x;
    }
    let tilesets = loader.tilesets(map.tilesets, &folder).map_err(in_file)?;
    let declared = tilesets.declared_names();
    loader
        .count_names(declared.iter().map(|names| weight_of_names(names)).sum())
        .map_err(in_file)?;

    let mut reader = TiledMapReader { loader, unpacker, raw, tilesets, folder, cell, map_index };
    reader.add_layers(&map.layers, LayerStyle::at(position)).map_err(in_file)?;

    let size = uvec2(map.width, map.height).as_vec2() * cell;
    let mut extent = (position, position + size);
    if map.infinite {
        // An infinite map ends where its tiles and objects do, whatever size it states.
        let fixed =
            raw.groups[first_group..].iter().filter(|group| !raw.layers[group.layer].has_parallax);
        extent = bounds_of(fixed.flat_map(|group| &group.outlines)).unwrap_or(extent);
    }
    raw.extents.push(extent);
    raw.declare(LayerKind::Tiles, declared);
    Ok(position + vec2(0.0, size.y))
}
