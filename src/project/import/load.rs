//! Takes a map into the level that links to it.

use std::collections::BTreeMap;

use super::{
    ImportError, MapScale, RawLevel, ReadOptions, Resolver, Roles, convert, grid_of_terrain, names,
    propose, read, refusal,
};
use crate::{
    api::Limits,
    diagnostic::{Problem, ValidationErrors},
    level::{Level, LevelSource, View},
    project::{LinkedFiles, Location},
};

/// Puts the parts of the map that `source` names before the level's own. `folder` is the level's.
pub(in crate::project) fn merge(
    level: &mut Level,
    mut source: LevelSource,
    folder: &Location,
    limits: &Limits,
    linked: &mut LinkedFiles,
) -> Result<(), ImportError> {
    check_scale(&source)?;
    let is_first_version = level.version < 2;
    let options = ReadOptions { with_art: false, seeks_project: !is_first_version };
    let raw = read(&source, folder, limits, linked, options)?;
    if is_first_version {
        names::check_given(&raw, &source)?;
    } else {
        names::check_conflicts(&source)?;
    }
    let roles = Roles::listed_in(&source);
    let resolver = Resolver::of_level(&raw, level, &source, &roles);
    let scale = MapScale::new(&raw, &source, &resolver);
    let (theirs, _) = convert(&raw, &resolver, scale, level.view, &level.nodes)
        .map_err(|why| refusal(format!("in {}, {why}", source.file)))?;
    check_has_terrain(&theirs, &raw, &source)?;

    let mut notes = ValidationErrors::default();
    note_level_name(&raw, &source, &mut notes);
    note_grid(grid_of_terrain(&raw, &resolver), scale.grid, &source, is_first_version, &mut notes);
    if is_first_version {
        note_other_proposals(&raw, &roles, &resolver, level.view, &mut notes);
    } else {
        names::note_changes(&raw, &source, &roles, &resolver, &mut notes);
    }
    linked.notes = notes;
    source.grid = Some(scale.grid);
    linked.source = Some(source);

    level.imported = BTreeMap::new();
    macro_rules! prepend { ($($list:ident)*) => {$(
        level.imported.insert(stringify!($list), theirs.$list.len());
        level.$list.splice(..0, theirs.$list);
    )*}; }
    prepend!(walls polygons areas platforms ladders hazards portals nodes spawns bounds);
    Ok(())
}

pub fn check_scale(source: &LevelSource) -> Result<(), ImportError> {
    if source.tile.is_some_and(|tile| !(0.01..=100.0).contains(&tile)) {
        return Err(ImportError {
            field: "tile",
            problem: Problem {
                message: "`tile` must be from 0.01 to 100 meters".to_owned(),
                help: None,
            },
        });
    } else if source.grid.is_some_and(|grid| !(1.0..=1e6).contains(&grid)) {
        return Err(ImportError {
            field: "grid",
            problem: Problem {
                message: "`grid` must be from 1 to 1,000,000 pixels".to_owned(),
                help: None,
            },
        });
    }
    Ok(())
}

/// Refuses a level in which nothing is solid.
pub fn check_has_terrain(
    level: &Level,
    raw: &RawLevel,
    source: &LevelSource,
) -> Result<(), ImportError> {
    if level.walls.len() + level.polygons.len() + level.platforms.len() > 0 {
        return Ok(());
    }
    let help = names::likely_choices(raw).map(|choices| {
        format!(
            "say what is, with `--solid NAME` or `solid: [\"NAME\"]`, or what is not, with `--floor NAME`; {choices}"
        )
    });
    Err(ImportError {
        field: "solid",
        problem: Problem {
            message: format!("nothing in {} was found to be solid", source.file),
            help,
        },
    })
}

fn note_level_name(raw: &RawLevel, source: &LevelSource, notes: &mut ValidationErrors) {
    if let (Some(stated), Some(name), Some(_)) = (&source.level, &raw.name, &source.iid)
        && stated != name
    {
        let message = format!("the level with this `iid` is called `{name}`, and not `{stated}`");
        let help = format!("write `level: {name:?}`; or to link `{stated}` instead, remove `iid`");
        notes.add("source/level", message, Some(help));
    }
}

fn note_grid(
    real: f32,
    used: f32,
    source: &LevelSource,
    is_first_version: bool,
    notes: &mut ValidationErrors,
) {
    // With a `tile`, the designer of a level of version 1 has already put its scale right.
    let is_chosen = is_first_version && source.tile.is_some();
    if used != real && !is_chosen {
        let message = format!(
            "the map's tiles are {real} pixels, and this level is scaled as if they were {used}"
        );
        let mut help =
            "run `lurcher import` again with --force, which moves your additions with the map"
                .to_owned();
        if !is_first_version {
            help += &format!("; or write `grid: {real}`, which leaves them at their meters");
        }
        notes.add("source/grid", message, Some(help));
    }
}

/// Tells what a level of version 1 would gain by being linked anew. `given` are the names that it lists.
fn note_other_proposals(
    raw: &RawLevel,
    given: &Roles,
    resolver: &Resolver,
    view: View,
    notes: &mut ValidationErrors,
) {
    let proposed = propose(raw, view, given, &Roles::default());
    let changes = names::changed_roles(raw, resolver, &Resolver::new(raw, &proposed));
    if !changes.is_empty() {
        let listed = names::abridged(changes.into_iter());
        let message = format!(
            "this level is version 1, and a new import would take these otherwise: {listed}"
        );
        let help =
            "run `lurcher import` again with --force, which writes every role into this file";
        notes.add("source", message, Some(help.to_owned()));
    }
}
