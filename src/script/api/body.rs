//! What a script can ask of any body, and what it can do as `me`.

use glam::Vec2;

use super::{
    Argument, Arguments, Entry, Owner, ReturnValue,
    convert::{Costly, Meters, Noted, Point, finite},
    nav::remark_on_velocity,
};
use crate::{
    api::Body,
    mind::Mark,
    space::BodyIndex,
    steer::{self, Aim},
};

pub(super) const ANY: &[Entry] = members! { Body, turn:
    /// Where it is, in meters, with y up.
    #[example = "local height = player.position.y"]
    field position(_, this: &Body) -> Vec2 { this.position }

    /// Meters a second.
    #[example = "local speed = player.velocity:length()"]
    field velocity(_, this: &Body) -> Vec2 { this.velocity }

    /// The direction that it looks in, of length 1.
    #[example = "me:push(me.facing * 5)"]
    field facing(_, this: &Body) -> Vec2 { this.facing }

    /// Where a player is steering, of length 0 to 1.
    #[example = "local idle = player.stick:length() == 0"]
    field stick(_, this: &Body) -> Vec2 { this.stick }

    /// Its width and height.
    #[example = "local reach = (me.size.x + player.size.x) / 2"]
    field size(_, this: &Body) -> Vec2 { this.size }

    /// Its middle.
    #[example = "me:face(player.center - me.center)"]
    field center(_, this: &Body) -> Vec2 { this.center() }

    /// Kilograms.
    #[example = "me:push_toward(player, me.mass * 10)"]
    field mass(_, this: &Body) -> f32 { this.mass }

    /// The name that the game gave it, or else its id.
    #[example = "print(player.name)"]
    field name(_, this: &Body) -> String { this.label() }

    /// Whether it has this tag.
    #[example = "local armored = player:has_tag(\"armored\")"]
    fn has_tag(_, this: &Body, tag: &[u8]) -> bool {
        str::from_utf8(tag).is_ok_and(|tag| this.has_tag(tag))
    }

    /// The nearest other body with this tag, or nil. Of two that are equally near, the one that it
    /// gave last time wins, and then the first by name.
    #[example = "local player = me:nearest(\"player\")"]
    fn nearest(turn, this: BodyIndex, tag: &[u8]) -> Costly<Option<BodyIndex>> {
        let (found, looked_at) = turn.scene.nearest(this, tag, turn.incumbents());
        if let Some(found) = found {
            turn.note_nearest(turn.scene.body(found).id);
        }
        Costly(found, looked_at / 8)
    }

    /// The other bodies with this tag within `radius` meters, nearest first.
    #[example = "for _, other in me:nearby(\"enemy\", 3) do me:push_toward(other, -2) end"]
    fn nearby(turn, this: BodyIndex, tag: &[u8], radius: Meters) -> Costly<Vec<BodyIndex>> {
        let found = turn.scene.nearby(this, tag, radius.0);
        let steps = found.len() * 2;
        Costly(found, steps)
    }

    /// Meters from its position to `point`.
    #[example = "local close = me:distance_to(player) < 2"]
    fn distance_to(_, this: &Body, point: Point) -> f32 { this.position.distance(point.0) }

    /// The direction from its position to `point`, of length 1. Zero where the two meet.
    #[example = "me:move(me:direction_to(player) * 3)"]
    fn direction_to(_, this: &Body, point: Point) -> Vec2 {
        steer::toward(this.position, point.0, 1.0)
    }

    /// Where it will be. `"position"` is where it is; `"velocity"` adds `lead` seconds of its
    /// velocity; `"intent"` also adds `stick_lead` meters along its stick. A lead left out is 0.
    #[example = "local ahead = player:predict(\"intent\", 0.6, 2)"]
    fn predict(turn, this: &Body, mode: Aim, lead: Option<f32>, stick_lead: Option<f32>) -> Vec2 {
        let ahead = |aim| steer::predict(this, aim, lead.unwrap_or(0.0), stick_lead.unwrap_or(0.0));
        turn.mark(|| Mark::Prediction {
            position: this.position,
            velocity_point: ahead(Aim::Velocity),
            intended_point: ahead(Aim::Intent),
        });
        ahead(mode)
    }
};

