//! Brings a body to the takeoff of a link, at the speed that the link needs.
//!
//! A body with no inertia steps exactly onto the takeoff. A body with inertia takes a run-up: it backs
//! away until it has room to gain its speed, and then runs through the takeoff. The trials of a link
//! allow for all the slack that these rules leave.

use super::{
    ballistics::{Ballistics, speed_to_brake_from, speed_to_stop_at},
    ledges::Ledge,
    map_link::MapLink,
    traversal::POSITION_TOLERANCE,
};
use crate::space::SKIN;

/// A body takes off at no less than this share of the link's takeoff speed.
pub(super) const LEAST_TAKEOFF_SHARE: f32 = 0.9;
/// A body takes off at no more than this many meters a second above the link's takeoff speed.
pub(super) const EXTRA_TAKEOFF_SPEED: f32 = 0.75;
/// A body that is slower than this, in meters a second, counts as being at rest.
pub(super) const RESTING_SPEED: f32 = 0.3;
/// A running body that has passed its takeoff by more than this many meters comes around again.
const MAX_LATENESS: f32 = 0.3;
/// A running body takes off at once if a tick of this many seconds would carry it off its ledge.
const LONG_TICK: f32 = 1.0 / 20.0;

/// Returns the meters by which a body that runs through its takeoff at `speed` may be early or late.
pub(super) fn takeoff_slack(speed: f32) -> f32 {
    POSITION_TOLERANCE + speed.abs() / 60.0
}

/// A body that stands on the ledge of a link.
pub(super) struct Approach<'a> {
    /// How the body moves, as far as is known.
    pub ballistics: &'a Ballistics,
    pub ledge: &'a Ledge,
    pub x: f32,
    /// The body's speed to the right.
    pub speed: f32,
    /// Whether the body was already close to the takeoff on the last tick.
    pub was_lining_up: bool,
    pub dt: f32,
}

/// What a body does next on its way to a takeoff.
pub(super) enum ApproachStep {
    TakeOff,
    /// The body runs at this speed to the right.
    Run(f32),
    /// The body is close to the takeoff, and runs at this speed to get exactly onto it.
    LineUp(f32),
    /// The body runs at this speed as part of a run-up.
    RunUp(f32),
}

