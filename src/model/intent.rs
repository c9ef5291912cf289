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
    /// The last point that the script pushed toward. It is for display, and asks for nothing.
    pub aim: Option<Vec2>,
}
