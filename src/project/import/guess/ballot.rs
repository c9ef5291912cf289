//! Turns guesses about each use of a name into one role for that name.

use std::collections::BTreeMap;

use crate::{
    level::Role,
    project::import::{
        raw::{Listing, Name},
        roles::Roles,
    },
};

/// What each layer or group that uses a name takes it for.
#[derive(Default)]
struct Votes<'a> {
    spelling: &'a str,
    is_listed: bool,
    /// In the order of the map.
    by_place: Vec<(&'a str, Role)>,
    /// For a name that the level declares and does not use.
    if_unused: Option<Role>,
}

#[derive(Default)]
pub(super) struct Ballot<'a>(BTreeMap<String, Votes<'a>>);

impl<'a> Ballot<'a> {
    /// Makes sure that the name is written down, with no opinion on its role.
    pub fn mention(&mut self, name: &'a Name) {
        self.votes(name);
    }

    fn votes(&mut self, name: &'a Name) -> &mut Votes<'a> {
        let new = || Votes { spelling: &name.text, ..Votes::default() };
        let votes = self.0.entry(name.text.to_lowercase()).or_insert_with(new);
        votes.is_listed |= name.listing == Listing::Always;
        votes
    }

    /// Within one place, a role wins over none.
    pub fn vote(&mut self, name: &'a Name, place: &'a str, role: Role) {
        let by_place = &mut self.votes(name).by_place;
        // A layer's uses come one after another.
        match by_place.last_mut().filter(|(last, _)| *last == place) {
            Some((_, known)) if *known == Role::Neutral => *known = role,
            Some(_) => {}
            None => by_place.push((place, role)),
        }
    }

    pub fn vote_if_unused(&mut self, name: &'a Name, role: Role) {
        let known = &mut self.votes(name).if_unused;
        *known = known.filter(|known| *known != Role::Neutral).or(Some(role));
    }

    /// Gives each name that `roles` lacks the first role that it was taken for. Where a place takes it for
    /// another, that is written as `place/name`.
    pub fn count(self, roles: &mut Roles) {
        for Votes { spelling, is_listed, by_place, if_unused } in self.0.into_values() {
            if roles.of_plain(spelling).is_some() {
                continue;
            }
            let mut cast = by_place.iter().map(|(_, role)| *role);
            let role = match cast.find(|role| *role != Role::Neutral) {
                Some(role) => role,
                None => if_unused.filter(|_| by_place.is_empty()).unwrap_or(Role::Neutral),
            };
            if is_listed || role != Role::Neutral {
                roles.set(spelling, role);
            }
            // Layers of one name, as in the maps of a world, count as one place.
            let mut places = BTreeMap::new();
            for (place, own) in by_place {
                let known = places.entry(place.to_lowercase()).or_insert((place, own));
                if known.1 == Role::Neutral {
                    known.1 = own;
                }
            }
            for (place, own) in places.into_values() {
                if own != role && roles.of_qualified(place, spelling).is_none() {
                    roles.set(&format!("{place}/{spelling}"), own);
                }
            }
        }
    }
}
