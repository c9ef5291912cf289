//! A read-only view of one enemy's mind, for inspectors, debug overlays and tests.

use std::collections::BTreeMap;

use glam::Vec2;

use crate::{
    api::{ActionId, ActionStatus, BodyId, Decisions, Intent, Param, ParamValue, Value},
    diagnostic::Diagnostic,
    mind::{DebugCapture, GroupState, Groups, Mark, Mind, MindExtras, PlaceScore, Score},
    script::Program,
};

/// An action that an enemy waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionView<'a> {
    /// The id that the game reports the action by.
    pub id: ActionId,
    /// The action's name in the vocabulary.
    pub name: &'a str,
    /// How long the action has been running.
    pub seconds: f64,
    /// Whether the action has run for twice as long as the vocabulary says, and a second more.
    pub is_overdue: bool,
}

/// One enemy's mind, as the last tick left it.
#[derive(Clone, Copy)]
pub struct MindView<'a> {
    pub(super) id: BodyId,
    pub(super) mind: &'a Mind,
    pub(super) program: &'a Program,
    pub(super) decisions: &'a Decisions,
    /// The enemy's debug data, if it is watched.
    pub(super) watched: &'a BTreeMap<BodyId, DebugCapture>,
    pub(super) groups: &'a Groups,
    /// The conversion from meters to the game's units.
    #[cfg(feature = "inspector")]
    pub(crate) to_game_units: crate::api::UnitScale,
    /// The units that the inspector converts the intent to.
    #[cfg(feature = "inspector")]
    pub(crate) shown_in: crate::api::Units,
}

