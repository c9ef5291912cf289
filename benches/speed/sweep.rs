//! A sweep of ten-second duels.

use crate::{
    HEAP, Outcome, time,
    tools::{
        analysis::{
            loaded_scenario::{LoadedScenario, Run},
            sweep::Sweep,
        },
        scenario::Project,
    },
};

/// Sweeps `lead` over ten values, for ten seconds a run. Returns how many runs had a catch.
fn sweep_lead(seeds: u64, threads: usize) -> Option<u64> {
    let project = Project::built_in();
    let scenario = LoadedScenario::open(project.setup(project.scenario("juke")?)).ok()?;
    let run = Run { ticks: 600, ..Run::default() };
    let axis = "lead=0,0.2,0.4,0.6,0.8,1,1.2,1.4,1.6,1.8".parse().ok()?;
    let rows = Sweep::new(scenario, run, vec![axis], seeds).ok()?.play(threads, || {});
    Some(rows.iter().map(|row| row.first_catch.count()).sum())
}

/// Seconds that it takes, and the most megabytes that it holds.
fn sweep(runs: u64, threads: usize) -> Outcome<(f64, f64)> {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    let seconds = time(|| {
        Ok(sweep_lead(runs / 10, threads)
            .filter(|caught| *caught > 0)
            .ok_or("nothing was caught")?)
    })?;
    Ok((seconds, (HEAP.peak_usage() - before) as f64 / 1e6))
}

pub fn duels() -> Outcome {
    let ((one, large), (two, _), (_, small)) = (sweep(1000, 1)?, sweep(1000, 2)?, sweep(100, 1)?);
    println!(
        "{:.0} times real time on one core, {:.0} on each of two; {large:.1} MB for 1,000 runs, {small:.1} MB for 100",
        1e4 / one,
        5e3 / two
    );
    Ok(())
}
