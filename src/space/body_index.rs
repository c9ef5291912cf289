//! A body's place in the index of one frame.

/// A body's rank by id in this frame. It does not depend on the order in which the game listed the
/// bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BodyIndex(pub u32);

impl BodyIndex {
    /// The index that a mind with no body has.
    pub const NONE: Self = Self(u32::MAX - 1);
}
