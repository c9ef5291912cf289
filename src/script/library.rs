//! The part of Luau's library that scripts get, made strict, metered and repeatable.

use std::{convert::Infallible, ffi::CStr, sync::LazyLock};

use super::{
    fault::{Fault, USE_MEMORY, describe},
    freeze::weak_table,
    host::Host,
    iteration,
    memory::tables,
    prices::{self, PRICES, Price},
    vm::{Kind, Lua, Outcome, Reply, Tag},
};
use crate::{api::Value, diagnostic::did_you_mean, space::BodyIndex};

const LIBRARIES: [&str; 6] = ["bit32", "math", "string", "table", "utf8", "vector"];
const FUNCTIONS: &str = "assert error getmetatable ipairs next pairs pcall rawequal rawget rawlen \
    rawset select setmetatable tonumber tostring type typeof unpack xpcall";
/// Unwinding costs about this many loop turns.
const CAUGHT_ERROR_STEPS: usize = 100;

pub(super) fn globals() -> impl Iterator<Item = &'static str> {
    LIBRARIES.into_iter().chain(FUNCTIONS.split_whitespace())
}

/// Why a name that other Luas have reads as nil.
pub fn removed(name: &str) -> Option<String> {
    let instead = match name {
        "os" => "use `me.time` for a clock",
        "coroutine" => "use states, and `me.state_time` to wait",
        "io" | "dofile" | "loadfile" | "package" => "use `require` for other scripts",
        "_G" | "_ENV" | "getfenv" | "setfenv" | "buffer" | "newproxy" => USE_MEMORY,
        "load" | "loadstring" | "debug" | "collectgarbage" | "gcinfo" => "scripts are sandboxed",
        "randomseed" => "each enemy has its own stream, from the game's seed",
        _ => return None,
    };
    Some(format!("`{name}` is not available: {instead}"))
}

type Native = fn(&mut Lua, &mut Host) -> Outcome;

/// The functions that go around a table's metatable, each with what it does for a proxy.
const FOR_PROXIES: [(&str, &CStr, Native); 16] = [
    ("", c"getmetatable", tables::get_metatable),
    ("", c"rawget", tables::raw_get),
    ("", c"rawlen", tables::length),
    ("", c"rawset", tables::raw_set),
    ("", c"unpack", tables::unpack),
    ("table", c"clear", tables::clear),
    ("table", c"clone", tables::clone),
    ("table", c"concat", tables::concat),
    ("table", c"find", tables::find),
    ("table", c"freeze", tables::with_plain_arguments),
    ("table", c"getn", tables::length),
    ("table", c"insert", tables::insert),
    ("table", c"move", tables::move_items),
    ("table", c"remove", tables::remove),
    ("table", c"sort", tables::sort),
    ("table", c"unpack", tables::unpack),
];

/// A function of Luau's that has a price, or works otherwise on a proxy, or both.
struct Wrapped {
    library: &'static str,
    name: &'static CStr,
    price: Option<Price>,
    for_proxy: Option<Native>,
}

static WRAPPED: LazyLock<Vec<Wrapped>> = LazyLock::new(|| {
    let priced = PRICES.map(|(library, name, price)| Wrapped {
        library,
        name,
        price: Some(price),
        for_proxy: None,
    });
    let mut all = Vec::from(priced);
    for (library, name, native) in FOR_PROXIES {
        match all.iter_mut().find(|known| (known.library, known.name) == (library, name)) {
            Some(known) => known.for_proxy = Some(native),
            None => all.push(Wrapped { library, name, price: None, for_proxy: Some(native) }),
        }
    }
    all
});

fn call_wrapped(lua: &mut Lua, host: &mut Host) -> Outcome {
    let Wrapped { name, price, for_proxy, .. } =
        WRAPPED[lua.loose_number(Lua::captured(2)) as usize];
    let has_proxy = lua.is_proxy(1) || (lua.is_proxy(5) && name == c"move");
    if let Some(native) = for_proxy.filter(|_| has_proxy) {
        let reply = native(lua, host)?;
        if reply != Reply::FORWARD {
            return Ok(reply);
        }
    }
    let steps = price.map_or(0.0, |price| price(lua));
    charge(lua, steps as usize).map(|()| Reply::FORWARD)
}

/// The functions that the compiler must call by name, since a fast call would go around their wrappers.
pub(super) fn wrapped() -> impl Iterator<Item = String> {
    let listed = WRAPPED.iter().map(|Wrapped { library, name, .. }| {
        format!("{library}.{}", name.to_string_lossy()).trim_start_matches('.').to_owned()
    });
    listed.chain(["tostring", "setmetatable"].map(str::to_owned))
}

