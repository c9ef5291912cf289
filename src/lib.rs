//! Game enemies scripted in hot-reloaded Lua, on fast native primitives.
//!
//! The game owns the world. Each tick it hands the [`Runtime`] a [`Frame`] of bodies, and gets back
//! an [`Intent`] for each enemy, which it applies to its own physics.
//!
#![doc = include_str!("../docs/embedding.md")]

#[cfg(doctest)]
#[doc = include_str!("../docs/routes.md")]
struct Routes;

#[cfg(doctest)]
#[doc = include_str!("../docs/performing-fights.md")]
struct PerformingFights;

// Test fixtures that the program shares name the library as a game would.
#[cfg(test)]
extern crate self as lurcher;

mod api;
mod body_id;
pub mod diagnostic;
#[cfg(feature = "inspector")]
pub mod inspector;
pub mod introspect;
mod level;
#[cfg(feature = "live")]
pub mod live;
mod luau;
pub mod math;
mod mind;
mod movement;
pub mod nav;
mod prefetch;
#[cfg(feature = "project")]
pub mod project;
pub mod record;
mod runtime;
mod script;
mod space;
pub mod steer;

pub use api::{
    Action, ActionId, ActionStatus, Attack, AttackPhase, AttackShape, AttackStage, Attacks, Body,
    BodyId, Call, Dash, Decisions, Event, Footing, Frame, Game, Gun, Hits, Intent, Kind, Limits,
    LinkKind, LinkUnderWay, Movement, Noise, Param, ParamKind, ParamValue, PlatformState,
    Projectile, ProjectileKind, Scripts, Shot, SightCone, SpawnRequest, Table, Telegraph, Units,
    Value, Vocabulary, WallJump, Zone,
};
pub use diagnostic::{Diagnostic, Severity};
pub use glam::Vec2;
pub use level::{
    Area, Bounds, HandLink, Hazard, Ladder, Level, MovingPlatform, Node, PatrolPath, Platform,
    Polygon, Portal, Slope, Spawn, Tile, TileGrid, View, Wall, WallId,
};
pub use mind::{Mark, PlaceScore, Score};
#[cfg(feature = "watch")]
pub use project::ScriptWatcher;
pub use record::{SavedMind, Snapshot};
pub use runtime::{
    ActionView, BehaviorTime, Config, Error, Executor, MindView, Reload, Runtime, StateCalls,
    Statistics,
};
pub use script::{lua_definitions, lua_reference};
