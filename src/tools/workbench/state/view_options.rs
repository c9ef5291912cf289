//! What the designer has chosen to see. None of it affects the game.

/// The choices of what the panels and the viewport show.
#[derive(Default)]
pub(crate) struct ViewOptions {
    pub layers: OverlayLayers,
    pub tab: BottomTab,
    /// The list of bodies shows only those with this text in their name or state.
    pub body_filter: String,
}

/// Which of the viewport's optional layers are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OverlayLayers {
    /// The level's nodes with their scores, its spawns and its paths.
    pub nodes: bool,
    /// The links of the navigation graph.
    pub links: bool,
    /// The jumps that were tried and do not work.
    pub misses: bool,
    /// The tile art of an imported map.
    pub art: bool,
}

impl Default for OverlayLayers {
    fn default() -> Self {
        Self { nodes: true, links: true, misses: false, art: true }
    }
}

/// A tab of the panel under the viewport. A variant's name is the tab's label.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum BottomTab {
    #[default]
    Console,
    Why,
    Plot,
    Time,
    Tests,
    Sweep,
}

impl BottomTab {
    /// The tabs, from left to right.
    pub const ALL: &[Self] =
        &[Self::Console, Self::Why, Self::Plot, Self::Time, Self::Tests, Self::Sweep];
}
