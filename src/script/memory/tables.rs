//! What Luau's library does to a table, done to a proxy. Each function here takes the place of the
//! library's when its first argument is one. Wrong arguments are forwarded, for the library to refuse.

pub(in crate::script) use super::proxy::length;
use super::{
    draft::{Draft, Item, Key},
    proxy::{self, SKIPS_PER_STEP, key_at},
};
use crate::script::{
    fault::{Fault, describe},
    host::Host,
    library::{self, charge},
    vm::{Kind, Lua, Outcome, Reply},
};

/// So many items are moved or copied in one step.
const MOVES_PER_STEP: i64 = 16;

/// The length of the list at `at`, proxy or not.
pub(in crate::script) fn length_of(lua: &Lua, host: &mut Host, at: i32) -> Result<i64, Fault> {
    Ok(match lua.is_proxy(at) {
        true => host.proxies()?.0.at(lua, at).draft.length(),
        false => lua.length(at) as i64,
    })
}

/// Pushes an item of the list at `at`, proxy or not.
pub(in crate::script) fn push_item_of(
    lua: &mut Lua,
    host: &mut Host,
    at: i32,
    index: i64,
) -> Result<(), Fault> {
    if !lua.is_proxy(at) {
        lua.item(at, index as usize);
        return Ok(());
    }
    let (proxies, scene) = host.proxies()?;
    let item = proxies.get(lua, at, &Key::index(index));
    proxies.push_item(lua, scene, &item)
}

/// The whole number at `at`, or `default` if there is nothing.
fn integer_or(lua: &Lua, at: i32, default: i64) -> Option<i64> {
    if lua.is_nil(at) { Some(default) } else { lua.integer(at) }
}

fn charge_moves(lua: &Lua, count: i64) -> Result<(), Fault> {
    charge(lua, (count / MOVES_PER_STEP).max(0) as usize)
}

pub(in crate::script) fn next(lua: &mut Lua, host: &mut Host) -> Outcome {
    let (proxies, scene) = host.proxies()?;
    let key = key_at(lua, scene, 2)?;
    if key.is_none() && !lua.is_nil(2) {
        return Err(Fault::new(format!(
            "`next` needs a key of the table, not {}",
            describe(lua, 2)
        )));
    } else if proxies.push_next(lua, scene, 1, key)? {
        return Ok(Reply::values(2));
    }
    lua.push_nil();
    Ok(Reply::values(1))
}

/// One turn of `ipairs`, which steps over a body that is away, and over a gap among bodies.
pub(in crate::script) fn next_item(lua: &mut Lua, host: &mut Host, mut index: i64) -> Outcome {
    let ((proxies, scene), mut skipped) = (host.proxies()?, 0);
    let item = loop {
        let item = proxies.get(lua, 1, &Key::index(index));
        let next = match item.is_nil() {
            true => proxies.at(lua, 1).draft.end_of_gap(index),
            false => item.is_away(scene).then_some(index + 1),
        };
        match next.filter(|next| *next <= i64::from(i32::MAX)) {
            Some(next) => (index, skipped) = (next, skipped + 1),
            None => break item,
        }
    };
    charge(lua, skipped / SKIPS_PER_STEP)?;
    if item.is_nil() {
        return Ok(Reply::values(0));
    }
    lua.push_number(index as f64);
    proxies.push_item(lua, scene, &item)?;
    Ok(Reply::values(2))
}

pub(in crate::script) fn raw_get(lua: &mut Lua, host: &mut Host) -> Outcome {
    if lua.top() < 2 { Ok(Reply::FORWARD) } else { proxy::index(lua, host) }
}

pub(in crate::script) fn raw_set(lua: &mut Lua, host: &mut Host) -> Outcome {
    if lua.top() < 3 {
        return Ok(Reply::FORWARD);
    }
    proxy::assign(lua, host)?;
    lua.set_top(1);
    Ok(Reply::values(1))
}

