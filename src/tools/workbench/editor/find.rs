//! Find and replace.

use egui::{Id, Key, Modifiers, TextEdit, Ui};

use crate::tools::workbench::buffers::Buffer;

#[derive(Default)]
pub(crate) struct Finder {
    pub is_open: bool,
    wanted: String,
    replacement: String,
}

impl Finder {
    pub(super) fn show(&mut self, ui: &mut Ui, buffer: &mut Buffer) {
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F)) {
            let selected = &buffer.text[buffer.selection()];
            if !selected.is_empty() && !selected.contains('\n') {
                self.wanted = selected.to_owned();
            }
            self.is_open = true;
            ui.memory_mut(|memory| memory.request_focus(Id::unique("find")));
        }
        if !self.is_open {
            return;
        }
        egui::Grid::new("finder").min_col_width(0.0).show(ui, |ui| {
            let label = ui.label("Find");
            let field = ui
                .add(
                    TextEdit::singleline(&mut self.wanted)
                        .id(Id::unique("find"))
                        .return_key(None)
                        .min_size([130.0, 0.0].into()),
                )
                .labelled_by(label.id);
            let is_entered = field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            ui.horizontal(|ui| {
                if ui.button("Next").clicked() || is_entered || field.changed() {
                    self.next(
                        buffer,
                        if field.changed() {
                            buffer.selection().start
                        } else {
                            buffer.selection().end
                        },
                    );
                }
                self.is_open = !ui.button("Done").clicked();
                ui.weak(format!(
                    "{} found",
                    if self.wanted.is_empty() {
                        0
                    } else {
                        buffer.text.matches(&self.wanted).count()
                    }
                ));
            });
            ui.end_row();
            let label = ui.label("With");
            ui.add(TextEdit::singleline(&mut self.replacement).min_size([130.0, 0.0].into()))
                .labelled_by(label.id);
            ui.add_enabled_ui(!self.wanted.is_empty(), |ui| {
                ui.horizontal(|ui| self.replace(ui, buffer))
            });
        });
    }

    fn replace(&self, ui: &mut Ui, buffer: &mut Buffer) {
        if ui.button("Replace").clicked() {
            let mut at = buffer.selection();
            if buffer.text[at.clone()] == self.wanted {
                at = super::typing::replace(&mut buffer.text, at, &self.replacement);
            }
            self.next(buffer, at.end);
        }
        if ui.button("Replace all").clicked() {
            buffer.text = buffer.text.replace(&self.wanted, &self.replacement);
        }
    }

    fn next(&self, buffer: &mut Buffer, from: usize) {
        let found = buffer.text[from..]
            .find(&self.wanted)
            .map(|at| from + at)
            .or_else(|| buffer.text.find(&self.wanted));
        found.into_iter().for_each(|start| buffer.select(start..start + self.wanted.len()));
    }
}
