//! All the files that one scenario needs.

use super::Scenario;
use lurcher::{
    Diagnostic, Level, Limits, Scripts,
    diagnostic::{ValidationErrors, backslash_help},
    project::{
        Document, Location,
        spelling::{namesakes, respelled},
    },
};

use lurcher::project::{Format, Watch, WatchedFolder};

impl Format for Scenario {
    const VERSION: u32 = Self::VERSION;

    fn validate(&self, limits: &Limits) -> ValidationErrors {
        self.validate(limits)
    }
}

/// Where a scenario and its scripts are.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ScenarioPaths {
    pub scenario: Location,
    pub scripts: Location,
}

impl ScenarioPaths {
    /// With the `scripts` of the nearest parent folder that has one, or else the built-in ones.
    pub fn beside(scenario: Location) -> Self {
        let folder = scenario.parent().on_disk().and_then(|folder| folder.canonicalize().ok());
        let mut candidates =
            folder.iter().flat_map(|at| at.ancestors()).map(|at| respelled(at.join("scripts")));
        let found = candidates.find(|scripts| scripts.is_dir());
        Self { scenario, scripts: found.map_or(Location::built_in("scripts"), Location::shortest) }
    }
}

/// The files of a [`ScenarioPaths`], as they were at one moment.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ScenarioFiles {
    pub scenario: Document<Scenario>,
    pub level: Option<Document<Level>>,
    pub scripts: Result<Scripts, Diagnostic>,
}

impl ScenarioFiles {
    pub fn read(setup: &ScenarioPaths, limits: &Limits, before: Option<&Self>) -> Self {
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

    /// Watches the files of `setup` from another thread, and calls `wake` when they differ from `self`.
    pub fn watch(self, setup: ScenarioPaths, wake: impl Fn() + Send + 'static) -> Watch<Self> {
        let scripts = setup.scripts.clone();
        let folders = move |files: &Self| files.folders_to_watch(&scripts);
        let read = move |before: &Self| Self::read(&setup, &Limits::default(), Some(before));
        Watch::start(self, read, folders, wake)
    }

    /// The scripts folder, and each folder that holds the scenario, the vocabulary, the level or a file that the level links to.
    fn folders_to_watch(&self, scripts: &Location) -> Vec<WatchedFolder> {
        let vocabulary = scripts.own_vocabulary();
        let mut documents = vec![&self.scenario.location, &vocabulary];
        if let Some(level) = &self.level {
            documents.push(&level.location);
            documents.extend(level.linked.files.keys());
        }

        let mut folders = Vec::new();
        for document in documents {
            folders.extend(document.parent().on_disk().map(WatchedFolder::shallow));
        }
        folders.extend(scripts.on_disk().map(WatchedFolder::recursive));
        folders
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
        let mut errors = ValidationErrors::default();
        let label = level.location.label();
        let help = backslash_help(&label)
            .unwrap_or_else(|| "the path starts from this file's folder".to_owned());
        errors.add(
            "level",
            format!("there is no level {}", label.replace(char::is_control, "?")),
            Some(help),
        );
        self.scenario.place(errors)
    }
}
