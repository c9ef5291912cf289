//! Checks the grid searches against a plain Dijkstra's search, on random grids.

use std::collections::HashSet;

use glam::{IVec2, Vec2, ivec2};
use pathfinding::prelude::{bfs_reach, dijkstra, dijkstra_all};
use proptest::{prelude::*, test_runner::RngSeed};

use super::{
    Grid, GridSearch, PortalEdge, SearchOutcome, cells, clearance::ClearanceGrid, path::PathTurn,
};
use crate::{
    level::{Level, View, Wall},
    nav::NoRoute,
    space::Terrain,
};

/// The grid is wider than one word of bits.
const SIZE: IVec2 = ivec2(70, 9);

fn any_cell() -> impl Strategy<Value = IVec2> {
    (1..=SIZE.x, 1..=SIZE.y).prop_map(IVec2::from)
}

/// Returns each cell that one legal step from `from` leads to, with the cost in millionths of a
/// cell.
fn legal_steps(grid: &Grid, from: IVec2) -> Vec<(IVec2, u64)> {
    let weight = |cell| f64::from(grid.weight(cell)) / 16.0;
    let neighbors = cells(from - 1, from + 1).filter(|to| {
        [*to, ivec2(to.x, from.y), ivec2(from.x, to.y)].iter().all(|cell| grid.has_open_cell(*cell))
    });
    let steps = neighbors
        .map(|to| (to, (to - from).as_dvec2().length() * (weight(from) + weight(to)) / 2.0));
    let portal_steps = grid
        .portal_edges()
        .iter()
        .filter(|edge| edge.from == from)
        .map(|edge| (edge.to, edge.length.into()));
    steps.chain(portal_steps).map(|(to, cost)| (to, (cost * 1e6) as u64)).collect()
}

/// Walks a path step by step, and returns its last cell and its cost. Panics at an illegal step.
fn walk(grid: &Grid, path: &[PathTurn]) -> (IVec2, u64) {
    let mut cell = path[0].cell;
    let mut cost = 0;
    for turn in &path[1..] {
        while cell != turn.cell {
            let next =
                if turn.is_portal_exit { turn.cell } else { cell + (turn.cell - cell).signum() };
            cost += legal_steps(grid, cell)
                .iter()
                .filter(|(to, _)| *to == next)
                .map(|(_, cost)| cost)
                .min()
                .unwrap();
            cell = next;
        }
    }
    (cell, cost)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_search_equals_dijkstra_also_after_doors_change(
        blocked in prop::collection::vec(any_cell(), 0..260),
        costly in prop::option::weighted(0.3, prop::collection::vec(any_cell(), 1..200)),
        portals in prop::collection::vec((any_cell(), any_cell()), 0..3),
        rounds in prop::collection::vec((any_cell(), any_cell(), any_cell()), 6),
    ) {
        let mut grid = Grid::new(SIZE);
        for cell in cells(IVec2::ONE, SIZE) {
            grid.set_open(cell, !blocked.contains(&cell));
        }
        for cell in costly.iter().flatten() {
            grid.raise_weight(*cell, 48);
        }
        grid.commit_changes(IVec2::ONE, SIZE, Vec::new());

        let mut search = GridSearch::default();
        for (door, from, to) in rounds {
            grid.set_open(door, !grid.has_open_cell(door));
            let edges = portals
                .iter()
                .filter(|(from, to)| grid.has_open_cell(*from) && grid.has_open_cell(*to))
                .map(|&(from, to)| PortalEdge { from, to, length: 2.0, portal: 0 })
                .collect();
            grid.commit_changes(door, door, edges);

            let best = if grid.has_open_cell(from) {
                dijkstra(&from, |cell| legal_steps(&grid, *cell), |cell| *cell == to)
            } else {
                None
            };
            let outcome = search.find(&grid, from, to, costly.is_some(), usize::MAX);
            let Some((_, best)) = best else {
                prop_assert_eq!((outcome, search.work), (SearchOutcome::NoPath, 0));
                continue;
            };

            let searched_path = search.path.clone();
            search.build_flow_field(&grid, to);
            search.follow_flow_field(&grid, from, usize::MAX);
            for path in [searched_path, search.path.clone()] {
                let (end, cost) = walk(&grid, &path);
                prop_assert!(path[0].cell == from && end == to, "{path:?}");
                prop_assert!(cost.abs_diff(best) < 200, "{path:?}: {cost}, {best}");
            }
        }
    }

    #[test]
    fn a_patched_grid_has_the_regions_of_a_flood_fill_and_the_stops_of_a_fresh_grid(
        blocked in prop::collection::vec(any_cell(), 0..400),
        portal in (any_cell(), any_cell()),
        patches in prop::collection::vec((any_cell(), 0..6, 0..6, any::<u64>(), any_cell()), 8),
    ) {
        let edge = PortalEdge { from: portal.0, to: portal.1, length: 2.0, portal: 0 };
        let is_portal_end = |cell| cell == edge.from || cell == edge.to;
        let build = |is_open: &dyn Fn(IVec2) -> bool| {
            let mut grid = Grid::new(SIZE);
            cells(IVec2::ONE, SIZE).for_each(|cell| grid.set_open(cell, is_open(cell)));
            grid.commit_changes(IVec2::ONE, SIZE, vec![edge]);
            grid
        };
        let mut grid = build(&|cell| is_portal_end(cell) || !blocked.contains(&cell));

        for (min, width, height, pattern, from) in patches {
            let max = (min + ivec2(width, height)).min(SIZE);
            for (bit, cell) in cells(min, max).enumerate() {
                grid.set_open(cell, is_portal_end(cell) || pattern >> bit & 1 != 0);
            }
            grid.commit_cells(min, max);

            let fresh = build(&|cell| grid.is_open(cell));
            let steps = |cell: &IVec2| legal_steps(&grid, *cell).into_iter().map(|(to, _)| to);
            let reached: HashSet<IVec2> = bfs_reach(from, steps).collect();
            let open_cells: Vec<_> = cells(IVec2::ONE, SIZE).filter(|cell| grid.is_open(*cell)).collect();
            prop_assert_eq!(grid.open_count(), open_cells.len());
            for cell in open_cells {
                prop_assert_eq!(grid.connects(from, cell), grid.is_open(from) && reached.contains(&cell));
                let stops = |grid: &Grid| [0, 1, 2, 3].map(|way| grid.bits().steps_to_scan_stop(way, cell));
                prop_assert_eq!(stops(&grid), stops(&fresh));
            }
        }
    }
}

