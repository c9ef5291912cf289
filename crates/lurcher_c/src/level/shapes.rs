//! The geometry of a level, each shape with its conversion in both directions.

use lurcher::{
    Area, Bounds, Hazard, Ladder, MovingPlatform, Platform, Polygon, Portal, Slope, Wall, WallId,
};

use super::part::{LevelPart, read_points, write_points};
use crate::{
    pointers::{Arena, LurcherBool},
    status::Result,
    value::LurcherVec2,
};

/// A solid rectangle. In every rectangle, `min` has the lesser x and y, whichever way y grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherWall {
    min: LurcherVec2,
    max: LurcherVec2,
    has_id: LurcherBool,
    /// The id by which `lurcher_set_wall` and `lurcher_remove_wall` know it, if `has_id`.
    id: u64,
}

impl LevelPart for LurcherWall {
    type Native = Wall;

    fn new(wall: &Wall, _: &Arena) -> Self {
        let (has_id, id) = (wall.id.is_some().into(), wall.id.map_or(0, |id| id.0));
        Self { min: wall.min.into(), max: wall.max.into(), has_id, id }
    }

    fn read(&self) -> Result<Wall> {
        let mut wall = Wall::new(self.min, self.max);
        wall.id = (self.has_id != 0).then_some(WallId(self.id));
        Ok(wall)
    }
}

/// The solid triangle under a line.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherSlope {
    from: LurcherVec2,
    to: LurcherVec2,
}

impl LevelPart for LurcherSlope {
    type Native = Slope;

    fn new(slope: &Slope, _: &Arena) -> Self {
        Self { from: slope.from.into(), to: slope.to.into() }
    }

    fn read(&self) -> Result<Slope> {
        Ok(Slope::new(self.from, self.to))
    }
}

/// A solid with any outline, of 2 to 512 points.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherPolygon {
    points: *const LurcherVec2,
    point_count: usize,
}

impl LevelPart for LurcherPolygon {
    type Native = Polygon;

    fn new(polygon: &Polygon, arena: &Arena) -> Self {
        Self { points: write_points(&polygon.points, arena), point_count: polygon.points.len() }
    }

    fn read(&self) -> Result<Polygon> {
        // SAFETY: the game says that the count is that of the list.
        Ok(Polygon::new(unsafe { read_points(self.points, self.point_count) }?))
    }
}

/// A rectangle that top-down and flying routes prefer to go around.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherArea {
    min: LurcherVec2,
    max: LurcherVec2,
    /// How many times its length a way through it counts as, from 1 to 100.
    cost: f32,
}

impl LevelPart for LurcherArea {
    type Native = Area;

    fn new(area: &Area, _: &Arena) -> Self {
        Self { min: area.min.into(), max: area.max.into(), cost: area.cost }
    }

    fn read(&self) -> Result<Area> {
        Ok(Area::new(self.min, self.max, self.cost))
    }
}

/// A one-way platform.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherPlatform {
    /// The left end.
    at: LurcherVec2,
    width: f32,
    /// How much higher the right end is than the left.
    rise: f32,
}

impl LevelPart for LurcherPlatform {
    type Native = Platform;

    fn new(platform: &Platform, _: &Arena) -> Self {
        Self { at: platform.at.into(), width: platform.width, rise: platform.rise }
    }

    fn read(&self) -> Result<Platform> {
        let mut platform = Platform::new(self.at, self.width);
        platform.rise = self.rise;
        Ok(platform)
    }
}

/// A one-way platform that the game moves. Each frame says where it is.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherMovingPlatform {
    /// The stops of its left end.
    points: *const LurcherVec2,
    point_count: usize,
    width: f32,
    speed: f32,
    /// The seconds for which it rests at each stop.
    wait: f32,
    /// Whether it goes from the last stop to the first, and not back the way it came.
    loops: LurcherBool,
}

impl LevelPart for LurcherMovingPlatform {
    type Native = MovingPlatform;

    fn new(platform: &MovingPlatform, arena: &Arena) -> Self {
        Self {
            points: write_points(&platform.path, arena),
            point_count: platform.path.len(),
            width: platform.width,
            speed: platform.speed,
            wait: platform.wait,
            loops: platform.loops.into(),
        }
    }

    fn read(&self) -> Result<MovingPlatform> {
        // SAFETY: the game says that the count is that of the list.
        let path = unsafe { read_points(self.points, self.point_count) }?;
        let mut platform = MovingPlatform::new(path, self.width, self.speed);
        platform.wait = self.wait;
        platform.loops = self.loops != 0;
        Ok(platform)
    }
}

/// A ladder, one meter wide.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherLadder {
    /// The middle of its foot.
    at: LurcherVec2,
    height: f32,
}

impl LevelPart for LurcherLadder {
    type Native = Ladder;

    fn new(ladder: &Ladder, _: &Arena) -> Self {
        Self { at: ladder.at.into(), height: ladder.height }
    }

    fn read(&self) -> Result<Ladder> {
        Ok(Ladder::new(self.at, self.height))
    }
}

/// A rectangle, or a shape within a rectangle, that kills whatever touches it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherHazard {
    min: LurcherVec2,
    max: LurcherVec2,
    /// The corners of its shape. With none, it fills the rectangle.
    points: *const LurcherVec2,
    point_count: usize,
}

impl LevelPart for LurcherHazard {
    type Native = Hazard;

    fn new(hazard: &Hazard, arena: &Arena) -> Self {
        let (points, point_count) = (write_points(&hazard.points, arena), hazard.points.len());
        Self { min: hazard.min.into(), max: hazard.max.into(), points, point_count }
    }

    fn read(&self) -> Result<Hazard> {
        let mut hazard = Hazard::new(self.min, self.max);
        // SAFETY: the game says that the count is that of the list.
        hazard.points = unsafe { read_points(self.points, self.point_count) }?;
        Ok(hazard)
    }
}

/// A one-way door.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherPortal {
    from: LurcherVec2,
    to: LurcherVec2,
}

impl LevelPart for LurcherPortal {
    type Native = Portal;

    fn new(portal: &Portal, _: &Arena) -> Self {
        Self { from: portal.from.into(), to: portal.to.into() }
    }

    fn read(&self) -> Result<Portal> {
        Ok(Portal::new(self.from, self.to))
    }
}

/// A rectangle of the playable part of a top-down level.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherBounds {
    min: LurcherVec2,
    max: LurcherVec2,
}

impl LevelPart for LurcherBounds {
    type Native = Bounds;

    fn new(bounds: &Bounds, _: &Arena) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }

    fn read(&self) -> Result<Bounds> {
        Ok(Bounds::new(self.min, self.max))
    }
}
