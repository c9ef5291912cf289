//! The table from a map's names to their roles.

use std::collections::BTreeMap;

use crate::level::{ImportRole, LevelSource};

/// A table from names to roles, in which letter case does not matter.
///
/// An entry such as `Background/Rock` is for the name `Rock` only within the layer or the group layer
/// `Background`, which is the entry's *scope*. There it overrides a plain entry for `Rock`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roles(
    // The key is the name in lower case, and the value has the name as it was spelled.
    BTreeMap<String, (String, ImportRole)>,
);

impl Roles {
    /// Collects the lists of a level's `source`. If a name is in two, the role that comes first in [`ImportRole`] wins.
    pub fn listed_in(source: &LevelSource) -> Self {
        let mut roles = Self::default();
        for (name, role) in source.assignments() {
            if roles.get(name).is_none_or(|known| role < known) {
                roles.set(name, role);
            }
        }
        roles
    }

    /// Replaces all the lists of names in `source` with the entries of this table.
    pub fn write_to(&self, source: &mut LevelSource) {
        for role in ImportRole::ALL {
            source.names_mut(role).clear();
        }
        for (name, role) in self.iter() {
            source.names_mut(role).push(name.to_owned());
        }
    }

    /// Returns each name with its role, sorted by the name in lower case.
    pub fn iter(&self) -> impl Iterator<Item = (&str, ImportRole)> {
        self.0.values().map(|(name, role)| (name.as_str(), *role))
    }

    /// Gives `name` a role, in place of any that it had.
    pub fn set(&mut self, name: &str, role: ImportRole) {
        self.0.insert(name.to_lowercase(), (name.to_owned(), role));
    }

    /// Returns the table without the entries that `other` also has with the same role.
    pub fn without(mut self, other: &Self) -> Self {
        self.0.retain(|_, (name, role)| other.get(name) != Some(*role));
        self
    }

    /// Returns the role of the entry `name`. A plain name does not find a scoped entry, nor the reverse.
    pub fn get(&self, name: &str) -> Option<ImportRole> {
        self.0.get(&name.to_lowercase()).map(|(_, role)| *role)
    }

    /// Returns the role of the entry `scope/name`.
    pub(crate) fn get_scoped_entry(&self, scope: &str, name: &str) -> Option<ImportRole> {
        self.get(&format!("{scope}/{name}"))
    }

    /// Returns the role that a name has within `scope`: that of its scoped entry, or else of its plain one.
    pub(crate) fn get_in_scope(&self, scope: &str, name: &str) -> Option<ImportRole> {
        self.get_scoped_entry(scope, name).or_else(|| self.get(name))
    }
}
