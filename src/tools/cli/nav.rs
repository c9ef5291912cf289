//! `lurcher nav`.

use std::path::PathBuf;

use clap::Args;
use glam::Vec2;
use serde_json::{Value, json};

use super::{
    output::{Failure, Output, Verdict, counted, warn},
    paths,
};
use crate::tools::{analysis::solid_area, scenario::Project};
use lurcher::{
    Level, Limits, Severity, View,
    nav::{Gait, Graph, Link, LinkKind, Rejection, Terrain},
    project::{Document, Location},
};

/// A level, and the body that is to get about it.
#[derive(Args)]
pub(super) struct Subject {
    /// A level's file, or the name of one in `content/levels` or built in
    #[arg(value_parser = paths::input_or_name())]
    pub level: PathBuf,
    /// The body's width and height in meters [default: 0.8,0.9, or from above 1,1]
    #[arg(long, value_name = "W,H", value_parser = size)]
    pub size: Option<Vec2>,
    /// The body's speed in meters a second [default: 6]
    #[arg(long, value_parser = |text: &str| number(text, 0.1))]
    pub speed: Option<f32>,
    /// How many meters high the body jumps [default: 3.2]
    #[arg(long, value_parser = |text: &str| number(text, 0.0))]
    jump: Option<f32>,
}

fn number(text: &str, min: f32) -> Result<f32, String> {
    let number = text.trim().parse().ok().filter(|number| (min..=1e6).contains(number));
    number.ok_or_else(|| format!("give a number from {min} to 1,000,000"))
}

fn size(text: &str) -> Result<Vec2, String> {
    let (width, height) =
        text.split_once(',').ok_or("give a width and a height, such as 0.8,0.9")?;
    Ok(Vec2::new(number(width, 0.02)?, number(height, 0.02)?))
}

impl Subject {
    pub fn load(&self) -> Result<(Location, Terrain, Graph), Failure> {
        let file = match self.level.exists() {
            true => Location::disk(&self.level),
            false => Project::at(".").level(&self.level.to_string_lossy())?,
        };
        let document = Document::<Level>::read(file.clone(), &Limits::default(), None);
        for problem in document.remarks() {
            warn(&format!("{}\n", problem.with_severity(Severity::Note)));
        }
        let terrain = Terrain::new(Level::clone(&*document.parsed?));
        let mut gait = Gait::default();
        gait.size = self.size.unwrap_or(gait.size);
        gait.speed = self.speed.unwrap_or(gait.speed);
        gait.jump = self.jump.unwrap_or(gait.jump);
        let graph = Graph::new(&terrain, gait);
        Ok((file, terrain, graph))
    }
}

/// By its shortest decimal, which JSON's wider numbers would otherwise spoil.
pub(super) fn short(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

fn pair(point: Vec2) -> [f64; 2] {
    point.to_array().map(short)
}

pub(super) fn link_json(graph: &Graph, link: &Link) -> Value {
    let name = |at: usize| graph.nodes().get(at).map(|node| &node.name);
    json!({
        "from": name(link.from),
        "to": name(link.to),
        "kind": link.kind,
        "cost": short(link.cost),
        "takeoff": pair(link.takeoff),
        "landing": pair(link.landing),
        "speed": short(link.speed),
        "jump": short(link.jump),
        "climb": short(link.climb),
    })
}

fn rejection_json(Rejection { takeoff, landing, miss, .. }: &Rejection) -> Value {
    json!({ "takeoff": pair(*takeoff), "landing": pair(*landing), "why": miss.to_string() })
}

pub(super) fn span(from: Vec2, to: Vec2) -> String {
    format!("({:.1}, {:.1}) to ({:.1}, {:.1})", from.x, from.y, to.x, to.y)
}

#[derive(Args)]
#[command(after_help = "Example:\n  lurcher nav tower --verify")]
pub(super) struct Nav {
    #[command(flatten)]
    subject: Subject,
    /// Travels every link with the mover, and fails if any does not work
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    pub output: Output,
}

impl Nav {
    pub fn execute(&self) -> Result<Verdict, Failure> {
        const MAX_LISTED: usize = 12;
        let (file, terrain, graph) = self.subject.load()?;
        let failures = if self.verify { graph.verify(&terrain) } else { Vec::new() };
        let (level, area) = (terrain.level(), solid_area(terrain.level()));
        let nodes: Vec<_> = match level.view {
            View::Platformer => {
                graph.named_stops().map(|(name, stop)| (name, graph.nodes()[stop].at)).collect()
            }
            _ => level.nodes.iter().map(|node| (&node.name, node.at)).collect(),
        };
        let json = json!({
            "solid_area": area,
            "nodes": nodes.iter().map(|(name, at)| json!({ "name": name, "at": pair(*at) })).collect::<Value>(),
            "links": graph.links().iter().map(|link| link_json(&graph, link)).collect::<Value>(),
            "rejected": graph.rejections().map(rejection_json).collect::<Value>(),
            "failed": failures.len(),
            "failures": failures.iter().map(rejection_json).collect::<Value>(),
        });
        self.output.print(&json, || {
            let (nodes, links) = (
                counted(nodes.len(), "node", "nodes"),
                counted(graph.links().len(), "link", "links"),
            );
            let mut lines = vec![format!(
                "{}: {nodes}, {links}, and {area:.1} square meters of solid.",
                file.label()
            )];
            for kind in
                [LinkKind::Walk, LinkKind::Drop, LinkKind::Jump, LinkKind::Ladder, LinkKind::Portal]
            {
                lines.push(format!(
                    "  {kind:8}{}",
                    graph.links().iter().filter(|link| link.kind == kind).count()
                ));
            }
            lines.extend(
                (level.view == View::TopDown)
                    .then(|| "Only a level with `view: Platformer` has links.".to_owned()),
            );
            let explain =
                |jump: &Rejection| format!("  {}: {}", span(jump.takeoff, jump.landing), jump.miss);
            let rejected = graph.rejections().count();
            lines.extend((rejected > 0).then(|| "Jumps that do not work:".to_owned()));
            lines.extend(graph.rejections().take(MAX_LISTED).map(explain));
            lines.extend(
                (rejected > MAX_LISTED)
                    .then(|| format!("  and {} more, which --json lists", rejected - MAX_LISTED)),
            );
            lines.extend(
                self.verify.then(|| format!("Traveled every link: {} failed.", failures.len())),
            );
            lines.extend(failures.iter().map(explain));
            lines.join("\n")
        });
        Ok(Verdict::of(failures.is_empty()))
    }
}
