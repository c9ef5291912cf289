//! `next`, `pairs` and `ipairs`, which go through any table in the same order in every run.
//!
//! Luau's own order is that, unless a key is a table or a function: those it places by address. Such a
//! table is walked in order of key, with tables and functions in the order that they were made.

use std::convert::Infallible;

use super::{
    fault::Fault,
    host::Host,
    library::charge,
    memory::tables,
    vm::{Kind, Lua, Outcome, Reply, SLOTS_PER_STEP, Shelf, Tag},
};

/// Where a key comes in its table.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    Number(f64),
    Bool(bool),
    Text(Vec<u8>),
    Vector([u32; 3]),
    Token([Option<u32>; 3]),
    Made(usize),
}

fn rank(lua: &Lua, at: i32) -> Rank {
    match lua.kind(at) {
        Kind::Number => Rank::Number(lua.loose_number(at)),
        Kind::Bool => Rank::Bool(lua.is_true(at)),
        Kind::Text => Rank::Text(lua.bytes(at).unwrap_or_default().to_vec()),
        Kind::Vector => Rank::Vector(lua.vector_3d(at).unwrap_or_default().map(f32::to_bits)),
        Kind::Token => {
            Rank::Token([Tag::Body, Tag::Node, Tag::Param].map(|tag| lua.token(at, tag)))
        }
        _ => Rank::Made(lua.birth_rank(at)),
    }
}

/// To be called once the globals have the functions below.
pub(super) fn install(lua: &mut Lua) {
    lua.field(Lua::GLOBALS, "next");
    lua.shelve(Shelf::Next);
    lua.push_native(c"ipairs", 0, next_item);
    lua.shelve(Shelf::NextItem);
    lua.reroute_loops();
}

pub(super) fn pairs(lua: &mut Lua, _: &mut Host) -> Outcome {
    if lua.kind(1) != Kind::Table {
        return Ok(Reply::FORWARD);
    }
    lua.unshelve(Shelf::Next);
    lua.push_copy(1);
    lua.push_nil();
    Ok(Reply::values(3))
}

pub(super) fn ipairs(lua: &mut Lua, _: &mut Host) -> Outcome {
    if lua.kind(1) != Kind::Table {
        return Ok(Reply::FORWARD);
    }
    lua.unshelve(Shelf::NextItem);
    lua.push_copy(1);
    lua.push_number(0.0);
    Ok(Reply::values(3))
}

fn next_item(lua: &mut Lua, host: &mut Host) -> Outcome {
    let Some(index) = lua.integer(2).filter(|_| lua.kind(1) == Kind::Table).map(|last| last + 1)
    else {
        return Err(Fault::new("the iterator of `ipairs` needs a table and a number"));
    };
    if lua.is_proxy(1) {
        return tables::next_item(lua, host, index);
    }
    lua.push_number(index as f64);
    Ok(Reply::values(if lua.item(1, index as usize) == Kind::Nil { 0 } else { 2 }))
}

pub(super) fn next(lua: &mut Lua, host: &mut Host) -> Outcome {
    if lua.is_proxy(1) {
        return tables::next(lua, host);
    } else if lua.kind(1) != Kind::Table {
        return Ok(Reply::FORWARD);
    }
    lua.set_top(2);
    // It has `false` for a table that Luau can walk, and else a table from each key to the next.
    let orders = lua.unshelve(Shelf::KeyOrders);
    if lua.is_nil(orders) {
        lua.pop();
        lua.push_table(0, 0);
        lua.push_copy(orders);
        lua.shelve(Shelf::KeyOrders);
    }
    lua.entry(orders, 1);
    let successors = lua.top();
    if lua.is_nil(2) || lua.is_nil(successors) {
        charge(lua, lua.capacity(1) / SLOTS_PER_STEP)?;
        if lua.kind(successors) == Kind::Table || lua.has_keys_by_address(1) {
            put_in_order(lua, successors)?;
        } else {
            lua.push_bool(false);
            lua.replace(successors);
        }
        lua.push_copy(1);
        lua.push_copy(successors);
        lua.set_entry(orders);
    }
    if lua.kind(successors) != Kind::Table {
        lua.set_top(2);
        return Ok(Reply::FORWARD);
    }
    push_successor(lua, successors)
}

/// Chains the keys of the first argument, from the table at `successors` itself. Keys that have gone keep
/// their successors, for the sake of a loop that is still at one of them.
fn put_in_order(lua: &mut Lua, successors: i32) -> Result<(), Fault> {
    if lua.kind(successors) != Kind::Table {
        lua.push_table(0, 0);
        lua.replace(successors);
    }
    let (keys, mut ranks) = (lua.push_table(0, 0), Vec::new());
    let Ok(()) = lua.each_entry(1, |lua, key, _| {
        let position = ranks.len() + 1;
        ranks.push((rank(lua, key), position));
        lua.push_copy(key);
        lua.set_item(keys, position);
        Ok::<_, Infallible>(())
    });
    charge(lua, ranks.len() / 4)?;
    ranks.sort_by(|a, b| a.partial_cmp(b).expect("no key is NaN"));
    lua.push_copy(successors);
    for (_, position) in ranks {
        lua.item(keys, position);
        lua.set_entry(successors);
        lua.item(keys, position);
    }
    lua.push_nil();
    lua.set_entry(successors);
    lua.set_top(successors);
    Ok(())
}

fn push_successor(lua: &mut Lua, successors: i32) -> Outcome {
    lua.push_copy(if lua.is_nil(2) { successors } else { 2 });
    let key = lua.top();
    // It passes over the keys that have been set to nil since the loop began.
    while lua.entry(successors, key) != Kind::Nil {
        lua.replace(key);
        if lua.entry(1, key) != Kind::Nil {
            return Ok(Reply::values(2));
        }
        lua.pop();
        charge(lua, 1)?;
    }
    Ok(Reply::values(1))
}
