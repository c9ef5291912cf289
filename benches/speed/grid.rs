//! Compares Lurcher's grid search with the A* of the `pathfinding` crate, on the maps of the Moving AI benchmarks.

use std::path::Path;

use glam::{IVec2, ivec2};

use crate::{HEAP, Outcome, interleave, time, tools::analysis::MovingAiMap};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/movingai");
const MAPS: [&str; 6] =
    ["arena", "den520d", "brc202d", "8room_000", "maze512-32-0", "random512-10-0"];
/// About how many of each map's queries are timed. They are spread evenly from the shortest to the longest.
const QUERIES_PER_MAP: usize = 100;

/// Returns the length of the shortest path by the crate's A*, in millionths of a cell. No step may cut a corner.
fn a_star_length(map: &MovingAiMap, [from, to]: [IVec2; 2]) -> Option<u64> {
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
    let neighbors = |&at: &IVec2| {
        let is_legal = move |step: &IVec2| {
            is_open(at + step) && is_open(at + ivec2(step.x, 0)) && is_open(at + ivec2(0, step.y))
        };
        steps.into_iter().filter(is_legal).map(move |step| (at + step, octile(step)))
    };
    pathfinding::prelude::astar(&from, neighbors, |at| octile(to - at), |at| *at == to)
        .map(|(_, cost)| cost)
}

pub fn queries() -> Outcome {
    if !Path::new(DATA).exists() {
        println!("skipped: ../shared/data is absent");
        return Ok(());
    }
    println!();
    let mut log_speedups = 0.0;
    for name in MAPS {
        log_speedups += compare_on_map(name)?.ln();
    }
    println!("  geometric mean {:.1} times", (log_speedups / MAPS.len() as f64).exp());
    Ok(())
}

/// Prints the figures of one map, and returns how many times faster Lurcher's search is.
fn compare_on_map(name: &str) -> Outcome<f64> {
    let map = MovingAiMap::read(format!("{DATA}/{name}.map").as_ref())?;
    let all = map.read_queries(format!("{DATA}/{name}.map.scen").as_ref())?;
    let queries: Vec<_> = all.iter().copied().step_by(all.len() / QUERIES_PER_MAP).collect();

    HEAP.reset_peak_usage();
    let heap_before = HEAP.current_usage();
    let prepare_seconds = time(|| Ok(map.prepare().path_length(queries[0])))?;
    let mut search = map.prepare();

    // The two searches must agree. This first pass also grows the search's buffers to their full size.
    for query in &queries {
        let ours = search.path_length(*query).ok_or("no path")?;
        let theirs = a_star_length(&map, *query).ok_or("no path")? as f64 / 1e6;
        assert!((ours - theirs).abs() < 1e-2);
        HEAP.reset_peak_usage();
    }

    let heap_prepared = HEAP.current_usage();
    for query in &queries {
        search.path_length(*query);
    }
    assert_eq!(HEAP.peak_usage(), heap_prepared, "a query has allocated");

    let (ours, theirs) = interleave(
        || time(|| Ok(queries.iter().filter_map(|query| search.path_length(*query)).sum::<f64>())),
        || time(|| Ok(queries.iter().filter_map(|query| a_star_length(&map, *query)).sum::<u64>())),
    )?;

    let speedup = theirs / ours;
    let [ours_us, theirs_us] = [ours, theirs].map(|seconds| seconds * 1e6 / queries.len() as f64);
    let prepare_ms = prepare_seconds * 1e3;
    let megabytes = (heap_prepared - heap_before) as f64 / 1e6;
    println!(
        "  {name:16}{ours_us:8.1} µs; A* {theirs_us:8.1} µs; {speedup:6.1} times; prepared in {prepare_ms:.1} ms and {megabytes:.1} MB"
    );
    Ok(speedup)
}
