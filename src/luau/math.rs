//! The math functions that Luau calls in place of the C library's, which give other bits on each platform.
//! `build/portable_math.h` sends Luau's calls here: those of the `math` and `vector` libraries, and of `^`.

use std::{ffi::c_int, mem::MaybeUninit};

type Unary = extern "C" fn(f64) -> f64;
type Binary = extern "C" fn(f64, f64) -> f64;

/// The header's `LurcherMath`.
#[repr(C)]
struct MathTable {
    unary: [Unary; 13],
    binary: [Binary; 3],
    frexp: extern "C" fn(f64, &mut MaybeUninit<c_int>) -> f64,
    ldexp: extern "C" fn(f64, c_int) -> f64,
    modf: extern "C" fn(f64, &mut MaybeUninit<f64>) -> f64,
}

/// Makes a C function of each of these functions of `libm`.
macro_rules! c_functions {
    ($($name:ident($($argument:ident),*)),* $(,)?) => {
        [$({
            extern "C" fn $name($($argument: f64),*) -> f64 {
                libm::$name($($argument),*)
            }
            $name
        }),*]
    };
}

#[unsafe(export_name = "lurcher_luau_math")]
static MATH_TABLE: MathTable = MathTable {
    unary: c_functions![
        acos(x),
        asin(x),
        atan(x),
        cos(x),
        cosh(x),
        exp(x),
        log(x),
        log10(x),
        log2(x),
        sin(x),
        sinh(x),
        tan(x),
        tanh(x),
    ],
    binary: c_functions![atan2(y, x), fmod(x, y), pow(x, y)],
    frexp,
    ldexp,
    modf,
};

extern "C" fn frexp(x: f64, exponent: &mut MaybeUninit<c_int>) -> f64 {
    let (fraction, power) = libm::frexp(x);
    exponent.write(power);
    fraction
}

extern "C" fn ldexp(x: f64, exponent: c_int) -> f64 {
    libm::ldexp(x, exponent)
}

extern "C" fn modf(x: f64, whole: &mut MaybeUninit<f64>) -> f64 {
    let (fraction, integer) = libm::modf(x);
    whole.write(integer);
    fraction
}
