//! The mind: everything that one enemy keeps from one tick to the next.

use std::sync::Arc;

use rand_pcg::{Pcg32, rand_core::Rng};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{GridPath, MindExtras, MindLayout, NavState, RecentNearest, Schema, ThinkSchedule};
use crate::{
    api::{BodyId, Limits, Param, ParamValue, Value},
    diagnostic::Diagnostic,
    prefetch::prefetch,
};

/// The fields of a mind that a call changes before the call is known to succeed. The caller saves
/// them first, and puts them back if the call fails.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clocks {
    state: u32,
    next: Option<u32>,
    started: bool,
    time: f64,
    state_time: f64,
}

/// Everything about an enemy that lasts from one tick to the next. States and memory slots are
/// indices into its behavior's [`MindLayout`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mind {
    /// The index of the mind's behavior among those that the runtime has loaded.
    pub behavior: u32,
    /// The state that ran last or, in a fresh mind, the state that will run first.
    pub state: u32,
    /// The state to enter on the next tick.
    #[serde(rename = "next")]
    pub next_state: Option<u32>,
    /// Whether the mind has had a tick. Its clocks stay at zero during the first.
    #[serde(rename = "started")]
    pub has_started: bool,
    /// The mind's own clock: the seconds since its first tick, scaled by its body's `time_scale`.
    pub time: f64,
    /// The seconds since the mind entered its state.
    pub state_time: f64,
    /// The source of the script's random numbers.
    pub random: Pcg32,
    pub nearest: RecentNearest,
    /// The value of each memory slot.
    pub memory: Box<[Value]>,
    /// Present once the script has used nodes or routes.
    #[serde(default, rename = "travel")]
    pub nav_state: Option<Box<NavState>>,
    /// Present once the script has used timers, actions, senses or the like.
    #[serde(default, rename = "agenda")]
    pub extras: Option<Box<MindExtras>>,
    /// Present while the mind has a think rate or is asleep.
    #[serde(default, rename = "pace")]
    pub schedule: Option<Box<ThinkSchedule>>,
    /// The params that have been set from outside the script, in order of name. A value that the
    /// script no longer accepts stays here unused, so that a slip in an edit does not lose it.
    pub overrides: Vec<(Arc<str>, ParamValue)>,
    /// The error that parked the enemy, if it is parked.
    pub fault: Option<Box<Diagnostic>>,
    /// The body that spawned or fired this one. Like the params, it is set from outside and is not hashed.
    #[serde(default)]
    pub owner: Option<BodyId>,
}

impl Mind {
    /// Makes a fresh mind, whose random numbers depend only on `seed` and `id`.
    pub fn new(behavior: u32, schema: &Schema, id: BodyId, seed: u64) -> Self {
        Self {
            behavior,
            state: schema.start_state as u32,
            next_state: None,
            has_started: false,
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
            owner: None,
        }
    }

    /// Moves the clocks on by `dt` seconds. Returns whether this is the mind's first tick, in which
    /// the clocks do not move.
    #[inline]
    pub fn advance(&mut self, dt: f32) -> bool {
        let is_first = !std::mem::replace(&mut self.has_started, true);
        if !is_first {
            self.time += f64::from(dt);
            self.state_time += f64::from(dt);
        }
        is_first
    }

    #[inline]
    pub fn clocks(&self) -> Clocks {
        Clocks {
            state: self.state,
            next: self.next_state,
            started: self.has_started,
            time: self.time,
            state_time: self.state_time,
        }
    }

    pub fn set_clocks(&mut self, clocks: Clocks) {
        self.state = clocks.state;
        self.next_state = clocks.next;
        self.has_started = clocks.started;
        self.time = clocks.time;
        self.state_time = clocks.state_time;
    }

    /// Returns the value that has been set from outside for `param`, if the param accepts that
    /// value.
    pub fn param_override(&self, param: &Param) -> Option<&ParamValue> {
        let (_, value) = self.overrides.iter().find(|(name, _)| *name == param.name)?;
        param.validation_error(value).is_none().then_some(value)
    }

