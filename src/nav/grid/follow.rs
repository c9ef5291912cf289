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

use super::{
    clearance::ClearanceGrid,
    escape::{DANGER_METERS, map_center},
    query::PathQuery,
};
use crate::{
    api::Body,
    math::Squared,
    mind::{Destination, GridPath, PathCorner},
    nav::NoRoute,
    space::{ColliderKind, SQUARE_IN_CIRCLE, distance_to_segment},
    steer,
};

/// A path is kept until its goal has moved by this many meters, and also by
/// [`GOAL_TOLERANCE_FRACTION`] of the distance to the goal.
const GOAL_TOLERANCE: f32 = 0.75;
const GOAL_TOLERANCE_FRACTION: f32 = 0.15;
/// A body that stands still for more than this many seconds requests a new path.
const MAX_STALL_SECONDS: f32 = 0.7;
/// A body that has waited this many seconds for a long search says so.
const MAX_SEARCH_SECONDS: f32 = 3.0;
/// A body asks for the next part of a long route this many seconds before it needs it.
const ASK_AHEAD_SECONDS: f32 = 0.25;
/// The most waypoints that a body passes in one tick.
const MAX_WAYPOINTS_PER_TICK: usize = 4;
/// A fleeing body takes no shortcut that leaves it less than this share of its distance from the threat.
const KEPT_DISTANCE_SHARE: f32 = 0.95;

/// What a path is wanted for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    /// To go to the goal.
    Reach,
    /// To go as near as possible to a goal that cannot be reached.
    Approach,
    /// To go away from the goal, which the body touches from this many meters.
    Escape(f32),
    /// To answer a script that has asked about the route. The mind gets no path.
    Measure,
}

/// One enemy's request for a path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathRequest {
    pub purpose: Purpose,
    pub(in crate::nav) size: Vec2,
    pub(in crate::nav) start_cell: IVec2,
    pub(in crate::nav) goal_cell: IVec2,
    pub(in crate::nav) goal: Vec2,
    /// How many times the enemy has asked since it was last served.
    pub(in crate::nav) times_asked: u32,
    /// Whether the enemy's last request turned out to need a long search.
    pub(in crate::nav) was_too_far: bool,
}

impl PathRequest {
    /// Returns a key that is the same for requests that can share their work.
    pub(in crate::nav) fn group_key(&self) -> impl Ord + use<> {
        let size_bits = ClearanceGrid::rounded_size(self.size).to_array().map(f32::to_bits);
        let (purpose, map) = match self.purpose {
            Purpose::Reach => (0, None),
            Purpose::Approach => (1, None),
            Purpose::Escape(touch) => {
                (2, Some((map_center(self.start_cell).to_array(), touch.to_bits())))
            }
            Purpose::Measure => (3, None),
        };
        (size_bits, self.goal_cell.to_array(), purpose, map)
    }
}

/// What a body that follows a path should do in this tick.
#[derive(Default)]
pub(crate) struct FollowStep {
    /// The point to steer toward, and the fraction of the body's speed to have on arriving there.
    /// It is `None` while the body waits for a path.
    pub target: Option<(Vec2, f32)>,
    /// Whether that point is a portal's door.
    pub enters_portal: bool,
    /// The place that the route ends at.
    pub end: Vec2,
    /// The length of the route from the body to that place.
    pub meters_left: f32,
    /// Why the route does not end at the goal, if it does not.
    pub no_route: Option<NoRoute>,
    /// The new path to ask for, if one is needed.
    pub request: Option<PathRequest>,
}

impl FollowStep {
    /// Returns the step of a body that goes straight to `end`.
    pub fn straight(body: &Body, end: Vec2) -> Self {
        let meters_left = body.center().distance(end);
        Self { target: Some((end, 0.0)), end, meters_left, ..Self::default() }
    }

    /// Returns the velocity toward the target.
    ///
    /// A body that can brake at `deceleration` meters a second squared slows in time for the turn
    /// there. A body with no such limit goes at full speed. Neither overshoots the end of its route
    /// within `dt` seconds.
    pub fn velocity(&self, body: &Body, deceleration: Option<f32>, dt: f32) -> Vec2 {
        let Some((target, arrival_fraction)) = self.target else { return Vec2::ZERO };
        let distance = body.center().distance(target);
        let max_speed = match deceleration {
            Some(deceleration) => {
                let braking = (body.speed * arrival_fraction).squared() + deceleration * distance;
                braking.sqrt().min(self.meters_left / dt)
            }
            None => distance / dt,
        };
        steer::toward(body.center(), target, body.speed.min(max_speed))
    }
}

