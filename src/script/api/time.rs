//! Timers, waits, and a choice that does not dither.

use std::sync::Arc;

use super::{
    Argument, Arguments, Entry, LOOSE_ENTRY, Owner, ReturnValue, convert::Meters as Seconds,
};
use crate::{
    mind::TIME_SLACK,
    script::{
        fault::{Fault, describe},
        host::{Host, Turn},
        library::charge,
        request::Step,
        vm::{Kind, Lua, Outcome},
    },
    space::BodyIndex,
};

const MAX_TIMERS: usize = 64;
const MAX_OPTIONS: usize = 64;
/// Sets of options whose last choice is remembered.
const MAX_CHOICES: usize = 16;
/// The share by which another option must beat the last choice.
const LOYALTY: f32 = 0.25;

pub(super) const ME: &[Entry] = members! { Me, turn:
    /// Sets the timer of this name to run out in `seconds`. It outlasts a change of state.
    #[example = "me:set_timer(\"search\", 5)"]
    fn set_timer(turn, this: BodyIndex, name: &str, seconds: Seconds) -> () { set_timer(turn, name, seconds.0)? }

    /// The seconds left on a timer or a cooldown: 0 if it has run out, or was never set.
    #[example = "local gives_up = me:timer(\"search\") == 0"]
    fn timer(turn, this: BodyIndex, name: &str) -> f64 { time_left(turn, name) }

    /// True if the timer of this name has run out, in which case it is set to `seconds` again.
    #[example = "if me:cooldown(\"punch\", 1.5) then me:impulse_toward(player, 12) end"]
    fn cooldown(turn, this: BodyIndex, name: &str, seconds: Seconds) -> bool {
        time_left(turn, name) == 0.0 && set_timer(turn, name, seconds.0).map(|()| true)?
    }

    /// Does not think again until an event comes, an action ends, or `seconds` have passed. Meanwhile it
    /// keeps up this tick's force or velocity. It is for plain states: a sequence has `wait`.
    #[example = "if me:distance_to(player) > 30 then me:sleep(0.5) end"]
    fn sleep(turn, this: BodyIndex, seconds: Option<Seconds>) -> () {
        if turn.scratch.step.is_some() {
            return Err(Fault::new("`sleep` does not work in a step of a `sequence`").help("use `me:wait`, or sleep in a plain state"));
        }
        turn.sleep = Some(seconds.map_or(f32::MAX, |seconds| seconds.0))
    }

    /// Stays in this step of a sequence until it is `seconds` old, or with none given, for this tick.
    #[example = "me:wait(0.5)"]
    fn wait(turn, this: BodyIndex, seconds: Option<Seconds>) -> () {
        wait(turn, "wait", seconds, false)?
    }

/// Stays in this step of a sequence until the event comes, or `seconds` have passed. True when
    /// it has come.
    #[example = "if me:wait_for(\"touch\", 2) then print(\"got you\") end"]
    fn wait_for(turn, this: BodyIndex, event: &str, seconds: Option<Seconds>) -> bool {
        turn.schema.vocabulary.event(event)?;
        let has_come = turn.extras().sequence.heard.iter().any(|name| **name == *event);
        wait(turn, "wait_for", seconds, has_come).map(|()| has_come)?
    }
};

pub(super) const LOOSE: &[Entry] = &[Entry {
    owner: Owner::Me,
    name: "choose",
    arguments: &[("this", "Body"), ("scores", "Weights"), ("loyalty", "number?")],
    result: "string?",
    doc: "The name with the highest score, or nil if none is above 0. The one that it chose last \
          from the same names counts for more by `loyalty`, 0.25 by default, so that it does not dither.",
    example: "local plan = me:choose { charge = me:distance_to(player), slash = 4 }",
    run: choose,
    ..LOOSE_ENTRY
}];

fn time_left(turn: &Turn, name: &str) -> f64 {
    turn.extras_so_far().map_or(0.0, |extras| extras.timers.seconds_left(name, turn.mind.time))
}

