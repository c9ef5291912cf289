//! What can be wrong with a scenario, alone or in its level.

use glam::Vec2;

use super::{Entry, MIN_MASS, Pilot, Scenario, Side};
use lurcher::{
    Level, Limits, Spawn, View,
    diagnostic::{ValidationErrors, did_you_mean},
};

const MIN_RADIUS: f32 = 0.01;
/// Meters from zero, each way. Beyond it an `f32` rounds a slow body's steps by more than a few percent.
const MAX_DISTANCE: f32 = 4000.0;
const MOVE_IT: &str = "move the level and its bodies nearer to (0, 0)";

pub(crate) fn is_too_far(position: Vec2) -> bool {
    position.abs().max_element() > MAX_DISTANCE
}

pub(crate) fn too_far(what: &str) -> String {
    let most = Limits::count_text(MAX_DISTANCE as usize);
    format!(
        "{what} is past the limit of {most} m from zero, beyond which the sandbox gets speeds wrong"
    )
}

impl Scenario {
    /// Where it does not fit `level`.
    pub fn flaws_in(&self, level: &Level) -> ValidationErrors {
        let mut errors = ValidationErrors::default();
        let tags: std::collections::BTreeSet<_> =
            level.spawns.iter().flat_map(|spawn| &spawn.tags).collect();
        for Entry { path, actor, side, .. } in self.entries() {
            // A level may well lose its last chest, so for a pickup only what looks like a slip counts.
            let is_slip =
                |tag: &str| did_you_mean(tag, &tags).is_some_and(|help| help.ends_with('?'));
            if let Some(tag) = actor
                .on
                .as_ref()
                .filter(|tag| !tags.contains(tag) && (side != Side::Pickup || is_slip(tag)))
            {
                errors.add(
                    format_args!("{path}/on"),
                    format!("no spawn of the level has the tag `{tag}`"),
                    did_you_mean(tag, &tags),
                );
            }
            let count = level.spawns.len();
            let is_its_spawn = |(spawn, number): &(&Spawn, usize)| {
                actor.spawns.contains(number)
                    || actor.on.as_ref().is_some_and(|tag| spawn.tags.contains(tag))
            };
            let spawns = level.spawns.iter().zip(1..).filter(is_its_spawn);
            let spawn_field = if actor.on.is_some() { "on" } else { "spawns" };
            let mut starts =
                spawns.map(|(spawn, _)| (spawn_field, spawn.at)).chain([("at", actor.at)]);
            if let Some((field, at)) = starts.find(|(_, at)| is_too_far(at.abs() + actor.jitter)) {
                let field = if is_too_far(at) { field } else { "jitter" };
                errors.add(
                    format_args!("{path}/{field}"),
                    too_far("this start"),
                    Some(MOVE_IT.to_owned()),
                );
            }
            for (index, number) in
                actor.spawns.iter().enumerate().filter(|(_, number)| !(1..=count).contains(*number))
            {
                let help = format!("spawns are numbered from 1, and the level has {count}");
                errors.add(
                    format_args!("{path}/spawns/{index}"),
                    format!("there is no spawn {number}"),
                    Some(help),
                );
            }
            let (view, help, fields): (_, _, &[_]) = match level.view {
                View::Platformer => (
                    "platformer",
                    "it has a `size`, a `speed` and a `jump`",
                    &[("radius", actor.radius.is_some()), ("force", actor.force.is_some())],
                ),
                _ => (
                    "top-down",
                    "it belongs in a level with `view: Platformer`",
                    &[("size", actor.size.is_some()), ("jump", actor.jump.is_some())],
                ),
            };
            for (field, _) in fields.iter().filter(|(_, is_given)| *is_given) {
                errors.add(
                    format_args!("{path}/{field}"),
                    format!("a {view} body has no `{field}`"),
                    Some(help.to_owned()),
                );
            }
        }
        if let Some(index) = level.portals.iter().position(|portal| is_too_far(portal.to)) {
            let exit = format!("the exit of the level's portal {}", index + 1);
            errors.add("level", too_far(&exit), Some(MOVE_IT.to_owned()));
        }
        errors
    }

    /// What is wrong with it, whatever the scripts are.
    pub fn validate(&self, limits: &Limits) -> ValidationErrors {
        let mut errors = ValidationErrors::default();
        errors.version(self.version, Self::VERSION);
        let entries = self.entries();
        let mut named = std::collections::BTreeMap::new();
        let mut bodies = 0_u64;
        for entry in &entries {
            entry.check(&mut errors);
            if named.insert(entry.name.as_str(), entry).is_some() {
                errors.duplicate(&entry.path, "bodies", &entry.name);
            }
            let before = bodies;
            bodies = bodies.saturating_add(entry.actor.count.unwrap_or(1));
            if (before..bodies).contains(&(limits.bodies as u64)) {
                let most = Limits::count_text(limits.bodies);
                let message = format!("this scenario is past the limit of {most} bodies");
                errors.add(format_args!("{}/count", entry.path), message, None);
            }
        }
        for entry in &entries {
            let group = entry.name.rsplit_once('.').and_then(|(group, _)| named.get(group));
            if group.is_some_and(|group| group.has_member(&entry.name)) {
                errors.duplicate(&entry.path, "bodies", &entry.name);
            }
        }
        errors.at_least("", "seconds", self.seconds as f32, 0.02);
        errors.at_least("", "seeds", self.seeds as f32, 1.0);
        if self.seconds * self.seeds as f64 > 3e7 {
            errors.add("seeds", "`seconds` times `seeds` is past the limit of 30,000,000", None);
        }
        for (index, expectation) in self.expect.iter().enumerate() {
            if expectation
                .deadline()
                .flatten()
                .is_some_and(|within| !(0.0..=self.seconds).contains(&within))
            {
                let message = format!(
                    "`within` must be from 0 to the scenario's `seconds`, which is {}",
                    self.seconds
                );
                errors.add(format_args!("expect/{index}/within"), message, None);
            }
        }
        check_times(&mut errors, "schedule", self.schedule.iter().map(|cue| cue.time));
        errors
    }
}

