//! What is known so far of a call that is being traced. `trace_lines` and `trace` fill it in.

use std::sync::Arc;

use crate::{
    api::{Scripts, Value},
    luau::SourceLine,
    mind::ExecutedLine,
};

pub(in crate::script) struct Trace {
    pub lines: Vec<ExecutedLine>,
    /// Whether more lines have run than a trace holds.
    pub is_truncated: bool,
    /// For each slot of memory, the index of the line that last changed it.
    pub memory_writers: Vec<Option<usize>>,
    /// The memory, as the lines so far have left it. A slot is `None` once it is no longer followed.
    pub(super) memory: Vec<Option<Value>>,
    /// How many values have been read to follow the memory.
    pub(super) values_followed: usize,
    pub(super) scripts: Arc<Scripts>,
    /// The last of `lines`.
    pub(super) current: Option<SourceLine>,
    /// The line that each running function is at, from the outermost in.
    pub(super) unfinished: Vec<UnfinishedLine>,
}

/// A line that has begun, and whose values are to be read again when it ends.
pub(super) struct UnfinishedLine {
    /// The line's index in the trace.
    pub index: usize,
    pub call_depth: i32,
    /// The line's whole text, without its strings and comments.
    pub code: String,
    /// How many bytes of `code` come before the next comparison that may run.
    pub compared_up_to: usize,
}

impl Trace {
    /// Starts the trace of a call that begins with `memory`.
    pub fn new(scripts: Arc<Scripts>, memory: &[Value]) -> Self {
        Self {
            lines: Vec::new(),
            is_truncated: false,
            memory_writers: vec![None; memory.len()],
            memory: memory.iter().cloned().map(Some).collect(),
            values_followed: 0,
            scripts,
            current: None,
            unfinished: Vec::new(),
        }
    }
}
