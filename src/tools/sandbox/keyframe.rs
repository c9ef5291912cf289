//! A copy of a sandbox's whole state, from which it can play on exactly as it did before.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CommandLineSetting, Entity, Flight, Sandbox, SandboxWorld};
use crate::tools::scenario::Scenario;
use lurcher::{Body, Error, Frame, Limits, Projectile, record::Checkpoint};

/// The state of a sandbox between two ticks. A recording of the sandbox starts with one.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "Keyframe")]
pub(crate) struct SandboxKeyframe {
    runtime: Checkpoint,
    scenario: Arc<Scenario>,
    settings: Vec<CommandLineSetting>,
    world: SandboxWorld,
    #[serde(skip)]
    frame: Frame,
    /// The runtime's limits, which a recording that starts with this keyframe stores in its header.
    #[serde(skip)]
    pub limits: Limits,
}

impl SandboxKeyframe {
    pub fn capture(sandbox: &Sandbox) -> Self {
        Self {
            runtime: sandbox.runtime.checkpoint(),
            scenario: sandbox.scenario.clone(),
            settings: sandbox.settings.clone(),
            world: sandbox.world.clone(),
            frame: sandbox.frame.clone(),
            limits: sandbox.runtime.limits().clone(),
        }
    }

    /// Puts `sandbox` into this state. Fails if the runtime refuses the checkpoint, as it may one from a damaged file.
    pub fn restore(&self, sandbox: &mut Sandbox) -> Result<(), Error> {
        sandbox.scenario = self.scenario.clone();
        sandbox.settings = self.settings.clone();
        sandbox.world = self.world.clone();
        sandbox.frame = self.frame.clone();
        sandbox.runtime.rewind(&self.runtime)
    }

    /// Returns the runtime's state, if this keyframe is from a file in which a game's ticks follow it. Older workbenches
    /// saved a game's recording in that form.
    pub fn game_checkpoint(&self) -> Option<&Checkpoint> {
        self.world.stored_game_seconds.map(|_| &self.runtime)
    }

    /// Returns roughly how many bytes of memory the keyframe takes.
    pub fn estimate_bytes(&self) -> usize {
        // The frame has a second copy of each body and of each projectile.
        let bytes_per_entity = size_of::<Entity>() + size_of::<Body>();
        let bytes_per_flight = size_of::<Flight>() + size_of::<Projectile>();
        1000 + self.runtime.estimated_bytes()
            + self.world.entities.len() * bytes_per_entity
            + self.world.flights.len() * bytes_per_flight
    }
}
