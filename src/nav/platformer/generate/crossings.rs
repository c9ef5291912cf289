//! Finds the links from one ledge onto another: across the gap between them, around the end of one,
//! or straight through a one-way platform.
//!
//! Bodies of all speeds share these links. So each way across is kept in a few forms, from a quick
//! one down to the slowest that works, and a body takes the quickest that it is fast enough for.

use glam::Vec2;

use super::{
    builder::{LinkBuilder, LinkEnds, Proposal},
    shapes::{
        FlightShape, LOW_OPENING, LedgeGap, MIN_CLEARANCE, PREFERRED_CLEARANCE, TAKEOFF_INSET,
    },
};
use crate::{
    api::{Footing, LinkKind},
    mind::LinkTraversal,
    movement::Motion,
    nav::{
        LinkFailure,
        platformer::{
            extent::Extent,
            ledges::{LEDGE_MARGIN, Ledge},
            map_link::{MapLink, rank_alternatives},
            speeds,
        },
    },
    space::ColliderKind,
};

/// A body walks on and off a moving platform that rests for at least this many seconds. It hops on
/// and off any other, which needs no stop.
const MIN_WAIT_TO_WALK: f32 = 0.5;
/// A way across that works at this speed, in meters a second, is not tried with further abilities.
const EASY_SPEED: f32 = 2.0;

