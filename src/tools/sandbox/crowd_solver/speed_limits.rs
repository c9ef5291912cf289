//! Keeps a heap of balls from exploding.
//!
//! A contact undoes an overlap by giving the balls speed, and balls that have been placed on each other would keep that
//! speed. But a push cannot make a ball faster than whatever pushes it. So each ball ends a tick no faster than it, or
//! a ball near it, has begun the tick or come out of a bounce. A ball that is deep in another gains no speed at all,
//! or else each chance bounce would raise the limit of a whole heap.

use super::{ball::BallMotion, bounces::DueBounce, contacts::ContactList};

/// The speed that contacts may give to any ball, in meters a second.
const MIN_LIMIT: f32 = 0.5;

#[derive(Default)]
pub(super) struct SpeedLimits {
    /// The square of the longest travel that each ball may end the tick with.
    squared_travels: Vec<f32>,
}

impl SpeedLimits {
    /// Works out the limits from the motions at the start of a tick.
    pub fn fill(
        &mut self,
        motions: &[BallMotion],
        bounces: &[DueBounce],
        contacts: &ContactList,
        substep_seconds: f32,
    ) {
        let min_travel = MIN_LIMIT * substep_seconds;
        let own_limit =
            |motion: &BallMotion| motion.travel.length_squared().max(min_travel * min_travel);
        self.squared_travels.clear();
        self.squared_travels.extend(motions.iter().map(own_limit));

        let limits = self.squared_travels.as_mut_slice();
        for bounce in bounces {
            for (ball, travel) in
                bounce.contact.balls.into_iter().zip(bounce.predicted_travels(motions))
            {
                limits[ball as usize] = limits[ball as usize].max(travel.length_squared());
            }
        }
        for contact in contacts.as_slice() {
            let [first, second] = contact.balls.map(|ball| ball as usize);
            let limit = limits[first].max(limits[second]);
            limits[first] = limit;
            limits[second] = limit;
        }
        for ball in contacts.heaped_balls() {
            limits[*ball as usize] = own_limit(&motions[*ball as usize]);
        }
    }

    pub fn apply(&self, motions: &mut [BallMotion]) {
        for (motion, limit) in motions.iter_mut().zip(&self.squared_travels) {
            let squared_travel = motion.travel.length_squared();
            if squared_travel > *limit {
                motion.travel *= (limit / squared_travel).sqrt();
            }
        }
    }
}
