//! The steering behaviors, which return desired velocities, and `steer`, which acts on one.

use glam::Vec2;
use rand_pcg::rand_core::Rng;

use super::{
    arguments::{NonNegative, Point, PointList},
    declare::primitives,
    forces::{add_force, set_velocity},
    obstacles::turn_from_obstacles,
};
use crate::{
    api::Body,
    mind::Mark,
    script::context::{Fault, GameContext, KnownNeighborhood, MindContext, NoContext, PureContext},
    space::TaggedBodies,
    steer::{self, Neighborhood},
};

/// The fastest that a wanderer turns, in radians a second.
const MAX_WANDER_TURN: f32 = 3.0;

primitives!(
    /// Makes this enemy go at the velocity `desired`, but no faster than its `speed`. With no
    /// `force`, the enemy takes that velocity at once, as with `move`. With a `force`, it pushes
    /// with at most that many newtons. The functions below return desired velocities, which you can
    /// multiply by weights and add up.
    #[declare(Me, Function)]
    #[example = "me:steer(me:seek(player) + me:separate(\"enemy\", 2) * 2, 30)"]
    fn steer(
        context: &mut MindContext,
        this: &Body,
        desired: Vec2,
        force: Option<NonNegative>,
    ) -> Result<(), Fault> {
        let velocity = desired.as_dvec2().clamp_length_max(this.speed.max(0.0).into()).as_vec2();
        context.mark(|| Mark::Steering { velocity });
        if let Some(NonNegative(max_force)) = force {
            let force = steer::force_for(this, velocity, max_force, context.dt);
            add_force(context, force, "steer")?;
        } else {
            set_velocity(context, this, velocity, "steer");
        }
        Ok(())
    }

    /// Returns a velocity at full speed toward `point`.
    #[declare(Me, Function)]
    #[example = "me:steer(me:seek(player))"]
    fn seek(context: &mut MindContext, this: &Body, point: Point) -> Vec2 {
        context.pending.sought = Some(point.0);
        steer::seek(this, point.0)
    }

    /// Returns a velocity at full speed away from `point`.
    #[declare(Me, Function)]
    #[example = "me:steer(me:flee(player))"]
    fn flee(_: &mut NoContext, this: &Body, point: Point) -> Vec2 {
        steer::flee(this, point.0)
    }

    /// Returns a velocity toward `point` that slows to a stop over the last `slow_radius` meters,
    /// which is 1 by default.
    #[declare(Me, Function)]
    #[example = "me:steer(me:arrive(player, 2))"]
    fn arrive(
        context: &mut MindContext,
        this: &Body,
        point: Point,
        slow_radius: Option<NonNegative>,
    ) -> Vec2 {
        // With a radius of less than one tick's travel, the body would overshoot.
        let slow_radius = slow_radius.map_or(1.0, |radius| radius.0).max(this.speed * context.dt);
        context.pending.sought = Some(point.0);
        steer::arrive(this, point.0, slow_radius)
    }

    /// Returns a velocity away from where `threat` is going. It looks up to `lead` seconds ahead,
    /// which is 1 by default.
    #[declare(Me, Function)]
    #[example = "me:steer(me:evade(player))"]
    fn evade(_: &mut NoContext, this: &Body, threat: &Body, lead: Option<NonNegative>) -> Vec2 {
        steer::evade(this, threat, lead.map_or(1.0, |lead| lead.0))
    }

    /// Returns a velocity that goes onward at full speed, and turns smoothly at random.
    #[declare(Me, Function)]
    #[example = "me:steer(me:wander() / 2)"]
    fn wander(context: &mut MindContext, this: &Body) -> Vec2 {
        let dt = context.dt;
        // This is from -1 to 1.
        let noise = context.pending.random.next_u32() as f32 / u32::MAX as f32 * 2.0 - 1.0;
        let last_rate = context.extras().map_or(0.0, |extras| extras.wander);
        let turn_rate = context.pending.changes_mut().wander.get_or_insert(last_rate);
        *turn_rate = (*turn_rate + noise * 2.0 * MAX_WANDER_TURN * dt.sqrt())
            .clamp(-MAX_WANDER_TURN, MAX_WANDER_TURN);
        steer::wander(this, *turn_rate * dt)
    }

    /// Returns a velocity that circles `point` at `radius` meters. It goes counterclockwise, or
    /// clockwise if `radius` is negative.
    #[declare(Me, Function)]
    #[example = "me:steer(me:orbit(player, 5))"]
    fn orbit(_: &mut NoContext, this: &Body, point: Point, radius: f32) -> Vec2 {
        steer::orbit(this, point.0, radius)
    }

    /// Returns a velocity away from `point` inside `near` meters, toward `point` beyond `far`
    /// meters, and zero in between.
    #[declare(Me, Function)]
    #[example = "me:steer(me:keep_range(player, 6, 9))"]
    fn keep_range(
        _: &mut NoContext,
        this: &Body,
        point: Point,
        near: NonNegative,
        far: NonNegative,
    ) -> Result<Vec2, Fault> {
        if near.0 > far.0 {
            return Err(Fault::new(format!(
                "`keep_range` needs `near` no greater than `far`, not {} and {}",
                near.0, far.0
            )));
        }
        Ok(steer::keep_range(this, point.0, near.0, far.0))
    }

    /// Returns a velocity away from the bodies with this tag within `radius` meters. The nearer a
    /// body is, the more it counts.
    #[declare(Me, Function)]
    #[example = "me:steer(me:separate(\"enemy\", 1.5))"]
    fn separate(
        context: &mut PureContext,
        this: &Body,
        tag: TaggedBodies,
        radius: NonNegative,
    ) -> Result<Vec2, Fault> {
        let grid = context.frame.neighbor_grid(tag, radius.0);
        let (push, count, examined) = grid.map_or_else(Default::default, |grid| {
            grid.separation(context.me, this.position, radius.0)
        });
        context.charge(steps_for_neighbors(count, examined))?;
        Ok(steer::part_along(this, push))
    }

    /// Returns the mean velocity of the bodies with this tag within `radius` meters.
    #[declare(Me, Function)]
    #[example = "me:steer(me:align(\"enemy\", 4))"]
    fn align(
        context: &mut MindContext,
        this: &Body,
        tag: TaggedBodies,
        radius: NonNegative,
    ) -> Result<Vec2, Fault> {
        Ok(neighborhood(context, this, tag, radius.0)?.align(this))
    }

    /// Returns a velocity toward the middle of the bodies with this tag within `radius` meters.
    #[declare(Me, Function)]
    #[example = "me:steer(me:cohere(\"enemy\", 4))"]
    fn cohere(
        context: &mut MindContext,
        this: &Body,
        tag: TaggedBodies,
        radius: NonNegative,
    ) -> Result<Vec2, Fault> {
        Ok(neighborhood(context, this, tag, radius.0)?.cohere(this, radius.0))
    }

    /// Returns a sideways velocity that dodges a body with this tag, if this enemy would run into
    /// one within `seconds`. Otherwise the velocity is zero.
    #[declare(Me, Function)]
    #[example = "me:steer(me:seek(player) + me:avoid_bodies(\"enemy\", 1))"]
    fn avoid_bodies(
        context: &mut PureContext,
        this: &Body,
        tag: &[u8],
        seconds: NonNegative,
    ) -> Result<Vec2, Fault> {
        let reach = 2.0 * (this.speed * seconds.0 + this.size.x);
        let neighbors = context.frame.around(context.me, tag, reach);
        context.charge(steps_for_neighbors(neighbors.len(), 0))?;
        Ok(steer::avoid_bodies(this, neighbors, seconds.0))
    }

    /// Returns the velocity `desired`, turned just enough that this enemy's whole width is clear of
    /// walls and hazards for `reach` meters. It looks no further than what the enemy is after, so a
    /// wall behind that does not turn it away. That is the point last given to `seek` or `arrive`,
    /// or a body from `nearest` or `target`.
    #[declare(Me, Function)]
    #[example = "me:steer(me:avoid_walls(me:seek(player), 2))"]
    fn avoid_walls(
        context: &mut GameContext,
        this: &Body,
        desired: Vec2,
        reach: NonNegative,
    ) -> Result<Vec2, Fault> {
        turn_from_obstacles(context, this, desired, reach.0)
    }

    /// Returns the point to aim at so that a shot of this `speed` meets `target`, or nil if the
    /// shot cannot meet it.
    #[declare(Me, Function)]
    #[example = "local aim = me:intercept(player, 18) or player.center"]
    fn intercept(
        context: &mut PureContext,
        this: &Body,
        target: &Body,
        speed: NonNegative,
    ) -> Option<Vec2> {
        let aim = steer::intercept(this.center(), target, speed.0)?;
        context.mark(|| Mark::Place { at: aim, name: "intercept" });
        Some(aim)
    }

    /// Returns a velocity toward each of `points` in turn, and after the last point, toward the
    /// first again. The enemy goes on to the next point once it is within its own width of the
    /// current one, and it remembers its place in the list.
    #[declare(Me, LenientFunction)]
    #[example = "me:steer(me:follow_path { vec(0, 0), vec(8, 0), vec(8, 8) })"]
    fn follow_path(
        context: &mut MindContext,
        this: &Body,
        points: PointList,
    ) -> Result<Vec2, Fault> {
        let travel_per_tick = this.speed * context.dt;
        let mut index = context.extras_mut().waypoint % points.length;
        if points.get(index)?.distance(this.position) <= this.size.x.max(travel_per_tick) {
            index = (index + 1) % points.length;
        }

        let waypoint = points.get(index)?;
        context.extras_mut().waypoint = index;
        context.pending.sought = Some(waypoint);
        context.mark(|| Mark::Place { at: waypoint, name: "waypoint" });
        Ok(steer::arrive(this, waypoint, travel_per_tick))
    }
);

/// Returns the steps that it costs to find `count` neighbors by looking at `examined` bodies.
fn steps_for_neighbors(count: usize, examined: usize) -> usize {
    (count / 4).max(examined / 32)
}

/// Sums up the other bodies with `tag` within `radius` meters of the enemy, and charges for them. A flock asks for the
/// same neighbors twice, so the call keeps its last answer.
#[inline]
fn neighborhood(
    context: &mut MindContext,
    me: &Body,
    tag: TaggedBodies,
    radius: f32,
) -> Result<Neighborhood, Fault> {
    let Some(grid) = context.frame.neighbor_grid(tag, radius) else {
        return Ok(Neighborhood::default());
    };
    let question = (std::ptr::from_ref(grid).addr(), radius);
    let index = context.me;
    let last = &mut context.pending.last_neighborhood;
    last.take_if(|last| last.question != question);
    let KnownNeighborhood { neighborhood, steps, .. } = *last.get_or_insert_with(|| {
        let (neighborhood, examined) = grid.neighborhood(index, me.position, radius);
        KnownNeighborhood {
            question,
            neighborhood,
            steps: steps_for_neighbors(neighborhood.count, examined),
        }
    });
    context.charge(steps)?;
    Ok(neighborhood)
}
