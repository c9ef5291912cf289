//! Moves thousands of balls among walls, many times faster than a general physics engine can.
//!
//! The solver remembers nothing from one tick to the next, so a keyframe holds none of it. [`CrowdSolver::step`] runs
//! the stages of a tick:
//!
//! 1. `broad_phase` finds the pairs of balls that may touch, with the help of `grid`.
//! 2. `substeps` cuts the tick into a few parts. In each, `bounces` turns the balls that collide, `contacts` keeps
//!    the others apart, and `sliding` moves each ball as far as `walls` lets it.
//! 3. `speed_limits` takes away the speed that came only from undoing an overlap.
//!
//! `ball` has the types that the stages share, and `buckets` is the sort that several of them use.
//!
//! Recordings replay through this code. So a change to any result needs a stored setting that keeps the old one.

mod ball;
mod bounces;
mod broad_phase;
mod buckets;
mod contacts;
mod grid;
mod sliding;
mod speed_limits;
mod substeps;
mod walls;

use ball::BallMotion;
pub(super) use ball::{CrowdBall, RESTITUTION};
use bounces::BounceQueue;
use broad_phase::CrowdBroadPhase;
use contacts::ContactList;
pub(super) use sliding::WALL_TOUCH_METERS;
use sliding::WallSlide;
use speed_limits::SpeedLimits;
pub(super) use walls::WallIndex;

/// The lists that a step works in, which are kept only to spare their allocation.
#[derive(Default)]
pub(super) struct CrowdSolver {
    broad_phase: CrowdBroadPhase,
    contacts: ContactList,
    bounces: BounceQueue,
    speed_limits: SpeedLimits,
    motions: Vec<BallMotion>,
    /// How many meters each ball can move before it has to look for walls.
    clearances: Vec<f32>,
}

impl CrowdSolver {
    /// Moves `balls` for a tick of `seconds`. Returns the indices of the pairs that bounced, each with the lower first.
    pub fn step(
        &mut self,
        balls: &mut [CrowdBall],
        walls: &WallIndex,
        seconds: f32,
    ) -> Vec<[usize; 2]> {
        let substeps = substeps::count(balls, seconds);
        let substep_seconds = seconds / substeps as f32;
        self.motions.clear();
        self.motions.extend(balls.iter().map(|ball| BallMotion {
            position: ball.position,
            travel: ball.velocity * substep_seconds,
        }));
        self.clearances.clear();
        self.clearances.resize(balls.len(), if walls.is_empty() { f32::INFINITY } else { 0.0 });

        let pairs = self.broad_phase.find_pairs(balls, seconds);
        self.contacts.fill(pairs, balls, &mut self.motions);
        self.bounces.predict(
            self.contacts.as_slice(),
            balls,
            &self.motions,
            substeps,
            substep_seconds,
        );
        self.speed_limits.fill(&self.motions, self.bounces.due(), &self.contacts, substep_seconds);

        let mut bounced = Vec::new();
        for _ in 0..substeps {
            self.bounces.carry_out(&mut self.motions, &mut bounced);
            self.contacts.separate(&mut self.motions);
            self.move_balls(balls, walls, substep_seconds);
        }

        self.speed_limits.apply(&mut self.motions);
        for (ball, motion) in balls.iter_mut().zip(&self.motions) {
            ball.position = motion.position;
            ball.velocity = motion.travel / substep_seconds;
        }
        bounced
    }

    /// Moves each ball by its travel, unless a wall is in the way.
    fn move_balls(&mut self, balls: &mut [CrowdBall], walls: &WallIndex, substep_seconds: f32) {
        for ((ball, motion), clearance) in
            balls.iter_mut().zip(&mut self.motions).zip(&mut self.clearances)
        {
            // This is no less than the travel's length, and needs no square root.
            *clearance -= motion.travel.abs().element_sum();
            if *clearance > 0.0 {
                motion.position += motion.travel;
            } else {
                *clearance = WallSlide { ball, motion, walls, substep_seconds }.run();
            }
        }
    }
}
