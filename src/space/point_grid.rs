//! A hash grid of points, for searches of about one cell's size. It is quicker to build and to search
//! than a k-d tree, but only where the points are about a cell apart.
//!
//! The points are sorted by bucket. Cells that lie side by side in a row have consecutive buckets, so
//! a search reads one slice for each row.

use glam::{IVec2, Vec2};

/// A search looks no more than this many cells to each side of its center.
const MAX_CELLS_AWAY: f32 = 12.0;
/// A search looks at no more points than this in one row, so that a heap on one spot stays cheap.
const MAX_POINTS_PER_ROW: usize = 64;
/// The buckets from one row to the next. It is more than a search is wide.
const ROW_STRIDE: u32 = 157;
/// The fewest buckets. It is enough that no two rows of one search share a bucket.
const MIN_BUCKETS: usize = 4096;

/// Points that each carry an item. It keeps its allocations when it is filled again.
#[derive(Debug, Default)]
pub(crate) struct PointGrid<T> {
    cells_per_meter: f32,
    /// The points of bucket `b` are `points[starts[b]..starts[b + 1]]`.
    starts: Vec<u32>,
    points: Vec<(Vec2, T)>,
}

impl<T: Copy + Default> PointGrid<T> {
    fn cell_of(&self, point: Vec2) -> IVec2 {
        // Truncating is quicker than rounding down, and only makes the cells at zero twice as wide.
        (point * self.cells_per_meter).as_ivec2()
    }

    fn bucket_count(&self) -> usize {
        self.starts.len() - 1
    }

    fn bucket_of(&self, cell: IVec2) -> usize {
        let key = (cell.y as u32).wrapping_mul(ROW_STRIDE).wrapping_add(cell.x as u32);
        key as usize & (self.bucket_count() - 1)
    }

    /// Replaces the points, and makes each cell `cell_meters` wide.
    pub fn fill(&mut self, points: &[(Vec2, T)], cell_meters: f32) {
        self.cells_per_meter = cell_meters.recip();
        self.starts.clear();
        self.starts.resize((2 * points.len()).next_power_of_two().max(MIN_BUCKETS) + 1, 0);
        for (point, _) in points {
            let bucket = self.bucket_of(self.cell_of(*point));
            self.starts[bucket] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }

        // Each entry is now the end of its bucket, and moves back to the start as the bucket is filled.
        self.points.resize(points.len(), Default::default());
        for entry in points.iter().rev() {
            let bucket = self.bucket_of(self.cell_of(entry.0));
            self.starts[bucket] -= 1;
            self.points[self.starts[bucket] as usize] = *entry;
        }
    }

    /// Calls `visit` with slices that hold the points within `radius` of `center`, and some others.
    /// No slice has more than 64 points. The grid must have been filled.
    #[inline]
    pub fn visit_near(&self, center: Vec2, radius: f32, mut visit: impl FnMut(&[(Vec2, T)])) {
        let radius = radius.min(MAX_CELLS_AWAY / self.cells_per_meter);
        let (first, last) = (self.cell_of(center - radius), self.cell_of(center + radius));
        // Far from the origin, rounding can make the range wider than it should be.
        let span = last
            .saturating_sub(first)
            .min(IVec2::splat(2 * MAX_CELLS_AWAY as i32))
            .max(IVec2::ZERO);
        let mut visit_buckets = |from: usize, to: usize| {
            let points = &self.points[self.starts[from] as usize..self.starts[to] as usize];
            visit(&points[..points.len().min(MAX_POINTS_PER_ROW)]);
        };
        for y in first.y..=first.y + span.y {
            let from = self.bucket_of(first.with_y(y));
            let to = from + span.x as usize + 1;
            visit_buckets(from, to.min(self.bucket_count()));
            if to > self.bucket_count() {
                visit_buckets(0, to - self.bucket_count());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_search_sees_each_point_in_range_once(
            places in prop::collection::vec((-20.0..20.0_f32, -20.0..20.0_f32), 1..60),
            radius in 0.0..11.0_f32,
        ) {
            let points: Vec<_> = places.into_iter().map(Vec2::from).zip(0_u32..).collect();
            let mut grid = PointGrid::default();
            grid.fill(&points, 1.0);
            for (center, _) in &points {
                let is_in_range = |entry: &&(Vec2, u32)| entry.0.distance(*center) <= radius;
                let mut found = Vec::new();
                grid.visit_near(*center, radius, |row| found.extend(row.iter().filter(is_in_range).map(|entry| entry.1)));
                found.sort_unstable();
                prop_assert_eq!(found, points.iter().filter(is_in_range).map(|entry| entry.1).collect::<Vec<_>>());
            }
        }
    }
}
