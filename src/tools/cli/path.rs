//! `lurcher path`.

use std::{path::PathBuf, time::Instant};

use clap::Args;
use glam::Vec2;
use serde_json::{Value, json};

use super::{
    nav::{Subject, link_json, short, span},
    output::{Failure, Output, Verdict, counted},
    paths,
};
use crate::tools::analysis::GridMap;
use lurcher::{
    Body, Diagnostic,
    diagnostic::did_you_mean,
    nav::{ClearanceGrid, Graph, Link, LinkKind, PathQuery, Terrain, grid::GridSearch},
};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  lurcher path tower --from pad --to top\n  lurcher path arena.map --queries arena.map.scen"
)]
pub(super) struct Path {
    #[command(flatten)]
    subject: Subject,
    /// The node to start at
    #[arg(long, value_name = "NODE", required_unless_present = "queries")]
    from: Option<String>,
    /// The node to end at
    #[arg(long, value_name = "NODE", required_unless_present = "queries")]
    to: Option<String>,
    /// Takes LEVEL as a Moving AI grid map, and answers the queries in this file
    #[arg(long, value_name = "X.map.scen", conflicts_with_all = ["from", "to", "size", "speed", "jump"], value_parser = paths::input())]
    queries: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
}

/// The links of a route with the names along it, or why there is none.
type Found = Result<(Vec<Link>, Vec<String>), &'static str>;

fn on_foot(graph: &Graph, from: &str, to: &str) -> Found {
    let ends = graph.find(from).zip(graph.find(to));
    let route = ends
        .and_then(|(from, to)| graph.route(from, to))
        .ok_or_else(|| graph.why_not(ends.map(|(_, to)| to)))?;
    let links: Vec<_> = route.links.iter().map(|link| graph.links()[*link].clone()).collect();
    let names = [from]
        .into_iter()
        .chain(links.iter().map(|link| &*graph.nodes()[link.to].name))
        .map(str::to_owned)
        .collect();
    Ok((links, names))
}

impl Path {
    fn seen_from_above(&self, terrain: &Terrain, [from, to]: [&lurcher::Node; 2]) -> Found {
        let mut body = Body::new(0, from.at).with_size(self.subject.size.unwrap_or(Vec2::ONE));
        body.speed = self.subject.speed.unwrap_or(body.speed);
        let steps = ClearanceGrid::new(terrain, body.size).and_then(|clearance| {
            PathQuery { terrain, body: &body, goal: to.at }
                .steps(&clearance, &mut GridSearch::default())
        });
        Ok((steps.map_err(|why| why.text())?, vec![from.name.to_string(), to.name.to_string()]))
    }

    pub fn execute(&self) -> Result<Verdict, Failure> {
        if let Some(queries) = &self.queries {
            return self.answer(queries);
        }
        let (file, terrain, graph) = self.subject.load()?;
        let [from, to] = [&self.from, &self.to].map(|name| name.as_deref().unwrap_or_default());
        let nodes = &terrain.level().nodes;
        let placed = |name: &str| nodes.iter().find(|node| *node.name == *name);
        if let Some(name) =
            [from, to].into_iter().find(|name| placed(name).is_none() && graph.find(name).is_none())
        {
            let help = did_you_mean(name, nodes.iter().map(|node| &node.name));
            return Err(Diagnostic::error(&file.label(), format!("there is no node `{name}`"))
                .with_help(help)
                .into());
        }
        let found = match placed(from).zip(placed(to)).filter(|_| !terrain.has_gravity()) {
            Some(ends) => self.seen_from_above(&terrain, ends.into()),
            None => on_foot(&graph, from, to),
        };
        let (links, names) = match found {
            Ok(found) => found,
            Err(why) => {
                let json =
                    json!({ "found": false, "cost": null, "nodes": [], "links": [], "why": why });
                self.output
                    .print(&json, || format!("There is no route from {from} to {to}: {why}."));
                return Ok(Verdict::Fine);
            }
        };
        let cost = |links: &[Link]| links.iter().map(|link| link.cost).sum::<f32>() + 0.0;
        let json = json!({ "found": true, "cost": short(cost(&links)), "nodes": names, "links": links.iter().map(|link| link_json(&graph, link)).collect::<Value>() });
        self.output.print(&json, || {
            let runs = links.chunk_by(|a, b| {
                terrain.has_gravity() && a.kind == LinkKind::Walk && b.kind == LinkKind::Walk
            });
            let lines = runs.map(|run| {
                format!(
                    "\n  {:8}{:5.2} s  {}",
                    run[0].kind,
                    cost(run),
                    span(run[0].takeoff, run[run.len() - 1].landing)
                )
            });
            format!("From {from} to {to} in {:.2} s:{}", cost(&links), lines.collect::<String>())
        });
        Ok(Verdict::Fine)
    }

    fn answer(&self, queries: &std::path::Path) -> Result<Verdict, Failure> {
        let map = GridMap::read(&self.subject.level)?;
        let (queries, started) = (map.queries(queries)?, Instant::now());
        let mut prepared = map.prepare();
        let (prepare_ms, started) = (started.elapsed().as_secs_f64() * 1e3, Instant::now());
        let lengths: Vec<_> = queries.iter().map(|query| prepared.length(*query)).collect();
        let query_us = started.elapsed().as_secs_f64() * 1e6 / queries.len().max(1) as f64;
        self.output.print(&json!({ "lengths": lengths, "prepare_ms": prepare_ms, "query_us": query_us }), || {
            let (all, found) = (counted(lengths.len(), "query", "queries"), lengths.iter().flatten().count());
            format!("Prepared in {prepare_ms:.1} ms. Answered {all} in {query_us:.1} µs each; {found} have a path. --json lists the lengths.")
        });
        Ok(Verdict::Fine)
    }
}
