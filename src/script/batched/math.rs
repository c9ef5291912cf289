//! Luau's `math` library, with the same operations in the same order as in `lmathlib.cpp`.

use std::f64::consts::PI;

use super::value::LaneValue::{self, Bool, Number};

/// The most arguments that a function here is given.
pub(super) const MAX_MATH_ARGUMENTS: usize = 8;

const RADIANS_PER_DEGREE: f64 = PI / 180.0;

/// Returns `None` for arguments that it leaves to Luau, such as too few or too many.
pub(super) type MathFunction = fn(&[f64]) -> Option<LaneValue>;

/// Expands to a [`MathFunction`] of exactly these arguments.
macro_rules! of {
    (|$($argument:ident),*| $result:expr) => {
        |arguments| match *arguments {
            [$($argument),*] => Some($result),
            _ => None,
        }
    };
}

/// Each function with its name in `math`. The function `random` is a primitive.
pub(super) const MATH_FUNCTIONS: [(&str, MathFunction); 31] = [
    ("abs", of!(|x| Number(x.abs()))),
    ("acos", of!(|x| Number(libm::acos(x)))),
    ("asin", of!(|x| Number(libm::asin(x)))),
    ("atan", of!(|x| Number(libm::atan(x)))),
    ("atan2", of!(|y, x| Number(libm::atan2(y, x)))),
    ("ceil", of!(|x| Number(x.ceil()))),
    ("clamp", clamp),
    ("cos", of!(|x| Number(libm::cos(x)))),
    ("cosh", of!(|x| Number(libm::cosh(x)))),
    ("deg", of!(|x| Number(x / RADIANS_PER_DEGREE))),
    ("exp", of!(|x| Number(libm::exp(x)))),
    ("floor", of!(|x| Number(x.floor()))),
    ("fmod", of!(|x, y| Number(libm::fmod(x, y)))),
    ("isfinite", of!(|x| Bool(x.is_finite()))),
    ("isinf", of!(|x| Bool(x.is_infinite()))),
    ("isnan", of!(|x| Bool(x.is_nan()))),
    (
        "lerp",
        of!(|from, to, share| Number(if share == 1.0 { to } else { from + (to - from) * share })),
    ),
    ("log", log),
    ("log10", of!(|x| Number(libm::log10(x)))),
    (
        "map",
        of!(|x, low, high, new_low, new_high| Number(
            new_low + (x - low) * (new_high - new_low) / (high - low)
        )),
    ),
    ("max", |all| {
        all.iter().copied().reduce(|most, x| if x > most { x } else { most }).map(Number)
    }),
    ("min", |all| {
        all.iter().copied().reduce(|least, x| if x < least { x } else { least }).map(Number)
    }),
    ("pow", of!(|x, y| Number(libm::pow(x, y)))),
    ("rad", of!(|x| Number(x * RADIANS_PER_DEGREE))),
    ("round", of!(|x| Number(x.round()))),
    ("sign", of!(|x| Number(f64::from(i8::from(x > 0.0) - i8::from(x < 0.0))))),
    ("sin", of!(|x| Number(libm::sin(x)))),
    ("sinh", of!(|x| Number(libm::sinh(x)))),
    ("sqrt", of!(|x| Number(x.sqrt()))),
    ("tan", of!(|x| Number(libm::tan(x)))),
    ("tanh", of!(|x| Number(libm::tanh(x)))),
];

fn clamp(arguments: &[f64]) -> Option<LaneValue> {
    match *arguments {
        [x, low, high] if low <= high => Some(Number(x.clamp(low, high))),
        _ => None,
    }
}

fn log(arguments: &[f64]) -> Option<LaneValue> {
    Some(Number(match *arguments {
        [x] => libm::log(x),
        [x, 2.0] => libm::log2(x),
        [x, 10.0] => libm::log10(x),
        [x, base] => libm::log(x) / libm::log(base),
        _ => return None,
    }))
}
