//! Shows an enemy's memory, and other named values, as a tree.

use egui::{CollapsingHeader, DragValue, RichText, Sides, Ui};

use super::{edit::Edit, widgets::vector_text};
use crate::{
    api::{Frame, Value},
    runtime::MindView,
};

/// The most entries that are listed for one table.
const MAX_ROWS: usize = 200;

/// Shows each memory slot, with whatever `row_end` adds to its row. If `edits` is given, simple values can be edited,
/// and changes are added to it.
pub(super) fn show(
    ui: &mut Ui,
    mind: MindView,
    frame: &Frame,
    mut edits: Option<&mut Vec<Edit>>,
    row_end: &mut dyn FnMut(&mut Ui, &str),
) {
    for (name, value) in mind.memory() {
        let is_editable =
            matches!(value, Value::Bool(_) | Value::Number(_) | Value::Text(_) | Value::Vector(_));
        let show_slot = |ui: &mut Ui| match &mut edits {
            Some(edits) if is_editable => {
                let mut edited = value.clone();
                edit_value(ui, name, &mut edited);
                if edited != *value {
                    edits.push(Edit::SetMemory(name.into(), edited));
                }
            }
            _ if matches!(value, Value::Table(_)) => {
                ui.vertical(|ui| show_value(ui, name, value, frame));
            }
            _ => show_value(ui, name, value, frame),
        };
        Sides::new().shrink_left().truncate().show(ui, show_slot, |ui| row_end(ui, name));
    }
}

/// Shows named values that cannot be edited.
pub(super) fn show_values<'a>(
    ui: &mut Ui,
    values: impl Iterator<Item = (&'a str, &'a Value)>,
    frame: &Frame,
) {
    for (name, value) in values {
        show_value(ui, name, value, frame);
    }
}

fn edit_value(ui: &mut Ui, name: &str, value: &mut Value) {
    let label = ui.monospace(name).id;
    match value {
        Value::Bool(flag) => {
            ui.checkbox(flag, "").labelled_by(label);
        }
        Value::Number(number) => {
            let shortest = |number: f64, _| ((number * 1e3).round() / 1e3).to_string();
            ui.add(DragValue::new(number).speed(0.1).custom_formatter(shortest)).labelled_by(label);
        }
        Value::Vector(vector) => {
            for coordinate in [&mut vector.x, &mut vector.y] {
                ui.add(DragValue::new(coordinate).speed(0.1)).labelled_by(label);
            }
        }
        Value::Text(text) => {
            let mut typed = text.to_string();
            ui.text_edit_singleline(&mut typed).labelled_by(label);
            *text = typed.into();
        }
        _ => {}
    }
}

/// Shows `name = value` on one line. A table can be expanded to show its entries.
fn show_value(ui: &mut Ui, name: &str, value: &Value, frame: &Frame) {
    let line = RichText::new(format!("{name} = {}", value_text(value, frame))).monospace();
    let Value::Table(table) = value else {
        ui.add(egui::Label::new(line).truncate());
        return;
    };
    CollapsingHeader::new(line).id_salt(name).show(ui, |ui| {
        for (key, value) in table.iter().take(MAX_ROWS) {
            match key {
                Value::Text(name) => show_value(ui, name, value, frame),
                _ => show_value(ui, &format!("[{}]", value_text(key, frame)), value, frame),
            }
        }
        if table.iter().len() > MAX_ROWS {
            ui.weak(format!("and {} more", table.iter().len() - MAX_ROWS));
        }
    });
}

fn value_text(value: &Value, frame: &Frame) -> String {
    match value {
        Value::Number(number) if number.fract() != 0.0 => format!("{number:.3}"),
        Value::Vector(vector) => vector_text(*vector),
        Value::Body(id) => match frame.bodies.iter().find(|body| body.id == *id) {
            Some(body) => body.label(),
            None => "nil (it has left)".to_owned(),
        },
        _ => value.to_string(),
    }
}
