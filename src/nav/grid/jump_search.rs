//! Jump point search: A* over the jumps between corners, for a grid whose cells all cost the same.
//!
//! On a large grid, the time goes to waiting for memory and to branches that the processor guesses
//! wrong. So nodes are expanded in batches, and each stage is one plain loop over a whole batch:
//! 1. Take the most promising nodes from the open list.
//! 2. Gather the jumps that lead on from them, and see whether one of them can jump to the goal.
//! 3. Make a node for each jump that is the cheapest way to its corner so far.
//! 4. Put the new nodes on the open list, and start loading their jumps.
//!
//! Nodes are thus expanded only roughly in order, and a corner is expanded again if a cheaper way to
//! it turns up. The search ends once no open node can lead to a cheaper path than the best so far,
//! so that path is a shortest one.

use glam::{IVec2, U16Vec2};

use super::{
    bit_grid::Grid,
    bucket_queue::BucketQueue,
    cost::{Heuristic, octile_cost, portal_cost},
    jump_graph::{JumpGraph, JumpPoint},
    jump_scan::{ANY_HEADING, JumpScanner, bend, is_jump_clear},
    path::{PathTurn, SearchOutcome},
};

/// A batch has one node, and one more for each this much work so far. A short search thus expands
/// few nodes that it did not need.
const WORK_PER_BATCH_NODE: usize = 32;
const MAX_BATCH_SIZE: usize = 16;
/// This many steps of a diagonal scan count as much work as expanding a node.
const DIAGONAL_STEPS_PER_WORK: usize = 4;
/// The index of the node at which a search starts.
const START: u32 = 0;
const UNREACHED: u64 = u64::MAX;

/// One way to reach a jump point.
#[derive(Clone, Copy, Default)]
struct JumpNode {
    /// The cost from the start.
    cost: u64,
    cell: U16Vec2,
    point: JumpPoint,
    /// The index of the node before this one.
    parent: u32,
    is_portal_exit: bool,
}

/// A whole path, which ends with a jump from `last_node` to the goal.
#[derive(Clone, Copy)]
struct GoalJump {
    cost: u64,
    last_node: u32,
}

/// The working memory of a jump point search.
#[derive(Default)]
pub(super) struct JumpSearch {
    /// All nodes of the current search. Their indices are the items of `open_list`.
    nodes: Vec<JumpNode>,
    /// The lowest cost so far to each corner, by its id.
    costs: Vec<u64>,
    open_list: BucketQueue,
    /// The jumps that lead on from the current batch, each with the index of its node.
    gathered: Vec<(JumpPoint, u32)>,
    heuristic: Heuristic,
    /// The cheapest path so far.
    best: Option<GoalJump>,
    work: usize,
}

/// Returns whether `offset` is within `reach`, which is a number of cells in each direction.
#[inline(always)]
fn is_within_reach(offset: IVec2, [right, up, left, down]: [i32; 4]) -> bool {
    (offset.x <= right) & (offset.y <= up) & (-offset.x <= left) & (-offset.y <= down)
}

/// Appends the turns of the jump between two cells, backward and without the cell `from`.
#[inline(always)]
fn push_jump_backward(path: &mut Vec<PathTurn>, from: IVec2, to: IVec2) {
    let bend = bend(from, to);
    if to != from {
        path.push(PathTurn { cell: to, is_portal_exit: false });
    }
    if bend != from && bend != to {
        path.push(PathTurn { cell: bend, is_portal_exit: false });
    }
}

/// Looks for a path of one diagonal and one straight line, in either order. If there is one, this
/// puts it in `path` and returns true.
fn find_direct(grid: &Grid, start: IVec2, goal: IVec2, path: &mut Vec<PathTurn>) -> bool {
    if is_jump_clear(grid.bits(), start, goal) {
        push_jump_backward(path, start, goal);
        path.push(PathTurn { cell: start, is_portal_exit: false });
        path.reverse();
    } else if is_jump_clear(grid.bits(), goal, start) {
        push_jump_backward(path, goal, start);
        path.push(PathTurn { cell: goal, is_portal_exit: false });
    }
    !path.is_empty()
}

