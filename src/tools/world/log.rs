//! A message together with when it came, and the name of its enemy, who may be gone by the time that it is shown.

use std::collections::BTreeMap;

use super::World;
use lurcher::Diagnostic;

pub(crate) struct LogEntry {
    /// The world's time when the message came.
    pub seconds: f64,
    /// The name of the enemy that the message is from or about.
    pub enemy_name: Option<String>,
    pub diagnostic: Diagnostic,
}

impl LogEntry {
    /// Returns an entry for each of `diagnostics`, which have just come from `world`.
    pub fn stamp(diagnostics: Vec<Diagnostic>, world: &dyn World) -> Vec<Self> {
        let mut bodies = BTreeMap::new();
        if diagnostics.iter().any(|diagnostic| diagnostic.enemy.is_some()) {
            bodies.extend(world.bodies().map(|view| (view.body.id, view)));
        }
        let stamp = |diagnostic: Diagnostic| {
            let enemy = diagnostic.enemy.and_then(|id| bodies.get(&id));
            Self {
                seconds: world.seconds(),
                enemy_name: enemy.map(|enemy| enemy.name().into_owned()),
                diagnostic,
            }
        };
        diagnostics.into_iter().map(stamp).collect()
    }
}
