//! Moves a body among moving platforms, and carries it on the one that it stands on.

use glam::Vec2;
use smallvec::SmallVec;

use super::{Drive, Met, Motion, mover::is_valid_step, step::MoveStep};
use crate::{
    api::{Footing, PlatformState},
    space::{Collider, ColliderKind, SKIN, Terrain},
};

/// Feet that are within this many meters of a platform's top stand on it.
const CONTACT_DISTANCE: f32 = 3.0 * SKIN;

/// Returns the one-way collider of a moving platform whose left end is at `at`.
pub(crate) fn platform_collider(at: Vec2, width: f32) -> Collider {
    Collider::new(ColliderKind::OneWay, at, at + Vec2::X * width)
}

impl Terrain {
    /// Does the same as [`walk`](Self::walk), in a level with moving platforms.
    ///
    /// `platforms` has the state of each of the level's `moving_platforms` at the start of the step.
    /// A platform carries the body that stands on it, and adds nothing to that body's velocity.
    pub fn walk_among(
        &self,
        platforms: &[PlatformState],
        motion: &mut Motion,
        drive: Drive,
        dt: f32,
    ) -> Met {
        if !is_valid_step(dt) {
            return Met::default();
        }
        let mut met = Met::default();
        let mut is_carried = false;
        let mut colliders = SmallVec::<[Collider; 4]>::new();
        for (state, platform) in platforms.iter().zip(&self.level().moving_platforms) {
            let shift = state.velocity * dt;
            let before = platform_collider(state.at, platform.width);
            if !is_carried && let Some(carry) = self.carry_by(&before, shift, motion) {
                let mut step = MoveStep::new(self, &[], motion, carry.length());
                step.carry(carry);
                met.merge(step.finish());
                is_carried = true;
            }
            colliders.push(platform_collider(state.at + shift, platform.width));
        }
        met.merge(self.walk_over(&colliders, motion, drive, dt));
        met
    }

    /// Returns how far a platform moves a body, as the platform itself moves by `shift`.
    fn carry_by(&self, platform: &Collider, shift: Vec2, motion: &Motion) -> Option<Vec2> {
        let Motion { size, position: feet, footing, .. } = *motion;
        let meters_past_end = (platform.min.x - feet.x).max(feet.x - platform.max.x);
        let height = feet.y - platform.max.y;
        if meters_past_end >= size.x / 2.0 - SKIN || height < -CONTACT_DISTANCE {
            return None;
        }

        if footing == Footing::Ground && height < CONTACT_DISTANCE {
            // A body that has a foot on each goes with the platform only if its middle is over it.
            let stays_on_floor =
                meters_past_end > 0.0 && self.floor_below(size, feet, CONTACT_DISTANCE).is_some();
            return (!stays_on_floor).then_some(shift);
        }
        // A platform that rises past a body's feet picks the body up.
        let is_overtaken = height < shift.y && footing != Footing::Ladder;
        is_overtaken.then_some(Vec2::Y * (shift.y - height))
    }
}
