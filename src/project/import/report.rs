//! What an import did, to tell the designer.

use std::collections::{BTreeMap, BTreeSet};

use crate::level::Role;

#[derive(Clone, Debug, Default)]
pub struct ImportReport {
    /// By what they became, the names that were taken.
    pub taken: BTreeMap<&'static str, BTreeSet<String>>,
    pub left: BTreeSet<String>,
    /// The markers that are left out for want of a floor, or of room.
    pub unplaced: BTreeSet<String>,
    /// The markers that the map has beyond its edge.
    pub(crate) moved_in: BTreeSet<String>,
    /// What a level that has been linked anew takes otherwise than before.
    pub changed: BTreeSet<String>,
    /// The layers that something was taken from, although the editor hides them.
    pub hidden: BTreeSet<String>,
}

impl ImportReport {
    pub(super) fn take(&mut self, role: Role, name: &str) {
        let became = match role {
            Role::Player => "the player's start",
            Role::Enemy => "spawns",
            Role::Node => "nodes",
            Role::Portal => "portals",
            Role::Tagged => "tagged bodies",
            terrain => terrain.field(),
        };
        self.taken.entry(became).or_default().insert(name.to_owned());
    }

    /// Each heading that has names, with those names.
    pub fn lines(&self) -> Vec<(String, String)> {
        let taken = self.taken.iter().map(|(became, names)| (format!("taken as {became}"), names));
        let others = [
            ("taken although hidden", &self.hidden),
            ("moved in from beyond the edge", &self.moved_in),
            ("left out", &self.left),
            ("left out, with no floor below or no room", &self.unplaced),
            ("changed", &self.changed),
        ];
        let all = taken.chain(others.map(|(heading, names)| (heading.to_owned(), names)));
        let joined = |names: &BTreeSet<String>| Vec::from_iter(names.iter().cloned()).join(", ");
        all.filter(|(_, names)| !names.is_empty())
            .map(|(heading, names)| (heading, joined(names)))
            .collect()
    }
}
