//! The Lua values that the batch executor can hold.

use glam::Vec2;

use crate::space::BodyIndex;

/// One lane's value. Two values are equal here exactly when they are equal in Luau.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(u32)]
pub(in crate::script) enum LaneValue {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    /// Luau's vectors have a z. It is seldom other than zero, but dividing by a vector or by zero makes it NaN.
    Vector([f32; 3]),
    Body(BodyIndex),
    /// Holds the node's index in the level.
    Node(u32),
    /// Holds the string's index in the [`Pool`](super::pool::Pool).
    Text(u32),
    /// A frozen table with no metatable. Holds the index of its copy in the pool.
    Table(u32),
}

impl LaneValue {
    #[inline(always)]
    pub fn vector(vector: Vec2) -> Self {
        Self::Vector([vector.x, vector.y, 0.0])
    }

    #[inline(always)]
    pub fn is_truthy(self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }
}
