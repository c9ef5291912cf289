//! What a fight leaves for the workbench to draw.

use glam::Vec2;

use lurcher::Zone;

/// Something that is over within one tick, and is kept for a moment so that the workbench can draw it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flash {
    /// A shot that hit at once.
    Shot { from: Vec2, to: Vec2 },
    /// The last active moment of an attack that has no recovery.
    Blow(Zone),
    /// A hit that a body at this position has blocked or parried, with the direction that the hit came from.
    Deflection { at: Vec2, toward_attacker: Vec2 },
}
