//! A k-d tree laid out in one array. It needs no cell size, so it suits any density.

use glam::Vec2;

/// Runs this short are scanned, not split.
const LEAF: usize = 12;

/// Points, each with an item.
#[derive(Debug)]
pub(super) struct Neighbors<T>(Vec<(Vec2, T)>);

impl<T: Copy> Neighbors<T> {
    pub fn new(mut points: Vec<(Vec2, T)>) -> Self {
        split(&mut points, 0);
        Self(points)
    }

    pub fn into_points(self) -> Vec<(Vec2, T)> {
        self.0
    }

    /// Offers `visit` every item within a squared distance `reach` of `from`, with its squared
    /// distance. What `visit` returns is the reach from then on.
    #[inline]
    pub fn search(&self, from: Vec2, mut reach: f32, mut visit: impl FnMut(T, f32) -> f32) {
        search(&self.0, 0, from, &mut reach, &mut visit);
    }
}

fn split<T>(points: &mut [(Vec2, T)], axis: usize) {
    if points.len() > LEAF {
        let order = |a: &(Vec2, T), b: &(Vec2, T)| a.0[axis].total_cmp(&b.0[axis]);
        let (low, _, high) = points.select_nth_unstable_by(points.len() / 2, order);
        split(low, 1 - axis);
        split(high, 1 - axis);
    }
}

fn search<T: Copy>(
    points: &[(Vec2, T)],
    axis: usize,
    from: Vec2,
    reach: &mut f32,
    visit: &mut impl FnMut(T, f32) -> f32,
) {
    let middle = points.len() / 2;
    let is_leaf = points.len() <= LEAF;
    for (at, item) in if is_leaf { points } else { &points[middle..=middle] } {
        let distance = at.distance_squared(from);
        if distance <= *reach {
            *reach = visit(*item, distance);
        }
    }
    if is_leaf {
        return;
    }
    let gap = from[axis] - points[middle].0[axis];
    let (low, high) = (&points[..middle], &points[middle + 1..]);
    let (near, far) = if gap < 0.0 { (low, high) } else { (high, low) };
    search(near, 1 - axis, from, reach, visit);
    if gap * gap <= *reach {
        search(far, 1 - axis, from, reach, visit);
    }
}
