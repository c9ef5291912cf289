//! Traveling one link. The same controls prove a link and follow it.

use std::{
    fmt,
    sync::{Arc, Mutex, PoisonError},
};

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::ledges::BRINK;
use crate::{
    api::Footing,
    level::{Link, LinkKind, Wall},
    mind::LinkTraversal,
    movement::{Drive, Met, Motion},
    space::{SKIN, Terrain},
};

/// Seconds in a step of a trial flight.
pub(in crate::nav) const TRIAL_DT: f32 = 1.0 / 60.0;
/// No link takes longer, in seconds.
const LONGEST: f32 = 30.0;
/// Seconds within which a body must be under way.
const WIND_UP: f32 = 0.25;
/// A flight's path keeps the end of every so many steps.
const PATH_STEPS: u32 = 3;

/// Why a jump does not work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LinkFailure {
    /// The body's head hits a ceiling.
    Ceiling,
    /// It touches a hazard.
    Hazard,
    /// A wall stops it.
    Wall,
    /// It comes down somewhere else, or nowhere.
    Elsewhere,
    /// The landing is further than it can fly.
    TooFar,
    /// The landing is higher than it can jump.
    TooHigh,
    /// It has no room to stand at one end.
    NoFooting,
}

impl LinkFailure {
    pub(crate) fn text(self) -> &'static str {
        match self {
            Self::Ceiling => "head hits a ceiling",
            Self::Hazard => "a hazard is in the way",
            Self::Wall => "a wall is in the way",
            Self::Elsewhere => "lands somewhere else",
            Self::TooFar => "too far",
            Self::TooHigh => "too high",
            Self::NoFooting => "no room to stand",
        }
    }
}

impl fmt::Display for LinkFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}

impl LinkTraversal {
    pub(in crate::nav) fn new(takeoff: Vec2, speed: f32, jump: f32) -> Self {
        let (landing, patience) = (takeoff, LONGEST);
        Self {
            is_climb: false,
            takeoff,
            landing,
            speed,
            jump,
            climb: 0.0,
            column: takeoff.x,
            age: 0.0,
            patience,
            has_left_ground: false,
        }
    }

    /// The start of `link`, for a body at `feet`.
    pub(in crate::nav) fn along(link: &Link, feet: Vec2) -> Self {
        Self {
            is_climb: link.kind == LinkKind::Ladder,
            landing: link.landing,
            climb: link.climb,
            column: link.column,
            patience: link.cost * 2.0 + 1.0,
            ..Self::new(feet, link.speed, link.jump)
        }
    }

    /// The controls for the next `dt` seconds, or `None` once it is over, wherever that is.
    pub(in crate::nav) fn drive(&mut self, feet: Vec2, footing: Footing, dt: f32) -> Option<Drive> {
        let is_first = self.age == 0.0;
        self.has_left_ground |= footing != Footing::Ground;
        let is_under_way =
            self.has_left_ground || self.age > WIND_UP || feet.distance(self.takeoff) > 2.0 * BRINK;
        if self.age > self.patience || (footing == Footing::Ground && is_under_way) {
            return None;
        }
        self.age += dt;
        let climb = match self.landing.y - feet.y {
            _ if !self.is_climb => {
                if self.has_left_ground {
                    0.0
                } else {
                    self.climb
                }
            }
            left if left.abs() < SKIN / 2.0 => 0.0,
            left => (left / dt).clamp(-self.climb.abs(), self.climb.abs()),
        };
        let jump = if is_first { self.jump } else { 0.0 };
        let across = if climb == 0.0 { self.landing.x } else { self.column } - feet.x;
        let run = if self.is_climb {
            (across / dt).clamp(-self.climb.abs(), self.climb.abs())
        } else {
            self.speed
        };
        Some(Drive { run, jump, climb, ..Drive::default() })
    }
}

/// The trials that have been flown for one body, so that a change of one wall repeats only those near it.
#[derive(Default)]
pub(in crate::nav) struct TrialCache(Mutex<FxHashMap<[u32; 10], LinkTrial>>);

impl TrialCache {
    pub fn fly(&self, terrain: &Terrain, size: Vec2, traversal: LinkTraversal) -> LinkTrial {
        let LinkTraversal {
            is_climb, takeoff, landing, speed, jump, climb, column, patience, ..
        } = traversal;
        let key = [
            is_climb.into(),
            takeoff.x,
            takeoff.y,
            landing.x,
            landing.y,
            speed,
            jump,
            climb,
            column,
            patience,
        ]
        .map(f32::to_bits);
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(key)
            .or_insert_with(|| LinkTrial::new(terrain, size, traversal))
            .clone()
    }

    pub fn forget_near(&mut self, terrain: &Terrain, size: Vec2, wall: &Wall) {
        let (min, max) = (wall.min - size - 2.0, wall.max + size + 2.0);
        // Whether a portal takes a body depends on the room at its exit.
        let is_at_an_exit =
            terrain.level().portals.iter().any(|portal| portal.to.clamp(min, max) == portal.to);
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).retain(|_, flight| {
            !is_at_an_exit && (flight.span.0.cmpgt(max) | flight.span.1.cmplt(min)).any()
        });
    }
}

/// What came of a trial.
#[derive(Clone)]
pub(in crate::nav) struct LinkTrial {
    /// Where it came to stand, unless it never did.
    pub landing: Option<Vec2>,
    pub seconds: f32,
    pub has_left_ground: bool,
    /// All that it met on the way.
    pub met: Met,
    pub path: Arc<[Vec2]>,
    /// The corners of all that its feet came near.
    span: (Vec2, Vec2),
}

impl LinkTrial {
    /// Flies `hop` with the real mover.
    pub fn new(terrain: &Terrain, size: Vec2, mut traversal: LinkTraversal) -> Self {
        let mut motion = Motion {
            size,
            position: traversal.takeoff,
            velocity: Vec2::ZERO,
            footing: Footing::Ground,
            drift: 0.0,
        };
        let bottom = terrain.bounds().map_or(0.0, |(min, _)| min.y) - size.y;
        let (mut met, mut path, mut steps) = (Met::default(), vec![traversal.takeoff], 0);
        let mut span = (traversal.takeoff, traversal.takeoff);
        while let Some(drive) = traversal.drive(motion.position, motion.footing, TRIAL_DT) {
            let before = motion;
            let now = terrain.walk(&mut motion, drive, TRIAL_DT);
            (met.wall, met.ceiling) = (met.wall || now.wall, met.ceiling || now.ceiling);
            (met.hazard, met.portal) = (met.hazard || now.hazard, met.portal || now.portal);
            steps += 1;
            let stride = (drive.run.abs() + before.velocity.y.abs()) * TRIAL_DT;
            span = (span.0.min(motion.position - stride), span.1.max(motion.position + stride));
            if steps % PATH_STEPS == 0 && !met.portal {
                path.push(motion.position);
            }
            if met.hazard || motion.position.y < bottom || motion == before {
                break;
            }
        }
        path.push(motion.position);
        let landing = (motion.footing == Footing::Ground && !met.hazard).then_some(motion.position);
        Self {
            landing,
            seconds: steps as f32 * TRIAL_DT,
            has_left_ground: traversal.has_left_ground,
            met,
            path: path.into(),
            span,
        }
    }

    /// Why it did not land where it was meant to.
    pub fn miss(&self) -> LinkFailure {
        match self.met {
            Met { ceiling: true, .. } => LinkFailure::Ceiling,
            Met { hazard: true, .. } => LinkFailure::Hazard,
            Met { wall: true, .. } => LinkFailure::Wall,
            _ => LinkFailure::Elsewhere,
        }
    }
}
