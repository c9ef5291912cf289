//! An index of boxes that do not move.

use glam::Vec2;
use parry2d::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhBuildStrategy, TraversalAction},
};

#[derive(Clone, Debug)]
pub(crate) struct AabbTree(Bvh);

impl AabbTree {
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

    /// Shows `visit` each that a box, reaching `half` from its center, may meet along a line. It stops at the first that `visit` takes.
    #[inline]
    pub fn any_along(
        &self,
        half: Vec2,
        from: Vec2,
        to: Vec2,
        mut visit: impl FnMut(usize) -> bool,
    ) -> bool {
        let (min, max, across, mut is_found) =
            (from.min(to) - half, from.max(to) + half, (to - from).perp(), false);
        self.0.traverse(|node| {
            let (middle, reach) =
                ((node.mins() + node.maxs()) / 2.0, (node.maxs() - node.mins()) / 2.0 + half);
            if node.mins().cmpgt(max).any()
                || node.maxs().cmplt(min).any()
                || across.dot(middle - from).abs() > across.abs().dot(reach)
            {
                return TraversalAction::Prune;
            }
            is_found = is_found || node.leaf_data().is_some_and(|index| visit(index as usize));
            if is_found { TraversalAction::EarlyExit } else { TraversalAction::Continue }
        });
        is_found
    }

    /// The position of each that meets this box, in order.
    pub fn within(&self, min: Vec2, max: Vec2) -> Vec<usize> {
        let mut found = Vec::new();
        self.each_in(min, max, |index| found.push(index));
        found.sort_unstable();
        found
    }
}
