//! Memory as a tree.

use egui::{CollapsingHeader, DragValue, RichText, Ui};

use super::Edit;

use crate::{Frame, MindView, Value};

/// A table lists this many entries at most.
const MAX_ROWS: usize = 200;

pub(super) fn show(ui: &mut Ui, mind: MindView, frame: &Frame, mut edits: Option<&mut Vec<Edit>>) {
    if mind.memory().next().is_none() {
        ui.weak("This script declares none.");
    }
    for (name, value) in mind.memory() {
        match (edits.as_mut(), value) {
            (
                Some(edits),
                Value::Bool(_) | Value::Number(_) | Value::Text(_) | Value::Vector(_),
            ) => {
                let mut edited = value.clone();
                ui.horizontal(|ui| editable(ui, name, &mut edited));
                edits.extend((edited != *value).then(|| Edit::SetMemory(name.into(), edited)));
            }
            _ => entry(ui, name, value, frame),
        }
    }
}

fn editable(ui: &mut Ui, name: &str, value: &mut Value) {
    let label = ui.monospace(name).id;
    match value {
        Value::Bool(flag) => _ = ui.checkbox(flag, "").labelled_by(label),
        Value::Number(number) => _ = ui.add(DragValue::new(number).speed(0.1)).labelled_by(label),
        Value::Vector(vector) => [&mut vector.x, &mut vector.y]
            .into_iter()
            .for_each(|part| _ = ui.add(DragValue::new(part).speed(0.1)).labelled_by(label)),
        Value::Text(text) => {
            let mut typed = text.to_string();
            ui.text_edit_singleline(&mut typed).labelled_by(label);
            *text = typed.into();
        }
        _ => {}
    }
}

pub(super) fn entry(ui: &mut Ui, name: &str, value: &Value, frame: &Frame) {
    let line = RichText::new(format!("{name} = {}", text(value, frame))).monospace();
    let Value::Table(table) = value else {
        ui.add(egui::Label::new(line).truncate());
        return;
    };
    CollapsingHeader::new(line).id_salt(name).show(ui, |ui| {
        for (key, value) in table.iter().take(MAX_ROWS) {
            match key {
                Value::Text(name) => entry(ui, name, value, frame),
                _ => entry(ui, &format!("[{}]", text(key, frame)), value, frame),
            }
        }
        if table.iter().len() > MAX_ROWS {
            ui.weak(format!("and {} more", table.iter().len() - MAX_ROWS));
        }
    });
}

fn text(value: &Value, frame: &Frame) -> String {
    match value {
        Value::Number(number) if number.fract() != 0.0 => format!("{number:.3}"),
        Value::Vector(vector) => super::pair(*vector),
        Value::Body(id) => match frame.bodies.iter().find(|body| body.id == *id) {
            Some(body) => body.label(),
            None => "nil (it has left)".to_owned(),
        },
        _ => value.to_string(),
    }
}
