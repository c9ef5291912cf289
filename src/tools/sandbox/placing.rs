//! Where the members of a group start: around its place, and on the same side of every wall.

use std::{
    cell::LazyCell,
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
};

use glam::{IVec2, Vec2};

use crate::tools::scenario::{Actor, Entry, Side};
use lurcher::{
    Body, Level, Limits, Runtime, Spawn, View,
    diagnostic::ValidationErrors,
    nav::{ColliderKind, Terrain},
};

/// The members of a group start this many widths apart, or in a small room this many.
const SPACING: f32 = 1.25;
const TIGHT_SPACING: f32 = 1.01;

fn is_in_the_way(kind: ColliderKind) -> bool {
    matches!(kind, ColliderKind::Solid | ColliderKind::Hazard)
}

/// Places for `count` bodies like `model`. A group that its room cannot hold overlaps.
pub(super) fn homes(model: &Body, count: u64, terrain: &Terrain) -> Vec<Vec2> {
    let places = match terrain.level().view == View::TopDown || model.flies {
        true => spread_out(model, count, terrain),
        false => rows(model, count, terrain),
    };
    places.into_iter().cycle().take(count as usize).collect()
}

/// The spawns that an entry's members take by turns.
pub(super) fn spawns_of(actor: &Actor, level: &Level) -> Vec<Vec2> {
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

/// Whether its members are balls that enter together, and so each need a place.
pub(super) fn needs_room(actor: &Actor, level: &Level) -> bool {
    level.view == View::TopDown && actor.every == 0.0 && !actor.overlaps
}

/// For each of `count` balls that take `spawns` by turns, how far from its spawn it starts.
pub(super) fn offsets(model: &Body, count: u64, spawns: &[Vec2], terrain: &Terrain) -> Vec<Vec2> {
    let mut offsets = vec![Vec2::ZERO; count as usize];
    for (first, places) in places_around(spawns, model.size, count, terrain).iter().enumerate() {
        let ranks = (first..count as usize).step_by(spawns.len());
        for (rank, place) in ranks.zip(places.iter().cycle()) {
            offsets[rank] = *place - spawns[first];
        }
    }
    offsets
}

/// For each spawn, the places for its share of `count` balls. A small room gives too few.
fn places_around(spawns: &[Vec2], size: Vec2, count: u64, terrain: &Terrain) -> Vec<Vec<Vec2>> {
    let around = |(first, spawn): (usize, &Vec2)| {
        let share = (first..count as usize).step_by(spawns.len()).len();
        spread_out(&Body::new(0, *spawn).with_size(size), share as u64, terrain)
    };
    spawns.iter().enumerate().map(around).collect()
}

/// Up to `count` places. They make a square if one fits, or else they are the nearest that can be reached.
fn spread_out(model: &Body, count: u64, terrain: &Terrain) -> Vec<Vec2> {
    square(model, count, terrain)
        .or_else(|| {
            Some(flood(model, count, SPACING, terrain))
                .filter(|places| places.len() as u64 == count)
        })
        .unwrap_or_else(|| flood(model, count, TIGHT_SPACING, terrain))
}

/// Around the model's place, and as little aside as keeps it clear of walls. It then has no wall within
/// it, so no member is beyond a door.
fn square(model: &Body, count: u64, terrain: &Terrain) -> Option<Vec<Vec2>> {
    /// It tries so many shifts each way. The last has the model's place on the square's edge.
    const SHIFTS: i32 = 4;
    let cell = model.size * SPACING;
    let columns = ((count as f64).sqrt().ceil() as u64).max(1);
    let last = Vec2::new((columns - 1) as f32, count.div_ceil(columns) as f32 - 1.0);
    let span = last * cell;
    let mut shifts: Vec<IVec2> = (-SHIFTS..=SHIFTS)
        .flat_map(|x| (-SHIFTS..=SHIFTS).map(move |y| IVec2::new(x, y)))
        .collect();
    shifts.sort_by_key(|shift| shift.length_squared());
    let shift = shifts.into_iter().map(|shift| shift.as_vec2() / SHIFTS as f32 * span / 2.0).find(
        |shift| {
            let center = model.center() + *shift;
            count <= 1 || terrain.is_clear(span + model.size, center, center, is_in_the_way)
        },
    )?;
    let place = |index| Vec2::new((index % columns) as f32, (index / columns) as f32);
    Some(
        (0..count)
            .map(|index| model.position + shift + (place(index) - last / 2.0) * cell)
            .collect(),
    )
}

/// The nearest places that can be reached from the model's, up to `count`.
fn flood(model: &Body, count: u64, spacing: f32, terrain: &Terrain) -> Vec<Vec2> {
    let (at, cell) = (model.position, model.size * spacing);
    let center = |step: IVec2| model.center() + step.as_vec2() * cell;
    let can_step = |from: IVec2, to: IVec2| {
        // The first may stand closer to a wall than a body can.
        let size = if from == IVec2::ZERO { Vec2::splat(0.01) } else { model.size };
        terrain.is_clear(size, center(from), center(to), is_in_the_way)
            && terrain.is_clear(model.size, center(to), center(to), is_in_the_way)
    };
    let (mut places, mut seen) = (Vec::new(), BTreeSet::from([[0, 0]]));
    let mut nearest_first = BinaryHeap::from([Reverse((0, [0, 0]))]);
    while let Some(Reverse((_, step))) =
        nearest_first.pop().filter(|_| (places.len() as u64) < count)
    {
        let step = IVec2::from(step);
        places.push(at + step.as_vec2() * cell);
        for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| step + side) {
            if !seen.contains(&next.to_array()) && can_step(step, next) {
                seen.insert(next.to_array());
                nearest_first.push(Reverse((next.as_i64vec2().length_squared(), next.to_array())));
            }
        }
    }
    places
}

