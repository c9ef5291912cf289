//! What a mind stores in order to think less often than on every tick. `thinking.rs` has the rules.

use serde::{Deserialize, Serialize};

use crate::api::{Intent, Limits};

/// The part of a mind that is present while it has a think rate or is asleep. Times are in seconds
/// on the mind's own clock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename = "Pace")]
pub(crate) struct ThinkSchedule {
    /// The think rate that the game has set in place of the behavior's, in times per second.
    pub rate: Option<f32>,
    /// When the script last ran.
    pub(super) thought_at: f64,
    /// When the mind's sleep ends, if it is asleep.
    pub(super) sleeps_until: Option<f64>,
    /// Whether the mind may skip ticks. It may not before its script first runs, or after it has
    /// been woken.
    #[serde(rename = "is_settled")]
    pub(super) may_skip: bool,
    /// The lasting parts of the last intent, which are repeated on each tick that is skipped.
    #[serde(rename = "held")]
    pub(super) held_intent: Intent,
}

impl ThinkSchedule {
    /// Returns whether the rate is in range and every number is finite, as in a valid snapshot.
    pub fn is_finite(&self) -> bool {
        let Intent { force, velocity, facing, run, climb, aim, rise, .. } = self.held_intent;
        let vectors = [Some(force), velocity, facing, aim];
        self.rate.is_none_or(|rate| Limits::THINK_RATES.contains(&rate))
            && self.thought_at.is_finite()
            && self.sleeps_until.is_none_or(f64::is_finite)
            && vectors.into_iter().flatten().all(|vector| vector.is_finite())
            && [run, climb, rise].into_iter().flatten().all(f32::is_finite)
            && self.held_intent.telegraph.as_ref().is_none_or(|telegraph| telegraph.is_finite())
    }

    /// Passes the schedule to `write` as bytes for a hash. Recordings store that hash, so these bytes must not change:
    /// write a new field after them, and only when the field is set.
    pub fn digest(&self, write: &mut impl FnMut(&[u8])) {
        let Self { rate, thought_at, sleeps_until, may_skip, held_intent } = self;
        // A telegraph decides nothing, and the other fields that are left out are never held.
        let Intent {
            force,
            impulse,
            velocity,
            facing,
            run,
            jump,
            climb,
            aim,
            started_actions,
            hold_jump: _,
            dash: _,
            link: _,
            rise,
            telegraph: _,
            requests: _,
        } = held_intent;
        let timing = (rate, thought_at, sleeps_until, may_skip);
        let intent = (force, impulse, velocity, facing, run, jump, climb, aim, started_actions);
        write(&postcard::to_stdvec(&(timing, intent)).unwrap_or_default());
        if let Some(rise) = rise {
            write(&rise.to_le_bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schedule_is_hashed_as_stored_recordings_have_it() {
        let schedule = ThinkSchedule {
            rate: Some(2.0),
            thought_at: 0.5,
            sleeps_until: None,
            may_skip: true,
            held_intent: Intent { run: Some(3.0), ..Intent::default() },
        };
        let mut writes = Vec::new();
        schedule.digest(&mut |bytes| writes.push(bytes.to_vec()));

        // In postcard, an option starts with 0 or 1, and a float is little-endian.
        let expected: [&[u8]; 9] = [
            &[1],
            &2.0_f32.to_le_bytes(),
            &0.5_f64.to_le_bytes(),
            &[0, 1],  // `sleeps_until` and `may_skip`
            &[0; 16], // `force` and `impulse`
            &[0, 0],  // `velocity` and `facing`
            &[1],
            &3.0_f32.to_le_bytes(),
            &[0; 4], // `jump`, `climb`, `aim` and the actions
        ];
        assert_eq!(writes, [expected.concat()]);
    }
}
