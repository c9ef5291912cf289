//! Puts the primitives where scripts find them, and routes each use of one to its adapter.
//!
//! Bodies, nodes and vectors have one metatable for each Lua type. Its natives find a member by the
//! atom of its name, and so compare no strings. An atom is a small number that Luau keeps with a
//! string. Here it is an index into [`BINDINGS`].

use std::sync::LazyLock;

use glam::Vec2;

use super::{
    adapters::{BINDINGS, Binding},
    host::{Host, Lua, Native, NativeResult, Phase, push_accessor_metatable},
    stack::{BODY_TAG, NODE_TAG, PARAM_TAG, body_at, key_name, node_at, push_library},
    trace::{UseForm, run_traced},
    vocabulary::{call_game_method, read_game_field},
};
use crate::{
    diagnostic::did_you_mean,
    luau::{LuaType, NativeReturn, Stack},
    script::{context::Fault, primitives::declare::Owner},
};

/// For each binding, the index of the next one that has the same name, or -1. For example, both a
/// body and a node have a `position`.
static NEXT_WITH_SAME_NAME: LazyLock<Vec<i32>> = LazyLock::new(|| {
    let next_after = |index: usize| {
        let mut later = index + 1..BINDINGS.len();
        let next = later.find(|other| BINDINGS[*other].def.name == BINDINGS[index].def.name);
        next.map_or(-1, |next| next as i32)
    };
    (0..BINDINGS.len()).map(next_after).collect()
});

/// Adds the global functions, and gives bodies, nodes and vectors their members.
pub(in crate::script) fn install_primitives(lua: &Lua) {
    let top = lua.top();
    lua.name_tag(BODY_TAG, c"Body");
    lua.name_tag(PARAM_TAG, c"Param");
    lua.name_tag(NODE_TAG, c"Node");

    for (index, Binding { def, .. }) in BINDINGS.iter().enumerate() {
        let library = match def.owner {
            Owner::Global => push_library(lua, ""),
            Owner::Math => push_library(lua, "math"),
            _ => continue,
        };
        lua.push_number(index as f64);
        lua.push_native(c"function", 1, call_function);
        lua.set_field(library, def.name);
    }

    // Setting the metatable of one light userdata or vector sets it for all of that type.
    lua.push_light_userdata(BODY_TAG, 0);
    lua.push_vector(Vec2::ZERO);
    for sample in [lua.top() - 1, lua.top()] {
        let metatable = push_accessor_metatable(lua, read_field, refuse_assignment);
        lua.push_native(c"method", 0, call_method);
        lua.set_field(metatable, "__namecall");
        lua.set_metatable(sample);
    }
    lua.set_top(top);
}

/// The native behind each global function. It has captured the index of its binding.
fn call_function(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let binding = &BINDINGS[lua.captured_number(1) as usize];
    if host.state.uses_slow_dispatch {
        run_traced(lua, host, binding.def.name, UseForm::Function, binding.run)
    } else {
        (binding.run)(lua, host)
    }
}

/// The native behind `value:name(...)`. Nearly every call takes the first branch.
#[inline(always)]
fn call_method(lua: &mut Lua, host: &mut Host) -> NativeResult {
    if let Some(binding) = BINDINGS.get(lua.method_atom() as usize)
        && !host.state.uses_slow_dispatch
        && !binding.def.is_field()
        && has_owner(lua, host, binding.def.owner)
    {
        (binding.run)(lua, host)
    } else {
        call_unusual_method(lua, host)
    }
}

#[inline(never)]
fn call_unusual_method(lua: &mut Lua, host: &mut Host) -> NativeResult {
    if host.state.uses_slow_dispatch {
        let name = lua.method_name();
        dispatch_slowly(lua, host, &name, UseForm::Method, call_game_method, find_and_call_method)
    } else {
        find_and_call_method(lua, host)
    }
}

/// The native behind `value.name`.
fn read_field(lua: &mut Lua, host: &mut Host) -> NativeResult {
    if host.state.uses_slow_dispatch {
        let name = lua.text(2).unwrap_or_default();
        dispatch_slowly(lua, host, &name, UseForm::Field, read_game_field, find_and_read_field)
    } else {
        find_and_read_field(lua, host)
    }
}

/// Traces the use of a member, and lets the game's member of that name come before Lurcher's.
#[cold]
fn dispatch_slowly(
    lua: &mut Lua,
    host: &mut Host,
    name: &str,
    form: UseForm,
    game_member: fn(&mut Lua, &mut Host) -> Option<NativeResult>,
    any_member: Native,
) -> NativeResult {
    run_traced(lua, host, name, form, |lua, host| {
        game_member(lua, host).unwrap_or_else(|| any_member(lua, host))
    })
}

