//! Steers a body along a grid path, one tick at a time.
//!
//! An enemy keeps the next few waypoints of its path in its mind. On each tick it does three
//! things:
//! 1. Pass every waypoint that it has reached or can go straight past.
//! 2. Aim at the next waypoint, slowing for a sharp turn.
//! 3. Request a new path if the goal has moved far, the level has changed, the body is stuck, or
//!    the body has been knocked out of reach of the path.
//!
//! Requests are served after the tick, in `nav/requests.rs`. Until then the old path is followed.

use glam::{IVec2, Vec2};

use super::{clearance::ClearanceGrid, query::PathQuery};
use crate::{
    api::Body,
    mind::{GridPath, PathCorner},
    nav::NoRoute,
    space::{ColliderKind, SQUARE_IN_CIRCLE},
    steer,
};

/// A path is kept until its goal has moved by this many meters, and also by
/// [`GOAL_TOLERANCE_FRACTION`] of the distance to the goal.
const GOAL_TOLERANCE: f32 = 0.75;
const GOAL_TOLERANCE_FRACTION: f32 = 0.15;
/// A body that stands still for more than this many seconds requests a new path.
const MAX_STALL_SECONDS: f32 = 0.7;
/// The most waypoints that a body passes in one tick.
const MAX_WAYPOINTS_PER_TICK: usize = 4;

/// One enemy's request for a path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathRequest {
    pub(in crate::nav) size: Vec2,
    pub(in crate::nav) start_cell: IVec2,
    pub(in crate::nav) goal_cell: IVec2,
    pub(in crate::nav) goal: Vec2,
    /// How many times the enemy has asked since it last got a path.
    pub(in crate::nav) times_asked: u32,
}

/// What a body that follows a path should do in this tick.
#[derive(Default)]
pub(crate) struct FollowStep {
    /// The point to steer toward, and the fraction of the body's speed to have on arriving there.
    /// It is `None` while the body waits for a path.
    pub target: Option<(Vec2, f32)>,
    /// The new path to ask for, if one is needed.
    pub request: Option<PathRequest>,
}

impl FollowStep {
    /// Returns the velocity toward the target.
    ///
    /// A body that can brake at `deceleration` meters a second squared slows in time for the turn
    /// there. A body with no such limit goes at full speed, but does not overshoot within `dt`
    /// seconds.
    pub fn velocity(&self, body: &Body, deceleration: Option<f32>, dt: f32) -> Vec2 {
        let Some((target, arrival_fraction)) = self.target else { return Vec2::ZERO };
        let distance = body.center().distance(target);
        let max_speed = match deceleration {
            Some(deceleration) => {
                ((body.speed * arrival_fraction).powi(2) + deceleration * distance).sqrt()
            }
            None => distance / dt,
        };
        steer::toward(body.center(), target, body.speed.min(max_speed))
    }
}

