//! Vectors and random numbers. The VM itself does `+`, `-`, `*` and `/` on vectors.

use glam::Vec2;
use rand_pcg::rand_core::Rng;

use super::{arguments::RandomBound, declare::primitives};
use crate::{
    math,
    script::context::{Fault, MindContext, NoContext},
    steer,
};

primitives!(
    /// Makes a vector. You can add and subtract vectors, and multiply and divide them by numbers.
    #[declare(Global, Function)]
    #[example = "local above = player.position + vec(0, 2)"]
    fn vec(_: &mut NoContext, x: f32, y: f32) -> Vec2 {
        Vec2::new(x, y)
    }

    /// Returns a random number from this enemy's own stream. With no arguments, the number is from
    /// 0 up to 1. With one, it is a whole number from 1 to `low`. With two, it is a whole number
    /// from `low` to `high`.
    #[declare(Math, LenientFunction)]
    #[example = "me:push(vec(5, 0):rotate(math.random() * 2 * math.pi))"]
    fn random(
        context: &mut MindContext,
        low: RandomBound,
        high: RandomBound,
    ) -> Result<f64, Fault> {
        // An `f64` has 53 bits of precision.
        let bits = context.pending.random.next_u64() >> 11;
        let fraction = bits as f64 / (1_u64 << 53) as f64;

        let (low, high) = match (low.0, high.0) {
            (None, _) => return Ok(fraction),
            (Some(only_bound), None) => (1.0, only_bound),
            (Some(low), Some(high)) => (low, high),
        };
        if low > high {
            return Err(Fault::new(format!("`random` has no number from {low} to {high}")));
        }
        Ok(low + (fraction * (high - low + 1.0)).floor())
    }

    /// How far the vector goes to the right.
    #[declare(Vector, Field)]
    #[example = "local is_left = player.position.x < me.position.x"]
    fn x(_: &mut NoContext, this: Vec2) -> f32 {
        this.x
    }

    /// How far the vector goes up.
    #[declare(Vector, Field)]
    #[example = "local is_rising = player.velocity.y > 0"]
    fn y(_: &mut NoContext, this: Vec2) -> f32 {
        this.y
    }

    /// Returns the vector's length.
    #[declare(Vector, Function)]
    #[example = "local five = vec(3, 4):length()"]
    fn length(_: &mut NoContext, this: Vec2) -> f64 {
        this.as_dvec2().length()
    }

    /// Returns a vector of length 1 in the same direction. A zero vector stays zero.
    #[declare(Vector, Function)]
    #[example = "local heading = me.velocity:unit()"]
    fn unit(_: &mut NoContext, this: Vec2) -> Vec2 {
        steer::toward(Vec2::ZERO, this, 1.0)
    }

    /// Returns the dot product, which is above 0 when the two vectors are less than 90 degrees
    /// apart.
    #[declare(Vector, Function)]
    #[example = "local is_ahead = me.facing:dot(me:direction_to(player)) > 0"]
    fn dot(_: &mut NoContext, this: Vec2, other: Vec2) -> f32 {
        this.dot(other)
    }

    /// Returns the vector turned counterclockwise by `radians`.
    #[declare(Vector, Function)]
    #[example = "local sideways = me.facing:rotate(math.pi / 2)"]
    fn rotate(_: &mut NoContext, this: Vec2, radians: f32) -> Vec2 {
        math::direction(radians).rotate(this)
    }

    /// Returns the vector's direction, in radians counterclockwise from the right, from -π to π.
    #[declare(Vector, Function)]
    #[example = "local degrees = math.deg(me.facing:angle())"]
    fn angle(_: &mut NoContext, this: Vec2) -> f64 {
        libm::atan2(this.y.into(), this.x.into())
    }
);
