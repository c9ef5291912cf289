//! `next`, `pairs` and `ipairs`, which go through every table in order of key.
//!
//! Luau places a key that is a table or a function by its address, and the other keys around it. That
//! shows in Luau's order even after the key has gone, so that order is used only for a plain list.
//!
//! For any other table, `next` sorts the keys once and keeps them as a chain: a Lua table that maps
//! each key to the one after it. The chains last until the call ends.

use smallvec::SmallVec;

use super::proxy_tables;
use crate::{
    luau::{LuaType, NativeReturn, Stack, TABLE_SLOTS_PER_STEP},
    script::{
        bind::{
            host::{Host, Lua, NativeResult},
            stack::{
                BODY_TAG, KEY_CHAINS, NEXT, NEXT_ITEM, NODE_TAG, PARAM_TAG, PROXY_METATABLE, charge,
            },
        },
        context::Fault,
    },
};

/// This many keys are compared in one step.
const KEYS_PER_STEP: usize = 32;

// The positions of the arguments of `next`.
const TABLE: i32 = 1;
const KEY: i32 = 2;

/// Where a key comes in its table. The variants are in the order that the keys of a stored table have.
#[derive(PartialEq, PartialOrd)]
enum KeyRank {
    Number(f64),
    Body(u32),
    Bool(bool),
    NodeOrParam {
        node: Option<u32>,
        param: Option<u32>,
    },
    Text(SmallVec<[u8; 24]>),
    Vector([f32; 3]),
    /// A table or a function, which ranks by when it was made.
    Object(usize),
}

fn key_rank(lua: &Stack, at: i32) -> KeyRank {
    match lua.type_of(at) {
        LuaType::Number => KeyRank::Number(lua.number(at).unwrap_or_default()),
        LuaType::Bool => KeyRank::Bool(lua.is_truthy(at)),
        LuaType::Text => KeyRank::Text(SmallVec::from_slice(lua.bytes(at).unwrap_or_default())),
        LuaType::Vector => KeyRank::Vector(lua.vector_3d(at).unwrap_or_default()),
        LuaType::LightUserdata => match lua.light_userdata(at, BODY_TAG) {
            Some(body) => KeyRank::Body(body),
            None => KeyRank::NodeOrParam {
                node: lua.light_userdata(at, NODE_TAG),
                param: lua.light_userdata(at, PARAM_TAG),
            },
        },
        _ => KeyRank::Object(lua.creation_rank(at)),
    }
}

/// Returns how many short keys take as long to compare as the key at `at` does.
fn key_weight(lua: &Stack, at: i32) -> usize {
    1 + lua.bytes(at).map_or(0, |text| text.len() / 256)
}

/// Makes `for` loops use the iterators in this file. The global `next` must already be [`next`].
pub(super) fn install(lua: &Lua) {
    let top = lua.top();
    lua.push_field(lua.push_globals(), "next");
    lua.set_registry(NEXT);
    lua.push_native(c"ipairs", 0, next_item);
    lua.set_registry(NEXT_ITEM);

    let [next, next_item, proxy_metatable] =
        [NEXT, NEXT_ITEM, PROXY_METATABLE].map(|slot| lua.push_registry(slot));
    lua.reroute_loops(next, next_item, proxy_metatable);
    lua.set_top(top);
}

pub(super) fn pairs(lua: &mut Lua, _: &mut Host) -> NativeResult {
    if lua.type_of(TABLE) != LuaType::Table {
        return Ok(NativeReturn::EXPECTED_TABLE_FIRST);
    }
    lua.push_registry(NEXT);
    lua.push_copy(TABLE);
    lua.push_nil();
    Ok(NativeReturn::values(3))
}

pub(super) fn ipairs(lua: &mut Lua, _: &mut Host) -> NativeResult {
    if lua.type_of(TABLE) != LuaType::Table {
        return Ok(NativeReturn::EXPECTED_TABLE_FIRST);
    }
    lua.push_registry(NEXT_ITEM);
    lua.push_copy(TABLE);
    lua.push_number(0.0);
    Ok(NativeReturn::values(3))
}

/// The iterator of `ipairs`.
fn next_item(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let (LuaType::Table, Some(last_index)) = (lua.type_of(TABLE), lua.to_integer(KEY)) else {
        return Err(Fault::new("the iterator of `ipairs` needs a table and a number"));
    };
    let index = last_index + 1;
    if lua.is_proxy(TABLE) {
        return proxy_tables::next_item(lua, host, index);
    }
    lua.push_number(index as f64);
    let has_item = lua.push_item(TABLE, index as usize) != LuaType::Nil;
    Ok(NativeReturn::values(if has_item { 2 } else { 0 }))
}

