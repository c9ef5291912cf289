//! One move of a body through the terrain, by collide and slide.
//!
//! A [`MoveStep`] collects the nearby colliders once, and pushes the body out of any solid. Then
//! one of its modes moves the body: `run`, `fall`, `climb` or `fly`. Each mode is a series of calls
//! to `advance`, which sweeps the box up to the first hit and triggers the hazards and portals on
//! the way. The mode decides how the rest of the move slides along the surface that was hit.

use glam::Vec2;

use super::{
    Met, Motion,
    sweep::{OneWayPlatforms, first_hit},
};
use crate::{
    api::Footing,
    space::{Collider, ColliderKind, MIN_FLOOR_NORMAL_Y, NearbyColliders, SKIN, Terrain},
};

/// The rise over the run of the steepest floor: how far the ground can fall away in a meter of
/// running.
pub(super) const MAX_FLOOR_SLOPE: f32 = 1.21;
/// A run is split into strides of at most this many meters, so that it follows the ground at any
/// speed.
const MAX_STRIDE: f32 = 0.125;
/// The number of surfaces that one move can slide along.
const MAX_SLIDES: usize = 4;

/// A move that a surface cut short.
struct BlockedMove {
    /// The unit normal of the surface.
    normal: Vec2,
    /// The part of the move that was not made.
    remaining: Vec2,
}

/// One step in progress.
pub(super) struct MoveStep<'a> {
    terrain: &'a Terrain,
    /// Every collider that the body can touch during the step.
    nearby: NearbyColliders<'a>,
    motion: &'a mut Motion,
    met: Met,
}

impl<'a> MoveStep<'a> {
    /// Begins a step in which the body will move no more than `max_distance` meters.
    /// `platforms` are colliders besides the terrain's own.
    #[inline]
    pub fn new(
        terrain: &'a Terrain,
        platforms: &'a [Collider],
        motion: &'a mut Motion,
        max_distance: f32,
    ) -> Self {
        let size = motion.size;
        let reach = max_distance + 20.0 * SKIN;
        let colliders_around =
            |feet: Vec2| terrain.colliders_near(size, feet - reach, feet + reach);

        let mut nearby = colliders_around(motion.position);
        let is_in_solid = nearby.iter().any(|collider| {
            collider.kind == ColliderKind::Solid && collider.overlaps(size, motion.position)
        });
        if is_in_solid {
            motion.position =
                terrain.nearest_free_position(size, motion.position).unwrap_or(motion.position);
            nearby = colliders_around(motion.position);
        }
        nearby.extend(platforms);
        Self { terrain, nearby, motion, met: Met::default() }
    }

    #[inline]
    pub fn finish(self) -> Met {
        self.met
    }

    /// Runs along the ground at `speed`. Each stride moves sideways, climbing any slope that it
    /// meets, and then snaps down to the floor. The body becomes airborne where there is no floor.
    pub fn run(&mut self, speed: f32, one_way: OneWayPlatforms, dt: f32) {
        let start = self.motion.position;
        let strides = (speed.abs() * dt / MAX_STRIDE).ceil().max(1.0);
        let stride = speed * dt / strides;
        for taken in 1..=strides as u32 {
            self.take_stride(stride, one_way);
            if self.met.portal {
                self.leave_ground();
                return;
            }

            let max_drop = stride.abs() * MAX_FLOOR_SLOPE + 10.0 * SKIN;
            let Some(floor) = self.floor_within(max_drop, one_way) else {
                if one_way == OneWayPlatforms::Ignore {
                    // Below the skin of the platform, the body cannot land on it again.
                    self.motion.position.y -= 3.0 * SKIN;
                }
                let remaining = Vec2::X * stride * (strides - taken as f32);
                self.met.wall |= self.advance(remaining, OneWayPlatforms::Ignore).is_some();
                self.leave_ground();
                return;
            };
            let above_floor = std::mem::replace(&mut self.motion.position, floor);
            self.touch_triggers(above_floor);
            if self.met.wall || self.met.portal {
                break;
            }
        }
        self.motion.velocity.y =
            if self.met.portal { 0.0 } else { (self.motion.position.y - start.y) / dt };
    }

