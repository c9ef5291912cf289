//! Fights in the sandbox: everything between an enemy's intent, or a player's button, and a body that is hurt.
//!
//! [`SandboxWorld::fight`] runs the parts of one tick in order. It does so before the bodies move, so an attack finds
//! them where the scripts saw them.
//!
//! - `actions` starts what scripts and players ask for, and reports each action's end. `evasion` has the roll
//!   and the parry.
//! - `attacks` takes each attack through its phases, and `guns` fires the shots of those that have any.
//! - `projectiles` flies whatever has been fired.
//! - `damage` decides what a hit does to its victim.
//!
//! Those files look attacks up in the `armory`, find bodies through `targets`, and leave a `flash` to be drawn.

mod actions;
mod armory;
mod attacks;
mod damage;
mod evasion;
mod flash;
mod guns;
mod projectiles;
mod targets;

pub(crate) use actions::RunningAction;
pub(crate) use armory::{Armory, AttackTuning};
pub(crate) use attacks::RunningAttack;
pub(crate) use flash::Flash;
pub(crate) use projectiles::{Flight, MAX_PROJECTILES};
use targets::Targets;

use super::SandboxWorld;
use lurcher::{Decisions, Vocabulary, nav::Terrain};

impl SandboxWorld {
    /// Carries out one tick of every action, attack and projectile.
    pub(super) fn fight(
        &mut self,
        decisions: &Decisions,
        vocabulary: &Vocabulary,
        terrain: &Terrain,
    ) {
        let tuning = self.attack_tuning.clone();
        let mut armory = Armory::new(vocabulary, &tuning);
        let mut targets = Targets::default();

        self.cancel_actions(decisions);
        self.start_players_moves(&mut armory, terrain);
        self.start_actions(decisions, &mut armory, terrain);
        self.continue_evasions();

        // Shots deal their damage last, so two bodies that shoot each other are both hit.
        let mut hits = self.fire_guns(&mut armory, terrain, &mut targets);
        self.fire_requested_shots(decisions, &mut armory);
        self.fly_projectiles(decisions, terrain, &mut targets, &mut hits);
        for hit in hits {
            self.strike(hit);
        }

        self.continue_attacks(vocabulary, terrain, &mut targets);
        self.finish_actions();
    }
}
