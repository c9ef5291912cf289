//! Saving and restoring every mind.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{
    Error, Runtime, RuntimeCommand,
    level::{Walls, outdate_way},
    migrate::Migration,
    minds::Minds,
    settle::stop_actions,
};
use crate::{
    api::{BodyId, Limits},
    diagnostic::{Diagnostic, Problem, Severity},
    mind::{Groups, Layout, Mind},
    script::Request,
};

/// Version 2 adds the walls, and the signatures of steps.
const VERSION: u32 = 2;

/// Every mind at one moment, and the walls that the game has set, for a save game or a rollback. It holds
/// no code and no level. Store it in a serde
/// format that keeps 64-bit numbers exact, and if a later Lurcher is to read it, one that names its fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    version: u32,
    seed: u64,
    /// Of the behaviors that have minds.
    layouts: Vec<Arc<Layout>>,
    minds: Vec<(BodyId, Mind)>,
    #[serde(default)]
    #[serde(rename = "packs")]
    groups: Groups,
    /// Actions that the next tick cancels.
    #[serde(default)]
    canceled: Vec<crate::ActionId>,
    #[serde(default)]
    retired: u32,
    #[serde(default)]
    walls: Option<Walls>,
}

/// The saved minds of a behavior that is not loaded.
struct LeftOut {
    behavior: String,
    why: Error,
    minds: Vec<(BodyId, Mind)>,
}

impl Runtime {
    /// Saves every mind with its params, what groups share, and the walls that have been set or removed.
    pub fn snapshot(&self) -> Snapshot {
        let (mut layouts, walls) = (Vec::new(), self.scenery.walls_to_save());
        let are_ways_outdated = self.scenery.outdates_ways(&walls);
        let mut positions = vec![None; self.catalog.programs.len()];
        let save = |(id, mind): (BodyId, &Mind)| {
            let behavior = *positions[mind.behavior as usize].get_or_insert_with(|| {
                layouts.push(self.schema(mind).layout.clone());
                layouts.len() as u32 - 1
            });
            let mut saved = Mind { behavior, ..mind.clone() };
            if are_ways_outdated {
                outdate_way(&mut saved);
            }
            (id, saved)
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
            groups: self.shared.groups.clone(),
            retired: self.shared.retired,
            canceled,
            walls: Some(walls),
        }
    }

    /// Replaces every mind with those of `snapshot`, and puts the walls back as they were. Load the scripts
    /// first. Where one has changed since the snapshot, its minds move over as in a reload. Where one is
    /// gone or broken, its minds are left out, and a note names them.
    ///
    /// # Errors
    /// If the snapshot is malformed or too new, or has minds while no scripts are loaded. Nothing
    /// changes then.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        snapshot.check(&self.config.limits).map_err(Error::snapshot)?;
        if let Some(layout) = snapshot.layouts.first().filter(|_| self.scripts().is_none()) {
            self.catalog.find(&layout.behavior)?;
        }
        self.note(|| RuntimeCommand::Restore(Box::new(snapshot.clone())));
        (self.config.seed, self.shared.retired) = (snapshot.seed, snapshot.retired);
        self.shared.groups.clone_from(&snapshot.groups);
        self.requests = snapshot
            .canceled
            .iter()
            .map(|action| (action.body, Request::Cancel(*action)))
            .collect();
        for missing in self.restore_minds(snapshot) {
            self.leave_out(missing);
        }
        self.restore_walls(snapshot.walls.as_ref());
        self.decisions.clear();
        self.watched.values_mut().for_each(|notes| *notes = Default::default());
        Ok(())
    }

    fn restore_minds(&mut self, snapshot: &Snapshot) -> Vec<LeftOut> {
        let mut plans = Vec::new();
        for layout in &snapshot.layouts {
            plans.push(match self.catalog.find(&layout.behavior) {
                Ok(position) => {
                    let schema = &self.catalog.programs[position as usize].schema;
                    let has_changed = !layout.is_of_same_script(&schema.layout);
                    Ok((position, has_changed.then(|| Migration::new(layout, schema))))
                }
                Err(why) => {
                    Err(LeftOut { behavior: layout.behavior.clone(), why, minds: Vec::new() })
                }
            });
        }
        self.minds = Minds::default();
        for (id, saved) in &snapshot.minds {
            match &mut plans[saved.behavior as usize] {
                Ok((behavior, migration)) => {
                    let mut mind = Mind { behavior: *behavior, ..saved.clone() };
                    migration.iter_mut().for_each(|migration| migration.apply(&mut mind));
                    self.minds.insert(*id, mind);
                }
                Err(missing) => missing.minds.push((*id, saved.clone())),
            }
        }
        let mut left_out = Vec::new();
        for plan in plans {
            match plan {
                Ok((position, Some(migration))) => self
                    .console
                    .notes(&self.catalog.programs[position as usize].file(), migration.notes),
                Ok((_, None)) => {}
                Err(missing) => left_out.push(missing),
            }
        }
        left_out
    }

    /// Frees what these minds held, cancels their actions, and says so.
    fn leave_out(&mut self, LeftOut { behavior, why, minds }: LeftOut) {
        const MAX_NAMED: usize = 20;
        let ids: Vec<BodyId> = minds.iter().map(|(id, _)| *id).collect();
        for pack in self.shared.groups.values_mut() {
            pack.retain(|holder| ids.binary_search(&holder).is_err());
        }
        for (id, mut mind) in minds {
            self.requests
                .extend(stop_actions(id, &mut mind).map(|action| (id, Request::Cancel(action))));
            self.shared.retired =
                self.shared.retired.max(mind.extras.map_or(0, |extras| extras.actions.last_serial));
        }
        let mut named: Vec<String> = ids.iter().take(MAX_NAMED).map(BodyId::to_string).collect();
        named
            .extend((ids.len() > MAX_NAMED).then(|| format!("and {} more", ids.len() - MAX_NAMED)));
        let Problem { message: cause, help } = why.into_problem();
        let note =
            format!("the saved minds of `{behavior}` are left out ({}): {cause}", named.join(", "));
        self.console.push(Diagnostic::new(Severity::Note, "snapshot", note).with_help(help));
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
        if !self.shared.groups.is_empty() {
            write(&postcard::to_stdvec(&self.shared.groups).unwrap_or_default());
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
                size_of::<Mind>() + 48 * values(mind) + 300 * usize::from(mind.extras.is_some())
            })
            .sum()
    }

    fn check(&self, limits: &Limits) -> Result<(), String> {
        if !(1..=VERSION).contains(&self.version) {
            return Err(format!(
                "it is version {}, and this Lurcher reads up to {VERSION}",
                self.version
            ));
        }
        if !self.minds.is_sorted_by(|a, b| a.0 < b.0) {
            return Err("its minds are out of order, or one is there twice".to_owned());
        }
        if self.walls.as_ref().is_some_and(|walls| walls.check().is_err()) {
            return Err("one of its walls is damaged".to_owned());
        }
        let is_sound = |pack: &crate::mind::GroupState| {
            pack.board_size == pack.board.values().map(crate::Value::size).sum::<usize>()
                && pack.board.values().all(|value| value.is_storable(limits.memory_depth))
                && pack.rings.iter().all(|((_, count), ring)| ring.len() == *count as usize)
        };
        if !self.groups.values().all(is_sound) {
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
