//! The navigation data that enemies share: a graph for each gait, a clearance grid for each size of
//! body, and the current tick's node counts. Each worker thread has its own cache.

use std::sync::Arc;

use glam::Vec2;

use super::{
    ClearanceGrid, Gait, Graph, LinkFailure, NoRoute, PlatformRouter, grid::GridSearch,
    platformer::TrialCache, scoring::Scorer,
};
use crate::{level::Wall, space::Terrain};

/// A small map that holds up to [`NavCache::MAX_GAITS`] entries. To make room, it evicts the oldest
/// entry that has not been used in the current tick.
struct BoundedCache<K, V> {
    entries: Vec<BoundedCacheEntry<K, V>>,
}

struct BoundedCacheEntry<K, V> {
    key: K,
    value: V,
    is_used_this_tick: bool,
}

impl<K, V> Default for BoundedCache<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<K: PartialEq, V> BoundedCache<K, V> {
    /// Returns the value for `key`, and makes it if it is missing. Returns `None` if the cache is
    /// full of entries that this tick has used.
    #[inline]
    fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> Option<&mut V> {
        let index = match self.entries.iter().position(|entry| entry.key == key) {
            Some(index) => index,
            None => {
                if self.entries.len() == NavCache::MAX_GAITS {
                    let unused = self.entries.iter().position(|entry| !entry.is_used_this_tick)?;
                    self.entries.remove(unused);
                }
                self.entries.push(BoundedCacheEntry {
                    key,
                    value: make(),
                    is_used_this_tick: true,
                });
                self.entries.len() - 1
            }
        };
        let entry = &mut self.entries[index];
        entry.is_used_this_tick = true;
        Some(&mut entry.value)
    }

    fn begin_tick(&mut self) {
        for entry in &mut self.entries {
            entry.is_used_this_tick = false;
        }
    }
}

/// What is cached for one gait.
#[derive(Default)]
struct GaitCache {
    /// `None` from a change of walls until the router is next needed.
    router: Option<PlatformRouter>,
    /// The trials outlive the router, which makes the next graph quick to build.
    trials: TrialCache,
}

#[derive(Default)]
pub(crate) struct NavCache {
    by_gait: BoundedCache<Gait, GaitCache>,
    by_size: BoundedCache<Vec2, Result<ClearanceGrid, NoRoute>>,
    search: GridSearch,
    pub scorer: Scorer,
    /// The hand-made links that graphs have had to leave out, each as its index in the level, the
    /// gait, and the reason. The runtime drains this list to report them.
    pub failed_hand_links: Vec<(usize, Gait, LinkFailure)>,
}

impl NavCache {
    /// The number of different gaits that can use routes in one tick, since each needs a graph. The
    /// same limit applies to the sizes of body that use a grid.
    pub const MAX_GAITS: usize = 64;

    pub fn begin_tick(&mut self) {
        self.by_gait.begin_tick();
        self.by_size.begin_tick();
        self.scorer.clear();
    }

    /// Returns the number of route tables that have been built on the graphs in this cache.
    pub fn tables_built(&self) -> usize {
        let routers = self.by_gait.entries.iter().filter_map(|entry| entry.value.router.as_ref());
        routers.map(|router| router.graph().tables_built()).sum()
    }

    /// Returns the router for `gait`, and builds its graph if necessary. Returns `None` if this
    /// tick has already used too many gaits.
    #[inline]
    pub fn router(&mut self, terrain: &Terrain, gait: Gait) -> Option<&mut PlatformRouter> {
        let gait = gait.sanitized();
        let cached = self.by_gait.get_or_insert_with(gait, GaitCache::default)?;
        Some(cached.router.get_or_insert_with(|| {
            let graph = Graph::build(terrain, gait, &cached.trials);
            for (link, rejection) in &graph.hand_link_problems.failed {
                self.failed_hand_links.push((*link, gait, rejection.reason));
            }
            PlatformRouter::new(graph.into())
        }))
    }

    /// Stores a graph that another cache has built, unless this cache already has one for `gait`.
    pub fn share_graph(&mut self, gait: Gait, graph: &Arc<Graph>) {
        self.begin_tick();
        if let Some(cached) = self.by_gait.get_or_insert_with(gait.sanitized(), GaitCache::default)
        {
            cached.router.get_or_insert_with(|| PlatformRouter::new(graph.clone()));
        }
    }

    /// Returns the clearance grid for a body of `size`, with the buffers to search it. Returns
    /// `None` if this tick has already used too many sizes.
    #[inline]
    pub fn clearance(
        &mut self,
        terrain: &Terrain,
        size: Vec2,
    ) -> Option<(Result<&ClearanceGrid, NoRoute>, &mut GridSearch)> {
        let size = ClearanceGrid::rounded_size(size);
        let clearance =
            self.by_size.get_or_insert_with(size, || ClearanceGrid::new(terrain, size))?;
        Some((clearance.as_ref().map_err(|reason| *reason), &mut self.search))
    }

    /// Updates the cache for a wall that was added or removed within the terrain's bounds. Only the
    /// trials and cells near the wall are computed again.
    pub fn update_for_wall(&mut self, terrain: &Terrain, wall: &Wall) {
        for entry in &mut self.by_gait.entries {
            entry.value.router = None;
            entry.value.trials.forget_near(terrain, entry.key.size, wall);
        }
        for entry in &mut self.by_size.entries {
            if let Ok(clearance) = &mut entry.value {
                clearance.rasterize(terrain, wall.min, wall.max);
            }
        }
    }
}
