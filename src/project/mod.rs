//! Reads, watches and edits the files of a project: scripts, vocabularies and levels.
//!
//! A game needs only [`Scripts::read`](crate::Scripts::read), [`Level::read`](crate::Level::read) and
//! [`include_scripts`](crate::include_scripts). This module is the layer under those, for editors and other
//! tools that must keep a file's text, point at its lines, or change it without losing its comments.
//!
//! - A [`Location`] names a file or a folder, which may be on disk, built into Lurcher, or only in memory.
//! - A [`Document`] is one RON file: its text, and either the value in it or diagnostics with line numbers.
//!   Implement [`Format`] to read a kind of file of your own in the same way.
//! - A [`Patch`] changes one value in RON text, and leaves the rest of the text alone.
//! - [`spelling`] finds a file whose path was written with other slashes or in another letter case.
//! - With the feature `watch`, a `Watch` reads files again whenever they change.
//! - With the feature `import`, the module `import` reads LDtk and Tiled maps.
//!
//! ```
//! use lurcher::{Level, project::{Document, Location, Patch}};
//!
//! let text = "(version: 2, view: Platformer, gravity: 30) // The moon comes later.";
//! let text = Patch::Set("gravity".into(), "20".into()).apply(text).unwrap();
//! assert!(text.ends_with("// The moon comes later."));
//!
//! let document = Document::<Level>::from_text(Location::disk("cave.ron"), text.into());
//! assert!(document.problems().is_empty());
//! assert_eq!(document.parsed.unwrap().gravity, 20.0);
//! ```

// How the files fit together: `location` and `spelling` find and read files. `outline` finds a value in RON
// text, which `patch` uses to edit the value and `document` to give an error its line. `ron_errors` rewords the
// parser's errors. `level_file` makes a level a kind of document, and calls `import`, which lists the files that
// it reads in `linked_files`. `reading` and `watch` are the functions that games call.

mod document;
#[cfg(feature = "import")]
pub mod import;
mod level_file;
mod linked_files;
mod location;
mod outline;
mod patch;
mod reading;
mod ron_errors;
pub mod spelling;
#[cfg(feature = "watch")]
mod watch;

pub use document::{Document, Format, parse};
/// The crate that [`include_scripts`](crate::include_scripts) compiles a folder in with.
pub use include_dir;
pub use level_file::is_level;
pub use linked_files::LinkedFiles;
pub use location::{InMemoryText, Location, built_in_files, is_ron, is_script};
pub use patch::{Patch, scale_numbers};
pub use reading::embedded_scripts;
/// The error that [`parse`] returns.
#[doc(no_inline)]
pub use ron::error::SpannedError;
#[cfg(feature = "watch")]
pub use watch::{ScriptWatcher, Watch, WatchedFolder};

pub use crate::{
    api::deserialize_literal,
    level::{ImportRole, LevelSource},
};
