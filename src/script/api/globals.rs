//! The functions that belong to no value.

use glam::Vec2;
use rand_pcg::rand_core::Rng;

use super::{Argument, Arguments, Entry, LOOSE_ENTRY, Owner, ReturnValue, convert::Declared};
use crate::{
    api::{Param, ParamKind, ParamValue, Value},
    script::{
        declare,
        fault::{Fault, describe, shorten},
        host::Host,
        library::{charge, to_text},
        load,
        vm::{Kind, Lua, Outcome, Reply},
    },
};

/// So one call prints at most 2,000 times.
const PRINT_STEPS: usize = 100;

/// What shapes a file.
pub(super) const FILE: &[Entry] = &[
    Entry {
        name: "behavior",
        arguments: &[("declaration", "Declaration")],
        result: "Behavior",
        doc: "Declares an enemy: the state to `start` in, its `params` and its `memory`. Add \
              functions to the `states` of the result, and return that from the file.",
        example: "local guard = behavior { start = \"watch\", memory = { target = false } }",
        run: declare::behavior,
        ..LOOSE_ENTRY
    },
    Entry {
        name: "sequence",
        arguments: &[("steps", "{ State | string }")],
        result: "State",
        doc: "Makes a state out of steps, and perhaps the name of the state to go to after them. A step \
              runs each tick for as long as it waits, with `act`, `wait` or `wait_for`, and else once.",
        example: "local rest = sequence { function(me) me:wait(1) end, \"hunt\" }",
        run: declare::sequence,
        ..LOOSE_ENTRY
    },
    Entry {
        name: "require",
        arguments: &[("path", "string")],
        result: "any",
        doc: "Loads a module from the scripts folder, at file level. `\"./lib/name\"`, \
              `\"lib/name\"` and `\"lib.name\"` are the same.",
        example: "local aim = require(\"./lib/aim\")",
        run: load::require,
        ..LOOSE_ENTRY
    },
    Entry {
        name: "choice",
        arguments: &[("default", "string"), ("options", "{ string }"), ("help", "string?")],
        result: "Param",
        doc: "Declares a param that is one of several strings.",
        example: "local mood = choice(\"calm\", { \"calm\", \"angry\" }, \"How it starts\")",
        run: choice,
        ..LOOSE_ENTRY
    },
];

pub(super) const TYPED: &[Entry] = members! { Global, host:
    /// Declares a param that is a number from `min` to `max`.
    #[example = "local force = slider(14, 0, 200, \"Newtons\")"]
    fn slider(host, default: f64, min: f64, max: f64, help: Option<String>) -> Declared {
        declare(host, "slider", ParamKind::Slider(min..=max), default.into(), help)?
    }

    /// Declares a param that is true or false.
    #[example = "local fair = toggle(true, \"Warns before it strikes\")"]
    fn toggle(host, default: bool, help: Option<String>) -> Declared {
        declare(host, "toggle", ParamKind::Toggle, default.into(), help)?
    }

    /// A vector. Vectors add and subtract, and multiply and divide by numbers.
    #[example = "local above = player.position + vec(0, 2)"]
    fn vec(_, x: f32, y: f32) -> Vec2 { Vec2::new(x, y) }
};

/// What takes any number of arguments.
pub(super) const LOOSE: &[Entry] = &[
    Entry {
        name: "print",
        arguments: &[("...", "any")],
        doc: "Writes a line to the console, under this enemy's name.",
        example: "print(\"closing\", me:distance_to(player))",
        ..LOOSE_ENTRY
    },
    Entry {
        owner: Owner::Math,
        name: "random",
        arguments: &[("low", "number?"), ("high", "number?")],
        result: "number",
        doc: "A number from this enemy's own stream: from 0 up to 1, or a whole number from 1 to \
              `low`, or from `low` to `high`.",
        example: "me:push(vec(5, 0):rotate(math.random() * 2 * math.pi))",
        run: random,
        ..LOOSE_ENTRY
    },
];

