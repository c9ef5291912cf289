//! Works out where a route to a goal ends: on a floor, on a ladder or on a moving platform.

use glam::Vec2;
use smallvec::SmallVec;

use super::{
    extent::Extent,
    generate::{ladder_floors, ladders_in},
    goal::{Finish, GoalBody, RouteEnd, WalkerGoal},
    ledges::{FLOOR_TOLERANCE, LedgePoint, floor_under},
    planner::Planner,
};
use crate::{
    api::{Body, Footing, PlatformState},
    movement::{Drive, Motion},
    space::{ColliderKind, Terrain},
};

/// The floor under a point in the air is looked for down to this many meters.
const MAX_FLOOR_DEPTH: f32 = 1000.0;
/// A body in mid-leap is followed to its landing in this many steps, of this many seconds each.
const LEAP_STEPS: u32 = 20;
const LEAP_DT: f32 = 0.1;
/// A route ends at least this many meters from the end of a ledge.
const GOAL_INSET: f32 = 0.02;

/// Returns the index of the moving platform that a body stands on, if any.
pub(crate) fn platform_under(
    terrain: &Terrain,
    platforms: &[PlatformState],
    body: &Body,
) -> Option<usize> {
    platform_at(terrain, platforms, body.position, body.size.x / 2.0)
}

/// Returns the index of a moving platform whose top is at `feet`, or whose end is within `overhang`
/// meters of there. The platform that is most squarely under the feet comes first.
pub(super) fn platform_at(
    terrain: &Terrain,
    platforms: &[PlatformState],
    feet: Vec2,
    overhang: f32,
) -> Option<usize> {
    let mut nearest: Option<(f32, usize)> = None;
    for (index, (state, shape)) in
        platforms.iter().zip(&terrain.level().moving_platforms).enumerate()
    {
        let offset = feet - state.at;
        let past_end = (-offset.x).max(offset.x - shape.width);
        // A game may move a rider one tick after its platform.
        let tolerance = FLOOR_TOLERANCE + state.velocity.y.abs() / 30.0;
        if offset.y.abs() <= tolerance && past_end < nearest.map_or(overhang, |(least, _)| least) {
            nearest = Some((past_end, index));
        }
    }
    nearest.map(|(_, index)| index)
}

/// Returns the box of the ladder that has `feet` in it, or within `margin` meters of it.
pub(super) fn ladder_at(terrain: &Terrain, feet: Vec2, margin: f32) -> Option<Extent> {
    let here = Extent::between(feet, feet);
    let ladders = ladders_in(terrain, here.grown(Vec2::splat(margin)));
    ladders.into_iter().min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)))
}

