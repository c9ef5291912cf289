//! A project's files: scripts, scenarios and levels, on disk or built in.

mod document;
#[cfg(feature = "import")]
pub mod import;
mod locate;
mod location;
mod patch;
mod reading;
pub mod spelling;
#[cfg(feature = "watch")]
mod watch;

pub use document::{Document, Format, LinkedFiles, is_level, parse};
/// The crate that [`include_scripts`](crate::include_scripts) compiles a folder in with.
pub use include_dir;
pub use location::{InMemory, Location, built_in_files, is_ron, is_script};
pub use patch::{Patch, scale_numbers};
pub use reading::embedded_scripts;
#[cfg(feature = "watch")]
pub use watch::ScriptWatcher;
#[cfg(feature = "watch")]
pub use watch::{Watch, WatchedFolder};

pub use crate::api::literal;
