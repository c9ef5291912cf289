//! The selected body, and what has been worked out about it.

use std::sync::Arc;

use super::script_facts::ScriptStudy;
use crate::tools::world::{Timeline, World};
use lurcher::{
    BodyId, View,
    introspect::Explanation,
    nav::{Gait, Graph},
};

/// The body that the inspector, the plots and the overlays are about.
#[derive(Default)]
pub(crate) struct Selection {
    pub body: Option<BodyId>,
    /// The behavior that the body had when it was selected, if it had one.
    pub behavior: Option<String>,
    /// Whether a game has been attached, so that an enemy is to be selected as soon as there is one.
    pub needs_enemy: bool,
    /// The navigation graph for the selected body, or for a default one. Only a platformer has it.
    pub graph: Option<Arc<Graph>>,
    pub script: ScriptStudy,
    /// The state that the designer has asked about, because the enemy did not enter it.
    pub why_not: Option<String>,
    /// The change to memory that the designer has jumped to.
    pub traced_change: Option<TracedChange>,
    explanation: Option<Explanation>,
    /// What `explanation` was made for, so that it is not made again in every frame.
    explained: Option<ExplainedTick>,
}

/// A change to the selected enemy's memory, whose line is to be pointed out.
#[derive(Clone, PartialEq)]
pub(crate) struct TracedChange {
    pub slot: String,
    pub tick: u64,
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

    /// Returns the index among the explanation's lines of the one that made the change that was jumped to, while that tick
    /// is explained.
    pub fn traced_line(&self) -> Option<usize> {
        let change = self.traced_change.as_ref()?;
        let explanation =
            self.explanation.as_ref().filter(|_| self.explained_tick() == Some(change.tick))?;
        explanation.memory.iter().find(|changed| changed.name == change.slot)?.line_index
    }

    /// Returns the enemy that the explanation is of. During a seek, that may not yet be the selected one.
    pub fn explained_enemy(&self) -> Option<BodyId> {
        self.explained.map(|explained| explained.enemy)
    }

    /// Returns the tick that the explanation is of. During a seek, that is not yet the tick that is shown.
    pub fn explained_tick(&self) -> Option<u64> {
        self.explained?.tick.checked_sub(1)
    }

    /// Explains what the selected enemy did in the tick that is shown, unless that is known
    /// already.
    pub(super) fn explain(&mut self, world: &mut dyn World, timeline: &mut Timeline) {
        let Some(enemy) = self.body else { return };
        let wanted =
            ExplainedTick { enemy, tick: world.ticks(), timeline_revision: timeline.revision };
        if self.explained != Some(wanted) {
            self.explained = Some(wanted);
            self.explanation = timeline.explain_last_tick(world, enemy);
        }
    }

    pub(super) fn forget_explanation(&mut self) {
        self.explained = None;
        self.explanation = None;
    }

    /// Fetches the graph for the selected body's gait. A pickup or a flier gets the default gait's.
    pub(super) fn update_graph(&mut self, world: &mut dyn World) {
        if world.runtime().level().view != View::Platformer {
            self.graph = None;
            return;
        }

        let gait = match self.body.and_then(|id| world.body(id)) {
            Some(view) if !view.is_pickup() && !view.body.flies => Gait::from(view.body),
            _ => Gait::default(),
        };
        self.graph = Some(world.runtime_mut().graph_for(gait));
    }
}