/// Returns the size of a grid and the boxes, each as a corner and a size, that are blocked in it.
/// The shapes range from clutter to halls that are longer than any listed jump.
fn any_layout() -> impl Strategy<Value = (IVec2, Vec<(IVec2, IVec2)>)> {
    let shapes = vec![
        (ivec2(62, 62), 400, 1),
        (ivec2(126, 90), 60, 9),
        (ivec2(600, 12), 10, 4),
        (ivec2(12, 600), 10, 4),
        (ivec2(280, 280), 12, 60),
    ];
    prop::sample::select(shapes).prop_flat_map(|(size, count, longest): (IVec2, usize, i32)| {
        let sides = (1..=longest, 1..=longest).prop_map(IVec2::from);
        (Just(size), prop::collection::vec((any_spot(), sides), count))
    })
}

/// Returns a pair of numbers that [`cell_in`] turns into a cell of any grid.
fn any_spot() -> impl Strategy<Value = IVec2> + Clone {
    (0..100_000, 0..100_000).prop_map(IVec2::from)
}

fn cell_in(size: IVec2, spot: IVec2) -> IVec2 {
    spot % size + 1
}

/// Opens or blocks a box, and returns its first and its last cell.
fn fill(grid: &mut Grid, spot: IVec2, sides: IVec2, is_open: bool) -> (IVec2, IVec2) {
    let min = cell_in(grid.last_cell(), spot);
    let max = (min + sides - 1).min(grid.last_cell());
    cells(min, max).for_each(|cell| grid.set_open(cell, is_open));
    (min, max)
}

/// Returns an edge for each of `portals` whose ends are open.
fn open_edges(grid: &Grid, portals: &[(IVec2, IVec2, f32)]) -> Vec<PortalEdge> {
    let size = grid.last_cell();
    let edge = |&(from, to, length)| PortalEdge {
        from: cell_in(size, from),
        to: cell_in(size, to),
        length,
        portal: 0,
    };
    portals
        .iter()
        .map(edge)
        .filter(|edge| grid.is_open(edge.from) && grid.is_open(edge.to))
        .collect()
}

fn grid_with(size: IVec2, boxes: &[(IVec2, IVec2)], portals: &[(IVec2, IVec2, f32)]) -> Grid {
    let mut grid = Grid::new(size);
    fill(&mut grid, IVec2::ZERO, size, true);
    for &(spot, sides) in boxes {
        fill(&mut grid, spot, sides, false);
    }
    grid.commit_changes(IVec2::ONE, size, open_edges(&grid, portals));
    grid
}

