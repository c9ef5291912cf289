//! `lurcher import`.

use std::{collections::BTreeSet, path::PathBuf};

use clap::{Args, ValueEnum};
use serde_json::json;

use super::{
    output::{Failure, Output, Verdict},
    paths,
};
use crate::{
    View,
    lab::{
        link::{Done, Linking},
        solid_area,
    },
    model::Origin,
    project::Location,
};

#[derive(Clone, Copy, ValueEnum)]
enum Seen {
    TopDown,
    Platformer,
}

#[derive(Args)]
#[command(
    after_help = "NAME is a layer, an IntGrid value, a class or a property. Give an option again for more names.\nWhere one is not given, the obvious names are taken.\n\nExample:\n  lurcher import world.ldtk -o content/levels/cave.ron --view platformer"
)]
pub(super) struct Import {
    /// An LDtk project, or a Tiled map as TMX or JSON
    #[arg(value_parser = paths::input())]
    file: PathBuf,
    /// The level to write
    #[arg(short = 'o', long = "output", value_name = "LEVEL.ron", value_parser = paths::output())]
    to: PathBuf,
    /// How the level is seen
    #[arg(long)]
    view: Seen,
    /// Which of an LDtk project's levels [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// What is solid
    #[arg(long, value_name = "NAME")]
    solid: Vec<String>,
    /// What is a one-way platform
    #[arg(long, value_name = "NAME", alias = "one-way")]
    platform: Vec<String>,
    /// What is a ladder
    #[arg(long, value_name = "NAME")]
    ladder: Vec<String>,
    /// What kills
    #[arg(long, value_name = "NAME")]
    hazard: Vec<String>,
    /// What routes from above would rather go around
    #[arg(long, value_name = "NAME")]
    costly: Vec<String>,
    /// Meters to a tile [default: 1]
    #[arg(long, value_name = "METERS")]
    tile: Option<f32>,
    /// Links a level that is there anew, and keeps what was added to it
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    pub output: Output,
}

impl Import {
    pub fn execute(self) -> Result<Verdict, Failure> {
        let Self {
            file,
            to,
            view,
            level,
            solid,
            platform,
            ladder,
            hazard,
            costly,
            tile,
            force,
            output,
        } = self;
        let origin = Origin {
            file: Location::disk(file).label(),
            level,
            tile,
            solid,
            platform,
            ladder,
            hazard,
            costly,
        };
        let view = match view {
            Seen::TopDown => View::TopDown,
            Seen::Platformer => View::Platformer,
        };
        let Done { level, account, scenario, written, is_empty } =
            Linking { origin, view, to, may_replace: force }.run()?;
        let label = |path: &PathBuf| Location::disk(path).label();
        let (area, written) = (solid_area(&level), written.iter().map(label).collect::<Vec<_>>());
        let json = json!({
            "level": account.level, "other_levels": account.other_levels, "taken": account.taken, "left": account.left,
            "solid_area": area, "written": written, "scenario": label(&scenario),
        });
        output.print(&json, || {
            let listed = |names: &BTreeSet<String>| {
                Vec::from_iter(names.iter().map(String::as_str)).join(", ")
            };
            let mut lines = vec![format!(
                "Linked {}, with {area:.1} square meters of solid.",
                account.level.as_deref().unwrap_or("the map")
            )];
            lines.extend(
                account
                    .taken
                    .iter()
                    .map(|(what, names)| format!("  taken as {what}: {}", listed(names))),
            );
            lines.extend(
                (!account.left.is_empty())
                    .then(|| format!("  left out: {}", listed(&account.left))),
            );
            lines.extend((!account.other_levels.is_empty()).then(|| {
                format!("  other levels, for --level: {}", account.other_levels.join(", "))
            }));
            lines.push(format!("Wrote {}.", written.join(", ")));
            let is_new = written.contains(&label(&scenario));
            lines.push(if is_empty {
                "The scenario has no enemy, since no open place leads to the player's start. Check --view and --solid.".to_owned()
            } else if is_new {
                format!("Play it with `lurcher {}`.", label(&scenario))
            } else {
                format!("{} is there already, and stays as it is. Delete it to get one that fits this level.", label(&scenario))
            });
            lines.join("\n")
        });
        Ok(Verdict::Fine)
    }
}
