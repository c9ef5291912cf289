//! Every mind at one moment, and the check that a stored snapshot must pass before it is restored.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::walls::WallState;
use crate::{
    api::{ActionId, BodyId, Limits, Value},
    mind::{GroupState, Groups, Mind, MindLayout},
    nav::LongSearch,
};

/// Every mind at one moment, and the walls and tiles that the game has set, for a save game or a rollback. A snapshot
/// holds no code and no level.
///
/// Store it with [`to_bytes`](Self::to_bytes), or in a serde format that keeps 64-bit numbers exact. If a later Lurcher
/// is to read it, that format must also name its fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(crate) version: u32,
    pub(crate) seed: u64,
    /// The layouts of the behaviors that have minds.
    pub(crate) layouts: Vec<Arc<MindLayout>>,
    /// The minds in order of id. Here a mind's `behavior` is an index into `layouts`.
    pub(crate) minds: Vec<(BodyId, Mind)>,
    #[serde(default)]
    #[serde(rename = "packs")]
    pub(crate) groups: Groups,
    /// The actions that the next tick cancels.
    #[serde(default)]
    pub(crate) canceled: Vec<ActionId>,
    /// The highest action serial among minds that are gone, so that no action id is used twice.
    #[serde(default)]
    pub(crate) retired: u32,
    /// The walls and tiles, or `None` in a snapshot of version 1.
    #[serde(default)]
    pub(crate) walls: Option<WallState>,
    /// How far each search that takes several ticks has come.
    #[serde(default)]
    pub(crate) long_searches: Vec<LongSearch>,
    #[cfg(feature = "live")]
    #[serde(skip)]
    pub(crate) taken_before: TickHint,
}

/// The number of the tick before which a listening runtime took a snapshot. It is no part of the snapshot's value, so all
/// hints are equal.
#[cfg(feature = "live")]
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TickHint(pub Option<u64>);

#[cfg(feature = "live")]
impl PartialEq for TickHint {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Snapshot {
    /// The version that is written. Version 2 adds the walls and tiles, and the signatures of the steps of sequences.
    pub(crate) const VERSION: u32 = 2;

    /// Estimates how many bytes of memory the minds and the changed tiles use.
    pub(super) fn estimated_bytes(&self) -> usize {
        let mind_bytes = |mind: &Mind| {
            let values = mind.memory.iter().map(Value::size).sum::<usize>() + mind.overrides.len();
            size_of::<Mind>() + 48 * values + 300 * usize::from(mind.extras.is_some())
        };
        let changed_tiles = self.walls.as_ref().map_or(0, |walls| walls.tiles.0.len());
        self.minds.iter().map(|(_, mind)| mind_bytes(mind)).sum::<usize>() + 16 * changed_tiles
    }

    /// Checks everything that the runtime relies on, since a snapshot may come from a damaged file. The error says what
    /// is wrong.
    pub(crate) fn check(&self, limits: &Limits) -> Result<(), String> {
        super::bytes::check_version(self.version, Self::VERSION)?;
        if !self.minds.is_sorted_by(|a, b| a.0 < b.0) {
            return Err("its minds are out of order, or one is there twice".to_owned());
        }
        if self.walls.as_ref().is_some_and(|walls| !walls.is_valid()) {
            return Err("one of its walls is damaged".to_owned());
        }
        if !LongSearch::are_valid(&self.long_searches) {
            return Err("one of its searches for a route is damaged".to_owned());
        }
        if !self.groups.values().all(|group| is_valid_group(group, limits)) {
            return Err("what a group shares is damaged".to_owned());
        }
        for (id, mind) in &self.minds {
            let layout = self.layouts.get(mind.behavior as usize);
            if !layout.is_some_and(|layout| mind.is_valid_for(layout, limits)) {
                return Err(format!("the mind of {id} is damaged, or past the limits"));
            }
        }
        Ok(())
    }
}

fn is_valid_group(group: &GroupState, limits: &Limits) -> bool {
    group.blackboard_size == group.blackboard.values().map(Value::size).sum::<usize>()
        && group.blackboard.values().all(|value| value.is_storable(limits.memory_depth))
        && group.slot_rings.iter().all(|((_, count), ring)| ring.len() == *count as usize)
}