impl LinkBuilder<'_> {
    /// Adds the links onto the ledge `onto` from `source`, which is a part of the ledge `from`.
    pub fn add_crossings(&mut self, from: usize, source: &Ledge, onto: usize) {
        let ledges = self.site.ledges;
        let target = &ledges[onto];
        let platforms = [source.stop, target.stop].map(|stop| Some(stop?.platform));
        if platforms[0].is_some() && platforms[0] == platforms[1] {
            return;
        }
        self.include_platform(source);
        self.include_platform(target);

        let ends = LinkEnds { from, source, onto };
        let waits = platforms
            .into_iter()
            .flatten()
            .map(|index| self.site.terrain.level().moving_platforms[index].wait);
        let least_wait = waits.reduce(f32::min);
        for side in [-1.0, 1.0] {
            let first = self.links.len();
            if least_wait.is_some_and(|wait| wait >= MIN_WAIT_TO_WALK)
                && self.add_step_across(ends, side)
            {
                continue;
            }
            self.add_ways_across(ends, side);
            rank_alternatives(&mut self.links[first..]);
            if self.links.len() > first && least_wait.is_none() {
                self.add_standing_jump(ends, side, first);
            }
            if least_wait.is_some() && self.links.len() == first {
                self.add_step_across(ends, side);
            }
        }
        self.add_links_through_platform(ends);

        // On average, a body waits for half a round of the platform that it boards.
        if let Some(stop) = target.stop {
            let period = self.site.terrain.level().moving_platforms[stop.platform].period();
            self.links.iter_mut().for_each(|link| link.wait = period / 2.0);
        }
    }

    /// Adds the jumps and drops that come in to land going toward `side`.
    fn add_ways_across(&mut self, ends: LinkEnds, side: f32) {
        let ballistics = self.site.ballistics;
        let source = ends.source;
        let target = &self.site.ledges[ends.onto];
        let is_from_rest = source.stop.is_some() || target.stop.is_some();
        let mut gap = LedgeGap {
            source,
            target,
            edge: target.end(-side),
            side,
            headroom: f32::MAX,
            opening: f32::MAX,
            is_from_rest,
        };
        let meters_past = |x: f32, other: f32| (x - other) * side;
        let [source_start, source_end] = [source.end(-side), source.end(side)];

        gap.opening = self.room_above(gap.edge + Vec2::X * side * LEDGE_MARGIN, LOW_OPENING + 0.1);
        let is_lower = gap.rise() < -LEDGE_MARGIN;
        let is_beneath = is_lower && meters_past(source_end.x, gap.edge.x) > 0.0;
        if is_beneath
            && meters_past(gap.edge.x, source_start.x) > -0.15
            && !source.is_safe_to_overrun(-side)
        {
            self.add_shapes(ends, &gap, ballistics.shapes_turning_back(&gap));
        }
        if is_beneath {
            // Where the source overhangs the target, a body can land only past the source's end.
            gap.edge = target.point_near(source_end.x, 0.0);
            gap.opening = f32::MAX;
        }
        let touches = gap.edge.distance(source_end) < 2.0 * LEDGE_MARGIN;
        if meters_past(target.end(side).x, gap.edge.x) <= LEDGE_MARGIN || (touches && !is_from_rest)
        {
            return;
        }

        if meters_past(gap.edge.x, source_start.x) > LEDGE_MARGIN {
            if is_beneath && !is_from_rest && self.is_fall_clear(source_end, gap.edge, side) {
                return;
            }
            if gap.rise() > self.site.reach().y - MIN_CLEARANCE {
                self.failure.get_or_insert(LinkFailure::TooHigh);
                return;
            }
            gap.headroom = self.headroom(&gap);
            self.add_shapes(ends, &gap, ballistics.shapes_across(&gap));
            self.failure.get_or_insert(LinkFailure::TooFar);
        } else if gap.rise() > ballistics.gait.size.y && !target.has_one_way {
            self.add_shapes(ends, &gap, ballistics.shapes_turning_back(&gap));
        }
    }

    /// Returns whether a body that steps off `end` falls straight down to `below`. Running off that
    /// end then makes the link.
    fn is_fall_clear(&mut self, end: Vec2, below: Vec2, side: f32) -> bool {
        let size = self.site.ballistics.gait.size;
        let [from, to] = [end, below].map(|feet| feet + Vec2::new(side * 0.1, size.y / 2.0 + 0.01));
        self.extent.add(Extent::between(end, below).grown(Vec2::ONE));
        let is_in_the_way = |kind| !matches!(kind, ColliderKind::Ladder | ColliderKind::Area);
        self.site.terrain.is_clear(size, from, to, is_in_the_way)
    }

    /// Returns how far the body can rise over the middle of a gap, up to the height of its jump.
    fn headroom(&mut self, gap: &LedgeGap) -> f32 {
        let gait = &self.site.ballistics.gait;
        let start = gap.source.point_near(gap.edge.x, 0.0);
        let feet = Vec2::new(start.x.midpoint(gap.edge.x), start.y.max(gap.edge.y));
        feet.y - start.y + self.room_above(feet, gait.jump)
    }

    /// Returns how far a body can rise from `feet`. Returns a huge number if that is `meters` or more,
    /// or if the body is inside a wall there.
    fn room_above(&mut self, feet: Vec2, meters: f32) -> f32 {
        let size = self.site.ballistics.gait.size;
        self.extent.add(Extent::between(feet, feet + Vec2::Y * meters));
        if self.site.terrain.solid_at(size, feet).is_some() {
            return f32::MAX;
        }
        let mut probe = Motion::at_rest(size, feet, Footing::Air);
        self.site.terrain.fly(&mut probe, Vec2::Y * meters, 1.0);
        if probe.velocity.y < meters { probe.position.y - feet.y } else { f32::MAX }
    }

    /// Tries each shape that might work at a lower speed than any before it.
    fn add_shapes(&mut self, ends: LinkEnds, gap: &LedgeGap, shapes: Vec<FlightShape>) {
        let ballistics = self.site.ballistics;
        // A new link must be no faster than this.
        let mut limit = ballistics.gait.speed;
        let mut has_easy_way = false;
        for shape in shapes {
            if shape.least_speed > limit {
                continue;
            }
            if has_easy_way && shape.has_legs() {
                break;
            }
            for mut link in self.prove_shape(ends, gap, &shape, limit) {
                limit = speeds::step_below(link.least_speed);
                has_easy_way |= link.least_speed <= EASY_SPEED;
                self.allow_late_takeoff(ends, gap, &mut link);
                self.links.push(link);
            }
        }
    }

    /// Returns the links that fly one shape no faster than `limit`, fastest first.
    fn prove_shape(
        &mut self,
        ends: LinkEnds,
        gap: &LedgeGap,
        shape: &FlightShape,
        limit: f32,
    ) -> Vec<MapLink> {
        let ballistics = self.site.ballistics;
        let proposal = |speed: f32| shape.at_speed(gap, ballistics, speed);
        let mut links = Vec::new();
        if shape.natural_speed <= limit {
            links.extend(self.prove(ends, &proposal(shape.natural_speed)));
        }
        if !shape.is_last_resort {
            return links;
        }

        // Something is in the way of the natural flight, which a faster one may get past.
        if links.is_empty() {
            let usual_speed = ballistics.usual_speed();
            let retries = [(usual_speed < limit).then_some(usual_speed), Some(limit)];
            let mut faster = retries.into_iter().flatten().filter(|speed| {
                *speed > shape.natural_speed || (shape.has_legs() && *speed != shape.natural_speed)
            });
            links.extend(faster.find_map(|speed| self.prove(ends, &proposal(speed))));
        }
        // The natural speed of a plain jump is already its lowest.
        if let Some(fast) = links.last().map(|link| link.least_speed)
            && (fast != shape.natural_speed || shape.has_legs())
        {
            links.extend(self.prove_slowest(ends, shape.least_speed, fast, proposal));
        }
        links
    }

    /// Returns the slowest link that works from `least_speed` up to, but not including, `fast`.
    pub fn prove_slowest(
        &mut self,
        ends: LinkEnds,
        least_speed: f32,
        fast: f32,
        proposal: impl Fn(f32) -> Proposal,
    ) -> Option<MapLink> {
        let mut too_slow = speeds::step_below(least_speed);
        let mut enough = fast;
        while let Some(speed) = speeds::halfway(too_slow, enough) {
            if self.passes_weak_trial(ends, &proposal(speed)) {
                enough = speed;
            } else {
                too_slow = speed;
            }
        }
        if enough < fast { self.prove(ends, &proposal(enough)) } else { None }
    }

    /// Lets a body that is already between the takeoff and a step jump from where it is, if a jump
    /// from the very foot of the step works.
    fn allow_late_takeoff(&mut self, ends: LinkEnds, gap: &LedgeGap, link: &mut MapLink) {
        let foot = gap.source.point_near(gap.source.end(gap.side).x, LEDGE_MARGIN);
        let is_step = gap.rise() > 0.0 && (gap.edge.x - foot.x).abs() < 3.0 * LEDGE_MARGIN;
        if is_step && link.takeoff_speed * gap.side > 0.0 && !link.needs_run_up {
            let traversal = LinkTraversal { takeoff: foot, ..link.traversal.clone() };
            if self.passes_weak_trial(ends, &Proposal::from_rest(traversal)) {
                link.latest_takeoff = foot.x + gap.side * 0.1;
            }
        }
    }

    /// Adds a jump from rest at the foot of a step, if the quickest link onto that step, which has
    /// the index `quickest`, would have a body back up from there.
    fn add_standing_jump(&mut self, ends: LinkEnds, side: f32, quickest: usize) {
        let ballistics = self.site.ballistics;
        let target = &self.site.ledges[ends.onto];
        let edge = target.end(-side);
        let foot = ends.source.point_near(ends.source.end(side).x, TAKEOFF_INSET);
        let is_step =
            edge.y > foot.y && (edge.x - ends.source.end(side).x).abs() < 3.0 * LEDGE_MARGIN;
        if !is_step || self.links[quickest].allows_takeoff_at(foot.x) {
            return;
        }

        let jump = (edge.y - foot.y + PREFERRED_CLEARANCE).max(ballistics.lowest_jump());
        let speed = side * ballistics.usual_speed() / 2.0;
        let start = LinkTraversal::new(foot, speed, jump.min(ballistics.gait.jump));
        let aim = target.point_near(edge.x + side * ballistics.gait.size.x, TAKEOFF_INSET).x;
        let proposal = Proposal::from_rest(LinkTraversal { aim: Some(aim), ..start });
        let link = self.prove(ends, &proposal);
        self.links.extend(link.map(|link| MapLink { latest_takeoff: foot.x + side * 0.2, ..link }));
    }

    /// Adds a walk onto or off a moving platform that is level with the other ledge at its stop.
    /// Returns whether that works.
    fn add_step_across(&mut self, ends: LinkEnds, side: f32) -> bool {
        let ballistics = self.site.ballistics;
        let source = ends.source;
        let target = &self.site.ledges[ends.onto];
        let width = ballistics.gait.size.x;
        // The body waits, and ends up, wholly on one side of the platform's end.
        let boundary = if source.stop.is_some() { source.end(side) } else { target.end(-side) };
        let inset = |ledge: &Ledge| if ledge.stop.is_some() { width / 2.0 } else { width };
        let takeoff = source.point_near(boundary.x - side * width * 0.6, inset(source));
        let landing = target.point_near(boundary.x + side * width * 0.6, inset(target));
        let meters = (landing.x - takeoff.x) * side;
        if !(0.0..=3.0 * width).contains(&meters) || (landing.y - takeoff.y).abs() > 0.25 {
            return false;
        }

        let speed =
            side * ballistics.usual_speed().min(ballistics.takeoff_speed_within(target.width()));
        let traversal = LinkTraversal {
            column: landing.x,
            aim: Some(landing.x),
            ..LinkTraversal::new(takeoff, speed, 0.0)
        };
        let Ok(link) = self.run_exactly(ends, &Proposal::from_rest(traversal)) else {
            return false;
        };
        let is_walk = link.kind == LinkKind::Walk;
        self.links.push(if is_walk {
            MapLink { least_speed: 0.0, seconds: 0.0, meters, ..link }
        } else {
            link
        });
        true
    }

    /// Tries links straight up or down through a one-way platform, near each end of the range of x
    /// that two ledges share.
    fn add_links_through_platform(&mut self, ends: LinkEnds) {
        let ballistics = self.site.ballistics;
        let source = ends.source;
        let target = &self.site.ledges[ends.onto];
        let left = source.left.x.max(target.left.x);
        let right = source.right.x.min(target.right.x);
        let inset = ballistics.gait.size.x.min((right - left) / 2.0);
        if inset <= LEDGE_MARGIN {
            return;
        }

        // Where the shared range is short, one link is enough.
        let link_count = if right - left > 4.0 * inset { 2 } else { 1 };
        for x in [left + inset, right - inset].into_iter().take(link_count) {
            let takeoff = source.point_near(x, 0.0);
            let rise = target.point_near(x, 0.0).y - takeoff.y;
            let is_too_high = rise > self.site.reach().y - MIN_CLEARANCE;
            let traversals = if rise < -MIN_CLEARANCE && source.has_one_way {
                vec![LinkTraversal {
                    climb: -1.0,
                    aim: Some(x),
                    ..LinkTraversal::new(takeoff, 0.0, 0.0)
                }]
            } else if rise > MIN_CLEARANCE && target.has_one_way && !is_too_high {
                [PREFERRED_CLEARANCE, 2.0 * MIN_CLEARANCE]
                    .map(|clearance| ballistics.straight_up(takeoff, rise + clearance))
                    .into()
            } else {
                if rise > MIN_CLEARANCE {
                    let failure =
                        if is_too_high { LinkFailure::TooHigh } else { LinkFailure::Ceiling };
                    self.failure = Some(self.failure.map_or(failure, |other| other.min(failure)));
                }
                continue;
            };
            let mut proposals = traversals.into_iter().map(Proposal::from_rest);
            let link = proposals.find_map(|proposal| self.prove(ends, &proposal));
            self.links.extend(link);
        }
    }
}
