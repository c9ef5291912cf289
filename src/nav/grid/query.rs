//! Finds a whole route for one body that is seen from above or that flies.
//!
//! 1. If the straight line is clear and no portal could be quicker, that line is the route.
//! 2. Otherwise, search the clearance grid between the cells nearest to the body and the goal.
//! 3. Smooth the path, by skipping each waypoint that the body can go straight past.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::{
    clearance::{ClearanceGrid, blocks_route, is_line_clear, portal_centers},
    search::GridSearch,
};
use crate::{
    api::{Body, LinkKind},
    level::Link,
    mind::{GridPath, PathCorner},
    nav::NoRoute,
    space::{ColliderKind, SQUARE_IN_CIRCLE, Terrain},
};

/// The work that is counted for smoothing one waypoint, in the units of a search's work.
const WORK_PER_WAYPOINT: usize = 8;

/// A body and its goal, for a body that moves freely in two dimensions: from above, or in flight.
///
/// For a body that runs and jumps, use a [`PlatformRouter`](crate::nav::PlatformRouter).
#[derive(Clone, Copy)]
pub struct PathQuery<'a> {
    /// The level to move through.
    pub terrain: &'a Terrain,
    /// The body, whose position, size and speed are in meters and seconds.
    pub body: &'a Body,
    /// Where the body's center should end up.
    pub goal: Vec2,
}

/// A route, of which only the first part is listed if it is very long.
pub(crate) struct PartialRoute {
    pub links: Vec<Link>,
    /// The seconds that the rest takes.
    pub seconds_beyond: f32,
}