    /// Moves `stride` meters to the right, going up floors and stopping at anything steeper.
    #[inline]
    fn take_stride(&mut self, stride: f32, one_way: OneWayPlatforms) {
        let mut delta = Vec2::X * stride;
        for _ in 0..MAX_SLIDES {
            // The only one-way platform that a stride can hit is a ramp, which the body goes up.
            let Some(BlockedMove { normal, remaining }) = self.advance(delta, one_way) else {
                break;
            };
            if normal.y < MIN_FLOOR_NORMAL_Y {
                self.met.wall |= !self.step_up(remaining.x);
                break;
            }
            delta = Vec2::new(remaining.x, -remaining.x * normal.x / normal.y);
        }
    }

    /// Lifts the body onto the obstacle that has stopped it, and `distance` meters onward, if the
    /// obstacle is low enough for its `step_up`. Returns whether the body got onto it.
    fn step_up(&mut self, distance: f32) -> bool {
        let Motion { size, position: start, movement, .. } = *self.motion;
        if movement.step_up <= 0.0 {
            return false;
        }
        let solid_hit =
            |from, delta| first_hit(&self.nearby, size, from, delta, OneWayPlatforms::Ignore);
        let lift = Vec2::Y * movement.step_up;
        let raised = solid_hit(start, lift).map_or(start + lift, |hit| hit.position);
        // The body goes far enough to get a foot onto the obstacle.
        let onward = Vec2::X * distance.abs().max(4.0 * SKIN).copysign(distance);
        if solid_hit(raised, onward).is_some() {
            return false;
        }
        let top =
            solid_hit(raised + onward, -lift).filter(|hit| hit.normal.y >= MIN_FLOOR_NORMAL_Y);
        let Some(top) = top else { return false };
        self.motion.position = top.position;
        self.touch_triggers(start);
        true
    }

    /// Moves the body by `delta` as a moving platform does, as far as the level lets it.
    pub fn carry(&mut self, delta: Vec2) {
        self.advance(Vec2::X * delta.x, OneWayPlatforms::Ignore);
        if !self.met.portal {
            self.advance(Vec2::Y * delta.y, OneWayPlatforms::Block);
        }
    }

    fn leave_ground(&mut self) {
        self.motion.footing = Footing::Air;
        self.motion.velocity.y = 0.0;
    }

    /// Moves through the air by `delta`, up or down. Unless something is hit, the body then has an
    /// upward speed of `end_rise`.
    pub fn fall(&mut self, mut delta: Vec2, end_rise: f32) {
        self.motion.footing = Footing::Air;
        self.motion.velocity.y = end_rise;

        let mut previous_normal = Vec2::ZERO;
        for _ in 0..MAX_SLIDES {
            let Some(blocked) = self.advance(delta, OneWayPlatforms::Block) else { break };
            let BlockedMove { normal, remaining } = blocked;

            // Two steep faces that form a V hold a body up, so that it can jump out.
            let is_wedged = normal.x * previous_normal.x < 0.0
                && normal.y + previous_normal.y > 0.0
                && remaining.y < 0.0;
            previous_normal = normal;
            if normal.y >= MIN_FLOOR_NORMAL_Y || is_wedged {
                self.motion.footing = Footing::Ground;
                self.motion.velocity.y = 0.0;
                break;
            }

            delta = remaining.reject_from_normalized(normal);
            if normal.y < 0.0 {
                self.met.ceiling = true;
                self.motion.velocity.y = self.motion.velocity.y.min(0.0);
            } else if normal.y == 0.0 || remaining.x * normal.x < 0.0 {
                // A steep slope counts as a wall. Otherwise a body could climb it by running at it.
                self.met.wall = true;
                delta = Vec2::Y * remaining.y;
            }
        }
    }

