//! Shortest routes along the links of a graph. All costs are in seconds.
//!
//! There are three searches:
//! - A*, for one route.
//! - Dijkstra's search backward from a goal, which makes a table that every body with that goal can
//!   share.
//! - Dijkstra's search forward from a start, for the cost to every node.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering},
};

use glam::Vec2;

use crate::level::{Link, LinkKind};

/// Stands for the index of no link. Tables can be large, and an `Option` would nearly double their
/// size.
const NO_LINK: u32 = u32::MAX;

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
    /// For each node, the links that lead to it.
    incoming: Vec<Vec<u32>>,
    /// A lower bound on the seconds that a link takes for each meter along x and along y, portals
    /// aside.
    min_seconds_per_meter: Vec2,
    portal_links: Vec<usize>,
    /// For each node, the seconds to the start of the nearest portal link.
    cost_to_portal: Vec<f32>,
    tables_built: AtomicUsize,
}

/// The result of Dijkstra's search, with an entry for each node.
#[derive(Debug)]
pub(super) struct RouteTable(Vec<RouteEntry>);

#[derive(Clone, Copy, Debug)]
pub(super) struct RouteEntry {
    /// The seconds that the route takes, or infinity if there is no route.
    pub cost: f32,
    next_link: u32,
    exit_link: u32,
}

impl RouteEntry {
    const UNREACHED: Self = Self { cost: f32::INFINITY, next_link: NO_LINK, exit_link: NO_LINK };

    /// Returns the link to take from this node.
    pub fn next_link(&self) -> Option<usize> {
        (self.next_link != NO_LINK).then_some(self.next_link as usize)
    }

    /// Returns the first link of the route that is not a walk along this node's ledge.
    pub fn exit_link(&self) -> Option<usize> {
        (self.exit_link != NO_LINK).then_some(self.exit_link as usize)
    }
}

impl RouteTable {
    pub fn entry(&self, node: usize) -> RouteEntry {
        self.0[node]
    }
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
    pub fn new(positions: Vec<Vec2>, mut links: Vec<Link>) -> Self {
        links.sort_by_key(|link| link.from);
        let outgoing_starts = (0..=positions.len())
            .map(|node| links.partition_point(|link| link.from < node))
            .collect();

        let mut incoming = vec![Vec::new(); positions.len()];
        let mut min_seconds_per_meter = Vec2::ONE;
        let mut portal_links = Vec::new();
        for (index, link) in links.iter().enumerate() {
            incoming[link.to].push(index as u32);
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
            incoming,
            min_seconds_per_meter,
            portal_links,
            ..Self::default()
        };
        let portal_starts = network.portal_links.iter().map(|link| network.links[*link].from);
        let to_portals = network.routes_to(portal_starts);
        network.cost_to_portal = to_portals.0.iter().map(|entry| entry.cost).collect();
        network
    }

    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// Returns how many times [`routes_to`](Self::routes_to) has run.
    pub fn tables_built(&self) -> usize {
        self.tables_built.load(Ordering::Relaxed)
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
        let mut best =
            vec![BestArrival { cost: f32::INFINITY, link: NO_LINK }; self.positions.len()];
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

    /// Returns the cost from `start` to every node. The entries have no links.
    pub fn costs_from(&self, start: usize) -> RouteTable {
        let mut entries = vec![RouteEntry::UNREACHED; self.positions.len()];
        let mut open_list = OpenList::default();
        entries[start].cost = 0.0;
        open_list.push(0.0, start);

        while let Some((cost, node)) = open_list.pop() {
            for link in &self.links[self.outgoing(node)] {
                let new_cost = cost + link.cost;
                if new_cost < entries[link.to].cost {
                    entries[link.to].cost = new_cost;
                    open_list.push(new_cost, link.to);
                }
            }
        }
        RouteTable(entries)
    }

    /// Returns the route from every node to the nearest of `goals`.
    pub fn routes_to(&self, goals: impl IntoIterator<Item = usize>) -> RouteTable {
        self.tables_built.fetch_add(1, Ordering::Relaxed);
        let mut entries = vec![RouteEntry::UNREACHED; self.positions.len()];
        let mut open_list = OpenList::default();
        for goal in goals {
            entries[goal].cost = 0.0;
            open_list.push(0.0, goal);
        }

        while let Some((cost, node)) = open_list.pop() {
            let entry = entries[node];
            let is_stale = cost > entry.cost;
            if is_stale {
                continue;
            }
            for &next_link in &self.incoming[node] {
                let link = &self.links[next_link as usize];
                let new_cost = cost + link.cost;
                if new_cost < entries[link.from].cost {
                    let exit_link = if link.is_ledge_walk() { entry.exit_link } else { next_link };
                    entries[link.from] = RouteEntry { cost: new_cost, next_link, exit_link };
                    open_list.push(new_cost, link.from);
                }
            }
        }
        RouteTable(entries)
    }
}