fn declare(
    host: &mut Host,
    name: &str,
    kind: ParamKind,
    default: ParamValue,
    help: Option<String>,
) -> Result<Declared, Fault> {
    let param = Param::new("default", kind, default, shorten(help.unwrap_or_default()));
    if let Some(refusal) = param.refusal(&param.default) {
        let fault = Fault::new(format!("`{name}`: {refusal}")).help("the default comes first");
        return Err(fault.suggest(param.suggestion(&param.default)));
    }
    let params = &mut host.loader(name)?.params;
    if params.len() >= declare::MAX_PARAMS {
        return Err(declare::too_many_params());
    }
    params.push(param);
    Ok(Declared(params.len() as u32 - 1))
}

fn choice(lua: &mut Lua, host: &mut Host) -> Outcome {
    const MAX_OPTIONS: usize = 256;
    let count = if lua.kind(2) == Kind::Table { lua.length(2) } else { 0 };
    let option = |lua: &mut Lua, index| {
        lua.item(2, index);
        let text = lua.text(-1).map(|text| shorten(text).into());
        lua.pop();
        text
    };
    let options = (1..=count.min(MAX_OPTIONS)).map(|index| option(lua, index));
    let options: Option<Vec<_>> = options.collect();
    let (Some(default), Some(options), 1..=MAX_OPTIONS) = (lua.text(1), options, count) else {
        return Err(Fault::new("`choice` needs a string, and then a list of 1 to 256 strings")
            .help("like this: `choice(\"calm\", { \"calm\", \"angry\" })`"));
    };
    declare(host, "choice", ParamKind::Choice(options), default.as_str().into(), lua.text(3))?
        .push(lua, "choice")
}

pub(super) fn print(lua: &mut Lua, host: &mut Host) -> Outcome {
    const MAX_BYTES: usize = 4000;
    charge(lua, PRINT_STEPS + lua.top() as usize)?;
    let mut line = Vec::new();
    for at in 1..=lua.top() {
        spell_out(lua, host, at)?;
        if !to_text(lua, host, at)? {
            return Ok(Reply::RETHROW);
        }
        let text = lua.bytes(at).unwrap_or_default();
        let gap = (at > 1).then_some(&b' ');
        line.extend(gap.into_iter().chain(text).take(MAX_BYTES - line.len()));
    }
    host.prints.push((lua.place(), shorten(String::from_utf8_lossy(&line).into_owned())));
    Ok(Reply::values(0))
}

/// Puts a table's contents in its place, if memory could hold it.
fn spell_out(lua: &mut Lua, host: &Host, at: i32) -> Result<(), Fault> {
    if lua.kind(at) != Kind::Table {
        return Ok(());
    }
    let (top, scene) = (lua.top(), host.scene());
    let value = host.read(lua, at, "", host.limits);
    lua.set_top(top);
    charge(lua, value.as_ref().map_or(host.limits.memory_values / 4, Value::size))?;
    if let Ok(value) = value {
        let name = |id| scene.and_then(|scene| Some(scene.body(scene.find(id)?).label()));
        lua.push_text(&value.spelled_out(&|id| name(id).unwrap_or_default()));
        lua.replace(at);
    }
    Ok(())
}

fn random(lua: &mut Lua, host: &mut Host) -> Outcome {
    let bound = |at| {
        let is_whole = |n: &f64| n.fract() == 0.0 && n.abs() <= f64::from(u32::MAX);
        lua.number(at).filter(is_whole).ok_or_else(|| {
            let given = describe(lua, at);
            Fault::new(format!("`random` needs whole numbers up to 4,294,967,295, not {given}"))
                .help("for any number in a range, write `low + math.random() * (high - low)`")
        })
    };
    let range = match lua.top() {
        0 => None,
        1 => Some((1.0, bound(1)?)),
        _ => Some((bound(1)?, bound(2)?)),
    };
    let bits = host.turn("random")?.random.next_u64();
    let fraction = (bits >> 11) as f64 / (1_u64 << 53) as f64;
    match range {
        None => fraction,
        Some((low, high)) if low <= high => low + (fraction * (high - low + 1.0)).floor(),
        Some((low, high)) => {
            return Err(Fault::new(format!("`random` has no number from {low} to {high}")));
        }
    }
    .push(lua, "random")
}
