//! Finds an entity by its id.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::Entity;
use lurcher::BodyId;

/// The place of each id in the list of entities. It is built when it is first needed.
#[derive(Clone, Default)]
pub(super) struct EntityIndex(OnceLock<Arc<FxHashMap<BodyId, usize>>>);

impl EntityIndex {
    /// Returns the index in `entities` of the one with this id, whether or not it is alive.
    pub fn find(&self, entities: &[Entity], id: BodyId) -> Option<usize> {
        let build = || Arc::new(entities.iter().map(|entity| entity.body.id).zip(0..).collect());
        let indices = self.0.get_or_init(build);
        indices.get(&id).copied()
    }

    /// Call this whenever an entity is added or removed.
    pub fn invalidate(&mut self) {
        self.0.take();
    }
}
