//! All the files that one scenario needs.

use super::{
    Document, Location,
    spelling::{namesakes, respelled},
};
use crate::model::{Diagnostic, Flaws, Level, Limits, Scripts, backslash_help, scenario::Scenario};

/// Where a scenario and its scripts are.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setup {
    pub scenario: Location,
    pub scripts: Location,
}

impl Setup {
    /// With the `scripts` of the nearest parent folder that has one, or else the built-in ones.
    pub fn beside(scenario: Location) -> Self {
        let folder = scenario.parent().on_disk().and_then(|folder| folder.canonicalize().ok());
        let mut candidates =
            folder.iter().flat_map(|at| at.ancestors()).map(|at| respelled(at.join("scripts")));
        let found = candidates.find(|scripts| scripts.is_dir());
        Self { scenario, scripts: found.map_or(Location::built_in("scripts"), Location::shortest) }
    }
}

/// The files of a [`Setup`], as they were at one moment.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Files {
    pub scenario: Document<Scenario>,
    pub level: Option<Document<Level>>,
    pub scripts: Result<Scripts, Diagnostic>,
}

impl Files {
    pub fn read(setup: &Setup, limits: &Limits, before: Option<&Self>) -> Self {
        let scenario = before.map(|before| &before.scenario);
        let scenario = Document::read(setup.scenario.clone(), limits, scenario);
        let old_level = before.and_then(|before| before.level.as_ref());
        let level = match &scenario.parsed {
            Ok(parsed) => parsed.level.as_ref().map(|path| setup.scenario.parent().join(path)),
            Err(_) => old_level.map(|level| level.location.clone()),
        };
        let level = level.map(|location| Document::read(location, limits, old_level));
        Self { scenario, level, scripts: setup.scripts.scripts(limits) }
    }

    /// The level that the scenario names, unless it is broken.
    pub fn level(&self) -> Option<Level> {
        match &self.level {
            Some(level) => level.parsed.as_deref().ok().cloned(),
            None => Some(Level::default()),
        }
    }

    /// What is wrong with the level. One that is not there is blamed on the line that names it.
    pub fn level_problems(&self) -> Vec<Diagnostic> {
        let Some(level) = &self.level else { return Vec::new() };
        let is_missing = level
            .location
            .on_disk()
            .is_some_and(|path| !path.exists() && namesakes(path).is_empty());
        if level.parsed.is_ok() || !is_missing || self.scenario.parsed.is_err() {
            return level.problems().to_vec();
        }
        let mut flaws = Flaws::default();
        let label = level.location.label();
        let help = backslash_help(&label)
            .unwrap_or_else(|| "the path starts from this file's folder".to_owned());
        flaws.add(
            "level",
            format!("there is no level {}", label.replace(char::is_control, "?")),
            Some(help),
        );
        self.scenario.place(flaws)
    }
}
