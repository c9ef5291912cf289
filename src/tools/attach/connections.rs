//! Serves one connection after another: the first, and then one each time that a game of the same name starts to listen.
//!
//! Each connection has a thread that reads and one that writes. The supervisor's own thread plays the ticks.

use std::{
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
    time::{Duration, Instant},
};

use super::{
    EventSender, LinkEvent, SharedControls, follower::MirrorFollower, settling::SettlingTicks,
};
use lurcher::{
    Diagnostic,
    live::{
        EditReply, GameConnection, GameListing, LiveError, LiveRequest, LiveUpdate, RequestWriter,
        UpdateReader,
    },
};

/// How often the list of games is read while the game is gone.
const SEARCH_INTERVAL: Duration = Duration::from_millis(100);

/// How long to wait before trying a game again that has ended or refused a connection, and still listens.
const RETRY_DELAY: Duration = Duration::from_secs(3);

/// When the game has been silent for so long, the ticks that were held back are shown.
const SILENCE: Duration = Duration::from_millis(100);

/// The most updates that have been read and not yet played.
const MAX_UNPLAYED: usize = 64;

pub(super) struct Supervisor {
    folder: PathBuf,
    events: EventSender,
    controls: SharedControls,
    /// The games that have been attached, and the others that were listening beside the first. None of them is the same
    /// game starting anew.
    known_games: Vec<GameListing>,
}

impl Supervisor {
    pub fn new(folder: &Path, events: EventSender, controls: SharedControls) -> Self {
        let known_games = GameListing::all_in(folder).unwrap_or_default();
        Self { folder: folder.to_owned(), events, controls, known_games }
    }

    /// Runs until the link is dropped.
    pub fn run(mut self, mut game: GameListing, connection: GameConnection) {
        let mut follower = MirrorFollower::new(self.events.clone(), self.controls.clone());
        let mut connection = Ok(connection);
        loop {
            let error = match connection {
                Ok(connection) => self.serve(&game, connection, &mut follower),
                Err(error) => Some(error),
            };
            self.controls.lock().requests = None;
            let is_worth_retrying =
                matches!(error, None | Some(LiveError::Io(_) | LiveError::Refused));
            self.events.send(LinkEvent::Detached(error.map(|error| error.to_string())));

            let Some(next) = self.wait_for_successor(&game, is_worth_retrying) else { return };
            game = next;
            connection = GameConnection::open(&game);
        }
    }

    /// Returns a new game with the name of `old`, or else `old` again if that `is_worth_retrying` and still listens.
    /// Returns `None` once the link is dropped.
    fn wait_for_successor(
        &mut self,
        old: &GameListing,
        is_worth_retrying: bool,
    ) -> Option<GameListing> {
        let started = Instant::now();
        while !self.controls.lock().is_closed {
            let mut games = GameListing::all_in(&self.folder).unwrap_or_default();
            let is_old_listening = games.contains(old);
            games.retain(|game| {
                game.name == old.name && game != old && !self.known_games.contains(game)
            });
            // The next level of the same process comes before another process.
            if let Some(game) = games.into_iter().max_by_key(|game| game.pid == old.pid) {
                self.known_games.push(game.clone());
                return Some(game);
            }
            if is_worth_retrying && is_old_listening && started.elapsed() > RETRY_DELAY {
                return Some(old.clone());
            }
            thread::sleep(SEARCH_INTERVAL);
        }
        None
    }

    /// Follows the game until the connection ends. Returns what went wrong, unless the game has simply gone.
    fn serve(
        &self,
        game: &GameListing,
        connection: GameConnection,
        follower: &mut MirrorFollower,
    ) -> Option<LiveError> {
        let GameConnection { info, updates, requests, .. } = connection;
        let (request_sender, request_receiver) = mpsc::channel();
        match &mut *self.controls.lock() {
            controls if controls.is_closed => return None,
            controls => controls.requests = Some(request_sender),
        }
        follower.begin(&game.name, info.clone());
        self.events.send(LinkEvent::Attached { pid: game.pid, info });

        let (update_sender, update_receiver) = mpsc::sync_channel(MAX_UNPLAYED);
        let events = self.events.clone();
        thread::spawn(move || write_requests(requests, &request_receiver, &events));
        let events = self.events.clone();
        let reader = thread::spawn(move || read_updates(updates, &update_sender, &events));

        let mut settling = SettlingTicks::default();
        loop {
            match update_receiver.recv_timeout(SILENCE) {
                Ok(LiveUpdate::Tick(tick)) => settling.add(*tick, follower),
                Ok(LiveUpdate::FrameRefused(reason)) => {
                    follower.log(vec![Diagnostic::error(&game.name, reason)])
                }
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout) => settling.release_all(follower),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        settling.release_all(follower);
        reader.join().ok().flatten().filter(|error| !matches!(error, LiveError::Io(_)))
    }
}

/// Replies go straight to the link's owner, so that they do not wait behind ticks that have yet to be played.
fn read_updates(
    mut updates: UpdateReader<impl Read>,
    unplayed: &SyncSender<LiveUpdate>,
    events: &EventSender,
) -> Option<LiveError> {
    loop {
        match updates.read() {
            Ok(LiveUpdate::Reply(reply)) => events.send(LinkEvent::Reply(reply)),
            Ok(LiveUpdate::Paused(is_paused)) => events.send(LinkEvent::Paused(is_paused)),
            Ok(update) => unplayed.send(update).ok()?,
            Err(error) => return Some(error),
        }
    }
}

/// Closes the connection when there are no more requests.
fn write_requests(
    mut writer: RequestWriter,
    requests: &Receiver<LiveRequest>,
    events: &EventSender,
) {
    for request in requests {
        // Any other failure means that the game has gone, which the reader finds out.
        if let (Err(error), LiveRequest::Edit(edit, _)) = (writer.send(&request), &request)
            && error.kind() == ErrorKind::InvalidInput
        {
            let refusal =
                Diagnostic::error("attach", format!("the edit is too large to send: {error}"));
            events.send(LinkEvent::Reply(EditReply::refused(*edit, refusal)));
        }
    }
}
