//! A project's files: scripts, scenarios and levels, on disk or built in.

mod document;
#[cfg(feature = "import")]
pub(crate) mod import;
mod locate;
pub(crate) mod location;
mod patch;
mod reading;
pub(crate) mod spelling;
#[cfg(feature = "watch")]
mod watch;

pub(crate) use document::{Document, Format, LinkedFiles, is_level, parse};
pub(crate) use location::{Location, is_ron};
pub(crate) use patch::{Patch, scale_numbers};
pub use reading::embedded_scripts;
#[cfg(feature = "watch")]
pub use watch::ScriptWatcher;
#[cfg(feature = "watch")]
pub(crate) use watch::{Watch, WatchedFolder};