impl JumpSearch {
    /// Searches for the shortest path from `start` to the heuristic's goal, and puts it in `path`,
    /// which must be empty. Both cells must be open. Returns how the search ended, and its work.
    pub fn find(
        &mut self,
        grid: &Grid,
        start: IVec2,
        heuristic: Heuristic,
        max_work: usize,
        path: &mut Vec<PathTurn>,
    ) -> (SearchOutcome, usize) {
        let offset = heuristic.goal - start;
        if octile_cost(offset) <= heuristic.cap && find_direct(grid, start, heuristic.goal, path) {
            let diagonal_steps = offset.abs().min_element() as usize;
            return (SearchOutcome::Found, 1 + diagonal_steps / DIAGONAL_STEPS_PER_WORK);
        }

        self.begin(grid, start, heuristic);
        let mut batch = [START; MAX_BATCH_SIZE];
        while self.open_list.advance().is_some_and(|lowest| self.could_improve(lowest)) {
            if self.work > max_work {
                return (SearchOutcome::GaveUp, self.work);
            }
            let batch = self.take_batch(&mut batch);
            self.expand_batch(grid, batch);
        }

        let Some(best) = self.best else { return (SearchOutcome::NoPath, self.work) };
        self.trace_back(best.last_node, path);
        path.reverse();
        (SearchOutcome::Found, self.work)
    }

    fn begin(&mut self, grid: &Grid, start: IVec2, heuristic: Heuristic) {
        for node in self.nodes.drain(..) {
            self.costs[node.point.corner()] = UNREACHED;
        }
        let graph = grid.jump_graph();
        if self.costs.len() < graph.id_count() {
            self.costs.resize(graph.id_count(), UNREACHED);
        }
        self.heuristic = heuristic;
        self.best = None;
        self.work = 0;

        let point = graph.point_at(grid.bits(), start, ANY_HEADING);
        self.costs[point.corner()] = 0;
        self.nodes.push(JumpNode { cell: start.as_u16vec2(), point, ..JumpNode::default() });
        let estimate = heuristic.cost_from(start);
        self.open_list.restart(estimate);
        self.open_list.push(estimate);
    }

    /// Returns whether a path of this cost would be the cheapest so far.
    #[inline(always)]
    fn could_improve(&self, cost: u64) -> bool {
        self.best.is_none_or(|best| cost < best.cost)
    }

