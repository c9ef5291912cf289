//! The selected body, and what has been worked out about it.

use std::sync::Arc;

use crate::tools::{sandbox::Sandbox, session::Timeline};
use lurcher::{
    BodyId, View,
    introspect::Explanation,
    nav::{Gait, Graph},
};

/// The body that the inspector, the plots and the overlays are about.
#[derive(Default)]
pub(crate) struct Selection {
    pub body: Option<BodyId>,
    /// The navigation graph for the selected body, or for a default one. Only a platformer has it.
    pub graph: Option<Arc<Graph>>,
    explanation: Option<Explanation>,
    /// What `explanation` was made for, so that it is not made again in every frame.
    explained: Option<ExplainedTick>,
}

/// One enemy's tick in one version of the history.
#[derive(Clone, Copy, PartialEq)]
struct ExplainedTick {
    enemy: BodyId,
    tick: u64,
    timeline_revision: u64,
}

impl Selection {
    /// Returns what the enemy did in the tick that is shown. It is there only in a pause, with the
    /// Why tab open.
    pub fn explanation(&self) -> Option<&Explanation> {
        self.explanation.as_ref()
    }

    /// Explains what the selected enemy did in the tick that is shown, unless that is known
    /// already.
    pub(super) fn explain(&mut self, sandbox: &mut Sandbox, timeline: &mut Timeline) {
        let Some(enemy) = self.body else { return };
        let wanted =
            ExplainedTick { enemy, tick: sandbox.ticks(), timeline_revision: timeline.revision };
        if self.explained != Some(wanted) {
            self.explained = Some(wanted);
            self.explanation = timeline.explain_last_tick(sandbox, enemy);
        }
    }

    pub(super) fn forget_explanation(&mut self) {
        self.explained = None;
        self.explanation = None;
    }

    /// Fetches the graph for the selected body's gait. A pickup or a flier gets the default gait's.
    pub(super) fn update_graph(&mut self, sandbox: &mut Sandbox) {
        if sandbox.runtime.level().view != View::Platformer {
            self.graph = None;
            return;
        }

        let gait = match self.body.and_then(|id| sandbox.entity(id)) {
            Some(entity) if !entity.is_pickup() && !entity.body.flies => Gait::from(&entity.body),
            _ => Gait::default(),
        };
        self.graph = Some(sandbox.runtime.graph_for(gait));
    }
}
