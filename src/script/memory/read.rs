//! From what a script holds to what memory can.

use super::{
    draft::{Item, Key},
    proxy::{Proxies, Proxy, push_anchor},
};
use crate::{
    api::{Limits, Table, Value},
    script::{
        fault::{Fault, describe},
        vm::{Kind, Lua, Place, Tag},
    },
    space::{BodyIndex, Scene},
};

/// A value that has been checked, and is yet to be stored.
pub(super) enum Update {
    Whole(Value),
    /// A stored table, what has changed in it, and its size after that.
    Edits(Table, Vec<(Value, Update)>, usize),
}

impl Update {
    /// As [`Value::size`].
    pub fn size(&self) -> usize {
        match self {
            Self::Whole(value) => value.size(),
            Self::Edits(.., size) => *size,
        }
    }

    /// It edits a table in place, if nothing else holds the table.
    pub fn into_value(self) -> Value {
        match self {
            Self::Whole(value) => value,
            Self::Edits(mut table, edits, _) => {
                table.edit(edits, Self::into_value);
                Value::Table(table)
            }
        }
    }
}

pub(in crate::script) fn too_much(limits: &Limits) -> Fault {
    let most = Limits::count_text(limits.memory_values);
    Fault::new(format!("memory is past the limit of {most} values"))
        .help("remove old entries as you add new ones")
}

/// The value at `at`, if it is no table and memory can hold it.
#[inline]
pub(super) fn scalar(lua: &Lua, scene: Option<Scene>, at: i32) -> Option<Value> {
    if let Some(number) = lua.number(at) {
        return number.is_finite().then_some(Value::Number(number));
    }
    match lua.kind(at) {
        Kind::Nil => Some(Value::Nil),
        Kind::Bool => Some(Value::Bool(lua.is_true(at))),
        Kind::Vector => {
            lua.vector(at).filter(|vector| vector.is_finite() && !lua.is_3d(at)).map(Value::Vector)
        }
        Kind::Text => Some(Value::Text(str::from_utf8(lua.bytes(at)?).ok()?.into())),
        _ => match lua.token(at, Tag::Body) {
            Some(body) => Some(Value::Body(scene?.body(BodyIndex(body)).id)),
            None => {
                let node = lua.token(at, Tag::Node)? as usize;
                Some(Value::Node(scene?.terrain.level().nodes[node].name.clone()))
            }
        },
    }
}

/// The value at `at`, for the slot `name`. `call` is absent while a file loads.
pub(in crate::script) fn read(
    lua: &mut Lua,
    at: i32,
    call: Option<(&Proxies, Scene)>,
    name: &str,
    limits: &Limits,
) -> Result<Value, Fault> {
    let update = Reader::new(call, name, limits).update(lua, at, limits.memory_depth)?;
    if update.size() > limits.memory_values {
        return Err(too_much(limits));
    }
    Ok(update.into_value())
}

pub(super) struct Reader<'a> {
    call: Option<(&'a Proxies, Scene<'a>)>,
    name: &'a str,
    limits: &'a Limits,
    /// The values read so far. It only bounds the work: the caller holds the result to the limit.
    count: usize,
    /// The line that stored the value that was refused.
    pub blame: Option<Place>,
}

impl<'a> Reader<'a> {
    pub fn new(call: Option<(&'a Proxies, Scene<'a>)>, name: &'a str, limits: &'a Limits) -> Self {
        Self { call, name, limits, count: 0, blame: None }
    }

    fn refuse(&self, what: &str) -> Fault {
        Fault::new(format!("memory `{}` cannot hold {what}", self.name)).help(
            "memory holds finite numbers, booleans, text, vectors, bodies, nodes and plain tables",
        )
    }

    fn too_deep(&self) -> Fault {
        let (name, most) = (self.name, self.limits.memory_depth);
        Fault::new(format!("memory `{name}` is past the limit of {most} tables deep"))
            .help("a table that holds itself is endlessly deep")
    }

    fn add(&mut self, count: usize) -> Result<(), Fault> {
        self.count += count;
        if self.count / 4 > self.limits.memory_values { Err(too_much(self.limits)) } else { Ok(()) }
    }

