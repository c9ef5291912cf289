//! Math that gives the same bits on every platform.
//!
//! `+`, `-`, `*`, `/` and `sqrt` already do. The standard library's `sin`, `powi` and the like do not, and nor does
//! glam's `Vec2::from_angle`, so `clippy.toml` forbids them. Use this module, or the `libm` crate. Each function here
//! works in 64 bits and rounds once, so its result is nearly always the nearest `f32`.

use glam::Vec2;

/// Returns the sine of an angle.
pub fn sin(radians: f32) -> f32 {
    libm::sin(radians.into()) as f32
}

/// Returns the vector of length 1 that points `radians` counterclockwise from the right.
pub fn direction(radians: f32) -> Vec2 {
    let (sine, cosine) = libm::sincos(radians.into());
    Vec2::new(cosine as f32, sine as f32)
}

/// Does what [`Vec2::is_finite`] does, in half the instructions.
#[inline(always)]
pub(crate) fn is_finite(vector: Vec2) -> bool {
    // Zero times a finite number is zero, and zero times anything else is NaN, which equals nothing.
    vector.x * 0.0 == vector.y * 0.0
}

/// Returns whether two vectors are the same to the bit. A cache must ask this, since `-0.0 == 0.0` and a result can keep the sign.
#[inline(always)]
pub(crate) fn have_same_bits(a: Vec2, b: Vec2) -> bool {
    a.to_array().map(f32::to_bits) == b.to_array().map(f32::to_bits)
}

/// Returns whether the processor has been set to treat tiny numbers as zero on this thread, as some audio and physics
/// libraries do.
pub(crate) fn flushes_to_zero() -> bool {
    std::hint::black_box(std::hint::black_box(f32::MIN_POSITIVE) / 2.0).to_bits() == 0
}

/// Multiplying a number by itself.
pub(crate) trait Squared {
    fn squared(self) -> Self;
}

impl Squared for f32 {
    #[inline]
    fn squared(self) -> Self {
        self * self
    }
}

impl Squared for f64 {
    #[inline]
    fn squared(self) -> Self {
        self * self
    }
}
