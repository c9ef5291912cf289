//! The classic steering behaviors, and the force that carries one out.

use glam::Vec2;

use super::aim::toward;
use crate::{
    api::Body,
    math::{self, Squared},
};

/// Returns the velocity straight toward `point`, at the body's full speed.
pub fn seek(body: &Body, point: Vec2) -> Vec2 {
    toward(body.position, point, body.speed)
}

/// Returns the velocity straight away from `point`, at the body's full speed. A body that is
/// exactly on the point goes the way that it faces.
pub fn flee(body: &Body, point: Vec2) -> Vec2 {
    if point == body.position { body.facing * body.speed } else { -seek(body, point) }
}

/// Returns the velocity toward `point`, slowing evenly to a stop over the last `slow_radius`
/// meters.
pub fn arrive(body: &Body, point: Vec2, slow_radius: f32) -> Vec2 {
    seek(body, point) * (body.position.distance(point) / slow_radius.max(1e-6)).min(1.0)
}

/// Returns the velocity away from where `threat` will be by the time that the two could meet. It
/// looks at most `lead` seconds ahead.
pub fn evade(body: &Body, threat: &Body, lead: f32) -> Vec2 {
    let seconds =
        body.position.distance(threat.position) / (threat.velocity.length() + body.speed).max(1e-6);
    flee(body, threat.position + threat.velocity * seconds.min(lead))
}

/// Returns the direction that the body is moving in or, if it is at rest, facing.
fn heading(body: &Body) -> Vec2 {
    body.velocity.normalize_or(body.facing)
}

/// Returns the velocity along the body's heading, turned counterclockwise by `radians`, at full
/// speed.
pub fn wander(body: &Body, radians: f32) -> Vec2 {
    math::direction(radians).rotate(heading(body)) * body.speed
}

/// Returns the velocity that circles `center` at `radius` meters: counterclockwise, or clockwise if
/// `radius` is negative. A body that is off the circle turns toward it, by 45 degrees when one
/// meter off.
pub fn orbit(body: &Body, center: Vec2, radius: f32) -> Vec2 {
    let outward = (body.position - center).normalize_or(body.facing);
    let excess = body.position.distance(center) - radius.abs();
    (outward.perp() * radius.signum() - outward * excess).normalize_or_zero() * body.speed
}

/// Returns the velocity that keeps the body from `near` to `far` meters away from `point`. It is
/// zero within that range, and slows over the last meter outside it.
pub fn keep_range(body: &Body, point: Vec2, near: f32, far: f32) -> Vec2 {
    let distance = body.position.distance(point);
    flee(body, point) * (distance.min(far).max(near) - distance).clamp(-1.0, 1.0)
}

/// Returns the velocity away from each of `others`. Each one's push grows from nothing at `radius`
/// meters to full speed at no distance.
pub fn separate<'a>(body: &Body, others: impl IntoIterator<Item = &'a Body>, radius: f32) -> Vec2 {
    let push = |other: &Body| {
        // Two bodies on the same spot move apart in opposite directions, chosen by their ids.
        let fallback = if body.id < other.id { Vec2::NEG_X } else { Vec2::X };
        let away = (body.position - other.position).normalize_or(fallback);
        away * (1.0 - body.position.distance(other.position) / radius.max(1e-6)).max(0.0)
    };
    part_along(body, others.into_iter().map(push).sum())
}

/// Returns the velocity for the sum of the pushes of [`separate`].
pub(crate) fn part_along(body: &Body, push: Vec2) -> Vec2 {
    push.clamp_length_max(1.0) * body.speed
}

/// The bodies around one body, summed up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Neighborhood {
    pub count: usize,
    /// The sum of their positions, each less that of the body.
    pub offset_sum: Vec2,
    pub velocity_sum: Vec2,
}

