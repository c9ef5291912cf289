//! The plain data that a game and the runtime hand to each other.

mod body;
mod decisions;
mod game;
mod intent;
mod limits;
mod param;
mod scripts;
mod table;
mod units;
mod value;
mod vocabulary;

pub use body::{Body, Footing, Frame};
pub use decisions::Decisions;
pub use game::{Action, ActionId, ActionStatus, Call, Event, Game, Noise, SpawnRequest};
pub(crate) use game::{BadRay, GameQueries};
pub use intent::Intent;
pub use limits::Limits;
pub use param::{Param, ParamKind, ParamValue};
pub use scripts::Scripts;
pub(crate) use scripts::Source;
pub use table::Table;
pub(crate) use units::Scale;
pub use value::Value;
pub(crate) use vocabulary::FunctionDef;
#[cfg(feature = "project")]
pub use vocabulary::literal;
pub use vocabulary::{ActionDef, EventDef, FieldDef, Kind, Vocabulary};

pub use crate::body_id::BodyId;
