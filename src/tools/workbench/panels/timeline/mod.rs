//! The timeline: a ruler, and under it a lane for each chosen body.
//!
//! This file lays them out. `ruler.rs` paints the ruler, `lane.rs` a lane with the shapes of `marks.rs`, and `hover.rs` says
//! what is under the pointer. `tools.rs` has the buttons in the row of tabs.

mod hover;
mod lane;
mod marks;
mod ruler;
mod tools;

use egui::{
    Button, Label, Painter, Panel, ProgressBar, Rangef, Rect, RichText, Role, ScrollArea, Sense,
    Shape, Stroke, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};

use super::time_axis::TimeAxis;
use crate::tools::workbench::{
    commands::AppCommand,
    state::{AppState, TimelineCommand},
    story::Run,
    widgets::{Describer, color_dot, named},
};
use lane::{LaneRow, ROW_HEIGHT};
use lurcher::inspector::palette;
pub(crate) use tools::show_tools;

/// The width of the column of names.
const NAMES_WIDTH: f32 = 116.0;

pub(crate) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let status = Panel::bottom("status").frame(egui::Frame::NONE).show_separator_line(false);
    status.show(ui, |ui| ui.horizontal_wrapped(|ui| show_status(ui, state, commands)));

    let area = ui.available_rect_before_wrap();
    // There is room on the right for the scroll bar.
    let axis = TimeAxis::new(state, Rangef::new(area.left() + NAMES_WIDTH, area.right() - 10.0));
    ruler::show(ui, state, &axis, commands);
    ScrollArea::vertical()
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .show(ui, |ui| show_lanes(ui, state, &axis, commands));

    let painter = ui.painter_at(
        Rect::from_x_y_ranges(axis.pixels.expand(1.0), area.y_range())
            .with_min_y(area.top() + ruler::NUMBERS_HEIGHT),
    );
    draw_cursor_and_ranges(&painter, ui, state, &axis);
}

