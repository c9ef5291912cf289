//! The ruler: the seconds, and under them a strip with what has happened to anyone.

use egui::{Align2, Color32, FontId, Mesh, Painter, Rect, Sense, Ui, WidgetInfo, pos2, vec2};

use super::{
    hover::{self, REACH},
    marks::{MarkShape, Spacing},
};
use crate::tools::workbench::{
    commands::AppCommand,
    panels::time_axis::{TimeAxis, round_step},
    state::AppState,
    story::{Occurrence, Sought},
    theme,
};
use lurcher::inspector::palette;

pub(super) const NUMBERS_HEIGHT: f32 = 15.0;
const STRIP_HEIGHT: f32 = 13.0;
/// The least distance between two numbers, in pixels.
const NUMBER_SPACING: f32 = 64.0;
const FONT: FontId = FontId::proportional(11.0);

/// What the strip always marks.
pub(super) const ALWAYS_MARKED: [(Sought, MarkShape, Color32); 6] = [
    (Sought::Differs, MarkShape::Tick, palette::YELLOW),
    (Sought::Catch, MarkShape::Diamond, palette::PINK),
    (Sought::Reload, MarkShape::Square, palette::GREEN),
    (Sought::Setting, MarkShape::Up, palette::ORANGE),
    (Sought::Break, MarkShape::Ring, palette::BLUE),
    (Sought::Fault, MarkShape::Warning, palette::VERMILION),
];

pub(super) fn show(ui: &mut Ui, state: &AppState, axis: &TimeAxis, commands: &mut Vec<AppCommand>) {
    let (row, _) = ui.allocate_exact_size(
        vec2(ui.available_width(), NUMBERS_HEIGHT + STRIP_HEIGHT),
        Sense::hover(),
    );
    let rect = Rect::from_x_y_ranges(axis.pixels.expand(4.0), row.y_range());
    let response = ui.interact(rect, ui.scope_id().with("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(true, state.cursor() as f64, "Timeline"));

    let visuals = ui.visuals();
    let painter = ui.painter_at(rect);
    let history = state.history();
    let strip = rect.with_min_y(rect.top() + NUMBERS_HEIGHT);
    let played = axis.span_of(&(history.ticks().start..history.first_unplayed()));
    painter.rect_filled(strip, 2.0, visuals.extreme_bg_color);
    painter.rect_filled(
        Rect::from_x_y_ranges(played, strip.y_range()),
        0.0,
        visuals.widgets.inactive.bg_fill,
    );
    draw_numbers(ui, &painter, state, axis, strip.top());
    draw_marks(ui, &painter, state, axis, strip.center().y);

    let tick_text =
        state.cursor().checked_sub(1).map(|tick| format!("tick {tick}")).unwrap_or_default();
    ui.painter().text(
        row.left_center() + vec2(2.0, 0.0),
        Align2::LEFT_CENTER,
        tick_text,
        FONT,
        visuals.weak_text_color(),
    );

    axis.read_pointer(&response, state, commands);
    let Some(pointer) = response.hover_pos().or(response.interact_pointer_pos()) else { return };
    let near =
        if strip.contains(pointer) { marks_near(state, axis, pointer.x) } else { Vec::new() };
    if let Some((_, Occurrence { tick, body })) = near.first().filter(|_| response.clicked()) {
        commands.push(AppCommand::GoTo { tick: *tick, body: *body });
    } else if !response.dragged() {
        let sentence = |(sought, found): &(&Sought, Occurrence)| {
            let name = found.body.map_or("someone".to_owned(), |id| state.name_of(id));
            format!(
                "{}: {}",
                state.game_time().text_after(found.tick),
                sought.to_string().replace("anyone", &name)
            )
        };
        hover::explain(&response, near.iter().map(sentence).collect());
    }
}

/// Numbers the seconds in round steps, with a shorter line between each two.
fn draw_numbers(ui: &Ui, painter: &Painter, state: &AppState, axis: &TimeAxis, bottom: f32) {
    let time = state.game_time();
    let [first, last] =
        [axis.moments.start, axis.moments.end].map(|moment| time.seconds_at(moment));
    let least_step = ((last - first) * f64::from(NUMBER_SPACING / axis.pixels.span())).max(0.01);
    let step = round_step(least_step);
    let decimals = (-step.log10().floor()).max(0.0) as usize;

    let color = ui.visuals().weak_text_color();
    let mut free_from = axis.pixels.min - 1.0;
    for half_steps in (first / step * 2.0 - 1e-3).ceil() as u64..=(last / step * 2.0) as u64 {
        let seconds = half_steps as f64 * step / 2.0;
        let x = axis.x_at(time.moment_at(seconds));
        let is_numbered = half_steps % 2 == 0;
        painter.vline(
            x,
            bottom - if is_numbered { 12.0 } else { 4.0 }..=bottom,
            (1.0, color.gamma_multiply(0.6)),
        );
        // A game that has stood still has several seconds in one place.
        if is_numbered && x >= free_from {
            let galley = painter.layout_no_wrap(format!("{seconds:.decimals$} s"), FONT, color);
            free_from = x + 6.0 + galley.size().x;
            if free_from < axis.pixels.max {
                painter.galley(pos2(x + 3.0, bottom - NUMBERS_HEIGHT), galley, color);
            }
        }
    }
}

/// Returns what the strip marks: what it always does, and what is searched for.
fn marked(state: &AppState) -> impl Iterator<Item = (&Sought, MarkShape, Color32)> {
    let always: &'static [_] = &ALWAYS_MARKED;
    let sought = state
        .timeline_view
        .sought
        .iter()
        .filter(|sought| always.iter().all(|(other, ..)| other != *sought));
    let always = always.iter().map(|(sought, shape, color)| (sought, *shape, *color));
    always.chain(sought.map(|sought| (sought, MarkShape::Down, Color32::WHITE)))
}

fn draw_marks(ui: &Ui, painter: &Painter, state: &AppState, axis: &TimeAxis, y: f32) {
    let mut mesh = Mesh::default();
    for (sought, shape, color) in marked(state) {
        let color = theme::readable(ui.visuals(), color);
        let mut from = axis.ticks().start;
        while let Some(found) =
            state.index.first_from(sought, from).filter(|found| found.tick < axis.ticks().end)
        {
            shape.add_to(&mut mesh, pos2(axis.x_after(found.tick), y), color);
            from =
                found.tick + ((f64::from(Spacing::PIXELS) * axis.ticks_per_pixel()) as u64).max(1);
        }
    }
    painter.add(mesh);
}

/// Returns the first mark of each kind that is near `x`, the nearest first.
fn marks_near<'a>(state: &'a AppState, axis: &TimeAxis, x: f32) -> Vec<(&'a Sought, Occurrence)> {
    let ticks = axis.ticks_near(x, REACH);
    let first_of =
        |sought| state.index.first_from(sought, ticks.start).filter(|found| found.tick < ticks.end);
    let mut near: Vec<_> =
        marked(state).filter_map(|(sought, ..)| Some((sought, first_of(sought)?))).collect();
    let distance = |found: &Occurrence| (axis.x_after(found.tick) - x).abs();
    near.sort_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)));
    near
}
