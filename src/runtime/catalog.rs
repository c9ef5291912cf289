//! Holds the last good code of every script, and what is wrong with its present text.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::error::Error;
use crate::{
    api::{Limits, Param, Scripts, Vocabulary},
    diagnostic::{Diagnostic, Severity, did_you_mean},
    mind::{Mind, Schema},
    script::{LoadInputs, Loaded, Program, is_body_member},
};

/// One file of the scripts folder, as it was last loaded.
struct CatalogFile {
    /// What loading the file read. The file is loaded again only if some of that changes.
    inputs: LoadInputs,
    status: FileStatus,
}

#[derive(PartialEq)]
enum FileStatus {
    Behavior,
    /// The file ran without an error, and returned something other than a behavior.
    Module,
    Broken(Diagnostic),
}

/// The loaded scripts.
#[derive(Default)]
pub(super) struct Catalog {
    /// The last good code of every behavior that has ever loaded. A mind refers to its behavior by an index into this
    /// list, so programs are added or replaced, and never removed.
    pub programs: Vec<Program>,
    /// The index in `programs` of each behavior, by name.
    indices: BTreeMap<String, u32>,
    /// The files of `scripts`, by name.
    files: BTreeMap<String, CatalogFile>,
    /// The folder that was loaded last, with the last good vocabulary and attacks.
    scripts: Arc<Scripts>,
    /// That vocabulary, with those attacks in it.
    vocabulary: Arc<Vocabulary>,
    /// What is wrong with that folder.
    pub problems: Vec<Diagnostic>,
    /// The folders that reproduce this catalog when they are loaded in order. The last is `scripts`. Each other one
    /// holds the last good code of a script that has since broken or been removed.
    pub script_versions: Vec<Arc<Scripts>>,
    /// Every folder that some program came from, oldest first.
    source_folders: Vec<Arc<Scripts>>,
    /// The params of each behavior, for scripts that name other behaviors.
    pub params: Arc<BTreeMap<String, Vec<Param>>>,
}

/// What one load did.
#[derive(Default)]
pub(super) struct LoadReport {
    /// The behaviors that were already loaded, and have new code.
    pub replaced: Vec<ReplacedProgram>,
    /// The file of each behavior that has new code, including new behaviors.
    pub loaded_files: Vec<String>,
    /// The problems that are new, or whose files have changed.
    pub failures: Vec<Diagnostic>,
    /// The lines that scripts printed as they loaded, and notes.
    pub messages: Vec<Diagnostic>,
}

pub(super) struct ReplacedProgram {
    /// The index of the behavior.
    pub behavior: u32,
    pub old: Program,
}

impl Catalog {
    /// Loads whatever has changed. `in_use` holds the indices of the behaviors that have minds.
    pub fn load(
        &mut self,
        scripts: &Scripts,
        limits: &Limits,
        in_use: &BTreeSet<u32>,
    ) -> LoadReport {
        // A vocabulary or attacks that are broken leave the last good ones in use.
        let vocabulary_errors = scripts.vocabulary().err().unwrap_or_default();
        let mut scripts = scripts.clone();
        if scripts.vocabulary.is_err() {
            scripts.vocabulary.clone_from(&self.scripts.vocabulary);
            scripts.built_in_attacks.clone_from(&self.scripts.built_in_attacks);
        }
        if scripts.attacks.is_err() {
            scripts.attacks.clone_from(&self.scripts.attacks);
        }
        let vocabulary = scripts.vocabulary().unwrap_or_default();
        let old_vocabulary = std::mem::replace(&mut self.vocabulary, vocabulary);
        let has_moved = scripts.label("") != self.scripts.label("");
        self.scripts = Arc::new(scripts);
        if has_moved {
            self.follow_folder();
        }

        let mut report = LoadReport::default();
        let changed_names = self.load_changed_files(limits, &mut report);
        if self.vocabulary() != old_vocabulary {
            self.note_shadowed_members(&mut report);
        }
        self.update_params();
        self.update_script_versions();
        report.failures = self.update_problems(vocabulary_errors, &changed_names, in_use);
        report
    }

