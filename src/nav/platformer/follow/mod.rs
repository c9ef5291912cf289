//! Turns a route into the controls for one tick.
//!
//! A body stores no route. On every tick that it stands, it plans again from where it is, which costs
//! only a few table lookups. So knockback, a new goal and a changed level need no special care.
//!
//! On each tick, the first of these that applies decides:
//! 1. A body that is partway along a link finishes that link, in `links`.
//! 2. A body in the air waits to land.
//! 3. A body on a ladder climbs, in `ladders`, and one on a moving platform rides, in `riding`.
//! 4. A body whose route stays on its ledge runs to the goal.
//! 5. Otherwise, the body makes for the takeoff of its next link, and starts that link there.
//!
//! With no route, the goal is replaced by the nearest place that the body can reach. `watching` compares
//! what the body does with what was asked of it, and `setbacks` deals with the links that fail. `escape`
//! chooses a goal for a body that flees.

mod escape;
mod ladders;
mod links;
mod riding;
mod setbacks;
mod watching;

use std::sync::Arc;

use glam::Vec2;

use super::{
    ballistics::Ballistics,
    destination::platform_at,
    gait::Gait,
    goal::{Finish, RouteEnd, WalkerGoal},
    ledges::{LEDGE_MARGIN, Ledge, LedgePoint},
    planner::{Planner, RoutePlan},
    takeoff::Approach,
    traversal::POSITION_TOLERANCE,
};
use crate::{
    api::{Body, Footing, LinkUnderWay},
    diagnostic::Problem,
    mind::{Lap, NavState},
    movement::Drive,
    nav::NoRoute,
    space::ColliderKind,
};

/// A body that is within this many meters of its goal has arrived.
const ARRIVAL_TOLERANCE: f32 = 0.05;

/// One tick of one walker.
#[derive(Clone, Copy)]
pub(crate) struct WalkerTick<'a> {
    pub body: &'a Body,
    /// The time on the mind's clock.
    pub time: f64,
    /// The seconds of this tick.
    pub dt: f32,
    /// The seconds for which the controls will hold, unless the walker asks to think on every tick.
    pub period: f32,
    /// The seconds since the mind last thought.
    pub elapsed: f32,
}

/// What a walker does in one tick.
pub(crate) struct WalkerStep {
    /// The controls, or `None` if the body asks for nothing.
    pub drive: Option<Drive>,
    /// Whether the body has arrived, or else why it has no route.
    pub has_arrived: Result<bool, NoRoute>,
    pub link: Option<LinkUnderWay>,
    /// The game's action to start, which is to take the body to the link's landing.
    pub action: Option<Arc<str>>,
    /// What to tell the designer, if a link has just failed.
    pub note: Option<Problem>,
}

struct Walker<'a, 'map> {
    planner: &'a mut Planner<'map>,
    state: &'a mut NavState,
    tick: WalkerTick<'a>,
    /// How the body moves: as it declares, or worse where it has been seen to.
    ballistics: Ballistics,
    /// The body's position, less the height above the floor at which the game puts its feet.
    feet: Vec2,
    /// The body's velocity, or what it last asked for if the game reports none.
    velocity: Vec2,
    was_lining_up: bool,
    step: WalkerStep,
}

/// What a body that is not in the air is on.
#[derive(Clone, Copy)]
enum Support {
    Ledge(LedgePoint),
    /// The moving platform with this index.
    Platform(usize),
    Ladder,
}

impl Planner<'_> {
    /// Returns what a walker should do in this tick to get to `goal`. Once the body has taken off, it
    /// finishes that link, whatever the goal has become.
    pub(crate) fn follow(
        &mut self,
        tick: WalkerTick,
        state: &mut NavState,
        goal: WalkerGoal,
    ) -> WalkerStep {
        let mut walker = Walker::new(self, tick, state);
        walker.follow(goal);
        walker.finish()
    }
}

impl<'a, 'map> Walker<'a, 'map> {
    fn new(planner: &'a mut Planner<'map>, tick: WalkerTick<'a>, state: &'a mut NavState) -> Self {
        let gait = Gait::from(tick.body).sanitized();
        let mut walker = Self {
            ballistics: Ballistics { gait, gravity: planner.map.ballistics.gravity },
            feet: tick.body.position,
            velocity: tick.body.velocity,
            was_lining_up: std::mem::take(&mut state.is_lining_up),
            step: WalkerStep {
                drive: None,
                has_arrived: Ok(false),
                link: None,
                action: None,
                note: None,
            },
            planner,
            state,
            tick,
        };
        walker.state.walker.needs_every_tick = false;
        walker.watch();
        walker.recall_setbacks();
        walker
    }