#[inline(always)]
fn find_and_call_method(lua: &mut Lua, host: &mut Host) -> NativeResult {
    match find_member(lua, host, lua.method_atom()) {
        Some(binding) if binding.def.is_field() => Err(Fault::not_a_method(binding.def.name)),
        Some(binding) => (binding.run)(lua, host),
        None => call_game_method(lua, host)
            .unwrap_or_else(|| Err(no_such_member(lua, host, &lua.method_name()))),
    }
}

#[inline(always)]
fn find_and_read_field(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let atom = lua.atom(2);
    match find_member(lua, host, atom) {
        Some(binding) if binding.def.is_field() => (binding.run)(lua, host),
        Some(_) => {
            lua.push_number(atom.into());
            lua.push_native(c"method", 1, call_with_a_dot);
            Ok(NativeReturn::values(1))
        }
        None => read_game_field(lua, host)
            .unwrap_or_else(|| Err(no_such_member(lua, host, &key_name(lua, 2)))),
    }
}

/// Returns whether the first argument is a value that has the members of `owner`.
#[inline(always)]
fn has_owner(lua: &Stack, host: &Host, owner: Owner) -> bool {
    match (body_at(lua, 1), &host.phase) {
        (Some(_), _) if owner == Owner::Body => true,
        (Some(body), Phase::Thinking(call)) => owner == Owner::Me && body == call.inputs.me,
        _ if owner == Owner::Vector => lua.vector(1).is_some(),
        _ => owner == Owner::Node && node_at(lua, 1).is_some(),
    }
}

/// Returns the first argument's member whose name has this atom.
#[inline(always)]
fn find_member(lua: &Stack, host: &Host, atom: i32) -> Option<&'static Binding> {
    let mut index = atom;
    loop {
        let binding = BINDINGS.get(usize::try_from(index).ok()?)?;
        if has_owner(lua, host, binding.def.owner) {
            return Some(binding);
        }
        index = NEXT_WITH_SAME_NAME[index as usize];
    }
}

/// The native that a method is when it is read as a field. It has captured the method's atom.
///
/// `me.push(me, force)` works, as in any Lua. `me.push(force)` is the usual slip, and gets its own message.
fn call_with_a_dot(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let atom = lua.captured_number(1) as i32;
    let Binding { def, run } = &BINDINGS[atom as usize];
    let required = def.arguments.iter().filter(|argument| !argument.type_name.ends_with('?'));
    if lua.top() as usize >= required.count() && find_member(lua, host, atom).is_some() {
        return run(lua, host);
    }
    let name = def.name;
    Err(Fault::new(format!("`{name}` is a method, and was called with a dot"))
        .help(format!("call it with a colon: `:{name}(...)`")))
}

/// The native behind `value.name = ...`.
fn refuse_assignment(lua: &mut Lua, _: &mut Host) -> NativeResult {
    let name = key_name(lua, 2);
    Err(if lua.type_of(1) == LuaType::Vector {
        Fault::new(format!("`{name}` of a vector cannot be set")).help("make a new one with `vec`")
    } else {
        Fault::new(format!("`{name}` of a body or a node cannot be set: the game owns it"))
            .help("ask with `me:push` or `me:move`, and keep your own values in `memory`")
    })
}

/// Returns the fault for a member called `name` that the first argument does not have.
#[cold]
fn no_such_member(lua: &Stack, host: &Host, name: &str) -> Fault {
    let (owners, subject): (&[Owner], _) = if lua.type_of(1) == LuaType::Vector {
        (&[Owner::Vector], "a vector")
    } else if body_at(lua, 1).is_some() {
        (&[Owner::Body, Owner::Me], "a body")
    } else if node_at(lua, 1).is_some() {
        (&[Owner::Node], "a node")
    } else {
        return Fault::new("a param's declaration belongs in `params`; read it from `p`");
    };

    let members = BINDINGS.iter().filter(|binding| owners.contains(&binding.def.owner));
    let mut known_names: Vec<&str> = members.map(|binding| binding.def.name).collect();
    if known_names.contains(&name) {
        return Fault::new(format!("`{name}` works only on `me`, not on another body"));
    }

    let mut fault = Fault::new(format!("`{name}` is not a field or method of {subject}"));
    if matches!(name, "x" | "y") {
        return fault.help(format!("write `.position.{name}`"));
    }
    if let Phase::Thinking(call) = &host.phase
        && owners.contains(&Owner::Body)
    {
        known_names.extend(call.inputs.schema.vocabulary.body_member_names());
        fault = fault.help("declare the game's own in content/game.ron");
    }
    fault.suggest(did_you_mean(name, known_names))
}
