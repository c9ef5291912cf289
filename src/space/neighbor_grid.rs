//! Sums up the bodies around a point, four at a time, for the rules of a flock.
//!
//! The bodies are sorted by cell, with one array for each of their numbers. Cells that lie side by side in a row are side
//! by side in the arrays, so a search reads one run of each array for each row. The grid wraps around at its edges, so it
//! needs few cells however far apart the bodies are.
//!
//! The sums have the same bits on every platform. They use only operations that round alike with and without vector
//! instructions, and the order of their terms depends only on the bodies and the radius.

use std::ops::Range;

use glam::{IVec2, UVec2, Vec2};
use wide::f32x4;

use super::body_index::BodyIndex;
use crate::steer::Neighborhood;

/// Rows are 2 to the power of one of these many meters high. A search uses the highest that is no more than its radius.
const ROW_HEIGHT_EXPONENTS: Range<i32> = -4..12;
pub(super) const GRID_SCALES: usize =
    (ROW_HEIGHT_EXPONENTS.end - ROW_HEIGHT_EXPONENTS.start) as usize;
/// Narrow cells fit a search more tightly, and add no runs.
const CELLS_PER_ROW_HEIGHT: f32 = 2.0;
const MAX_CELLS_PER_BODY: usize = 8;
/// A search looks this much further than its radius, so that rounding hides no body.
const RADIUS_SLACK: f32 = 1.001;
/// The bodies that are looked at together.
const WIDTH: usize = 4;

/// One body, as the grid is given it.
#[derive(Debug)]
pub(super) struct GridBody {
    pub index: BodyIndex,
    pub position: Vec2,
    pub velocity: Vec2,
}

/// The bodies of one tag, for searches of about one radius. It keeps its allocations when it is filled again.
#[derive(Debug, Default)]
pub(crate) struct NeighborGrid {
    cells_per_meter: Vec2,
    /// The number of columns and of rows. Each is a power of two.
    size: UVec2,
    /// The bodies of cell `c` are at `starts[c]..starts[c + 1]` in the arrays below.
    starts: Vec<u32>,
    /// Each array has room for a last, partial read.
    x: Vec<f32>,
    y: Vec<f32>,
    velocity_x: Vec<f32>,
    velocity_y: Vec<f32>,
    /// The result of [`rank_of`] for each body.
    ranks: Vec<f32>,
}

/// Returns which of the [`GRID_SCALES`] suits a search of `radius` meters.
#[inline]
pub(super) fn scale_for(radius: f32) -> usize {
    // These bits of a float are its exponent, plus 127.
    let exponent = (radius.abs().to_bits() >> 23) as i32 - 127;
    let Range { start, end } = ROW_HEIGHT_EXPONENTS;
    (exponent.clamp(start, end - 1) - start) as usize
}

/// Returns a float that orders and tells apart bodies as their indexes do, so that four can be compared at once.
#[inline]
fn rank_of(index: BodyIndex) -> f32 {
    f32::from_bits(index.0.wrapping_add(f32::MIN_POSITIVE.to_bits()))
}

/// Four neighbors, or fewer, as seen from the center of a search.
struct Quad {
    /// Where the four are in the arrays.
    start: usize,
    /// Has every bit set for each of the four that is a neighbor. The others' numbers mean nothing.
    are_near: f32x4,
    offset_x: f32x4,
    offset_y: f32x4,
    distance_squared: f32x4,
}

impl Quad {
    #[inline(always)]
    fn of_neighbors(&self, values: f32x4) -> f32x4 {
        self.are_near & values
    }
}

#[inline(always)]
fn load(array: &[f32], start: usize) -> f32x4 {
    f32x4::from_array(*array[start..].first_chunk().expect("the array has room for a partial read"))
}

/// Adds up four sums in a fixed order. The order of `reduce_add` depends on the platform.
#[inline(always)]
fn total(sums: f32x4) -> f32 {
    let [a, b, c, d] = sums.to_array();
    (a + b) + (c + d)
}

