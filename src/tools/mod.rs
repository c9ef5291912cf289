//! The `lurcher` program.

pub(crate) mod analysis;
pub(crate) mod cli;
mod import_setup;
mod replay;
mod sandbox;
mod scenario;
mod session;
#[cfg(feature = "workbench")]
pub(crate) mod workbench;
