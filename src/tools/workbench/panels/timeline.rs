//! The panel along the bottom: the playback buttons, the bar that scrubs the history, and its
//! status.

use std::ops::Range;

use egui::{
    Button, Color32, ComboBox, Label, Painter, ProgressBar, Rect, Sense, Shape, Stroke, StrokeKind,
    Ui, Visuals, WidgetInfo, pos2, vec2,
};

use crate::tools::{
    workbench::{
        commands::{AppCommand, DialogKind},
        state::{AppState, TimelineCommand},
        theme,
    },
    world::{Breakpoints, LineBreakpoint, TimelineMarker},
};
use lurcher::inspector::palette;

const SPEEDS: [f64; 5] = [0.1, 0.25, 0.5, 1.0, 2.0];
/// The fewest ticks that the bar spans, so that the cursor does not race while the history is
/// short.
const MIN_SPAN: u64 = 600;
/// Each kind of marker with its name and its color. Each has a row of its own on the bar, so that
/// color is not all that tells them apart.
const MARKER_ROWS: [(TimelineMarker, &str, Color32); 7] = [
    (TimelineMarker::StateChange, "state change", palette::SKY),
    (TimelineMarker::Punch, "punch", palette::ORANGE),
    (TimelineMarker::Catch, "catch", palette::PINK),
    (TimelineMarker::Reload, "reload", palette::GREEN),
    (TimelineMarker::Fault, "fault", palette::VERMILION),
    (TimelineMarker::Differs, "intent differs", palette::YELLOW),
    (TimelineMarker::Break, "break", palette::PINK),
];

pub(crate) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        show_buttons(ui, state, commands);
        ui.separator();
        show_speed_picker(ui, state.playback.clock.speed, commands);
        show_breakpoint_menu(ui, state, commands);
    });
    show_bar(ui, state, commands);
    ui.horizontal(|ui| show_status(ui, state));
    ui.add_space(2.0);
}

fn show_buttons(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let timeline = &state.playback.timeline;
    let cursor = timeline.cursor(state.world());
    let ticks = timeline.history.ticks();
    let is_past = cursor < ticks.end && !state.source.is_at_present();
    let mut button = |ui: &mut Ui, text: &str, hint: &str, is_enabled: bool, command| {
        let button = ui.add_enabled(is_enabled, Button::new(text).min_size(vec2(58.0, 0.0)));
        if button.on_hover_text(hint).on_disabled_hover_text(hint).clicked() {
            commands.push(command);
        }
    };

    let step_back = AppCommand::Timeline(TimelineCommand::StepBack);
    button(ui, "Back", "B: one tick", cursor > ticks.start, step_back);
    let pause_text = if state.playback.clock.is_paused { "Resume" } else { "Pause" };
    button(ui, pause_text, "P", true, AppCommand::TogglePause);
    button(ui, "Step", "N: one tick", true, AppCommand::Step);
    ui.separator();

    if state.source.can_run_physics() {
        let take_over = AppCommand::Timeline(TimelineCommand::TakeOver);
        button(ui, "Take over", "T: play on from here yourself", is_past, take_over);
    }
    if state.source.has_present() {
        let can_go = !state.source.is_at_present() && !timeline.is_trial();
        button(
            ui,
            "Now",
            "Back to the game as it is now",
            can_go,
            AppCommand::GoToNow { sends_trial: false },
        );
    } else {
        let seek_to_end = AppCommand::Timeline(TimelineCommand::Seek(ticks.end));
        button(ui, "To the end", "Where the recorded play stops", is_past, seek_to_end);
    }
    let toggle_loop = AppCommand::Timeline(TimelineCommand::ToggleLoop);
    if timeline.loop_range.is_some() {
        button(ui, "End loop", "L", true, toggle_loop);
    } else {
        let hint = "L: from here to the end. Shift and drag on the bar for any range";
        button(ui, "Loop", hint, is_past, toggle_loop);
    }
    let clear_ghosts = AppCommand::Timeline(TimelineCommand::ClearGhosts);
    let has_ghost = timeline.history.has_ghost();
    button(ui, "Clear ghosts", "Compare the next edit with this run", has_ghost, clear_ghosts);
    ui.separator();

    let save = AppCommand::OpenDialog(DialogKind::SaveRecording);
    let hint = "All of this history, with its scripts and level";
    button(ui, "Save recording", hint, !ticks.is_empty(), save);
    let open = AppCommand::OpenDialog(DialogKind::OpenRecording);
    button(ui, "Open recording", "From a tester, or from your game", true, open);
}

