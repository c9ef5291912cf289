//! The navigation data that enemies share: a link map for each gait, a clearance grid for each size of
//! body, and the current tick's node counts. Each worker thread has its own cache.

use std::sync::Arc;

use glam::Vec2;

use super::{
    ClearanceGrid, Gait, Graph, LinkFailure, NoRoute, Planner,
    grid::GridSearch,
    platformer::{Extent, LinkMap, RouteTables},
    scoring::Scorer,
};
use crate::space::Terrain;

/// A link map that has missed more edits than this is built afresh, and not patched.
const MAX_PENDING_EDITS: usize = 512;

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

/// What is cached for the gaits that share one link map.
#[derive(Default)]
struct GaitCache {
    /// `None` until the map is first needed.
    map: Option<Arc<LinkMap>>,
    /// The edits of the level that the map has yet to be patched for.
    edits: Vec<Extent>,
    tables: RouteTables,
    /// The graph that was last asked for, with its speed.
    graph: Option<(f32, Arc<Graph>)>,
    /// The lowest speed for which the hand-made links have been checked.
    checked_speed: Option<f32>,
}

impl GaitCache {
    /// Returns the map, built or patched if need be, and its tables.
    #[inline]
    fn up_to_date(&mut self, terrain: &Terrain, gait: Gait) -> (&Arc<LinkMap>, &mut RouteTables) {
        let map = self.map.get_or_insert_with(|| Arc::new(LinkMap::new(terrain, gait)));
        if !self.edits.is_empty() {
            Arc::make_mut(map).update(terrain, &self.edits);
            self.edits.clear();
        }
        (map, &mut self.tables)
    }

    fn note_edit(&mut self, edit: Extent) {
        self.tables = RouteTables::default();
        self.graph = None;
        self.checked_speed = None;
        self.edits.push(edit);
        if self.map.is_none() || self.edits.len() > MAX_PENDING_EDITS {
            self.map = None;
            self.edits.clear();
        }
    }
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
    /// The number of different gaits that can use routes in one tick, since each needs a link map.
    /// The same limit applies to the sizes of body that use a grid.
    pub const MAX_GAITS: usize = 64;

    pub fn begin_tick(&mut self) {
        self.by_gait.begin_tick();
        self.by_size.begin_tick();
        self.scorer.clear();
    }

    /// Returns what decides which link map and which grid a body uses.
    pub fn gait_key(gait: Gait) -> Gait {
        gait.shared()
    }

    /// Returns the number of searches toward a goal that have begun on the link maps as they are now.
    pub fn tables_built(&self) -> usize {
        self.by_gait.entries.iter().map(|entry| entry.value.tables.searches_begun).sum()
    }

    /// Returns the cache for `gait`, with its map up to date. Returns `None` if this tick has already
    /// used too many gaits.
    #[inline]
    fn gait_cache(&mut self, terrain: &Terrain, gait: Gait) -> Option<&mut GaitCache> {
        let cached = self.by_gait.get_or_insert_with(gait.shared(), GaitCache::default)?;
        let needs_check = cached.checked_speed.is_none_or(|checked| gait.speed < checked);
        let (map, _) = cached.up_to_date(terrain, gait);
        if needs_check && gait.speed > 0.0 {
            let failures = map.failed_hand_links(gait.speed);
            self.failed_hand_links
                .extend(failures.map(|(link, rejection)| (link, gait, rejection.reason)));
            cached.checked_speed = Some(gait.speed);
        }
        Some(cached)
    }

    /// Returns a planner for a body of `gait`. Returns `None` if this tick has already used too many
    /// gaits.
    #[inline]
    pub fn planner<'a>(&'a mut self, terrain: &'a Terrain, gait: Gait) -> Option<Planner<'a>> {
        let gait = gait.sanitized();
        let (map, tables) = self.gait_cache(terrain, gait)?.up_to_date(terrain, gait);
        Some(Planner::new(terrain, map, tables, gait.speed))
    }

    /// Returns the graph for `gait`, between ticks.
    pub fn graph(&mut self, terrain: &Terrain, gait: Gait) -> Arc<Graph> {
        let gait = gait.sanitized();
        self.begin_tick();
        let Some(cached) = self.gait_cache(terrain, gait) else {
            return Arc::new(Graph::new(terrain, gait));
        };
        let map = cached.up_to_date(terrain, gait).0.clone();
        cached.graph.take_if(|(speed, _)| *speed != gait.speed);
        let make = || (gait.speed, Arc::new(Graph::from_map(terrain, map, gait.speed)));
        cached.graph.get_or_insert_with(make).1.clone()
    }

    /// Builds the link map for `gait`, between ticks, and gives it to each of `others` that has none.
    pub fn share_map<'a>(
        &mut self,
        terrain: &Terrain,
        gait: Gait,
        others: impl Iterator<Item = &'a mut Self>,
    ) {
        let gait = gait.sanitized();
        self.begin_tick();
        let Some(map) = self.gait_cache(terrain, gait).and_then(|cached| cached.map.clone()) else {
            return;
        };
        for other in others {
            other.begin_tick();
            if let Some(cached) =
                other.by_gait.get_or_insert_with(gait.shared(), GaitCache::default)
            {
                cached.map.get_or_insert_with(|| map.clone());
            }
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

    /// Updates the cache after the terrain's shape has changed between `min` and `max`, while its
    /// bounds stayed the same. Only the trials and cells near that box are computed again.
    pub fn update_near(&mut self, terrain: &Terrain, min: Vec2, max: Vec2) {
        for entry in &mut self.by_gait.entries {
            entry.value.note_edit(Extent::between(min, max));
        }
        for entry in &mut self.by_size.entries {
            if let Ok(clearance) = &mut entry.value {
                clearance.rasterize(terrain, min, max);
            }
        }
    }
}
