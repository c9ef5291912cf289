//! Finds the ways from ledge to ledge, by flying each with the real mover.

use glam::Vec2;
use rustc_hash::FxHashSet;

use super::{
    arcs::Ballistics,
    ledges::{BRINK, Ledge, Ledges, Spot},
    link_trial::{LinkTrial, TrialCache},
};
use crate::{
    level::{HandLink, Link, LinkKind, Portal},
    mind::LinkTraversal,
    nav::{Gait, LinkFailure, Rejection},
    space::{Collider, ColliderKind, Terrain},
};

/// Meters above or below a ledge within which others are considered for a jump onto it. A plain
/// drop off an end has no such limit.
const HEIGHT_RANGE: f32 = 16.0;
/// Only the nearest so many are, which keeps the work in step with the size of the level.
const MAX_SOURCES: usize = 32;
/// The nearest so many that fail are remembered.
const MAX_REJECTIONS: usize = 2;
/// Meters from its node within which a hand-made link is said to land on it.
pub(in crate::nav) const NEAR_ENOUGH: f32 = 0.5;

/// A link whose ends are not yet nodes.
pub(in crate::nav) struct CandidateLink {
    pub from: Spot,
    pub to: Spot,
    pub link: Link,
}

pub(in crate::nav) struct LinkBuilder<'a> {
    terrain: &'a Terrain,
    ledges: &'a Ledges,
    flights: &'a TrialCache,
    ballistics: Ballistics,
    pub ways: Vec<CandidateLink>,
    /// With the ledge that each was meant to land on.
    pub rejections: Vec<(usize, Rejection)>,
    /// Each two ledges that a way joins without a portal, with the sign of its speed.
    joined: FxHashSet<(usize, usize, i8)>,
}

fn sign(speed: f32) -> i8 {
    i8::from(speed > 0.0) - i8::from(speed < 0.0)
}

impl<'a> LinkBuilder<'a> {
    pub fn new(
        terrain: &'a Terrain,
        ledges: &'a Ledges,
        flights: &'a TrialCache,
        gait: Gait,
    ) -> Self {
        let ballistics = Ballistics { gait, gravity: terrain.level().gravity };
        let (ways, rejections, joined) = Default::default();
        let mut survey = Self { terrain, ledges, flights, ballistics, ways, rejections, joined };
        if gait.speed > 0.0 {
            (0..ledges.all.len()).for_each(|ledge| survey.run_off(ledge));
            (0..ledges.all.len()).for_each(|ledge| survey.jump_onto(ledge));
            survey.climb_ladders();
            terrain.level().portals.iter().for_each(|portal| survey.jump_into(portal));
        }
        survey
    }

    /// Flies `hop`, and gives the way that it is if it ends as `wanted`.
    fn trial(
        &self,
        ledge: usize,
        traversal: LinkTraversal,
        wanted: impl Fn(Spot, &LinkTrial) -> bool,
    ) -> Result<CandidateLink, LinkFailure> {
        let flight = self.flights.fly(self.terrain, self.ballistics.gait.size, traversal);
        let to = flight.landing.and_then(|feet| self.ledges.under(feet));
        let to = to.filter(|to| wanted(*to, &flight)).ok_or_else(|| flight.miss())?;
        let kind = match traversal {
            _ if flight.met.portal => LinkKind::Portal,
            LinkTraversal { is_climb: true, .. } => LinkKind::Ladder,
            LinkTraversal { jump: 0.0, .. } if flight.has_left_ground => LinkKind::Drop,
            LinkTraversal { jump: 0.0, .. } => LinkKind::Walk,
            _ => LinkKind::Jump,
        };
        let LinkTraversal { takeoff, speed, jump, climb, column, .. } = traversal;
        let (cost, landing, path) = (flight.seconds, to.at, flight.path);
        let link =
            Link { from: 0, to: 0, kind, cost, takeoff, landing, speed, jump, climb, column, path };
        // A body can land on the very end of a ledge, where a walk could not stop. Its node is just inside.
        let to = Spot { at: self.ledges.all[to.ledge].at(to.at.x, BRINK), ..to };
        Ok(CandidateLink { from: Spot { ledge, at: takeoff }, to, link })
    }

    fn keep(&mut self, way: CandidateLink) {
        if way.link.kind != LinkKind::Portal {
            self.joined.insert((way.from.ledge, way.to.ledge, sign(way.link.speed)));
        }
        self.ways.push(way);
    }

    /// Keeps the first of `hops` that lands on `onto`. If none does, gives why the best one missed.
    fn first_onto(
        &mut self,
        from: usize,
        onto: usize,
        hops: impl IntoIterator<Item = LinkTraversal>,
    ) -> Result<(), Option<LinkFailure>> {
        let mut first_miss = None;
        for traversal in hops {
            match self.trial(from, traversal, |to, flight| to.ledge == onto && !flight.met.portal) {
                Ok(way) => {
                    self.keep(way);
                    return Ok(());
                }
                Err(miss) => first_miss = first_miss.or(Some(miss)),
            }
        }
        Err(first_miss)
    }

