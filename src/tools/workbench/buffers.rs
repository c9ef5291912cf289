//! The text of each file that the editor has open.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Read, Write},
    path::Path,
};

use super::editor::{Field, Finder, Reader};
use lurcher::{Limits, project::Location};

/// A file as it is on disk.
#[derive(Clone, Default, PartialEq)]
struct Stored {
    /// With plain line feeds.
    text: String,
    has_crlf: bool,
}

impl Stored {
    fn read(file: &Location) -> Result<Self, String> {
        // Scenarios may be larger, but a text field of that size would stall the window.
        let text = file.read(Limits::default().script_bytes)?;
        Ok(Self { has_crlf: text.contains("\r\n"), text: text.replace("\r\n", "\n") })
    }
}

#[derive(Default)]
pub(crate) struct Buffer {
    pub text: String,
    /// What `text` is an edit of.
    base: Stored,
    /// What another program wrote while there was unsaved text here.
    theirs: Option<Stored>,
    /// Why it cannot be shown.
    pub unreadable: Option<String>,
    /// Why the last save failed.
    pub refusal: Option<String>,
    /// A line to bring into view.
    pub wanted_line: Option<u32>,
    pub field: Field,
    pub reader: Reader,
}

impl Buffer {
    pub fn is_unsaved(&self) -> bool {
        self.text != self.base.text
    }

    /// The other program's text, while the two conflict.
    pub fn conflict(&self) -> Option<&str> {
        self.theirs.as_ref().map(|theirs| theirs.text.as_str())
    }

    /// Ends a conflict with the other program's text. Undo brings this one's back.
    pub fn take_theirs(&mut self) {
        self.keep_mine();
        self.text.clone_from(&self.base.text);
    }

    /// Ends a conflict, so that the next save writes over the other program's text.
    pub fn keep_mine(&mut self) {
        self.base = self.theirs.take().unwrap_or_else(|| self.base.clone());
    }

    fn follow(&mut self, file: &Location) {
        if matches!(file, Location::InMemory(..)) && !self.base.text.is_empty() {
            return;
        }
        match Stored::read(file) {
            Ok(stored) if !self.is_unsaved() || stored.text == self.text => {
                (self.theirs, self.unreadable) = (Some(stored), None);
                self.take_theirs();
            }
            Ok(stored) => {
                (self.theirs, self.unreadable) = ((stored != self.base).then_some(stored), None)
            }
            Err(why) if self.text.is_empty() => self.unreadable = Some(why),
            Err(why) if file.path().exists() => self.unreadable = Some(why),
            // The text stays, and saving brings back a file that has gone.
            Err(_) => {}
        }
    }
}

#[derive(Default)]
pub(crate) struct Buffers {
    open: BTreeMap<Location, Buffer>,
    current: Option<Location>,
    pub finder: Finder,
}

impl Buffers {
    pub fn open(&mut self, file: Location, line: Option<u32>) {
        let buffer = self.open.entry(file.clone()).or_default();
        buffer.follow(&file);
        buffer.wanted_line = line;
        self.current = Some(file);
    }

    pub fn current(&self) -> Option<&Location> {
        self.current.as_ref()
    }

    pub fn current_mut(&mut self) -> Option<(&Location, &mut Buffer, &mut Finder)> {
        let file = self.current.as_ref()?;
        Some((file, self.open.get_mut(file)?, &mut self.finder))
    }

    /// A file's buffer, which is opened if need be, though not shown.
    pub fn of(&mut self, file: &Location) -> &mut Buffer {
        self.open.entry(file.clone()).or_insert_with(|| {
            let mut buffer = Buffer::default();
            buffer.follow(file);
            buffer
        })
    }

    pub fn get(&self, file: &Location) -> Option<&Buffer> {
        self.open.get(file)
    }

    pub fn files(&self) -> impl Iterator<Item = &Location> {
        self.open.keys()
    }

    /// Closes those that `is_meant` takes, unless they have unsaved text.
    pub fn close(&mut self, is_meant: impl Fn(&Location) -> bool) {
        self.open.retain(|file, buffer| buffer.is_unsaved() || !is_meant(file));
        self.current = self
            .current
            .take()
            .filter(|file| self.open.contains_key(file))
            .or_else(|| self.open.keys().next().cloned());
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &Location> {
        self.open.iter().filter(|(_, buffer)| buffer.is_unsaved()).map(|(file, _)| file)
    }

    /// A clean buffer takes what is on disk. One with unsaved text notes the conflict.
    pub fn follow_disk(&mut self) {
        self.open.iter_mut().for_each(|(file, buffer)| buffer.follow(file));
    }

    /// Takes the text of a recording's file as saved, and gives it.
    pub fn hold(&mut self, file: &Location) -> Option<&str> {
        let buffer = self.open.get_mut(file)?;
        buffer.base.text.clone_from(&buffer.text);
        Some(&buffer.text)
    }

    pub fn forget_held(&mut self) {
        self.open.retain(|file, _| !matches!(file, Location::InMemory(..)));
    }

    /// Says whether it was saved. If not, its buffer says why.
    pub fn save(&mut self, file: &Location) -> bool {
        let (Some(buffer), Some(path)) = (self.open.get_mut(file), file.on_disk()) else {
            return false;
        };
        buffer.follow(file);
        if buffer.theirs.is_some() || buffer.unreadable.is_some() {
            return false;
        }
        let text = buffer.text.replace("\r\n", "\n");
        let stored = if buffer.base.has_crlf { text.replace('\n', "\r\n") } else { text.clone() };
        buffer.refusal = write_whole(path, &stored).err().map(|error| error.to_string());
        if buffer.refusal.is_none() {
            (buffer.text, buffer.base.text) = (text.clone(), text);
        }
        buffer.refusal.is_none()
    }

    pub fn relocate(&mut self, moved: impl Fn(&Location) -> Location) {
        let open = std::mem::take(&mut self.open).into_iter();
        self.open = open.map(|(file, buffer)| (moved(&file), buffer)).collect();
        self.current = self.current.as_ref().map(moved);
    }
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old text.
fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    // Through any link, so that the link stays one.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let permissions = fs::metadata(&path).map(|metadata| metadata.permissions()).ok();
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("the file is read-only"));
    }
    let Some(permissions) = permissions else { return fs::write(path, text) };
    let mut start = [0; 3];
    let has_mark =
        fs::File::open(&path)?.read_exact(&mut start).is_ok() && start == *"\u{feff}".as_bytes();
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    write!(file, "{}{text}", if has_mark { "\u{feff}" } else { "" })?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
