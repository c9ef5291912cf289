//! Plain data: what a game, the runtime and the tools hand to each other.

mod agenda;
mod body;
pub(crate) mod container;
mod diagnostic;
mod explanation;
mod flaw;
mod game;
mod intent;
mod level;
mod level_source;
mod limits;
mod mark;
mod mind;
mod node;
mod pace;
mod pack;
mod param;
mod scale;
#[cfg(feature = "project")]
pub(crate) mod scenario;
mod schema;
mod scripts;
mod table;
mod travel;
mod value;
mod vocabulary;

pub(crate) use agenda::{Agenda, Doing, Glimpse, TIME_SLACK};
pub use body::{Body, BodyId, Footing, Frame};
#[cfg(feature = "project")]
pub(crate) use diagnostic::BACKSLASH_HELP;
pub use diagnostic::{Diagnostic, Severity};
pub(crate) use diagnostic::{backslash_help, did_you_mean, nearest_name, one_of};
pub(crate) use explanation::{Explanation, RanLine, Remembered, Use};
pub(crate) use flaw::Flaws;
pub use game::{Action, ActionId, ActionStatus, Call, Event, Game, Noise, SpawnRequest};
pub(crate) use game::{BadRay, Oracle};
pub use intent::Intent;
pub use level::{
    Area, Bounds, Hazard, Ladder, Level, Platform, Polygon, Portal, Slope, Spawn, View, Wall,
    WallId,
};
pub(crate) use level::{MAX_BOUNDS, MAX_POINTS};
pub(crate) use level_source::{LevelSource, Role};
pub use limits::Limits;
pub(crate) use mark::Notes;
pub use mark::{Mark, Score};
pub(crate) use mind::{Incumbents, Mind};
pub use node::{HandLink, Node};
pub(crate) use pace::Pace;
pub(crate) use pack::{Pack, Packs};
pub use param::{Param, ParamKind, ParamValue};
pub(crate) use scale::Scale;
pub(crate) use schema::{Build, Sequence};
pub(crate) use schema::{FormerNames, Layout, Renamings, Schema, StepSignature};
pub use scripts::Scripts;
pub(crate) use scripts::Source;
pub use table::Table;
pub(crate) use travel::{Corner, Hop, Travel, Way};
pub use travel::{Link, LinkKind};
pub use value::Value;
pub(crate) use vocabulary::{FunctionWord, Unknown};
pub use vocabulary::{Kind, Vocabulary};
