//! The nodes and links of one level, for one kind of body.

use std::{ops::Range, sync::Arc};

use glam::Vec2;

use super::{
    ledges::{Ledges, Spot},
    link_builder::{CandidateLink, LinkBuilder, NEAR_ENOUGH},
    link_trial::{LinkTrial, TRIAL_DT, TrialCache},
    search::Network,
};
use crate::{
    api::{Body, Footing},
    level::{HandLink, Link, LinkKind, Node, View},
    mind::LinkTraversal,
    movement::Drive,
    nav::{LinkFailure, NoRoute},
    space::Terrain,
};

/// Meters above its floor that a node may be.
pub(in crate::nav) const NODE_HOVER: f32 = 1.0;
/// Meters within which two nodes are one.
const SAME: f32 = 1e-4;

/// All about a body that decides where it can go. Bodies with equal gaits share a graph.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// Its width and height.
    pub size: Vec2,
    /// Meters a second.
    pub speed: f32,
    /// Meters of height.
    pub jump: f32,
    /// Whether a hand-made link may throw it higher or faster than that.
    pub takes_boosts: bool,
}

impl Default for Gait {
    fn default() -> Self {
        Self { size: Vec2::new(0.8, 0.9), speed: Body::SPEED, jump: Body::JUMP, takes_boosts: true }
    }
}

impl From<&Body> for Gait {
    fn from(body: &Body) -> Self {
        Self {
            size: body.size,
            speed: body.speed,
            jump: body.jump,
            takes_boosts: body.takes_boosts,
        }
    }
}

impl Gait {
    /// With every number finite and in range, so that it equals itself.
    pub(in crate::nav) fn sanitized(self) -> Self {
        let tame = |number: f32, min: f32| if number >= min { number.min(1e6) } else { min };
        Self {
            size: self.size.map(|side| tame(side, 0.01)),
            speed: tame(self.speed, 0.0),
            jump: tame(self.jump, 0.0),
            ..self
        }
    }

    /// Meters a second on a ladder.
    pub fn climb_speed(&self) -> f32 {
        self.speed * 0.6
    }
}

/// A node of a graph: one that the designer placed, or the end of a link.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GraphNode {
    /// The designer's, or `~` and a number.
    pub name: Arc<str>,
    /// Where a body's feet are when it stands there.
    pub at: Vec2,
}

/// A jump that does not work.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rejection {
    /// Where it would start.
    pub takeoff: Vec2,
    /// Where it would end.
    pub landing: Vec2,
    /// Why it does not.
    pub miss: LinkFailure,
}

/// Where one kind of body can go in one level. Every link has been flown with the real mover.
#[derive(Debug)]
pub struct Graph {
    pub(in crate::nav) gait: Gait,
    pub(in crate::nav) ledges: Ledges,
    /// In order of ledge, and then from left to right.
    stops: Vec<GraphNode>,
    /// For each ledge, its stops.
    stops_on: Vec<Range<usize>>,
    /// For each of the level's nodes, its stop.
    placed: Vec<Option<usize>>,
    /// The nodes that stand where an earlier one does, each with the stop that has the earlier one's name.
    other_names: Vec<(Arc<str>, usize)>,
    /// Each place past which a walk is forbidden, with the direction.
    barriers: Vec<(Spot, f32)>,
    pub(in crate::nav) network: Network,
    /// With the ledge that each was meant to land on, in order of that.
    rejections: Vec<(usize, Rejection)>,
    /// The level's hand-made links that do not work, by position.
    pub(in crate::nav) refused: Vec<(usize, Rejection)>,
    /// Those that forbid what is not there.
    pub(in crate::nav) idle: Vec<usize>,
}

impl Graph {
    /// Generates it. A top-down level has no links.
    pub fn new(terrain: &Terrain, gait: Gait) -> Self {
        Self::with_flights(terrain, gait, &TrialCache::default())
    }

