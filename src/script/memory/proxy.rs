//! Proxies: empty Lua tables that stand in for stored ones, and fetch each entry as it is asked for.
//!
//! So a table costs by what a call touches. And a body that is away can read as nil and still keep its place.

use rustc_hash::FxHashMap;

use super::{
    draft::{Draft, Item, Key},
    read::scalar,
};
use crate::{
    api::{Table, Value},
    script::{
        fault::Fault,
        host::Host,
        library::{accessor_metatable, charge},
        vm::{Lua, Outcome, Place, Reply, Shelf, Tag},
    },
    space::Scene,
};

/// So many entries that read as nil are passed over in one step.
pub(super) const SKIPS_PER_STEP: usize = 16;

#[derive(Clone)]
pub(super) struct Proxy {
    pub draft: Draft,
    /// The stored table is known to be no more tables deep than this.
    pub depth: usize,
}

/// The proxies and anchors of one call.
#[derive(Default)]
pub(in crate::script) struct Proxies {
    /// By the identity of their Lua tables.
    pub(super) open: FxHashMap<usize, Proxy>,
    /// For each proxy that has become a plain table, the entries that were away then.
    pub(super) left_out: FxHashMap<usize, Vec<(Value, Value)>>,
    /// For each value on [`Shelf::Anchors`], the line that stored it, unless it was only fetched.
    pub(super) anchors: Vec<Option<Place>>,
    /// A line that made memory larger, to blame if memory outgrows its limit.
    pub(super) grown_at: Option<Place>,
}

/// Whether it is a body that is not in the frame, or a node that is not in the level.
pub(super) fn is_away(value: &Value, scene: Scene) -> bool {
    match value {
        Value::Body(id) => scene.find(*id).is_none(),
        Value::Node(name) => scene.terrain.find_node(name).is_none(),
        _ => false,
    }
}

impl Item {
    pub(super) fn is_away(&self, scene: Scene) -> bool {
        matches!(self, Self::Value(value) if is_away(value, scene))
    }
}

