//! Noticing that files have changed.
//!
//! An event from the system means only "look again". What counts is whether the contents differ,
//! so a save is one change however the editor makes it, and a timed rescan finds what events miss.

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
    Location,
    location::{is_hidden, is_ron, is_script},
    spelling::respelled,
};
use crate::{Error, Limits, Scripts, Vocabulary};

/// Files must read the same twice, this far apart, since a save is often a truncate and a write.
const SETTLE: Duration = Duration::from_millis(20);
/// Files that never stop changing are taken as they are after this many reads.
const MAX_SETTLES: usize = 25;
const RESCAN: Duration = Duration::from_secs(1);

type Folders = Vec<WatchedFolder>;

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

enum Signal {
    Look,
    Stop,
}

/// What the thread compares the disk with.
struct Reading<T> {
    known: Arc<T>,
    /// Whether the owner has yet to take it.
    is_news: bool,
}

fn lock<T>(reading: &Mutex<Reading<T>>) -> MutexGuard<'_, Reading<T>> {
    reading.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A thread that reads something from disk whenever it may have changed.
pub struct Watch<T> {
    reading: Arc<Mutex<Reading<T>>>,
    signals: Sender<Signal>,
}

impl<T: Clone + PartialEq + Send + Sync + 'static> Watch<T> {
    /// `read` gets the last reading. `wake` is called after each change.
    pub fn start(
        known: T,
        read: impl Fn(&T) -> T + Send + 'static,
        folders: impl Fn(&T) -> Folders + Send + 'static,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let (signals, inbox) = mpsc::channel();
        let mut watched = folders(&known);
        let reading = Arc::new(Mutex::new(Reading { known: Arc::new(known), is_news: false }));
        let watch = Self { reading: reading.clone(), signals: signals.clone() };
        let mut _events = listen(&watched, &signals);
        // A save may have come between the caller's reading and the start of listening.
        _ = signals.send(Signal::Look);
        thread::spawn(move || {
            loop {
                let was_told = match inbox.recv_timeout(RESCAN) {
                    Ok(Signal::Look) => true,
                    Err(RecvTimeoutError::Timeout) => false,
                    Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                };
                thread::sleep(SETTLE / 4);
                if inbox.try_iter().any(|signal| matches!(signal, Signal::Stop)) {
                    return;
                }
                let known = lock(&reading).known.clone();
                let changed = settle(&*known, &read);
                // A change that no event told of means that the folder was replaced.
                let wanted = folders(changed.as_ref().unwrap_or(&known));
                if wanted != watched || (changed.is_some() && !was_told) {
                    watched = wanted;
                    _events = listen(&watched, &signals);
                }
                let mut reading = lock(&reading);
                if let Some(changed) = changed.filter(|_| Arc::ptr_eq(&known, &reading.known)) {
                    *reading = Reading { known: Arc::new(changed), is_news: true };
                    drop(reading);
                    wake();
                }
            }
        });
        watch
    }

    /// The newest reading, if there has been a change since this was last called.
    pub fn take(&self) -> Option<T> {
        let mut reading = lock(&self.reading);
        std::mem::take(&mut reading.is_news).then(|| T::clone(&reading.known))
    }

    /// Tells it of a reading that the owner made itself. Any older one is dropped.
    pub fn compare_with(&self, known: T) {
        *lock(&self.reading) = Reading { known: Arc::new(known), is_news: false };
        _ = self.signals.send(Signal::Look);
    }
}

impl<T> Drop for Watch<T> {
    fn drop(&mut self) {
        _ = self.signals.send(Signal::Stop);
    }
}

/// Reads until two readings agree, and gives that if it is not what was `known`.
fn settle<T: PartialEq>(known: &T, read: impl Fn(&T) -> T) -> Option<T> {
    let mut last = read(known);
    for _ in 0..MAX_SETTLES {
        if last == *known {
            break;
        }
        thread::sleep(SETTLE);
        let next = read(&last);
        if next == last {
            break;
        }
        last = next;
    }
    (last != *known).then_some(last)
}

/// Asks the system for events. Where it has none to give, the rescan does the work.
fn listen(folders: &Folders, signals: &Sender<Signal>) -> Option<RecommendedWatcher> {
    let signals = signals.clone();
    let matters = |path: &PathBuf| {
        let name = path.to_string_lossy();
        let is_linked = |end: &std::ffi::OsStr| {
            "ldtk ldtkl tmx tsx tx tmj tsj tj json"
                .split(' ')
                .any(|own| end.eq_ignore_ascii_case(own))
        };
        !is_hidden(path)
            && (is_script(&name) || is_ron(&name) || path.extension().is_none_or(is_linked))
    };
    let handle = move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| event.paths.iter().any(matters)) {
            _ = signals.send(Signal::Look);
        }
    };
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(handle, config).ok()?;
    for folder in folders {
        _ = watcher.watch(&folder.path, folder.mode);
    }
    Some(watcher)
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

    /// As [`new`](Self::new), for a game that has raised the limits.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    pub fn within(folder: impl AsRef<Path>, limits: Limits) -> Result<Self, Error> {
        let first = Scripts::read_within(&folder, &limits)?;
        let folder = Location::disk(respelled(folder));
        let folders = vec![
            WatchedFolder::recursive(folder.path()),
            WatchedFolder::shallow(folder.own_vocabulary().parent().path()),
        ];
        // A folder that is away for a moment, as in a checkout, changes nothing.
        let read = move |last: &Scripts| folder.scripts(&limits).unwrap_or_else(|_| last.clone());
        let watch = Watch::start(first.clone(), read, move |_| folders.clone(), || {});
        Ok(Self { first: Some(first), watch, vocabulary: None })
    }

    /// Gives the scripts these words in place of those of `content/game.ron`, for a game that declares its own in Rust.
    #[must_use]
    pub fn with_vocabulary(self, vocabulary: Vocabulary) -> Self {
        Self { vocabulary: Some(vocabulary), ..self }
    }

    /// The whole folder: on the first call, and then once after each save. It never waits.
    pub fn changed(&mut self) -> Option<Scripts> {
        let first = self.first.take();
        let scripts = self.watch.take().or(first)?;
        Some(self.vocabulary.iter().cloned().fold(scripts, Scripts::with_vocabulary))
    }
}
