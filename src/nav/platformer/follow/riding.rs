//! Waits for a moving platform, rides it, and gets off.
//!
//! The link map has a ledge for each stop of a platform. A link onto such a ledge is taken when the
//! platform will be there as the body lands, and a link off it when the platform is there.

use std::sync::Arc;

use super::Walker;
use crate::{
    api::{LinkKind, LinkUnderWay},
    level::MovingPlatform,
    mind::LinkTraversal,
    movement::Drive,
    nav::{
        NoRoute,
        platformer::{
            ballistics::speed_to_stop_at,
            goal::{Finish, RouteEnd},
            map_link::MapLink,
            traversal::POSITION_TOLERANCE,
        },
    },
};

/// A platform is at its stop when it is within this many meters of that stop.
const STOP_TOLERANCE: f32 = 0.1;
/// A body plans to board within this share of a platform's rest.
const SHARE_OF_REST: f32 = 0.7;
/// A platform that comes from above must be down within this share of a jump, or the body passes under it.
const SHARE_OF_JUMP: f32 = 0.75;
/// A body may leave for a platform up to this many seconds after the best moment.
const BOARDING_WINDOW: f32 = 0.12;
/// A body waits for this many rounds of a platform, and this many seconds more, before it gives up.
const ROUNDS_TO_WAIT: f32 = 3.0;
const EXTRA_WAIT: f32 = 5.0;

impl Walker<'_, '_> {
    /// Returns whether the body may take `link` now, as far as the platform that it lands on goes.
    pub(super) fn is_platform_ready(&mut self, link: &MapLink) -> bool {
        let Some(attempt) = &mut self.state.walker.attempt else { return true };
        let Some((index, stop)) = attempt.boards else { return true };
        let Some(state) = self.planner.platforms.get(index) else { return false };
        let platform = &self.planner.terrain.level().moving_platforms[index];
        let to_stop = platform.path[stop] - state.at;
        let is_coming = to_stop.dot(state.velocity) > 0.0;
        let is_there = to_stop.length() <= STOP_TOLERANCE;
        attempt.saw_platform_come |= !is_there;
        attempt.platform_rest =
            if is_there { attempt.platform_rest + self.tick.elapsed } else { 0.0 };

        let needed = link.duration(self.ballistics.gait.speed);
        let is_on_foot = link.traversal.jump == 0.0 && link.kind == LinkKind::Walk;
        if is_there {
            let rest_left = match state.departs_in {
                Some(seconds) => seconds,
                None if attempt.platform_rest > platform.wait + 0.5 => f32::MAX,
                None if attempt.saw_platform_come => platform.wait - attempt.platform_rest,
                None => 0.0,
            };
            // A body that could never cross within the rest goes at its very start.
            let is_fresh = attempt.saw_platform_come && attempt.platform_rest <= BOARDING_WINDOW;
            return rest_left >= needed
                || (is_fresh && (is_on_foot || needed <= platform.wait + BOARDING_WINDOW));
        }

        // A jump that takes longer than the rest must start before the platform arrives.
        let mut lead = needed - platform.wait * SHARE_OF_REST;
        if state.velocity.y < 0.0 {
            lead = lead.min(needed * SHARE_OF_JUMP);
        }
        let seconds_to_stop = to_stop.length() / state.velocity.length();
        let window = BOARDING_WINDOW.max(self.tick.dt * 1.5);
        is_coming && !is_on_foot && (lead - window..=lead).contains(&seconds_to_stop)
    }

    /// Stands at the takeoff of `link`, and gives that link up if its platform never comes.
    pub(super) fn wait_for_platform(&mut self, link: &MapLink) {
        self.step.drive.get_or_insert_default();
        self.state.is_lining_up = true;
        self.state.walker.needs_every_tick = true;

        let ledges = &self.planner.map.ledges;
        let stops = [link.from, link.to].into_iter().filter_map(|end| ledges[end.ledge].stop);
        let platforms = &self.planner.terrain.level().moving_platforms;
        let period: f32 = stops.map(|stop| platforms[stop.platform].period()).sum();
        let Some(attempt) = &mut self.state.walker.attempt else { return };
        attempt.waited += self.tick.elapsed;
        if attempt.waited > period * ROUNDS_TO_WAIT + EXTRA_WAIT {
            self.give_up_waiting();
        }
    }

    /// Returns how many meters to the right of its stop the platform that the body is boarding will be,
    /// when the body lands.
    pub(super) fn landing_shift(&self, traversal: &LinkTraversal, rise: Option<f32>) -> f32 {
        let attempt = self.state.walker.attempt.filter(|attempt| attempt.is_taken);
        let Some((index, stop)) = attempt.and_then(|attempt| attempt.boards) else { return 0.0 };
        let platform = self.planner.terrain.level().moving_platforms.get(index);
        let stop = platform.and_then(|platform| platform.path.get(stop));
        let Some((stop, state)) = stop.zip(self.planner.platforms.get(index)) else { return 0.0 };

        let rise = rise.unwrap_or(traversal.progress.expected_rise);
        let seconds = self.ballistics.time_left(rise, traversal.landing.y - self.feet.y);
        let offset = state.at.x - stop.x;
        let later_offset = offset + state.velocity.x * seconds;
        let stops_on_the_way = offset * later_offset < 0.0;
        if stops_on_the_way { 0.0 } else { later_offset }
    }

