//! Proposes the jumps and drops that are worth a trial, from the formula of a parabola.
//!
//! Nothing here knows of walls or ceilings. A proposal becomes a link only if it passes its trial.
//! A `rise` is the height of a landing above its takeoff, and is negative for a landing below.

use glam::Vec2;

use super::{
    gait::Gait,
    ledges::{LEDGE_MARGIN, Ledge},
    link_trial::TRIAL_DT,
};
use crate::{mind::LinkTraversal, nav::LinkFailure};

/// The meters by which a jump must clear its landing.
const MIN_CLEARANCE: f32 = 0.05;
/// The meters by which a jump clears its landing when it can.
pub(super) const PREFERRED_CLEARANCE: f32 = 0.5;

/// The jumps of one gait in one gravity.
#[derive(Clone, Copy)]
pub(super) struct Ballistics {
    pub gait: Gait,
    /// Meters a second squared.
    pub gravity: f32,
}

/// Two ledges that a body might cross between, in one direction.
pub(super) struct LedgeGap<'a> {
    pub source: &'a Ledge,
    pub target: &'a Ledge,
    /// The first point of `target` that the body could land on.
    pub edge: Vec2,
    /// The direction of travel: -1 for left or 1 for right.
    pub side: f32,
}

impl LedgeGap<'_> {
    /// Returns the meters of `target` that lie past `edge`.
    fn landing_room(&self) -> f32 {
        (self.target.end(self.side).x - self.edge.x) * self.side
    }
}

/// One way to shape a jump. All of its numbers are in meters.
struct JumpShape {
    /// How far before the target's edge to take off, as far as the source ledge allows.
    takeoff_distance: f32,
    /// How far the takeoff keeps from the ends of the source ledge.
    takeoff_inset: f32,
    /// How far past the target's edge to land.
    landing_depth: f32,
    /// How far above the target to peak, or `None` to jump as high as the body can.
    clearance: Option<f32>,
}

impl Ballistics {
    /// Returns the seconds that it takes to fall `meters` from rest.
    fn fall_time(self, meters: f32) -> f32 {
        (2.0 * meters.max(0.0) / self.gravity).sqrt()
    }

    /// Returns the seconds from the start of a jump of `height` until the body comes down to
    /// `rise`.
    pub fn air_time(self, height: f32, rise: f32) -> f32 {
        self.fall_time(height) + self.fall_time(height - rise)
    }

    /// Returns the horizontal meters that the longest jump covers, to a landing at `rise`.
    pub fn max_distance(self, rise: f32) -> f32 {
        self.gait.speed * self.air_time(self.gait.jump, rise)
    }

    /// Returns the height of the lowest jump that covers `distance` meters and peaks `clearance`
    /// above `rise`, or else the height of the body's highest jump.
    pub fn jump_height_for(self, distance: f32, rise: f32, clearance: f32) -> f32 {
        let time = (distance / self.gait.speed).max(TRIAL_DT);
        let launch_speed = rise / time + self.gravity * time / 2.0;
        let peaks_before_landing = launch_speed > 0.0 && launch_speed < self.gravity * time;
        let height_for_distance = if peaks_before_landing {
            launch_speed * launch_speed / (2.0 * self.gravity)
        } else {
            0.0
        };
        height_for_distance.max(rise.max(0.0) + clearance).min(self.gait.jump)
    }

    /// Returns why no jump can cover `offset`, if the formula alone shows that.
    pub fn out_of_range(self, offset: Vec2) -> Option<LinkFailure> {
        if offset.y > self.gait.jump - MIN_CLEARANCE {
            Some(LinkFailure::TooHigh)
        } else if offset.x.abs() + MIN_CLEARANCE > self.max_distance(offset.y) {
            Some(LinkFailure::TooFar)
        } else {
            None
        }
    }

    /// Proposes jumps straight up through a one-way platform that is `rise` meters above `takeoff`.
    pub fn propose_straight_up(self, takeoff: Vec2, rise: f32) -> [LinkTraversal; 2] {
        [PREFERRED_CLEARANCE, 2.0 * MIN_CLEARANCE].map(|clearance| {
            LinkTraversal::new(takeoff, 0.0, (rise + clearance).min(self.gait.jump))
        })
    }