fn show_lanes(ui: &mut Ui, state: &AppState, axis: &TimeAxis, commands: &mut Vec<AppCommand>) {
    let mut rows = Vec::new();
    let mut top = ui.cursor().top();
    for lane in &state.timeline_view.lanes {
        // Something with no script has no states to compare.
        let has_mind = |run: &&Run| **run == Run::Current || lane.has_mind;
        for &run in state.runs().iter().filter(has_mind) {
            rows.extend(state.tracker.track(lane.id, run).map(|track| LaneRow {
                lane,
                run,
                track,
                top,
            }));
            top += ROW_HEIGHT;
        }
    }
    let (area, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), top - ui.cursor().top()), Sense::hover());
    if state.timeline_view.lanes.is_empty() {
        ui.weak("Select a body to give it a lane.");
        return;
    }

    let canvas = Rect::from_x_y_ranges(axis.pixels, area.y_range());
    let response = ui.interact(canvas, ui.scope_id().with("lanes"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Lanes of the timeline"));
    for row in &rows {
        show_name(ui, state, row, area.x_range(), commands);
    }
    lane::paint_all(ui, state, axis, &rows, &mut Describer::new(ui, &response));

    axis.read_pointer(&response, state, commands);
    let pointer = response.hover_pos().or(response.interact_pointer_pos());
    let Some((pointer, row)) =
        pointer.and_then(|at| Some((at, rows.iter().find(|row| row.heights().contains(at.y))?)))
    else {
        return;
    };
    let has_shift = ui.input(|input| input.modifiers.shift);
    if response.clicked() && !has_shift {
        commands.push(match hover::nearest_mark(state, row, axis, pointer) {
            Some(tick) => AppCommand::GoTo { tick, body: Some(row.lane.id) },
            None => AppCommand::Select(row.lane.id),
        });
    } else if !response.dragged() {
        hover::explain(&response, hover::sentences(state, row, axis, pointer));
    }
}

/// Shows a row's name in the left column, over a stripe that goes across `width`.
fn show_name(
    ui: &mut Ui,
    state: &AppState,
    row: &LaneRow,
    width: Rangef,
    commands: &mut Vec<AppCommand>,
) {
    let id = row.lane.id;
    let stripe = Rect::from_x_y_ranges(width, row.heights());
    let is_selected = state.selection.body == Some(id);

    // A lane is scrolled into view when its body is selected, and so is its old run when that appears.
    let key = ui.scope_id().with("last selected");
    let subject = (id, state.history().has_ghost());
    if is_selected && row.run == Run::Current && ui.data(|data| data.get_temp(key)) != Some(subject)
    {
        ui.data_mut(|data| data.insert_temp(key, subject));
        ui.scroll_to_rect(
            stripe.with_max_y(stripe.top() + ROW_HEIGHT * state.runs().len() as f32),
            None,
        );
    }
    if !ui.is_rect_visible(stripe) {
        return;
    }

    if is_selected {
        ui.painter().rect_filled(stripe, 0.0, ui.visuals().selection.bg_fill.gamma_multiply(0.22));
    }
    if row.run == Run::Current {
        ui.painter().hline(width, stripe.top(), ui.visuals().widgets.noninteractive.bg_stroke);
    }
    let cell = stripe.with_max_x(width.min + NAMES_WIDTH - 4.0).shrink2(vec2(2.0, 0.0));
    let cell = cell.with_max_y(cell.top() + 20.0);
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let mut ui =
        ui.new_child(UiBuilder::new().id_salt((id, row.run)).max_rect(cell).layout(layout));
    if row.run == Run::Old {
        ui.add_space(16.0);
        let label = ui.weak("old run");
        label.widget_info(|| {
            WidgetInfo::labeled(Role::Label, true, format!("Old run of {}", row.lane.name))
        });
        return;
    }

    color_dot(&mut ui, row.lane.color);
    let show_title = |ui: &mut Ui| ui.add(Button::new(&row.lane.name).frame(false).truncate());
    let show_close = |ui: &mut Ui| ui.add(Button::new(RichText::new("×").weak()).frame(false));
    let (title, close) =
        egui::Sides::new().shrink_left().truncate().show(&mut ui, show_title, show_close);
    if named(title, &format!("Lane of {}", row.lane.name)).clicked() {
        commands.push(AppCommand::Select(id));
    }
    if named(close, &format!("Remove the lane of {}", row.lane.name)).clicked() {
        commands.push(AppCommand::ToggleLane(id));
    }
}

/// Draws what goes across all lanes: the loop, the first tick that differs from the old run, and the cursor.
fn draw_cursor_and_ranges(painter: &Painter, ui: &Ui, state: &AppState, axis: &TimeAxis) {
    let heights = painter.clip_rect().y_range();
    if let Some(looped) = &state.playback.timeline.loop_range {
        let band = Rect::from_x_y_ranges(axis.span_of(looped), heights);
        painter.rect(
            band,
            2.0,
            palette::SKY.gamma_multiply(0.1),
            (1.0, palette::SKY),
            egui::StrokeKind::Inside,
        );
    }
    if let Some(x) = state
        .history()
        .diverged_at
        .map(|tick| axis.x_at(tick as f64))
        .filter(|x| axis.pixels.contains(*x))
    {
        let ends = [pos2(x, heights.min), pos2(x, heights.max)];
        painter.extend(Shape::dashed_line(
            &ends,
            Stroke::new(2.0, ui.visuals().warn_fg_color),
            4.0,
            3.0,
        ));
    }
    painter.vline(
        axis.x_at(state.cursor() as f64),
        heights,
        (1.5, ui.visuals().strong_text_color()),
    );
}

/// Shows the progress of a replay, and a sentence on where play stands.
fn show_status(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    ui.spacing_mut().interact_size.y = 14.0;
    if state.playback.timeline.has_late_edits() {
        let link = ui.link(RichText::new("Apply the edit from the start").size(11.5));
        if link.on_hover_text("It now takes effect at the tick where you made it").clicked() {
            commands.push(AppCommand::Timeline(TimelineCommand::ApplyFromStart));
        }
    }
    if let Some(progress) =
        state.playback.timeline.progress().filter(|_| !state.source.is_at_present())
    {
        ui.add(
            ProgressBar::new(progress)
                .desired_width(160.0)
                .desired_height(14.0)
                .text("Playing it again"),
        );
    } else {
        ui.add(Label::new(RichText::new(status_text(state)).size(11.5).weak()).wrap());
    }
}

fn status_text(state: &AppState) -> String {
    let timeline = &state.playback.timeline;
    let history = &timeline.history;

    match history.diverged_at {
        Some(tick) if history.has_ghost() => {
            format!(
                "First differs from the old run at tick {tick}, {}.",
                state.game_time().text_after(tick)
            )
        }
        Some(tick) => {
            format!("It plays differently from tick {tick} on. {}", timeline.cause_of_divergence)
        }
        None if history.has_ghost() && timeline.progress().is_none() => {
            "The same as the old run so far.".to_owned()
        }
        None if state.tracker.is_working() && !state.source.has_present() => {
            "Filling in the lanes.".to_owned()
        }
        None if timeline.is_past(state.world()) && !state.source.is_at_present() => {
            "In the past. Change a script or a slider, and the rest plays again.".to_owned()
        }
        None => "Drag to go back, and scroll to zoom.".to_owned(),
    }
}
