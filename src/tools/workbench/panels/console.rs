//! The Console tab: what scripts have printed, and what has gone wrong.

use egui::{Color32, CursorIcon, Label, RichText, ScrollArea, Sense, TextEdit, TextStyle, Ui};

use crate::tools::workbench::{
    commands::AppCommand,
    state::{AppState, ConsoleLine},
};
use lurcher::{Diagnostic, Severity};

/// The most problems in the files that are pinned above the log.
const MAX_PROBLEMS_SHOWN: usize = 4;

/// Shows the files' problems, and then the log. A click on a line opens its source.
pub(super) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let mut link = |ui: &mut Ui, text: RichText, diagnostic: &Diagnostic| {
        let label = Label::new(text.monospace()).truncate().selectable(false).sense(Sense::CLICK);
        if ui.add(label).on_hover_cursor(CursorIcon::PointingHand).clicked()
            && let Some((file, line)) = state.source.place_of(diagnostic)
        {
            commands.push(AppCommand::OpenFile(file, line));
        }
    };
    let error_color = ui.visuals().error_fg_color;

    for problem in state.source.problems().into_iter().take(MAX_PROBLEMS_SHOWN) {
        let text = format!("{}: {}", problem.place(), problem.message_with_help());
        let text = if problem.severity == Severity::Error {
            RichText::new(format!("Not loaded: {text}")).color(error_color)
        } else {
            RichText::new(text).color(ui.visuals().warn_fg_color)
        };
        link(ui, text, problem);
    }

    let lines = state.console.visible_lines();
    let row_height = ui.text_style_height(&TextStyle::Monospace);
    let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    area.show_rows(ui, row_height, lines.len(), |ui, rows| {
        for line in &lines[rows] {
            link(ui, line_text(line, error_color), &line.diagnostic);
        }
    });
}

/// Returns a line as one row: its time, its source, its message and how often it came.
fn line_text(line: &ConsoleLine, error_color: Color32) -> RichText {
    let ConsoleLine { seconds, enemy_name, diagnostic, count } = line;
    let source = match (enemy_name, diagnostic.severity) {
        (Some(name), Severity::Print) => name.clone(),
        (Some(name), _) => format!("{name} at {}", diagnostic.place()),
        (None, _) => diagnostic.place(),
    };
    let repeats = if *count > 1 { format!(" (×{count})") } else { String::new() };
    let message = diagnostic.message.replace('\n', " ");

    let text = RichText::new(format!("{seconds:6.2}  {source}: {message}{repeats}"));
    match diagnostic.severity {
        Severity::Error => text.color(error_color.gamma_multiply(0.8)),
        Severity::Note => text.weak(),
        _ => text,
    }
}

/// Shows the menu and the field that filter the log, which sit beside the tabs.
pub(super) fn show_filter(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let mut filter = state.console.filter.clone();

    ui.menu_button("Show", |ui| {
        if ui.button("Clear").clicked() {
            commands.push(AppCommand::ClearConsole);
        }
        for (severity, name) in
            [(Severity::Error, "Errors"), (Severity::Note, "Notes"), (Severity::Print, "Prints")]
        {
            let mut is_shown = !filter.hidden.contains(&severity);
            if ui.checkbox(&mut is_shown, name).changed() {
                filter.hidden.retain(|hidden| *hidden != severity);
                if !is_shown {
                    filter.hidden.push(severity);
                }
            }
        }
    });

    let width = ui.available_width().clamp(20.0, 120.0) - 10.0;
    let field =
        ui.add(TextEdit::singleline(&mut filter.text).hint_text("Filter").desired_width(width));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Filter"));

    if filter != state.console.filter {
        commands.push(AppCommand::FilterConsole(filter));
    }
}
