//! The fields and methods that the game's vocabulary adds to bodies.

use super::{
    arguments::ArgumentReader,
    host::{Host, Lua, NativeResult, Phase},
    results::ReturnValue,
    stack::{body_at, charge},
};
use crate::{
    api::{FunctionDef, Vocabulary},
    luau::Stack,
    script::{
        context::{Fault, GameContext},
        primitives::actions::{GAME_CALL_STEPS, call_game_function},
    },
    space::BodyIndex,
};

/// Reads the member that the second argument names. Returns `None` unless the first argument is a
/// body, and the vocabulary has that name.
#[inline(never)]
pub(super) fn read_game_field(lua: &mut Lua, host: &mut Host) -> Option<NativeResult> {
    let vocabulary = vocabulary(host)?;
    let body = host.phase.scene()?.body(body_at(lua, 1)?);
    let name = str::from_utf8(lua.bytes(2)?).ok()?;

    if let Some(field) = vocabulary.fields.iter().find(|field| *field.name == *name) {
        let value = body.field(name).unwrap_or(&field.default).clone();
        return Some(value.push(lua, host, &field.name));
    }
    let is_function = vocabulary.functions.iter().any(|function| *function.name == *name);
    is_function.then(|| {
        Err(Fault::new(format!("`{name}` is a method"))
            .help(format!("call it with a colon: `:{name}(...)`")))
    })
}

/// Calls the method that the script named. Returns `None` unless the first argument is a body, and
/// the vocabulary has that name.
#[inline(never)]
pub(super) fn call_game_method(lua: &mut Lua, host: &mut Host) -> Option<NativeResult> {
    let vocabulary = vocabulary(host)?;
    let this = body_at(lua, 1)?;
    let name = lua.method_name();

    if vocabulary.fields.iter().any(|field| *field.name == *name) {
        return Some(Err(Fault::not_a_method(&name)));
    }
    let function = vocabulary.functions.iter().find(|function| *function.name == *name)?;
    Some(call(lua, host, function, this))
}

fn vocabulary<'a>(host: &Host<'a>) -> Option<&'a Vocabulary> {
    match &host.phase {
        Phase::Thinking(call) => Some(&call.inputs.schema.vocabulary),
        Phase::Loading(_) => None,
    }
}

/// The adapter of [`call_game_function`], whose arguments are known only at run time.
fn call(lua: &mut Lua, host: &mut Host, function: &FunctionDef, this: BodyIndex) -> NativeResult {
    let name = &*function.name;
    let stack: &Stack = lua;
    charge(stack, GAME_CALL_STEPS)?;

    let proxies = &mut host.state.memory.proxies;
    let reader = ArgumentReader::new(stack, name, host.limits, &host.phase, proxies);
    let arguments = reader.read_declared(name, &function.takes, 2..=stack.top())?;

    let mut context = GameContext::new(host.phase.call(name)?, stack);
    call_game_function(&mut context, function, this, arguments).push(lua, host, name)
}
