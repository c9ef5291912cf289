//! Tests of the public API, which use the library as a game does and never run the program.
//!
//! Each of `import`, `inspector`, `live`, `project` and `watch` tests what the Cargo feature of that name
//! adds. Every other module must run with no features, so it builds its scripts and levels in Rust
//! rather than reading them.

mod bad_scripts;
mod batching;
mod behaviors;
mod budgets;
// These two play for hours of game time, so they run once, in the optimized build.
#[cfg(feature = "cli")]
mod controllers;
#[cfg(feature = "cli")]
mod walkers;

mod composition;
mod docs;
mod followers;
mod frozen;
mod groups;
#[cfg(feature = "import")]
mod import;
#[cfg(feature = "inspector")]
mod inspector;
mod introspection;
mod level_units;
#[cfg(feature = "live")]
mod live;
mod long_searches;
mod memory;
mod memory_tables;
mod notes;
mod portable_math;
#[cfg(feature = "project")]
mod project;
mod reload;
mod routes;
mod runtime;
mod saved_minds;
mod sequences;
mod snapshots;
mod think_rate;
mod threads;
mod tiles;
mod vocabulary;
#[cfg(feature = "watch")]
mod watch;
