//! What a game says once.

use super::Error;
use crate::api::{Limits, Scale};

const MAX_THREADS: usize = 256;

/// The settings of a [`Runtime`](super::Runtime).
#[derive(Clone, Debug)]
pub struct Config {
    pub(super) seed: u64,
    pub(super) limits: Limits,
    /// From meters to the game's units.
    pub(super) scale: Scale,
    pub(super) threads: usize,
    /// Minds in a batch.
    pub(super) batch: usize,
    /// Waking a thread costs about as much as a batch, so for no more minds than this, none is woken.
    pub(super) few: usize,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            seed: 0,
            limits: Limits::default(),
            scale: Scale::default(),
            threads: 1,
            batch: 256,
            few: 512,
        }
    }
}

impl Config {
    /// Sets the seed. Each enemy's random numbers depend on this and its id alone.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Says how many of the game's units, such as pixels, make a meter. Frames, levels, intents and
    /// the game's own words are then in those units. Scripts always see meters.
    #[must_use]
    pub fn units_per_meter(mut self, units: f32) -> Self {
        self.scale.factor = units;
        self
    }

    /// Says that the game's y grows downward. Scripts always see y up.
    #[must_use]
    pub fn y_down(mut self, is_down: bool) -> Self {
        self.scale.flips = is_down;
        self
    }

    /// Sets how many threads enemies think on, the calling one among them: 1 by default, and 0 for one on each
    /// core. The result is the same for any count. No thread is started for 512 enemies or fewer.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        let cores =
            || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS));
        self.threads = if threads == 0 { cores() } else { threads };
        self
    }

    /// Sets the limits.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        // Reading and dropping a table take stack for each level.
        const MAX_DEPTH: usize = 100;
        if !(1e-6..=1e6).contains(&self.scale.factor) {
            return Err(Error::config(
                "`units_per_meter` must be from 0.000001 to 1,000,000".to_owned(),
            ));
        }
        if self.threads > MAX_THREADS {
            return Err(Error::config(format!("`threads` can be at most {MAX_THREADS}")));
        }
        if self.limits.memory_depth > MAX_DEPTH {
            return Err(Error::config(format!("`memory_depth` can be at most {MAX_DEPTH}")));
        }
        if self.limits.bodies >= u32::MAX as usize - 1 {
            return Err(Error::config(format!("`bodies` must be less than {}", u32::MAX - 1)));
        }
        Ok(())
    }
}
