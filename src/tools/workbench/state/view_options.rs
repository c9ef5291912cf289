//! What the designer has chosen to see of the source that is open. None of it affects the game.

use std::collections::BTreeSet;

use crate::tools::workbench::story::Quantity;
use lurcher::BodyId;

#[derive(Default)]
pub(crate) struct ViewOptions {
    /// Whether the gallery of scenarios fills the window.
    pub shows_gallery: bool,
    /// Whether the level editor is open, and so the window has the layout of its preset.
    pub is_editing_level: bool,
    /// The list of bodies shows only those with this text in their name or state.
    pub body_filter: String,
    pub plot: PlotChoices,
    /// What the last command has done, where that would not show otherwise.
    pub confirmation: Option<String>,
    /// Which of the things that a newcomer is told to try have been tried.
    pub tried: BTreeSet<Tip>,
}

pub(crate) struct PlotChoices {
    pub quantities: BTreeSet<Quantity>,
    /// The bodies that are plotted besides the selected one.
    pub compared: BTreeSet<BodyId>,
}

impl Default for PlotChoices {
    fn default() -> Self {
        Self { quantities: [Quantity::speed()].into(), compared: BTreeSet::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tip {
    Steer,
    Tune,
    Rewind,
}

/// Adds `item` to the set, or takes it out if it is there.
pub(crate) fn toggle<T: Ord>(set: &mut BTreeSet<T>, item: T) {
    if !set.remove(&item) {
        set.insert(item);
    }
}
