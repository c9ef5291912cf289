//! The platformer's one mover. Players, enemies and link generation all use it.

use glam::Vec2;

use crate::{
    api::{Body, Footing},
    space::{Collider, ColliderKind, FLOOR, Near, SKIN, Terrain},
};

/// Meters a second.
const MAX_SPEED: f32 = 400.0;
/// A walk is taken in strides no longer than this, so that it follows the ground at any speed.
const STRIDE: f32 = 0.125;
/// How far the ground can fall away for each meter walked: the steepest floor.
const FALL_AWAY: f32 = 1.21;
/// The shares of a shove that fade each second, on the ground and in the air.
const GRIP: f32 = 4.0;
const AIR_GRIP: f32 = 1.5;
/// Meters a second below which a shove is spent.
const SPENT: f32 = 0.5;

/// A body, as far as moving it goes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// Its width and height.
    pub size: Vec2,
    /// Its feet.
    pub position: Vec2,
    /// Meters a second.
    pub velocity: Vec2,
    /// What holds it up.
    pub footing: Footing,
    /// What is left of sideways shoves, in meters a second. It adds to the run.
    pub drift: f32,
}

impl From<&Body> for Motion {
    /// With no drift.
    fn from(body: &Body) -> Self {
        let Body { size, position, velocity, footing, .. } = *body;
        Self { size, position, velocity, footing, drift: 0.0 }
    }
}

/// What a body tries to do for one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drive {
    /// Meters a second to the right. It takes effect at once, also in the air.
    pub run: f32,
    /// Meters to jump, from the ground or a ladder.
    pub jump: f32,
    /// Meters a second up a ladder. Below 0 it also lets go of a one-way platform.
    pub climb: f32,
    /// A change of velocity from outside, such as a knock.
    pub shove: Vec2,
}

/// What a body met in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Met {
    /// A wall stopped it.
    pub wall: bool,
    /// Its head hit a ceiling.
    pub ceiling: bool,
    /// It touched a hazard.
    pub hazard: bool,
    /// It went through a portal.
    pub portal: bool,
}

impl Terrain {
    /// A body at rest at `feet`, or as near as there is room.
    pub fn place(&self, size: Vec2, feet: Vec2) -> Motion {
        let position = self.clear_spot(size, feet).unwrap_or(feet);
        let floor = self.floor_below(size, position, 2.0 * SKIN);
        let footing = if floor.is_some() { Footing::Ground } else { Footing::Air };
        Motion {
            size,
            position: floor.unwrap_or(position),
            velocity: Vec2::ZERO,
            footing,
            drift: 0.0,
        }
    }

    /// Where a box of `size` that fell from `feet` would land, if within `reach` meters.
    pub fn floor_below(&self, size: Vec2, feet: Vec2, reach: f32) -> Option<Vec2> {
        let near = self.near(size, feet - Vec2::Y * reach, feet);
        first_hit(&near, size, feet, Vec2::NEG_Y * reach, true).map(|hit| hit.position)
    }

    /// Moves a body under gravity for `dt` seconds. Nothing in its path is skipped.
    pub fn walk(&self, motion: &mut Motion, drive: Drive, dt: f32) -> Met {
        if !is_a_step(dt) {
            return Met::default();
        }
        let gravity = self.level().gravity;
        let limit = |speed: f32| speed.clamp(-MAX_SPEED, MAX_SPEED);
        let mut rise = if motion.footing == Footing::Air { motion.velocity.y } else { 0.0 };
        let is_jumping = drive.jump > 0.0 && motion.footing != Footing::Air;
        if is_jumping {
            (rise, motion.drift) = ((2.0 * gravity * drive.jump).sqrt(), 0.0);
        }
        let is_lifted = is_jumping || drive.shove.y > gravity * dt;
        (rise, motion.drift) = (limit(rise + drive.shove.y), limit(motion.drift + drive.shove.x));
        let (run, climb) = (limit(drive.run + motion.drift), limit(drive.climb));
        let reach = run.abs() * (1.0 + FALL_AWAY) + rise.abs() + climb.abs() + gravity * dt;
        let mut step = Step::new(self, motion, reach * dt);
        let was_in_the_air = step.motion.footing == Footing::Air;
        match step.ladder(climb).filter(|_| !is_lifted) {
            Some(ladder) => step.climb(ladder, Vec2::new(run, climb), dt),
            None if step.motion.footing == Footing::Ground && !is_lifted => {
                step.run(run, climb < 0.0, dt)
            }
            None => step.fall(Vec2::new(run, rise), gravity, dt),
        }
        let met = step.end();
        let is_held = motion.footing != Footing::Air;
        motion.velocity.x = if met.wall { 0.0 } else { run };
        motion.drift /= 1.0 + dt * if is_held { GRIP } else { AIR_GRIP };
        let is_spent = motion.drift.abs() < SPENT || (was_in_the_air && is_held);
        if met.wall || (is_spent && drive.shove.x == 0.0) {
            motion.drift = 0.0;
        }
        met
    }

