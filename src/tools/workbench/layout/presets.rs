//! The four layouts that the toolbar switches between, as they are before the designer has changed them.

use serde::{Deserialize, Serialize};

use super::{
    Pane::{
        Arena, Bodies, Code, Console, Inspector, Plot, States, Sweep, Tests, Time, Timeline, Tools,
        Why,
    },
    tile::{
        Direction::{Across, Down},
        LayoutTile,
    },
};

/// A variant's name is its button's label, and is stored with the designer's layouts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Preset {
    Play,
    #[default]
    Script,
    Debug,
    /// The level editor is open in this one, and in no other.
    Level,
}

impl Preset {
    pub const ALL: [Self; 4] = [Self::Play, Self::Script, Self::Debug, Self::Level];

    pub fn purpose(self) -> &'static str {
        match self {
            Self::Play => "1: the arena fills the window",
            Self::Script => "2: write and tune a script while it plays",
            Self::Debug => "3: the timeline, Why and a plot together",
            Self::Level => "4 or E: edit the level, and where bodies start",
        }
    }

    pub fn default_layout(self) -> LayoutTile {
        let mind = |share| {
            LayoutTile::split(
                Down,
                share,
                [LayoutTile::tabs([States, Bodies]), LayoutTile::tabs([Inspector])],
            )
        };
        match self {
            Self::Play => LayoutTile::tabs([Arena]),
            Self::Script => {
                let others = LayoutTile::tabs([Console, Why, Plot, Tests, Sweep, Time]);
                let code = LayoutTile::split(Down, 0.84, [LayoutTile::tabs([Code]), others]);
                let play = LayoutTile::split(
                    Down,
                    0.74,
                    [LayoutTile::tabs([Arena]), LayoutTile::tabs([Timeline])],
                );
                LayoutTile::split(
                    Across,
                    0.35,
                    [code, LayoutTile::split(Across, 0.78, [play, mind(0.24)])],
                )
            }
            Self::Debug => {
                let script = LayoutTile::split(
                    Down,
                    0.58,
                    [LayoutTile::tabs([Why]), LayoutTile::tabs([Code])],
                );
                let present =
                    LayoutTile::split(Across, 0.74, [LayoutTile::tabs([Arena]), mind(0.34)]);
                let past = LayoutTile::split(
                    Across,
                    0.64,
                    [LayoutTile::tabs([Timeline]), LayoutTile::tabs([Plot, Console])],
                );
                LayoutTile::split(
                    Across,
                    0.31,
                    [script, LayoutTile::split(Down, 0.61, [present, past])],
                )
            }
            Self::Level => {
                let tools = LayoutTile::split(
                    Down,
                    0.78,
                    [LayoutTile::tabs([Tools]), LayoutTile::tabs([Console, Bodies])],
                );
                LayoutTile::split(Across, 0.82, [LayoutTile::tabs([Arena, Code]), tools])
            }
        }
    }
}
