//! What the enemies of one level share: a graph for each gait, a chart for each size, and this tick's scores.

use glam::Vec2;

use super::{
    ClearanceGrid, Gait, Graph, LinkFailure, NoRoute, PlatformRouter, Scorer, grid::GridSearch,
    platformer::link_trial::TrialCache,
};
use crate::{level::Wall, space::Terrain};

/// What has been worked out for each kind of body, and whether it has been asked for in this tick.
struct BoundedCache<K, V>(Vec<(K, V, bool)>);

impl<K, V> Default for BoundedCache<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: PartialEq, V> BoundedCache<K, V> {
    /// `None` if that is one kind too many for this tick.
    #[inline]
    fn get(&mut self, key: K, make: impl FnOnce() -> V) -> Option<&mut V> {
        let mut position = self.0.iter().position(|(own, ..)| *own == key).unwrap_or(self.0.len());
        if position == self.0.len() {
            if position == NavCache::MAX_GAITS {
                self.0.remove(self.0.iter().position(|(.., is_used)| !is_used)?);
                position -= 1;
            }
            self.0.push((key, make(), true));
        }
        let (_, value, is_used) = &mut self.0[position];
        *is_used = true;
        Some(value)
    }

    fn begin_tick(&mut self) {
        self.0.iter_mut().for_each(|(.., is_used)| *is_used = false);
    }
}

#[derive(Default)]
pub(crate) struct NavCache {
    /// A guide is absent from a change of walls until it is next needed.
    routers: BoundedCache<Gait, (Option<PlatformRouter>, TrialCache)>,
    clearances: BoundedCache<Vec2, Result<ClearanceGrid, NoRoute>>,
    search: GridSearch,
    pub scorer: Scorer,
    /// The hand-made links that its graphs have had to leave out, by position, until the runtime tells of them.
    pub unflown: Vec<(usize, Gait, LinkFailure)>,
}

impl NavCache {
    /// So many different gaits can find their way in one tick. Each costs a graph.
    pub const MAX_GAITS: usize = 64;

    pub fn begin_tick(&mut self) {
        self.routers.begin_tick();
        self.clearances.begin_tick();
        self.scorer.clear();
    }

    /// How many route tables have been built on the graphs that this cache holds.
    pub fn searches(&self) -> usize {
        let routers = self.routers.0.iter().filter_map(|(_, (router, _), _)| router.as_ref());
        routers
            .map(|router| router.graph.network.searches.load(std::sync::atomic::Ordering::Relaxed))
            .sum()
    }

    /// The guide for `gait`, unless that is one gait too many for this tick.
    #[inline]
    pub fn router(&mut self, terrain: &Terrain, gait: Gait) -> Option<&mut PlatformRouter> {
        let gait = gait.sanitized();
        let (router, flights) = self.routers.get(gait, Default::default)?;
        Some(router.get_or_insert_with(|| {
            let graph = Graph::with_flights(terrain, gait, flights);
            self.unflown
                .extend(graph.refused.iter().map(|(link, refusal)| (*link, gait, refusal.miss)));
            PlatformRouter::new(graph.into())
        }))
    }

    /// Takes a graph that has been made elsewhere.
    pub fn adopt(&mut self, gait: Gait, graph: &std::sync::Arc<Graph>) {
        self.begin_tick();
        if let Some((router, _)) = self.routers.get(gait.sanitized(), Default::default) {
            router.get_or_insert_with(|| PlatformRouter::new(graph.clone()));
        }
    }

    /// The chart for a body of `size` and room to search it, unless that is one size too many for this tick.
    #[inline]
    pub fn clearance(
        &mut self,
        terrain: &Terrain,
        size: Vec2,
    ) -> Option<(Result<&ClearanceGrid, NoRoute>, &mut GridSearch)> {
        let size = ClearanceGrid::size_for(size);
        let clearance = self.clearances.get(size, || ClearanceGrid::new(terrain, size))?;
        Some((clearance.as_ref().map_err(|why| *why), &mut self.search))
    }

    /// Takes in a wall that has come or gone within the level's bounds. Only what it touches is worked out again.
    pub fn note_wall(&mut self, terrain: &Terrain, wall: &Wall) {
        for (gait, (router, flights), _) in &mut self.routers.0 {
            *router = None;
            flights.forget_near(terrain, gait.size, wall);
        }
        for clearance in
            self.clearances.0.iter_mut().filter_map(|(_, clearance, _)| clearance.as_mut().ok())
        {
            clearance.survey(terrain, wall.min, wall.max);
        }
    }
}
