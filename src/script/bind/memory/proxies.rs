//! The proxies of one call, which are empty Lua tables that stand in for stored ones, and its
//! anchors, which keep Lua values alive until the call ends.

use rustc_hash::FxHashMap;

use super::{
    draft::{DraftValue, TableDraft, TableKey},
    scalar::{is_absent, read_scalar},
};
use crate::{
    api::{Table, Value},
    luau::{SourceLine, Stack},
    script::{
        bind::stack::{ANCHORS, PROXY_METATABLE, charge, push_body, push_node},
        context::Fault,
    },
    space::Scene,
};

/// This many entries that read as nil are passed over in one step.
pub(in crate::script) const SKIPS_PER_STEP: usize = 16;

/// What one proxy stands for.
#[derive(Clone)]
pub(in crate::script) struct Proxy {
    pub draft: TableDraft,
    /// The stored table is known to be no more tables deep than this.
    pub max_depth: usize,
}

/// The proxies and anchors of one call. A function that takes the position of a `proxy` panics if
/// the value there is not one.
#[derive(Default)]
pub(in crate::script) struct Proxies {
    /// Each proxy, by the identity of its Lua table.
    pub(super) by_identity: FxHashMap<usize, Proxy>,
    /// For each proxy that has become a plain table, the entries that were absent at that time.
    pub(super) absent_entries: FxHashMap<usize, Vec<(Value, Value)>>,
    /// For each value in the list [`ANCHORS`], the line that stored it, unless it was only fetched.
    pub(super) anchor_lines: Vec<Option<SourceLine>>,
    /// A line that made memory larger, which is blamed if memory outgrows its limit.
    pub grown_at: Option<SourceLine>,
}

