//! The Why tab: what the selected enemy did in the tick that is shown, line by line.

use egui::{Label, RichText, ScrollArea, Sense, Ui};

use crate::tools::workbench::{commands::AppCommand, state::AppState, theme};
use lurcher::{inspector::palette, introspect::Explanation};

pub(super) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let Some(explanation) = state.selection.explanation() else {
        ui.weak("Pause, and select an enemy, to see why it did what it did in that tick.");
        ui.allocate_space(ui.available_size());
        return;
    };

    ScrollArea::vertical().id_salt("why").auto_shrink(false).show(ui, |ui| {
        let tick = state.world().ticks().saturating_sub(1);
        ui.strong(format!("Tick {tick}: {}", explanation.state_summary()));
        if !explanation.ran {
            ui.label(Explanation::DID_NOT_RUN);
        }
        if let Some(fault) = &explanation.fault {
            ui.colored_label(ui.visuals().error_fg_color, fault);
        }
        for slot in &explanation.memory {
            ui.label(format!("mem.{} went from {} to {}", slot.name, slot.before, slot.after));
        }

        show_lines(ui, state, explanation, commands);
        if explanation.is_truncated {
            ui.weak("More lines ran than are shown.");
        }
    });
}

/// Lists the lines that ran, each with the primitives that it used. A click on a line opens it.
fn show_lines(
    ui: &mut Ui,
    state: &AppState,
    explanation: &Explanation,
    commands: &mut Vec<AppCommand>,
) {
    let use_color = theme::readable(ui.visuals(), palette::SKY);
    let mut last_file = None;

    for line in &explanation.lines {
        if last_file != Some(&line.file) {
            last_file = Some(&line.file);
            ui.weak(&line.file);
        }

        let text = RichText::new(format!("{:>4}  {}", line.line, line.text)).monospace();
        if ui.add(Label::new(text).truncate().selectable(false).sense(Sense::CLICK)).clicked() {
            commands.extend(
                state
                    .source
                    .file_labeled(&line.file)
                    .map(|file| AppCommand::OpenFile(file, Some(line.line))),
            );
        }

        for used in &line.uses {
            let text = RichText::new(format!("        {used}")).monospace().color(use_color);
            ui.add(Label::new(text).truncate());
        }
    }
}
