//! The types that a scenario file is read into. Recordings store these types too.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    Expectation, ParamAssignments,
    moves::{Parry, Roll},
};
use lurcher::Movement;

/// The contents of a scenario file.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Scenario {
    pub(super) version: u32,
    /// A description of what to watch for, which the workbench shows.
    pub about: String,
    /// The level's path, from the scenario's folder. With no level, the bodies stand on an endless plain.
    pub level: Option<String>,
    /// The first player. A scenario has one unless it says `player: None`.
    pub player: Option<Actor>,
    /// Any further players.
    pub players: Vec<Actor>,
    pub enemies: Vec<Actor>,
    pub pickups: Vec<Actor>,
    pub schedule: Vec<Cue>,
    /// How long a test or a sweep plays the scenario.
    pub seconds: f64,
    /// The first seed that a test plays.
    pub seed: u64,
    /// How many seeds a test plays.
    pub seeds: u64,
    pub expect: Vec<Expectation>,
}

impl Scenario {
    /// The newest version of the file format.
    pub const VERSION: u32 = 1;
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

/// A player, an enemy or a pickup as the file lists it. With `count` or `on`, it stands for several bodies.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Actor {
    pub name: Option<String>,
    /// The behavior that an enemy runs.
    pub script: Option<String>,
    pub pilot: Option<Pilot>,
    pub count: Option<u64>,
    /// The starting position, in meters.
    pub at: Vec2,
    /// The greatest distance, in meters, by which the seed moves the starting position.
    pub jitter: f32,
    pub velocity: Vec2,
    pub mass: Option<f32>,
    pub radius: Option<f32>,
    /// The drag, in newtons for each meter a second of speed.
    pub drag: Option<f32>,
    /// The force, in newtons, that a player's stick gives at full tilt.
    pub force: Option<f32>,
    pub size: Option<Vec2>,
    /// The running speed, in meters a second.
    pub speed: Option<f32>,
    /// The height of a jump, in meters.
    pub jump: Option<f32>,
    pub flies: bool,
    pub health: Option<f32>,
    /// The health that an enemy's touch takes.
    pub damage: Option<f32>,
    /// The health that a pickup gives.
    pub heals: Option<f32>,
    /// An enemy with a wave enters only when every enemy of a lower wave has died.
    pub wave: Option<u32>,
    /// The seconds from the start of the wave until the first body enters.
    pub delay: f32,
    /// The seconds between one body entering and the next.
    pub every: f32,
    /// The level's spawn points at which the bodies enter in turn, numbered from 1.
    pub spawns: Vec<usize>,
    /// A tag. One body stands on each of the level's spawn points that has this tag.
    pub on: Option<String>,
    /// Whether the bodies pass through other enemies.
    pub overlaps: bool,
    /// The seconds from a body's death until it enters again.
    pub respawn: Option<f32>,
    pub tags: Vec<String>,
    /// Values for the fields of the game's vocabulary.
    pub fields: BTreeMap<String, FieldValue>,
    /// The group whose blackboard, tokens and slots the bodies share.
    pub group: Option<String>,
    /// How many times a second the bodies think, in place of the script's own rate.
    pub think_rate: Option<f32>,
    pub params: ParamAssignments,
    /// How a platformer's body moves, in place of what its script declares.
    pub movement: Option<Movement>,
    /// The direction that the bodies face as they enter.
    pub facing: Option<Vec2>,
    /// The attack that a player's melee button starts.
    pub melee: Option<String>,
    /// The attack that a player's fire button starts, in place of the usual gun.
    pub gun: Option<String>,
    pub roll: Option<Roll>,
    pub parry: Option<Parry>,
}

impl Actor {
    /// Returns the name of the attack that a player's fire button starts.
    pub fn gun_name(&self) -> &str {
        self.gun.as_deref().unwrap_or("shoot")
    }

    /// Returns the name of the behavior that steers the actor: an enemy's script, or a player's scripted pilot.
    pub fn behavior(&self) -> Option<&str> {
        match &self.pilot {
            Some(Pilot::Script(name)) => Some(name),
            _ => self.script.as_deref(),
        }
    }
}

/// The value of a body's field, written without its type: `3`, `true` or `"red"`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(transparent)]
pub(crate) struct FieldValue(
    #[serde(deserialize_with = "lurcher::project::deserialize_literal")] pub lurcher::Value,
);

/// What steers a player.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum Pilot {
    Keyboard,
    Timeline(Vec<TimelineKey>),
    Script(String),
}

/// The controls that a player holds from `time`, in seconds, until the next key of its timeline.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename = "Key", default, deny_unknown_fields)]
pub(crate) struct TimelineKey {
    pub time: f64,
    pub stick: Vec2,
    pub jump: bool,
    pub fire: bool,
    /// A point to fire or to strike at.
    pub aim: Option<Vec2>,
    pub dash: bool,
    pub attack: bool,
    pub parry: bool,
}

/// One item of the schedule: the values to set and the events to send at `time`, in seconds.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cue {
    pub time: f64,
    #[serde(default)]
    pub set: ParamAssignments,
    /// Maps the name of a body or of an actor to the event that it receives.
    #[serde(default)]
    pub send: BTreeMap<String, String>,
}
