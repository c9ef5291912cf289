//! Notices when a platformer game reports a body's footing wrongly.
//!
//! An enemy with the wrong footing just stands there, which is hard to debug. So the runtime compares each body with
//! the terrain a few times a second, and a script that tries to move such a body gets a note.

use std::collections::BTreeMap;

use glam::Vec2;

use crate::{
    api::{Body, BodyId, Footing, Frame},
    nav::{FLOOR_TOLERANCE, platform_under},
    script::FootingMistake,
    space::Terrain,
};

/// The seconds between two checks of the bodies.
const CHECK_INTERVAL: f32 = 0.125;

/// A mistake counts once this many checks in a row have found it. That is longer than a character controller's grace
/// time at an edge.
const CHECKS_TO_CONFIRM: u32 = 4;

/// The state of the check. It is not in snapshots, since it leads only to notes.
#[derive(Default)]
pub(super) struct FootingCheck {
    seconds_to_next_check: f32,
    /// The bodies whose footing looked wrong at the last check.
    suspects: BTreeMap<BodyId, SuspectBody>,
}

struct SuspectBody {
    failed_checks: u32,
    /// The body's y at the last check.
    y: f32,
}

impl FootingCheck {
    /// If a check is due, replaces `confirmed` with the bodies whose footing has been wrong for long enough.
    pub fn update(
        &mut self,
        frame: &Frame,
        terrain: &Terrain,
        confirmed: &mut BTreeMap<BodyId, FootingMistake>,
    ) {
        self.seconds_to_next_check -= frame.dt;
        if self.seconds_to_next_check > 0.0 {
            return;
        }
        self.seconds_to_next_check = CHECK_INTERVAL;

        let previous_suspects = std::mem::take(&mut self.suspects);
        confirmed.clear();
        if !terrain.has_gravity() {
            return;
        }

        for body in frame.bodies.iter().filter(|body| !body.flies && body.time_scale > 0.0) {
            let Some(mistake) = find_mistake(body, terrain) else { continue };
            if platform_under(terrain, &frame.platforms, body).is_some() {
                continue;
            }
            let y = body.position.y;
            // A body that keeps jumping is also in the air near the floor, but at a different height each time.
            let is_same_mistake = |suspect: &SuspectBody| {
                mistake != FootingMistake::NeverSet || (suspect.y - y).abs() < 1e-3
            };
            let failed_checks = match previous_suspects.get(&body.id) {
                Some(suspect) if is_same_mistake(suspect) => {
                    suspect.failed_checks.saturating_add(1)
                }
                _ => 1,
            };

            self.suspects.insert(body.id, SuspectBody { failed_checks, y });
            if failed_checks >= CHECKS_TO_CONFIRM {
                confirmed.insert(body.id, mistake);
            }
        }
    }
}

/// Returns how a body's footing disagrees with the terrain at this moment, if it does.
fn find_mistake(body: &Body, terrain: &Terrain) -> Option<FootingMistake> {
    let height = body.size.y;
    // Looks for a floor from `above` meters over the body's feet to `below` meters under them.
    let height_over_floor = |above: f32, below: f32| {
        let start = body.position + Vec2::Y * above;
        let floor = terrain.floor_below(body.size.with_y(0.01), start, above + below)?;
        Some(body.position.y - floor.y)
    };

    match body.footing {
        Footing::Air if body.velocity.y <= 0.0 => {
            height_over_floor(FLOOR_TOLERANCE, height).map(|_| FootingMistake::NeverSet)
        }
        Footing::Ground if height_over_floor(FLOOR_TOLERANCE, FLOOR_TOLERANCE).is_none() => {
            Some(if terrain.is_on_ceiling(body.position) {
                FootingMistake::UpsideDown
            } else {
                FootingMistake::OffTheFloor(height_over_floor(height, 2.0 * height))
            })
        }
        _ => None,
    }
}
