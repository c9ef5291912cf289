//! `pcall` and `xpcall`, which catch any error but that of a spent budget.

use crate::{
    luau::{LuaType, NativeReturn},
    script::bind::host::{Host, Lua, NativeResult},
};

/// Unwinding from an error takes about as long as this many loop iterations.
const CAUGHT_ERROR_STEPS: usize = 100;

pub(super) fn pcall(lua: &mut Lua, host: &mut Host) -> NativeResult {
    if lua.top() < 1 {
        return Ok(NativeReturn::EXPECTED_ANY_FIRST);
    }
    Ok(call_protected(lua, host, 1, None))
}

pub(super) fn xpcall(lua: &mut Lua, host: &mut Host) -> NativeResult {
    if lua.type_of(2) != LuaType::Function {
        return Ok(NativeReturn::EXPECTED_FUNCTION_SECOND);
    }
    // The function goes between the handler and its own arguments.
    lua.push_copy(1);
    lua.insert(3);
    Ok(call_protected(lua, host, 3, Some(2)))
}

/// Calls the function at `function` with the values above it. Returns true and its results, or else
/// false and the error, which first passes through the function at `handler`.
fn call_protected(
    lua: &mut Lua,
    host: &mut Host,
    function: i32,
    handler: Option<i32>,
) -> NativeReturn {
    let argument_count = lua.top() - function;
    let has_succeeded = lua.call(host, argument_count, None);
    if !has_succeeded {
        if !lua.meter().charge(CAUGHT_ERROR_STEPS) {
            return NativeReturn::RAISE;
        }
        lua.take_error_line();
        if let Some(handler) = handler {
            lua.push_copy(handler);
            lua.insert(function);
            if !lua.call(host, 1, Some(1)) {
                return NativeReturn::RAISE;
            }
        }
    }
    lua.push_bool(has_succeeded);
    lua.insert(function);
    NativeReturn::values(lua.top() - function + 1)
}
