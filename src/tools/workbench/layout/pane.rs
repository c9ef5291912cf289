//! The panes that the window can show.

use egui::{Vec2, vec2};
use serde::{Deserialize, Serialize};

/// One thing that can have a tab. A variant's name is the tab's title, and is stored with the designer's layouts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Pane {
    Arena,
    Code,
    Inspector,
    Bodies,
    States,
    Timeline,
    Why,
    Plot,
    Console,
    Time,
    Tests,
    Sweep,
    /// The level editor's tools.
    Tools,
}

impl Pane {
    pub const ALL: [Self; 13] = [
        Self::Arena,
        Self::Code,
        Self::Inspector,
        Self::Bodies,
        Self::States,
        Self::Timeline,
        Self::Why,
        Self::Plot,
        Self::Console,
        Self::Time,
        Self::Tests,
        Self::Sweep,
        Self::Tools,
    ];

    pub fn title(self) -> String {
        format!("{self:?}")
    }

    /// The arena stays, so that a layout is never empty.
    pub fn can_be_closed(self) -> bool {
        self != Self::Arena
    }

    /// Returns the least room in which the pane works, with its tab.
    pub(super) fn min_size(self) -> Vec2 {
        match self {
            Self::Inspector | Self::Tools => vec2(285.0, 120.0),
            Self::Sweep => vec2(400.0, 330.0),
            Self::Why | Self::Plot | Self::Tests => vec2(260.0, 190.0),
            Self::Timeline => vec2(360.0, 110.0),
            _ => vec2(200.0, 90.0),
        }
    }
}
