//! Every script's last good code, and what is wrong with its present text.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::Error;
use crate::{
    api::{Limits, Scripts, Vocabulary},
    diagnostic::{Diagnostic, did_you_mean},
    script::{Inputs, Loaded, Program},
};

/// One file of the scripts folder.
struct File {
    inputs: Inputs,
    state: FileState,
}

#[derive(PartialEq)]
enum FileState {
    Behavior,
    /// It ran well and returned something else.
    Module,
    Broken(Diagnostic),
}

#[derive(Default)]
pub(super) struct Catalog {
    /// A mind names its behavior by position, so these only ever grow or get replaced.
    pub programs: Vec<Program>,
    positions: BTreeMap<String, u32>,
    files: BTreeMap<String, File>,
    scripts: Arc<Scripts>,
    pub problems: Vec<Diagnostic>,
    /// The folders that give this code when loaded in turn. Older ones hold last good code.
    pub script_versions: Vec<Arc<Scripts>>,
    /// Each folder that some code came from, oldest first.
    loads: Vec<Arc<Scripts>>,
    /// Of each behavior, for scripts that name others.
    pub params: Arc<BTreeMap<String, Vec<crate::Param>>>,
}

/// What one load did.
#[derive(Default)]
pub(super) struct Update {
    /// Each behavior that has new code, with the code that it had.
    pub replaced: Vec<(u32, Program)>,
    /// The files of the behaviors that loaded.
    pub loaded: Vec<String>,
    pub failures: Vec<Diagnostic>,
    pub prints: Vec<Diagnostic>,
}

impl Catalog {
    /// Loads whatever has changed. `in_use` holds the behaviors that have minds.
    pub fn load(&mut self, scripts: &Scripts, limits: &Limits, in_use: &BTreeSet<u32>) -> Update {
        // A vocabulary that is broken leaves the last good one in use.
        let (mut scripts, last) = (scripts.clone(), self.vocabulary());
        let broken = scripts.vocabulary.clone().err().unwrap_or_default();
        scripts.vocabulary = scripts.vocabulary.or(Ok(last.clone()));
        self.scripts = Arc::new(scripts);
        let scripts = &*self.scripts.clone();
        let names: BTreeSet<&str> = scripts.names().collect();
        self.files.retain(|name, _| names.contains(name.as_str()));
        let mut update = Update::default();
        let mut tried = BTreeSet::new();
        for name in names {
            if self.files.get(name).is_some_and(|file| file.inputs.are_unchanged(scripts)) {
                continue;
            }
            tried.insert(name);
            let Loaded { inputs, program, prints } = Program::load(name, &self.scripts, limits);
            let state = match program {
                Ok(Some(program)) => {
                    update.prints.extend(prints);
                    self.install(name, program, &mut update);
                    FileState::Behavior
                }
                Ok(None) => FileState::Module,
                Err(problem) => {
                    update.prints.extend(prints);
                    FileState::Broken(problem)
                }
            };
            self.files.insert(name.to_owned(), File { inputs, state });
        }
        self.params = Arc::new(
            self.positions
                .iter()
                .map(|(name, at)| (name.clone(), self.programs[*at as usize].schema.params.clone()))
                .collect(),
        );
        if self.vocabulary() != last {
            let vocabulary = self.vocabulary();
            let note = |name| {
                Diagnostic::new(
                    crate::Severity::Note,
                    "game.ron",
                    format!("scripts read the game's `{name}` in place of Lurcher's own"),
                )
            };
            update.prints.extend(
                vocabulary.members().filter(|name| crate::script::is_body_member(name)).map(note),
            );
        }
        let is_stale = |name: &String| {
            self.files.get(name).is_none_or(|file| file.state != FileState::Behavior)
        };
        let stale: Vec<_> = self
            .positions
            .iter()
            .filter(|(name, _)| is_stale(name))
            .map(|(_, at)| self.programs[*at as usize].scripts())
            .collect();
        self.loads
            .retain(|old| self.programs.iter().any(|program| Arc::ptr_eq(program.scripts(), old)));
        self.script_versions = self
            .loads
            .iter()
            .filter(|old| stale.contains(old))
            .chain([&self.scripts])
            .cloned()
            .collect();
        self.loads.push(self.scripts.clone());
        let before = std::mem::take(&mut self.problems);
        for (name, problem) in broken
            .into_iter()
            .map(|problem| (String::new(), problem))
            .chain(self.find_problems(in_use))
        {
            let is_new = tried.contains(name.as_str()) || !before.contains(&problem);
            if is_new && !update.failures.contains(&problem) {
                update.failures.push(problem.clone());
            }
            if !self.problems.contains(&problem) {
                self.problems.push(problem);
            }
        }
        update
    }

