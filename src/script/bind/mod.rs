//! Everything that a script finds in its VM, and the conversions between the Lua stack and Rust.
//!
//! From the bottom up:
//!
//! - `stack` and `errors` are helpers for values and for caught errors.
//! - `memory` keeps a call's edits to memory, and `host` defines what each native function is lent.
//! - `arguments`, `compound_arguments` and `results` convert the types of primitives.
//! - `adapters` derives a native function from each primitive.
//! - `dispatch` routes a script's use of a name to its adapter, or to `vocabulary` for the game's own
//!   names.
//! - While an enemy is being explained, `trace` records each use of a primitive, and `trace_lines` each line, with
//!   `trace_values` and `trace_conditions`. All of them write to the `trace_record`.
//! - `mem` and `params` are a state's arguments `mem` and `p`, and `library` is the standard library.
//! - `symbols`, `reference` and `definitions` describe all this to tools and to readers.

mod adapters;
mod arguments;
mod compound_arguments;
mod definitions;
mod dispatch;
mod errors;
mod host;
mod library;
mod mem;
mod memory;
mod option_tables;
mod params;
mod reference;
mod results;
mod stack;
mod symbols;
mod trace;
mod trace_conditions;
mod trace_lines;
mod trace_record;
mod trace_values;
mod vocabulary;

pub(super) use adapters::atom;
pub(crate) use adapters::is_body_member;
pub(super) use arguments::{ArgumentValues, SimpleArgument};
pub(super) use compound_arguments::read_param_value;
pub use definitions::lua_definitions;
pub(super) use dispatch::install_primitives;
pub(super) use errors::{caught_error, weak_table};
pub(super) use host::{BindingState, Bindings, Host, Lua, NativeResult, Phase, PrintedLine};
pub(super) use library::{compile_options, install_library, seal_library};
pub(super) use mem::push_mem;
pub(super) use memory::{CommitOutcome, memory_too_large, read_value};
pub(super) use params::ParamTable;
pub use reference::lua_reference;
pub(super) use stack::{
    BEHAVIOR_MARK, BODY_TAG, MODULES, PARAM_TAG, SEQUENCE_MARK, charge, describe, key_name,
    push_locked_metatable,
};
#[cfg(test)]
pub(super) use symbols::all_defs;
pub use symbols::{ApiSymbol, SymbolScope, api_symbols, describe_arguments};
pub(super) use trace::{UseForm, run_traced, value_text};
pub(super) use trace_lines::observe_instruction;
pub(super) use trace_record::Trace;
