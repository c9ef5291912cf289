//! What an enemy shows to the player, so that the player can tell what is coming.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{UnitScale, Zone};

/// The warnings that an enemy shows in one tick, in the game's units. They are only for display,
/// and ask nothing else of the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Telegraph {
    /// The color to draw the body in, as red, green and blue in sRGB.
    pub tint: Option<[u8; 3]>,
    /// Whether the body blinks.
    pub flash: bool,
    /// A symbol or a word to show over the body, such as `!`.
    pub icon: Option<Arc<str>>,
    /// How full a bar over the body is, from 0 to 1.
    pub meter: Option<f32>,
    /// The places that are about to be dangerous.
    pub zones: Vec<Zone>,
    /// Where the enemy is looking, with one cone for each call of `look_for`.
    pub cones: Vec<SightCone>,
}

/// An enemy's field of view, with its tip at the enemy's center. Walls cut it short.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SightCone {
    /// The direction of the middle of the cone, as a vector of length 1.
    pub facing: Vec2,
    /// How far the enemy can see.
    pub range: f32,
    /// The angle from one edge of the cone to the other.
    pub degrees: f32,
    /// How near the enemy is to noticing a body in the cone, from 0 to 1.
    pub alertness: f32,
}

impl SightCone {
    /// Returns the place that the cone of an enemy at `center` would cover if there were no walls.
    pub fn zone(&self, center: Vec2) -> Zone {
        let Self { facing, range, degrees, .. } = *self;
        Zone::Arc { center, facing, radius: range, degrees, needs_center: true }
    }
}

impl Telegraph {
    pub(super) fn convert(&mut self, scale: UnitScale) {
        for zone in &mut self.zones {
            *zone = zone.converted(scale);
        }
        for cone in &mut self.cones {
            cone.facing = scale.direction(cone.facing);
            cone.range = scale.length(cone.range);
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.meter.is_none_or(f32::is_finite)
            && self.zones.iter().all(Zone::is_finite)
            && self.cones.iter().all(|cone| cone.zone(Vec2::ZERO).is_finite())
    }
}
