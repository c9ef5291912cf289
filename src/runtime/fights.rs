//! What a game needs in order to perform attacks and projectiles: their data in its own units, and minds for the
//! projectiles that have scripts.

use super::{Runtime, error::Error};
use crate::api::{Action, Attack, Body, BodyId, Projectile, ProjectileKind};

impl Runtime {
    /// Returns the attack called `name` in the game's units, or `None` if there is no such attack.
    pub fn attack(&self, name: &str) -> Option<Attack> {
        Some(self.vocabulary().attacks().attack(name)?.clone().converted(self.config.scale))
    }

    /// Returns the attack that `action` starts, in the game's units and with any numbers that the script has changed.
    /// Returns `None` if the action is no attack.
    pub fn attack_for(&self, action: &Action) -> Option<Attack> {
        let attack = self.vocabulary().attacks().attack(&action.name)?.clone();
        Some(attack.as_started_by(action).converted(self.config.scale))
    }

    /// Returns the kind of projectile called `name` in the game's units, or `None` if there is no such kind.
    pub fn projectile_kind(&self, name: &str) -> Option<ProjectileKind> {
        Some(self.vocabulary().attacks().projectile(name)?.clone().converted(self.config.scale))
    }

    /// Gives a projectile a mind that runs `script`, and returns its body, which has the tag `projectile`. Keep that
    /// body at the projectile in each frame, and steer the projectile by the body's intent.
    ///
    /// # Errors
    /// If the behavior has never loaded.
    pub fn attach_projectile(
        &mut self,
        id: impl Into<BodyId>,
        script: &str,
        projectile: &Projectile,
    ) -> Result<Body, Error> {
        let id = id.into();
        self.attach(id, script)?;
        self.set_owner(id, Some(projectile.owner))?;
        let declared = self.body_for(script, id, projectile.position)?;
        Ok(projectile.shape_body(declared.unwrap_or_else(|| self.body(id, projectile.position))))
    }
}
