//! How fast a sweep plays, and how much memory it needs. Each run is ten seconds of one enemy against one player.

use crate::{
    HEAP, Outcome, time,
    tools::{
        analysis::{
            loaded_scenario::{LoadedScenario, RunSpec},
            sweep::Sweep,
        },
        scenario::Project,
    },
};

/// Sweeps `lead` over ten values, for ten seconds a run. Returns how many runs had a catch.
fn sweep_lead(seeds: u64, threads: usize) -> Option<u64> {
    let project = Project::built_in();
    let scenario = LoadedScenario::open(project.paths_for(project.scenario("juke")?)).ok()?;
    let run = RunSpec { ticks: 600, ..RunSpec::default() };
    let axis = "lead=0,0.2,0.4,0.6,0.8,1,1.2,1.4,1.6,1.8".parse().ok()?;
    let rows = Sweep::new(scenario, run, vec![axis], seeds).ok()?.play(threads, || {});
    Some(rows.iter().map(|row| row.first_catch.count()).sum())
}

struct SweepCost {
    seconds: f64,
    /// The most that the heap grew during the sweep.
    megabytes: f64,
}

fn measure_sweep(runs: u64, threads: usize) -> Outcome<SweepCost> {
    HEAP.reset_peak_usage();
    let heap_before = HEAP.current_usage();
    let seconds = time(|| {
        let caught = sweep_lead(runs / 10, threads).filter(|caught| *caught > 0);
        Ok(caught.ok_or("nothing was caught")?)
    })?;
    Ok(SweepCost { seconds, megabytes: (HEAP.peak_usage() - heap_before) as f64 / 1e6 })
}

pub fn duels() -> Outcome {
    let one_thread = measure_sweep(1000, 1)?;
    let two_threads = measure_sweep(1000, 2)?;
    let small = measure_sweep(100, 1)?;

    // A thousand runs are 10,000 seconds of play, or 5,000 for each of two threads.
    println!(
        "{:.0} times real time on one core, {:.0} on each of two; {:.1} MB for 1,000 runs, {:.1} MB for 100",
        1e4 / one_thread.seconds,
        5e3 / two_threads.seconds,
        one_thread.megabytes,
        small.megabytes
    );
    Ok(())
}
