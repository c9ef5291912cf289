//! The mirror of a real game, as a world.

use std::sync::Arc;

use super::{AttackView, BodyView, TickInput, World, WorldKeyframe};
use crate::tools::{
    mirror::{GameMirror, outcome_fingerprint},
    sandbox::SandboxChange,
};
use lurcher::{BodyId, Error, Frame, PlatformState, Projectile, Runtime, Units};

impl World for GameMirror {
    fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    fn runtime_mut(&mut self) -> &mut Runtime {
        &mut self.runtime
    }

    fn units(&self) -> Units {
        self.units()
    }

    fn ticks(&self) -> u64 {
        self.ticks()
    }

    fn seconds(&self) -> f64 {
        self.seconds()
    }

    fn frame(&self) -> &Frame {
        self.frame()
    }

    fn bodies(&self) -> Box<dyn ExactSizeIterator<Item = BodyView<'_>> + '_> {
        Box::new(self.bodies().iter().map(BodyView::from))
    }

    fn body(&self, id: BodyId) -> Option<BodyView<'_>> {
        self.bodies().iter().find(|mirrored| mirrored.body.id == id).map(BodyView::from)
    }

    fn projectiles(&self) -> Box<dyn Iterator<Item = &Projectile> + '_> {
        Box::new(self.frame().projectiles.iter())
    }

    fn platforms(&self) -> Vec<PlatformState> {
        self.frame().platforms.clone()
    }

    fn attacks(&self) -> Box<dyn Iterator<Item = AttackView<'_>> + '_> {
        Box::new(self.attacks().iter().map(|running| AttackView {
            attacker: running.action.body,
            action: Some(running.action),
            attack: &running.attack,
            ages: running.ages,
        }))
    }

    fn change(&mut self, change: SandboxChange) {
        if let SandboxChange::Runtime(command) = change {
            self.edit(command);
        }
    }

    fn take_unrecorded_changes(&mut self) -> Vec<SandboxChange> {
        self.take_unrecorded_edits().into_iter().map(SandboxChange::Runtime).collect()
    }

    fn decide_from(&mut self, input: &TickInput) -> Result<(), Error> {
        match &input.game {
            Some(game) => self.decide(game.start.as_deref(), &game.tick, input.edit_commands()),
            None => Ok(()),
        }
    }

    fn advance(&mut self) {
        self.advance();
    }

    fn skip_tick(&mut self) {
        self.advance();
    }

    fn keyframe(&self) -> WorldKeyframe {
        WorldKeyframe::Game(Arc::new(self.save()))
    }

    fn go_to_keyframe(&mut self, keyframe: &WorldKeyframe) {
        if let WorldKeyframe::Game(keyframe) = keyframe {
            GameMirror::restore(self, keyframe);
        }
    }

    fn outcome(&self) -> u32 {
        outcome_fingerprint(self.runtime.fingerprint(), self.runtime.decisions())
    }
}