    /// Off each end, fast and slow, to wherever that leads.
    fn run_off(&mut self, from: usize) {
        let (ledge, speed) = (self.ledges.all[from], self.ballistics.gait.speed);
        for side in [-1.0, 1.0] {
            let (brink, mut reached) = (ledge.at(ledge.end(side).x, BRINK), None);
            for speed in [speed, speed.min(0.5)] {
                let is_new = |to: Spot, flight: &LinkTrial| {
                    (to.ledge != from || flight.met.portal) && reached != Some(to.ledge)
                };
                if let Ok(way) =
                    self.trial(from, LinkTraversal::new(brink, side * speed, 0.0), is_new)
                {
                    reached = Some(way.to.ledge);
                    self.keep(way);
                }
            }
        }
    }

    /// The other ledges around `target`, nearest first.
    fn sources(&self, target: &Ledge) -> Vec<usize> {
        let ((min, max), jump) = (target.corners(), self.ballistics.gait.jump);
        let reach = Vec2::new(self.ballistics.range(-HEIGHT_RANGE) * 1.5, HEIGHT_RANGE.max(jump));
        let mut sources = self.ledges.index.within(min - reach, max + reach);
        sources.sort_by_cached_key(|source| {
            let (low, high) = self.ledges.all[*source].corners();
            (low - max).max(min - high).max(Vec2::ZERO).length().to_bits()
        });
        sources.truncate(MAX_SOURCES);
        sources
    }

    fn jump_onto(&mut self, onto: usize) {
        let (target, mut rejected) = (self.ledges.all[onto], 0);
        for from in
            self.sources(&target).into_iter().filter(|from| *from != onto && !target.is_in_portal)
        {
            let source = self.ledges.all[from];
            let misses = [-1.0, 1.0].map(|side| self.across(from, onto, side));
            let miss = misses.into_iter().chain([self.through(from, onto)]).flatten().min();
            let is_joined = (-1..=1).any(|side| self.joined.contains(&(from, onto, side)));
            if let Some(miss) =
                miss.filter(|_| !is_joined && rejected < MAX_REJECTIONS && !source.is_in_portal)
            {
                let half = self.ballistics.gait.size.x / 2.0;
                let takeoff = source.at(target.at(source.left.x, half).x, half);
                self.rejections
                    .push((onto, Rejection { takeoff, landing: target.at(takeoff.x, half), miss }));
                rejected += 1;
            }
        }
    }

    /// Tries for a way toward one `side`. Gives why there is none, if one was worth trying.
    fn across(&mut self, from: usize, onto: usize, side: f32) -> Option<LinkFailure> {
        let (source, target) = (self.ledges.all[from], self.ledges.all[onto]);
        let (mut edge, brink) = (target.end(-side), source.end(side));
        if edge.y < source.at(edge.x, 0.0).y - BRINK && (brink.x - edge.x) * side > 0.0 {
            edge = target.at(brink.x, 0.0);
        }
        let has_room = (target.end(side).x - edge.x) * side > BRINK
            && (edge.x - source.end(-side).x) * side > BRINK;
        if !has_room || self.joined.contains(&(from, onto, sign(side))) {
            return None;
        }
        let hops = self.ballistics.toward(&source, &target, edge, side);
        let ruled_out = self.ballistics.rules_out(edge - source.at(edge.x, 0.0));
        self.first_onto(from, onto, hops).err()?.or(ruled_out).or(Some(LinkFailure::TooFar))
    }

    /// Tries straight up or down through a one-way platform, at each end of where the two overlap.
    fn through(&mut self, from: usize, onto: usize) -> Option<LinkFailure> {
        let (source, target) = (self.ledges.all[from], self.ledges.all[onto]);
        let (left, right) = (source.left.x.max(target.left.x), source.right.x.min(target.right.x));
        let inset = self.ballistics.gait.size.x.min((right - left) / 2.0);
        let mut miss = None;
        let ends = if right - left > 4.0 * inset { 2 } else { 1 };
        for x in [left + inset, right - inset].into_iter().take(ends).filter(|_| inset > BRINK) {
            let takeoff = source.at(x, 0.0);
            let rise = target.at(x, 0.0).y - takeoff.y;
            let ruled_out = self.ballistics.rules_out(Vec2::Y * rise);
            if rise < 0.0 && source.has_thin {
                _ = self.first_onto(
                    from,
                    onto,
                    [LinkTraversal { climb: -1.0, ..LinkTraversal::new(takeoff, 0.0, 0.0) }],
                );
            } else if rise > 0.0 && target.has_thin && ruled_out.is_none() {
                miss = self
                    .first_onto(from, onto, self.ballistics.straight_up(takeoff, rise))
                    .err()
                    .flatten();
            } else if rise > 0.0 {
                miss = ruled_out.or(Some(LinkFailure::Ceiling));
            }
        }
        miss
    }

