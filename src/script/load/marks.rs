//! Tells behaviors and sequences from other tables. Each kind has a metatable that no script can get at.

use crate::{
    luau::{LuaType, RegistrySlot, Stack},
    script::bind::{BEHAVIOR_MARK, SEQUENCE_MARK},
};

/// Returns whether the value at `at` is a table that `behavior` has returned.
pub(super) fn is_behavior(lua: &Stack, at: i32) -> bool {
    has_mark(lua, at, BEHAVIOR_MARK)
}

/// Returns whether the value at `at` is a table that `sequence` has returned.
pub(super) fn is_sequence(lua: &Stack, at: i32) -> bool {
    has_mark(lua, at, SEQUENCE_MARK)
}

fn has_mark(lua: &Stack, at: i32, mark: RegistrySlot) -> bool {
    if lua.type_of(at) != LuaType::Table || !lua.push_metatable(at) {
        return false;
    }
    let metatable = lua.top();
    let has_mark = lua.raw_equal(metatable, lua.push_registry(mark));
    lua.set_top(metatable - 1);
    has_mark
}
