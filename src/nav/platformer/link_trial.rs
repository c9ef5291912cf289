//! Tries a link by simulating it with the real mover, and caches the results.

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::gait::Gait;
use crate::{
    api::Footing,
    level::{Link, Wall},
    mind::LinkTraversal,
    movement::{Drive, Met, Motion},
    nav::LinkFailure,
    space::Terrain,
};

/// Seconds in one step of a trial.
pub(super) const TRIAL_DT: f32 = 1.0 / 60.0;
/// A landing within this many meters of its target counts as a landing on that target.
pub(super) const LANDING_TOLERANCE: f32 = 0.5;
/// A trial's path gets one point for every so many steps.
const STEPS_PER_PATH_POINT: u32 = 3;

/// The result of simulating one traversal.
#[derive(Clone)]
pub(super) struct LinkTrial {
    /// Where the body came to stand. It is `None` if the body never did, or if it touched a hazard.
    pub landing: Option<Vec2>,
    pub seconds: f32,
    pub has_left_ground: bool,
    /// Everything that the body met along the way.
    pub met: Met,
    /// Points that the feet passed through, for drawing.
    pub path: Arc<[Vec2]>,
    /// The corners of a box around every place that the feet came near.
    swept_min: Vec2,
    swept_max: Vec2,
}

impl LinkTrial {
    /// Simulates `traversal` for a body of `size` that starts at rest at the takeoff. The trial
    /// ends when the traversal does, or when the body touches a hazard, falls out of the level or
    /// gets stuck.
    pub fn run(terrain: &Terrain, size: Vec2, mut traversal: LinkTraversal) -> Self {
        let takeoff = traversal.takeoff;
        let level_bottom = terrain.bounds().map_or(0.0, |(min, _)| min.y) - size.y;
        let mut motion = Motion::at_rest(size, takeoff, Footing::Ground);
        let mut met = Met::default();
        let mut path = vec![takeoff];
        let mut steps = 0;
        let mut swept_min = takeoff;
        let mut swept_max = takeoff;

        while let Some(drive) = traversal.drive(motion.position, motion.footing, TRIAL_DT) {
            let before = motion;
            met.merge(terrain.walk(&mut motion, drive, TRIAL_DT));
            steps += 1;

            let step_length = (drive.run.abs() + before.velocity.y.abs()) * TRIAL_DT;
            swept_min = swept_min.min(motion.position - step_length);
            swept_max = swept_max.max(motion.position + step_length);
            if steps % STEPS_PER_PATH_POINT == 0 && !met.portal {
                path.push(motion.position);
            }
            if met.hazard || motion.position.y < level_bottom || motion == before {
                break;
            }
        }
        path.push(motion.position);

        let has_landed = motion.footing == Footing::Ground && !met.hazard;
        Self {
            landing: has_landed.then_some(motion.position),
            seconds: steps as f32 * TRIAL_DT,
            has_left_ground: traversal.has_left_ground,
            met,
            path: path.into(),
            swept_min,
            swept_max,
        }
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

/// Simulates a finished link, and checks that the body reaches the link's landing in time.
pub(super) fn check_link(terrain: &Terrain, gait: Gait, link: &Link) -> Result<(), LinkFailure> {
    if link.is_ledge_walk() {
        return check_ledge_walk(terrain, gait, link);
    }
    let trial = LinkTrial::run(terrain, gait.size, LinkTraversal::for_link(link, link.takeoff));
    let arrives = trial.landing.is_some_and(|feet| feet.distance(link.landing) < LANDING_TOLERANCE);
    let is_late = trial.seconds > link.cost + TRIAL_DT;
    if arrives && !is_late { Ok(()) } else { Err(trial.failure()) }
}

fn check_ledge_walk(terrain: &Terrain, gait: Gait, link: &Link) -> Result<(), LinkFailure> {
    let mut motion = terrain.place(gait.size, link.takeoff);
    // The mover splits a long step into short strides, so a long walk can use longer steps.
    let dt = TRIAL_DT.max(link.cost / 1000.0);
    for _ in 0..=(link.cost / dt * 1.01).ceil() as u64 {
        let run = gait.run_speed_for(link.landing.x - motion.position.x, dt);
        let met = terrain.walk(&mut motion, Drive { run, ..Drive::default() }, dt);
        if met.hazard {
            return Err(LinkFailure::Hazard);
        }
    }
    let arrives = motion.footing == Footing::Ground && motion.position.distance(link.landing) < 0.1;
    if arrives { Ok(()) } else { Err(LinkFailure::LandsElsewhere) }
}

impl Link {
    /// Returns whether the link is a walk along one ledge. Every other link has the path of its
    /// trial, even a walk from one ledge onto the next.
    pub(super) fn is_ledge_walk(&self) -> bool {
        self.path.is_empty()
    }
}

/// The bits of every number in a traversal that can affect its trial.
type TrialKey = [u32; 10];

fn trial_key(traversal: &LinkTraversal) -> TrialKey {
    let numbers = [
        traversal.is_climb.into(),
        traversal.takeoff.x,
        traversal.takeoff.y,
        traversal.landing.x,
        traversal.landing.y,
        traversal.speed,
        traversal.jump,
        traversal.climb,
        traversal.column,
        traversal.timeout,
    ];
    numbers.map(f32::to_bits)
}

/// The trials that have been run for one gait. After a wall changes, only the trials near it run
/// again.
#[derive(Default)]
pub(in crate::nav) struct TrialCache(Mutex<FxHashMap<TrialKey, LinkTrial>>);

impl TrialCache {
    pub(super) fn get_or_run(
        &self,
        terrain: &Terrain,
        size: Vec2,
        traversal: LinkTraversal,
    ) -> LinkTrial {
        let mut trials = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = trials.entry(trial_key(&traversal));
        entry.or_insert_with(|| LinkTrial::run(terrain, size, traversal)).clone()
    }

    /// Forgets the trials of a body of `size` that adding or removing `wall` could change.
    pub fn forget_near(&mut self, terrain: &Terrain, size: Vec2, wall: &Wall) {
        let min = wall.min - size - 2.0;
        let max = wall.max + size + 2.0;
        let trials = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);

        // Whether a portal takes a body depends on the room at its exit, however far away its door
        // is.
        let is_near_portal_exit =
            terrain.level().portals.iter().any(|portal| portal.to.clamp(min, max) == portal.to);
        if is_near_portal_exit {
            trials.clear();
        } else {
            trials
                .retain(|_, trial| (trial.swept_min.cmpgt(max) | trial.swept_max.cmplt(min)).any());
        }
    }
}
