//! Game enemies scripted in hot-reloaded Lua.

mod model;
mod runtime;
mod script;
mod space;
pub mod steer;

pub use glam::Vec2;
pub use model::{
    Body, BodyId, Diagnostic, Frame, Intent, Level, Limits, Mark, Param, ParamKind, ParamValue,
    Scripts, Severity, Table, Value, View, Wall,
};
pub use runtime::{Config, Decisions, Error, MindView, Runtime, Snapshot};
pub use script::{lua_definitions, lua_reference};
