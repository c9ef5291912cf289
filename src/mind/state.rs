//! One enemy's state.

use std::sync::Arc;

use rand_pcg::{Pcg32, rand_core::Rng};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Layout, MindExtras, NavState, Schema, ThinkSchedule};
use crate::{
    api::{BodyId, Limits, Param, ParamValue, Value},
    diagnostic::Diagnostic,
};

/// The last few bodies that `nearest` gave, latest first. They win a tie, so that an enemy between
/// two players does not dither, even if it also asks for its nearest ally.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Incumbents")]
pub(crate) struct RecentNearest([Option<BodyId>; 3]);

impl RecentNearest {
    /// Lower for a later one, and highest for any other body.
    pub fn rank(&self, id: BodyId) -> usize {
        self.0.iter().position(|known| *known == Some(id)).unwrap_or(self.0.len())
    }

    #[inline]
    pub fn latest(&self) -> Option<BodyId> {
        self.0[0]
    }

    pub fn note(&mut self, id: BodyId) {
        let last = self.rank(id).min(self.0.len() - 1);
        self.0[..=last].rotate_right(1);
        self.0[0] = Some(id);
    }
}

/// All that a call changes before it is known to end well.
#[derive(Clone, Copy)]
pub(crate) struct Clocks(u32, Option<u32>, bool, f64, f64);

/// Everything about an enemy that lasts from one tick to the next. States and memory slots are
/// positions in its behavior's [`Layout`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mind {
    pub behavior: u32,
    /// The state that ran last, or that runs first.
    pub state: u32,
    /// The state to enter on the next tick.
    pub next: Option<u32>,
    /// Whether it has had a tick. The clocks stand at zero for the first.
    pub started: bool,
    pub time: f64,
    pub state_time: f64,
    pub random: Pcg32,
    pub nearest: RecentNearest,
    pub memory: Box<[Value]>,
    /// Present once it has used nodes or routes.
    #[serde(default)]
    #[serde(rename = "travel")]
    pub nav_state: Option<Box<NavState>>,
    /// Present once it has used timers, actions, senses or the like.
    #[serde(default)]
    #[serde(rename = "agenda")]
    pub extras: Option<Box<MindExtras>>,
    /// Present while it has a rate or sleeps.
    #[serde(default)]
    #[serde(rename = "pace")]
    pub schedule: Option<Box<ThinkSchedule>>,
    /// Params set from outside, in order of name. One that the script no longer takes stays here
    /// unused, so that a slip in an edit does not lose it.
    pub overrides: Vec<(Arc<str>, ParamValue)>,
    /// Why it is parked.
    pub fault: Option<Box<Diagnostic>>,
}

impl Mind {
    /// A fresh mind, whose random numbers depend on `seed` and `id` alone.
    pub fn new(behavior: u32, schema: &Schema, id: BodyId, seed: u64) -> Self {
        Self {
            behavior,
            state: schema.start as u32,
            next: None,
            started: false,
            time: 0.0,
            state_time: 0.0,
            random: Pcg32::new(xxh3_64_with_seed(&id.0.to_le_bytes(), seed), id.0),
            nearest: RecentNearest::default(),
            memory: schema.layout.default_memory(),
            nav_state: None,
            extras: None,
            schedule: None,
            overrides: Vec::new(),
            fault: None,
        }
    }

    /// Moves the clocks on by `dt`. Says whether this is its first tick, for which they stand still.
    #[inline]
    pub fn advance(&mut self, dt: f32) -> bool {
        let is_first = !std::mem::replace(&mut self.started, true);
        if !is_first {
            self.time += f64::from(dt);
            self.state_time += f64::from(dt);
        }
        is_first
    }

    #[inline]
    pub fn clocks(&self) -> Clocks {
        Clocks(self.state, self.next, self.started, self.time, self.state_time)
    }

    pub fn set_clocks(&mut self, clocks: Clocks) {
        Clocks(self.state, self.next, self.started, self.time, self.state_time) = clocks;
    }

    /// What has been set from outside for `param`, if the script takes it.
    pub fn setting(&self, param: &Param) -> Option<&ParamValue> {
        let set = self.overrides.iter().find(|(name, _)| *name == param.name);
        set.map(|(_, value)| value).filter(|value| param.refusal(value).is_none())
    }

    /// The value that the script sees for `param`.
    pub fn param<'a>(&'a self, param: &'a Param) -> &'a ParamValue {
        let is_chosen = |preset: &ParamValue| {
            self.overrides.iter().any(|(name, value)| &**name == Param::PRESET && value == preset)
        };
        let preset =
            || param.presets.iter().find(|(preset, _)| is_chosen(preset)).map(|(_, value)| value);
        self.setting(param).or_else(preset).unwrap_or(&param.default)
    }

    /// The name of its group.
    pub fn group<'a>(&'a self, schema: &'a Schema) -> &'a Arc<str> {
        self.extras.as_ref().and_then(|extras| extras.group.as_ref()).unwrap_or(&schema.group)
    }

    /// Whether a script with this layout could have left it so.
    pub fn fits(&self, layout: &Layout, limits: &Limits) -> bool {
        [self.state, self.next.unwrap_or(0)].iter().all(|s| (*s as usize) < layout.states.len())
            && [self.time, self.state_time].iter().all(|time| (0.0..f64::MAX).contains(time))
            && self.overrides.is_sorted_by(|a, b| a.0 < b.0)
            && self.nav_state.as_ref().is_none_or(|nav_state| nav_state.is_finite())
            && self.extras.as_ref().is_none_or(|extras| extras.is_finite())
            && self.schedule.as_ref().is_none_or(|schedule| schedule.is_finite())
            && self.memory.len() == layout.slots.len()
            && self.memory.iter().all(|value| value.is_storable(limits.memory_depth))
            && self.memory.iter().map(Value::size).sum::<usize>() <= limits.memory_values
    }

    /// Feeds `write` all that steers it but its params, by name and not by position.
    pub fn digest(&self, layout: &Layout, write: &mut impl FnMut(&[u8])) {
        for state in [Some(self.state), self.next] {
            write(state.map_or(b"", |state| layout.states[state as usize].as_bytes()));
            write(&[0]);
        }
        write(&[self.started.into(), self.fault.is_some().into()]);
        write(&self.time.to_le_bytes());
        write(&self.state_time.to_le_bytes());
        write(&self.random.clone().next_u64().to_le_bytes());
        self.nearest.0.iter().flatten().for_each(|id| write(&id.0.to_le_bytes()));
        self.nav_state.iter().for_each(|nav_state| nav_state.digest(write));
        self.extras
            .iter()
            .for_each(|extras| write(&postcard::to_stdvec(extras).unwrap_or_default()));
        self.schedule
            .iter()
            .for_each(|schedule| write(&postcard::to_stdvec(schedule).unwrap_or_default()));
        for ((name, _), value) in layout.slots.iter().zip(&self.memory) {
            write(name.as_bytes());
            value.digest(write);
        }
    }

    pub fn set_override(&mut self, name: &Arc<str>, value: ParamValue) {
        match self.overrides.binary_search_by(|(own, _)| own.cmp(name)) {
            Ok(index) if self.overrides[index].1 == value => return,
            Ok(index) => self.overrides[index].1 = value,
            Err(index) => self.overrides.insert(index, (name.clone(), value)),
        }
        self.end_sleep();
    }
}
