//! A summary of what an import did, for the designer.

use std::collections::{BTreeMap, BTreeSet};

use crate::level::ImportRole;

/// What became of the parts of a map. Each part is described for a designer, as in `water in Collisions`.
///
/// A *marker* is an entity or a cell that becomes a spawn, a node or a portal.
#[derive(Clone, Debug, Default)]
pub struct ImportReport {
    /// The names that were imported, by what they became, such as `solid` or `spawns`.
    pub imported: BTreeMap<&'static str, BTreeSet<String>>,
    /// The parts that became nothing, since they are ignored or have no role that applies.
    pub left_out: BTreeSet<String>,
    /// The markers that were left out because they have no floor below them, or no room.
    pub unplaced: BTreeSet<String>,
    /// The markers that were beyond the map's edge, and have been moved inside it.
    pub(crate) moved_in: BTreeSet<String>,
    /// How this import differs from an earlier one. It is empty until the caller fills it in, for example
    /// from [`changed_roles`](super::changed_roles).
    pub changed: BTreeSet<String>,
    /// The layers that something was imported from, although the editor hides them.
    pub hidden: BTreeSet<String>,
}

impl ImportReport {
    pub(super) fn add_imported(&mut self, role: ImportRole, name: &str) {
        let became = match role {
            ImportRole::Player => "the player's start",
            ImportRole::Enemy => "spawns",
            ImportRole::Node => "nodes",
            ImportRole::Portal => "portals",
            ImportRole::Tagged => "tagged bodies",
            terrain => terrain.field(),
        };
        self.imported.entry(became).or_default().insert(name.to_owned());
    }

    pub(super) fn add_path(&mut self, name: &str) {
        self.imported.entry("paths").or_default().insert(name.to_owned());
    }

    /// Returns the report for display: each heading that has names, with those names joined by commas.
    pub fn lines(&self) -> Vec<(String, String)> {
        let mut lines = Vec::new();
        let mut add_line = |heading: &str, names: &BTreeSet<String>| {
            if !names.is_empty() {
                lines.push((heading.to_owned(), Vec::from_iter(names.iter().cloned()).join(", ")));
            }
        };
        for (became, names) in &self.imported {
            add_line(&format!("taken as {became}"), names);
        }
        add_line("taken although hidden", &self.hidden);
        add_line("moved in from beyond the edge", &self.moved_in);
        add_line("left out", &self.left_out);
        add_line("left out, with no floor below or no room", &self.unplaced);
        add_line("changed", &self.changed);
        lines
    }
}
