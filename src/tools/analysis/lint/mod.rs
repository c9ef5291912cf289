//! Finds mistakes in a script without running its states, so that a typo in a rare branch shows at once. The lint
//! reports only what it is sure of.
//!
//! A file is parsed into a syntax tree by `full_moon`, and walked once. `linter` has the walk's state, and `visit`
//! says what to do at each kind of node. The checks are methods of `Linter`, with one subject to a file:
//!
//! - `undefined`: globals, params, memory slots, fields and methods that do not exist.
//! - `calls`: calls with the wrong arguments.
//! - `states`: states that are defined twice, are never entered, or do not exist.
//! - `helpers`: a `wait` or a `sleep` in a helper function that is called from the wrong kind of state.
//! - `locals`: no check, but what each local is known to hold.
//!
//! Those build on files that know nothing of `Linter`: `syntax`, `types`, `arguments`, `pauses` and `scopes`.
//! `defaults`, `mentions` and `ways_in` are not checks, but other uses of the same parser.

mod arguments;
mod calls;
mod defaults;
mod helpers;
mod linter;
mod locals;
mod mentions;
mod pauses;
mod scopes;
mod states;
mod syntax;
#[cfg(test)]
mod tests;
mod types;
mod undefined;
mod visit;
mod ways_in;

use std::{ops::RangeInclusive, sync::Arc};

pub(crate) use defaults::with_default;
use full_moon::{ast::Ast, visitors::Visitor};
use linter::Linter;
pub(crate) use mentions::{NameMention, mentions};
pub(crate) use ways_in::{WayIn, ways_in};

use lurcher::{
    Diagnostic, Scripts, Severity,
    introspect::{Schema, ScriptOutline, outline},
};

/// What the lint has learned about one file.
#[derive(Clone, Debug, Default)]
pub(crate) struct LintReport {
    /// The file's params, memory and states, if the file is a behavior that loads.
    pub schema: Option<Schema>,
    pub problems: Vec<Diagnostic>,
    /// The name and the lines of each state that the file defines.
    pub states: Vec<(String, RangeInclusive<u32>)>,
    /// Each change of state that the file spells out, as the old state and the new one. A change that a hook or an
    /// event handler makes has no old state.
    pub transitions: Vec<(Option<String>, String)>,
}

/// Loads the script at `path`, and lints it. If the script does not load, that is its only problem.
pub(crate) fn lint_script(scripts: &Arc<Scripts>, path: &str) -> LintReport {
    let ScriptOutline { schema, paths, .. } = match outline(scripts, path) {
        Ok(outline) => outline,
        Err(problem) => return LintReport { problems: vec![problem], ..LintReport::default() },
    };
    let label = scripts.label(path);
    let text = scripts.text(path).unwrap_or_default();
    let vocabulary = scripts.vocabulary().unwrap_or_default();
    let required_texts: Vec<&str> = paths
        .iter()
        .filter(|other| *other != path)
        .filter_map(|other| scripts.text(other))
        .collect();

    let lint_tree = |tree: &Ast| {
        let mut linter = Linter::new(&label, text, schema.as_ref(), &vocabulary, tree);
        linter.visit_ast(tree);
        linter.check_states_are_entered(&required_texts);
        linter.finish()
    };
    let findings = syntax::with_tree(text, lint_tree).unwrap_or_else(|| {
        let message =
            "this file loads, but has syntax that the checks cannot read, so they are off for it";
        let note = Diagnostic::new(Severity::Note, &label, message);
        LintReport { problems: vec![note], ..LintReport::default() }
    });
    LintReport { schema, ..findings }
}
