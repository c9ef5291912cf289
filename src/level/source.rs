//! A level's link to an LDtk or Tiled file, and the role of each name in that file.

use serde::{Deserialize, Serialize};

/// What a name in another editor's level stands for. Where one name is given two roles, or one tile has
/// properties with two, the earlier wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// Left out, whatever its other names say.
    Ignore,
    Enemy,
    Player,
    Portal,
    Node,
    /// A spawn with its name as its tag.
    Tagged,
    Hazard,
    Ladder,
    Platform,
    Costly,
    Solid,
    /// Open ground, in a map where all else is solid.
    Floor,
    /// The name is known, and leaves the decision to other names.
    Neutral,
}

impl Role {
    /// In the order of a level file.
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

    /// Its list in a level file.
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

    /// Whether it makes something at a point, as opposed to terrain with a shape.
    pub(crate) fn is_marker(self) -> bool {
        matches!(self, Self::Player | Self::Enemy | Self::Portal | Self::Node | Self::Tagged)
    }

    /// Whether it says more about a collider than that it is solid.
    pub(crate) fn refines_solid(self) -> bool {
        matches!(self, Self::Hazard | Self::Ladder | Self::Platform)
    }
}

/// The `source` of a level file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LevelSource {
    /// A path from the level's folder.
    pub file: String,
    /// Which level of an LDtk project, or which map of a Tiled world.
    pub level: Option<String>,
    /// The LDtk level's own id, which outlasts a change of its name.
    pub iid: Option<String>,
    /// The Tiled project that defines the map's classes, as a path from the level's folder.
    pub project: Option<String>,
    /// Pixels to a tile.
    pub grid: Option<f32>,
    /// Meters to a tile.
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

/// The list of a role, borrowed in either way.
macro_rules! list_of {
    ($source:ident, $role:ident, $($borrow:tt)+) => {
        match $role {
            Role::Solid => $($borrow)+ $source.solid,
            Role::Floor => $($borrow)+ $source.floor,
            Role::Platform => $($borrow)+ $source.platform,
            Role::Ladder => $($borrow)+ $source.ladder,
            Role::Hazard => $($borrow)+ $source.hazard,
            Role::Costly => $($borrow)+ $source.costly,
            Role::Player => $($borrow)+ $source.player,
            Role::Enemy => $($borrow)+ $source.enemy,
            Role::Node => $($borrow)+ $source.node,
            Role::Portal => $($borrow)+ $source.portal,
            Role::Tagged => $($borrow)+ $source.tagged,
            Role::Ignore => $($borrow)+ $source.ignore,
            Role::Neutral => $($borrow)+ $source.no_role,
        }
    };
}

impl LevelSource {
    /// With no roles.
    pub fn new(file: impl Into<String>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    pub fn names(&self, role: Role) -> &[String] {
        list_of!(self, role, &)
    }

    pub fn names_mut(&mut self, role: Role) -> &mut Vec<String> {
        list_of!(self, role, &mut)
    }

    /// Each name with its role.
    pub(crate) fn assignments(&self) -> impl Iterator<Item = (&str, Role)> {
        Role::ALL
            .into_iter()
            .flat_map(|role| self.names(role).iter().map(move |name| (name.as_str(), role)))
    }
}