    /// Moves a body at `velocity` for `dt` seconds, with no gravity. It slides along solids, and
    /// passes one-way platforms.
    pub fn fly(&self, motion: &mut Motion, velocity: Vec2, dt: f32) -> Met {
        if !is_a_step(dt) {
            return Met::default();
        }
        let mut velocity = velocity.clamp(Vec2::splat(-MAX_SPEED), Vec2::splat(MAX_SPEED));
        let mut step = Step::new(self, motion, velocity.length() * dt);
        let mut delta = velocity * dt;
        for _ in 0..MAX_BOUNCES {
            let Some((normal, rest)) = step.advance(delta, false) else { break };
            delta = rest.reject_from_normalized(normal);
            velocity = velocity.reject_from_normalized(normal);
        }
        let met = step.end();
        (motion.velocity, motion.footing) = (velocity, Footing::Air);
        met
    }
}

/// Whether it is not a pause, or nonsense.
fn is_a_step(dt: f32) -> bool {
    dt > 0.0 && dt.is_finite()
}

/// The faces that one move can slide along.
const MAX_BOUNCES: usize = 4;

struct Hit {
    position: Vec2,
    normal: Vec2,
    /// The share of the move that was made.
    share: f32,
}

#[inline]
fn first_hit(
    near: &[&Collider],
    size: Vec2,
    feet: Vec2,
    delta: Vec2,
    with_thin: bool,
) -> Option<Hit> {
    let mut first: Option<(f32, Vec2, f32)> = None;
    for piece in near.iter().filter(|piece| {
        piece.kind == ColliderKind::Solid || (with_thin && piece.kind == ColliderKind::Thin)
    }) {
        let Some(crossing) = piece.cross(size, feet, delta) else { continue };
        if let Some((normal, outside)) = crossing.face
            && (piece.kind == ColliderKind::Solid || normal.y >= FLOOR)
            && first.is_none_or(|(enter, ..)| crossing.enter < enter)
        {
            first = Some((crossing.enter, normal, outside));
        }
    }
    let (_, normal, outside) = first?;
    let share = (outside / -normal.dot(delta)).max(0.0);
    // One that had sunk into the skin is put back on the face, so that it cannot creep through.
    let lift = if normal.y >= FLOOR { Vec2::Y / normal.y } else { normal } * -outside.min(0.0);
    Some(Hit { position: feet + delta * share + lift, normal, share })
}

/// One step in progress.
struct Step<'a> {
    terrain: &'a Terrain,
    near: Near<'a>,
    motion: &'a mut Motion,
    met: Met,
}

impl<'a> Step<'a> {
    /// The body will go no further than `reach` meters.
    fn new(terrain: &'a Terrain, motion: &'a mut Motion, reach: f32) -> Self {
        let (size, reach) = (motion.size, reach + 20.0 * SKIN);
        let around = |feet: Vec2| terrain.near(size, feet - reach, feet + reach);
        let mut near = around(motion.position);
        if near
            .iter()
            .any(|piece| piece.kind == ColliderKind::Solid && piece.holds(size, motion.position))
        {
            motion.position = terrain.clear_spot(size, motion.position).unwrap_or(motion.position);
            near = around(motion.position);
        }
        Self { terrain, near, motion, met: Met::default() }
    }

    fn end(self) -> Met {
        self.met
    }

    /// Goes along `delta` until something stops it. Gives that face's normal, and the rest of the
    /// move. A portal ends the move.
    fn advance(&mut self, delta: Vec2, with_thin: bool) -> Option<(Vec2, Vec2)> {
        let Motion { size, position: start, .. } = *self.motion;
        let hit = first_hit(&self.near, size, start, delta, with_thin);
        self.motion.position = hit.as_ref().map_or(start + delta, |hit| hit.position);
        self.touch(start);
        hit.filter(|_| !self.met.portal).map(|hit| (hit.normal, delta * (1.0 - hit.share)))
    }

    /// Meets the hazards and portals on the way from `start`. A portal takes only a body that
    /// enters it, so two can face each other, and only one that has room at its exit.
    fn touch(&mut self, start: Vec2) {
        let (size, delta) = (self.motion.size, self.motion.position - start);
        let (mut hazard, mut portal) = (f32::MAX, (f32::MAX, None));
        for piece in self
            .near
            .iter()
            .filter(|piece| matches!(piece.kind, ColliderKind::Hazard | ColliderKind::Portal(_)))
        {
            match (piece.kind, piece.cross(size, start, delta)) {
                (ColliderKind::Hazard, Some(crossing)) => hazard = hazard.min(crossing.enter),
                (ColliderKind::Portal(exit), Some(crossing))
                    if crossing.face.is_some() && crossing.enter < portal.0 =>
                {
                    portal = self
                        .terrain
                        .exit(size, exit)
                        .map_or(portal, |exit| (crossing.enter, Some(exit)));
                }
                _ => {}
            }
        }
        self.met.hazard |= hazard < portal.0;
        if let Some(exit) = portal.1 {
            (self.motion.position, self.met.portal) = (exit, true);
        }
    }

