//! Proposes a role for each name of a map. A level of version 2 has these written down, and never comes here.

mod ballot;
mod groups;
mod layers;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use super::{
    raw::{LayerKind, Listing, NameKind, RawLevel},
    roles::{Resolver, Roles},
};
use crate::model::{Role, View};
use ballot::Ballot;
use groups::Exception;
use words::Meaning;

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
pub(crate) fn propose(raw: &RawLevel, view: View, given: &Roles, kept: &Roles) -> Roles {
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

    let guess = |is_last_resort| {
        let closed = &closed;
        Guesser { raw, view, given, closed, is_last_resort }.add_to(settled.clone())
    };
    let usual = guess(false);
    if Resolver::new(raw, &usual).finds_terrain(view) {
        return usual;
    }
    Some(guess(true)).filter(|bold| Resolver::new(raw, bold).finds_terrain(view)).unwrap_or(usual)
}

struct Guesser<'a> {
    raw: &'a RawLevel,
    view: View,
    given: &'a Roles,
    /// The roles for which nothing is proposed.
    closed: &'a BTreeSet<Role>,
    /// Whether the sure words have found nothing solid, so that weaker ones count.
    is_last_resort: bool,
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
        self.vote_on_layers(&mut ballot);
        // A layer that the designer or an earlier import has left out stays out.
        let before = Resolver::new(self.raw, &roles);
        exceptions.retain(|exception| before.of_layer(exception.layer) != Some(Role::Ignore));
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

    /// A guess as it goes on the ballot.
    fn allowed(&self, guess: Option<Role>) -> Role {
        guess.filter(|role| !self.closed.contains(role)).unwrap_or(Role::Neutral)
    }
}

/// The names of a map, with the likeliest to be solid first: those that mention it, then those that cover most.
pub(crate) fn likely_solids(raw: &RawLevel) -> Vec<String> {
    let mut areas = BTreeMap::<&str, f32>::new();
    for group in raw.groups.iter().filter(|group| group.is_used()) {
        let layer = &raw.layers[group.layer];
        // Decoration covers much, and objects that stand for characters or items cover little.
        let weight = match layer.kind {
            _ if layers::is_named_as_decoration(raw, group.layer, true) || layer.is_automatic => {
                1e-6
            }
            LayerKind::IntGrid => 4.0,
            _ => 1.0,
        };
        let area = group.area() * weight;
        let names = layer.names.iter().filter(|name| name.kind == NameKind::Identity);
        for name in names.chain(&group.names).filter(|name| name.listing == Listing::Always) {
            *areas.entry(&name.text).or_default() += area;
        }
    }
    let hints = |name: &str| {
        use Meaning::*;
        let is_solid =
            |word: &Meaning| matches!(word, Collision | Wall | Earth | Ground | Platform);
        words::mentions(name).iter().any(is_solid)
    };
    let mut ranked: Vec<_> =
        areas.into_iter().map(|(name, area)| (hints(name), area, name)).collect();
    ranked.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    ranked.into_iter().map(|(.., name)| name.to_owned()).collect()
}
