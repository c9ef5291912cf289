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
}
