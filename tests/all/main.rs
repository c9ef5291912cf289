//! Tests of the public API and of the real program.
#![allow(clippy::unwrap_used)]

mod bad_scripts;
mod brawl;
mod budgets;
mod cli;
mod docs;
mod files;
mod frozen;
mod game;
mod host;
mod import;
mod layers;
mod memory;
mod nav;
mod new;
mod notes;
mod outputs;
mod pace;
mod packs;
mod program;
mod reload;
mod replay;
mod routes;
mod runtime;
mod sandbox;
mod saves;
mod sequences;
mod tables;
mod threads;
mod time;
mod trials;
mod watch;
