//! Makes a stored table's proxy behave as a plain table does.
//!
//! The proxy's metatable handles indexing, assignment and `#`. Each of the other functions here takes
//! the place of a library function when its first argument is a proxy. Wrong arguments are forwarded,
//! for the library to refuse in its own words.

use crate::{
    luau::{LuaType, NativeReturn, Stack},
    script::{
        bind::{
            host::{Host, Lua, NativeResult, push_accessor_metatable},
            memory::{DraftValue, SKIPS_PER_STEP, TableDraft, TableKey, push_anchor, read_key},
            stack::{ANCHORS, PROXY_METATABLE, charge, describe, push_library},
        },
        context::Fault,
    },
};

/// This many items are moved or copied in one step.
const MOVES_PER_STEP: i64 = 16;

/// The position of the first argument.
const PROXY: i32 = 1;

/// Makes the list of anchors, and the metatable that all proxies share.
pub(super) fn install(lua: &Lua) {
    lua.push_table(0, 0);
    lua.set_registry(ANCHORS);

    let metatable = push_accessor_metatable(lua, index, assign);
    lua.push_native(c"length", 0, length);
    lua.set_field(metatable, "__len");
    lua.set_registry(PROXY_METATABLE);
}

/// `proxy[key]`.
fn index(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let (proxies, scene) = host.proxies()?;
    let value = match read_key(lua, scene, 2)? {
        Some(key) => proxies.get(lua, PROXY, &key),
        None => DraftValue::NIL,
    };
    proxies.push_draft_value(lua, scene, &value)?;
    Ok(NativeReturn::values(1))
}

/// `proxy[key] = value`.
fn assign(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let (proxies, scene) = host.proxies()?;
    if let Some(key) = read_key(lua, scene, 2)? {
        let value = proxies.draft_value_at(lua, scene, 3);
        proxies.set(lua, PROXY, key, value)?;
    } else if lua.is_valid_key(2) {
        // Lua takes this key, but memory does not. The script may yet erase it before the call ends.
        proxies.make_plain(lua, scene, PROXY)?;
        proxies.grown_at = lua.current_line();
        lua.push_copy(2);
        lua.push_copy(3);
        lua.set_entry(PROXY);
    } else if lua.is_nil(2) {
        return Err(Fault::new("table index is nil"));
    } else {
        return Err(Fault::new("table index is NaN"));
    }
    Ok(NativeReturn::values(0))
}

/// `#proxy`, `rawlen` and `table.getn`.
pub(super) fn length(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let (proxies, _) = host.proxies()?;
    lua.push_number(proxies.at(lua, PROXY).draft.length() as f64);
    Ok(NativeReturn::values(1))
}

pub(super) fn next(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let (proxies, scene) = host.proxies()?;
    let key = read_key(lua, scene, 2)?;
    if key.is_none() && !lua.is_nil(2) {
        let given = describe(lua, 2);
        return Err(Fault::new(format!("`next` needs a key of the table, not {given}")));
    }
    if proxies.push_next(lua, scene, PROXY, key)? {
        return Ok(NativeReturn::values(2));
    }
    lua.push_nil();
    Ok(NativeReturn::values(1))
}

/// One iteration of `ipairs`, from `index` on. It passes over an absent body, and over a gap among bodies.
pub(super) fn next_item(lua: &mut Lua, host: &mut Host, mut index: i64) -> NativeResult {
    let (proxies, scene) = host.proxies()?;
    let mut skipped = 0;
    let item = loop {
        let item = proxies.get(lua, PROXY, &TableKey::index(index));
        let skip_to = if item.is_nil() {
            proxies.at(lua, PROXY).draft.end_of_gap(index)
        } else {
            item.is_absent(scene).then_some(index + 1)
        };
        match skip_to {
            Some(later) if later <= i64::from(i32::MAX) => index = later,
            _ => break item,
        }
        skipped += 1;
    };
    charge(lua, skipped / SKIPS_PER_STEP)?;

    if item.is_nil() {
        return Ok(NativeReturn::values(0));
    }
    lua.push_number(index as f64);
    proxies.push_draft_value(lua, scene, &item)?;
    Ok(NativeReturn::values(2))
}

pub(super) fn raw_get(lua: &mut Lua, host: &mut Host) -> NativeResult {
    if lua.top() < 2 { Ok(NativeReturn::FORWARD) } else { index(lua, host) }
}

