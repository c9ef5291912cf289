//! `mem`: an enemy's memory as a script sees it. The values stay in Rust. What a call changes is kept
//! aside, and is checked and stored when the call ends well.

mod draft;
mod proxy;
mod read;
pub(super) mod tables;

use draft::Item;
pub(super) use proxy::{Proxies, install};
use read::{Reader, Update};
pub(super) use read::{read, too_much};

use super::{
    fault::{Fault, describe},
    freeze::Refusal,
    host::Host,
    library::{accessor_metatable, charge},
    vm::{Kind, Lua, Outcome, Place, Reply},
};
use crate::{
    api::{Limits, Table, Value},
    diagnostic::did_you_mean,
    mind::Layout,
    space::Scene,
};

/// What one call has done to memory.
#[derive(Default)]
pub(super) struct Changes {
    /// In order of slot.
    slots: Vec<(usize, Item)>,
    pub proxies: Proxies,
}

/// Memory was full, and has dropped the entries of bodies that are away to make room for this line.
pub(super) struct Forgot(pub Option<Place>);

impl Changes {
    fn get(&self, slot: usize) -> Option<&Item> {
        let index = self.slots.binary_search_by_key(&slot, |(slot, _)| *slot).ok()?;
        Some(&self.slots[index].1)
    }

    fn put(&mut self, slot: usize, item: Item) {
        match self.slots.binary_search_by_key(&slot, |(slot, _)| *slot) {
            Ok(index) => self.slots[index].1 = item,
            Err(index) => self.slots.insert(index, (slot, item)),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty() && self.proxies.is_empty()
    }

    /// Stores every change in `memory`, or else none.
    pub fn commit(
        &mut self,
        lua: &mut Lua,
        scene: Scene,
        layout: &Layout,
        limits: &Limits,
        memory: &mut [Value],
    ) -> Result<Option<Forgot>, Refusal> {
        if self.proxies.is_empty() && self.proxies.grown_at.is_none() {
            for (slot, item) in self.slots.drain(..) {
                if let Item::Value(value) = item {
                    memory[slot] = value;
                }
            }
            return Ok(None);
        }
        let (mut updates, mut size) = (Vec::new(), memory.iter().map(Value::size).sum::<usize>());
        for (slot, item) in &self.slots {
            let mut reader =
                Reader::new(Some((&self.proxies, scene)), &layout.slots[*slot].0, limits);
            let update = reader
                .item(lua, item, limits.memory_depth)
                .map_err(|fault| (fault, reader.blame.or(self.proxies.grown_at.clone())))?;
            size = size - memory[*slot].size() + update.size();
            updates.push((*slot, update));
        }
        let grown_at = self.proxies.grown_at.take();
        // The proxies let go of their tables, so that those can be edited in place.
        self.clear(lua);
        if size <= limits.memory_values {
            store(updates, memory);
            return Ok(None);
        }
        if size / 2 <= limits.memory_values {
            let mut trial = memory.to_vec();
            store(updates, &mut trial);
            let trial: Vec<Value> =
                trial.iter().map(|value| without_the_away(value, scene)).collect();
            if trial.iter().map(Value::size).sum::<usize>() <= limits.memory_values {
                memory.clone_from_slice(&trial);
                return Ok(Some(Forgot(grown_at)));
            }
        }
        Err((too_much(limits), grown_at))
    }

    pub fn clear(&mut self, lua: &mut Lua) {
        self.slots.clear();
        self.proxies.clear(lua);
    }
}

fn store(updates: Vec<(usize, Update)>, memory: &mut [Value]) {
    // All the old values go first, since a table may have moved from one slot to another.
    updates.iter().for_each(|(slot, _)| memory[*slot] = Value::Nil);
    updates.into_iter().for_each(|(slot, update)| memory[slot] = update.into_value());
}

/// Without the entries whose key or value is away, at any depth. A list closes up.
fn without_the_away(value: &Value, scene: Scene) -> Value {
    let Value::Table(table) = value else { return value.clone() };
    let kept = table
        .iter()
        .filter(|(key, value)| !proxy::is_away(key, scene) && !proxy::is_away(value, scene))
        .map(|(key, value)| (key.clone(), without_the_away(value, scene)));
    match table.is_list() {
        true => kept.map(|(_, value)| value).collect(),
        false => Value::Table(Table::new(kept.collect())),
    }
}

/// Pushes the value that every state gets as `mem`.
pub(super) fn push_mem(lua: &mut Lua) {
    let mem = lua.push_userdata();
    let metatable = accessor_metatable(lua, get, set);
    lua.push_text("Memory");
    lua.set_field(metatable, "__type");
    lua.set_metatable(mem);
}

fn slot(lua: &Lua, layout: &Layout) -> Result<usize, Fault> {
    lua.bytes(2).and_then(|name| layout.slot(name)).ok_or_else(|| {
        let name = lua.text(2).unwrap_or_else(|| describe(lua, 2));
        let declare = format!("declare it in `memory`; `{name} = false` declares an empty slot");
        let near = did_you_mean(&name, layout.slot_names());
        let help = near.map_or(declare.clone(), |near| format!("{near} Or {declare}"));
        let help = if help.starts_with("did you mean") { help } else { declare };
        Fault::new(format!("`{name}` is not in the memory of {}", layout.behavior)).help(help)
    })
}

fn get(lua: &mut Lua, host: &mut Host) -> Outcome {
    let depth = host.limits.memory_depth;
    let turn = host.turn("mem")?;
    let (slot, changes) = (slot(lua, &turn.schema.layout)?, &mut *turn.changes);
    let mut item =
        changes.get(slot).cloned().unwrap_or_else(|| Item::Value(turn.mind.memory[slot].clone()));
    if let Item::Value(Value::Table(table)) = item {
        item = changes.proxies.open(lua, table, depth);
        changes.put(slot, item.clone());
    }
    changes.proxies.push_item(lua, turn.scene, &item)?;
    Ok(Reply::values(1))
}

fn set(lua: &mut Lua, host: &mut Host) -> Outcome {
    let limits = host.limits;
    let turn = host.turn("mem")?;
    let (slot, proxies) = (slot(lua, &turn.schema.layout)?, &mut turn.changes.proxies);
    // A file-level table is copied at once, so that the script can go on to change the copy.
    let item = if lua.kind(3) == Kind::Table && !lua.is_frozen(3) {
        proxies.anchor(lua, 3, lua.place())
    } else {
        let name = &turn.schema.layout.slots[slot].0;
        let value = read(lua, 3, Some((proxies, turn.scene)), name, limits)?;
        if value.size() > 1 {
            charge(lua, value.size() / 4)?;
            proxies.grown_at = lua.place();
        }
        Item::Value(value)
    };
    turn.changes.put(slot, item);
    Ok(Reply::values(0))
}
