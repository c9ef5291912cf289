//! Finds the mistakes in a scenario that show without its scripts: in the file alone, or against its level.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::{Pilot, Scenario, ScenarioEntry, Side};
use lurcher::{
    Level, Limits, View,
    diagnostic::{ValidationErrors, did_you_mean},
};

/// The least mass that a body can have, in kilograms.
pub(crate) const MIN_MASS: f32 = 0.001;
/// The least radius that a body can have, in meters.
const MIN_RADIUS: f32 = 0.01;
/// How far a body may be from zero along each axis, in meters. Beyond this distance, an `f32` rounds a slow body's
/// steps by more than a few percent.
const MAX_DISTANCE: f32 = 4000.0;
const TOO_FAR_HELP: &str = "move the level and its bodies nearer to (0, 0)";

/// Returns whether `position` is too far from zero for the sandbox to move a body accurately.
pub(crate) fn is_too_far(position: Vec2) -> bool {
    position.abs().max_element() > MAX_DISTANCE
}

/// Returns the message which says that `subject` is too far from zero.
pub(crate) fn too_far_message(subject: &str) -> String {
    let limit = Limits::count_text(MAX_DISTANCE as usize);
    format!(
        "{subject} is past the limit of {limit} m from zero, beyond which the sandbox gets speeds wrong"
    )
}

impl Scenario {
    /// Returns the mistakes that the scenario has whatever its level and its scripts are.
    pub fn validate(&self, limits: &Limits) -> ValidationErrors {
        let mut errors = ValidationErrors::default();
        errors.check_version(self.version, Self::VERSION);
        check_entries(&mut errors, &self.entries(), limits);
        self.check_test_settings(&mut errors);
        check_times(&mut errors, "schedule", self.schedule.iter().map(|cue| cue.time));
        errors
    }

    /// Checks the fields that say how long a test plays, and the deadlines that must fall within that time.
    fn check_test_settings(&self, errors: &mut ValidationErrors) {
        errors.check_at_least("", "seconds", self.seconds as f32, 0.02);
        errors.check_at_least("", "seeds", self.seeds as f32, 1.0);
        if self.seconds * self.seeds as f64 > 3e7 {
            errors.add("seeds", "`seconds` times `seeds` is past the limit of 30,000,000", None);
        }
        for (index, expectation) in self.expect.iter().enumerate() {
            if let Some(within) = expectation.deadline().flatten()
                && !(0.0..=self.seconds).contains(&within)
            {
                let message = format!(
                    "`within` must be from 0 to the scenario's `seconds`, which is {}",
                    self.seconds
                );
                errors.add(format_args!("expect/{index}/within"), message, None);
            }
        }
    }

    /// Returns the ways in which the scenario does not fit `level`.
    pub fn validate_in_level(&self, level: &Level) -> ValidationErrors {
        let mut errors = ValidationErrors::default();
        let spawn_tags: BTreeSet<_> = level.spawns.iter().flat_map(|spawn| &spawn.tags).collect();
        for entry in self.entries() {
            entry.check_spawn_tag(&mut errors, &spawn_tags);
            entry.check_start_distance(&mut errors, level);
            entry.check_spawn_numbers(&mut errors, level);
            entry.check_fields_for_view(&mut errors, level.view);
        }
        if let Some(index) = level.portals.iter().position(|portal| is_too_far(portal.to)) {
            let exit = format!("the exit of the level's portal {}", index + 1);
            errors.add("level", too_far_message(&exit), Some(TOO_FAR_HELP.to_owned()));
        }
        errors
    }
}