impl Proxies {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.by_identity.is_empty() && self.anchor_lines.is_empty()
    }

    pub(super) fn clear(&mut self, lua: &Stack) {
        let anchors = lua.push_registry(ANCHORS);
        for index in 1..=self.anchor_lines.len() {
            lua.push_nil();
            lua.set_item(anchors, index);
        }
        lua.pop();

        self.by_identity.clear();
        self.absent_entries.clear();
        self.anchor_lines.clear();
        self.grown_at = None;
    }

    /// Returns what the proxy at this position stands for.
    pub fn at(&mut self, lua: &Stack, proxy: i32) -> &mut Proxy {
        self.by_identity.get_mut(&lua.identity(proxy)).expect("no proxy outlives its call")
    }

    /// Pushes a value. A table is pushed as a new proxy, whose edits are kept only if the script
    /// then stores it, and an absent body or node as nil.
    pub fn push_value(&mut self, lua: &Stack, scene: Scene, value: &Value) -> Result<(), Fault> {
        match value {
            Value::Nil => lua.push_nil(),
            Value::Bool(flag) => lua.push_bool(*flag),
            Value::Number(number) => lua.push_number(*number),
            Value::Vector(vector) => lua.push_vector(*vector),
            Value::Text(text) => {
                charge(lua, value.size() / 4)?;
                lua.push_text(text);
            }
            Value::Body(id) => push_body(lua, scene.find(*id)),
            Value::Node(name) => push_node(lua, scene.terrain.find_node(name)),
            Value::Table(table) => {
                let draft = TableDraft::new(table.clone());
                self.push_proxy(lua, Proxy { draft, max_depth: usize::MAX });
            }
        }
        Ok(())
    }

    pub fn push_proxy(&mut self, lua: &Stack, proxy: Proxy) {
        let table = lua.push_table(0, 0);
        lua.push_registry(PROXY_METATABLE);
        lua.set_metatable(table);
        self.by_identity.insert(lua.identity(table), proxy);
    }

    pub fn push_draft_value(
        &mut self,
        lua: &Stack,
        scene: Scene,
        value: &DraftValue,
    ) -> Result<(), Fault> {
        match value {
            DraftValue::Value(value) => self.push_value(lua, scene, value)?,
            DraftValue::Anchor(index) => push_anchor(lua, *index),
        }
        Ok(())
    }

    /// Keeps the value at `at` until the call ends. `stored_at` is the line to blame for it.
    pub fn anchor(&mut self, lua: &Stack, at: i32, stored_at: Option<SourceLine>) -> DraftValue {
        let index = self.anchor_lines.len();
        let anchors = lua.push_registry(ANCHORS);
        lua.push_copy(at);
        lua.set_item(anchors, index + 1);
        lua.pop();

        if stored_at.is_some() {
            self.grown_at.clone_from(&stored_at);
        }
        self.anchor_lines.push(stored_at);
        DraftValue::Anchor(index)
    }

    /// Makes and anchors a proxy for a stored table that is at most `max_depth` tables deep.
    pub fn open(&mut self, lua: &Stack, table: Table, max_depth: usize) -> DraftValue {
        self.push_proxy(lua, Proxy { draft: TableDraft::new(table), max_depth });
        let anchor = self.anchor(lua, lua.top(), None);
        lua.pop();
        anchor
    }

    /// Returns `value`, which `proxy` has under `key`. If that is a stored table, the entry becomes a
    /// proxy too, so that the call sees one table however often it asks.
    #[inline]
    fn open_entry(
        &mut self,
        lua: &Stack,
        proxy: i32,
        key: &TableKey,
        value: DraftValue,
    ) -> DraftValue {
        let DraftValue::Value(Value::Table(inner)) = value else { return value };
        let max_depth = self.at(lua, proxy).max_depth.saturating_sub(1);
        let anchor = self.open(lua, inner, max_depth);
        self.at(lua, proxy).draft.edits.insert(key.clone(), anchor.clone());
        anchor
    }

    /// Returns what `proxy` has under `key`.
    #[inline]
    pub fn get(&mut self, lua: &Stack, proxy: i32, key: &TableKey) -> DraftValue {
        let value = self.at(lua, proxy).draft.get(key);
        self.open_entry(lua, proxy, key, value)
    }

    /// Returns the value at `at` in the form in which it can be put in a proxy.
    pub fn draft_value_at(&mut self, lua: &Stack, scene: Scene, at: i32) -> DraftValue {
        // A long string is copied only if it is still in memory when the call ends.
        let is_long = lua.bytes(at).is_some_and(|text| text.len() >= Value::STRING_BYTES_PER_VALUE);
        if !is_long && let Some(value) = read_scalar(lua, Some(scene), at) {
            return DraftValue::Value(value);
        }
        self.anchor(lua, at, lua.current_line())
    }

    /// Sets what `proxy` has under `key`.
    pub fn set(
        &mut self,
        lua: &Stack,
        proxy: i32,
        key: TableKey,
        value: DraftValue,
    ) -> Result<(), Fault> {
        let key_size = key.0.size();
        let is_first_growth = self.grown_at.is_none()
            && !value.is_nil()
            && self.at(lua, proxy).draft.stored.get(&key.0).is_none();
        if is_first_growth {
            self.grown_at = lua.current_line();
        }

        let is_new_edit = self.at(lua, proxy).draft.set(key, value);
        // Edits take memory that Lua's quota does not see, so they cost steps.
        charge(lua, usize::from(is_new_edit) + key_size / 4)
    }

    /// Returns the length of the table at `list`, whether or not it is a proxy.
    pub fn list_length(&mut self, lua: &Stack, list: i32) -> i64 {
        if lua.is_proxy(list) { self.at(lua, list).draft.length() } else { lua.length(list) as i64 }
    }

    /// Pushes an item of the table at `list`, whether or not it is a proxy.
    pub fn push_list_item(
        &mut self,
        lua: &Stack,
        scene: Scene,
        list: i32,
        index: i64,
    ) -> Result<(), Fault> {
        if !lua.is_proxy(list) {
            lua.push_item(list, index as usize);
            return Ok(());
        }
        let item = self.get(lua, list, &TableKey::index(index));
        self.push_draft_value(lua, scene, &item)
    }

    /// Pushes the key and the value of the entry that follows `key` in `proxy`, and returns whether
    /// there is one. Entries that read as nil are passed over.
    pub fn push_next(
        &mut self,
        lua: &Stack,
        scene: Scene,
        proxy: i32,
        key: Option<TableKey>,
    ) -> Result<bool, Fault> {
        let draft = &self.at(lua, proxy).draft;
        let mut entry = draft.entry_after(key.as_ref());
        let mut skipped = 0;
        while let Some((key, value)) = &entry
            && (value.is_nil() || value.is_absent(scene) || is_absent(&key.0, scene))
        {
            entry = draft.entry_after(Some(key));
            skipped += 1;
        }
        charge(lua, skipped / SKIPS_PER_STEP)?;

        let Some((key, value)) = entry else { return Ok(false) };
        let value = self.open_entry(lua, proxy, &key, value);
        self.push_value(lua, scene, &key.0)?;
        self.push_draft_value(lua, scene, &value)?;
        Ok(true)
    }

    /// Copies the entries of `proxy` into the Lua table at `target`. Returns the entries that it
    /// could not copy, because their keys or values are absent.
    pub fn copy_entries(
        &mut self,
        lua: &Stack,
        scene: Scene,
        proxy: i32,
        target: i32,
    ) -> Result<Vec<(TableKey, DraftValue)>, Fault> {
        let entries = self.at(lua, proxy).draft.entries();
        charge(lua, entries.len() / 4)?;

        let mut absent = Vec::new();
        for (key, value) in entries {
            let value = self.open_entry(lua, proxy, &key, value);
            if is_absent(&key.0, scene) || value.is_absent(scene) {
                absent.push((key, value));
            } else {
                self.push_value(lua, scene, &key.0)?;
                self.push_draft_value(lua, scene, &value)?;
                lua.set_entry(target);
            }
        }
        Ok(absent)
    }

    /// If the value at `at` is a proxy, puts a plain copy in its place on the stack, which a native can walk.
    pub fn replace_with_copy(&mut self, lua: &Stack, scene: Scene, at: i32) -> Result<(), Fault> {
        if lua.is_proxy(at) {
            let copy = lua.push_table(0, 0);
            self.copy_entries(lua, scene, at, copy)?;
            lua.replace(at);
        }
        Ok(())
    }

    /// If the value at `at` is a proxy, turns that very table into a plain one. This is for what a
    /// proxy cannot do, such as having a metatable.
    pub fn make_plain(&mut self, lua: &Stack, scene: Scene, at: i32) -> Result<(), Fault> {
        if !lua.is_proxy(at) {
            return Ok(());
        }
        let stored = self.at(lua, at).draft.stored.clone();
        let mut absent_entries = Vec::new();
        for (TableKey(key), value) in self.copy_entries(lua, scene, at, at)? {
            let value = match value {
                DraftValue::Value(value) => value,
                // No script can have reached a table under an absent key, so that table is unchanged.
                DraftValue::Anchor(_) => stored.get(&key).cloned().unwrap_or_default(),
            };
            absent_entries.push((key, value));
        }
        self.absent_entries.insert(lua.identity(at), absent_entries);
        lua.remove_metatable(at);
        Ok(())
    }
}

/// Pushes the value that [`DraftValue::Anchor`] refers to.
pub(in crate::script) fn push_anchor(lua: &Stack, index: usize) {
    let anchors = lua.push_registry(ANCHORS);
    lua.push_item(anchors, index + 1);
    lua.replace(anchors);
}

/// Returns the value at `at`, if a stored table can have it as a key.
#[inline]
pub(in crate::script) fn read_key(
    lua: &Stack,
    scene: Scene,
    at: i32,
) -> Result<Option<TableKey>, Fault> {
    let key = read_scalar(lua, Some(scene), at).filter(|key| !matches!(key, Value::Nil));
    charge(lua, key.as_ref().map_or(0, |key| key.size() / 4))?;
    Ok(key.map(TableKey))
}
