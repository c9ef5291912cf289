//! Luau's operators, with the same operations in the same order as in its interpreter, `lvmexecute.cpp`.
//!
//! A function returns `None` for operands that it leaves to Luau. Most of those are a fault there.

use glam::Vec3;

use super::value::LaneValue::{self, Number, Vector};
use crate::luau::{Operator, TestKind};

#[inline(always)]
pub(super) fn arithmetic(
    operator: Operator,
    left: LaneValue,
    right: LaneValue,
) -> Option<LaneValue> {
    use Operator::{Add, Divide, FloorDivide, Multiply, Subtract};

    let [left, right] = match (left, operator, right) {
        (Number(left), _, Number(right)) => return Some(Number(on_numbers(operator, left, right))),
        (Vector(left), _, Vector(right)) if operator != FloorDivide => [left, right],
        (Vector(left), Multiply | Divide, Number(right)) => [left, [right as f32; 3]],
        (Number(left), Multiply | Divide, Vector(right)) => [[left as f32; 3], right],
        _ => return None,
    };
    let (left, right) = (Vec3::from(left), Vec3::from(right));
    let result = match operator {
        Add => left + right,
        Subtract => left - right,
        Multiply => left * right,
        Divide => left / right,
        _ => return None,
    };
    Some(Vector(result.into()))
}

#[inline(always)]
fn on_numbers(operator: Operator, left: f64, right: f64) -> f64 {
    match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::FloorDivide => (left / right).floor(),
        Operator::Modulo => left - (left / right).floor() * right,
        Operator::PowerOfLiteral if right == 2.0 => left * left,
        Operator::PowerOfLiteral if right == 3.0 => left * left * left,
        Operator::PowerOfLiteral if right == 0.5 => left.sqrt(),
        Operator::Power | Operator::PowerOfLiteral => libm::pow(left, right),
    }
}

#[inline(always)]
pub(super) fn negate(value: LaneValue) -> Option<LaneValue> {
    match value {
        Number(number) => Some(Number(-number)),
        Vector(components) => Some(Vector((-Vec3::from(components)).into())),
        _ => None,
    }
}

/// Returns the outcome of a test. A test of truth ignores `right`.
#[inline(always)]
pub(super) fn test(kind: TestKind, left: LaneValue, right: LaneValue) -> Option<bool> {
    match (kind, left, right) {
        (TestKind::Truth, ..) => Some(left.is_truthy()),
        (TestKind::Equal, ..) => Some(left == right),
        (TestKind::Less, Number(left), Number(right)) => Some(left < right),
        (TestKind::AtMost, Number(left), Number(right)) => Some(left <= right),
        _ => None,
    }
}
