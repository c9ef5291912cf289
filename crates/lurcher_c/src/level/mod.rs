//! Setting the level from a file or from the game's own geometry, reading it back, and doors.

mod part;
mod places;
mod shapes;
mod tiles;

use std::mem::MaybeUninit;

use lurcher::{Level, View, Wall};
use part::LevelPart;
use places::{LurcherHandLink, LurcherNode, LurcherPatrolPath, LurcherSpawnPoint};
use shapes::{
    LurcherArea, LurcherBounds, LurcherHazard, LurcherLadder, LurcherMovingPlatform,
    LurcherPlatform, LurcherPolygon, LurcherPortal, LurcherSlope, LurcherWall,
};
use tiles::LurcherTileGrid;

use crate::{
    body::LurcherBody,
    instance::{LurcherRuntime, with_instance, with_runtime},
    pointers::{Arena, LurcherBool, Text, check_size, read_list, required},
    status::{LurcherStatus, Result},
};

/// A level in the game's units. Start it with zeros, which make an empty top-down level. docs/files.md describes each list.
#[repr(C)]
pub struct LurcherLevel {
    /// `sizeof(LurcherLevel)`.
    struct_size: u32,
    /// Whether it is seen from the side, with gravity, and not from above.
    is_platformer: LurcherBool,
    /// The downward acceleration in a platformer. It is positive whichever way y grows.
    gravity: f32,
    grid: LurcherTileGrid,
    walls: *const LurcherWall,
    wall_count: usize,
    slopes: *const LurcherSlope,
    slope_count: usize,
    polygons: *const LurcherPolygon,
    polygon_count: usize,
    areas: *const LurcherArea,
    area_count: usize,
    platforms: *const LurcherPlatform,
    platform_count: usize,
    moving_platforms: *const LurcherMovingPlatform,
    moving_platform_count: usize,
    ladders: *const LurcherLadder,
    ladder_count: usize,
    hazards: *const LurcherHazard,
    hazard_count: usize,
    portals: *const LurcherPortal,
    portal_count: usize,
    bounds: *const LurcherBounds,
    bounds_count: usize,
    nodes: *const LurcherNode,
    node_count: usize,
    links: *const LurcherHandLink,
    link_count: usize,
    spawns: *const LurcherSpawnPoint,
    spawn_count: usize,
    paths: *const LurcherPatrolPath,
    path_count: usize,
}

fn write_parts<Part: LevelPart>(parts: &[Part::Native], arena: &Arena) -> *const Part {
    arena.list(parts.iter().map(|part| Part::new(part, arena)))
}

impl LurcherLevel {
    fn new(level: &Level, arena: &Arena) -> Self {
        Self {
            struct_size: size_of::<Self>() as u32,
            is_platformer: (level.view == View::Platformer).into(),
            gravity: level.gravity,
            grid: LurcherTileGrid::new(level.tiles.as_ref(), arena),
            walls: write_parts(&level.walls, arena),
            wall_count: level.walls.len(),
            slopes: write_parts(&level.slopes, arena),
            slope_count: level.slopes.len(),
            polygons: write_parts(&level.polygons, arena),
            polygon_count: level.polygons.len(),
            areas: write_parts(&level.areas, arena),
            area_count: level.areas.len(),
            platforms: write_parts(&level.platforms, arena),
            platform_count: level.platforms.len(),
            moving_platforms: write_parts(&level.moving_platforms, arena),
            moving_platform_count: level.moving_platforms.len(),
            ladders: write_parts(&level.ladders, arena),
            ladder_count: level.ladders.len(),
            hazards: write_parts(&level.hazards, arena),
            hazard_count: level.hazards.len(),
            portals: write_parts(&level.portals, arena),
            portal_count: level.portals.len(),
            bounds: write_parts(&level.bounds, arena),
            bounds_count: level.bounds.len(),
            nodes: write_parts(&level.nodes, arena),
            node_count: level.nodes.len(),
            links: write_parts(&level.links, arena),
            link_count: level.links.len(),
            spawns: write_parts(&level.spawns, arena),
            spawn_count: level.spawns.len(),
            paths: write_parts(&level.paths, arena),
            path_count: level.paths.len(),
        }
    }

