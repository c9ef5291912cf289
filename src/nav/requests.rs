//! Serves the grid paths that enemies requested during a tick, within a fixed budget of work.
//!
//! 1. Sort the requests so that the enemy that has waited longest comes first.
//! 2. Group the requests that have the same size of body, the same purpose and the same goal cell.
//! 3. Serve each group with one search for each request, and switch to a single flow field once
//!    that is the cheaper way to finish the group. On a grid that is too large for a field in one tick, a long search
//!    takes its place. A group that flees shares one map.
//! 4. Run one round of a search that is too long for one tick, if there is one.
//!
//! An enemy that is not served asks again on its next tick. The budget counts cells and not time,
//! so the same enemies are served on every machine.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    ClearanceGrid, LongSearches, NavCache, PathRequest, Purpose,
    grid::{GridSearch, escape::EscapeMap},
};
use crate::{
    api::BodyId,
    mind::{Destination, GridPath},
    space::Terrain,
};

/// No search begins once this much work has been done in a tick. It takes about 2 ms.
const WORK_PER_TICK: usize = 25_000;
/// The work that is counted for starting a search.
const WORK_PER_SEARCH: usize = 8;
/// A flow field is made only on a grid with no more open cells than this.
const MAX_FLOW_FIELD_CELLS: usize = 100_000;
/// On a larger grid, this many enemies that wait for paths to one goal share a long search.
const MIN_CROWD: usize = 64;
/// An enemy is given this many turns of its path, or more if the search was slow. It asks again when
/// it has passed them.
const MIN_WAYPOINTS: usize = 32;
const MAX_WAYPOINTS: usize = 256;
/// An enemy is given a turn of its path for each this much work that the search took.
const WORK_PER_WAYPOINT: usize = 16;

type Group = Vec<(BodyId, PathRequest)>;

impl NavCache {
    /// Finds paths for as many of `requests` as one tick's budget allows, and calls `deliver` with
    /// each. It delivers `None` to an enemy that has to wait for a long search.
    pub fn serve_path_requests(
        &mut self,
        terrain: &Terrain,
        long_searches: &mut LongSearches,
        mut requests: Group,
        mut deliver: impl FnMut(BodyId, Option<GridPath>),
    ) {
        requests.sort_by_key(|(_, request)| Reverse(request.times_asked));

        let mut work = 0;
        for group in group_by_goal(requests) {
            let PathRequest { size, purpose, .. } = group[0].1;
            let Some((Ok(clearance), search)) = self.clearance(terrain, size) else { continue };
            let mut server = Server {
                terrain,
                clearance,
                search,
                long_searches,
                work: &mut work,
                deliver: &mut deliver,
            };
            match purpose {
                Purpose::Reach => server.serve_paths(&group),
                Purpose::Approach => server.serve_approaches(group),
                Purpose::Escape(touch_meters) => server.serve_escapes(&group, touch_meters),
                Purpose::Measure => group.iter().for_each(|(_, request)| server.ask_long(request)),
            }
        }

        if let Some(size) = long_searches.end_tick()
            && let Some((Ok(clearance), _)) = self.clearance(terrain, size)
        {
            long_searches.run_round(clearance);
        }
    }
}

/// Groups the requests that can share their work. Groups are in the order of their first requests.
fn group_by_goal(requests: Group) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut group_indices = BTreeMap::new();
    for (id, request) in requests {
        let index = *group_indices.entry(request.group_key()).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[index].push((id, request));
    }
    groups
}

/// All that it takes to serve one group.
struct Server<'a> {
    terrain: &'a Terrain,
    clearance: &'a ClearanceGrid,
    search: &'a mut GridSearch,
    long_searches: &'a mut LongSearches,
    /// The work that has been done in this tick.
    work: &'a mut usize,
    deliver: &'a mut dyn FnMut(BodyId, Option<GridPath>),
}

