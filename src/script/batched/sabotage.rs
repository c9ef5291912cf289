//! Lets a test put a wrong instruction in the routines that its thread translates, to show that the test can fail.

use std::cell::Cell;

use super::routine::{Block, Routine};

/// Changes the instructions or the exit of a block.
pub(super) type Sabotage = fn(&mut Block);

thread_local! {
    pub(super) static SABOTAGE: Cell<Option<Sabotage>> = const { Cell::new(None) };
}

pub(super) fn apply(routine: &mut Routine) {
    if let Some(sabotage) = SABOTAGE.get() {
        routine.blocks.iter_mut().for_each(sabotage);
    }
}
