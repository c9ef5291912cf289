//! Turns a body's controls into speeds, by the body's [`Movement`](crate::Movement). Nothing here
//! collides.

use glam::FloatExt;

use super::{Drive, Motion};
use crate::api::{Footing, Movement};

/// The limit on speed along each axis, in meters a second.
pub(super) const MAX_SPEED: f32 = 400.0;
/// The rates at which drift fades, per second.
const GROUND_DAMPING: f32 = 4.0;
const AIR_DAMPING: f32 = 1.5;
/// Drift that is slower than this, in meters a second, stops.
const MIN_DRIFT: f32 = 0.5;

/// What the controls make of one step, before anything is hit. Speeds are in meters a second.
pub(super) struct Speeds {
    /// The mean speed to the right during the step.
    pub mean_run: f32,
    /// The speed to the right at the end of the step.
    pub end_run: f32,
    /// The upward speed at the start of the step.
    pub rise: f32,
    /// The upward speed on a ladder.
    pub climb: f32,
    /// Whether a jump or a shove takes the body off the ground.
    pub is_launched: bool,
    /// Whether gravity is off, as it is in a dash and at a set `rise`.
    pub is_weightless: bool,
}

/// A vertical move through the air.
pub(super) struct Fall {
    /// The mean upward speed during the step.
    pub mean_rise: f32,
    /// The upward speed at the end of the step.
    pub end_rise: f32,
}

impl Motion {
    /// Applies the controls for a step of `dt` seconds, and uses up the abilities that they call
    /// on. `wall_side` is -1 or 1 if the body can jump off a wall on its left or its right.
    pub(super) fn control(
        &mut self,
        drive: Drive,
        wall_side: Option<f32>,
        gravity: f32,
        dt: f32,
    ) -> Speeds {
        if self.footing != Footing::Air {
            self.abilities.land();
        }
        if let Some(speeds) = self.dash(drive, dt) {
            return speeds;
        }

        let mut rise = if self.footing == Footing::Air { self.velocity.y } else { 0.0 };
        let jump_height = self.start_jump(drive, wall_side);
        if let Some(height) = jump_height {
            rise = (2.0 * gravity.max(0.0) * height).sqrt();
            self.drift = 0.0;
        } else if !drive.hold_jump && std::mem::take(&mut self.abilities.can_cut_jump) && rise > 0.0
        {
            rise *= self.movement.jump_cut.unwrap_or(1.0);
        }

        let (mean_run, end_run) = match (wall_side, self.movement.wall_jump) {
            (Some(side), Some(jump)) => (-side * jump.away, -side * jump.away),
            _ => self.run(drive, dt),
        };
        Speeds {
            mean_run,
            end_run,
            rise: clamp_speed(drive.rise.unwrap_or(rise + drive.shove.y)),
            climb: clamp_speed(drive.climb),
            is_launched: match drive.rise {
                Some(rise) => rise > 0.0,
                None => jump_height.is_some() || drive.shove.y > gravity * dt,
            },
            is_weightless: drive.rise.is_some(),
        }
    }

    /// Starts or goes on with a dash, and returns its speeds. Returns `None` if there is none.
    fn dash(&mut self, drive: Drive, dt: f32) -> Option<Speeds> {
        let dash = self.movement.dash?;
        let abilities = &mut self.abilities;
        if drive.dash != 0.0 && !abilities.has_dashed {
            abilities.has_dashed = true;
            abilities.dash_seconds = dash.seconds;
            abilities.dash_speed = dash.speed.copysign(drive.dash);
            self.drift = 0.0;
        }
        if abilities.dash_seconds <= 0.0 {
            return None;
        }

        // The body comes out of a dash at the speed that it asks to run at.
        let run = clamp_speed(drive.run);
        let share_of_step = (abilities.dash_seconds / dt).min(1.0);
        abilities.dash_seconds = (abilities.dash_seconds - dt).max(0.0);
        Some(Speeds {
            mean_run: run.lerp(abilities.dash_speed, share_of_step),
            end_run: if abilities.dash_seconds > 0.0 { abilities.dash_speed } else { run },
            rise: 0.0,
            climb: 0.0,
            is_launched: false,
            is_weightless: true,
        })
    }