pub(super) fn raw_set(lua: &mut Lua, host: &mut Host) -> NativeResult {
    if lua.top() < 3 {
        return Ok(NativeReturn::FORWARD);
    }
    assign(lua, host)?;
    lua.set_top(PROXY);
    Ok(NativeReturn::values(1))
}

/// To a script, a proxy has no metatable.
pub(super) fn get_metatable(lua: &mut Lua, _: &mut Host) -> NativeResult {
    lua.push_nil();
    Ok(NativeReturn::values(1))
}

/// Prepares for `setmetatable` and `table.freeze`, which work only on plain tables.
pub(super) fn make_arguments_plain(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let (proxies, scene) = host.proxies()?;
    proxies.make_plain(lua, scene, 1)?;
    proxies.make_plain(lua, scene, 2)?;
    proxies.grown_at = lua.current_line();
    Ok(NativeReturn::FORWARD)
}

pub(super) fn insert(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let (proxies, scene) = host.proxies()?;
    let length = proxies.list_length(lua, PROXY);
    let index = match (lua.top(), lua.to_integer(2)) {
        (2, _) => length + 1,
        (3, Some(index)) => index,
        _ => return Ok(NativeReturn::FORWARD),
    };

    let item = proxies.draft_value_at(lua, scene, lua.top());
    if (1..=length).contains(&index) {
        charge_moves(lua, length - index)?;
        proxies.at(lua, PROXY).draft.shift(index, length, 1);
        proxies.grown_at = lua.current_line();
    }
    proxies.set(lua, PROXY, TableKey::index(index), item)?;
    Ok(NativeReturn::values(0))
}

pub(super) fn remove(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let (proxies, scene) = host.proxies()?;
    let length = proxies.list_length(lua, PROXY);
    let Some(index) = integer_or(lua, 2, length) else { return Ok(NativeReturn::FORWARD) };
    if !(1..=length).contains(&index) {
        return Ok(NativeReturn::values(0));
    }

    charge_moves(lua, length - index)?;
    proxies.push_list_item(lua, scene, PROXY, index)?;
    proxies.at(lua, PROXY).draft.shift(index + 1, length, -1);
    Ok(NativeReturn::values(1))
}

/// `table.move(source, first, last, to, target)`, where either table may be a proxy.
pub(super) fn move_items(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let source = 1;
    let target = if lua.is_nil(5) { source } else { 5 };
    let is_table = |at| lua.type_of(at) == LuaType::Table;
    if !is_table(source) || !is_table(target) || lua.is_frozen(target) {
        return Ok(NativeReturn::FORWARD);
    }
    let [Some(first), Some(last), Some(to)] = [2, 3, 4].map(|at| lua.to_integer(at)) else {
        return Ok(NativeReturn::FORWARD);
    };
    charge(lua, ((last - first) / 4).max(0) as usize)?;

    // All the items are read before any is written, since the two ranges may overlap.
    let (proxies, scene) = host.proxies()?;
    let mut items = Vec::new();
    for index in first..=last {
        if lua.is_proxy(source) {
            items.push(proxies.get(lua, source, &TableKey::index(index)));
        } else {
            lua.push_item(source, index as usize);
            items.push(proxies.draft_value_at(lua, scene, lua.top()));
            lua.pop();
        }
    }
    for (item, index) in items.into_iter().zip(to..) {
        if lua.is_proxy(target) {
            proxies.set(lua, target, TableKey::index(index), item)?;
        } else {
            proxies.push_draft_value(lua, scene, &item)?;
            lua.set_item(target, index as usize);
        }
    }
    lua.push_copy(target);
    Ok(NativeReturn::values(1))
}

pub(super) fn concat(lua: &mut Lua, host: &mut Host) -> NativeResult {
    forward_with_range(lua, host, 3)
}

pub(super) fn unpack(lua: &mut Lua, host: &mut Host) -> NativeResult {
    forward_with_range(lua, host, 2)
}

/// Forwards a call with a plain table in place of the proxy. That table has only the range of items
/// whose first and last indexes are the argument at `range` and the one after it.
fn forward_with_range(lua: &mut Lua, host: &mut Host, range: i32) -> NativeResult {
    let (proxies, scene) = host.proxies()?;
    let length = proxies.list_length(lua, PROXY);
    let (Some(first), Some(last)) = (integer_or(lua, range, 1), integer_or(lua, range + 1, length))
    else {
        return Ok(NativeReturn::FORWARD);
    };
    charge_moves(lua, 2 * (last - first))?;

    // The copy's own length may differ, so the last index is always given.
    lua.set_top(range);
    lua.push_number(last as f64);
    let copy = lua.push_table(0, 0);
    for index in first..=last {
        proxies.push_list_item(lua, scene, PROXY, index)?;
        lua.set_item(copy, index as usize);
    }
    lua.replace(PROXY);
    Ok(NativeReturn::FORWARD)
}

