//! `lurcher nav`: reports a level's nodes, its platformer links, and the jumps that were tried and do not work.

use std::collections::BTreeMap;

use clap::Args;
use glam::Vec2;
use serde_json::{Value, json};

use super::{
    level_args::{LevelArgs, NavigableLevel},
    nav_format::{link_json, point_json, segment_text},
    output::{CommandError, OutputArgs, Verdict, counted},
};
use crate::tools::analysis::solid_area;
use lurcher::{
    View,
    nav::{LinkKind, Rejection},
};

/// How many rejected jumps the text lists. The JSON lists them all.
const MAX_LISTED_JUMPS: usize = 12;
/// The kinds of link that the text always counts. It counts other kinds only where there are some.
const BASIC_KINDS: [LinkKind; 5] =
    [LinkKind::Walk, LinkKind::Drop, LinkKind::Jump, LinkKind::Ladder, LinkKind::Portal];

#[derive(Args)]
#[command(after_help = "Example:\n  lurcher nav tower --verify")]
pub(super) struct NavArgs {
    #[command(flatten)]
    level_args: LevelArgs,
    /// Moves a body along every link, and fails if any link does not work
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl NavArgs {
    pub fn execute(&self) -> Result<Verdict, CommandError> {
        let level = self.level_args.load()?;
        let failures = if self.verify { level.graph.verify(&level.terrain) } else { Vec::new() };
        let area = solid_area(level.terrain.level());

        let json = report_json(&level, area, &failures);
        self.output.print(&json, || self.report_text(&level, area, &failures));
        Ok(Verdict::passed_if(failures.is_empty()))
    }

    fn report_text(&self, level: &NavigableLevel, area: f64, failures: &[Rejection]) -> String {
        let NavigableLevel { file, terrain, graph } = level;
        let nodes = counted(named_nodes(level).len(), "node", "nodes");
        let links = counted(graph.links().len(), "link", "links");
        let mut lines = vec![format!(
            "{}: {nodes}, {links}, and {area:.1} square meters of solid.",
            file.label()
        )];

        let mut counts = BTreeMap::from(BASIC_KINDS.map(|kind| (kind, 0)));
        for link in graph.links() {
            *counts.entry(link.kind).or_default() += 1;
        }
        lines.extend(counts.iter().map(|(kind, count)| format!("  {kind:10}{count}")));
        if terrain.level().view == View::TopDown {
            lines.push("Only a level with `view: Platformer` has links.".to_owned());
        }

        let rejected = graph.rejections().count();
        if rejected > 0 {
            lines.push("Jumps that do not work:".to_owned());
            lines.extend(graph.rejections().take(MAX_LISTED_JUMPS).map(rejection_text));
        }
        if rejected > MAX_LISTED_JUMPS {
            lines.push(format!("  and {} more, which --json lists", rejected - MAX_LISTED_JUMPS));
        }

        if self.verify {
            lines.push(format!("Traveled every link: {} failed.", failures.len()));
            lines.extend(failures.iter().map(rejection_text));
        }
        lines.join("\n")
    }
}

fn report_json(level: &NavigableLevel, area: f64, failures: &[Rejection]) -> Value {
    let graph = &level.graph;
    let nodes: Value = named_nodes(level)
        .into_iter()
        .map(|(name, at)| json!({ "name": name, "at": point_json(at) }))
        .collect();
    json!({
        "solid_area": area,
        "nodes": nodes,
        "links": graph.links().iter().map(|link| link_json(graph, link)).collect::<Value>(),
        "rejected": graph.rejections().map(rejection_json).collect::<Value>(),
        "failed": failures.len(),
        "failures": failures.iter().map(rejection_json).collect::<Value>(),
    })
}

/// Returns the name and position of each node: from the graph for a platformer, and otherwise from the level.
fn named_nodes(NavigableLevel { terrain, graph, .. }: &NavigableLevel) -> Vec<(&str, Vec2)> {
    let level = terrain.level();
    if level.view == View::Platformer {
        graph.named_nodes().map(|(name, index)| (&**name, graph.nodes()[index].at)).collect()
    } else {
        level.nodes.iter().map(|node| (&*node.name, node.at)).collect()
    }
}

fn rejection_json(Rejection { takeoff, landing, reason: miss, .. }: &Rejection) -> Value {
    json!({ "takeoff": point_json(*takeoff), "landing": point_json(*landing), "why": miss.to_string() })
}

fn rejection_text(rejection: &Rejection) -> String {
    format!("  {}: {}", segment_text(rejection.takeoff, rejection.landing), rejection.reason)
}
