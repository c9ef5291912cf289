//! What a game says once.

use super::Error;
use crate::model::Limits;

/// The settings of a [`Runtime`](super::Runtime).
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub(super) seed: u64,
    pub(super) limits: Limits,
}

impl Config {
    /// Sets the seed. Each enemy's random numbers depend on this and its id alone.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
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
        if self.limits.memory_depth > MAX_DEPTH {
            return Err(Error::Config(format!("`memory_depth` can be at most {MAX_DEPTH}")));
        }
        if self.limits.bodies >= u32::MAX as usize {
            return Err(Error::Config(format!("`bodies` must be less than {}", u32::MAX)));
        }
        Ok(())
    }
}