    fn read(&self) -> Result<Level> {
        check_size::<Self>(self.struct_size, "LurcherLevel")?;
        let mut level =
            Level::new(if self.is_platformer == 0 { View::TopDown } else { View::Platformer });
        if level.view == View::Platformer || self.gravity != 0.0 {
            level.gravity = self.gravity;
        }
        level.tiles = self.grid.read()?;
        // SAFETY: the game says that each count is that of its list.
        unsafe {
            level.walls = read_list(self.walls, self.wall_count, "walls", LevelPart::read)?;
            level.slopes = read_list(self.slopes, self.slope_count, "slopes", LevelPart::read)?;
            level.polygons =
                read_list(self.polygons, self.polygon_count, "polygons", LevelPart::read)?;
            level.areas = read_list(self.areas, self.area_count, "areas", LevelPart::read)?;
            level.platforms =
                read_list(self.platforms, self.platform_count, "platforms", LevelPart::read)?;
            level.moving_platforms = read_list(
                self.moving_platforms,
                self.moving_platform_count,
                "moving_platforms",
                LevelPart::read,
            )?;
            level.ladders = read_list(self.ladders, self.ladder_count, "ladders", LevelPart::read)?;
            level.hazards = read_list(self.hazards, self.hazard_count, "hazards", LevelPart::read)?;
            level.portals = read_list(self.portals, self.portal_count, "portals", LevelPart::read)?;
            level.bounds = read_list(self.bounds, self.bounds_count, "bounds", LevelPart::read)?;
            level.nodes = read_list(self.nodes, self.node_count, "nodes", LevelPart::read)?;
            level.links = read_list(self.links, self.link_count, "links", LevelPart::read)?;
            level.spawns = read_list(self.spawns, self.spawn_count, "spawns", LevelPart::read)?;
            level.paths = read_list(self.paths, self.path_count, "paths", LevelPart::read)?;
        }
        Ok(level)
    }
}

/// Sets the level from a level file, which may link to an LDtk or Tiled map. A file is always in meters with y up, and its
/// origin is the game's.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_load_level(runtime: LurcherRuntime, path: Text) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        let level = Level::read_within(path.read("path")?, runtime.limits())?;
        Ok(runtime.set_level_in_meters(level)?)
    })
}

/// Does the same as `lurcher_load_level`, from the text of a level file that links to no map.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_load_level_text(runtime: LurcherRuntime, text: Text) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        Ok(runtime.set_level_in_meters(Level::parse(text.read("text")?)?)?)
    })
}

/// Sets a level that the game has built from its own geometry.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_set_level(
    runtime: LurcherRuntime,
    level: Option<&LurcherLevel>,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| Ok(runtime.set_level(required(level, "level")?.read()?)?))
}

/// Gives the level as it is now, in the game's units, from which the game can make its own walls and spawns.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_get_level(
    runtime: LurcherRuntime,
    level: Option<&mut MaybeUninit<LurcherLevel>>,
) -> LurcherStatus {
    with_instance(runtime, |instance| {
        let output = required(level, "level")?;
        output.write(LurcherLevel::new(
            &instance.runtime.level_in_units(),
            instance.lent.level.renewed(),
        ));
        Ok(())
    })
}

/// Adds a wall, such as a closed door, in place of any wall with this id.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_set_wall(
    runtime: LurcherRuntime,
    id: u64,
    min_x: f32,
    min_y: f32,
    max_x: f32,
    max_y: f32,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        Ok(runtime.set_wall(id, Wall::new((min_x, min_y), (max_x, max_y)))?)
    })
}

/// Takes away the wall with this id, if there is one.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_remove_wall(runtime: LurcherRuntime, id: u64) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        runtime.remove_wall(id);
        Ok(())
    })
}

/// Builds the pathfinding data for bodies like `body`. Call it after setting the level, or the first tick that needs a
/// route is slow.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_prepare_routes(
    runtime: LurcherRuntime,
    body: Option<&LurcherBody>,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        runtime.prepare_routes(&required(body, "body")?.read()?);
        Ok(())
    })
}
