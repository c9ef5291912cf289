//! Watches files from a background thread, for hot reload.
//!
//! A file event from the system only makes the thread read again. What counts is whether the contents differ,
//! so a save is one change however the editor makes it, and a timed rescan finds what the events miss.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, RecvTimeoutError, Sender},
    },
    thread,
    time::Duration,
};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::{
    location::{Location, is_hidden, is_ron, is_script},
    spelling::{has_extension, resolve_path},
};
use crate::{
    api::{Limits, Scripts, Vocabulary},
    runtime::Error,
};

/// Files must read the same twice, this far apart, since a save is often a truncate and a write.
const SETTLE_TIME: Duration = Duration::from_millis(20);
/// Files that never stop changing are taken as they are after this many reads.
const MAX_SETTLE_READS: usize = 25;
/// How long the thread waits for an event before it reads anyway.
const RESCAN_PERIOD: Duration = Duration::from_secs(1);

/// The extensions of the LDtk and Tiled files that a level can link to.
const MAP_EXTENSIONS: &[&str] = &["ldtk", "ldtkl", "tmx", "tsx", "tx", "tmj", "tsj", "tj", "json"];

/// A folder in which a [`Watch`] listens for the system's file events.
#[derive(Clone, Debug, PartialEq)]
pub struct WatchedFolder {
    path: PathBuf,
    mode: RecursiveMode,
}

impl WatchedFolder {
    /// Listens to the files that are directly in `path`.
    pub fn shallow(path: &Path) -> Self {
        Self { path: path.to_owned(), mode: RecursiveMode::NonRecursive }
    }

    /// Listens to `path` and to every folder within it.
    pub fn recursive(path: &Path) -> Self {
        Self { path: path.to_owned(), mode: RecursiveMode::Recursive }
    }
}

enum WatchSignal {
    Rescan,
    Stop,
}

/// What a [`Watch`] shares with its thread.
struct WatchState<T> {
    /// The latest value, with which the thread compares what it reads.
    known: Arc<T>,
    /// Whether [`Watch::take`] has yet to return that value.
    is_unseen: bool,
}

fn lock<T>(state: &Mutex<WatchState<T>>) -> MutexGuard<'_, WatchState<T>> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A thread that keeps a value of type `T` up to date with the files that it is read from.
///
/// The thread reads once a second, and at once when the system reports a change to a script, a RON file or a
/// map. It ends when the `Watch` is dropped. A game that only reloads scripts can use [`ScriptWatcher`].
pub struct Watch<T> {
    state: Arc<Mutex<WatchState<T>>>,
    signals: Sender<WatchSignal>,
}

impl<T: Clone + PartialEq + Send + Sync + 'static> Watch<T> {
    /// Starts to watch. `known` is the value as the caller has just read it.
    ///
    /// - `read` reads the value again. It gets the last value, so that it can reuse the parts that are unchanged.
    /// - `folders` returns the folders to listen to, which may depend on the value.
    /// - `wake` is called on the watching thread after each change, for example to ask a window to repaint.
    ///
    /// # Panics
    /// If the system cannot start a thread.
    pub fn start(
        known: T,
        read: impl Fn(&T) -> T + Send + 'static,
        folders: impl Fn(&T) -> Vec<WatchedFolder> + Send + 'static,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let (signals, inbox) = mpsc::channel();
        let mut watched = folders(&known);
        let state = Arc::new(Mutex::new(WatchState { known: Arc::new(known), is_unseen: false }));
        let watch = Self { state: state.clone(), signals: signals.clone() };
        let mut _listener = listen(&watched, &signals);
        // A save may have come between the caller's reading and the start of listening.
        _ = signals.send(WatchSignal::Rescan);

        thread::spawn(move || {
            loop {
                let had_event = match inbox.recv_timeout(RESCAN_PERIOD) {
                    Ok(WatchSignal::Rescan) => true,
                    Err(RecvTimeoutError::Timeout) => false,
                    Ok(WatchSignal::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                };
                // One save makes a burst of events, which this pause gathers into one read.
                thread::sleep(SETTLE_TIME / 4);
                if inbox.try_iter().any(|signal| matches!(signal, WatchSignal::Stop)) {
                    return;
                }

                let known = lock(&state).known.clone();
                let changed = read_until_settled(&*known, &read);
                // A change with no event means that the folder was replaced, so listening must start again.
                let wanted = folders(changed.as_ref().unwrap_or(&known));
                if wanted != watched || (changed.is_some() && !had_event) {
                    watched = wanted;
                    _listener = listen(&watched, &signals);
                }

                // If the owner has called `set_baseline` meanwhile, what was just read may be out of date.
                let mut state = lock(&state);
                if let Some(changed) = changed
                    && Arc::ptr_eq(&known, &state.known)
                {
                    *state = WatchState { known: Arc::new(changed), is_unseen: true };
                    drop(state);
                    wake();
                }
            }
        });
        watch
    }

    /// Returns the newest value, if it has changed since the last call. It never waits for the disk.
    pub fn take(&self) -> Option<T> {
        let mut state = lock(&self.state);
        std::mem::take(&mut state.is_unseen).then(|| T::clone(&state.known))
    }

    /// Makes `known` the value that later reads are compared with, and drops any change that has not been taken.
    ///
    /// Call it after reading the files yourself, so that the same change is not reported again.
    pub fn set_baseline(&self, known: T) {
        *lock(&self.state) = WatchState { known: Arc::new(known), is_unseen: false };
        _ = self.signals.send(WatchSignal::Rescan);
    }
}

