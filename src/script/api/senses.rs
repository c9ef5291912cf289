//! Sight, sound, and choosing a target.

use glam::Vec2;

use super::{
    Argument, Arguments, Entry, LOOSE_ENTRY, Owner, ReturnValue,
    convert::{Center, Costly, Meters},
    nav::PROBE_STEPS,
};
use crate::{
    api::{Body, Noise},
    mind::{Mark, Sighting, TIME_SLACK},
    script::{
        Request,
        fault::{Fault, describe},
        host::{Host, Turn},
        library::charge,
        vm::{Kind, Lua, Outcome, Reply, Tag},
    },
    space::{BodyIndex, Scene},
};

/// An enemy keeps so many bodies in view at once, the nearest.
const MAX_GLIMPSES: usize = 8;

pub(super) const ANY: &[Entry] = members! { Body, turn:
    /// Whether no wall is between its center and `point`. A body is seen at its center.
    #[example = "local has_line = me:can_see(player)"]
    fn can_see(turn, this: &Body, point: Center) -> Costly<bool> {
        Costly(turn.scene.ray(this.center(), point.0).is_none(), PROBE_STEPS)
    }
};

pub(super) const ME: &[Entry] = members! { Me, turn:
    /// The nearest body with this tag that has been in view for `delay` seconds on end, or nil. In
    /// view is within `range` meters, in a cone `degrees` wide around `facing`, with no wall
    /// between. Call it each tick.
    #[example = "local intruder = me:look_for(\"player\", 12, 90, 0.3)"]
    fn look_for(turn, this: &Body, tag: &[u8], range: Meters, degrees: Meters, delay: Option<Meters>) -> Costly<Option<BodyIndex>> {
        look_for(turn, this, tag, (range.0, degrees.0.min(360.0).to_radians()), delay.map_or(0.0, |delay| delay.0))
    }

    /// Where `look_for` last found someone, or where it last heard a noise, or else nil.
    #[example = "if me.last_known then me:steer(me:arrive(me.last_known)) end"]
    field last_known(turn, this: BodyIndex) -> Option<Vec2> { turn.extras_so_far().and_then(|extras| extras.senses.last_known) }

    /// Makes a sound. On the next tick, the enemies within `radius` meters get the event `noise`.
    #[example = "me:make_noise(15)"]
    fn make_noise(turn, this: &Body, radius: Meters) -> () {
        turn.ask(Request::Noise(Noise::new(this.position, radius.0).caused_by(turn.id)))?
    }
};

pub(super) const LOOSE: &[Entry] = &[Entry {
    owner: Owner::Me,
    name: "target",
    arguments: &[
        ("this", "Body"),
        ("tag", "string"),
        ("loyalty", "number?"),
        ("filter", "((Body) -> any)?"),
    ],
    result: "Body?",
    doc: "The nearest other body with this tag that `filter` takes, or nil. Its last target counts \
          as `loyalty` meters nearer than it is.",
    example: "local prey = me:target(\"player\", 3, function(body) return me:can_see(body) end)",
    run: target,
    ..LOOSE_ENTRY
}];

fn look_for(
    turn: &mut Turn,
    me: &Body,
    tag: &[u8],
    (range, radians): (f32, f32),
    delay: f32,
) -> Costly<Option<BodyIndex>> {
    let (scene, now, facing) = (turn.scene, turn.mind.time, me.facing.normalize_or(Vec2::X));
    turn.mark(|| Mark::Cone { facing, range, radians });
    let near = scene.nearby(turn.me, tag, range);
    let mut rays = 0;
    let is_in_view = |other: &&BodyIndex| {
        let at = scene.body(**other).center();
        let is_ahead = (at - me.center())
            .try_normalize()
            .is_none_or(|way| facing.angle_to(way).abs() <= radians / 2.0 + 1e-5);
        rays += usize::from(is_ahead);
        is_ahead && scene.ray(me.center(), at).is_none()
    };
    let seen: Vec<BodyIndex> = near.iter().filter(is_in_view).take(MAX_GLIMPSES).copied().collect();
    // A nap does not break its view, and a sleep of more than a second does.
    let last_tick = now - f64::from(turn.elapsed.min(1.0 + turn.dt)) - TIME_SLACK;
    let mut found = None;
    if turn.extras_so_far().is_some_and(|extras| !extras.senses.sightings.is_empty()) {
        turn.extras().senses.sightings.retain(|sighting| sighting.last >= last_tick);
    }
    for (handle, body) in seen.into_iter().map(|handle| (handle, scene.body(handle))) {
        let extras = turn.extras();
        let since = extras
            .senses
            .sightings
            .extract_if(.., |sighting| sighting.body == body.id)
            .next()
            .map_or(now, |sighting| sighting.since);
        extras.senses.sightings.truncate(4 * MAX_GLIMPSES);
        extras.senses.sightings.push(Sighting { body: body.id, since, last: now });
        let noticed = ((now - since + TIME_SLACK) / f64::from(delay)).min(1.0) as f32;
        if noticed == 1.0 && found.is_none() {
            (found, extras.senses.last_known) = (Some(handle), Some(body.position));
        }
        turn.mark(|| Mark::Sighting { at: body.center(), noticed });
    }
    Costly(found, near.len() + rays * PROBE_STEPS)
}

/// The others with `tag`, best first.
fn candidates(scene: Scene, turn: &Turn, tag: &[u8], loyalty: f32) -> Vec<BodyIndex> {
    let (from, last) = (
        scene.body(turn.me).position,
        turn.extras_so_far().and_then(|extras| extras.senses.target),
    );
    let rank = |handle: BodyIndex| {
        let (body, is_last) = (scene.body(handle), Some(scene.body(handle).id) == last);
        (
            body.position.distance(from) - if is_last { loyalty } else { 0.0 },
            (!is_last, body.name(), handle),
        )
    };
    let mut ranked: Vec<_> = scene
        .tagged(tag)
        .iter()
        .filter(|other| **other != turn.me)
        .map(|other| rank(*other))
        .collect();
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    ranked.into_iter().map(|(_, (.., handle))| handle).collect()
}

fn target(lua: &mut Lua, host: &mut Host) -> Outcome {
    let turn = host.turn("target")?;
    let scene = turn.scene;
    let mut arguments = Arguments::new(lua, Some(scene), "target");
    let tag: &[u8] = arguments.next::<BodyIndex>("this").and(arguments.next("tag"))?;
    let loyalty = arguments.next::<Option<Meters>>("loyalty")?.map_or(0.0, |meters| meters.0);
    let has_filter = lua.kind(4) != Kind::Nil;
    if has_filter && lua.kind(4) != Kind::Function {
        return Err(Fault::new(format!(
            "`target` needs a function for `filter`, not {}",
            describe(lua, 4)
        )));
    }
    charge(lua, scene.tagged(tag).len())?;
    let mut found = None;
    for other in candidates(scene, turn, tag, loyalty) {
        if has_filter {
            lua.set_top(4);
            lua.push_copy(4);
            lua.push_token(Tag::Body, other.0);
            if !lua.call(host, 1, Some(1)) {
                return Ok(Reply::RETHROW);
            }
        }
        if !has_filter || lua.is_true(-1) {
            found = Some(other);
            break;
        }
    }
    let (turn, body) = (host.turn("target")?, found.map(|handle| scene.body(handle)));
    turn.extras().senses.target = body.map(|body| body.id);
    body.inspect(|body| turn.mark(|| Mark::Place { at: body.center(), name: "target" }));
    found.push(lua, "target")
}
