//! `next`, `pairs` and `ipairs`, which go through every table in order of key.
//!
//! Luau places a key that is a table or a function by its address, and the other keys around it. That
//! shows in its order even after the key has gone, so its order is used only for a plain list.

use std::convert::Infallible;

use smallvec::SmallVec;

use super::{
    fault::Fault,
    host::Host,
    library::charge,
    memory::tables,
    vm::{Kind, Lua, Outcome, Reply, SLOTS_PER_STEP, Shelf, Tag},
};

/// So many keys are compared in one step.
const KEYS_PER_STEP: usize = 32;

/// Where a key comes in its table. The kinds are in the order that a table in memory has.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    Number(f64),
    Body(u32),
    Bool(bool),
    Token([Option<u32>; 2]),
    Text(SmallVec<[u8; 24]>),
    Vector([f32; 3]),
    /// A table or a function, by when it was made.
    Made(usize),
}

fn rank(lua: &Lua, at: i32) -> Rank {
    match lua.kind(at) {
        Kind::Number => Rank::Number(lua.loose_number(at)),
        Kind::Bool => Rank::Bool(lua.is_true(at)),
        Kind::Text => Rank::Text(SmallVec::from_slice(lua.bytes(at).unwrap_or_default())),
        Kind::Vector => Rank::Vector(lua.vector_3d(at).unwrap_or_default()),
        Kind::Token => match lua.token(at, Tag::Body) {
            Some(body) => Rank::Body(body),
            None => Rank::Token([Tag::Node, Tag::Param].map(|tag| lua.token(at, tag))),
        },
        _ => Rank::Made(lua.birth_rank(at)),
    }
}

/// How many short keys take as long to compare as the one at `at`.
fn weight(lua: &Lua, at: i32) -> usize {
    1 + lua.bytes(at).map_or(0, |text| text.len() / 256)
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
    } else if lua.is_nil(2) {
        charge(lua, lua.capacity(1) / SLOTS_PER_STEP)?;
    }
    if !lua.has_hash_part(1) || !(lua.is_nil(2) || lua.is_key(2)) {
        return Ok(Reply::FORWARD);
    }
    lua.set_top(2);
    // It has a chain for each table that this call has walked: a table from each key to the next.
    let chains = lua.unshelve(Shelf::KeyChains);
    if lua.is_nil(chains) {
        lua.pop();
        lua.push_table(0, 0);
        lua.push_copy(chains);
        lua.shelve(Shelf::KeyChains);
    }
    lua.entry(chains, 1);
    let chain = lua.top();
    if lua.is_nil(2) {
        return push_first(lua, chains, chain);
    }
    if !is_in_chain(lua, chain, 2) {
        make_chain(lua, chain)?;
        lua.push_copy(1);
        lua.push_copy(chain);
        lua.set_entry(chains);
    }
    push_successor(lua, chain)
}

fn is_in_chain(lua: &mut Lua, chain: i32, key: i32) -> bool {
    if lua.is_nil(chain) {
        return false;
    }
    let is_there = lua.entry(chain, key) != Kind::Nil;
    lua.pop();
    is_there
}

/// Gives the first entry of the first argument. If that has gained a key, its chain is dropped.
fn push_first(lua: &mut Lua, chains: i32, chain: i32) -> Outcome {
    lua.push_nil();
    let (first, mut lowest, mut is_chained, mut work) = (lua.top(), None, true, 0);
    let Ok(()) = lua.each_entry(1, |lua, key, _| {
        let own = rank(lua, key);
        if lowest.as_ref().is_none_or(|lowest| own < *lowest) {
            lowest = Some(own);
            lua.push_copy(key);
            lua.replace(first);
        }
        is_chained = is_chained && is_in_chain(lua, chain, key);
        work += weight(lua, key);
        Ok::<_, Infallible>(())
    });
    charge(lua, work / KEYS_PER_STEP)?;
    if !is_chained && !lua.is_nil(chain) {
        lua.push_copy(1);
        lua.push_nil();
        lua.set_entry(chains);
    }
    if lua.is_nil(first) {
        return Ok(Reply::values(1));
    }
    lua.entry(1, first);
    Ok(Reply::values(2))
}

/// Puts at `chain` a new one of the first argument's keys, with the second argument, which may have
/// been erased. The last key leads to the chain itself, which no script can have as a key.
fn make_chain(lua: &mut Lua, chain: i32) -> Result<(), Fault> {
    let (keys, mut ranks, mut work) = (lua.push_table(0, 0), Vec::new(), 0);
    let mut add = |lua: &mut Lua, key: i32| {
        let position = ranks.len() + 1;
        ranks.push((rank(lua, key), position));
        work += weight(lua, key);
        lua.push_copy(key);
        lua.set_item(keys, position);
    };
    if lua.entry(1, 2) == Kind::Nil {
        add(lua, 2);
    }
    let Ok(()) = lua.each_entry(1, |lua, key, _| {
        add(lua, key);
        Ok::<_, Infallible>(())
    });
    charge(lua, work / 4 + lua.capacity(1) / SLOTS_PER_STEP)?;
    ranks.sort_by(|a, b| a.partial_cmp(b).expect("no key is NaN"));
    lua.push_table(0, ranks.len());
    lua.replace(chain);
    for (index, (_, position)) in ranks.iter().enumerate() {
        lua.item(keys, *position);
        match ranks.get(index + 1) {
            Some((_, following)) => _ = lua.item(keys, *following),
            None => lua.push_copy(chain),
        }
        lua.set_entry(chain);
    }
    lua.set_top(chain);
    Ok(())
}

/// Gives the entry after the second argument. It passes over keys that have been erased since the chain was made.
fn push_successor(lua: &mut Lua, chain: i32) -> Outcome {
    lua.push_copy(2);
    let key = lua.top();
    loop {
        lua.entry(chain, key);
        lua.replace(key);
        if lua.are_same(key, chain) {
            lua.push_nil();
            return Ok(Reply::values(1));
        } else if lua.entry(1, key) != Kind::Nil {
            return Ok(Reply::values(2));
        }
        lua.pop();
        charge(lua, 1)?;
    }
}
