//! What the enemies of one level share: a graph for each gait, and this tick's scores.

use super::{Gait, Guide, Scorer};
use crate::space::Terrain;

struct Known {
    gait: Gait,
    guide: Guide,
    /// Whether it has been asked for in this tick.
    is_used: bool,
}

#[derive(Default)]
pub(crate) struct Navigator {
    known: Vec<Known>,
    pub scorer: Scorer,
}

impl Navigator {
    /// So many different gaits can find their way in one tick. Each costs a graph.
    pub const MAX_GAITS: usize = 64;

    pub fn begin_tick(&mut self) {
        self.known.iter_mut().for_each(|known| known.is_used = false);
        self.scorer.clear();
    }

    #[cfg(test)]
    pub fn searches(&self) -> usize {
        self.known
            .iter()
            .map(|known| {
                known.guide.graph.network.searches.load(std::sync::atomic::Ordering::Relaxed)
            })
            .sum()
    }

    /// The guide for `gait`, unless that is one gait too many for this tick.
    #[inline]
    pub fn guide(&mut self, terrain: &Terrain, gait: Gait) -> Option<&mut Guide> {
        let gait = gait.tamed();
        let position = match self.known.iter().position(|known| known.gait == gait) {
            Some(position) => position,
            None => {
                if self.known.len() == Self::MAX_GAITS {
                    self.known.remove(self.known.iter().position(|known| !known.is_used)?);
                }

                self.known.push(Known {
                    gait,
                    guide: Guide::new(super::Graph::new(terrain, gait).into()),
                    is_used: true,
                });
                self.known.len() - 1
            }
        };
        self.known[position].is_used = true;
        Some(&mut self.known[position].guide)
    }
}
