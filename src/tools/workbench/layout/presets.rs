//! The four layouts that the toolbar switches between, as they are before the designer has changed them.

use serde::{Deserialize, Serialize};

use super::{
    Pane::{
        Arena, Bodies, Code, Console, Inspector, Plot, States, Sweep, Tests, Time, Timeline, Tools,
        Why,
    },
    tile::{
        Direction::{Across, Down},
        Tile,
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

    pub fn default_layout(self) -> Tile {
        let mind = |share| {
            Tile::split(Down, share, [Tile::tabs([States, Bodies]), Tile::tabs([Inspector])])
        };
        match self {
            Self::Play => Tile::tabs([Arena]),
            Self::Script => {
                let others = Tile::tabs([Console, Why, Plot, Tests, Sweep, Time]);
                let code = Tile::split(Down, 0.84, [Tile::tabs([Code]), others]);
                let play = Tile::split(Down, 0.74, [Tile::tabs([Arena]), Tile::tabs([Timeline])]);
                Tile::split(Across, 0.35, [code, Tile::split(Across, 0.78, [play, mind(0.24)])])
            }
            Self::Debug => {
                let script = Tile::split(Down, 0.58, [Tile::tabs([Why]), Tile::tabs([Code])]);
                let present = Tile::split(Across, 0.74, [Tile::tabs([Arena]), mind(0.34)]);
                let past = Tile::split(
                    Across,
                    0.64,
                    [Tile::tabs([Timeline]), Tile::tabs([Plot, Console])],
                );
                Tile::split(Across, 0.31, [script, Tile::split(Down, 0.64, [present, past])])
            }
            Self::Level => {
                let tools =
                    Tile::split(Down, 0.78, [Tile::tabs([Tools]), Tile::tabs([Console, Bodies])]);
                Tile::split(Across, 0.82, [Tile::tabs([Arena, Code]), tools])
            }
        }
    }
}