pub(super) const ME: &[Entry] = members! { Me, turn:
    /// Seconds since this enemy's first tick.
    #[example = "me:push(vec(0, math.sin(me.time) * 5))"]
    field time(turn, this: BodyIndex) -> f64 { turn.mind.time }

    /// Seconds in this state. It is 0 on the state's first call.
    #[example = "local rested = me.state_time >= 2"]
    field state_time(turn, this: BodyIndex) -> f64 { turn.state_time }

    /// The name of the state that is running.
    #[example = "print(me.state)"]
    field state(turn, this: BodyIndex) -> &str {
        &turn.schema.layout.states[turn.state as usize]
    }

    /// Seconds since it last thought: one tick, unless it has a `think_rate` or has slept.
    #[example = "local traveled = me.velocity * me.dt"]
    field dt(turn, this: BodyIndex) -> f32 { turn.elapsed }

    /// Slides an aim onto the player as this enemy closes in: `ahead` from `blend_cap` meters or
    /// more, halfway at half of that, and the player at 0. A cap of 0 always gives `ahead`.
    #[example = "local aim = me:lerp_to_player(player, player:predict(\"velocity\", 1), 10)"]
    fn lerp_to_player(turn, this: &Body, player: Point, ahead: Point, blend_cap: Meters) -> Vec2 {
        turn.mark(|| Mark::Blend { player: player.0, ahead: ahead.0, cap: blend_cap.0 });
        steer::lerp_to_player(this.position, player.0, ahead.0, blend_cap.0)
    }

    /// Pushes for this tick, in newtons. Pushes add up.
    #[example = "me:push(vec(0, 10))"]
    fn push(turn, this: BodyIndex, force: Vec2) -> () {
        turn.intent.force = finite(turn.intent.force + force, "push")?;
    }

    /// Pushes toward `point` with `force` newtons, or away from it if that is negative.
    #[example = "me:push_toward(player, 14)"]
    fn push_toward(turn, this: &Body, point: Point, force: f32) -> () {
        let force = steer::toward(this.position, point.0, force);
        turn.intent.force = finite(turn.intent.force + force, "push_toward")?;
        turn.intent.aim = Some(point.0);
    }

    /// One sudden shove, in newton-seconds. Impulses add up.
    #[example = "me:impulse(vec(5, 0))"]
    fn impulse(turn, this: BodyIndex, impulse: Vec2) -> () {
        turn.intent.impulse = finite(turn.intent.impulse + impulse, "impulse")?;
    }

    /// One sudden shove toward `point`, of `strength` newton-seconds: a punch.
    #[example = "me:impulse_toward(player, 12)"]
    fn impulse_toward(turn, this: &Body, point: Point, strength: f32) -> () {
        let impulse = steer::toward(this.position, point.0, strength);
        turn.intent.impulse = finite(turn.intent.impulse + impulse, "impulse_toward")?;
    }

    /// Moves at this velocity for this tick, with no momentum. The last call wins.
    #[example = "me:move(vec(2, 0))"]
    fn move(turn, this: &Body, velocity: Vec2) -> Noted<()> {
        turn.intent.velocity = Some(velocity);
        Noted((), remark_on_velocity(turn, this, velocity, "move"))
    }

    /// Looks along `direction`. A zero vector changes nothing.
    #[example = "me:face(me:direction_to(player))"]
    fn face(turn, this: BodyIndex, direction: Vec2) -> () {
        if direction != Vec2::ZERO {
            turn.intent.facing = Some(steer::toward(Vec2::ZERO, direction, 1.0));
        }
    }
};