impl Proxies {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.open.is_empty() && self.anchors.is_empty()
    }

    pub(super) fn clear(&mut self, lua: &mut Lua) {
        let anchors = lua.unshelve(Shelf::Anchors);
        for position in 1..=self.anchors.len() {
            lua.push_nil();
            lua.set_item(anchors, position);
        }
        lua.pop();
        self.open.clear();
        self.left_out.clear();
        self.anchors.clear();
        self.grown_at = None;
    }

    /// The proxy at `at`, which must be one.
    pub(super) fn at(&mut self, lua: &Lua, at: i32) -> &mut Proxy {
        self.open.get_mut(&lua.identity(at)).expect("no proxy outlives its call")
    }

    /// Pushes a value that comes from outside memory, such as a message.
    pub fn push(&mut self, lua: &mut Lua, scene: Scene, value: &Value) -> Result<(), Fault> {
        match value {
            Value::Nil => lua.push_nil(),
            Value::Bool(flag) => lua.push_bool(*flag),
            Value::Number(number) => lua.push_number(*number),
            Value::Vector(vector) => lua.push_vector(*vector),
            Value::Text(text) => {
                charge(lua, value.size() / 4)?;
                lua.push_text(text);
            }
            Value::Body(id) => match scene.find(*id) {
                Some(handle) => lua.push_token(Tag::Body, handle.0),
                None => lua.push_nil(),
            },
            Value::Node(name) => match scene.terrain.find_node(name) {
                Some(node) => lua.push_token(Tag::Node, node as u32),
                None => lua.push_nil(),
            },
            Value::Table(table) => {
                self.push_proxy(lua, Proxy { draft: Draft::new(table.clone()), depth: usize::MAX })
            }
        }
        Ok(())
    }

    pub(super) fn push_proxy(&mut self, lua: &mut Lua, proxy: Proxy) {
        let table = lua.push_table(0, 0);
        lua.unshelve(Shelf::ProxyMetatable);
        lua.set_metatable(table);
        self.open.insert(lua.identity(table), proxy);
    }

    pub(super) fn push_item(
        &mut self,
        lua: &mut Lua,
        scene: Scene,
        item: &Item,
    ) -> Result<(), Fault> {
        match item {
            Item::Value(value) => self.push(lua, scene, value)?,
            Item::Anchor(position) => push_anchor(lua, *position),
        }
        Ok(())
    }

    /// Keeps the value at `at` until the call ends.
    pub(super) fn anchor(&mut self, lua: &mut Lua, at: i32, stored_at: Option<Place>) -> Item {
        let anchors = lua.unshelve(Shelf::Anchors);
        lua.push_copy(at);
        lua.set_item(anchors, self.anchors.len() + 1);
        lua.pop();
        self.grown_at = stored_at.clone().or(self.grown_at.take());
        self.anchors.push(stored_at);
        Item::Anchor(self.anchors.len() - 1)
    }

    /// Makes the one proxy that a stored table has in this call. The table is at most `depth` deep.
    pub(super) fn open(&mut self, lua: &mut Lua, table: Table, depth: usize) -> Item {
        self.push_proxy(lua, Proxy { draft: Draft::new(table), depth });
        let item = self.anchor(lua, lua.top(), None);
        lua.pop();
        item
    }

    /// `item`, which the proxy at `table` has under `key`, with a stored table opened.
    #[inline]
    pub(super) fn opened(&mut self, lua: &mut Lua, table: i32, key: &Key, item: Item) -> Item {
        let Item::Value(Value::Table(inner)) = item else { return item };
        let depth = self.at(lua, table).depth.saturating_sub(1);
        let item = self.open(lua, inner, depth);
        self.at(lua, table).draft.edits.insert(key.clone(), item.clone());
        item
    }

    /// What the proxy at `table` has under `key`.
    #[inline]
    pub(super) fn get(&mut self, lua: &mut Lua, table: i32, key: &Key) -> Item {
        let item = self.at(lua, table).draft.get(key);
        self.opened(lua, table, key, item)
    }

    /// The value at `at`, to be put in a proxy.
    pub(super) fn item_at(&mut self, lua: &mut Lua, scene: Scene, at: i32) -> Item {
        // A long string is copied only if it is still there when the call ends.
        let is_long = lua.bytes(at).is_some_and(|text| text.len() >= Value::STRING_BYTES);
        match if is_long { None } else { scalar(lua, Some(scene), at) } {
            Some(value) => Item::Value(value),
            None => self.anchor(lua, at, lua.place()),
        }
    }

    pub(super) fn set(&mut self, lua: &Lua, table: i32, key: Key, item: Item) -> Result<(), Fault> {
        let needs_blame = self.grown_at.is_none() && !item.is_nil();
        let (draft, key_size) = (&mut self.at(lua, table).draft, key.0.size());
        let grows = needs_blame && draft.stored.get(&key.0).is_none();
        let is_first_edit = draft.set(key, item);
        if grows {
            self.grown_at = lua.place();
        }
        // Edits take memory that Lua's quota does not see.
        charge(lua, usize::from(is_first_edit) + key_size / 4)
    }

    /// Pushes the key and the value of the entry that follows `key` in the proxy at `table`, and says
    /// whether there is one. What reads as nil is passed over.
    pub(super) fn push_next(
        &mut self,
        lua: &mut Lua,
        scene: Scene,
        table: i32,
        mut key: Option<Key>,
    ) -> Result<bool, Fault> {
        let (draft, mut skipped) = (&self.at(lua, table).draft, 0);
        let found = loop {
            match draft.entry_after(key.as_ref()) {
                Some((next, item))
                    if item.is_nil() || item.is_away(scene) || is_away(&next.0, scene) =>
                {
                    (key, skipped) = (Some(next), skipped + 1);
                }
                found => break found,
            }
        };
        charge(lua, skipped / SKIPS_PER_STEP)?;
        let Some((key, item)) = found else { return Ok(false) };
        let item = self.opened(lua, table, &key, item);
        self.push(lua, scene, &key.0)?;
        self.push_item(lua, scene, &item)?;
        Ok(true)
    }

    /// Puts the entries of the proxy at `table` in the plain table at `target`. Gives those that are away.
    pub(super) fn fill(
        &mut self,
        lua: &mut Lua,
        scene: Scene,
        table: i32,
        target: i32,
    ) -> Result<Vec<(Key, Item)>, Fault> {
        let (entries, mut away) = (self.at(lua, table).draft.entries(), Vec::new());
        charge(lua, entries.len() / 4)?;
        for (key, item) in entries {
            let item = self.opened(lua, table, &key, item);
            if is_away(&key.0, scene) || item.is_away(scene) {
                away.push((key, item));
            } else {
                self.push(lua, scene, &key.0)?;
                self.push_item(lua, scene, &item)?;
                lua.set_entry(target);
            }
        }
        Ok(away)
    }

    /// If the value at `at` is a proxy, puts a plain copy in its place, for a native that walks it.
    pub fn copy_out(&mut self, lua: &mut Lua, scene: Scene, at: i32) -> Result<(), Fault> {
        if lua.is_proxy(at) {
            let copy = lua.push_table(0, 0);
            self.fill(lua, scene, at, copy)?;
            lua.replace(at);
        }
        Ok(())
    }

    /// If the value at `at` is a proxy, turns it into a plain table, for what no proxy can do.
    pub(super) fn make_plain(&mut self, lua: &mut Lua, scene: Scene, at: i32) -> Result<(), Fault> {
        if !lua.is_proxy(at) {
            return Ok(());
        }
        let stored = self.at(lua, at).draft.stored.clone();
        let away = self.fill(lua, scene, at, at)?.into_iter().map(|(Key(key), item)| match item {
            Item::Value(value) => (key, value),
            // No script can have reached a table under a key that is away.
            Item::Anchor(_) => {
                let value = stored.get(&key).cloned().unwrap_or_default();
                (key, value)
            }
        });
        self.left_out.insert(lua.identity(at), away.collect());
        lua.remove_metatable(at);
        Ok(())
    }
}

