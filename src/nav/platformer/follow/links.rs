//! Takes a body to the takeoff of a link, and along that link.

use std::sync::Arc;

use glam::Vec2;

use super::Walker;
use crate::{
    api::{Footing, LinkKind, LinkUnderWay},
    mind::{LinkAttempt, LinkTraversal},
    nav::platformer::{
        goal::{Finish, RouteEnd},
        ledges::LedgePoint,
        link_trial::LANDING_TOLERANCE,
        map_link::MapLink,
        takeoff::ApproachStep,
        traversal::Sensed,
    },
};

/// A body that tries a link again, after it has failed, flies it this many times as fast if it can.
const RETRY_SPEED_FACTOR: f32 = 1.25;
/// A body that is this many meters from a takeoff keeps to that link, as it does in a run-up.
const COMMITTING_DISTANCE: f32 = 0.3;
/// A body that has turned around this many times for one takeoff will never have the right speed there.
/// It goes all the same, so that the link either works or is given up.
const MAX_TURNS: u32 = 8;
/// The game gets this many seconds, besides twice the link's own, to finish the action of a link.
const ACTION_PATIENCE: f32 = 2.0;

impl Walker<'_, '_> {
    /// Returns the link that the body has begun a run-up for. A body that backs away from a takeoff
    /// might otherwise come to prefer another link, and dither between the two.
    pub(super) fn link_of_run_up(&self, from: LedgePoint) -> Option<Arc<MapLink>> {
        let attempt = self.state.walker.attempt.filter(|attempt| attempt.is_running_up)?;
        let mut links = self.planner.map.outgoing(from.ledge).iter();
        links
            .find(|link| link.id == attempt.link && link.least_speed <= self.planner.speed)
            .cloned()
    }

    /// Makes `link` the link that the body is attempting, unless it is already.
    pub(super) fn attempt(&mut self, link: &MapLink, is_fallback: bool) -> &mut LinkAttempt {
        let stop = self.planner.map.ledges[link.to.ledge].stop;
        let boards = stop.map(|stop| (stop.platform, stop.stop));
        let attempt = &mut self.state.walker.attempt;
        attempt.take_if(|attempt| attempt.link != link.id);
        let attempt = attempt.get_or_insert_with(|| LinkAttempt {
            link: link.id,
            kind: link.kind,
            takeoff: link.from.at,
            landing: link.traversal.landing,
            stood_at: self.feet,
            boards,
            is_fallback,
            is_running_up: false,
            turns: 0,
            is_taken: false,
            was_shoved: false,
            planned_apex: link.path.iter().map(|point| point.y).fold(f32::MIN, f32::max),
            apex: self.feet.y,
            planned_speed: link.traversal.speed.abs().min(link.least_speed),
            top_speed: 0.0,
            waited: 0.0,
            platform_rest: 0.0,
            saw_platform_come: false,
        });
        attempt.is_fallback = is_fallback;
        // A new level may have the same link, and its platforms in another order.
        attempt.boards = boards;
        attempt
    }

    /// Takes this tick's step toward the takeoff of a link from a ledge that does not move.
    pub(super) fn approach_link(&mut self, link: &MapLink, is_fallback: bool) {
        let ledges = &self.planner.map.ledges;
        let distance = (link.from.at.x - self.feet.x).abs();
        let boards = self.attempt(link, is_fallback).boards;
        if link.kind == LinkKind::Walk && boards.is_none() {
            // The body goes on at full speed, as long as it could still stop on the next ledge.
            let next = &ledges[link.to.ledge];
            let far_end = next.point_near(next.end(link.traversal.speed).x, 0.1);
            let run = self.approach(next).run_to(far_end.x);
            self.run(run, distance);
            return;
        }

        let is_platform_ready = self.is_platform_ready(link);
        let has_dithered = self.attempt(link, is_fallback).turns >= MAX_TURNS;
        let step = if has_dithered {
            self.approach(&ledges[link.from.ledge]).rush(link)
        } else if self.needs_unplanned_run_up(link) {
            let link = MapLink { needs_run_up: true, ..link.clone() };
            self.approach(&ledges[link.from.ledge]).step(&link)
        } else {
            self.approach(&ledges[link.from.ledge]).step(link)
        };
        self.attempt(link, is_fallback).is_running_up = matches!(step, ApproachStep::RunUp(_))
            || (distance < COMMITTING_DISTANCE && boards.is_none());
        match step {
            ApproachStep::TakeOff if is_platform_ready => self.take_off(link),
            ApproachStep::TakeOff => self.wait_for_platform(link),
            ApproachStep::Run(speed) | ApproachStep::RunUp(speed) => self.run(speed, distance),
            ApproachStep::LineUp(speed) => {
                self.state.is_lining_up = true;
                self.run(speed, distance);
            }
        }

        let run = self.step.drive.map_or(0.0, |drive| drive.run);
        let has_turned = self.state.walker.last_step.is_some_and(|last| last.run * run < 0.0);
        if let Some(attempt) = &mut self.state.walker.attempt {
            attempt.turns = attempt.turns.saturating_add(has_turned.into());
        }
    }

