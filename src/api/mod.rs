//! The plain data that a game and the runtime hand to each other.
//!
//! - Before the first tick, the game provides its `scripts`, its `vocabulary`, its `attacks` and the
//!   `limits`, and may set each `param` that a behavior declares.
//! - On each tick, the game passes in a `frame`, which lists every `body` and `event`. A body may
//!   declare its `movement`.
//! - During the tick, scripts may call back into the `game`.
//! - The tick returns its `decisions`: an `intent` for each enemy, which may start an `action`,
//!   shows a `telegraph`, and names the `link_kind` that is under way.
//!
//! A `value` carries the game's own data through all of these, and `units` converts between the
//! game's units and meters.

mod action;
mod attacks;
mod body;
mod decisions;
mod event;
mod frame;
mod game;
mod intent;
mod limits;
mod link_kind;
mod movement;
mod param;
mod scripts;
mod telegraph;
mod units;
mod value;
mod vocabulary;

pub use action::{Action, ActionId, ActionStatus, SpawnRequest};
pub use attacks::{
    Attack, AttackPhase, AttackShape, AttackStage, Attacks, Gun, Hits, Projectile, ProjectileKind,
    Shot, Zone,
};
pub use body::{Body, Footing};
pub use decisions::Decisions;
pub use event::{Event, Noise};
pub use frame::{Frame, PlatformState};
pub(crate) use game::{BadRay, GameQueries};
pub use game::{Call, Game};
pub use intent::Intent;
pub use limits::Limits;
pub use link_kind::{LinkKind, LinkUnderWay};
pub use movement::{Dash, Movement, WallJump};
pub use param::{Param, ParamKind, ParamValue};
pub use scripts::Scripts;
pub(crate) use scripts::SourceText;
pub use telegraph::{SightCone, Telegraph};
pub(crate) use units::UnitScale;
pub use value::{Table, Value};
pub(crate) use vocabulary::FunctionDef;
#[cfg(feature = "project")]
pub use vocabulary::deserialize_literal;
pub use vocabulary::{ActionDef, EventDef, FieldDef, Kind, Vocabulary};

pub use crate::body_id::BodyId;
#[cfg(feature = "live")]
pub(crate) use body::BodyFields;
pub use units::Units;