    /// Returns the height of the jump that starts in this step, if one does.
    fn start_jump(&mut self, drive: Drive, wall_side: Option<f32>) -> Option<f32> {
        let Movement { jump_cut, air_jumps, wall_jump, .. } = self.movement;
        let wants_to_jump = drive.jump > 0.0;
        let height = if !wants_to_jump {
            return None;
        } else if self.footing != Footing::Air {
            if jump_cut.is_some() { drive.jump.max(self.jump) } else { drive.jump }
        } else if wall_side.is_some() {
            wall_jump?.height
        } else if self.abilities.air_jumps_used < air_jumps {
            self.abilities.air_jumps_used += 1;
            self.jump
        } else {
            return None;
        };
        self.abilities.can_cut_jump = jump_cut.is_some();
        Some(height)
    }

    /// Returns the mean speed to the right during the step, and that speed at its end.
    fn run(&mut self, drive: Drive, dt: f32) -> (f32, f32) {
        let rate = match self.footing {
            Footing::Air => self.movement.air_acceleration,
            Footing::Ground if drive.run == 0.0 => self.movement.braking,
            Footing::Ground => self.movement.acceleration,
            Footing::Ladder => None,
        };
        let Some(rate) = rate else {
            self.drift = clamp_speed(self.drift + drive.shove.x);
            let run = clamp_speed(drive.run + self.drift);
            return (run, run);
        };

        // A body with inertia needs no drift, since a shove stays in its velocity.
        self.drift = 0.0;
        let start = clamp_speed(self.velocity.x + drive.shove.x);
        let end = start + (clamp_speed(drive.run) - start).clamp(-rate * dt, rate * dt);
        (start.midpoint(end), end)
    }

    /// Lets the drift from shoves fade for `dt` seconds. A landing or a wall ends it.
    pub(super) fn fade_drift(&mut self, drive: Drive, was_airborne: bool, hit_wall: bool, dt: f32) {
        let is_supported = self.footing != Footing::Air;
        let damping = if is_supported { GROUND_DAMPING } else { AIR_DAMPING };
        self.drift /= 1.0 + dt * damping;
        let has_landed = was_airborne && is_supported;
        let is_drift_over = self.drift.abs() < MIN_DRIFT || has_landed;
        if hit_wall || (is_drift_over && drive.shove.x == 0.0) {
            self.drift = 0.0;
        }
    }
}

impl Movement {
    /// Returns `dt` seconds of free fall, from an upward speed of `rise`. The body follows the exact
    /// curve, so that a jump is equally high at any `dt`.
    pub(super) fn fall(&self, rise: f32, gravity: f32, dt: f32) -> Fall {
        let is_plain = self.fall_gravity == 1.0 && self.max_fall.is_none();
        if is_plain || gravity <= 0.0 || rise >= gravity * dt {
            return Fall { mean_rise: rise - gravity * dt / 2.0, end_rise: rise - gravity * dt };
        }

        // The step has up to three parts: rising, falling ever faster, and falling at the top speed.
        let top_speed = self.max_fall.unwrap_or(MAX_SPEED);
        let rising_seconds = rise.max(0.0) / gravity;
        let start_speed = (-rise).clamp(0.0, top_speed);
        let fall_gravity = gravity * self.fall_gravity;
        let falling_seconds = dt - rising_seconds;
        let gaining_seconds = ((top_speed - start_speed) / fall_gravity).min(falling_seconds);
        let end_speed = start_speed + fall_gravity * gaining_seconds;
        let meters = rise.max(0.0) / 2.0 * rising_seconds
            - start_speed.midpoint(end_speed) * gaining_seconds
            - end_speed * (falling_seconds - gaining_seconds);
        Fall { mean_rise: meters / dt, end_rise: -end_speed }
    }
}

fn clamp_speed(speed: f32) -> f32 {
    speed.clamp(-MAX_SPEED, MAX_SPEED)
}
