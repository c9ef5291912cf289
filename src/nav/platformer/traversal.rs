//! The controls that take a body along one link, step by step.
//!
//! A link's trial and an enemy in play use these same controls, which is why a trial proves a link.
//! The controls replay nothing: each step steers from where the body is, and each further jump
//! waits until the body is at the right place for it.

use std::sync::Arc;

use glam::Vec2;

use super::ballistics::{Ballistics, speed_to_stop_at};
use crate::{
    api::Footing,
    mind::{FlightLeg, FlightProgress, HeldJump, LegEnd, LinkTraversal},
    movement::Drive,
    space::SKIN,
};

/// A traversal is given up after this many seconds, unless it has a time limit of its own.
const DEFAULT_TIME_LIMIT: f32 = 30.0;
/// A body that is still standing at its takeoff after this many seconds has failed to start.
const MAX_START_SECONDS: f32 = 0.25;
/// A game may take this many seconds to show the effect of a button.
const BUTTON_DELAY: f32 = 0.06;
/// A position that a game reports may be this many meters off, as it is in whole pixels at 8 to the
/// meter.
pub(super) const POSITION_TOLERANCE: f32 = 0.07;
/// A body that has been near a wall for this many seconds, and running at it, touches that wall.
const SECONDS_TO_TOUCH_WALL: f32 = 0.1;
/// A body that is short of its landing tries to make that up over at least this many seconds.
const MIN_CATCH_UP_SECONDS: f32 = 0.05;
/// A climber that cannot step off its ladder feels for the opening, this many meters above and below
/// its landing, and for this many seconds each, besides the time that the step takes.
const LADDER_SEARCH_METERS: f32 = 0.12;
const LADDER_SEARCH_SECONDS: f32 = 0.3;

/// A body as a traversal sees it at the start of a step.
#[derive(Clone, Copy)]
pub(super) struct Sensed {
    pub feet: Vec2,
    pub footing: Footing,
    /// The velocity, if the game reports one.
    pub velocity: Option<Vec2>,
    /// The speed to which the body may go beyond the link's own, if it is falling short.
    pub spare_speed: f32,
    /// How many meters to the right the landing has moved, on a moving platform.
    pub landing_shift: f32,
}

impl LinkTraversal {
    /// Returns a move that jumps `jump` meters from `takeoff`, or runs off if that is 0, and holds
    /// `speed` to the right until the body stands again.
    pub(super) fn new(takeoff: Vec2, speed: f32, jump: f32) -> Self {
        Self {
            is_climb: false,
            takeoff,
            landing: takeoff,
            speed,
            jump,
            climb: 0.0,
            column: takeoff.x,
            age: 0.0,
            timeout: DEFAULT_TIME_LIMIT,
            has_left_ground: false,
            aim: None,
            legs: Arc::default(),
            progress: FlightProgress::default(),
        }
    }

    /// Returns a climb at the x `column`, which ends by stepping across to `landing`. It starts with
    /// a jump if the ladder's foot, at the height `bottom`, hangs above `takeoff`.
    pub(super) fn climbing(
        [takeoff, landing]: [Vec2; 2],
        column: f32,
        bottom: f32,
        ballistics: &Ballistics,
    ) -> Self {
        let gait = &ballistics.gait;
        let height_to_ladder = bottom - takeoff.y;
        let jump =
            if height_to_ladder > SKIN { (height_to_ladder + 0.3).min(gait.jump) } else { 0.0 };
        let height = landing.y - takeoff.y;
        Self {
            is_climb: true,
            landing,
            climb: gait.climb_speed().copysign(height),
            column,
            timeout: (height.abs() / gait.climb_speed()).min(600.0) * 1.5 + 3.0,
            ..Self::new(takeoff, 0.0, jump)
        }
    }

    /// Has a climb go on at `speed`, with as much more or less time as that needs.
    pub(super) fn set_climb_speed(&mut self, speed: f32) {
        let speed = speed.max(0.01);
        self.timeout = self.age + (self.timeout - self.age) * self.climb.abs().max(0.01) / speed;
        self.climb = speed.copysign(self.climb);
    }

    /// Returns the leg that the body is on, or `None` once it is making for its landing.
    pub(super) fn leg(&self) -> Option<FlightLeg> {
        self.legs.get(self.progress.legs_done as usize).copied()
    }

