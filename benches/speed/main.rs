//! `cargo bench` prints each figure of docs/performance.md. Words after `--` choose among them.

mod crowd;
mod flock;
mod grid;
mod guards;
mod hunter;
mod platformer;
mod rewind;
mod scale;
mod sweep;
mod tables;
#[expect(unused, reason = "the benchmarks time only parts of the program")]
#[path = "../../src/tools/mod.rs"]
mod tools;
mod window;

use std::{error::Error, time::Instant};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

type Bench = fn() -> Outcome;

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

fn main() -> Outcome {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let all: &[(&str, Bench)] = &[
        ("hunter", hunter::speed),
        ("memory", hunter::memory),
        ("crowds", crowd::table),
        ("size", scale::size),
        ("threads", scale::threads),
        ("rate", scale::rate),
        ("swap", scale::swap),
        ("hour", scale::hour),
        ("reload", guards::reload),
        ("endless", guards::endless),
        ("table", tables::touch),
        ("flock", flock::scaling),
        ("history", rewind::history),
        ("recording", rewind::overhead),
        ("window", window::frames),
        ("sweep", sweep::duels),
        ("grid", grid::queries),
        ("graph", platformer::graph),
        ("stalker", platformer::stalker),
    ];
    for (name, bench) in all {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            print!("{name:10}");
            bench()?;
        }
    }
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// How many seconds `work` takes.
fn time<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<f64> {
    let started = Instant::now();
    std::hint::black_box(work()?);
    Ok(started.elapsed().as_secs_f64())
}

/// The median of each of two measures, taken by turns five times.
fn interleave(
    mut one: impl FnMut() -> Outcome<f64>,
    mut other: impl FnMut() -> Outcome<f64>,
) -> Outcome<(f64, f64)> {
    let rounds = (0..5).map(|_| Ok((one()?, other()?))).collect::<Outcome<Vec<_>>>()?;
    let (ones, others) = rounds.into_iter().unzip();
    Ok((median(ones), median(others)))
}
