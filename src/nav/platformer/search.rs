//! Shortest routes: A* for one, and a table for the many that share a goal.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec2;

use crate::{
    level::{Link, LinkKind},
    nav::Graph,
};

const NONE: u32 = u32::MAX;

/// The quickest way from one node to another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Seconds.
    pub cost: f32,
    /// Positions among the graph's links, from first to last.
    pub links: Vec<usize>,
}

impl Graph {
    /// The quickest route between two of its [nodes](Self::nodes), by A*.
    pub fn route(&self, from: usize, to: usize) -> Option<Route> {
        (from.max(to) < self.nodes().len()).then(|| self.network.a_star(from, to))?
    }
}

/// Nodes and links, with no level behind them.
#[derive(Debug, Default)]
pub(in crate::nav) struct Network {
    places: Vec<Vec2>,
    /// In order of `from`.
    links: Vec<Link>,
    /// For each node, where its links start; and then the end.
    starts: Vec<usize>,
    /// For each node, the links that lead to it.
    arrivals: Vec<Vec<u32>>,
    /// Seconds for each meter across and up, at the fastest that any link but a portal goes.
    schedule: Vec2,
    /// For each node, the seconds to the nearest portal link.
    to_portal: Vec<f32>,
    portals: Vec<usize>,
    /// How many route tables have been built.
    pub searches: std::sync::atomic::AtomicUsize,
}

/// From every node, the way to one goal.
#[derive(Debug)]
pub(in crate::nav) struct Table(Vec<Entry>);

#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Entry {
    /// Seconds, or infinity.
    pub cost: f32,
    next: u32,
    exit: u32,
}

impl Entry {
    /// The link to take from here.
    pub fn next(&self) -> Option<usize> {
        (self.next != NONE).then_some(self.next as usize)
    }

    /// The first link from here on that is not a walk along this ledge.
    pub fn exit(&self) -> Option<usize> {
        (self.exit != NONE).then_some(self.exit as usize)
    }
}

impl Table {
    pub fn from(&self, node: usize) -> Entry {
        self.0[node]
    }
}

/// Nodes by least cost. The bits of a float that is not negative sort as it does.
#[derive(Default)]
struct Frontier(BinaryHeap<Reverse<(u32, u32)>>);

impl Frontier {
    fn push(&mut self, cost: f32, node: usize) {
        self.0.push(Reverse((cost.to_bits(), node as u32)));
    }

    fn pop(&mut self) -> Option<(f32, usize)> {
        self.0.pop().map(|Reverse((bits, node))| (f32::from_bits(bits), node as usize))
    }
}

impl Network {
    pub fn new(places: Vec<Vec2>, mut links: Vec<Link>) -> Self {
        links.sort_by_key(|link| link.from);
        let starts =
            (0..=places.len()).map(|node| links.partition_point(|link| link.from < node)).collect();
        let mut arrivals = vec![Vec::new(); places.len()];
        let (mut schedule, mut portals) = (Vec2::ONE, Vec::new());
        for (index, link) in links.iter().enumerate() {
            arrivals[link.to].push(index as u32);
            if link.kind == LinkKind::Portal {
                portals.push(index);
            } else {
                // 0 over 0 is NaN, which `min` passes over.
                let own = link.cost / (places[link.to] - places[link.from]).abs();
                schedule = Vec2::new(schedule.x.min(own.x), schedule.y.min(own.y));
            }
        }
        let mut network =
            Self { places, links, starts, arrivals, schedule, portals, ..Self::default() };
        let doors = network.table(network.portals.iter().map(|link| network.links[*link].from));
        network.to_portal = doors.0.iter().map(|entry| entry.cost).collect();
        network
    }

    pub fn links(&self) -> &[Link] {
        &self.links
    }

    pub fn a_star(&self, from: usize, to: usize) -> Option<Route> {
        // No route is quicker than the straight line, or than going to the nearest portal and
        // coming out of the one that is best placed. The lesser of the two never overestimates.
        let straight = |node: usize| {
            ((self.places[node] - self.places[to]).abs() * self.schedule).max_element()
        };
        let exits =
            self.portals.iter().map(|link| self.links[*link].cost + straight(self.links[*link].to));
        let from_portal = exits.fold(f32::INFINITY, f32::min);
        let estimate =
            |node: usize| straight(node).min(self.to_portal[node] + from_portal) * 0.9999;
        let mut best = vec![(f32::INFINITY, NONE); self.places.len()];
        let mut frontier = Frontier::default();
        best[from].0 = 0.0;
        frontier.push(estimate(from), from);
        while let Some((hope, node)) = frontier.pop() {
            let cost = best[node].0;
            if node == to {
                let came_by = |node: usize| Some(best[node].1 as usize).filter(|_| node != from);
                let mut links: Vec<_> =
                    std::iter::successors(came_by(to), |link| came_by(self.links[*link].from))
                        .collect();
                links.reverse();
                return Some(Route { cost, links });
            }
            for index in
                (self.starts[node]..self.starts[node + 1]).filter(|_| hope <= cost + estimate(node))
            {
                let (next, cost) = (self.links[index].to, cost + self.links[index].cost);
                if cost < best[next].0 {
                    best[next] = (cost, index as u32);
                    frontier.push(cost + estimate(next), next);
                }
            }
        }
        None
    }

    /// Searches forward from `start` to every node. Only the costs mean anything.
    pub fn spread(&self, start: usize) -> Table {
        let mut entries =
            vec![Entry { cost: f32::INFINITY, next: NONE, exit: NONE }; self.places.len()];
        let mut frontier = Frontier::default();
        entries[start].cost = 0.0;
        frontier.push(0.0, start);
        while let Some((cost, node)) = frontier.pop() {
            for link in &self.links[self.starts[node]..self.starts[node + 1]] {
                if cost + link.cost < entries[link.to].cost {
                    entries[link.to].cost = cost + link.cost;
                    frontier.push(cost + link.cost, link.to);
                }
            }
        }
        Table(entries)
    }

    /// Searches backward from the nearest of `goals` to every node.
    pub fn table(&self, goals: impl IntoIterator<Item = usize>) -> Table {
        self.searches.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        let mut entries =
            vec![Entry { cost: f32::INFINITY, next: NONE, exit: NONE }; self.places.len()];
        let mut frontier = Frontier::default();
        for goal in goals {
            entries[goal].cost = 0.0;
            frontier.push(0.0, goal);
        }
        while let Some((cost, node)) = frontier.pop() {
            let here = entries[node];
            for &next in self.arrivals[node].iter().filter(|_| cost <= here.cost) {
                let link = &self.links[next as usize];
                let (cost, exit) =
                    (cost + link.cost, if link.path.is_empty() { here.exit } else { next });
                if cost < entries[link.from].cost {
                    entries[link.from] = Entry { cost, next, exit };
                    frontier.push(cost, link.from);
                }
            }
        }
        Table(entries)
    }
}
