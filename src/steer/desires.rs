//! Each of these gives a desired velocity, no faster than the body's speed. They add up.

use glam::Vec2;

use super::toward;
use crate::Body;

/// Straight at `point`.
pub fn seek(body: &Body, point: Vec2) -> Vec2 {
    toward(body.position, point, body.speed)
}

/// Straight away from `point`, or straight on if it is there.
pub fn flee(body: &Body, point: Vec2) -> Vec2 {
    if point == body.position { body.facing * body.speed } else { -seek(body, point) }
}

/// At `point`, slowing evenly to a stop over the last `slow_radius` meters.
pub fn arrive(body: &Body, point: Vec2, slow_radius: f32) -> Vec2 {
    seek(body, point) * (body.position.distance(point) / slow_radius.max(1e-6)).min(1.0)
}

/// Away from where `threat` will be when it could have got here, looking `lead` seconds ahead at most.
pub fn evade(body: &Body, threat: &Body, lead: f32) -> Vec2 {
    let seconds =
        body.position.distance(threat.position) / (threat.velocity.length() + body.speed).max(1e-6);
    flee(body, threat.position + threat.velocity * seconds.min(lead))
}

fn heading(body: &Body) -> Vec2 {
    body.velocity.normalize_or(body.facing)
}

/// Onward, turned by `radians`.
pub fn wander(body: &Body, radians: f32) -> Vec2 {
    Vec2::from_angle(radians).rotate(heading(body)) * body.speed
}

/// Around `center` at `radius` meters, counterclockwise, or clockwise if that is negative. It turns
/// toward the circle by 45 degrees when one meter off it.
pub fn orbit(body: &Body, center: Vec2, radius: f32) -> Vec2 {
    let outward = (body.position - center).normalize_or(body.facing);
    let excess = body.position.distance(center) - radius.abs();
    (outward.perp() * radius.signum() - outward * excess).normalize_or_zero() * body.speed
}

/// Away from `point` inside `near` meters, toward it beyond `far`, and nothing between. It slows
/// over the last meter.
pub fn keep_range(body: &Body, point: Vec2, near: f32, far: f32) -> Vec2 {
    let distance = body.position.distance(point);
    flee(body, point) * (distance.min(far).max(near) - distance).clamp(-1.0, 1.0)
}

/// Away from each of `others`, from nothing at `radius` meters to full speed at none.
pub fn separate<'a>(body: &Body, others: impl IntoIterator<Item = &'a Body>, radius: f32) -> Vec2 {
    let push = |other: &Body| {
        // Two on one spot part by id.
        let away = (body.position - other.position).normalize_or(if body.id < other.id {
            Vec2::NEG_X
        } else {
            Vec2::X
        });
        away * (1.0 - body.position.distance(other.position) / radius.max(1e-6)).max(0.0)
    };
    others.into_iter().map(push).sum::<Vec2>().clamp_length_max(1.0) * body.speed
}

fn mean(vectors: impl Iterator<Item = Vec2>) -> Option<Vec2> {
    let (sum, count) =
        vectors.fold((Vec2::ZERO, 0), |(sum, count), vector| (sum + vector, count + 1));
    (count > 0).then(|| sum / count as f32)
}

/// The mean velocity of `others`.
pub fn align<'a>(body: &Body, others: impl IntoIterator<Item = &'a Body>) -> Vec2 {
    mean(others.into_iter().map(|other| other.velocity))
        .unwrap_or_default()
        .clamp_length_max(body.speed.max(0.0))
}

/// Toward the middle of `others`, at full speed from `radius` meters.
pub fn cohere<'a>(body: &Body, others: impl IntoIterator<Item = &'a Body>, radius: f32) -> Vec2 {
    let offset = mean(others.into_iter().map(|other| other.position - body.position));
    offset.map_or(Vec2::ZERO, |offset| arrive(body, body.position + offset, radius))
}