    /// Has the scripts that are unchanged name the folder that they are now in, as when a game's compiled-in scripts give
    /// way to those on disk. Their enemies notice nothing.
    fn follow_folder(&mut self) {
        // A broken file is loaded again, for an error with the new name.
        self.files.retain(|_, file| !matches!(file.status, FileStatus::Broken(_)));
        for (name, file) in &self.files {
            if file.status == FileStatus::Behavior
                && file.inputs.are_unchanged(&self.scripts, &self.vocabulary)
                && let Some(behavior) = self.indices.get(name)
            {
                self.programs[*behavior as usize].move_to(&self.scripts);
            }
        }
    }

    /// Loads each file that is new or whose inputs have changed, and returns the names of those files.
    fn load_changed_files(&mut self, limits: &Limits, report: &mut LoadReport) -> BTreeSet<String> {
        let scripts = self.scripts.clone();
        let names: BTreeSet<&str> = scripts.names().collect();
        self.files.retain(|name, _| names.contains(name.as_str()));

        let mut changed_names = BTreeSet::new();
        for name in names {
            if self
                .files
                .get(name)
                .is_some_and(|file| file.inputs.are_unchanged(&scripts, &self.vocabulary))
            {
                continue;
            }
            changed_names.insert(name.to_owned());

            let Loaded { inputs, program, prints } = Program::load(name, &scripts, limits);
            let status = match program {
                Ok(Some(program)) => {
                    report.messages.extend(prints);
                    self.install(name, program, report);
                    FileStatus::Behavior
                }
                Ok(None) => FileStatus::Module,
                Err(problem) => {
                    report.messages.extend(prints);
                    FileStatus::Broken(problem)
                }
            };
            self.files.insert(name.to_owned(), CatalogFile { inputs, status });
        }
        changed_names
    }

    /// Makes `program` the code of the behavior `name`.
    fn install(&mut self, name: &str, program: Program, report: &mut LoadReport) {
        report.loaded_files.push(program.file());
        if let Some(&behavior) = self.indices.get(name) {
            let old = std::mem::replace(&mut self.programs[behavior as usize], program);
            report.replaced.push(ReplacedProgram { behavior, old });
        } else {
            self.indices.insert(name.to_owned(), self.programs.len() as u32);
            self.programs.push(program);
        }
    }

    /// Adds a note for each name in the vocabulary that hides a built-in member of a body.
    fn note_shadowed_members(&self, report: &mut LoadReport) {
        for name in self.vocabulary().body_member_names().filter(|name| is_body_member(name)) {
            let note = format!("scripts read the game's `{name}` in place of Lurcher's own");
            report.messages.push(Diagnostic::new(Severity::Note, "game.ron", note));
        }
    }

    fn update_params(&mut self) {
        let mut params = BTreeMap::new();
        for (name, behavior) in &self.indices {
            params.insert(name.clone(), self.program(*behavior).schema.params.clone());
        }
        self.params = Arc::new(params);
    }

    fn update_script_versions(&mut self) {
        // A behavior whose file is now broken, gone or a module still runs code from an earlier folder.
        let mut needed_folders = Vec::new();
        for (name, behavior) in &self.indices {
            if self.files.get(name).is_none_or(|file| file.status != FileStatus::Behavior) {
                needed_folders.push(self.programs[*behavior as usize].scripts());
            }
        }

        self.source_folders.retain(|folder| {
            self.programs.iter().any(|program| Arc::ptr_eq(program.scripts(), folder))
        });
        let earlier = self.source_folders.iter().filter(|folder| needed_folders.contains(folder));
        self.script_versions = earlier.chain([&self.scripts]).cloned().collect();
        self.source_folders.push(self.scripts.clone());
    }

    /// Works out the list of problems afresh. Returns those that are new, or whose files have changed.
    fn update_problems(
        &mut self,
        vocabulary_errors: Vec<Diagnostic>,
        changed_names: &BTreeSet<String>,
        in_use: &BTreeSet<u32>,
    ) -> Vec<Diagnostic> {
        let old_problems = std::mem::take(&mut self.problems);
        let vocabulary_problems = vocabulary_errors.into_iter().map(|error| (String::new(), error));

        let mut failures = Vec::new();
        for (name, problem) in vocabulary_problems.chain(self.find_script_problems(in_use)) {
            let is_new = changed_names.contains(&name) || !old_problems.contains(&problem);
            if is_new && !failures.contains(&problem) {
                failures.push(problem.clone());
            }
            if !self.problems.contains(&problem) {
                self.problems.push(problem);
            }
        }
        failures
    }

