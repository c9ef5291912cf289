//! Cuts Luau's library down to what scripts get, wraps its functions, and seals it.

use std::{ffi::CStr, sync::LazyLock};

use super::{
    iteration,
    prices::{PRICES, Price},
    protected, proxy_tables, text,
};
use crate::{
    diagnostic::did_you_mean,
    luau::{CompileOptions, LuaType, NativeReturn, Stack},
    script::{
        bind::{
            errors::weak_table,
            host::{Host, Lua, Native, NativeResult},
            stack::{charge, key_name, push_library, push_locked_metatable},
        },
        context::{Fault, USE_MEMORY, explain_removed_name},
    },
};

const LIBRARIES: [&str; 6] = ["bit32", "math", "string", "table", "utf8", "vector"];
const GLOBAL_FUNCTIONS: &str = "assert error getmetatable ipairs next pairs pcall rawequal rawget \
    rawlen rawset select setmetatable tonumber tostring type typeof unpack xpcall";
/// The functions that are taken out of the libraries, each after its library's name.
const REMOVED_FUNCTIONS: [(&str, &str); 4] =
    [("math", "randomseed"), ("table", "foreach"), ("table", "foreachi"), ("table", "maxn")];

/// The functions that go around a table's metatable, each with its library and with what it does for
/// a proxy. The library `""` is the globals.
const PROXY_VERSIONS: [(&str, &CStr, Native); 16] = [
    ("", c"getmetatable", proxy_tables::get_metatable),
    ("", c"rawget", proxy_tables::raw_get),
    ("", c"rawlen", proxy_tables::length),
    ("", c"rawset", proxy_tables::raw_set),
    ("", c"unpack", proxy_tables::unpack),
    ("table", c"clear", proxy_tables::clear),
    ("table", c"clone", proxy_tables::clone),
    ("table", c"concat", proxy_tables::concat),
    ("table", c"find", proxy_tables::find),
    ("table", c"freeze", proxy_tables::make_arguments_plain),
    ("table", c"getn", proxy_tables::length),
    ("table", c"insert", proxy_tables::insert),
    ("table", c"move", proxy_tables::move_items),
    ("table", c"remove", proxy_tables::remove),
    ("table", c"sort", proxy_tables::sort),
    ("table", c"unpack", proxy_tables::unpack),
];

/// A function of Luau's that has a price, or a version for proxies, or both.
struct WrappedFunction {
    library: &'static str,
    name: &'static CStr,
    price: Option<Price>,
    proxy_version: Option<Native>,
}

static WRAPPED_FUNCTIONS: LazyLock<Vec<WrappedFunction>> = LazyLock::new(|| {
    let mut functions = Vec::new();
    for (library, name, price) in PRICES {
        functions.push(WrappedFunction { library, name, price: Some(price), proxy_version: None });
    }
    for (library, name, native) in PROXY_VERSIONS {
        let proxy_version = Some(native);
        match functions.iter_mut().find(|known| known.library == library && known.name == name) {
            Some(known) => known.proxy_version = proxy_version,
            None => functions.push(WrappedFunction { library, name, price: None, proxy_version }),
        }
    }
    functions
});

/// Returns the names of Luau's libraries and global functions that scripts have.
pub(in crate::script) fn global_names() -> impl Iterator<Item = &'static str> {
    LIBRARIES.into_iter().chain(GLOBAL_FUNCTIONS.split_whitespace())
}

/// Returns the options that keep compiled code from going around the wrappers.
pub(in crate::script) fn compile_options() -> CompileOptions {
    let mut disabled_builtins = Vec::new();
    for WrappedFunction { library, name, .. } in WRAPPED_FUNCTIONS.iter() {
        let separator = if library.is_empty() { "" } else { "." };
        disabled_builtins.push(format!("{library}{separator}{}", name.to_string_lossy()));
    }
    disabled_builtins.extend(["tostring", "setmetatable"].map(str::to_owned));
    // The fast calls of these leave it to the processor what a huge second argument means.
    disabled_builtins.extend(["math.ldexp", "bit32.lrotate", "bit32.rrotate"].map(str::to_owned));

    // These two have instructions of their own, which the compiler uses unless the global may change.
    let mutable_globals = ["pcall", "xpcall"].map(str::to_owned).into();
    CompileOptions { disabled_builtins, mutable_globals }
}

/// Cuts the library down and wraps it. More globals can be added until [`seal_library`] is called.
pub(in crate::script) fn install_library(lua: &Lua) {
    let top = lua.top();
    proxy_tables::install(lua);
    remove_unwanted(lua);

    for (index, WrappedFunction { library, name, .. }) in WRAPPED_FUNCTIONS.iter().enumerate() {
        wrap(lua, library, name, index, call_wrapped);
    }
    wrap(lua, "", c"next", 0, iteration::next);
    wrap(lua, "", c"pairs", 0, iteration::pairs);
    wrap(lua, "", c"ipairs", 0, iteration::ipairs);
    iteration::install(lua);
    wrap(lua, "", c"pcall", 0, protected::pcall);
    wrap(lua, "", c"xpcall", 0, protected::xpcall);
    wrap(lua, "", c"setmetatable", 0, set_metatable);
    wrap(lua, "", c"tostring", 0, text::to_string);
    wrap(lua, "string", c"format", 0, text::format);
    wrap(lua, "math", c"noise", 0, noise);
    lua.set_top(top);
}

