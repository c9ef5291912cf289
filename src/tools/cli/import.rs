//! `lurcher import`: makes a level that links to an LDtk or Tiled file, and reports what was taken from the file.

use std::{collections::BTreeMap, path::PathBuf};

use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::{
    output::{CommandError, OutputArgs, Verdict, json_number},
    parsers,
};
use crate::tools::{
    analysis::solid_area,
    import_setup::{ImportOutcome, ImportPlan, ImportRequest},
};
use lurcher::{
    View,
    project::{
        Location,
        import::{ImportRole, LevelSource},
    },
};

/// The values of `--view`.
#[derive(Clone, Copy, ValueEnum)]
enum ViewArg {
    TopDown,
    Platformer,
}

#[derive(Args)]
#[command(
    after_help = "NAME is a layer, an IntGrid value, an entity, a class or a property. Repeat an option to give more names.\nEvery other name gets a proposed role. All roles are written into the level file, where you can change them.\n\nExample:\n  lurcher import world.ldtk -o content/levels/cave.ron --view platformer"
)]
pub(super) struct ImportArgs {
    /// An LDtk project, a Tiled map as TMX or JSON, or a Tiled world
    #[arg(value_parser = parsers::input_path())]
    file: PathBuf,
    /// The level to write
    #[arg(short = 'o', long = "output", value_name = "LEVEL.ron", value_parser = parsers::output_path())]
    to: PathBuf,
    /// Whether the level is seen from above or from the side
    #[arg(long)]
    view: ViewArg,
    /// Which of an LDtk project's levels [default: the first], or of a Tiled world's maps [default: all]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// The Tiled project that defines the map's classes [default: the nearest above the map]
    #[arg(long, value_name = "FILE", value_parser = parsers::input_path())]
    project: Option<PathBuf>,
    /// Meters to a tile [default: 1]
    #[arg(long, value_name = "METERS")]
    tile: Option<f32>,
    /// Links an existing level again, and keeps the level's roles and additions
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    roles: RoleArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Roles")]
struct RoleArgs {
    /// What is solid
    #[arg(long, value_name = "NAME")]
    solid: Vec<String>,
    /// What is open ground, in a map where all else is solid
    #[arg(long, value_name = "NAME", alias = "walkable")]
    floor: Vec<String>,
    /// What is a one-way platform
    #[arg(long, value_name = "NAME", alias = "one-way")]
    platform: Vec<String>,
    /// What is a ladder
    #[arg(long, value_name = "NAME")]
    ladder: Vec<String>,
    /// What kills
    #[arg(long, value_name = "NAME")]
    hazard: Vec<String>,
    /// What top-down routes prefer to go around
    #[arg(long, value_name = "NAME")]
    costly: Vec<String>,
    /// Where the player starts
    #[arg(long, value_name = "NAME", alias = "start")]
    player: Vec<String>,
    /// Where enemies start
    #[arg(long, value_name = "NAME")]
    enemy: Vec<String>,
    /// What is a node
    #[arg(long, value_name = "NAME")]
    node: Vec<String>,
    /// What is a portal, where it refers to another portal or to a node
    #[arg(long, value_name = "NAME")]
    portal: Vec<String>,
    /// What is a spawn with its name as its tag, even with a hitbox or in a solid layer
    #[arg(long, value_name = "NAME")]
    tagged: Vec<String>,
    /// What is left out, along with its contents
    #[arg(long, value_name = "NAME")]
    ignore: Vec<String>,
    /// What is to get no role, so that other names decide
    #[arg(long, value_name = "NAME")]
    no_role: Vec<String>,
}

impl RoleArgs {
    /// Sets the names that have each role in `source`.
    fn apply_to(self, source: &mut LevelSource) {
        for (role, names) in [
            (ImportRole::Solid, self.solid),
            (ImportRole::Floor, self.floor),
            (ImportRole::Platform, self.platform),
            (ImportRole::Ladder, self.ladder),
            (ImportRole::Hazard, self.hazard),
            (ImportRole::Costly, self.costly),
            (ImportRole::Player, self.player),
            (ImportRole::Enemy, self.enemy),
            (ImportRole::Node, self.node),
            (ImportRole::Portal, self.portal),
            (ImportRole::Tagged, self.tagged),
            (ImportRole::Ignore, self.ignore),
            (ImportRole::Neutral, self.no_role),
        ] {
            *source.names_mut(role) = names;
        }
    }
}

fn label(path: &PathBuf) -> String {
    Location::disk(path).label()
}

impl ImportArgs {
    pub fn execute(self) -> Result<Verdict, CommandError> {
        let mut source = LevelSource::new(label(&self.file));
        source.level = self.level;
        source.tile = self.tile;
        source.project = self.project.as_ref().map(label);
        self.roles.apply_to(&mut source);
        let view = match self.view {
            ViewArg::TopDown => View::TopDown,
            ViewArg::Platformer => View::Platformer,
        };

        let request = ImportRequest { source, view, level_file: self.to, may_replace: self.force };
        let plan = request.plan(false)?;
        let outcome = plan.write()?;

        let area = solid_area(&outcome.level);
        let json = report_json(&plan, &outcome, area);
        self.output.print(&json, || report_text(&plan, &outcome, area));
        Ok(Verdict::Passed)
    }
}

fn report_json(plan: &ImportPlan, outcome: &ImportOutcome, area: f64) -> Value {
    let mut names_by_role = BTreeMap::<_, Vec<_>>::new();
    for (name, role) in plan.roles.iter() {
        names_by_role.entry(role.field()).or_default().push(name);
    }
    let report = &outcome.report;
    let scale = plan.scale();
    json!({
        "level": plan.raw.name,
        "other_levels": other_levels(plan),
        "grid": json_number(scale.grid),
        "tile": json_number(scale.tile),
        "roles": names_by_role,
        "taken": report.imported,
        "left": report.left_out.union(&report.unplaced).collect::<Vec<_>>(),
        "changed": report.changed,
        "hidden": report.hidden,
        "solid_area": area,
        "rescaled_by": outcome.rescaled_by.map(json_number),
        "written": outcome.written.iter().map(label).collect::<Vec<_>>(),
        "scenario": label(&outcome.scenario),
    })
}

/// Returns the names of the file's levels that were not imported.
fn other_levels(plan: &ImportPlan) -> Vec<&str> {
    let others = plan.raw.level_names.iter().filter(|name| Some(*name) != plan.raw.name.as_ref());
    others.map(String::as_str).collect()
}

fn report_text(plan: &ImportPlan, outcome: &ImportOutcome, area: f64) -> String {
    let name = plan.raw.name.as_deref().unwrap_or("the map");
    let mut lines = vec![
        format!("Linked {name}, with {area:.1} square meters of solid."),
        format!("  scale: {}", plan.describe_scale()),
    ];
    for (heading, names) in outcome.report.lines() {
        lines.push(format!("  {heading}: {names}"));
    }
    let others = other_levels(plan);
    if !others.is_empty() {
        lines.push(format!("  other levels, for --level: {}", others.join(", ")));
    }
    if let Some(factor) = outcome.rescaled_by {
        lines.push(format!(
            "The map is {factor} times its former size. The level's additions, and the bodies of each scenario that is named below, have moved with it."
        ));
    }

    let written: Vec<_> = outcome.written.iter().map(label).collect();
    lines.push(format!("Wrote {}. The roles are in the level's `source`.", written.join(", ")));
    let scenario = label(&outcome.scenario);
    lines.push(if outcome.has_no_enemy {
        format!("The map places no enemy, and no free place was found with a route to the player. Add one to {scenario}, or say with --enemy which name is one.")
    } else if written.contains(&scenario) {
        format!("Play it with `lurcher {scenario}`.")
    } else {
        format!("{scenario} is there already, and stays as it is. Delete it to get one that fits this level.")
    });
    lines.join("\n")
}
