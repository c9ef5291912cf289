//! Climbs to a goal that is on a ladder, and gets a body off a ladder that it finds itself on.

use glam::Vec2;

use super::Walker;
use crate::{
    api::{Footing, LinkKind, LinkUnderWay},
    mind::LinkTraversal,
    movement::Drive,
    nav::{
        NoRoute,
        platformer::{
            ballistics::speed_to_stop_at,
            destination::ladder_at,
            extent::Extent,
            goal::{Finish, RouteEnd},
            ledges::LedgePoint,
            traversal::POSITION_TOLERANCE,
        },
    },
};

/// A body is on a ladder whose box is within this many meters of its feet.
const LADDER_REACH: f32 = 0.5;

impl Walker<'_, '_> {
    /// Climbs toward a goal that is on the same ladder as the body, and returns whether the body is
    /// there. Returns `None` if the two are not on one ladder.
    pub(super) fn climb_to_goal(&mut self, destination: &RouteEnd) -> Option<bool> {
        let Finish::Ladder { ladder, at } = destination.finish else { return None };
        let is_on_ladder = self.tick.body.footing == Footing::Ladder
            && ladder_at(self.planner.terrain, self.feet, LADDER_REACH) == Some(ladder);
        if !is_on_ladder {
            return None;
        }

        let offset = at - self.feet;
        let has_arrived = offset.y.abs() < POSITION_TOLERANCE;
        if !has_arrived {
            let climb_speed = self.ballistics.gait.climb_speed();
            let [run, climb] = offset
                .to_array()
                .map(|meters| speed_to_stop_at(meters, climb_speed, None, self.tick.dt));
            self.step.drive = Some(Drive { run, climb, ..Drive::default() });
            self.state.walker.needs_every_tick = true;
            self.step.link = Some(LinkUnderWay { kind: LinkKind::Ladder, landing: at });
        }
        Some(has_arrived)
    }

    /// Climbs to the floor of the body's ladder from which the destination is reached soonest.
    pub(super) fn leave_ladder(&mut self, destination: &RouteEnd) -> Result<bool, NoRoute> {
        let gait = self.ballistics.gait;
        let Some(ladder) = ladder_at(self.planner.terrain, self.feet, LADDER_REACH) else {
            // The level does not know this ladder, so the body gets down from it.
            self.step.drive = Some(Drive { climb: -gait.climb_speed(), ..Drive::default() });
            return Ok(false);
        };

        let mut best: Result<(f32, LedgePoint), NoRoute> = Err(NoRoute::NoFloorBelow);
        for floor in self.planner.floors_of(ladder, self.feet.y) {
            let climb_seconds = (floor.at.y - self.feet.y).abs() / gait.climb_speed();
            match self.planner.plan(floor, destination).map(|plan| plan.cost + climb_seconds) {
                Ok(cost) if !best.is_ok_and(|(least, _)| least <= cost) => best = Ok((cost, floor)),
                Err(reason) if best.is_err() => best = Err(reason),
                _ => {}
            }
        }
        self.start_climb([self.feet, best?.1.at], ladder);
        Ok(false)
    }

    /// Starts a climb that is no link of the map, between two points on or beside a ladder.
    pub(super) fn start_climb(&mut self, points: [Vec2; 2], ladder: Extent) {
        let column = ladder.min.x.midpoint(ladder.max.x);
        self.state.walker.attempt = None;
        self.start(LinkTraversal::climbing(points, column, ladder.min.y, &self.ballistics));
    }
}