/// The wrapped functions that have instructions of their own. The compiler uses those unless it is
/// told that the global may change.
pub(super) const INLINED: [&str; 2] = ["pcall", "xpcall"];

/// Cuts the library down and wraps it. The globals are still open afterward.
pub(super) fn install(lua: &mut Lua) {
    let top = lua.top();
    for name in names(lua, Lua::GLOBALS) {
        if !LIBRARIES.contains(&&*name) && !FUNCTIONS.split_whitespace().any(|kept| kept == name) {
            lua.push_nil();
            lua.set_field(Lua::GLOBALS, &name);
        }
    }
    for (library, name) in
        [("math", "randomseed"), ("table", "foreach"), ("table", "foreachi"), ("table", "maxn")]
    {
        let table = open(lua, library);
        lua.push_nil();
        lua.set_field(table, name);
    }
    for (index, Wrapped { library, name, .. }) in WRAPPED.iter().enumerate() {
        wrap(lua, library, name, index, call_wrapped);
    }
    wrap(lua, "", c"next", 0, iteration::next);
    wrap(lua, "", c"pairs", 0, iteration::pairs);
    wrap(lua, "", c"ipairs", 0, iteration::ipairs);
    iteration::install(lua);
    wrap(lua, "", c"pcall", 0, |lua, host| protected(lua, host, false));
    wrap(lua, "", c"xpcall", 0, |lua, host| protected(lua, host, true));
    wrap(lua, "", c"setmetatable", 0, |lua, host| {
        if lua.is_proxy(1) || lua.is_proxy(2) {
            tables::with_plain_arguments(lua, host)?;
        }
        let top = lua.top();
        if lua.kind(2) == Kind::Table && lua.field(2, "__mode") != Kind::Nil {
            return Err(weak_table());
        }
        lua.set_top(top);
        Ok(Reply::FORWARD)
    });
    wrap(lua, "", c"tostring", 0, |lua, host| {
        lua.set_top(1);
        Ok(if to_text(lua, host, 1)? { Reply::values(1) } else { Reply::RETHROW })
    });
    wrap(lua, "string", c"format", 0, |lua, host| {
        let steps = prices::bytes(lua) as usize + lua.top() as usize;
        charge(lua, steps)?;
        for at in 2..=lua.top() {
            let is_plain = matches!(lua.kind(at), Kind::Nil | Kind::Number | Kind::Text);
            if !is_plain && !to_text(lua, host, at)? {
                return Ok(Reply::RETHROW);
            }
        }
        Ok(Reply::FORWARD)
    });
    lua.set_top(top);
}

/// Freezes the globals and the libraries, and makes an unknown name in any of them a fault.
pub(super) fn seal(lua: &mut Lua) {
    let top = lua.top();
    for library in LIBRARIES.into_iter().chain([""]) {
        let table = open(lua, library);
        let metatable = locked_metatable(lua);
        lua.push_text(library);
        lua.push_native(c"index", 1, unknown_name);
        lua.set_field(metatable, "__index");
        if library.is_empty() {
            lua.push_native(c"newindex", 0, |lua, _| {
                let name = lua.text(2).unwrap_or_default();
                Err(Fault::new(format!("`{name}` would be a global, and scripts have none"))
                    .help(format!("write `local` before it, or {USE_MEMORY}")))
            });
            lua.set_field(metatable, "__newindex");
        }
        lua.set_metatable(table);
        lua.set_frozen(table, true);
    }
    lua.push_text("");
    lua.metatable(-1);
    lua.set_frozen(-1, true);
    lua.seal_globals();
    lua.set_top(top);
}

/// Pushes a metatable that scripts cannot get at, and gives its position.
pub(super) fn locked_metatable(lua: &mut Lua) -> i32 {
    let metatable = lua.push_table(0, 4);
    lua.push_bool(false);
    lua.set_field(metatable, "__metatable");
    metatable
}

/// The same, with the natives that read and write a key of its values.
pub(super) fn accessor_metatable(
    lua: &mut Lua,
    read: impl Fn(&mut Lua, &mut Host) -> Outcome + Copy + 'static,
    write: impl Fn(&mut Lua, &mut Host) -> Outcome + Copy + 'static,
) -> i32 {
    let metatable = locked_metatable(lua);
    lua.push_native(c"index", 0, read);
    lua.set_field(metatable, "__index");
    lua.push_native(c"newindex", 0, write);
    lua.set_field(metatable, "__newindex");
    metatable
}

/// Pushes a library, or the globals for `""`, and gives its position.
pub(super) fn open(lua: &Lua, library: &str) -> i32 {
    if library.is_empty() {
        lua.push_copy(Lua::GLOBALS);
    } else {
        lua.field(Lua::GLOBALS, library);
    }
    lua.top()
}

