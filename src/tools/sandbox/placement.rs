//! Finds starting positions for an actor's bodies: close to the actor's position, and on the same side of every wall.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
};

use glam::{IVec2, Vec2};

use crate::tools::scenario::{Actor, Side};
use lurcher::{
    Body, Level, Spawn, View,
    nav::{ColliderKind, Terrain},
};

/// The distance between the centers of neighboring bodies, in body widths.
const SPACING: f32 = 1.25;
/// The spacing in a room that is too small for [`SPACING`].
const TIGHT_SPACING: f32 = 1.01;

fn is_obstacle(kind: ColliderKind) -> bool {
    matches!(kind, ColliderKind::Solid | ColliderKind::Hazard)
}

/// Returns one starting position for each body of `actor`. The bodies are copies of `prototype`.
pub(super) fn start_positions(
    prototype: &Body,
    actor: &Actor,
    side: Side,
    terrain: &Terrain,
) -> Vec<Vec2> {
    let spawns = spawn_points(actor, terrain.level());
    let needs_room = needs_room(actor, terrain.level());
    let offsets = |count: u64| {
        if needs_room {
            offsets_from_spawns(prototype, count, &spawns, terrain)
        } else {
            vec![Vec2::ZERO; count as usize]
        }
    };
    match (actor.count, &actor.on) {
        (Some(count), Some(_)) => {
            let in_turn = spawns.iter().cycle();
            in_turn.zip(offsets(count)).map(|(spawn, offset)| *spawn + offset).collect()
        }
        (None, Some(_)) if side == Side::Player => spawns.iter().take(1).copied().collect(),
        (None, Some(_)) => spawns,
        // These bodies pick their spawn points as they enter. Each position stores only the body's offset from its
        // spawn point, as an offset from `at`.
        (Some(count), None) if needs_room && !spawns.is_empty() => {
            offsets(count).into_iter().map(|offset| actor.at + offset).collect()
        }
        (count, None) => cluster(prototype, count.unwrap_or(1), terrain),
    }
}

/// Returns `count` positions around the prototype's. If the room cannot hold that many bodies, positions repeat.
fn cluster(prototype: &Body, count: u64, terrain: &Terrain) -> Vec<Vec2> {
    let positions = if terrain.level().view == View::TopDown || prototype.flies {
        spread_out(prototype, count, terrain)
    } else {
        rows_on_floor(prototype, count, terrain)
    };
    positions.into_iter().cycle().take(count as usize).collect()
}

/// Returns the positions of the spawn points that the actor's bodies take in turn.
pub(super) fn spawn_points(actor: &Actor, level: &Level) -> Vec<Vec2> {
    let spawns: Vec<&Spawn> = match &actor.on {
        Some(tag) => level.spawns.iter().filter(|spawn| spawn.tags.contains(tag)).collect(),
        None => actor
            .spawns
            .iter()
            .filter_map(|number| level.spawns.get(number.checked_sub(1)?))
            .collect(),
    };
    spawns.into_iter().map(|spawn| spawn.at).collect()
}

/// Returns whether the actor's bodies are balls that collide and enter together, so that each needs its own space.
pub(super) fn needs_room(actor: &Actor, level: &Level) -> bool {
    level.view == View::TopDown && actor.every == 0.0 && !actor.overlaps
}

/// Returns how far from its spawn point each of `count` balls starts, when the balls take `spawns` in turn.
fn offsets_from_spawns(
    prototype: &Body,
    count: u64,
    spawns: &[Vec2],
    terrain: &Terrain,
) -> Vec<Vec2> {
    let mut offsets = vec![Vec2::ZERO; count as usize];
    let positions_by_spawn = positions_around(spawns, prototype.size, count, terrain);
    for (spawn_index, positions) in positions_by_spawn.iter().enumerate() {
        let ball_indices = (spawn_index..count as usize).step_by(spawns.len());
        for (ball_index, position) in ball_indices.zip(positions.iter().cycle()) {
            offsets[ball_index] = *position - spawns[spawn_index];
        }
    }
    offsets
}

/// Returns, for each spawn point, the positions for its share of `count` balls. A small room gives too few.
pub(super) fn positions_around(
    spawns: &[Vec2],
    size: Vec2,
    count: u64,
    terrain: &Terrain,
) -> Vec<Vec<Vec2>> {
    let around = |(spawn_index, spawn): (usize, &Vec2)| {
        let share = (spawn_index..count as usize).step_by(spawns.len()).len();
        spread_out(&Body::new(0, *spawn).with_size(size), share as u64, terrain)
    };
    spawns.iter().enumerate().map(around).collect()
}

/// Returns up to `count` positions. They form a square if one fits, or else they are the nearest that can be reached.
fn spread_out(prototype: &Body, count: u64, terrain: &Terrain) -> Vec<Vec2> {
    if let Some(positions) = square(prototype, count, terrain) {
        return positions;
    }
    let positions = flood_fill(prototype, count, SPACING, terrain);
    if positions.len() as u64 == count {
        return positions;
    }
    flood_fill(prototype, count, TIGHT_SPACING, terrain)
}

