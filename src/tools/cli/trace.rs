//! `--trace`: one JSON line a tick, after deciding and before moving.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use glam::Vec2;
use serde::{Serialize, Serializer};

use super::destination::{Kind, unwritten};
use crate::tools::sandbox::{Entity, Sandbox};
use lurcher::{BodyId, Diagnostic, MindView, Value};

pub(super) struct Trace {
    path: PathBuf,
    file: BufWriter<File>,
}

impl Trace {
    pub fn new(path: &Path, file: File) -> Self {
        Self { path: path.to_owned(), file: BufWriter::new(file) }
    }

    /// Has the next tick keep every mind's scores.
    pub fn watch(sandbox: &mut Sandbox) {
        let everyone: Vec<_> = sandbox.runtime.minds().map(|(id, _)| id).collect();
        sandbox.runtime.watch(everyone);
    }

    pub fn write(&mut self, sandbox: &Sandbox, flush: bool) -> Result<(), Diagnostic> {
        let names = sandbox
            .entities()
            .iter()
            .filter(|entity| entity.life.is_alive)
            .map(|entity| (entity.body.id, entity.name()))
            .collect();
        let bodies = sandbox.entities().iter().map(|entity| {
            (entity.name(), BodyLine::new(entity, sandbox.runtime.inspect(entity.body.id), &names))
        });
        let line = Line { tick: sandbox.ticks(), bodies: bodies.collect() };
        (serde_json::to_writer(&mut self.file, &line).map_err(io::Error::from))
            .and_then(|()| self.file.write_all(b"\n"))
            .map_err(|error| unwritten(&self.path, Kind::Trace, &error))?;
        if flush { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<(), Diagnostic> {
        self.file.flush().map_err(|error| unwritten(&self.path, Kind::Trace, &error))
    }
}

type Names<'a> = BTreeMap<BodyId, &'a str>;

#[derive(Serialize)]
struct Line<'a> {
    tick: u64,
    #[serde(serialize_with = "in_order")]
    bodies: Vec<(&'a str, BodyLine<'a>)>,
}

fn in_order<S: Serializer>(entries: &[(&str, impl Serialize)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(entries.iter().map(|(name, value)| (name, value)))
}

#[derive(Serialize)]
struct BodyLine<'a> {
    position: Vec2,
    velocity: Vec2,
    facing: Vec2,
    mass: f32,
    alive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    health: Option<f32>,
    grounded: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    stick: Option<Vec2>,
    #[serde(flatten)]
    mind: Option<MindLine<'a>>,
}

#[derive(Serialize)]
struct MindLine<'a> {
    state: &'a str,
    parked: bool,
    #[serde(serialize_with = "in_order")]
    memory: Vec<(&'a str, Memory<'a>)>,
    aim: Option<Vec2>,
    force: Vec2,
    impulse: Vec2,
    #[serde(rename = "move")]
    velocity: Option<Vec2>,
    run: Option<f32>,
    jump: Option<f32>,
    climb: Option<f32>,
    actions: Vec<&'a str>,
    goal: Option<&'a str>,
    scores: BTreeMap<&'a str, Option<f32>>,
}

impl<'a> BodyLine<'a> {
    fn new(entity: &Entity, mind: Option<MindView<'a>>, names: &'a Names<'a>) -> Self {
        let mind = mind.map(|mind| {
            let intent = mind.intent().cloned().unwrap_or_default();
            MindLine {
                state: mind.state(),
                parked: mind.fault().is_some(),
                memory: mind.memory().map(|(name, value)| (name, Memory(value, names))).collect(),
                aim: intent.aim,
                force: intent.force,
                impulse: intent.impulse,
                velocity: intent.velocity,
                run: intent.run,
                jump: intent.jump,
                climb: intent.climb,
                actions: mind.actions().map(|action| action.name).collect(),
                goal: mind.goal(),
                scores: mind.scores().iter().map(|score| (&*score.node, score.total)).collect(),
            }
        });
        let lurcher::Body { position, velocity, facing, mass, stick, footing, .. } = entity.body;
        let (alive, health, grounded) =
            (entity.life.is_alive, entity.health, footing == lurcher::Footing::Ground);
        Self {
            position,
            velocity,
            facing,
            mass,
            alive,
            health,
            grounded,
            stick: entity.is_player().then_some(stick),
            mind,
        }
    }
}

/// A value of memory. A body is its name, or null once it has left.
struct Memory<'a>(&'a Value, &'a Names<'a>);

impl Serialize for Memory<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(value, names) = *self;
        match value {
            Value::Nil => to.serialize_none(),
            Value::Bool(flag) => flag.serialize(to),
            Value::Number(n) if n.fract() == 0.0 && n.abs() < 1e15 => (*n as i64).serialize(to),
            Value::Number(number) => number.serialize(to),
            Value::Text(text) | Value::Node(text) => text.serialize(to),
            Value::Vector(vector) => vector.serialize(to),
            Value::Body(id) => names.get(id).serialize(to),
            Value::Table(table) if table.is_list() => {
                to.collect_seq(table.iter().map(|(_, item)| Memory(item, names)))
            }
            Value::Table(table) => to.collect_map(table.iter().map(|(key, item)| {
                let key = match key {
                    Value::Text(text) | Value::Node(text) => text.to_string(),
                    Value::Body(id) if names.contains_key(id) => names[id].to_owned(),
                    other => other.to_string(),
                };
                (key, Memory(item, names))
            })),
            other => to.collect_str(other),
        }
    }
}