/// Along the floor, and then in rows over that, as far as the ceiling.
fn rows(model: &Body, count: u64, terrain: &Terrain) -> Vec<Vec2> {
    let (at, cell) = (model.position, model.size * SPACING);
    let is_free = |from: Vec2, feet: Vec2| {
        terrain.place(model.size, feet).position.distance(feet) < 0.01
            && terrain.ray(from + model.center_offset, feet + model.center_offset).is_none()
            && terrain.is_clear(
                model.size,
                from + model.center_offset,
                feet + model.center_offset,
                |kind| kind == ColliderKind::Hazard,
            )
    };
    let floor = |feet: Vec2| {
        terrain.floor_below(model.size, feet, 1e3).map(|floor| (floor.y * 10.0).round())
    };
    let side = |sign: f32| {
        let step = Vec2::X * sign * cell.x;
        let places = (1..count).map(move |steps| at + Vec2::X * sign * steps as f32 * cell.x);
        places.take_while(move |feet| {
            is_free(*feet - step, *feet) && floor(*feet).is_some() && floor(*feet) == floor(at)
        })
    };
    let mut row: Vec<Vec2> = [at].into_iter().chain(side(1.0)).chain(side(-1.0)).collect();
    row.sort_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
    let mut places = row.clone();
    for up in 1..count {
        let lift = Vec2::Y * up as f32 * cell.y;
        row.retain(|feet| is_free(*feet + lift - Vec2::Y * cell.y, *feet + lift));
        places.extend(row.iter().map(|feet| *feet + lift));
        if row.is_empty() || places.len() as u64 >= count {
            break;
        }
    }
    places
}

/// As much of `offset` as moves the body neither into a wall nor past one.
pub(super) fn within_walls(body: &Body, offset: Vec2, terrain: &Terrain) -> Vec2 {
    let start = body.center();
    let mut offset = terrain.ray(start, start + offset).map_or(offset, |wall| {
        offset.normalize_or_zero() * (wall.distance(start) - body.size.x / 2.0).max(0.0)
    });
    let fits = |at: Vec2| terrain.is_clear(body.size, at, at, |kind| kind == ColliderKind::Solid);
    // The ray is its center's, so its side may still be in a wall.
    while !terrain.has_gravity() && offset.length() > 0.01 && !fits(start + offset) && fits(start) {
        offset *= 0.75;
    }
    offset
}

/// Balls that enter together must each have a place, or they would press each other through the walls.
pub(super) fn check_room(
    errors: &mut ValidationErrors,
    entries: &[Entry],
    runtime: &Runtime,
    level: &Level,
) {
    let terrain = LazyCell::new(|| Terrain::new(level.clone()));
    for Entry { path, side, actor, .. } in entries {
        let needs_room = needs_room(actor, level) && *side != Side::Pickup;
        let Some(count) = actor.count.filter(|count| *count > 1 && needs_room) else { continue };
        let declared =
            match actor.behavior().map(|behavior| runtime.body_for(behavior, 0, actor.at)) {
                Some(Ok(Some(body))) => body.size.x,
                None => 1.0,
                Some(_) => continue,
            };
        let width = actor.radius.map_or(declared, |radius| 2.0 * radius);
        let spawns = spawns_of(actor, level);
        let (starts, called) =
            if spawns.is_empty() { (vec![actor.at], "`at`") } else { (spawns, "their spawns") };
        let places = places_around(&starts, Vec2::splat(width), count, &terrain);
        let room: usize = places.iter().map(Vec::len).sum();
        if (room as u64) < count {
            let [room, count] = [room, count as usize].map(Limits::count_text);
            let help = "lower the `count` or the `radius`, make the room larger, or give them `overlaps: true`";
            errors.add(
                format_args!("{path}/count"),
                format!("the walls around {called} leave room for {room} of these {count}"),
                Some(help.to_owned()),
            );
        }
    }
}