impl Approach<'_> {
    /// Returns the running speed that takes the body to `x`, and stops it there.
    pub fn run_to(&self, x: f32) -> f32 {
        let gait = &self.ballistics.gait;
        let run = speed_to_stop_at(x - self.x, gait.speed, gait.movement.acceleration, self.dt);
        // A body that asks for no run at all brakes, which may be weaker than its acceleration.
        if run == 0.0 && self.speed.abs() > RESTING_SPEED {
            -1e-3 * self.speed.signum()
        } else {
            run
        }
    }

    /// Returns the meters within which the body is close to a place. A body that has just stepped onto
    /// that place may be reported a whole pixel past it.
    pub fn tolerance(&self) -> f32 {
        if self.was_lining_up { 2.0 * POSITION_TOLERANCE } else { POSITION_TOLERANCE }
    }

    /// Returns whether the body would stay where it is, more or less, if it asked for no run.
    pub fn can_stop_here(&self) -> bool {
        let movement = &self.ballistics.gait.movement;
        let rate = movement.braking.or(movement.acceleration);
        rate.is_none_or(|rate| self.speed * self.speed <= 2.0 * rate * 0.03)
    }

    pub fn step(&self, link: &MapLink) -> ApproachStep {
        let has_inertia = self.ballistics.gait.movement.has_inertia();
        if has_inertia && link.takeoff_speed != 0.0 {
            self.run_through(link)
        } else {
            self.step_onto(link, has_inertia)
        }
    }

    /// Runs straight to the takeoff, and takes off at whatever speed the body has there.
    pub fn rush(&self, link: &MapLink) -> ApproachStep {
        let offset = link.from.at.x - self.x;
        if offset.abs() <= 2.0 * POSITION_TOLERANCE {
            ApproachStep::TakeOff
        } else {
            ApproachStep::RunUp(self.run_to(link.from.at.x))
        }
    }

    /// Steps onto the takeoff. A body that is near it gets one tick to step exactly onto it, and after
    /// that, near is enough.
    fn step_onto(&self, link: &MapLink, has_inertia: bool) -> ApproachStep {
        let heading = link.takeoff_speed.signum();
        let is_running_start = link.takeoff_speed != 0.0;
        let offset = if link.allows_takeoff_at(self.x) { 0.0 } else { link.from.at.x - self.x };
        let is_moving_away = is_running_start && self.speed * heading < -RESTING_SPEED;
        let is_settled = !has_inertia || self.speed.abs() <= RESTING_SPEED;

        let is_close = offset.abs() <= self.tolerance();
        let is_there = offset.abs() <= SKIN && !is_moving_away;
        if is_settled && (is_there || (is_close && self.was_lining_up)) {
            ApproachStep::TakeOff
        } else if !is_close {
            ApproachStep::Run(self.run_to(link.from.at.x))
        } else if has_inertia {
            ApproachStep::LineUp(self.run_to(self.x))
        } else if is_running_start && offset * heading <= 0.0 {
            // The body stops, so that it does not take off while it is moving the other way.
            ApproachStep::LineUp(0.0)
        } else {
            ApproachStep::LineUp(self.run_to(link.from.at.x))
        }
    }

    fn run_through(&self, link: &MapLink) -> ApproachStep {
        let ballistics = self.ballistics;
        let gait = &ballistics.gait;
        let rate = ballistics.run_up_acceleration().unwrap_or(f32::MAX);
        // From here on, distances and speeds count in the direction of the takeoff.
        let heading = link.takeoff_speed.signum();
        let distance = (link.from.at.x - self.x) * heading;
        let speed = self.speed * heading;
        let room = (link.from.at.x - self.ledge.end(-heading).x).abs();
        let own_limit = if link.is_by_hand { f32::MAX } else { gait.speed };
        let wanted =
            link.takeoff_speed.abs().min(ballistics.takeoff_speed_within(room)).min(own_limit);
        let least = if link.needs_run_up { wanted * LEAST_TAKEOFF_SHARE } else { -RESTING_SPEED };

        let to_end = (self.ledge.end(heading).x - self.x) * heading;
        let is_about_to_fall =
            !self.ledge.is_safe_to_overrun(heading) && to_end < speed * LONG_TICK.max(self.dt);
        let is_in_window =
            (-MAX_LATENESS..=speed.max(1.0) * self.dt.max(1.0 / 30.0) / 2.0).contains(&distance);
        let is_at_takeoff = is_in_window || is_about_to_fall || link.allows_takeoff_at(self.x);
        let has_right_speed = (least..=wanted + EXTRA_TAKEOFF_SPEED).contains(&speed);
        let cannot_stop = speed > 0.0
            && speed * speed > 2.0 * rate * to_end
            && !self.ledge.is_safe_to_overrun(heading);
        if is_at_takeoff && (has_right_speed || cannot_stop) {
            return ApproachStep::TakeOff;
        }

        // This is the square of the speed that the body can have at the takeoff. It holds for a body
        // that is moving away too, since that body gains as much room as it takes to turn.
        let squared_speed = speed * speed + 2.0 * rate * distance;
        let has_room = if !link.needs_run_up {
            distance > 0.0
        } else if speed > 0.0 {
            distance > 0.0 && squared_speed >= least * least
        } else {
            squared_speed >= wanted * wanted + 0.1 * rate
        };
        let run_up = ballistics.run_up_for(wanted);
        let run = if has_room {
            heading
                * speed_to_brake_from(distance, wanted, rate, self.dt).min(gait.speed.max(wanted))
        } else if link.needs_run_up {
            self.run_to(link.from.at.x - heading * (run_up + 0.15))
        } else {
            self.run_to(link.from.at.x)
        };
        if distance.abs() < run_up + 0.5 {
            ApproachStep::RunUp(run)
        } else {
            ApproachStep::Run(run)
        }
    }
}
