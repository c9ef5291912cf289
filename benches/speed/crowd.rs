//! A crowd is many enemies of one kind. This file measures the time and the memory that a crowd's ticks take.

use lurcher::{Frame, Runtime};

use crate::{HEAP, Outcome, median, time};

/// The first ticks size the buffers and build the routes, so their times are left out.
const WARM_UP_TICKS: usize = 5;

pub struct Crowd {
    pub ai: Runtime,
    pub frame: Frame,
    /// Moves the bodies between ticks, outside the timing.
    pub advance: fn(&Runtime, &mut Frame),
}

pub struct TickFigures {
    /// The time of the median tick, in nanoseconds per enemy.
    pub median_ns: f64,
    /// The 99th percentile of the same times.
    pub p99_ns: f64,
    /// The median of the bytes by which the heap rose within a tick.
    pub allocated_bytes: f64,
}

impl Crowd {
    /// Returns a crowd whose bodies never move.
    pub fn still(ai: Runtime, frame: Frame) -> Self {
        Self { ai, frame, advance: |_, _| {} }
    }

    /// Warms up, and then measures this many `ticks`. Panics if a script faults or an enemy gets no intent.
    pub fn play(&mut self, ticks: usize) -> Outcome<TickFigures> {
        let mut times = Vec::with_capacity(WARM_UP_TICKS + ticks);
        let mut heap_rises = Vec::with_capacity(WARM_UP_TICKS + ticks);
        for _ in 0..WARM_UP_TICKS + ticks {
            HEAP.reset_peak_usage();
            let heap_before = HEAP.current_usage();
            let seconds = time(|| Ok(self.ai.tick(&self.frame)?.intents().len()))?;
            times.push(seconds * 1e9 / self.ai.mind_count() as f64);
            heap_rises.push(HEAP.peak_usage().saturating_sub(heap_before) as f64);
            (self.advance)(&self.ai, &mut self.frame);
        }
        assert_eq!(self.ai.take_diagnostics(), []);
        assert_eq!(self.ai.decisions().intents().len(), self.ai.mind_count());

        let times = &mut times[WARM_UP_TICKS..];
        times.sort_by(f64::total_cmp);
        Ok(TickFigures {
            median_ns: times[ticks / 2],
            p99_ns: times[(ticks - 1) * 99 / 100],
            allocated_bytes: median(heap_rises),
        })
    }

    /// Returns the bytes that the runtime holds for each enemy, Lua's heap included. It drops the runtime to find out.
    pub fn bytes_per_enemy(self) -> f64 {
        let count = self.ai.mind_count();
        let heap_with_runtime = HEAP.current_usage();
        drop(self.ai);
        (heap_with_runtime - HEAP.current_usage()) as f64 / count as f64
    }
}

/// Makes a crowd with the given number of enemies.
type CrowdMaker = fn(u64) -> Outcome<Crowd>;

/// Prints a table of the figures for each kind of enemy, in crowds of four sizes.
pub fn by_kind_and_size() -> Outcome {
    println!("enemies  median ns  99th ns  bytes each  bytes allocated in a tick");
    let kinds: [(&str, CrowdMaker); 3] = [
        ("hunter", |count| crate::hunter::crowd(count, 1)),
        ("flock", crate::flock::crowd),
        ("stalker", crate::platformer::crowd),
    ];
    for (name, make) in kinds {
        for count in [100, 1000, 10_000, 100_000] {
            let mut crowd = make(count)?;
            let TickFigures { median_ns, p99_ns, allocated_bytes } =
                crowd.play(if count > 1000 { 101 } else { 900 })?;
            println!(
                "  {name:8}{count:7}{median_ns:11.0}{p99_ns:9.0}{:12.0}{allocated_bytes:11.0}",
                crowd.bytes_per_enemy()
            );
        }
    }
    Ok(())
}
