//! A cast of one kind, and what a tick of it takes.

use lurcher::{Frame, Runtime};

use crate::{HEAP, Outcome, time};

/// Its first ticks size the buffers and build the routes.
const WARM_UP: usize = 5;

pub struct Crowd {
    pub ai: Runtime,
    pub frame: Frame,
    /// Moves the bodies between ticks, outside the timing.
    pub advance: fn(&Runtime, &mut Frame),
}

pub struct Figures {
    /// Nanoseconds per enemy.
    pub median: f64,
    pub p99: f64,
    /// The bytes by which the heap rose within the median tick.
    pub allocated: f64,
}

impl Crowd {
    pub fn still(ai: Runtime, frame: Frame) -> Self {
        Self { ai, frame, advance: |_, _| {} }
    }

    pub fn play(&mut self, ticks: usize) -> Outcome<Figures> {
        let (mut times, mut rises) =
            (Vec::with_capacity(WARM_UP + ticks), Vec::with_capacity(WARM_UP + ticks));
        for _ in 0..WARM_UP + ticks {
            HEAP.reset_peak_usage();
            let before = HEAP.current_usage();
            times.push(
                time(|| Ok(self.ai.tick(&self.frame)?.intents().len()))? * 1e9
                    / self.ai.mind_count() as f64,
            );
            rises.push(HEAP.peak_usage().saturating_sub(before) as f64);
            (self.advance)(&self.ai, &mut self.frame);
        }
        assert_eq!(self.ai.take_diagnostics(), []);
        assert_eq!(self.ai.decisions().intents().len(), self.ai.mind_count());
        let times = &mut times[WARM_UP..];
        times.sort_by(f64::total_cmp);
        Ok(Figures {
            median: times[ticks / 2],
            p99: times[(ticks - 1) * 99 / 100],
            allocated: crate::median(rises),
        })
    }

    /// The bytes that the runtime holds for each enemy, Lua's heap included.
    pub fn weigh(self) -> f64 {
        let (count, with) = (self.ai.mind_count(), HEAP.current_usage());
        drop(self.ai);
        (with - HEAP.current_usage()) as f64 / count as f64
    }
}

type Maker = fn(u64) -> Outcome<Crowd>;

pub fn table() -> Outcome {
    println!("enemies  median ns  99th ns  bytes each  bytes allocated in a tick");
    let kinds: [(&str, Maker); 3] = [
        ("hunter", |count| crate::hunter::crowd(count, 1)),
        ("flock", crate::flock::crowd),
        ("stalker", crate::platformer::crowd),
    ];
    for (name, make) in kinds {
        for count in [100, 1000, 10_000, 100_000] {
            let mut crowd = make(count)?;
            let Figures { median, p99, allocated } =
                crowd.play(if count > 1000 { 101 } else { 900 })?;
            println!(
                "  {name:8}{count:7}{median:11.0}{p99:9.0}{:12.0}{allocated:11.0}",
                crowd.weigh()
            );
        }
    }
    Ok(())
}
