//! The bar that finds and replaces text in the current file.

use egui::{Grid, Id, Key, Modifiers, TextEdit, Ui};

use super::{buffers::Buffer, typing};

/// The find bar's fields, which all files share.
#[derive(Default)]
pub(crate) struct FindBar {
    pub(super) is_open: bool,
    query: String,
    replacement: String,
}

impl FindBar {
    /// Shows the bar if it is open. Ctrl+F opens it, and searches for any selection within one
    /// line.
    pub(super) fn show(&mut self, ui: &mut Ui, buffer: &mut Buffer) {
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F)) {
            let selected = &buffer.text[buffer.selection()];
            if !selected.is_empty() && !selected.contains('\n') {
                self.query = selected.to_owned();
            }
            self.is_open = true;
            ui.memory_mut(|memory| memory.request_focus(Id::unique("find")));
        }

        if self.is_open {
            Grid::new("finder").min_col_width(0.0).show(ui, |ui| {
                self.show_find_row(ui, buffer);
                ui.end_row();
                self.show_replace_row(ui, buffer);
            });
        }
    }

    fn show_find_row(&mut self, ui: &mut Ui, buffer: &mut Buffer) {
        let label = ui.label("Find");
        let field = TextEdit::singleline(&mut self.query)
            .id(Id::unique("find"))
            .return_key(None)
            .min_size([130.0, 0.0].into());
        let field = ui.add(field).labelled_by(label.id);
        let has_pressed_enter =
            field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter));

        ui.horizontal(|ui| {
            let wants_next = ui.button("Next").clicked() || has_pressed_enter;
            if field.changed() {
                // The match that is selected stays, if it still fits the query.
                self.select_next(buffer, buffer.selection().start);
            } else if wants_next {
                self.select_next(buffer, buffer.selection().end);
            }

            if ui.button("Done").clicked() {
                self.is_open = false;
            }
            let count =
                if self.query.is_empty() { 0 } else { buffer.text.matches(&self.query).count() };
            ui.weak(format!("{count} found"));
        });
    }

    fn show_replace_row(&mut self, ui: &mut Ui, buffer: &mut Buffer) {
        let label = ui.label("With");
        let field = TextEdit::singleline(&mut self.replacement).min_size([130.0, 0.0].into());
        ui.add(field).labelled_by(label.id);

        ui.add_enabled_ui(!self.query.is_empty(), |ui| {
            ui.horizontal(|ui| {
                if ui.button("Replace").clicked() {
                    self.replace_selected(buffer);
                }
                if ui.button("Replace all").clicked() {
                    buffer.text = buffer.text.replace(&self.query, &self.replacement);
                }
            });
        });
    }

    /// Replaces the selection if it is a match, and selects the next match.
    fn replace_selected(&self, buffer: &mut Buffer) {
        let mut selection = buffer.selection();
        if buffer.text[selection.clone()] == self.query {
            selection = typing::replace(&mut buffer.text, selection, &self.replacement);
        }
        self.select_next(buffer, selection.end);
    }

    /// Selects the first match at or after the byte `from`, or else the first in the file.
    fn select_next(&self, buffer: &mut Buffer, from: usize) {
        let later = buffer.text[from..].find(&self.query).map(|offset| from + offset);
        if let Some(start) = later.or_else(|| buffer.text.find(&self.query)) {
            buffer.select(start..start + self.query.len());
        }
    }
}
