//! The values that memory holds, other than tables.

use crate::{
    api::Value,
    luau::{LuaType, Stack},
    script::bind::stack::{body_at, node_at},
    space::Scene,
};

/// Returns the value at `at`, if it is not a table and memory can hold it. With no scene, memory can
/// hold no bodies or nodes.
#[inline]
pub(super) fn read_scalar(lua: &Stack, scene: Option<Scene>, at: i32) -> Option<Value> {
    if let Some(number) = lua.number(at) {
        return number.is_finite().then_some(Value::Number(number));
    }
    match lua.type_of(at) {
        LuaType::Nil => Some(Value::Nil),
        LuaType::Bool => lua.boolean(at).map(Value::Bool),
        LuaType::Vector if lua.has_z(at) => None,
        LuaType::Vector => lua.vector(at).filter(|vector| vector.is_finite()).map(Value::Vector),
        LuaType::Text => Some(Value::Text(str::from_utf8(lua.bytes(at)?).ok()?.into())),
        _ => match body_at(lua, at) {
            Some(body) => Some(Value::Body(scene?.body(body).id)),
            None => Some(Value::Node(scene?.terrain.level().nodes[node_at(lua, at)?].name.clone())),
        },
    }
}

/// Returns whether `value` is a body that is not in the frame, or a node that is not in the level.
pub(super) fn is_absent(value: &Value, scene: Scene) -> bool {
    match value {
        Value::Body(id) => scene.find(*id).is_none(),
        Value::Node(name) => scene.terrain.find_node(name).is_none(),
        _ => false,
    }
}