    fn finish(mut self) -> WalkerStep {
        self.remember_step();
        self.step
    }

    fn follow(&mut self, goal: WalkerGoal) {
        self.watch_goal(goal.position);
        let destination = self.planner.destination(goal);
        if self.continue_link(destination.as_ref().ok()) || self.tick.body.footing == Footing::Air {
            self.report_in_flight(destination);
            return;
        }
        let Some(support) = self.support() else {
            self.step.has_arrived = Err(NoRoute::NoFloorBelow);
            return;
        };
        self.judge_attempt(support, destination.as_ref().ok());

        let result =
            destination.clone().and_then(|destination| self.head_for(support, &destination, false));
        self.step.has_arrived = result;
        if result == Ok(true) {
            self.state.walker.lap = Lap::default();
        }
        if result.is_err() {
            let wanted =
                destination.ok().and_then(|destination| Some(destination.ends.first()?.at));
            self.head_for_nearest(support, wanted.unwrap_or(goal.position));
        } else if !self.is_beside(goal) {
            self.check_for_stall(support);
            return;
        }
        self.forget_stall();
    }

    /// Returns whether the body touches the body that is its goal, which may be what holds it back.
    fn is_beside(&self, goal: WalkerGoal) -> bool {
        goal.body.is_some_and(|other| {
            let reach = (other.size + self.ballistics.gait.size) / 2.0 + 0.2;
            (goal.position - self.feet).abs().cmplt(reach).all()
        })
    }

    /// Gives the status of a body that is in the air or partway along a link.
    fn report_in_flight(&mut self, destination: Result<RouteEnd, NoRoute>) {
        self.step.drive.get_or_insert_default();
        if self.is_below_level() {
            self.note_fall_out_of_level();
            self.step.has_arrived = Err(NoRoute::NoFloorBelow);
        } else if self.is_stuck() {
            self.step.has_arrived = Err(NoRoute::Stuck);
        } else if let Some(attempt) =
            self.state.walker.attempt.filter(|attempt| attempt.is_fallback)
        {
            let from = self.planner.start_point(attempt.landing);
            let plan = from.and_then(|from| self.planner.plan(from, &destination?));
            self.step.has_arrived = plan.map(|_| false);
        }
    }

    fn is_below_level(&self) -> bool {
        let terrain = self.planner.terrain;
        let is_overhead = |point: &Vec2| point.y > self.feet.y + 1.0;
        let mut stops = terrain.level().moving_platforms.iter().flat_map(|platform| &platform.path);
        terrain.bounds().is_some_and(|(min, _)| is_overhead(&min)) && stops.all(is_overhead)
    }

    /// Returns whether a jump of full height, from the body to `landing`, could come near a hazard.
    fn could_jump_into_hazard(&self, landing: Vec2) -> bool {
        let gait = &self.ballistics.gait;
        let lowest = self.feet.min(landing).with_y(self.feet.y.max(landing.y) + 0.1);
        let highest = self.feet.max(landing).with_y(lowest.y.max(self.feet.y + gait.jump));
        let nearby = self.planner.terrain.colliders_near(gait.size, lowest, highest);
        nearby.iter().any(|collider| collider.kind == ColliderKind::Hazard)
    }

    /// Returns what the body is on. A body on something that the level does not know, such as a crate,
    /// counts as being on the floor under that thing.
    fn support(&mut self) -> Option<Support> {
        let Planner { terrain, map, platforms, .. } = *self.planner;
        let body = self.tick.body;
        let standing = map.ledges.under_feet(body.position);
        if body.footing == Footing::Ladder && standing.is_none() {
            return Some(Support::Ladder);
        }
        // A body that has a foot on each is on the platform only if its middle is over it.
        let overhang =
            if standing.is_some() { 0.0 } else { body.size.x / 2.0 + POSITION_TOLERANCE };
        if let Some(index) = platform_at(terrain, platforms, body.position, overhang) {
            return Some(Support::Platform(index));
        }

        if let Some(point) = standing {
            let ledge = &map.ledges[point.ledge];
            if ledge.left.y == ledge.right.y && body.footing == Footing::Ground {
                self.state.walker.foot_offset = body.position.y - point.at.y;
                self.feet.y = point.at.y;
            }
            return Some(Support::Ledge(point));
        }
        let close_below = map.ledges.below(terrain, self.feet, self.ballistics.gait.jump + 1.0);
        let point = close_below
            .or_else(|| map.ledges.level_with(self.feet))
            .or_else(|| self.planner.locate(self.feet));
        point.map(Support::Ledge)
    }

