//! Proposes a role for each name of a map. A level of version 2 stores the result, so loading one guesses nothing.
//!
//! `words` says what a name means in English. `layers` and then `groups` turn that meaning into a vote for a role
//! at each place where the name is used, and `ballot` counts the votes. `likely_solids` ranks names for a designer
//! to choose from when no guess finds anything solid.

mod ballot;
mod groups;
mod layers;
mod likely_solids;
mod words;

use std::collections::BTreeSet;

use super::{raw::RawLevel, resolver::RoleResolver, roles::Roles};
use crate::level::{ImportRole, View};
use ballot::Ballot;
use groups::RoleException;
pub(super) use likely_solids::likely_solids;

/// If the designer gives any names for one of these roles, no other names are proposed for it.
const EXCLUSIVE_ROLES: [ImportRole; 7] = [
    ImportRole::Solid,
    ImportRole::Floor,
    ImportRole::Platform,
    ImportRole::Ladder,
    ImportRole::Hazard,
    ImportRole::Costly,
    ImportRole::Player,
];

/// Returns a role for every name of a map, guessed from the English words in the names.
///
/// `given` are the roles that the designer has just asked for, which are never overruled. `kept` are those of an
/// earlier import, which hold unless `given` replaces them. Either may be empty. Giving any name a terrain role or
/// the role of the player means that only the given names have that role.
pub fn propose(raw: &RawLevel, view: View, given: &Roles, kept: &Roles) -> Roles {
    let mut closed_roles: BTreeSet<ImportRole> =
        given.iter().map(|(_, role)| role).filter(|role| EXCLUSIVE_ROLES.contains(role)).collect();
    if closed_roles.contains(&ImportRole::Solid) {
        closed_roles.insert(ImportRole::Floor);
    }

    let mut settled = Roles::default();
    for (name, role) in kept.iter().filter(|(_, role)| !closed_roles.contains(role)) {
        // A role that is given for a name holds in every layer, so it also replaces a kept `layer/name`.
        let unscoped = name.split_once('/').map_or(name, |(_, unscoped)| unscoped);
        if given.get(unscoped).is_none() {
            settled.set(name, role);
        }
    }
    for (name, role) in given.iter() {
        settled.set(name, role);
    }

    let guess = |boldness| {
        Guesser { raw, view, given, closed_roles: &closed_roles, boldness }.add_to(settled.clone())
    };
    let finds_terrain = |roles: &Roles| RoleResolver::new(raw, roles).finds_terrain(view);
    let cautious = guess(Boldness::Sure);
    if finds_terrain(&cautious) {
        return cautious;
    }
    [Boldness::WeakWords, Boldness::AnyLayer]
        .into_iter()
        .map(guess)
        .find(finds_terrain)
        .unwrap_or(cautious)
}

/// How weak the evidence for a guess may be. Each step is tried only if those before it find nothing solid.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Boldness {
    /// Only clear words count, and only in layers that are not for looks.
    Sure,
    /// From above, `dirt` is solid too, and `ground` or `floor` makes everything else solid.
    WeakWords,
    /// Foreground layers count too, and so do those that LDtk's rules draw.
    AnyLayer,
}

/// One attempt at proposing roles. Its guesses for layers are in `layers`, and those for their contents in `groups`.
struct Guesser<'a> {
    raw: &'a RawLevel,
    view: View,
    given: &'a Roles,
    /// The roles for which nothing is proposed, because the designer has given their names.
    closed_roles: &'a BTreeSet<ImportRole>,
    boldness: Boldness,
}

impl Guesser<'_> {
    /// Returns `roles` with a guess added for each name that it lacks.
    fn add_to(&self, mut roles: Roles) -> Roles {
        // Layers come first, since what a name means depends on its layer's role.
        let mut layer_ballot = Ballot::default();
        self.vote_on_layers(&mut layer_ballot);
        let mut with_layers = roles.clone();
        layer_ballot.count_into(&mut with_layers);

        let mut ballot = Ballot::default();
        let mut exceptions =
            self.vote_on_groups(&RoleResolver::new(self.raw, &with_layers), &mut ballot);
        // The layers vote again, since a layer and an object may have the same name.
        self.vote_on_layers(&mut ballot);

        // A guess makes no exception in a layer that is already settled as ignored. A given name makes one
        // unless the designer has also just given the layer as ignored.
        let by_settled = RoleResolver::new(self.raw, &roles);
        let by_given = RoleResolver::new(self.raw, self.given);
        exceptions.retain(|exception| {
            let is_given = self.given.get(exception.name).is_some();
            let resolver = if is_given { &by_given } else { &by_settled };
            resolver.layer_role(exception.layer) != Some(ImportRole::Ignore)
        });

        ballot.count_into(&mut roles);
        for RoleException { layer, name, role } in exceptions {
            let layer = &self.raw.layers[layer].name;
            if roles.get_scoped_entry(layer, name).is_none() {
                roles.set(&format!("{layer}/{name}"), role);
            }
        }
        roles
    }

    fn is_side_view(&self) -> bool {
        self.view == View::Platformer
    }

    fn trusts_weak_words(&self) -> bool {
        self.boldness >= Boldness::WeakWords
    }

    /// Returns the role to vote for: the guess, or `Neutral` if there is none or its role is closed.
    fn allowed(&self, guess: Option<ImportRole>) -> ImportRole {
        guess.filter(|role| !self.closed_roles.contains(role)).unwrap_or(ImportRole::Neutral)
    }
}
