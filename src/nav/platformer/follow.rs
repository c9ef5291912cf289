//! Turns a route into the controls for one tick.
//!
//! A body stores no route. On every tick that it stands, it plans again from where it is, which
//! costs only a few table lookups. So knockback, a new goal and a changed level need no special
//! care.
//!
//! On each tick, the first of these that applies decides:
//! 1. A body that is partway along a link finishes that link.
//! 2. A body in the air waits to land, and a body on a ladder climbs down.
//! 3. A body that stands on no ledge runs to the nearest one.
//! 4. A body whose route stays on its ledge runs to the goal.
//! 5. Otherwise, the body runs to the takeoff of its next link, and starts that link once it is
//!    there.

use glam::Vec2;

use super::router::PlatformRouter;
use crate::{
    api::{Body, Footing},
    mind::{LinkTraversal, NavState},
    movement::Drive,
    nav::NoRoute,
    space::{SKIN, Terrain},
};

/// A body that is within this many meters of its goal has arrived. The same distance from a takeoff
/// is close enough for a body that cannot stop exactly on it.
const ARRIVAL_TOLERANCE: f32 = 0.05;

/// What a body that follows a route does in this tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FollowProgress {
    Moving(Drive),
    Arrived,
}

impl PlatformRouter {
    /// Returns what `body` should do for the next `dt` seconds to get to `goal`. Once the body has
    /// taken off, it finishes that link, whatever the goal has become.
    pub(crate) fn follow(
        &mut self,
        terrain: &Terrain,
        body: &Body,
        nav_state: &mut NavState,
        goal: Vec2,
        dt: f32,
    ) -> Result<FollowProgress, NoRoute> {
        let feet = body.position;
        let was_lining_up = std::mem::take(&mut nav_state.is_lining_up);
        if let Some(traversal) = &mut nav_state.traversal
            && let Some(drive) = traversal.drive(feet, body.footing, dt)
        {
            return Ok(FollowProgress::Moving(drive));
        }
        nav_state.traversal = None;

        let gait = self.graph.gait;
        if body.footing != Footing::Ground {
            let climb = if body.footing == Footing::Ladder { -gait.climb_speed() } else { 0.0 };
            return Ok(FollowProgress::Moving(Drive { climb, ..Drive::default() }));
        }

        let run_to = |x: f32| {
            FollowProgress::Moving(Drive {
                run: gait.run_speed_for(x - feet.x, dt),
                ..Drive::default()
            })
        };
        let Some(from) = self.graph.ledges.under_feet(feet) else {
            let nearest = self.graph.ledges.level_with(feet).ok_or(NoRoute::NoFloorBelow)?;
            return Ok(run_to(nearest.at.x));
        };

        let to = self.goal_point(terrain, goal)?;
        let Some(exit_link) = self.plan(from, to)?.exit_link else {
            let has_arrived = (to.at.x - feet.x).abs() < ARRIVAL_TOLERANCE;
            return Ok(if has_arrived { FollowProgress::Arrived } else { run_to(to.at.x) });
        };

        // A body that is near the takeoff gets one tick to step exactly onto it. After that, near
        // is enough.
        let link = &self.graph.links()[exit_link];
        let distance = (link.takeoff.x - feet.x).abs();
        let tolerance = if was_lining_up { ARRIVAL_TOLERANCE } else { SKIN };
        if distance > tolerance {
            nav_state.is_lining_up = distance <= ARRIVAL_TOLERANCE;
            return Ok(run_to(link.takeoff.x));
        }

        let traversal = nav_state.traversal.insert(LinkTraversal::for_link(link, feet));
        Ok(FollowProgress::Moving(traversal.drive(feet, body.footing, dt).unwrap_or_default()))
    }
}
