//! The members of a vector. Luau itself does `+`, `-`, `*` and `/`.

use glam::Vec2;

use super::{Argument, Arguments, Entry, Owner, ReturnValue};
use crate::steer;

pub(super) const ALL: &[Entry] = members! { Vector, host:
    /// To the right.
    #[example = "local is_left = player.position.x < me.position.x"]
    field x(_, this: Vec2) -> f32 { this.x }

    /// Up.
    #[example = "local is_rising = player.velocity.y > 0"]
    field y(_, this: Vec2) -> f32 { this.y }

    /// How long it is.
    #[example = "local five = vec(3, 4):length()"]
    fn length(_, this: Vec2) -> f64 { this.as_dvec2().length() }

    /// The same direction at length 1. Zero stays zero.
    #[example = "local heading = me.velocity:unit()"]
    fn unit(_, this: Vec2) -> Vec2 { steer::toward(Vec2::ZERO, this, 1.0) }

    /// The dot product: above 0 when the two point the same way.
    #[example = "local is_ahead = me.facing:dot(me:direction_to(player)) > 0"]
    fn dot(_, this: Vec2, other: Vec2) -> f32 { this.dot(other) }

    /// Turned counterclockwise by `radians`.
    #[example = "local sideways = me.facing:rotate(math.pi / 2)"]
    fn rotate(_, this: Vec2, radians: f32) -> Vec2 { Vec2::from_angle(radians).rotate(this) }

    /// Radians counterclockwise from the right, from -π to π.
    #[example = "local degrees = math.deg(me.facing:angle())"]
    fn angle(_, this: Vec2) -> f64 { f64::from(this.y).atan2(this.x.into()) }
};