/// The keys of a table that are strings, in order.
pub(super) fn names(lua: &mut Lua, table: i32) -> Vec<String> {
    let mut names = Vec::new();
    let Ok(()) = lua.each_entry(table, |lua, key, _| {
        names.extend(lua.text(key));
        Ok::<_, Infallible>(())
    });
    names.sort();
    names
}

#[inline]
pub(super) fn charge(lua: &Lua, steps: usize) -> Result<(), Fault> {
    if lua.meter().charge(steps) { Ok(()) } else { Err(Fault::spent()) }
}

fn wrap<F>(lua: &mut Lua, library: &str, name: &'static CStr, index: usize, native: F)
where
    F: Fn(&mut Lua, &mut Host) -> Outcome + Copy + 'static,
{
    let table = open(lua, library);
    lua.field(table, &name.to_string_lossy());
    lua.push_number(index as f64);
    lua.push_native(name, 2, native);
    lua.set_field(table, &name.to_string_lossy());
    lua.pop();
}

fn unknown_name(lua: &mut Lua, _: &mut Host) -> Outcome {
    let name = lua.text(2).unwrap_or_else(|| describe(lua, 2));
    if removed(&name).is_some() {
        return Ok(Reply::values(0));
    }
    let library = lua.text(Lua::captured(1)).unwrap_or_default();
    let fault = match (&*library, &*name) {
        ("", "me" | "p" | "mem") => Fault::new(format!("`{name}` is not defined here"))
            .help("a state takes it as an argument: `function enemy.states.name(me, p, mem)`"),
        ("", "wait" | "sleep" | "task") => Fault::new(format!("`{name}` is not defined"))
            .help("a state runs once a tick: to wait, compare `me.state_time` with the delay"),
        ("", _) => Fault::new(format!("`{name}` is not defined"))
            .help("check its spelling, and that its `local` comes above this line")
            .suggest(did_you_mean(&name, names(lua, 1))),
        _ => Fault::new(format!("`{name}` is not in `{library}`"))
            .suggest(did_you_mean(&name, names(lua, 1))),
    };
    Err(fault)
}

/// `pcall` and `xpcall`, which catch any error but that of a spent budget.
fn protected(lua: &mut Lua, host: &mut Host, has_handler: bool) -> Outcome {
    let first = if has_handler { 3 } else { 1 };
    if lua.top() < 1 || (has_handler && lua.kind(2) != Kind::Function) {
        return Ok(Reply::FORWARD);
    }
    if has_handler {
        lua.push_copy(1);
        lua.insert(first);
    }
    let fine = lua.call(host, lua.top() - first, None);
    if !fine {
        if !lua.meter().charge(CAUGHT_ERROR_STEPS) {
            return Ok(Reply::RETHROW);
        }
        lua.take_error_place();
        if has_handler {
            lua.push_copy(2);
            lua.insert(first);
            if !lua.call(host, 1, Some(1)) {
                return Ok(Reply::RETHROW);
            }
        }
    }
    lua.push_bool(fine);
    lua.insert(first);
    Ok(Reply::values(lua.top() - first + 1))
}

/// Turns the value at `at` into text that holds no address, and so is the same in every run. Gives
/// false, with the error on top, if its `__tostring` fails.
pub(super) fn to_text(lua: &mut Lua, host: &mut Host, at: i32) -> Result<bool, Fault> {
    let top = lua.top();
    let body = lua.token(at, Tag::Body).zip(host.scene());
    match lua.kind(at) {
        Kind::Text => return Ok(true),
        Kind::Number => lua.push_digits(at),
        Kind::Nil | Kind::Bool => lua.push_text(&describe(lua, at)),
        Kind::Vector => {
            lua.push_text(&Value::Vector(lua.vector(at).unwrap_or_default()).to_string());
        }
        Kind::Table if lua.metatable(at) && lua.field(top + 1, "__tostring") != Kind::Nil => {
            lua.push_copy(at);
            if !lua.call(host, 1, Some(1)) {
                return Ok(false);
            }
            if lua.kind(-1) != Kind::Text {
                return Err(Fault::new("`__tostring` must return a string"));
            }
        }
        Kind::Table => lua.push_text("table"),
        Kind::Function => lua.push_text("function"),
        Kind::Token | Kind::Other => match body {
            Some((handle, scene)) => lua.push_text(&scene.body(BodyIndex(handle)).label()),
            None => {
                let node = lua.token(at, Tag::Node).zip(host.scene());
                lua.push_text(node.map_or("userdata", |(at, scene)| {
                    &scene.terrain.level().nodes[at as usize].name
                }));
            }
        },
    }
    lua.replace(at);
    lua.set_top(top);
    Ok(true)
}