/// Returns whether other bodies turned or stopped the body in its last step.
fn is_crowded(path: &GridPath) -> bool {
    path.follower.as_ref().is_some_and(|follower| follower.is_crowded || follower.has_arrived)
}

impl PathQuery<'_> {
    /// Advances the body's progress along `path` by one tick, and returns what the body should do to
    /// get to the goal, or else as near to it as it can.
    pub(crate) fn follow(
        &self,
        clearance: &ClearanceGrid,
        path: &mut GridPath,
        dt: f32,
    ) -> FollowStep {
        let center = self.body.center();
        let connect = || clearance.connected_cells(self.terrain, center, self.goal);
        // A goal that was out of reach is checked in every tick, which takes no search.
        let checked = matches!(path.destination, Destination::Nearest(_)).then(connect);
        if matches!(checked, Some(Ok(_))) || matches!(path.destination, Destination::Refuge(_)) {
            path.clear_route();
        }

        let (mut step, needs_new_path) = self.advance(path, dt);
        let has_waited_long = step.target.is_none() && path.stalled_seconds > MAX_SEARCH_SECONDS;
        step.no_route =
            checked.and_then(Result::err).or(has_waited_long.then_some(NoRoute::Searching));
        if !needs_new_path {
            return step;
        }
        match checked.unwrap_or_else(connect) {
            Ok(cells) => step.request = Some(self.request(Purpose::Reach, cells, path)),
            Err(reason) => {
                if path.destination == Destination::Goal {
                    path.clear_route();
                    step.target = None;
                }
                step.no_route = Some(reason);
                let goal_cell = clearance.cell_at(clearance.clamp_to_grid(self.goal));
                step.request =
                    clearance.nearest_open_cell(self.terrain, center).map(|start_cell| {
                        self.request(Purpose::Approach, [start_cell, goal_cell], path)
                    });
            }
        }
        step
    }

    /// Does the same as [`follow`](Self::follow) for a body that flees from the query's goal, which it
    /// touches from `touch_meters`.
    pub(crate) fn escape(
        &self,
        clearance: &ClearanceGrid,
        path: &mut GridPath,
        touch_meters: f32,
        dt: f32,
    ) -> FollowStep {
        if !matches!(path.destination, Destination::Refuge(_)) {
            path.clear_route();
        }
        let (mut step, needs_new_path) = self.advance(path, dt);
        if needs_new_path {
            match clearance.cell_for(self.terrain, self.body.center()) {
                Some(start_cell) => {
                    let cells = [start_cell, clearance.cell_at(self.goal)];
                    step.request = Some(self.request(Purpose::Escape(touch_meters), cells, path));
                }
                None => step.no_route = Some(NoRoute::Blocked),
            }
        }

        // A body that is in danger does not stand and wait for its path.
        let center = self.body.center();
        if step.target.is_none() && center.distance(self.goal) < DANGER_METERS {
            let away = center + (center - self.goal).normalize_or_zero() * self.body.speed / 2.0;
            if self.is_shortcut(center, away) {
                step =
                    FollowStep { request: step.request, ..FollowStep::straight(self.body, away) };
            }
        }
        step
    }

    fn request(&self, purpose: Purpose, cells: [IVec2; 2], path: &mut GridPath) -> PathRequest {
        path.request_count = path.request_count.saturating_add(1);
        PathRequest {
            times_asked: path.request_count,
            was_too_far: path.is_too_far,
            ..self.first_request(purpose, cells)
        }
    }

    /// Returns the request for a path between two cells, from an enemy that has not asked before.
    pub(crate) fn first_request(&self, purpose: Purpose, cells: [IVec2; 2]) -> PathRequest {
        let [start_cell, goal_cell] = cells;
        let size = self.body.size;
        PathRequest {
            purpose,
            size,
            start_cell,
            goal_cell,
            goal: self.goal,
            times_asked: 1,
            was_too_far: false,
        }
    }

    /// Returns the step along the path as it is, and whether the body needs a new one.
    fn advance(&self, path: &mut GridPath, dt: f32) -> (FollowStep, bool) {
        let body = self.body;
        let center = body.center();
        self.pass_waypoints(path, dt);

        let corners = path.corners_left();
        let goal_shift = path.goal.distance(self.goal);
        let end = path.destination.place().unwrap_or(self.goal);
        let can_go_to_end = path.reaches_goal
            && (path.destination != Destination::Goal || goal_shift < GOAL_TOLERANCE);
        let target = self.steering_target(corners, end).or(can_go_to_end.then_some((end, 0.0)));
        // The last stretch to the script's goal may end against a wall.
        let must_be_clear = !corners.is_empty() || path.destination != Destination::Goal;
        let is_off_path = target.is_none_or(|(point, _)| must_be_clear && !self.can_reach(point));

        let (meters_ahead, last) = corners.iter().fold((0.0, center), |(meters, from), corner| {
            (meters + from.distance(corner.at), corner.exit.unwrap_or(corner.at))
        });
        let meters_beyond = if path.reaches_goal { last.distance(end) } else { path.meters_beyond };
        let is_running_out = !path.reaches_goal && meters_ahead < ASK_AHEAD_SECONDS * body.speed;
        let step = FollowStep {
            // A long search takes a while, and a path that is blocked is no use meanwhile.
            target: target.filter(|_| !(is_off_path && path.is_too_far)),
            enters_portal: corners.iter().take(2).any(|corner| corner.exit.is_some()),
            end,
            meters_left: meters_ahead + meters_beyond,
            ..FollowStep::default()
        };

        // A new path does not help a body that is waiting in a queue.
        let is_stalled =
            body.velocity.length() < 0.05 * body.speed && !corners.is_empty() && !is_crowded(path);
        let is_waiting = path.is_too_far && step.target.is_none();
        path.stalled_seconds =
            if is_stalled || is_waiting { path.stalled_seconds + dt } else { 0.0 };
        let has_goal_moved =
            goal_shift > GOAL_TOLERANCE.max(GOAL_TOLERANCE_FRACTION * center.distance(self.goal));
        let needs_new_path = is_off_path
            || is_running_out
            || has_goal_moved
            || path.is_stale
            || path.stalled_seconds > MAX_STALL_SECONDS;
        (step, needs_new_path)
    }

    /// Returns the first of `waypoints`, and the fraction of full speed to have there on the way to
    /// `end`.
    fn steering_target(&self, waypoints: &[PathCorner], end: Vec2) -> Option<(Vec2, f32)> {
        let (waypoint, later) = waypoints.split_first()?;
        if waypoint.exit.is_some() {
            return Some((waypoint.at, 0.5));
        }
        let next = later.first().map_or(end, |next| next.at);
        let direction_in = (waypoint.at - self.body.center()).normalize_or_zero();
        let direction_out = (next - waypoint.at).normalize_or_zero();
        let straightness = direction_in.dot(direction_out);
        Some((waypoint.at, straightness.max(0.0).squared().max(0.2)))
    }

    /// Returns whether the body would get to `point` by going straight. The test uses a smaller
    /// box, because from above a body is a ball, which slides off a corner that it only brushes.
    fn can_reach(&self, point: Vec2) -> bool {
        let scale = if self.terrain.has_gravity() { 0.99 } else { SQUARE_IN_CIRCLE };
        let blocks = ColliderKind::is_solid_or_hazard;
        self.terrain.is_clear(self.body.size * scale, self.body.center(), point, blocks)
    }

    fn pass_waypoints(&self, path: &mut GridPath, dt: f32) {
        let Body { size, velocity, .. } = *self.body;
        let arrival_radius = (0.3 * size.min_element()).max(velocity.length() * dt / 2.0);
        for _ in 0..MAX_WAYPOINTS_PER_TICK {
            if !self.can_pass_first(path, arrival_radius) {
                return;
            }
            path.corners_passed += 1;
        }
    }

    /// Returns whether the body is done with the first of the path's waypoints.
    fn can_pass_first(&self, path: &GridPath, arrival_radius: f32) -> bool {
        let center = self.body.center();
        match path.corners_left() {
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
                let distance = center.distance(waypoint.at);
                // A body that a crowd has carried past a waypoint does not go back for it.
                let is_past = is_crowded(path)
                    && distance < 2.0 * self.body.size.max_element()
                    && (center - waypoint.at).dot(next.at - waypoint.at) > 0.0;
                (self.keeps_from_threat(path, waypoint.at, next.at)
                    && self.is_shortcut(center, next.at))
                    || ((distance < arrival_radius || is_past) && self.can_reach(next.at))
            }
        }
    }

    /// Returns false if the body is fleeing, and going straight to `next` would take it nearer to the
    /// threat than going by `waypoint`.
    fn keeps_from_threat(&self, path: &GridPath, waypoint: Vec2, next: Vec2) -> bool {
        let Destination::Refuge(_) = path.destination else { return true };
        let center = self.body.center();
        let nearest_by = |from, to| distance_to_segment(self.goal, from, to);
        let by_waypoint = nearest_by(center, waypoint).min(nearest_by(waypoint, next));
        nearest_by(center, next) >= KEPT_DISTANCE_SHARE * by_waypoint.min(DANGER_METERS)
    }
}
