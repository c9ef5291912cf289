//! A level, and who is in it.

mod check;
mod expectation;
mod files;
mod project;

pub(crate) use check::{is_too_far, too_far};
pub(crate) use expectation::Expectation;
pub(crate) use files::{ScenarioFiles, ScenarioPaths};
pub(crate) use project::Project;

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use glam::Vec2;
use serde::{Deserialize, Deserializer, de};

use lurcher::ParamValue;

/// The lightest that a body can be.
pub(crate) const MIN_MASS: f32 = 0.001;

#[derive(Clone, Debug, PartialEq, Deserialize, serde::Serialize)]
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
    pub pickups: Vec<Actor>,
    pub schedule: Vec<Cue>,
    /// How long a test or a sweep plays it.
    pub seconds: f64,
    /// The first seed that a test plays, and how many.
    pub seed: u64,
    pub seeds: u64,
    pub expect: Vec<Expectation>,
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
            pickups: Vec::new(),
            schedule: Vec::new(),
            seconds: 10.0,
            seed: 0,
            seeds: 1,
            expect: Vec::new(),
        }
    }
}

/// One entry of a scenario: a body, or with `count` a group of them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Actor {
    pub name: Option<String>,
    pub script: Option<String>,
    pub pilot: Option<Pilot>,
    pub count: Option<u64>,
    pub at: Vec2,
    /// Meters by which the seed moves its start, at most.
    pub jitter: f32,
    pub velocity: Vec2,
    pub mass: Option<f32>,
    pub radius: Option<f32>,
    /// Newtons for each meter a second.
    pub drag: Option<f32>,
    /// Newtons that a player's full stick gives.
    pub force: Option<f32>,
    pub size: Option<Vec2>,
    /// Meters a second.
    pub speed: Option<f32>,
    /// Meters of height.
    pub jump: Option<f32>,
    pub flies: bool,
    pub health: Option<f32>,
    /// The health that an enemy's touch takes.
    pub damage: Option<f32>,
    /// The health that a pickup gives.
    pub heals: Option<f32>,
    /// It waits until every enemy of a lower wave has died.
    pub wave: Option<u32>,
    /// Seconds from the start of its wave.
    pub delay: f32,
    /// Seconds between the members of a group.
    pub every: f32,
    /// The level's spawns to enter at by turns, counted from 1.
    pub spawns: Vec<usize>,
    /// A tag: one stands on each of the level's spawns that has it.
    pub on: Option<String>,
    /// Whether it passes through other enemies.
    pub overlaps: bool,
    /// Seconds from a death to coming back.
    pub respawn: Option<f32>,
    pub tags: Vec<String>,
    /// Values for the fields of the game's vocabulary.
    pub fields: BTreeMap<String, Literal>,
    /// Whose blackboard, tokens and slots it shares.
    pub group: Option<String>,
    /// Times a second, in place of its script's.
    pub think_rate: Option<f32>,
    pub params: Settings,
}

#[derive(Clone, Debug, PartialEq, Deserialize, serde::Serialize)]
#[serde(transparent)]
pub(crate) struct Literal(
    #[serde(deserialize_with = "lurcher::project::literal")] pub lurcher::Value,
);

/// Who steers a player.
#[derive(Clone, Debug, PartialEq, Deserialize, serde::Serialize)]
pub(crate) enum Pilot {
    Keyboard,
    Timeline(Vec<Key>),
    Script(String),
}

/// The controls from `time` until the next key.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Key {
    pub time: f64,
    pub stick: Vec2,
    pub jump: bool,
    pub fire: bool,
    /// A point to fire at.
    pub aim: Option<Vec2>,
}

/// Values that change at a time.
#[derive(Clone, Debug, PartialEq, Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cue {
    pub time: f64,
    #[serde(default)]
    pub set: Settings,
    /// The name of a body or of an entry, with the event that it gets.
    #[serde(default)]
    pub send: BTreeMap<String, String>,
}

/// Names with values, in the order of the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Settings(pub Vec<(String, ParamValue)>);

/// Which list of a scenario an actor is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Side {
    Player,
    Enemy,
    Pickup,
}

impl Side {
    /// The tag that its bodies have.
    pub fn tag(self) -> &'static str {
        match self {
            Self::Player => "player",
            Self::Enemy => "enemy",
            Self::Pickup => "pickup",
        }
    }
}

/// An actor with its place in the scenario.
pub(crate) struct Entry<'a> {
    /// As a [`ValidationError`](lurcher::diagnostic::ValidationError) has it.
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
            .chain(listed("pickups", Side::Pickup, &self.pickups))
            .collect();
        let mut taken: BTreeSet<String> =
            all.iter().filter_map(|(_, _, actor)| actor.name.clone()).collect();
        let mut tried = BTreeMap::<&str, u64>::new();
        let mut entries = Vec::new();
        for (path, side, actor) in all {
            let stem =
                actor.script.as_deref().filter(|_| side == Side::Enemy).unwrap_or(side.tag());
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
#[derive(Deserialize, serde::Serialize)]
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

impl serde::Serialize for Settings {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let plain = |value: &ParamValue| match value {
            ParamValue::Bool(flag) => Plain::Bool(*flag),
            ParamValue::Number(number) => Plain::Number(*number),
            ParamValue::Text(text) => Plain::Text(text.to_string()),
            other => Plain::Text(other.to_string()),
        };
        to.collect_map(self.0.iter().map(|(name, value)| (name, plain(value))))
    }
}
