//! Turns the guesses about each use of a name into one role for that name.
//!
//! A vote is cast in a *scope*, which is the title of the layer or the group layer where the name is used.

use std::collections::BTreeMap;

use crate::{
    level::ImportRole,
    project::import::{
        raw::{Listing, MapName},
        roles::Roles,
    },
};

/// The votes on one name.
#[derive(Default)]
struct NameVotes<'a> {
    /// The name as it was first seen.
    spelling: &'a str,
    /// Whether the name goes in the level file even if it gets no role.
    is_listed: bool,
    /// Each scope's vote, in the order of the map.
    by_scope: Vec<(&'a str, ImportRole)>,
    /// The role for a name that the map declares and this level does not use.
    if_unused: Option<ImportRole>,
}

/// The votes on all names, by the name in lower case.
#[derive(Default)]
pub(super) struct Ballot<'a>(BTreeMap<String, NameVotes<'a>>);

impl<'a> Ballot<'a> {
    /// Makes sure that the name is considered for the level file, with no opinion on its role.
    pub fn mention(&mut self, name: &'a MapName) {
        self.votes(name);
    }

    fn votes(&mut self, name: &'a MapName) -> &mut NameVotes<'a> {
        let new = || NameVotes { spelling: &name.text, ..NameVotes::default() };
        let votes = self.0.entry(name.text.to_lowercase()).or_insert_with(new);
        votes.is_listed |= name.listing == Listing::Always;
        votes
    }

    /// Votes for a role. Within one scope, the first vote that is not `Neutral` stands.
    pub fn vote(&mut self, name: &'a MapName, scope: &'a str, role: ImportRole) {
        let by_scope = &mut self.votes(name).by_scope;
        // A layer's uses come one after another.
        match by_scope.last_mut().filter(|(last, _)| *last == scope) {
            Some((_, known)) if *known == ImportRole::Neutral => *known = role,
            Some(_) => {}
            None => by_scope.push((scope, role)),
        }
    }

    /// Votes for a role that counts only if the name gets no other votes.
    pub fn vote_if_unused(&mut self, name: &'a MapName, role: ImportRole) {
        let if_unused = &mut self.votes(name).if_unused;
        if matches!(if_unused, None | Some(ImportRole::Neutral)) {
            *if_unused = Some(role);
        }
    }

    /// Gives each name that `roles` lacks the first role that was voted for.
    ///
    /// Where a scope voted for another role, that role is added as `scope/name`.
    pub fn count_into(self, roles: &mut Roles) {
        for NameVotes { spelling, is_listed, by_scope, if_unused } in self.0.into_values() {
            if roles.get(spelling).is_some() {
                continue;
            }

            let winner = if by_scope.is_empty() {
                if_unused
            } else {
                by_scope.iter().map(|(_, role)| *role).find(|role| *role != ImportRole::Neutral)
            };
            let role = winner.unwrap_or(ImportRole::Neutral);
            if is_listed || role != ImportRole::Neutral {
                roles.set(spelling, role);
            }

            // Layers with the same title, as in the maps of a world, count as one scope.
            let mut scopes = BTreeMap::new();
            for (scope, scoped_role) in by_scope {
                let (_, known) = scopes.entry(scope.to_lowercase()).or_insert((scope, scoped_role));
                if *known == ImportRole::Neutral {
                    *known = scoped_role;
                }
            }
            for (scope, scoped_role) in scopes.into_values() {
                if scoped_role != role && roles.get_scoped_entry(scope, spelling).is_none() {
                    roles.set(&format!("{scope}/{spelling}"), scoped_role);
                }
            }
        }
    }
}
