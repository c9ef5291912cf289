//! Everything that comes into a sandbox from outside: the edits between ticks, and the input of each tick. Recordings
//! store these types, and playing them again reproduces a run.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Controls, Sandbox};
use crate::tools::scenario::Scenario;
use lurcher::{
    BodyId, Error, Event, Limits, ParamValue,
    record::{GameTick, RuntimeCommand},
};

/// An edit that is made to a sandbox between two ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum SandboxChange {
    Runtime(RuntimeCommand),
    /// Applies an edited scenario, without a restart.
    Scenario(Arc<Scenario>),
    /// Sets a body's mass, in kilograms.
    Mass(BodyId, f32),
    /// Delivers an event in the next frame.
    Send(Event),
    /// Puts a body back at its starting position.
    Reenter(BodyId),
    /// Sets a body's speed or one of its fields. With `None`, it goes back to what the files give.
    BodyValue(BodyId, String, Option<ParamValue>),
    /// Sets a number of an attack or a projectile, by a key such as `stab.damage`. `None` is as for a body.
    AttackValue(String, Option<ParamValue>),
}

impl SandboxChange {
    /// Returns whether the change only sets a value, as a slider does, so that making it twice does no harm.
    pub fn is_setting(&self) -> bool {
        matches!(
            self,
            Self::Runtime(RuntimeCommand::Param(..) | RuntimeCommand::Memory(..))
                | Self::Mass(..)
                | Self::BodyValue(..)
                | Self::AttackValue(..)
        )
    }

    /// Returns whether `other`, if it came later, would undo this change.
    pub fn is_undone_by(&self, other: &Self) -> bool {
        use RuntimeCommand::{Level, Load, Param};
        match (self, other) {
            (Self::Runtime(Load(_)), Self::Runtime(Load(_)))
            | (Self::Runtime(Level(_)), Self::Runtime(Level(_)))
            | (Self::Scenario(_), Self::Scenario(_)) => true,
            (Self::Runtime(Param(id, name, _)), Self::Runtime(Param(other_id, other_name, _))) => {
                id == other_id && name == other_name
            }
            (Self::Mass(id, _), Self::Mass(other_id, _)) => id == other_id,
            (Self::BodyValue(id, name, _), Self::BodyValue(other_id, other_name, _)) => {
                id == other_id && name == other_name
            }
            (Self::AttackValue(key, _), Self::AttackValue(other_key, _)) => key == other_key,
            _ => false,
        }
    }
}

/// Everything from outside that one tick depends on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SandboxInput {
    /// The edits that were made just before the tick.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<SandboxChange>,
    /// The keyboard's controls.
    pub controls: Controls,
    /// The tick that a game recorded, if this is a game's recording. It replaces the sandbox's own step.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "taped")]
    pub game_tick: Option<Box<GameTick>>,
}

impl SandboxInput {
    /// Returns the commands that the runtime is given before the tick: the game's first, and then the edits.
    pub fn commands(&self) -> impl Iterator<Item = &RuntimeCommand> {
        let from_game = self.game_tick.iter().flat_map(|game_tick| &game_tick.commands);
        let from_edits = self.changes.iter().filter_map(|change| match change {
            SandboxChange::Runtime(command) => Some(command),
            _ => None,
        });
        from_game.chain(from_edits)
    }

    /// Keeps only the changes, and the game's commands, for which `keep` returns `true`.
    pub fn retain(&mut self, keep: impl Fn(&SandboxChange) -> bool) {
        self.changes.retain(&keep);
        if let Some(game_tick) = &mut self.game_tick {
            game_tick.commands.retain(|command| keep(&SandboxChange::Runtime(command.clone())));
        }
    }
}

impl Sandbox {
    /// Makes a change, and keeps it for the timeline to record.
    pub fn change(&mut self, change: SandboxChange) {
        self.apply_change(&change);
        self.unrecorded_changes.push(change);
    }

    /// Returns the changes that have been made since the last call.
    pub fn take_unrecorded_changes(&mut self) -> Vec<SandboxChange> {
        std::mem::take(&mut self.unrecorded_changes)
    }

    /// Makes a change without keeping it for the timeline.
    fn apply_change(&mut self, change: &SandboxChange) {
        match change {
            SandboxChange::Runtime(command) => {
                // After an edit of the past, a command may no longer fit. It is then passed over.
                _ = self.runtime.apply_command(command);
                if matches!(
                    command,
                    RuntimeCommand::Level(_) | RuntimeCommand::Wall(..) | RuntimeCommand::Tile(..)
                ) {
                    self.world.physics = Default::default();
                }
            }
            SandboxChange::Scenario(scenario) => {
                // A scenario from a recording has not been validated yet.
                if !self.is_game_replay() && scenario.validate(&Limits::default()).0.is_empty() {
                    self.apply_scenario(scenario.clone());
                    // `apply_scenario` has kept the change, which this function must not.
                    self.unrecorded_changes.pop();
                }
            }
            SandboxChange::Mass(id, mass) => {
                self.set_body_value(*id, "mass", Some(&(*mass).into()))
            }
            SandboxChange::BodyValue(id, name, value) => {
                self.set_body_value(*id, name, value.as_ref())
            }
            SandboxChange::AttackValue(key, value) => self.set_attack_value(key, value.as_ref()),
            SandboxChange::Reenter(id) => self.reenter(*id),
            SandboxChange::Send(event) => self.world.pending_events.events.push(event.clone()),
        }
    }

    /// Runs the first half of a step, as [`Sandbox::decide`] does, from an input that was recorded.
    pub fn decide_from_input(&mut self, input: &SandboxInput) -> Result<(), Error> {
        if let Some(game_tick) = &input.game_tick {
            for command in &game_tick.commands {
                // The recording also holds the commands that the runtime refused when the game gave them.
                _ = self.runtime.apply_command(command);
            }
        }
        for change in &input.changes {
            self.apply_change(change);
        }
        match &input.game_tick {
            Some(game_tick) => self.decide_from_game_tick(game_tick),
            None => self.decide(input.controls).map(drop),
        }
    }
}
