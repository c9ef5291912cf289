//! What the window remembers from one start to the next, apart from the theme and the scale, which egui stores.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use serde::{Deserialize, Serialize};

use crate::tools::workbench::layout::{LayoutTile, Preset};

const VERSION: u32 = 1;
const MAX_RECENT: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    version: u32,
    /// The preset that was last chosen. It is never the level editor's.
    pub preset: Preset,
    /// The layout of every preset.
    layouts: BTreeMap<Preset, LayoutTile>,
    pub hidden_overlays: BTreeSet<Overlay>,
    /// The paths of the projects and recordings that were last opened, the latest first.
    pub recent: Vec<String>,
    pub has_dismissed_tips: bool,
}

/// A kind of thing that the arena draws, and that can be switched off. A variant's name is its check box's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Overlay {
    Names,
    Thoughts,
    Sight,
    Attacks,
    Noises,
    Hits,
    Ghosts,
    Nodes,
    Links,
    Misses,
    Art,
    Sprites,
    Grid,
    Captions,
}

impl Overlay {
    /// Each overlay, with what it shows.
    pub const ALL: [(Self, &str); 14] = [
        (Self::Names, "Each body's name and state"),
        (Self::Thoughts, "The selected enemy's aim, route and radii"),
        (Self::Sight, "Where enemies are looking"),
        (Self::Attacks, "Attacks, other actions, and the zones that enemies warn of"),
        (Self::Noises, "How far each noise carries"),
        (Self::Hits, "The damage of each hit"),
        (Self::Ghosts, "The run that an edit has replaced"),
        (Self::Nodes, "Nodes with their scores, spawns and paths"),
        (Self::Links, "Where the selected body can go"),
        (Self::Misses, "Jumps that do not work, and why"),
        (Self::Art, "The map's own tiles"),
        (Self::Sprites, "The pictures beside the scripts"),
        (Self::Grid, "Lines that show distance and motion"),
        (Self::Captions, "What the scenario is about, and how to steer"),
    ];
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            version: VERSION,
            preset: Preset::default(),
            layouts: Preset::ALL.map(|preset| (preset, preset.default_layout())).into(),
            hidden_overlays: [Overlay::Misses].into(),
            recent: Vec::new(),
            has_dismissed_tips: false,
        }
    }
}

impl Preferences {
    /// Reads what [`to_text`](Self::to_text) wrote. A layout that cannot be shown gives way to its preset's default. The
    /// error says why none of the text can be used.
    pub fn from_text(text: &str) -> Result<Self, String> {
        let mut read: Self = ron::from_str(text).map_err(|error| error.to_string())?;
        if read.version > VERSION {
            return Err("they are from a newer version of Lurcher".to_owned());
        }
        read.layouts.retain(|_, layout| layout.is_valid());
        for preset in Preset::ALL {
            read.layouts.entry(preset).or_insert_with(|| preset.default_layout());
        }
        if read.preset == Preset::Level {
            read.preset = Preset::default();
        }
        Ok(read)
    }

    pub fn to_text(&self) -> String {
        ron::to_string(self).unwrap_or_default()
    }

    pub fn layout(&self, preset: Preset) -> &LayoutTile {
        &self.layouts[&preset]
    }

    pub fn layout_mut(&mut self, preset: Preset) -> &mut LayoutTile {
        self.layouts.entry(preset).or_insert_with(|| preset.default_layout())
    }

    /// Puts a project's folder or a recording first among the recent ones.
    pub fn add_recent(&mut self, path: &Path) {
        let Ok(absolute) = dunce::canonicalize(path) else { return };
        let Some(path) = absolute.to_str() else { return };
        self.recent.retain(|other| other != path);
        self.recent.insert(0, path.to_owned());
        self.recent.truncate(MAX_RECENT);
    }
}
