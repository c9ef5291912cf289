//! The sandbox, as a world.

use std::{hash::Hasher, sync::Arc};

use glam::Vec2;
use rustc_hash::FxHasher;

use super::{AttackView, BodyView, TickInput, World, WorldKeyframe};
use crate::tools::sandbox::{Entity, Sandbox, SandboxChange, SandboxKeyframe};
use lurcher::{BodyId, Error, Frame, PlatformState, Projectile, Runtime};

impl World for Sandbox {
    fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    fn runtime_mut(&mut self) -> &mut Runtime {
        &mut self.runtime
    }

    fn physics(&self) -> Option<&Sandbox> {
        Some(self)
    }

    fn physics_mut(&mut self) -> Option<&mut Sandbox> {
        Some(self)
    }

    fn ticks(&self) -> u64 {
        self.ticks()
    }

    fn seconds(&self) -> f64 {
        self.seconds()
    }

    fn restarts(&self) -> u64 {
        self.restarts
    }

    fn frame(&self) -> &Frame {
        self.frame()
    }

    fn bodies(&self) -> Box<dyn ExactSizeIterator<Item = BodyView<'_>> + '_> {
        Box::new(self.entities().iter().map(BodyView::from))
    }

    fn body(&self, id: BodyId) -> Option<BodyView<'_>> {
        self.entity(id).map(BodyView::from)
    }

    fn projectiles(&self) -> Box<dyn Iterator<Item = &Projectile> + '_> {
        Box::new(self.projectiles())
    }

    fn platforms(&self) -> Vec<PlatformState> {
        self.platforms()
    }

    fn attacks(&self) -> Box<dyn Iterator<Item = AttackView<'_>> + '_> {
        Box::new(self.running_attacks().iter().map(|running| AttackView {
            attacker: running.attacker,
            action: running.action,
            attack: &running.attack,
            ages: running.ages(self.ticks().saturating_sub(1)),
        }))
    }

    fn change(&mut self, change: SandboxChange) {
        Sandbox::change(self, change);
    }

    fn take_unrecorded_changes(&mut self) -> Vec<SandboxChange> {
        Sandbox::take_unrecorded_changes(self)
    }

    fn decide_from(&mut self, input: &TickInput) -> Result<(), Error> {
        for change in &input.changes {
            self.apply_change(change);
        }
        self.decide(input.controls).map(drop)
    }

    fn advance(&mut self) {
        Sandbox::advance(self);
    }

    fn skip_tick(&mut self) {
        Sandbox::skip_tick(self);
    }

    fn keyframe(&self) -> WorldKeyframe {
        WorldKeyframe::Sandbox(Arc::new(SandboxKeyframe::capture(self)))
    }

    fn go_to_keyframe(&mut self, keyframe: &WorldKeyframe) {
        if let WorldKeyframe::Sandbox(keyframe) = keyframe {
            // Only a keyframe from a file can be refused, and opening the file has already restored that one.
            _ = keyframe.restore(self);
        }
    }

    /// Hashes the position, the velocity, the facing and the health of each entity, together with the minds.
    fn outcome(&self) -> u32 {
        let mut hasher = FxHasher::default();
        for Entity { body, health, .. } in self.entities() {
            for pair in
                [body.position, body.velocity, body.facing, Vec2::splat(health.unwrap_or(0.0))]
            {
                hasher.write_u64(u64::from(pair.x.to_bits()) << 32 | u64::from(pair.y.to_bits()));
            }
        }
        hasher.finish() as u32 ^ self.runtime.fingerprint()
    }
}
