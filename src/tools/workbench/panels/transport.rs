//! The bar along the bottom of the window: the buttons that play, step and loop, and the breakpoints.

use egui::{Button, ComboBox, RichText, Ui, vec2};

use crate::tools::{
    workbench::{
        commands::{AppCommand, DialogKind},
        layout::Pane,
        state::{AppState, TimelineCommand},
    },
    world::{Breakpoints, LineBreakpoint},
};
use lurcher::Severity;

pub(crate) const SPEEDS: [f64; 5] = [0.1, 0.25, 0.5, 1.0, 2.0];

pub(crate) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    ui.add_space(3.0);
    ui.horizontal_wrapped(|ui| {
        ui.monospace(format!("{:6.2} s", state.world().seconds()));
        show_buttons(ui, state, commands);
        ui.separator();
        show_speed_picker(ui, state.playback.clock.speed, commands);
        show_breakpoint_menu(ui, state, commands);
        show_unseen_errors(ui, state, commands);
        if let Some(text) = &state.view.confirmation {
            ui.strong(text);
        }
    });
    ui.add_space(1.0);
}

/// While the console is out of sight, shows a button that says how many errors it has.
fn show_unseen_errors(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    if state.layout().shows(Pane::Console) {
        return;
    }
    let problems =
        state.source.problems().into_iter().filter(|problem| problem.severity == Severity::Error);
    let text = match state.console.error_count().max(problems.count()) {
        0 => return,
        1 => "1 error".to_owned(),
        count => format!("{count} errors"),
    };
    if ui
        .button(RichText::new(text).color(ui.visuals().error_fg_color))
        .on_hover_text("Show the console")
        .clicked()
    {
        commands.push(AppCommand::reveal(Pane::Console));
    }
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
        let hint = "L: from here to the end. Shift and drag on the timeline for any range";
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
    // The label stays in the row of its list.
    if ui.available_size_before_wrap().x < 110.0 {
        ui.end_row();
    }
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
