//! The changes that a game can make to a runtime between ticks, as data.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{saved_mind::SavedMind, snapshot::Snapshot};
use crate::{
    api::{BodyId, ParamValue, Scripts, Value},
    level::{Level, Tile, Wall, WallId},
};

/// One change that a game makes to a runtime between ticks. Lengths are in meters with y up.
///
/// While a recording is under way, each method that is named here adds its command to the next
/// [`GameTick`](super::GameTick). [`Runtime::apply_command`](crate::Runtime::apply_command) makes the change again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RuntimeCommand {
    /// Loads a scripts folder, as [`load`](crate::Runtime::load) does.
    Load(Arc<Scripts>),
    /// Sets the level, as [`set_level_in_meters`](crate::Runtime::set_level_in_meters) does.
    Level(Arc<Level>),
    /// Gives a body a mind with the named behavior, as [`attach`](crate::Runtime::attach) does.
    Attach(BodyId, String),
    /// Drops a body's mind, as [`detach`](crate::Runtime::detach) does.
    Detach(BodyId),
    /// Starts a mind afresh, as [`restart`](crate::Runtime::restart) does.
    Restart(BodyId),
    /// Sets the named param of an enemy, as [`set_param`](crate::Runtime::set_param) does. `None` resets the param, as
    /// [`reset_param`](crate::Runtime::reset_param) does.
    Param(BodyId, Arc<str>, Option<ParamValue>),
    /// Sets the named slot of an enemy's memory, as [`set_memory`](crate::Runtime::set_memory) does.
    Memory(BodyId, Arc<str>, Value),
    /// Puts an enemy in a group, as [`set_group`](crate::Runtime::set_group) does.
    Group(BodyId, Option<String>),
    /// Wipes what groups share, as [`forget_groups`](crate::Runtime::forget_groups) does.
    ForgetGroups,
    /// Replaces every mind, as [`restore`](crate::Runtime::restore) does.
    Restore(Box<Snapshot>),
    /// Adds or replaces a wall, as [`set_wall`](crate::Runtime::set_wall) does. `None` removes the wall, as
    /// [`remove_wall`](crate::Runtime::remove_wall) does.
    Wall(WallId, Option<Wall>),
    /// Sets how many times a second an enemy thinks, as [`set_think_rate`](crate::Runtime::set_think_rate) does.
    Rate(BodyId, Option<f32>),
    /// Sets the seed for new minds, as [`set_seed`](crate::Runtime::set_seed) does.
    Seed(u64),
    /// Changes the tile in this column and row, as [`set_tile`](crate::Runtime::set_tile) does.
    Tile(i32, i32, Tile),
    /// Says whether an enemy is meant to overlap others, as [`set_overlaps`](crate::Runtime::set_overlaps) does.
    Overlaps(BodyId, bool),
    /// Sets an enemy's owner, as [`set_owner`](crate::Runtime::set_owner) does.
    Owner(BodyId, Option<BodyId>),
    /// Gives a body a saved mind, as [`restore_mind`](crate::Runtime::restore_mind) does.
    RestoreMind(BodyId, Box<SavedMind>),
}

impl RuntimeCommand {
    /// Estimates how many bytes of memory the command holds on to.
    pub fn estimated_bytes(&self) -> usize {
        let contents = match self {
            Self::Load(scripts) => {
                scripts.paths().filter_map(|path| scripts.text(path)).map(str::len).sum()
            }
            Self::Level(level) => {
                let tile_rows = level.tiles.iter().flat_map(|tiles| tiles.rows());
                let tile_bytes: usize = tile_rows.map(String::len).sum();
                1000 + 32 * level.walls.len() + 64 * level.nodes.len() + tile_bytes
            }
            Self::Restore(snapshot) => snapshot.estimated_bytes(),
            Self::Memory(_, _, value) => 100 * value.size(),
            Self::RestoreMind(_, saved) => {
                1000 + 48 * saved.mind.memory.iter().map(Value::size).sum::<usize>()
            }
            _ => 32,
        };
        size_of::<Self>() + contents
    }
}
