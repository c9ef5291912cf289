//! Paints lanes: a body's states as named bars, under them its actions and marks, and lines from those who alerted it.

use std::ops::Range;

use egui::{Color32, FontId, Mesh, Painter, Pos2, Rangef, Rect, Shape, Ui, pos2};

use super::marks::{Spacing, style_of};
use crate::tools::workbench::{
    panels::time_axis::TimeAxis,
    state::{AppState, Lane},
    story::{Bar, Run, Track},
    theme::{self, ON_PALETTE},
    widgets::Describer,
};

pub(super) const ROW_HEIGHT: f32 = 31.0;
const STATE_HEIGHT: f32 = 15.0;
/// A bar is drawn at least this wide, in pixels. It hides the bars that lie wholly under it.
const MIN_BAR_WIDTH: f32 = 3.0;
const FONT: FontId = FontId::proportional(11.0);
/// No letter of a name is taken to be wider than this when the name is shortened to fit.
const LETTER_WIDTH: f32 = 6.2;

/// One body's past in one run, and its place on the screen.
pub(super) struct LaneRow<'a> {
    pub lane: &'a Lane,
    pub run: Run,
    pub track: &'a Track,
    pub top: f32,
}

impl LaneRow<'_> {
    pub fn heights(&self) -> Rangef {
        Rangef::new(self.top, self.top + ROW_HEIGHT)
    }

    fn state_heights(&self) -> Rangef {
        Rangef::new(self.top + 2.0, self.top + 2.0 + STATE_HEIGHT)
    }

    pub fn mark_heights(&self) -> Rangef {
        Rangef::new(self.state_heights().max + 1.0, self.heights().max - 1.0)
    }

    /// Returns the body's name, and says if this is the old run.
    pub fn title(&self) -> String {
        match self.run {
            Run::Current => self.lane.name.clone(),
            Run::Old => format!("{} in the old run", self.lane.name),
        }
    }

    /// Returns those of `ticks` that the row shows. The old run is shown only from where it was replaced.
    pub fn shown(&self, ticks: Range<u64>, state: &AppState) -> Range<u64> {
        let own = if self.run == Run::Old {
            state.history().ghost().ticks()
        } else {
            state.history().ticks()
        };
        let start = ticks.start.max(own.start);
        start..ticks.end.min(own.end).max(start)
    }
}

pub(super) fn paint_all(
    ui: &Ui,
    state: &AppState,
    axis: &TimeAxis,
    rows: &[LaneRow],
    describer: &mut Describer,
) {
    let painter =
        ui.painter_at(Rect::from_x_y_ranges(axis.pixels.expand(5.0), ui.clip_rect().y_range()));
    let mut picture = Picture {
        ui,
        state,
        axis,
        painter: &painter,
        describer,
        bars: Mesh::default(),
        marks: Mesh::default(),
        names: Vec::new(),
        lines: Vec::new(),
    };
    for row in rows {
        if painter.clip_rect().y_range().intersects(row.heights()) {
            picture.add_bars(row);
        }
        // A line may come from a lane that is in view to one that is not.
        picture.add_marks(row, rows);
    }

    let Picture { bars, lines, names, marks, .. } = picture;
    painter.add(bars);
    painter.extend(lines);
    painter.extend(names);
    painter.add(marks);
}

/// All the lanes, in layers from the back to the front.
struct Picture<'a, 'b> {
    ui: &'a Ui,
    state: &'a AppState,
    axis: &'a TimeAxis,
    painter: &'a Painter,
    describer: &'a mut Describer<'b>,
    bars: Mesh,
    lines: Vec<Shape>,
    names: Vec<Shape>,
    marks: Mesh,
}

impl Picture<'_, '_> {
    fn add_bars(&mut self, row: &LaneRow) {
        let visuals = self.ui.visuals();
        let fade = |color: Color32| {
            if row.run == Run::Old { color.lerp_to_gamma(theme::NO_STATE, 0.5) } else { color }
        };
        let ticks = row.shown(self.axis.ticks(), self.state);

        let states = row.track.bars_in(ticks.clone(), |piece| &piece.states);
        self.add_row_of_bars(row, row.state_heights(), states, ON_PALETTE, |bar| {
            match bar.number {
                Some(index) => fade(theme::state_color(index)),
                None if bar.name.is_empty() => visuals.widgets.inactive.bg_fill.gamma_multiply(0.6),
                None => theme::NO_STATE,
            }
        });
        let actions = row.track.bars_in(ticks, |piece| &piece.actions);
        let action_color = visuals.text_color().lerp_to_gamma(visuals.panel_fill, 0.68);
        self.add_row_of_bars(row, row.mark_heights(), actions, visuals.strong_text_color(), |_| {
            action_color
        });
    }

