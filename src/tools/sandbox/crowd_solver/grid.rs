//! A uniform grid of circles, which finds those that overlap.
//!
//! The circles are sorted by the cell that holds their center, row after row, so cells that lie side by side are one
//! slice. The cells' numbers wrap around. So the grid covers the whole plane in little memory, and far cells that share
//! a number only cost a test.

use glam::{I64Vec2, Vec2};

use super::buckets::Buckets;

/// The grid has at least this many cells for each circle.
const CELLS_PER_CIRCLE: usize = 2;
/// The fewest cells. With these, the cells around any one cell have different numbers.
const MIN_CELLS: usize = 64;

/// A circle that holds all the places where one ball may be during a tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SweptCircle {
    pub center: Vec2,
    pub radius: f32,
    pub ball: u32,
}

impl SweptCircle {
    pub fn overlaps(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        self.center.distance_squared(other.center) < reach * reach
    }
}

#[derive(Default)]
pub(super) struct CircleGrid {
    cells: Buckets<SweptCircle>,
    layout: CellLayout,
}

#[derive(Clone, Copy, Default)]
struct CellLayout {
    /// The radius of the largest circle, in meters. A cell is a little wider than that circle.
    max_radius: f32,
    cells_per_meter: f64,
    /// The difference between the numbers of a cell and of the cell above it.
    row_length: usize,
    /// The number of cells, which is a power of two.
    cell_count: usize,
}

impl CellLayout {
    fn new(circles: &[SweptCircle]) -> Self {
        /// How much wider than the largest circle a cell is, so that rounding loses no pair.
        const SLACK: f64 = 1.001;

        let max_radius = circles.iter().map(|circle| circle.radius).fold(0.0, f32::max);
        let cell_count = (circles.len() * CELLS_PER_CIRCLE).next_power_of_two().max(MIN_CELLS);
        Self {
            max_radius,
            cells_per_meter: 1.0 / (2.0 * f64::from(max_radius) * SLACK),
            // With an odd length, a tall column of cells goes through every number before it repeats one.
            row_length: cell_count.isqrt() | 1,
            cell_count,
        }
    }

    /// Returns the column and the row of the cell that holds `point`.
    fn cell_at(&self, point: Vec2) -> I64Vec2 {
        /// A cast rounds toward zero, so this many cells are added to make it round down.
        const ORIGIN: f64 = (1_u64 << 36) as f64;
        (point.as_dvec2() * self.cells_per_meter + ORIGIN).as_i64vec2()
    }

    fn number_of(&self, cell: I64Vec2) -> usize {
        let number = cell.y.wrapping_mul(self.row_length as i64).wrapping_add(cell.x);
        self.wrap(number as usize)
    }

    fn wrap(&self, number: usize) -> usize {
        number & (self.cell_count - 1)
    }
}

impl CircleGrid {
    /// Replaces the grid's circles.
    pub fn fill(&mut self, circles: &[SweptCircle]) {
        let layout = CellLayout::new(circles);
        self.layout = layout;
        self.cells.fill(layout.cell_count, circles, |circle| {
            layout.number_of(layout.cell_at(circle.center))
        });
    }

    /// Adds to `pairs` the balls of each two of the grid's circles that overlap.
    pub fn pair_own_circles(&self, pairs: &mut PairList) {
        let layout = self.layout;
        let circles = self.cells.items();
        // Each circle looks to its right and above. The circles to its left and below find it in their turn.
        for (index, circle) in circles.iter().enumerate() {
            let cell = layout.number_of(layout.cell_at(circle.center));
            if cell + 1 < layout.cell_count {
                pairs.add_overlapping(circle, &circles[index + 1..self.cells.start_of(cell + 2)]);
            } else {
                pairs.add_overlapping(circle, &circles[index + 1..]);
                self.pair_in_row(circle, 0, 1, pairs);
            }
            self.pair_in_row(circle, layout.wrap(cell + layout.row_length - 1), 3, pairs);
        }
    }

    /// Adds to `pairs` the ball of `circle`, which may have any size, with that of each circle that it overlaps.
    pub fn pair_with(&self, circle: &SweptCircle, pairs: &mut PairList) {
        let layout = self.layout;
        let reach = circle.radius + layout.max_radius;
        let first = layout.cell_at(circle.center - reach);
        let last = layout.cell_at(circle.center + reach);
        let size = last.saturating_sub(first).saturating_add(I64Vec2::ONE);
        let row_length = layout.row_length as i64;
        if size.x > row_length || size.y > layout.cell_count as i64 / row_length {
            // The cells would wrap around onto each other.
            pairs.add_overlapping(circle, self.cells.items());
            return;
        }
        for row in first.y..=last.y {
            self.pair_in_row(circle, layout.number_of(first.with_y(row)), size.x as usize, pairs);
        }
    }

    /// Tests `circle` against the circles of `count` cells, from the number `first` on.
    #[inline]
    fn pair_in_row(&self, circle: &SweptCircle, first: usize, count: usize, pairs: &mut PairList) {
        let end = first + count;
        let cell_count = self.layout.cell_count;
        pairs.add_overlapping(circle, self.cells.items_in(first..end.min(cell_count)));
        if end > cell_count {
            pairs.add_overlapping(circle, self.cells.items_in(0..end - cell_count));
        }
    }
}

/// A list of pairs of balls.
#[derive(Default)]
pub(super) struct PairList {
    /// The pairs, followed by spare room.
    slots: Vec<[u32; 2]>,
    count: usize,
}

impl PairList {
    pub fn clear(&mut self) {
        self.count = 0;
    }

    pub fn as_slice(&self) -> &[[u32; 2]] {
        &self.slots[..self.count]
    }

    /// Adds the ball of `circle` with the ball of each of `others` that overlaps it.
    #[inline]
    pub fn add_overlapping(&mut self, circle: &SweptCircle, others: &[SweptCircle]) {
        let mut count = self.count;
        if self.slots.len() < count + others.len() {
            self.slots.resize(2 * (count + others.len()), [0; 2]);
        }
        // Every pair is written, and only one that overlaps is counted. A branch here could not be predicted.
        let slots = self.slots.as_mut_slice();
        for other in others {
            slots[count] = [circle.ball, other.ball];
            count += usize::from(circle.overlaps(other));
        }
        self.count = count;
    }
}
