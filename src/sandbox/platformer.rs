//! Boxes that run, jump and fly, seen from the side. They pass through each other.

use glam::Vec2;

use super::{DT, Member, top_down};
use crate::{
    Decisions, Footing, Intent,
    nav::{Drive, Gait, Motion, Terrain},
};

/// Meters below the level at which a fall kills.
const ABYSS: f32 = 30.0;
/// A stick must be pushed this far up or down to climb, or to drop through a platform.
const CLIMB_TILT: f32 = 0.5;

pub(super) fn step(members: &mut [Member], decisions: &Decisions, terrain: &Terrain, tick: u64) {
    let bottom = terrain.bounds().map_or(0.0, |(min, _)| min.y) - ABYSS;
    for member in members.iter_mut().filter(|member| member.life.is_alive && !member.is_pickup()) {
        let asked = decisions.intent(member.body.id);
        let mut motion = Motion::from(&member.body);
        motion.drift = member.drift;
        let (met, facing) = if member.body.flies {
            let intent = top_down::act(member, asked);
            let heading = intent.velocity.unwrap_or(intent.force).try_normalize();
            (
                terrain.fly(&mut motion, top_down::next_velocity(member, &intent), DT),
                intent.facing.or(heading),
            )
        } else {
            let intent = asked.cloned().unwrap_or_default();
            let drive = drive(member, &intent);
            let heading = (drive.run != 0.0).then(|| Vec2::X * drive.run.signum());
            (terrain.walk(&mut motion, drive, DT), intent.facing.or(heading))
        };
        let body = &mut member.body;
        member.previous = if met.portal { motion.position } else { body.position };
        (body.position, body.velocity, body.footing) =
            (motion.position, motion.velocity, motion.footing);
        (body.facing, member.drift) = (facing.unwrap_or(body.facing), motion.drift);
        if met.hazard || (body.position.y < bottom && !body.flies) {
            member.die(tick);
        }
    }
}

/// An enemy does as its script asks. A player keeps to its own speed and jump, whoever pilots it.
fn drive(member: &mut Member, intent: &Intent) -> Drive {
    let (body, mut drive) = (&member.body, Drive::default());
    let climb_speed = Gait::from(body).climb_speed();
    let mut impulse = std::mem::take(&mut member.knock).as_dvec2();
    drive.run = intent.run.or(intent.velocity.map(|velocity| velocity.x)).unwrap_or(0.0);
    (drive.jump, drive.climb) = (intent.jump.unwrap_or(0.0), intent.climb.unwrap_or(0.0));
    if !member.is_player() {
        impulse += intent.impulse.as_dvec2() + intent.force.as_dvec2() * f64::from(DT);
    } else if member.role.actor.behavior().is_some() {
        drive.run = drive.run.clamp(-body.speed, body.speed);
        (drive.jump, drive.climb) =
            (drive.jump.min(body.jump), drive.climb.clamp(-climb_speed, climb_speed));
        member.body.stick =
            Vec2::new(drive.run / body.speed, drive.climb / climb_speed).clamp_length_max(1.0);
    } else {
        let stick = member.controls.stick.clamp(Vec2::NEG_ONE, Vec2::ONE);
        drive.run = stick.x * body.speed;
        drive.climb = if stick.y.abs() >= CLIMB_TILT { climb_speed.copysign(stick.y) } else { 0.0 };
        drive.jump =
            if member.controls.jump && body.footing != Footing::Air { body.jump } else { 0.0 };
    }
    drive.shove = (impulse / f64::from(member.body.mass)).clamp_length_max(1e4).as_vec2();
    drive
}
