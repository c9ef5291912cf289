//! Finds the ledges of a level: the straight stretches of floor on which a body of one size can
//! stand.
//!
//! 1. Take the walkable top of every solid and one-way platform.
//! 2. Merge the flat ones that overlap at one height, such as a row of tiles.
//! 3. Remove the parts where the body would overlap a solid or a hazard, and split what is left
//!    wherever a walk could be diverted.
//! 4. Find out, with the mover, what lies past each end, and whether a walk catches on anything.
//!
//! A ledge comes out the same whether it is found in the whole level or in a part.

use glam::Vec2;

use super::{
    extent::Extent,
    ledges::{LEDGE_MARGIN, Ledge, PlatformStop, side_index},
};
use crate::{
    api::Footing,
    movement::{Drive, Motion},
    space::{Collider, ColliderKind, SKIN, Terrain},
};

/// Flat floors are in one row if their heights round to the same one of these parts of a meter.
const ROWS_PER_METER: f32 = 2048.0;
/// The meters in one step of a simulated walk.
const STRIDE: f32 = 0.1;
/// The most steps in a simulated walk. A longer ledge gets longer steps.
const MAX_STRIDES: f32 = 1000.0;
/// A body that overruns a ledge is safe if it meets only floor or a wall for this many meters.
pub(super) const OVERRUN_METERS: f32 = 1.0;

/// Returns the ledges on top of `colliders` that pass `is_wanted`, which sees only their places.
pub(super) fn find_ledges<'a>(
    terrain: &Terrain,
    body_size: Vec2,
    colliders: impl IntoIterator<Item = &'a Collider>,
    is_wanted: impl Fn(&Ledge) -> bool,
) -> Vec<Ledge> {
    let mut floors = Vec::new();
    for collider in colliders {
        if matches!(collider.kind, ColliderKind::Solid | ColliderKind::OneWay) {
            let segments = collider.walkable_segments(body_size.x);
            floors.extend(segments.map(|(left, right)| Ledge { left, right, ..Ledge::default() }));
        }
    }

    let mut ledges = Vec::new();
    for floor in merge_flat_floors(floors).iter().filter(|floor| is_wanted(floor)) {
        for ledge in split_floor(terrain, body_size, floor).into_iter().filter(&is_wanted) {
            ledges.push(describe(terrain, body_size, ledge));
        }
    }
    ledges
}

/// Returns a ledge for each stop of each moving platform. A rider keeps its middle over the platform.
pub(super) fn platform_ledges(terrain: &Terrain) -> Vec<Ledge> {
    let mut ledges = Vec::new();
    for (platform, shape) in terrain.level().moving_platforms.iter().enumerate() {
        ledges.extend(shape.path.iter().enumerate().map(|(stop, left)| Ledge {
            left: *left,
            right: left + Vec2::X * shape.width,
            has_one_way: true,
            stop: Some(PlatformStop { platform, stop }),
            ..Ledge::default()
        }));
    }
    ledges
}

/// Merges the flat floors that overlap at one height. Sloping floors are returned as they are.
fn merge_flat_floors(floors: Vec<Ledge>) -> Vec<Ledge> {
    let (mut flat, sloping): (Vec<_>, Vec<_>) =
        floors.into_iter().partition(|floor| floor.left.y == floor.right.y);
    let row_of = |floor: &Ledge| (floor.left.y * ROWS_PER_METER).round() as i64;
    flat.sort_by(|a, b| row_of(a).cmp(&row_of(b)).then(a.left.x.total_cmp(&b.left.x)));

    let mut merged = sloping;
    for row in flat.chunk_by(|a, b| row_of(a) == row_of(b)) {
        let mut current = row[0];
        for floor in &row[1..] {
            if floor.left.x < current.right.x - 4.0 * SKIN {
                current.right = current.right.max(floor.right);
                current.left.y = current.right.y;
            } else {
                merged.push(current);
                current = *floor;
            }
        }
        merged.push(current);
    }
    merged
}

/// Returns `ledge` with everything filled in besides its place.
fn describe(terrain: &Terrain, body_size: Vec2, mut ledge: Ledge) -> Ledge {
    let extent = ledge.extent();
    ledge.has_one_way =
        terrain.colliders_near(body_size, extent.min, extent.max).iter().any(|collider| {
            let feet = ledge.point_near(collider.min.x.midpoint(collider.max.x), LEDGE_MARGIN);
            collider.kind == ColliderKind::OneWay && collider.supports(body_size, feet)
        });
    for side in [-1.0, 1.0] {
        ledge.has_safe_ends[side_index(side)] = is_safe_past_end(terrain, body_size, &ledge, side);
        if ledge.left.y != ledge.right.y {
            ledge.snags[side_index(side)] = find_snags(terrain, body_size, &ledge, side);
        }
    }
    ledge
}

/// Returns whether a body that runs past one end of a ledge stays on the ground, and unharmed.
fn is_safe_past_end(terrain: &Terrain, body_size: Vec2, ledge: &Ledge, side: f32) -> bool {
    let start = ledge.point_near(ledge.end(side).x, LEDGE_MARGIN);
    let mut motion = Motion::at_rest(body_size, start, Footing::Ground);
    let met = terrain.walk(
        &mut motion,
        Drive { run: side * OVERRUN_METERS * 10.0, ..Drive::default() },
        0.1,
    );
    motion.footing == Footing::Ground && !met.hazard && !met.portal
}

