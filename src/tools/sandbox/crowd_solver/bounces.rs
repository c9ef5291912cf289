//! Bounces balls off each other. The whole path of a ball is tested, so even the fastest hits what is in its way.

use glam::Vec2;

use super::{
    ball::{BallMotion, CrowdBall, LEANING_METERS, MIN_BOUNCE_SPEED, RESTITUTION},
    contacts::BallContact,
};

/// A contact alone stops two balls that close by up to this fraction of the sum of their radii in a substep.
const MAX_CONTACT_APPROACH: f32 = 0.25;

/// Two balls that are due to collide in this tick, unless something turns one of them first.
pub(super) struct DueBounce {
    pub contact: BallContact,
    /// The number of substeps from the start of the tick until they touch.
    time: f32,
    restitution: f32,
}

impl DueBounce {
    /// Returns the travels that the two balls have after the bounce, if nothing else acts on them.
    pub fn predicted_travels(&self, motions: &[BallMotion]) -> [Vec2; 2] {
        let change = self.change(self.contact.relative_motion(motions), self.time);
        let mut pair = self.contact.balls.map(|ball| motions[ball as usize]);
        BallContact { balls: [0, 1], ..self.contact }.push_apart(&mut pair, change);
        pair.map(|motion| motion.travel)
    }

    /// Returns what the bounce adds to the travel of `relative`, if it comes after `time` substeps.
    fn change(&self, relative: BallMotion, time: f32) -> Vec2 {
        let normal = (relative.position + relative.travel * time).normalize_or_zero();
        normal * (-relative.travel.dot(normal) * (1.0 + self.restitution))
    }
}

/// The bounces that are yet to come in this tick, earliest first.
#[derive(Default)]
pub(super) struct BounceQueue {
    due: Vec<DueBounce>,
}

impl BounceQueue {
    /// Replaces the bounces with those that `contacts` will have within so many `substeps`.
    pub fn predict(
        &mut self,
        contacts: &[BallContact],
        balls: &[CrowdBall],
        motions: &[BallMotion],
        substeps: u32,
        substep_seconds: f32,
    ) {
        self.due.clear();
        let min_approach = MIN_BOUNCE_SPEED * substep_seconds;
        for contact in contacts {
            let relative = contact.relative_motion(motions);
            if relative.travel.length_squared() <= min_approach * min_approach {
                continue;
            }
            let distance = relative.position.length();
            let approach = -relative.position.dot(relative.travel) / distance;
            if approach > min_approach
                && let Some(time) = time_of_impact(relative, contact.distance)
                && time < substeps as f32
            {
                let [first, second] = contact.balls.map(|ball| &balls[ball as usize]);
                let last_velocity = second.last_velocity - first.last_velocity;
                let last_approach =
                    -relative.position.dot(last_velocity) / distance * substep_seconds;
                let is_elastic = (first.has_momentum || second.has_momentum)
                    && last_approach > min_approach
                    && distance > contact.distance + LEANING_METERS;
                if is_elastic {
                    let restitution = RESTITUTION * (last_approach / approach).min(1.0);
                    self.due.push(DueBounce { contact: *contact, time, restitution });
                } else if approach > contact.distance * MAX_CONTACT_APPROACH {
                    self.due.push(DueBounce { contact: *contact, time, restitution: 0.0 });
                }
            }
        }
        self.due.sort_unstable_by_key(|bounce| (bounce.time.to_bits(), bounce.contact.balls));
    }

    pub fn due(&self) -> &[DueBounce] {
        &self.due
    }

    /// Carries out each bounce that falls in this substep, as if at its start, and adds the two balls to `bounced`.
    pub fn carry_out(&mut self, motions: &mut [BallMotion], bounced: &mut Vec<[usize; 2]>) {
        self.due.retain(|bounce| {
            let relative = bounce.contact.relative_motion(motions);
            let Some(time) = time_of_impact(relative, bounce.contact.distance) else {
                return false;
            };
            let is_later = time > 1.0;
            if !is_later {
                bounce.contact.push_apart(motions, bounce.change(relative, time));
                bounced.push(bounce.contact.balls.map(|ball| ball as usize));
            }
            is_later
        });
    }
}

/// Returns the number of substeps until a point that moves as `relative` says is within `distance` of zero, if it is
/// heading there.
fn time_of_impact(relative: BallMotion, distance: f32) -> Option<f32> {
    let inward = -relative.position.dot(relative.travel);
    let excess = relative.position.length_squared() - distance * distance;
    if inward <= 0.0 {
        return None;
    }
    if excess <= 0.0 {
        return Some(0.0);
    }
    // This is the lesser root of a quadratic, in the form that loses no digits.
    let discriminant = inward * inward - relative.travel.length_squared() * excess;
    (discriminant > 0.0).then(|| excess / (inward + discriminant.sqrt()))
}
