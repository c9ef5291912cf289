//! The pure functions that say what an attack or a projectile hits. They need no runtime, so a callback may use them.

use std::mem::MaybeUninit;

use lurcher::{AttackPhase, Vec2};

use super::{
    attack::{LurcherAttack, LurcherGun},
    projectile::LurcherProjectile,
};
use crate::{
    body::LurcherBody,
    pointers::{LurcherBool, list, required, write_optional},
    status::{Failure, LurcherStatus, Result, status_of},
    telegraph::LurcherZone,
    value::LurcherVec2,
};

/// The most points in the outline of a zone.
#[expect(dead_code, reason = "it is for the header")]
pub const LURCHER_MAX_OUTLINE_POINTS: usize = 50;

/// One of the `LURCHER_PHASE_` constants.
pub type LurcherPhase = u32;

/// The wind-up, which warns of the attack.
pub const LURCHER_PHASE_STARTUP: LurcherPhase = 0;
/// The attack can hit.
pub const LURCHER_PHASE_ACTIVE: LurcherPhase = 1;
/// The attack is spent, and the attacker is not yet free.
pub const LURCHER_PHASE_RECOVERY: LurcherPhase = 2;

/// What an attack is doing during one step.
#[repr(C)]
pub struct LurcherAttackStage {
    /// A step in which the active phase begins is always active, so that no step is too long to hit.
    phase: LurcherPhase,
    /// How much of that phase has passed, from 0 to 1.
    progress: f32,
    /// The place that the attack covers. It hits there only while it is active.
    zone: LurcherZone,
}

/// Writes `points` to a game's array, and their number to `count`.
///
/// # Safety
/// `first` must be null, or point to room for `capacity` points.
unsafe fn write_points(
    points: impl Iterator<Item = Vec2>,
    first: *mut LurcherVec2,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Result {
    let count = required(count, "count")?;
    // SAFETY: the caller promises the room, which need not hold anything yet.
    unsafe { list(first.cast::<MaybeUninit<LurcherVec2>>(), capacity, "points") }?;
    let points: Vec<Vec2> = points.take(capacity + 1).collect();
    if points.len() > capacity {
        return Err(Failure::bad_argument(format_args!(
            "there are more points than the `capacity` of {capacity}"
        )));
    }
    for (index, point) in points.iter().enumerate() {
        // SAFETY: the index is less than the capacity.
        unsafe { first.add(index).write((*point).into()) };
    }
    count.write(points.len());
    Ok(())
}

/// Gives what an attack does in the step from `old_age` to `age`, in seconds since it began. It has ended once its age
/// reaches the sum of its three phases.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_attack_stage(
    attack: Option<&LurcherAttack>,
    attacker: Option<&LurcherBody>,
    old_age: f32,
    age: f32,
    stage: Option<&mut MaybeUninit<LurcherAttackStage>>,
) -> LurcherStatus {
    status_of(|| {
        let (attack, attacker) =
            (required(attack, "attack")?.read()?, required(attacker, "attacker")?.read()?);
        let found = attack.stage(&attacker, old_age, age);
        let phase = match found.phase {
            AttackPhase::Startup => LURCHER_PHASE_STARTUP,
            AttackPhase::Active => LURCHER_PHASE_ACTIVE,
            AttackPhase::Recovery => LURCHER_PHASE_RECOVERY,
        };
        let zone = LurcherZone::new(found.zone);
        required(stage, "stage")?.write(LurcherAttackStage {
            phase,
            progress: found.progress,
            zone,
        });
        Ok(())
    })
}

/// Gives the impulse with which a hit throws `victim` away from `attacker`.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_attack_impulse(
    attack: Option<&LurcherAttack>,
    attacker: Option<&LurcherBody>,
    victim: Option<&LurcherBody>,
    impulse: Option<&mut MaybeUninit<LurcherVec2>>,
) -> LurcherStatus {
    status_of(|| {
        let (attacker, victim) =
            (required(attacker, "attacker")?.read()?, required(victim, "victim")?.read()?);
        let found = required(attack, "attack")?.read()?.impulse_on(&attacker, &victim);
        required(impulse, "impulse")?.write(found.into());
        Ok(())
    })
}

/// Says whether `body` is in `zone`, even partly. Walls make no difference.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_zone_overlaps(
    zone: Option<&LurcherZone>,
    body: Option<&LurcherBody>,
    overlaps: Option<&mut MaybeUninit<LurcherBool>>,
) -> LurcherStatus {
    status_of(|| {
        let (zone, body) = (required(zone, "zone")?.read()?, required(body, "body")?.read()?);
        required(overlaps, "overlaps")?.write(zone.is_some_and(|zone| zone.overlaps(&body)).into());
        Ok(())
    })
}

/// Writes points around a zone's edge to your array, for drawing it. A fan of triangles from the first point fills the
/// zone. A `capacity` of `LURCHER_MAX_OUTLINE_POINTS` is always enough.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_zone_outline(
    zone: Option<&LurcherZone>,
    points: *mut LurcherVec2,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LurcherStatus {
    status_of(|| {
        let outline = required(zone, "zone")?.read()?.into_iter().flat_map(|zone| zone.outline());
        // SAFETY: the game says that it has room for so many points.
        unsafe { write_points(outline, points, capacity, count) }
    })
}

/// Writes the direction of each shot to your array, for a gun that points along the aim, which may have any length. The
/// gun's `count` is enough `capacity`.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_gun_directions(
    gun: Option<&LurcherGun>,
    aim_x: f32,
    aim_y: f32,
    points: *mut LurcherVec2,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LurcherStatus {
    status_of(|| {
        let gun = required(gun, "gun")?.read()?;
        let aim = Vec2::new(aim_x, aim_y).normalize_or_zero();
        let directions = gun.into_iter().flat_map(|gun| gun.directions(aim));
        // SAFETY: the game says that it has room for so many points.
        unsafe { write_points(directions, points, capacity, count) }
    })
}

/// Gives how far along its way to a point a projectile first touches `body`, from 0 to 1, or `LURCHER_UNSET` if it misses.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_projectile_first_touch(
    projectile: Option<&LurcherProjectile>,
    to_x: f32,
    to_y: f32,
    body: Option<&LurcherBody>,
    fraction: Option<&mut MaybeUninit<f32>>,
) -> LurcherStatus {
    status_of(|| {
        let body = required(body, "body")?.read()?;
        let found =
            required(projectile, "projectile")?.read()?.first_touch(Vec2::new(to_x, to_y), &body);
        required(fraction, "fraction")?.write(write_optional(found));
        Ok(())
    })
}

/// Says whether `body` faces a hit that comes from a direction, within an arc of `degrees`. This is the test for a shield.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_body_faces(
    body: Option<&LurcherBody>,
    toward_attacker_x: f32,
    toward_attacker_y: f32,
    degrees: f32,
    faces: Option<&mut MaybeUninit<LurcherBool>>,
) -> LurcherStatus {
    status_of(|| {
        let toward_attacker = Vec2::new(toward_attacker_x, toward_attacker_y);
        let found = required(body, "body")?.read()?.faces(toward_attacker, degrees);
        required(faces, "faces")?.write(found.into());
        Ok(())
    })
}
