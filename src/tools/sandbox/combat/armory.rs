//! Looks up attacks and kinds of projectile, as the files and the designer's tuning have them.

use std::{collections::BTreeMap, sync::Arc};

use lurcher::{Attack, Attacks, ProjectileKind, Vocabulary};

/// The numbers that sliders, `--set` and the schedule have changed: by the name of an attack or a projectile, and then
/// by the name of the number.
pub(crate) type AttackTuning = Arc<BTreeMap<String, BTreeMap<String, f32>>>;

/// The attacks that the sandbox performs for any vocabulary that declares them as actions, in the time that it gives.
const SANDBOX_ACTIONS: [&str; 3] = ["slash", "slam", "shoot"];

/// The attacks and the projectiles that the sandbox can perform.
pub(crate) struct Armory<'a> {
    pub vocabulary: &'a Vocabulary,
    tuning: &'a AttackTuning,
    /// The kinds that have been looked up, so that a volley shares one copy.
    known_kinds: Vec<Arc<ProjectileKind>>,
}

impl<'a> Armory<'a> {
    pub fn new(vocabulary: &'a Vocabulary, tuning: &'a AttackTuning) -> Self {
        Self { vocabulary, tuning, known_kinds: Vec::new() }
    }

    /// Returns the attack called `name`: the project's, or else the built-in one.
    pub fn attack(&self, name: &str) -> Option<Attack> {
        let own = self.vocabulary.attacks().attack(name).cloned();
        let mut attack = own.or_else(|| self.built_in_attack(name))?;
        for (number, value) in self.tuning.get(name).into_iter().flatten() {
            if let Some(slot) = attack.number_mut(number) {
                *slot = *value;
            }
        }
        Some(attack)
    }

    /// Returns the built-in attack called `name`, for a project that has a vocabulary of its own. An action of that
    /// vocabulary is the project's own word, unless it is one of [`SANDBOX_ACTIONS`].
    fn built_in_attack(&self, name: &str) -> Option<Attack> {
        let mut attack = Attacks::built_in().attack(name)?.clone();
        if let Ok(action) = self.vocabulary.action(name) {
            if !SANDBOX_ACTIONS.contains(&name) {
                return None;
            }
            let is_gun = attack.gun.is_some();
            attack.startup = if is_gun { 0.0 } else { action.seconds };
            attack.recovery = if is_gun { action.seconds } else { 0.0 };
        }
        Some(attack)
    }

    /// Returns the kind of projectile called `name`: the project's, or else the built-in one.
    pub fn projectile(&mut self, name: &str) -> Option<Arc<ProjectileKind>> {
        if let Some(known) = self.known_kinds.iter().find(|kind| *kind.name == *name) {
            return Some(known.clone());
        }

        let built_in = Attacks::built_in();
        let mut kind =
            self.vocabulary.attacks().projectile(name).or(built_in.projectile(name))?.clone();
        for (number, value) in self.tuning.get(name).into_iter().flatten() {
            if let Some(slot) = kind.number_mut(number) {
                *slot = *value;
            }
        }
        self.known_kinds.push(Arc::new(kind));
        self.known_kinds.last().cloned()
    }

    /// Returns the name and the value of each number of the attack and of the projectile called `name`.
    pub fn numbers(&mut self, name: &str) -> Vec<(&'static str, f32)> {
        let mut numbers = Vec::new();
        if let Some(mut attack) = self.attack(name) {
            let named = Attack::NUMBERS.into_iter();
            numbers.extend(named.filter_map(|number| Some((number, *attack.number_mut(number)?))));
        }
        if let Some(mut kind) = self.projectile(name).map(Arc::unwrap_or_clone) {
            let named = ProjectileKind::NUMBERS.into_iter();
            numbers.extend(named.filter_map(|number| Some((number, *kind.number_mut(number)?))));
        }
        numbers
    }
}
