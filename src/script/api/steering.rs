//! Desired velocities, and the one function that acts on them.

use glam::Vec2;
use rand_pcg::rand_core::Rng;

use super::{
    Argument, Arguments, Entry, LOOSE_ENTRY, Owner, ReturnValue,
    convert::{Costly, Meters, Noted, Point, finite},
    nav::{PROBE_STEPS, remark_on_velocity},
};
use crate::{
    api::Body,
    mind::Mark,
    script::{
        fault::{Fault, describe},
        host::{Host, Turn},
        memory::tables,
        vm::{Kind, Lua, Outcome},
    },
    steer,
};

/// Radians a second by which a wanderer turns at most.
const WANDER_TURN: f32 = 3.0;

pub(super) const ME: &[Entry] = members! { Me, turn:
    /// Goes for a desired velocity, held to its `speed`. With no `force` it moves so at once, as
    /// `move` does. With one it pushes, by that many newtons at most. The functions below give such
    /// velocities, to add up and to multiply by weights.
    #[example = "me:steer(me:seek(player) + me:separate(\"enemy\", 2) * 2, 30)"]
    fn steer(turn, this: &Body, desired: Vec2, force: Option<Meters>) -> Noted<()> {
        let velocity = desired.as_dvec2().clamp_length_max(this.speed.max(0.0).into()).as_vec2();
        turn.mark(|| Mark::Steering { velocity });
        match &force {
            Some(most) => turn.intent.force = finite(turn.intent.force + steer::force_for(this, velocity, most.0, turn.dt), "steer")?,
            None => turn.intent.velocity = Some(velocity),
        }
        Noted((), remark_on_velocity(turn, this, velocity, "steer").filter(|_| force.is_none()))
    }

    /// At full speed toward `point`.
    #[example = "me:steer(me:seek(player))"]
    fn seek(_, this: &Body, point: Point) -> Vec2 { steer::seek(this, point.0) }

    /// At full speed away from `point`.
    #[example = "me:steer(me:flee(player))"]
    fn flee(_, this: &Body, point: Point) -> Vec2 { steer::flee(this, point.0) }

    /// Toward `point`, slowing to a stop over the last `slow_radius` meters, 1 by default.
    #[example = "me:steer(me:arrive(player, 2))"]
    fn arrive(turn, this: &Body, point: Point, slow_radius: Option<Meters>) -> Vec2 {
        steer::arrive(this, point.0, slow_radius.map_or(1.0, |radius| radius.0).max(this.speed * turn.dt))
    }

    /// Away from where `threat` is going, up to `lead` seconds ahead, 1 by default.
    #[example = "me:steer(me:evade(player))"]
    fn evade(_, this: &Body, threat: &Body, lead: Option<Meters>) -> Vec2 {
        steer::evade(this, threat, lead.map_or(1.0, |lead| lead.0))
    }

    /// Onward at full speed, turning smoothly and by chance.
    #[example = "me:steer(me:wander() / 2)"]
    fn wander(turn, this: &Body) -> Vec2 {
        let (chance, dt) = (turn.random.next_u32() as f32 / u32::MAX as f32 * 2.0 - 1.0, turn.dt);
        let rate = &mut turn.extras().wander;
        *rate = (*rate + chance * 2.0 * WANDER_TURN * dt.sqrt()).clamp(-WANDER_TURN, WANDER_TURN);
        steer::wander(this, *rate * dt)
    }

    /// Around `point` at `radius` meters: counterclockwise, or clockwise if that is below 0.
    #[example = "me:steer(me:orbit(player, 5))"]
    fn orbit(_, this: &Body, point: Point, radius: f32) -> Vec2 { steer::orbit(this, point.0, radius) }

    /// Away from `point` inside `near` meters, toward it beyond `far`, and zero between.
    #[example = "me:steer(me:keep_range(player, 6, 9))"]
    fn keep_range(_, this: &Body, point: Point, near: Meters, far: Meters) -> Vec2 {
        if near.0 > far.0 {
            return Err(Fault::new(format!("`keep_range` needs `near` no greater than `far`, not {} and {}", near.0, far.0)));
        }
        steer::keep_range(this, point.0, near.0, far.0)
    }

    /// Away from the bodies with this tag within `radius` meters, and the harder the nearer.
    #[example = "me:steer(me:separate(\"enemy\", 1.5))"]
    fn separate(turn, this: &Body, tag: &[u8], radius: Meters) -> Costly<Vec2> {
        among(turn, tag, radius.0, |others| steer::separate(this, others.iter().copied(), radius.0))
    }

    /// The mean velocity of the bodies with this tag within `radius` meters.
    #[example = "me:steer(me:align(\"enemy\", 4))"]
    fn align(turn, this: &Body, tag: &[u8], radius: Meters) -> Costly<Vec2> {
        among(turn, tag, radius.0, |others| steer::align(this, others.iter().copied()))
    }

    /// Toward the middle of the bodies with this tag within `radius` meters.
    #[example = "me:steer(me:cohere(\"enemy\", 4))"]
    fn cohere(turn, this: &Body, tag: &[u8], radius: Meters) -> Costly<Vec2> {
        among(turn, tag, radius.0, |others| steer::cohere(this, others.iter().copied(), radius.0))
    }

    /// Sideways from a body with this tag that it would run into within `seconds`, or else zero.
    #[example = "me:steer(me:seek(player) + me:avoid_bodies(\"enemy\", 1))"]
    fn avoid_bodies(turn, this: &Body, tag: &[u8], seconds: Meters) -> Costly<Vec2> {
        let reach = 2.0 * (this.speed * seconds.0 + this.size.x);
        among(turn, tag, reach, |others| steer::avoid_bodies(this, others.iter().copied(), seconds.0))
    }

    /// `desired`, turned as little as leaves the way open for `reach` meters.
    #[example = "me:steer(me:avoid_walls(me:seek(player), 2))"]
    fn avoid_walls(turn, this: &Body, desired: Vec2, reach: Meters) -> Costly<Vec2> {
        let mut rays = 0;
        let turned = steer::avoid_walls(this, desired, reach.0, |from, to| {
            rays += 1;
            turn.scene.ray(from, to).is_none()
        });
        Costly(turned, rays * PROBE_STEPS)
    }

    /// The point to aim at for a shot of this `speed` to meet `target`, or nil if it cannot.
    #[example = "local aim = me:intercept(player, 18) or player.center"]
    fn intercept(turn, this: &Body, target: &Body, speed: Meters) -> Option<Vec2> {
        steer::intercept(this.center(), target, speed.0).inspect(|&at| turn.mark(|| Mark::Place { at, name: "intercept" }))
    }
};

