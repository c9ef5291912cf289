//! A call's edits to an enemy's memory.
//!
//! Memory stays in Rust. A script gets a stored table as a proxy: an empty Lua table that fetches each
//! entry when it is asked for. So a table costs only as much as a call touches. What a call changes is
//! kept aside, and is checked and stored only when the call ends well.
//!
//! A stored body that is not in the frame is absent, and so is a stored node that is not in the level.
//! An absent value reads as nil, but keeps its place in its table.
//!
//! - `scalar` converts values other than tables.
//! - `draft` is a stored table with a call's edits on top of it.
//! - `proxies` ties drafts to their Lua tables.
//! - `read` checks any Lua value, and turns it into what memory holds.
//! - `edits` has the call's changes to the slots of memory, and commits them.

mod draft;
mod edits;
mod proxies;
mod read;
mod scalar;

pub(super) use draft::{DraftValue, TableDraft, TableKey};
pub(in crate::script) use edits::CommitOutcome;
pub(super) use edits::MemoryEdits;
pub(super) use proxies::{Proxies, SKIPS_PER_STEP, push_anchor, read_key};
pub(in crate::script) use read::{memory_too_large, read_value};
