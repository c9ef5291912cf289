//! A level, and who is in it.

use std::{collections::BTreeSet, fmt};

use glam::Vec2;
use serde::{Deserialize, Deserializer, de};

use super::{Flaws, Limits, ParamValue};

/// The lightest and the smallest that a body can be.
pub(crate) const MIN_MASS: f32 = 0.001;
const MIN_RADIUS: f32 = 0.01;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Scenario {
    version: u32,
    /// What to watch for. The window shows it.
    pub about: String,
    /// A path from the scenario's folder. With none, an endless plain.
    pub level: Option<String>,
    pub player: Option<Actor>,
    pub players: Vec<Actor>,
    pub enemies: Vec<Actor>,
    pub schedule: Vec<Cue>,
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            about: String::new(),
            level: None,
            player: Some(Actor::default()),
            players: Vec::new(),
            enemies: Vec::new(),
            schedule: Vec::new(),
        }
    }
}

/// One entry of a scenario: a body, or with `count` a group of them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Actor {
    pub name: Option<String>,
    pub script: Option<String>,
    pub pilot: Option<Pilot>,
    pub count: Option<u64>,
    pub at: Vec2,
    pub velocity: Vec2,
    pub mass: Option<f32>,
    pub radius: Option<f32>,
    /// Newtons for each meter a second.
    pub drag: Option<f32>,
    /// Newtons that a player's full stick gives.
    pub force: Option<f32>,
    pub tags: Vec<String>,
    pub params: Settings,
}

/// Who steers a player.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(crate) enum Pilot {
    Keyboard,
    Timeline(Vec<Key>),
    Script(String),
}

/// The controls from `time` until the next key.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Key {
    pub time: f64,
    pub stick: Vec2,
}

/// Values that change at a time.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cue {
    pub time: f64,
    pub set: Settings,
}

/// Names with values, in the order of the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Settings(pub Vec<(String, ParamValue)>);

/// Which list of a scenario an actor is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Player,
    Enemy,
}

/// An actor with its place in the scenario.
pub(crate) struct Entry<'a> {
    /// As a [`Flaw`](super::Flaw) has it.
    pub path: String,
    pub side: Side,
    /// Its own, or one made up for it.
    pub name: String,
    pub actor: &'a Actor,
}

impl Actor {
    /// The script that steers it.
    pub fn behavior(&self) -> Option<&str> {
        match &self.pilot {
            Some(Pilot::Script(name)) => Some(name),
            _ => self.script.as_deref(),
        }
    }
}

impl Entry<'_> {
    /// Whether `name` is that of one of its group.
    pub fn has_member(&self, name: &str) -> bool {
        let number = name.strip_prefix(&self.name).and_then(|rest| rest.strip_prefix('.'));
        let number = number.filter(|digits| !digits.starts_with(['0', '+']));
        let number = number.and_then(|digits| digits.parse::<u64>().ok());
        number.zip(self.actor.count).is_some_and(|(number, count)| number <= count)
    }
}

impl Scenario {
    pub const VERSION: u32 = 1;

