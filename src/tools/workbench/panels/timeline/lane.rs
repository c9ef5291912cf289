//! Paints lanes: a body's states as named bars, under them its actions and marks, and lines from those who alerted it.

use std::ops::Range;

use egui::{Color32, FontId, Mesh, Painter, Pos2, Rangef, Rect, Shape, Ui, pos2};

use super::marks::{Spacing, style_of};
use crate::tools::workbench::{
    panels::time_axis::TimeAxis,
    state::{AppState, Lane},
    story::{Bar, Happening, Run, Track},
    theme::{self, ON_PALETTE},
    widgets::Describer,
};

pub(super) const ROW_HEIGHT: f32 = 31.0;
const STATE_HEIGHT: f32 = 15.0;
/// A bar is drawn at least this wide, in pixels. It hides the bars that lie wholly under it.
const MIN_BAR_WIDTH: f32 = 3.0;
const FONT: FontId = FontId::proportional(11.0);
/// A bar that is narrower than this, in pixels, has no name.
const MIN_NAMED_WIDTH: f32 = 26.0;

/// With more ticks than this to a pixel, the lanes are an overview. It leaves out brief actions, and has only the most
/// important mark of each period that is at least `OVERVIEW_MARK_SPACING` pixels wide.
const OVERVIEW_TICKS_PER_PIXEL: f64 = 2.0;
const OVERVIEW_MARK_SPACING: f64 = 10.0;
/// More lines than this would hide the lanes, so then none is drawn.
const MAX_LINES: usize = 200;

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

    /// Returns the happenings in view that may get a mark.
    pub fn marked(&self, axis: &TimeAxis, state: &AppState) -> Vec<&Happening> {
        let ticks = self.shown(axis.ticks(), state);
        if is_overview(axis) {
            let period = OVERVIEW_MARK_SPACING * axis.ticks_per_pixel();
            self.track.headlines_in(ticks, period as u64)
        } else {
            self.track.happenings_in(ticks).collect()
        }
    }
}

fn is_overview(axis: &TimeAxis) -> bool {
    axis.ticks_per_pixel() > OVERVIEW_TICKS_PER_PIXEL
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
    let mut layers = LaneLayers {
        ui,
        state,
        axis,
        rows,
        painter: &painter,
        describer,
        bars: Mesh::default(),
        marks: Mesh::default(),
        names: Vec::new(),
        action_names: Vec::new(),
        mark_centers: Vec::new(),
        lines: Vec::new(),
    };
    for row in rows {
        if painter.clip_rect().y_range().intersects(row.heights()) {
            layers.add_bars(row);
        }
        // A line may come from a lane that is in view to one that is not.
        layers.add_marks(row);
        layers.keep_action_names_that_are_clear();
    }

    let LaneLayers { bars, lines, names, marks, describer, .. } = layers;
    painter.add(bars);
    if lines.len() <= MAX_LINES {
        lines.iter().for_each(|line| line.paint(ui, &painter, describer));
    }
    painter.extend(names);
    painter.add(marks);
}

/// A line from the lane of a noise or a message to the lane of one who heard it.
struct AlertLine<'a> {
    sender: &'a LaneRow<'a>,
    hearer: &'a LaneRow<'a>,
    x: f32,
    color: Color32,
}

impl AlertLine<'_> {
    /// Paints the line with an edge, which shows on the bars that it crosses.
    fn paint(&self, ui: &Ui, painter: &Painter, describer: &mut Describer) {
        let ends = [self.sender, self.hearer].map(|row| pos2(self.x, row.mark_heights().center()));
        painter.line_segment(ends, (3.5, ui.visuals().panel_fill));
        painter.line_segment(ends, (1.5, self.color));
        let text = || format!("Line from {} to {}", self.sender.title(), self.hearer.title());
        describer.describe(Rect::from_two_pos(ends[0], ends[1]), text);
    }
}

/// All the lanes, in layers from the back to the front.
struct LaneLayers<'a, 'b> {
    ui: &'a Ui,
    state: &'a AppState,
    axis: &'a TimeAxis,
    rows: &'a [LaneRow<'a>],
    painter: &'a Painter,
    describer: &'a mut Describer<'b>,
    bars: Mesh,
    lines: Vec<AlertLine<'a>>,
    names: Vec<Shape>,
    /// The names of the actions in the row that is being added, and the middles of its marks.
    action_names: Vec<Shape>,
    mark_centers: Vec<Pos2>,
    marks: Mesh,
}

impl<'a> LaneLayers<'a, '_> {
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
        let state_name_count = self.names.len();
        let fewest_ticks = if is_overview(self.axis) {
            (f64::from(MIN_BAR_WIDTH) * self.axis.ticks_per_pixel()) as u64
        } else {
            0
        };
        let actions = row
            .track
            .bars_in(ticks, |piece| &piece.actions)
            .filter(|(ticks, _)| ticks.end - ticks.start >= fewest_ticks);
        let action_color = visuals.text_color().lerp_to_gamma(visuals.panel_fill, 0.68);
        self.add_row_of_bars(row, row.mark_heights(), actions, visuals.strong_text_color(), |_| {
            action_color
        });
        self.action_names = self.names.split_off(state_name_count);
    }

    /// Actions share their row with the marks. A name that a mark would cover is left to the hover.
    fn keep_action_names_that_are_clear(&mut self) {
        for name in self.action_names.drain(..) {
            let room = name.visual_bounding_rect().expand(4.0);
            if !self.mark_centers.iter().any(|center| room.contains(*center)) {
                self.names.push(name);
            }
        }
        self.mark_centers.clear();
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

    /// Writes a name on its bar, shortened if it must be.
    fn add_name(&mut self, bar: Rect, name: &str, color: Color32) {
        if bar.width() < MIN_NAMED_WIDTH {
            return;
        }
        let lay_out = |text: String| self.painter.layout_no_wrap(text, FONT, color);
        let shortened = (3..name.chars().count().min(24))
            .rev()
            .map(|letters| name.chars().take(letters).chain(['…']).collect());
        let mut candidates = [name.to_owned()].into_iter().chain(shortened).map(lay_out);
        if let Some(galley) = candidates.find(|galley| galley.size().x + 5.0 <= bar.width()) {
            let corner = pos2(bar.left() + 3.0, bar.center().y - galley.size().y / 2.0);
            self.names.push(Shape::galley(corner, galley, color));
        }
    }

    fn add_marks(&mut self, row: &'a LaneRow) {
        let mut spacing = Spacing::new();
        let y = row.mark_heights().center();
        let is_in_view = self.painter.clip_rect().y_range().intersects(row.heights());

        for happening in row.marked(self.axis, self.state) {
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
                self.mark_centers.push(center);
                let text = || {
                    format!(
                        "{} {}",
                        row.title(),
                        happening.kind.describe(&|id| self.state.name_of(id))
                    )
                };
                self.describer.describe(Rect::from_center_size(center, [8.0, 8.0].into()), text);
            }

            if let Some(id) = happening.kind.alerted_by()
                && let Some(sender) =
                    self.rows.iter().find(|other| other.lane.id == id && other.run == row.run)
            {
                self.lines.push(AlertLine { sender, hearer: row, x, color });
            }
        }
    }
}
