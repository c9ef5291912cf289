//! Loads scripts, scenarios and levels without playing them, and collects every problem.

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    path::Path,
    sync::Arc,
};

use super::lint;
use crate::tools::{
    sandbox::check_scenario,
    scenario::{ScenarioFiles, ScenarioPaths},
    session::broken_scripts,
    world::Recording,
};
use lurcher::{
    Config, Diagnostic, Level, Limits, Runtime, Scripts, Severity, Vocabulary,
    project::{Document, Location, is_level, is_ron, spelling::is_named},
};

#[derive(Default)]
pub(crate) struct CheckReport {
    /// The label of each file that was checked.
    pub files: BTreeSet<String>,
    pub problems: Vec<Diagnostic>,
    /// Remarks on levels, which load and play all the same.
    pub notes: Vec<Diagnostic>,
}

/// Checks a script, a scenario or a level with the files that it needs, or everything in a folder.
/// `scripts` overrides the scripts folder of scenarios.
///
/// # Errors
/// Fails if there is nothing at `target` to check.
pub(crate) fn check(
    target: &Location,
    scripts: Option<&Location>,
) -> Result<CheckReport, Diagnostic> {
    let label = target.label();
    let refuse = |message: &str| Err(Diagnostic::error(&label, message));
    let mut checker = ProjectChecker { scripts_override: scripts, ..ProjectChecker::default() };
    match target.on_disk() {
        Some(path) if !path.exists() => return refuse("there is no such file or folder"),
        Some(path) if !path.is_dir() && Scripts::name_of(&label).is_some() => {
            checker.check_script(target)?
        }
        Some(path) if Recording::is_recording_file(path) => {
            return refuse("this is a recording: `lurcher replay` verifies it");
        }
        Some(path) if !path.is_dir() => checker.check_ron_file(target),
        _ => checker.check_folder(target)?,
    }

    if checker.report.files.is_empty() {
        return refuse("this folder has no scripts, scenarios or levels");
    }
    Ok(checker.report)
}

#[derive(Default)]
struct ProjectChecker<'a> {
    /// The scripts folder of every scenario, if the user gave one.
    scripts_override: Option<&'a Location>,
    limits: Limits,
    /// Each scripts folder that has been read with a file of attacks, and a runtime that has loaded them.
    /// Many scenarios share one folder.
    loaded_folders: BTreeMap<[Location; 2], (Runtime, Scripts)>,
    /// The RON files in the report. On Windows and macOS, one file can be reached in two letter cases.
    ron_files: BTreeSet<Location>,
    report: CheckReport,
}