    /// Up and down between the floors that a ladder passes, stands beside or hangs over.
    fn climb_ladders(&mut self) {
        let gait = self.ballistics.gait;
        for ladder in
            self.terrain.pieces().iter().filter(|piece| piece.kind == ColliderKind::Ladder)
        {
            let x = (ladder.min.x + ladder.max.x) / 2.0;
            let mut floors = self
                .ledges
                .index
                .within(ladder.min - Vec2::Y * gait.jump, ladder.max + Vec2::Y * BRINK);
            let height = |ledge: usize| self.ledges.all[ledge].at(x, BRINK).y;
            floors.sort_by(|a, b| height(*a).total_cmp(&height(*b)));
            // Two floors may be level, one to each side.
            let pairs = (0..floors.len())
                .flat_map(|low| floors[low + 1..].iter().take(3).map(move |high| (low, *high)));
            for (low, high) in pairs.map(|(low, high)| (floors[low], high)) {
                if height(high) > height(low).max(ladder.min.y) + BRINK {
                    self.climb(ladder, low, high, 1.0);
                    self.climb(ladder, high, low, -1.0);
                }
            }
        }
    }

    /// A wide body may have to keep to one side.
    fn climb(&mut self, ladder: &Collider, from: usize, onto: usize, side: f32) {
        let (gait, ledges) = (self.ballistics.gait, self.ledges);
        let hops = [0.5, 0.25, 0.75, 0.02, 0.98].map(|share| {
            let column = ladder.min.x + (ladder.max.x - ladder.min.x) * share;
            let [takeoff, landing] = [from, onto].map(|ledge| ledges.all[ledge].at(column, BRINK));
            let gap = ladder.min.y - takeoff.y;
            let jump = if gap > 0.0 { (gap + 0.3).min(gait.jump) } else { 0.0 };
            let patience = ((landing.y - takeoff.y).abs() / gait.climb_speed()).min(600.0) + 3.0;
            LinkTraversal {
                is_climb: true,
                landing,
                climb: side * gait.climb_speed(),
                column,
                patience,
                ..LinkTraversal::new(takeoff, 0.0, jump)
            }
        });
        _ = self.first_onto(from, onto, hops);
    }

    /// For a portal that no walk enters.
    fn jump_into(&mut self, portal: &Portal) {
        let (at, half) = (portal.from, Vec2::X * Portal::SIZE.x / 2.0);
        if self.ledges.under(at).is_some() {
            return;
        }
        let door = Ledge { left: at - half, right: at + half, has_thin: true, is_in_portal: true };
        for from in self.sources(&door) {
            let source = self.ledges.all[from];
            let below = source.at(at.x, BRINK);
            let sideways = [-1.0, 1.0].into_iter();
            let hops = (self
                .ballistics
                .straight_up(below, at.y - below.y)
                .filter(|traversal| traversal.jump > 0.0))
            .chain(
                sideways
                    .flat_map(|side| self.ballistics.toward(&source, &door, door.end(-side), side)),
            );
            let way = hops.into_iter().find_map(|traversal| {
                self.trial(from, traversal, |_, flight| flight.met.portal).ok()
            });
            self.ways.extend(way);
        }
    }

    /// Flies a link that the designer added. It may give a jump or a speed beyond the body's own.
    pub fn hand_made(
        &self,
        link: &HandLink,
        from: Spot,
        to: Spot,
    ) -> Result<CandidateLink, LinkFailure> {
        let own = self.ballistics.gait;
        let gait = Gait {
            speed: link.speed.unwrap_or(own.speed),
            jump: link.jump.unwrap_or(own.jump),
            ..own
        };
        let (ballistics, offset) = (Ballistics { gait, ..self.ballistics }, to.at - from.at);
        let low = ballistics.height_for(offset.x.abs(), offset.y, 0.5);
        let mut first_miss = None;
        for height in [link.jump.unwrap_or(low), gait.jump] {
            let aimed = (offset.x.abs() / ballistics.air_time(height, offset.y)).min(gait.speed);
            let traversal =
                LinkTraversal::new(from.at, link.speed.unwrap_or(aimed).copysign(offset.x), height);
            match self.trial(from.ledge, traversal, |landing, _| landing.ledge == to.ledge) {
                Ok(mut way) if way.to.at.distance(to.at) < NEAR_ENOUGH => {
                    way.link.cost += (way.to.at.x - to.at.x).abs() / own.speed;
                    (way.to, way.link.landing) = (to, to.at);
                    return Ok(way);
                }
                Ok(way) => return Ok(way),
                Err(miss) => first_miss = first_miss.or(Some(miss)),
            }
        }
        Err(ballistics.rules_out(offset).or(first_miss).unwrap_or(LinkFailure::Elsewhere))
    }
}
