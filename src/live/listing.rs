//! The file that tells the workbench where a game listens, and which token to give it.
//!
//! A game holds a lock on its file for as long as it listens. The system frees that lock however the game ends, so a file
//! that anyone can lock was left by a crash.

use std::{
    env,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{handshake::new_token, private_file};

const EXTENSION: &str = "lurcher-game";
const FORMAT_VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 64 << 10;
const MAX_NAME_BYTES: usize = 200;

/// Returns the folder in which listening games keep their files. That is `LURCHER_RUNTIME_DIR` if it is set, and
/// otherwise `lurcher` in the user's runtime folder or, on a platform that has none, in the user's cache folder.
///
/// # Errors
/// If the user has no home folder, and the variable is not set.
pub fn listings_folder() -> io::Result<PathBuf> {
    if let Some(folder) = env::var_os("LURCHER_RUNTIME_DIR").filter(|folder| !folder.is_empty()) {
        return std::path::absolute(folder);
    }
    let own_folder = dirs::runtime_dir().or_else(dirs::cache_dir);
    own_folder
        .map(|folder| folder.join("lurcher"))
        .ok_or_else(|| io::Error::other("this user has no home folder: set LURCHER_RUNTIME_DIR"))
}

/// A game that is listening on this machine.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameListing {
    /// The name that the game gave to [`listen`](crate::Runtime::listen).
    pub name: String,
    /// The id of the game's process.
    pub pid: u32,
    /// The port on the loopback address.
    pub port: u16,
    pub(super) token: String,
    version: u32,
}

/// The token is left out, so that it reaches no log.
impl std::fmt::Debug for GameListing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} (pid {}, port {})", self.name, self.pid, self.port)
    }
}

impl GameListing {
    /// Returns the games that are listed in `folder`, in order of name, and removes the files that crashed games have
    /// left there. The usual folder is [`listings_folder`].
    ///
    /// # Errors
    /// If the folder exists and cannot be listed.
    pub fn all_in(folder: &Path) -> io::Result<Vec<Self>> {
        if !folder.try_exists()? {
            return Ok(Vec::new());
        }
        let mut games = Vec::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == EXTENSION) && path.is_file() {
                games.extend(Self::read_unless_stale(&path));
            }
        }
        games.sort_by_key(|game| (game.name.clone(), game.pid, game.port));
        Ok(games)
    }

    /// Returns `None` too for a file that has just gone, or is another user's.
    fn read_unless_stale(path: &Path) -> Option<Self> {
        let file = File::open(path).ok()?;
        if file.try_lock().is_ok() {
            _ = fs::remove_file(path);
            return None;
        }
        serde_json::from_reader(io::BufReader::new(file.take(MAX_FILE_BYTES))).ok()
    }
}

/// This process's own listing, which lasts until the value is dropped.
pub(super) struct ListingFile {
    pub listing: GameListing,
    path: PathBuf,
    /// The open file, which holds the lock.
    _file: File,
}

impl ListingFile {
    /// Lists this process in `folder`, with a new token.
    pub fn create(folder: &Path, name: &str, port: u16) -> io::Result<Self> {
        if name.trim().is_empty() || name.len() > MAX_NAME_BYTES || name.contains(char::is_control)
        {
            let message = format!("a game's name must be one line of 1 to {MAX_NAME_BYTES} bytes");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        let listing = GameListing {
            name: name.to_owned(),
            pid: std::process::id(),
            port,
            token: new_token()?,
            version: FORMAT_VERSION,
        };
        let path = folder.join(format!("{}-{port}.{EXTENSION}", listing.pid));
        let file = write_locked(folder, &path, &listing).map_err(|error| {
            io::Error::new(error.kind(), format!("{} cannot be written: {error}", path.display()))
        })?;
        Ok(Self { listing, path, _file: file })
    }
}

impl Drop for ListingFile {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

/// Writes a file that only this user can read. It gets its name last, so that no one finds it unlocked or half written.
fn write_locked(folder: &Path, path: &Path, listing: &GameListing) -> io::Result<File> {
    private_file::create_folder(folder)?;
    // Listing the games removes what crashes have left.
    GameListing::all_in(folder)?;

    let unfinished = path.with_extension("new");
    let mut file = private_file::create(&unfinished)?;
    // On Windows a shared lock lets everyone read the file, and lets no one write it, not even the lock's holder.
    let finished = file
        .write_all(&serde_json::to_vec(listing)?)
        .and_then(|()| file.lock_shared())
        .and_then(|()| fs::rename(&unfinished, path));
    if finished.is_err() {
        _ = fs::remove_file(&unfinished);
    }
    finished.map(|()| file)
}
