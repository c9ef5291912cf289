//! Sight, sound, and choosing a target.

use glam::Vec2;

use super::{
    arguments::{Center, FilterFunction, NonNegative},
    declare::primitives,
    results::{FirstAccepted, PROBE_STEPS},
};
use crate::{
    api::{Body, Noise, SightCone},
    mind::{Mark, Sighting, TIME_SLACK},
    script::context::{CallInputs, Fault, GameContext, MindContext, Request, SharedContext},
    space::BodyIndex,
    steer,
};

/// One call of `look_for` sees no more than this many bodies, the nearest ones.
const MAX_IN_VIEW: usize = 8;
/// An enemy keeps about this many sightings, over all of its calls of `look_for`.
const MAX_SIGHTINGS: usize = 4 * MAX_IN_VIEW;

/// A longer ray is cut to this many meters, beyond which its end would be too coarse.
const MAX_RAY_METERS: f32 = 10_000.0;

/// The most cones of sight that one enemy shows in one tick.
const MAX_CONES: usize = 8;

primitives!(
    /// Returns whether no wall is between the body's center and `point`. If `point` is a body, that
    /// body's center is used.
    #[declare(Body, Function)]
    #[example = "local has_line = me:can_see(player)"]
    fn can_see(context: &mut GameContext, this: &Body, point: Center) -> Result<bool, Fault> {
        let is_visible = context.scene().ray(this.center(), point.0).is_none();
        context.charge(PROBE_STEPS)?;
        Ok(is_visible)
    }

    /// Returns the point at which a wall stops a ray from the body's center along `direction`, or nil
    /// if no wall is within `range` meters.
    #[declare(Body, Function)]
    #[example = "local ceiling = me:raycast(vec(0, 1), 10)"]
    fn raycast(
        context: &mut GameContext,
        this: &Body,
        direction: Vec2,
        range: NonNegative,
    ) -> Result<Option<Vec2>, Fault> {
        context.charge(PROBE_STEPS)?;
        let ray = steer::toward(Vec2::ZERO, direction, range.0.min(MAX_RAY_METERS));
        Ok(context.scene().ray(this.center(), this.center() + ray))
    }

    /// Returns the nearest body with this tag that has been in view for `delay` seconds without a
    /// break, or nil. A body is in view if it is within `range` meters, in a cone `degrees` wide
    /// around this enemy's `facing`, and not behind a wall. Call it on every tick. The player sees
    /// the cone.
    #[declare(Me, Function)]
    #[example = "local intruder = me:look_for(\"player\", 12, 90, 0.3)"]
    fn look_for(
        context: &mut GameContext,
        this: &Body,
        tag: &[u8],
        range: NonNegative,
        degrees: NonNegative,
        delay: Option<NonNegative>,
    ) -> Result<Option<BodyIndex>, Fault> {
        let radians = degrees.0.min(360.0).to_radians();
        let (in_view, steps) = bodies_in_view(context, this, tag, range.0, radians);
        let (noticed, alertness) =
            update_sightings(context, &in_view, delay.map_or(0.0, |delay| delay.0));
        if noticed.is_none() {
            context.give_reason(|inputs| match (in_view.first(), delay) {
                (Some(seen), Some(NonNegative(delay))) => Some(format!(
                    "{} has been in view for {:.2} s, of the {delay} s that it takes",
                    inputs.frame.body(*seen).label(),
                    alertness * delay
                )),
                _ => Some(why_none_is_in_view(inputs, tag, range.0, degrees.0)),
            });
        }

        let cones = &mut context.intent.telegraph.get_or_insert_default().cones;
        if cones.len() < MAX_CONES {
            let facing = this.facing.normalize_or(Vec2::X);
            cones.push(SightCone {
                facing,
                range: range.0,
                degrees: degrees.0.min(360.0),
                alertness,
            });
        }
        context.charge(steps)?;
        Ok(noticed)
    }

    /// Where `look_for` last found a body, or where this enemy last heard a noise. It is nil if
    /// neither has happened.
    #[declare(Me, Field)]
    #[example = "if me.last_known then me:steer(me:arrive(me.last_known)) end"]
    fn last_known(context: &mut MindContext, _this: BodyIndex) -> Option<Vec2> {
        context.extras()?.senses.last_known
    }

    /// Makes a sound. On the next tick, the enemies within `radius` meters get the event `noise`.
    #[declare(Me, Function)]
    #[example = "me:make_noise(15)"]
    fn make_noise(
        context: &mut SharedContext,
        this: &Body,
        radius: NonNegative,
    ) -> Result<(), Fault> {
        let noise = Noise::new(this.position, radius.0).caused_by(context.id);
        context.request(Request::Noise(noise))
    }

    /// Returns the nearest other body with this tag that `filter` accepts, or nil. This enemy's
    /// last target counts as `loyalty` meters nearer than it is.
    #[declare(Me, LenientFunction)]
    #[example = "local prey = me:target(\"player\", 3, function(body) return me:can_see(body) end)"]
    fn target(
        context: &mut MindContext,
        _this: BodyIndex,
        tag: &[u8],
        loyalty: Option<NonNegative>,
        filter: Option<FilterFunction>,
    ) -> Result<FirstAccepted, Fault> {
        context.charge(context.frame.tagged(tag).len())?;
        let candidates = rank_targets(context, tag, loyalty.map_or(0.0, |meters| meters.0));
        Ok(FirstAccepted { candidates, filter, finish: remember_target })
    }
);

