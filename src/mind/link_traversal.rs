//! The controls of one platformer link, and how far a body has come with them.
//! `nav/platformer/traversal.rs` has the rules.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A platformer link that a body is partway along. It holds its own copy of the link's numbers, so
/// that it outlasts a change of level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Hop")]
pub(crate) struct LinkTraversal {
    /// Whether the link goes up or down a ladder.
    pub is_climb: bool,
    pub takeoff: Vec2,
    pub landing: Vec2,
    /// The speed in the air, in meters a second. Its sign is the direction in which the body sets off.
    pub speed: f32,
    pub jump: f32,
    pub climb: f32,
    /// On a ladder, the x to climb at. For a body that runs with no jump, the x at which the link
    /// ends if the body is still on the ground.
    pub column: f32,
    /// The seconds since takeoff.
    pub age: f32,
    /// The age at which the body gives up on the link.
    #[serde(rename = "patience")]
    pub timeout: f32,
    /// Whether the body has been off the ground since takeoff.
    pub has_left_ground: bool,
    /// The x that the body steers to after its last leg, and does not pass. With `None`, the body
    /// holds `speed`.
    #[serde(default)]
    pub aim: Option<f32>,
    /// The parts of the flight that come before the body makes for `aim`.
    #[serde(default)]
    pub legs: Arc<[FlightLeg]>,
    #[serde(default)]
    pub progress: FlightProgress,
}

/// One part of a flight, in which the body steers to one x until something ends that part.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FlightLeg {
    pub toward: f32,
    pub end: LegEnd,
}

/// What ends a [`FlightLeg`]. A height is a y of the feet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum LegEnd {
    /// The body has risen to this height, or has stopped rising.
    RisesTo(f32),
    /// The body has fallen to this height.
    FallsTo(f32),
    /// The body jumps again, once it is falling and no higher than this.
    AirJump(f32),
    /// The body dashes, once it stops rising.
    Dash,
    /// The body jumps off the wall on this side, -1 or 1, once it touches the wall and is not rising.
    WallJump(f32),
}

/// What changes during a flight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FlightProgress {
    pub legs_done: u32,
    /// The age before which no leg ends, because the last jump or dash has yet to take its effect.
    pub resumes_at: f32,
    /// The upward speed that the body should have by now, for a game that reports no velocity.
    pub expected_rise: f32,
    pub held_jump: Option<HeldJump>,
    /// The seconds for which the body has been beside the wall of its present leg.
    pub seconds_at_wall: f32,
    /// The seconds for which a climber has been level with its landing.
    pub level_seconds: f32,
}

/// A jump whose button is still down.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct HeldJump {
    /// The y at which the feet should peak, or `None` for as high as the jump goes.
    pub apex: Option<f32>,
}

impl HeldJump {
    /// Returns whether the button must stay down, for a body whose feet are at the height `y`, and
    /// that is going up at `rise` meters a second.
    pub fn must_stay_down(self, y: f32, rise: f32, jump_cut: Option<f32>, gravity: f32) -> bool {
        let rise_after_release = rise * jump_cut.unwrap_or(0.0);
        let apex_after_release = y + rise_after_release * rise_after_release / (2.0 * gravity);
        rise > 0.0 && self.apex.is_none_or(|apex| apex_after_release < apex)
    }

    pub(super) fn is_finite(self) -> bool {
        self.apex.is_none_or(f32::is_finite)
    }
}

impl LinkTraversal {
    /// Returns the numbers that are hashed, in order. Stored recordings hold that hash, so a change
    /// to this list makes their replays diverge.
    pub(super) fn numbers(&self) -> [f32; 10] {
        let Self { takeoff, landing, speed, jump, climb, column, age, .. } = *self;
        [takeoff.x, takeoff.y, landing.x, landing.y, speed, jump, climb, column, age, self.timeout]
    }

    pub(super) fn is_finite(&self) -> bool {
        let FlightProgress {
            resumes_at,
            expected_rise,
            held_jump,
            seconds_at_wall,
            level_seconds,
            ..
        } = self.progress;
        let others =
            [self.aim.unwrap_or(0.0), resumes_at, expected_rise, seconds_at_wall, level_seconds];
        self.numbers().into_iter().chain(others).all(f32::is_finite)
            && held_jump.is_none_or(HeldJump::is_finite)
            && self.legs.iter().all(FlightLeg::is_finite)
    }
}

impl FlightLeg {
    fn is_finite(&self) -> bool {
        let number = match self.end {
            LegEnd::RisesTo(y) | LegEnd::FallsTo(y) | LegEnd::AirJump(y) => y,
            LegEnd::WallJump(side) => side,
            LegEnd::Dash => 0.0,
        };
        self.toward.is_finite() && number.is_finite()
    }
}
