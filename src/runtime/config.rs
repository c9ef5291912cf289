//! The settings that a game chooses once, when it creates a runtime.

use super::error::Error;
use crate::api::{Limits, UnitScale};

const MAX_THREADS: usize = 256;

/// The highest value of [`Limits::memory_depth`]. Reading and dropping a table take stack for each level of nesting.
const MAX_MEMORY_DEPTH: usize = 100;

/// What runs the scripts. The results are the same to the bit with either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Executor {
    /// The batch executor runs each state for many enemies at once, and leaves to Luau the calls that it cannot finish.
    #[default]
    Batch,
    /// Luau runs every call. That is slower, and is meant for comparison.
    Luau,
}

/// The settings of a [`Runtime`](super::Runtime).
#[derive(Clone, Debug)]
pub struct Config {
    pub(super) seed: u64,
    pub(super) limits: Limits,
    /// The conversion from meters to the game's units.
    pub(super) scale: UnitScale,
    /// The number of threads, including the calling one. It is at least 1.
    pub(super) threads: usize,
    pub(super) executor: Executor,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            seed: 0,
            limits: Limits::default(),
            scale: UnitScale::default(),
            threads: 1,
            executor: Executor::default(),
        }
    }
}

impl Config {
    /// Sets the seed. Each enemy's random numbers depend only on the seed and on its id.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Says how many of the game's units, such as pixels, make a meter. Frames, levels, intents, and the lengths in
    /// the game's own fields, events, actions and functions are then in those units. Scripts always see meters.
    #[must_use]
    pub fn units_per_meter(mut self, units: f32) -> Self {
        self.scale.factor = units;
        self
    }

    /// Says that the game's y grows downward. Scripts always see y up.
    #[must_use]
    pub fn y_down(mut self, is_down: bool) -> Self {
        self.scale.flips_y = is_down;
        self
    }

    /// Sets how many threads enemies think on, including the calling thread. The default is 1, and 0 means one for each
    /// core. The result is the same for any count. No thread is started for 512 enemies or fewer.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        let cores =
            || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS));
        self.threads = if threads == 0 { cores() } else { threads };
        self
    }

    /// Sets what runs the scripts. The default is the batch executor.
    #[must_use]
    pub fn executor(mut self, executor: Executor) -> Self {
        self.executor = executor;
        self
    }

    /// Sets the limits on what scripts, frames and files may use.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Checks that each setting is in range.
    pub(super) fn check(&self) -> Result<(), Error> {
        if !(1e-6..=1e6).contains(&self.scale.factor) {
            return Err(Error::config(
                "`units_per_meter` must be from 0.000001 to 1,000,000".to_owned(),
            ));
        }
        if self.threads > MAX_THREADS {
            return Err(Error::config(format!("`threads` can be at most {MAX_THREADS}")));
        }
        if self.limits.memory_depth > MAX_MEMORY_DEPTH {
            return Err(Error::config(format!("`memory_depth` can be at most {MAX_MEMORY_DEPTH}")));
        }
        if self.limits.bodies >= u32::MAX as usize - 1 {
            return Err(Error::config(format!("`bodies` must be less than {}", u32::MAX - 1)));
        }
        Ok(())
    }
}
