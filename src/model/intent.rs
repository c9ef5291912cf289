//! What the runtime tells the game each tick.

use glam::Vec2;

/// What one enemy wants done to its body this tick. The game applies what suits it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Intent {
    /// Newtons, to apply for the length of the step.
    pub force: Vec2,
    /// Newton-seconds, to apply once.
    pub impulse: Vec2,
    /// Meters a second to move at, for a body that is moved and not pushed.
    pub velocity: Option<Vec2>,
    /// A direction to look in, of length 1.
    pub facing: Option<Vec2>,
    /// Meters a second to run at, to the right, on the ground or in the air.
    pub run: Option<f32>,
    /// Meters to jump, if the body stands.
    pub jump: Option<f32>,
    /// Meters a second to climb a ladder at. Below 0 it also lets go of a one-way platform.
    pub climb: Option<f32>,
    /// A direction to fire in from the body's center, of length 1.
    pub fire: Option<Vec2>,
    /// The last point that the script pushed toward or followed. It is for display, and asks for nothing.
    pub aim: Option<Vec2>,
}
