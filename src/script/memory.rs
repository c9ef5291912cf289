//! `mem`: an enemy's memory as a script sees it. The values stay in Rust. A table becomes a Lua
//! table when a call first touches it, and is checked and stored when the call ends.

use super::{
    fault::{Fault, describe},
    freeze::Refusal,
    host::Host,
    library::{charge, locked_metatable},
    vm::{Kind, Lua, Outcome, Place, Reply, Shelf, Tag},
};
use crate::{
    model::{Layout, Limits, Table, Value, did_you_mean},
    space::{Handle, Scene},
};

/// What one call has done to memory.
#[derive(Default)]
pub(super) struct Changes {
    /// In order of slot.
    slots: Vec<(usize, Change)>,
    /// Where a table or a string was last touched, to blame if memory outgrows its limit.
    grown_at: Option<Place>,
}

enum Change {
    Set(Value),
    /// The slot is a table on [`Shelf::OpenTables`], last touched at this place.
    Open(Option<Place>),
}

impl Changes {
    fn get(&self, slot: usize) -> Option<&Change> {
        let index = self.slots.binary_search_by_key(&slot, |(slot, _)| *slot).ok()?;
        Some(&self.slots[index].1)
    }

    fn put(&mut self, slot: usize, change: Change) {
        if let Change::Open(place) = &change {
            self.grown_at.clone_from(place);
        }
        match self.slots.binary_search_by_key(&slot, |(slot, _)| *slot) {
            Ok(index) => self.slots[index].1 = change,
            Err(index) => self.slots.insert(index, (slot, change)),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Stores every change in `memory`, or else none.
    pub fn commit(
        &mut self,
        lua: &mut Lua,
        scene: Scene,
        layout: &Layout,
        limits: &Limits,
        memory: &mut [Value],
    ) -> Result<(), Refusal> {
        if self.grown_at.is_some() {
            let tables = lua.unshelve(Shelf::OpenTables);
            for (slot, change) in &mut self.slots {
                if let Change::Open(place) = change {
                    lua.item(tables, *slot + 1);
                    let value = read(lua, tables + 1, Some(scene), &layout.slots[*slot].0, limits);
                    *change = Change::Set(value.map_err(|fault| (fault, place.take()))?);
                    lua.pop();
                }
            }
            let size = |(slot, old): (usize, &Value)| match self.get(slot) {
                Some(Change::Set(new)) => new.size(),
                _ => old.size(),
            };
            if memory.iter().enumerate().map(size).sum::<usize>() > limits.memory_values {
                return Err((too_much(limits), self.grown_at.clone()));
            }
        }
        for (slot, change) in self.slots.drain(..) {
            if let Change::Set(value) = change {
                memory[slot] = value;
            }
        }
        self.clear(lua);
        Ok(())
    }

    pub fn clear(&mut self, lua: &mut Lua) {
        self.slots.clear();
        if self.grown_at.take().is_some() {
            lua.push_table(0, 0);
            lua.shelve(Shelf::OpenTables);
        }
    }
}

/// Pushes the value that every state gets as `mem`.
pub(super) fn push_proxy(lua: &mut Lua) {
    lua.push_table(0, 0);
    lua.shelve(Shelf::OpenTables);
    let proxy = lua.push_proxy();
    let metatable = locked_metatable(lua);
    lua.push_text("Memory");
    lua.set_field(metatable, "__type");
    lua.push_native(c"index", 0, get);
    lua.set_field(metatable, "__index");
    lua.push_native(c"newindex", 0, set);
    lua.set_field(metatable, "__newindex");
    lua.set_metatable(proxy);
}

fn slot(lua: &Lua, layout: &Layout) -> Result<usize, Fault> {
    lua.bytes(2).and_then(|name| layout.slot(name)).ok_or_else(|| {
        let name = lua.text(2).unwrap_or_else(|| describe(lua, 2));
        let declare = format!("declare it in `memory`; `{name} = false` declares an empty slot");
        let near = did_you_mean(&name, layout.slots.iter().map(|(name, _)| name));
        let help = near.map_or(declare.clone(), |near| format!("{near} Or {declare}"));
        let help = if help.starts_with("did you mean") { help } else { declare };
        Fault::new(format!("`{name}` is not in the memory of {}", layout.behavior)).help(help)
    })
}

fn get(lua: &mut Lua, host: &mut Host) -> Outcome {
    let turn = host.turn("mem")?;
    let slot = slot(lua, &turn.schema.layout)?;
    let value = match turn.changes.get(slot) {
        Some(Change::Set(value)) => value,
        Some(Change::Open(_)) => {
            lua.item(lua.unshelve(Shelf::OpenTables), slot + 1);
            turn.changes.put(slot, Change::Open(lua.place()));
            return Ok(Reply::values(1));
        }
        None => &turn.mind.memory[slot],
    };
    charge(lua, value.size() / 4)?;
    push(lua, turn.scene, value);
    if matches!(value, Value::Table(_)) {
        keep_open(lua, 3, slot, turn.changes);
        lua.set_top(3);
    }
    Ok(Reply::values(1))
}

fn set(lua: &mut Lua, host: &mut Host) -> Outcome {
    let limits = host.limits;
    let turn = host.turn("mem")?;
    let slot = slot(lua, &turn.schema.layout)?;
    // A file-level table is copied at once, so that the script can go on to change the copy.
    if lua.kind(3) == Kind::Table && !lua.is_frozen(3) {
        keep_open(lua, 3, slot, turn.changes);
        return Ok(Reply::values(0));
    }
    let value = read(lua, 3, Some(turn.scene), &turn.schema.layout.slots[slot].0, limits)?;
    if value.size() > 1 {
        charge(lua, value.size() / 4)?;
        turn.changes.grown_at = lua.place();
    }
    turn.changes.put(slot, Change::Set(value));
    Ok(Reply::values(0))
}

fn keep_open(lua: &mut Lua, table: i32, slot: usize, changes: &mut Changes) {
    let tables = lua.unshelve(Shelf::OpenTables);
    lua.push_copy(table);
    lua.set_item(tables, slot + 1);
    changes.put(slot, Change::Open(lua.place()));
}

/// Pushes a value. A table is built from sorted keys, so it iterates alike after a restore.
pub(super) fn push(lua: &mut Lua, scene: Scene, value: &Value) {
    match value {
        Value::Nil => lua.push_nil(),
        Value::Bool(flag) => lua.push_bool(*flag),
        Value::Number(number) => lua.push_number(*number),
        Value::Text(text) => lua.push_text(text),
        Value::Vector(vector) => lua.push_vector(*vector),
        Value::Body(id) => match scene.find(*id) {
            Some(handle) => lua.push_token(Tag::Body, handle.0),
            None => lua.push_nil(),
        },
        Value::Node(name) => match scene.terrain.find_node(name) {
            Some(node) => lua.push_token(Tag::Node, node as u32),
            None => lua.push_nil(),
        },
        Value::Table(table) => {
            let list = table.list_length();
            let at = lua.push_table(list, table.iter().len() - list);
            for (key, value) in table.iter() {
                push(lua, scene, key);
                push(lua, scene, value);
                if lua.kind(-2) == Kind::Nil {
                    lua.set_top(at);
                } else {
                    lua.set_entry(at);
                }
            }
        }
    }
}

pub(super) fn too_much(limits: &Limits) -> Fault {
    let most = Limits::count_text(limits.memory_values);
    Fault::new(format!("memory is past the limit of {most} values"))
        .help("remove old entries as you add new ones")
}

/// The value at `at`, for the slot `name`.
pub(super) fn read(
    lua: &mut Lua,
    at: i32,
    scene: Option<Scene>,
    name: &str,
    limits: &Limits,
) -> Result<Value, Fault> {
    Reader { scene, name, limits, count: 0 }.value(lua, at, limits.memory_depth)
}

struct Reader<'a> {
    scene: Option<Scene<'a>>,
    name: &'a str,
    limits: &'a Limits,
    count: usize,
}

impl Reader<'_> {
    fn refuse(&self, what: &str) -> Fault {
        Fault::new(format!("memory `{}` cannot hold {what}", self.name)).help(
            "memory holds finite numbers, booleans, text, vectors, bodies, nodes and plain tables",
        )
    }

