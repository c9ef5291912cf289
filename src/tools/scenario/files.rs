//! Reads and watches the files that one scenario needs: the scenario itself, its level and the scripts.

use super::Scenario;
use lurcher::{
    Diagnostic, Level, Limits, Scripts,
    diagnostic::{ValidationErrors, backslash_help},
    project::{
        Document, Format, Location, Watch, WatchedFolder,
        spelling::{case_insensitive_matches, is_named, resolve_path},
    },
};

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
    /// Pairs `scenario` with the `scripts` folder of its nearest ancestor that has one, or else with the built-in
    /// scripts.
    pub fn beside(scenario: Location) -> Self {
        let folder =
            scenario.parent().on_disk().and_then(|folder| dunce::canonicalize(folder).ok());
        let mut candidates = folder
            .iter()
            .flat_map(|folder| folder.ancestors())
            .map(|ancestor| resolve_path(ancestor.join("scripts")));
        let found = candidates.find(|scripts| scripts.is_dir());
        Self {
            scenario,
            scripts: found
                .map_or(Location::built_in("scripts"), Location::relative_to_working_folder),
        }
    }

    /// Returns where the project's own attacks belong: beside its scripts folder or, if it plays the built-in scripts,
    /// in the `content` folder that holds the scenario.
    pub fn attacks(&self) -> Location {
        let scenario = self.scenario.canonical();
        let content = scenario
            .on_disk()
            .and_then(|path| path.ancestors().find(|folder| is_named(folder, "content")));
        match content {
            Some(content) if matches!(self.scripts, Location::BuiltIn(_)) => {
                Location::relative_to_working_folder(content).join("attacks.ron")
            }
            _ => self.scripts.project_attacks(),
        }
    }

    /// Reads the scripts, with their vocabulary and their attacks. Fails if the folder cannot be listed.
    pub fn read_scripts(&self, limits: &Limits) -> Result<Scripts, Diagnostic> {
        let mut scripts = self.scripts.scripts(limits)?;
        if matches!(self.scripts, Location::BuiltIn(_)) {
            scripts.read_attacks(&self.attacks(), limits);
        }
        Ok(scripts)
    }
}

/// The files of a [`ScenarioPaths`], as they were at one moment.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ScenarioFiles {
    pub scenario: Document<Scenario>,
    /// This is `None` if the scenario names no level.
    pub level: Option<Document<Level>>,
    pub scripts: Result<Scripts, Diagnostic>,
}

impl ScenarioFiles {
    /// Reads the files at `paths`. While the scenario does not parse, the level is the one that `previous` had.
    pub fn read(paths: &ScenarioPaths, limits: &Limits, previous: Option<&Self>) -> Self {
        let old_scenario = previous.map(|previous| &previous.scenario);
        let scenario = Document::read(paths.scenario.clone(), limits, old_scenario);

        let old_level = previous.and_then(|previous| previous.level.as_ref());
        let level_location = match &scenario.parsed {
            Ok(parsed) => parsed.level.as_ref().map(|path| paths.scenario.parent().join(path)),
            Err(_) => old_level.map(|level| level.location.clone()),
        };
        let level = level_location.map(|location| Document::read(location, limits, old_level));
        Self { scenario, level, scripts: paths.read_scripts(limits) }
    }

    /// Watches the files at `paths` from another thread, and calls `wake` when they differ from `self`.
    pub fn watch(self, paths: ScenarioPaths, wake: impl Fn() + Send + 'static) -> Watch<Self> {
        let scripts = paths.scripts.clone();
        let folders = move |files: &Self| files.folders_to_watch(&scripts);
        let read = move |previous: &Self| Self::read(&paths, &Limits::default(), Some(previous));
        Watch::start(self, read, folders, wake)
    }

    /// Returns the scripts folder, and each folder that holds the scenario, the vocabulary, the level or a file that
    /// the level links to.
    fn folders_to_watch(&self, scripts: &Location) -> Vec<WatchedFolder> {
        let vocabulary = scripts.project_vocabulary();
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

    /// Returns the level that the scenario names, or an empty level if it names none. Returns `None` if the level
    /// did not load.
    pub fn level(&self) -> Option<Level> {
        match &self.level {
            Some(level) => level.parsed.as_deref().ok().cloned(),
            None => Some(Level::default()),
        }
    }

    /// Returns what is wrong with the level. A missing level file is blamed on the scenario's line that names it.
    pub fn level_problems(&self) -> Vec<Diagnostic> {
        let Some(level) = &self.level else { return Vec::new() };
        let is_missing = level
            .location
            .on_disk()
            .is_some_and(|path| !path.exists() && case_insensitive_matches(path).is_empty());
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
        self.scenario.locate_errors(errors)
    }
}
