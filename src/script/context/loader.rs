//! The data of one load: what its files have declared, and which files it has looked for.

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::FxHashSet;

use super::fault::Fault;
use crate::{
    api::{Param, Scripts, SourceText, Vocabulary},
    diagnostic::Diagnostic,
    luau::{FunctionOrigin, FunctionSummary, SourceLine},
};

/// The most params that one behavior has.
pub(in crate::script) const MAX_PARAMS: usize = 256;

pub(in crate::script) fn too_many_params() -> Fault {
    Fault::new(format!("this script is past the limit of {MAX_PARAMS} params"))
}

/// All that a load depended on. While it is unchanged, loading again would give the same result.
#[derive(Debug, Default)]
pub(crate) struct LoadInputs {
    /// Each name that the load looked for, with the path and text of each file that it found.
    files: BTreeMap<String, Vec<(String, SourceText)>>,
    pub(in crate::script) vocabulary: Arc<Vocabulary>,
}

impl LoadInputs {
    pub fn are_unchanged(&self, scripts: &Scripts, vocabulary: &Arc<Vocabulary>) -> bool {
        *vocabulary == self.vocabulary
            && self.files.iter().all(|(name, files)| scripts.files_named(name) == *files)
    }

    /// Returns the paths of the files that the load found, in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let mut paths: Vec<&str> =
            self.files.values().flatten().map(|(path, _)| path.as_str()).collect();
        paths.sort_unstable();
        paths.into_iter()
    }
}

/// One load, while it runs.
pub(in crate::script) struct Loader {
    pub scripts: Arc<Scripts>,
    pub inputs: LoadInputs,
    /// What `slider`, `toggle` and `choice` have declared. A script holds an index into this list.
    pub params: Vec<Param>,
    /// The line that last called `behavior`.
    pub behavior_line: Option<SourceLine>,
    /// The line that made each sequence, by the identity of the sequence's table.
    pub sequence_lines: BTreeMap<usize, SourceLine>,
    /// The name that `step` gave to each sequence that it made, by the same identity.
    pub step_names: BTreeMap<usize, Arc<str>>,
    /// What the bytecode says of each function, by its file's path and then by its index.
    pub functions: BTreeMap<String, Vec<FunctionSummary>>,
    /// Why a file failed. The load fails even if a script catches the error.
    pub failure: Option<Diagnostic>,
    /// The paths of the files that are running, outermost first.
    pub running_files: Vec<String>,
    /// The identities of the tables and functions that are known to keep no state. All of them stay
    /// alive for as long as the VM does.
    pub frozen: FxHashSet<usize>,
}

impl Loader {
    pub fn new(scripts: &Arc<Scripts>) -> Self {
        let vocabulary = scripts.vocabulary().unwrap_or_default();
        Self {
            scripts: scripts.clone(),
            inputs: LoadInputs { files: BTreeMap::new(), vocabulary },
            params: Vec::new(),
            behavior_line: None,
            sequence_lines: BTreeMap::new(),
            step_names: BTreeMap::new(),
            functions: BTreeMap::new(),
            failure: None,
            running_files: Vec::new(),
            frozen: FxHashSet::default(),
        }
    }

    /// Returns the path of the file called `name`, which has no extension. The result becomes one of
    /// the load's inputs, even if there is no such file.
    pub fn find_file(&mut self, name: &str) -> Result<Option<String>, Fault> {
        let files = self.scripts.files_named(name);
        self.inputs.files.insert(name.to_owned(), files.clone());
        match &files[..] {
            [] => Ok(None),
            [(path, _)] => Ok(Some(path.clone())),
            [(one, _), (other, _), ..] => {
                Err(Fault::new(format!("both {one} and {other} exist")).help("remove one of them"))
            }
        }
    }

    /// Returns what the bytecode says of a function that one of the load's files has defined.
    pub fn function_summary(&self, origin: &FunctionOrigin) -> Option<&FunctionSummary> {
        self.functions.get(&origin.start.path)?.get(origin.index)
    }

    /// Returns the text of each file that the load has found, in order of path.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.inputs.paths().filter_map(|path| self.scripts.text(path))
    }
}