pub(super) const LOOSE: &[Entry] = &[Entry {
    owner: Owner::Me,
    name: "follow_path",
    arguments: &[("this", "Body"), ("points", "{ Point }")],
    result: "Vector",
    doc: "Toward each of `points` in turn, and after the last, the first again. It goes on to the \
          next within its own width of one, and remembers its place.",
    example: "me:steer(me:follow_path { vec(0, 0), vec(8, 0), vec(8, 8) })",
    run: follow_path,
    ..LOOSE_ENTRY
}];

#[inline]
fn among(
    turn: &Turn,
    tag: &[u8],
    radius: f32,
    rule: impl FnOnce(&[&Body]) -> Vec2,
) -> Costly<Vec2> {
    let others = turn.scene.around(turn.me, tag, radius);
    Costly(rule(&others), others.len() / 4)
}

fn follow_path(lua: &mut Lua, host: &mut Host) -> Outcome {
    let misread = |lua: &Lua, at| {
        Fault::new(format!(
            "`follow_path` needs a list of one or more points, not {}",
            describe(lua, at)
        ))
    };
    let count =
        if lua.kind(2) == Kind::Table { tables::length_of(lua, host, 2)? as u32 } else { 0 };
    if count == 0 {
        return Err(misread(lua, 2));
    }
    let turn = host.turn("follow_path")?;
    let (scene, me, dt) = (turn.scene, turn.scene.body(turn.me), turn.dt);
    let mut index = turn.extras().waypoint % count;
    let mut point = |index: u32| {
        tables::push_item_of(lua, host, 2, i64::from(index) + 1)?;
        Point::read(lua, Some(scene), -1).map(|point| point.0).ok_or_else(|| misread(lua, -1))
    };
    if point(index)?.distance(me.position) <= me.size.x.max(me.speed * dt) {
        index = (index + 1) % count;
    }
    let at = point(index)?;
    let turn = host.turn("follow_path")?;
    turn.extras().waypoint = index;
    turn.mark(|| Mark::Place { at, name: "waypoint" });
    steer::arrive(me, at, me.speed * turn.dt).push(lua, "follow_path")
}
