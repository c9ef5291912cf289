//! Plain data: what a game, the runtime and the tools hand to each other.

mod body;
mod diagnostic;
mod flaw;
mod intent;
mod level;
mod limits;
mod mark;
mod mind;
mod param;
#[cfg(feature = "project")]
pub(crate) mod scenario;
mod schema;
mod scripts;
mod value;

pub use body::{Body, BodyId, Frame};
pub(crate) use diagnostic::did_you_mean;
pub use diagnostic::{Diagnostic, Severity};
pub(crate) use flaw::Flaws;
pub use intent::Intent;
pub use level::{Level, View, Wall};
pub use limits::Limits;
pub use mark::Mark;
pub(crate) use mind::{Incumbents, Mind};
pub use param::{Param, ParamKind, ParamValue};
pub(crate) use schema::{Layout, Schema};
pub use scripts::Scripts;
pub(crate) use scripts::Source;
pub use value::{Table, Value};
