//! Compares what a body does with what was asked of it. From that, the follower learns how the body
//! really moves, and notices when the body is shoved or held.

use glam::Vec2;

use super::{Support, Walker};
use crate::{
    api::{Body, Footing, LinkKind},
    mind::{Lap, LastStep, LinkTraversal, Stall},
    nav::NoRoute,
};

/// A change of speed that is smaller than this, in meters a second, tells nothing.
const LEAST_SPEED_CHANGE: f32 = 0.3;
/// A rate is taken as seen only if it is worse than the declared one by this factor.
const NOTICEABLE_FACTOR: f32 = 1.25;
/// An acceleration above this, in meters a second squared, is as good as an instant change. One below
/// the second number is more likely a slope or a conveyor.
const INSTANT_ACCELERATION: f32 = 150.0;
const LEAST_ACCELERATION: f32 = 2.0;
/// A hit or a push is taken to move a body until it has stood for this many seconds.
const SHOVE_SECONDS: f32 = 1.0;
/// A body steers in the air as if it had at least this acceleration, whatever it has seen. One that had
/// mistaken a push for poor control would otherwise brake so early that it fell short.
const LEAST_AIR_ACCELERATION: f32 = 10.0;
/// A body has made progress once it is this many meters from where it stalled.
const PROGRESS_METERS: f32 = 0.2;
/// A body that has tried to run for these seconds and meters, and has not moved, jumps at whatever
/// holds it. It does so this many times.
const SECONDS_BEFORE_HOP: f32 = 0.4;
const METERS_BEFORE_HOP: f32 = 0.8;
const MAX_HOPS: u32 = 2;
/// The meters that such a jump aims to cover, besides the body's width.
const HOP_METERS: f32 = 1.5;
/// A body that has made no progress for this many seconds is stuck.
const SECONDS_UNTIL_STUCK: f32 = 3.0;

/// Returns the acceleration to believe, after a step in which a body went from `before` to `after`
/// meters a second, having asked for `asked`. `seen` is what was believed before.
fn learn_acceleration(
    seen: Option<f32>,
    declared: Option<f32>,
    [before, asked, after]: [f32; 3],
    seconds: f32,
) -> Option<f32> {
    let wanted_change = asked - before;
    let share = (after - before) / wanted_change;
    let rate = (after - before).abs() / seconds;
    // A wall stops a body at once, whatever its acceleration.
    if wanted_change.abs() < LEAST_SPEED_CHANGE || after == 0.0 || asked == 0.0 || share <= 0.0 {
        seen
    } else if share >= 0.9 {
        seen.filter(|seen| rate < seen * NOTICEABLE_FACTOR)
    } else if rate * NOTICEABLE_FACTOR
        > declared.unwrap_or(INSTANT_ACCELERATION * NOTICEABLE_FACTOR)
    {
        None
    } else if rate >= LEAST_ACCELERATION {
        Some(rate)
    } else {
        seen
    }
}

/// Returns the game's field `health`, if it has one. A body that loses some may have been knocked back.
fn health_of(body: &Body) -> Option<f32> {
    Some(body.field("health")?.as_number()? as f32).filter(|health| health.is_finite())
}

