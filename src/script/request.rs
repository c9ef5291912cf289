//! What a script asks of things that others share. It is settled after the tick, in order of id.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec2;

use super::vm::Place;
use crate::{
    model::{ActionId, BodyId, Event, Noise, Packs, Param, ParamValue, Summons, Value},
    nav::{Navigator, Wish},
};

/// The line that asked, to blame if it cannot be granted.
#[derive(Debug)]
pub(crate) struct Site(pub(super) Option<Place>);

#[derive(Debug)]
pub(crate) enum Audience {
    One(BodyId),
    Tagged(Arc<str>),
    /// The asker's group.
    Pack,
}

#[derive(Debug)]
pub(crate) enum Request {
    Send(Audience, Event),
    Noise(Noise),
    Share(Site, Arc<str>, Value),
    /// One of so many of this name.
    Token(Arc<str>, u32),
    DropToken(Arc<str>),
    /// One of so many around a target, from this far off it.
    Slot(BodyId, u32, Vec2),
    SetParam(Site, Audience, Arc<str>, ParamValue),
    Spawn(Site, Summons),
    Cancel(ActionId),
    Way(Wish),
}

/// What all the calls of a tick can reach besides the frame.
#[derive(Default)]
pub(crate) struct Shared {
    pub navigator: Navigator,
    pub packs: Packs,
    /// With who asked.
    pub requests: Vec<(BodyId, Request)>,
    /// The params of each behavior that has loaded.
    pub params: Arc<BTreeMap<String, Vec<Param>>>,
    /// The highest count of actions among minds that are gone, so that an id is not used twice.
    pub retired: u32,
    /// Present while a step of a sequence runs.
    pub(super) step: Option<Step>,
}

/// One call of one step.
pub(super) struct Step {
    /// Seconds since the sequence got there.
    pub age: f64,
    /// Whether it is to run again on the next tick.
    pub holds: bool,
    /// How many waits it has called.
    pub waits: usize,
}
