//! Loads files without playing them, and collects every problem.

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    path::Path,
};

use crate::tools::{
    sandbox::check_scenario,
    scenario::{ScenarioFiles, ScenarioPaths},
    session::broken_scripts,
};
use lurcher::{
    Config, Diagnostic, Level, Limits, Runtime, Scripts, Severity,
    project::{Document, Location, is_level, is_ron, spelling::is_named},
};

#[derive(Default)]
pub(crate) struct Report {
    pub files: BTreeSet<String>,
    pub problems: Vec<Diagnostic>,
    /// On levels that load and play all the same.
    pub notes: Vec<Diagnostic>,
}

/// Checks a script, a scenario or a level with what it needs, or all that a folder holds.
/// `scripts` overrides the scripts folder of scenarios.
///
/// # Errors
/// If there is nothing there to check.
pub(crate) fn check(target: &Location, scripts: Option<&Location>) -> Result<Report, Diagnostic> {
    let mut checker = Checker { scripts, ..Checker::default() };
    let refuse = |message: &str| Err(Diagnostic::error(&target.label(), message));
    let name = target.label();
    match target.on_disk() {
        Some(path) if !path.exists() => return refuse("there is no such file or folder"),
        Some(path) if !path.is_dir() && Scripts::name_of(&name).is_some() => {
            checker.script(target)?
        }
        Some(path) if crate::tools::sandbox::Recording::is_at(path) => {
            return refuse("this is a recording: `lurcher replay` verifies it");
        }
        Some(path) if !path.is_dir() => checker.document(target),
        _ => checker.folder(target)?,
    }
    if checker.report.files.is_empty() {
        return refuse("this folder has no scripts, scenarios or levels");
    }
    Ok(checker.report)
}

#[derive(Default)]
struct Checker<'a> {
    scripts: Option<&'a Location>,
    limits: Limits,
    /// For each scripts folder.
    runtimes: BTreeMap<Location, (Runtime, Scripts)>,
    report: Report,
}

impl Checker<'_> {
    fn add(&mut self, problems: impl IntoIterator<Item = Diagnostic>) {
        for problem in problems {
            if !self.report.problems.contains(&problem) {
                self.report.problems.push(problem);
            }
        }
    }

    fn add_remarks(&mut self, level: &Document<Level>) {
        for remark in level.remarks() {
            if remark.severity == Severity::Error {
                self.add([remark]);
            } else if !self.report.notes.contains(&remark) {
                self.report.notes.push(remark);
            }
        }
    }

    fn load(&mut self, folder: &Location) -> Result<&(Runtime, Scripts), Diagnostic> {
        Ok(match self.runtimes.entry(folder.canonical()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let scripts = folder.scripts(&self.limits)?;
                let mut runtime = Runtime::new(Config::default())
                    .map_err(|error| Diagnostic::error(&folder.label(), error.to_string()))?;
                // They stay in `problems`.
                _ = runtime.load(&scripts);
                place.insert((runtime, scripts))
            }
        })
    }

    fn folder(&mut self, folder: &Location) -> Result<(), Diagnostic> {
        let own = folder.join("scripts");
        let is_project = own.on_disk().is_none_or(Path::is_dir);
        let root = if is_project { own } else { scripts_root(folder) };
        let (runtime, scripts) = self.load(&root)?;
        let files: Vec<_> = scripts.paths().map(|path| scripts.label(path)).collect();
        let problems = [runtime.problems(), &slips(scripts, scripts.paths())].concat();
        self.report.files.extend(files);
        self.add(problems);
        for path in folder.list(is_ron)? {
            self.document(&folder.join(&path));
        }
        Ok(())
    }

    fn script(&mut self, file: &Location) -> Result<(), Diagnostic> {
        let root = scripts_root(&file.parent());
        let (runtime, scripts) = self.load(&root)?;
        let path = scripts.paths().find(|path| root.join(path).canonical() == file.canonical());
        let name = path.and_then(Scripts::name_of);
        let name =
            name.ok_or_else(|| Diagnostic::error(&file.label(), "hidden files do not load"))?;
        let problems =
            [Vec::from_iter(runtime.problem_of(name).cloned()), slips(scripts, path)].concat();
        self.add(problems);
        self.report.files.insert(file.label());
        Ok(())
    }

    fn document(&mut self, file: &Location) {
        // A level is checked along with the first scenario that names it.
        if !self.report.files.insert(file.label()) {
            return;
        }
        if file.is_vocabulary() {
            let vocabulary =
                Document::<lurcher::Vocabulary>::read(file.clone(), &self.limits, None);
            return self.add(vocabulary.problems().to_vec());
        }
        if is_level(file, &file.read(self.limits.file_bytes).unwrap_or_default()) {
            let level = Document::<Level>::read(file.clone(), &self.limits, None);
            self.add(level.problems().to_vec());
            return self.add_remarks(&level);
        }
        let mut setup = ScenarioPaths::beside(file.clone());
        setup.scripts = self.scripts.cloned().unwrap_or(setup.scripts);
        let files = ScenarioFiles::read(&setup, &self.limits, None);
        let problems = self.against_scripts(&files, &setup.scripts);
        self.add(problems.unwrap_or_else(|problem| vec![problem]));
        self.add(files.level_problems());
        files.level.iter().for_each(|level| self.add_remarks(level));
        self.report.files.extend(files.level.map(|level| level.location.label()));
    }

    fn against_scripts(
        &mut self,
        files: &ScenarioFiles,
        scripts: &Location,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let document = &files.scenario;
        let Ok(scenario) = &document.parsed else { return Ok(document.problems().to_vec()) };
        let (runtime, scripts) = self.load(scripts)?;
        let errors = document.place(check_scenario(scenario, runtime, files.level().as_ref()));
        let entries = scenario.entries();
        let is_used = |path: &&str| {
            entries.iter().any(|entry| entry.actor.behavior() == Scripts::name_of(path))
        };
        Ok([
            slips(scripts, scripts.paths().filter(is_used)),
            scripts.vocabulary().err().unwrap_or_default(),
            broken_scripts(scenario, runtime),
            errors,
        ]
        .concat())
    }
}

/// The folder called `scripts` that `folder` is in, or else `folder` itself.
fn scripts_root(folder: &Location) -> Location {
    let whole = folder.canonical();
    match whole.path().ancestors().position(|parent| is_named(parent, "scripts")) {
        Some(0) | None => folder.clone(),
        Some(up) => Location::shortest(whole.path().ancestors().nth(up).unwrap_or(whole.path())),
    }
}

/// What reading these files through finds. A broken vocabulary would make every word look wrong.
fn slips<'a>(scripts: &Scripts, paths: impl IntoIterator<Item = &'a str>) -> Vec<Diagnostic> {
    let shared = std::sync::Arc::new(scripts.clone());
    paths
        .into_iter()
        .filter(|_| scripts.vocabulary().is_ok())
        .flat_map(|path| super::lint::read(&shared, path).problems)
        .collect()
}