impl Neighborhood {
    fn of<'a>(body: &Body, others: impl IntoIterator<Item = &'a Body>) -> Self {
        let mut sums = Self::default();
        for other in others {
            sums.count += 1;
            sums.offset_sum += other.position - body.position;
            sums.velocity_sum += other.velocity;
        }
        sums
    }

    /// See [`align`].
    pub fn align(&self, body: &Body) -> Vec2 {
        (self.velocity_sum / self.count.max(1) as f32).clamp_length_max(body.speed.max(0.0))
    }

    /// See [`cohere`].
    pub fn cohere(&self, body: &Body, radius: f32) -> Vec2 {
        if self.count == 0 {
            return Vec2::ZERO;
        }
        arrive(body, body.position + self.offset_sum / self.count as f32, radius)
    }
}

/// Returns the mean velocity of `others`, limited to the body's speed, or zero if there are none.
pub fn align<'a>(body: &Body, others: impl IntoIterator<Item = &'a Body>) -> Vec2 {
    Neighborhood::of(body, others).align(body)
}

/// Returns the velocity toward the mean position of `others`, or zero if there are none. It is at
/// full speed from `radius` meters away, and slower when closer.
pub fn cohere<'a>(body: &Body, others: impl IntoIterator<Item = &'a Body>, radius: f32) -> Vec2 {
    Neighborhood::of(body, others).cohere(body, radius)
}

/// Returns a sideways velocity that dodges the first of `others` that the body would run into
/// within `seconds`. The sooner the collision, the faster the dodge. Returns zero if there will be
/// no collision.
pub fn avoid_bodies<'a>(
    body: &Body,
    others: impl IntoIterator<Item = &'a Body>,
    seconds: f32,
) -> Vec2 {
    let collisions = others.into_iter().filter_map(|other| predict_collision(body, other, seconds));
    match collisions.min_by(|a, b| a.seconds.total_cmp(&b.seconds)) {
        Some(first) => first.escape * body.speed * (1.0 - first.seconds / seconds),
        None => Vec2::ZERO,
    }
}

/// A collision that will happen if two bodies keep their velocities.
struct PredictedCollision {
    /// The time until the bodies are closest.
    seconds: f32,
    /// The direction in which the first body should step aside.
    escape: Vec2,
}

/// Returns the collision of `body` with `other`, if there will be one within `max_seconds`.
fn predict_collision(body: &Body, other: &Body, max_seconds: f32) -> Option<PredictedCollision> {
    let offset = other.position - body.position;
    let closing_velocity = body.velocity - other.velocity;
    let seconds = offset.dot(closing_velocity) / closing_velocity.length_squared();
    // Where `body` will be, relative to `other`, when the two are closest.
    let miss = closing_velocity * seconds - offset;

    let clearance = (body.size.x + other.size.x) * 0.75;
    let will_collide = seconds > 0.0 && seconds < max_seconds && miss.length() < clearance;
    if !will_collide {
        return None;
    }

    // Head on, neither side is nearer, so the body steps to its right.
    let escape = if miss.length() < 1e-3 { -closing_velocity.perp() } else { miss };
    Some(PredictedCollision { seconds, escape: escape.normalize_or_zero() })
}

/// Returns `desired`, turned by the least multiple of 22.5 degrees that leaves the body's width
/// clear for `reach` meters. If no turn does, `desired` is unchanged.
///
/// Of two equal turns, it prefers the side that the body is already heading to. `is_open` must
/// return whether the line between two points is clear, and is asked about a line from each side of
/// the body. Lua's `avoid_walls` turns in the same way, but sweeps the whole body through the level.
pub fn avoid_walls(
    body: &Body,
    desired: Vec2,
    reach: f32,
    mut is_open: impl FnMut(Vec2, Vec2) -> bool,
) -> Vec2 {
    let fits = |direction: Vec2| {
        shoulders(body, direction).into_iter().all(|from| is_open(from, from + direction * reach))
    };
    turn_until_open(body, desired, fits).unwrap_or(desired)
}

/// Returns a point at each side of a body that goes in `direction`.
pub(crate) fn shoulders(body: &Body, direction: Vec2) -> [Vec2; 2] {
    [0.45, -0.45].map(|half| body.center() + direction.perp() * body.size.min_element() * half)
}

