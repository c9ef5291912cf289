//! Each runtime behind its handle. A handle is a number that is never used twice, so a stale one is only not found.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError, TryLockError,
        atomic::{AtomicU64, Ordering},
    },
};

use lurcher::{Diagnostic, Runtime, ScriptWatcher};

use crate::{
    frame::FrameReader,
    pointers::Arena,
    status::{
        Failure, LURCHER_BUSY, LURCHER_INTERNAL_ERROR, LURCHER_STALE_HANDLE, LurcherStatus, Result,
        status_of,
    },
};

/// The handle of a runtime. It is never 0.
pub type LurcherRuntime = u64;

/// A runtime, with all that the C interface keeps for it.
pub(crate) struct Instance {
    pub runtime: Runtime,
    pub watcher: Option<ScriptWatcher>,
    /// The errors of the last hot reload, until the game takes them.
    pub reload_errors: Vec<Diagnostic>,
    pub frame_reader: FrameReader,
    pub lent: LentMemory,
}

/// The memory that each function has last lent to the game.
#[derive(Default)]
pub(crate) struct LentMemory {
    pub tick: Arena,
    pub callback: Arena,
    pub diagnostics: Arena,
    pub level: Arena,
    pub memory: Arena,
    pub param: Arena,
    pub body_for: Arena,
    pub spawn: Arena,
    pub attach_projectile: Arena,
    pub snapshot: Vec<u8>,
    pub saved_mind: Vec<u8>,
}

/// A call holds the lock for as long as it runs. The slot is empty once the runtime has been destroyed.
type Slot = Arc<Mutex<Option<Instance>>>;

static SLOTS: Mutex<BTreeMap<LurcherRuntime, Slot>> = Mutex::new(BTreeMap::new());
static NEXT_HANDLE: AtomicU64 = AtomicU64::new(1);

fn slots() -> MutexGuard<'static, BTreeMap<LurcherRuntime, Slot>> {
    SLOTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stale(handle: LurcherRuntime) -> Failure {
    Failure::new(
        LURCHER_STALE_HANDLE,
        format_args!("runtime {handle} has been destroyed, or was never made"),
    )
}

fn busy() -> Failure {
    let message = "the runtime is in another call: a callback cannot use it, and only one thread can at a time";
    Failure::new(LURCHER_BUSY, message)
}

fn find_slot(handle: LurcherRuntime) -> Result<Slot> {
    slots().get(&handle).cloned().ok_or_else(|| stale(handle))
}

pub(crate) fn add(runtime: Runtime) -> LurcherRuntime {
    let instance = Instance {
        runtime,
        watcher: None,
        reload_errors: Vec::new(),
        frame_reader: FrameReader::default(),
        lent: LentMemory::default(),
    };
    let handle = NEXT_HANDLE.fetch_add(1, Ordering::Relaxed);
    slots().insert(handle, Arc::new(Mutex::new(Some(instance))));
    handle
}

pub(crate) fn remove(handle: LurcherRuntime) -> Result<Instance> {
    let slot = find_slot(handle)?;
    let instance = match slot.try_lock() {
        Ok(mut guard) => guard.take(),
        Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner().take(),
        Err(TryLockError::WouldBlock) => return Err(busy()),
    };
    slots().remove(&handle);
    instance.ok_or_else(|| stale(handle))
}

/// Runs the body of a C function on the runtime that `handle` stands for.
pub(crate) fn with_instance(
    handle: LurcherRuntime,
    body: impl FnOnce(&mut Instance) -> Result,
) -> LurcherStatus {
    status_of(|| {
        let slot = find_slot(handle)?;
        let mut guard = slot.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => busy(),
            TryLockError::Poisoned(_) => Failure::new(
                LURCHER_INTERNAL_ERROR,
                "an earlier call met a bug in Lurcher: destroy this runtime",
            ),
        })?;
        body(guard.as_mut().ok_or_else(|| stale(handle))?)
    })
}

/// Does the same as [`with_instance`], for a function that needs only the runtime.
pub(crate) fn with_runtime(
    handle: LurcherRuntime,
    body: impl FnOnce(&mut Runtime) -> Result,
) -> LurcherStatus {
    with_instance(handle, |instance| body(&mut instance.runtime))
}
