//! An index of boxes that do not move.

use glam::Vec2;
use parry2d::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhBuildStrategy, TraversalAction},
};

#[derive(Clone, Debug)]
pub(crate) struct Boxes(Bvh);

impl Boxes {
    /// From the lower left and upper right corner of each.
    pub fn new(corners: impl Iterator<Item = (Vec2, Vec2)>) -> Self {
        let leaves: Vec<_> = corners.map(|(min, max)| Aabb::new(min, max)).collect();
        Self(Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves))
    }

    /// Shows `visit` the position of each that meets this box, in the same order every time.
    #[inline]
    pub fn each_in(&self, min: Vec2, max: Vec2, mut visit: impl FnMut(usize)) {
        self.0.traverse(|node| {
            if node.mins().cmpgt(max).any() || node.maxs().cmplt(min).any() {
                return TraversalAction::Prune;
            }
            node.leaf_data().inspect(|index| visit(*index as usize));
            TraversalAction::Continue
        });
    }

    /// The position of each that meets this box, in order.
    pub fn within(&self, min: Vec2, max: Vec2) -> Vec<usize> {
        let mut found = Vec::new();
        self.each_in(min, max, |index| found.push(index));
        found.sort_unstable();
        found
    }
}
