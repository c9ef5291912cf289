//! Tries a link by simulating it with the real mover.

use glam::Vec2;

use super::{ballistics::Ballistics, extent::Extent, ledges::Ledge, traversal::Sensed};
use crate::{
    api::Footing,
    mind::{LegEnd, LinkTraversal},
    movement::{Drive, Met, Motion},
    nav::LinkFailure,
    space::{Collider, Terrain},
};

/// Seconds in one step of the trial that gives a link its path and its cost.
pub(super) const TRIAL_DT: f32 = 1.0 / 60.0;
/// Seconds in one step of the trials that test a link's margin. The two differ, so that a link does
/// not pass both by the luck of where the steps fall.
pub(super) const COARSE_DT: f32 = 1.0 / 30.0;
pub(super) const ODD_DT: f32 = 1.0 / 37.0;
/// Seconds in one step of a trial in which a jump must be cut short on time.
pub(super) const FINE_DT: f32 = 1.0 / 100.0;
/// A landing within this many meters of its target counts as a landing on that target.
pub(super) const LANDING_TOLERANCE: f32 = 0.5;
/// A trial's path gets one point for every so many steps.
const STEPS_PER_PATH_POINT: u32 = 3;

/// What a trial takes place in.
#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    pub terrain: &'a Terrain,
    /// Moving platforms, which rest at their stops for the trial.
    pub platforms: &'a [Collider],
    pub ballistics: &'a Ballistics,
    /// The ledge that the body must land on, if that is known. The trial ends as soon as the body
    /// cannot get there.
    pub target: Option<&'a Ledge>,
}

/// A simulated body on a link. A copy of a trial can go on in another way.
#[derive(Clone)]
pub(super) struct LinkTrial {
    pub traversal: LinkTraversal,
    pub motion: Motion,
    /// Everything that the body has met so far.
    pub met: Met,
    /// Whether the body has asked for more than one speed.
    pub has_steered: bool,
    /// Every place that the feet have come near.
    pub swept: Extent,
    /// Points that the feet passed through, for drawing. Only a trial at [`TRIAL_DT`] keeps them.
    pub path: Vec<Vec2>,
    /// The speed at which the body comes out of a dash, in place of the speed that it asks for.
    pub speed_after_dash: Option<f32>,
    steps: u32,
    dt: f32,
}

impl LinkTrial {
    /// Puts a body at the takeoff of `traversal`, running to the right at `speed`.
    pub fn new(ballistics: &Ballistics, traversal: LinkTraversal, speed: f32, dt: f32) -> Self {
        let gait = &ballistics.gait;
        let takeoff = traversal.takeoff;
        Self {
            motion: Motion {
                velocity: Vec2::X * speed,
                jump: gait.jump,
                movement: gait.movement,
                ..Motion::at_rest(gait.size, takeoff, Footing::Ground)
            },
            traversal,
            met: Met::default(),
            has_steered: false,
            swept: Extent::between(takeoff, takeoff),
            path: if dt == TRIAL_DT { vec![takeoff] } else { Vec::new() },
            speed_after_dash: None,
            steps: 0,
            dt,
        }
    }

    /// Runs to the end of the link, and returns where the body came to stand. Returns `None` if the
    /// body touched a hazard, never stood again, or missed the course's target.
    pub fn finish(&mut self, course: Course) -> Option<Vec2> {
        while self.step(course) {}
        let feet = self.motion.position;
        if self.dt == TRIAL_DT {
            self.path.push(feet);
        }
        let stands = self.motion.footing == Footing::Ground && !self.met.hazard;
        (stands && course.target.is_none_or(|target| target.holds(feet))).then_some(feet)
    }

    /// Runs until the last leg has ended. Returns whether the body got that far.
    pub fn finish_legs(&mut self, course: Course) -> bool {
        while self.traversal.leg().is_some() {
            if !self.step(course) {
                return false;
            }
        }
        true
    }

