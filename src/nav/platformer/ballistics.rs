//! The formulas of running and of flight. Nothing here knows of walls or ceilings.
//!
//! A `rise` is the height of a landing above its takeoff, and is negative for a landing below.

use super::gait::Gait;
use crate::math::Squared;

/// A body plans to brake at this share of its acceleration, which leaves it some to spare.
const BRAKING_SHARE: f32 = 0.85;
/// A body that changes its speed at once on the ground, but not in the air, takes its run-up as if
/// it had this acceleration. So it has its speed before the tick of its jump.
const SUDDEN_ACCELERATION: f32 = 150.0;
/// The meters of a ledge that a run-up leaves unused.
const RUN_UP_MARGIN: f32 = 0.25;

/// The motion of one gait in one gravity.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ballistics {
    pub gait: Gait,
    /// Meters a second squared.
    pub gravity: f32,
}

impl Ballistics {
    /// Returns the seconds that it takes to rise `meters` and come to a stop.
    pub fn rise_time(&self, meters: f32) -> f32 {
        (2.0 * meters.max(0.0) / self.gravity).sqrt()
    }

    /// Returns the upward speed at the start of a jump of `height`.
    pub fn launch_speed(&self, height: f32) -> f32 {
        self.rise_time(height) * self.gravity
    }

    /// Returns the seconds that it takes to fall `meters`, from a downward speed of `speed`.
    fn fall_time_from(&self, speed: f32, meters: f32) -> f32 {
        let gravity = self.gravity * self.gait.movement.fall_gravity;
        let free_speed = (speed * speed + 2.0 * gravity * meters.max(0.0)).sqrt();
        match self.gait.movement.max_fall {
            Some(top) if free_speed > top => {
                let speed = speed.min(top);
                let gaining_meters = (top * top - speed * speed) / (2.0 * gravity);
                (top - speed) / gravity + (meters - gaining_meters).max(0.0) / top
            }
            _ => (free_speed - speed) / gravity,
        }
    }

    /// Returns the seconds that it takes to fall `meters` from rest.
    pub fn fall_time(&self, meters: f32) -> f32 {
        self.fall_time_from(0.0, meters)
    }

    /// Returns the meters that a body going up at `upward_speed` has yet to rise.
    pub fn height_left(&self, upward_speed: f32) -> f32 {
        upward_speed.max(0.0).squared() / (2.0 * self.gravity)
    }

    /// Returns the seconds until a body going up at `upward_speed` comes down to `rise`.
    pub fn time_left(&self, upward_speed: f32, rise: f32) -> f32 {
        if upward_speed > 0.0 {
            upward_speed / self.gravity + self.fall_time(self.height_left(upward_speed) - rise)
        } else {
            self.fall_time_from(-upward_speed, -rise)
        }
    }

    /// Returns the height of the lowest jump that the body can make.
    pub fn lowest_jump(&self) -> f32 {
        self.gait.movement.jump_cut.map_or(0.0, |cut| cut * cut * self.gait.jump)
    }

    /// Returns the seconds from the start of a jump of `height` until the body comes down to
    /// `rise`. A height of 0 is a fall off an edge.
    pub fn air_time(&self, height: f32, rise: f32) -> f32 {
        let rising_time = match self.gait.movement.jump_cut {
            // A jump that is cut short leaves at full speed, and so peaks sooner.
            Some(cut) if cut < 1.0 && height > 0.0 && height < self.gait.jump => {
                let full_time = self.rise_time(self.gait.jump);
                let uncut_height = (self.gait.jump - height) / (1.0 - cut * cut);
                full_time - (1.0 - cut) * self.rise_time(uncut_height).min(full_time)
            }
            _ => self.rise_time(height),
        };
        rising_time + self.fall_time(height - rise)
    }

    /// Returns the acceleration that a run-up is planned with, or `None` if the body needs none.
    pub fn run_up_acceleration(&self) -> Option<f32> {
        let movement = &self.gait.movement;
        let acceleration = movement.acceleration.unwrap_or(SUDDEN_ACCELERATION);
        movement.has_inertia().then_some(acceleration.min(SUDDEN_ACCELERATION))
    }

    /// Returns the meters in which the body gets from rest to `speed` on the ground.
    pub fn run_up_for(&self, speed: f32) -> f32 {
        self.run_up_acceleration().map_or(0.0, |rate| speed * speed / (2.0 * rate))
    }

    /// Returns the highest takeoff speed that the body can reach on `room` meters of ledge.
    pub fn takeoff_speed_within(&self, room: f32) -> f32 {
        let Some(rate) = self.run_up_acceleration() else { return f32::MAX };
        (2.0 * rate * (room - RUN_UP_MARGIN).max(0.0)).sqrt()
    }

    /// Returns the speed to ask for in order to cover `meters` in `seconds` of flight, from a takeoff
    /// at no more than `takeoff_speed`. It is infinite if no speed will do.
    pub fn speed_to_cover(&self, meters: f32, seconds: f32, takeoff_speed: f32) -> f32 {
        let steady_speed = meters.max(0.0) / seconds.max(1e-3);
        let Some(rate) = self.gait.movement.air_acceleration else { return steady_speed };
        let shortfall = meters - takeoff_speed * seconds;
        if shortfall <= 0.0 {
            return steady_speed;
        }
        // The body gains speed for a time, and then holds it.
        let most_gain = rate * seconds;
        let spare = most_gain * most_gain - 2.0 * rate * shortfall;
        if spare > 0.0 { takeoff_speed + most_gain - spare.sqrt() } else { f32::INFINITY }
    }

    /// Returns the meters in which the body plans to stop from `speed` in the air.
    pub fn air_stopping_distance(&self, speed: f32) -> f32 {
        let stop = |rate: f32| speed * speed / (2.0 * BRAKING_SHARE * rate.max(0.1));
        self.gait.movement.air_acceleration.map_or(0.0, stop)
    }
}

/// Returns the speed from which a body that brakes by `rate` can slow to `end_speed` in `meters`.
/// The speed will be held for `dt` seconds.
pub(super) fn speed_to_brake_from(meters: f32, end_speed: f32, rate: f32, dt: f32) -> f32 {
    let rate = rate * BRAKING_SHARE;
    let step_loss = rate * dt;
    let squared = step_loss * step_loss + end_speed * end_speed + 2.0 * rate * meters.max(0.0);
    (squared.sqrt() - step_loss).max(end_speed)
}

/// Returns the speed to ask for in order to go `meters` to the right and stop there, as soon as
/// possible. The body goes no faster than `top_speed`, and changes its speed by `rate`.
pub(super) fn speed_to_stop_at(meters: f32, top_speed: f32, rate: Option<f32>, dt: f32) -> f32 {
    let limit = match rate {
        Some(rate) if rate > 0.0 => speed_to_brake_from(meters.abs(), 0.0, rate, dt).min(top_speed),
        _ => top_speed,
    };
    (meters / dt).min(limit).max(-limit)
}
