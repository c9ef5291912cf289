//! The room that a moving body has among a level's walls and hazards.
//!
//! A body that is seen from above counts as a ball, and a body in a platformer as a box.

use glam::Vec2;

use super::{Collider, ColliderKind, SKIN, Terrain};
use crate::api::Body;

/// The space between a body and one collider.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    pub kind: ColliderKind,
    /// The unit vector from the body toward the collider.
    pub direction: Vec2,
    /// How far the body can go in that direction. It is negative if the two overlap.
    pub meters: f32,
}

fn nearest_on_segment(point: Vec2, from: Vec2, to: Vec2) -> Vec2 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
    from.lerp(to, along.clamp(0.0, 1.0))
}

/// Returns how near the line from `from` to `to` comes to `point`.
pub(crate) fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    nearest_on_segment(point, from, to).distance(point)
}

impl Collider {
    /// Returns the point of the collider that is nearest to `point`.
    #[inline]
    fn nearest_point(&self, point: Vec2) -> Vec2 {
        if self.slants.iter().all(Option::is_none) {
            return point.max(self.min).min(self.max);
        }
        if self.overlaps(Vec2::ZERO, point) {
            return point;
        }
        let corners = self.corners();
        (0..4)
            .map(|side| nearest_on_segment(point, corners[side], corners[(side + 1) % 4]))
            .min_by_key(|nearest| nearest.distance_squared(point).to_bits())
            .unwrap_or(point)
    }

    /// Returns the gap to a ball, or `None` if the ball's center is inside the collider.
    #[inline]
    fn gap_to_ball(&self, center: Vec2, radius: f32) -> Option<Gap> {
        let offset = self.nearest_point(center) - center;
        let distance = offset.length();
        let gap = Gap { kind: self.kind, direction: offset / distance, meters: distance - radius };
        (distance > SKIN).then_some(gap)
    }

    /// Returns the gap to a box that is about to move by `step`, or `None` if the box's center is
    /// inside the collider.
    fn gap_to_box(&self, center: Vec2, size: Vec2, step: Vec2) -> Option<Gap> {
        if self.overlaps(Vec2::ZERO, center) {
            return None;
        }
        // Beside a corner the box is outside two faces, and staying outside either is enough. The
        // face that hinders the step least is chosen.
        let room = |separation: f32, normal: Vec2| {
            let is_outside = separation >= -2.0 * SKIN;
            (is_outside, separation + if is_outside { normal.dot(step) } else { 0.0 })
        };
        let face = self.faces(size, center - Vec2::Y * size.y / 2.0).reduce(|best, face| {
            let is_better = room(face.separation, face.normal) > room(best.separation, best.normal);
            if is_better { face } else { best }
        })?;
        Some(Gap { kind: self.kind, direction: -face.normal, meters: face.separation })
    }

    /// Returns whether a ball that moves from `from` to `to` runs into the collider. One that already
    /// touches it may move along it or away.
    fn stops_ball(&self, radius: f32, from: Vec2, to: Vec2) -> bool {
        let distance_from = |point: Vec2| self.nearest_point(point).distance(point);
        let needed = radius.min(distance_from(from) - SKIN);
        let thread = Vec2::splat(3.0 * SKIN);
        needed > 0.0
            && (distance_from(to) < needed
                || self.corners().iter().any(|at| distance_to_segment(*at, from, to) < needed)
                || self.sweep(thread, from - Vec2::Y * thread.y / 2.0, to - from).is_some())
    }

    /// Does the same as [`stops_ball`](Self::stops_ball) for a box.
    fn stops_box(&self, size: Vec2, from: Vec2, to: Vec2) -> bool {
        self.sweep(size, from - Vec2::Y * size.y / 2.0, to - from).is_some_and(|overlap| {
            let goes_deeper = |gap: Gap| gap.direction.dot(to - from) > SKIN;
            overlap.entry_face.is_some()
                || self.gap_to_box(from, size, Vec2::ZERO).is_some_and(goes_deeper)
        })
    }
}

impl Terrain {
    /// Calls `visit` with the gap to each collider that is within `reach` meters of `body`, and of a
    /// kind for which `counts` is true. The body means to move by `step`.
    #[inline]
    pub(crate) fn visit_gaps(
        &self,
        body: &Body,
        step: Vec2,
        reach: f32,
        counts: impl Fn(ColliderKind) -> bool,
        mut visit: impl FnMut(Gap),
    ) {
        let center = body.center();
        let feet = center - Vec2::Y * body.size.y / 2.0;
        for collider in &self.colliders_near(body.size, feet - reach, feet + reach) {
            if !counts(collider.kind) {
                continue;
            }
            let gap = if self.has_gravity() {
                collider.gap_to_box(center, body.size, step)
            } else {
                collider.gap_to_ball(center, body.size.min_element() / 2.0)
            };
            if let Some(gap) = gap.filter(|gap| gap.meters < reach) {
                visit(gap);
            }
        }
    }

    /// Returns whether a body of `size` can move its center from `from` to `to` without running into
    /// a collider of this `kind`. Also returns the number of colliders examined one by one.
    pub(crate) fn is_way_open(
        &self,
        size: Vec2,
        from: Vec2,
        to: Vec2,
        kind: ColliderKind,
    ) -> (bool, usize) {
        let blocks = |other| other == kind;
        if self.is_clear(size, from, to, blocks) {
            return (true, 0);
        }

        let to_feet = Vec2::NEG_Y * size.y / 2.0;
        let nearby = self.colliders_near(size, from.min(to) + to_feet, from.max(to) + to_feet);
        let is_stopped = nearby.iter().filter(|collider| blocks(collider.kind)).any(|collider| {
            if self.has_gravity() || size.x != size.y {
                collider.stops_box(size, from, to)
            } else {
                collider.stops_ball(size.x / 2.0, from, to)
            }
        });
        (!is_stopped, nearby.len())
    }
}