pub(in crate::script) fn get_metatable(lua: &mut Lua, _: &mut Host) -> Outcome {
    lua.push_nil();
    Ok(Reply::values(1))
}

/// For `setmetatable` and `table.freeze`, which work only on plain tables.
pub(in crate::script) fn with_plain_arguments(lua: &mut Lua, host: &mut Host) -> Outcome {
    let (proxies, scene) = host.proxies()?;
    proxies.make_plain(lua, scene, 1)?;
    proxies.make_plain(lua, scene, 2)?;
    proxies.grown_at = lua.place();
    Ok(Reply::FORWARD)
}

pub(in crate::script) fn insert(lua: &mut Lua, host: &mut Host) -> Outcome {
    let length = length_of(lua, host, 1)?;
    let position = match (lua.top(), lua.integer(2)) {
        (2, _) => length + 1,
        (3, Some(position)) => position,
        _ => return Ok(Reply::FORWARD),
    };
    let (proxies, scene) = host.proxies()?;
    let item = proxies.item_at(lua, scene, lua.top());
    if (1..=length).contains(&position) {
        charge_moves(lua, length - position)?;
        proxies.at(lua, 1).draft.shift(position, length, 1);
        proxies.grown_at = lua.place();
    }
    proxies.set(lua, 1, Key::index(position), item)?;
    Ok(Reply::values(0))
}

pub(in crate::script) fn remove(lua: &mut Lua, host: &mut Host) -> Outcome {
    let length = length_of(lua, host, 1)?;
    let Some(position) = integer_or(lua, 2, length) else { return Ok(Reply::FORWARD) };
    if !(1..=length).contains(&position) {
        return Ok(Reply::values(0));
    }
    charge_moves(lua, length - position)?;
    push_item_of(lua, host, 1, position)?;
    host.proxies()?.0.at(lua, 1).draft.shift(position + 1, length, -1);
    Ok(Reply::values(1))
}

/// `table.move`, where either table may be a proxy.
pub(in crate::script) fn move_items(lua: &mut Lua, host: &mut Host) -> Outcome {
    let target = if lua.is_nil(5) { 1 } else { 5 };
    let are_tables =
        lua.kind(1) == Kind::Table && lua.kind(target) == Kind::Table && !lua.is_frozen(target);
    let (Some(first), Some(last), Some(to), true) =
        (lua.integer(2), lua.integer(3), lua.integer(4), are_tables)
    else {
        return Ok(Reply::FORWARD);
    };
    charge(lua, ((last - first) / 4).max(0) as usize)?;
    let ((proxies, scene), top) = (host.proxies()?, lua.top());
    // All are taken before any is put, since the two ranges may overlap.
    let mut items = Vec::new();
    for index in first..=last {
        items.push(if lua.is_proxy(1) {
            proxies.get(lua, 1, &Key::index(index))
        } else {
            lua.item(1, index as usize);
            proxies.item_at(lua, scene, top + 1)
        });
        lua.set_top(top);
    }
    for (item, index) in items.into_iter().zip(to..) {
        if lua.is_proxy(target) {
            proxies.set(lua, target, Key::index(index), item)?;
        } else {
            proxies.push_item(lua, scene, &item)?;
            lua.set_item(target, index as usize);
        }
    }
    lua.push_copy(target);
    Ok(Reply::values(1))
}

/// Puts a plain table in the place of the proxy, with the items from the argument at `from` to the one after.
fn copy_range(lua: &mut Lua, host: &mut Host, from: i32) -> Result<(), Fault> {
    let length = length_of(lua, host, 1)?;
    let Some((first, last)) = integer_or(lua, from, 1).zip(integer_or(lua, from + 1, length))
    else {
        return Ok(());
    };
    charge_moves(lua, 2 * (last - first))?;
    lua.set_top(from);
    lua.push_number(last as f64);
    let copy = lua.push_table(0, 0);
    for index in first..=last {
        push_item_of(lua, host, 1, index)?;
        lua.set_item(copy, index as usize);
    }
    lua.replace(1);
    Ok(())
}