    /// Returns the ladder that the body is on, or that it grabs by climbing at `climb_speed`.
    #[inline]
    pub fn held_ladder(&self, climb_speed: f32) -> Option<&'a Collider> {
        let Motion { position, footing, .. } = *self.motion;
        let wants_to_hold = |ladder: &Collider| {
            if climb_speed == 0.0 {
                footing == Footing::Ladder
            } else if climb_speed > 0.0 {
                position.y < ladder.max.y - SKIN
            } else {
                position.y > ladder.min.y + SKIN
            }
        };
        self.nearby.iter().copied().find(|collider| {
            collider.kind == ColliderKind::Ladder
                && position.clamp(collider.min - SKIN, collider.max + SKIN) == position
                && wants_to_hold(collider)
        })
    }

    /// Moves on a ladder, first sideways and then up or down. A body that stops at a floor stands
    /// on it.
    pub fn climb(&mut self, ladder: &Collider, velocity: Vec2, dt: f32) {
        let start = self.motion.position;
        let target_y = (start.y + velocity.y * dt).clamp(ladder.min.y, ladder.max.y);
        self.met.wall = self.advance(Vec2::X * velocity.x * dt, OneWayPlatforms::Ignore).is_some();
        let is_blocked = !self.met.portal
            && self.advance(Vec2::Y * (target_y - start.y), OneWayPlatforms::Ignore).is_some();

        let is_at_an_end = target_y <= ladder.min.y || target_y >= ladder.max.y;
        let has_stopped = is_blocked || is_at_an_end || velocity.y == 0.0;
        if has_stopped
            && !self.met.portal
            && let Some(floor) = self.floor_within(2.0 * SKIN, OneWayPlatforms::Block)
        {
            self.motion.position = floor;
            self.motion.footing = Footing::Ground;
        } else {
            self.motion.footing = Footing::Ladder;
        }
        self.motion.velocity.y = if is_blocked { 0.0 } else { (target_y - start.y) / dt };
    }

    /// Moves with no gravity. Each surface that is hit removes the part of the velocity that points
    /// into it.
    #[inline]
    pub fn fly(&mut self, mut velocity: Vec2, dt: f32) {
        let mut delta = velocity * dt;
        for _ in 0..MAX_SLIDES {
            let Some(blocked) = self.advance(delta, OneWayPlatforms::Ignore) else { break };
            delta = blocked.remaining.reject_from_normalized(blocked.normal);
            velocity = velocity.reject_from_normalized(blocked.normal);
        }
        self.motion.velocity = velocity;
        self.motion.footing = Footing::Air;
    }

    /// Moves the body by `delta`, or until a surface stops it. Returns `None` if no part of the
    /// move is left, either because nothing was hit or because a portal took the body.
    fn advance(&mut self, delta: Vec2, one_way: OneWayPlatforms) -> Option<BlockedMove> {
        let Motion { size, position: start, .. } = *self.motion;
        let hit = first_hit(&self.nearby, size, start, delta, one_way);
        self.motion.position = hit.as_ref().map_or(start + delta, |hit| hit.position);
        self.touch_triggers(start);
        if self.met.portal {
            return None;
        }
        hit.map(|hit| BlockedMove { normal: hit.normal, remaining: delta * (1.0 - hit.fraction) })
    }

    /// Triggers the hazards and the first portal between `start` and the body's position.
    ///
    /// A portal takes only a body that enters it from outside, so two portals can lead into each
    /// other. It also takes only a body that has room at its exit.
    fn touch_triggers(&mut self, start: Vec2) {
        let size = self.motion.size;
        let delta = self.motion.position - start;
        // The fractions of the move at which the first hazard and the first portal are entered.
        let mut first_hazard = f32::MAX;
        let mut first_portal = f32::MAX;
        let mut portal_exit = None;
        for collider in &self.nearby {
            if !matches!(collider.kind, ColliderKind::Hazard | ColliderKind::Portal(_)) {
                continue;
            }
            let Some(overlap) = collider.sweep(size, start, delta) else { continue };
            if collider.kind == ColliderKind::Hazard {
                first_hazard = first_hazard.min(overlap.enter);
            } else if let ColliderKind::Portal(exit) = collider.kind
                && overlap.entry_face.is_some()
                && overlap.enter < first_portal
                && let Some(exit) = self.terrain.fit_portal_exit(size, exit)
            {
                first_portal = overlap.enter;
                portal_exit = Some(exit);
            }
        }

        self.met.hazard |= first_hazard < first_portal;
        if let Some(exit) = portal_exit {
            self.motion.position = exit;
            self.met.portal = true;
        }
    }

    /// Returns where the feet would stand on a floor that is at most `max_drop` meters below them.
    fn floor_within(&self, max_drop: f32, one_way: OneWayPlatforms) -> Option<Vec2> {
        let Motion { size, position, .. } = *self.motion;
        let hit = first_hit(&self.nearby, size, position, Vec2::NEG_Y * max_drop, one_way)?;
        (hit.normal.y >= MIN_FLOOR_NORMAL_Y).then_some(hit.position)
    }
}
