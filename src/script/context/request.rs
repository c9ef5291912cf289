//! What a script asks of things that enemies share. The runtime grants requests after the tick, in
//! order of enemy id.

use std::sync::Arc;

use glam::Vec2;

use crate::{
    api::{ActionId, BodyId, Event, Noise, ParamValue, SpawnRequest, Value},
    luau::SourceLine,
    nav::PathRequest,
};

/// The line of a script that made a request, which is blamed if the request cannot be granted.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CallSite(pub(in crate::script) Option<SourceLine>);

/// The enemies that a message or a new value of a param is for.
#[derive(Debug)]
pub(crate) enum Audience {
    One(BodyId),
    /// All the enemies that have this tag, or are in the group of this name.
    Tagged(Arc<str>),
    /// The group of the enemy that asks.
    Group,
}

#[derive(Debug)]
pub(crate) enum Request {
    /// Delivers a message on the next tick.
    Send(CallSite, Audience, Event),
    Noise(Noise),
    /// Writes a value on the group's blackboard, under a name.
    Share(CallSite, Arc<str>, Value),
    /// Asks for a token. Holds the token's name, and how many tokens of that name the group has.
    Token(Arc<str>, u32),
    /// Gives back the token of this name.
    DropToken(Arc<str>),
    /// Asks for a slot in a ring. Holds the body at the ring's center, the number of slots, and the
    /// enemy's offset from that body.
    Slot(BodyId, u32, Vec2),
    /// Sets the param of this name.
    SetParam(CallSite, Audience, Arc<str>, ParamValue),
    Spawn(CallSite, SpawnRequest),
    /// Tells the game to stop an action.
    Cancel(ActionId),
    /// Asks for a search on the grid.
    Path(PathRequest),
}
