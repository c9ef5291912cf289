//! The functions with which a game gets its scripts, vocabulary and levels, from disk or compiled in.

use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

use include_dir::Dir;

use super::{
    document::{Document, Format},
    location::{Location, decode, files_in, is_script, slash_separated},
    spelling::resolve_path,
};
use crate::{
    api::{Attacks, Limits, Scripts, Vocabulary},
    diagnostic::Diagnostic,
    level::{KnownUnits, Level},
    runtime::Error,
};

/// Compiles every script of a folder into the program, and returns them as [`Scripts`].
///
/// The scripts have the sandbox's vocabulary until you give your own. Cargo notices when a script changes,
/// but not when one is added: after adding one, touch the file that uses this macro.
///
/// ```
/// let vocabulary = lurcher::Vocabulary::parse(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/content/game.ron")))?;
/// let scripts = lurcher::include_scripts!("$CARGO_MANIFEST_DIR/scripts").with_vocabulary(vocabulary);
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

/// Returns the scripts in a compiled-in folder. [`include_scripts`] expands to a call of this function.
pub fn embedded_scripts(folder: &'static Dir) -> Scripts {
    let mut scripts = Scripts::new();
    scripts.vocabulary =
        Document::read(Location::built_in("scripts").vocabulary(), &Limits::default(), None).parsed;
    scripts.built_in_attacks = Some(Attacks::built_in());
    for (path, bytes) in files_in(folder) {
        let path = slash_separated(path);
        if is_script(&path) {
            scripts.insert(path, decode(bytes));
        }
    }
    scripts
}

/// Parses and validates text that comes from no file. Diagnostics call it `label`.
fn parse<T: Format + Clone>(label: &str, text: &str) -> Result<T, Error> {
    let file = Location::in_memory(label, text.trim_start_matches('\u{feff}'));
    Document::read(file, &Limits::default(), None)
        .parsed
        .map(Arc::unwrap_or_clone)
        .map_err(Error::Files)
}

impl Location {
    /// Reads the scripts in this folder, with their vocabulary and their attacks.
    ///
    /// A file that cannot be read is reported later, when the scripts are loaded.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    pub fn scripts(&self, limits: &Limits) -> Result<Scripts, Diagnostic> {
        let mut scripts = Scripts::in_folder(&self.label());
        let vocabulary = self.vocabulary();
        scripts.built_in_attacks = vocabulary.on_disk().is_none().then(Attacks::built_in);
        scripts.vocabulary = Document::read(vocabulary, limits, None).parsed;
        for path in self.list(is_script)? {
            let source = self.join(&path).read(limits.script_bytes);
            scripts.insert(path, source);
        }
        scripts.read_attacks(&self.project_attacks(), limits);
        Ok(scripts)
    }
}

impl Scripts {
    /// Reads every `.lua` and `.luau` file under `folder`, but for hidden ones.
    ///
    /// The vocabulary comes from `content/game.ron` beside the folder, or else is the sandbox's. The
    /// attacks come from `content/attacks.ron`. A file that cannot be read is reported when the scripts are loaded.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_within(folder, &Limits::default())
    }

    /// Does the same as [`read`](Self::read), for a game that has raised the limits.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    pub fn read_within(folder: impl AsRef<Path>, limits: &Limits) -> Result<Self, Error> {
        Location::disk(resolve_path(folder))
            .scripts(limits)
            .map_err(|problem| Error::Files(vec![problem]))
    }

    /// Takes the attacks from `file`, if that file is on disk. Any problems with it, such as a projectile whose
    /// script is not in this set, are reported when the scripts are loaded.
    pub fn read_attacks(&mut self, file: &Location, limits: &Limits) {
        if !file.is_on_disk() {
            return;
        }
        let document = Document::<Attacks>::read(file.clone(), limits, None);
        self.attacks = document.parsed.clone().and_then(|attacks| {
            let problems = document.locate_errors(attacks.missing_scripts(self.names()));
            if problems.is_empty() { Ok(attacks) } else { Err(problems) }
        });
    }

    /// Returns the example scripts that ship with Lurcher.
    pub fn built_in() -> Self {
        Location::built_in("scripts").scripts(&Limits::default()).unwrap_or_default()
    }
}

impl Vocabulary {
    /// Reads the text of a `game.ron`, such as one that is compiled into the game.
    ///
    /// # Errors
    /// If the file is not valid, with a diagnostic for each problem.
    pub fn parse(text: &str) -> Result<Self, Error> {
        parse("game.ron", text)
    }
}

impl Attacks {
    /// Reads the text of an `attacks.ron`, such as one that is compiled into the game.
    ///
    /// # Errors
    /// If the file is not valid, with a diagnostic for each problem.
    pub fn parse(text: &str) -> Result<Self, Error> {
        parse("attacks.ron", text)
    }

    /// Returns the attacks that ship with Lurcher.
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Attacks>> = LazyLock::new(|| {
            let file = Location::built_in("scripts").project_attacks();
            Document::read(file, &Limits::default(), None).parsed.unwrap_or_default()
        });
        BUILT_IN.clone()
    }
}

impl Level {
    /// Reads a level file, and with the feature `import`, the LDtk or Tiled file that it links to.
    ///
    /// Any notes on the linked file, such as that a name has no role, appear among the diagnostics of the
    /// runtime that is given the level.
    ///
    /// # Errors
    /// If the file is not valid, with a diagnostic for each problem.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_within(path, &Limits::default())
    }

    /// Does the same as [`read`](Self::read), for a game that has raised the limits.
    ///
    /// # Errors
    /// If the file is not valid, with a diagnostic for each problem.
    pub fn read_within(path: impl AsRef<Path>, limits: &Limits) -> Result<Self, Error> {
        let document = Document::<Self>::read(Location::disk(resolve_path(path)), limits, None);
        let notes = document.import_notes();
        let mut level = document.parsed.map(Arc::unwrap_or_clone).map_err(Error::Files)?;
        level.notes = notes;
        level.known_units = KnownUnits::Meters;
        Ok(level)
    }

    /// Reads the text of a level file, such as one that is compiled into the game.
    ///
    /// # Errors
    /// If the level is not valid, with a diagnostic for each problem, or if it links to another file.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Ok(Self { known_units: KnownUnits::Meters, ..parse("level.ron", text)? })
    }
}
