//! Chooses where a walker flees to, and takes it there.
//!
//! The body compares its own routes with those of a threat that moves as it does. It makes for the end
//! of a ledge that it reaches first, and that the threat would take longest to reach. If every such
//! place is close to the threat, the body is cornered, and breaks out past the threat.

use glam::Vec2;

use super::{Support, Walker, WalkerStep, WalkerTick};
use crate::{
    api::Footing,
    mind::NavState,
    nav::platformer::{
        goal::WalkerGoal, ledges::LedgePoint, planner::Planner, route_table::AvoidedLinks,
    },
};

/// A body keeps to its refuge for this many seconds before it chooses again.
const SECONDS_BETWEEN_CHOICES: f64 = 0.4;
/// A body looks this many seconds ahead along its routes.
const HORIZON: f32 = 4.0;
/// A threat that is this many seconds from a place is as good as never getting there.
const SAFE_SECONDS: f32 = 8.0;
/// A body whose best refuge is within this many seconds of the threat is cornered.
const CORNERED_SECONDS: f32 = 0.8;
/// A body that breaks out jumps over the threat from this many seconds away.
const LEAP_SECONDS: f32 = 0.4;

impl Planner<'_> {
    /// Returns what a walker should do in this tick to get away from `threat`.
    pub(crate) fn escape(
        &mut self,
        tick: WalkerTick,
        state: &mut NavState,
        threat: WalkerGoal,
    ) -> WalkerStep {
        let mut walker = Walker::new(self, tick, state);
        let refuge = walker.refuge_from(threat);
        walker.follow(WalkerGoal::point(refuge));
        walker.leap_over(threat.position);
        walker.finish()
    }
}

impl Walker<'_, '_> {
    fn refuge_from(&mut self, threat: WalkerGoal) -> Vec2 {
        let is_busy = self.tick.body.footing == Footing::Air || self.state.traversal.is_some();
        if let Some((refuge, time)) = self.state.walker.refuge
            && (is_busy || self.tick.time - time < SECONDS_BETWEEN_CHOICES)
        {
            return refuge;
        }
        let refuge = self.choose_refuge(threat).unwrap_or(self.feet);
        self.state.walker.refuge = Some((refuge, self.tick.time));
        refuge
    }

    fn choose_refuge(&mut self, threat: WalkerGoal) -> Option<Vec2> {
        let map = self.planner.map;
        let gait = &self.ballistics.gait;
        let start = self.planner.start_point(self.feet).ok().filter(|_| gait.speed > 0.0)?;
        let mut own_routes = self.planner.private_table(start, self.planner.avoided.clone());
        own_routes.search_up_to(map, HORIZON);
        let threat_start =
            self.planner.destination(threat).ok().and_then(|place| place.ends.first().copied());
        let mut threat_routes =
            threat_start.map(|start| self.planner.private_table(start, AvoidedLinks::new()));

        // Each holds a score, the threat's seconds and a place.
        let mut best_safe: Option<(f32, f32, LedgePoint)> = None;
        let mut best_of_all = best_safe;
        for label in own_routes.labels() {
            let ledge = &map.ledges[label.point.ledge];
            for side in
                [-1.0, 1.0].into_iter().filter(|_| ledge.stop.is_none() && !ledge.is_in_portal)
            {
                let place =
                    map.ledges.point_on(label.point.ledge, ledge.end(side).x, gait.size.x / 2.0);
                let Some(own) = own_routes.known_route(map, place) else { continue };
                // On a long ledge, the two are compared where the body will be at the horizon.
                let reach = (HORIZON - label.cost) * gait.speed;
                let compared = map.ledges.point_on(
                    place.ledge,
                    place.at.x.clamp(label.point.at.x - reach, label.point.at.x + reach),
                    0.0,
                );
                let route = threat_routes
                    .as_mut()
                    .and_then(|routes| routes.route(map, compared, SAFE_SECONDS));
                let threat_seconds = route.map_or(SAFE_SECONDS, |route| route.cost);
                let own_seconds = own.cost.min(HORIZON);

                // Distance counts for a little too, against a threat that shoots or has no route at all.
                let score = threat_seconds
                    + 0.25 * compared.at.distance(threat.position) / gait.speed
                    - 0.1 * own_seconds;
                let candidate = Some((score, threat_seconds, place));
                if own_seconds < threat_seconds && best_safe.is_none_or(|(best, ..)| score > best) {
                    best_safe = candidate;
                }
                if best_of_all.is_none_or(|(best, ..)| score > best) {
                    best_of_all = candidate;
                }
            }
        }
        let safe = best_safe.filter(|(_, threat_seconds, _)| *threat_seconds > CORNERED_SECONDS);
        safe.or(best_of_all).map(|(_, _, place)| place.at)
    }

    /// Jumps over a threat that the body is about to run into.
    fn leap_over(&mut self, threat: Vec2) {
        let Some(drive) = self.step.drive.filter(|drive| drive.run != 0.0) else { return };
        let gait = self.ballistics.gait;
        let ahead = (threat.x - self.feet.x) * drive.run.signum();
        let is_in_the_way = (0.0..gait.speed * LEAP_SECONDS).contains(&ahead)
            && (threat.y - self.feet.y).abs() < gait.size.y;
        if is_in_the_way
            && self.state.traversal.is_none()
            && self.tick.body.footing == Footing::Ground
            && let Some(Support::Ledge(from)) = self.support()
        {
            self.hop(from.ledge, drive.run.signum(), 2.0 * ahead + 1.0);
        }
    }
}
