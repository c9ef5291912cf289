//! What an inspected enemy was thinking, as shapes.

use glam::Vec2;

/// A shape with a meaning. Whoever draws it picks the color.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mark {
    /// Where a target is, and the two places that it may be going.
    #[non_exhaustive]
    Prediction {
        /// Where it is.
        position: Vec2,
        /// Where its velocity takes it.
        velocity_point: Vec2,
        /// Where its velocity and its stick take it.
        intended_point: Vec2,
    },
    /// An aim that slides onto the player inside a circle around the enemy.
    #[non_exhaustive]
    Blend {
        /// Where the player is.
        player: Vec2,
        /// The aim from outside the circle.
        ahead: Vec2,
        /// The radius of the circle.
        cap: f32,
    },
}
