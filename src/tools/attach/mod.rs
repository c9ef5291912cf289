//! Follows a running game, for the workbench and for `lurcher attach`.
//!
//! A [`GameLink`] does its work on threads of its own, so it goes on while the window is busy or shows the past. It
//! turns the game's stream into finished ticks, which are just like those of a recording that has been played.
//!
//! - `finding` picks a game among those that listen.
//! - `connections` serves one connection after another, as the game quits and starts again.
//! - `settling` holds back the ticks that a game may still roll back.
//! - `follower` plays each tick on a mirror, and checks it against the game's hash.
//! - `script_files` reads the project's scripts, to compare with the game's and to send.

mod connections;
mod finding;
mod follower;
mod script_files;
mod settling;

use std::{
    path::Path,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, Sender, SyncSender},
    },
    thread,
};

pub(crate) use finding::{find_game, list_games};
pub(crate) use follower::FollowedTick;
pub(crate) use script_files::{ScriptFiles, find_scripts_folder};

use super::world::{Breakpoints, LogEntry, WorldKeyframe};
use lurcher::{
    BodyId, Diagnostic,
    live::{EditReply, GameConnection, GameInfo, GameListing, LiveEdit, LiveRequest},
};

/// The most events that wait to be taken. With more, the link stops reading, and falls behind the game.
const MAX_WAITING_EVENTS: usize = 512;

pub(crate) enum LinkEvent {
    /// A connection has opened. This comes first, and again each time that the game starts anew.
    Attached {
        pid: u32,
        info: GameInfo,
    },
    Tick(Box<FollowedTick>),
    /// The game has rolled back, so this tick of the history and all later ones are void.
    RolledBack(u64),
    /// The ticks from before the connection have all come. The keyframe is the state after them.
    CaughtUp(WorldKeyframe),
    Reply(EditReply),
    /// The game has paused as it was asked to, or has gone on.
    Paused(bool),
    Log(Vec<LogEntry>),
    /// The connection has ended. It has a reason unless the game simply quit or crashed.
    Detached(Option<String>),
}

/// What the link's owner shares with its threads.
#[derive(Default)]
struct LinkControls {
    /// The way to the game, while one is attached.
    requests: Option<Sender<LiveRequest>>,
    /// The conditions on which to pause the game, with the selected enemy. A hit takes them away.
    breakpoints: Option<(Breakpoints, Option<BodyId>)>,
    is_closed: bool,
}

#[derive(Clone, Default)]
struct SharedControls(Arc<Mutex<LinkControls>>);

impl SharedControls {
    fn lock(&self) -> MutexGuard<'_, LinkControls> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Queues a request, and returns whether there is a game to take it.
    fn send(&self, request: LiveRequest) -> bool {
        self.lock().requests.as_ref().is_some_and(|requests| requests.send(request).is_ok())
    }
}

/// The way from the link's threads to its owner.
#[derive(Clone)]
struct EventSender {
    events: SyncSender<LinkEvent>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl EventSender {
    /// Waits for room. If the link has been dropped, the event is too.
    fn send(&self, event: LinkEvent) {
        if self.events.send(event).is_ok() {
            (self.wake)();
        }
    }
}

/// A link to the game of one name. Dropping it closes the connection.
pub(crate) struct GameLink {
    pub events: Receiver<LinkEvent>,
    controls: SharedControls,
    last_edit: u64,
}

impl GameLink {
    /// Connects to `game`, which is listed in `folder`. `wake` is called from another thread after each event.
    pub fn open(
        folder: &Path,
        game: GameListing,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, Diagnostic> {
        let connection = GameConnection::open(&game)
            .map_err(|error| Diagnostic::error(&game.name, error.to_string()))?;
        let (events, receiver) = mpsc::sync_channel(MAX_WAITING_EVENTS);
        let events = EventSender { events, wake: Arc::new(wake) };
        let controls = SharedControls::default();
        let supervisor = connections::Supervisor::new(folder, events, controls.clone());
        thread::spawn(move || supervisor.run(game, connection));
        Ok(Self { events: receiver, controls, last_edit: 0 })
    }

    /// Sends a request without waiting. It is dropped if no game is attached.
    pub fn send(&self, request: LiveRequest) {
        self.controls.send(request);
    }

    /// Sends an edit without waiting, and returns the number of its reply, or `None` if no game is attached.
    pub fn send_edit(&mut self, edit: LiveEdit) -> Option<u64> {
        self.last_edit += 1;
        self.controls.send(LiveRequest::Edit(self.last_edit, edit)).then_some(self.last_edit)
    }

    /// Sets the conditions on which the link asks the game to pause, with the selected enemy. A hit clears them.
    pub fn set_breakpoints(&self, breakpoints: Option<(Breakpoints, Option<BodyId>)>) {
        self.controls.lock().breakpoints = breakpoints;
    }
}

impl Drop for GameLink {
    fn drop(&mut self) {
        *self.controls.lock() = LinkControls { is_closed: true, ..LinkControls::default() };
    }
}