    /// Advances the traversal by `dt` seconds, and returns the controls for that step. Returns
    /// `None` once the body stands again, wherever that is, or once the time limit has passed.
    pub(super) fn drive(
        &mut self,
        body: Sensed,
        ballistics: &Ballistics,
        dt: f32,
    ) -> Option<Drive> {
        self.has_left_ground |= body.footing != Footing::Ground;
        if self.age > self.timeout || self.has_ended(body) {
            return None;
        }

        let mut rise = body.velocity.map_or(self.progress.expected_rise, |velocity| velocity.y);
        let mut drive = if self.is_climb {
            self.ladder_drive(body.feet, dt)
        } else if self.has_left_ground {
            self.flight_drive(body, rise, ballistics, dt)
        } else {
            // Off a ladder, `climb` only drops the body through the one-way platform at the takeoff.
            Drive {
                run: self.ground_run(body.feet, ballistics, dt),
                climb: self.climb,
                ..Drive::default()
            }
        };

        if self.age == 0.0 && self.jump > 0.0 {
            drive.jump = self.jump;
            let is_short = !ballistics.gait.is_full_jump(self.jump);
            let apex = is_short.then_some(body.feet.y + self.jump);
            self.progress.held_jump = Some(HeldJump { apex });
        }
        if drive.jump > 0.0 {
            rise = ballistics.launch_speed(drive.jump);
            self.progress.resumes_at = self.age + BUTTON_DELAY;
        } else if self.has_left_ground && (rise > 0.0 || self.age >= self.progress.resumes_at) {
            let cut = ballistics.gait.movement.jump_cut;
            let stays_down =
                |jump: &HeldJump| jump.must_stay_down(body.feet.y, rise, cut, ballistics.gravity);
            self.progress.held_jump = self.progress.held_jump.filter(stays_down);
        }
        drive.hold_jump = self.progress.held_jump.is_some();

        let is_in_air = self.has_left_ground || self.jump > 0.0;
        self.progress.expected_rise = if is_in_air { rise - ballistics.gravity * dt } else { 0.0 };
        self.age += dt;
        Some(drive)
    }

    /// Returns whether the body runs on the ground from its takeoff, with no jump.
    fn starts_on_foot(&self) -> bool {
        self.jump == 0.0 && self.climb == 0.0
    }

    fn has_ended(&self, body: Sensed) -> bool {
        if self.age == 0.0 {
            return false;
        }
        match body.footing {
            Footing::Ground if self.has_left_ground => true,
            Footing::Ground if self.starts_on_foot() => {
                body.feet.distance(self.takeoff) >= (self.column - self.takeoff.x).abs()
            }
            Footing::Ground if self.is_climb => {
                let seconds_to_ladder = (self.column - self.takeoff.x).abs() / self.climb.abs();
                self.age > MAX_START_SECONDS + seconds_to_ladder
            }
            Footing::Ground => self.age > MAX_START_SECONDS,
            // Some controllers keep a body on its ladder until it walks off.
            Footing::Ladder => {
                self.is_climb
                    && self.progress.level_seconds > self.seconds_to_step_off()
                    && body.feet.distance(self.landing) < POSITION_TOLERANCE
            }
            _ => false,
        }
    }

    /// Returns the running speed of a body that has not yet left the ground.
    fn ground_run(&self, feet: Vec2, ballistics: &Ballistics, dt: f32) -> f32 {
        match self.leg().map(|leg| self.x_to_steer_to(leg)).or(self.aim) {
            Some(x) if self.jump > 0.0 => {
                let rate = ballistics.gait.movement.air_acceleration;
                speed_to_stop_at(x - feet.x, self.speed.abs(), rate, dt)
            }
            _ => self.speed,
        }
    }

    /// Returns the x that a leg steers to. A body does not slow down for a wall that it jumps off.
    fn x_to_steer_to(&self, leg: FlightLeg) -> f32 {
        match leg.end {
            LegEnd::WallJump(side) => leg.toward + side * 1000.0,
            _ => leg.toward,
        }
    }

