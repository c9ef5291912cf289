//! Lurcher's conventions for the Lua stack: its tags, its registry slots, and small helpers.

use crate::{
    api::{ParamValue, Value},
    luau::{LuaType, RegistrySlot, Stack, UserdataTag},
    script::context::{CallSite, CallingScript, Fault, truncate},
    space::BodyIndex,
};

// A body, a node or a param's declaration is a light userdata that holds an index. So it costs no
// allocation, and tables that are keyed by it have the same order in every run.
pub(in crate::script) const BODY_TAG: UserdataTag = UserdataTag::new(1);
pub(in crate::script) const PARAM_TAG: UserdataTag = UserdataTag::new(2);
pub(super) const NODE_TAG: UserdataTag = UserdataTag::new(3);

/// The metatable that marks a table as a behavior.
pub(in crate::script) const BEHAVIOR_MARK: RegistrySlot = RegistrySlot::new(0);
/// The metatable that marks a list as a sequence.
pub(in crate::script) const SEQUENCE_MARK: RegistrySlot = RegistrySlot::new(1);
/// What each module returned, by its path.
pub(in crate::script) const MODULES: RegistrySlot = RegistrySlot::new(2);
/// A list of the values that this call has put in memory or fetched from it, and that only Lua can hold.
pub(super) const ANCHORS: RegistrySlot = RegistrySlot::new(3);
/// The metatable of a table that stands in for a stored one.
pub(super) const PROXY_METATABLE: RegistrySlot = RegistrySlot::new(4);
/// The function `next`, as scripts have it.
pub(super) const NEXT: RegistrySlot = RegistrySlot::new(5);
/// The iterator of `ipairs`.
pub(super) const NEXT_ITEM: RegistrySlot = RegistrySlot::new(6);
/// The order of the keys of each table that this call has walked with `next`.
pub(super) const KEY_CHAINS: RegistrySlot = RegistrySlot::CALL_SCRATCH;

impl CallingScript for Stack {
    #[inline(always)]
    fn charge(&self, steps: usize) -> Result<(), Fault> {
        charge(self, steps)
    }

    fn call_site(&self) -> CallSite {
        CallSite(self.current_line())
    }
}

/// Counts `steps` against the call's budget, and fails if that is spent.
#[inline(always)]
pub(in crate::script) fn charge(lua: &Stack, steps: usize) -> Result<(), Fault> {
    if lua.meter().charge(steps) { Ok(()) } else { Err(Fault::interrupted()) }
}

#[inline(always)]
pub(super) fn body_at(lua: &Stack, at: i32) -> Option<BodyIndex> {
    lua.light_userdata(at, BODY_TAG).map(BodyIndex)
}

/// Returns the index among the level's nodes of the node at `at`.
#[inline(always)]
pub(super) fn node_at(lua: &Stack, at: i32) -> Option<usize> {
    lua.light_userdata(at, NODE_TAG).map(|index| index as usize)
}

/// Pushes a body, or nil.
#[inline(always)]
pub(super) fn push_body(lua: &Stack, body: Option<BodyIndex>) {
    match body {
        Some(body) => lua.push_light_userdata(BODY_TAG, body.0),
        None => lua.push_nil(),
    }
}

/// Pushes the node that has this index among the level's nodes, or nil.
#[inline(always)]
pub(super) fn push_node(lua: &Stack, index: Option<usize>) {
    match index {
        Some(index) => lua.push_light_userdata(NODE_TAG, index as u32),
        None => lua.push_nil(),
    }
}

/// Returns the value at `at` as a message names it.
pub(in crate::script) fn describe(lua: &Stack, at: i32) -> String {
    match lua.type_of(at) {
        LuaType::Nil => "nil".to_owned(),
        LuaType::Bool => lua.is_truthy(at).to_string(),
        LuaType::Number => ParamValue::Number(lua.number(at).unwrap_or_default()).to_string(),
        LuaType::Vector => Value::Vector(lua.vector(at).unwrap_or_default()).to_string(),
        LuaType::Text => format!("\"{}\"", truncate(lua.text(at).unwrap_or_default())),
        LuaType::Table => "a table".to_owned(),
        LuaType::Function => "a function".to_owned(),
        LuaType::LightUserdata if body_at(lua, at).is_some() => "a body".to_owned(),
        LuaType::LightUserdata if node_at(lua, at).is_some() => "a node".to_owned(),
        LuaType::LightUserdata => "a param's declaration".to_owned(),
        LuaType::Other => "the memory itself".to_owned(),
    }
}

/// Returns the string at `at` with no quotes, or a description of any other value.
pub(in crate::script) fn key_name(lua: &Stack, at: i32) -> String {
    lua.text(at).unwrap_or_else(|| describe(lua, at))
}

/// Pushes a metatable that scripts can neither read nor replace, and returns its position.
pub(in crate::script) fn push_locked_metatable(lua: &Stack) -> i32 {
    let metatable = lua.push_table(0, 4);
    lua.push_bool(false);
    lua.set_field(metatable, "__metatable");
    metatable
}

/// Pushes a library such as `math`, or the globals for `""`, and returns its position.
pub(super) fn push_library(lua: &Stack, library: &str) -> i32 {
    let position = lua.push_globals();
    if !library.is_empty() {
        lua.push_field(position, library);
        lua.replace(position);
    }
    position
}
