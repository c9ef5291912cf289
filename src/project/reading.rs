//! How a game gets its scripts, vocabulary and levels: from disk, or compiled in.

use std::{path::Path, sync::Arc};

use include_dir::Dir;

use super::{
    Document, Location,
    document::Format,
    location::{decode, files_in, is_script, slashed},
    spelling::respelled,
};
use crate::{Error, Level, Limits, Scripts, Vocabulary};

/// Compiles every script of a folder into the program, and gives them as [`Scripts`].
///
/// They have the sandbox's vocabulary until you give your own. Cargo notices when one of them changes,
/// but not when one is added: then touch the file that has this macro.
///
/// ```
/// let words = lurcher::Vocabulary::parse(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/content/game.ron")))?;
/// let scripts = lurcher::include_scripts!("$CARGO_MANIFEST_DIR/scripts").with_vocabulary(words);
/// assert!(scripts.text("hunter.lua").is_some());
/// # Ok::<(), lurcher::Error>(())
/// ```
#[macro_export]
macro_rules! include_scripts {
    ($folder:tt) => {{
        use $crate::project::include_dir;
        static FOLDER: include_dir::Dir = include_dir::include_dir!($folder);
        $crate::project::embedded_scripts(&FOLDER)
    }};
}

/// What [`include_scripts`] calls.
pub fn embedded_scripts(folder: &'static Dir) -> Scripts {
    let mut scripts = Scripts::new();
    scripts.vocabulary =
        Document::read(Location::built_in("scripts").vocabulary(), &Limits::default(), None).parsed;
    let files = files_in(folder).into_iter().map(|(path, bytes)| (slashed(path), bytes));
    files
        .filter(|(path, _)| is_script(path))
        .for_each(|(path, bytes)| scripts.insert(path, decode(bytes)));
    scripts
}

fn parse<T: Format + Clone>(label: &str, text: &str) -> Result<T, Error> {
    let file = Location::held(label, text.trim_start_matches('\u{feff}'));
    Document::read(file, &Limits::default(), None)
        .parsed
        .map(Arc::unwrap_or_clone)
        .map_err(Error::Files)
}

impl Scripts {
    /// Reads every `.lua` and `.luau` file under `folder`, hidden ones aside, and the vocabulary in
    /// `content/game.ron` beside it, or else the sandbox's. A file that cannot be read is reported when the
    /// scripts are loaded.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_within(folder, &Limits::default())
    }

    /// As [`read`](Self::read), for a game that has raised the limits.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    pub fn read_within(folder: impl AsRef<Path>, limits: &Limits) -> Result<Self, Error> {
        Location::disk(respelled(folder))
            .scripts(limits)
            .map_err(|problem| Error::Files(vec![problem]))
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
    /// With each thing that is wrong with it.
    pub fn parse(text: &str) -> Result<Self, Error> {
        parse("game.ron", text)
    }
}

impl Level {
    /// Reads a level file, and with the feature `import`, the LDtk or Tiled file that it links to. Any notes
    /// on that file, such as of a name with no role, come among the diagnostics of the runtime that takes the level.
    ///
    /// # Errors
    /// With each thing that is wrong with it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_within(path, &Limits::default())
    }

    /// As [`read`](Self::read), for a game that has raised the limits.
    ///
    /// # Errors
    /// With each thing that is wrong with it.
    pub fn read_within(path: impl AsRef<Path>, limits: &Limits) -> Result<Self, Error> {
        let document = Document::<Self>::read(Location::disk(respelled(path)), limits, None);
        let notes = document.notes();
        let mut level = document.parsed.map(Arc::unwrap_or_clone).map_err(Error::Files)?;
        level.notes = notes;
        Ok(level)
    }

    /// Reads the text of a level file, such as one that is compiled into the game.
    ///
    /// # Errors
    /// With each thing that is wrong with it, or if it links to another file.
    pub fn parse(text: &str) -> Result<Self, Error> {
        parse("level.ron", text)
    }
}
