//! Attacks and projectiles as data, with the pure functions that say what they hit.
//!
//! This file holds the list, [`Attacks`]. `attack.rs` has one attack and its phases, `zone.rs` the
//! shapes that it covers, and `projectile.rs` whatever flies. `teams.rs` says who can hit whom.
//! `validation.rs` checks a whole list.

mod attack;
mod projectile;
mod teams;
mod validation;
mod zone;

use serde::{Deserialize, Serialize};

pub use self::{
    attack::{Attack, AttackPhase, AttackStage, Gun},
    projectile::{Projectile, ProjectileKind, Shot},
    teams::Hits,
    zone::{AttackShape, Zone},
};
use crate::diagnostic::{Problem, close_match};

/// A project's attacks and kinds of projectile, in meters with y up.
///
/// They are usually read from `content/attacks.ron`, along with the [`Scripts`](crate::Scripts).
/// Scripts start an attack with `me:act`, and fire a projectile with `me:fire`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Attacks {
    version: u32,
    /// The attacks. Each has a name of its own.
    pub attacks: Vec<Attack>,
    /// The kinds of projectile. Each has a name of its own.
    pub projectiles: Vec<ProjectileKind>,
}

impl Default for Attacks {
    fn default() -> Self {
        Self { version: Self::VERSION, attacks: Vec::new(), projectiles: Vec::new() }
    }
}

impl Attacks {
    /// The newest version of the file's format.
    pub(crate) const VERSION: u32 = 1;

    /// Returns the attack called `name`, or `None` if there is no such attack.
    pub fn attack(&self, name: &str) -> Option<&Attack> {
        self.attacks.iter().find(|attack| *attack.name == *name)
    }

    /// Returns the kind of projectile called `name`, or `None` if there is no such kind.
    pub fn projectile(&self, name: &str) -> Option<&ProjectileKind> {
        self.projectiles.iter().find(|kind| *kind.name == *name)
    }

    /// Does the same as [`attack`](Self::attack), for a name that a designer has typed.
    ///
    /// # Errors
    /// If there is no such attack. The error suggests a similar name if there is one.
    pub fn find_attack(&self, name: &str) -> Result<&Attack, Problem> {
        let names = self.attacks.iter().map(|attack| &*attack.name);
        self.attack(name).ok_or_else(|| no_such_entry(name, "an attack", names))
    }

    /// Does the same as [`projectile`](Self::projectile), for a name that a designer has typed.
    ///
    /// # Errors
    /// If there is no such kind. The error suggests a similar name if there is one.
    pub fn find_projectile(&self, name: &str) -> Result<&ProjectileKind, Problem> {
        let names = self.projectiles.iter().map(|kind| &*kind.name);
        self.projectile(name).ok_or_else(|| no_such_entry(name, "a projectile", names))
    }

    /// Returns these entries, followed by each entry of `others` whose name these do not have.
    #[must_use]
    pub fn joined_with(&self, others: &Self) -> Self {
        let attacks = others.attacks.iter().filter(|other| self.attack(&other.name).is_none());
        let kinds =
            others.projectiles.iter().filter(|other| self.projectile(&other.name).is_none());

        let mut joined = self.clone();
        joined.attacks.extend(attacks.cloned());
        joined.projectiles.extend(kinds.cloned());
        joined
    }
}

/// Returns the problem that `name` is not `what`, such as "an attack".
fn no_such_entry<'a>(name: &str, what: &str, names: impl Iterator<Item = &'a str>) -> Problem {
    let help = close_match(name, names).unwrap_or("add it to content/attacks.ron".to_owned());
    Problem { message: format!("`{name}` is not {what} of this game"), help: Some(help) }
}
