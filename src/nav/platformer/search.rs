//! A* between two nodes of a [`Graph`](super::Graph). All costs are in seconds.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use glam::Vec2;

use crate::{api::LinkKind, level::Link};

/// The quickest way from one node of a graph to another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// The seconds that the route takes.
    pub cost: f32,
    /// Indices into the graph's links, from first to last.
    pub links: Vec<usize>,
}

/// The nodes and links of a graph as a search sees them, with no level behind them.
#[derive(Debug, Default)]
pub(super) struct LinkNetwork {
    /// The position of each node.
    positions: Vec<Vec2>,
    /// Sorted by `from`.
    links: Vec<Link>,
    /// The links that leave node `n` are `links[outgoing_starts[n]..outgoing_starts[n + 1]]`.
    outgoing_starts: Vec<usize>,
    /// A lower bound on the seconds that a link takes for each meter along x and along y, portals
    /// aside.
    min_seconds_per_meter: Vec2,
    portal_links: Vec<usize>,
    /// For each node, the seconds to the start of the nearest portal link.
    cost_to_portal: Vec<f32>,
}

/// A priority queue of nodes, cheapest first. It sorts by a cost's bits, which for a float that is
/// not negative gives the same order as its value.
#[derive(Default)]
struct OpenList(BinaryHeap<Reverse<(u32, u32)>>);

impl OpenList {
    fn push(&mut self, cost: f32, node: usize) {
        self.0.push(Reverse((cost.to_bits(), node as u32)));
    }

    fn pop(&mut self) -> Option<(f32, usize)> {
        self.0.pop().map(|Reverse((bits, node))| (f32::from_bits(bits), node as usize))
    }
}

/// The cheapest way to a node that A* has found so far.
#[derive(Clone, Copy)]
struct BestArrival {
    cost: f32,
    link: u32,
}

impl LinkNetwork {
    /// `links` must be sorted by `from`.
    pub fn new(positions: Vec<Vec2>, links: Vec<Link>) -> Self {
        let outgoing_starts = (0..=positions.len())
            .map(|node| links.partition_point(|link| link.from < node))
            .collect();

        let mut min_seconds_per_meter = Vec2::ONE;
        let mut portal_links = Vec::new();
        for (index, link) in links.iter().enumerate() {
            if link.kind == LinkKind::Portal {
                portal_links.push(index);
            } else {
                // 0 over 0 is NaN, which `f32::min` ignores and `Vec2::min` would not.
                let seconds_per_meter =
                    link.cost / (positions[link.to] - positions[link.from]).abs();
                min_seconds_per_meter.x = min_seconds_per_meter.x.min(seconds_per_meter.x);
                min_seconds_per_meter.y = min_seconds_per_meter.y.min(seconds_per_meter.y);
            }
        }

        let mut network = Self {
            positions,
            links,
            outgoing_starts,
            min_seconds_per_meter,
            portal_links,
            ..Self::default()
        };
        network.cost_to_portal = network.costs_to_portals();
        network
    }

    pub fn links(&self) -> &[Link] {
        &self.links
    }

    fn outgoing(&self, node: usize) -> Range<usize> {
        self.outgoing_starts[node]..self.outgoing_starts[node + 1]
    }

    /// Returns a function that gives a lower bound on the seconds from a node to `goal`.
    ///
    /// No route is quicker than both the straight line, and going to the nearest portal and coming
    /// out of the best placed one. The bound is lowered a little more, to allow for rounding.
    fn heuristic(&self, goal: usize) -> impl Fn(usize) -> f32 {
        let straight_line = move |node: usize| {
            let offset = (self.positions[node] - self.positions[goal]).abs();
            (offset * self.min_seconds_per_meter).max_element()
        };
        let portals = self.portal_links.iter().map(|link| &self.links[*link]);
        let from_best_portal =
            portals.map(|link| link.cost + straight_line(link.to)).fold(f32::INFINITY, f32::min);
        move |node| straight_line(node).min(self.cost_to_portal[node] + from_best_portal) * 0.9999
    }

    pub fn a_star(&self, from: usize, to: usize) -> Option<Route> {
        let heuristic = self.heuristic(to);
        let mut best = vec![BestArrival { cost: f32::INFINITY, link: 0 }; self.positions.len()];
        let mut open_list = OpenList::default();
        best[from].cost = 0.0;
        open_list.push(heuristic(from), from);

        while let Some((estimate, node)) = open_list.pop() {
            let cost = best[node].cost;
            if node == to {
                return Some(Route { cost, links: self.trace_back(&best, from, to) });
            }
            // Otherwise the entry is stale: the node has since been reached more cheaply.
            if estimate <= cost + heuristic(node) {
                for index in self.outgoing(node) {
                    let link = &self.links[index];
                    let new_cost = cost + link.cost;
                    if new_cost < best[link.to].cost {
                        best[link.to] = BestArrival { cost: new_cost, link: index as u32 };
                        open_list.push(new_cost + heuristic(link.to), link.to);
                    }
                }
            }
        }
        None
    }

    /// Returns the links by which A* got from one node to another, from first to last.
    fn trace_back(&self, best: &[BestArrival], from: usize, to: usize) -> Vec<usize> {
        let mut links = Vec::new();
        let mut node = to;
        while node != from {
            let link = best[node].link as usize;
            links.push(link);
            node = self.links[link].from;
        }
        links.reverse();
        links
    }

    /// Returns the cost from every node to the start of the nearest portal link, by Dijkstra's search.
    fn costs_to_portals(&self) -> Vec<f32> {
        let mut incoming = vec![Vec::new(); self.positions.len()];
        for link in &self.links {
            incoming[link.to].push(link);
        }
        let mut costs = vec![f32::INFINITY; self.positions.len()];
        let mut open_list = OpenList::default();
        for link in &self.portal_links {
            costs[self.links[*link].from] = 0.0;
            open_list.push(0.0, self.links[*link].from);
        }

        while let Some((cost, node)) = open_list.pop() {
            for link in &incoming[node] {
                if cost + link.cost < costs[link.from] {
                    costs[link.from] = cost + link.cost;
                    open_list.push(costs[link.from], link.from);
                }
            }
        }
        costs
    }
}
