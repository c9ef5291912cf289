//! Following a route from above, or in flight.
//!
//! A mind keeps the next few corners of its way, and cuts each as soon as it can. It asks for a new way
//! only when the goal has moved off or it has been knocked out of sight of the old.

use std::sync::Arc;

use glam::Vec2;

use super::{
    GridSearch,
    clearance::{THREAD, ends},
    requests::PathRequest,
};
use crate::{
    api::Body,
    level::{Link, LinkKind},
    mind::{GridPath, PathCorner},
    nav::{ClearanceGrid, NoRoute},
    space::{ColliderKind, Terrain},
};

/// The share of a ball's width that is the largest square in it.
const SQUARE_IN_BALL: f32 = 0.7;
/// A way is kept until its goal has moved by this many meters, or by this share of how far off it is.
const SLACK: f32 = 0.75;
const SLACK_SHARE: f32 = 0.15;
/// Seconds of standing still after which it asks for a new way.
const PATIENCE: f32 = 0.7;
/// Corners that it may cut in one tick.
const MAX_CUTS: usize = 4;

/// One body that wants to be somewhere.
#[derive(Clone, Copy)]
pub struct PathQuery<'a> {
    pub terrain: &'a Terrain,
    pub body: &'a Body,
    /// For its center.
    pub goal: Vec2,
}

/// What to do in this tick.
#[derive(Default)]
pub(crate) struct FollowStep {
    /// The place to make for, and the share of its speed to have when it gets there.
    pub mark: Option<(Vec2, f32)>,
    pub wish: Option<PathRequest>,
}

impl FollowStep {
    /// With `grip` meters a second squared to brake with, it slows for a turn in time.
    pub fn velocity(&self, body: &Body, grip: Option<f32>, dt: f32) -> Vec2 {
        let Some((mark, share)) = self.mark else { return Vec2::ZERO };
        let distance = body.center().distance(mark);
        let most = grip
            .map_or(distance / dt, |grip| ((body.speed * share).powi(2) + grip * distance).sqrt());
        crate::steer::toward(body.center(), mark, body.speed.min(most))
    }
}