impl Walker<'_, '_> {
    /// Looks at what has happened since the last tick, and works out the body's place and velocity.
    pub(super) fn watch(&mut self) {
        let body = self.tick.body;
        let walker = &mut self.state.walker;
        walker.has_velocity |= body.velocity != Vec2::ZERO;
        self.feet.y -= walker.foot_offset;

        if body.footing != Footing::Air {
            walker.shove_seconds = (walker.shove_seconds - self.tick.elapsed).max(0.0);
        }
        if walker.last_step.is_some_and(|last| health_of(body) < last.health) {
            walker.shove_seconds = SHOVE_SECONDS;
        }

        let elapsed = f64::from(self.tick.elapsed);
        match walker.last_step {
            Some(last) if self.tick.time - last.time <= elapsed * 1.5 => {
                if walker.has_velocity {
                    self.learn_from(last);
                } else {
                    self.velocity.x = last.run;
                }
                self.watch_for_stall(last);
            }
            // The script has been doing something else, so nothing that has happened is a link's fault.
            _ => {
                walker.attempt = None;
                walker.stall = Stall::default();
                walker.lap = Lap::default();
                if body.footing == Footing::Ground && walker.last_step.is_some() {
                    self.state.traversal = None;
                }
            }
        }

        let walker = &mut self.state.walker;
        if let Some(attempt) = &mut walker.attempt {
            attempt.was_shoved |= walker.shove_seconds > 0.0;
        }
        let seen = walker.seen;
        let movement = &mut self.ballistics.gait.movement;
        movement.acceleration = seen.acceleration.or(movement.acceleration);
        if let Some(rate) = seen.air_acceleration {
            let declared = movement.air_acceleration.unwrap_or(f32::MAX);
            movement.air_acceleration = Some(rate.max(LEAST_AIR_ACCELERATION).min(declared));
        }
        movement.fall_gravity = seen.fall_gravity.unwrap_or(movement.fall_gravity);
    }

    fn learn_from(&mut self, last: LastStep) {
        let body = self.tick.body;
        let declared = body.movement();
        let seconds = self.tick.elapsed;
        let walker = &mut self.state.walker;
        let is_in_dash = self
            .state
            .traversal
            .as_ref()
            .is_some_and(|link| link.age <= link.progress.resumes_at + seconds);
        let is_riding = !self.planner.platforms.is_empty()
            && self.planner.nearest_stop(body.position).is_some();
        if last.pressed_button || is_in_dash || is_riding {
            return;
        }

        // Running only ever takes a speed toward what was asked for, and a wall takes it to 0.
        let speeds = [last.velocity.x, last.run, body.velocity.x];
        let least = speeds[0].min(speeds[1]) - 1.0;
        let most = speeds[0].max(speeds[1]) + 1.0;
        let beside = body.position + Vec2::new(0.1_f32.copysign(speeds[0]), 0.1);
        let is_unasked = |speed: f32| {
            let is_stopped = || {
                let is_slower = (least.min(0.0)..=most.max(0.0)).contains(&speed);
                speed.abs() < LEAST_SPEED_CHANGE
                    || (is_slower && self.planner.terrain.solid_at(body.size, beside).is_some())
            };
            !(least..=most).contains(&speed) && !is_stopped()
        };
        let was_lifted = body.footing == Footing::Air
            && body.velocity.y > last.velocity.y.max(0.0) + 1.0
            && last.footing != Footing::Ladder;
        let was_moved = body.position.distance(last.feet)
            > (last.velocity.length() + body.velocity.length() + 2.0) * seconds + 1.0;
        let takes_portal = walker
            .attempt
            .is_some_and(|attempt| matches!(attempt.kind, LinkKind::Portal | LinkKind::Action));
        if is_unasked(speeds[2]) || was_lifted || (was_moved && !takes_portal) {
            walker.shove_seconds = SHOVE_SECONDS;
        }
        if walker.shove_seconds > 0.0 {
            return;
        }

        let seen = &mut walker.seen;
        match (last.footing, body.footing) {
            (Footing::Ground, Footing::Ground) => {
                seen.acceleration =
                    learn_acceleration(seen.acceleration, declared.acceleration, speeds, seconds);
            }
            (Footing::Air, Footing::Air) => {
                seen.air_acceleration = learn_acceleration(
                    seen.air_acceleration,
                    declared.air_acceleration,
                    speeds,
                    seconds,
                );
                let factor =
                    (last.velocity.y - body.velocity.y) / (self.ballistics.gravity * seconds);
                if last.velocity.y < 0.0 && factor >= declared.fall_gravity * 0.95 {
                    seen.fall_gravity =
                        (factor > declared.fall_gravity * 1.1).then_some(factor.min(100.0));
                }
            }
            _ => {}
        }
    }