    fn floor(&self, reach: f32, with_thin: bool) -> Option<Vec2> {
        let Motion { size, position, .. } = *self.motion;
        let hit = first_hit(&self.near, size, position, Vec2::NEG_Y * reach, with_thin)?;
        (hit.normal.y >= FLOOR).then_some(hit.position)
    }

    fn run(&mut self, speed: f32, lets_go: bool, dt: f32) {
        let (start, strides) = (self.motion.position, (speed.abs() * dt / STRIDE).ceil().max(1.0));
        let stride = speed * dt / strides;
        for taken in 1..=strides as u32 {
            let mut delta = Vec2::X * stride;
            for _ in 0..MAX_BOUNCES {
                // The only one-way platform that a stride can meet is a ramp, which it goes up.
                let Some((normal, rest)) = self.advance(delta, !lets_go) else { break };
                if normal.y < FLOOR {
                    self.met.wall = true;
                    break;
                }
                delta = Vec2::new(rest.x, -rest.x * normal.x / normal.y);
            }
            if self.met.portal {
                (self.motion.footing, self.motion.velocity.y) = (Footing::Air, 0.0);
                return;
            }
            let Some(floor) = self.floor(stride.abs() * FALL_AWAY + 10.0 * SKIN, !lets_go) else {
                self.motion.position.y -= if lets_go { 3.0 * SKIN } else { 0.0 };
                let rest = Vec2::X * stride * (strides - taken as f32);
                self.met.wall |= self.advance(rest, false).is_some();
                (self.motion.footing, self.motion.velocity.y) = (Footing::Air, 0.0);
                return;
            };
            let above = std::mem::replace(&mut self.motion.position, floor);
            self.touch(above);
            if self.met.wall || self.met.portal {
                break;
            }
        }
        self.motion.velocity.y =
            if self.met.portal { 0.0 } else { (self.motion.position.y - start.y) / dt };
    }

    /// On the exact parabola, so that a jump is as high at any `dt`.
    fn fall(&mut self, velocity: Vec2, gravity: f32, dt: f32) {
        let mut delta = (velocity - Vec2::Y * gravity * dt / 2.0) * dt;
        (self.motion.footing, self.motion.velocity.y) = (Footing::Air, velocity.y - gravity * dt);
        let mut last = Vec2::ZERO;
        for _ in 0..MAX_BOUNCES {
            let Some((normal, rest)) = self.advance(delta, true) else { break };
            // Two steep faces that meet hold a body up, so that it can jump out.
            let is_wedged = normal.x * last.x < 0.0 && normal.y + last.y > 0.0 && rest.y < 0.0;
            last = normal;
            if normal.y >= FLOOR || is_wedged {
                (self.motion.footing, self.motion.velocity.y) = (Footing::Ground, 0.0);
                break;
            }
            delta = rest.reject_from_normalized(normal);
            if normal.y < 0.0 {
                (self.met.ceiling, self.motion.velocity.y) =
                    (true, self.motion.velocity.y.min(0.0));
            } else if normal.y == 0.0 || rest.x * normal.x < 0.0 {
                // A steep slope is a wall to a run, which would otherwise climb it.
                (self.met.wall, delta) = (true, Vec2::Y * rest.y);
            }
        }
    }

    /// The ladder that it is on, or takes hold of.
    fn ladder(&self, climb: f32) -> Option<&'a Collider> {
        let Motion { position, footing, .. } = *self.motion;
        self.near.iter().copied().find(|piece| {
            piece.kind == ColliderKind::Ladder
                && position.clamp(piece.min - SKIN, piece.max + SKIN) == position
                && match climb {
                    0.0 => footing == Footing::Ladder,
                    up if up > 0.0 => position.y < piece.max.y - SKIN,
                    _ => position.y > piece.min.y + SKIN,
                }
        })
    }

    fn climb(&mut self, ladder: &Collider, velocity: Vec2, dt: f32) {
        let start = self.motion.position;
        let height = (start.y + velocity.y * dt).clamp(ladder.min.y, ladder.max.y);
        self.met.wall = self.advance(Vec2::X * velocity.x * dt, false).is_some();
        let is_stopped =
            !self.met.portal && self.advance(Vec2::Y * (height - start.y), false).is_some();
        let is_at_an_end = height <= ladder.min.y || height >= ladder.max.y;
        let floor = self
            .floor(2.0 * SKIN, true)
            .filter(|_| is_stopped || is_at_an_end || velocity.y == 0.0);
        let floor = floor.filter(|_| !self.met.portal);
        self.motion.position = floor.unwrap_or(self.motion.position);
        self.motion.footing = if floor.is_some() { Footing::Ground } else { Footing::Ladder };
        self.motion.velocity.y = if is_stopped { 0.0 } else { (height - start.y) / dt };
    }
}

impl Terrain {
    /// Where a box of `size` comes out of a portal that leads to `exit`, if it has room there.
    pub(crate) fn exit(&self, size: Vec2, exit: Vec2) -> Option<Vec2> {
        self.clear_spot(size, exit).filter(|spot| spot.distance(exit) <= size.x * 0.65)
    }
}
