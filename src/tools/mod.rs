//! The `lurcher` program: the workbench, the command line, and the code that the two share.
//!
//! The program uses the library only through its public API, as any game does. Each folder imports only from the
//! folders above it in this list:
//!
//! - `scenario` reads and checks scenario files, which say what bodies stand in which level, and finds the files of
//!   a project.
//! - `replay` keeps the history of any deterministic simulation, seeks in that history, and checks that a tick plays
//!   the same way twice.
//! - `sandbox` is the built-in game. It turns a scenario into bodies, and moves them as the scripts ask.
//! - `mirror` plays the ticks of a real game on a runtime of its own.
//! - `world` is what those two have in common. It holds the timeline of either, and reads and writes recordings.
//! - `session` keeps a running sandbox up to date with its files.
//! - `attach` follows a running game.
//! - `analysis` runs checks, tests and parameter sweeps, with no window.
//! - `import_setup` writes the level and the scenario that link a project to an LDtk or Tiled map.
//! - `workbench` is the window, built with egui.
//! - `cli` parses the command line, runs a subcommand or opens the workbench, and prints the results.

pub(crate) mod analysis;
pub(crate) mod attach;
#[cfg(feature = "cli")]
pub(crate) mod cli;
mod import_setup;
pub(crate) mod mirror;
pub(crate) mod replay;
pub(crate) mod sandbox;
pub(crate) mod scenario;
pub(crate) mod session;
#[cfg(feature = "workbench")]
#[allow(clippy::disallowed_methods, reason = "what the window draws decides nothing")]
pub(crate) mod workbench;
pub(crate) mod world;
