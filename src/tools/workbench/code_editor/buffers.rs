//! The text of each file that the code editor has open, and how it is kept in step with the disk.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Read, Write},
    ops::Range,
    path::Path,
};

use super::{analysis::ScriptAnalysis, layout::LayoutCache};
use lurcher::{Limits, project::Location};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A file as it is on disk.
#[derive(Clone, Default, PartialEq)]
struct DiskText {
    /// The text, with each line ending in a plain line feed.
    text: String,
    /// Whether the file's lines end in CRLF, which a save restores.
    has_crlf: bool,
}

impl DiskText {
    fn read(file: &Location) -> Result<Self, String> {
        // Scenarios may be larger, but a text field of that size would stall the window.
        let text = file.read(Limits::default().script_bytes)?;
        Ok(Self { has_crlf: text.contains("\r\n"), text: text.replace("\r\n", "\n") })
    }
}

/// One open file.
#[derive(Default)]
pub(crate) struct Buffer {
    pub text: String,
    /// The version on disk that `text` is an edit of.
    base: DiskText,
    /// What another program wrote while there was unsaved text here.
    conflict: Option<DiskText>,
    /// Why the file cannot be shown.
    pub read_error: Option<String>,
    /// Why the last save failed.
    pub(super) save_error: Option<String>,
    pub analysis: ScriptAnalysis,

    /// A line to bring into view in the next frame, counted from 1.
    pub(super) scroll_to_line: Option<u32>,
    /// The selected bytes, as the text field last had them. The text may have changed since.
    pub(super) raw_selection: Range<usize>,
    /// Whether the selection was set from outside the text field, which has yet to show it.
    pub(super) has_pending_selection: bool,
    /// The index of the highlighted completion, while completions are on offer.
    pub(super) highlighted_completion: Option<usize>,
    pub(super) layout: LayoutCache,
}

impl Buffer {
    pub fn is_unsaved(&self) -> bool {
        self.text != self.base.text
    }

    /// Returns the selected bytes. The range is always safe to slice the text with.
    pub(super) fn selection(&self) -> Range<usize> {
        let Range { start, end } = self.raw_selection;
        self.text.floor_char_boundary(start)..self.text.floor_char_boundary(end)
    }

    /// Selects a range of bytes, which the text field will scroll into view.
    pub fn select(&mut self, selection: Range<usize>) {
        self.raw_selection = selection;
        self.has_pending_selection = true;
    }

    /// Applies one of the functions of `typing`, which take the selection and return the new one.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut String, Range<usize>) -> Range<usize>) {
        let selection = self.selection();
        let selection = change(&mut self.text, selection);
        self.select(selection);
    }

    /// Returns the other program's text, while it conflicts with unsaved text here.
    pub(super) fn conflicting_text(&self) -> Option<&str> {
        self.conflict.as_ref().map(|theirs| theirs.text.as_str())
    }

    /// Ends a conflict by taking the other program's text. Undo brings back the text that was here.
    pub(super) fn take_theirs(&mut self) {
        self.keep_mine();
        self.text.clone_from(&self.base.text);
    }

    /// Ends a conflict so that the next save writes over the other program's text.
    pub(super) fn keep_mine(&mut self) {
        if let Some(theirs) = self.conflict.take() {
            self.base = theirs;
        }
    }

    /// Takes the text that is on disk. If there is unsaved text, it records a conflict instead.
    fn sync_with_disk(&mut self, file: &Location) {
        // A recording's file is read once, and after that the buffer has the newest text.
        if matches!(file, Location::InMemory(..)) && !self.base.text.is_empty() {
            return;
        }

        match DiskText::read(file) {
            Ok(on_disk) if !self.is_unsaved() || on_disk.text == self.text => {
                self.read_error = None;
                self.conflict = None;
                self.text.clone_from(&on_disk.text);
                self.base = on_disk;
            }
            Ok(on_disk) => {
                self.read_error = None;
                self.conflict = if on_disk == self.base { None } else { Some(on_disk) };
            }
            Err(reason) if self.text.is_empty() || file.path().exists() => {
                self.read_error = Some(reason);
            }
            // The file has gone. The text stays, and saving brings the file back.
            Err(_) => {}
        }
    }
}

/// All open files, and which one is shown.
#[derive(Default)]
pub(crate) struct Buffers {
    open: BTreeMap<Location, Buffer>,
    current: Option<Location>,
}

