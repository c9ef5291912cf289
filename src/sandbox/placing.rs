//! Where the members of a group start: around its place, and on the same side of every wall.

use std::{
    cell::LazyCell,
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
};

use glam::{IVec2, Vec2};

use crate::{
    Body, Level, Limits, Runtime, View,
    model::{
        Flaws,
        scenario::{Entry, Side},
    },
    nav::Terrain,
    space::piece::Kind,
};

/// The members of a group start this many widths apart.
const SPACING: f32 = 1.25;

fn is_in_the_way(kind: Kind) -> bool {
    matches!(kind, Kind::Solid | Kind::Hazard)
}

/// Places for `count` bodies like `model`. A group that its room cannot hold overlaps.
pub(super) fn homes(model: &Body, count: u64, terrain: &Terrain) -> Vec<Vec2> {
    let places = match terrain.level().view == View::TopDown || model.flies {
        true => spread_out(model, count, terrain),
        false => rows(model, count, terrain),
    };
    places.into_iter().cycle().take(count as usize).collect()
}

/// A square, or where that would meet a wall, the nearest places that can be reached: up to `count`.
fn spread_out(model: &Body, count: u64, terrain: &Terrain) -> Vec<Vec2> {
    let (at, cell) = (model.position, model.size * SPACING);
    let columns = ((count as f64).sqrt().ceil() as u64).max(1);
    let last = Vec2::new((columns - 1) as f32, count.div_ceil(columns) as f32 - 1.0);
    if count <= 1
        || terrain.is_clear(last * cell + model.size, model.center(), model.center(), is_in_the_way)
    {
        let place = |index| Vec2::new((index % columns) as f32, (index / columns) as f32);
        return (0..count).map(|index| at + (place(index) - last / 2.0) * cell).collect();
    }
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
    let wall = terrain.ray(body.center(), body.center() + offset);
    wall.map_or(offset, |wall| {
        offset.normalize_or_zero() * (wall.distance(body.center()) - body.size.x / 2.0).max(0.0)
    })
}

/// Balls that enter together must each have a place, or they would press each other through the walls.
pub(super) fn check_room(flaws: &mut Flaws, entries: &[Entry], runtime: &Runtime, level: &Level) {
    let terrain = LazyCell::new(|| Terrain::new(level.clone()));
    for Entry { path, side, actor, .. } in entries.iter().filter(|_| level.view == View::TopDown) {
        let is_at_its_place = actor.spawns.is_empty() && actor.on.is_none();
        let needs_room =
            is_at_its_place && actor.every == 0.0 && !actor.overlaps && *side != Side::Pickup;
        let Some(count) = actor.count.filter(|count| *count > 1 && needs_room) else { continue };
        let declared =
            match actor.behavior().map(|behavior| runtime.body_for(behavior, 0, actor.at)) {
                Some(Ok(Some(body))) => body.size.x,
                None => 1.0,
                Some(_) => continue,
            };
        let width = actor.radius.map_or(declared, |radius| 2.0 * radius);
        let room =
            spread_out(&Body::new(0, actor.at).with_size(Vec2::splat(width)), count, &terrain)
                .len();
        if (room as u64) < count {
            let [room, count] = [room, count as usize].map(Limits::count_text);
            let help = "lower the `count` or the `radius`, move `at`, or let them enter by turns with `every`";
            flaws.add(
                format_args!("{path}/count"),
                format!("the walls around `at` leave room for {room} of these {count}"),
                Some(help.to_owned()),
            );
        }
    }
}
