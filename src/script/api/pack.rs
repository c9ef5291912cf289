//! What an enemy does with others: messages, the blackboard, tokens, slots, params and spawns.

use glam::Vec2;

use super::{
    Argument, Arguments, Entry, LOOSE_ENTRY, Owner, ReturnValue,
    convert::{Count, Meters, Point},
};
use crate::{
    api::{Body, Event, Param, ParamValue, SpawnRequest, Value},
    diagnostic::did_you_mean,
    mind::{GroupState, Mark},
    script::{
        Audience, CallSite, Request,
        fault::{Fault, describe},
        host::Host,
        library::charge,
        vm::{Kind, Lua, Outcome, Reply},
    },
    space::BodyIndex,
};

const MAX_TOKEN_NAMES: usize = 256;
/// Values in one message.
const MAX_MESSAGE: usize = 100;

pub(super) const ME: &[Entry] = members! { Me, turn:
    /// True if it holds one of its group's `count` tokens of this name. If not, it joins the queue
    /// for one, and keeps its place for as long as it asks each tick.
    #[example = "local may_strike = me:take_token(\"attack\", 2)"]
    fn take_token(turn, this: BodyIndex, name: &str, count: Count) -> bool {
        if turn.pack().is_some_and(|pack| pack.tokens.len() >= MAX_TOKEN_NAMES && !pack.tokens.contains_key(name)) {
            return Err(Fault::new(format!("`{name}` is past the limit of {MAX_TOKEN_NAMES} names of tokens in one group")));
        }
        turn.ask(Request::Token(name.into(), count.0))?;
        let tokens = turn.pack().and_then(|pack| pack.tokens.get(name));
        let own = turn.requests.iter().rev().take_while(|(id, _)| *id == turn.id);
        let is_dropped = own.into_iter().any(|(_, request)| matches!(request, Request::DropToken(dropped) if **dropped == *name));
        !is_dropped && tokens.is_some_and(|tokens| tokens.holders.iter().any(|(id, _)| *id == turn.id))
    }

    /// Gives a token back. Dying, faulting or a restart does so too.
    #[example = "me:drop_token(\"attack\")"]
    fn drop_token(turn, this: BodyIndex, name: &str) -> () { turn.ask(Request::DropToken(name.into()))? }

    /// Its own place among `count` that are evenly spaced `radius` meters around `target`, or nil
    /// until one is free. It gets the nearest, and keeps it for as long as it asks each tick.
    #[example = "me:steer(me:arrive(me:slot(player, 6, 4) or me))"]
    fn slot(turn, this: &Body, target: &Body, count: Count, radius: Meters) -> Option<Vec2> {
        turn.ask(Request::Slot(target.id, count.0, this.position - target.position))?;
        let ring = turn.pack().and_then(|pack| pack.rings.get(&(target.id, count.0)));
        let own = ring.and_then(|ring| ring.iter().position(|holder| *holder == Some(turn.id)));
        let place = own.map(|own| target.position + GroupState::slot_direction(own, count.0 as usize) * radius.0);
        place.inspect(|&at| turn.mark(|| Mark::Place { at, name: "slot" }))
    }
};

pub(super) const LOOSE: &[Entry] = &[
    Entry {
        owner: Owner::Me,
        name: "send",
        arguments: &[
            ("this", "Body"),
            ("name", "string"),
            ("value", "any?"),
            ("to", "(Body | string)?"),
        ],
        doc: "Sends a message to the rest of its group, or to a body, or to all with a tag or in a group. On the \
              next tick they get the event `message`, with its `name`, `value` and `from`.",
        example: "me:send(\"alarm\", player.position)",
        run: send,
        ..LOOSE_ENTRY
    },
    Entry {
        owner: Owner::Me,
        name: "share",
        arguments: &[("this", "Body"), ("name", "string"), ("value", "any?")],
        doc: "Writes on its group's blackboard, for all to read from the next tick on. Nil erases.",
        example: "me:share(\"prey\", player)",
        run: share,
        ..LOOSE_ENTRY
    },
    Entry {
        owner: Owner::Me,
        name: "shared",
        arguments: &[("this", "Body"), ("name", "string")],
        result: "any",
        doc: "A copy of what its group's blackboard has under this name, or nil.",
        example: "local prey = me:shared(\"prey\")",
        run: shared,
        ..LOOSE_ENTRY
    },
    Entry {
        owner: Owner::Me,
        name: "set_param",
        arguments: &[
            ("this", "Body"),
            ("whom", "Body | string"),
            ("name", "string"),
            ("value", "number | string | boolean"),
        ],
        doc: "Sets a param of one enemy, or of all with a tag or in a group that have it, from the next tick on.",
        example: "me:set_param(\"enemy\", \"force\", 20)",
        run: set_param,
        ..LOOSE_ENTRY
    },
    Entry {
        owner: Owner::Me,
        name: "spawn",
        arguments: &[
            ("this", "Body"),
            ("behavior", "string"),
            ("at", "Point"),
            ("preset", "string?"),
        ],
        doc: "Asks the game for a new enemy with this behavior.",
        example: "me:spawn(\"hunter\", player.position + vec(15, 0))",
        run: spawn,
        ..LOOSE_ENTRY
    },
];

/// The name that a method takes at `at`.
fn name_at(lua: &Lua, function: &str, at: i32) -> Result<std::sync::Arc<str>, Fault> {
    let refusal = || {
        Fault::new(format!(
            "`{function}` needs {} for `name`, not {}",
            <&str>::WANTED,
            describe(lua, at)
        ))
    };
    <&str>::read(lua, None, at).map(Into::into).ok_or_else(refusal)
}

