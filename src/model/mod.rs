//! Plain data: what a game, the runtime and the tools hand to each other.

mod body;
mod diagnostic;
mod flaw;
mod intent;
mod level;
mod limits;
mod mark;
mod mind;
mod node;
mod param;
#[cfg(feature = "project")]
pub(crate) mod scenario;
mod schema;
mod scripts;
mod travel;
mod value;

pub use body::{Body, BodyId, Footing, Frame};
pub(crate) use diagnostic::did_you_mean;
pub use diagnostic::{Diagnostic, Severity};
pub(crate) use flaw::Flaws;
pub use intent::Intent;
pub use level::{Hazard, Ladder, Level, Platform, Portal, Slope, Spawn, View, Wall};
pub use limits::Limits;
pub(crate) use mark::Notes;
pub use mark::{Mark, Score};
pub(crate) use mind::{Incumbents, Mind};
pub use node::{HandLink, Node};
pub use param::{Param, ParamKind, ParamValue};
pub(crate) use schema::{Layout, Schema};
pub use scripts::Scripts;
pub(crate) use scripts::Source;
pub(crate) use travel::{Hop, Travel};
pub use travel::{Link, LinkKind};
pub use value::{Table, Value};
