//! The transport, and the bar on which the past is scrubbed.

use egui::{
    Button, Color32, ComboBox, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};

use super::{Command, Desk, rewind::Rewind, watchman};
use crate::tools::sandbox::TimelineMarker;
use lurcher::inspector::palette;

const SPEEDS: [f64; 5] = [0.1, 0.25, 0.5, 1.0, 2.0];
/// Ticks that the bar spans at least, so that it does not race at the start.
const LEAST_SPAN: u64 = 600;
/// Each kind of moment has a row of its own, so that color is not all that tells them apart.
const ROWS: [(TimelineMarker, &str, Color32); 6] = [
    (TimelineMarker::StateChange, "state change", palette::SKY),
    (TimelineMarker::Punch, "punch", palette::ORANGE),
    (TimelineMarker::Catch, "catch", palette::PINK),
    (TimelineMarker::Reload, "reload", palette::GREEN),
    (TimelineMarker::Fault, "fault", palette::VERMILION),
    (TimelineMarker::Differs, "intent differs", palette::YELLOW),
];

pub(super) fn show(ui: &mut Ui, desk: &Desk, commands: &mut Vec<Command>) {
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| transport(ui, desk, commands));
    bar(ui, desk, commands);
    ui.horizontal(|ui| status(ui, desk));
    ui.add_space(2.0);
}

fn transport(ui: &mut Ui, desk: &Desk, commands: &mut Vec<Command>) {
    let (sandbox, timeline) = (&desk.session.sandbox, &desk.timeline);
    let (cursor, ticks) = (timeline.cursor(sandbox), timeline.history.ticks());
    let mut button = |ui: &mut Ui, text: &str, hint: &str, is_enabled: bool, command: Command| {
        let button = ui.add_enabled(is_enabled, Button::new(text).min_size(vec2(58.0, 0.0)));
        commands.extend(
            button.on_hover_text(hint).on_disabled_hover_text(hint).clicked().then_some(command),
        );
    };
    button(ui, "Back", "B: one tick", cursor > ticks.start, Command::Rewind(Rewind::Back));
    button(
        ui,
        if desk.clock.is_paused { "Resume" } else { "Pause" },
        "P",
        true,
        Command::TogglePause,
    );
    button(ui, "Step", "N: one tick", true, Command::Step);
    ui.separator();
    let is_past = cursor < ticks.end;
    button(
        ui,
        "Take over",
        "T: play on from here yourself",
        is_past && !sandbox.is_game_replay(),
        Command::Rewind(Rewind::TakeOver),
    );
    button(
        ui,
        "To the end",
        "Where the recorded play stops",
        is_past,
        Command::Rewind(Rewind::Seek(ticks.end)),
    );
    match timeline.looped {
        Some(_) => button(ui, "End loop", "L", true, Command::Rewind(Rewind::ToggleLoop)),
        None => button(
            ui,
            "Loop",
            "L: from here to the end. Shift and drag on the bar for any range",
            is_past,
            Command::Rewind(Rewind::ToggleLoop),
        ),
    }
    button(
        ui,
        "Clear ghosts",
        "Compare the next edit with this run",
        timeline.history.has_ghost(),
        Command::Rewind(Rewind::ForgetGhost),
    );
    ui.separator();
    button(
        ui,
        "Save recording",
        "All of this history, with its scripts and level",
        !ticks.is_empty(),
        Command::AskRecording(true),
    );
    button(
        ui,
        "Open recording",
        "From a tester, or from your game",
        true,
        Command::AskRecording(false),
    );
    ui.separator();
    let label = ui.label("Speed");
    let list = ComboBox::from_id_salt("speed")
        .width(50.0)
        .selected_text(format!("{}×", desk.clock.speed))
        .show_ui(ui, |ui| {
            let chosen = SPEEDS.into_iter().filter(|speed| {
                ui.selectable_label(*speed == desk.clock.speed, format!("{speed}×")).clicked()
            });
            commands.extend(chosen.map(Command::Speed));
        });
    list.response.labelled_by(label.id);
    watchman::menu(ui, desk, commands);
}

