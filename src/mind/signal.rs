//! A noise or a message, with the enemies that it reached.

use std::sync::Arc;

use crate::api::{BodyId, Noise};

/// Something that one body has let others know.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Signal {
    /// The body that made the noise or sent the message, if any did.
    pub sender: Option<BodyId>,
    /// Whether it is a noise or a message.
    pub kind: SignalKind,
    /// The enemies that it reached, and whose scripts listen for it, in order of id.
    pub heard_by: Vec<BodyId>,
    /// Whether a script made it. Its hearers then handle it on the next tick, and not on this one.
    pub is_from_script: bool,
}

/// What a [`Signal`] is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SignalKind {
    /// A noise, in meters with y up.
    Noise(Noise),
    /// The message with this name.
    Message(Arc<str>),
}