/// Returns the bodies with `tag` that `me` sees in a cone `radians` wide, nearest first, and the
/// steps that it cost to find them.
fn bodies_in_view(
    context: &mut GameContext,
    me: &Body,
    tag: &[u8],
    range: f32,
    radians: f32,
) -> (Vec<BodyIndex>, usize) {
    let facing = me.facing.normalize_or(Vec2::X);
    context.mark(|| Mark::Cone { facing, range, radians });

    let scene = context.scene();
    let in_range = scene.neighbors_by_distance(context.me, tag, range);
    let mut in_view = Vec::new();
    let mut rays = 0;
    for &other in &in_range {
        let center = scene.body(other).center();
        let is_in_cone = (center - me.center())
            .try_normalize()
            .is_none_or(|direction| facing.angle_to(direction).abs() <= radians / 2.0 + 1e-5);
        if !is_in_cone {
            continue;
        }
        rays += 1;
        if scene.ray(me.center(), center).is_none() {
            in_view.push(other);
            if in_view.len() == MAX_IN_VIEW {
                break;
            }
        }
    }
    (in_view, in_range.len() + rays * PROBE_STEPS)
}

/// Says what keeps the nearest body with `tag` out of view, when none is in view.
#[cold]
fn why_none_is_in_view(inputs: &CallInputs, tag: &[u8], range: f32, degrees: f32) -> String {
    let me = inputs.frame.body(inputs.me);
    let distance_to = |other: &Body| other.position.distance(me.position);
    let others = inputs.frame.tagged(tag).iter().filter(|other| **other != inputs.me);
    let nearest = others
        .map(|other| inputs.frame.body(*other))
        .min_by(|a, b| distance_to(a).total_cmp(&distance_to(b)));
    let Some(nearest) = nearest else {
        return format!("no other body has the tag \"{}\"", String::from_utf8_lossy(tag));
    };

    let name = nearest.label();
    let distance = distance_to(nearest);
    let direction = (nearest.center() - me.center()).normalize_or(me.facing);
    let angle = me.facing.normalize_or(Vec2::X).angle_to(direction).abs().to_degrees();
    if distance > range {
        format!("{name} is {distance:.1} m away, and the range is {range} m")
    } else if angle > degrees / 2.0 {
        format!(
            "{name} is {angle:.0}° to the side, and the cone covers {}° each way",
            degrees / 2.0
        )
    } else {
        format!("{name} is behind a wall")
    }
}

/// Records that these bodies are in view. Returns the first that has been so for `delay` seconds on end,
/// and the greatest share of that delay that has passed for any of them.
fn update_sightings(
    context: &mut MindContext,
    in_view: &[BodyIndex],
    delay: f32,
) -> (Option<BodyIndex>, f32) {
    let now = context.mind.time;
    // A short sleep does not break a sighting, but one of more than a second does.
    let previous_call = now - f64::from(context.elapsed.min(1.0 + context.dt)) - TIME_SLACK;
    if context.extras().is_some_and(|extras| !extras.senses.sightings.is_empty()) {
        context.extras_mut().senses.sightings.retain(|sighting| sighting.last >= previous_call);
    }

    let mut first_noticed = None;
    let mut alertness = 0.0_f32;
    for &index in in_view {
        let body = context.frame.body(index);
        let senses = &mut context.extras_mut().senses;
        let earlier = senses.sightings.iter().position(|sighting| sighting.body == body.id);
        let since = earlier.map_or(now, |earlier| senses.sightings.remove(earlier).since);
        senses.sightings.truncate(MAX_SIGHTINGS);
        senses.sightings.push(Sighting { body: body.id, since, last: now });

        // This goes from 0 to 1 over the delay.
        let noticed = ((now - since + TIME_SLACK) / f64::from(delay)).min(1.0) as f32;
        alertness = alertness.max(noticed);
        if noticed == 1.0 && first_noticed.is_none() {
            first_noticed = Some(index);
            senses.last_known = Some(body.position);
        }
        context.mark(|| Mark::Sighting { at: body.center(), noticed });
    }
    (first_noticed, alertness)
}

/// Returns the other bodies with `tag`, nearest first. The last target counts as `loyalty` meters
/// nearer. A tie goes to the last target, and then to the first body by name.
fn rank_targets(context: &MindContext, tag: &[u8], loyalty: f32) -> Vec<BodyIndex> {
    let frame = context.frame;
    let my_position = frame.body(context.me).position;
    let last_target = context.extras().and_then(|extras| extras.senses.target);

    let mut ranked = Vec::new();
    for &index in frame.tagged(tag).iter().filter(|index| **index != context.me) {
        let body = frame.body(index);
        let is_last_target = Some(body.id) == last_target;
        let bonus = if is_last_target { loyalty } else { 0.0 };
        let tie_breaker = (!is_last_target, body.name(), index);
        ranked.push((body.position.distance(my_position) - bonus, tie_breaker));
    }
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    ranked.into_iter().map(|(_, (.., index))| index).collect()
}

fn remember_target(context: &mut MindContext, target: Option<BodyIndex>) {
    let target = target.map(|index| context.frame.body(index));
    context.extras_mut().senses.target = target.map(|body| body.id);
    if let Some(body) = target {
        context.mark(|| Mark::Place { at: body.center(), name: "target" });
    }
}
