//! Which copy of a behavior's program a thread runs.

use crate::{api::Limits, mind::Schema, script::Program};

/// Where a thread gets the programs that it runs. A program is a Lua VM, which only one thread can use at a time.
pub(super) enum ProgramSource<'a> {
    /// The catalog's own programs, for finishing the shards in order.
    Originals(&'a mut [Program]),
    /// A worker's copies. Each is loaded from its original when it is first needed.
    Copies { copies: &'a mut [Option<Program>], originals: &'a [Program] },
}

impl ProgramSource<'_> {
    #[inline(always)]
    pub fn schema(&self, behavior: u32) -> &Schema {
        match self {
            Self::Originals(programs) => &programs[behavior as usize].schema,
            Self::Copies { originals, .. } => &originals[behavior as usize].schema,
        }
    }

    /// Returns the program of a behavior, or `None` if a copy of it cannot be loaded.
    #[inline(always)]
    pub fn get(&mut self, behavior: u32, limits: &Limits) -> Option<&mut Program> {
        match self {
            Self::Originals(programs) => programs.get_mut(behavior as usize),
            Self::Copies { copies, originals } => {
                let copy = &mut copies[behavior as usize];
                if copy.is_none() {
                    *copy = originals[behavior as usize].worker_copy(limits);
                }
                copy.as_mut()
            }
        }
    }
}