/// Checks each entry, that no two bodies share a name, and that there are not too many bodies.
fn check_entries(errors: &mut ValidationErrors, entries: &[ScenarioEntry], limits: &Limits) {
    let mut by_name = BTreeMap::new();
    let mut body_count = 0_u64;
    for entry in entries {
        entry.check_fields(errors);
        entry.check_ranges(errors);
        if by_name.insert(entry.name.as_str(), entry).is_some() {
            errors.add_duplicate_name(&entry.path, "bodies", &entry.name);
        }

        // Only the entry that crosses the limit is blamed.
        let count_before = body_count;
        body_count = body_count.saturating_add(entry.actor.count.unwrap_or(1));
        if (count_before..body_count).contains(&(limits.bodies as u64)) {
            let limit = Limits::count_text(limits.bodies);
            let message = format!("this scenario is past the limit of {limit} bodies");
            errors.add(format_args!("{}/count", entry.path), message, None);
        }
    }

    // A name such as `wolf.2` can also clash with a body that another entry's `count` makes.
    for entry in entries {
        let other = entry.name.rsplit_once('.').and_then(|(stem, _)| by_name.get(stem));
        if other.is_some_and(|other| other.has_body_named(&entry.name)) {
            errors.add_duplicate_name(&entry.path, "bodies", &entry.name);
        }
    }
}