    /// Returns the controls of a body that is in the air, and is going up at `rise`.
    fn flight_drive(&mut self, body: Sensed, rise: f32, ballistics: &Ballistics, dt: f32) -> Drive {
        let movement = &ballistics.gait.movement;
        let mut drive = Drive::default();
        let mut leg = self.leg();
        if let Some(present) = leg
            && self.is_leg_over(present, body, rise, dt)
        {
            self.progress.legs_done += 1;
            self.progress.seconds_at_wall = 0.0;
            match present.end {
                LegEnd::RisesTo(_) | LegEnd::FallsTo(_) => leg = self.leg(),
                LegEnd::AirJump(_) => drive.jump = ballistics.gait.jump,
                LegEnd::WallJump(_) => {
                    drive.jump = movement.wall_jump.map_or(0.0, |jump| jump.height)
                }
                LegEnd::Dash => {
                    drive.dash = (present.toward - body.feet.x).signum();
                    let seconds = movement.dash.map_or(0.0, |dash| dash.seconds);
                    self.progress.resumes_at = self.age + seconds;
                    // The intent gives a dash its direction by `run`.
                    return Drive { run: drive.dash * self.speed.abs(), ..drive };
                }
            }
            if drive.jump > 0.0 {
                self.progress.held_jump = Some(HeldJump { apex: None });
            }
        }

        let steer = |x: f32, speed: f32| {
            speed_to_stop_at(x - body.feet.x, speed, movement.air_acceleration, dt)
        };
        drive.run = match (leg, self.aim) {
            (Some(leg), _) => steer(self.x_to_steer_to(leg), self.speed.abs()),
            (None, Some(aim)) => {
                steer(aim + body.landing_shift, self.speed_to_land(body, rise, ballistics))
            }
            (None, None) => self.speed,
        };
        drive
    }

    fn is_leg_over(&mut self, leg: FlightLeg, body: Sensed, rise: f32, dt: f32) -> bool {
        let feet = body.feet;
        let gap = (leg.toward - feet.x).abs();
        let seconds_at_wall = self.progress.seconds_at_wall;
        self.progress.seconds_at_wall =
            if gap < POSITION_TOLERANCE { seconds_at_wall + dt } else { 0.0 };
        let is_falling = rise <= 0.0 && self.age >= self.progress.resumes_at;
        match leg.end {
            LegEnd::RisesTo(y) => feet.y >= y || is_falling,
            LegEnd::FallsTo(y) | LegEnd::AirJump(y) => is_falling && feet.y <= y,
            LegEnd::Dash => is_falling,
            // A body that is only near the wall has yet to touch it, unless its position is rounded.
            LegEnd::WallJump(_) => {
                let has_stopped = body.velocity.is_some_and(|velocity| velocity.x == 0.0)
                    && seconds_at_wall > 0.0;
                let seems_to_touch = has_stopped || seconds_at_wall > SECONDS_TO_TOUCH_WALL;
                is_falling && (gap < 5.0 * SKIN || (gap < POSITION_TOLERANCE && seems_to_touch))
            }
        }
    }

    /// Returns the link's own speed, or a higher one if the body would otherwise land short.
    fn speed_to_land(&self, body: Sensed, rise: f32, ballistics: &Ballistics) -> f32 {
        let own_speed = self.speed.abs();
        if body.spare_speed <= own_speed || self.age < self.progress.resumes_at {
            return own_speed;
        }
        let offset = self.landing + Vec2::X * body.landing_shift - body.feet;
        let seconds = ballistics.time_left(rise, offset.y).max(MIN_CATCH_UP_SECONDS);
        // The trial's landing is where its last step ended, which may be a little past the true curve.
        let meters = offset.x.abs() - 0.02;
        (meters / seconds).clamp(own_speed, body.spare_speed)
    }

    /// Returns the seconds that a climber allows for one try at stepping off its ladder.
    fn seconds_to_step_off(&self) -> f32 {
        LADDER_SEARCH_SECONDS + (self.landing.x - self.column).abs() / self.climb.abs()
    }

    /// Returns the controls that climb at `column` until level with the landing, and then step
    /// across to it.
    fn ladder_drive(&mut self, feet: Vec2, dt: f32) -> Drive {
        let speed_for = |meters: f32| (meters / dt).clamp(-self.climb.abs(), self.climb.abs());
        let seconds_per_search = self.seconds_to_step_off();
        let level_seconds = &mut self.progress.level_seconds;
        if *level_seconds > 0.0 || (self.landing.y - feet.y).abs() < POSITION_TOLERANCE {
            *level_seconds += dt;
        }

        let searches = [0.0, LADDER_SEARCH_METERS, -LADDER_SEARCH_METERS];
        let search = searches[(*level_seconds / seconds_per_search) as usize % searches.len()];
        let height_left = self.landing.y + search - feet.y;
        let climb = if height_left.abs() < SKIN / 2.0 { 0.0 } else { speed_for(height_left) };
        let target_x = if *level_seconds > dt { self.landing.x } else { self.column };
        Drive { run: speed_for(target_x - feet.x), climb, ..Drive::default() }
    }
}
