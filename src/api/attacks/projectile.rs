//! Projectiles: their kinds, a script's request for one, and one in flight.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize};

use super::teams::Hits;
use crate::api::{Body, BodyId, UnitScale};

/// A kind of projectile, as `content/attacks.ron` describes it.
///
/// Lengths are described here in meters, with y up.
/// [`Runtime::projectile_kind`](crate::Runtime::projectile_kind) gives them in the game's units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ProjectileKind {
    /// The name that scripts pass to `me:fire`.
    pub name: Arc<str>,
    /// The radius, in meters.
    #[serde(default = "default_radius")]
    pub radius: f32,
    /// The health that a hit takes.
    #[serde(default = "one")]
    pub damage: f32,
    /// The speed at which a hit throws its victim back, in meters per second.
    #[serde(default)]
    pub knockback: f32,
    /// A further shove in newton-seconds, which moves a heavy victim less than a light one.
    #[serde(default)]
    pub impulse: f32,
    /// The seconds until the projectile vanishes.
    #[serde(default = "default_lifetime")]
    pub lifetime: f32,
    /// The downward acceleration, in meters per second squared. In a game with y down, it is
    /// converted to a negative number, so subtract it from y in any game.
    #[serde(default)]
    pub gravity: f32,
    /// How many times the projectile bounces off walls. The next wall stops it.
    #[serde(default, deserialize_with = "deserialize_count")]
    pub bounces: u32,
    /// How many bodies the projectile passes through. The next body stops it.
    #[serde(default, deserialize_with = "deserialize_count")]
    pub pierces: u32,
    /// Whether the projectile flies through walls.
    #[serde(default)]
    pub through_walls: bool,
    /// The bodies that the projectile can hit.
    #[serde(default)]
    pub hits: Hits,
    /// The behavior that steers the projectile. With none, it only flies.
    #[serde(default)]
    pub script: Option<Arc<str>>,
    /// A description for the designer, which may be empty.
    #[serde(default)]
    pub about: String,
}

pub(super) fn one() -> f32 {
    1.0
}

fn default_radius() -> f32 {
    0.15
}

fn default_lifetime() -> f32 {
    5.0
}

/// Deserializes a count. A designer may also write `true` for no limit, or `false` for none.
fn deserialize_count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a whole number of 0 or more, or true for no limit")]
    enum WrittenCount {
        Count(u32),
        IsEndless(bool),
    }

    if !deserializer.is_human_readable() {
        return u32::deserialize(deserializer);
    }
    Ok(match WrittenCount::deserialize(deserializer)? {
        WrittenCount::Count(count) => count,
        WrittenCount::IsEndless(true) => u32::MAX,
        WrittenCount::IsEndless(false) => 0,
    })
}

impl ProjectileKind {
    /// The names of the numbers that [`number_mut`](Self::number_mut) gives.
    pub const NUMBERS: [&str; 6] =
        ["radius", "damage", "knockback", "impulse", "lifetime", "gravity"];

    /// Returns the number called `name`, or `None` if it is not one of [`NUMBERS`](Self::NUMBERS).
    pub fn number_mut(&mut self, name: &str) -> Option<&mut f32> {
        Some(match name {
            "radius" => &mut self.radius,
            "damage" => &mut self.damage,
            "knockback" => &mut self.knockback,
            "impulse" => &mut self.impulse,
            "lifetime" => &mut self.lifetime,
            "gravity" => &mut self.gravity,
            _ => return None,
        })
    }

    /// Returns the impulse with which a hit throws `victim` back. The projectile flies along
    /// `direction`, which is a vector of length 1.
    pub fn impulse_on(&self, direction: Vec2, victim: &Body) -> Vec2 {
        direction * (self.impulse + self.knockback * victim.mass)
    }

    /// Converts the kind's lengths, speeds and gravity.
    pub(crate) fn converted(mut self, scale: UnitScale) -> Self {
        for length in [&mut self.radius, &mut self.knockback, &mut self.impulse] {
            *length = scale.length(*length);
        }
        self.gravity = scale.point(Vec2::Y * self.gravity).y;
        self
    }
}

/// A script's request for one projectile, in the game's units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shot {
    /// The name of the [`ProjectileKind`].
    pub kind: Arc<str>,
    /// Where the projectile starts.
    pub from: Vec2,
    /// The velocity that the projectile starts with.
    pub velocity: Vec2,
}

/// A projectile in flight, in the game's units. List it in
/// [`Frame::projectiles`](crate::Frame::projectiles) for scripts to see.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Projectile {
    /// The name of the projectile's kind.
    pub kind: Arc<str>,
    /// The projectile's center.
    pub position: Vec2,
    /// The projectile's velocity.
    pub velocity: Vec2,
    /// The projectile's radius.
    pub radius: f32,
    /// The body that fired the projectile.
    pub owner: BodyId,
    /// The owner's [team](Body::team) when it fired.
    pub team: Arc<str>,
    /// The bodies that the projectile can hit.
    pub hits: Hits,
}

impl Projectile {
    /// Makes a projectile of `kind` that `owner` has fired.
    pub fn new(kind: &ProjectileKind, owner: &Body, position: Vec2, velocity: Vec2) -> Self {
        Self {
            kind: kind.name.clone(),
            position,
            velocity,
            radius: kind.radius,
            owner: owner.id,
            team: owner.team().into(),
            hits: kind.hits,
        }
    }

    /// Makes a projectile from what a game with its own weapons knows of it. It is at rest, and can hit its team's foes.
    pub fn of_team(
        kind: impl Into<Arc<str>>,
        owner: impl Into<BodyId>,
        team: impl Into<Arc<str>>,
        position: Vec2,
        radius: f32,
    ) -> Self {
        Self {
            kind: kind.into(),
            position,
            velocity: Vec2::ZERO,
            radius,
            owner: owner.into(),
            team: team.into(),
            hits: Hits::Foes,
        }
    }

    /// Returns whether `body` is one that the projectile can hit.
    pub fn threatens(&self, body: &Body) -> bool {
        body.id != self.owner
            && self.hits.includes(*self.team == *body.team(), body.has_tag("player"))
    }

    /// Returns how far along its way to `to` the projectile first touches `body`, from 0 to 1, or
    /// `None` if it misses. A projectile with no radius touches the box around a body.
    #[inline]
    pub fn first_touch(&self, to: Vec2, body: &Body) -> Option<f32> {
        if self.radius > 0.0 {
            body.first_touch(self.position, to, self.radius)
        } else {
            body.first_touch_of_box(self.position, to, 0.0)
        }
    }

    /// Returns `body` with the projectile's position, velocity and size, for the projectile's script.
    pub fn shape_body(&self, mut body: Body) -> Body {
        body.position_is_feet = false;
        body.center_offset = Vec2::ZERO;
        body.position = self.position;
        body.facing = self.velocity.normalize_or(body.facing);
        body.flies = true;
        body.with_velocity(self.velocity)
            .with_size(Vec2::splat(2.0 * self.radius))
            .with_tag("projectile")
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.position.is_finite()
            && self.velocity.is_finite()
            && (0.0..=f32::MAX).contains(&self.radius)
    }
}
