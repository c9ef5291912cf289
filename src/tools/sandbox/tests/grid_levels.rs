//! Helpers for the tests of bodies that are seen from above or that fly.

use super::*;
use lurcher::Value;

/// Writes boxes, each given as its left, bottom, right and top, as a list in RON.
pub(super) fn boxes(boxes: &[[f32; 4]]) -> String {
    let items = boxes.iter().map(|[a, b, c, d]| format!("(min: ({a}, {b}), max: ({c}, {d})),"));
    format!("[{}]", items.collect::<String>())
}

/// Returns the fields of a level that is a room from (0, 0) to (24, 14), with more `walls` in it.
pub(super) fn room(walls: &[[f32; 4]]) -> String {
    let sides = [
        [-1.0, -1.0, 25.0, 0.0],
        [-1.0, 14.0, 25.0, 15.0],
        [-1.0, 0.0, 0.0, 14.0],
        [24.0, 0.0, 25.0, 14.0],
    ];
    format!("walls: {}", boxes(&[&sides, walls].concat()))
}

/// Returns a room that is divided from x = 10 to `right`, but for a passage from y = 6 to 7.
pub(super) fn room_with_passage(right: f32) -> String {
    room(&[[10.0, 0.0, right, 6.0], [10.0, 7.0, right, 14.0]])
}

impl Sandbox {
    pub(super) fn enemies(&self) -> impl Iterator<Item = &Entity> {
        self.entities().iter().filter(|entity| entity.is_enemy())
    }

    /// Returns how many enemies have `text` in the memory slot `slot`.
    pub(super) fn count_saying(&self, slot: &str, text: &str) -> usize {
        let says =
            |enemy: &&Entity| self.mind(enemy.name()).memory_slot(slot) == Some(&Value::from(text));
        self.enemies().filter(says).count()
    }

    /// Returns the least distance between the positions of two enemies.
    pub(super) fn least_spacing(&self) -> f32 {
        let places: Vec<_> = self.enemies().map(|enemy| enemy.body.position).collect();
        let pairs = (1..places.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        pairs.map(|(one, other)| places[one].distance(places[other])).fold(f32::MAX, f32::min)
    }
}
