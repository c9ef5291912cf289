//! Looking at minds from outside, and choosing the enemies for which debug data is kept.

use super::{Runtime, mind_view::MindView};
use crate::{
    api::BodyId,
    mind::{Explanation, Mind, Signal, Transition},
};

impl Runtime {
    /// Returns a view of one enemy's mind, or `None` if the body has no mind.
    pub fn inspect(&self, id: impl Into<BodyId>) -> Option<MindView<'_>> {
        let id = id.into();
        self.minds.get(id).map(|mind| self.view(id, mind))
    }

    /// Returns a view of every mind, in order of id.
    pub fn minds(&self) -> impl Iterator<Item = (BodyId, MindView<'_>)> {
        self.minds.iter().map(|(id, mind)| (id, self.view(id, mind)))
    }

    /// Returns the number of minds.
    pub fn mind_count(&self) -> usize {
        self.minds.len()
    }

    /// Returns the enemies that the last tick parked because their scripts faulted.
    pub fn faulted(&self) -> impl Iterator<Item = BodyId> {
        self.decisions.parked.iter().copied()
    }

    /// Returns the changes of state that the last tick made, in order of id. One enemy may make several in a tick.
    pub fn transitions(&self) -> &[Transition] {
        &self.transitions
    }

    /// Returns the noises and messages of the last tick, each with the enemies that heard it.
    pub fn signals(&self) -> &[Signal] {
        &self.signals
    }

    /// Chooses the enemies whose [marks](MindView::marks) and [scores](MindView::scores) are kept, in place of those
    /// that were chosen before. The other enemies pay nothing for them.
    pub fn watch(&mut self, ids: impl IntoIterator<Item = BodyId>) {
        let mut previous = std::mem::take(&mut self.watched);
        for id in ids {
            self.watched.entry(id).or_insert_with(|| previous.remove(&id).unwrap_or_default());
        }
    }

    /// Has the next tick trace the lines and calls of one enemy's script. Call
    /// [`take_explanation`](Self::take_explanation) after that tick. This also adds the enemy to those that are
    /// [watched](Self::watch), and a later `watch` that leaves the enemy out cancels the trace.
    pub fn trace(&mut self, id: impl Into<BodyId>) {
        self.watched.entry(id.into()).or_default().explanation = Some(Box::default());
    }

    /// Ends the [trace](Self::trace) of an enemy, and returns what its script did. Returns `None` if the enemy was not
    /// being traced, or has no mind.
    pub fn take_explanation(&mut self, id: impl Into<BodyId>) -> Option<Explanation> {
        let id = id.into();
        let traced = *self.watched.get_mut(&id)?.explanation.take()?;
        let mind = self.inspect(id)?;
        let fault = mind.fault().map(|fault| format!("{}: {}", fault.place(), fault.message));
        Some(Explanation { state: mind.state().to_owned(), fault, ..traced })
    }

    fn view<'a>(&'a self, id: BodyId, mind: &'a Mind) -> MindView<'a> {
        MindView {
            id,
            mind,
            program: self.catalog.program(mind.behavior),
            decisions: &self.decisions,
            watched: &self.watched,
            groups: &self.shared.groups,
            #[cfg(feature = "inspector")]
            to_game_units: self.config.scale,
            #[cfg(feature = "inspector")]
            shown_in: Default::default(),
        }
    }
}
