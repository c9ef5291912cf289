//! Proposes a role for each name of a map. A level of version 2 has these written down, and never comes here.

mod ballot;
mod groups;
mod layers;
mod likely;
mod words;

use std::collections::BTreeSet;

use super::{raw::RawLevel, resolver::Resolver, roles::Roles};
use crate::level::{Role, View};
use ballot::Ballot;
use groups::Exception;
pub(super) use likely::likely_solids;

/// Where the designer gives names for one of these roles, no others are proposed for it.
const REPLACED: [Role; 7] = [
    Role::Solid,
    Role::Floor,
    Role::Platform,
    Role::Ladder,
    Role::Hazard,
    Role::Costly,
    Role::Player,
];

/// A role for every name. `given` are those that the designer has just asked for, and `kept` those of an
/// earlier import.
pub fn propose(raw: &RawLevel, view: View, given: &Roles, kept: &Roles) -> Roles {
    let mut closed: BTreeSet<Role> =
        given.iter().map(|(_, role)| role).filter(|role| REPLACED.contains(role)).collect();
    if closed.contains(&Role::Solid) {
        closed.insert(Role::Floor);
    }
    let mut settled = Roles::default();
    for (name, role) in kept.iter().filter(|(_, role)| !closed.contains(role)) {
        // What is given for a name holds in every layer.
        let plain = name.split_once('/').map_or(name, |(_, plain)| plain);
        if given.of_plain(plain).is_none() {
            settled.set(name, role);
        }
    }
    given.iter().for_each(|(name, role)| settled.set(name, role));

    let guess =
        |boldness| Guesser { raw, view, given, closed: &closed, boldness }.add_to(settled.clone());
    let finds_terrain = |roles: &Roles| Resolver::new(raw, roles).finds_terrain(view);
    let sure = guess(Boldness::Sure);
    if finds_terrain(&sure) {
        return sure;
    }
    [Boldness::WeakWords, Boldness::AnyLayer]
        .into_iter()
        .map(guess)
        .find(finds_terrain)
        .unwrap_or(sure)
}

/// Each is tried only if those before it find nothing solid.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Boldness {
    Sure,
    /// From above, `dirt` is solid, and all but a `floor` is.
    WeakWords,
    /// Foreground layers count too, and those that LDtk's rules draw.
    AnyLayer,
}

struct Guesser<'a> {
    raw: &'a RawLevel,
    view: View,
    given: &'a Roles,
    /// The roles for which nothing is proposed.
    closed: &'a BTreeSet<Role>,
    boldness: Boldness,
}

impl Guesser<'_> {
    /// Layers come first, since what a name means depends on its layer's role.
    fn add_to(&self, mut roles: Roles) -> Roles {
        let mut of_layers = Ballot::default();
        self.vote_on_layers(&mut of_layers);
        let mut with_layers = roles.clone();
        of_layers.count(&mut with_layers);

        let mut ballot = Ballot::default();
        let mut exceptions =
            self.vote_on_groups(&Resolver::new(self.raw, &with_layers), &mut ballot);
        // The layers vote again, since a layer and an object may have one name.
        self.vote_on_layers(&mut ballot);
        // A layer that an earlier import has left out gains no guesses, and one that is given as left out no names.
        let before = Resolver::new(self.raw, &roles);
        let of_designer = Resolver::new(self.raw, self.given);
        exceptions.retain(|exception| {
            let is_given = self.given.of_plain(exception.name).is_some();
            let rules = if is_given { &of_designer } else { &before };
            rules.of_layer(exception.layer) != Some(Role::Ignore)
        });
        ballot.count(&mut roles);
        for Exception { layer, name, role } in exceptions {
            let layer = &self.raw.layers[layer].name;
            if roles.of_qualified(layer, name).is_none() {
                roles.set(&format!("{layer}/{name}"), role);
            }
        }
        roles
    }

    fn is_sideways(&self) -> bool {
        self.view == View::Platformer
    }

    fn takes_weak_words(&self) -> bool {
        self.boldness >= Boldness::WeakWords
    }

    /// A guess as it goes on the ballot.
    fn allowed(&self, guess: Option<Role>) -> Role {
        guess.filter(|role| !self.closed.contains(role)).unwrap_or(Role::Neutral)
    }
}