pub(super) fn push_anchor(lua: &mut Lua, position: usize) {
    let anchors = lua.unshelve(Shelf::Anchors);
    lua.item(anchors, position + 1);
    lua.replace(anchors);
}

/// The value at `at`, if a stored table can have it as a key.
#[inline]
pub(super) fn key_at(lua: &Lua, scene: Scene, at: i32) -> Result<Option<Key>, Fault> {
    let key = scalar(lua, Some(scene), at).filter(|key| !matches!(key, Value::Nil));
    charge(lua, key.as_ref().map_or(0, |key| key.size() / 4))?;
    Ok(key.map(Key))
}

/// Makes what every proxy shares.
pub(in crate::script) fn install(lua: &mut Lua) {
    lua.push_table(0, 0);
    lua.shelve(Shelf::Anchors);
    let metatable = accessor_metatable(lua, index, assign);
    lua.push_native(c"length", 0, length);
    lua.set_field(metatable, "__len");
    lua.shelve(Shelf::ProxyMetatable);
}

pub(super) fn index(lua: &mut Lua, host: &mut Host) -> Outcome {
    let (proxies, scene) = host.proxies()?;
    let item = key_at(lua, scene, 2)?.map_or(Item::NIL, |key| proxies.get(lua, 1, &key));
    proxies.push_item(lua, scene, &item)?;
    Ok(Reply::values(1))
}

pub(super) fn assign(lua: &mut Lua, host: &mut Host) -> Outcome {
    let (proxies, scene) = host.proxies()?;
    if let Some(key) = key_at(lua, scene, 2)? {
        let item = proxies.item_at(lua, scene, 3);
        proxies.set(lua, 1, key, item)?;
    } else if lua.is_key(2) {
        proxies.make_plain(lua, scene, 1)?;
        proxies.grown_at = lua.place();
        lua.push_copy(2);
        lua.push_copy(3);
        lua.set_entry(1);
    } else {
        return Err(Fault::new(if lua.is_nil(2) {
            "table index is nil"
        } else {
            "table index is NaN"
        }));
    }
    Ok(Reply::values(0))
}

pub(in crate::script) fn length(lua: &mut Lua, host: &mut Host) -> Outcome {
    lua.push_number(host.proxies()?.0.at(lua, 1).draft.length() as f64);
    Ok(Reply::values(1))
}
