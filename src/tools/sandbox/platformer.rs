//! Moves the bodies of a platformer level. They are boxes that run, jump and fly, and they pass through each other.

use glam::Vec2;

use super::{
    DT, Entity,
    propulsion::{self, Propulsion},
};
use lurcher::{
    Decisions, Footing, Intent, PlatformState,
    nav::{Drive, Gait, Met, Motion, Terrain},
};

/// A body that falls this far below the level dies.
const FATAL_FALL_METERS: f32 = 30.0;
/// A stick must be pushed this far up or down to climb, or to drop through a platform.
const CLIMB_TILT: f32 = 0.5;

/// Moves every entity by one tick, and kills those that meet a hazard or fall out of the level.
pub(super) fn step(
    entities: &mut [Entity],
    decisions: &Decisions,
    terrain: &Terrain,
    platforms: &[PlatformState],
    tick: u64,
) {
    let fatal_height = terrain.bounds().map_or(0.0, |(min, _)| min.y) - FATAL_FALL_METERS;
    for entity in entities.iter_mut().filter(|entity| entity.is_mobile()) {
        let requested = decisions.intent(entity.body.id);
        let mut motion = Motion::from(&entity.body);
        motion.drift = entity.drift;
        motion.abilities = entity.abilities;
        motion.gravity_scale = entity.gravity_scale();

        let (contacts, facing) = if entity.body.flies {
            // A flyer accelerates as a top-down body does.
            let intent = propulsion::effective_intent(entity, &Propulsion::of(requested));
            let velocity = propulsion::next_velocity(entity, &intent);
            let contacts = terrain.fly(&mut motion, velocity, DT);
            // A surface takes away the part of the velocity that points into it.
            let taken = motion.velocity - velocity;
            entity.contacts.meet_wall(taken.try_normalize().filter(|_| taken.length() > 1e-3));
            (contacts, intent.facing())
        } else {
            let intent = requested.cloned().unwrap_or_default();
            let mut drive = drive(entity, &intent);
            if let Some(forced) = entity.forced_velocity {
                drive.run = forced.x;
                motion.velocity.x = forced.x;
                drive.rise = if forced.y == 0.0 { drive.rise } else { Some(forced.y) };
            }
            let heading = (drive.run != 0.0).then(|| Vec2::X * drive.run.signum());
            let contacts = terrain.walk_among(platforms, &mut motion, drive, DT);
            note_contacts(entity, &motion, drive, contacts);
            if entity.forced_velocity.is_some_and(|forced| forced.y != 0.0) {
                // A lunge through the air leaves no momentum.
                motion.velocity.y = 0.0;
            }
            (contacts, intent.facing.or(heading))
        };

        let body = &mut entity.body;
        entity.previous_position = if contacts.portal { motion.position } else { body.position };
        entity.drift = motion.drift;
        entity.abilities = motion.abilities;
        body.position = motion.position;
        body.velocity = motion.velocity;
        body.footing = motion.footing;
        body.facing = facing.unwrap_or(body.facing);
        if contacts.hazard || (body.position.y < fatal_height && !body.flies) {
            entity.die(tick);
        }
    }
}

/// Records whether a walker has landed or has run into a wall, in the step that takes its body to `motion`.
fn note_contacts(entity: &mut Entity, motion: &Motion, drive: Drive, met: Met) {
    let velocity = entity.body.velocity;
    if entity.body.footing == Footing::Air && motion.footing == Footing::Ground {
        entity.contacts.landing_speed = Some((-velocity.y).max(0.0));
    }
    let heading = if velocity.x == 0.0 { drive.run + drive.shove.x } else { velocity.x };
    entity.contacts.meet_wall(met.wall.then(|| Vec2::new(-heading.signum(), 0.0)));
}

/// Returns how a walking body runs, jumps and climbs in this tick, and uses up its knockback. An enemy does as its
/// script asks. A player keeps to its own speed and jump, whoever pilots it.
fn drive(entity: &mut Entity, intent: &Intent) -> Drive {
    let mut drive = Drive::default();
    let body = &entity.body;
    let climb_speed = Gait::from(body).climb_speed();
    let mut impulse = std::mem::take(&mut entity.knockback).as_dvec2();
    if entity.gravity_scale() == 0.0 {
        // Nothing would ever stop a weightless body that a hit had thrown upward.
        impulse.y = 0.0;
    }
    drive.run = intent.run.or(intent.velocity.map(|velocity| velocity.x)).unwrap_or(0.0);
    drive.jump = intent.jump.unwrap_or(0.0);
    drive.hold_jump = intent.hold_jump;
    drive.climb = intent.climb.unwrap_or(0.0);
    let mut dashes = intent.dash;

    if !entity.is_player() {
        drive.rise = intent.rise;
        impulse += intent.impulse.as_dvec2() + intent.force.as_dvec2() * f64::from(DT);
    } else if entity.template.actor.behavior().is_some() {
        drive.run = drive.run.clamp(-body.speed, body.speed);
        drive.jump = drive.jump.min(body.jump);
        drive.climb = drive.climb.clamp(-climb_speed, climb_speed);
        entity.body.stick =
            Vec2::new(drive.run / body.speed, drive.climb / climb_speed).clamp_length_max(1.0);
    } else {
        let stick = entity.controls.stick.clamp(Vec2::NEG_ONE, Vec2::ONE);
        drive.run = stick.x * body.speed;
        drive.climb = if stick.y.abs() >= CLIMB_TILT { climb_speed.copysign(stick.y) } else { 0.0 };
        // A held button jumps again from the ground, but each move in the air takes a new press.
        let controls = entity.controls;
        let last = std::mem::replace(&mut entity.last_controls, controls);
        let jumps = controls.jump && (body.footing != Footing::Air || !last.jump);
        drive.jump = if jumps { body.jump } else { 0.0 };
        drive.hold_jump = controls.jump;
        dashes = controls.dash && !last.dash && entity.forced_velocity.is_none();
    }

    if dashes {
        let heading = if drive.run == 0.0 { entity.body.facing.x } else { drive.run };
        drive.dash = heading.signum();
    }
    drive.shove = (impulse / f64::from(entity.body.mass)).clamp_length_max(1e4).as_vec2();
    drive
}
