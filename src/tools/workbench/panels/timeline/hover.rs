//! Says what is under the pointer in a lane.

use std::ops::Range;

use egui::{Pos2, Response};

use super::{lane::LaneRow, marks::style_of};
use crate::tools::workbench::{panels::time_axis::TimeAxis, state::AppState, story::HappeningKind};

/// The pointer is on a mark when it is within so many pixels.
pub(super) const REACH: f32 = 6.0;
/// The most happenings that are told of at once.
const MAX_TOLD: usize = 8;

/// Shows `sentences` at the pointer, if there are any.
pub(super) fn explain(response: &Response, sentences: Vec<String>) {
    if !sentences.is_empty() {
        egui::Tooltip::always_open(
            response.ctx.clone(),
            response.layer_id,
            response.id,
            egui::PopupAnchor::Pointer,
        )
        .gap(12.0)
        .show(|ui| {
            ui.set_max_width(460.0);
            sentences.into_iter().for_each(|sentence| _ = ui.label(sentence));
        });
    }
}

/// Returns the tick of the mark that the pointer is on, if it is on any.
pub(super) fn nearest_mark(
    state: &AppState,
    row: &LaneRow,
    axis: &TimeAxis,
    pointer: Pos2,
) -> Option<u64> {
    let near = axis.ticks_near(pointer.x, REACH);
    let ticks = row
        .marked(axis, state)
        .into_iter()
        .filter(|happening| near.contains(&happening.tick) && style_of(&happening.kind).is_some())
        .map(|happening| happening.tick);
    let distance = |tick: &u64| (axis.x_after(*tick) - pointer.x).abs();
    ticks
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .filter(|_| row.mark_heights().expand(1.0).contains(pointer.y))
}

/// Tells of the state and the actions at the pointer, and of what happened near it.
pub(super) fn sentences(
    state: &AppState,
    row: &LaneRow,
    axis: &TimeAxis,
    pointer: Pos2,
) -> Vec<String> {
    let time = state.game_time();
    let tick = axis.moment_at(pointer.x) as u64;
    let title = row.title();
    let all_ticks = row.shown(0..u64::MAX, state);
    let period = |ticks: Range<u64>| {
        let [start, end] = [ticks.start, ticks.end].map(|moment| time.seconds_at(moment as f64));
        format!("from {start:.2} s to {end:.2} s")
    };
    let mut sentences = Vec::new();
    if !all_ticks.contains(&tick) {
        return sentences;
    }

    for (ticks, bar) in row.track.bars_in(all_ticks.clone(), |piece| &piece.states) {
        if ticks.contains(&tick) {
            let state_name = if bar.name.is_empty() { "play" } else { &bar.name };
            sentences.push(format!("{title} is in {state_name} {}", period(ticks)));
        }
    }
    for (ticks, bar) in row.track.bars_in(all_ticks, |piece| &piece.actions) {
        if ticks.contains(&tick) {
            sentences.push(format!("{title} does {} {}", bar.name, period(ticks)));
        }
    }

    let mut near: Vec<_> = row
        .track
        .happenings_in(axis.ticks_near(pointer.x, REACH))
        .filter(|happening| !matches!(happening.kind, HappeningKind::ChoosesState))
        .collect();
    let middle = nearest_mark(state, row, axis, pointer).unwrap_or(tick);
    near.sort_by_key(|happening| happening.tick.abs_diff(middle));
    near.truncate(MAX_TOLD);
    near.sort_by_key(|happening| happening.tick);
    for happening in near {
        let what = happening.kind.describe(&|id| state.name_of(id));
        sentences.push(format!("{}: {title} {what}", time.text_after(happening.tick)));
    }
    sentences
}