impl ProjectChecker<'_> {
    /// Adds a RON file to the report, and returns whether it is new there.
    fn add_ron_file(&mut self, file: &Location) -> bool {
        let is_new = self.ron_files.insert(file.canonical());
        if is_new {
            self.report.files.insert(file.label());
        }
        is_new
    }

    /// Adds the problems that the report does not have yet. Several scenarios may lead to the same problem.
    fn add_problems(&mut self, problems: impl IntoIterator<Item = Diagnostic>) {
        for problem in problems {
            if !self.report.problems.contains(&problem) {
                self.report.problems.push(problem);
            }
        }
    }

    fn add_remarks(&mut self, level: &Document<Level>) {
        for remark in level.placement_diagnostics() {
            if remark.severity == Severity::Error {
                self.add_problems([remark]);
            } else if !self.report.notes.contains(&remark) {
                self.report.notes.push(remark);
            }
        }
    }

    /// Loads the scripts in `folder`, as they are for the file or the folder `user`.
    fn load_scripts(
        &mut self,
        folder: &Location,
        user: &Location,
    ) -> Result<&(Runtime, Scripts), Diagnostic> {
        let paths = ScenarioPaths { scenario: user.clone(), scripts: folder.clone() };
        match self.loaded_folders.entry([folder.canonical(), paths.attacks().canonical()]) {
            Entry::Occupied(loaded) => Ok(loaded.into_mut()),
            Entry::Vacant(vacant) => {
                let scripts = paths.read_scripts(&self.limits)?;
                let mut runtime = Runtime::new(Config::default())
                    .map_err(|error| Diagnostic::error(&folder.label(), error.to_string()))?;
                // The runtime keeps the errors of loading, and callers ask it for those that concern them.
                _ = runtime.load(&scripts);
                Ok(vacant.insert((runtime, scripts)))
            }
        }
    }

    /// Checks every script and every RON file of a project, or of any other folder.
    fn check_folder(&mut self, folder: &Location) -> Result<(), Diagnostic> {
        let project_scripts = folder.join("scripts");
        let is_project = project_scripts.on_disk().is_none_or(Path::is_dir);
        let root = if is_project { project_scripts } else { scripts_root(folder) };

        let (runtime, scripts) = self.load_scripts(&root, folder)?;
        let files: Vec<_> = scripts.paths().map(|path| scripts.label(path)).collect();
        let mut problems = runtime.problems().to_vec();
        problems.extend(lint_scripts(scripts, scripts.paths()));
        self.report.files.extend(files);
        self.add_problems(problems);

        for path in folder.list(is_ron)? {
            self.check_ron_file(&folder.join(&path));
        }
        Ok(())
    }

    /// Checks one script. Its whole folder is loaded, since the script may require others.
    fn check_script(&mut self, file: &Location) -> Result<(), Diagnostic> {
        let root = scripts_root(&file.parent());
        let (runtime, scripts) = self.load_scripts(&root, file)?;
        let path = scripts.paths().find(|path| root.join(path).canonical() == file.canonical());
        let Some(name) = path.and_then(Scripts::name_of) else {
            return Err(Diagnostic::error(&file.label(), "hidden files do not load"));
        };

        let mut problems = Vec::from_iter(runtime.problem_of(name).cloned());
        problems.extend(lint_scripts(scripts, path));
        self.add_problems(problems);
        self.report.files.insert(file.label());
        Ok(())
    }

    /// Checks a vocabulary, a file of attacks, a level or a scenario.
    fn check_ron_file(&mut self, file: &Location) {
        // A level may have been checked already, along with the first scenario that names it.
        if !self.add_ron_file(file) {
            return;
        }

        if file.is_vocabulary() {
            let vocabulary = Document::<Vocabulary>::read(file.clone(), &self.limits, None);
            self.add_problems(vocabulary.problems().to_vec());
        } else if file.is_attacks() {
            self.check_attacks_file(file);
        } else if is_level(file, &file.read(self.limits.file_bytes).unwrap_or_default()) {
            let level = Document::<Level>::read(file.clone(), &self.limits, None);
            self.add_problems(level.problems().to_vec());
            self.add_remarks(&level);
        } else {
            self.check_scenario_file(file);
        }
    }

    /// Checks a file of attacks, and that the scripts of its projectiles exist.
    fn check_attacks_file(&mut self, file: &Location) {
        let folder = self
            .scripts_override
            .cloned()
            .unwrap_or_else(|| ScenarioPaths::beside(file.clone()).scripts);
        let problems = match folder.scripts(&self.limits) {
            Ok(scripts) => {
                let mut scripts = scripts.with_vocabulary(Vocabulary::new());
                scripts.read_attacks(file, &self.limits);
                scripts.vocabulary().err().unwrap_or_default()
            }
            Err(problem) => vec![problem],
        };
        self.add_problems(problems);
    }

    /// Checks a scenario, with its level and the scripts that it uses.
    fn check_scenario_file(&mut self, file: &Location) {
        let mut paths = ScenarioPaths::beside(file.clone());
        if let Some(scripts) = self.scripts_override {
            paths.scripts = scripts.clone();
        }
        let files = ScenarioFiles::read(&paths, &self.limits, None);

        let problems = self.scenario_problems(&files, &paths.scripts);
        self.add_problems(problems.unwrap_or_else(|problem| vec![problem]));
        self.add_problems(files.level_problems());
        if let Some(level) = &files.level {
            self.add_remarks(level);
            self.add_ron_file(&level.location);
        }
    }

    /// Returns the problems of a scenario and of the scripts that it uses. Fails if the scripts cannot be read.
    fn scenario_problems(
        &mut self,
        files: &ScenarioFiles,
        scripts_folder: &Location,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let document = &files.scenario;
        let Ok(scenario) = &document.parsed else { return Ok(document.problems().to_vec()) };
        let (runtime, scripts) = self.load_scripts(scripts_folder, &document.location)?;
        let entries = scenario.entries();
        let is_used = |path: &&str| {
            entries.iter().any(|entry| entry.actor.behavior() == Scripts::name_of(path))
        };

        let mut problems = lint_scripts(scripts, scripts.paths().filter(is_used));
        problems.extend(scripts.vocabulary().err().unwrap_or_default());
        problems.extend(broken_scripts(scenario, runtime));
        problems.extend(document.locate_errors(check_scenario(
            scenario,
            runtime,
            files.level().as_ref(),
        )));
        Ok(problems)
    }
}

/// Returns the folder called `scripts` that `folder` is in, or else `folder` itself.
fn scripts_root(folder: &Location) -> Location {
    let canonical = folder.canonical();
    match canonical.path().ancestors().find(|ancestor| is_named(ancestor, "scripts")) {
        Some(root) if root != canonical.path() => Location::relative_to_working_folder(root),
        _ => folder.clone(),
    }
}

/// Returns what the lint finds in the scripts at `paths`. With a broken vocabulary every name of the game's would look
/// wrong, so then the lint does not run.
fn lint_scripts<'a>(
    scripts: &Scripts,
    paths: impl IntoIterator<Item = &'a str>,
) -> Vec<Diagnostic> {
    if scripts.vocabulary().is_err() {
        return Vec::new();
    }
    let scripts = Arc::new(scripts.clone());
    paths.into_iter().flat_map(|path| lint::lint_script(&scripts, path).problems).collect()
}