fn show_speed_picker(ui: &mut Ui, current: f64, commands: &mut Vec<AppCommand>) {
    let label = ui.label("Speed");
    let list = ComboBox::from_id_salt("speed").width(50.0).selected_text(format!("{current}×"));
    let shown = list.show_ui(ui, |ui| {
        for speed in SPEEDS {
            if ui.selectable_label(speed == current, format!("{speed}×")).clicked() {
                commands.push(AppCommand::SetSpeed(speed));
            }
        }
    });
    shown.response.labelled_by(label.id);
}

/// Shows the "Pause when" menu.
fn show_breakpoint_menu(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let mut edited = state.playback.breakpoints.clone();
    let title = if edited == Breakpoints::default() { "Pause when" } else { "Pause when (on)" };

    ui.menu_button(title, |ui| {
        ui.checkbox(&mut edited.on_fault, "any enemy faults");

        if let Some(mind) = state.selected_mind() {
            for name in mind.states() {
                let mut is_on = edited.state.as_deref() == Some(name);
                if ui.checkbox(&mut is_on, format!("it enters {name}")).changed() {
                    edited.state = is_on.then(|| name.to_owned());
                }
            }
        }

        if let Some(LineBreakpoint { file, line }) = &edited.line {
            if ui.checkbox(&mut true, format!("it reaches {file}:{line}")).changed() {
                edited.line = None;
            }
        } else {
            ui.weak("Click a line's number to pause there.");
        }
    });

    if edited != state.playback.breakpoints {
        commands.push(AppCommand::SetBreakpoints(edited));
    }
}

/// Converts between ticks and positions along the bar.
struct TickAxis {
    rect: Rect,
    /// The ticks of the history.
    ticks: Range<u64>,
}

impl TickAxis {
    /// Returns the number of ticks that the whole width stands for.
    fn span(&self) -> f32 {
        (self.ticks.end - self.ticks.start).max(MIN_SPAN) as f32
    }

    fn x_of(&self, tick: u64) -> f32 {
        let offset = tick.saturating_sub(self.ticks.start) as f32;
        self.rect.left() + self.rect.width() * offset / self.span()
    }

    /// Returns the tick of the history that is nearest to `x`.
    fn tick_at(&self, x: f32) -> u64 {
        let offset = ((x - self.rect.left()) / self.rect.width() * self.span()).round() as u64;
        (self.ticks.start + offset).min(self.ticks.end)
    }

    /// Returns the part of the bar between two ticks.
    fn band(&self, from: u64, to: u64) -> Rect {
        Rect::from_x_y_ranges(self.x_of(from)..=self.x_of(to), self.rect.y_range())
    }
}