impl Planner<'_> {
    /// Returns the destination of a goal that is on a moving platform, or that is jumping over one.
    pub(super) fn destination_on_platform(&self, goal: WalkerGoal) -> Option<RouteEnd> {
        if self.platforms.is_empty() || self.map.ledges.under_feet(goal.position).is_some() {
            return None;
        }
        let overhang = goal.body.map_or(0.0, |body| body.size.x / 2.0);
        let floor = floor_under(self.terrain, goal.position, MAX_FLOOR_DEPTH)
            .map_or(f32::MIN, |floor| floor.y);
        let lowest = floor.max(goal.position.y - self.map.ballistics.gait.jump);
        let index = self.platforms.iter().find_map(|state| {
            let is_below = (lowest..goal.position.y + FLOOR_TOLERANCE).contains(&state.at.y);
            platform_at(self.terrain, self.platforms, goal.position.with_y(state.at.y), overhang)
                .filter(|_| is_below)
        })?;

        let offset = goal.position.x - self.platforms[index].at.x;
        let ends = self.map.platform_stops[index]
            .iter()
            .map(|ledge| self.on_stop(*ledge, offset))
            .collect();
        Some(RouteEnd { ends, finish: Finish::Platform { index, offset } })
    }

    /// Returns the point `offset` meters from the left end of the ledge of a platform's stop.
    pub(super) fn on_stop(&self, ledge: usize, offset: f32) -> LedgePoint {
        self.map.ledges.point_on(ledge, self.map.ledges[ledge].left.x + offset, 0.0)
    }

    /// For feet that are on a moving platform, returns the same spot at the platform's nearest stop.
    pub(super) fn nearest_stop(&self, feet: Vec2) -> Option<LedgePoint> {
        let index =
            platform_at(self.terrain, self.platforms, feet, self.map.ballistics.gait.size.x / 2.0)?;
        let offset = feet.x - self.platforms[index].at.x;
        let stops = self.map.platform_stops[index].iter().map(|ledge| self.on_stop(*ledge, offset));
        stops.min_by(|a, b| a.at.distance(feet).total_cmp(&b.at.distance(feet)))
    }

    /// Returns the destination of a goal that is on no moving platform, or `None` if there is nowhere
    /// to stand near it.
    pub(super) fn find_destination(&self, goal: WalkerGoal) -> Option<RouteEnd> {
        let ledges = &self.map.ledges;
        let is_on_ladder = goal.body.is_some_and(|body| body.footing == Footing::Ladder);
        let leaper =
            goal.body.filter(|body| body.footing == Footing::Air && body.velocity != Vec2::ZERO);
        if let Some(landing) = leaper.and_then(|body| self.landing_of(goal.position, body)) {
            return Some(RouteEnd::on_floor(ledges.point_on(
                landing.ledge,
                goal.position.x,
                GOAL_INSET,
            )));
        }

        if leaper.is_none()
            && (is_on_ladder || ledges.under_feet(goal.position).is_none())
            && let Some(ladder) =
                ladder_at(self.terrain, goal.position, if is_on_ladder { 0.5 } else { 0.0 })
        {
            let at = Vec2::new(
                ladder.min.x.midpoint(ladder.max.x),
                goal.position.y.clamp(ladder.min.y, ladder.max.y),
            );
            let ends = self.floors_of(ladder, at.y);
            if !ends.is_empty()
                && ends.iter().all(|end: &LedgePoint| end.at.distance(at) > FLOOR_TOLERANCE)
            {
                return Some(RouteEnd { ends, finish: Finish::Ladder { ladder, at } });
            }
        }
        let point = self.locate(goal.position)?;
        let mut destination = RouteEnd::on_floor(point);
        destination.ends.extend(ledges.twin_of(point));
        Some(destination)
    }

    /// Returns the floors of a ladder that no wall or hazard cuts off from the height `y` on it.
    pub(super) fn floors_of(&self, ladder: Extent, y: f32) -> SmallVec<[LedgePoint; 2]> {
        let gait = &self.map.ballistics.gait;
        let middle_at =
            |y: f32| Vec2::new(ladder.min.x.midpoint(ladder.max.x), y + gait.size.y / 2.0);
        let is_in_the_way = ColliderKind::is_solid_or_hazard;
        let is_open = |floor: &LedgePoint| {
            self.terrain.is_clear(Vec2::ZERO, middle_at(floor.at.y), middle_at(y), is_in_the_way)
        };
        ladder_floors(&self.map.ledges, ladder, gait.jump).into_iter().filter(is_open).collect()
    }

    /// Returns where a body in mid-leap lands if it keeps its speed.
    fn landing_of(&self, feet: Vec2, body: GoalBody) -> Option<LedgePoint> {
        let mut motion =
            Motion { velocity: body.velocity, ..Motion::at_rest(body.size, feet, Footing::Air) };
        motion.movement.fall_gravity = body.fall_gravity;
        let drive = Drive { run: body.velocity.x, ..Drive::default() };
        for _ in 0..LEAP_STEPS {
            if self.terrain.walk(&mut motion, drive, LEAP_DT).hazard {
                return None;
            }
            if motion.footing == Footing::Ground {
                return self.map.ledges.near_floor(motion.position);
            }
        }
        None
    }

    /// Returns where to stand to be at `point`, or under it.
    pub(super) fn locate(&self, point: Vec2) -> Option<LedgePoint> {
        let ledges = &self.map.ledges;
        if let Some(standing) = ledges.under_feet(point)
            && !ledges[standing.ledge].is_in_portal
        {
            return Some(ledges.point_on(standing.ledge, point.x, GOAL_INSET));
        }
        if let Some(below) = ledges.below(self.terrain, point, MAX_FLOOR_DEPTH) {
            return Some(below);
        }
        // A target that is jumping over a pit or a hazard is sought at the edge.
        if is_over_pit_or_hazard(self.terrain, point) { ledges.within_a_jump(point) } else { None }
    }
}

fn is_over_pit_or_hazard(terrain: &Terrain, point: Vec2) -> bool {
    let Some(floor) = floor_under(terrain, point, MAX_FLOOR_DEPTH) else { return true };
    let nearby = terrain.colliders_near(Vec2::ONE, floor, floor);
    nearby.iter().any(|collider| collider.kind == ColliderKind::Hazard)
}
