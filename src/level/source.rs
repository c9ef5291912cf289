//! How a level names an LDtk or Tiled file to import, and the role of each name in that file.

use serde::{Deserialize, Serialize};

/// What a name in an LDtk or Tiled file, such as that of a layer or an entity, is imported as.
///
/// If one name is given two roles, or one tile has properties with two roles, the role that is
/// listed first here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ImportRole {
    /// Nothing. Whatever has the name is left out, regardless of its other names.
    Ignore,
    /// A spawn with the tag `enemy`.
    Enemy,
    /// A spawn with the tag `player`.
    Player,
    /// A [`Portal`](crate::Portal).
    Portal,
    /// A [`Node`](crate::Node).
    Node,
    /// A spawn with the name as its tag.
    Tagged,
    /// A [`Hazard`](crate::Hazard).
    Hazard,
    /// A [`Ladder`](crate::Ladder).
    Ladder,
    /// A one-way [`Platform`](crate::Platform).
    Platform,
    /// An [`Area`](crate::Area) that routes prefer to go around.
    Costly,
    /// Solid terrain.
    Solid,
    /// Open ground, in a map where everything else is solid.
    Floor,
    /// No role. The name is known, but the other names of whatever has it decide the role.
    Neutral,
}

impl ImportRole {
    /// Every role, in the order in which a level file lists them.
    pub const ALL: [Self; 13] = [
        Self::Solid,
        Self::Floor,
        Self::Platform,
        Self::Ladder,
        Self::Hazard,
        Self::Costly,
        Self::Player,
        Self::Enemy,
        Self::Node,
        Self::Portal,
        Self::Tagged,
        Self::Ignore,
        Self::Neutral,
    ];

    /// Returns the field of a level file's `source` that lists the names with this role.
    pub fn field(self) -> &'static str {
        match self {
            Self::Solid => "solid",
            Self::Floor => "floor",
            Self::Platform => "platform",
            Self::Ladder => "ladder",
            Self::Hazard => "hazard",
            Self::Costly => "costly",
            Self::Player => "player",
            Self::Enemy => "enemy",
            Self::Node => "node",
            Self::Portal => "portal",
            Self::Tagged => "tagged",
            Self::Ignore => "ignore",
            Self::Neutral => "no_role",
        }
    }

    /// Returns whether the role makes something at a point, as opposed to terrain with a shape.
    #[cfg(feature = "import")]
    pub(crate) fn is_marker(self) -> bool {
        matches!(self, Self::Player | Self::Enemy | Self::Portal | Self::Node | Self::Tagged)
    }

    /// Returns whether the role says more about a collider than that it is solid.
    #[cfg(feature = "import")]
    pub(crate) fn refines_solid(self) -> bool {
        matches!(self, Self::Hazard | Self::Ladder | Self::Platform)
    }
}

/// The `source` of a level file: which LDtk or Tiled file to import, at what scale, and the role of
/// each name in that file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LevelSource {
    /// The path of the file to import, relative to the level's folder.
    pub file: String,
    /// The name of the level in an LDtk project, or of the map in a Tiled world.
    pub level: Option<String>,
    /// The LDtk level's unique id, which still finds the level after it has been renamed.
    pub iid: Option<String>,
    /// The path of the Tiled project that defines the map's classes, relative to the level's
    /// folder.
    pub project: Option<String>,
    /// The size of one tile, in pixels.
    pub grid: Option<f32>,
    /// The size of one tile, in meters.
    pub tile: Option<f32>,
    solid: Vec<String>,
    floor: Vec<String>,
    platform: Vec<String>,
    ladder: Vec<String>,
    hazard: Vec<String>,
    costly: Vec<String>,
    player: Vec<String>,
    enemy: Vec<String>,
    node: Vec<String>,
    portal: Vec<String>,
    tagged: Vec<String>,
    ignore: Vec<String>,
    no_role: Vec<String>,
}

/// Borrows a source's list of names for a role, with either `&` or `&mut`.
macro_rules! list_of {
    ($source:ident, $role:ident, $($borrow:tt)+) => {
        match $role {
            ImportRole::Solid => $($borrow)+ $source.solid,
            ImportRole::Floor => $($borrow)+ $source.floor,
            ImportRole::Platform => $($borrow)+ $source.platform,
            ImportRole::Ladder => $($borrow)+ $source.ladder,
            ImportRole::Hazard => $($borrow)+ $source.hazard,
            ImportRole::Costly => $($borrow)+ $source.costly,
            ImportRole::Player => $($borrow)+ $source.player,
            ImportRole::Enemy => $($borrow)+ $source.enemy,
            ImportRole::Node => $($borrow)+ $source.node,
            ImportRole::Portal => $($borrow)+ $source.portal,
            ImportRole::Tagged => $($borrow)+ $source.tagged,
            ImportRole::Ignore => $($borrow)+ $source.ignore,
            ImportRole::Neutral => $($borrow)+ $source.no_role,
        }
    };
}

impl LevelSource {
    /// Makes a source that imports `file`, and gives no name a role.
    pub fn new(file: impl Into<String>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    /// Returns the names that have `role`.
    pub fn names(&self, role: ImportRole) -> &[String] {
        list_of!(self, role, &)
    }

    /// Returns the list of names that have `role`, for editing.
    pub fn names_mut(&mut self, role: ImportRole) -> &mut Vec<String> {
        list_of!(self, role, &mut)
    }

    /// Returns each name with its role.
    #[cfg(feature = "import")]
    pub(crate) fn assignments(&self) -> impl Iterator<Item = (&str, ImportRole)> {
        ImportRole::ALL
            .into_iter()
            .flat_map(|role| self.names(role).iter().map(move |name| (name.as_str(), role)))
    }
}