    pub(in crate::nav) fn with_flights(
        terrain: &Terrain,
        gait: Gait,
        flights: &TrialCache,
    ) -> Self {
        let level = terrain.level();
        let empty = Terrain::default();
        let terrain = if level.view == View::Platformer { terrain } else { &empty };
        let gait = gait.sanitized();
        let ledges = Ledges::new(terrain, gait.size);
        let spots: Vec<_> = level
            .nodes
            .iter()
            .map(|node| spot_below(terrain, &ledges, node.at, NODE_HOVER))
            .collect();
        let mut survey = LinkBuilder::new(terrain, &ledges, flights, gait);
        let (mut barriers, mut refused, mut added, mut idle) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (index, link) in level.links.iter().enumerate().filter(|(_, link)| suits(link, gait)) {
            let Some((from, to)) = terrain.find_node(&link.from).zip(terrain.find_node(&link.to))
            else {
                continue;
            };
            let mut refuse = |miss| {
                refused.push((
                    index,
                    Rejection { takeoff: level.nodes[from].at, landing: level.nodes[to].at, miss },
                ));
            };
            match spots[from].zip(spots[to]) {
                None if link.forbid => {}
                None => refuse(LinkFailure::NoFooting),
                Some((from, to)) if link.forbid && from.ledge == to.ledge => {
                    let side = (to.at.x - from.at.x).signum();
                    let crosses = |way: &CandidateLink| {
                        (way.from.ledge, way.to.ledge) == (from.ledge, from.ledge)
                            && way.link.kind != LinkKind::Portal
                            && (from.at.x - way.from.at.x) * side >= 0.0
                            && (way.to.at.x - from.at.x) * side > 0.0
                    };
                    survey.ways.retain(|way| !crosses(way));
                    barriers.push((from, side));
                }
                Some((from, to)) if link.forbid => {
                    let forbidden = survey.ways.extract_if(.., |way| {
                        (way.from.ledge, way.to.ledge) == (from.ledge, to.ledge)
                    });
                    idle.extend((forbidden.count() == 0).then_some(index));
                }
                Some((from, to))
                    if from.ledge == to.ledge && link.jump.or(link.speed).is_none() => {}
                Some((from, to)) => {
                    added.extend(survey.hand_made(link, from, to).map_err(refuse).ok())
                }
            }
        }
        let LinkBuilder { mut ways, rejections, .. } = survey;
        ways.extend(added);
        let (stops, stops_on, placed, network) = Default::default();
        let mut graph = Self {
            gait,
            ledges,
            stops,
            stops_on,
            placed,
            other_names: Vec::new(),
            barriers,
            network,
            rejections,
            refused,
            idle,
        };
        graph.lay_stops(&level.nodes, &spots, &ways);
        graph.join(terrain, ways);
        graph
    }

    fn lay_stops(&mut self, nodes: &[Node], spots: &[Option<Spot>], ways: &[CandidateLink]) {
        let named =
            spots.iter().enumerate().filter_map(|(node, spot)| Some(((*spot)?, Some(node))));
        let mut all: Vec<_> =
            named.chain(ways.iter().flat_map(|way| [(way.from, None), (way.to, None)])).collect();
        all.sort_by(|(a, _), (b, _)| a.ledge.cmp(&b.ledge).then(a.at.x.total_cmp(&b.at.x)));
        // Places that coincide share one stop, so that no link leads from a point to that same point.
        let mut ledge_of_stop = Vec::new();
        self.placed = vec![None; nodes.len()];
        let mut last_named_stop = None;
        for (spot, node) in all {
            let is_same = |last: &GraphNode| spot.at.x - last.at.x < SAME;
            if ledge_of_stop.last() != Some(&spot.ledge) || !self.stops.last().is_some_and(is_same)
            {
                let name = format!("{}{}", Node::GENERATED, self.stops.len()).into();
                self.stops.push(GraphNode { name, at: spot.at });
                ledge_of_stop.push(spot.ledge);
            }
            let Some(node) = node else { continue };
            let (stop, name) = (self.stops.len() - 1, nodes[node].name.clone());
            self.placed[node] = Some(stop);
            if last_named_stop == Some(stop) {
                self.other_names.push((name, stop));
            } else {
                self.stops[stop].name = name;
                last_named_stop = Some(stop);
            }
        }
        let first_of = |ledge: usize| ledge_of_stop.partition_point(|own| *own < ledge);
        self.stops_on =
            (0..self.ledges.all.len()).map(|ledge| first_of(ledge)..first_of(ledge + 1)).collect();
    }