    pub fn vocabulary(&self) -> Arc<Vocabulary> {
        self.scripts.vocabulary.clone().unwrap_or_default()
    }

    fn install(&mut self, name: &str, program: Program, update: &mut Update) {
        update.loaded.push(program.file());
        if let Some(&position) = self.positions.get(name) {
            let old = std::mem::replace(&mut self.programs[position as usize], program);
            update.replaced.push((position, old));
        } else {
            self.positions.insert(name.to_owned(), self.programs.len() as u32);
            self.programs.push(program);
        }
    }

    fn find_problems(&self, in_use: &BTreeSet<u32>) -> Vec<(String, Diagnostic)> {
        let required: BTreeSet<&str> = (self.files.iter())
            .flat_map(|(user, file)| {
                file.inputs.paths().filter_map(Scripts::name_of).filter(move |name| name != user)
            })
            .collect();
        // A broken file may have stopped short of its `require`.
        let all_ran = self.files.values().all(|file| !matches!(file.state, FileState::Broken(_)));
        let is_used = |name: &str| self.positions.get(name).is_some_and(|at| in_use.contains(at));
        let mut problems = Vec::new();
        for (name, file) in &self.files {
            let is_stray = all_ran && !name.contains('/') && !required.contains(name.as_str());
            match &file.state {
                FileState::Broken(problem) => problems.push((name.clone(), problem.clone())),
                FileState::Module if is_stray || is_used(name) => {
                    problems.push((name.clone(), self.no_behavior(file)));
                }
                _ => {}
            }
        }
        for (name, position) in &self.positions {
            if is_used(name) && !self.files.contains_key(name) {
                let file = self.programs[*position as usize].file();
                let message = "this script is gone, and its enemies keep its last good code";
                problems.push((name.clone(), Diagnostic::error(&file, message)));
            }
        }
        problems
    }

    fn no_behavior(&self, file: &File) -> Diagnostic {
        let own = |path: &&str| {
            let found = Scripts::name_of(path).and_then(|name| self.files.get(name));
            found.is_some_and(|found| std::ptr::eq(found, file))
        };
        let path = file.inputs.paths().find(own).unwrap_or_default();
        let text = self.scripts.text(path).unwrap_or_default();
        let help = "make one with `local enemy = behavior { ... }`, and end with `return enemy`; \
                    a module belongs in a folder such as lib";
        Diagnostic::error(&self.scripts.label(path), "this file returns no behavior")
            .with_help(help.to_owned())
            .at(text, text.lines().count().max(1) as u32, None)
    }

    pub fn problem_of(&self, name: &str) -> Option<&Diagnostic> {
        match self.files.get(name)? {
            File { state: FileState::Broken(problem), .. } => Some(problem),
            file => {
                let stray = self.no_behavior(file);
                self.problems.iter().find(|problem| **problem == stray)
            }
        }
    }

    /// The names that can be attached.
    pub fn behaviors(&self) -> impl Iterator<Item = &str> {
        self.positions.keys().map(String::as_str).filter(|name| self.files.contains_key(*name))
    }

    /// The position of a behavior's last good code, even if its file is gone.
    pub fn find(&self, name: &str) -> Result<u32, Error> {
        if let Some(position) = self.positions.get(name) {
            return Ok(*position);
        }
        Err(match self.files.get(name) {
            Some(File { state: FileState::Broken(problem), .. }) => {
                Error::Scripts(vec![problem.clone()])
            }
            Some(module) => Error::Scripts(vec![self.no_behavior(module)]),
            None => Error::UnknownBehavior {
                name: name.to_owned(),
                help: did_you_mean(name, self.behaviors()),
            },
        })
    }
}
