//! What a tool can learn about scripts: the Lua API's names, what a behavior declares, and why an enemy acted.
//!
//! An editor uses this module for completion and checks. A game that only runs scripts needs none of it.

use std::sync::Arc;

use crate::{Diagnostic, Limits, Scripts, script::Program};
pub use crate::{
    api::{ActionDef, EventDef, FieldDef},
    mind::{ExecutedLine, Explanation, Layout, MemoryChange, PrimitiveUse, Schema},
    script::{ApiSymbol, SymbolScope, compiles, removed, takes, words},
};

/// What loading one script shows about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScriptOutline {
    /// What the script declares. `None` for a module, which returns no behavior.
    pub schema: Option<Schema>,
    /// The paths of the scripts that were read: this script, and each one that it requires or extends.
    pub paths: Vec<String>,
}

/// Loads the script at `path` in a VM of its own, under the default limits, and runs none of its states.
///
/// # Errors
/// If the script does not load.
pub fn outline(scripts: &Arc<Scripts>, path: &str) -> Result<ScriptOutline, Diagnostic> {
    let name = Scripts::name_of(path).unwrap_or(path);
    let loaded = Program::load(name, scripts, &Limits::default());
    let schema = loaded.program?.map(|program| program.schema);
    Ok(ScriptOutline { schema, paths: loaded.inputs.paths().map(str::to_owned).collect() })
}