/// Returns `desired`, turned by the least multiple of 22.5 degrees that gives a direction for which
/// `is_open` is true, if there is one. Of two equal turns, it prefers the side that the body is
/// already heading to.
pub(crate) fn turn_until_open(
    body: &Body,
    desired: Vec2,
    mut is_open: impl FnMut(Vec2) -> bool,
) -> Option<Vec2> {
    let Some(ahead) = desired.try_normalize() else { return Some(desired) };

    // The turns to try, smallest first: none, and then each eighth of a half turn to either side.
    let favored_side = if ahead.perp_dot(heading(body)) < 0.0 { -1.0 } else { 1.0 };
    for eighths in 0..=8 {
        let sides = if eighths == 0 { &[1.0][..] } else { &[favored_side, -favored_side] };
        for side in sides {
            let turn = math::direction(side * eighths as f32 * std::f32::consts::FRAC_PI_8);
            if is_open(turn.rotate(ahead)) {
                return Some(turn.rotate(desired));
            }
        }
    }
    None
}

/// Returns the point where a shot that leaves `from` at `speed` meters per second meets the center
/// of `target`, or `None` if the shot can never catch it.
pub fn intercept(from: Vec2, target: &Body, speed: f32) -> Option<Vec2> {
    let offset = (target.center() - from).as_dvec2();
    let velocity = target.velocity.as_dvec2();

    // The shot meets the target at a time t for which a t^2 + 2 b t + c = 0.
    let a = velocity.length_squared() - f64::from(speed).squared();
    let b = offset.dot(velocity);
    let c = offset.length_squared();
    // This is the least root that is not negative, in a form that also holds when a is 0.
    let seconds = if c == 0.0 { 0.0 } else { c / ((b * b - a * c).sqrt() - b) };

    let point = target.center() + target.velocity * seconds as f32;
    (seconds >= 0.0 && point.is_finite()).then_some(point)
}

