//! Checks a Lua value against what memory can hold, and converts it.

use super::{
    draft::{DraftValue, TableKey},
    proxies::{Proxies, Proxy, push_anchor},
    scalar::read_scalar,
};
use crate::{
    api::{Limits, Table, Value},
    luau::{LuaType, SourceLine, Stack},
    script::{bind::stack::describe, context::Fault},
    space::Scene,
};

/// A value that has been checked, and is yet to be stored.
pub(super) enum CheckedValue {
    Whole(Value),
    /// A stored table with changes, which need not be copied to be stored again.
    Edited {
        table: Table,
        edits: Vec<(Value, CheckedValue)>,
        /// The size that the table has with the edits.
        size: usize,
    },
}

impl CheckedValue {
    /// Returns the size that counts against memory's limit, as [`Value::size`] does.
    pub fn size(&self) -> usize {
        match self {
            Self::Whole(value) => value.size(),
            Self::Edited { size, .. } => *size,
        }
    }

    /// Applies any edits. That happens in place, if nothing else holds the table.
    pub fn into_value(self) -> Value {
        match self {
            Self::Whole(value) => value,
            Self::Edited { mut table, edits, .. } => {
                table.edit(edits, Self::into_value);
                Value::Table(table)
            }
        }
    }
}

pub(in crate::script) fn memory_too_large(limits: &Limits) -> Fault {
    let limit = Limits::count_text(limits.memory_values);
    Fault::new(format!("memory is past the limit of {limit} values"))
        .help("remove old entries as you add new ones")
}

/// Returns the value at `at` as memory would hold it. Messages call the value `name`. `call` has the
/// running call's proxies and frame, and is `None` while a file loads.
///
/// After a fault, there may be more values on the stack than before.
pub(in crate::script) fn read_value(
    lua: &Stack,
    at: i32,
    call: Option<(&Proxies, Scene)>,
    name: &str,
    limits: &Limits,
) -> Result<Value, Fault> {
    let checked = ValueReader::new(lua, call, name, limits).read(at, limits.memory_depth)?;
    if checked.size() > limits.memory_values {
        return Err(memory_too_large(limits));
    }
    Ok(checked.into_value())
}

/// Reads one value, with all the tables within it.
pub(super) struct ValueReader<'a> {
    lua: &'a Stack,
    call: Option<(&'a Proxies, Scene<'a>)>,
    name: &'a str,
    limits: &'a Limits,
    /// The number of values read so far. It only bounds the work: the caller holds the result to the limit.
    values_read: usize,
    /// The line that stored the value that was refused.
    pub blamed_line: Option<SourceLine>,
}

impl<'a> ValueReader<'a> {
    pub fn new(
        lua: &'a Stack,
        call: Option<(&'a Proxies, Scene<'a>)>,
        name: &'a str,
        limits: &'a Limits,
    ) -> Self {
        Self { lua, call, name, limits, values_read: 0, blamed_line: None }
    }

    /// Reads a value from a draft. It may be `max_depth` tables deep.
    pub fn read_draft_value(
        &mut self,
        value: &DraftValue,
        max_depth: usize,
    ) -> Result<CheckedValue, Fault> {
        let anchor = match value {
            DraftValue::Value(value) => return Ok(CheckedValue::Whole(value.clone())),
            DraftValue::Anchor(index) => *index,
        };
        push_anchor(self.lua, anchor);
        let result = self.read(self.lua.top(), max_depth);
        if result.is_ok() {
            self.lua.pop();
        } else if self.blamed_line.is_none()
            && let Some((proxies, _)) = self.call
        {
            self.blamed_line.clone_from(&proxies.anchor_lines[anchor]);
        }
        result
    }

    /// Reads the value at `at`. It may be `max_depth` tables deep.
    fn read(&mut self, at: i32, max_depth: usize) -> Result<CheckedValue, Fault> {
        if self.lua.type_of(at) != LuaType::Table {
            return self.read_scalar(at).map(CheckedValue::Whole);
        }
        if max_depth == 0 {
            return Err(self.too_deep());
        }

        self.count(1)?;
        if let Some((proxies, _)) = self.call
            && self.lua.is_proxy(at)
        {
            return self.read_proxy(&proxies.by_identity[&self.lua.identity(at)], max_depth);
        }
        Ok(CheckedValue::Whole(Value::Table(self.read_plain_table(at, max_depth)?)))
    }