impl Entry<'_> {
    fn check(&self, errors: &mut ValidationErrors) {
        let Self { path, side, name, actor } = self;
        let mut refuse = |field: &str, message: &str, help: &str| {
            errors.add(format_args!("{path}/{field}"), message, Some(help.to_owned()));
        };
        if name.trim().is_empty() || name.contains(|c: char| c == '=' || c == '#' || c.is_control())
        {
            refuse("name", "this cannot be a name", "use printable text with no `=` or `#` in it");
        }
        match side {
            Side::Player if actor.script.is_some() => {
                refuse("script", "a player has no `script`", "write `pilot: Script(\"name\")`");
            }
            Side::Player if actor.behavior().is_none() && !actor.params.0.is_empty() => {
                refuse("params", "no script pilots this player", "remove its `params`");
            }
            Side::Enemy if actor.script.is_none() => {
                refuse("script", "an enemy needs a `script`", "such as `script: \"hunter\"`");
            }
            Side::Enemy if actor.pilot.is_some() => {
                refuse("pilot", "an enemy has no `pilot`", "its `script` steers it");
            }
            Side::Enemy if actor.force.is_some() => {
                let help = "an enemy's script chooses its force: try `params: {\"force\": 20}`";
                refuse("force", "only a player has a `force`", help);
            }
            Side::Pickup if actor.behavior().is_some() || actor.pilot.is_some() => {
                refuse("script", "a pickup has no `script` or `pilot`", "list it under `enemies`");
            }
            _ => {}
        }
        for (field, is_given, owner) in [
            ("wave", actor.wave.is_some(), Side::Enemy),
            ("damage", actor.damage.is_some(), Side::Enemy),
            ("heals", actor.heals.is_some(), Side::Pickup),
        ] {
            if is_given && *side != owner {
                refuse(
                    field,
                    &format!("a {} has no `{field}`", side.tag()).replace("a e", "an e"),
                    "remove it",
                );
            }
        }
        if actor.think_rate.is_some_and(|rate| !Limits::THINK_RATES.contains(&rate)) {
            refuse(
                "think_rate",
                Limits::BAD_THINK_RATE,
                "leave it out to think as often as the script says",
            );
        }
        errors.point(path, "at", actor.at);
        errors.point(path, "velocity", actor.velocity);
        for (field, value, min) in [
            ("mass", actor.mass, MIN_MASS),
            ("radius", actor.radius, MIN_RADIUS),
            ("drag", actor.drag, 0.0),
            ("force", actor.force, 0.0),
            ("size", actor.size.map(|size| size.x), MIN_RADIUS * 2.0),
            ("size", actor.size.map(|size| size.y), MIN_RADIUS * 2.0),
            ("speed", actor.speed, 0.1),
            ("jump", actor.jump, 0.0),
            ("health", actor.health, 0.001),
            ("damage", actor.damage, 0.0),
            ("heals", actor.heals, 0.0),
            ("delay", Some(actor.delay), 0.0),
            ("jitter", Some(actor.jitter), 0.0),
            ("every", Some(actor.every), 0.0),
            ("respawn", actor.respawn, 0.0),
        ] {
            value.inspect(|value| errors.at_least(path, field, *value, min));
        }
        if let Some(Pilot::Timeline(keys)) = &actor.pilot {
            let path = format!("{path}/pilot");
            check_times(errors, &path, keys.iter().map(|key| key.time));
            for (index, key) in keys.iter().enumerate() {
                errors.point(format_args!("{path}/{index}"), "stick", key.stick);
                errors.point(format_args!("{path}/{index}"), "aim", key.aim.unwrap_or_default());
            }
        }
    }
}

fn check_times(errors: &mut ValidationErrors, list: &str, times: impl Iterator<Item = f64>) {
    let mut last = 0.0;
    for (index, time) in times.enumerate() {
        errors.at_least(format_args!("{list}/{index}"), "time", time as f32, 0.0);
        if (0.0..last).contains(&time) {
            let message = format!("`time` {time} comes after {last}");
            let help = "list the entries from first to last".to_owned();
            errors.add(format_args!("{list}/{index}/time"), message, Some(help));
        }
        last = time;
    }
}
