//! The workbench's end of a connection to a game.

use std::{
    io::{self, BufReader, Read, Write},
    net::{Ipv4Addr, Shutdown, TcpStream},
    sync::Arc,
};

use super::{
    backlog::BacklogTick,
    error::LiveError,
    frame_delta::KnownBodies,
    framing::{self, MAX_REQUEST_BYTES, MAX_UPDATE_BYTES},
    handshake::{self, PATIENCE},
    hub::WireUpdate,
    listing::GameListing,
    request::LiveRequest,
    update::{GameInfo, LiveTick, LiveUpdate},
};
use crate::{api::Decisions, record::GameTick};

/// An open connection to a game. Its two halves can go to different threads.
#[non_exhaustive]
pub struct GameConnection {
    /// What the game has said about itself.
    pub info: GameInfo,
    /// The half that reads.
    pub updates: UpdateReader<BufReader<TcpStream>>,
    /// The half that writes. Dropping it closes the connection.
    pub requests: RequestWriter,
}

impl GameConnection {
    /// Connects to a game, and gives it its token.
    ///
    /// # Errors
    /// If the game has gone, does not answer within three seconds, refuses, or speaks another version of the protocol.
    pub fn open(game: &GameListing) -> Result<Self, LiveError> {
        let stream =
            TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, game.port).into(), PATIENCE)?;
        stream.set_nodelay(true)?;
        handshake::introduce(&stream, &game.token)?;

        stream.set_read_timeout(Some(PATIENCE))?;
        let (WireUpdate::Hello(info), _) = framing::decode(&stream, MAX_UPDATE_BYTES)? else {
            return Err(LiveError::damaged("the game did not introduce itself"));
        };
        stream.set_read_timeout(None)?;
        let updates = UpdateReader::new(BufReader::new(stream.try_clone()?));
        Ok(Self { info, updates, requests: RequestWriter { stream } })
    }
}

/// Reads what a game sends after it has introduced itself.
pub struct UpdateReader<R> {
    input: R,
    known_bodies: KnownBodies,
}

impl<R: Read> UpdateReader<R> {
    /// Returns a reader of `input`, which must start at the game's second message.
    pub fn new(input: R) -> Self {
        Self { input, known_bodies: KnownBodies::default() }
    }

    /// Waits for the next update.
    ///
    /// # Errors
    /// [`LiveError::Io`] once the game has gone, and another error for a damaged message. The reader cannot go on after
    /// either.
    pub fn read(&mut self) -> Result<LiveUpdate, LiveError> {
        Ok(match framing::decode(&mut self.input, MAX_UPDATE_BYTES)?.0 {
            WireUpdate::Hello(_) => {
                return Err(LiveError::damaged("the game introduced itself twice"));
            }
            WireUpdate::Reply(reply) => LiveUpdate::Reply(reply),
            WireUpdate::Paused(is_paused) => LiveUpdate::Paused(is_paused),
            WireUpdate::FrameRefused(reason) => LiveUpdate::FrameRefused(reason),
            WireUpdate::Tick(tick, checkpoint) => {
                let BacklogTick { number, commands, frame, answers, check, .. } =
                    Arc::into_inner(tick).expect("a tick that has just been decoded has one owner");
                let frame = self.known_bodies.read(frame);
                let tick = GameTick {
                    // A checkpoint is taken after the commands.
                    commands: if checkpoint.is_some() { Vec::new() } else { commands },
                    frame: frame
                        .ok_or_else(|| LiveError::damaged("a frame does not fit the one before"))?,
                    answers,
                    decisions: Decisions::default(),
                    fingerprint: 0,
                };
                LiveUpdate::Tick(Box::new(LiveTick { number, checkpoint, tick, check }))
            }
        })
    }
}

/// Sends requests to a game.
pub struct RequestWriter {
    stream: TcpStream,
}

impl RequestWriter {
    /// Sends one request. This waits if the game has stopped reading, as under a debugger.
    ///
    /// # Errors
    /// If the game has gone. A request of more than 16 MiB is `InvalidInput`, and leaves the connection open.
    pub fn send(&mut self, request: &LiveRequest) -> io::Result<()> {
        self.stream.write_all(&framing::encode(request, MAX_REQUEST_BYTES)?)
    }
}

impl Drop for RequestWriter {
    fn drop(&mut self) {
        _ = self.stream.shutdown(Shutdown::Both);
    }
}
