//! The whole state of a runtime, from which a replay can start.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::snapshot::Snapshot;
use crate::{
    api::{BodyId, Decisions, Scripts},
    level::Level,
    mind::DebugCapture,
};

/// The state of a runtime between two ticks: its scripts, its level, and a [`Snapshot`] of its minds.
///
/// [`Runtime::checkpoint`](crate::Runtime::checkpoint) makes one, and [`Runtime::rewind`](crate::Runtime::rewind) goes
/// back to it. A checkpoint shares the scripts and the level with its runtime, so it costs little more than a snapshot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The scripts folders that reproduce the runtime's code when they are loaded in order. Any but the last holds the
    /// last good code of a script that has since broken or been removed.
    #[serde(rename = "code")]
    pub(crate) script_versions: Vec<Arc<Scripts>>,
    /// How many behaviors the runtime had ever loaded.
    #[serde(rename = "behaviors")]
    pub(crate) behavior_count: usize,
    /// The level as the game set it. The snapshot has the changes to its walls and tiles.
    pub(crate) level: Arc<Level>,
    pub(crate) snapshot: Snapshot,
    /// The last tick's decisions, for a tool to show after it rewinds.
    #[serde(skip)]
    pub(crate) decisions: Decisions,
    /// The last tick's debug data of the watched enemies, for the same purpose.
    #[serde(skip)]
    pub(crate) watched: BTreeMap<BodyId, DebugCapture>,
}

impl Checkpoint {
    /// Returns the scripts as they were last loaded, or `None` if there were none.
    pub fn scripts(&self) -> Option<&Arc<Scripts>> {
        self.script_versions.last()
    }

    /// Estimates how many bytes of memory the checkpoint uses, not counting the scripts and the level that it shares.
    pub fn estimated_bytes(&self) -> usize {
        let capture_bytes = |capture: &DebugCapture| {
            200 + 200 * capture.scores.len()
                + 100 * capture.marks.len()
                + size_of_val(&*capture.places)
        };
        self.snapshot.estimated_bytes()
            + 100 * self.decisions.intents().len()
            + self.watched.values().map(capture_bytes).sum::<usize>()
    }
}
