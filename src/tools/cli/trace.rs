//! Writes the file of `--trace`, which has one line of JSON for each tick.
//!
//! A line shows every body and every projectile after the scripts have decided, and before anything has moved.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use glam::Vec2;
use serde::{Serialize, Serializer};

use super::output_files::{OutputKind, write_error};
use crate::tools::world::{BodyView, World};
use lurcher::{Body, BodyId, Diagnostic, Footing, LinkUnderWay, MindView, Telegraph, Value};

pub(super) struct TraceWriter {
    path: PathBuf,
    file: BufWriter<File>,
}

impl TraceWriter {
    pub fn new(path: &Path, file: File) -> Self {
        Self { path: path.to_owned(), file: BufWriter::new(file) }
    }

    /// Has the next tick keep the node scores of every mind. The runtime keeps them only for the minds that it watches.
    pub fn request_scores(world: &mut dyn World) {
        let everyone: Vec<_> = world.runtime().minds().map(|(id, _)| id).collect();
        world.runtime_mut().watch(everyone);
    }

    /// Writes the line of the present tick.
    pub fn write(&mut self, world: &dyn World) -> Result<(), Diagnostic> {
        let named: Vec<(Cow<str>, BodyView)> =
            world.bodies().map(|view| (view.name(), view)).collect();
        let living = named.iter().filter(|(_, view)| view.is_alive);
        let names = living.map(|(name, view)| (view.body.id, &**name)).collect();
        let bodies = named.iter().map(|(name, view)| {
            (&**name, TraceBody::new(*view, world.runtime().inspect(view.body.id), &names))
        });
        let projectiles = world.projectiles().map(|projectile| TraceProjectile {
            kind: &projectile.kind,
            position: projectile.position,
            velocity: projectile.velocity,
        });
        let line = TraceLine {
            tick: world.ticks(),
            bodies: bodies.collect(),
            projectiles: projectiles.collect(),
        };

        serde_json::to_writer(&mut self.file, &line).map_err(|error| self.error(&error.into()))?;
        self.file.write_all(b"\n").map_err(|error| self.error(&error))
    }

    pub fn flush(&mut self) -> Result<(), Diagnostic> {
        self.file.flush().map_err(|error| self.error(&error))
    }

    fn error(&self, error: &io::Error) -> Diagnostic {
        write_error(&self.path, OutputKind::Trace, error)
    }
}

/// The name of each living body.
type BodyNames<'a> = BTreeMap<BodyId, &'a str>;

#[derive(Serialize)]
struct TraceLine<'a> {
    tick: u64,
    #[serde(serialize_with = "as_ordered_map")]
    bodies: Vec<(&'a str, TraceBody<'a>)>,
    projectiles: Vec<TraceProjectile<'a>>,
}

#[derive(Serialize)]
struct TraceProjectile<'a> {
    kind: &'a str,
    position: Vec2,
    velocity: Vec2,
}

/// Serializes named values as a JSON object whose keys stay in order.
fn as_ordered_map<S: Serializer>(
    entries: &[(&str, impl Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(name, value)| (name, value)))
}

/// One body's part of a line.
#[derive(Serialize)]
struct TraceBody<'a> {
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
    mind: Option<TraceMind<'a>>,
}

/// The fields that a body with a script has too: its state, its memory and its intent.
#[derive(Serialize)]
struct TraceMind<'a> {
    state: &'a str,
    step: Option<&'a str>,
    parked: bool,
    #[serde(serialize_with = "as_ordered_map")]
    memory: Vec<(&'a str, TraceValue<'a>)>,
    aim: Option<Vec2>,
    force: Vec2,
    impulse: Vec2,
    #[serde(rename = "move")]
    velocity: Option<Vec2>,
    run: Option<f32>,
    jump: Option<f32>,
    hold_jump: bool,
    dash: bool,
    climb: Option<f32>,
    rise: Option<f32>,
    link: Option<LinkUnderWay>,
    telegraph: Option<Box<Telegraph>>,
    actions: Vec<&'a str>,
    goal: Option<&'a str>,
    scores: BTreeMap<&'a str, Option<f32>>,
}

impl<'a> TraceBody<'a> {
    fn new(view: BodyView, mind: Option<MindView<'a>>, names: &'a BodyNames<'a>) -> Self {
        let Body { position, velocity, facing, mass, stick, footing, .. } = *view.body;
        Self {
            position,
            velocity,
            facing,
            mass,
            alive: view.is_alive,
            health: view.health(),
            grounded: footing == Footing::Ground,
            stick: view.is_player().then_some(stick),
            mind: mind.map(|mind| TraceMind::new(mind, names)),
        }
    }
}

impl<'a> TraceMind<'a> {
    fn new(mind: MindView<'a>, names: &'a BodyNames<'a>) -> Self {
        let intent = mind.intent().cloned().unwrap_or_default();
        Self {
            state: mind.state(),
            step: mind.step_name(),
            parked: mind.fault().is_some(),
            memory: mind
                .memory()
                .map(|(name, value)| (name, TraceValue { value, names }))
                .collect(),
            aim: intent.aim,
            force: intent.force,
            impulse: intent.impulse,
            velocity: intent.velocity,
            run: intent.run,
            jump: intent.jump,
            hold_jump: intent.hold_jump,
            dash: intent.dash,
            climb: intent.climb,
            rise: intent.rise,
            link: intent.link,
            telegraph: intent.telegraph,
            actions: mind.actions().map(|action| action.name).collect(),
            goal: mind.goal(),
            scores: mind.scores().iter().map(|score| (&*score.node, score.total)).collect(),
        }
    }
}

/// A value in a script's memory. A body is written as its name, or as null once the body has left play.
struct TraceValue<'a> {
    value: &'a Value,
    names: &'a BodyNames<'a>,
}

impl Serialize for TraceValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = self.names;
        match self.value {
            Value::Nil => serializer.serialize_none(),
            Value::Bool(flag) => flag.serialize(serializer),
            // A whole number is written with no `.0`.
            Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
                (*number as i64).serialize(serializer)
            }
            Value::Number(number) => number.serialize(serializer),
            Value::Text(text) | Value::Node(text) => text.serialize(serializer),
            Value::Vector(vector) => vector.serialize(serializer),
            Value::Body(id) => names.get(id).serialize(serializer),
            Value::Table(table) if table.is_list() => {
                serializer.collect_seq(table.iter().map(|(_, value)| TraceValue { value, names }))
            }
            Value::Table(table) => serializer.collect_map(
                table
                    .iter()
                    .map(|(key, value)| (key_text(key, names), TraceValue { value, names })),
            ),
            other => serializer.collect_str(other),
        }
    }
}

/// Returns a table's key as text, since JSON has no other kind of key.
fn key_text(key: &Value, names: &BodyNames) -> String {
    match key {
        Value::Text(text) | Value::Node(text) => text.to_string(),
        Value::Body(id) if names.contains_key(id) => names[id].to_owned(),
        other => other.to_string(),
    }
}