    /// Counts the time in which the body has tried to move, and has stayed in one place.
    fn watch_for_stall(&mut self, last: LastStep) {
        let stall = &mut self.state.walker.stall;
        let effort = last.run.abs() + last.climb.abs();
        let is_in_air = self.tick.body.footing == Footing::Air;
        let offset = (self.feet - stall.at).abs();
        // A jump on the spot is no progress, and nor is a hop until it has landed.
        let has_moved = if is_in_air {
            let is_past_a_jump = offset.y > self.ballistics.gait.jump + PROGRESS_METERS;
            is_past_a_jump || (stall.hops == 0 && offset.x > PROGRESS_METERS)
        } else {
            offset.length() > PROGRESS_METERS
        };
        let is_resting = effort == 0.0 && last.footing != Footing::Air && !last.pressed_button;
        if has_moved || is_resting {
            *stall = Stall { at: self.feet, ..Stall::default() };
        } else {
            stall.seconds += self.tick.elapsed;
            stall.meters += effort * self.tick.elapsed;
        }
    }

    pub(super) fn is_stuck(&self) -> bool {
        let stall = &self.state.walker.stall;
        stall.seconds > SECONDS_UNTIL_STUCK && stall.meters > METERS_BEFORE_HOP
    }

    pub(super) fn forget_stall(&mut self) {
        self.state.walker.stall = Stall { at: self.feet, ..Stall::default() };
    }

    /// Has a body that runs and does not move jump at whatever holds it, such as a crate that the level
    /// does not know. If that does not help, the body says that it is stuck, and keeps trying to run.
    pub(super) fn check_for_stall(&mut self, support: Support) {
        if self.is_stuck() {
            self.step.has_arrived = Err(NoRoute::Stuck);
        }
        let stall = self.state.walker.stall;
        let is_due = stall.hops < MAX_HOPS
            && stall.seconds > SECONDS_BEFORE_HOP + stall.hops as f32 * 1.2
            && stall.meters > METERS_BEFORE_HOP;
        if let (true, None, Support::Ledge(from), Some(drive)) =
            (is_due, &self.state.traversal, support, self.step.drive)
            && drive.run != 0.0
            && self.hop(from.ledge, drive.run.signum(), HOP_METERS)
        {
            self.state.walker.stall.hops += 1;
        }
    }

    /// Jumps toward one side of a ledge, by up to `meters` more than the body's width. Returns whether
    /// there was room for that.
    pub(super) fn hop(&mut self, ledge: usize, side: f32, meters: f32) -> bool {
        let gait = self.ballistics.gait;
        let ledge = &self.planner.map.ledges[ledge];
        let landing =
            ledge.point_near(self.feet.x + side * (gait.size.x + meters), gait.size.x / 2.0);
        let distance = (landing.x - self.feet.x) * side;
        let seconds = self.ballistics.air_time(gait.jump, 0.0);
        if gait.jump <= 0.0 || distance < gait.size.x / 2.0 || self.could_jump_into_hazard(landing)
        {
            return false;
        }
        let speed = (1.5 * distance / seconds).min(gait.speed);
        let start = LinkTraversal::new(self.feet, side * speed, gait.jump);
        self.state.walker.attempt = None;
        self.start(LinkTraversal {
            landing,
            aim: Some(landing.x),
            timeout: 2.0 * seconds + 1.0,
            ..start
        });
        true
    }

    /// Keeps what the next tick will compare the body with.
    pub(super) fn remember_step(&mut self) {
        let body = self.tick.body;
        let drive = self.step.drive.unwrap_or_default();
        self.state.walker.last_step = Some(LastStep {
            time: self.tick.time,
            feet: body.position,
            velocity: body.velocity,
            footing: body.footing,
            health: health_of(body),
            run: drive.run,
            climb: drive.climb,
            pressed_button: drive.jump > 0.0 || drive.dash != 0.0,
        });
    }
}