pub(in crate::script) fn concat(lua: &mut Lua, host: &mut Host) -> Outcome {
    copy_range(lua, host, 3).map(|()| Reply::FORWARD)
}

pub(in crate::script) fn unpack(lua: &mut Lua, host: &mut Host) -> Outcome {
    copy_range(lua, host, 2).map(|()| Reply::FORWARD)
}

pub(in crate::script) fn find(lua: &mut Lua, host: &mut Host) -> Outcome {
    let Some(first) = integer_or(lua, 3, 1).filter(|first| *first >= 1 && lua.top() >= 2) else {
        return Ok(Reply::FORWARD);
    };
    let (proxies, scene) = host.proxies()?;
    let (wanted, mut index) = (key_at(lua, scene, 2)?, first);
    let found = loop {
        let is_it = match proxies.at(lua, 1).draft.get(&Key::index(index)) {
            item if item.is_nil() => break None,
            Item::Value(value) => wanted.as_ref().is_some_and(|wanted| wanted.0 == value),
            Item::Anchor(position) => {
                proxy::push_anchor(lua, position);
                let is_it = lua.are_same(2, -1);
                lua.pop();
                is_it
            }
        };
        if is_it {
            break Some(index);
        }
        index += 1;
    };
    charge(lua, (index - first) as usize / 4)?;
    match found {
        Some(index) => lua.push_number(index as f64),
        None => lua.push_nil(),
    }
    Ok(Reply::values(1))
}

/// Bodies that are away cannot be compared, and go to the end.
pub(in crate::script) fn sort(lua: &mut Lua, host: &mut Host) -> Outcome {
    let length = length_of(lua, host, 1)?;
    charge(lua, length as usize / 4)?;
    lua.set_top(2);
    let (list, mut count, mut away) = (lua.push_table(length as usize, 0), 0, Vec::new());
    let (proxies, scene) = host.proxies()?;
    for index in 1..=length {
        let item = proxies.get(lua, 1, &Key::index(index));
        if item.is_away(scene) || item.is_nil() {
            away.push(item);
        } else {
            count += 1;
            proxies.push_item(lua, scene, &item)?;
            lua.set_item(list, count);
        }
    }
    lua.field(library::open(lua, "table"), "sort");
    lua.push_copy(list);
    lua.push_copy(2);
    if !lua.call(host, 2, Some(0)) {
        return Ok(Reply::RETHROW);
    } else if !lua.is_proxy(1) {
        return Err(Fault::new("table modified during sorting"));
    }
    let (proxies, scene) = host.proxies()?;
    let mut sorted = Vec::new();
    for index in 1..=count {
        lua.item(list, index);
        sorted.push(proxies.item_at(lua, scene, lua.top()));
        lua.pop();
    }
    let places = (1..).map(Key::index);
    proxies.at(lua, 1).draft.edits.extend(places.zip(sorted.into_iter().chain(away)));
    Ok(Reply::values(0))
}

pub(in crate::script) fn clear(lua: &mut Lua, host: &mut Host) -> Outcome {
    host.proxies()?.0.at(lua, 1).draft = Draft::default();
    Ok(Reply::values(0))
}

/// The copy is a plain table, unless it must keep the place of a body that is away.
pub(in crate::script) fn clone(lua: &mut Lua, host: &mut Host) -> Outcome {
    let ((proxies, scene), copy) = (host.proxies()?, lua.push_table(0, 0));
    if !proxies.fill(lua, scene, 1, copy)?.is_empty() {
        let copy = proxies.at(lua, 1).clone();
        charge(lua, copy.draft.edits.len() / 4)?;
        proxies.push_proxy(lua, copy);
    }
    Ok(Reply::values(1))
}
