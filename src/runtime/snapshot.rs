//! Saving every mind into a [`Snapshot`], and restoring the minds from one.

use super::{
    Runtime, actions::stop_actions, error::Error, level_state::mark_path_stale, migrate::Migration,
    mind_store::MindStore,
};
use crate::{
    api::{ActionId, BodyId},
    diagnostic::{Diagnostic, Problem, Severity},
    mind::{DebugCapture, Mind},
    record::{ByteFormat, Snapshot},
    script::Request,
};

/// The most ids that the note about minds that were left out lists.
const MAX_LISTED_IDS: usize = 20;

const BYTE_FORMAT: ByteFormat =
    ByteFormat { signature: b"LURCHSNP", version: Snapshot::VERSION, name: "a snapshot" };

/// What becomes of the saved minds of one behavior.
enum RestorePlan<'a> {
    /// The behavior is loaded at this index. There is a migration if its script has changed since the snapshot.
    Restore {
        behavior: u32,
        migration: Option<Migration<'a>>,
    },
    LeaveOut(MissingBehavior),
}

/// A behavior that has minds in a snapshot, but is not loaded.
struct MissingBehavior {
    name: String,
    cause: Error,
    /// The saved minds, in order of id.
    minds: Vec<(BodyId, Mind)>,
}

impl Runtime {
    /// Saves every mind with its params, what groups share, and the walls and tiles that the game has changed.
    pub fn snapshot(&self) -> Snapshot {
        #[cfg(feature = "live")]
        if let Some(listening) = &self.listening {
            let mut snapshot = self.own_snapshot();
            listening.feed.note_snapshot(&mut snapshot);
            return snapshot;
        }
        self.own_snapshot()
    }

    /// Returns a snapshot for the runtime's own use, which the game cannot roll back to.
    pub(super) fn own_snapshot(&self) -> Snapshot {
        let walls = self.level_state.walls_to_save();
        let are_paths_stale = self.level_state.are_paths_stale_with(&walls);

        let mut layouts = Vec::new();
        // For each behavior of the catalog, the index of its layout in `layouts`.
        let mut layout_indices = vec![None; self.catalog.programs.len()];
        let mut minds = Vec::with_capacity(self.minds.len());
        for (id, mind) in self.minds.iter() {
            let behavior = *layout_indices[mind.behavior as usize].get_or_insert_with(|| {
                layouts.push(self.catalog.schema_of(mind).layout.clone());
                layouts.len() as u32 - 1
            });
            let mut saved = Mind { behavior, ..mind.clone() };
            if are_paths_stale {
                mark_path_stale(&mut saved);
            }
            minds.push((id, saved));
        }

        Snapshot {
            version: Snapshot::VERSION,
            seed: self.config.seed,
            layouts,
            minds,
            groups: self.shared.groups.clone(),
            canceled: self.pending_cancellations(),
            retired: self.shared.last_retired_serial,
            walls: Some(walls),
            long_searches: if are_paths_stale { Vec::new() } else { self.long_searches_to_save() },
            #[cfg(feature = "live")]
            taken_before: Default::default(),
        }
    }

    /// Returns the actions that the next tick is to cancel.
    fn pending_cancellations(&self) -> Vec<ActionId> {
        let mut actions = Vec::new();
        for (_, request) in &self.requests {
            if let Request::Cancel(action) = request {
                actions.push(*action);
            }
        }
        actions
    }

