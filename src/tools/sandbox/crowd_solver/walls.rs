//! The solid parts of a level, indexed to find the one nearest to a ball.

use glam::{UVec2, Vec2};

use super::buckets::Buckets;

/// The width of a cell of the index in meters, unless the level is too large for that.
const CELL_METERS: f32 = 2.0;
/// The most cells along each side of the index.
const MAX_CELLS_A_SIDE: f32 = 256.0;

/// One convex piece of wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct ConvexWall {
    /// The corners, counterclockwise. In a triangle or a line segment, some of them coincide.
    corners: [Vec2; 4],
    min: Vec2,
    max: Vec2,
    /// Whether the wall fills its bounding box.
    is_box: bool,
}

/// Where a point is in relation to a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct WallDistance {
    /// The distance to the wall's surface, in meters. It is negative inside the wall.
    pub meters: f32,
    /// The unit vector that leads away from the wall, or out of it.
    pub normal: Vec2,
}

impl ConvexWall {
    fn new(corners: [Vec2; 4]) -> Self {
        let min = corners.into_iter().fold(Vec2::MAX, Vec2::min);
        let max = corners.into_iter().fold(Vec2::MIN, Vec2::max);
        let is_box = corners == [min, min.with_x(max.x), max, max.with_x(min.x)];
        Self { corners, min, max, is_box }
    }

    pub fn distance_to(&self, point: Vec2) -> WallDistance {
        let from_box = point - point.max(self.min).min(self.max);
        let meters = from_box.length();
        if self.is_box && meters > 0.0 {
            return WallDistance { meters, normal: from_box / meters };
        }

        let mut is_inside = meters == 0.0;
        let mut from_surface = Vec2::MAX;
        let mut face_normal = Vec2::X;
        for (index, start) in self.corners.into_iter().enumerate() {
            let edge = self.corners[(index + 1) % 4] - start;
            if edge == Vec2::ZERO {
                continue;
            }
            is_inside &= edge.perp_dot(point - start) > 0.0;
            let along = (edge.dot(point - start) / edge.length_squared()).clamp(0.0, 1.0);
            let from_edge = point - start - edge * along;
            if from_edge.length_squared() < from_surface.length_squared() {
                from_surface = from_edge;
                face_normal = -edge.perp();
            }
        }
        let meters = from_surface.length();
        match from_surface.try_normalize() {
            Some(normal) if !is_inside => WallDistance { meters, normal },
            _ => WallDistance { meters: -meters, normal: face_normal.normalize_or(Vec2::X) },
        }
    }
}

/// A level's walls, with a grid that lists the walls in each cell.
pub(in crate::tools::sandbox) struct WallIndex {
    walls: Vec<ConvexWall>,
    /// The corners of the box around all the walls.
    min: Vec2,
    max: Vec2,
    cells_per_meter: f32,
    columns: u32,
    /// The number of a cell and the index of a wall, for each cell that the wall's bounding box covers.
    cells: Buckets<(u32, u32)>,
}

impl WallIndex {
    /// Indexes convex walls, each of which is given as its corners, counterclockwise from the lower left.
    pub fn new(walls: impl Iterator<Item = [Vec2; 4]>) -> Self {
        let walls: Vec<ConvexWall> = walls.map(ConvexWall::new).collect();
        let min = walls.iter().map(|wall| wall.min).reduce(Vec2::min).unwrap_or_default();
        let max = walls.iter().map(|wall| wall.max).reduce(Vec2::max).unwrap_or_default();
        let cells_per_meter = 1.0 / CELL_METERS.max((max - min).max_element() / MAX_CELLS_A_SIDE);
        let mut index =
            Self { walls, min, max, cells_per_meter, columns: 0, cells: Buckets::default() };

        let size = index.cell_at(max) + 1;
        index.columns = size.x;
        let mut entries = Vec::new();
        for (wall, wall_index) in index.walls.iter().zip(0..) {
            let (first, last) = (index.cell_at(wall.min), index.cell_at(wall.max));
            for row in first.y..=last.y {
                entries
                    .extend((first.x..=last.x).map(|column| (row * size.x + column, wall_index)));
            }
        }
        index.cells.fill(size.element_product() as usize, &entries, |(cell, _)| *cell as usize);
        index
    }

    pub(super) fn is_empty(&self) -> bool {
        self.walls.is_empty()
    }

    /// Returns the column and the row of the cell that is nearest to `point`.
    fn cell_at(&self, point: Vec2) -> UVec2 {
        ((point.max(self.min).min(self.max) - self.min) * self.cells_per_meter).as_uvec2()
    }

    /// Returns the wall that is nearest to `point`, if any is less than `range` meters from it.
    pub(super) fn nearest(&self, point: Vec2, range: f32) -> Option<(&ConvexWall, WallDistance)> {
        let (first, last) = (self.cell_at(point - range), self.cell_at(point + range));
        let mut nearest = None;
        let mut least_meters = range;
        for row in first.y..=last.y {
            let row_start = (row * self.columns) as usize;
            let cells = row_start + first.x as usize..row_start + last.x as usize + 1;
            for (_, index) in self.cells.items_in(cells) {
                let wall = &self.walls[*index as usize];
                let distance = wall.distance_to(point);
                if distance.meters < least_meters {
                    least_meters = distance.meters;
                    nearest = Some((wall, distance));
                }
            }
        }
        nearest
    }
}
