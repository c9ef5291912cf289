//! What the enemies of one level share: a graph for each gait, a chart for each size, and this tick's scores.

use glam::Vec2;

use super::{Chart, Gait, Graph, Guide, Miss, NoRoute, Scorer, flight::Flights, grid::Search};
use crate::{model::Wall, space::Terrain};

/// What has been worked out for each kind of body, and whether it has been asked for in this tick.
struct Known<K, V>(Vec<(K, V, bool)>);

impl<K, V> Default for Known<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: PartialEq, V> Known<K, V> {
    /// `None` if that is one kind too many for this tick.
    #[inline]
    fn get(&mut self, key: K, make: impl FnOnce() -> V) -> Option<&mut V> {
        let mut position = self.0.iter().position(|(own, ..)| *own == key).unwrap_or(self.0.len());
        if position == self.0.len() {
            if position == Navigator::MAX_GAITS {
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
pub(crate) struct Navigator {
    /// A guide is absent from a change of walls until it is next needed.
    guides: Known<Gait, (Option<Guide>, Flights)>,
    charts: Known<Vec2, Result<Chart, NoRoute>>,
    search: Search,
    pub scorer: Scorer,
    /// The hand-made links that its graphs have had to leave out, by position, until the runtime tells of them.
    pub unflown: Vec<(usize, Gait, Miss)>,
}

impl Navigator {
    /// So many different gaits can find their way in one tick. Each costs a graph.
    pub const MAX_GAITS: usize = 64;

    pub fn begin_tick(&mut self) {
        self.guides.begin_tick();
        self.charts.begin_tick();
        self.scorer.clear();
    }

    #[cfg(test)]
    pub fn searches(&self) -> usize {
        let guides = self.guides.0.iter().filter_map(|(_, (guide, _), _)| guide.as_ref());
        guides
            .map(|guide| guide.graph.network.searches.load(std::sync::atomic::Ordering::Relaxed))
            .sum()
    }

    /// The guide for `gait`, unless that is one gait too many for this tick.
    #[inline]
    pub fn guide(&mut self, terrain: &Terrain, gait: Gait) -> Option<&mut Guide> {
        let gait = gait.tamed();
        let (guide, flights) = self.guides.get(gait, Default::default)?;
        Some(guide.get_or_insert_with(|| {
            let graph = Graph::with_flights(terrain, gait, flights);
            self.unflown
                .extend(graph.refused.iter().map(|(link, refusal)| (*link, gait, refusal.miss)));
            Guide::new(graph.into())
        }))
    }

    /// Takes a graph that has been made elsewhere.
    pub fn adopt(&mut self, gait: Gait, graph: &std::sync::Arc<Graph>) {
        self.begin_tick();
        if let Some((guide, _)) = self.guides.get(gait.tamed(), Default::default) {
            guide.get_or_insert_with(|| Guide::new(graph.clone()));
        }
    }

    /// The chart for a body of `size` and room to search it, unless that is one size too many for this tick.
    #[inline]
    pub fn chart(
        &mut self,
        terrain: &Terrain,
        size: Vec2,
    ) -> Option<(Result<&Chart, NoRoute>, &mut Search)> {
        let size = Chart::size_for(size);
        let chart = self.charts.get(size, || Chart::new(terrain, size))?;
        Some((chart.as_ref().map_err(|why| *why), &mut self.search))
    }

    /// Takes in a wall that has come or gone within the level's bounds. Only what it touches is worked out again.
    pub fn note_wall(&mut self, terrain: &Terrain, wall: &Wall) {
        for (gait, (guide, flights), _) in &mut self.guides.0 {
            *guide = None;
            flights.forget_near(terrain, gait.size, wall);
        }
        for chart in self.charts.0.iter_mut().filter_map(|(_, chart, _)| chart.as_mut().ok()) {
            chart.survey(terrain, wall.min, wall.max);
        }
    }
}
