//! The benchmarks. `cargo bench` prints each figure of docs/performance.md, and names after `--` choose among them.
//!
//! `main` lists every benchmark by name, and this file has the helpers for timing. `crowd` times the ticks of many
//! enemies, and `hunter`, `flock`, `followers` and `platformer` each set up one kind of crowd. Every other file holds
//! the benchmarks of one subject.
#![allow(clippy::disallowed_methods, reason = "no other platform repeats a benchmark")]

mod changes;
mod crowd;
mod dig;
mod flock;
mod followers;
mod grid;
mod horde;
mod hunter;
mod latency;
mod live;
mod platformer;
mod projectiles;
mod rewind;
mod scale;
mod sweep;
mod tables;
#[expect(unused, reason = "the benchmarks time only parts of the program")]
#[path = "../../src/tools/mod.rs"]
mod tools;
mod window;

use std::{error::Error, time::Instant};

/// The result of a benchmark or of one of its steps. Any error ends the whole run.
type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// A benchmark, which prints its own figures.
type Benchmark = fn() -> Outcome;

/// Counts the bytes that are in use, and their peak.
#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

fn main() -> Outcome {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let benchmarks: &[(&str, Benchmark)] = &[
        ("hunter", hunter::against_peers),
        ("few", hunter::few),
        ("memory", hunter::memory),
        ("crowds", crowd::by_kind_and_size),
        ("size", scale::size),
        ("threads", scale::threads),
        ("rate", scale::think_rate),
        ("swap", scale::reload),
        ("hour", scale::hour),
        ("reload", latency::save_to_effect),
        ("endless", latency::endless_loops),
        ("table", tables::read_and_write),
        ("birds", flock::against_gdscript),
        ("flock", flock::scaling),
        ("routes", followers::against_gdscript),
        ("followers", followers::against_no_avoidance),
        ("shots", projectiles::against_hunters),
        ("horde", horde::against_rapier),
        ("live", live::cost_of_a_tick),
        ("unpaced", live::cost_when_unpaced),
        ("stopped", live::memory_with_a_stopped_viewer),
        ("history", rewind::history),
        ("recording", rewind::recording_overhead),
        ("window", window::frames),
        ("lanes", window::lanes),
        ("sweep", sweep::duels),
        ("grid", grid::queries),
        ("dig", dig::by_view_and_size),
        ("graph", platformer::graph),
        ("cave", changes::cave_links),
        ("eased", changes::eased_speed),
        ("platform", changes::moving_platform),
        ("stalker", platformer::stalker),
    ];
    for (name, benchmark) in benchmarks {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            print!("{name:10}");
            benchmark()?;
        }
    }
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Returns how many seconds `work` takes.
fn time<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<f64> {
    let started = Instant::now();
    std::hint::black_box(work()?);
    Ok(started.elapsed().as_secs_f64())
}

/// Takes two measurements by turns, five times each, and returns the median of each. Taking turns keeps the ratio fair
/// on a machine whose speed varies.
fn interleave(
    mut measure_first: impl FnMut() -> Outcome<f64>,
    mut measure_second: impl FnMut() -> Outcome<f64>,
) -> Outcome<(f64, f64)> {
    let mut first_results = Vec::new();
    let mut second_results = Vec::new();
    for _ in 0..5 {
        first_results.push(measure_first()?);
        second_results.push(measure_second()?);
    }
    Ok((median(first_results), median(second_results)))
}