    /// Replaces every mind with those of `snapshot`, and puts the walls and tiles back as they were. Load the scripts
    /// first. If a script has changed since the snapshot, its minds move over as in a reload. If a script is gone or
    /// broken, its minds are left out, and a note names them.
    ///
    /// # Errors
    /// If the snapshot is malformed or too new, or has minds while no scripts are loaded. Nothing changes then.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        snapshot.check(&self.config.limits).map_err(Error::snapshot)?;
        if self.scripts().is_none()
            && let Some(layout) = snapshot.layouts.first()
        {
            // With no scripts this always fails, with an error that names a behavior to load.
            self.catalog.find(&layout.behavior)?;
        }
        self.restore_checked(snapshot);
        Ok(())
    }

    /// Restores a snapshot that has passed its checks.
    pub(super) fn restore_checked(&mut self, snapshot: &Snapshot) {
        self.record_restore(snapshot);

        self.config.seed = snapshot.seed;
        self.shared.last_retired_serial = snapshot.retired;
        self.shared.groups.clone_from(&snapshot.groups);
        self.requests = snapshot
            .canceled
            .iter()
            .map(|action| (action.body, Request::Cancel(*action)))
            .collect();
        for missing in self.restore_minds(snapshot) {
            self.leave_out(missing);
        }
        self.restore_followers(snapshot);
        self.may_have_observers = true;
        self.restore_walls(snapshot.walls.as_ref());

        self.decisions.clear();
        for capture in self.watched.values_mut() {
            *capture = DebugCapture::default();
        }
    }

    /// Restores the minds whose behaviors are loaded, and returns the others.
    fn restore_minds(&mut self, snapshot: &Snapshot) -> Vec<MissingBehavior> {
        let mut plans = Vec::new();
        for layout in &snapshot.layouts {
            plans.push(match self.catalog.find(&layout.behavior) {
                Ok(behavior) => {
                    let schema = &self.catalog.program(behavior).schema;
                    let has_changed = !layout.is_of_same_script(&schema.layout);
                    let migration = has_changed.then(|| Migration::new(layout, schema));
                    RestorePlan::Restore { behavior, migration }
                }
                Err(cause) => {
                    let name = layout.behavior.clone();
                    RestorePlan::LeaveOut(MissingBehavior { name, cause, minds: Vec::new() })
                }
            });
        }

        self.minds = MindStore::default();
        for (id, saved) in &snapshot.minds {
            match &mut plans[saved.behavior as usize] {
                RestorePlan::Restore { behavior, migration } => {
                    let mut mind = Mind { behavior: *behavior, ..saved.clone() };
                    if let Some(migration) = migration {
                        migration.apply(&mut mind);
                    }
                    self.minds.insert(*id, mind);
                }
                RestorePlan::LeaveOut(missing) => missing.minds.push((*id, saved.clone())),
            }
        }

        let mut all_missing = Vec::new();
        for plan in plans {
            match plan {
                RestorePlan::Restore { behavior, migration: Some(migration) } => {
                    let file = self.catalog.program(behavior).file();
                    self.diagnostics.push_notes(&file, migration.notes);
                }
                RestorePlan::Restore { migration: None, .. } => {}
                RestorePlan::LeaveOut(missing) => all_missing.push(missing),
            }
        }
        all_missing
    }

    /// Frees the tokens and slots of minds that cannot be restored, cancels their actions, and gives a note.
    fn leave_out(&mut self, missing: MissingBehavior) {
        let MissingBehavior { name, cause, minds } = missing;
        let ids: Vec<BodyId> = minds.iter().map(|(id, _)| *id).collect();
        for group in self.shared.groups.values_mut() {
            group.retain(|holder| ids.binary_search(&holder).is_err());
        }
        for (id, mut mind) in minds {
            self.requests
                .extend(stop_actions(id, &mut mind).map(|action| (id, Request::Cancel(action))));
            if let Some(extras) = mind.extras {
                self.shared.last_retired_serial =
                    self.shared.last_retired_serial.max(extras.actions.last_serial);
            }
        }

        let Problem { message, help } = cause.into_problem();
        let note =
            format!("the saved minds of `{name}` are left out ({}): {message}", list_ids(&ids));
        self.diagnostics.push(Diagnostic::new(Severity::Note, "snapshot", note).with_help(help));
    }
}

impl Snapshot {
    /// Returns the snapshot as bytes, which are the same on every platform, and which later versions of Lurcher can read.
    pub fn to_bytes(&self) -> Vec<u8> {
        BYTE_FORMAT.encode(self)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) has written.
    ///
    /// # Errors
    /// If the bytes are not a snapshot, are damaged, or come from a newer Lurcher.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        BYTE_FORMAT.decode(bytes).map_err(Error::snapshot)
    }
}

/// Lists the first few ids, and counts the rest.
fn list_ids(ids: &[BodyId]) -> String {
    let mut items: Vec<String> = ids.iter().take(MAX_LISTED_IDS).map(BodyId::to_string).collect();
    if ids.len() > MAX_LISTED_IDS {
        items.push(format!("and {} more", ids.len() - MAX_LISTED_IDS));
    }
    items.join(", ")
}
