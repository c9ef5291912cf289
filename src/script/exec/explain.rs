//! Turns the trace of one call into the explanation that the Why panel shows.

use crate::{
    mind::{Explanation, MemoryChange, Mind, MindLayout},
    script::bind::{Trace, value_text},
    space::Scene,
};

/// Explains the call that took a mind from `before` to `after`.
pub(super) fn explain(
    trace: Trace,
    layout: &MindLayout,
    scene: Scene,
    before: &Mind,
    after: &Mind,
) -> Explanation {
    let mut memory = Vec::new();
    for (slot, (old, new)) in before.memory.iter().zip(&after.memory).enumerate() {
        if old != new {
            memory.push(MemoryChange {
                name: layout.slots[slot].0.clone(),
                before: value_text(old, scene),
                after: value_text(new, scene),
                // A line that is missing from the trace may have changed the slot again.
                line_index: trace.memory_writers[slot].filter(|_| !trace.is_truncated),
            });
        }
    }

    let state_name = |state: u32| layout.states[state as usize].clone();
    Explanation {
        ran: true,
        came_from: (before.state != after.state).then(|| state_name(before.state)),
        state: state_name(after.state),
        next: after.next_state.map(state_name),
        is_truncated: trace.is_truncated,
        lines: trace.lines,
        memory,
        fault: None,
    }
}
