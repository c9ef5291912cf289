//! What a scenario says should happen.

use std::fmt;

use serde::{Deserialize, Serialize};

/// `who` is a body or an entry, of which any one member will do. `within` is in seconds, and is the
/// whole run if it is left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Expectation {
    Caught {
        within: Option<f64>,
    },
    NeverCaught,
    Enters {
        who: String,
        state: String,
        within: Option<f64>,
    },
    NeverEnters {
        who: String,
        state: String,
    },
    Reaches {
        who: String,
        node: String,
        within: Option<f64>,
    },
    AtMost {
        count: usize,
        state: String,
        who: Option<String>,
    },
    /// A Lua expression.
    Eventually {
        lua: String,
        within: Option<f64>,
    },
    Always {
        lua: String,
    },
}

impl Expectation {
    /// `None` for one that must hold throughout. For one that must come true, by when if it says.
    pub fn deadline(&self) -> Option<Option<f64>> {
        match self {
            Self::Caught { within }
            | Self::Enters { within, .. }
            | Self::Reaches { within, .. }
            | Self::Eventually { within, .. } => Some(*within),
            _ => None,
        }
    }

    pub fn who(&self) -> Option<&str> {
        match self {
            Self::Enters { who, .. }
            | Self::NeverEnters { who, .. }
            | Self::Reaches { who, .. } => Some(who),
            Self::AtMost { who, .. } => who.as_deref(),
            _ => None,
        }
    }

    pub fn state(&self) -> Option<&str> {
        match self {
            Self::Enters { state, .. }
            | Self::NeverEnters { state, .. }
            | Self::AtMost { state, .. } => Some(state),
            _ => None,
        }
    }

    pub fn lua(&self) -> Option<&str> {
        if let Self::Eventually { lua, .. } | Self::Always { lua } = self {
            Some(lua)
        } else {
            None
        }
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Caught { .. } => write!(f, "a player is caught"),
            Self::NeverCaught => write!(f, "no player is caught"),
            Self::Enters { who, state, .. } => write!(f, "{who} enters {state}"),
            Self::NeverEnters { who, state } => write!(f, "{who} never enters {state}"),
            Self::Reaches { who, node, .. } => write!(f, "{who} reaches {node}"),
            Self::AtMost { count, state, .. } => {
                write!(f, "at most {count} are in {state} at once")
            }
            Self::Eventually { lua, .. } => write!(f, "`{lua}` comes true"),
            Self::Always { lua } => write!(f, "`{lua}` stays true"),
        }?;
        self.deadline().flatten().map_or(Ok(()), |seconds| write!(f, " within {seconds} s"))
    }
}