    /// Returns what is wrong with the scripts, each problem with the name of its script.
    fn find_script_problems(&self, in_use: &BTreeSet<u32>) -> Vec<(String, Diagnostic)> {
        let mut required = BTreeSet::new();
        for (name, file) in &self.files {
            let names_read = file.inputs.paths().filter_map(Scripts::name_of);
            required.extend(names_read.filter(|other| other != name));
        }
        // A broken file may have stopped short of its `require`, and `required` is then incomplete.
        let all_ran = self.files.values().all(|file| !matches!(file.status, FileStatus::Broken(_)));
        let has_minds =
            |name: &str| self.indices.get(name).is_some_and(|index| in_use.contains(index));

        let mut problems = Vec::new();
        for (name, file) in &self.files {
            // A file at the top of the folder that no script requires was probably meant to be a behavior.
            let is_stray = all_ran && !name.contains('/') && !required.contains(name.as_str());
            match &file.status {
                FileStatus::Broken(problem) => problems.push((name.clone(), problem.clone())),
                FileStatus::Module if is_stray || has_minds(name) => {
                    problems.push((name.clone(), self.no_behavior_error(file)));
                }
                _ => {}
            }
        }
        for (name, behavior) in &self.indices {
            if has_minds(name) && !self.files.contains_key(name) {
                let file = self.program(*behavior).file();
                let message = "this script is gone, and its enemies keep its last good code";
                problems.push((name.clone(), Diagnostic::error(&file, message)));
            }
        }
        problems
    }

    /// Returns the error for a file that should have returned a behavior. It points at the file's last line.
    fn no_behavior_error(&self, file: &CatalogFile) -> Diagnostic {
        let is_path_of_file = |path: &&str| {
            let found = Scripts::name_of(path).and_then(|name| self.files.get(name));
            found.is_some_and(|found| std::ptr::eq(found, file))
        };
        let path = file.inputs.paths().find(is_path_of_file).unwrap_or_default();
        let text = self.scripts.text(path).unwrap_or_default();
        let help = "make one with `local enemy = behavior { ... }`, and end with `return enemy`; \
                    a module belongs in a folder such as lib";
        Diagnostic::error(&self.scripts.label(path), "this file returns no behavior")
            .with_help(help.to_owned())
            .at(text, text.lines().count().max(1) as u32, None)
    }

    /// Returns what keeps the file `name` from loading, if anything does.
    pub fn problem_of(&self, name: &str) -> Option<&Diagnostic> {
        let file = self.files.get(name)?;
        if let FileStatus::Broken(problem) = &file.status {
            return Some(problem);
        }
        let no_behavior = self.no_behavior_error(file);
        self.problems.iter().find(|problem| **problem == no_behavior)
    }

    /// Returns the last good vocabulary.
    pub fn vocabulary(&self) -> Arc<Vocabulary> {
        self.vocabulary.clone()
    }

    /// Returns the names of the behaviors that have loaded, and whose files are still there.
    pub fn behaviors(&self) -> impl Iterator<Item = &str> {
        self.indices.keys().map(String::as_str).filter(|name| self.files.contains_key(*name))
    }

    /// Returns the index of a behavior's last good code, even if its file is gone.
    pub fn find(&self, name: &str) -> Result<u32, Error> {
        if let Some(behavior) = self.indices.get(name) {
            return Ok(*behavior);
        }
        Err(match self.files.get(name) {
            Some(CatalogFile { status: FileStatus::Broken(problem), .. }) => {
                Error::Scripts(vec![problem.clone()])
            }
            Some(module) => Error::Scripts(vec![self.no_behavior_error(module)]),
            None => Error::UnknownBehavior {
                name: name.to_owned(),
                help: did_you_mean(name, self.behaviors()),
            },
        })
    }

    /// Returns what the last good code of the behavior `name` declares.
    pub fn find_schema(&self, name: &str) -> Result<&Schema, Error> {
        Ok(&self.program(self.find(name)?).schema)
    }

    /// Returns the program at an index that came from [`find`](Self::find) or from a mind.
    #[inline]
    pub fn program(&self, behavior: u32) -> &Program {
        &self.programs[behavior as usize]
    }

    /// Returns what a mind's behavior declares.
    #[inline]
    pub fn schema_of(&self, mind: &Mind) -> &Schema {
        &self.program(mind.behavior).schema
    }
}
