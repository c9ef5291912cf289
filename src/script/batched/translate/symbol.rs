//! What the translator knows of the value in a register.

use std::sync::Arc;

use crate::script::batched::{columns::Operand, value::LaneValue};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Symbol {
    /// A value that is the same in every call.
    Known(KnownValue),
    /// A value that only a running lane has.
    Operand(Operand),
    /// A frozen table or a function.
    Object(HeapObject),
    /// The argument `p`.
    Params,
    /// The argument `mem`.
    Memory,
    /// The method of this name, of a value that only a running lane has.
    Method(Arc<str>),
    /// The function that `ipairs` returns.
    ListIterator,
    /// A value that a routine cannot use.
    Opaque,
}

impl Symbol {
    pub const NIL: Self = Self::known(LaneValue::Nil);

    pub const fn known(value: LaneValue) -> Self {
        Self::Known(KnownValue(value))
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Known(KnownValue(LaneValue::Number(number))) = self {
            Some(*number)
        } else {
            None
        }
    }

    /// Returns whether the value is neither nil nor false, if that is the same in every call.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Known(known) => Some(known.0.is_truthy()),
            Self::Object(_) | Self::Params | Self::Memory | Self::Operand(Operand::Me) => {
                Some(true)
            }
            _ => None,
        }
    }
}

/// A value that equals another only if one can stand for the other. In Lua, 0 equals -0, and NaN equals nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct KnownValue(pub LaneValue);

impl PartialEq for KnownValue {
    fn eq(&self, other: &Self) -> bool {
        match (self.0, other.0) {
            (LaneValue::Number(one), LaneValue::Number(other)) => one.to_bits() == other.to_bits(),
            (LaneValue::Vector(one), LaneValue::Vector(other)) => {
                one.map(f32::to_bits) == other.map(f32::to_bits)
            }
            (one, other) => one == other,
        }
    }
}

/// A value that stays on the VM's stack while one routine is translated.
#[derive(Clone, Copy, Debug)]
pub(super) struct HeapObject {
    pub position: i32,
    pub identity: usize,
}

impl PartialEq for HeapObject {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}
