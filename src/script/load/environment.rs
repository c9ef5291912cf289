//! Makes a VM that has all that scripts are given.

use super::{declarations, files, freeze};
use crate::{
    api::Limits,
    luau::{UnknownLuau, Vm},
    script::{
        bind::{
            BEHAVIOR_MARK, BindingState, Bindings, Host, Lua, MODULES, NativeResult, SEQUENCE_MARK,
            UseForm, atom, install_library, install_primitives, push_locked_metatable, run_traced,
            seal_library,
        },
        context::Loader,
    },
};

pub(super) fn new_vm(
    loader: &mut Loader,
    limits: &Limits,
) -> Result<(Vm<Bindings>, BindingState), UnknownLuau> {
    let mut vm = Vm::new(limits.heap_bytes, atom)?;
    let lua = vm.lua();

    install_library(lua);
    install_file_functions(lua);
    install_primitives(lua);
    seal_library(lua);

    lua.push_table(0, 0);
    lua.set_registry(MODULES);
    for mark in [BEHAVIOR_MARK, SEQUENCE_MARK] {
        push_locked_metatable(lua);
        lua.set_registry(mark);
    }

    freeze::trust(lua, lua.push_globals(), &mut loader.frozen);
    lua.pop();

    let has_overrides =
        loader.inputs.vocabulary.body_member_names().any(|name| atom(name.as_bytes()) >= 0);
    let bindings = BindingState {
        has_overrides,
        uses_slow_dispatch: has_overrides,
        ..BindingState::default()
    };
    Ok((vm, bindings))
}

/// Adds the global functions that shape a file. Their documentation is in `bind/symbols.rs`.
fn install_file_functions(lua: &Lua) {
    define_global(lua, "behavior", |lua, host| {
        run_traced(lua, host, "behavior", UseForm::Function, declarations::behavior)
    });
    define_global(lua, "sequence", |lua, host| {
        run_traced(lua, host, "sequence", UseForm::Function, declarations::sequence)
    });
    define_global(lua, "step", |lua, host| {
        run_traced(lua, host, "step", UseForm::Function, declarations::step)
    });
    define_global(lua, "require", |lua, host| {
        run_traced(lua, host, "require", UseForm::Function, files::require)
    });
}

fn define_global(
    lua: &Lua,
    name: &str,
    native: impl Fn(&mut Lua, &mut Host) -> NativeResult + Copy + Send + 'static,
) {
    let globals = lua.push_globals();
    lua.push_native(c"function", 0, native);
    lua.set_field(globals, name);
    lua.pop();
}
