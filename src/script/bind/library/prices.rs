//! What Luau's library functions cost in steps. Luau does not interrupt them, so each is charged up
//! front by the size of its job.

use std::ffi::CStr;

use crate::luau::{LuaType, Stack};

/// Returns the steps that a call costs, from its arguments.
pub(super) type Price = fn(&Stack) -> f64;

/// Each function that can be slow, with its library and its price. The library `""` is the globals.
/// The other functions take a fixed time, or allocate as much as they work.
pub(super) const PRICES: [(&str, &CStr, Price); 28] = [
    ("", c"tonumber", string_bytes),
    ("", c"unpack", unpack),
    ("string", c"byte", character_codes),
    ("string", c"char", |lua| f64::from(lua.top()) / 16.0),
    ("string", c"find", pattern_search),
    ("string", c"gmatch", pattern_search),
    ("string", c"gsub", pattern_search),
    ("string", c"lower", string_bytes),
    ("string", c"match", pattern_search),
    ("string", c"pack", string_bytes),
    ("string", c"packsize", string_bytes),
    ("string", c"reverse", string_bytes),
    ("string", c"split", pattern_search),
    ("string", c"sub", substring),
    ("string", c"unpack", string_bytes),
    ("string", c"upper", string_bytes),
    ("table", c"clear", |lua| lua.capacity(1) as f64 / 16.0),
    ("table", c"concat", |lua| span(lua, 3, 4).min(lua.capacity(1) as f64) / 2.0),
    ("table", c"create", create),
    ("table", c"find", |lua| length(lua, 1) / 4.0),
    ("table", c"insert", |lua| if lua.top() > 2 { span(lua, 2, 4) / 16.0 } else { 0.0 }),
    ("table", c"move", |lua| (index(lua, 3) - index(lua, 2)) / 4.0),
    ("table", c"remove", |lua| if lua.top() > 1 { span(lua, 2, 4) / 16.0 } else { 0.0 }),
    ("table", c"sort", sort),
    ("table", c"unpack", unpack),
    ("utf8", c"codepoint", character_codes),
    ("utf8", c"len", string_bytes),
    ("utf8", c"offset", string_bytes),
];

/// The price of going once through each argument that is a string.
pub(super) fn string_bytes(lua: &Stack) -> f64 {
    let mut steps = 0.0;
    for text in (1..=lua.top()).filter_map(|at| lua.bytes(at)) {
        lua.meter().record_value_size(text.len());
        steps += text.len() as f64 / 64.0;
    }
    steps
}

/// The price of returning a range of items. Passing that many values on takes as long as making them.
fn unpack(lua: &Stack) -> f64 {
    let count = span(lua, 2, 3);
    lua.meter().record_value_size(count as usize);
    count / 16.0
}

/// With no end index, there is only one code to return.
fn character_codes(lua: &Stack) -> f64 {
    if lua.top() > 2 { unpack(lua) } else { 0.0 }
}

fn substring(lua: &Stack) -> f64 {
    let length = span(lua, 2, 3).min(length(lua, 1));
    lua.meter().record_value_size(length as usize);
    length / 64.0
}

/// The allocation pays for the call. But Luau goes through all of a table's slots each time that the
/// table grows, so later steps count for more.
fn create(lua: &Stack) -> f64 {
    lua.meter().record_value_size(index(lua, 1) as usize);
    0.0
}

/// Long strings add to the price, because they take long to compare.
fn sort(lua: &Stack) -> f64 {
    let count = if lua.type_of(1) == LuaType::Table { lua.length(1) } else { 0 };
    let mut steps_per_pass = 0.0;
    for index in 1..=count {
        lua.push_item(1, index);
        steps_per_pass += 0.5 + lua.bytes(-1).map_or(0.0, |text| text.len() as f64 / 1024.0);
        lua.pop();
    }
    steps_per_pass * libm::log2(count as f64).max(1.0)
}

fn pattern_search(lua: &Stack) -> f64 {
    string_bytes(lua) + length(lua, 1) * length(lua, 2) / 1024.0
}

/// Returns the length of a string or a list, or 0 for any other value.
fn length(lua: &Stack, at: i32) -> f64 {
    let has_length = matches!(lua.type_of(at), LuaType::Text | LuaType::Table);
    if has_length { lua.length(at) as f64 } else { 0.0 }
}

/// Returns the index that Luau's library would make of an argument, or 0 if it would refuse it.
fn index(lua: &Stack, at: i32) -> f64 {
    lua.to_integer(at).unwrap_or(0) as f64
}

/// Returns how many items of the first argument lie between the indexes at the positions `from` and `to`.
fn span(lua: &Stack, from: i32, to: i32) -> f64 {
    let end = length(lua, 1);
    let index_or = |at: i32, default: f64| {
        let index = index(lua, at);
        if lua.is_nil(at) {
            default
        } else if index < 0.0 && lua.type_of(1) == LuaType::Text {
            // In a string, a negative index counts from the end.
            (end + index).max(0.0)
        } else {
            index
        }
    };
    index_or(to, end) - index_or(from, 1.0)
}