/// Returns the force that brings the body to the `desired` velocity in `dt` seconds, limited to
/// `max_force` newtons. `dt` must be more than zero, and `max_force` must not be negative.
pub fn force_for(body: &Body, desired: Vec2, max_force: f32, dt: f32) -> Vec2 {
    let force =
        (desired.as_dvec2() - body.velocity.as_dvec2()) * f64::from(body.mass) / f64::from(dt);
    force.clamp_length_max(max_force.into()).as_vec2()
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    /// Makes a body at the origin, with a speed of 10.
    fn me() -> Body {
        let mut body = Body::new(0, Vec2::ZERO);
        body.speed = 10.0;
        body
    }

    fn other(at: (f32, f32), velocity: (f32, f32)) -> Body {
        Body::new(1, at).with_velocity(velocity)
    }

    #[track_caller]
    fn assert_near(found: Vec2, wanted: (f32, f32)) {
        assert!(found.distance(wanted.into()) < 1e-2, "{found}");
    }

    #[test]
    fn seek_flee_and_arrive() {
        assert_near(seek(&me(), vec2(3.0, 4.0)), (6.0, 8.0));
        assert_near(flee(&me(), vec2(3.0, 4.0)), (-6.0, -8.0));
        assert_near(flee(&me(), Vec2::ZERO), (10.0, 0.0));
        assert_near(arrive(&me(), vec2(3.0, 4.0), 10.0), (3.0, 4.0));
        assert_near(arrive(&me(), vec2(3.0, 4.0), 0.0), (6.0, 8.0));
        assert_near(arrive(&me(), Vec2::ZERO, 0.0), (0.0, 0.0));
    }

    #[test]
    fn evade_runs_from_where_the_threat_will_be() {
        // 8 m at 30 + 10 m/s is 0.2 s, in which it goes 6 m.
        assert_near(evade(&me(), &other((8.0, 0.0), (0.0, 30.0)), 1.0), (-8.0, -6.0));
        assert_near(evade(&me(), &other((8.0, 0.0), (0.0, 30.0)), 0.0), (-10.0, 0.0));
    }

    #[test]
    fn wander_turns_the_heading() {
        assert_near(
            wander(&me().with_velocity((0.0, 2.0)), std::f32::consts::FRAC_PI_2),
            (-10.0, 0.0),
        );
    }

    #[test]
    fn orbit_is_along_the_circle_and_turns_toward_it() {
        assert_near(orbit(&me(), vec2(-5.0, 0.0), 5.0), (0.0, 10.0));
        assert_near(orbit(&me(), vec2(-5.0, 0.0), -5.0), (0.0, -10.0));
        assert_near(orbit(&me(), vec2(-5.75, 0.0), 5.0), (-6.0, 8.0));
    }

    #[test]
    fn keep_range_backs_off_rests_and_closes() {
        for (distance, speed) in [(1.0, -10.0), (3.5, -5.0), (5.0, 0.0), (20.0, 10.0)] {
            assert_near(keep_range(&me(), vec2(distance, 0.0), 4.0, 6.0), (speed, 0.0));
        }
    }

    #[test]
    fn the_three_rules_of_a_flock() {
        let mates = [other((1.0, 0.0), (2.0, 0.0)), other((0.0, 3.0), (0.0, 4.0))];
        assert_near(separate(&me(), &mates, 4.0), (-7.5, -2.5));
        assert_near(separate(&me(), &[other((0.0, 0.0), (0.0, 0.0))], 4.0), (-10.0, 0.0));
        assert_near(align(&me(), &mates), (1.0, 2.0));
        assert_near(cohere(&me(), &mates, 5.0), (1.0, 3.0));
        assert_near(align(&me(), []) + cohere(&me(), [], 5.0), (0.0, 0.0));
    }

    #[test]
    fn avoid_bodies_steps_aside_only_from_a_collision() {
        let running = me().with_velocity((4.0, 0.0));
        assert_near(avoid_bodies(&running, &[other((2.0, 0.3), (0.0, 0.0))], 2.0), (0.0, -7.5));
        assert_near(
            avoid_bodies(
                &running,
                &[other((2.0, 3.0), (0.0, 0.0)), other((2.0, 0.0), (4.0, 0.0))],
                2.0,
            ),
            (0.0, 0.0),
        );
    }

    #[test]
    fn avoid_walls_turns_as_little_as_it_can() {
        // With a wall at x = 2, a shoulder ends 2.44 m across at 45 degrees, and 1.56 m at 67.5.
        let turned = |drift| {
            avoid_walls(&me().with_velocity((1.0, drift)), vec2(10.0, 0.0), 3.0, |_, to| to.x < 2.0)
        };
        assert_near(turned(1.0), (3.827, 9.239));
        assert_near(turned(-1.0), (3.827, -9.239));
    }

    #[test]
    fn intercept_meets_the_target_or_says_that_it_cannot() {
        assert_near(
            intercept(Vec2::ZERO, &other((8.0, 0.0), (0.0, 3.0)), 5.0).unwrap(),
            (8.0, 6.0),
        );
        assert_near(
            intercept(Vec2::ZERO, &other((8.0, 0.0), (-5.0, 0.0)), 5.0).unwrap(),
            (4.0, 0.0),
        );
        for fleeing in [(5.0, 0.0), (6.0, 0.0), (0.0, 6.0)] {
            assert_eq!(intercept(Vec2::ZERO, &other((8.0, 0.0), fleeing), 5.0), None);
        }
    }

    #[test]
    fn the_force_is_mass_times_the_change_over_the_step_up_to_the_limit() {
        let body = me().with_mass(2.0).with_velocity((1.0, 0.0));
        assert_near(force_for(&body, vec2(4.0, 4.0), 99.0, 0.5), (12.0, 16.0));
        assert_near(force_for(&body, vec2(4.0, 4.0), 5.0, 0.5), (3.0, 4.0));
    }
}