impl NeighborGrid {
    /// Replaces the bodies with these, which must be in order of index.
    pub(super) fn fill(&mut self, bodies: &[GridBody], scale: usize) {
        let row_height = libm::ldexpf(1.0, scale as i32 + ROW_HEIGHT_EXPONENTS.start);
        self.cells_per_meter = Vec2::new(CELLS_PER_ROW_HEIGHT, 1.0) / row_height;
        self.size = self.size_for(bodies);

        self.starts.clear();
        self.starts.resize(self.size.x as usize * self.size.y as usize + 1, 0);
        for body in bodies {
            let cell = self.cell_index(self.cell_of(body.position));
            self.starts[cell] += 1;
        }
        let mut count = 0;
        for start in &mut self.starts {
            count += *start;
            *start = count;
        }

        for array in
            [&mut self.x, &mut self.y, &mut self.velocity_x, &mut self.velocity_y, &mut self.ranks]
        {
            array.resize(bodies.len() + WIDTH, 0.0);
        }
        // Each entry is now the end of its cell, and moves back to the start as the cell is filled.
        for body in bodies.iter().rev() {
            let cell = self.cell_index(self.cell_of(body.position));
            self.starts[cell] -= 1;
            let place = self.starts[cell] as usize;
            [self.x[place], self.y[place]] = body.position.to_array();
            [self.velocity_x[place], self.velocity_y[place]] = body.velocity.to_array();
            self.ranks[place] = rank_of(body.index);
        }
    }

    /// Returns enough columns and rows for the box around the bodies, or fewer if that is too many cells.
    fn size_for(&self, bodies: &[GridBody]) -> UVec2 {
        const MAX_SIDE: i32 = 1 << 24;
        let (mut min, mut max) = (Vec2::MAX, Vec2::MIN);
        for body in bodies {
            (min, max) = (min.min(body.position), max.max(body.position));
        }
        let span = self
            .cell_of(max)
            .saturating_sub(self.cell_of(min))
            .clamp(IVec2::ZERO, IVec2::splat(MAX_SIDE));
        let mut size = (span + 1).as_uvec2().map(u32::next_power_of_two);
        while size.as_u64vec2().element_product()
            > (MAX_CELLS_PER_BODY * bodies.len()).max(1) as u64
        {
            let longer_axis = usize::from(size.y > size.x);
            size[longer_axis] /= 2;
        }
        size
    }

    #[inline(always)]
    fn cell_of(&self, point: Vec2) -> IVec2 {
        // Truncating is quicker than rounding down, and only makes the cells at zero twice as wide.
        (point * self.cells_per_meter).as_ivec2()
    }

    #[inline(always)]
    fn cell_index(&self, cell: IVec2) -> usize {
        let wrapped = cell.as_uvec2() & (self.size - 1);
        wrapped.y as usize * self.size.x as usize + wrapped.x as usize
    }

    /// Calls `visit` with all the bodies within `radius` of `center`, other than `me`. Returns how many those are, and how
    /// many bodies it has looked at.
    #[inline(always)]
    fn visit_near(
        &self,
        me: BodyIndex,
        center: Vec2,
        radius: f32,
        mut visit: impl FnMut(&Quad),
    ) -> (usize, usize) {
        let reach = radius * RADIUS_SLACK;
        let (first, last) = (self.cell_of(center - reach), self.cell_of(center + reach));
        // A search that is wider than the grid reads each cell once.
        let span = last.wrapping_sub(first).as_uvec2().min(self.size - 1) + 1;

        let own_rank = f32x4::splat(rank_of(me));
        let radius_squared = f32x4::splat(radius * radius);
        let (mut counts, mut examined) = (f32x4::ZERO, 0);
        let mut visit_cells = |cells: Range<usize>| {
            let (mut start, end) =
                (self.starts[cells.start] as usize, self.starts[cells.end] as usize);
            examined += end - start;
            while start < end {
                let offset_x = load(&self.x, start) - center.x;
                let offset_y = load(&self.y, start) - center.y;
                let distance_squared = offset_x * offset_x + offset_y * offset_y;
                let are_in_run = f32x4::from_array([0.0, 1.0, 2.0, 3.0])
                    .simd_lt(f32x4::splat((end - start) as i32 as f32));
                let are_near = are_in_run
                    & distance_squared.simd_le(radius_squared)
                    & load(&self.ranks, start).simd_ne(own_rank);

                let quad = Quad { start, are_near, offset_x, offset_y, distance_squared };
                counts += quad.of_neighbors(f32x4::ONE);
                visit(&quad);
                start += WIDTH;
            }
        };

        let columns = self.size.x as usize;
        let first_column = self.cell_index(first.with_y(0));
        let end_column = first_column + span.x as usize;
        for row in 0..span.y as i32 {
            let row_start = self.cell_index(IVec2::new(0, first.y.wrapping_add(row)));
            let mut cells = row_start + first_column..row_start + end_column.min(columns);
            // Cells that are past the end of the row wrap around to its start.
            let mut wrapped = end_column.saturating_sub(columns);
            loop {
                visit_cells(cells);
                if wrapped == 0 {
                    break;
                }
                cells = row_start..row_start + std::mem::take(&mut wrapped);
            }
        }
        (total(counts) as usize, examined)
    }