impl Buffers {
    /// Shows a file, scrolled to `line` if one is given.
    pub fn open(&mut self, file: Location, line: Option<u32>) {
        let buffer = self.open.entry(file.clone()).or_default();
        buffer.sync_with_disk(&file);
        buffer.scroll_to_line = line;
        self.current = Some(file);
    }

    /// Returns the file that is shown.
    pub fn current(&self) -> Option<&Location> {
        self.current.as_ref()
    }

    /// Returns the file that is shown, with its buffer.
    pub fn current_mut(&mut self) -> Option<(&Location, &mut Buffer)> {
        let file = self.current.as_ref()?;
        Some((file, self.open.get_mut(file)?))
    }

    /// Returns a file's buffer. The file is opened if need be, but is not shown.
    pub fn get_or_load(&mut self, file: &Location) -> &mut Buffer {
        self.open.entry(file.clone()).or_insert_with(|| {
            let mut buffer = Buffer::default();
            buffer.sync_with_disk(file);
            buffer
        })
    }

    #[cfg(test)]
    pub fn get(&self, file: &Location) -> Option<&Buffer> {
        self.open.get(file)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Location> {
        self.open.keys()
    }

    /// Returns the files that have unsaved text.
    pub fn unsaved(&self) -> impl Iterator<Item = &Location> {
        self.open.iter().filter(|(_, buffer)| buffer.is_unsaved()).map(|(file, _)| file)
    }

    /// Closes the files for which `should_close` is true, except those that have unsaved text.
    pub fn close(&mut self, should_close: impl Fn(&Location) -> bool) {
        self.open.retain(|file, buffer| buffer.is_unsaved() || !should_close(file));
        if !self.current.as_ref().is_some_and(|file| self.open.contains_key(file)) {
            self.current = self.open.keys().next().cloned();
        }
    }

    /// Closes the files of a recording, even those that have unsaved text.
    pub fn close_in_memory_files(&mut self) {
        self.open.retain(|file, _| !matches!(file, Location::InMemory(..)));
    }

    /// Gives each saved buffer the text that is on disk. One with unsaved text records a conflict.
    pub fn sync_with_disk(&mut self) {
        for (file, buffer) in &mut self.open {
            buffer.sync_with_disk(file);
        }
    }

    /// Counts a buffer as saved without writing it, and returns its text. This is how a recording's
    /// file is saved.
    pub fn mark_saved(&mut self, file: &Location) -> Option<&str> {
        let buffer = self.open.get_mut(file)?;
        buffer.base.text.clone_from(&buffer.text);
        Some(&buffer.text)
    }

    /// Writes a buffer to its file, and returns whether it was saved. If not, the buffer says why.
    pub fn save(&mut self, file: &Location) -> bool {
        let (Some(buffer), Some(path)) = (self.open.get_mut(file), file.on_disk()) else {
            return false;
        };
        buffer.sync_with_disk(file);
        if buffer.conflict.is_some() || buffer.read_error.is_some() {
            return false;
        }

        let text = buffer.text.replace("\r\n", "\n");
        let written = if buffer.base.has_crlf { text.replace('\n', "\r\n") } else { text.clone() };
        if let Err(error) = write_atomically(path, &written) {
            buffer.save_error = Some(error.to_string());
            return false;
        }

        buffer.save_error = None;
        buffer.base.text.clone_from(&text);
        buffer.text = text;
        true
    }

    /// Moves each buffer to the location that `moved` gives for it.
    pub fn relocate(&mut self, moved: impl Fn(&Location) -> Location) {
        let open = std::mem::take(&mut self.open).into_iter();
        self.open = open.map(|(file, buffer)| (moved(&file), buffer)).collect();
        self.current = self.current.as_ref().map(moved);
    }
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old text. The file keeps
/// its permissions, and its byte order mark if it has one.
fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    // A symbolic link is followed, so that it stays a link.
    let path = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let Ok(metadata) = fs::metadata(&path) else { return fs::write(path, text) };
    if metadata.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }

    let mut start = [0; BYTE_ORDER_MARK.len()];
    let has_mark = fs::File::open(&path)?.read_exact(&mut start).is_ok()
        && start == *BYTE_ORDER_MARK.as_bytes();

    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    write!(file, "{}{text}", if has_mark { BYTE_ORDER_MARK } else { "" })?;
    file.as_file().set_permissions(metadata.permissions())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
