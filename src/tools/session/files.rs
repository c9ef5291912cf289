//! The files behind a session: where they are, what they last held, their watcher and their unsaved drafts.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use crate::tools::scenario::{ScenarioFiles, ScenarioPaths};
use lurcher::{
    Limits, Scripts,
    project::{Location, Watch},
};

pub(super) struct SessionFiles {
    pub paths: ScenarioPaths,
    /// The files as they were last read, with the drafts in place of the saved text.
    pub current: ScenarioFiles,
    watcher: Option<Watch<ScenarioFiles>>,
    /// Unsaved text of the scenario or the level, which is played in place of the file.
    drafts: BTreeMap<Location, Arc<str>>,
}

impl SessionFiles {
    pub fn read(paths: ScenarioPaths) -> Self {
        let current = ScenarioFiles::read(&paths, &Limits::default(), None);
        Self { paths, current, watcher: None, drafts: BTreeMap::new() }
    }

    /// Reads another scenario and its level, and keeps the scripts as they were last read. Drops the watcher and the
    /// drafts.
    pub fn switch_to(&mut self, scenario: Location) {
        self.relocate(ScenarioPaths { scenario, scripts: self.paths.scripts.clone() });
        let ScenarioFiles { scenario, level, .. } =
            ScenarioFiles::read(&self.paths, &Limits::default(), None);
        self.current.scenario = scenario;
        self.current.level = level;
    }

    /// Changes the paths without reading anything. Drops the watcher and the drafts.
    pub fn relocate(&mut self, paths: ScenarioPaths) {
        self.paths = paths;
        self.watcher = None;
        self.drafts.clear();
    }

    /// Starts to watch the files.
    pub fn watch(&mut self, wake: impl Fn() + Send + 'static) {
        self.watcher = Some(self.current.clone().watch(self.paths.clone(), wake));
    }

    /// Returns the files as the watcher read them, if they have changed since the last call.
    pub fn take_watched_change(&self) -> Option<ScenarioFiles> {
        self.watcher.as_ref()?.take()
    }

    /// Reads the files now. The watcher is given the result, so that it does not report the same change again.
    pub fn read_again(&self) -> ScenarioFiles {
        let files = ScenarioFiles::read(&self.paths, &Limits::default(), Some(&self.current));
        if let Some(watcher) = &self.watcher {
            watcher.set_baseline(files.clone());
        }
        files
    }

    /// Lays the drafts over `files` and makes the result current. Returns the files that were current before, or
    /// `None` if nothing changed.
    pub fn update(&mut self, mut files: ScenarioFiles) -> Option<ScenarioFiles> {
        if let Some(text) = self.drafts.get(&files.scenario.location) {
            files.scenario = files.scenario.with_text(text);
        }
        if let Some(level) = &mut files.level
            && let Some(text) = self.drafts.get(&level.location)
        {
            *level = level.with_text(text);
        }
        if files == self.current {
            return None;
        }
        Some(std::mem::replace(&mut self.current, files))
    }

    /// Sets the draft of `file`, or with `None` removes it. The next `update` puts the change into effect.
    pub fn set_draft(&mut self, file: &Location, text: Option<&str>) {
        match text {
            Some(text) => self.drafts.insert(file.clone(), text.into()),
            None => self.drafts.remove(file),
        };
    }

    pub fn drafted_files(&self) -> impl Iterator<Item = &Location> {
        self.drafts.keys()
    }

    /// Returns whether `file`, which is the scenario or the level, holds `text`. Line endings are ignored.
    pub fn has_text(&self, file: &Location, text: &str) -> bool {
        let source = match &self.current.level {
            Some(level) if level.location == *file => &level.source,
            _ => &self.current.scenario.source,
        };
        source.as_ref().is_ok_and(|source| source.lines().eq(text.lines()))
    }

    /// Returns the name by which messages refer to the scenario's file.
    pub fn scenario_label(&self) -> String {
        self.paths.scenario.label()
    }

    pub fn level_location(&self) -> Option<&Location> {
        self.current.level.as_ref().map(|level| &level.location)
    }

    /// Returns the scripts, unless their folder could not be read.
    pub fn scripts(&self) -> Option<&Scripts> {
        self.current.scripts.as_ref().ok()
    }

    /// Returns the file of the script at `path` within the scripts folder.
    pub fn script_location(&self, path: &str) -> Location {
        self.paths.scripts.join(path)
    }

    /// Returns the project's file of attacks if it has one, and otherwise the built-in file.
    fn attacks_file(&self) -> Location {
        let own = Some(self.paths.attacks()).filter(Location::is_on_disk);
        own.unwrap_or_else(|| Location::built_in("scripts").project_attacks())
    }

    /// Returns the scripts, the scenario, the level, the vocabulary and the attacks.
    pub fn editable_files(&self) -> Vec<Location> {
        let mut files = Vec::new();
        if let Some(scripts) = self.scripts() {
            files.extend(scripts.paths().map(|path| self.script_location(path)));
        }
        files.push(self.paths.scenario.clone());
        files.extend(self.level_location().cloned());
        files.push(self.paths.scripts.vocabulary());
        files.push(self.attacks_file());
        files
    }

    /// Returns the paths of the editable files and of the files that the level links to, for those that are on disk.
    pub fn paths_on_disk(&self) -> Vec<PathBuf> {
        let mut files = self.editable_files();
        if let Some(level) = &self.current.level {
            files.extend(level.linked.files.keys().cloned());
        }
        files.iter().filter_map(Location::on_disk).map(PathBuf::from).collect()
    }
}