    fn add_row_of_bars<'t>(
        &mut self,
        row: &LaneRow,
        heights: Rangef,
        bars: impl Iterator<Item = (Range<u64>, &'t Bar)>,
        text_color: Color32,
        color_of: impl Fn(&Bar) -> Color32,
    ) {
        let shown = self.axis.span_of(&row.shown(self.axis.ticks(), self.state));
        let mut free_from = shown.min;
        for (ticks, bar) in bars {
            let span = self.axis.span_of(&ticks);
            let end = span.max.min(shown.max);
            if end <= free_from {
                continue;
            }
            let start = span.min.max(free_from);
            free_from = end.max(start + MIN_BAR_WIDTH);
            // A wide bar leaves a gap before the next.
            let gap = if free_from - start > 2.0 * MIN_BAR_WIDTH { 1.0 } else { 0.0 };
            let rect = Rect::from_x_y_ranges(start.round()..=free_from.round() - gap, heights);
            self.bars.add_colored_rect(rect, color_of(bar));

            if !bar.name.is_empty() {
                self.add_name(rect, &bar.name, text_color);
                self.describer.describe(rect, || {
                    format!("{}: {} from tick {}", row.title(), bar.name, ticks.start)
                });
            }
        }
    }

    /// Writes a name on its bar, or as much of it as fits, if that is at least three letters.
    fn add_name(&mut self, bar: Rect, name: &str, color: Color32) {
        let room = ((bar.width() - 6.0) / LETTER_WIDTH) as usize;
        if room < 3 {
            return;
        }
        let galley = self.painter.layout_no_wrap(name.chars().take(room).collect(), FONT, color);
        if galley.size().x + 4.0 <= bar.width() {
            let corner = pos2(bar.left() + 4.0, bar.center().y - galley.size().y / 2.0);
            self.names.push(Shape::galley(corner, galley, color));
        }
    }

    fn add_marks(&mut self, row: &LaneRow, rows: &[LaneRow]) {
        let mut spacing = Spacing::new();
        let y = row.mark_heights().center();
        let is_in_view = self.painter.clip_rect().y_range().intersects(row.heights());

        for happening in row.track.happenings_in(row.shown(self.axis.ticks(), self.state)) {
            let x = self.axis.x_after(happening.tick);
            let Some(style) =
                style_of(&happening.kind).filter(|style| spacing.take(style.shape, x))
            else {
                continue;
            };
            let color = theme::readable(self.ui.visuals(), style.color);
            let center = pos2(x, y);
            if is_in_view {
                style.shape.add_to(&mut self.marks, center, color);
                let text = || {
                    format!(
                        "{} {}",
                        row.title(),
                        happening.kind.describe(&|id| self.state.name_of(id))
                    )
                };
                self.describer.describe(Rect::from_center_size(center, [8.0, 8.0].into()), text);
            }

            let sender = happening.kind.alerted_by();
            let is_sender =
                |other: &&LaneRow| Some(other.lane.id) == sender && other.run == row.run;
            if let Some(sender) = sender.and_then(|_| rows.iter().find(is_sender)) {
                let start = pos2(x, sender.mark_heights().center());
                self.add_line([start, center], color);
                let text = || format!("Line from {} to {}", sender.title(), row.title());
                self.describer.describe(Rect::from_two_pos(start, center), text);
            }
        }
    }

    /// Adds a line with a dark edge, which shows on the bars that it crosses.
    fn add_line(&mut self, ends: [Pos2; 2], color: Color32) {
        self.lines.push(Shape::line_segment(ends, (3.5, self.ui.visuals().panel_fill)));
        self.lines.push(Shape::line_segment(ends, (1.5, color)));
    }
}
