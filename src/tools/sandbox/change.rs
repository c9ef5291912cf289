//! The edits that come into a sandbox between ticks. Recordings store them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Sandbox;
use crate::tools::scenario::Scenario;
use lurcher::{BodyId, Event, Limits, ParamValue, record::RuntimeCommand};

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
    pub fn apply_change(&mut self, change: &SandboxChange) {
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
                if scenario.validate(&Limits::default()).0.is_empty() {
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
}