impl ScenarioEntry<'_> {
    /// Checks the name, the think rate, and that the actor has only the fields that its side can have.
    fn check_fields(&self, errors: &mut ValidationErrors) {
        let Self { path, side, name, actor } = self;
        let mut report = |field: &str, message: &str, help: &str| {
            errors.add(format_args!("{path}/{field}"), message, Some(help.to_owned()));
        };
        if name.trim().is_empty() || name.contains(|c: char| c == '=' || c == '#' || c.is_control())
        {
            report("name", "this cannot be a name", "use printable text with no `=` or `#` in it");
        }
        match side {
            Side::Player if actor.script.is_some() => {
                report("script", "a player has no `script`", "write `pilot: Script(\"name\")`");
            }
            Side::Player if actor.behavior().is_none() && !actor.params.0.is_empty() => {
                report("params", "no script pilots this player", "remove its `params`");
            }
            Side::Enemy if actor.script.is_none() => {
                report("script", "an enemy needs a `script`", "such as `script: \"hunter\"`");
            }
            Side::Enemy if actor.pilot.is_some() => {
                report("pilot", "an enemy has no `pilot`", "its `script` steers it");
            }
            Side::Enemy if actor.force.is_some() => {
                let help = "an enemy's script chooses its force: try `params: {\"force\": 20}`";
                report("force", "only a player has a `force`", help);
            }
            Side::Pickup if actor.behavior().is_some() || actor.pilot.is_some() => {
                report("script", "a pickup has no `script` or `pilot`", "list it under `enemies`");
            }
            _ => {}
        }
        for (field, is_given, allowed_side) in [
            ("wave", actor.wave.is_some(), Side::Enemy),
            ("damage", actor.damage.is_some(), Side::Enemy),
            ("heals", actor.heals.is_some(), Side::Pickup),
            ("melee", actor.melee.is_some(), Side::Player),
            ("gun", actor.gun.is_some(), Side::Player),
        ] {
            if is_given && *side != allowed_side {
                report(
                    field,
                    &format!("a {} has no `{field}`", side.tag()).replace("a e", "an e"),
                    "remove it",
                );
            }
        }
        if actor.think_rate.is_some_and(|rate| !Limits::THINK_RATES.contains(&rate)) {
            report(
                "think_rate",
                Limits::BAD_THINK_RATE,
                "leave it out to think as often as the script says",
            );
        }
    }

    /// Checks that the actor's numbers and points are within their ranges.
    fn check_ranges(&self, errors: &mut ValidationErrors) {
        let Self { path, actor, .. } = self;
        errors.check_point(path, "at", actor.at);
        errors.check_point(path, "velocity", actor.velocity);
        errors.check_direction(path, "facing", actor.facing);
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
            if let Some(value) = value {
                errors.check_at_least(path, field, value, min);
            }
        }
        if let Some(roll) = &actor.roll {
            roll.check(&format!("{path}/roll"), errors);
        }
        if let Some(parry) = &actor.parry {
            parry.check(&format!("{path}/parry"), errors);
        }
        if let Some(movement) = &actor.movement {
            movement.check(format_args!("{path}/movement"), errors);
        }
        if let Some(Pilot::Timeline(keys)) = &actor.pilot {
            let path = format!("{path}/pilot");
            check_times(errors, &path, keys.iter().map(|key| key.time));
            for (index, key) in keys.iter().enumerate() {
                errors.check_point(format_args!("{path}/{index}"), "stick", key.stick);
                errors.check_point(
                    format_args!("{path}/{index}"),
                    "aim",
                    key.aim.unwrap_or_default(),
                );
            }
        }
    }

    /// Checks that a spawn point of the level has the tag that `on` names.
    fn check_spawn_tag(&self, errors: &mut ValidationErrors, spawn_tags: &BTreeSet<&String>) {
        let Some(tag) = &self.actor.on else { return };
        if spawn_tags.contains(tag) {
            return;
        }

        // A level may well lose its last chest, so a pickup's tag is an error only if it looks like a typo.
        let help = did_you_mean(tag, spawn_tags);
        let looks_like_typo = help.as_ref().is_some_and(|help| help.ends_with('?'));
        if self.side != Side::Pickup || looks_like_typo {
            let message = format!("no spawn of the level has the tag `{tag}`");
            errors.add(format_args!("{}/on", self.path), message, help);
        }
    }

    /// Checks that no body of the actor can start too far from zero, and blames the field that puts it there.
    fn check_start_distance(&self, errors: &mut ValidationErrors, level: &Level) {
        let Self { path, actor, .. } = self;
        let spawn_field = if actor.on.is_some() { "on" } else { "spawns" };
        let mut starts = Vec::new();
        for (spawn, number) in level.spawns.iter().zip(1..) {
            let has_tag = actor.on.as_ref().is_some_and(|tag| spawn.tags.contains(tag));
            if has_tag || actor.spawns.contains(&number) {
                starts.push((spawn_field, spawn.at));
            }
        }
        starts.push(("at", actor.at));

        let too_far = starts.into_iter().find(|(_, start)| is_too_far(start.abs() + actor.jitter));
        if let Some((field, start)) = too_far {
            let field = if is_too_far(start) { field } else { "jitter" };
            let help = Some(TOO_FAR_HELP.to_owned());
            errors.add(format_args!("{path}/{field}"), too_far_message("this start"), help);
        }
    }

    /// Checks that the level has each spawn point that `spawns` lists.
    fn check_spawn_numbers(&self, errors: &mut ValidationErrors, level: &Level) {
        let count = level.spawns.len();
        for (index, number) in self.actor.spawns.iter().enumerate() {
            if !(1..=count).contains(number) {
                let message = format!("there is no spawn {number}");
                let help = format!("spawns are numbered from 1, and the level has {count}");
                errors.add(format_args!("{}/spawns/{index}", self.path), message, Some(help));
            }
        }
    }

    /// Checks that the actor has no field that belongs to the other view.
    fn check_fields_for_view(&self, errors: &mut ValidationErrors, view: View) {
        let Self { path, actor, .. } = self;
        let (view_name, help, wrong_fields) = match view {
            View::Platformer => (
                "platformer",
                "it has a `size`, a `speed` and a `jump`",
                vec![("radius", actor.radius.is_some()), ("force", actor.force.is_some())],
            ),
            _ => (
                "top-down",
                "it belongs in a level with `view: Platformer`",
                vec![
                    ("size", actor.size.is_some()),
                    ("jump", actor.jump.is_some()),
                    ("movement", actor.movement.is_some()),
                ],
            ),
        };
        for (field, is_given) in wrong_fields {
            if is_given {
                let message = format!("a {view_name} body has no `{field}`");
                errors.add(format_args!("{path}/{field}"), message, Some(help.to_owned()));
            }
        }
    }
}

/// Checks that the times in the list at the path `list` are not negative, and are in order.
fn check_times(errors: &mut ValidationErrors, list: &str, times: impl Iterator<Item = f64>) {
    let mut last = 0.0;
    for (index, time) in times.enumerate() {
        errors.check_at_least(format_args!("{list}/{index}"), "time", time as f32, 0.0);
        if (0.0..last).contains(&time) {
            let message = format!("`time` {time} comes after {last}");
            let help = "list the entries from first to last".to_owned();
            errors.add(format_args!("{list}/{index}/time"), message, Some(help));
        }
        last = time;
    }
}