impl PathQuery<'_> {
    /// Returns the route as a list of straight walks and passages through portals.
    ///
    /// Each link's `takeoff` and `landing` are positions of the body, and its `cost` is the seconds
    /// that it takes at the body's speed. Its `from` and `to` are 0, since it belongs to no graph.
    ///
    /// # Errors
    ///
    /// Returns [`NoRoute::NoFooting`] if the body does not fit at or beside the goal, and
    /// [`NoRoute::Blocked`] if no path leads there. The search takes as long as it needs.
    ///
    /// # Panics
    ///
    /// May panic if `clearance` was built for another terrain.
    pub fn route(
        &self,
        clearance: &ClearanceGrid,
        search: &mut GridSearch,
    ) -> Result<Vec<Link>, NoRoute> {
        let find_path = |search: &mut _, cells| clearance.find_path(search, cells, usize::MAX);
        Ok(self.route_by(clearance, search, find_path)?.links)
    }

    /// Does the same as [`route`](Self::route), with `find_path` to leave the path between two cells,
    /// or its first part, in `search`.
    pub(crate) fn route_by(
        &self,
        clearance: &ClearanceGrid,
        search: &mut GridSearch,
        find_path: impl FnOnce(&mut GridSearch, [IVec2; 2]) -> Result<(), NoRoute>,
    ) -> Result<PartialRoute, NoRoute> {
        search.work = 0;
        if self.is_straight_line_best() {
            return Ok(PartialRoute { links: self.links_through(&[]), seconds_beyond: 0.0 });
        }

        let [start_cell, goal_cell] =
            clearance.connected_cells(self.terrain, self.body.center(), self.goal)?;
        if !clearance.is_beside(goal_cell, self.goal) {
            return Err(NoRoute::NoFooting);
        }
        find_path(search, [start_cell, goal_cell])?;
        search.work += WORK_PER_WAYPOINT * search.path.len();

        let waypoints = clearance.waypoints(self.terrain, &search.path);
        let is_whole = search.path.last().is_some_and(|turn| turn.cell == goal_cell);
        let end = waypoints.last().filter(|_| !is_whole).map_or(self.goal, |last| last.at);
        Ok(PartialRoute {
            links: Self { goal: end, ..*self }.links_through(&waypoints),
            seconds_beyond: search.cells_beyond * clearance.spacing() / self.body.speed.max(1e-6),
        })
    }

    /// Returns whether the body's center can go straight between two points without touching an
    /// obstacle or a costly area.
    pub(super) fn is_shortcut(&self, from: Vec2, to: Vec2) -> bool {
        let is_avoided = |kind| blocks_route(kind) || kind == ColliderKind::Area;
        self.terrain.is_clear(self.body.size, from, to, is_avoided)
    }

    /// Returns whether the body can go straight to the goal.
    ///
    /// The target at the goal may be smaller than the body and stand next to a wall, so the body
    /// needs room only as far as touching the goal.
    pub(crate) fn can_go_straight(&self) -> bool {
        let center = self.body.center();
        let size = self.body.size;
        let is_in_sight = || self.terrain.ray(center, self.goal).is_none();
        let is_near = center.distance(self.goal) <= size.x;
        if is_near && is_line_clear(self.terrain, center, self.goal) {
            return is_in_sight();
        }

        // The body may be pressed against a wall, so a smaller box is used for the first half of
        // its width.
        let start = center.move_towards(self.goal, size.x / 2.0);
        let end = self.goal.move_towards(center, size.x / 2.0);
        self.is_shortcut(start, end)
            && self.terrain.is_clear(size * SQUARE_IN_CIRCLE, center, start, blocks_route)
            && is_in_sight()
    }

    /// Returns whether the straight line is the best route: it is clear, and no portal could be
    /// shorter.
    pub(crate) fn is_straight_line_best(&self) -> bool {
        let center = self.body.center();
        let mut to_nearest_door = f32::INFINITY;
        let mut from_nearest_exit = f32::INFINITY;
        for portal in &self.terrain.level().portals {
            let [door, exit] = portal_centers(self.terrain, portal, self.body.size);
            to_nearest_door = to_nearest_door.min(center.distance(door));
            from_nearest_exit = from_nearest_exit.min(exit.distance(self.goal));
        }
        center.distance(self.goal) <= to_nearest_door + from_nearest_exit && self.can_go_straight()
    }

    /// Returns the links along what is left of a mind's path.
    pub(crate) fn links_along(&self, path: &GridPath) -> Vec<Link> {
        let corners = path.corners_left();
        let cut_off_at = corners.last().filter(|_| !path.reaches_goal).map(|last| last.at);
        let end = cut_off_at.or(path.destination.place()).unwrap_or(self.goal);
        Self { goal: end, ..*self }.links_through(corners)
    }

    /// Returns the links that lead from the body past `waypoints` to the goal, skipping each
    /// waypoint that the body can go straight past.
    fn links_through(&self, waypoints: &[PathCorner]) -> Vec<Link> {
        let goal = PathCorner { at: self.goal, exit: None };
        let mut links = Vec::new();
        let mut center = self.body.center();
        for (index, waypoint) in waypoints.iter().chain([&goal]).enumerate() {
            if waypoint.exit.is_none() {
                let is_goal = index == waypoints.len();
                let next = waypoints.get(index + 1).unwrap_or(&goal);
                if (!is_goal && self.is_shortcut(center, next.at)) || waypoint.at == center {
                    continue;
                }
            }
            let link = self.link_to(center, waypoint);
            center = link.landing + self.body.center_offset;
            links.push(link);
        }
        links
    }

    /// Returns the link that takes the body's center from `center` to `waypoint`, and through it if
    /// it is a portal.
    fn link_to(&self, center: Vec2, waypoint: &PathCorner) -> Link {
        let Body { center_offset, speed, .. } = *self.body;
        let takeoff = center - center_offset;
        let landing = waypoint.exit.unwrap_or(waypoint.at) - center_offset;
        let (kind, path): (_, Arc<[Vec2]>) = match waypoint.exit {
            Some(_) => {
                (LinkKind::Portal, Arc::new([takeoff, waypoint.at - center_offset, landing]))
            }
            None => (LinkKind::Walk, Arc::new([])),
        };
        let cost = center.distance(waypoint.at) / speed.max(1e-6);
        Link { path, ..Link::plain(kind, [takeoff, landing], speed, cost) }
    }
}
