//! What one thread has measured of the calls that it ran, while timing is on.

use std::{collections::BTreeMap, time::Duration};

use crate::script::Fallback;

/// The figures of each behavior, by the behavior's index.
pub(super) type CallTimes = BTreeMap<u32, CallTime>;

#[derive(Default)]
pub(super) struct CallTime {
    pub total: Duration,
    /// The calls that began in each state, by the state's index.
    pub states: BTreeMap<u32, CallCounts>,
}

#[derive(Default)]
pub(super) struct CallCounts {
    pub batched: u64,
    pub in_luau: u64,
    /// The reason that has left the most calls of one gang to Luau, and the number of those calls.
    pub fallback: Option<(Fallback, usize)>,
}

impl CallCounts {
    pub fn note_fallback(&mut self, fallback: &Fallback, calls: usize) {
        if self.fallback.as_ref().is_none_or(|(_, most)| calls > *most) {
            self.fallback = Some((fallback.clone(), calls));
        }
    }
}