    /// Takes this tick's step on the moving platform with this index, and returns whether the body is
    /// at its destination.
    pub(super) fn ride(
        &mut self,
        index: usize,
        destination: &RouteEnd,
        is_fallback: bool,
    ) -> Result<bool, NoRoute> {
        let state = self.planner.platforms[index];
        let MovingPlatform { width, wait, .. } =
            self.planner.terrain.level().moving_platforms[index];
        self.state.walker.needs_every_tick = true;
        if let Finish::Platform { index: goal_index, offset } = destination.finish
            && goal_index == index
        {
            let inset = (self.ballistics.gait.size.x / 4.0).min(width / 2.0);
            return Ok(self.stand_on_platform(state.at.x + offset.clamp(inset, width - inset)));
        }

        let link = self.link_off_platform(index, destination)?;
        let stop = self.planner.map.ledges[link.from.ledge].left;
        self.attempt(&link, is_fallback);
        let is_in_place = self.stand_on_platform(state.at.x + link.from.at.x - stop.x);
        let is_at_stop = state.at.distance(stop)
            <= STOP_TOLERANCE.max(state.velocity.length() * self.tick.dt * 0.75);
        // On foot, the body must be off the platform before that moves on, or else leave as it stops.
        let needed = if link.traversal.jump == 0.0 {
            link.duration(self.ballistics.gait.speed) / 2.0
        } else {
            0.0
        };
        let has_time =
            state.departs_in.is_none_or(|seconds| seconds >= needed.min(wait - BOARDING_WINDOW));
        if self.is_platform_ready(&link) && is_in_place && is_at_stop && has_time {
            self.take_off(&link);
        } else {
            self.step.link = Some(LinkUnderWay { kind: LinkKind::Ride, landing: link.from.at });
            self.wait_for_platform(&link);
        }
        Ok(false)
    }

    /// Returns the link by which to leave a moving platform, from whichever stop is best.
    fn link_off_platform(
        &mut self,
        index: usize,
        destination: &RouteEnd,
    ) -> Result<Arc<MapLink>, NoRoute> {
        let map = self.planner.map;
        let platform = &self.planner.terrain.level().moving_platforms[index];
        let at = self.planner.platforms[index].at;
        let mut best: Result<(f32, Arc<MapLink>), NoRoute> = Err(NoRoute::Unreachable(None));
        for ledge in self.stops_within_reach(index) {
            let plan = match self
                .planner
                .plan(self.planner.on_stop(ledge, platform.width / 2.0), destination)
            {
                Ok(plan) => plan,
                Err(reason) => {
                    best = best.or(Err(reason));
                    continue;
                }
            };
            let cost = plan.cost + map.ledges[ledge].left.distance(at) / platform.speed;
            if let Some(link) =
                self.planner.exit_link(&plan).filter(|link| link.kind != LinkKind::Ride)
                && !best.as_ref().is_ok_and(|(least, _)| *least <= cost)
            {
                best = Ok((cost, link));
            }
        }
        best.map(|(_, link)| link)
    }

    /// Returns the ledges of the stops that a body on a moving platform can ride to unharmed.
    fn stops_within_reach(&self, index: usize) -> Vec<usize> {
        let map = self.planner.map;
        let at = self.planner.platforms[index].at;
        let distance = |ledge: &usize| map.ledges[*ledge].left.distance(at);
        let stops = map.platform_stops[index].iter().copied();
        let mut reached = Vec::from_iter(stops.min_by(|a, b| distance(a).total_cmp(&distance(b))));
        let mut next = 0;
        while let Some(&ledge) = reached.get(next) {
            for link in map.outgoing(ledge) {
                if link.kind == LinkKind::Ride && !reached.contains(&link.to.ledge) {
                    reached.push(link.to.ledge);
                }
            }
            next += 1;
        }
        reached
    }

    /// Runs to `x` on a moving platform, and returns whether the body is there.
    fn stand_on_platform(&mut self, x: f32) -> bool {
        let gait = &self.ballistics.gait;
        let offset = x - self.feet.x;
        let is_there = offset.abs() <= POSITION_TOLERANCE;
        // The platform may be at its stop only for a moment, so the body keeps adjusting while it waits.
        let run = speed_to_stop_at(offset, gait.speed, gait.movement.acceleration, self.tick.dt);
        let keeps_still = is_there && gait.movement.acceleration.is_none();
        self.step.drive =
            Some(Drive { run: if keeps_still { 0.0 } else { run }, ..Drive::default() });
        is_there
    }
}