    /// Takes the next nodes from the open list, and returns those that no cheaper one has replaced.
    #[inline(always)]
    fn take_batch<'a>(&mut self, batch: &'a mut [u32; MAX_BATCH_SIZE]) -> &'a [u32] {
        let size = (1 + self.work / WORK_PER_BATCH_NODE).min(MAX_BATCH_SIZE);
        let mut taken = 0;
        while taken < size
            && let Some(index) = self.open_list.pop()
        {
            let node = &self.nodes[index as usize];
            // The next node overwrites one that is not counted, which saves a branch.
            batch[taken] = index;
            taken += usize::from(node.cost == self.costs[node.point.corner()]);
        }
        &batch[..taken]
    }

    #[inline(always)]
    fn expand_batch(&mut self, grid: &Grid, batch: &[u32]) {
        let first_new = self.nodes.len();
        self.gathered.clear();
        for &index in batch {
            self.expand(grid, index);
        }
        self.relax_gathered(grid.jump_graph());
        for node in &self.nodes[first_new..] {
            grid.jump_graph().prefetch(node.point);
            self.open_list.push(node.cost + self.heuristic.cost_from(node.cell.as_ivec2()));
        }
    }

    /// Gathers the jumps from a node, and tries the jump from it to the goal.
    #[inline(always)]
    fn expand(&mut self, grid: &Grid, index: u32) {
        let JumpNode { cost, cell, point, .. } = self.nodes[index as usize];
        let cell = cell.as_ivec2();
        if self.best.is_some_and(|best| cost + self.heuristic.cost_from(cell) >= best.cost) {
            return;
        }
        self.work += 1;

        let reach = match grid.jump_graph().jumps_from(point) {
            Some(listed) => {
                // Nearly every list is one chunk, so copying whole chunks makes this predictable.
                let length = self.gathered.len() + listed.count;
                for chunk in listed.chunks {
                    self.gathered.extend(chunk.map(|jump| (jump, index)));
                }
                self.gathered.truncate(length);
                listed.reach
            }
            None => self.expand_unlisted(grid, index),
        };

        let goal = self.heuristic.goal;
        if is_within_reach(goal - cell, reach) {
            let cost = cost + octile_cost(goal - cell);
            if self.could_improve(cost) && is_jump_clear(grid.bits(), cell, goal) {
                self.best = Some(GoalJump { cost, last_node: index });
            }
        }
    }

    /// Scans for the jumps from a node that has no list, and takes its portal edges. Returns how
    /// far the scans went in each direction.
    #[inline(never)]
    fn expand_unlisted(&mut self, grid: &Grid, index: u32) -> [i32; 4] {
        let (bits, graph) = (grid.bits(), grid.jump_graph());
        let node = self.nodes[index as usize];
        let cell = node.cell.as_ivec2();

        for edge in grid.portal_edges_from(cell) {
            let point = graph.point_at(bits, edge.to, ANY_HEADING);
            let cost = node.cost + portal_cost(edge);
            if cost < self.costs[point.corner()] {
                self.costs[point.corner()] = cost;
                let cell = edge.to.as_u16vec2();
                self.nodes.push(JumpNode {
                    cost,
                    cell,
                    point,
                    parent: index,
                    is_portal_exit: true,
                });
            }
        }

        let on_jump =
            |end, heading| self.gathered.push((graph.point_at(bits, end, heading), index));
        let mut scanner = JumpScanner::new(bits, cell, i32::MAX, on_jump);
        scanner.scan(node.point.heading());
        self.work += scanner.diagonal_steps / DIAGONAL_STEPS_PER_WORK;
        scanner.reach
    }

    /// Adds a node for each gathered jump that is the cheapest way to its corner so far.
    #[inline(always)]
    fn relax_gathered(&mut self, graph: &JumpGraph) {
        let mut length = self.nodes.len();
        self.nodes.resize(length + self.gathered.len(), JumpNode::default());
        let (nodes, costs) = (&mut self.nodes[..], &mut self.costs[..]);
        for &(point, parent) in &self.gathered {
            let from = &nodes[parent as usize];
            let cell = graph.cell_of(point);
            let cost = from.cost + octile_cost(cell.as_ivec2() - from.cell.as_ivec2());
            let lowest = &mut costs[point.corner()];
            // About half of the jumps are cheaper, so a branch here would often be guessed wrong.
            // Instead, the next node overwrites one that is not counted.
            nodes[length] = JumpNode { cost, cell, point, parent, is_portal_exit: false };
            length += usize::from(cost < *lowest);
            *lowest = cost.min(*lowest);
        }
        self.nodes.truncate(length);
    }

    /// Appends to `path` the turns from the goal back to the start, by way of the node at `index`.
    fn trace_back(&self, mut index: u32, path: &mut Vec<PathTurn>) {
        let mut node = self.nodes[index as usize];
        push_jump_backward(path, node.cell.as_ivec2(), self.heuristic.goal);
        while index != START {
            let parent = self.nodes[node.parent as usize];
            if node.is_portal_exit {
                path.push(PathTurn { cell: node.cell.as_ivec2(), is_portal_exit: true });
            } else {
                push_jump_backward(path, parent.cell.as_ivec2(), node.cell.as_ivec2());
            }
            (index, node) = (node.parent, parent);
        }
        path.push(PathTurn { cell: node.cell.as_ivec2(), is_portal_exit: false });
    }
}
