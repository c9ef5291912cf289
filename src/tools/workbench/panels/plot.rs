//! The plot: any numbers of any bodies that have lanes, over the same time as the timeline.

use std::{collections::BTreeSet, ops::Range};

use egui::{Color32, Rangef, RichText, Sense, Shape, Stroke, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, LineStyle, Plot, PlotBounds, VLine};

use super::time_axis::{TimeAxis, round_step};
use crate::tools::workbench::{
    commands::AppCommand,
    state::AppState,
    story::{Piece, Quantity, Run, Track},
    theme,
    widgets::checklist_menu,
};
use lurcher::BodyId;

/// The most pairs of a body and a number that are plotted at once. There is a color for each.
const MAX_PLOTTED: usize = theme::STATE_COLORS.len();

/// The distance in pixels that egui_plot gives a grid's base step for.
const MIN_GRID_PIXELS: f32 = 8.0;

/// One number of one body in one run.
struct PlotLine<'a> {
    title: String,
    quantity: &'a Quantity,
    track: &'a Track,
    run: Run,
    color: Color32,
}

/// Returns the selected body, and then those that are compared with it.
fn plotted_bodies(state: &AppState) -> Vec<BodyId> {
    let selected = state.selection.body;
    let others = state.timeline_view.lanes.iter().map(|lane| lane.id);
    let compared =
        others.filter(|id| Some(*id) != selected && state.view.plot.compared.contains(id));
    selected.into_iter().chain(compared).collect()
}

pub(crate) fn show_tools(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    checklist_menu(ui, "Values", |ui| {
        let chosen = &state.view.plot.quantities;
        let tracks = plotted_bodies(state)
            .into_iter()
            .filter_map(|id| state.tracker.track(id, Run::Current));
        let quantities: BTreeSet<&Quantity> =
            tracks.flat_map(Track::quantities).chain(chosen).collect();
        for quantity in quantities {
            if ui.checkbox(&mut chosen.contains(quantity), quantity.to_string()).changed() {
                commands.push(AppCommand::TogglePlottedQuantity(quantity.clone()));
            }
        }
    });
    checklist_menu(ui, "Compare", |ui| {
        for lane in &state.timeline_view.lanes {
            let mut is_plotted = state.view.plot.compared.contains(&lane.id);
            if ui.checkbox(&mut is_plotted, &lane.name).changed() {
                commands.push(AppCommand::TogglePlottedBody(lane.id));
            }
        }
        ui.weak("These have lanes. The selected body is always plotted.");
    });
}

pub(crate) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let bodies = plotted_bodies(state);
    let quantities = &state.view.plot.quantities;
    if bodies.is_empty() || quantities.is_empty() {
        ui.weak("Select a body, and choose among its Values.");
        return;
    }

    let mut lines = Vec::new();
    let pairs = bodies.iter().flat_map(|id| quantities.iter().map(move |quantity| (*id, quantity)));
    for ((id, quantity), color) in pairs.zip(theme::STATE_COLORS) {
        for &run in state.runs() {
            let Some(track) = state.tracker.track(id, run) else { continue };
            let which_run = match run {
                Run::Old => ", old run",
                Run::Current if state.history().has_ghost() => ", new run",
                Run::Current => "",
            };
            let title = format!("{}: {quantity}{which_run}", state.name_of(id));
            lines.push(PlotLine {
                title,
                quantity,
                track,
                run,
                color: theme::readable(ui.visuals(), color),
            });
        }
    }

    ui.spacing_mut().interact_size.y = 12.0;
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.horizontal_wrapped(|ui| {
        lines.iter().for_each(|line| show_legend_entry(ui, state, line));
        if bodies.len() * quantities.len() > MAX_PLOTTED {
            ui.weak(format!("Only the first {MAX_PLOTTED} are drawn."));
        }
    });
    show_chart(ui, state, &lines, commands);
}

/// Shows a sample of the line, its title, and its value at the cursor.
fn show_legend_entry(ui: &mut Ui, state: &AppState, line: &PlotLine) {
    const SAMPLE_WIDTH: f32 = 18.0;

    let value =
        state.cursor().checked_sub(1).and_then(|tick| line.track.value_at(line.quantity, tick));
    let value = value
        .map(|value| format!(" = {:.2}", (value * 100.0).round() / 100.0 + 0.0))
        .unwrap_or_default();
    let text = format!("{}{value}", line.title);
    // An old run comes right after its new one, which has said whose it is.
    let shown_text = if line.run == Run::Old { format!("old run{value}") } else { text.clone() };
    let galley = egui::WidgetText::from(RichText::new(shown_text).size(11.5)).into_galley(
        ui,
        Some(egui::TextWrapMode::Wrap),
        ui.max_rect().width() - SAMPLE_WIDTH - 4.0,
        egui::TextStyle::Body,
    );

    // The room is rounded up, so that the entries stay where they are as the values change.
    let width = ((galley.size().x + SAMPLE_WIDTH + 4.0) / 20.0).ceil() * 20.0;
    let (rect, response) = ui.allocate_exact_size(
        [width.min(ui.max_rect().width()), galley.size().y].into(),
        Sense::hover(),
    );
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &text));
    let ends = [rect.left_center(), rect.left_center() + egui::vec2(SAMPLE_WIDTH, 0.0)];
    let dash = if line.run == Run::Old { 4.0 } else { SAMPLE_WIDTH };
    ui.painter().extend(Shape::dashed_line(&ends, Stroke::new(2.0, line.color), dash, 3.0));
    ui.painter().galley(
        rect.min + egui::vec2(SAMPLE_WIDTH + 4.0, 0.0),
        galley,
        ui.visuals().text_color(),
    );
}

