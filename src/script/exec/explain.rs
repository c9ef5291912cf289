//! Turns the trace of one call into the explanation that the Why panel shows.

use crate::{
    api::Scripts,
    luau::{MAX_TRACED_LINES, SourceLine},
    mind::{ExecutedLine, Explanation, MemoryChange, Mind, MindLayout, PrimitiveUse},
    script::{bind::value_text, context::truncate},
    space::Scene,
};

/// Explains the call that took a mind from `before` to `after`. `lines` are the lines that ran, and
/// `uses` has the primitives that each of them used. It may be the shorter of the two.
pub(super) fn explain(
    lines: Vec<SourceLine>,
    mut uses: Vec<Vec<PrimitiveUse>>,
    scripts: &Scripts,
    layout: &MindLayout,
    scene: Scene,
    before: &Mind,
    after: &Mind,
) -> Explanation {
    let state_name = |state: u32| layout.states[state as usize].clone();
    uses.resize_with(lines.len(), Vec::new);
    Explanation {
        ran: true,
        came_from: (before.state != after.state).then(|| state_name(before.state)),
        state: state_name(after.state),
        next: after.next_state.map(state_name),
        is_truncated: lines.len() >= MAX_TRACED_LINES,
        lines: lines
            .iter()
            .zip(uses)
            .map(|(line, uses)| executed_line(scripts, line, uses))
            .collect(),
        memory: memory_changes(layout, scene, before, after),
        fault: None,
    }
}

fn executed_line(scripts: &Scripts, line: &SourceLine, uses: Vec<PrimitiveUse>) -> ExecutedLine {
    let source = scripts.text(&line.path).unwrap_or_default();
    let text = source.lines().nth(line.line as usize - 1).unwrap_or_default();
    ExecutedLine {
        file: scripts.label(&line.path),
        line: line.line,
        text: truncate(text.trim().to_owned()),
        uses,
    }
}

fn memory_changes(
    layout: &MindLayout,
    scene: Scene,
    before: &Mind,
    after: &Mind,
) -> Vec<MemoryChange> {
    let mut changes = Vec::new();
    for ((name, _), (old, new)) in layout.slots.iter().zip(before.memory.iter().zip(&after.memory))
    {
        if old != new {
            changes.push(MemoryChange {
                name: name.clone(),
                before: value_text(old, scene),
                after: value_text(new, scene),
            });
        }
    }
    changes
}