    fn join(&mut self, terrain: &Terrain, ways: Vec<CandidateLink>) {
        let stop_at = |spot: Spot| self.stops_around(spot).next().unwrap_or_default();
        let ends =
            |way: CandidateLink| Link { from: stop_at(way.from), to: stop_at(way.to), ..way.link };
        let mut links: Vec<Link> = ways.into_iter().map(ends).collect();
        let no_path: Arc<[Vec2]> = Arc::new([]);
        for (ledge, stops) in self.stops_on.iter().enumerate() {
            for (from, to) in
                stops.clone().skip(1).flat_map(|next| [(next - 1, next), (next, next - 1)])
            {
                let [takeoff, landing] = [from, to].map(|stop| self.stops[stop].at);
                let walk = self.walk_time(Spot { ledge, at: takeoff }, Spot { ledge, at: landing });
                let link = walk.map(|cost| Link {
                    from,
                    to,
                    kind: LinkKind::Walk,
                    cost,
                    takeoff,
                    landing,
                    speed: self.gait.speed.copysign(landing.x - takeoff.x),
                    jump: 0.0,
                    climb: 0.0,
                    column: takeoff.x,
                    path: no_path.clone(),
                });
                // A stride on a slope starts out level, and so can catch on what the slope itself clears.
                let works =
                    |link: &Link| landing.y == takeoff.y || self.walk(terrain, link).is_none();
                links.extend(link.filter(works));
            }
        }
        self.network = Network::new(self.stops.iter().map(|stop| stop.at).collect(), links);
    }

    /// Its nodes. Several of the designer's that stand at one place are one here, and each name finds it.
    pub fn nodes(&self) -> &[GraphNode] {
        &self.stops
    }

    /// Its links, in order of their first node.
    pub fn links(&self) -> &[Link] {
        self.network.links()
    }

