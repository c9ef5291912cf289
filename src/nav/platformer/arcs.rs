//! The jump formula: which arcs are worth a trial flight.

use glam::Vec2;

use super::{
    ledges::{BRINK, Ledge},
    link_trial::TRIAL_DT,
};
use crate::{
    mind::LinkTraversal,
    nav::{Gait, LinkFailure},
};

/// Meters by which a jump must top its landing, and by which it would rather.
const LEAST_CLEARANCE: f32 = 0.05;
const CLEARANCE: f32 = 0.5;

/// One body, in one gravity.
#[derive(Clone, Copy)]
pub(in crate::nav) struct Ballistics {
    pub gait: Gait,
    pub gravity: f32,
}

/// One way to try a jump.
struct Style {
    /// Meters from the takeoff to the target's edge, as far as the ledge allows.
    run_up: f32,
    /// Meters that the takeoff keeps from its own ledge's ends.
    inset: f32,
    /// Meters past the target's edge to land.
    depth: f32,
    /// Meters to top the target by, or `None` for the body's whole jump.
    clearance: Option<f32>,
}

impl Ballistics {
    fn fall_time(self, meters: f32) -> f32 {
        (2.0 * meters.max(0.0) / self.gravity).sqrt()
    }

    /// Seconds from a jump of `height` to coming down `rise` meters above the takeoff.
    pub fn air_time(self, height: f32, rise: f32) -> f32 {
        self.fall_time(height) + self.fall_time(height - rise)
    }

    /// Meters that its longest jump covers, to a landing `rise` meters up.
    pub fn range(self, rise: f32) -> f32 {
        self.gait.speed * self.air_time(self.gait.jump, rise)
    }

    /// The lowest jump that covers `across` meters and tops a `rise` by `clearance`, or else the
    /// highest that it has.
    pub fn height_for(self, across: f32, rise: f32, clearance: f32) -> f32 {
        let time = (across / self.gait.speed).max(TRIAL_DT);
        let launch = rise / time + self.gravity * time / 2.0;
        let is_falling = launch > 0.0 && launch < self.gravity * time;
        let for_distance = if is_falling { launch * launch / (2.0 * self.gravity) } else { 0.0 };
        for_distance.max(rise.max(0.0) + clearance).min(self.gait.jump)
    }

    /// What rules out a jump of `offset` before any flight.
    pub fn rules_out(self, offset: Vec2) -> Option<LinkFailure> {
        if offset.y > self.gait.jump - LEAST_CLEARANCE {
            return Some(LinkFailure::TooHigh);
        }
        (offset.x.abs() + LEAST_CLEARANCE > self.range(offset.y)).then_some(LinkFailure::TooFar)
    }

    /// Straight up through a one-way platform that is `rise` meters above `takeoff`.
    pub fn straight_up(self, takeoff: Vec2, rise: f32) -> impl Iterator<Item = LinkTraversal> {
        let heights =
            [CLEARANCE, 2.0 * LEAST_CLEARANCE].map(|over| (rise + over).min(self.gait.jump));
        heights.into_iter().map(move |height| LinkTraversal::new(takeoff, 0.0, height))
    }

    /// The hops from `from` toward one `side` that may land on `onto` past `edge`, best first: a
    /// drop if one would do, then jumps from low and safe to high and tight.
    pub fn toward(self, from: &Ledge, onto: &Ledge, edge: Vec2, side: f32) -> Vec<LinkTraversal> {
        let Gait { size, speed, jump, .. } = self.gait;
        let (half, brink) = (size.x / 2.0, from.at(from.end(side).x, BRINK));
        let rise = edge.y - from.at(edge.x, 0.0).y;
        let (gap, room) =
            (((edge.x - brink.x) * side).max(0.0), (onto.end(side).x - edge.x) * side);
        let mut hops = Vec::new();
        let fall = self.fall_time(-rise);
        if speed * fall > gap + LEAST_CLEARANCE {
            let across = gap + (half + CLEARANCE).min(room / 2.0);
            hops.push(LinkTraversal::new(brink, side * (across / fall).min(speed), 0.0));
        }
        let natural = speed * self.fall_time(rise.max(0.0) + CLEARANCE) * 0.8;
        for style in [
            Style {
                run_up: natural,
                inset: half,
                depth: half + CLEARANCE,
                clearance: Some(CLEARANCE),
            },
            Style { run_up: natural, inset: half, depth: half + CLEARANCE, clearance: None },
            Style { run_up: gap + speed / 4.0, inset: half, depth: speed / 4.0, clearance: None },
            Style { run_up: natural / 3.0, inset: half / 2.0, depth: half, clearance: Some(0.15) },
            Style { run_up: natural / 3.0, inset: 2.0 * BRINK, depth: half, clearance: None },
        ] {
            let takeoff = from.at(edge.x - side * style.run_up, style.inset);
            let run_up = (edge.x - takeoff.x) * side;
            let landing = onto.at(edge.x + side * style.depth.min(room / 2.0), 0.0);
            let (across, rise) =
                ((landing.x - takeoff.x) * side, landing.y.max(edge.y) - takeoff.y);
            if run_up < 0.0 || self.rules_out(Vec2::new(run_up, rise)).is_some() {
                continue;
            }
            let height = style.clearance.map_or(jump, |over| self.height_for(across, rise, over));
            let time = self.air_time(height, rise);
            // It should not reach the edge before it has risen above it, unless that leaves it short.
            let risen = self.fall_time(height) - self.fall_time(height - rise.max(0.0)) + TRIAL_DT;
            let unhurried = Some(run_up / risen).filter(|slow| slow * time > run_up + 0.15);
            let traversal = LinkTraversal::new(
                takeoff,
                side * (across / time).min(unhurried.unwrap_or(speed)).min(speed),
                height,
            );
            hops.extend((!hops.contains(&traversal)).then_some(traversal));
        }
        hops
    }
}