    /// Tables in it may be `depth` deep.
    pub fn item(&mut self, lua: &mut Lua, item: &Item, depth: usize) -> Result<Update, Fault> {
        let position = match item {
            Item::Value(value) => return Ok(Update::Whole(value.clone())),
            Item::Anchor(position) => *position,
        };
        push_anchor(lua, position);
        let update = self.update(lua, lua.top(), depth).inspect_err(|_| {
            let stored_at = self.call.and_then(|(proxies, _)| proxies.anchors[position].clone());
            self.blame = self.blame.take().or(stored_at);
        })?;
        lua.pop();
        Ok(update)
    }

    fn update(&mut self, lua: &mut Lua, at: i32, depth: usize) -> Result<Update, Fault> {
        if lua.kind(at) != Kind::Table {
            return self.scalar(lua, at).map(Update::Whole);
        } else if depth == 0 {
            return Err(self.too_deep());
        }
        self.add(1)?;
        match self.call.filter(|_| lua.is_proxy(at)) {
            Some((proxies, _)) => self.proxy(lua, &proxies.open[&lua.identity(at)], depth),
            None => self.table(lua, at, depth).map(|table| Update::Whole(Value::Table(table))),
        }
    }

    fn scalar(&mut self, lua: &Lua, at: i32) -> Result<Value, Fault> {
        let value = scalar(lua, self.call.map(|(_, scene)| scene), at).ok_or_else(|| match lua
            .kind(at)
        {
            Kind::Vector if lua.is_3d(at) => self.refuse("a vector with a z"),
            Kind::Text => self.refuse("a string that is not UTF-8"),
            Kind::Table => self.refuse("a table as a key"),
            _ => self.refuse(&describe(lua, at)),
        })?;
        self.add(value.size() - 1).map(|()| value)
    }

    fn table(&mut self, lua: &mut Lua, at: i32, depth: usize) -> Result<Table, Fault> {
        if lua.metatable(at) {
            return Err(self.refuse("a table with a metatable"));
        }
        let mut entries = Vec::new();
        lua.each_entry(at, |lua, key, value| {
            let (key, update) = (self.scalar(lua, key)?, self.update(lua, value, depth - 1)?);
            self.add(if matches!(update, Update::Edits(..)) { update.size() } else { 1 })?;
            entries.push((key, update.into_value()));
            Ok::<_, Fault>(())
        })?;
        let left_out = self.call.and_then(|(proxies, _)| proxies.left_out.get(&lua.identity(at)));
        entries.extend(left_out.into_iter().flatten().cloned());
        Ok(Table::new(entries))
    }

    fn proxy(&mut self, lua: &mut Lua, proxy: &Proxy, depth: usize) -> Result<Update, Fault> {
        let stored = &proxy.draft.stored;
        let (mut edits, mut size) = (Vec::new(), stored.size());
        for (Key(key), item) in &proxy.draft.edits {
            let (old, new) = (stored.get(key), self.item(lua, item, depth - 1)?);
            let is_erased = matches!(new, Update::Whole(Value::Nil));
            let is_unchanged = match (old, &new) {
                (Some(Value::Table(old)), Update::Whole(Value::Table(new))) => old.is_same(new),
                (None, _) => is_erased,
                _ => false,
            };
            if !is_unchanged {
                size -= old.map_or(0, |old| Table::entry_size(key, old));
                size += if is_erased { 0 } else { key.size() - 1 + new.size() };
                edits.push((key.clone(), new));
            }
        }
        self.add(edits.len() / 2)?;
        let update = match edits.is_empty() {
            true => Update::Whole(Value::Table(stored.clone())),
            false => Update::Edits(stored.clone(), edits, size),
        };
        if proxy.depth <= depth {
            return Ok(update);
        }
        // It is deeper down than it was, so what the call has not touched must fit too.
        self.add(size)?;
        let value = update.into_value();
        if value.is_storable(depth) { Ok(Update::Whole(value)) } else { Err(self.too_deep()) }
    }
}