    /// Proposes moves across a gap, best first: a drop if one would do, and then jumps, from low
    /// and safe to high and tight.
    pub fn propose_across(self, gap: &LedgeGap) -> Vec<LinkTraversal> {
        let &LedgeGap { source, edge, side, .. } = gap;
        let Gait { size, speed, .. } = self.gait;
        let half_width = size.x / 2.0;
        let source_end = source.point_near(source.end(side).x, LEDGE_MARGIN);
        let gap_width = ((edge.x - source_end.x) * side).max(0.0);
        let rise = edge.y - source.point_near(edge.x, 0.0).y;
        let safe_depth = half_width + PREFERRED_CLEARANCE;

        let mut proposals = Vec::new();
        let drop_time = self.fall_time(-rise);
        if speed * drop_time > gap_width + MIN_CLEARANCE {
            let distance = gap_width + safe_depth.min(gap.landing_room() / 2.0);
            let drop_speed = (distance / drop_time).min(speed);
            proposals.push(LinkTraversal::new(source_end, side * drop_speed, 0.0));
        }

        // This is a little less than the distance that the body covers while rising to its peak.
        let natural_distance = speed * self.fall_time(rise.max(0.0) + PREFERRED_CLEARANCE) * 0.8;
        let low_and_safe = JumpShape {
            takeoff_distance: natural_distance,
            takeoff_inset: half_width,
            landing_depth: safe_depth,
            clearance: Some(PREFERRED_CLEARANCE),
        };
        let high_and_safe = JumpShape { clearance: None, ..low_and_safe };
        let high_and_long = JumpShape {
            takeoff_distance: gap_width + speed / 4.0,
            takeoff_inset: half_width,
            landing_depth: speed / 4.0,
            clearance: None,
        };
        let low_and_tight = JumpShape {
            takeoff_distance: natural_distance / 3.0,
            takeoff_inset: half_width / 2.0,
            landing_depth: half_width,
            clearance: Some(0.15),
        };
        let high_and_tight =
            JumpShape { takeoff_inset: 2.0 * LEDGE_MARGIN, clearance: None, ..low_and_tight };

        for shape in [low_and_safe, high_and_safe, high_and_long, low_and_tight, high_and_tight] {
            if let Some(jump) = self.shaped_jump(gap, &shape)
                && !proposals.contains(&jump)
            {
                proposals.push(jump);
            }
        }
        proposals
    }

    /// Returns the jump of one shape across a gap, unless the target is out of range from its
    /// takeoff.
    fn shaped_jump(self, gap: &LedgeGap, shape: &JumpShape) -> Option<LinkTraversal> {
        let &LedgeGap { source, target, edge, side } = gap;
        let takeoff =
            source.point_near(edge.x - side * shape.takeoff_distance, shape.takeoff_inset);
        let landing_depth = shape.landing_depth.min(gap.landing_room() / 2.0);
        let landing = target.point_near(edge.x + side * landing_depth, 0.0);
        let to_edge = (edge.x - takeoff.x) * side;
        let to_landing = (landing.x - takeoff.x) * side;
        let rise = landing.y.max(edge.y) - takeoff.y;
        if to_edge < 0.0 || self.out_of_range(Vec2::new(to_edge, rise)).is_some() {
            return None;
        }

        let height = match shape.clearance {
            Some(clearance) => self.jump_height_for(to_landing, rise, clearance),
            None => self.gait.jump,
        };
        let air_time = self.air_time(height, rise);

        // The body should not reach the edge before it has risen above it, unless going that slowly
        // would leave it short.
        let time_to_rise =
            self.fall_time(height) - self.fall_time(height - rise.max(0.0)) + TRIAL_DT;
        let slow_speed = to_edge / time_to_rise;
        let max_speed =
            if slow_speed * air_time > to_edge + 0.15 { slow_speed } else { self.gait.speed };
        let speed = (to_landing / air_time).min(max_speed).min(self.gait.speed);
        Some(LinkTraversal::new(takeoff, side * speed, height))
    }
}
