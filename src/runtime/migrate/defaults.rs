//! Brings a table in memory in line with a default that has changed.

use std::mem::discriminant;

use crate::api::{Table, Value};

/// How two defaults of one table differ, by key.
#[derive(Default)]
pub(super) struct Additions {
    entries: Vec<(Value, Addition)>,
    is_list: bool,
    /// The old and the new default of a list that has gained items, and not just at its end.
    rewritten: Option<(Table, Table)>,
}

enum Addition {
    /// The key is new.
    New(Value),
    /// Its default has another type.
    Retyped(Value),
    Within(Additions),
}

impl Additions {
    /// `path` is what a script calls the table. It adds to `notes` what the designer should be told.
    pub fn new(old: &Table, new: &Table, path: &str, notes: &mut Vec<String>) -> Self {
        if is_rewritten(old, new) {
            notes.push(format!("the list `{path}` has another default, which goes only to enemies that have not changed theirs"));
            return Self { rewritten: Some((old.clone(), new.clone())), ..Self::default() };
        }
        let mut entries = Vec::new();
        for (key, default) in new.iter() {
            let path = || match key {
                Value::Text(name) => format!("{path}.{name}"),
                _ => format!("{path}[{key}]"),
            };
            let addition = match (old.get(key), default) {
                (None, _) => Addition::New(default.clone()),
                (Some(Value::Table(old)), Value::Table(new)) if old != new => {
                    Addition::Within(Self::new(old, new, &path(), notes))
                }
                (Some(before), _) if discriminant(before) != discriminant(default) => {
                    notes.push(retyped(&path(), before, default));
                    Addition::Retyped(default.clone())
                }
                _ => continue,
            };
            entries.push((key.clone(), addition));
        }
        Self { entries, is_list: new.is_list(), rewritten: None }
    }

    /// What a script has put under a new key stays. A key that it has erased stays erased.
    pub fn apply(&self, table: &mut Table) {
        if let Some((_, new)) = self.rewritten.as_ref().filter(|(old, _)| old == table) {
            table.clone_from(new);
        }
        for (key, addition) in &self.entries {
            let value = match (addition, table.get(key)) {
                // A list that the script has shortened would be left with a gap.
                (Addition::New(_), None) if self.is_list && !follows_an_item(key, table) => {
                    continue;
                }
                (Addition::New(default), None) | (Addition::Retyped(default), Some(_)) => {
                    default.clone()
                }
                (Addition::New(Value::Table(default)), Some(Value::Table(own))) => {
                    let mut own = own.clone();
                    Self::new(&Table::default(), default, "", &mut Vec::new()).apply(&mut own);
                    Value::Table(own)
                }
                (Addition::Within(additions), Some(Value::Table(own))) => {
                    let mut own = own.clone();
                    additions.apply(&mut own);
                    Value::Table(own)
                }
                _ => continue,
            };
            table.edit(vec![(key.clone(), value)], |value| value);
        }
    }
}

/// Whether adding the new list's last items to the old one would give neither of the two.
fn is_rewritten(old: &Table, new: &Table) -> bool {
    if !(old.is_list() && new.is_list() && new.iter().len() > old.iter().len()) {
        return false;
    }
    let items = |list: &Table| list.iter().map(|(_, item)| item.clone()).collect::<Vec<_>>();
    let (before, now) = (items(old), items(new));
    // An item that is a table may have gained keys, so it counts only if it is now elsewhere.
    let has_moved = |(item, there): (&Value, &Value)| {
        item != there && (!matches!(item, Value::Table(_)) || now.contains(item))
    };
    before.iter().zip(&now).any(has_moved)
}

fn follows_an_item(key: &Value, list: &Table) -> bool {
    key.as_number()
        .is_none_or(|index| index == 1.0 || list.get(&Value::Number(index - 1.0)).is_some())
}

pub(super) fn retyped(path: &str, before: &Value, now: &Value) -> String {
    let (before, now) = (before.type_name(), now.type_name());
    format!("memory `{path}` takes its default, which was a {before} and is now a {now}")
}
