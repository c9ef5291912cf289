//! What a script asks of things that others share. It is settled after the tick, in order of id.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec2;

use super::{FootingFlaw, Remark, vm::Place};
use crate::{
    api::{ActionId, BodyId, Event, Noise, Param, ParamValue, SpawnRequest, Value},
    diagnostic::Diagnostic,
    mind::{Groups, MindExtras},
    nav::{NavCache, PathRequest},
};

/// The line that asked, to blame if it cannot be granted.
#[derive(Debug, PartialEq)]
pub(crate) struct CallSite(pub(super) Option<Place>);

#[derive(Debug)]
pub(crate) enum Audience {
    One(BodyId),
    Tagged(Arc<str>),
    /// The asker's group.
    Group,
}

#[derive(Debug)]
pub(crate) enum Request {
    Send(CallSite, Audience, Event),
    Noise(Noise),
    Share(CallSite, Arc<str>, Value),
    /// One of so many of this name.
    Token(Arc<str>, u32),
    DropToken(Arc<str>),
    /// One of so many around a target, from this far off it.
    Slot(BodyId, u32, Vec2),
    SetParam(CallSite, Audience, Arc<str>, ParamValue),
    Spawn(CallSite, SpawnRequest),
    Cancel(ActionId),
    Path(PathRequest),
}

/// What all the calls of a tick can read besides the frame.
#[derive(Default)]
pub(crate) struct SharedState {
    pub groups: Groups,
    /// The params of each behavior that has loaded.
    pub params: Arc<BTreeMap<String, Vec<Param>>>,
    /// The highest count of actions among minds that are gone, so that an id is not used twice.
    pub retired: u32,
    /// The bodies whose footing has been wrong for a while. It leads to notes, and decides nothing.
    pub misfooted: BTreeMap<BodyId, FootingFlaw>,
}

/// What one thread works with. No result depends on what is in it.
#[derive(Default)]
pub(crate) struct WorkerScratch {
    pub nav_cache: NavCache,
    /// Present while a step of a sequence runs.
    pub(super) step: Option<Step>,
    /// For the next call that changes its agenda, to spare an allocation.
    pub(super) spare: Option<Box<MindExtras>>,
    /// Each action that this tick of one enemy has asked for, by serial, with its first arguments.
    pub(super) acts: Vec<(u32, Vec<Value>)>,
}

/// What the calls of one batch of enemies leave behind, in order of id.
#[derive(Default)]
pub(crate) struct BatchOutput {
    /// With who asked.
    pub requests: Vec<(BodyId, Request)>,
    /// Printed lines and faults.
    pub lines: Vec<Diagnostic>,
    /// With the first enemy that each is true of.
    pub remarks: Vec<RemarkAt>,
    /// How many calls were stopped at a limit, by behavior and state.
    pub overruns: BTreeMap<(u32, u32), u32>,
}

pub(crate) struct RemarkAt {
    pub enemy: BodyId,
    pub behavior: u32,
    pub site: CallSite,
    pub remark: Remark,
}

impl RemarkAt {
    /// Adds it, unless the same has been said of its line.
    pub(super) fn add_to(self, remarks: &mut Vec<Self>) {
        let is_alike =
            |other: &Self| other.site == self.site && other.remark.topic() == self.remark.topic();
        if !remarks.iter().any(is_alike) {
            remarks.push(self);
        }
    }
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
