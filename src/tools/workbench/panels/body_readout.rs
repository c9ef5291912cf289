//! What a game reports of the selected body, in the game's own units and words. The game owns the body, so none of it can
//! be changed here.

use egui::{CollapsingHeader, Grid, RichText, Ui};

use crate::tools::world::World;
use lurcher::{Body, Kind, Value};

pub(super) fn show(ui: &mut Ui, world: &dyn World, body: &Body) {
    let units = world.units();
    let vocabulary = world.runtime().vocabulary();
    let mut rows = vec![
        ("position", units.value(Kind::Point, body.position.into()), ""),
        ("velocity", units.value(Kind::Point, body.velocity.into()), ""),
        ("speed", units.value(Kind::Meters, body.speed.into()), ""),
    ];
    for field in vocabulary.fields() {
        if let Some(value) = body.field(&field.name) {
            rows.push((&field.name, units.value(field.kind, value.clone()), &field.about));
        }
    }

    let mut hint = if units.per_meter() == 1.0 {
        "In meters".to_owned()
    } else {
        format!("In the game's units, {} to the meter", units.per_meter())
    };
    hint += if units.is_y_down() { ", with y down." } else { ", with y up." };
    hint += " Params and memory are as the script sees them: in meters, with y up.";

    let header =
        CollapsingHeader::new(RichText::new("Body").strong()).id_salt("readout").default_open(true);
    let shown = header.show_unindented(ui, |ui| {
        Grid::new("body readout").num_columns(2).show(ui, |ui| {
            for (name, value, about) in rows {
                let label = ui.label(name);
                if !about.is_empty() {
                    label.on_hover_text(about);
                }
                ui.monospace(value_text(&value));
                ui.end_row();
            }
        });
    });
    shown.header_response.on_hover_text(hint);
}

fn value_text(value: &Value) -> String {
    match value {
        Value::Vector(vector) => {
            // Adding 0 turns -0 into 0.
            let rounded = (*vector * 10.0).round() / 10.0 + 0.0;
            format!("({:.1}, {:.1})", rounded.x, rounded.y)
        }
        Value::Number(number) if number.fract() != 0.0 => format!("{number:.2}"),
        _ => value.to_string(),
    }
}