fn set_timer(turn: &mut Turn, name: &str, seconds: f32) -> Result<(), Fault> {
    let (now, timers) = (turn.mind.time, &mut turn.extras().timers.ends);
    timers.retain(|(own, end)| **own != *name && *end > now);
    if timers.len() == MAX_TIMERS {
        return Err(Fault::new(format!(
            "`{name}` is past the limit of {MAX_TIMERS} running timers"
        )));
    }
    timers.push((name.into(), now + f64::from(seconds)));
    Ok(())
}

/// A wait keeps the length that it first had, so that a random one is rolled once.
fn wait(
    turn: &mut Turn,
    function: &str,
    seconds: Option<Seconds>,
    is_over: bool,
) -> Result<(), Fault> {
    let Some(Step { age, waits: index, .. }) = turn.scratch.step else {
        return Err(Fault::new(format!("`{function}` works only in a step of a `sequence`"))
            .help("in a plain state, compare `me.state_time` with the delay"));
    };
    let lengths = &mut turn.extras().sequence.waits;
    lengths.extend(
        seconds
            .as_ref()
            .filter(|_| index == lengths.len() && index < MAX_TIMERS)
            .map(|seconds| seconds.0),
    );
    let length = seconds.map(|seconds| lengths.get(index).copied().unwrap_or(seconds.0));
    if let Some(step) = &mut turn.scratch.step {
        step.waits += usize::from(length.is_some());
        step.holds |= !is_over && length.is_none_or(|length| age + TIME_SLACK < f64::from(length));
    }
    Ok(())
}

fn choose(lua: &mut Lua, host: &mut Host) -> Outcome {
    let misread = |lua: &Lua, at| {
        Fault::new(format!(
            "`choose` needs up to {MAX_OPTIONS} names with finite scores, not {}",
            describe(lua, at)
        ))
        .help("like this: `me:choose { slash = 2, flee = 1 }`")
    };
    let loyalty = Option::<Seconds>::read(lua, None, 3)
        .ok_or_else(|| misread(lua, 3))?
        .map_or(LOYALTY, |share| share.0);
    if lua.kind(2) != Kind::Table {
        return Err(misread(lua, 2));
    }
    let (proxies, scene) = host.proxies()?;
    proxies.copy_out(lua, scene, 2)?;
    let mut options: Vec<(Arc<str>, f32, bool)> = Vec::new();
    lua.each_entry(2, |lua, key, value| {
        let name = <&str>::read(lua, None, key)
            .filter(|_| options.len() < MAX_OPTIONS)
            .ok_or_else(|| misread(lua, key))?;
        options.push((
            name.into(),
            f32::read(lua, None, value).ok_or_else(|| misread(lua, value))?,
            false,
        ));
        charge(lua, 2)
    })?;
    options.sort_by(|a, b| a.0.cmp(&b.0));
    let set = options
        .iter()
        .fold(0, |hash, (name, ..)| xxhash_rust::xxh3::xxh3_64_with_seed(name.as_bytes(), hash));
    let turn = host.turn("choose")?;
    let choices = &mut turn.extras().choices;
    let last = choices.iter().position(|(own, _)| *own == set).map(|at| choices.remove(at).1);
    let rank = |(name, score, _): &(Arc<str>, f32, bool)| {
        if Some(name) == last.as_ref() { (score * (1.0 + loyalty), 1) } else { (*score, 0) }
    };
    let hopefuls = options.iter_mut().filter(|(_, score, _)| *score > 0.0);
    let best = hopefuls.reduce(|best, next| if rank(next) > rank(best) { next } else { best }).map(
        |(name, _, wins)| {
            *wins = true;
            name.clone()
        },
    );
    choices.truncate(MAX_CHOICES - 1);
    choices.splice(..0, best.clone().map(|name| (set, name)));
    turn.notes.iter_mut().for_each(|notes| notes.options.clone_from(&options));
    best.as_deref().push(lua, "choose")
}
