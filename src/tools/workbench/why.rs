//! What the selected enemy did in the tick that is shown, line by line.

use egui::{Label, RichText, ScrollArea, Sense, Ui};

use super::{Command, Desk};
use lurcher::{inspector::palette, introspect::Explanation};

impl Desk {
    pub(super) fn explanation(&self) -> Option<&Explanation> {
        self.why.as_ref()?.1.as_ref()
    }
}

pub(super) fn show(ui: &mut Ui, desk: &Desk, commands: &mut Vec<Command>) {
    let Some(why) = desk.explanation() else {
        ui.weak("Pause, and select an enemy, to see why it did what it did in that tick.");
        ui.allocate_space(ui.available_size());
        return;
    };
    ScrollArea::vertical().id_salt("why").auto_shrink(false).show(ui, |ui| {
        ui.strong(format!(
            "Tick {}: {}",
            desk.session.sandbox.ticks().saturating_sub(1),
            why.course()
        ));
        if !why.ran {
            ui.label(Explanation::DID_NOT_RUN);
        }
        why.fault.iter().for_each(|fault| _ = ui.colored_label(ui.visuals().error_fg_color, fault));
        for slot in &why.memory {
            ui.label(format!("mem.{} went from {} to {}", slot.name, slot.before, slot.after));
        }
        let mut last_file = None;
        for line in &why.lines {
            if last_file.replace(&line.file) != Some(&line.file) {
                ui.weak(&line.file);
            }
            let text = RichText::new(format!("{:>4}  {}", line.line, line.text)).monospace();
            if ui.add(Label::new(text).truncate().selectable(false).sense(Sense::CLICK)).clicked() {
                let file =
                    desk.session.sources().into_iter().find(|file| file.label() == line.file);
                commands.extend(file.map(|file| Command::Open(file, Some(line.line))));
            }
            for used in &line.uses {
                ui.add(
                    Label::new(
                        RichText::new(format!("        {used}"))
                            .monospace()
                            .color(super::theme::ink(ui.visuals(), palette::SKY)),
                    )
                    .truncate(),
                );
            }
        }
        if why.is_cut_short {
            ui.weak("More lines ran than are shown.");
        }
    });
}