fn value_at(lua: &mut Lua, host: &Host, name: &str, at: i32) -> Result<Value, Fault> {
    let value = host.read(lua, at, name, host.limits)?;
    charge(lua, value.size()).map(|()| value)
}

fn audience(lua: &Lua, host: &mut Host, function: &str, at: i32) -> Result<Audience, Fault> {
    let turn = host.turn(function)?;
    let one = BodyIndex::read(lua, None, at)
        .map(|body| if body == turn.me { turn.id } else { turn.scene.body(body).id });
    let tagged = || <&str>::read(lua, None, at).map(|tag| Audience::Tagged(tag.into()));
    one.map(Audience::One).or_else(tagged).ok_or_else(|| {
        Fault::new(format!("`{function}` needs a body or a tag, not {}", describe(lua, at)))
    })
}

/// The value at `at`, for the param `name`.
pub(in crate::script) fn param_value(lua: &Lua, at: i32, name: &str) -> Result<ParamValue, Fault> {
    match lua.kind(at) {
        Kind::Number => Ok(lua.loose_number(at).into()),
        Kind::Bool => Ok(lua.is_true(at).into()),
        Kind::Text if lua.length(at) <= 1000 => {
            Ok(ParamValue::Text(lua.text(at).unwrap_or_default().into()))
        }
        _ => Err(Fault::new(format!(
            "`{name}` must be a number, a short string, true or false, not {}",
            describe(lua, at)
        ))),
    }
}

/// Whether one of `params` has this name and takes this value.
fn check_param<'a>(
    params: impl Iterator<Item = &'a Param> + Clone,
    name: &str,
    value: &ParamValue,
    owner: &str,
) -> Result<(), Fault> {
    let mut fault = None;
    for param in params.clone().filter(|param| *param.name == *name) {
        let Some(refusal) = param.refusal(value) else { return Ok(()) };
        fault = Some(Fault::new(refusal).suggest(param.suggestion(value)));
    }
    Err(fault.unwrap_or_else(|| {
        Fault::new(format!("`{name}` is not a parameter of {owner}"))
            .suggest(did_you_mean(name, params.map(|param| &param.name)))
    }))
}

fn send(lua: &mut Lua, host: &mut Host) -> Outcome {
    lua.set_top(4);
    let name = name_at(lua, "send", 2)?;
    let value = value_at(lua, host, &name, 3)?;
    if value.size() > MAX_MESSAGE {
        return Err(Fault::new(format!("this message is past the limit of {MAX_MESSAGE} values"))
            .help("use `me:share` for more"));
    }
    let to =
        if lua.kind(4) == Kind::Nil { Audience::Group } else { audience(lua, host, "send", 4)? };
    let turn = host.turn("send")?;
    let event = Event::new(turn.id, "message")
        .caused_by(turn.id)
        .with("name", Value::Text(name))
        .with("value", value);
    turn.ask(Request::Send(CallSite(lua.place()), to, event))?.push(lua, "send")
}

fn share(lua: &mut Lua, host: &mut Host) -> Outcome {
    lua.set_top(3);
    let name = name_at(lua, "share", 2)?;
    let value = value_at(lua, host, &name, 3)?;
    host.turn("share")?.ask(Request::Share(CallSite(lua.place()), name, value))?.push(lua, "share")
}

fn shared(lua: &mut Lua, host: &mut Host) -> Outcome {
    let (name, turn) = (name_at(lua, "shared", 2)?, host.turn("shared")?);
    let value = turn.pack().and_then(|pack| pack.board.get(&name)).cloned();
    host.push(lua, &value.unwrap_or_default())?;
    Ok(Reply::values(1))
}

fn set_param(lua: &mut Lua, host: &mut Host) -> Outcome {
    let (whom, name) = (audience(lua, host, "set_param", 2)?, name_at(lua, "set_param", 3)?);
    let value = param_value(lua, 4, &name)?;
    check_param(
        host.turn("set_param")?.shared.params.values().flatten(),
        &name,
        &value,
        "any script",
    )?;
    host.turn("set_param")?
        .ask(Request::SetParam(CallSite(lua.place()), whom, name, value))?
        .push(lua, "set_param")
}

fn spawn(lua: &mut Lua, host: &mut Host) -> Outcome {
    let turn = host.turn("spawn")?;
    let mut arguments = Arguments::new(lua, Some(turn.scene), "spawn");
    let behavior: &str = arguments.next::<BodyIndex>("this").and(arguments.next("behavior"))?;
    let (Point(at), preset): (Point, Option<String>) =
        (arguments.next("at")?, arguments.next("preset")?);
    arguments.finish()?;
    let known = &turn.shared.params;
    let params = known.get(behavior).ok_or_else(|| {
        Fault::new(format!("no behavior `{behavior}` has loaded"))
            .suggest(did_you_mean(behavior, known.keys()))
    })?;
    preset.iter().try_for_each(|preset| {
        check_param(params.iter(), Param::PRESET, &preset.as_str().into(), behavior)
    })?;
    let summons =
        SpawnRequest { by: turn.id, behavior: behavior.into(), at, preset: preset.map(Into::into) };
    turn.ask(Request::Spawn(CallSite(lua.place()), summons))?.push(lua, "spawn")
}