fn show_chart(ui: &mut Ui, state: &AppState, lines: &[PlotLine], commands: &mut Vec<AppCommand>) {
    let time = state.game_time();
    let axis = TimeAxis::new(state, ui.available_rect_before_wrap().x_range());
    let [start, end] = [axis.moments.start, axis.moments.end].map(|moment| time.seconds_at(moment));
    let cursor = VLine::new("", time.seconds_at(state.cursor() as f64))
        .color(ui.visuals().strong_text_color())
        .width(2.0);

    // A number at the very end would be cut off.
    let last_numbered = end - (end - start) * 0.06;
    let number = move |mark: GridMark, _: &_| {
        if mark.value > last_numbered { String::new() } else { format!("{} s", round_text(mark)) }
    };
    let seconds = AxisHints::new_x().label_spacing(26.0..=27.0).formatter(number);

    let chart = Plot::new("plot")
        .grid_color(ui.visuals().weak_text_color().gamma_multiply(0.5))
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_axis_zoom_drag(false)
        .allow_boxed_zoom(false)
        .allow_double_click_reset(false)
        .x_grid_spacer(|input| round_marks(input, 56.0))
        .y_grid_spacer(|input| round_marks(input, 31.0))
        .grid_spacing(MIN_GRID_PIXELS..=300.0)
        .custom_x_axes(vec![seconds])
        .custom_y_axes(vec![
            AxisHints::new_y()
                .formatter(|mark, _| round_text(mark))
                .label_spacing(20.0..=21.0)
                .min_thickness(24.0),
        ]);
    let shown = chart.show(ui, |plot| {
        let mut values = Rangef::NOTHING;
        for line in lines {
            let ticks = match line.run {
                Run::Current => axis.ticks(),
                Run::Old => {
                    axis.ticks().start.max(state.history().ghost().ticks().start)..axis.ticks().end
                }
            };
            for stretch in unbroken_stretches(line, ticks, axis.ticks_per_pixel()) {
                for (_, value) in &stretch {
                    values = Rangef::new(values.min.min(*value), values.max.max(*value));
                }
                let to_point =
                    |(tick, value): (u64, f32)| [time.seconds_at((tick + 1) as f64), value.into()];
                let style =
                    if line.run == Run::Old { LineStyle::dashed_dense() } else { LineStyle::Solid };
                let points: Vec<[f64; 2]> = stretch.into_iter().map(to_point).collect();
                plot.line(Line::new(&line.title, points).color(line.color).style(style).width(1.5));
            }
        }

        let values = if values.min <= values.max { values } else { Rangef::new(0.0, 1.0) };
        let values = values.expand(if values.span() > 0.0 {
            values.span() * 0.08
        } else {
            values.max.abs().max(1.0) * 0.5
        });
        plot.set_plot_bounds(PlotBounds::from_min_max(
            [start, values.min.into()],
            [end.max(start + 1e-3), values.max.into()],
        ));
        plot.vline(cursor);
    });

    shown.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Chart"));
    TimeAxis::new(state, shown.transform.frame().x_range()).read_pointer(
        &shown.response,
        state,
        commands,
    );
}

/// Writes a mark's value with as many decimals as its step has.
fn round_text(mark: GridMark) -> String {
    let decimals = (-mark.step_size.log10().floor()).max(0.0) as usize;
    format!("{:.decimals$}", mark.value)
}

/// Returns marks at round values, at least so many pixels apart.
fn round_marks(input: GridInput, pixels: f64) -> Vec<GridMark> {
    let (least, greatest) = input.bounds;
    let step_size = round_step(input.base_step_size / f64::from(MIN_GRID_PIXELS) * pixels);
    let steps = (least / step_size).ceil() as i64..=(greatest / step_size).floor() as i64;
    steps.take(200).map(|step| GridMark { value: step as f64 * step_size, step_size }).collect()
}

/// Returns the line's ticks and values, split wherever it has none. Where many ticks share a pixel, only their least and
/// greatest values are kept.
fn unbroken_stretches(
    line: &PlotLine,
    ticks: Range<u64>,
    ticks_per_pixel: f64,
) -> Vec<Vec<(u64, f32)>> {
    let bucket_ticks = (2.0 * ticks_per_pixel).max(1.0) as usize;
    let mut stretches: Vec<Vec<(u64, f32)>> = Vec::new();
    let mut goes_on_at = None;

    for piece in line.track.pieces_in(ticks.clone()) {
        let shown = piece.ticks.start.max(ticks.start)..piece.ticks.end.min(ticks.end);
        for first in shown.clone().step_by(bucket_ticks) {
            let bucket = first..shown.end.min(first + bucket_ticks as u64);
            let Some(extremes) = extremes(piece, line.quantity, bucket.clone()) else { continue };
            match stretches.last_mut().filter(|_| goes_on_at == Some(first)) {
                Some(stretch) => stretch.extend(extremes),
                None => stretches.push(extremes.into()),
            }
            goes_on_at = Some(bucket.end);
        }
    }
    stretches.iter_mut().for_each(Vec::dedup);
    stretches
}

/// Returns the least and the greatest value in some of a piece's ticks, each with its tick, in the order that they came.
fn extremes(piece: &Piece, quantity: &Quantity, ticks: Range<u64>) -> Option<[(u64, f32); 2]> {
    let series = piece.series(quantity)?;
    let points = ticks.map(|tick| (tick, series.value((tick - piece.ticks.start) as usize)));
    let mut points = points.filter(|(_, value)| value.is_finite());
    let first = points.next()?;
    let [least, greatest] = points.fold([first; 2], |[least, greatest], point| {
        [
            if point.1 < least.1 { point } else { least },
            if point.1 >= greatest.1 { point } else { greatest },
        ]
    });
    Some(if least.0 <= greatest.0 { [least, greatest] } else { [greatest, least] })
}
