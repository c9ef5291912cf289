//! Saving and restoring every mind.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{Error, Order, Runtime, migrate::Migration, minds::Minds};
use crate::model::{BodyId, Layout, Limits, Mind, Packs};
use crate::script::Request;

const VERSION: u32 = 1;

/// Every mind at one moment, for a save game or a rollback. It holds no code. Store it in a serde
/// format that keeps 64-bit numbers exact, and if a later Lurcher is to read it, one that names its fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    version: u32,
    seed: u64,
    /// Of the behaviors that have minds.
    layouts: Vec<Arc<Layout>>,
    minds: Vec<(BodyId, Mind)>,
    #[serde(default)]
    packs: Packs,
    /// Actions that the next tick cancels.
    #[serde(default)]
    canceled: Vec<crate::ActionId>,
    #[serde(default)]
    retired: u32,
}

impl Runtime {
    /// Saves every mind, with its params.
    pub fn snapshot(&self) -> Snapshot {
        let mut layouts = Vec::new();
        let mut positions = vec![None; self.catalog.programs.len()];
        let save = |(id, mind): (BodyId, &Mind)| {
            let behavior = *positions[mind.behavior as usize].get_or_insert_with(|| {
                layouts.push(self.schema(mind).layout.clone());
                layouts.len() as u32 - 1
            });
            (id, Mind { behavior, ..mind.clone() })
        };
        let minds = self.minds.iter().map(save).collect();
        let canceled =
            self.requests
                .iter()
                .filter_map(|(_, request)| {
                    if let Request::Cancel(action) = request { Some(*action) } else { None }
                })
                .collect();
        Snapshot {
            version: VERSION,
            seed: self.config.seed,
            layouts,
            minds,
            packs: self.shared.packs.clone(),
            retired: self.shared.retired,
            canceled,
        }
    }

    /// Replaces every mind with those of `snapshot`. Load the scripts first. Where one has changed
    /// since the snapshot, its minds move over as in a reload.
    ///
    /// # Errors
    /// If the snapshot is malformed, too new, or needs a behavior that is not loaded. Nothing
    /// changes then.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        snapshot.check(&self.config.limits).map_err(Error::snapshot)?;
        let mut moves = Vec::new();
        for layout in &snapshot.layouts {
            let position = self.catalog.find(&layout.behavior)?;
            let schema = &self.catalog.programs[position as usize].schema;
            moves.push((
                position,
                (*layout != schema.layout).then(|| Migration::new(layout, schema)),
            ));
        }
        let mut minds = Minds::default();
        for (id, saved) in &snapshot.minds {
            let (behavior, migration) = &mut moves[saved.behavior as usize];
            let mut mind = Mind { behavior: *behavior, ..saved.clone() };
            if let Some(migration) = migration {
                migration.apply(&mut mind);
            }
            minds.insert(*id, mind);
        }
        for (position, migration) in moves {
            let file = self.catalog.programs[position as usize].file();
            self.console
                .notes(&file, migration.map(|migration| migration.notes).unwrap_or_default());
        }
        (self.minds, self.shared.packs) = (minds, snapshot.packs.clone());
        self.requests = snapshot
            .canceled
            .iter()
            .map(|action| (action.body, Request::Cancel(*action)))
            .collect();
        self.note(|| Order::Restore(Box::new(snapshot.clone())));
        (self.config.seed, self.shared.retired) = (snapshot.seed, snapshot.retired);
        self.decisions.clear();
        self.watched.values_mut().for_each(|notes| *notes = Default::default());
        Ok(())
    }

    /// A hash of every mind, without params or code. Two runs that agree have the same one.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        self.digest(&mut |bytes| hasher.update(bytes));
        hasher.digest()
    }

    pub(crate) fn digest(&self, mut write: &mut impl FnMut(&[u8])) {
        for (id, mind) in self.minds.iter() {
            write(&id.0.to_le_bytes());
            mind.digest(&self.schema(mind).layout, &mut write);
        }
        if !self.shared.packs.is_empty() {
            write(&postcard::to_stdvec(&self.shared.packs).unwrap_or_default());
        }
    }
}

impl Snapshot {
    /// Roughly.
    pub(super) fn bytes(&self) -> usize {
        let values = |mind: &Mind| {
            mind.memory.iter().map(crate::Value::size).sum::<usize>() + mind.overrides.len()
        };
        self.minds
            .iter()
            .map(|(_, mind)| {
                size_of::<Mind>() + 48 * values(mind) + 300 * usize::from(mind.agenda.is_some())
            })
            .sum()
    }

    fn check(&self, limits: &Limits) -> Result<(), String> {
        if self.version != VERSION {
            return Err(format!(
                "it is version {}, and this Lurcher reads {VERSION}",
                self.version
            ));
        }
        if !self.minds.is_sorted_by(|a, b| a.0 < b.0) {
            return Err("its minds are out of order, or one is there twice".to_owned());
        }
        let is_sound = |pack: &crate::model::Pack| {
            pack.board_size == pack.board.values().map(crate::Value::size).sum::<usize>()
                && pack.board.values().all(|value| value.is_storable(limits.memory_depth))
                && pack.rings.iter().all(|((_, count), ring)| ring.len() == *count as usize)
        };
        if !self.packs.values().all(is_sound) {
            return Err("what a group shares is damaged".to_owned());
        }
        let fits = |mind: &Mind| {
            self.layouts.get(mind.behavior as usize).is_some_and(|layout| mind.fits(layout, limits))
        };
        match self.minds.iter().find(|(_, mind)| !fits(mind)) {
            Some((id, _)) => Err(format!("the mind of {id} is damaged, or past the limits")),
            None => Ok(()),
        }
    }
}