impl Server<'_> {
    fn is_out_of_budget(&self) -> bool {
        *self.work >= WORK_PER_TICK
    }

    fn ask_long(&mut self, request: &PathRequest) {
        self.long_searches.ask(
            self.clearance,
            request.size,
            [request.start_cell, request.goal_cell],
        );
    }

    /// Serves requests that have one goal cell, which each can reach.
    fn serve_paths(&mut self, group: &[(BodyId, PathRequest)]) {
        let grid = &self.clearance.grid;
        let open_cells = grid.open_count();
        let work_before_group = *self.work;
        for (served, (id, request)) in group.iter().enumerate() {
            if self.is_out_of_budget() {
                return;
            }
            // A field visits every open cell. Searches for the rest of the group would each take about the average
            // work so far.
            let rest = &group[served..];
            if (*self.work - work_before_group) * rest.len() > open_cells * served {
                if open_cells <= MAX_FLOW_FIELD_CELLS {
                    return self.serve_from_flow_field(rest);
                }
                // A long search ignores costly areas.
                if rest.len() >= MIN_CROWD && self.terrain.level().areas.is_empty() {
                    return self.serve_from_long_search(rest);
                }
            }
            let path = self.search_for(request);
            (self.deliver)(*id, path);
        }
    }

    fn serve_from_flow_field(&mut self, group: &[(BodyId, PathRequest)]) {
        let grid = &self.clearance.grid;
        self.search.build_flow_field(grid, group[0].1.goal_cell);
        *self.work += self.search.work;
        for (id, request) in group {
            self.search.follow_flow_field(grid, request.start_cell, MIN_WAYPOINTS);
            let path = self.path_for(request);
            (self.deliver)(*id, Some(path));
        }
    }

    /// Serves those whom a long search has reached, and then searches for as many of the others as the budget allows.
    fn serve_from_long_search(&mut self, group: &[(BodyId, PathRequest)]) {
        let mut unreached = Vec::new();
        for (id, request) in group {
            if self.is_out_of_budget() {
                break;
            }
            let cells = [request.start_cell, request.goal_cell];
            if self.long_searches.look_up_path(self.clearance, self.search, request.size, cells) {
                *self.work += self.search.work + WORK_PER_SEARCH;
                let path = self.path_for(request);
                (self.deliver)(*id, Some(path));
            } else {
                unreached.push((*id, request));
            }
        }

        if let Some((_, request)) = unreached.first().filter(|_| unreached.len() >= MIN_CROWD) {
            self.ask_long(request);
        }
        for (id, request) in unreached {
            if self.is_out_of_budget() {
                return;
            }
            let path = self.search_for(request);
            (self.deliver)(id, path);
        }
    }

    /// Returns the path for one request, or `None` if it has to wait for a long search.
    fn search_for(&mut self, request: &PathRequest) -> Option<GridPath> {
        let cells = [request.start_cell, request.goal_cell];
        // A search that has failed is not repeated while it waits for its turn to be a long one.
        let is_hurried = request.was_too_far && self.long_searches.is_full();
        let result = self.long_searches.find_path(
            self.clearance,
            self.search,
            request.size,
            cells,
            is_hurried,
        );
        *self.work += self.search.work + WORK_PER_SEARCH;
        if result.is_err() {
            self.ask_long(request);
            return None;
        }
        let turns = self.search.work / WORK_PER_WAYPOINT;
        self.search.cut_path(turns.clamp(MIN_WAYPOINTS, MAX_WAYPOINTS));
        Some(self.path_for(request))
    }

    /// Converts the path that was last found to the form that an enemy keeps.
    fn path_for(&self, request: &PathRequest) -> GridPath {
        let turns = &self.search.path;
        let place = self.clearance.position_of(request.goal_cell);
        GridPath {
            goal: request.goal,
            corners: self.clearance.waypoints(self.terrain, turns).into(),
            reaches_goal: turns.last().is_some_and(|turn| turn.cell == request.goal_cell),
            meters_beyond: self.search.cells_beyond * self.clearance.spacing(),
            destination: match request.purpose {
                Purpose::Approach => Destination::Nearest(place),
                _ => Destination::Goal,
            },
            ..GridPath::default()
        }
    }

    /// Serves requests for one goal cell that none of them can reach. The bodies that can reach one
    /// another have the same nearest cell, so it is found once for them all.
    fn serve_approaches(&mut self, mut group: Group) {
        let grid = &self.clearance.grid;
        while let Some(&(_, first)) = group.first()
            && !self.is_out_of_budget()
        {
            let (nearest, work) = grid.nearest_reachable(first.start_cell, first.goal_cell);
            let together: Group = group
                .extract_if(.., |(_, request)| {
                    grid.connects_both_ways(first.start_cell, request.start_cell)
                })
                .map(|(id, request)| (id, PathRequest { goal_cell: nearest, ..request }))
                .collect();
            // The work is counted afterward, so that at least one of them gets its path.
            self.serve_paths(&together);
            *self.work += work + WORK_PER_SEARCH;
        }
    }

    /// Serves bodies that are near one another, and flee from one threat.
    fn serve_escapes(&mut self, group: &[(BodyId, PathRequest)], touch_meters: f32) {
        if self.is_out_of_budget() {
            return;
        }
        let PathRequest { start_cell, goal, .. } = group[0].1;
        let map = EscapeMap::new(self.terrain, self.clearance, start_cell, goal, touch_meters);
        *self.work += map.work;
        for (id, request) in group {
            let (turns, leads_on) = map.path_from(request.start_cell);
            let corners = self.clearance.waypoints(self.terrain, &turns);
            let path = GridPath {
                goal: request.goal,
                destination: Destination::Refuge(corners[corners.len() - 1].at),
                corners: corners.into(),
                reaches_goal: !leads_on,
                ..GridPath::default()
            };
            (self.deliver)(*id, Some(path));
        }
    }
}
