//! Dijkstra's search over a link map, from one point. It runs only as far as it is asked to, and can
//! go on later, so its cost depends on the length of a route and not on the size of the level.
//!
//! A search backward from a goal makes a table that every body with that goal can share. For each
//! ledge, the table lists the takeoffs that are worth walking to. A search forward from a start lists
//! the landings that are worth arriving by. No answer depends on how far the search had run before.

use std::{cmp::Reverse, collections::BinaryHeap, sync::Arc};

use glam::Vec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{ledges::LedgePoint, link_map::LinkMap, map_link::MapLink};
use crate::math;

/// One route must be this many seconds quicker than another to count as better.
pub(super) const COST_TOLERANCE: f32 = 1e-4;

/// The ids of the links that one body keeps off, in order.
pub(super) type AvoidedLinks = SmallVec<[u64; 2]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum SearchDirection {
    ToGoal,
    FromStart,
}

/// A point on a ledge, with the quickest route between that point and the table's origin.
pub(super) struct Label {
    pub point: LedgePoint,
    /// The seconds that the route takes at the table's speed.
    pub cost: f32,
    /// The meters of the route whose time depends on the body's speed.
    pub meters: f32,
    /// The route's link at this point, and the index of the label beyond that link. The origin has
    /// none.
    pub link: Option<(Arc<MapLink>, usize)>,
}

/// A link that the search has yet to take.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct OpenLink {
    /// The bits of the cost, which sort as the cost does.
    cost_bits: u32,
    link_id: u64,
    /// The index of the label that the link was reached from.
    parent: u32,
    /// The link's index among the incoming or outgoing links of that label's ledge.
    index: u32,
}

/// The quickest route between one point and a table's origin.
#[derive(Clone, Copy)]
pub(super) struct TableRoute {
    pub cost: f32,
    pub meters: f32,
    /// The index of the label that the route walks to or from.
    pub label: usize,
}

pub(super) struct RouteTable {
    direction: SearchDirection,
    /// The speed that the costs are for, which is one of the steps of `speeds.rs`.
    speed: f32,
    avoided: AvoidedLinks,
    /// In order of cost.
    labels: Vec<Label>,
    by_ledge: FxHashMap<usize, SmallVec<[u32; 4]>>,
    open: BinaryHeap<Reverse<OpenLink>>,
    /// The last point that [`nearest_to`](Self::nearest_to) was asked about, and its answer.
    last_nearest: Option<(Vec2, Option<LedgePoint>)>,
}

impl RouteTable {
    pub fn new(
        map: &LinkMap,
        origin: LedgePoint,
        direction: SearchDirection,
        speed: f32,
        avoided: AvoidedLinks,
    ) -> Self {
        let mut table = Self {
            direction,
            speed,
            avoided,
            labels: Vec::new(),
            by_ledge: FxHashMap::default(),
            open: BinaryHeap::new(),
            last_nearest: None,
        };
        table.add_label(map, Label { point: origin, cost: 0.0, meters: 0.0, link: None });
        table
    }

    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// Returns the quickest route between `point` and the origin, if one takes under `limit` seconds.
    #[inline]
    pub fn route(&mut self, map: &LinkMap, point: LedgePoint, limit: f32) -> Option<TableRoute> {
        let mut best = self.known_route(map, point);
        while self.next_cost() < best.map_or(limit, |best| best.cost.min(limit)) {
            if self.take_next_link(map) == Some(point.ledge) {
                best = self.known_route(map, point);
            }
        }
        best.filter(|best| best.cost < limit)
    }

    /// Goes on until every route of under `limit` seconds is known.
    pub fn search_up_to(&mut self, map: &LinkMap, limit: f32) {
        while self.next_cost() < limit {
            self.take_next_link(map);
        }
    }

    /// Returns the point nearest to `goal` at which a search from a start can bring a body to rest.
    pub fn nearest_to(&mut self, map: &LinkMap, goal: Vec2) -> Option<LedgePoint> {
        if let Some((last_goal, nearest)) = self.last_nearest
            && math::have_same_bits(last_goal, goal)
        {
            return nearest;
        }
        self.search_up_to(map, f32::INFINITY);
        let inset = map.ballistics.gait.size.x / 2.0;
        let mut nearest: Option<(f32, LedgePoint)> = None;
        for &Label { point: arrival, .. } in &self.labels {
            let ledge = &map.ledges[arrival.ledge];
            let has_room = ledge.is_safe_to_overrun(goal.x - ledge.middle().x);
            let wanted =
                map.ledges.point_on(arrival.ledge, goal.x, if has_room { 0.05 } else { inset });
            let can_walk = map.walk(arrival.ledge, arrival.at.x, wanted.at.x).is_some();
            let point = if can_walk { wanted } else { arrival };
            let distance = point.at.distance_squared(goal);
            let is_nearer = |(least, other): (f32, LedgePoint)| {
                (distance, point.at.x, point.at.y) < (least, other.at.x, other.at.y)
            };
            if ledge.stop.is_none() && !ledge.is_in_portal && nearest.is_none_or(is_nearer) {
                nearest = Some((distance, point));
            }
        }
        let nearest = nearest.map(|(_, point)| point);
        self.last_nearest = Some((goal, nearest));
        nearest
    }