impl<'a> MindView<'a> {
    fn capture(&self) -> Option<&'a DebugCapture> {
        self.watched.get(&self.id)
    }

    /// Returns the name of the enemy's behavior.
    pub fn behavior(&self) -> &'a str {
        &self.program.schema.layout.behavior
    }

    /// Returns the path of the enemy's script within the scripts folder.
    pub fn script(&self) -> &'a str {
        self.program.path()
    }

    /// Returns the state that ran last, or that will run first.
    pub fn state(&self) -> &'a str {
        &self.program.schema.layout.states[self.mind.state as usize]
    }

    /// Returns the index of that state among the [`states`](Self::states).
    pub fn state_index(&self) -> usize {
        self.mind.state as usize
    }

    /// Returns every state of the enemy's behavior, in order of name.
    pub fn states(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.program.schema.layout.states.iter().map(String::as_str)
    }

    /// Returns the state that the enemy enters on the next tick, if it asked for one.
    pub fn next_state(&self) -> Option<&'a str> {
        Some(&self.program.schema.layout.states[self.mind.next_state? as usize])
    }

    /// Returns the seconds that the enemy has spent in its state.
    pub fn state_time(&self) -> f64 {
        self.mind.state_time
    }

    /// Returns the seconds since the enemy's first tick.
    pub fn time(&self) -> f64 {
        self.mind.time
    }

    /// Returns how many times a second the enemy thinks, or `None` if it thinks in every tick.
    pub fn think_rate(&self) -> Option<f32> {
        self.mind.think_rate(&self.program.schema)
    }

    /// Returns whether the script has put the enemy to sleep.
    pub fn is_asleep(&self) -> bool {
        self.mind.is_asleep()
    }

    /// Returns whether the enemy's script ran in the last tick. One that is asleep or between thoughts has an intent all the
    /// same.
    pub fn has_just_thought(&self) -> bool {
        self.intent().is_some() && !self.mind.skipped_last_tick()
    }

    /// Returns each slot of the enemy's memory, in order of name.
    pub fn memory(&self) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        self.program.schema.layout.slot_names().zip(&self.mind.memory)
    }

    /// Returns one slot of the enemy's memory.
    pub fn memory_slot(&self, name: &str) -> Option<&'a Value> {
        Some(&self.mind.memory[self.program.schema.layout.slot_index(name.as_bytes())?])
    }

    /// Returns each param with the value that the script sees, in the script's order.
    pub fn params(&self) -> impl Iterator<Item = (&'a Param, &'a ParamValue)> + use<'a> {
        let mind = self.mind;
        self.program.schema.params.iter().map(move |param| (param, mind.param(param)))
    }

    /// Returns the value that the script sees for one param.
    pub fn param(&self, name: &str) -> Option<&'a ParamValue> {
        Some(self.mind.param(self.program.schema.param(name)?))
    }

    /// Returns what the enemy decided in the last tick.
    pub fn intent(&self) -> Option<&'a Intent> {
        self.decisions.intent(self.id)
    }

    /// Returns the fault that parked the enemy, if it is parked. A parked enemy runs again when its script reloads, or
    /// on a restart.
    pub fn fault(&self) -> Option<&'a Diagnostic> {
        self.mind.fault.as_deref()
    }

    /// Returns the debug shapes of the enemy's last thought, in meters with y up. There are none unless the enemy was
    /// [watched](super::Runtime::watch).
    pub fn marks(&self) -> &'a [Mark] {
        self.capture().map_or(&[], |capture| &capture.marks)
    }

    /// Returns whether this param has been set on the enemy, and so follows neither the default nor a preset.
    pub fn is_set(&self, name: &str) -> bool {
        self.program.schema.param(name).and_then(|param| self.mind.param_override(param)).is_some()
    }

    fn extras(&self) -> Option<&'a MindExtras> {
        self.mind.extras.as_deref()
    }

    /// If the enemy's state is a sequence, returns the step that it is at, counted from 1, and the number of steps.
    pub fn step(&self) -> Option<(u32, u32)> {
        let steps = self.program.schema.sequences[self.mind.state as usize]?.steps;
        let index = self.extras().map_or(0, |extras| extras.sequence.step);
        Some((index.min(steps - 1) + 1, steps))
    }

    /// Returns the name of that step, if the script has given it one.
    pub fn step_name(&self) -> Option<&'a str> {
        let step = self.extras().map_or(0, |extras| extras.sequence.step);
        self.program.schema.layout.step_name(self.mind.state, step).map(|name| &**name)
    }

    /// Returns the parents of the enemy's state, outermost first.
    pub fn parents(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.program.schema.parents[self.mind.state as usize].iter().map(|parent| &**parent)
    }

    /// Returns the body that spawned or fired this one, if any.
    pub fn owner(&self) -> Option<BodyId> {
        self.mind.owner
    }

    /// Returns whether the enemy's script has a handler for `event`, or may wait for it. A game can skip the work of
    /// finding and sending an event that no script hears.
    pub fn hears(&self, event: &str) -> bool {
        let schema = &self.program.schema;
        schema.handled_events.iter().any(|name| name == event)
            || schema.awaited_events.iter().any(|name| **name == *event)
    }

    /// Returns the actions that the enemy has started, and that the game has not ended.
    pub fn actions(&self) -> impl Iterator<Item = ActionView<'a>> + use<'a> {
        let body = self.id;
        let now = self.mind.time;
        let vocabulary = &self.program.schema.vocabulary;
        let actions = self.extras().into_iter().flat_map(|extras| &extras.actions.active);
        actions.filter(|action| action.status == ActionStatus::Running).map(move |action| {
            let seconds = now - action.since;
            let expected =
                vocabulary.action(&action.name).map_or(0.0, |definition| definition.seconds);
            // A script may have stretched an attack's phases.
            let grace =
                if vocabulary.attacks().attack(&action.name).is_some() { 10.0 } else { 1.0 };
            ActionView {
                id: ActionId { body, serial: action.serial },
                name: &action.name,
                seconds,
                is_overdue: seconds > 2.0 * f64::from(expected) + grace,
            }
        })
    }

    /// Returns each timer that is running, with the seconds that it has left.
    pub fn timers(&self) -> impl Iterator<Item = (&'a str, f64)> + use<'a> {
        let now = self.mind.time;
        let timers = self.extras().into_iter().flat_map(|extras| &extras.timers.ends);
        timers.map(move |(name, end)| (&**name, end - now)).filter(|(_, left)| *left > 0.0)
    }

    /// Returns each option of the script's last `choose`, with its score and whether it won. There are none unless the
    /// enemy was watched.
    pub fn options(&self) -> impl Iterator<Item = (&'a str, f32, bool)> + use<'a> {
        self.capture()
            .into_iter()
            .flat_map(|capture| &capture.options)
            .map(|(name, score, won)| (&**name, *score, *won))
    }

    /// Returns the values that the script passed to `watch` in the last tick. There are none unless the enemy was
    /// watched.
    pub fn watch_values(&self) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        self.capture()
            .into_iter()
            .flat_map(|capture| &capture.watch_values)
            .map(|(name, value)| (name.as_str(), value))
    }

    /// Returns the value that the script last passed to `measure` under each name.
    pub fn measures(&self) -> impl Iterator<Item = (&'a str, f32)> + use<'a> {
        self.extras()
            .into_iter()
            .flat_map(|extras| &extras.measures)
            .map(|(name, value)| (&**name, *value))
    }

    /// Returns where the enemy last saw or heard something, in meters with y up.
    pub fn last_known(&self) -> Option<Vec2> {
        self.extras()?.senses.last_known
    }

    /// Returns the name of the enemy's group.
    pub fn group(&self) -> &'a str {
        self.mind.group(&self.program.schema)
    }

    fn group_state(&self) -> Option<&'a GroupState> {
        self.groups.get(self.group())
    }

    /// Returns the blackboard of the enemy's group, in order of name.
    pub fn blackboard(&self) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        self.group_state()
            .into_iter()
            .flat_map(|group| &group.blackboard)
            .map(|(name, value)| (&**name, value))
    }

    /// Returns the names of the tokens that the enemy holds.
    pub fn tokens(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let id = self.id;
        let all_tokens = self.group_state().into_iter().flat_map(|group| &group.tokens);
        all_tokens
            .filter(move |(_, tokens)| tokens.holders.iter().any(|(holder, _)| *holder == id))
            .map(|(name, _)| &**name)
    }

    /// Returns the name of the node that the enemy last chose, or `None` if no node stood out.
    pub fn goal(&self) -> Option<&'a str> {
        self.mind.nav_state.as_ref()?.goal.as_deref()
    }

    /// Returns each node's score from when the enemy last chose one. There are none unless the enemy was watched.
    pub fn scores(&self) -> &'a [Score] {
        self.capture().map_or(&[], |capture| &capture.scores)
    }

    /// Returns each place of the enemy's last `find_place`, by descending score. The first that is not ruled out is the
    /// one that it chose. There are none unless the enemy was watched.
    pub fn places(&self) -> &'a [PlaceScore] {
        self.capture().map_or(&[], |capture| &capture.places)
    }
}
