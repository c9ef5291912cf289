//! How `avoid_walls` tells whether a way is open.

use glam::Vec2;
use smallvec::SmallVec;

use super::results::PROBE_STEPS;
use crate::{
    api::Body,
    math::Squared,
    script::context::{Fault, GameContext},
    space::{ColliderKind, Scene},
    steer,
};

/// The shares of its reach that a body tries in turn, while it finds no way open.
const REACH_SHARES: [f32; 3] = [1.0, 0.5, 0.25];
/// The share of a body's size that must be clear of walls. The rest lets it slide along one.
const WALL_CLEARANCE: f32 = 0.96;
/// The multiple of a body's size that must be clear of hazards, which leaves room for a little drift.
const HAZARD_CLEARANCE: f32 = 1.2;
/// A body looks for hazards at least this many ticks ahead, whatever it is after.
const HAZARD_TICKS: f32 = 3.0;

/// A body or a point that the enemy may be after. What lies behind it is not in the way.
struct Lure {
    center: Vec2,
    /// The distance between the centers at which the enemy has got there.
    touch_meters: f32,
}

impl Lure {
    /// Returns how far `from` must move along `direction` to touch the lure, if it ever does.
    fn meters_to_touch(&self, from: Vec2, direction: Vec2) -> Option<f32> {
        let offset = self.center - from;
        let half_chord_squared = self.touch_meters.squared() - direction.perp_dot(offset).squared();
        (half_chord_squared >= 0.0 && offset.dot(direction) > 0.0)
            .then(|| (offset.dot(direction) - half_chord_squared.sqrt()).max(0.0))
    }
}

/// Returns what the enemy may be after, within `reach` meters and in plain sight: the point that it
/// last sought, its target, and the bodies that `nearest` has lately given it.
fn lures(context: &GameContext, body: &Body, reach: f32) -> SmallVec<[Lure; 5]> {
    let scene = context.scene();
    let radius = body.size.min_element() / 2.0;
    let target = context.extras().and_then(|extras| extras.senses.target);
    let ids = context.recent_nearest().ids().chain(target);
    let bodies = ids.filter_map(|id| scene.find(id)).map(|index| scene.body(index));

    // A point counts as a body of the enemy's own size, since it is often where a body stands.
    let sought = context.pending.sought.map(|point| (point + body.center_offset, radius));
    bodies
        .map(|other| (other.center(), other.size.min_element() / 2.0))
        .chain(sought)
        .map(|(center, other_radius)| Lure { center, touch_meters: radius + other_radius })
        .filter(|lure| lure.center.distance(body.center()) < reach + lure.touch_meters)
        .filter(|lure| scene.terrain.ray(body.center(), lure.center).is_none())
        .collect()
}

/// Returns whether the game has no obstacle along the body's middle or either of its sides.
fn is_free_of_obstacles(scene: Scene, body: &Body, direction: Vec2, meters: f32) -> bool {
    let mut starts = steer::shoulders(body, direction).into_iter().chain([body.center()]);
    starts.all(|from| scene.game.ray(from, from + direction * meters).is_none())
}

/// Returns `desired`, turned by as little as lets all of `body` go `reach` meters, or as far as
/// what it is after.
pub(super) fn turn_from_obstacles(
    context: &GameContext,
    body: &Body,
    desired: Vec2,
    reach: f32,
) -> Result<Vec2, Fault> {
    let scene = context.scene();
    let lures = lures(context, body, reach);
    let hazard_reach = (HAZARD_TICKS * body.speed * context.dt).min(reach);

    let mut steps = lures.len() * PROBE_STEPS;
    let mut is_open = |direction: Vec2, reach: f32| {
        let to_lures =
            lures.iter().filter_map(|lure| lure.meters_to_touch(body.center(), direction));
        let meters = to_lures.fold(reach, f32::min);
        let mut is_clear_of = |kind, clearance: f32, meters: f32| {
            let (from, to) = (body.center(), body.center() + direction * meters);
            let (is_open, examined) =
                scene.terrain.is_way_open(body.size * clearance, from, to, kind);
            steps += PROBE_STEPS + examined / 2;
            is_open
        };
        let is_touching = meters == 0.0;
        (is_touching || is_clear_of(ColliderKind::Solid, WALL_CLEARANCE, meters))
            && is_clear_of(ColliderKind::Hazard, HAZARD_CLEARANCE, meters.max(hazard_reach))
            && (is_touching || is_free_of_obstacles(scene, body, direction, meters))
    };
    let turned = REACH_SHARES.into_iter().find_map(|share| {
        steer::turn_until_open(body, desired, |direction| is_open(direction, reach * share))
    });
    context.charge(steps)?;
    Ok(turned.unwrap_or(desired))
}
