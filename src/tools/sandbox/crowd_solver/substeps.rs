//! Chooses how many substeps keep a crowd firm.
//!
//! The pressure in a crowd grows with how hard its balls push, and with its depth, which is the square root of their
//! number. The stiffness of a contact grows with the square of the substeps. So the substeps follow the fourth root of
//! the crowd's *load*, which is its number times the square of its push.

use super::ball::CrowdBall;

/// The fewest and the most substeps in a tick.
const MIN_SUBSTEPS: u32 = 4;
const MAX_SUBSTEPS: u32 = 24;
/// The load that the fewest substeps hold, with a mean overlap of about 1% of a ball's width.
const BASE_LOAD: f32 = 2000.0;
/// A ball that is driven by up to this many meters a second squared adds 1 to the load.
const BASE_ACCELERATION: f32 = 30.0;
/// The load of a ball whose velocity is set. It presses with its whole speed in every tick.
const SET_VELOCITY_LOAD: f32 = 50.0;

/// Returns the number of substeps for a tick of `seconds`.
pub(super) fn count(balls: &[CrowdBall], seconds: f32) -> u32 {
    let mut load = 0.0;
    let mut pushing_count = 0_u32;
    let mut total_velocity_change = 0.0;
    for ball in balls.iter().filter(|ball| !ball.overlaps) {
        if ball.has_momentum {
            pushing_count += 1;
            total_velocity_change += ball.velocity.distance(ball.last_velocity);
        } else {
            load += SET_VELOCITY_LOAD;
        }
    }
    let mean_acceleration = total_velocity_change / seconds / pushing_count.max(1) as f32;
    let push = (mean_acceleration / BASE_ACCELERATION).max(1.0);
    load += pushing_count as f32 * push * push;

    let substeps = MIN_SUBSTEPS as f32 * (load / BASE_LOAD).sqrt().sqrt();
    (substeps as u32).clamp(MIN_SUBSTEPS, MAX_SUBSTEPS)
}
