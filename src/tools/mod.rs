//! The `lurcher` program.

pub(crate) mod analysis;
#[cfg(feature = "cli")]
pub(crate) mod cli;
mod import_setup;
pub(crate) mod replay;
pub(crate) mod sandbox;
pub(crate) mod scenario;
pub(crate) mod session;
#[cfg(feature = "workbench")]
pub(crate) mod workbench;