    fn read_scalar(&mut self, at: i32) -> Result<Value, Fault> {
        let lua = self.lua;
        let Some(value) = read_scalar(lua, self.call.map(|(_, scene)| scene), at) else {
            return Err(match lua.type_of(at) {
                LuaType::Vector if lua.has_z(at) => self.cannot_hold("a vector with a z"),
                LuaType::Text => self.cannot_hold("a string that is not UTF-8"),
                LuaType::Table => self.cannot_hold("a table as a key"),
                _ => self.cannot_hold(&describe(lua, at)),
            });
        };
        self.count(value.size() - 1)?;
        Ok(value)
    }

    fn read_plain_table(&mut self, at: i32, max_depth: usize) -> Result<Table, Fault> {
        let lua = self.lua;
        if lua.push_metatable(at) {
            return Err(self.cannot_hold("a table with a metatable"));
        }

        let mut entries = Vec::new();
        lua.try_for_each_entry(at, |key, value| {
            let key = self.read_scalar(key)?;
            let value = self.read(value, max_depth - 1)?;
            // Applying a proxy's edits here copies its whole table.
            self.count(if matches!(value, CheckedValue::Edited { .. }) {
                value.size()
            } else {
                1
            })?;
            entries.push((key, value.into_value()));
            Ok::<_, Fault>(())
        })?;

        if let Some((proxies, _)) = self.call
            && let Some(absent_entries) = proxies.absent_entries.get(&lua.identity(at))
        {
            entries.extend_from_slice(absent_entries);
        }
        Ok(Table::new(entries))
    }

    fn read_proxy(&mut self, proxy: &Proxy, max_depth: usize) -> Result<CheckedValue, Fault> {
        let stored = &proxy.draft.stored;
        let mut edits = Vec::new();
        let mut size = stored.size();
        for (TableKey(key), value) in &proxy.draft.edits {
            let old = stored.get(key);
            let new = self.read_draft_value(value, max_depth - 1)?;
            let is_erased = matches!(new, CheckedValue::Whole(Value::Nil));
            let is_unchanged = match (old, &new) {
                (Some(Value::Table(old)), CheckedValue::Whole(Value::Table(new))) => {
                    old.ptr_eq(new)
                }
                (None, _) => is_erased,
                _ => false,
            };
            if !is_unchanged {
                size -= old.map_or(0, |old| Table::entry_size(key, old));
                size += if is_erased { 0 } else { key.size() - 1 + new.size() };
                edits.push((key.clone(), new));
            }
        }
        self.count(edits.len() / 2)?;

        let checked = if edits.is_empty() {
            CheckedValue::Whole(Value::Table(stored.clone()))
        } else {
            CheckedValue::Edited { table: stored.clone(), edits, size }
        };
        if proxy.max_depth <= max_depth {
            return Ok(checked);
        }

        // The table is deeper down than it was, so the parts that the call has not touched must fit too.
        self.count(size)?;
        let value = checked.into_value();
        if value.is_storable(max_depth) {
            Ok(CheckedValue::Whole(value))
        } else {
            Err(self.too_deep())
        }
    }

    /// Counts values that have been read, and gives up on a value that is far past the limit.
    fn count(&mut self, values: usize) -> Result<(), Fault> {
        self.values_read += values;
        if self.values_read / 4 > self.limits.memory_values {
            return Err(memory_too_large(self.limits));
        }
        Ok(())
    }

    fn cannot_hold(&self, what: &str) -> Fault {
        Fault::new(format!("memory `{}` cannot hold {what}", self.name)).help(
            "memory holds finite numbers, booleans, text, vectors, bodies, nodes and plain tables",
        )
    }

    fn too_deep(&self) -> Fault {
        let limit = self.limits.memory_depth;
        Fault::new(format!("memory `{}` is past the limit of {limit} tables deep", self.name))
            .help("a table that holds itself is endlessly deep")
    }
}
