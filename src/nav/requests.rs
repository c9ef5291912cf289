//! Serves the grid paths that enemies requested during a tick, within a fixed budget of work.
//!
//! 1. Sort the requests so that the enemy that has waited longest comes first.
//! 2. Group the requests that have the same size of body and the same goal cell.
//! 3. Serve each group with one search for each request, and switch to a single flow field once
//!    that is the cheaper way to finish the group.
//!
//! An enemy that is not served asks again on its next tick. The budget counts cells and not time,
//! so the same enemies are served on every machine.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{ClearanceGrid, NavCache, PathRequest, grid::GridSearch};
use crate::{api::BodyId, mind::GridPath, space::Terrain};

/// No search begins once this much work has been done in a tick. It takes about 2 ms.
const WORK_PER_TICK: usize = 25_000;
/// The work that is counted for starting a search.
const WORK_PER_SEARCH: usize = 8;
/// A flow field is made only on a grid with no more open cells than this.
const MAX_FLOW_FIELD_CELLS: usize = 100_000;
/// An enemy is given at most this many cells of its path. It asks again when it has passed them.
const MAX_WAYPOINTS: usize = 32;

impl NavCache {
    /// Finds paths for as many of `requests` as one tick's budget allows, and calls `deliver` with
    /// each.
    pub fn serve_path_requests(
        &mut self,
        terrain: &Terrain,
        mut requests: Vec<(BodyId, PathRequest)>,
        mut deliver: impl FnMut(BodyId, GridPath),
    ) {
        requests.sort_by_key(|(_, request)| Reverse(request.times_asked));

        let mut work = 0;
        for group in group_by_goal(requests) {
            let Some((Ok(clearance), search)) = self.clearance(terrain, group[0].1.size) else {
                continue;
            };
            let open_cells = clearance.grid.open_count();
            let work_before_group = work;
            let mut has_flow_field = false;
            for (served, (id, request)) in group.iter().enumerate() {
                if !has_flow_field {
                    if work >= WORK_PER_TICK {
                        return;
                    }
                    // A flow field visits every open cell. Searches for the rest of the group would
                    // each take about the average work so far.
                    let unserved = group.len() - served;
                    if open_cells <= MAX_FLOW_FIELD_CELLS
                        && (work - work_before_group) * unserved > open_cells * served
                    {
                        search.build_flow_field(&clearance.grid, request.goal_cell);
                        work += search.work;
                        has_flow_field = true;
                    }
                }

                if has_flow_field {
                    search.follow_flow_field(&clearance.grid, request.start_cell, MAX_WAYPOINTS);
                } else {
                    // A search that fails leaves an empty path, which tells the enemy so.
                    _ = clearance.find_path(search, [request.start_cell, request.goal_cell]);
                    work += search.work + WORK_PER_SEARCH;
                }
                deliver(*id, path_for(request, terrain, clearance, search));
            }
        }
    }
}

/// Groups the requests that can share a flow field. Groups are in the order of their first
/// requests.
fn group_by_goal(requests: Vec<(BodyId, PathRequest)>) -> Vec<Vec<(BodyId, PathRequest)>> {
    let mut groups = Vec::new();
    let mut group_indices = BTreeMap::new();
    for (id, request) in requests {
        let size_bits = ClearanceGrid::rounded_size(request.size).to_array().map(f32::to_bits);
        let key = (size_bits, request.goal_cell.to_array());
        let index = *group_indices.entry(key).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[index].push((id, request));
    }
    groups
}

/// Converts the start of the path in `search` to the form that an enemy keeps.
fn path_for(
    request: &PathRequest,
    terrain: &Terrain,
    clearance: &ClearanceGrid,
    search: &GridSearch,
) -> GridPath {
    let turns = &search.path[..search.path.len().min(MAX_WAYPOINTS)];
    GridPath {
        goal: request.goal,
        corners: clearance.waypoints(terrain, turns).into(),
        reaches_goal: turns.last().is_some_and(|turn| turn.cell == request.goal_cell),
        is_too_far: turns.is_empty(),
        ..GridPath::default()
    }
}
