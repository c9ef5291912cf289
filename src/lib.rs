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

mod api;
mod body_id;
mod diagnostic;
#[cfg(feature = "inspector")]
pub mod inspector;
mod level;
mod mind;
mod movement;
pub mod nav;
#[cfg(feature = "project")]
mod project;
mod record;
mod runtime;
mod script;
mod space;
pub mod steer;
#[cfg(feature = "cli")]
mod tools;

pub use api::{
    Action, ActionId, ActionStatus, Body, BodyId, Call, Event, Footing, Frame, Game, Intent, Kind,
    Limits, Noise, Param, ParamKind, ParamValue, Scripts, SpawnRequest, Table, Value, Vocabulary,
};
pub use diagnostic::{Diagnostic, Severity};
pub use glam::Vec2;
pub use level::{
    Area, Bounds, HandLink, Hazard, Ladder, Level, Node, Platform, Polygon, Portal, Slope, Spawn,
    View, Wall, WallId,
};
pub use mind::{Mark, Score};
#[cfg(feature = "watch")]
pub use project::ScriptWatcher;
pub use runtime::{ActionView, Config, Decisions, Error, MindView, Reload, Runtime, Snapshot};
pub use script::lua_definitions;

/// What this package's own program, macros, benchmarks and fuzzer need. It is no part of the API, and may change.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "project")]
    pub use include_dir;

    #[cfg(feature = "project")]
    pub use crate::project::embedded_scripts;
    pub use crate::script::lua_reference;
    #[cfg(feature = "lab")]
    pub use crate::tools::analysis::{GridMap, Rig};
    #[cfg(feature = "cli")]
    pub use crate::tools::cli::main;
    #[cfg(feature = "workbench")]
    pub use crate::tools::workbench::WindowRig;
}
