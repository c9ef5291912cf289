//! The roles that a map's names have been given.

use std::collections::BTreeMap;

use crate::level::{LevelSource, Role};

/// Names with their roles. Letter case does not matter, and `place/name` is a name within one layer or group.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roles(BTreeMap<String, (String, Role)>);

impl Roles {
    /// Where a name is in two lists, the role that comes first in [`Role`] wins.
    pub fn listed_in(source: &LevelSource) -> Self {
        let mut roles = Self::default();
        for (name, role) in source.assignments() {
            if roles.of_plain(name).is_none_or(|known| role < known) {
                roles.set(name, role);
            }
        }
        roles
    }

    /// Replaces the lists of `source` with these.
    pub fn write_to(&self, source: &mut LevelSource) {
        Role::ALL.into_iter().for_each(|role| source.names_mut(role).clear());
        self.iter().for_each(|(name, role)| source.names_mut(role).push(name.to_owned()));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Role)> {
        self.0.values().map(|(name, role)| (name.as_str(), *role))
    }

    pub fn set(&mut self, name: &str, role: Role) {
        self.0.insert(name.to_lowercase(), (name.to_owned(), role));
    }

    /// Those that `other` does not have alike.
    pub fn without(mut self, other: &Self) -> Self {
        self.0.retain(|_, (name, role)| other.of_plain(name) != Some(*role));
        self
    }

    /// The role of a name exactly as it is listed.
    pub fn of_plain(&self, name: &str) -> Option<Role> {
        self.0.get(&name.to_lowercase()).map(|(_, role)| *role)
    }

    pub(crate) fn of_qualified(&self, place: &str, name: &str) -> Option<Role> {
        self.of_plain(&format!("{place}/{name}"))
    }

    /// The role of a name within the layer or the group that is called `place`.
    pub(crate) fn of(&self, place: &str, name: &str) -> Option<Role> {
        self.of_qualified(place, name).or_else(|| self.of_plain(name))
    }
}