    /// Every actor, players first. One with no name takes its script's, or `player`, with a number
    /// if that is taken.
    pub fn entries(&self) -> Vec<Entry<'_>> {
        fn listed<'a>(
            list: &'a str,
            side: Side,
            actors: &'a [Actor],
        ) -> impl Iterator<Item = (String, Side, &'a Actor)> {
            (actors.iter().enumerate())
                .map(move |(at, actor)| (format!("{list}/{at}"), side, actor))
        }
        let all: Vec<_> = (self.player.iter())
            .map(|actor| ("player".to_owned(), Side::Player, actor))
            .chain(listed("players", Side::Player, &self.players))
            .chain(listed("enemies", Side::Enemy, &self.enemies))
            .collect();
        let mut taken: BTreeSet<String> =
            all.iter().filter_map(|(_, _, actor)| actor.name.clone()).collect();
        let mut tried = std::collections::BTreeMap::<&str, u64>::new();
        let mut entries = Vec::new();
        for (path, side, actor) in all {
            let stem = match side {
                Side::Player => "player",
                Side::Enemy => actor.script.as_deref().unwrap_or("enemy"),
            };
            let name = actor.name.clone().unwrap_or_else(|| {
                loop {
                    let number = *tried.entry(stem).and_modify(|last| *last += 1).or_insert(1);
                    let name = if number == 1 { stem.into() } else { format!("{stem}{number}") };
                    if taken.insert(name.clone()) {
                        return name;
                    }
                }
            });
            entries.push(Entry { path, side, name, actor });
        }
        entries
    }

    /// What is wrong with it, whatever the scripts are.
    pub fn flaws(&self, limits: &Limits) -> Flaws {
        let mut flaws = Flaws::default();
        flaws.version(self.version, Self::VERSION);
        let entries = self.entries();
        let mut named = std::collections::BTreeMap::new();
        let mut bodies = 0_u64;
        for entry in &entries {
            entry.check(&mut flaws);
            if named.insert(entry.name.as_str(), entry).is_some() {
                flaws.duplicate(&entry.path, "bodies", &entry.name);
            }
            let before = bodies;
            bodies = bodies.saturating_add(entry.actor.count.unwrap_or(1));
            if (before..bodies).contains(&(limits.bodies as u64)) {
                let most = Limits::count_text(limits.bodies);
                let message = format!("this scenario is past the limit of {most} bodies");
                flaws.add(format_args!("{}/count", entry.path), message, None);
            }
        }
        for entry in &entries {
            let group = entry.name.rsplit_once('.').and_then(|(group, _)| named.get(group));
            if group.is_some_and(|group| group.has_member(&entry.name)) {
                flaws.duplicate(&entry.path, "bodies", &entry.name);
            }
        }
        check_times(&mut flaws, "schedule", self.schedule.iter().map(|cue| cue.time));
        flaws
    }
}

impl Entry<'_> {
    fn check(&self, flaws: &mut Flaws) {
        let Self { path, side, name, actor } = self;
        let mut refuse = |field: &str, message: &str, help: &str| {
            flaws.add(format_args!("{path}/{field}"), message, Some(help.to_owned()));
        };
        if name.trim().is_empty() || name.contains(|c: char| c == '=' || c.is_control()) {
            refuse("name", "this cannot be a name", "use printable text with no `=` in it");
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
            _ => {}
        }
        flaws.point(path, "at", actor.at);
        flaws.point(path, "velocity", actor.velocity);
        for (field, value, min) in [
            ("mass", actor.mass, MIN_MASS),
            ("radius", actor.radius, MIN_RADIUS),
            ("drag", actor.drag, 0.0),
            ("force", actor.force, 0.0),
        ] {
            value.inspect(|value| flaws.at_least(path, field, *value, min));
        }
        if let Some(Pilot::Timeline(keys)) = &actor.pilot {
            let path = format!("{path}/pilot");
            check_times(flaws, &path, keys.iter().map(|key| key.time));
            for (index, key) in keys.iter().enumerate() {
                flaws.point(format_args!("{path}/{index}"), "stick", key.stick);
            }
        }
    }
}

fn check_times(flaws: &mut Flaws, list: &str, times: impl Iterator<Item = f64>) {
    let mut last = 0.0;
    for (index, time) in times.enumerate() {
        flaws.at_least(format_args!("{list}/{index}"), "time", time as f32, 0.0);
        if (0.0..last).contains(&time) {
            let message = format!("`time` {time} comes after {last}");
            let help = "list the entries from first to last".to_owned();
            flaws.add(format_args!("{list}/{index}/time"), message, Some(help));
        }
        last = time;
    }
}

impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Map;
        impl<'de> de::Visitor<'de> for Map {
            type Value = Settings;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("names with values, such as {\"force\": 20}")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Settings, A::Error> {
                let (mut settings, mut seen) = (Vec::new(), BTreeSet::new());
                while let Some(name) = map.next_key::<String>()? {
                    if !seen.insert(name.clone()) {
                        return Err(de::Error::custom(format!("`{name}` is set twice")));
                    }
                    settings.push((name, map.next_value::<Plain>()?.into()));
                }
                Ok(Settings(settings))
            }
        }
        deserializer.deserialize_map(Map)
    }
}

/// A value as a designer writes it.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, true, false, or text in quotes")]
enum Plain {
    Bool(bool),
    Number(f64),
    Text(String),
}

impl From<Plain> for ParamValue {
    fn from(plain: Plain) -> Self {
        match plain {
            Plain::Bool(flag) => flag.into(),
            Plain::Number(number) => number.into(),
            Plain::Text(text) => text.as_str().into(),
        }
    }
}
