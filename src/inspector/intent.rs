//! Shows what an enemy asked of the game in its last tick.

use egui::{Grid, Ui};
use glam::Vec2;

use super::widgets::{row, vector_text};
use crate::{api::Units, runtime::MindView};

impl MindView<'_> {
    /// Has the inspector show the intent in a game's `units`. This is for a runtime that plays that game's ticks in meters.
    #[must_use]
    pub fn shown_in(mut self, units: Units) -> Self {
        self.shown_in = units;
        self
    }
}

/// Shows a row for each part of the intent that the script asked for.
pub(super) fn show(ui: &mut Ui, mind: MindView) {
    let mut intent = mind.intent().cloned().unwrap_or_default();
    mind.shown_in.0.convert_intent(&mut intent);
    let is_metric = mind.shown_in.per_meter() == 1.0 && mind.to_game_units.factor == 1.0;
    let [length, speed, force, impulse] =
        if is_metric { [" m", " m/s", " N", " N s"] } else { [" units", " units/s", "", ""] };
    let unless_zero = |vector: Vec2| (vector != Vec2::ZERO).then_some(vector);
    let vectors = [
        ("aim", intent.aim, ""),
        ("push", unless_zero(intent.force), force),
        ("impulse", unless_zero(intent.impulse), impulse),
        ("move", intent.velocity, speed),
        ("face", intent.facing, ""),
        ("teleport", intent.teleport(), ""),
    ];
    let numbers = [
        ("run", intent.run, speed),
        ("jump", intent.jump, length),
        ("climb", intent.climb, speed),
        ("rise", intent.rise, speed),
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
