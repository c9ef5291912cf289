//! Finds mistakes in a script without running its states.

mod arguments;
mod calls;
mod defaults;
mod locals;
mod mentions;
mod names;
mod pauses;
mod scopes;
mod states;
mod syntax;
#[cfg(test)]
mod tests;
mod walk;

use std::{ops::RangeInclusive, sync::Arc};

pub(crate) use defaults::with_default;
use full_moon::{LuaVersion, ast::Ast, visitors::Visitor};
pub(crate) use mentions::{Mention, mentions};

use lurcher::{
    Diagnostic, Scripts, Severity,
    introspect::{Schema, ScriptOutline, outline},
};

/// What one file holds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    /// If it is a behavior that loads.
    pub schema: Option<Schema>,
    pub problems: Vec<Diagnostic>,
    /// The lines of each state that it defines.
    pub states: Vec<(String, RangeInclusive<u32>)>,
    /// Each change of state that it spells out. A handler's is from none in particular.
    pub transitions: Vec<(Option<String>, String)>,
}

/// Gives `read` the tree of a text that Luau has compiled. Luau bounds nesting at 1,000 levels, and
/// the parser here takes much more stack for each, so it gets a thread with room for that.
fn with_tree<T: Send>(text: &str, read: impl FnOnce(&Ast) -> T + Send) -> Option<T> {
    const STACK_BYTES: usize = 512 << 20;
    let parse =
        || Some(read(&full_moon::parse_fallible(text, LuaVersion::luau()).into_result().ok()?));
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, parse)
            .ok()?
            .join()
            .ok()?
    })
}

/// Loads the file at `path`, and reads it through.
pub(crate) fn read(scripts: &Arc<Scripts>, path: &str) -> Reading {
    let ScriptOutline { schema, paths, .. } = match outline(scripts, path) {
        Ok(outline) => outline,
        Err(problem) => return Reading { problems: vec![problem], ..Reading::default() },
    };
    let (text, vocabulary) =
        (scripts.text(path).unwrap_or_default(), scripts.vocabulary().unwrap_or_default());
    let others: Vec<&str> = paths
        .iter()
        .filter(|other| *other != path)
        .filter_map(|other| scripts.text(other))
        .collect();
    let walk = |tree: &Ast| {
        let mut walk =
            walk::Walk::new(scripts.label(path), text, schema.as_ref(), &vocabulary, tree);
        walk.visit_ast(tree);
        walk.finish(&others)
    };
    let unread = || {
        let message =
            "this file loads, but has syntax that the checks cannot read, so they are off for it";
        Reading {
            problems: vec![Diagnostic::new(Severity::Note, &scripts.label(path), message)],
            ..Reading::default()
        }
    };
    let reading = with_tree(text, walk).unwrap_or_else(unread);
    Reading { schema, ..reading }
}