/// Shows the bar. A drag on it seeks, and a drag with Shift held sets the loop.
fn show_bar(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let timeline = &state.playback.timeline;
    let history = &timeline.history;
    let cursor = timeline.cursor(state.world());
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), 39.0), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(true, cursor as f64, "Timeline"));
    let rect = response.rect.shrink2(vec2(4.0, 0.0));
    let axis = TickAxis { rect, ticks: history.ticks() };
    let visuals = ui.visuals();

    painter.rect_filled(response.rect, 3.0, visuals.extreme_bg_color);
    let played = axis.band(axis.ticks.start, history.first_unplayed());
    painter.rect_filled(played, 0.0, visuals.widgets.inactive.bg_fill.gamma_multiply(0.6));
    draw_markers(&painter, visuals, &axis, state);
    if let Some(looped) = &timeline.loop_range {
        let band = axis.band(looped.start, looped.end);
        let fill = palette::SKY.gamma_multiply(0.12);
        painter.rect(band, 2.0, fill, (1.0, palette::SKY), StrokeKind::Inside);
    }
    if let Some(tick) = history.diverged_at {
        let ends = [pos2(axis.x_of(tick), rect.top()), pos2(axis.x_of(tick), rect.bottom())];
        let stroke = Stroke::new(2.0, visuals.warn_fg_color);
        painter.extend(Shape::dashed_line(&ends, stroke, 4.0, 3.0));
    }
    painter.vline(axis.x_of(cursor), rect.y_range(), (2.0, visuals.strong_text_color()));

    let Some(pointer) = response.interact_pointer_pos() else { return };
    let tick = axis.tick_at(pointer.x);
    if !ui.input(|input| input.modifiers.shift) {
        commands.push(AppCommand::Timeline(TimelineCommand::Seek(tick)));
    } else if let Some(origin) = ui.input(|input| input.pointer.press_origin()) {
        let anchor = axis.tick_at(origin.x);
        let looped = tick.min(anchor)..tick.max(anchor);
        commands.push(AppCommand::Timeline(TimelineCommand::Loop(looped)));
    }
}

/// Draws the history's markers. Changes of state are drawn for the selected enemy alone.
fn draw_markers(painter: &Painter, visuals: &Visuals, axis: &TickAxis, state: &AppState) {
    // A marker that would overlap the last one in its row is left out.
    let mut last_x = [f32::MIN; MARKER_ROWS.len()];

    for (entry, tick) in state.playback.timeline.history.entries().zip(axis.ticks.start + 1..) {
        for (marker, body) in &entry.summary.markers {
            if *marker == TimelineMarker::StateChange && *body != state.selection.body {
                continue;
            }
            let Some(row) = MARKER_ROWS.iter().position(|(kind, ..)| kind == marker) else {
                continue;
            };
            let x = axis.x_of(tick);
            if x > last_x[row] + 1.5 {
                last_x[row] = x;
                let (.., color) = MARKER_ROWS[row];
                let corner = pos2(x - 1.0, axis.rect.top() + 2.0 + row as f32 * 5.0);
                let mark = Rect::from_min_size(corner, vec2(2.0, 5.0));
                painter.rect_filled(mark, 0.0, theme::readable(visuals, color));
            }
        }
    }
}

/// Shows the markers' legend, the progress of a replay, and a sentence on where play stands.
fn show_status(ui: &mut Ui, state: &AppState) {
    for (marker, name, color) in MARKER_ROWS {
        let applies = match marker {
            TimelineMarker::Catch => state.source.can_run_physics(),
            TimelineMarker::Differs | TimelineMarker::Break => !state.source.can_run_physics(),
            _ => true,
        };
        if !applies {
            continue;
        }
        let (swatch, _) = ui.allocate_exact_size(vec2(3.0, 9.0), Sense::hover());
        ui.painter().rect_filled(swatch, 0.0, theme::readable(ui.visuals(), color));
        ui.small(name);
    }
    ui.separator();

    if let Some(progress) =
        state.playback.timeline.progress().filter(|_| !state.source.is_at_present())
    {
        let bar = ProgressBar::new(progress).desired_width(160.0).desired_height(14.0);
        ui.add(bar.text("Playing it again"));
    }
    ui.add(Label::new(status_text(state)).truncate());
}

fn status_text(state: &AppState) -> String {
    let timeline = &state.playback.timeline;
    let history = &timeline.history;

    match history.diverged_at {
        Some(tick) if history.has_ghost() => {
            let seconds = history.entry(tick).map_or(0.0, |entry| entry.summary.seconds);
            format!("First differs from the old run at tick {tick}, {seconds:.2} s.")
        }
        Some(tick) => {
            format!("It plays differently from tick {tick} on. {}", timeline.cause_of_divergence)
        }
        None if history.has_ghost() && timeline.progress().is_none() => {
            "The same as the old run so far.".to_owned()
        }

        None if timeline.is_past(state.world()) && !state.source.is_at_present() => {
            "In the past. Change a script or a slider, and the rest plays again.".to_owned()
        }
        None => "Drag the bar to go back.".to_owned(),
    }
}