/// `table.find(proxy, needle, first)`.
pub(super) fn find(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let first = match integer_or(lua, 3, 1) {
        Some(first) if first >= 1 && lua.top() >= 2 => first,
        _ => return Ok(NativeReturn::FORWARD),
    };
    let (proxies, scene) = host.proxies()?;
    let needle = read_key(lua, scene, 2)?;
    let draft = &proxies.at(lua, PROXY).draft;

    let mut index = first;
    let is_found = loop {
        let is_match = match draft.get(&TableKey::index(index)) {
            item if item.is_nil() => break false,
            DraftValue::Value(value) => needle.as_ref().is_some_and(|needle| needle.0 == value),
            DraftValue::Anchor(anchor) => {
                push_anchor(lua, anchor);
                let is_match = lua.raw_equal(2, -1);
                lua.pop();
                is_match
            }
        };
        if is_match {
            break true;
        }
        index += 1;
    };
    charge(lua, (index - first) as usize / 4)?;

    if is_found {
        lua.push_number(index as f64);
    } else {
        lua.push_nil();
    }
    Ok(NativeReturn::values(1))
}

/// `table.sort(proxy, compare)`. Absent bodies cannot be compared, and go to the end.
pub(super) fn sort(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let (proxies, scene) = host.proxies()?;
    let length = proxies.list_length(lua, PROXY);
    charge(lua, length as usize / 4)?;
    lua.set_top(2);

    // Copy the items that can be compared into a plain list.
    let list = lua.push_table(length as usize, 0);
    let mut count = 0;
    let mut absent = Vec::new();
    for index in 1..=length {
        let item = proxies.get(lua, PROXY, &TableKey::index(index));
        if item.is_absent(scene) || item.is_nil() {
            absent.push(item);
        } else {
            count += 1;
            proxies.push_draft_value(lua, scene, &item)?;
            lua.set_item(list, count);
        }
    }

    // Sort that list. The script's comparison may do anything, even make the proxy a plain table.
    lua.push_field(push_library(lua, "table"), "sort");
    lua.push_copy(list);
    lua.push_copy(2);
    if !lua.call(host, 2, Some(0)) {
        return Ok(NativeReturn::RAISE);
    }
    if !lua.is_proxy(PROXY) {
        return Err(Fault::new("table modified during sorting"));
    }

    // Copy the items back.
    let (proxies, scene) = host.proxies()?;
    let mut sorted = Vec::new();
    for index in 1..=count {
        lua.push_item(list, index);
        sorted.push(proxies.draft_value_at(lua, scene, lua.top()));
        lua.pop();
    }
    sorted.extend(absent);
    proxies.at(lua, PROXY).draft.edits.extend((1..).map(TableKey::index).zip(sorted));
    Ok(NativeReturn::values(0))
}

pub(super) fn clear(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let (proxies, _) = host.proxies()?;
    proxies.at(lua, PROXY).draft = TableDraft::default();
    Ok(NativeReturn::values(0))
}

/// The copy is a plain table, unless it must keep the place of an absent body. Then it is a proxy.
pub(super) fn clone(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let (proxies, scene) = host.proxies()?;
    let plain_copy = lua.push_table(0, 0);
    let absent_entries = proxies.copy_entries(lua, scene, PROXY, plain_copy)?;
    if !absent_entries.is_empty() {
        let copy = proxies.at(lua, PROXY).clone();
        charge(lua, copy.draft.edits.len() / 4)?;
        proxies.push_proxy(lua, copy);
    }
    Ok(NativeReturn::values(1))
}

/// Returns the whole number at `at`, or `default` for nil. Returns `None` for any other value.
fn integer_or(lua: &Stack, at: i32, default: i64) -> Option<i64> {
    if lua.is_nil(at) { Some(default) } else { lua.to_integer(at) }
}

fn charge_moves(lua: &Stack, count: i64) -> Result<(), Fault> {
    charge(lua, (count / MOVES_PER_STEP).max(0) as usize)
}
