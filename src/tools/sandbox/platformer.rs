//! Boxes that run, jump and fly, seen from the side. They pass through each other.

use glam::Vec2;

use super::{DT, Entity, top_down};
use lurcher::{
    Decisions, Footing, Intent,
    nav::{Drive, Gait, Motion, Terrain},
};

/// Meters below the level at which a fall kills.
const ABYSS: f32 = 30.0;
/// A stick must be pushed this far up or down to climb, or to drop through a platform.
const CLIMB_TILT: f32 = 0.5;

pub(super) fn step(entities: &mut [Entity], decisions: &Decisions, terrain: &Terrain, tick: u64) {
    let bottom = terrain.bounds().map_or(0.0, |(min, _)| min.y) - ABYSS;
    for entity in entities.iter_mut().filter(|entity| entity.life.is_alive && !entity.is_pickup()) {
        let asked = decisions.intent(entity.body.id);
        let mut motion = Motion::from(&entity.body);
        motion.drift = entity.drift;
        let (met, facing) = if entity.body.flies {
            let intent = top_down::act(entity, asked);
            let heading = intent.velocity.unwrap_or(intent.force).try_normalize();
            (
                terrain.fly(&mut motion, top_down::next_velocity(entity, &intent), DT),
                intent.facing.or(heading),
            )
        } else {
            let intent = asked.cloned().unwrap_or_default();
            let drive = drive(entity, &intent);
            let heading = (drive.run != 0.0).then(|| Vec2::X * drive.run.signum());
            (terrain.walk(&mut motion, drive, DT), intent.facing.or(heading))
        };
        let body = &mut entity.body;
        entity.previous = if met.portal { motion.position } else { body.position };
        (body.position, body.velocity, body.footing) =
            (motion.position, motion.velocity, motion.footing);
        (body.facing, entity.drift) = (facing.unwrap_or(body.facing), motion.drift);
        if met.hazard || (body.position.y < bottom && !body.flies) {
            entity.die(tick);
        }
    }
}

/// An enemy does as its script asks. A player keeps to its own speed and jump, whoever pilots it.
fn drive(entity: &mut Entity, intent: &Intent) -> Drive {
    let (body, mut drive) = (&entity.body, Drive::default());
    let climb_speed = Gait::from(body).climb_speed();
    let mut impulse = std::mem::take(&mut entity.knock).as_dvec2();
    drive.run = intent.run.or(intent.velocity.map(|velocity| velocity.x)).unwrap_or(0.0);
    (drive.jump, drive.climb) = (intent.jump.unwrap_or(0.0), intent.climb.unwrap_or(0.0));
    if !entity.is_player() {
        impulse += intent.impulse.as_dvec2() + intent.force.as_dvec2() * f64::from(DT);
    } else if entity.role.actor.behavior().is_some() {
        drive.run = drive.run.clamp(-body.speed, body.speed);
        (drive.jump, drive.climb) =
            (drive.jump.min(body.jump), drive.climb.clamp(-climb_speed, climb_speed));
        entity.body.stick =
            Vec2::new(drive.run / body.speed, drive.climb / climb_speed).clamp_length_max(1.0);
    } else {
        let stick = entity.controls.stick.clamp(Vec2::NEG_ONE, Vec2::ONE);
        drive.run = stick.x * body.speed;
        drive.climb = if stick.y.abs() >= CLIMB_TILT { climb_speed.copysign(stick.y) } else { 0.0 };
        drive.jump =
            if entity.controls.jump && body.footing != Footing::Air { body.jump } else { 0.0 };
    }
    drive.shove = (impulse / f64::from(entity.body.mass)).clamp_length_max(1e4).as_vec2();
    drive
}
