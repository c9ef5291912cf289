//! A k-d tree of points, for nearest-neighbor and radius queries. Unlike a hash grid it needs no
//! cell size, so it suits any density.
//!
//! The tree is one array with no pointers. The middle element of a slice is the median on one axis,
//! and the halves on each side of it are subtrees that split on the other axis.

use glam::Vec2;

/// A slice with no more points than this is scanned rather than split.
const MAX_LEAF_POINTS: usize = 12;

/// Points that each carry an item.
#[derive(Debug)]
pub(crate) struct KdTree<T>(Vec<(Vec2, T)>);

impl<T: Copy> KdTree<T> {
    pub fn new(mut points: Vec<(Vec2, T)>) -> Self {
        build(&mut points, 0);
        Self(points)
    }

    /// Returns the array, so that its allocation can be reused.
    pub fn into_points(self) -> Vec<(Vec2, T)> {
        self.0
    }

    /// Calls `visit` with each item within a radius of `center`, and with its squared distance.
    ///
    /// `visit` returns the squared radius for the rest of the search, so a search for the nearest
    /// item can narrow as it goes.
    #[inline]
    pub fn search(
        &self,
        center: Vec2,
        mut radius_squared: f32,
        mut visit: impl FnMut(T, f32) -> f32,
    ) {
        search(&self.0, 0, center, &mut radius_squared, &mut visit);
    }
}

fn build<T>(points: &mut [(Vec2, T)], axis: usize) {
    if points.len() > MAX_LEAF_POINTS {
        let order = |a: &(Vec2, T), b: &(Vec2, T)| a.0[axis].total_cmp(&b.0[axis]);
        let (low, _, high) = points.select_nth_unstable_by(points.len() / 2, order);
        build(low, 1 - axis);
        build(high, 1 - axis);
    }
}

fn search<T: Copy>(
    points: &[(Vec2, T)],
    axis: usize,
    center: Vec2,
    radius_squared: &mut f32,
    visit: &mut impl FnMut(T, f32) -> f32,
) {
    let middle = points.len() / 2;
    let is_leaf = points.len() <= MAX_LEAF_POINTS;
    let points_in_node = if is_leaf { points } else { &points[middle..=middle] };
    for (position, item) in points_in_node {
        let distance_squared = position.distance_squared(center);
        if distance_squared <= *radius_squared {
            *radius_squared = visit(*item, distance_squared);
        }
    }
    if is_leaf {
        return;
    }

    let offset_from_split = center[axis] - points[middle].0[axis];
    let low = &points[..middle];
    let high = &points[middle + 1..];
    let (near, far) = if offset_from_split < 0.0 { (low, high) } else { (high, low) };
    search(near, 1 - axis, center, radius_squared, visit);
    if offset_from_split * offset_from_split <= *radius_squared {
        search(far, 1 - axis, center, radius_squared, visit);
    }
}