fn bar(ui: &mut Ui, desk: &Desk, commands: &mut Vec<Command>) {
    let (sandbox, timeline, visuals) =
        (&desk.session.sandbox, &desk.timeline, ui.visuals().clone());
    let (history, ticks, cursor) =
        (&timeline.history, timeline.history.ticks(), timeline.cursor(sandbox));
    let (view, painter) =
        ui.allocate_painter(vec2(ui.available_width(), 34.0), Sense::CLICK | Sense::DRAG);
    view.widget_info(|| WidgetInfo::slider(true, cursor as f64, "Timeline"));
    let (rect, span) =
        (view.rect.shrink2(vec2(4.0, 0.0)), (ticks.end - ticks.start).max(LEAST_SPAN) as f32);
    let x = |tick: u64| rect.left() + rect.width() * tick.saturating_sub(ticks.start) as f32 / span;
    let tick_at = |x: f32| {
        (ticks.start + ((x - rect.left()) / rect.width() * span).round() as u64).min(ticks.end)
    };
    let band = |from: u64, to: u64| Rect::from_x_y_ranges(x(from)..=x(to), rect.y_range());
    painter.rect_filled(view.rect, 3.0, visuals.extreme_bg_color);
    painter.rect_filled(
        band(ticks.start, history.played()),
        0.0,
        visuals.widgets.inactive.bg_fill.gamma_multiply(0.6),
    );
    let mut drawn = [f32::MIN; ROWS.len()];
    for (entry, tick) in history.entries().zip(ticks.start + 1..) {
        let is_shown = |(moment, id): &&(TimelineMarker, _)| {
            *moment != TimelineMarker::StateChange || *id == desk.selected
        };
        for row in entry
            .summary
            .moments
            .iter()
            .filter(is_shown)
            .filter_map(|(moment, _)| ROWS.iter().position(|row| row.0 == *moment))
        {
            if x(tick) > drawn[row] + 1.5 {
                drawn[row] = x(tick);
                painter.rect_filled(
                    Rect::from_min_size(
                        pos2(x(tick) - 1.0, rect.top() + 2.0 + row as f32 * 5.0),
                        vec2(2.0, 5.0),
                    ),
                    0.0,
                    super::theme::ink(&visuals, ROWS[row].2),
                );
            }
        }
    }
    if let Some(looped) = &timeline.looped {
        painter.rect(
            band(looped.start, looped.end),
            2.0,
            palette::SKY.gamma_multiply(0.12),
            (1.0, palette::SKY),
            StrokeKind::Inside,
        );
    }
    if let Some(tick) = history.diverged_at {
        painter.extend(egui::Shape::dashed_line(
            &[pos2(x(tick), rect.top()), pos2(x(tick), rect.bottom())],
            Stroke::new(2.0, visuals.warn_fg_color),
            4.0,
            3.0,
        ));
    }
    painter.vline(x(cursor), rect.y_range(), (2.0, visuals.strong_text_color()));
    let (origin, is_shifted) =
        ui.input(|input| (input.pointer.press_origin(), input.modifiers.shift));
    if let Some(tick) = view.interact_pointer_pos().map(|pointer| tick_at(pointer.x)) {
        match origin.map(|origin| tick_at(origin.x)).filter(|_| is_shifted) {
            Some(other) => {
                commands.push(Command::Rewind(Rewind::Loop(tick.min(other)..tick.max(other))))
            }
            None if !is_shifted => commands.push(Command::Rewind(Rewind::Seek(tick))),
            None => {}
        }
    }
}

fn status(ui: &mut Ui, desk: &Desk) {
    let (sandbox, timeline) = (&desk.session.sandbox, &desk.timeline);
    for (_, name, color) in &ROWS[..ROWS.len() - usize::from(!sandbox.is_game_replay())] {
        let (key, _) = ui.allocate_exact_size(vec2(3.0, 9.0), Sense::hover());
        ui.painter().rect_filled(key, 0.0, super::theme::ink(ui.visuals(), *color));
        ui.small(*name);
    }
    ui.separator();
    if let Some(share) = timeline.progress() {
        ui.add(
            egui::ProgressBar::new(share)
                .desired_width(160.0)
                .desired_height(14.0)
                .text("Playing it again"),
        );
    }
    let history = &timeline.history;
    let said = match history
        .diverged_at
        .map(|tick| (tick, history.entry(tick).map_or(0.0, |entry| entry.summary.seconds)))
    {
        Some((tick, seconds)) if history.has_ghost() => {
            format!("First differs from the old run at tick {tick}, {seconds:.2} s.")
        }
        Some((tick, _)) => {
            format!("It plays differently from tick {tick} on. {}", timeline.cause_of_divergence)
        }
        None if history.has_ghost() && timeline.progress().is_none() => {
            "The same as the old run so far.".to_owned()
        }
        None if timeline.is_past(sandbox) => {
            "In the past. Change a script or a slider, and the rest plays again.".to_owned()
        }
        None => "Drag the bar to go back.".to_owned(),
    };
    ui.add(egui::Label::new(said).truncate());
}
