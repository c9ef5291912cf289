//! The grid search beside the `pathfinding` crate's A*, on the Moving AI maps.

use std::path::Path;

use crate::tools::analysis::GridMap;
use glam::{IVec2, ivec2};

use crate::{HEAP, Outcome, interleave, time};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/movingai");
/// Of each map's queries, spread evenly from the shortest to the longest.
const QUERIES: usize = 100;

/// In millionths of a cell.
fn peer(map: &GridMap, [from, to]: [IVec2; 2]) -> Option<u64> {
    let is_open = |at: IVec2| {
        at.cmpge(IVec2::ZERO).all()
            && at.cmplt(map.size).all()
            && map.open[(at.y * map.size.x + at.x) as usize]
    };
    let octile = |step: IVec2| {
        1_000_000 * step.abs().max_element() as u64 + 414_214 * step.abs().min_element() as u64
    };
    let steps =
        [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)].map(IVec2::from);
    let next = |&at: &IVec2| {
        let is_legal = move |step: &IVec2| {
            is_open(at + step) && is_open(at + ivec2(step.x, 0)) && is_open(at + ivec2(0, step.y))
        };
        steps.into_iter().filter(is_legal).map(move |step| (at + step, octile(step)))
    };
    pathfinding::prelude::astar(&from, next, |at| octile(to - at), |at| *at == to)
        .map(|(_, cost)| cost)
}

pub fn queries() -> Outcome {
    if !Path::new(DATA).exists() {
        println!("skipped: ../shared/data is absent");
        return Ok(());
    }
    println!();
    let mut logs = 0.0;
    for name in ["arena", "den520d", "brc202d", "8room_000", "maze512-32-0", "random512-10-0"] {
        let map = GridMap::read(format!("{DATA}/{name}.map").as_ref())?;
        let all = map.queries(format!("{DATA}/{name}.map.scen").as_ref())?;
        let queries: Vec<_> = all.iter().copied().step_by(all.len() / QUERIES).collect();
        HEAP.reset_peak_usage();
        let (before, preparing, mut prepared) =
            (HEAP.current_usage(), time(|| Ok(map.prepare().length(queries[0])))?, map.prepare());
        for query in &queries {
            let (ours, theirs) = (
                prepared.length(*query).ok_or("no path")?,
                peer(&map, *query).ok_or("no path")? as f64 / 1e6,
            );
            assert!((ours - theirs).abs() < 1e-2);
            HEAP.reset_peak_usage();
        }
        let held = HEAP.current_usage();
        queries.iter().for_each(|query| _ = prepared.length(*query));
        assert_eq!(HEAP.peak_usage(), held, "a query has allocated");
        let (ours, theirs) = interleave(
            || time(|| Ok(queries.iter().filter_map(|query| prepared.length(*query)).sum::<f64>())),
            || time(|| Ok(queries.iter().filter_map(|query| peer(&map, *query)).sum::<u64>())),
        )?;
        logs += (theirs / ours).ln();
        let [ours_us, theirs_us] =
            [ours, theirs].map(|seconds| seconds * 1e6 / queries.len() as f64);
        let (millis, megabytes) = (preparing * 1e3, (held - before) as f64 / 1e6);
        println!(
            "  {name:16}{ours_us:8.1} µs; A* {theirs_us:8.1} µs; {:6.1} times; prepared in {millis:.1} ms and {megabytes:.1} MB",
            theirs / ours
        );
    }
    println!("  geometric mean {:.1} times", (logs / 6.0).exp());
    Ok(())
}