    /// Sums up the bodies within `radius` of `center`, other than `me`. Also returns how many bodies it has looked at.
    pub fn neighborhood(&self, me: BodyIndex, center: Vec2, radius: f32) -> (Neighborhood, usize) {
        let mut sums = [f32x4::ZERO; 4];
        let (count, examined) = self.visit_near(me, center, radius, |quad| {
            sums[0] += quad.of_neighbors(quad.offset_x);
            sums[1] += quad.of_neighbors(quad.offset_y);
            sums[2] += quad.of_neighbors(load(&self.velocity_x, quad.start));
            sums[3] += quad.of_neighbors(load(&self.velocity_y, quad.start));
        });
        let [offset_x, offset_y, velocity_x, velocity_y] = sums.map(total);
        let neighborhood = Neighborhood {
            count,
            offset_sum: Vec2::new(offset_x, offset_y),
            velocity_sum: Vec2::new(velocity_x, velocity_y),
        };
        (neighborhood, examined)
    }

    /// Returns the sum of the pushes of [`steer::separate`](crate::steer::separate), the number of bodies that push, and
    /// the number that it has looked at.
    pub fn separation(&self, me: BodyIndex, center: Vec2, radius: f32) -> (Vec2, usize, usize) {
        let own_rank = f32x4::splat(rank_of(me));
        let inverse_radius = radius.max(1e-6).recip();
        let (mut sum_x, mut sum_y) = (f32x4::ZERO, f32x4::ZERO);
        let (count, examined) = self.visit_near(me, center, radius, |quad| {
            // The push is `1 - distance / radius` along the offset, whose length is the distance.
            let weight = f32x4::ONE / quad.distance_squared.sqrt() - inverse_radius;
            let weight = weight & weight.simd_gt(f32x4::ZERO);

            // Two bodies on the same spot move apart in opposite directions, chosen by their ids.
            let are_apart = quad.distance_squared.simd_gt(f32x4::ZERO);
            let side =
                own_rank.simd_lt(load(&self.ranks, quad.start)).select(f32x4::ONE, -f32x4::ONE);
            sum_x -= quad.of_neighbors(are_apart.select(quad.offset_x * weight, side));
            sum_y -= quad.of_neighbors(are_apart & (quad.offset_y * weight));
        });
        (Vec2::new(total(sum_x), total(sum_y)), count, examined)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::{api::Body, steer};

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        /// The places are whole numbers of a unit, so that many bodies are on one spot or at exactly the radius.
        #[test]
        fn the_rules_of_a_flock_agree_with_looking_at_every_body(
            places in prop::collection::vec((-12..12_i8, -12..12_i8, -5..5_i8), 1..90),
            unit in prop::sample::select(vec![1.0 / 64.0, 0.5, 1.0, 4096.0]),
            radius in prop::sample::select(vec![0.0, 1.0, 2.0, 3.0, 5.0, 7.5, 100.0, 1e20]),
            has_outlier: bool,
        ) {
            let radius = radius * unit;
            let mut bodies: Vec<_> = (places.iter().zip(0_u64..))
                .map(|((x, y, speed), id)| Body::new(id, Vec2::new((*x).into(), (*y).into()) * unit).with_velocity(((*speed).into(), 1.0)))
                .collect();
            bodies.extend(has_outlier.then(|| Body::new(999, (-1e12, 1e9))));
            let in_grid = bodies.iter().zip(0..).map(|(body, index)| GridBody { index: BodyIndex(index), position: body.position, velocity: body.velocity });
            let mut grid = NeighborGrid::default();
            grid.fill(&in_grid.collect::<Vec<_>>(), scale_for(radius));

            for (me, index) in bodies.iter().zip(0..places.len() as u32) {
                let others = bodies.iter().filter(|other| other.id != me.id && other.position.distance_squared(me.position) <= radius * radius);
                let (neighborhood, _) = grid.neighborhood(BodyIndex(index), me.position, radius);
                let (push, count, _) = grid.separation(BodyIndex(index), me.position, radius);
                prop_assert_eq!([neighborhood.count, count], [others.clone().count(); 2]);
                prop_assert!(neighborhood.align(me).abs_diff_eq(steer::align(me, others.clone()), 1e-3));
                prop_assert!(neighborhood.cohere(me, radius).abs_diff_eq(steer::cohere(me, others.clone(), radius), 1e-3));
                prop_assert!(steer::part_along(me, push).abs_diff_eq(steer::separate(me, others, radius), 1e-3));
            }
        }
    }
}
