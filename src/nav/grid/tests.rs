use glam::ivec2;
use pathfinding::prelude::dijkstra;
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

/// Wider than one word of bits.
const SIZE: IVec2 = ivec2(70, 9);

fn cell() -> impl Strategy<Value = IVec2> {
    (1..=SIZE.x, 1..=SIZE.y).prop_map(IVec2::from)
}

/// What each legal step from `at` costs, in millionths.
fn moves(grid: &Grid, at: IVec2) -> Vec<(IVec2, u64)> {
    let weight =
        |cell| grid.weights.get(grid.index(cell)).map_or(1.0, |weight| f64::from(*weight) / 16.0);
    let steps = cells(at - 1, at + 1).filter(|to| {
        [*to, ivec2(to.x, at.y), ivec2(at.x, to.y)].iter().all(|cell| grid.is_open(*cell))
    });
    let steps =
        steps.map(|to| (to, (to - at).as_dvec2().length() * (weight(at) + weight(to)) / 2.0));
    let gates =
        grid.gates.iter().filter(|gate| gate.from == at).map(|gate| (gate.to, gate.length.into()));
    steps.chain(gates).map(|(to, cost)| (to, (cost * 1e6) as u64)).collect()
}

/// Walks a path step by step, and gives where it ends and what it costs.
fn walk(grid: &Grid, path: &[(IVec2, bool)]) -> (IVec2, u64) {
    let (mut at, mut cost) = (path[0].0, 0);
    for &(turn, is_gate) in &path[1..] {
        while at != turn {
            let next = if is_gate { turn } else { at + (turn - at).signum() };
            cost += moves(grid, at)
                .iter()
                .filter(|(to, _)| *to == next)
                .map(|(_, cost)| cost)
                .min()
                .unwrap();
            at = next;
        }
    }
    (at, cost)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_search_equals_dijkstra_also_after_doors_change(
        blocked in prop::collection::vec(cell(), 0..260),
        mud in prop::option::weighted(0.3, prop::collection::vec(cell(), 1..200)),
        gates in prop::collection::vec((cell(), cell()), 0..3),
        turns in prop::collection::vec((cell(), cell(), cell()), 6),
    ) {
        let (mut grid, mut search) = (Grid::new(SIZE), GridSearch::default());
        cells(IVec2::ONE, SIZE).for_each(|cell| grid.set_open(cell, !blocked.contains(&cell)));
        mud.iter().flatten().for_each(|cell| grid.weigh(*cell, 48));
        grid.settle(IVec2::ONE, SIZE, Vec::new());
        for (door, from, to) in turns {
            grid.set_open(door, !grid.is_open(door));
            let usable = gates.iter().filter(|(from, to)| grid.is_open(*from) && grid.is_open(*to));
            let usable = usable.map(|&(from, to)| Gate { from, to, length: 2.0, portal: 0 }).collect();
            grid.settle(door, door, usable);
            let best = dijkstra(&from, |at| moves(&grid, *at), |at| *at == to).filter(|_| grid.is_open(from));
            let outcome = search.find(&grid, from, to, mud.is_some(), usize::MAX);
            let Some((_, best)) = best else {
                prop_assert_eq!((outcome, search.work), (SearchOutcome::NoPath, 0));
                continue;
            };
            let found = search.path.clone();
            search.flood(&grid, to);
            search.descend(&grid, from, usize::MAX);
            for path in [found, search.path.clone()] {
                let (end, cost) = walk(&grid, &path);
                prop_assert!(path[0].0 == from && end == to && cost.abs_diff(best) < 200, "{path:?}: {cost}, {best}");
            }
        }
    }
}
