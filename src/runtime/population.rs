//! The enemies of one tick, for the steps before and after the scripts run.

use super::{catalog::Catalog, mind_store::MindStore};
use crate::{
    api::BodyId,
    mind::{Mind, Signal},
    space::Scene,
};

/// The bodies of one tick's frame, with the minds and their code.
pub(super) struct Population<'a> {
    pub scene: Scene<'a>,
    pub catalog: &'a Catalog,
    pub minds: &'a mut MindStore,
    /// The noises and messages that have been delivered in this tick.
    pub signals: &'a mut Vec<Signal>,
}

impl Population<'_> {
    /// Returns whether an enemy takes part in this tick: it has a mind that is not parked, and its body is in the frame
    /// or its behavior needs no body. An enemy that is frozen by a time scale of 0 is present.
    pub fn is_present(&self, id: BodyId) -> bool {
        let has_needed_body = |mind: &Mind| {
            self.scene.find(id).is_some() || self.catalog.schema_of(mind).body_spec.is_none()
        };
        self.minds.get(id).is_some_and(|mind| mind.fault.is_none() && has_needed_body(mind))
    }
}
