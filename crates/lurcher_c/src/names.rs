//! Names as small numbers, so that a frame holds no text. One table serves every runtime.

use std::{
    collections::BTreeMap,
    ffi::{CStr, CString},
    mem::MaybeUninit,
    sync::{Arc, PoisonError, RwLock, RwLockReadGuard},
};

use crate::{
    pointers::{Text, required},
    status::{Failure, LURCHER_REFUSED, LurcherStatus, Result, status_of},
};

/// The most names that a game may make. None is ever freed.
const MAX_NAMES: usize = 1_000_000;

/// A tag, or the name of a field, an event, an action or the like, from `lurcher_intern`. The same text always has the same
/// number within one process, so compare names with `==`. Do not store one in a file. 0 is no name.
pub type LurcherName = u32;

struct NameTable {
    by_text: BTreeMap<Arc<str>, LurcherName>,
    /// The text of each name, starting with name 1.
    texts: Vec<(Arc<str>, CString)>,
}

static NAMES: RwLock<NameTable> =
    RwLock::new(NameTable { by_text: BTreeMap::new(), texts: Vec::new() });

fn names() -> RwLockReadGuard<'static, NameTable> {
    NAMES.read().unwrap_or_else(PoisonError::into_inner)
}

impl NameTable {
    fn entry(&self, name: LurcherName) -> Option<&(Arc<str>, CString)> {
        self.texts.get((name as usize).checked_sub(1)?)
    }
}

/// Returns the name for `text`, which is added if it is new.
pub(crate) fn intern(text: &str) -> LurcherName {
    if let Some(name) = names().by_text.get(text) {
        return *name;
    }
    let mut table = NAMES.write().unwrap_or_else(PoisonError::into_inner);
    let NameTable { by_text, texts } = &mut *table;
    let text: Arc<str> = text.into();
    *by_text.entry(text.clone()).or_insert_with(|| {
        let for_c = CString::new(text.replace('\0', "\\0")).unwrap_or_default();
        texts.push((text, for_c));
        texts.len() as LurcherName
    })
}

pub(crate) fn intern_optional(text: Option<&str>) -> LurcherName {
    text.map_or(0, intern)
}

/// Returns the text of a name that the game has given in the field `field`.
pub(crate) fn read_name(name: LurcherName, field: &str) -> Result<Arc<str>> {
    names().entry(name).map(|(text, _)| text.clone()).ok_or_else(|| {
        Failure::bad_argument(format_args!(
            "`{field}` is {name}, which is not a name from `lurcher_intern`"
        ))
    })
}

/// Does the same as [`read_name`], for a field that may be 0.
pub(crate) fn read_optional_name(name: LurcherName, field: &str) -> Result<Option<Arc<str>>> {
    (name != 0).then(|| read_name(name, field)).transpose()
}

/// Gives the name for `text`. Do this once for each name, and not in each frame. It works with no runtime, and in a callback.
/// Names are never freed, and there can be 1,000,000.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_intern(
    text: Text,
    name: Option<&mut MaybeUninit<LurcherName>>,
) -> LurcherStatus {
    status_of(|| {
        let (text, output) = (text.read("text")?, required(name, "name")?);
        let table = names();
        if table.texts.len() >= MAX_NAMES && !table.by_text.contains_key(text) {
            return Err(Failure::new(
                LURCHER_REFUSED,
                "this name is past the limit of 1,000,000 names",
            ));
        }
        drop(table);
        output.write(intern(text));
        Ok(())
    })
}

/// Returns the text of a name, or "" for a number that is no name.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_name_text(name: LurcherName) -> Text {
    let table = names();
    let text: &CStr = table.entry(name).map_or(c"", |(_, text)| text);
    text.into()
}
