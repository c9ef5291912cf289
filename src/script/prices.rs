//! What Luau's library functions cost in steps. Luau does not interrupt inside them, so each is charged
//! up front by the size of its job.

use std::ffi::CStr;

use super::vm::{Kind, Lua};

/// It looks at the arguments of a call.
pub(super) type Price = fn(&mut Lua) -> f64;

/// Each function that can be slow, with its library. The rest take a fixed time, or allocate as much as they work.
pub(super) const PRICES: [(&str, &CStr, Price); 28] = [
    ("", c"tonumber", bytes),
    ("", c"unpack", |lua| results(lua, span(lua, 2, 3))),
    ("string", c"byte", |lua| if lua.top() > 2 { results(lua, span(lua, 2, 3)) } else { 0.0 }),
    ("string", c"char", |lua| f64::from(lua.top()) / 16.0),
    ("string", c"find", search),
    ("string", c"gmatch", search),
    ("string", c"gsub", search),
    ("string", c"lower", bytes),
    ("string", c"match", search),
    ("string", c"pack", bytes),
    ("string", c"packsize", bytes),
    ("string", c"reverse", bytes),
    ("string", c"split", search),
    ("string", c"sub", substring),
    ("string", c"unpack", bytes),
    ("string", c"upper", bytes),
    ("table", c"clear", |lua| lua.capacity(1) as f64 / 16.0),
    ("table", c"concat", |lua| span(lua, 3, 4).min(lua.capacity(1) as f64) / 2.0),
    ("table", c"create", create),
    ("table", c"find", |lua| length(lua, 1) / 4.0),
    ("table", c"insert", |lua| if lua.top() > 2 { span(lua, 2, 4) / 16.0 } else { 0.0 }),
    ("table", c"move", |lua| (lua.index(3) - lua.index(2)) / 4.0),
    ("table", c"remove", |lua| if lua.top() > 1 { span(lua, 2, 4) / 16.0 } else { 0.0 }),
    ("table", c"sort", sort),
    ("table", c"unpack", |lua| results(lua, span(lua, 2, 3))),
    ("utf8", c"codepoint", |lua| if lua.top() > 2 { results(lua, span(lua, 2, 3)) } else { 0.0 }),
    ("utf8", c"len", bytes),
    ("utf8", c"offset", bytes),
];

fn length(lua: &Lua, at: i32) -> f64 {
    if matches!(lua.kind(at), Kind::Text | Kind::Table) { lua.length(at) as f64 } else { 0.0 }
}

pub(super) fn bytes(lua: &mut Lua) -> f64 {
    let lengths = (1..=lua.top()).filter_map(|at| Some(lua.bytes(at)?.len()));
    lengths
        .inspect(|length| lua.meter().note_bulk(*length))
        .map(|length| length as f64 / 64.0)
        .sum()
}

/// Passing so many values on takes as long as making them.
fn results(lua: &Lua, count: f64) -> f64 {
    lua.meter().note_bulk(count as usize);
    count / 16.0
}

fn substring(lua: &mut Lua) -> f64 {
    let length = span(lua, 2, 3).min(length(lua, 1));
    lua.meter().note_bulk(length as usize);
    length / 64.0
}

/// Its allocation pays for it. But Luau goes through all of a table's slots each time that the table grows.
fn create(lua: &mut Lua) -> f64 {
    lua.meter().note_bulk(lua.index(1) as usize);
    0.0
}

/// Two long strings take long to compare.
fn sort(lua: &mut Lua) -> f64 {
    let count = if lua.kind(1) == Kind::Table { lua.length(1) } else { 0 };
    let mut cost = 0.0;
    for index in 1..=count {
        lua.item(1, index);
        cost += 0.5 + lua.bytes(-1).map_or(0.0, |text| text.len() as f64 / 1024.0);
        lua.pop();
    }
    cost * (count as f64).log2().max(1.0)
}

fn search(lua: &mut Lua) -> f64 {
    bytes(lua) + length(lua, 1) * length(lua, 2) / 1024.0
}

/// How many items of the first argument lie between the two given as `from` and `to`.
fn span(lua: &Lua, from: i32, to: i32) -> f64 {
    let end = length(lua, 1);
    let index = |at: i32, default: f64| match lua.index(at) {
        _ if lua.kind(at) == Kind::Nil => default,
        index if index < 0.0 && lua.kind(1) == Kind::Text => (end + index).max(0.0),
        index => index,
    };
    index(to, end) - index(from, 1.0)
}