    /// Takes this tick's step toward a destination, and returns whether the body is there.
    /// `is_fallback` says that the destination only stands in for a goal that has no route.
    fn head_for(
        &mut self,
        support: Support,
        destination: &RouteEnd,
        is_fallback: bool,
    ) -> Result<bool, NoRoute> {
        if let Some(has_arrived) = self.climb_to_goal(destination) {
            return Ok(has_arrived);
        }
        match support {
            Support::Ladder => self.leave_ladder(destination),
            Support::Platform(index) => self.ride(index, destination, is_fallback),
            Support::Ledge(from) => {
                let plan = self.planner.plan(from, destination)?;
                Ok(self.walk(from, &plan, destination, is_fallback))
            }
        }
    }

    fn head_for_nearest(&mut self, support: Support, goal: Vec2) {
        let from = match support {
            Support::Ledge(point) => Ok(point),
            _ => self.planner.start_point(self.feet),
        };
        if let Some(nearest) = from.ok().and_then(|from| self.planner.nearest_reachable(from, goal))
        {
            // The status is already known, whatever comes of this.
            _ = self.head_for(support, &RouteEnd::on_floor(nearest), true);
        }
    }

    /// Takes this tick's step along the ledge of `from`, and returns whether the body has arrived.
    fn walk(
        &mut self,
        from: LedgePoint,
        plan: &RoutePlan,
        destination: &RouteEnd,
        is_fallback: bool,
    ) -> bool {
        if let Some(link) = self.planner.exit_link(plan) {
            let link = self.link_of_run_up(from).unwrap_or(link);
            self.approach_link(&link, is_fallback);
            return false;
        }
        let is_there = self.walk_to(from.ledge, plan.end.at.x);
        match destination.finish {
            Finish::Ladder { ladder, at } if is_there => {
                self.start_climb([plan.end.at, at], ladder);
                false
            }
            Finish::Floor => is_there,
            _ => false,
        }
    }

    /// Runs to `x` on a ledge, and returns whether the body is there. It then asks for nothing.
    fn walk_to(&mut self, ledge: usize, x: f32) -> bool {
        let ledge = &self.planner.map.ledges[ledge];
        // A body that cannot stop exactly keeps a little way from a drop.
        let is_exact = !self.ballistics.gait.movement.has_inertia();
        let inset = if is_exact || ledge.is_safe_to_overrun(x - ledge.middle().x) {
            LEDGE_MARGIN
        } else {
            0.15
        };
        let x = ledge.point_near(x, inset).x;
        let approach = self.approach(ledge);
        let distance = (x - self.feet.x).abs();
        let is_close = distance <= approach.tolerance();
        let is_there = (distance < ARRIVAL_TOLERANCE || (is_close && self.was_lining_up))
            && approach.can_stop_here();
        let run = approach.run_to(if is_close && !is_exact { self.feet.x } else { x });

        self.state.is_lining_up = is_close;
        if !is_there {
            self.run(run, distance);
        }
        is_there
    }

    fn approach<'b>(&'b self, ledge: &'b Ledge) -> Approach<'b> {
        Approach {
            ballistics: &self.ballistics,
            ledge,
            x: self.feet.x,
            speed: self.velocity.x,
            was_lining_up: self.was_lining_up,
            dt: self.tick.dt,
        }
    }

    /// Runs at `speed` to the right, toward a place that is `distance` meters away.
    fn run(&mut self, speed: f32, distance: f32) {
        self.step.drive = Some(Drive { run: speed, ..Drive::default() });
        // The body cannot brake for that place between two thoughts.
        let speed = self.ballistics.gait.speed;
        let meters_to_react = speed * self.tick.period * 1.5 + self.ballistics.run_up_for(speed);
        self.state.walker.needs_every_tick |= distance < meters_to_react + 0.5;
    }
}
