//! Lets the workbench attach: opens the port, feeds it the ticks, and answers a request to pause.

use std::{io, path::Path};

use super::{Runtime, designer::DesignerEdits};
use crate::{
    api::{Decisions, Frame},
    live::{Feed, GameListing, LiveServer, TickCheck, listings_folder},
    record::{Checkpoint, GameAnswer, RuntimeCommand, Snapshot},
};

/// The state of a runtime that listens.
pub(super) struct Listening {
    pub server: LiveServer,
    pub feed: Feed,
    pub edits: DesignerEdits,
}

impl Listening {
    pub fn add_command(&mut self, command: RuntimeCommand) {
        self.edits.note_command(&command);
        self.feed.add_command(command);
    }

    pub fn note_restore(&mut self, snapshot: &Snapshot) {
        let rolled_back_to = self.feed.note_restore(snapshot);
        self.edits.note_restore(rolled_back_to);
    }
}

impl Runtime {
    /// Lets the workbench attach to this runtime under `name`, until the runtime is dropped. A designer can then watch
    /// the enemies, go back half a minute, and change their params, memory and scripts. See the [`live`](crate::live)
    /// module.
    ///
    /// The port is on the loopback address, and only this user's programs can learn its token.
    ///
    /// # Errors
    /// If `name` is empty or is more than one short line, or if the port or its file cannot be made.
    pub fn listen(&mut self, name: &str) -> io::Result<()> {
        self.listen_in(&listings_folder()?, name)
    }

    /// Does the same as [`listen`](Self::listen), with the game's file in `folder`. Only a workbench that has that
    /// folder in `LURCHER_RUNTIME_DIR` finds the game.
    ///
    /// # Errors
    /// As for `listen`.
    pub fn listen_in(&mut self, folder: &Path, name: &str) -> io::Result<()> {
        let server = LiveServer::start(folder, name, self.provenance())?;
        let feed = Feed::new(server.hub.clone());
        let edits = self.listening.take().map(|old| old.edits.for_new_stream()).unwrap_or_default();
        self.listening = Some(Box::new(Listening { server, feed, edits }));
        Ok(())
    }

    /// Closes the port and its connections. What a designer has changed stays as it is.
    pub fn stop_listening(&mut self) {
        self.listening = None;
    }

    /// Returns where this runtime listens, if it does.
    pub fn listing(&self) -> Option<&GameListing> {
        Some(self.listening.as_ref()?.server.listing())
    }

    /// Returns whether the workbench asks the game to stand still. To honor that, call this once in each frame, and
    /// skip the frame's update if it returns true. The designer's edits are made here too, so they work during a pause.
    ///
    /// It is false if no workbench is attached, so one that is killed leaves no game frozen.
    pub fn should_pause(&mut self) -> bool {
        self.take_designer_edits(false);
        self.listening.as_ref().is_some_and(|listening| listening.server.hub.should_pause())
    }

    /// Returns the commands by which the workbench changed the runtime just before the last tick. A game that keeps its
    /// own log of inputs can add these, and [apply](Self::apply_command) them when it plays that log.
    pub fn designer_commands(&self) -> &[RuntimeCommand] {
        self.listening.as_ref().map_or(&[], |listening| &listening.edits.last_tick_commands)
    }

    /// Takes the checkpoint of the tick that is about to run, if one is due.
    pub(super) fn begin_live_tick(&mut self) {
        if self.listening.as_ref().is_some_and(|listening| listening.feed.is_checkpoint_due()) {
            // The decisions and the debug data are not sent.
            let checkpoint = Checkpoint {
                decisions: Decisions::default(),
                watched: Default::default(),
                ..self.own_checkpoint()
            };
            if let Some(listening) = &mut self.listening {
                listening.feed.set_checkpoint(checkpoint);
            }
        }
    }

    /// Adds the tick that has just run to the feed. The frame and the decisions must still be in meters.
    pub(super) fn end_live_tick(&mut self, frame: &Frame, answers: Vec<GameAnswer>) {
        let Some(listening) = &self.listening else { return };
        let check = listening
            .feed
            .wants_check(self.minds.len())
            .then(|| TickCheck::new(self.fingerprint(), &self.decisions));
        if let Some(listening) = &mut self.listening {
            listening.feed.add_tick(frame, answers, check);
            listening.edits.end_tick(listening.feed.position());
        }
    }
}
