//! What a tool can learn about scripts: the Lua API's names, what a behavior declares, and why an enemy acted.
//!
//! An editor uses this module for completion and checks. A game that only runs scripts needs none of it.

use std::sync::Arc;

pub use crate::{
    api::{ActionDef, EventDef, FieldDef},
    mind::{
        ExecutedLine, Explanation, MemoryChange, MindLayout, NamedValue, PrimitiveUse, Schema,
        Signal, SignalKind, Transition, TransitionCause,
    },
    script::{
        ApiSymbol, SymbolScope, api_symbols, compiles, describe_arguments, explain_removed_name,
    },
};
use crate::{
    api::{Limits, Scripts},
    diagnostic::Diagnostic,
    script::Program,
};

/// What a tool can learn about one script by loading it. [`outline`] makes one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScriptOutline {
    /// What the script declares, or `None` for a module, which returns no behavior.
    pub schema: Option<Schema>,
    /// The paths of the scripts that were read: this script, and each one that it requires or extends.
    pub paths: Vec<String>,
}

/// Loads the script at `path` and returns its outline. `path` is relative to the scripts folder.
///
/// The script is loaded in a Lua VM of its own, under the default [`Limits`], and none of its
/// states is run.
///
/// # Errors
/// If the script, or a script that it requires or extends, does not load.
pub fn outline(scripts: &Arc<Scripts>, path: &str) -> Result<ScriptOutline, Diagnostic> {
    let name = Scripts::name_of(path).unwrap_or(path);
    let loaded = Program::load(name, scripts, &Limits::default());
    let schema = loaded.program?.map(|program| program.schema);
    Ok(ScriptOutline { schema, paths: loaded.inputs.paths().map(str::to_owned).collect() })
}