/// Sideways from the first of `others` that it would run into within `seconds`, and the harder the
/// sooner. Nothing if there is none.
pub fn avoid_bodies<'a>(
    body: &Body,
    others: impl IntoIterator<Item = &'a Body>,
    seconds: f32,
) -> Vec2 {
    let encounter = |other: &Body| {
        let (offset, closing) = (other.position - body.position, body.velocity - other.velocity);
        let when = offset.dot(closing) / closing.length_squared();
        let miss = closing * when - offset;
        let is_hit =
            when > 0.0 && when < seconds && miss.length() < (body.size.x + other.size.x) * 0.75;
        is_hit.then(|| {
            (when, if miss.length() < 1e-3 { -closing.perp() } else { miss }.normalize_or_zero())
        })
    };
    let first = others.into_iter().filter_map(encounter).min_by(|a, b| a.0.total_cmp(&b.0));
    first.map_or(Vec2::ZERO, |(when, aside)| aside * body.speed * (1.0 - when / seconds))
}

/// `desired`, turned by the least multiple of 22.5 degrees that leaves the body's width open for
/// `reach` meters. It turns to the side that it is already going. `is_open` tells of a line.
pub fn avoid_walls(
    body: &Body,
    desired: Vec2,
    reach: f32,
    mut is_open: impl FnMut(Vec2, Vec2) -> bool,
) -> Vec2 {
    let Some(ahead) = desired.try_normalize() else { return desired };
    let side = if ahead.perp_dot(heading(body)) < 0.0 { -1.0 } else { 1.0 };
    let turns = (1..=8).flat_map(|eighths| {
        [side, -side].map(|side| side * eighths as f32 * std::f32::consts::FRAC_PI_8)
    });
    let mut turns = [0.0].into_iter().chain(turns).map(Vec2::from_angle);
    let fits = |turn: &Vec2| {
        let (way, center) = (turn.rotate(ahead), body.center());
        let shoulders =
            [0.45, -0.45].map(|half| center + way.perp() * body.size.min_element() * half);
        shoulders.into_iter().all(|from| is_open(from, from + way * reach))
    };
    turns.find(fits).map_or(desired, |turn| turn.rotate(desired))
}

/// Where a shot that leaves `from` at `speed` meets the center of `target`, if it ever can.
pub fn intercept(from: Vec2, target: &Body, speed: f32) -> Option<Vec2> {
    let (offset, velocity) = ((target.center() - from).as_dvec2(), target.velocity.as_dvec2());
    let (a, b, c) = (
        velocity.length_squared() - f64::from(speed).powi(2),
        offset.dot(velocity),
        offset.length_squared(),
    );
    // The lesser root of a t^2 + 2 b t + c that is not negative, in the form that holds when a is 0.
    let seconds = if c == 0.0 { 0.0 } else { c / ((b * b - a * c).sqrt() - b) };
    let point = target.center() + target.velocity * seconds as f32;
    (seconds >= 0.0 && point.is_finite()).then_some(point)
}