    /// Returns whether the body has been seen to gain speed more slowly than `link` was proved for, and
    /// so should take a run-up that the link does not ask for.
    fn needs_unplanned_run_up(&self, link: &MapLink) -> bool {
        let seen = &self.state.walker.seen;
        let is_slower = seen.acceleration.is_some() || seen.air_acceleration.is_some();
        is_slower && !link.needs_run_up && link.latest_takeoff == link.from.at.x
    }

    /// Starts along `link`, from where the body is.
    pub(super) fn take_off(&mut self, link: &MapLink) {
        let mut traversal = link.traversal_for(&self.ballistics);
        // On a moving platform, the body is not exactly where the link starts.
        if !traversal.is_climb {
            traversal.column += self.feet.x - traversal.takeoff.x;
        }
        traversal.takeoff = self.feet;
        let gait = &self.ballistics.gait;
        // A platform that moves under a body holds it for longer than in the trial.
        if link.kind == LinkKind::Drop && self.planner.map.ledges[link.from.ledge].stop.is_some() {
            traversal.column += gait.size.x.copysign(traversal.speed);
        }
        if gait.is_full_jump(traversal.jump) && traversal.jump > 0.0 {
            traversal.jump = traversal.jump.max(gait.jump);
        }
        if self.has_failed(link.id) && traversal.aim.is_some() && traversal.speed.abs() < gait.speed
        {
            traversal.speed = (traversal.speed * RETRY_SPEED_FACTOR).clamp(-gait.speed, gait.speed);
            // A jump that only just clears its landing is one that has to fit into an opening.
            let is_fitted = traversal.takeoff.y + traversal.jump < traversal.landing.y + 0.2;
            if traversal.jump > 0.0 && !is_fitted && !self.could_jump_into_hazard(traversal.landing)
            {
                traversal.jump = gait.jump;
            }
        }
        if link.action.is_some() {
            traversal.timeout += ACTION_PATIENCE;
            self.step.action.clone_from(&link.action);
        }

        if let Some(attempt) = &mut self.state.walker.attempt {
            attempt.is_running_up = false;
            attempt.is_taken = true;
            attempt.stood_at = self.feet;
            attempt.apex = self.feet.y;
            attempt.top_speed = 0.0;
        }
        self.count_link(link.id);
        self.start(traversal);
    }

    /// Starts a traversal, and takes its first step.
    pub(super) fn start(&mut self, traversal: LinkTraversal) {
        self.state.traversal = Some(traversal);
        self.continue_link(None);
    }

    /// Takes this tick's step along the link that is under way. Returns `false` if there is none, or if
    /// it has just ended.
    pub(super) fn continue_link(&mut self, destination: Option<&RouteEnd>) -> bool {
        let Some(mut traversal) = self.state.traversal.take() else { return false };
        let footing = self.tick.body.footing;
        // A climber stops for a goal that is on its ladder.
        if let Some(RouteEnd { finish: Finish::Ladder { ladder, .. }, .. }) = destination
            && footing == Footing::Ladder
            && ladder.grown(Vec2::splat(0.2)).contains(self.feet)
        {
            self.state.walker.attempt = None;
            return false;
        }

        let attempt = self.state.walker.attempt.filter(|attempt| attempt.is_taken);
        let kind = match attempt {
            Some(attempt) => attempt.kind,
            None if traversal.is_climb => LinkKind::Ladder,
            None => LinkKind::Jump,
        };
        let velocity = self.state.walker.has_velocity.then_some(self.velocity);
        let landing_shift = self.landing_shift(&traversal, velocity.map(|velocity| velocity.y));
        if kind == LinkKind::Action {
            let is_there = footing != Footing::Air
                && self.feet.distance(traversal.landing) < LANDING_TOLERANCE;
            if traversal.age > traversal.timeout || (is_there && traversal.age > 0.0) {
                return false;
            }
            traversal.age += self.tick.dt;
        } else {
            if traversal.is_climb {
                traversal.set_climb_speed(self.ballistics.gait.climb_speed());
            }
            let spare_speed = self.ballistics.gait.speed;
            let body = Sensed { feet: self.feet, footing, velocity, spare_speed, landing_shift };
            let Some(drive) = traversal.drive(body, &self.ballistics, self.tick.dt) else {
                return false;
            };
            self.step.drive = Some(drive);
            self.watch_flight(&traversal);
        }

        self.step.link =
            Some(LinkUnderWay { kind, landing: traversal.landing + Vec2::X * landing_shift });
        self.state.walker.needs_every_tick = true;
        self.state.traversal = Some(traversal);
        true
    }
}
