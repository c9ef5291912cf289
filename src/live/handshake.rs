//! The first bytes of a connection. They are the same in every version of the protocol, so that any two versions can
//! name each other.
//!
//! The workbench sends the signature, its version and the token. If the token is right, the game answers with the
//! signature and its own version.

use std::{
    io::{self, Read, Write},
    net::TcpStream,
    time::{Duration, Instant},
};

use super::error::LiveError;

/// The version of the protocol. Both ends of a connection must have the same.
pub const PROTOCOL_VERSION: u32 = 1;

/// How long the other end may take over the handshake, or may stop in the middle of a request.
pub(super) const PATIENCE: Duration = Duration::from_secs(3);

const SIGNATURE: &[u8; 8] = b"LURCHLIV";
const HEADER_BYTES: usize = 12;
const TOKEN_BYTES: usize = 32;

/// Returns 128 random bits from the system, in hexadecimal.
pub(super) fn new_token() -> io::Result<String> {
    let mut bytes = [0; TOKEN_BYTES / 2];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

fn own_header() -> Vec<u8> {
    [&SIGNATURE[..], &PROTOCOL_VERSION.to_le_bytes()].concat()
}

/// Runs the workbench's side.
pub(super) fn introduce(mut stream: &TcpStream, token: &str) -> Result<(), LiveError> {
    let deadline = Instant::now() + PATIENCE;
    stream.write_all(&[&own_header(), token.as_bytes()].concat())?;
    let header = read_by(stream, deadline).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof | io::ErrorKind::ConnectionReset => LiveError::Refused,
        io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => {
            io::Error::other("the game does not answer, as when a debugger has stopped it").into()
        }
        _ => error.into(),
    })?;
    match version_in(header)? {
        PROTOCOL_VERSION => Ok(()),
        game => Err(LiveError::OtherVersion { game, own: PROTOCOL_VERSION }),
    }
}

/// Runs the first half of the game's side. It reads nothing past the token, and returns the workbench's version.
pub(super) fn check_token(stream: &TcpStream, token: &str) -> Result<u32, LiveError> {
    let deadline = Instant::now() + PATIENCE;
    let version = version_in(read_by(stream, deadline)?)?;
    let given: [u8; TOKEN_BYTES] = read_by(stream, deadline)?;
    // Every byte is compared, so that the time taken gives nothing away.
    let difference = given.iter().zip(token.bytes()).fold(0, |bits, (a, b)| bits | (a ^ b));
    if difference == 0 { Ok(version) } else { Err(LiveError::Refused) }
}

/// Runs the second half of the game's side.
pub(super) fn answer(mut stream: &TcpStream) -> io::Result<()> {
    stream.write_all(&own_header())
}

fn version_in(header: [u8; HEADER_BYTES]) -> Result<u32, LiveError> {
    let [signature @ .., v0, v1, v2, v3] = header;
    if signature != *SIGNATURE {
        return Err(LiveError::damaged("the other end is not Lurcher"));
    }
    Ok(u32::from_le_bytes([v0, v1, v2, v3]))
}

/// Reads `N` bytes. Unlike a timeout, the deadline also ends a sender that trickles.
fn read_by<const N: usize>(mut stream: &TcpStream, deadline: Instant) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    for byte in bytes.chunks_mut(1) {
        let left = deadline.saturating_duration_since(Instant::now());
        stream.set_read_timeout(Some(left.max(Duration::from_millis(1))))?;
        stream.read_exact(byte)?;
    }
    Ok(bytes)
}
