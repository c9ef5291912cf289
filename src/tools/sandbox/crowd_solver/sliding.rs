//! Moves one ball among walls. Whatever its speed, and however hard a crowd presses, it passes through none.

use glam::Vec2;

use super::{
    ball::{BallMotion, CrowdBall, LEANING_METERS, MIN_BOUNCE_SPEED, RESTITUTION},
    walls::{ConvexWall, WallIndex},
};

/// A ball that is this near to a wall is touching it.
pub(in crate::tools::sandbox) const WALL_TOUCH_METERS: f32 = 0.02;
/// How far beyond its path a ball looks for walls, in meters. If it finds none, it moves that far before it looks again.
const LOOKAHEAD_METERS: f32 = 0.25;
/// How far one stride may take a ball into a wall, in radii. Its center stays outside, so it comes out on its own side.
const MAX_STRIDE_DEPTH: f32 = 0.5;
/// The most strides in one substep. A ball that needs more stops short.
const MAX_STRIDES: u32 = 64;
/// The most times that a ball is pushed out of a wall after one stride. In a corner, each push leads into another wall.
const MAX_PUSHES: u32 = 6;
/// A ball that is this deep in a wall after those pushes, in radii, is in a gap that is too narrow for it.
const WEDGED_DEPTH: f32 = 0.01;
/// A depth in meters that is put down to rounding.
const ROUNDING_METERS: f32 = 1e-4;

/// The move of one ball in one substep.
pub(super) struct WallSlide<'a> {
    /// The ball as it was at the start of the tick.
    pub ball: &'a mut CrowdBall,
    pub motion: &'a mut BallMotion,
    pub walls: &'a WallIndex,
    pub substep_seconds: f32,
}

impl WallSlide<'_> {
    /// Moves the ball by its travel, in strides, and turns it at each wall. Returns how many meters it can then go in any
    /// direction before it touches a wall.
    pub fn run(mut self) -> f32 {
        let radius = self.ball.radius;
        let length = self.motion.travel.length();
        let mut gap = self.gap_within(length + LOOKAHEAD_METERS);
        if gap - length > WALL_TOUCH_METERS {
            self.motion.position += self.motion.travel;
            return gap - length - WALL_TOUCH_METERS;
        }

        let mut share_left = 1.0_f32;
        for _ in 0..MAX_STRIDES {
            let safe_meters = gap.max(0.0) + radius * MAX_STRIDE_DEPTH;
            let share = share_left.min(safe_meters / self.motion.travel.length());
            let start = self.motion.position;
            self.motion.position += self.motion.travel * share;

            let new_gap = self.push_out_of_walls();
            if new_gap < gap.min(-radius * WEDGED_DEPTH) {
                *self.motion = BallMotion { position: start, travel: Vec2::ZERO };
                break;
            }
            gap = new_gap;
            share_left -= share;
            if share_left <= 0.0 {
                break;
            }
        }
        0.0
    }

    /// Returns the distance from the ball's surface to the nearest wall, or `range` if that is less.
    fn gap_within(&self, range: f32) -> f32 {
        let nearest = self.walls.nearest(self.motion.position, self.ball.radius + range);
        nearest.map_or(range, |(_, distance)| distance.meters - self.ball.radius)
    }

    /// Returns the gap that is left between the ball and the nearest wall, which is negative if they still overlap.
    ///
    /// The deepest wall goes first. That also clears the hidden corner of the next wall in a row, so a ball slides over
    /// a seam without a bump.
    fn push_out_of_walls(&mut self) -> f32 {
        let range = self.ball.radius + WALL_TOUCH_METERS;
        for _ in 0..MAX_PUSHES {
            let Some((wall, distance)) = self.walls.nearest(self.motion.position, range) else {
                return WALL_TOUCH_METERS;
            };
            self.ball.wall_normal = Some(distance.normal);
            let gap = distance.meters - self.ball.radius;
            if gap > -ROUNDING_METERS {
                return gap;
            }
            self.motion.position -= distance.normal * gap;
            self.turn_at(wall, distance.normal);
        }
        self.gap_within(WALL_TOUCH_METERS)
    }

    /// Takes away the ball's travel into a wall, and adds its bounce.
    fn turn_at(&mut self, wall: &ConvexWall, normal: Vec2) {
        let approach = -self.motion.travel.dot(normal);
        if approach <= 0.0 {
            return;
        }
        self.motion.travel += normal * approach;

        // Any more speed than the last tick's comes from a force, or from the pressure of the crowd.
        let speed = (approach / self.substep_seconds).min(-self.ball.last_velocity.dot(normal));
        if self.ball.has_momentum
            && speed > MIN_BOUNCE_SPEED
            && wall.distance_to(self.ball.position).meters > self.ball.radius + LEANING_METERS
        {
            self.motion.travel += normal * (RESTITUTION * speed * self.substep_seconds);
        }
    }
}