impl PathQuery<'_> {
    /// Whether it would do well to go straight from one place to another.
    fn is_shortcut(&self, from: Vec2, to: Vec2) -> bool {
        self.terrain
            .is_clear(self.body.size, from, to, |kind| kind.blocks() || kind == ColliderKind::Area)
    }

    /// Whether it would get there. A ball slides off a corner that it only brushes.
    fn can_reach(&self, to: Vec2) -> bool {
        let size = self.body.size * if self.terrain.has_gravity() { 0.99 } else { SQUARE_IN_BALL };
        self.terrain.is_clear(size, self.body.center(), to, |kind| kind == ColliderKind::Solid)
    }

    /// Whether nothing is on the straight line. One at the goal may be smaller, so the line ends at its touch.
    pub(crate) fn is_open(&self) -> bool {
        let (here, size) = (self.body.center(), self.body.size);
        let slim = size * SQUARE_IN_BALL;
        let [start, end] = [
            here.move_towards(self.goal, size.x / 2.0),
            self.goal.move_towards(here, size.x / 2.0),
        ];
        let is_near = here.distance(self.goal) <= size.x
            && self.terrain.is_clear(THREAD, here, self.goal, |kind| kind == ColliderKind::Solid);
        self.terrain.ray(here, self.goal).is_none()
            && (is_near
                || (self.is_shortcut(start, end)
                    && self.terrain.is_clear(slim, here, start, ColliderKind::blocks)))
    }

    /// Whether the straight line is the best way.
    pub(crate) fn is_direct(&self) -> bool {
        let (here, portals) = (self.body.center(), self.terrain.level().portals.iter());
        let gaps = portals
            .map(|portal| ends(self.terrain, portal, self.body.size))
            .map(|[door, exit]| Vec2::new(here.distance(door), exit.distance(self.goal)));
        let by_portal = gaps.fold(Vec2::INFINITY, Vec2::min).element_sum();
        here.distance(self.goal) <= by_portal && self.is_open()
    }

    /// Goes on along `way`. A wish is granted after the tick, and until then the old way serves.
    pub(crate) fn follow(
        &self,
        clearance: &ClearanceGrid,
        way: &mut GridPath,
        dt: f32,
    ) -> Result<FollowStep, NoRoute> {
        let (body, here) = (self.body, self.body.center());
        self.pass_corners(way, dt);
        let (left, drift) = (way.corners_left(), way.goal.distance(self.goal));
        let mark = match left {
            [] => Some((self.goal, 0.0)).filter(|_| way.is_whole && drift < SLACK),
            [corner, rest @ ..] => {
                let next = rest.first().map_or(self.goal, |next| next.at);
                let straightness = (corner.at - here)
                    .normalize_or_zero()
                    .dot((next - corner.at).normalize_or_zero());
                Some((
                    corner.at,
                    if corner.exit.is_some() {
                        0.5
                    } else {
                        straightness.max(0.0).powi(2).max(0.2)
                    },
                ))
            }
        };
        let is_lost = mark.is_none_or(|(mark, _)| !left.is_empty() && !self.can_reach(mark));
        let has_moved = drift > SLACK.max(SLACK_SHARE * here.distance(self.goal));
        way.stalled = if body.velocity.length() < 0.05 * body.speed && !left.is_empty() {
            way.stalled + dt
        } else {
            0.0
        };
        if way.is_too_far && !has_moved && !way.is_stale {
            return Err(NoRoute::TooFar);
        }
        if !(is_lost || has_moved || way.is_stale || way.stalled > PATIENCE) {
            return Ok(FollowStep { mark, wish: None });
        }
        let ends = clearance
            .join(self.terrain, here, self.goal)
            .inspect_err(|_| *way = GridPath::default())?;
        way.waited = way.waited.saturating_add(1);
        Ok(FollowStep {
            mark,
            wish: Some(PathRequest { size: body.size, ends, goal: self.goal, waited: way.waited }),
        })
    }

    fn pass_corners(&self, way: &mut GridPath, dt: f32) {
        let (here, size) = (self.body.center(), self.body.size);
        let near = (0.3 * size.min_element()).max(self.body.velocity.length() * dt / 2.0);
        for _ in 0..MAX_CUTS {
            let is_passed = match way.corners_left() {
                [] => false,
                [PathCorner { at, exit: Some(exit) }, ..] => {
                    here.distance(*exit) < here.distance(*at)
                }
                // A door takes only a body that enters it.
                [corner, PathCorner { at: door, exit: Some(_) }, ..] => {
                    here.distance(corner.at) < 0.01
                        || (self.can_reach(*door)
                            && here.distance(*door) < corner.at.distance(*door) + near
                            && self.terrain.is_clear(size, here, here, |kind| {
                                matches!(kind, ColliderKind::Portal(_))
                            }))
                }
                [corner] => here.distance(corner.at) < near,
                [corner, next, ..] => {
                    self.is_shortcut(here, next.at)
                        || (here.distance(corner.at) < near && self.can_reach(next.at))
                }
            };
            if !is_passed {
                return;
            }
            way.passed += 1;
        }
    }

    /// The whole route, by a search of its own, with every corner cut that can be.
    pub fn steps(
        &self,
        clearance: &ClearanceGrid,
        search: &mut GridSearch,
    ) -> Result<Vec<Link>, NoRoute> {
        search.work = 0;
        if self.is_direct() {
            return Ok(self.along(&[]));
        }
        let ends = clearance.join(self.terrain, self.body.center(), self.goal)?;
        if !clearance.is_beside(ends[1], self.goal) {
            return Err(NoRoute::NoFooting);
        }
        clearance.find(search, ends)?;
        search.work += 8 * search.path.len();
        Ok(self.along(&clearance.corners(self.terrain, &search.path)))
    }

    /// The steps past these corners to the goal, between the body's positions.
    pub(crate) fn along(&self, corners: &[PathCorner]) -> Vec<Link> {
        let (mut steps, mut at, lift) = (Vec::new(), self.body.center(), self.body.center_offset);
        let goal = PathCorner { at: self.goal, exit: None };
        for (index, corner) in corners.iter().chain([&goal]).enumerate() {
            let next = (index < corners.len()).then(|| corners.get(index + 1).unwrap_or(&goal));
            let is_cut =
                corner.exit.is_none() && next.is_some_and(|next| self.is_shortcut(at, next.at));
            if is_cut || (corner.at == at && corner.exit.is_none()) {
                continue;
            }
            let (takeoff, landing) = (at - lift, corner.exit.unwrap_or(corner.at) - lift);
            let (kind, path): (_, Arc<[Vec2]>) = match corner.exit {
                Some(_) => (LinkKind::Portal, Arc::new([takeoff, corner.at - lift, landing])),
                None => (LinkKind::Walk, Arc::new([])),
            };
            let (speed, cost) =
                (self.body.speed, at.distance(corner.at) / self.body.speed.max(1e-6));
            steps.push(Link {
                from: 0,
                to: 0,
                kind,
                cost,
                takeoff,
                landing,
                speed,
                jump: 0.0,
                climb: 0.0,
                column: takeoff.x,
                path,
            });
            at = landing + lift;
        }
        steps
    }
}
