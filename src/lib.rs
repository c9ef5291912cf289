//! Game enemies scripted in hot-reloaded Lua, on fast native primitives.
//!
//! The game owns the world. Each tick it hands the [`Runtime`] a [`Frame`] of bodies, and gets back
//! an [`Intent`] for each enemy, which it applies to its own physics.
//!
#![doc = include_str!("../docs/embedding.md")]
// A build with some features off leaves unused what only those features call.
#![cfg_attr(not(all(feature = "cli", feature = "workbench")), allow(dead_code, unused_imports))]

#[cfg(doctest)]
#[doc = include_str!("../docs/routes.md")]
struct Routes;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "inspector")]
pub mod inspector;
#[cfg(feature = "lab")]
mod lab;
mod model;
pub mod nav;
#[cfg(feature = "project")]
mod project;
#[cfg(feature = "sandbox")]
mod replay;
mod runtime;
#[cfg(feature = "sandbox")]
mod sandbox;
mod script;
mod space;
pub mod steer;
#[cfg(feature = "workbench")]
mod workbench;

pub use glam::Vec2;
pub use model::{
    Action, ActionId, ActionStatus, Area, Body, BodyId, Bounds, Call, Diagnostic, Event, Footing,
    Frame, Game, HandLink, Hazard, Intent, Kind, Ladder, Level, Limits, Mark, Node, Noise, Param,
    ParamKind, ParamValue, Platform, Polygon, Portal, Score, Scripts, Severity, Slope, Spawn,
    SpawnRequest, Table, Value, View, Vocabulary, Wall, WallId,
};
#[cfg(feature = "watch")]
pub use project::ScriptWatcher;
pub use runtime::{ActionView, Config, Decisions, Error, MindView, Reload, Runtime, Snapshot};
pub use script::lua_definitions;

/// What this package's own program, macros, benchmarks and fuzzer need. It is no part of the API, and may change.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "project")]
    pub use include_dir;

    #[cfg(feature = "cli")]
    pub use crate::cli::main;
    #[cfg(feature = "lab")]
    pub use crate::lab::{GridMap, Rig};
    #[cfg(feature = "project")]
    pub use crate::project::embedded_scripts;
    pub use crate::script::lua_reference;
    #[cfg(feature = "workbench")]
    pub use crate::workbench::WindowRig;
}
