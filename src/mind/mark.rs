//! The shapes that show what a watched enemy was thinking.

use glam::Vec2;

use crate::level::Link;

/// A shape that shows part of what a [watched](crate::Runtime::watch) enemy was thinking. Each
/// variant has a meaning, and whoever draws it picks the color. Positions and lengths are in
/// meters, with y up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mark {
    /// A target's position, and the two points that the enemy predicts it is going to.
    #[non_exhaustive]
    Prediction {
        /// Where the target is.
        position: Vec2,
        /// Where the target's velocity takes it.
        velocity_point: Vec2,
        /// Where the target's velocity and its stick together take it.
        intended_point: Vec2,
    },
    /// An aim that slides onto the player as the player comes within a circle around the enemy.
    #[non_exhaustive]
    Blend {
        /// Where the player is.
        player: Vec2,
        /// The point that the enemy aims at while the player is outside the circle.
        ahead: Vec2,
        /// The radius of the circle.
        cap: f32,
    },
    /// The enemy's field of view, with its tip at the enemy's center.
    #[non_exhaustive]
    Cone {
        /// The direction of the middle of the cone, as a vector of length 1.
        facing: Vec2,
        /// How far the enemy can see.
        range: f32,
        /// The angle from one edge of the cone to the other.
        radians: f32,
    },
    /// A body that the enemy sees.
    #[non_exhaustive]
    Sighting {
        /// The body's center.
        at: Vec2,
        /// How much of the enemy's reaction delay has passed, from 0 to 1.
        noticed: f32,
    },
    /// A point that the enemy's script has used.
    #[non_exhaustive]
    Place {
        /// Where the point is.
        at: Vec2,
        /// What the point is: `"target"`, `"slot"`, `"intercept"` or `"waypoint"`.
        name: &'static str,
    },
    /// The velocity that the enemy is steering toward.
    #[non_exhaustive]
    Steering {
        /// The desired velocity, in meters per second.
        velocity: Vec2,
    },
    /// A line that the script drew with `draw_line`.
    #[non_exhaustive]
    Line {
        /// One end.
        from: Vec2,
        /// The other end.
        to: Vec2,
    },
    /// A circle that the script drew with `draw_circle`.
    #[non_exhaustive]
    Circle {
        /// The circle's center.
        at: Vec2,
        /// The circle's radius.
        radius: f32,
    },
    /// Text that the script drew with `draw_label`.
    #[non_exhaustive]
    Label {
        /// Where the text goes.
        at: Vec2,
        /// The text to show.
        text: String,
    },
    /// The route that the enemy means to take.
    #[non_exhaustive]
    Route {
        /// The route's links, from first to last.
        steps: Vec<Link>,
    },
}