    /// Returns the value that the script sees for `param`: the one set from outside, or else the
    /// chosen preset's, or else the default.
    pub fn param<'a>(&'a self, param: &'a Param) -> &'a ParamValue {
        let is_chosen = |preset: &ParamValue| {
            self.overrides
                .iter()
                .any(|(name, value)| &**name == Param::PRESET_NAME && value == preset)
        };
        let from_preset =
            || param.presets.iter().find(|(preset, _)| is_chosen(preset)).map(|(_, value)| value);
        self.param_override(param).or_else(from_preset).unwrap_or(&param.default)
    }

    /// Returns the enemy's top-down or flying route, if it has ever had one.
    #[inline]
    pub fn grid_path(&self) -> Option<&GridPath> {
        self.nav_state.as_ref()?.grid_path.as_ref()
    }

    /// Starts loading the boxes that the mind's next call is likely to read.
    #[inline(always)]
    pub fn prefetch_parts(&self) {
        if let Some(nav_state) = &self.nav_state {
            prefetch(&nav_state.grid_path);
        }
        if let Some(extras) = &self.extras {
            prefetch(&**extras);
        }
    }

    /// Returns that route, which the first use makes.
    pub fn grid_path_mut(&mut self) -> &mut GridPath {
        self.nav_state.get_or_insert_default().grid_path.get_or_insert_default()
    }

    /// Returns whether the game has said that the enemy's body is meant to overlap others.
    pub fn overlaps(&self) -> bool {
        self.grid_path().is_some_and(|path| path.overlaps)
    }

    pub fn set_overlaps(&mut self, overlaps: bool) {
        if self.overlaps() != overlaps {
            self.grid_path_mut().overlaps = overlaps;
        }
    }

    /// Returns the name of the enemy's group.
    pub fn group<'a>(&'a self, schema: &'a Schema) -> &'a Arc<str> {
        self.extras.as_ref().and_then(|extras| extras.group.as_ref()).unwrap_or(&schema.group)
    }

    /// Returns whether a script with this layout could have produced this mind. A mind from a
    /// snapshot must pass this check before it runs.
    pub fn is_valid_for(&self, layout: &MindLayout, limits: &Limits) -> bool {
        [self.state, self.next_state.unwrap_or(0)]
            .iter()
            .all(|state| (*state as usize) < layout.states.len())
            && [self.time, self.state_time].iter().all(|time| (0.0..f64::MAX).contains(time))
            && self.overrides.is_sorted_by(|a, b| a.0 < b.0)
            && self.nav_state.as_ref().is_none_or(|nav_state| nav_state.is_finite())
            && self.extras.as_ref().is_none_or(|extras| extras.is_finite())
            && self.schedule.as_ref().is_none_or(|schedule| schedule.is_finite())
            && self.memory.len() == layout.slots.len()
            && self.memory.iter().all(|value| value.is_storable(limits.memory_depth))
            && self.memory.iter().map(Value::size).sum::<usize>() <= limits.memory_values
    }

    /// Passes all that affects the mind's decisions, apart from its params, to `write` as bytes for
    /// a hash. States and memory slots go by name, and not by index.
    pub fn digest(&self, layout: &MindLayout, write: &mut impl FnMut(&[u8])) {
        for state in [Some(self.state), self.next_state] {
            write(state.map_or(b"", |state| layout.states[state as usize].as_bytes()));
            write(&[0]);
        }
        write(&[self.has_started.into(), self.fault.is_some().into()]);
        write(&self.time.to_le_bytes());
        write(&self.state_time.to_le_bytes());
        write(&self.random.clone().next_u64().to_le_bytes());

        self.nearest.digest(write);
        if let Some(nav_state) = &self.nav_state {
            nav_state.digest(write);
        }
        if let Some(extras) = &self.extras {
            write(&postcard::to_stdvec(extras).unwrap_or_default());
        }
        if let Some(schedule) = &self.schedule {
            schedule.digest(write);
        }

        for ((name, _), value) in layout.slots.iter().zip(&self.memory) {
            write(name.as_bytes());
            value.digest(write);
        }
    }

    /// Sets a param from outside the script. A change of value ends any sleep.
    pub fn set_override(&mut self, name: &Arc<str>, value: ParamValue) {
        match self.overrides.binary_search_by(|(existing, _)| existing.cmp(name)) {
            Ok(index) if self.overrides[index].1 == value => return,
            Ok(index) => self.overrides[index].1 = value,
            Err(index) => self.overrides.insert(index, (name.clone(), value)),
        }
        self.end_sleep();
    }
}
