//! What scripts ask the game to do: perform actions, and spawn enemies.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Param, ParamValue, Value};
use crate::body_id::BodyId;

/// Identifies one performance of an [`Action`], from its start to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ActionId {
    /// The body that performs the action.
    pub body: BodyId,
    /// Tells this action from the others that the same body has started.
    pub serial: u32,
}

impl ActionId {
    /// Makes an id again from its two parts, for a game that has stored them as plain numbers.
    pub fn new(body: impl Into<BodyId>, serial: u32) -> Self {
        Self { body: body.into(), serial }
    }
}

/// Something that a script has asked the game to start doing, such as an attack animation. The
/// action counts as running until a frame [reports](crate::Frame::report) that it has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Action {
    /// The id that the game reports the action's status with.
    pub id: ActionId,
    /// The action's name in the [`Vocabulary`](crate::Vocabulary).
    pub name: Arc<str>,
    /// One value for each argument that the vocabulary declares, in the game's units. An attack that the
    /// vocabulary does not declare has one argument or none: its damage, or a point to aim at.
    pub arguments: Vec<Value>,
    /// The numbers of an attack that the script has changed for this one time, by name.
    #[serde(default)]
    pub(crate) changes: Vec<(Arc<str>, f32)>,
}

impl Action {
    /// Returns the first argument if it is a vector, as is the point that an attack is aimed at.
    pub fn aim(&self) -> Option<Vec2> {
        self.arguments.first()?.as_vector()
    }
}

/// Whether an [`Action`] is still running, and if not, how it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ActionStatus {
    /// The action has not ended yet.
    Running,
    /// The action has succeeded.
    Done,
    /// The action could not be done.
    Failed,
}

impl ActionStatus {
    /// Returns the string by which scripts know this status.
    pub(crate) fn lua_name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Done => "done",
            Self::Failed => "failed",
        }
    }
}

/// A script's request for a new enemy. The game may ignore the request, or grant it by calling
/// [`Runtime::spawn`](crate::Runtime::spawn).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpawnRequest {
    /// The enemy whose script made the request.
    pub by: BodyId,
    /// The name of the behavior for the new enemy to run. That behavior is loaded.
    pub behavior: Arc<str>,
    /// Where the new enemy should appear, in the game's units.
    pub at: Vec2,
    /// The preset that the new enemy should start with, which is one that the behavior has.
    pub preset: Option<Arc<str>>,
    /// The values that the new enemy's params should start with, which its behavior accepts.
    #[serde(default)]
    pub params: Vec<(Arc<str>, ParamValue)>,
    /// The velocity that the new enemy should start with, in the game's units.
    #[serde(default)]
    pub velocity: Vec2,
}

impl SpawnRequest {
    /// Makes a request for an enemy at rest, with no preset and no params.
    pub fn new(by: impl Into<BodyId>, behavior: impl Into<Arc<str>>, at: impl Into<Vec2>) -> Self {
        Self {
            by: by.into(),
            behavior: behavior.into(),
            at: at.into(),
            preset: None,
            params: Vec::new(),
            velocity: Vec2::ZERO,
        }
    }

    /// Returns the name and the value of each param to set on the new enemy, including the one that
    /// chooses its preset.
    pub fn param_values(&self) -> impl Iterator<Item = (&str, ParamValue)> {
        let preset = self.preset.iter().map(|preset| (Param::PRESET_NAME, preset.clone().into()));
        preset.chain(self.params.iter().map(|(name, value)| (&**name, value.clone())))
    }
}
