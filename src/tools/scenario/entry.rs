//! Lists the actors of a scenario in one order, each with its name and its side.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Actor, Scenario};

/// Which list of a scenario an actor is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Side {
    Player,
    Enemy,
    Pickup,
    /// A projectile that has a script. No scenario lists one.
    Projectile,
}

impl Side {
    /// Returns the tag that every body of this side has.
    pub fn tag(self) -> &'static str {
        match self {
            Self::Player => "player",
            Self::Enemy => "enemy",
            Self::Pickup => "pickup",
            Self::Projectile => "projectile",
        }
    }
}

/// An actor, with what follows from its place in the scenario.
pub(crate) struct ScenarioEntry<'a> {
    /// The actor's path within the file, such as `enemies/2`, for pointing a validation error at it.
    pub path: String,
    pub side: Side,
    /// The actor's `name`, or a generated name if it has none.
    pub name: String,
    pub actor: &'a Actor,
}

impl ScenarioEntry<'_> {
    /// Returns whether `name` belongs to one of the bodies that the actor's `count` makes, such as `wolf.3`.
    pub fn has_body_named(&self, name: &str) -> bool {
        let Some(digits) = name.strip_prefix(&self.name).and_then(|rest| rest.strip_prefix('.'))
        else {
            return false;
        };
        if digits.starts_with(['0', '+']) {
            return false;
        }
        match (digits.parse::<u64>(), self.actor.count) {
            (Ok(number), Some(count)) => number <= count,
            _ => false,
        }
    }

    /// Returns whether `name` is the name of the entry or of one of its numbered bodies.
    pub fn matches_name(&self, name: &str) -> bool {
        self.name == name || self.has_body_named(name)
    }
}

impl Scenario {
    /// Returns every actor: the players, then the enemies, then the pickups.
    ///
    /// An enemy with no `name` is named after its script, and any other actor after its side. If that name is taken,
    /// a number is added, as in `hunter2`.
    pub fn entries(&self) -> Vec<ScenarioEntry<'_>> {
        let mut actors = Vec::new();
        if let Some(actor) = &self.player {
            actors.push(("player".to_owned(), Side::Player, actor));
        }
        for (field, side, list) in [
            ("players", Side::Player, &self.players),
            ("enemies", Side::Enemy, &self.enemies),
            ("pickups", Side::Pickup, &self.pickups),
        ] {
            for (index, actor) in list.iter().enumerate() {
                actors.push((format!("{field}/{index}"), side, actor));
            }
        }

        let mut names = NameGenerator {
            taken: actors.iter().filter_map(|(_, _, actor)| actor.name.clone()).collect(),
            last_numbers: BTreeMap::new(),
        };
        let mut entries = Vec::new();
        for (path, side, actor) in actors {
            let stem = match &actor.script {
                Some(script) if side == Side::Enemy => script.as_str(),
                _ => side.tag(),
            };
            let name = actor.name.clone().unwrap_or_else(|| names.generate(stem));
            entries.push(ScenarioEntry { path, side, name, actor });
        }
        entries
    }
}

/// Makes up names for the actors that have none.
struct NameGenerator<'a> {
    taken: BTreeSet<String>,
    /// The last number tried for each stem, so that naming many actors does not start from 1 each time.
    last_numbers: BTreeMap<&'a str, u64>,
}

impl<'a> NameGenerator<'a> {
    /// Takes the first free name among `stem`, `stem2`, `stem3` and so on.
    fn generate(&mut self, stem: &'a str) -> String {
        let number = self.last_numbers.entry(stem).or_insert(0);
        loop {
            *number += 1;
            let name = if *number == 1 { stem.to_owned() } else { format!("{stem}{number}") };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}
