//! The designer's copy of a running game's scripts, and how it differs from what the game runs.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::Context;

use crate::tools::attach::{ScriptFiles, find_scripts_folder};
use lurcher::{
    Attacks, Diagnostic, Limits, Scripts,
    live::LiveEdit,
    project::{Location, Watch, WatchedFolder},
};

pub(crate) struct GameFiles {
    context: Context,
    /// The folder of the scripts, unless none has been found. Edits then stay in memory.
    pub folder: Option<Location>,
    /// Whether the designer has named the folder, so that no other is looked for.
    is_folder_given: bool,
    working_folder: Option<PathBuf>,
    limits: Limits,
    watcher: Option<Watch<ScriptFiles>>,
    on_disk: ScriptFiles,
    /// The designer's edits of scripts that are on no disk, by path.
    in_memory: BTreeMap<String, Arc<str>>,
    /// The scripts that the game has now.
    running: Option<Arc<Scripts>>,
    /// The game's scripts, with the designer's in their place.
    pub(super) merged: Option<Scripts>,
    /// The designer's files that the game has otherwise, or not at all.
    pub(super) differing: ScriptFiles,
}

impl GameFiles {
    pub(super) fn new(context: &Context, folder: Option<&Path>) -> Self {
        let mut files = Self {
            context: context.clone(),
            folder: None,
            is_folder_given: folder.is_some(),
            working_folder: None,
            limits: Limits::default(),
            watcher: None,
            on_disk: ScriptFiles::default(),
            in_memory: BTreeMap::new(),
            running: None,
            merged: None,
            differing: ScriptFiles::default(),
        };
        if let Some(folder) = folder {
            files.open_folder(Location::disk(folder));
        }
        files
    }

    /// Takes note of a game that has just been attached.
    pub(super) fn set_game(&mut self, working_folder: Option<PathBuf>, limits: Limits) {
        self.working_folder = working_folder;
        if self.limits != limits {
            self.limits = limits;
            if let Some(folder) = self.folder.clone() {
                self.open_folder(folder);
            }
        }
    }

    /// Takes note of the scripts that the game has now.
    pub(super) fn set_running(&mut self, scripts: Arc<Scripts>) {
        let old_label = self.running.as_ref().map(|running| running.label(""));
        if !self.is_folder_given
            && (self.folder.is_none() || old_label != Some(scripts.label("")))
            && let Some(found) = find_scripts_folder(&scripts, self.working_folder.as_deref())
            && self.folder.as_ref() != Some(&found)
        {
            self.open_folder(found);
        }
        self.running = Some(scripts);
        self.compare();
    }

    fn open_folder(&mut self, folder: Location) {
        self.on_disk = ScriptFiles::read(&folder, &self.limits);
        let watched = vec![
            WatchedFolder::recursive(folder.path()),
            WatchedFolder::shallow(folder.project_attacks().parent().path()),
        ];
        let (read_from, limits, context) =
            (folder.clone(), self.limits.clone(), self.context.clone());
        self.watcher = Some(Watch::start(
            self.on_disk.clone(),
            move |_| ScriptFiles::read(&read_from, &limits),
            move |_| watched.clone(),
            move || context.request_repaint(),
        ));
        self.folder = Some(folder);
        self.compare();
    }

    /// Takes note that the game has loaded these files, which its next tick will show.
    pub(super) fn add_to_running(&mut self, files: &[(String, String)], attacks: Option<&Attacks>) {
        if let Some(running) = &self.running {
            self.set_running(LiveEdit::lay_over(running, files, attacks).into());
        }
    }

    fn compare(&mut self) {
        let mut own = self.on_disk.clone();
        for (path, text) in &self.in_memory {
            own.texts.entry(path.clone()).or_insert_with(|| text.clone());
        }
        if let Some(running) = &self.running {
            self.merged = Some(own.laid_over(running));
            self.differing = own.differing_from(running);
        }
    }

    /// Takes `files` for what is on disk, and returns those that have changed.
    fn update(&mut self, files: ScriptFiles) -> ScriptFiles {
        let changed = files.changed_since(&self.on_disk);
        self.on_disk = files;
        self.compare();
        changed
    }

    /// Returns the files that the watcher has seen change since the last call, if it has seen any.
    pub(super) fn poll(&mut self) -> Option<ScriptFiles> {
        let files = self.watcher.as_ref()?.take()?;
        Some(self.update(files))
    }

    /// Reads the folder now, and returns the files that have changed.
    pub(super) fn read_again(&mut self) -> Option<ScriptFiles> {
        let files = ScriptFiles::read(self.folder.as_ref()?, &self.limits);
        self.watcher.as_ref()?.set_baseline(files.clone());
        Some(self.update(files))
    }

    /// Changes a script in memory, and returns it as a file that has changed.
    pub(super) fn replace(&mut self, path: &str, text: &str) -> ScriptFiles {
        self.in_memory.insert(path.to_owned(), text.into());
        self.compare();
        let mut changed = ScriptFiles::default();
        changed.texts.insert(path.to_owned(), text.into());
        changed
    }

    /// Returns the names of the designer's files that the game has otherwise, or not at all.
    pub fn differing_names(&self) -> Vec<String> {
        self.differing.names()
    }

    /// Returns the paths of the game's scripts that the folder lacks.
    pub fn missing_names(&self) -> Vec<&str> {
        let paths = self
            .running
            .iter()
            .filter(|_| self.folder.is_some())
            .flat_map(|running| running.paths());
        paths.filter(|path| !self.on_disk.texts.contains_key(*path)).collect()
    }

    pub(super) fn problems(&self) -> &[Diagnostic] {
        &self.on_disk.problems
    }

    /// Returns the file of the script at `path`. One that only the game has is in memory.
    pub(super) fn location(&self, path: &str) -> Location {
        let in_game = self
            .merged
            .as_ref()
            .and_then(|scripts| Some((scripts.label(path), scripts.text(path)?)));
        match (&self.folder, in_game) {
            (Some(folder), None) => folder.join(path),
            (Some(folder), Some(_)) if self.on_disk.texts.contains_key(path) => folder.join(path),
            (_, Some((label, text))) => Location::in_memory(&label, text),
            (None, None) => Location::in_memory(path, ""),
        }
    }

    /// Returns the project's file of attacks, if it has one.
    pub(super) fn attacks_file(&self) -> Option<Location> {
        Some(self.folder.as_ref()?.project_attacks()).filter(Location::is_on_disk)
    }

    /// Returns what the game calls `file`. Its name for the scripts folder may not be the workbench's.
    pub(super) fn label_of(&self, file: &Location) -> String {
        let within = |folder: &Location| {
            file.on_disk()?.strip_prefix(folder.path()).ok().map(Location::disk)
        };
        match (self.folder.as_ref().and_then(within), &self.merged) {
            (Some(path), Some(scripts)) => scripts.label(&path.label()),
            _ => file.label(),
        }
    }
}
