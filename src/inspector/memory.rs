//! Memory as a tree.

use egui::{CollapsingHeader, RichText, Ui};

use crate::{Frame, MindView, Value};

/// A table lists this many entries at most.
const MAX_ROWS: usize = 200;

pub(super) fn show(ui: &mut Ui, mind: MindView, frame: &Frame) {
    if mind.memory().next().is_none() {
        ui.weak("This script declares none.");
    }
    mind.memory().for_each(|(name, value)| entry(ui, name, value, frame));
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
