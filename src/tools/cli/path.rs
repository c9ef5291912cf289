//! `lurcher path`: finds a route between two nodes of a level, or answers the queries of a Moving AI benchmark map.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use clap::Args;
use glam::Vec2;
use serde_json::{Value, json};

use super::{
    level_args::{LevelArgs, NavigableLevel},
    nav_format::{link_json, segment_text},
    output::{CommandError, OutputArgs, Verdict, counted, json_number},
    parsers,
};
use crate::tools::analysis::MovingAiMap;
use lurcher::{
    Body, Diagnostic, Node,
    diagnostic::did_you_mean,
    nav::{ClearanceGrid, Graph, Link, LinkKind, PathQuery, Terrain, grid::GridSearch},
};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  lurcher path tower --from pad --to top\n  lurcher path arena.map --queries arena.map.scen"
)]
pub(super) struct PathArgs {
    #[command(flatten)]
    level_args: LevelArgs,
    /// The node to start at
    #[arg(long, value_name = "NODE", required_unless_present = "queries")]
    from: Option<String>,
    /// The node to end at
    #[arg(long, value_name = "NODE", required_unless_present = "queries")]
    to: Option<String>,
    /// Takes LEVEL as a Moving AI grid map, and answers the queries in this file
    #[arg(long, value_name = "X.map.scen", conflicts_with_all = ["from", "to", "size", "speed", "jump", "movement"], value_parser = parsers::input_path())]
    queries: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}

/// The links of a route, with the names of the nodes along the route.
struct NamedRoute {
    links: Vec<Link>,
    node_names: Vec<String>,
}

impl PathArgs {
    pub fn execute(&self) -> Result<Verdict, CommandError> {
        match &self.queries {
            Some(queries) => self.answer_queries(queries)?,
            None => self.find_route()?,
        }
        // That there is no route is an answer too, and not a failure.
        Ok(Verdict::Passed)
    }

    /// Prints the route from `--from` to `--to`, or why there is none.
    fn find_route(&self) -> Result<(), CommandError> {
        let NavigableLevel { file, terrain, graph } = self.level_args.load()?;
        let from = self.from.as_deref().unwrap_or_default();
        let to = self.to.as_deref().unwrap_or_default();

        let nodes = &terrain.level().nodes;
        let level_node = |name: &str| nodes.iter().find(|node| *node.name == *name);
        for name in [from, to] {
            if level_node(name).is_none() && graph.find(name).is_none() {
                let help = did_you_mean(name, nodes.iter().map(|node| &node.name));
                let error = Diagnostic::error(&file.label(), format!("there is no node `{name}`"));
                return Err(error.with_help(help).into());
            }
        }

        let route = match (level_node(from), level_node(to)) {
            (Some(start), Some(goal)) if !terrain.has_gravity() => {
                self.top_down_route(&terrain, start, goal)
            }
            _ => platformer_route(&graph, from, to),
        };
        match route {
            Ok(NamedRoute { links, node_names }) => {
                let json = json!({
                    "found": true,
                    "cost": json_number(total_cost(&links)),
                    "nodes": node_names,
                    "links": links.iter().map(|link| link_json(&graph, link)).collect::<Value>(),
                });
                self.output.print(&json, || route_text(&terrain, from, to, &links));
            }
            Err(why) => {
                let json =
                    json!({ "found": false, "cost": null, "nodes": [], "links": [], "why": why });
                self.output
                    .print(&json, || format!("There is no route from {from} to {to}: {why}."));
            }
        }
        Ok(())
    }

    /// Searches the grid of a level with no gravity. The error says why there is no route.
    fn top_down_route(
        &self,
        terrain: &Terrain,
        start: &Node,
        goal: &Node,
    ) -> Result<NamedRoute, &'static str> {
        let mut body = Body::new(0, start.at).with_size(self.level_args.size.unwrap_or(Vec2::ONE));
        body.speed = self.level_args.speed.unwrap_or(body.speed);

        let clearance = ClearanceGrid::new(terrain, body.size).map_err(|why| why.text())?;
        let query = PathQuery { terrain, body: &body, goal: goal.at };
        let links =
            query.route(&clearance, &mut GridSearch::default()).map_err(|why| why.text())?;
        Ok(NamedRoute { links, node_names: vec![start.name.to_string(), goal.name.to_string()] })
    }

    /// Answers each query in `queries_file` on a Moving AI map, and prints how long that took.
    fn answer_queries(&self, queries_file: &Path) -> Result<(), CommandError> {
        let map = MovingAiMap::read(&self.level_args.level)?;
        let queries = map.read_queries(queries_file)?;

        let started = Instant::now();
        let mut search = map.prepare();
        let prepare_ms = started.elapsed().as_secs_f64() * 1e3;

        let started = Instant::now();
        let lengths: Vec<_> = queries.iter().map(|query| search.path_length(*query)).collect();
        let query_us = started.elapsed().as_secs_f64() * 1e6 / queries.len().max(1) as f64;

        let json = json!({ "lengths": lengths, "prepare_ms": prepare_ms, "query_us": query_us });
        self.output.print(&json, || {
            let answered = counted(lengths.len(), "query", "queries");
            let found = lengths.iter().flatten().count();
            format!(
                "Prepared in {prepare_ms:.1} ms. Answered {answered} in {query_us:.1} µs each; \
                 {found} have a path. --json lists the lengths."
            )
        });
        Ok(())
    }
}

/// Searches a platformer's graph between two named nodes. The error says why there is no route.
fn platformer_route(graph: &Graph, from: &str, to: &str) -> Result<NamedRoute, &'static str> {
    let (Some(start), Some(goal)) = (graph.find(from), graph.find(to)) else {
        return Err(graph.why_unreachable(None));
    };
    let route = graph.route(start, goal).ok_or_else(|| graph.why_unreachable(Some(goal)))?;

    let links: Vec<_> = route.links.iter().map(|index| graph.links()[*index].clone()).collect();
    let mut node_names = vec![from.to_owned()];
    node_names.extend(links.iter().map(|link| graph.nodes()[link.to].name.to_string()));
    Ok(NamedRoute { links, node_names })
}

/// Returns the seconds that it takes to travel `links`.
fn total_cost(links: &[Link]) -> f32 {
    // The sum of no floats is -0.0, which would print with its sign. Adding zero makes it positive.
    links.iter().map(|link| link.cost).sum::<f32>() + 0.0
}

/// Lists a route with one leg to a line. In a platformer, walks that follow one another are one leg.
fn route_text(terrain: &Terrain, from: &str, to: &str, links: &[Link]) -> String {
    let is_same_leg = |a: &Link, b: &Link| {
        terrain.has_gravity() && a.kind == LinkKind::Walk && b.kind == LinkKind::Walk
    };
    let mut text = format!("From {from} to {to} in {:.2} s:", total_cost(links));
    for leg in links.chunk_by(is_same_leg) {
        let segment = segment_text(leg[0].takeoff, leg[leg.len() - 1].landing);
        text += &format!("\n  {:10}{:5.2} s  {segment}", leg[0].kind, total_cost(leg));
    }
    text
}
