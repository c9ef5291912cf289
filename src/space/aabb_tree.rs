//! A bounding volume hierarchy of axis-aligned boxes that seldom change.

use glam::Vec2;
use parry2d::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhBuildStrategy, TraversalAction},
};

/// Finds boxes by place. A box is identified by its index in the list that the tree was built from.
#[derive(Clone, Debug)]
pub(crate) struct AabbTree(Bvh);

impl AabbTree {
    /// Builds the tree from the lower left and upper right corner of each box.
    pub fn new(boxes: impl Iterator<Item = (Vec2, Vec2)>) -> Self {
        let leaves: Vec<_> = boxes.map(|(min, max)| Aabb::new(min, max)).collect();
        Self(Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves))
    }

    /// Adds the box with this index, in place of any that has the index already.
    pub fn set(&mut self, index: usize, min: Vec2, max: Vec2) {
        self.remove(index);
        self.0.insert(Aabb::new(min, max), index as u32);
    }

    /// Removes the box with this index, if there is one.
    pub fn remove(&mut self, index: usize) {
        self.0.remove(index as u32);
    }

    /// Calls `visit` for each box that overlaps the box from `min` to `max`. The order is the same
    /// on every run that has made the same changes.
    #[inline]
    pub fn visit_overlapping(&self, min: Vec2, max: Vec2, mut visit: impl FnMut(usize)) {
        self.0.traverse(|node| {
            if node.mins().cmpgt(max).any() || node.maxs().cmplt(min).any() {
                return TraversalAction::Prune;
            }
            if let Some(index) = node.leaf_data() {
                visit(index as usize);
            }
            TraversalAction::Continue
        });
    }

    /// Returns, in ascending order, the boxes that overlap the box from `min` to `max`.
    pub fn overlapping(&self, min: Vec2, max: Vec2) -> Vec<usize> {
        let mut found = Vec::new();
        self.visit_overlapping(min, max, |index| found.push(index));
        found.sort_unstable();
        found
    }

    /// Sweeps the center of a box from `from` to `to`, and calls `is_match` for each box that the
    /// sweep may touch. Stops at the first match, and returns whether there was one.
    #[inline]
    pub fn any_in_sweep(
        &self,
        half_size: Vec2,
        from: Vec2,
        to: Vec2,
        mut is_match: impl FnMut(usize) -> bool,
    ) -> bool {
        let min = from.min(to) - half_size;
        let max = from.max(to) + half_size;
        let normal = (to - from).perp();
        let mut is_found = false;
        self.0.traverse(|node| {
            let center = (node.mins() + node.maxs()) / 2.0;
            let extent = (node.maxs() - node.mins()) / 2.0 + half_size;
            // The separating axes are x, y and the normal of the sweep.
            if node.mins().cmpgt(max).any()
                || node.maxs().cmplt(min).any()
                || normal.dot(center - from).abs() > normal.abs().dot(extent)
            {
                return TraversalAction::Prune;
            }
            is_found = is_found || node.leaf_data().is_some_and(|index| is_match(index as usize));
            if is_found { TraversalAction::EarlyExit } else { TraversalAction::Continue }
        });
        is_found
    }
}
