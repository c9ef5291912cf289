//! The arguments that choose a scenario and say how to play it. The window, `run` and `sweep` all take them.

use std::{
    num::NonZero,
    path::{Path, PathBuf},
};

use clap::{Args, ValueEnum};

use super::{output::CommandError, parsers};
use crate::tools::{
    sandbox::CommandLineSetting,
    scenario::{Project, ScenarioPaths},
    session::SessionOptions,
    world::Recording,
};
use lurcher::{
    Diagnostic, Executor, Scripts,
    diagnostic::did_you_mean,
    project::{Location, import::is_importable},
};

#[derive(Args, Clone, Default)]
pub(super) struct ScenarioArgs {
    /// A scenario's file, or the name of a scenario in `content` or built in [default: hunt]
    #[arg(value_parser = parsers::input_path_or_name())]
    pub scenario: Option<PathBuf>,
    /// The scripts folder [default: the nearest `scripts` above the scenario]
    #[arg(long, value_name = "DIR", value_parser = parsers::input_path())]
    pub scripts: Option<PathBuf>,
    /// The seed of each enemy's random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Sets a param, `mass`, `speed`, `health` or a field, for all enemies or for one; or ATTACK.NUMBER, as in slash.startup=0.4
    #[arg(long = "set", value_name = "[ENEMY.]NAME=VALUE")]
    pub settings: Vec<CommandLineSetting>,
    /// How many threads to use. The number never changes the result [default: 1 for `run`, else one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZero<u8>>,
    /// What runs the scripts. The choice never changes the result
    #[arg(long, value_enum, value_name = "NAME", default_value_t)]
    pub executor: ExecutorName,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum ExecutorName {
    /// Runs each state for many enemies at once, where it can
    #[default]
    Batch,
    /// Runs every call in Luau, for comparison
    Luau,
}

impl ScenarioArgs {
    /// Finds the scenario's file and its scripts folder.
    pub fn paths(&self) -> Result<ScenarioPaths, CommandError> {
        let project = Project::at(".");
        let scenario = match &self.scenario {
            Some(argument) => locate_scenario(&project, argument)?,
            None => project.default_scenario(),
        };

        let mut paths = project.paths_for(scenario);
        if let Some(scripts) = &self.scripts {
            paths.scripts = Location::disk(scripts);
        }
        Ok(paths)
    }

    /// Returns the scenario argument if it names a recording instead of a scenario.
    pub fn recording(&self) -> Option<&Path> {
        self.scenario.as_deref().filter(|path| Recording::is_recording_file(path))
    }

    pub fn options(&self) -> SessionOptions {
        SessionOptions {
            seed: self.seed,
            settings: self.settings.clone(),
            threads: self.threads.map(|count| count.get().into()),
            executor: match self.executor {
                ExecutorName::Batch => Executor::Batch,
                ExecutorName::Luau => Executor::Luau,
            },
        }
    }
}

/// Resolves the scenario argument, which is a project's folder, a file or a name. A script or another editor's level
/// is a likely mistake, so each gets an error that says what to do.
fn locate_scenario(project: &Project, argument: &Path) -> Result<Location, Diagnostic> {
    let label = argument.to_string_lossy();
    if argument.is_dir() {
        return Project::at(argument)
            .default_scenario_on_disk()
            .ok_or_else(|| Diagnostic::error(&label, "this folder has no scenario in `content`"));
    }
    if Scripts::name_of(&label).is_some() {
        let name = Location::disk(argument).stem();
        let help =
            format!("name it in a .ron file: `(enemies: [(script: \"{name}\", at: (9, 0))])`");
        return Err(Diagnostic::error(&label, "this is a script, not a scenario").with_help(help));
    }
    if is_importable(argument) {
        let help = format!(
            "`lurcher import {} -o content/levels/NAME.ron --view platformer` makes one",
            argument.display()
        );
        let error = Diagnostic::error(&label, "this is another editor's level, not a scenario");
        return Err(error.with_help(help));
    }
    if argument.exists() {
        return Ok(Location::disk(argument));
    }
    scenario_named(project, &label)
}

/// Looks for a scenario by name: first in the project, and then among the built-in scenarios.
fn scenario_named(project: &Project, name: &str) -> Result<Location, Diagnostic> {
    project.scenario(name).or_else(|| Project::built_in().scenario(name)).ok_or_else(|| {
        let known: Vec<_> = project.scenarios().iter().map(Location::stem).collect();
        let help = did_you_mean(&Location::disk(name).stem(), known);
        Diagnostic::error(name, "there is no such scenario").with_help(help)
    })
}
