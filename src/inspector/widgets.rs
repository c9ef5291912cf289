//! Small pieces of UI that several parts of the panel use.

use egui::{CollapsingHeader, Label, RichText, Ui};
use glam::Vec2;

/// Shows `contents` under a header that can be collapsed.
pub(super) fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(4.0);
    let header = CollapsingHeader::new(RichText::new(title).strong());
    header.default_open(true).show_unindented(ui, contents);
}

/// Adds a name and its value to a grid of two columns.
pub(super) fn row(ui: &mut Ui, name: &str, value: String) {
    ui.label(name);
    ui.add(Label::new(RichText::new(value).monospace()).truncate());
    ui.end_row();
}

pub(super) fn vector_text(Vec2 { x, y }: Vec2) -> String {
    // Adding 0 turns -0 into 0.
    let [x, y] = [x, y].map(|coordinate| (coordinate * 100.0).round() / 100.0 + 0.0);
    format!("({x:.2}, {y:.2})")
}