fn remove_unwanted(lua: &Stack) {
    let globals = lua.push_globals();
    for name in string_keys(lua, globals) {
        if !global_names().any(|kept| kept == name) {
            lua.push_nil();
            lua.set_field(globals, &name);
        }
    }
    for (library, name) in REMOVED_FUNCTIONS {
        let table = push_library(lua, library);
        lua.push_nil();
        lua.set_field(table, name);
    }
}

/// Replaces a library's function with `native`, which captures the original and then `index`.
fn wrap<F>(lua: &Lua, library: &str, name: &'static CStr, index: usize, native: F)
where
    F: Fn(&mut Lua, &mut Host) -> NativeResult + Copy + Send + 'static,
{
    let table = push_library(lua, library);
    lua.push_field(table, &name.to_string_lossy());
    lua.push_number(index as f64);
    lua.push_native(name, 2, native);
    lua.set_field(table, &name.to_string_lossy());
    lua.pop();
}

/// The native behind each of [`WRAPPED_FUNCTIONS`].
fn call_wrapped(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let function = &WRAPPED_FUNCTIONS[lua.captured_number(2) as usize];

    // The fifth argument of `table.move` is a second table.
    if let Some(proxy_version) = function.proxy_version
        && (lua.is_proxy(1) || (lua.is_proxy(5) && function.name == c"move"))
    {
        let ending = proxy_version(lua, host)?;
        if ending != NativeReturn::FORWARD {
            return Ok(ending);
        }
    }

    let steps = function.price.map_or(0.0, |price| price(lua));
    charge(lua, steps as usize)?;
    Ok(NativeReturn::FORWARD)
}

/// `setmetatable`, which refuses to make a weak table.
fn set_metatable(lua: &mut Lua, host: &mut Host) -> NativeResult {
    if lua.is_proxy(1) || lua.is_proxy(2) {
        proxy_tables::make_arguments_plain(lua, host)?;
    }
    if lua.type_of(2) == LuaType::Table {
        if lua.push_field(2, "__mode") != LuaType::Nil {
            return Err(weak_table());
        }
        lua.pop();
    }
    Ok(NativeReturn::FORWARD)
}

/// `math.noise`. Luau's own converts each coordinate to a 32-bit integer, and processors differ on one that is too large.
/// The noise repeats every 256 units, and a coordinate of that size is a multiple of 256, so it counts as 0.
fn noise(lua: &mut Lua, _: &mut Host) -> NativeResult {
    const INTEGER_LIMIT: f32 = (1_u32 << 31) as f32;
    for at in 1..=lua.top().min(3) {
        if lua
            .number(at)
            .is_some_and(|number| (INTEGER_LIMIT..=f32::MAX).contains(&(number as f32)))
        {
            lua.push_number(0.0);
            lua.replace(at);
        }
    }
    Ok(NativeReturn::FORWARD)
}

/// Freezes the globals and the libraries, and makes an unknown name in any of them a fault.
pub(in crate::script) fn seal_library(lua: &Lua) {
    let top = lua.top();
    for library in LIBRARIES.into_iter().chain([""]) {
        let table = push_library(lua, library);
        let metatable = push_locked_metatable(lua);
        lua.push_text(library);
        lua.push_native(c"index", 1, read_unknown_name);
        lua.set_field(metatable, "__index");
        if library.is_empty() {
            lua.push_native(c"newindex", 0, refuse_new_global);
            lua.set_field(metatable, "__newindex");
        }
        lua.set_metatable(table);
        lua.set_frozen(table, true);
    }

    // All strings share a metatable, which a script can reach.
    lua.push_text("");
    lua.push_metatable(-1);
    lua.set_frozen(-1, true);

    lua.seal_globals();
    lua.set_top(top);
}

fn refuse_new_global(lua: &mut Lua, _: &mut Host) -> NativeResult {
    let name = lua.text(2).unwrap_or_default();
    Err(Fault::new(format!("`{name}` would be a global, and scripts have none"))
        .help(format!("write `local` before it, or {USE_MEMORY}")))
}

/// The native behind a name that the globals or a library do not have. It has captured the library's name.
fn read_unknown_name(lua: &mut Lua, _: &mut Host) -> NativeResult {
    let name = key_name(lua, 2);
    // A name that other Luas have reads as nil, so that a script can test for it.
    if explain_removed_name(&name).is_some() {
        return Ok(NativeReturn::values(0));
    }

    let library = lua.text(lua.push_captured(1)).unwrap_or_default();
    let suggestion = || did_you_mean(&name, string_keys(lua, 1));
    Err(match (&*library, &*name) {
        ("", "me" | "p" | "mem") => Fault::new(format!("`{name}` is not defined here"))
            .help("a state takes it as an argument: `function enemy.states.name(me, p, mem)`"),
        ("", "wait" | "sleep" | "task") => Fault::new(format!("`{name}` is not defined"))
            .help("a state runs once a tick: to wait, compare `me.state_time` with the delay"),
        ("", _) => Fault::new(format!("`{name}` is not defined"))
            .help("check its spelling, and that its `local` comes above this line")
            .suggest(suggestion()),
        _ => Fault::new(format!("`{name}` is not in `{library}`")).suggest(suggestion()),
    })
}

/// Returns the keys of a table that are strings, sorted.
fn string_keys(lua: &Stack, table: i32) -> Vec<String> {
    let mut keys = Vec::new();
    lua.for_each_entry(table, |key, _| keys.extend(lua.text(key)));
    keys.sort();
    keys
}