    #[inline]
    fn next_cost(&self) -> f32 {
        self.open.peek().map_or(f32::INFINITY, |Reverse(link)| f32::from_bits(link.cost_bits))
    }

    /// Returns the meters of the walk that joins `point` to a label on its ledge, unless it is barred.
    #[inline]
    fn walk(&self, map: &LinkMap, point: LedgePoint, label: &Label) -> Option<f32> {
        match self.direction {
            SearchDirection::ToGoal => map.walk(point.ledge, point.at.x, label.point.at.x),
            SearchDirection::FromStart => map.walk(point.ledge, label.point.at.x, point.at.x),
        }
    }

    /// Returns the quickest route for `point` by way of the labels so far. The earliest wins a tie.
    #[inline]
    pub fn known_route(&self, map: &LinkMap, point: LedgePoint) -> Option<TableRoute> {
        let mut best: Option<TableRoute> = None;
        for &index in self.by_ledge.get(&point.ledge)? {
            let label = &self.labels[index as usize];
            let Some(meters) = self.walk(map, point, label) else { continue };
            let cost = label.cost + meters / self.speed;
            if best.is_none_or(|best| cost < best.cost - COST_TOLERANCE) {
                best =
                    Some(TableRoute { cost, meters: label.meters + meters, label: index as usize });
            }
        }
        best
    }

    /// Returns the links that the search can go on by from a ledge.
    fn links_of<'a>(&self, map: &'a LinkMap, ledge: usize) -> &'a [Arc<MapLink>] {
        match self.direction {
            SearchDirection::ToGoal => map.incoming(ledge),
            SearchDirection::FromStart => map.outgoing(ledge),
        }
    }

    /// Returns the end of a link that the search comes to first, and then its other end.
    fn ends_of(&self, link: &MapLink) -> [LedgePoint; 2] {
        match self.direction {
            SearchDirection::ToGoal => [link.to, link.from],
            SearchDirection::FromStart => [link.from, link.to],
        }
    }

    /// Returns whether a body may take a link. One that avoids some links may also take the slower
    /// forms of the others.
    fn allows(&self, map: &LinkMap, link: &MapLink) -> bool {
        let is_fit = if self.avoided.is_empty() {
            link.suits(self.speed)
        } else {
            link.least_speed <= self.speed && !self.avoided.contains(&link.id)
        };
        is_fit && !map.hand_links.forbids(link)
    }

    fn is_improvement(&self, map: &LinkMap, point: LedgePoint, cost: f32) -> bool {
        self.known_route(map, point).is_none_or(|known| cost < known.cost - COST_TOLERANCE)
    }

    /// Takes the cheapest open link. Returns the ledge that it has given a new label, if any.
    fn take_next_link(&mut self, map: &LinkMap) -> Option<usize> {
        let Reverse(open) = self.open.pop()?;
        let parent = &self.labels[open.parent as usize];
        let link = &self.links_of(map, parent.point.ledge)[open.index as usize];
        let [near, point] = self.ends_of(link);
        let cost = f32::from_bits(open.cost_bits);
        if !self.is_improvement(map, point, cost) {
            return None;
        }
        let meters = parent.meters + (near.at.x - parent.point.at.x).abs() + link.meters;
        self.add_label(
            map,
            Label { point, cost, meters, link: Some((link.clone(), open.parent as usize)) },
        );
        Some(point.ledge)
    }

    fn add_label(&mut self, map: &LinkMap, label: Label) {
        let parent = self.labels.len() as u32;
        for (index, link) in self.links_of(map, label.point.ledge).iter().enumerate() {
            let [near, far] = self.ends_of(link);
            if self.allows(map, link)
                && let Some(meters) = self.walk(map, near, &label)
            {
                let cost = label.cost + meters / self.speed + link.cost(self.speed);
                if self.is_improvement(map, far, cost) {
                    let open = OpenLink {
                        cost_bits: cost.to_bits(),
                        link_id: link.id,
                        parent,
                        index: index as u32,
                    };
                    self.open.push(Reverse(open));
                }
            }
        }
        self.by_ledge.entry(label.point.ledge).or_default().push(parent);
        self.labels.push(label);
    }
}