pub(super) fn next(lua: &mut Lua, host: &mut Host) -> NativeResult {
    if lua.is_proxy(TABLE) {
        return proxy_tables::next(lua, host);
    }
    let is_first = lua.is_nil(KEY);
    if is_first {
        charge(lua, lua.capacity(TABLE) / TABLE_SLOTS_PER_STEP)?;
    }
    // Luau's own `next` does for a plain list, and for refusing wrong arguments.
    if !lua.has_hash_part(TABLE) || !(is_first || lua.is_valid_key(KEY)) {
        return Ok(NativeReturn::FORWARD);
    }

    lua.set_top(KEY);
    let chains = push_chains(lua);
    lua.push_entry(chains, TABLE);
    let chain = lua.top();
    if is_first {
        return push_first_entry(lua, chains, chain);
    }
    if !is_in_chain(lua, chain, KEY) {
        make_chain(lua, chain)?;
        lua.push_copy(TABLE);
        lua.push_copy(chain);
        lua.set_entry(chains);
    }
    push_following_entry(lua, chain)
}

/// Pushes the table that has the chain of each table that this call has walked. Returns its position.
fn push_chains(lua: &Stack) -> i32 {
    let chains = lua.push_registry(KEY_CHAINS);
    if lua.is_nil(chains) {
        lua.pop();
        lua.push_table(0, 0);
        lua.push_copy(chains);
        lua.set_registry(KEY_CHAINS);
    }
    chains
}

/// The value at `chain` is nil for a table that has no chain yet.
fn is_in_chain(lua: &Stack, chain: i32, key: i32) -> bool {
    if lua.is_nil(chain) {
        return false;
    }
    let is_there = lua.push_entry(chain, key) != LuaType::Nil;
    lua.pop();
    is_there
}

/// Returns the table's first entry. If the table has gained a key since its chain was made, the chain
/// is dropped.
fn push_first_entry(lua: &Stack, chains: i32, chain: i32) -> NativeResult {
    lua.push_nil();
    let first_key = lua.top();
    let mut lowest_rank = None;
    let mut is_chain_complete = true;
    let mut weight = 0;
    lua.for_each_entry(TABLE, |key, _| {
        let rank = key_rank(lua, key);
        if lowest_rank.as_ref().is_none_or(|lowest| rank < *lowest) {
            lowest_rank = Some(rank);
            lua.push_copy(key);
            lua.replace(first_key);
        }
        is_chain_complete = is_chain_complete && is_in_chain(lua, chain, key);
        weight += key_weight(lua, key);
    });
    charge(lua, weight / KEYS_PER_STEP)?;

    if !is_chain_complete && !lua.is_nil(chain) {
        lua.push_copy(TABLE);
        lua.push_nil();
        lua.set_entry(chains);
    }
    if lua.is_nil(first_key) {
        return Ok(NativeReturn::values(1));
    }
    lua.push_entry(TABLE, first_key);
    Ok(NativeReturn::values(2))
}

/// Puts a new chain at the position `chain`. It has the table's keys, and the key that `next` was
/// given, which may have been erased. The last key leads to the chain itself, which no script can
/// have as a key.
fn make_chain(lua: &Stack, chain: i32) -> Result<(), Fault> {
    // The keys go into a Lua list, and their ranks into a vector with their indexes in that list.
    let keys = lua.push_table(0, 0);
    let mut ranks = Vec::new();
    let mut weight = 0;
    let mut add_key = |key: i32| {
        let index = ranks.len() + 1;
        ranks.push((key_rank(lua, key), index));
        weight += key_weight(lua, key);
        lua.push_copy(key);
        lua.set_item(keys, index);
    };
    if lua.push_entry(TABLE, KEY) == LuaType::Nil {
        add_key(KEY);
    }
    lua.for_each_entry(TABLE, |key, _| add_key(key));
    charge(lua, weight / 4 + lua.capacity(TABLE) / TABLE_SLOTS_PER_STEP)?;
    ranks.sort_by(|a, b| a.partial_cmp(b).expect("no key is NaN"));

    lua.push_table(0, ranks.len());
    lua.replace(chain);
    for (place, (_, index)) in ranks.iter().enumerate() {
        lua.push_item(keys, *index);
        match ranks.get(place + 1) {
            Some((_, following)) => _ = lua.push_item(keys, *following),
            None => lua.push_copy(chain),
        }
        lua.set_entry(chain);
    }
    lua.set_top(chain);
    Ok(())
}

/// Returns the entry after the key that `next` was given. It passes over keys that have been erased
/// since the chain was made.
fn push_following_entry(lua: &Stack, chain: i32) -> NativeResult {
    lua.push_copy(KEY);
    let key = lua.top();
    loop {
        lua.push_entry(chain, key);
        lua.replace(key);
        if lua.raw_equal(key, chain) {
            lua.push_nil();
            return Ok(NativeReturn::values(1));
        }
        if lua.push_entry(TABLE, key) != LuaType::Nil {
            return Ok(NativeReturn::values(2));
        }
        lua.pop();
        charge(lua, 1)?;
    }
}