    /// Takes one step, and returns whether the trial goes on.
    fn step(&mut self, course: Course) -> bool {
        let Motion { position: feet, velocity, footing, .. } = self.motion;
        let body = Sensed {
            feet,
            footing,
            velocity: Some(velocity),
            spare_speed: 0.0,
            landing_shift: 0.0,
        };
        let Some(mut drive) = self.traversal.drive(body, course.ballistics, self.dt) else {
            return false;
        };
        self.has_steered |= drive.run != self.traversal.speed && !self.traversal.is_climb;
        if let Some(speed) = self.speed_after_dash.filter(|_| self.motion.abilities.is_dashing()) {
            drive.run = speed.copysign(velocity.x);
        }
        self.walk(course, drive);

        self.steps += 1;
        if self.dt == TRIAL_DT
            && self.steps.is_multiple_of(STEPS_PER_PATH_POINT)
            && !self.met.portal
        {
            self.path.push(self.motion.position);
        }
        let level_bottom = course.terrain.bounds().map_or(0.0, |(min, _)| min.y);
        let is_stuck = self.motion.position == feet && self.motion.velocity == velocity;
        let has_failed = self.met.hazard
            || self.motion.position.y < level_bottom - self.motion.size.y
            || (is_stuck && self.traversal.progress.level_seconds == 0.0)
            || course.target.is_some_and(|target| self.cannot_reach(target, course.ballistics));
        !has_failed
    }

    fn walk(&mut self, course: Course, drive: Drive) {
        let before = self.motion.velocity.abs();
        self.met.merge(course.terrain.walk_over(
            course.platforms,
            &mut self.motion,
            drive,
            self.dt,
        ));
        let reach =
            (before.element_sum() + drive.run.abs()) * self.dt + self.motion.movement.step_up;
        let feet = self.motion.position;
        self.swept.add(Extent { min: feet - reach, max: feet + reach });
    }

    /// Returns whether the formulas alone show that the body will not get to `target`.
    fn cannot_reach(&self, target: &Ledge, ballistics: &Ballistics) -> bool {
        let Self { traversal, motion, met, .. } = self;
        let later_legs = traversal.legs.iter().skip(traversal.progress.legs_done as usize);
        let mut later_ends = later_legs.map(|leg| leg.end);
        let has_moves_left =
            later_ends.any(|end| !matches!(end, LegEnd::RisesTo(_) | LegEnd::FallsTo(_)));
        let may_be_in_dash = traversal.age <= traversal.progress.resumes_at;
        if motion.footing != Footing::Air || traversal.is_climb || has_moves_left || may_be_in_dash
        {
            return false;
        }

        let Extent { min, max } = target.extent();
        let feet = motion.position;
        if feet.y + ballistics.height_left(motion.velocity.y) < min.y {
            return true;
        }
        // Only something that the body has hit can have left it short.
        (met.wall || met.ceiling) && {
            let speed = traversal.speed.abs().max(motion.velocity.x.abs());
            let seconds = ballistics.time_left(motion.velocity.y, min.y - feet.y) + self.dt;
            (min.x - feet.x).max(feet.x - max.x) > speed * seconds
        }
    }

    /// Returns whether a body that has just landed on `ledge` can stop before it comes to harm.
    pub fn can_stop_on(&self, ledge: &Ledge) -> bool {
        let Motion { position, velocity, movement, .. } = self.motion;
        // A follower brakes by asking for a lower speed, which its acceleration governs.
        let Some(rate) = movement.acceleration else { return true };
        let side = velocity.x.signum();
        let room = (ledge.end(side).x - position.x) * side;
        // The body reacts in the step after it lands.
        let meters = velocity.x * velocity.x / (2.0 * rate) + velocity.x.abs() * self.dt / 2.0;
        meters < room || ledge.is_safe_to_overrun(side)
    }

    /// Returns the likeliest cause of failure, for a trial that did not land where it was meant to.
    pub fn failure(&self) -> LinkFailure {
        match self.met {
            Met { ceiling: true, .. } => LinkFailure::Ceiling,
            Met { hazard: true, .. } => LinkFailure::Hazard,
            Met { wall: true, .. } => LinkFailure::Wall,
            _ => LinkFailure::LandsElsewhere,
        }
    }
}