/// Returns a square of positions around the prototype's, shifted as little as keeps the square clear of walls. No wall
/// is then inside the square, so no body starts beyond a door.
fn square(prototype: &Body, count: u64, terrain: &Terrain) -> Option<Vec<Vec2>> {
    /// How many shifts are tried in each direction. The last puts the prototype's position on the square's edge.
    const SHIFTS: i32 = 4;

    let cell = prototype.size * SPACING;
    let columns = ((count as f64).sqrt().ceil() as u64).max(1);
    let last_cell = Vec2::new((columns - 1) as f32, count.div_ceil(columns) as f32 - 1.0);
    let span = last_cell * cell;

    let mut steps: Vec<IVec2> = (-SHIFTS..=SHIFTS)
        .flat_map(|x| (-SHIFTS..=SHIFTS).map(move |y| IVec2::new(x, y)))
        .collect();
    steps.sort_by_key(|step| step.length_squared());
    let mut shifts = steps.into_iter().map(|step| step.as_vec2() / SHIFTS as f32 * span / 2.0);
    let shift = shifts.find(|shift| {
        let center = prototype.center() + *shift;
        count <= 1 || terrain.is_clear(span + prototype.size, center, center, is_obstacle)
    })?;

    let position = |index| {
        let column_and_row = Vec2::new((index % columns) as f32, (index / columns) as f32);
        prototype.position + shift + (column_and_row - last_cell / 2.0) * cell
    };
    Some((0..count).map(position).collect())
}

/// Returns up to `count` positions on a grid: the nearest that a body can reach from the prototype's position.
fn flood_fill(prototype: &Body, count: u64, spacing: f32, terrain: &Terrain) -> Vec<Vec2> {
    let cell_size = prototype.size * spacing;
    let center = |cell: IVec2| prototype.center() + cell.as_vec2() * cell_size;
    let can_step = |from: IVec2, to: IVec2| {
        // The first cell may be closer to a wall than a body can be.
        let size = if from == IVec2::ZERO { Vec2::splat(0.01) } else { prototype.size };
        terrain.is_clear(size, center(from), center(to), is_obstacle)
            && terrain.is_clear(prototype.size, center(to), center(to), is_obstacle)
    };

    let mut positions = Vec::new();
    let mut seen = BTreeSet::from([[0, 0]]);
    let mut nearest_first = BinaryHeap::from([Reverse((0, [0, 0]))]);
    while (positions.len() as u64) < count
        && let Some(Reverse((_, cell))) = nearest_first.pop()
    {
        let cell = IVec2::from(cell);
        positions.push(prototype.position + cell.as_vec2() * cell_size);
        for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| cell + side) {
            if !seen.contains(&next.to_array()) && can_step(cell, next) {
                seen.insert(next.to_array());
                nearest_first.push(Reverse((next.as_i64vec2().length_squared(), next.to_array())));
            }
        }
    }
    positions
}

/// Returns positions for platformer bodies: a row along the floor, and then rows above it as far as the ceiling.
fn rows_on_floor(prototype: &Body, count: u64, terrain: &Terrain) -> Vec<Vec2> {
    let start = prototype.position;
    let cell = prototype.size * SPACING;
    let can_step = |from_feet: Vec2, to_feet: Vec2| {
        let from = from_feet + prototype.center_offset;
        let to = to_feet + prototype.center_offset;
        terrain.place(prototype.size, to_feet).position.distance(to_feet) < 0.01
            && terrain.ray(from, to).is_none()
            && terrain.is_clear(prototype.size, from, to, |kind| kind == ColliderKind::Hazard)
    };
    // The height is in whole tenths of a meter, so that two points on one floor compare as equal.
    let floor_height = |feet: Vec2| {
        terrain.floor_below(prototype.size, feet, 1e3).map(|floor| (floor.y * 10.0).round())
    };

    let mut row = vec![start];
    for sign in [1.0_f32, -1.0] {
        let step = Vec2::X * sign * cell.x;
        let candidates = (1..count).map(|steps| start + Vec2::X * sign * steps as f32 * cell.x);
        row.extend(candidates.take_while(|feet| {
            can_step(*feet - step, *feet)
                && floor_height(*feet).is_some()
                && floor_height(*feet) == floor_height(start)
        }));
    }
    row.sort_by(|a, b| a.distance(start).total_cmp(&b.distance(start)));

    let mut positions = row.clone();
    for rows_up in 1..count {
        let lift = Vec2::Y * rows_up as f32 * cell.y;
        row.retain(|feet| can_step(*feet + lift - Vec2::Y * cell.y, *feet + lift));
        positions.extend(row.iter().map(|feet| *feet + lift));
        if row.is_empty() || positions.len() as u64 >= count {
            break;
        }
    }
    positions
}

/// Returns as much of `offset` as moves `body` neither into a wall nor past one.
pub(super) fn clamp_to_walls(body: &Body, offset: Vec2, terrain: &Terrain) -> Vec2 {
    let start = body.center();
    let mut offset = terrain.ray(start, start + offset).map_or(offset, |wall| {
        offset.normalize_or_zero() * (wall.distance(start) - body.size.x / 2.0).max(0.0)
    });
    let fits = |center: Vec2| {
        terrain.is_clear(body.size, center, center, |kind| kind == ColliderKind::Solid)
    };
    // The ray follows the body's center, so the body's side may still be in a wall.
    while !terrain.has_gravity() && offset.length() > 0.01 && !fits(start + offset) && fits(start) {
        offset *= 0.75;
    }
    offset
}
