//! The Console tab: what scripts have printed, and what has gone wrong.

use egui::{Color32, CursorIcon, Label, RichText, ScrollArea, Sense, TextEdit, Ui};

use crate::tools::workbench::{
    commands::AppCommand,
    state::{AppState, ConsoleLine},
};
use lurcher::{Diagnostic, Severity};

/// The most problems in the files that are pinned above the log.
const MAX_PROBLEMS_SHOWN: usize = 4;
/// The most lines of the log that are laid out. They wrap, so none can be skipped by its height.
const MAX_LINES_SHOWN: usize = 300;

/// Shows the files' problems, and then the log. A click on a line opens its source.
pub(crate) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let mut link = |ui: &mut Ui, text: RichText, diagnostic: &Diagnostic| {
        let label = Label::new(text.monospace()).wrap().selectable(false).sense(Sense::CLICK);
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
    let (hidden, shown) = lines.split_at(lines.len().saturating_sub(MAX_LINES_SHOWN));
    let area =
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).stick_to_bottom(true);
    area.show(ui, |ui| {
        if !hidden.is_empty() {
            ui.weak(format!(
                "Use the filter to find any of the {} lines before these.",
                hidden.len()
            ));
        }
        for line in shown {
            link(ui, line_text(line, error_color), &line.diagnostic);
        }
    });
}

/// Returns a line's text: its time, its source, its message and how often it came.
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
pub(crate) fn show_tools(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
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

    let field =
        ui.add(TextEdit::singleline(&mut filter.text).hint_text("Filter").desired_width(56.0));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Filter"));

    if filter != state.console.filter {
        commands.push(AppCommand::FilterConsole(filter));
    }
}
