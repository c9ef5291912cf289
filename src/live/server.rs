//! The threads of a listening game: one that accepts connections, and two for each connection, to read and to write.
//!
//! Whatever goes wrong on a connection closes that connection, and nothing else.

use std::{
    collections::VecDeque,
    io::{self, ErrorKind, Write},
    net::{Ipv4Addr, Shutdown, TcpListener, TcpStream},
    path::Path,
    sync::{Arc, Mutex, PoisonError},
    thread,
    time::Duration,
};

use super::{
    error::LiveError,
    framing::{self, MAX_UPDATE_BYTES},
    handshake::{self, PATIENCE, PROTOCOL_VERSION},
    hub::{Hub, ViewerId},
    listing::{GameListing, ListingFile},
    request::LiveRequest,
    update::GameInfo,
};
use crate::record::Provenance;

/// How often the thread that accepts looks for a connection, and for the end of listening.
const ACCEPT_INTERVAL: Duration = Duration::from_millis(20);

/// The most connections that may be waiting to give their token. One more closes the oldest.
const MAX_STRANGERS: usize = 16;

/// A port that is open, and its listing. Dropping it waits for nothing.
pub(crate) struct LiveServer {
    pub hub: Arc<Hub>,
    file: ListingFile,
}

/// What each connection's thread needs.
struct ServerContext {
    hub: Arc<Hub>,
    token: String,
    info: GameInfo,
    /// The connections that have yet to give their token, oldest first.
    strangers: Mutex<VecDeque<Arc<TcpStream>>>,
}

impl LiveServer {
    /// Opens a port on the loopback address, and lists it in `folder`.
    pub fn start(folder: &Path, name: &str, provenance: Provenance) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let file = ListingFile::create(folder, name, listener.local_addr()?.port())?;
        let working_folder =
            std::env::current_dir().ok().filter(|folder| folder.to_str().is_some());
        let hub = Arc::new(Hub::default());
        let context = Arc::new(ServerContext {
            hub: hub.clone(),
            token: file.listing.token.clone(),
            info: GameInfo { provenance, working_folder, next_tick: 0 },
            strangers: Mutex::default(),
        });
        spawn(move || accept_connections(&listener, &context))?;
        Ok(Self { hub, file })
    }

    pub fn listing(&self) -> &GameListing {
        &self.file.listing
    }
}

impl Drop for LiveServer {
    fn drop(&mut self) {
        self.hub.close();
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name("lurcher live".into()).spawn(work).map(drop)
}

fn accept_connections(listener: &TcpListener, context: &Arc<ServerContext>) {
    while !context.hub.is_closed() {
        let Ok((stream, _)) = listener.accept() else {
            thread::sleep(ACCEPT_INTERVAL);
            continue;
        };
        let stream = Arc::new(stream);
        context.add_stranger(&stream);
        let context = context.clone();
        _ = spawn(move || {
            _ = serve(&stream, &context);
            _ = stream.shutdown(Shutdown::Both);
        });
    }
}

impl ServerContext {
    fn add_stranger(&self, stream: &Arc<TcpStream>) {
        let mut strangers = self.strangers.lock().unwrap_or_else(PoisonError::into_inner);
        strangers.push_back(stream.clone());
        if strangers.len() > MAX_STRANGERS
            && let Some(oldest) = strangers.pop_front()
        {
            _ = oldest.shutdown(Shutdown::Both);
        }
    }

    fn remove_stranger(&self, stream: &Arc<TcpStream>) {
        let mut strangers = self.strangers.lock().unwrap_or_else(PoisonError::into_inner);
        strangers.retain(|stranger| !Arc::ptr_eq(stranger, stream));
    }
}

/// Serves one connection from its first byte to its last.
fn serve(stream: &Arc<TcpStream>, context: &ServerContext) -> Result<(), LiveError> {
    // On some platforms a connection inherits the listener's mode.
    stream.set_nonblocking(false)?;
    let version = handshake::check_token(stream, &context.token);
    context.remove_stranger(stream);
    if version? != PROTOCOL_VERSION {
        return Ok(handshake::answer(stream)?);
    }

    let viewer = context.hub.attach(&context.info).ok_or(LiveError::Refused)?;
    let result = serve_viewer(stream, &context.hub, viewer);
    context.hub.detach(viewer);
    result
}

fn serve_viewer(
    stream: &Arc<TcpStream>,
    hub: &Arc<Hub>,
    viewer: ViewerId,
) -> Result<(), LiveError> {
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(PATIENCE))?;
    handshake::answer(stream)?;
    let (writer_stream, writer_hub) = (stream.clone(), hub.clone());
    spawn(move || {
        _ = write_updates(&writer_stream, &writer_hub, viewer);
        writer_hub.detach(viewer);
        _ = writer_stream.shutdown(Shutdown::Both);
    })?;

    loop {
        // The workbench may be silent for any time between two requests, but not within one.
        stream.set_read_timeout(None)?;
        match stream.peek(&mut [0]) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            peeked => peeked?,
        };
        stream.set_read_timeout(Some(PATIENCE))?;
        let (request, bytes) = LiveRequest::read_with_length(&**stream)?;
        hub.receive(viewer, request, bytes);
    }
}

fn write_updates(mut stream: &TcpStream, hub: &Hub, viewer: ViewerId) -> io::Result<()> {
    while let Some(update) = hub.next_update(viewer) {
        let bytes = framing::encode(&update, MAX_UPDATE_BYTES)?;
        drop(update);
        let mut unsent = bytes.as_slice();
        while !unsent.is_empty() {
            match stream.write(unsent) {
                Ok(count) => unsent = &unsent[count..],
                // A workbench that has stopped may go on again, so it is waited for while the game listens.
                Err(error) if is_delay(&error) && !hub.is_closed() && hub.is_attached(viewer) => {}
                Err(error) => return Err(error),
            }
        }
    }
    Ok(())
}

fn is_delay(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}
