//! Shows what an enemy asked of the game in its last tick.

use egui::{Grid, Ui};
use glam::Vec2;

use super::widgets::{row, vector_text};
use crate::runtime::MindView;

/// Shows a row for each part of the intent that the script asked for.
pub(super) fn show(ui: &mut Ui, mind: MindView) {
    let intent = mind.intent().cloned().unwrap_or_default();
    let unless_zero = |vector: Vec2| (vector != Vec2::ZERO).then_some(vector);
    let vectors = [
        ("aim", intent.aim, ""),
        ("push", unless_zero(intent.force), " N"),
        ("impulse", unless_zero(intent.impulse), " N s"),
        ("move", intent.velocity, " m/s"),
        ("face", intent.facing, ""),
        ("teleport", intent.teleport(), ""),
    ];
    let numbers = [
        ("run", intent.run, " m/s"),
        ("jump", intent.jump, " m"),
        ("climb", intent.climb, " m/s"),
        ("rise", intent.rise, " m/s"),
    ];

    let mut rows = Vec::new();
    for (name, vector, unit) in vectors {
        if let Some(vector) = vector {
            rows.push((name, vector_text(vector) + unit));
        }
    }
    for (name, number, unit) in numbers {
        if let Some(number) = number {
            rows.push((name, format!("{number:.2}{unit}")));
        }
    }
    for (name, is_set) in
        [("hold jump", intent.hold_jump), ("dash", intent.dash), ("despawn", intent.despawns())]
    {
        if is_set {
            rows.push((name, "yes".to_owned()));
        }
    }
    for volley in intent.shots().chunk_by(|a, b| a.kind == b.kind) {
        rows.push(("fire", format!("{} of {}", volley.len(), volley[0].kind)));
    }
    for (field, value) in intent.field_changes() {
        rows.push(("set", format!("{field} = {value}")));
    }
    if let Some(link) = intent.link {
        rows.push(("link", format!("{} to {}", link.kind, vector_text(link.landing))));
    }

    Grid::new("intent").num_columns(2).show(ui, |ui| {
        if rows.is_empty() {
            ui.weak("It asks for nothing.");
        }
        for (name, value) in rows {
            row(ui, name, value);
        }
    });
}
