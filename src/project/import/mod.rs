//! Levels from LDtk and Tiled.
//!
//! A reader gives a [`RawLevel`], whose shapes have only names. `guess` proposes a role for each name, once, and
//! the level file keeps those. On each load `roles` looks them up, and `convert` makes the level.

mod art;
mod convert;
mod first_version;
mod guess;
mod ldtk;
mod load;
mod markers;
mod names;
mod raw;
mod report;
mod resolver;
mod roles;
mod scale;
mod shape;
mod terrain;
mod tiled;

use std::{path::Path, sync::Arc};

pub use art::{Art, ImageFile, MAX_SPRITES, Region, Sprite};
pub use convert::convert;
pub use guess::propose;
pub(super) use load::merge;
pub use load::{check_has_terrain, check_scale};
pub use names::{changed_roles, check_given};
pub use raw::{LayerKind, Listing, Name, NameKind, RawLayer, RawLevel, ShapeGroup, TileCollider};
pub use report::ImportReport;
pub use resolver::{Decision, Resolver};
pub use roles::Roles;
pub use scale::{MapScale, grid_of_terrain};
pub use shape::Shape;

use super::{LinkedFiles, Location, spelling::has_extension};
pub use crate::level::{LevelSource, Role};
use crate::{api::Limits, diagnostic::Problem};

/// Uses of names and properties in one level. Classes and templates can multiply those of a small file.
const MAX_NAMES: usize = 5_000_000;

/// Why a map cannot be imported.
#[derive(Debug)]
pub struct ImportError {
    /// The field of the level's `source` that is to blame, such as `file`.
    pub field: &'static str,
    /// What is wrong.
    pub problem: Problem,
}

impl ImportError {
    fn new(field: &'static str, message: String, help: Option<String>) -> Self {
        Self { field, problem: Problem { message, help } }
    }
}

fn refusal(message: impl Into<String>) -> ImportError {
    ImportError::new("file", message.into(), None)
}

#[derive(Clone, Copy, Default)]
pub struct ReadOptions {
    pub with_art: bool,
    /// Whether to look for a Tiled project if the source names none.
    pub seeks_project: bool,
}

/// Reads files, and notes each so that it can be watched.
struct Reader<'a> {
    limits: &'a Limits,
    linked: &'a mut LinkedFiles,
    names: usize,
    options: ReadOptions,
}

impl Reader<'_> {
    fn read(&mut self, file: &Location) -> Result<Arc<str>, String> {
        self.linked.read(file, self.limits).map_err(|why| format!("{}: {why}", file.label()))
    }

    fn count_names(&mut self, count: usize) -> Result<(), String> {
        self.names += count;
        if self.names <= MAX_NAMES {
            return Ok(());
        }
        Err(format!("the level is past the limit of {} names", Limits::count_text(MAX_NAMES)))
    }
}

/// Whether it is named as those editors name their files.
pub fn is_importable(path: &Path) -> bool {
    has_extension(path, &["ldtk", "tmx", "tmj", "json", "world"])
}

/// Reads the map that `source` names, with its paths from `folder`.
pub fn read(
    source: &LevelSource,
    folder: &Location,
    limits: &Limits,
    linked: &mut LinkedFiles,
    options: ReadOptions,
) -> Result<RawLevel, ImportError> {
    let (file, mut raw) = (folder.join(&source.file), RawLevel::new(options.with_art));
    let mut reader = Reader { limits, linked, names: 0, options };
    let text = reader.read(&file).map_err(refusal)?;
    let is_json = text.trim_start().starts_with('{');
    let is_other_json = is_json
        && has_extension(file.path(), &["json", "tsj", "tj", "tiled-project"])
        && !text.contains("\"layers\"");
    // LDtk projects are JSON, and older ones are named so.
    if has_extension(file.path(), &["ldtkl"]) {
        let why = "is one level of an LDtk project: import the .ldtk file, with --level";
        return Err(refusal(format!("{} {why}", file.label())));
    } else if has_extension(file.path(), &["ldtk"]) || is_json && text.contains("\"jsonVersion\"") {
        ldtk::read(&file, &text, source, &mut reader, &mut raw)?;
    } else if is_other_json {
        return Err(refusal(format!(
            "{} is neither a Tiled map nor an LDtk project",
            file.label()
        )));
    } else {
        tiled::read(&file, &text, source, folder, &mut reader, &mut raw)?;
    }
    Ok(raw)
}
