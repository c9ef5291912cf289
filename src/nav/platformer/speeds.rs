//! The steps that speeds are rounded to, so that bodies of nearly one speed share their searches.
//!
//! There are 16 steps for each doubling of speed: from 4 to 8 meters a second, they are a quarter of
//! a meter a second apart. A step is a float whose lower bits are all 0.

/// How many of a float's lowest bits are 0 in a step.
const DROPPED_BITS: u32 = 19;
/// A number that is this share below a step counts as that step, since units convert inexactly.
const ROUNDING_SLACK: f32 = 1e-4;
/// No link is flown slower than this, in meters a second, unless it goes straight up or down.
pub(super) const MIN_LINK_SPEED: f32 = 0.5;
/// One link map serves every speed up to this, in meters a second.
const FIRST_TOP_SPEED: f32 = 12.0;

/// Returns the highest step that is no faster than `speed`.
pub(super) fn round_down(speed: f32) -> f32 {
    keep_high_bits(speed, DROPPED_BITS)
}

/// Rounds an acceleration down, to one of 8 steps for each doubling.
pub(super) fn round_acceleration_down(acceleration: f32) -> f32 {
    keep_high_bits(acceleration, DROPPED_BITS + 1)
}

fn keep_high_bits(number: f32, dropped_bits: u32) -> f32 {
    f32::from_bits((number * (1.0 + ROUNDING_SLACK)).to_bits() >> dropped_bits << dropped_bits)
}

/// Returns the lowest step that is at least `speed`, and at least [`MIN_LINK_SPEED`].
pub(super) fn round_up(speed: f32) -> f32 {
    let speed = speed.clamp(MIN_LINK_SPEED, 1e7) * (1.0 - ROUNDING_SLACK);
    f32::from_bits(((speed.to_bits() >> DROPPED_BITS) + 1) << DROPPED_BITS)
}

/// Returns the step just below the step `speed`.
pub(super) fn step_below(speed: f32) -> f32 {
    f32::from_bits(speed.to_bits() - (1 << DROPPED_BITS))
}

/// Returns the step halfway between two steps, or `None` if no step is between them.
pub(super) fn halfway(slow: f32, fast: f32) -> Option<f32> {
    let [slow, fast] = [slow, fast].map(|speed| speed.to_bits() >> DROPPED_BITS);
    (fast > slow + 1).then(|| f32::from_bits(slow.midpoint(fast) << DROPPED_BITS))
}

/// Returns the top speed of the link map that serves a body of `speed`: 12, 24, 48 and so on.
pub(super) fn top_speed_for(speed: f32) -> f32 {
    let mut top_speed = FIRST_TOP_SPEED;
    while top_speed < round_down(speed) {
        top_speed *= 2.0;
    }
    top_speed
}