impl PathQuery<'_> {
    /// Advances the body's progress along `path` by one tick, and returns what the body should do.
    pub(crate) fn follow(
        &self,
        clearance: &ClearanceGrid,
        path: &mut GridPath,
        dt: f32,
    ) -> Result<FollowStep, NoRoute> {
        let body = self.body;
        let center = body.center();
        self.pass_waypoints(path, dt);

        let has_waypoints = !path.corners_left().is_empty();
        let goal_shift = path.goal.distance(self.goal);
        let target = self.steering_target(path, goal_shift);
        let is_off_path = target.is_none_or(|(point, _)| has_waypoints && !self.can_reach(point));
        let has_goal_moved =
            goal_shift > GOAL_TOLERANCE.max(GOAL_TOLERANCE_FRACTION * center.distance(self.goal));
        let is_standing_still = body.velocity.length() < 0.05 * body.speed;
        path.stalled_seconds =
            if is_standing_still && has_waypoints { path.stalled_seconds + dt } else { 0.0 };

        // A search that gave up is not repeated until something changes.
        if path.is_too_far && !has_goal_moved && !path.is_stale {
            return Err(NoRoute::SearchGaveUp);
        }
        let needs_new_path = is_off_path
            || has_goal_moved
            || path.is_stale
            || path.stalled_seconds > MAX_STALL_SECONDS;
        if !needs_new_path {
            return Ok(FollowStep { target, request: None });
        }

        let [start_cell, goal_cell] =
            match clearance.connected_cells(self.terrain, center, self.goal) {
                Ok(cells) => cells,
                Err(reason) => {
                    *path = GridPath::default();
                    return Err(reason);
                }
            };
        path.request_count = path.request_count.saturating_add(1);
        let request = PathRequest {
            size: body.size,
            start_cell,
            goal_cell,
            goal: self.goal,
            times_asked: path.request_count,
        };
        Ok(FollowStep { target, request: Some(request) })
    }

    /// Returns the point to steer toward and the fraction of full speed to have there, or `None` if
    /// the path has run out before the goal. The goal has moved `goal_shift` meters since the path
    /// was made.
    fn steering_target(&self, path: &GridPath, goal_shift: f32) -> Option<(Vec2, f32)> {
        let [waypoint, later @ ..] = path.corners_left() else {
            let ends_at_goal = path.reaches_goal && goal_shift < GOAL_TOLERANCE;
            return ends_at_goal.then_some((self.goal, 0.0));
        };
        if waypoint.exit.is_some() {
            return Some((waypoint.at, 0.5));
        }
        let next = later.first().map_or(self.goal, |next| next.at);
        let direction_in = (waypoint.at - self.body.center()).normalize_or_zero();
        let direction_out = (next - waypoint.at).normalize_or_zero();
        let straightness = direction_in.dot(direction_out);
        Some((waypoint.at, straightness.max(0.0).powi(2).max(0.2)))
    }

    /// Returns whether the body would get to `point` by going straight. The test uses a smaller
    /// box, because from above a body is a ball, which slides off a corner that it only brushes.
    fn can_reach(&self, point: Vec2) -> bool {
        let scale = if self.terrain.has_gravity() { 0.99 } else { SQUARE_IN_CIRCLE };
        let size = self.body.size * scale;
        self.terrain.is_clear(size, self.body.center(), point, |kind| kind == ColliderKind::Solid)
    }

    fn pass_waypoints(&self, path: &mut GridPath, dt: f32) {
        let Body { size, velocity, .. } = *self.body;
        let arrival_radius = (0.3 * size.min_element()).max(velocity.length() * dt / 2.0);
        for _ in 0..MAX_WAYPOINTS_PER_TICK {
            if !self.can_pass_first(path.corners_left(), arrival_radius) {
                return;
            }
            path.corners_passed += 1;
        }
    }

    /// Returns whether the body is done with the first of `waypoints`.
    fn can_pass_first(&self, waypoints: &[PathCorner], arrival_radius: f32) -> bool {
        let center = self.body.center();
        match waypoints {
            [] => false,
            // A portal is passed once the body has come out at the other end.
            [PathCorner { at: door, exit: Some(exit) }, ..] => {
                center.distance(*exit) < center.distance(*door)
            }
            // A portal takes only a body that enters it, so a body that is in a door must step out
            // first.
            [waypoint, PathCorner { at: door, exit: Some(_) }, ..] => {
                let is_portal = |kind| matches!(kind, ColliderKind::Portal(_));
                center.distance(waypoint.at) < 0.01
                    || (self.can_reach(*door)
                        && center.distance(*door) < waypoint.at.distance(*door) + arrival_radius
                        && self.terrain.is_clear(self.body.size, center, center, is_portal))
            }
            [waypoint] => center.distance(waypoint.at) < arrival_radius,
            [waypoint, next, ..] => {
                self.is_shortcut(center, next.at)
                    || (center.distance(waypoint.at) < arrival_radius && self.can_reach(next.at))
            }
        }
    }
}