impl<T> Drop for Watch<T> {
    fn drop(&mut self) {
        _ = self.signals.send(WatchSignal::Stop);
    }
}

/// Reads until two reads in a row agree, and returns that value if it differs from `known`.
fn read_until_settled<T: PartialEq>(known: &T, read: impl Fn(&T) -> T) -> Option<T> {
    let mut last = read(known);
    for _ in 0..MAX_SETTLE_READS {
        if last == *known {
            break;
        }
        thread::sleep(SETTLE_TIME);
        let next = read(&last);
        if next == last {
            break;
        }
        last = next;
    }
    (last != *known).then_some(last)
}

/// Subscribes to the system's file events for as long as the result lives. Without events, the rescan does the work.
fn listen(folders: &[WatchedFolder], signals: &Sender<WatchSignal>) -> Option<RecommendedWatcher> {
    let signals = signals.clone();
    let on_event = move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| event.paths.iter().any(|path| is_relevant(path))) {
            _ = signals.send(WatchSignal::Rescan);
        }
    };
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(on_event, config).ok()?;
    for folder in folders {
        _ = watcher.watch(&folder.path, folder.mode);
    }
    Some(watcher)
}

/// Returns whether an event for `path` is worth a read. A path with no extension may be a folder.
fn is_relevant(path: &Path) -> bool {
    let name = path.to_string_lossy();
    let is_project_file = is_script(&name) || is_ron(&name) || has_extension(path, MAP_EXTENSIONS);
    !is_hidden(path) && (is_project_file || path.extension().is_none())
}

/// Hot reload for a game: watches a scripts folder from a thread of its own.
///
/// ```no_run
/// # let mut ai = lurcher::Runtime::new(lurcher::Config::default())?;
/// let mut watcher = lurcher::ScriptWatcher::new("scripts")?;
/// // Each frame:
/// if let Some(scripts) = watcher.changed() {
///     if let Err(broken) = ai.load(&scripts) {
///         eprintln!("{broken}");
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ScriptWatcher {
    /// The scripts as they were at the start, until `changed` has returned them.
    first: Option<Scripts>,
    watch: Watch<Scripts>,
    vocabulary: Option<Vocabulary>,
}

impl ScriptWatcher {
    /// Reads `folder`, and starts to watch it.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    pub fn new(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::within(folder, Limits::default())
    }

    /// Does the same as [`new`](Self::new), for a game that has raised the limits.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    pub fn within(folder: impl AsRef<Path>, limits: Limits) -> Result<Self, Error> {
        let first = Scripts::read_within(&folder, &limits)?;
        let folder = Location::disk(resolve_path(folder));
        let folders = vec![
            WatchedFolder::recursive(folder.path()),
            WatchedFolder::shallow(folder.project_vocabulary().parent().path()),
        ];
        // A folder that vanishes for a moment, as during a checkout, keeps its last scripts.
        let read = move |last: &Scripts| folder.scripts(&limits).unwrap_or_else(|_| last.clone());
        let watch = Watch::start(first.clone(), read, move |_| folders.clone(), || {});
        Ok(Self { first: Some(first), watch, vocabulary: None })
    }

    /// Gives the scripts this vocabulary in place of `content/game.ron`, for a game that declares its own in Rust.
    #[must_use]
    pub fn with_vocabulary(self, vocabulary: Vocabulary) -> Self {
        Self { vocabulary: Some(vocabulary), ..self }
    }

    /// Returns all the scripts on the first call, and again once after each save. It never waits for the disk.
    pub fn changed(&mut self) -> Option<Scripts> {
        let first = self.first.take();
        let scripts = self.watch.take().or(first)?;
        match &self.vocabulary {
            Some(vocabulary) => Some(scripts.with_vocabulary(vocabulary.clone())),
            None => Some(scripts),
        }
    }
}
