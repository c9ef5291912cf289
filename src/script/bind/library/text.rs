//! `print`, `tostring` and `string.format`. Luau's own would write the address of a table or a
//! function, which differs from run to run.

use super::prices;
use crate::{
    luau::{LuaType, NativeReturn, Stack},
    script::{
        bind::{
            host::{Host, Lua, NativeResult, PrintedLine},
            stack::{body_at, charge, describe, node_at},
        },
        context::{Effect, Fault, truncate},
        primitives::declare::{ArgumentDef, Form, Owner, PrimitiveDef},
    },
};

/// The steps that a call of `print` costs, so that a call with the usual budget prints at most 2,000 times.
const PRINT_STEPS: usize = 100;
const MAX_PRINTED_BYTES: usize = 4000;

pub(in crate::script) const PRINT: PrimitiveDef = PrimitiveDef {
    owner: Owner::Global,
    form: Form::LenientFunction,
    effect: Effect::Shared,
    name: "print",
    arguments: &[ArgumentDef { name: "...", type_name: "any" }],
    result_type: "()",
    doc: "Writes a line to the console, under this enemy's name.",
    example: "print(\"closing\", me:distance_to(player))",
};

pub(in crate::script) fn print(lua: &mut Lua, host: &mut Host) -> NativeResult {
    charge(lua, PRINT_STEPS + lua.top() as usize)?;

    let mut bytes = Vec::new();
    for at in 1..=lua.top() {
        if lua.type_of(at) == LuaType::Table {
            spell_out_table(lua, host, at)?;
        }
        if !convert_to_text(lua, host, at)? {
            return Ok(NativeReturn::RAISE);
        }
        let separator: &[u8] = if at > 1 { b" " } else { b"" };
        let room = MAX_PRINTED_BYTES - bytes.len();
        bytes.extend(separator.iter().chain(lua.bytes(at).unwrap_or_default()).take(room));
    }

    let text = truncate(String::from_utf8_lossy(&bytes).into_owned());
    host.state.prints.push(PrintedLine { line: lua.current_line(), text });
    Ok(NativeReturn::values(0))
}

/// Replaces the table at `at` with the text of its contents, if memory could hold the table.
fn spell_out_table(lua: &Stack, host: &Host, at: i32) -> Result<(), Fault> {
    let Some(value) = host.try_read_value(lua, at, host.limits) else {
        // Reading may have gone a long way before it failed.
        return charge(lua, host.limits.memory_values / 4);
    };
    charge(lua, value.size())?;

    let scene = host.phase.scene();
    let body_name = |id| scene.and_then(|scene| Some(scene.body(scene.find(id)?).label()));
    lua.push_text(&value.to_full_text(&|id| body_name(id).unwrap_or_default()));
    lua.replace(at);
    Ok(())
}

/// `tostring`.
pub(super) fn to_string(lua: &mut Lua, host: &mut Host) -> NativeResult {
    lua.set_top(1);
    let is_converted = convert_to_text(lua, host, 1)?;
    Ok(if is_converted { NativeReturn::values(1) } else { NativeReturn::RAISE })
}

/// `string.format`, which gets as text any argument that Luau might write with an address.
pub(super) fn format(lua: &mut Lua, host: &mut Host) -> NativeResult {
    charge(lua, prices::string_bytes(lua) as usize + lua.top() as usize)?;
    for at in 2..=lua.top() {
        let is_plain = matches!(lua.type_of(at), LuaType::Nil | LuaType::Number | LuaType::Text);
        if !is_plain && !convert_to_text(lua, host, at)? {
            return Ok(NativeReturn::RAISE);
        }
    }
    settle_huge_integers(lua);
    Ok(NativeReturn::FORWARD)
}

/// C leaves it to the processor what becomes of a number that is too large for `%d` and the like. This replaces each such
/// argument of `string.format` with the integer that x86 makes of it.
fn settle_huge_integers(lua: &Stack) {
    const LEAST: f64 = i64::MIN as f64;
    let mut format = lua.bytes(1).unwrap_or_default().iter();
    let mut at = 1;
    while format.any(|byte| *byte == b'%') {
        let conversion = format.find(|byte| !b"-+ #.0123456789".contains(byte));
        if conversion == Some(&b'%') {
            continue;
        }
        at += 1;
        let Some(number) = lua.number(at) else { continue };
        let settled = match conversion {
            Some(b'c') if !(f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&number) => 0.0,
            Some(b'd' | b'i') if !(LEAST..-LEAST).contains(&number) => LEAST,
            Some(b'o' | b'u' | b'x' | b'X') if number >= -2.0 * LEAST => 0.0,
            Some(b'o' | b'u' | b'x' | b'X') if number < LEAST || number.is_nan() => LEAST,
            _ => continue,
        };
        lua.push_number(settled);
        lua.replace(at);
    }
}

/// Replaces the value at `at` with its text. If its `__tostring` raises an error, this returns false
/// and leaves the error on top of the stack.
fn convert_to_text(lua: &mut Lua, host: &mut Host, at: i32) -> Result<bool, Fault> {
    let top = lua.top();
    match lua.type_of(at) {
        LuaType::Text => return Ok(true),
        LuaType::Number => lua.push_number_as_text(at),
        LuaType::Nil | LuaType::Bool | LuaType::Vector => lua.push_text(&describe(lua, at)),
        LuaType::Table if push_tostring_method(lua, at) => {
            lua.push_copy(at);
            if !lua.call(host, 1, Some(1)) {
                return Ok(false);
            }
            if lua.type_of(-1) != LuaType::Text {
                return Err(Fault::new("`__tostring` must return a string"));
            }
        }
        LuaType::Table => lua.push_text("table"),
        LuaType::Function => lua.push_text("function"),
        LuaType::LightUserdata | LuaType::Other => lua.push_text(&userdata_name(lua, host, at)),
    }
    lua.replace(at);
    lua.set_top(top);
    Ok(true)
}

/// Returns whether the table at `at` has a `__tostring`, which is then on top of the stack. It may
/// leave other values on the stack either way.
fn push_tostring_method(lua: &Stack, at: i32) -> bool {
    lua.push_metatable(at) && lua.push_field(-1, "__tostring") != LuaType::Nil
}

/// Returns the name of a body or a node, or "userdata" for anything else.
fn userdata_name(lua: &Stack, host: &Host, at: i32) -> String {
    match (host.phase.scene(), body_at(lua, at), node_at(lua, at)) {
        (Some(scene), Some(body), _) => scene.body(body).label(),
        (Some(scene), _, Some(node)) => scene.terrain.level().nodes[node].name.to_string(),
        _ => "userdata".to_owned(),
    }
}
