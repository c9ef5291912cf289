//! What a script can read of any body and of its own clocks, and how it aims at a body.

use std::sync::Arc;

use glam::Vec2;

use super::{
    arguments::{NonNegative, Point},
    declare::primitives,
    results::StateName,
};
use crate::{
    api::Body,
    mind::Mark,
    script::context::{Fault, MindContext, NoContext, PureContext},
    space::{BodyIndex, TaggedBodies},
    steer::{self, Aim},
};

primitives!(
    /// Where the body is, in meters, with y up.
    #[declare(Body, Field)]
    #[example = "local height = player.position.y"]
    fn position(_: &mut NoContext, this: &Body) -> Vec2 {
        this.position
    }

    /// The body's velocity, in meters a second.
    #[declare(Body, Field)]
    #[example = "local speed = player.velocity:length()"]
    fn velocity(_: &mut NoContext, this: &Body) -> Vec2 {
        this.velocity
    }

    /// The direction that the body looks in, as a vector of length 1.
    #[declare(Body, Field)]
    #[example = "me:push(me.facing * 5)"]
    fn facing(_: &mut NoContext, this: &Body) -> Vec2 {
        this.facing
    }

    /// The direction that a player is steering in, as a vector of length 0 to 1.
    #[declare(Body, Field)]
    #[example = "local idle = player.stick:length() == 0"]
    fn stick(_: &mut NoContext, this: &Body) -> Vec2 {
        this.stick
    }

    /// The body's width and height, in meters.
    #[declare(Body, Field)]
    #[example = "local reach = (me.size.x + player.size.x) / 2"]
    fn size(_: &mut NoContext, this: &Body) -> Vec2 {
        this.size
    }

    /// The middle of the body.
    #[declare(Body, Field)]
    #[example = "me:face(player.center - me.center)"]
    fn center(_: &mut NoContext, this: &Body) -> Vec2 {
        this.center()
    }

    /// The body's mass, in kilograms.
    #[declare(Body, Field)]
    #[example = "me:push_toward(player, me.mass * 10)"]
    fn mass(_: &mut NoContext, this: &Body) -> f32 {
        this.mass
    }

    /// The name that the game gave the body, or else the body's id.
    #[declare(Body, Field)]
    #[example = "print(player.name)"]
    fn name(_: &mut NoContext, this: &Body) -> String {
        this.label()
    }

    /// The name of the enemy's state, or nil for a body with no script. For `me` it is the state that
    /// is running, and for any other enemy it is the state as the tick began.
    #[declare(Body, Field)]
    #[example = "print(me.state)"]
    fn state(context: &mut PureContext, this: BodyIndex) -> Option<StateName> {
        if this == context.me {
            return Some(StateName::Own(context.state));
        }
        let other = context.observed().mind(context.id_of(this))?;
        Some(StateName::Observed(other.behavior, other.state))
    }

    /// The name of the step of a sequence that the enemy is at, or nil if that step has no name. For
    /// an enemy other than `me`, it is the step as the tick began.
    #[declare(Body, Field)]
    #[example = "local is_open = me.step == \"recover\""]
    fn step(context: &mut MindContext, this: BodyIndex) -> Option<Arc<str>> {
        if this == context.me {
            let step = context.extras().map_or(0, |extras| extras.sequence.step);
            return context.schema.layout.step_name(context.state, step).cloned();
        }
        let observed = context.observed();
        let other = observed.mind(context.id_of(this))?;
        observed.layouts[other.behavior as usize].step_name(other.state, other.step).cloned()
    }

    /// Returns whether the body has this tag.
    #[declare(Body, Function)]
    #[example = "local armored = player:has_tag(\"armored\")"]
    fn has_tag(_: &mut NoContext, this: &Body, tag: &[u8]) -> bool {
        str::from_utf8(tag).is_ok_and(|tag| this.has_tag(tag))
    }

    /// Returns the nearest other body with this tag, or nil. If two are equally near, the one that
    /// was returned last time wins, and otherwise the first by name.
    #[declare(Body, Function)]
    #[example = "local player = me:nearest(\"player\")"]
    fn nearest(
        context: &mut MindContext,
        this: BodyIndex,
        tag: TaggedBodies,
    ) -> Result<Option<BodyIndex>, Fault> {
        let (found, bodies_examined) = context.frame.nearest(this, tag, context.recent_nearest());
        if let Some(found) = found {
            let id = context.frame.body(found).id;
            context.record_nearest(id);
        }
        context.charge(bodies_examined / 8)?;
        Ok(found)
    }

    /// Returns a list of the other bodies with this tag within `radius` meters, nearest first.
    #[declare(Body, Function)]
    #[example = "for _, other in me:nearby(\"enemy\", 3) do me:push_toward(other, -2) end"]
    fn nearby(
        context: &mut PureContext,
        this: BodyIndex,
        tag: &[u8],
        radius: NonNegative,
    ) -> Result<Vec<BodyIndex>, Fault> {
        let found = context.frame.nearby(this, tag, radius.0);
        context.charge(found.len() * 2)?;
        Ok(found)
    }

    /// Returns the distance in meters from the body's position to `point`.
    #[declare(Body, Function)]
    #[example = "local close = me:distance_to(player) < 2"]
    fn distance_to(_: &mut NoContext, this: &Body, point: Point) -> f32 {
        this.position.distance(point.0)
    }

    /// Returns the direction from the body's position to `point`, as a vector of length 1. The
    /// vector is zero if the body is at `point`.
    #[declare(Body, Function)]
    #[example = "me:move(me:direction_to(player) * 3)"]
    fn direction_to(_: &mut NoContext, this: &Body, point: Point) -> Vec2 {
        steer::toward(this.position, point.0, 1.0)
    }

    /// Returns where the body is going to be. The mode `"position"` gives where the body is now.
    /// `"velocity"` adds `lead` seconds of its velocity. `"intent"` also adds `stick_lead` meters
    /// along its stick. A lead that is left out is 0.
    #[declare(Body, Function)]
    #[example = "local ahead = player:predict(\"intent\", 0.6, 2)"]
    fn predict(
        context: &mut PureContext,
        this: &Body,
        mode: Aim,
        lead: Option<f32>,
        stick_lead: Option<f32>,
    ) -> Vec2 {
        let ahead = |aim| steer::predict(this, aim, lead.unwrap_or(0.0), stick_lead.unwrap_or(0.0));
        context.mark(|| Mark::Prediction {
            position: this.position,
            velocity_point: ahead(Aim::Velocity),
            intended_point: ahead(Aim::Intent),
        });
        ahead(mode)
    }

    /// The seconds since this enemy's first tick.
    #[declare(Me, Field)]
    #[example = "me:push(vec(0, math.sin(me.time) * 5))"]
    fn time(context: &mut PureContext, _this: BodyIndex) -> f64 {
        context.mind.time
    }

    /// The seconds that this enemy has been in its current state. It is 0 on the state's first
    /// call.
    #[declare(Me, Field)]
    #[example = "local rested = me.state_time >= 2"]
    fn state_time(context: &mut PureContext, _this: BodyIndex) -> f64 {
        context.state_time
    }

    /// The seconds since this enemy last thought. That is one tick, unless the enemy has a
    /// `think_rate` or has slept.
    #[declare(Me, Field)]
    #[example = "local traveled = me.velocity * me.dt"]
    fn dt(context: &mut PureContext, _this: BodyIndex) -> f32 {
        context.elapsed
    }

    /// Slides an aim onto the player as this enemy closes in, and returns that aim. The aim is
    /// `ahead` at a distance of `blend_cap` meters or more, halfway between the two at half of
    /// that, and `player` at 0. A cap of 0 always gives `ahead`.
    #[declare(Me, Function)]
    #[example = "local aim = me:lerp_to_player(player, player:predict(\"velocity\", 1), 10)"]
    fn lerp_to_player(
        context: &mut PureContext,
        this: &Body,
        player: Point,
        ahead: Point,
        blend_cap: NonNegative,
    ) -> Vec2 {
        context.mark(|| Mark::Blend { player: player.0, ahead: ahead.0, cap: blend_cap.0 });
        steer::lerp_to_player(this.position, player.0, ahead.0, blend_cap.0)
    }
);
