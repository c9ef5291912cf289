//! Gathers what scripts can observe besides bodies: the states of other enemies, the places that those have chosen,
//! and the projectiles. A tick in which no enemy's script mentions any of these gathers nothing.

use super::Runtime;
use crate::{api::Frame, script::ObservedMind};

impl Runtime {
    /// Copies all that can be observed, as it is before any script of this tick has run.
    pub(super) fn gather_observations(&mut self, frame: &Frame) {
        let observed = &mut self.shared.observed;
        observed.clear();
        if !std::mem::take(&mut self.may_have_observers) {
            return;
        }

        let mut observes_minds = false;
        let mut observes_projectiles = false;
        for (_, mind) in self.minds.iter() {
            let schema = self.catalog.schema_of(mind);
            observes_minds |= schema.observes_minds;
            observes_projectiles |= schema.observes_projectiles;
        }
        self.may_have_observers = observes_minds || observes_projectiles;

        if observes_projectiles {
            observed.projectiles.extend_from_slice(&frame.projectiles);
        }
        if observes_minds {
            let layouts = self.catalog.programs.iter().map(|program| program.schema.layout.clone());
            observed.layouts.extend(layouts);
            for (id, mind) in self.minds.iter() {
                let step = mind.extras.as_ref().map_or(0, |extras| extras.sequence.step);
                observed.minds.push(ObservedMind {
                    id,
                    behavior: mind.behavior,
                    state: mind.state,
                    step,
                });

                let place = mind.nav_state.as_ref().and_then(|nav_state| nav_state.place);
                if let Some(place) =
                    place.filter(|_| mind.fault.is_none() && self.frame_index.contains(id))
                {
                    observed.chosen_places.push((id, place));
                }
            }
        }
    }
}
