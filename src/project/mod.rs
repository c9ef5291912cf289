//! A project's files: scripts, scenarios and levels, on disk or built in.

mod document;
mod files;
mod folder;
#[cfg(feature = "import")]
pub(crate) mod import;
mod locate;
mod location;
mod patch;
#[cfg(feature = "watch")]
mod watch;

use std::path::Path;

pub(crate) use document::{Document, Linked, is_level, parse};
pub(crate) use files::{Files, Setup};
pub(crate) use folder::Project;
pub(crate) use location::Location;
pub(crate) use patch::Patch;
#[cfg(feature = "watch")]
pub use watch::ScriptWatcher;
#[cfg(feature = "watch")]
pub(crate) use watch::Watch;

use crate::model::{Diagnostic, Level, Limits, Scripts, Vocabulary};

impl Scripts {
    /// Reads every `.lua` and `.luau` file under `folder`, hidden ones aside, and the vocabulary in
    /// `content/game.ron` beside it, or else the built-in one. A file that cannot be
    /// read is reported when the scripts are loaded.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        Self::read_within(folder, &Limits::default())
    }

    /// As [`read`](Self::read), for a game that has raised the limits.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    pub fn read_within(folder: impl AsRef<Path>, limits: &Limits) -> Result<Self, Diagnostic> {
        Location::disk(folder).scripts(limits)
    }

    /// The scripts that ship with Lurcher.
    pub fn built_in() -> Self {
        Location::built_in("scripts").scripts(&Limits::default()).unwrap_or_default()
    }
}

impl Vocabulary {
    /// Reads the text of a `game.ron`, such as one that is compiled into the game.
    ///
    /// # Errors
    /// Each thing that is wrong with it.
    pub fn parse(text: &str) -> Result<Self, Vec<Diagnostic>> {
        let mut document = Document::<Self> {
            location: Location::disk("game.ron"),
            source: Ok(text.trim_start_matches('\u{feff}').into()),
            parsed: Err(Vec::new()),
            linked: Default::default(),
        };
        document.parse(&Limits::default())
    }
}

impl Level {
    /// Reads a level file, and with the feature `import`, the LDtk or Tiled file that it links to.
    ///
    /// # Errors
    /// Each thing that is wrong with it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Vec<Diagnostic>> {
        Self::read_within(path, &Limits::default())
    }

    /// As [`read`](Self::read), for a game that has raised the limits.
    ///
    /// # Errors
    /// Each thing that is wrong with it.
    pub fn read_within(path: impl AsRef<Path>, limits: &Limits) -> Result<Self, Vec<Diagnostic>> {
        Document::read(Location::disk(path), limits, None)
            .parsed
            .map(std::sync::Arc::unwrap_or_clone)
    }
}
