//! Who can hit whom.

use serde::{Deserialize, Serialize};

use crate::api::{Body, Value};

/// The bodies that an attack or a projectile can hit. It never hits the body that made it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Hits {
    /// The bodies of any other [team](Body::team).
    #[default]
    Foes,
    /// The bodies of any other team, and every player.
    FoesAndPlayers,
    /// Every body.
    Everyone,
}

impl Hits {
    /// Returns whether an attack by `attacker` can hit `victim`.
    pub fn can_hit(self, attacker: &Body, victim: &Body) -> bool {
        victim.id != attacker.id
            && self.includes(attacker.team() == victim.team(), victim.has_tag("player"))
    }

    /// Returns whether a body can be hit, given whether it is on the attacker's team and whether it
    /// is a player.
    pub fn includes(self, is_teammate: bool, is_player: bool) -> bool {
        match self {
            Self::Foes => !is_teammate,
            Self::FoesAndPlayers => !is_teammate || is_player,
            Self::Everyone => true,
        }
    }
}

impl Body {
    /// Returns the side that the body fights on. That is the text of its field `team`, if it has
    /// one. Otherwise it is `player` for a body with that tag, and `enemy` for any other.
    pub fn team(&self) -> &str {
        match self.field("team") {
            Some(Value::Text(team)) => team,
            _ if self.has_tag("player") => "player",
            _ => "enemy",
        }
    }
}
