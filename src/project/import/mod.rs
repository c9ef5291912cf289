//! Levels from LDtk and Tiled. Each reader gives a [`Sheet`], and one conversion serves both.

mod convert;
mod element;
mod ldtk;
mod roles;
mod sheet;
mod tiled;
mod tmj;
mod tmx;

use std::{cell::RefCell, collections::BTreeMap, path::Path, sync::Arc};

pub(crate) use convert::Account;
use sheet::Sheet;

use super::{Location, document::Linked, spelling::has_extension};
use crate::model::{Level, Limits, Origin, Unknown};

/// Why an import fails: the field of `source` to blame, the cause, and help.
pub(crate) type Refusal = (&'static str, Unknown);

fn refusal(message: impl Into<String>) -> Refusal {
    ("file", (message.into(), None))
}

/// Reads files, and notes each so that it can be watched.
struct Reader<'a> {
    limits: &'a Limits,
    linked: RefCell<&'a mut Linked>,
}

impl Reader<'_> {
    fn read(&self, file: &Location) -> Result<Arc<str>, String> {
        self.linked
            .borrow_mut()
            .read(file, self.limits)
            .map_err(|why| format!("{}: {why}", file.label()))
    }
}

/// Whether it is named as those editors name their files.
pub(crate) fn is_importable(path: &Path) -> bool {
    has_extension(path, &["ldtk", "tmx", "tmj", "json"])
}

fn sheet(file: &Location, level: Option<&str>, reader: &Reader) -> Result<Sheet, Refusal> {
    let text = reader.read(file).map_err(refusal)?;
    // LDtk projects are JSON, and older ones are named so.
    if text.trim_start().starts_with('{') && text.contains("\"jsonVersion\"") {
        return ldtk::read(file, &text, level, reader);
    }
    if has_extension(file.path(), &["ldtkl"]) {
        return Err(refusal(format!(
            "{} is one level of an LDtk project: import the .ldtk file, with --level",
            file.label()
        )));
    }
    match level {
        Some(name) => {
            Err(("level", (format!("there is no level `{name}`: a Tiled map is one level"), None)))
        }
        None => tiled::read(file, reader).map_err(refusal),
    }
}

/// Puts what `origin` names before the level's own parts. `folder` is the level's.
pub(crate) fn merge(
    level: &mut Level,
    origin: &Origin,
    folder: &Location,
    limits: &Limits,
    linked: &mut Linked,
) -> Result<Account, Refusal> {
    if origin.tile.is_some_and(|tile| !(0.01..=100.0).contains(&tile)) {
        return Err(("tile", ("`tile` must be from 0.01 to 100 meters".to_owned(), None)));
    }
    let reader = Reader { limits, linked: RefCell::new(linked) };
    let sheet = sheet(&folder.join(&origin.file), origin.level.as_deref(), &reader)?;
    let (theirs, account) = convert::convert(sheet, origin, level)?;
    level.imported = BTreeMap::new();
    macro_rules! prepend { ($($list:ident)*) => {$(
        level.imported.insert(stringify!($list), theirs.$list.len());
        level.$list.splice(..0, theirs.$list);
    )*}; }
    prepend!(walls polygons areas platforms ladders hazards portals nodes spawns);
    Ok(account)
}
