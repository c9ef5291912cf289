//! What a platformer's walker remembers while it follows routes. `nav/platformer/follow/` has the
//! rules. Times are in seconds on the mind's own clock.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::HeldJump;
use crate::api::{Footing, LinkKind};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct WalkerState {
    pub last_step: Option<LastStep>,
    /// Whether the game has ever given the body a velocity.
    pub has_velocity: bool,
    /// How many meters above the floor the game reports the feet of the standing body.
    pub foot_offset: f32,
    pub seen: SeenMovement,
    /// The link that the body is heading for or taking, or else the last one that it took.
    pub attempt: Option<LinkAttempt>,
    /// The links that have failed lately.
    pub setbacks: Vec<Setback>,
    /// When a link last failed.
    pub last_setback_at: f64,
    /// How many times the body has gone back to links that it had given up.
    pub retries: u32,
    /// The seconds for which a shove may still be moving the body.
    pub shove_seconds: f32,
    pub stall: Stall,
    pub lap: Lap,
    /// Where the body is fleeing to, and when it chose that place.
    pub refuge: Option<(Vec2, f64)>,
    /// The jump that the script itself asked for, while its button is down.
    pub held_jump: Option<HeldJump>,
    /// Whether the mind must think on the next tick, whatever its think rate.
    pub needs_every_tick: bool,
}

/// The body as it was when it last followed a route, and what it then asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LastStep {
    pub time: f64,
    pub feet: Vec2,
    pub velocity: Vec2,
    pub footing: Footing,
    pub health: Option<f32>,
    pub run: f32,
    pub climb: f32,
    /// Whether the body asked for a jump or a dash.
    pub pressed_button: bool,
}

/// How the body has been seen to move, where that is worse than it declares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SeenMovement {
    pub acceleration: Option<f32>,
    pub air_acceleration: Option<f32>,
    pub fall_gravity: Option<f32>,
}

/// One try at a link, from the walk to its takeoff until the body stands again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LinkAttempt {
    /// The link's id, which depends only on the link's own numbers.
    pub link: u64,
    pub kind: LinkKind,
    pub takeoff: Vec2,
    pub landing: Vec2,
    /// Where the body last stood.
    pub stood_at: Vec2,
    /// The index of the moving platform that the link lands on, and that of the platform's stop.
    pub boards: Option<(usize, usize)>,
    /// Whether the link leads only as near to the goal as the body can get.
    pub is_fallback: bool,
    /// Whether the body has begun its run-up, and so keeps to this link.
    pub is_running_up: bool,
    /// How many times the body has turned around on its way to the takeoff.
    pub turns: u32,
    /// Whether the body has taken off.
    pub is_taken: bool,
    /// Whether something outside has pushed the body since it last stood.
    pub was_shoved: bool,
    /// The y at which the link peaks, and the highest y that the feet have reached.
    pub planned_apex: f32,
    pub apex: f32,
    /// The speed that the link needs, and the highest horizontal speed since takeoff.
    pub planned_speed: f32,
    pub top_speed: f32,
    /// The seconds for which the body has waited for a moving platform.
    pub waited: f32,
    /// The seconds for which that platform has been at its stop, and whether the body saw it come.
    pub platform_rest: f32,
    pub saw_platform_come: bool,
}

/// How badly one link has failed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setback {
    pub link: u64,
    pub points: u32,
}

/// A time in which the body has tried to move, and has stayed in one place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stall {
    pub at: Vec2,
    pub seconds: f32,
    /// How far the body would have gone if nothing held it.
    pub meters: f32,
    /// How many times the body has tried to jump over whatever holds it.
    pub hops: u32,
}

/// What it takes to notice that the body is going round in a circle, by Brent's method.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lap {
    /// Where the goal has been, more or less, for all the links that are counted.
    pub goal: Vec2,
    pub links_taken: u32,
    /// The id of the last link whose number in that count was a power of two.
    pub marked_link: Option<u64>,
}

impl WalkerState {
    pub(super) fn is_finite(&self) -> bool {
        let Self { seen, stall, .. } = self;
        let mut numbers = vec![self.foot_offset, self.shove_seconds, stall.seconds, stall.meters];
        let mut points = vec![stall.at, self.lap.goal];
        let mut times = vec![self.last_setback_at];
        if let Some(step) = self.last_step {
            numbers.extend([step.run, step.climb, step.health.unwrap_or(0.0)]);
            points.extend([step.feet, step.velocity]);
            times.push(step.time);
        }
        if let Some(attempt) = self.attempt {
            numbers.extend([
                attempt.planned_apex,
                attempt.apex,
                attempt.planned_speed,
                attempt.top_speed,
            ]);
            numbers.extend([attempt.waited, attempt.platform_rest]);
            points.extend([attempt.takeoff, attempt.landing, attempt.stood_at]);
        }
        if let Some((at, time)) = self.refuge {
            points.push(at);
            times.push(time);
        }
        let rates = [seen.acceleration, seen.air_acceleration, seen.fall_gravity];
        numbers.into_iter().all(f32::is_finite)
            && points.into_iter().all(Vec2::is_finite)
            && times.into_iter().all(f64::is_finite)
            && rates.into_iter().flatten().all(|rate| rate.is_finite() && rate > 0.0)
            && self.held_jump.is_none_or(HeldJump::is_finite)
    }
}