    /// The position of the node with this name. One that this body cannot stand at is not there.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.named_stops().find(|(own, _)| &***own == name).map(|(_, stop)| stop)
    }

    /// Every name, with the position of its node.
    pub fn named_stops(&self) -> impl Iterator<Item = (&Arc<str>, usize)> {
        let own = self.stops.iter().enumerate().map(|(index, stop)| (&stop.name, index));
        own.chain(self.other_names.iter().map(|(name, stop)| (name, *stop)))
    }

    /// The hand-made links that do not work, and the nearest jumps onto each ledge that do not.
    pub fn rejections(&self) -> impl Iterator<Item = &Rejection> {
        self.refused.iter().chain(&self.rejections).map(|(_, rejection)| rejection)
    }

    /// Travels every link in `terrain`. Gives those that fail, hand-made ones included.
    pub fn verify(&self, terrain: &Terrain) -> Vec<Rejection> {
        let failure = |link: &Link| {
            let miss = if link.path.is_empty() {
                self.walk(terrain, link)
            } else {
                self.fly(terrain, link)
            }?;
            Some(Rejection { takeoff: link.takeoff, landing: link.landing, miss })
        };
        self.refused
            .iter()
            .map(|(_, refusal)| *refusal)
            .chain(self.links().iter().filter_map(failure))
            .collect()
    }

    fn fly(&self, terrain: &Terrain, link: &Link) -> Option<LinkFailure> {
        let flight =
            LinkTrial::new(terrain, self.gait.size, LinkTraversal::along(link, link.takeoff));
        let lands = flight.landing.is_some_and(|feet| feet.distance(link.landing) < NEAR_ENOUGH);
        (!lands || flight.seconds > link.cost + TRIAL_DT).then(|| flight.miss())
    }

    fn walk(&self, terrain: &Terrain, link: &Link) -> Option<LinkFailure> {
        let mut motion = terrain.place(self.gait.size, link.takeoff);
        // The mover takes a long step in short strides, so a long walk needs no more steps.
        let dt = TRIAL_DT.max(link.cost / 1000.0);
        for _ in 0..=(link.cost / dt * 1.01).ceil() as u64 {
            let run = self.run_toward(link.landing.x - motion.position.x, dt);
            let met = terrain.walk(&mut motion, Drive { run, ..Drive::default() }, dt);
            if met.hazard {
                return Some(LinkFailure::Hazard);
            }
        }
        let arrives =
            motion.footing == Footing::Ground && motion.position.distance(link.landing) < 0.1;
        (!arrives).then_some(LinkFailure::Elsewhere)
    }

    /// The speed that covers `meters` as soon as can be, without passing the end in `dt` seconds.
    pub(in crate::nav) fn run_toward(&self, meters: f32, dt: f32) -> f32 {
        (meters / dt).min(self.gait.speed).max(-self.gait.speed)
    }

    /// Seconds to walk straight from one spot to another, if that can be done.
    #[inline]
    pub(in crate::nav) fn walk_time(&self, from: Spot, to: Spot) -> Option<f32> {
        let is_barred = |(barrier, side): &(Spot, f32)| {
            barrier.ledge == from.ledge
                && (barrier.at.x - from.at.x) * side >= 0.0
                && (to.at.x - barrier.at.x) * side > 0.0
        };
        let is_open =
            from.ledge == to.ledge && self.gait.speed > 0.0 && !self.barriers.iter().any(is_barred);
        is_open.then(|| (to.at.x - from.at.x).abs() / self.gait.speed)
    }

    /// The stop at `spot`, or else the nearest on its ledge to each side.
    #[inline]
    pub(in crate::nav) fn stops_around(&self, spot: Spot) -> Range<usize> {
        let Range { start, end } = self.stops_on[spot.ledge];
        let next =
            start + self.stops[start..end].partition_point(|stop| stop.at.x < spot.at.x - SAME);
        match self.stops[next..end].first() {
            Some(stop) if stop.at.x < spot.at.x + SAME => next..next + 1,
            _ => next.saturating_sub(1).max(start)..(next + 1).min(end),
        }
    }

    /// The positions in [`nodes`](Self::nodes) of the nodes on the ledge that `feet` stand on. `None` in the air.
    pub fn stops_under(&self, feet: Vec2) -> Option<Range<usize>> {
        Some(self.stops_on[self.ledges.under(feet)?.ledge].clone())
    }

    /// Where to stand for one of the level's nodes.
    pub(in crate::nav) fn node_spot(&self, node: usize) -> Option<Spot> {
        Some(self.spot_of((*self.placed.get(node)?)?))
    }

    fn spot_of(&self, stop: usize) -> Spot {
        Spot {
            ledge: self.stops_on.partition_point(|stops| stops.end <= stop),
            at: self.stops[stop].at,
        }
    }

    pub(in crate::nav) fn node_stop(&self, node: usize) -> Option<usize> {
        self.placed[node]
    }

    /// Why no route leads to a node, or to one that the body cannot stand at.
    pub fn why_not(&self, stop: Option<usize>) -> &'static str {
        let spot = stop.map(|stop| self.spot_of(stop));
        spot.map_or(NoRoute::NoFooting, |spot| NoRoute::CutOff(self.miss_onto(spot))).text()
    }

    /// Why the nearest jump onto the ledge of `spot` fails, if one does.
    pub(in crate::nav) fn miss_onto(&self, spot: Spot) -> Option<LinkFailure> {
        let is_onto = |refusal: &&Rejection| {
            self.ledges.beside(refusal.landing).is_some_and(|end| end.ledge == spot.ledge)
        };
        if let Some(refusal) = self.refused.iter().map(|(_, refusal)| refusal).find(is_onto) {
            return Some(refusal.miss);
        }
        let first = self.rejections.partition_point(|(ledge, _)| *ledge < spot.ledge);
        self.rejections
            .get(first)
            .filter(|(ledge, _)| *ledge == spot.ledge)
            .map(|(_, rejection)| rejection.miss)
    }
}

fn suits(link: &HandLink, gait: Gait) -> bool {
    let is_boost = link.jump.is_some_and(|jump| jump > gait.jump)
        || link.speed.is_some_and(|speed| speed > gait.speed);
    gait.speed > 0.0 && (gait.takes_boosts || !is_boost)
}

/// The floor under `point`, within `reach` meters. A point just past an edge still has one.
pub(in crate::nav) fn floor_under(terrain: &Terrain, point: Vec2, reach: f32) -> Option<Vec2> {
    let start = point + Vec2::Y * 0.05;
    let floors = [0.01, Gait::default().size.x]
        .map(|width| terrain.floor_below(Vec2::new(width, 0.01), start, reach + 0.05));
    floors.into_iter().flatten().max_by(|a, b| a.y.total_cmp(&b.y))
}

/// Where to stand to be at `point`, or under it by up to `reach` meters.
pub(in crate::nav) fn spot_below(
    terrain: &Terrain,
    ledges: &Ledges,
    point: Vec2,
    reach: f32,
) -> Option<Spot> {
    ledges.beside(floor_under(terrain, point, reach)?)
}
