//! The `expect` list of a scenario, which says what should happen when a test plays the scenario.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A condition that must come true during a run, or must hold throughout the run.
///
/// `who` names a body or an actor. If the actor has several bodies, any one of them counts. `within` is a deadline in
/// seconds, and is the whole run if it is left out.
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
    /// The Lua expression `lua` comes true.
    Eventually {
        lua: String,
        within: Option<f64>,
    },
    /// The Lua expression `lua` stays true.
    Always {
        lua: String,
    },
}

impl Expectation {
    /// Returns `None` if the expectation must hold throughout the run. If it must come true, returns its `within`,
    /// which is itself `None` when the file gives no deadline.
    pub fn deadline(&self) -> Option<Option<f64>> {
        match self {
            Self::Caught { within }
            | Self::Enters { within, .. }
            | Self::Reaches { within, .. }
            | Self::Eventually { within, .. } => Some(*within),
            _ => None,
        }
    }

    /// Returns the name of the body or the actor that the expectation is about, if it names one.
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
        match self {
            Self::Eventually { lua, .. } | Self::Always { lua } => Some(lua),
            _ => None,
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
        if let Some(seconds) = self.deadline().flatten() {
            write!(f, " within {seconds} s")?;
        }
        Ok(())
    }
}