/// The force, of `most` newtons at most, that brings a body to `desired` in `dt` seconds.
pub fn force_for(body: &Body, desired: Vec2, most: f32, dt: f32) -> Vec2 {
    let force =
        (desired.as_dvec2() - body.velocity.as_dvec2()) * f64::from(body.mass) / f64::from(dt);
    force.clamp_length_max(most.into()).as_vec2()
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    /// At the origin, with a speed of 10.
    fn me() -> Body {
        let mut body = Body::new(0, Vec2::ZERO);
        body.speed = 10.0;
        body
    }

    fn other(at: (f32, f32), velocity: (f32, f32)) -> Body {
        Body::new(1, at).with_velocity(velocity)
    }

    #[track_caller]
    fn near(found: Vec2, wanted: (f32, f32)) {
        assert!(found.distance(wanted.into()) < 1e-2, "{found}");
    }

    #[test]
    fn seek_flee_and_arrive() {
        near(seek(&me(), vec2(3.0, 4.0)), (6.0, 8.0));
        near(flee(&me(), vec2(3.0, 4.0)), (-6.0, -8.0));
        near(flee(&me(), Vec2::ZERO), (10.0, 0.0));
        near(arrive(&me(), vec2(3.0, 4.0), 10.0), (3.0, 4.0));
        near(arrive(&me(), vec2(3.0, 4.0), 0.0), (6.0, 8.0));
        near(arrive(&me(), Vec2::ZERO, 0.0), (0.0, 0.0));
    }

    #[test]
    fn evade_runs_from_where_the_threat_will_be() {
        // 8 m at 30 + 10 m/s is 0.2 s, in which it goes 6 m.
        near(evade(&me(), &other((8.0, 0.0), (0.0, 30.0)), 1.0), (-8.0, -6.0));
        near(evade(&me(), &other((8.0, 0.0), (0.0, 30.0)), 0.0), (-10.0, 0.0));
    }

    #[test]
    fn wander_turns_the_heading() {
        near(wander(&me().with_velocity((0.0, 2.0)), std::f32::consts::FRAC_PI_2), (-10.0, 0.0));
    }

    #[test]
    fn orbit_is_along_the_circle_and_turns_toward_it() {
        near(orbit(&me(), vec2(-5.0, 0.0), 5.0), (0.0, 10.0));
        near(orbit(&me(), vec2(-5.0, 0.0), -5.0), (0.0, -10.0));
        near(orbit(&me(), vec2(-5.75, 0.0), 5.0), (-6.0, 8.0));
    }

    #[test]
    fn keep_range_backs_off_rests_and_closes() {
        for (distance, speed) in [(1.0, -10.0), (3.5, -5.0), (5.0, 0.0), (20.0, 10.0)] {
            near(keep_range(&me(), vec2(distance, 0.0), 4.0, 6.0), (speed, 0.0));
        }
    }

    #[test]
    fn the_three_rules_of_a_flock() {
        let mates = [other((1.0, 0.0), (2.0, 0.0)), other((0.0, 3.0), (0.0, 4.0))];
        near(separate(&me(), &mates, 4.0), (-7.5, -2.5));
        near(separate(&me(), &[other((0.0, 0.0), (0.0, 0.0))], 4.0), (-10.0, 0.0));
        near(align(&me(), &mates), (1.0, 2.0));
        near(cohere(&me(), &mates, 5.0), (1.0, 3.0));
        near(align(&me(), []) + cohere(&me(), [], 5.0), (0.0, 0.0));
    }

    #[test]
    fn avoid_bodies_steps_aside_only_from_a_collision() {
        let running = me().with_velocity((4.0, 0.0));
        near(avoid_bodies(&running, &[other((2.0, 0.3), (0.0, 0.0))], 2.0), (0.0, -7.5));
        near(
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
        near(turned(1.0), (3.827, 9.239));
        near(turned(-1.0), (3.827, -9.239));
    }

    #[test]
    fn intercept_meets_the_target_or_says_that_it_cannot() {
        near(intercept(Vec2::ZERO, &other((8.0, 0.0), (0.0, 3.0)), 5.0).unwrap(), (8.0, 6.0));
        near(intercept(Vec2::ZERO, &other((8.0, 0.0), (-5.0, 0.0)), 5.0).unwrap(), (4.0, 0.0));
        for fleeing in [(5.0, 0.0), (6.0, 0.0), (0.0, 6.0)] {
            assert_eq!(intercept(Vec2::ZERO, &other((8.0, 0.0), fleeing), 5.0), None);
        }
    }

    #[test]
    fn the_force_is_mass_times_the_change_over_the_step_up_to_the_most() {
        let body = me().with_mass(2.0).with_velocity((1.0, 0.0));
        near(force_for(&body, vec2(4.0, 4.0), 99.0, 0.5), (12.0, 16.0));
        near(force_for(&body, vec2(4.0, 4.0), 5.0, 0.5), (3.0, 4.0));
    }
}
