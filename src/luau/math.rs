//! The math functions that Luau calls in place of the C library's, which give other bits on each platform.
//! `build/portable_math.h` sends Luau's calls here: those of the `math` and `vector` libraries, and of `^`.

type Unary = extern "C" fn(f64) -> f64;
type Binary = extern "C" fn(f64, f64) -> f64;

/// The header's `LurcherMath`.
#[repr(C)]
struct MathTable {
    unary: [Unary; 13],
    binary: [Binary; 2],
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
    binary: c_functions![atan2(y, x), pow(x, y)],
};
