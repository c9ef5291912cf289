//! A bounding volume hierarchy of boxes that never change, which tests four boxes at a time.
//!
//! The boxes are put in an order in which neighbors are near each other. Each four of them in turn get a box around them,
//! each four of those get another, and so on up to the root. So the tree needs no pointers.

use glam::Vec2;
use wide::f32x4;

use super::aabb_tree::AabbTree;

const BRANCHES: usize = 4;

/// Up to four boxes. A missing box is inside out, and so overlaps nothing.
#[derive(Clone, Debug)]
struct FourBoxes {
    min_x: f32x4,
    min_y: f32x4,
    max_x: f32x4,
    max_y: f32x4,
}

impl FourBoxes {
    fn new(boxes: &[(Vec2, Vec2)]) -> Self {
        let mut all = [(Vec2::INFINITY, Vec2::NEG_INFINITY); BRANCHES];
        all[..boxes.len()].copy_from_slice(boxes);
        Self {
            min_x: all.map(|(min, _)| min.x).into(),
            min_y: all.map(|(min, _)| min.y).into(),
            max_x: all.map(|(_, max)| max.x).into(),
            max_y: all.map(|(_, max)| max.y).into(),
        }
    }

    /// Returns which of the boxes are there, and are not clear of the box from `min` to `max`.
    #[inline(always)]
    fn overlap(&self, min: Vec2, max: Vec2) -> f32x4 {
        let is_clear = self.min_x.simd_gt(f32x4::splat(max.x))
            | self.min_y.simd_gt(f32x4::splat(max.y))
            | self.max_x.simd_lt(f32x4::splat(min.x))
            | self.max_y.simd_lt(f32x4::splat(min.y));
        !is_clear & self.min_x.simd_lt(f32x4::INFINITY)
    }
}

/// Finds boxes by place. A box is identified by its index in the list that the tree was built from.
#[derive(Clone, Debug)]
pub(super) struct PackedTree {
    /// The root comes first, and the children of node `n` are the nodes `4n + 1` to `4n + 4`.
    nodes: Vec<FourBoxes>,
    /// The index of the first node whose boxes are those of the list.
    first_leaf: usize,
    /// The index of each box of those nodes.
    indexes: Vec<usize>,
}

impl PackedTree {
    /// Builds the tree from the lower left and upper right corner of each box.
    pub fn new(boxes: impl Iterator<Item = (Vec2, Vec2)>) -> Self {
        let boxes: Vec<_> = boxes.collect();
        // Ties in collisions go by this order, so changing it changes how games replay.
        let mut indexes = Vec::with_capacity(boxes.len());
        AabbTree::new(boxes.iter().copied()).visit_overlapping(
            Vec2::NEG_INFINITY,
            Vec2::INFINITY,
            |index| indexes.push(index),
        );

        let mut level: Vec<_> = indexes.iter().map(|index| boxes[*index]).collect();
        let mut levels = Vec::new();
        while !level.is_empty() {
            levels.push(level.chunks(BRANCHES).map(FourBoxes::new).collect::<Vec<_>>());
            if level.len() <= BRANCHES {
                break;
            }
            let around = |boxes: &[(Vec2, Vec2)]| {
                boxes.iter().fold(boxes[0], |a, b| (a.0.min(b.0), a.1.max(b.1)))
            };
            level = level.chunks(BRANCHES).map(around).collect();
        }

        let (mut nodes, mut first_leaf) = (Vec::new(), 0);
        for (depth, level) in levels.into_iter().rev().enumerate() {
            if depth > 0 {
                first_leaf = BRANCHES * first_leaf + 1;
            }
            nodes.resize(first_leaf, FourBoxes::new(&[]));
            nodes.extend(level);
        }
        Self { nodes, first_leaf, indexes }
    }

    /// Calls `is_match` for each box that passes `test`, as all the boxes around it do, always in one order. Stops at the
    /// first match, and returns whether there was one.
    #[inline(always)]
    fn any(
        &self,
        test: impl Fn(&FourBoxes) -> f32x4,
        mut is_match: impl FnMut(usize) -> bool,
    ) -> bool {
        let Some(root) = self.nodes.first() else { return false };
        let mut node = 0;
        // The low four bits are this node's boxes that are still to be visited, and each next four are its parent's.
        let mut unvisited = u64::from(test(root).to_bitmask());
        while unvisited != 0 {
            if unvisited & 0b1111 == 0 {
                unvisited >>= BRANCHES;
                node = (node - 1) / BRANCHES;
                continue;
            }
            let branch = unvisited.trailing_zeros() as usize;
            unvisited &= unvisited - 1;
            if node < self.first_leaf {
                node = BRANCHES * node + 1 + branch;
                unvisited = unvisited << BRANCHES | u64::from(test(&self.nodes[node]).to_bitmask());
            } else if is_match(self.indexes[BRANCHES * (node - self.first_leaf) + branch]) {
                return true;
            }
        }
        false
    }

    /// Calls `visit` for each box that overlaps the box from `min` to `max`.
    #[inline]
    pub fn visit_overlapping(&self, min: Vec2, max: Vec2, mut visit: impl FnMut(usize)) {
        self.any(
            |boxes| boxes.overlap(min, max),
            |index| {
                visit(index);
                false
            },
        );
    }

    /// Sweeps the center of a box from `from` to `to`, and calls `is_match` for each box that the
    /// sweep may touch. Stops at the first match, and returns whether there was one.
    #[inline]
    pub fn any_in_sweep(
        &self,
        half_size: Vec2,
        from: Vec2,
        to: Vec2,
        is_match: impl FnMut(usize) -> bool,
    ) -> bool {
        let min = from.min(to) - half_size;
        let max = from.max(to) + half_size;
        let normal = (to - from).perp();
        // The separating axes are x, y and the normal of the sweep.
        let may_touch = |boxes: &FourBoxes| {
            let offset_x = (boxes.min_x + boxes.max_x) * 0.5 - from.x;
            let offset_y = (boxes.min_y + boxes.max_y) * 0.5 - from.y;
            let extent_x = (boxes.max_x - boxes.min_x) * 0.5 + half_size.x;
            let extent_y = (boxes.max_y - boxes.min_y) * 0.5 + half_size.y;
            let distance = (offset_x * normal.x + offset_y * normal.y).abs();
            boxes.overlap(min, max)
                & !distance.simd_gt(extent_x * normal.x.abs() + extent_y * normal.y.abs())
        };
        self.any(may_touch, is_match)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn point((x, y): (i8, i8)) -> Vec2 {
        Vec2::new(x.into(), y.into())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn it_finds_the_boxes_that_parry_finds_in_the_same_order(
            boxes in prop::collection::vec(((-40..40_i8, -40..40_i8), (0..9_i8, 0..9_i8)), 0..300),
            (corner, size) in ((-40..40_i8, -40..40_i8), (0..50_i8, 0..50_i8)),
        ) {
            let boxes = boxes.into_iter().map(|(min, size)| (point(min), point(min) + point(size)));
            let (min, max) = (point(corner), point(corner) + point(size));
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            PackedTree::new(boxes.clone()).visit_overlapping(min, max, |index| found.push(index));
            AabbTree::new(boxes).visit_overlapping(min, max, |index| expected.push(index));
            prop_assert_eq!(found, expected);
        }
    }
}
