//! Merges a map into the level that links to it, each time that the level is loaded.

use std::collections::BTreeMap;

use super::{
    convert::convert,
    error::ImportError,
    file_reader::ReadOptions,
    guess::propose,
    name_checks,
    raw::RawLevel,
    read::read,
    resolver::RoleResolver,
    roles::Roles,
    scale::{MapScale, grid_of_terrain},
};
use crate::{
    api::Limits,
    diagnostic::ValidationErrors,
    level::{Level, LevelSource, View},
    project::{LinkedFiles, Location},
};

/// Imports the map that `source` names, and puts its items at the front of each of the level's lists.
///
/// `folder` is that of the level file. The files that were read, and any notes on them, go in `linked`.
pub(in crate::project) fn merge(
    level: &mut Level,
    mut source: LevelSource,
    folder: &Location,
    limits: &Limits,
    linked: &mut LinkedFiles,
) -> Result<(), ImportError> {
    check_scale(&source)?;
    let is_first_version = level.version < 2;
    let options = ReadOptions { with_art: false, find_tiled_project: !is_first_version };
    let raw = read(&source, folder, limits, linked, options)?;
    if is_first_version {
        name_checks::check_names_exist(&raw, &source)?;
    } else {
        name_checks::check_conflicts(&source)?;
    }

    let roles = Roles::listed_in(&source);
    let resolver = RoleResolver::of_level(&raw, level, &source, &roles);
    let scale = MapScale::new(&raw, &source, &resolver);
    let (mut imported, _) = convert(&raw, &resolver, scale, level.view, &level.nodes)
        .map_err(|reason| ImportError::in_map(format!("in {}, {reason}", source.file)))?;
    check_has_terrain(&imported, &raw, &source)?;
    imported.paths.retain(|path| level.paths.iter().all(|own| own.name != path.name));
    if is_first_version {
        imported.spawns.iter_mut().for_each(|spawn| spawn.facing = None);
    }

    let mut notes = ValidationErrors::default();
    note_level_name(&raw, &source, &mut notes);
    note_grid(grid_of_terrain(&raw, &resolver), scale.grid, &source, is_first_version, &mut notes);
    if is_first_version {
        note_other_proposals(&raw, &roles, &resolver, level.view, &mut notes);
    } else {
        name_checks::note_changes(&raw, &source, &roles, &resolver, &mut notes);
    }
    linked.notes = notes;
    source.grid = Some(scale.grid);
    linked.source = Some(source);

    level.imported_counts = BTreeMap::new();
    macro_rules! prepend { ($($list:ident)*) => {$(
        level.imported_counts.insert(stringify!($list), imported.$list.len());
        level.$list.splice(..0, imported.$list);
    )*}; }
    prepend!(walls polygons areas platforms ladders hazards portals nodes spawns bounds paths);
    Ok(())
}

/// Checks the `tile` and the `grid` of a source, where it states them.
///
/// # Errors
/// If `tile` is not from 0.01 to 100 meters, or `grid` is not from 1 to 1,000,000 pixels.
pub fn check_scale(source: &LevelSource) -> Result<(), ImportError> {
    if source.tile.is_some_and(|tile| !(0.01..=100.0).contains(&tile)) {
        let message = "`tile` must be from 0.01 to 100 meters".to_owned();
        return Err(ImportError::new("tile", message, None));
    }
    if source.grid.is_some_and(|grid| !(1.0..=1e6).contains(&grid)) {
        let message = "`grid` must be from 1 to 1,000,000 pixels".to_owned();
        return Err(ImportError::new("grid", message, None));
    }
    Ok(())
}

/// Checks that `level`, which was converted from `raw`, has something to stand on or run into.
///
/// # Errors
/// If it has no wall, polygon or platform. The help offers the names that are likeliest to be solid.
pub fn check_has_terrain(
    level: &Level,
    raw: &RawLevel,
    source: &LevelSource,
) -> Result<(), ImportError> {
    if level.walls.len() + level.polygons.len() + level.platforms.len() > 0 {
        return Ok(());
    }
    let help = name_checks::likely_choices(raw).map(|choices| {
        format!(
            "say what is, with `--solid NAME` or `solid: [\"NAME\"]`, or what is not, with `--floor NAME`; {choices}"
        )
    });
    let message = format!("nothing in {} was found to be solid", source.file);
    Err(ImportError::new("solid", message, help))
}

/// Adds a note if the LDtk level that was found by its `iid` has another name than the source states.
fn note_level_name(raw: &RawLevel, source: &LevelSource, notes: &mut ValidationErrors) {
    if let (Some(stated_name), Some(name), Some(_)) = (&source.level, &raw.name, &source.iid)
        && stated_name != name
    {
        let message =
            format!("the level with this `iid` is called `{name}`, and not `{stated_name}`");
        let help =
            format!("write `level: {name:?}`; or to link `{stated_name}` instead, remove `iid`");
        notes.add("source/level", message, Some(help));
    }
}

/// Adds a note if the level is scaled for another size of tile than the map has. Both grids are in pixels.
fn note_grid(
    actual_grid: f32,
    used_grid: f32,
    source: &LevelSource,
    is_first_version: bool,
    notes: &mut ValidationErrors,
) {
    // A designer who gave `tile` in a level of version 1 has already corrected its scale that way.
    let is_corrected = is_first_version && source.tile.is_some();
    if used_grid != actual_grid && !is_corrected {
        let message = format!(
            "the map's tiles are {actual_grid} pixels, and this level is scaled as if they were {used_grid}"
        );
        let mut help =
            "run `lurcher import` again with --force, which moves your additions with the map"
                .to_owned();
        if !is_first_version {
            help += &format!("; or write `grid: {actual_grid}`, which leaves them at their meters");
        }
        notes.add("source/grid", message, Some(help));
    }
}

/// Adds a note if importing a level of version 1 again would give some of its shapes other roles.
fn note_other_proposals(
    raw: &RawLevel,
    listed_roles: &Roles,
    resolver: &RoleResolver,
    view: View,
    notes: &mut ValidationErrors,
) {
    let proposed = propose(raw, view, listed_roles, &Roles::default());
    let changes = name_checks::changed_roles(raw, resolver, &RoleResolver::new(raw, &proposed));
    if !changes.is_empty() {
        let listed = name_checks::abridged(changes.into_iter());
        let message = format!(
            "this level is version 1, and a new import would take these otherwise: {listed}"
        );
        let help =
            "run `lurcher import` again with --force, which writes every role into this file";
        notes.add("source", message, Some(help.to_owned()));
    }
}