    fn value(&mut self, lua: &mut Lua, at: i32, depth: usize) -> Result<Value, Fault> {
        let value = match lua.kind(at) {
            Kind::Table => return self.table(lua, at, depth),
            _ => self.plain(lua, at)?,
        };
        self.add(value.size())?;
        Ok(value)
    }

    fn add(&mut self, count: usize) -> Result<(), Fault> {
        self.count += count;
        if self.count > self.limits.memory_values { Err(too_much(self.limits)) } else { Ok(()) }
    }

    fn plain(&self, lua: &Lua, at: i32) -> Result<Value, Fault> {
        let value = match lua.kind(at) {
            Kind::Nil => Some(Value::Nil),
            Kind::Bool => Some(Value::Bool(lua.is_true(at))),
            Kind::Number => lua.number(at).map(Value::Number),
            Kind::Vector if lua.is_3d(at) => return Err(self.refuse("a vector with a z")),
            Kind::Vector => lua.vector(at).map(Value::Vector),
            Kind::Text => match str::from_utf8(lua.bytes(at).unwrap_or_default()) {
                Ok(text) => Some(Value::Text(text.into())),
                Err(_) => return Err(self.refuse("a string that is not UTF-8")),
            },
            _ => self.scene.and_then(|scene| {
                let body =
                    lua.token(at, Tag::Body).map(|body| Value::Body(scene.body(Handle(body)).id));
                let name = |node: u32| scene.terrain.level().nodes[node as usize].name.clone();
                body.or_else(|| lua.token(at, Tag::Node).map(|node| Value::Node(name(node))))
            }),
        };
        value.filter(|value| value.is_storable(0)).ok_or_else(|| self.refuse(&describe(lua, at)))
    }

    fn table(&mut self, lua: &mut Lua, at: i32, depth: usize) -> Result<Value, Fault> {
        if depth == 0 {
            let (name, most) = (self.name, self.limits.memory_depth);
            let message = format!("memory `{name}` is past the limit of {most} tables deep");
            return Err(Fault::new(message).help("a table that holds itself is endlessly deep"));
        }
        if lua.metatable(at) {
            return Err(self.refuse("a table with a metatable"));
        }
        self.add(1)?;
        let mut entries = Vec::new();
        lua.each_entry(at, |lua, key, value| {
            if lua.kind(key) == Kind::Table {
                return Err(self.refuse("a table as a key"));
            }
            let key = self.plain(lua, key)?;
            self.add(key.size() - 1)?;
            entries.push((key, self.value(lua, value, depth - 1)?));
            Ok(())
        })?;
        Ok(Value::Table(Table::new(entries)))
    }
}