/// Returns all that a search can read from the jump graph, with cells in place of ids.
fn listed_jumps(grid: &Grid) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    let (bits, graph) = (grid.bits(), grid.jump_graph());
    let corners = cells(IVec2::ONE, grid.last_cell()).filter(|cell| bits.is_corner(*cell));
    let list = |cell, heading| {
        let point = graph.point_at(bits, cell, heading);
        let listed = graph.jumps_from(point).map(|listed| {
            let jumps = listed.chunks.as_flattened()[..listed.count].iter();
            let ends: Vec<_> = jumps.map(|jump| (graph.cell_of(*jump), jump.heading())).collect();
            (ends, listed.reach)
        });
        (cell, graph.cell_of(point), listed)
    };
    corners.flat_map(|cell| [0, 1, 2, 3].map(|heading| list(cell, heading))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn jump_point_search_equals_dijkstra_in_clutter_and_in_halls(
        (size, boxes) in any_layout(),
        portals in prop::collection::vec((any_spot(), any_spot(), 0.0_f32..900.0), 0..3),
        from in any_spot(),
        goals in prop::collection::vec(any_spot(), 30),
    ) {
        let grid = grid_with(size, &boxes, &portals);
        let from = cell_in(size, from);
        prop_assume!(grid.is_open(from));
        let reached = dijkstra_all(&from, |cell| legal_steps(&grid, *cell));

        let mut search = GridSearch::default();
        for to in goals.into_iter().map(|spot| cell_in(size, spot)).filter(|to| *to != from) {
            let outcome = search.find(&grid, from, to, false, usize::MAX);
            prop_assert_eq!(outcome == SearchOutcome::Found, reached.contains_key(&to));
            if let Some((_, best)) = reached.get(&to) {
                let (end, cost) = walk(&grid, &search.path);
                prop_assert!(search.path[0].cell == from && end == to, "{:?}", search.path);
                // A portal's cost is rounded down to a 2,378th of a cell.
                prop_assert!(cost.abs_diff(*best) < 1000, "{:?}: {cost}, {best}", search.path);
            }
        }
    }

    #[test]
    fn a_patched_grid_has_the_jumps_the_paths_and_the_work_of_a_fresh_grid(
        (size, boxes) in any_layout(),
        portals in prop::collection::vec((any_spot(), any_spot(), Just(2.0_f32)), 3),
        patches in prop::collection::vec((any_spot(), 1..5, 1..5, any::<bool>(), 0..4_usize), 12),
        (from, to) in (any_spot(), any_spot()),
    ) {
        let mut grid = grid_with(size, &boxes, &portals);
        let mut used_search = GridSearch::default();
        for (spot, width, height, is_open, portal_count) in patches {
            // A patch that opens cells does so where an obstacle is.
            let spot = if is_open { boxes[spot.x as usize % boxes.len()].0 } else { spot };
            let (min, max) = fill(&mut grid, spot, ivec2(width, height), is_open);
            let edges = open_edges(&grid, &portals[..portal_count]);
            grid.commit_changes(min, max, edges.clone());

            let mut fresh = Grid::new(size);
            cells(IVec2::ONE, size).for_each(|cell| fresh.set_open(cell, grid.is_open(cell)));
            fresh.commit_changes(IVec2::ONE, size, edges);
            prop_assert_eq!(listed_jumps(&grid), listed_jumps(&fresh));

            let find = |search: &mut GridSearch, grid| {
                search.find(grid, cell_in(size, from), cell_in(size, to), false, usize::MAX);
                (search.path.clone(), search.work)
            };
            prop_assert_eq!(find(&mut used_search, &grid), find(&mut GridSearch::default(), &fresh));
        }
    }
}

#[test]
fn a_corner_with_more_jumps_than_a_list_holds_still_leads_to_each() {
    // The only way out of the start is around one corner, which sees two long rows of pillars.
    let wall = (ivec2(0, 1), ivec2(5, 1));
    let pillars = (9..228).step_by(3).flat_map(|along| [ivec2(along, 230), ivec2(230, along)]);
    let boxes: Vec<_> = pillars.map(|spot| (spot, IVec2::ONE)).chain([wall]).collect();
    let grid = grid_with(IVec2::splat(240), &boxes, &[]);
    let reached = dijkstra_all(&IVec2::ONE, |cell| legal_steps(&grid, *cell));

    let mut search = GridSearch::default();
    for to in (1..=240).flat_map(|along| [ivec2(along, 235), ivec2(235, along)]) {
        search.find(&grid, IVec2::ONE, to, false, usize::MAX);
        assert!((search.path_length() - reached[&to].1 as f64 / 1e6).abs() < 1e-3, "{to}");
    }
}

#[test]
fn a_body_of_no_size_gets_no_grid() {
    let mut level = Level::new(View::TopDown);
    level.walls.push(Wall::new((0.0, 0.0), (4.0, 4.0)));
    let clearance = ClearanceGrid::new(&Terrain::new(level), Vec2::ZERO);
    assert_eq!(clearance.err(), Some(NoRoute::LevelTooLarge));
}
