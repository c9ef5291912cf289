//! Updates a table in an enemy's memory when the script's default for that table has changed.

use std::mem::discriminant;

use crate::api::{Table, Value};

/// The differences between the old and the new default of one table.
#[derive(Default)]
pub(super) struct TablePatch {
    /// What has changed under each key.
    entries: Vec<(Value, EntryPatch)>,
    /// Whether the new default is a list.
    is_list: bool,
    /// This takes the place of `entries` for a list that has gained items other than at its end.
    rewrite: Option<ListRewrite>,
}

enum EntryPatch {
    /// The key is new, and has this default.
    Added(Value),
    /// The key's default is now this value, which has another type.
    Retyped(Value),
    /// The key's default is a table that has changed.
    Nested(TablePatch),
}

/// Replaces a list that still equals its old default.
struct ListRewrite {
    old: Table,
    new: Table,
}

impl TablePatch {
    /// Compares two defaults, and adds to `notes` what the designer should be told. `path` is what a script calls the
    /// table.
    pub fn new(old: &Table, new: &Table, path: &str, notes: &mut Vec<String>) -> Self {
        if is_rewritten_list(old, new) {
            notes.push(format!(
                "the list `{path}` has another default, which goes only to enemies that have not changed theirs"
            ));
            let rewrite = ListRewrite { old: old.clone(), new: new.clone() };
            return Self { rewrite: Some(rewrite), ..Self::default() };
        }

        let mut entries = Vec::new();
        for (key, default) in new.iter() {
            let entry_path = || match key {
                Value::Text(name) => format!("{path}.{name}"),
                _ => format!("{path}[{key}]"),
            };
            let patch = match (old.get(key), default) {
                (None, _) => EntryPatch::Added(default.clone()),
                (Some(Value::Table(old)), Value::Table(new)) if old != new => {
                    EntryPatch::Nested(Self::new(old, new, &entry_path(), notes))
                }
                (Some(old_default), _) if discriminant(old_default) != discriminant(default) => {
                    notes.push(retyped_note(&entry_path(), old_default, default));
                    EntryPatch::Retyped(default.clone())
                }
                _ => continue,
            };
            entries.push((key.clone(), patch));
        }
        Self { entries, is_list: new.is_list(), rewrite: None }
    }

    /// Updates one enemy's table. A value that the script has already put under a new key stays, and a key that the
    /// script has erased stays erased.
    pub fn apply(&self, table: &mut Table) {
        if let Some(rewrite) = &self.rewrite
            && rewrite.old == *table
        {
            table.clone_from(&rewrite.new);
        }

        for (key, patch) in &self.entries {
            let value = match (patch, table.get(key)) {
                // A list that the script has shortened would be left with a gap.
                (EntryPatch::Added(_), None) if self.is_list && !follows_an_item(key, table) => {
                    continue;
                }
                (EntryPatch::Added(default), None) | (EntryPatch::Retyped(default), Some(_)) => {
                    default.clone()
                }
                // The script has made a table of its own under the new key. It gets the entries that it lacks.
                (EntryPatch::Added(Value::Table(default)), Some(Value::Table(current))) => {
                    Self::new(&Table::default(), default, "", &mut Vec::new()).applied_to(current)
                }
                (EntryPatch::Nested(patch), Some(Value::Table(current))) => {
                    patch.applied_to(current)
                }
                _ => continue,
            };
            table.edit(vec![(key.clone(), value)], |value| value);
        }
    }

    /// Returns an updated copy of `table`.
    fn applied_to(&self, table: &Table) -> Value {
        let mut table = table.clone();
        self.apply(&mut table);
        Value::Table(table)
    }
}

/// Returns whether a list has grown in such a way that appending the new list's last items to the old list would give
/// neither of the two.
fn is_rewritten_list(old: &Table, new: &Table) -> bool {
    if !(old.is_list() && new.is_list() && new.iter().len() > old.iter().len()) {
        return false;
    }
    let items = |list: &Table| list.iter().map(|(_, item)| item.clone()).collect::<Vec<_>>();
    let old_items = items(old);
    let new_items = items(new);

    // An item that is a table may only have gained keys, so it counts as moved only if it is now elsewhere in the list.
    old_items.iter().zip(&new_items).any(|(old_item, new_item)| {
        old_item != new_item
            && (!matches!(old_item, Value::Table(_)) || new_items.contains(old_item))
    })
}

/// Returns whether an item can be added to `list` under `key` without leaving a gap before it.
fn follows_an_item(key: &Value, list: &Table) -> bool {
    key.as_number()
        .is_none_or(|index| index == 1.0 || list.get(&Value::Number(index - 1.0)).is_some())
}

/// Returns the note for a part of memory that is reset because its default has another type.
pub(super) fn retyped_note(path: &str, old: &Value, new: &Value) -> String {
    format!(
        "memory `{path}` takes its default, which was a {} and is now a {}",
        old.type_name(),
        new.type_name()
    )
}