/// Returns the range of x in which a walk along a sloping ledge toward one `side` is stopped. A
/// stride starts out level, and so can catch on something that the slope itself clears.
fn find_snags(terrain: &Terrain, body_size: Vec2, ledge: &Ledge, side: f32) -> Option<(f32, f32)> {
    let length = ledge.width() - 2.0 * LEDGE_MARGIN;
    let strides = (length / STRIDE).ceil().min(MAX_STRIDES);
    let stride = side * length / strides;
    let start = ledge.point_near(ledge.end(-side).x, LEDGE_MARGIN).x;

    let mut snags: Option<(f32, f32)> = None;
    for taken in 0..strides as u32 {
        let feet = ledge.point_near(start + stride * taken as f32, 0.0);
        let mut motion = Motion::at_rest(body_size, feet, Footing::Ground);
        if terrain.walk(&mut motion, Drive { run: stride * 10.0, ..Drive::default() }, 0.1).wall {
            let x = motion.position.x;
            snags = Some(snags.map_or((x, x), |(min, max)| (min.min(x), max.max(x))));
        }
    }
    snags
}

/// A place at which a floor is split.
struct FloorCut {
    x: f32,
    /// The change, going right, in the number of solids and hazards that the body overlaps.
    obstacle_change: i32,
    /// The change, going right, in the number of portal doors that the body overlaps.
    portal_change: i32,
}

impl FloorCut {
    fn at(x: f32) -> Self {
        Self { x, obstacle_change: 0, portal_change: 0 }
    }
}

/// Returns the parts of a floor that no solid or hazard covers, split wherever a walk could be
/// diverted.
fn split_floor(terrain: &Terrain, body_size: Vec2, floor: &Ledge) -> Vec<Ledge> {
    let mut ledges = Vec::new();
    let mut obstacles = 0;
    let mut portals = 0;
    for [start, end] in floor_cuts(terrain, body_size, floor).array_windows() {
        obstacles += start.obstacle_change;
        portals += start.portal_change;
        if obstacles == 0 && end.x - start.x > 4.0 * LEDGE_MARGIN {
            ledges.push(Ledge {
                left: floor.point_near(start.x, 0.0),
                right: floor.point_near(end.x, 0.0),
                is_in_portal: portals > 0,
                ..*floor
            });
        }
    }
    ledges
}

/// Returns the cuts of a floor from left to right. They are at its ends, at each side of a solid, a
/// hazard or a portal's door, and where a one-way platform meets the floor at a different slope.
fn floor_cuts(terrain: &Terrain, body_size: Vec2, floor: &Ledge) -> Vec<FloorCut> {
    let Extent { min, max } = floor.extent();
    let mut cuts = vec![FloorCut::at(floor.left.x), FloorCut::at(floor.right.x)];
    for collider in terrain.colliders_near(body_size, min, max) {
        let Some([start, end]) = overlap_range(floor, collider, body_size) else { continue };
        match collider.kind {
            ColliderKind::Solid | ColliderKind::Hazard => {
                cuts.push(FloorCut { obstacle_change: 1, ..FloorCut::at(start) });
                cuts.push(FloorCut { obstacle_change: -1, ..FloorCut::at(end) });
            }
            ColliderKind::Portal(exit) if terrain.fit_portal_exit(body_size, exit).is_some() => {
                cuts.push(FloorCut { portal_change: 1, ..FloorCut::at(start) });
                cuts.push(FloorCut { portal_change: -1, ..FloorCut::at(end) });
            }
            ColliderKind::OneWay if min.y != max.y || collider.min.y != collider.max.y => {
                for x in [start, end] {
                    if collider.supports(body_size, floor.point_near(x, 0.0)) {
                        cuts.push(FloorCut::at(x));
                    }
                }
            }
            _ => {}
        }
    }
    cuts.sort_by(|a, b| a.x.total_cmp(&b.x));
    cuts
}

/// Returns the range of x in which a body on a floor overlaps a collider.
fn overlap_range(floor: &Ledge, collider: &Collider, body_size: Vec2) -> Option<[f32; 2]> {
    let is_flat = floor.left.y == floor.right.y;
    let reach = [collider.min.x - body_size.x, collider.max.x + body_size.x];
    let range = if is_flat && collider.slants.iter().all(Option::is_none) {
        let middle = Vec2::new(reach[0].midpoint(reach[1]), floor.left.y);
        let half_width = body_size.x / 2.0 - SKIN;
        let range = [collider.min.x - half_width, collider.max.x + half_width];
        collider.overlaps(body_size, middle).then_some(range)?
    } else {
        // Only the part near the collider is swept, so that f32 is exact enough however long the
        // floor is. On a flat floor, that part does not depend on where the floor ends.
        let [start, end] =
            reach.map(|x| if is_flat { floor.left.with_x(x) } else { floor.point_near(x, 0.0) });
        let overlap = collider.sweep(body_size, start, end - start)?;
        [overlap.enter, overlap.leave].map(|fraction| start.x + (end.x - start.x) * fraction)
    };
    Some(range.map(|x| x.clamp(floor.left.x, floor.right.x)))
}
