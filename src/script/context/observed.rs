//! What scripts can observe in one tick besides bodies.

use std::sync::Arc;

use glam::Vec2;

use crate::{
    api::{BodyId, Projectile},
    mind::MindLayout,
};

/// The other minds and the projectiles, as they were at the start of the tick. A list is empty in a tick in which
/// no script could ask for it.
#[derive(Default)]
pub(crate) struct Observed {
    /// Every mind, in order of id.
    pub minds: Vec<ObservedMind>,
    /// The layout of each behavior, by the behavior's index.
    pub layouts: Vec<Arc<MindLayout>>,
    /// Each enemy that has chosen a place with `find_place`, and that place.
    pub chosen_places: Vec<(BodyId, Vec2)>,
    pub projectiles: Vec<Projectile>,
}

/// Where one mind is among its behavior's states.
pub(crate) struct ObservedMind {
    pub id: BodyId,
    pub behavior: u32,
    pub state: u32,
    pub step: u32,
}

impl Observed {
    pub fn clear(&mut self) {
        self.minds.clear();
        self.layouts.clear();
        self.chosen_places.clear();
        self.projectiles.clear();
    }

    pub(in crate::script) fn mind(&self, id: BodyId) -> Option<&ObservedMind> {
        let index = self.minds.binary_search_by_key(&id, |mind| mind.id).ok()?;
        Some(&self.minds[index])
    }
}
