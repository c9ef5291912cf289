//! Keeps balls apart, by position-based dynamics: in each substep, two balls that would overlap are each turned aside.

use glam::Vec2;

use super::{
    ball::{BallMotion, CrowdBall},
    buckets::Buckets,
};
use lurcher::math;

/// The most overlap that a contact sets out to undo in one tick, as a fraction of the sum of the two radii. So a heap of
/// balls spreads out over several ticks.
const MAX_RECOVERY: f32 = 0.3;
/// Two balls are heaped if they overlap by more than this fraction of the sum of their radii.
const HEAPED_OVERLAP: f32 = 0.05;
/// One of two balls on the same spot is moved by so many meters, which gives them a direction to part in.
const NUDGE_METERS: f32 = 1e-3;

/// Two balls that may touch during a tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BallContact {
    pub balls: [u32; 2],
    /// The distance between the centers that the contact keeps, in meters.
    pub distance: f32,
    /// The share of a correction that the first ball takes. The lighter ball takes more.
    pub first_share: f32,
}

impl BallContact {
    /// Returns the second ball's motion as the first ball sees it.
    #[inline]
    pub fn relative_motion(&self, motions: &[BallMotion]) -> BallMotion {
        let first = motions[self.balls[0] as usize];
        let second = motions[self.balls[1] as usize];
        BallMotion {
            position: second.position - first.position,
            travel: second.travel - first.travel,
        }
    }

    /// Adds `change` to the second ball's travel as the first sees it, and keeps their momentum.
    #[inline]
    pub fn push_apart(&self, motions: &mut [BallMotion], change: Vec2) {
        let first_change = change * self.first_share;
        motions[self.balls[0] as usize].travel -= first_change;
        motions[self.balls[1] as usize].travel += change - first_change;
    }
}

/// The contacts of one tick.
#[derive(Default)]
pub(super) struct ContactList {
    unsorted: Vec<BallContact>,
    sorted: Buckets<BallContact>,
    heaped_balls: Vec<u32>,
}

impl ContactList {
    /// Replaces the contacts with one for each of `pairs`.
    pub fn fill(&mut self, pairs: &[[u32; 2]], balls: &[CrowdBall], motions: &mut [BallMotion]) {
        self.unsorted.clear();
        self.heaped_balls.clear();
        self.unsorted.extend(pairs.iter().map(|&[one, other]| {
            let indices = [one.min(other), one.max(other)];
            let first = &balls[indices[0] as usize];
            let second = &balls[indices[1] as usize];
            let distance = first.position.distance(second.position);
            if distance == 0.0 {
                let nudge = math::direction(indices[1] as f32) * NUDGE_METERS;
                motions[indices[1] as usize].position = second.position + nudge;
            }
            let radii = first.radius + second.radius;
            if radii - distance > radii * HEAPED_OVERLAP {
                self.heaped_balls.extend(indices);
            }
            BallContact {
                balls: indices,
                distance: radii.min(distance + radii * MAX_RECOVERY),
                first_share: second.mass / (first.mass + second.mass),
            }
        }));

        // Where a crowd settles depends on the order of its contacts, so it would tremble if that order followed the
        // balls' positions. Two contacts whose indices have the same exclusive or share no ball, so the order within
        // a bucket decides nothing, and the processor can work on several contacts at once.
        self.sorted.fill(balls.len().next_power_of_two(), &self.unsorted, |contact| {
            (contact.balls[0] ^ contact.balls[1]) as usize
        });
    }

    pub fn as_slice(&self) -> &[BallContact] {
        self.sorted.items()
    }

    /// Returns the balls that begin the tick deep in another, once for each such other.
    pub fn heaped_balls(&self) -> &[u32] {
        &self.heaped_balls
    }

    /// Changes the travels of each two balls that would overlap at the end of the substep, so that they only touch.
    pub fn separate(&self, motions: &mut [BallMotion]) {
        /// This is added to a squared distance, in square meters, so that nothing is divided by zero.
        const TINY: f32 = 1e-20;

        for contact in self.as_slice() {
            let relative = contact.relative_motion(motions);
            let offset = relative.position + relative.travel;
            let distance = (offset.length_squared() + TINY).sqrt();
            let stretch = (contact.distance / distance).max(1.0) - 1.0;
            contact.push_apart(motions, offset * stretch);
        }
    }
}
