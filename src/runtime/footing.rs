//! Notices a game that says the wrong thing of what holds a body up. Such an enemy just stands there.

use std::collections::BTreeMap;

use glam::Vec2;

use crate::{
    api::{Body, BodyId, Footing, Frame},
    script::FootingFlaw,
    space::Terrain,
};

/// Seconds between two looks at the bodies.
const INTERVAL: f32 = 0.125;
/// A flaw counts once it has been seen so many times on end, which is longer than a controller's grace at an edge.
const PATIENCE: u32 = 4;
/// Meters from a floor within which routes take a body to stand on it.
const ON_THE_FLOOR: f32 = 0.05;

/// None of this is in a snapshot, since it only leads to notes.
#[derive(Default)]
pub(super) struct FootingCheck {
    seconds_to_next: f32,
    /// Each body that looked wrong last time: how often it has, and its height then.
    suspects: BTreeMap<BodyId, (u32, f32)>,
}

impl FootingCheck {
    /// Keeps `misfooted` up to date.
    pub fn look(
        &mut self,
        frame: &Frame,
        terrain: &Terrain,
        misfooted: &mut BTreeMap<BodyId, FootingFlaw>,
    ) {
        self.seconds_to_next -= frame.dt;
        if self.seconds_to_next > 0.0 {
            return;
        }
        self.seconds_to_next = INTERVAL;
        let before = std::mem::take(&mut self.suspects);
        misfooted.clear();
        if !terrain.has_gravity() {
            return;
        }
        for body in frame.bodies.iter().filter(|body| !body.flies && body.time_scale > 0.0) {
            let Some(flaw) = flaw(body, terrain) else { continue };
            // One that hops is in the air, and near the floor, at heights that differ.
            let is_same = |(_, height): &&(u32, f32)| {
                flaw != FootingFlaw::NeverSet || (height - body.position.y).abs() < 1e-3
            };
            let count = before
                .get(&body.id)
                .filter(is_same)
                .map_or(1, |(count, _)| count.saturating_add(1));
            self.suspects.insert(body.id, (count, body.position.y));
            if count >= PATIENCE {
                misfooted.insert(body.id, flaw);
            }
        }
    }
}

fn flaw(body: &Body, terrain: &Terrain) -> Option<FootingFlaw> {
    let height = body.size.y;
    // From `lift` above its feet, down to `reach` below them.
    let gap = |lift: f32, reach: f32| {
        let floor = terrain.floor_below(
            body.size.with_y(0.01),
            body.position + Vec2::Y * lift,
            lift + reach,
        )?;
        Some(body.position.y - floor.y)
    };
    match body.footing {
        Footing::Air if body.velocity.y <= 0.0 => {
            gap(ON_THE_FLOOR, height).map(|_| FootingFlaw::NeverSet)
        }
        Footing::Ground if gap(ON_THE_FLOOR, ON_THE_FLOOR).is_none() => {
            Some(FootingFlaw::OffTheFloor(gap(height, 2.0 * height)))
        }
        _ => None,
    }
}
