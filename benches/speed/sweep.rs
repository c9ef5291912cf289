//! A sweep of ten-second duels.

use lurcher::internal::Rig;

use crate::{HEAP, Outcome, time};

/// Seconds that it takes, and the most megabytes that it holds.
fn sweep(runs: u64, threads: usize) -> Outcome<(f64, f64)> {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    let seconds = time(|| {
        Ok(Rig::sweep("juke", runs / 10, threads)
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
