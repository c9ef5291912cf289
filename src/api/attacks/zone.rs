//! The shapes of attacks, the places that they cover, and whether a body is in such a place.

use glam::Vec2;
use parry2d::{
    bounding_volume::Aabb,
    query::{Ray, RayCast},
    shape::Ball,
};
use serde::{Deserialize, Serialize};

use crate::{
    api::{Body, UnitScale},
    math,
};

/// The shape of an [`Attack`](crate::Attack). An offset is from the attacker's center, with x the
/// way that the attacker faces, and y to its left. In a platformer, y is up whichever way it faces.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum AttackShape {
    /// A rectangle that turns with the attacker.
    Box {
        /// The rectangle's center.
        #[serde(default)]
        offset: Vec2,
        /// The length ahead, and the width.
        size: Vec2,
    },
    /// A disk.
    Circle {
        /// The disk's center.
        #[serde(default)]
        offset: Vec2,
        /// The disk's radius.
        radius: f32,
    },
    /// A slice of a disk around the attacker's center, whose middle is straight ahead.
    Arc {
        /// The disk's radius.
        radius: f32,
        /// The angle from one edge of the slice to the other.
        degrees: f32,
    },
    /// An arc that fits an attacker of any size. It takes in a body whose center is within its
    /// angle, and whose edge is within its reach.
    Reach {
        /// How far the arc extends past the attacker's edge.
        meters: f32,
        /// The angle from one edge of the arc to the other.
        degrees: f32,
    },
}

/// A place in the world that an attack covers, or that an enemy warns of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Zone {
    /// A rectangle.
    #[non_exhaustive]
    Box {
        /// The rectangle's center.
        center: Vec2,
        /// The direction of the rectangle's length, as a vector of length 1.
        facing: Vec2,
        /// The length and the width.
        size: Vec2,
    },
    /// A slice of a disk, or with 360 degrees the whole disk.
    #[non_exhaustive]
    Arc {
        /// The disk's center.
        center: Vec2,
        /// The direction of the middle of the slice, as a vector of length 1.
        facing: Vec2,
        /// The disk's radius.
        radius: f32,
        /// The angle from one edge of the slice to the other.
        degrees: f32,
        /// Whether a body's center must be within the angle, and not just some part of the body.
        needs_center: bool,
    },
}

impl AttackShape {
    pub(super) fn placed_on(self, attacker: &Body) -> Zone {
        let center = attacker.center();
        let facing = attacker.facing.normalize_or(Vec2::X);
        // A body that is seen from the side turns around by mirroring, so that up stays up.
        let is_mirrored = attacker.position_is_feet && facing.x < 0.0;
        let sideways = if is_mirrored { -facing.perp() } else { facing.perp() };
        let place = |offset: Vec2| center + facing * offset.x + sideways * offset.y;

        match self {
            Self::Box { offset, size } => Zone::Box { center: place(offset), facing, size },
            Self::Circle { offset, radius } => Zone::disk(place(offset), radius),
            Self::Arc { radius, degrees } => {
                Zone::Arc { center, facing, radius, degrees, needs_center: false }
            }
            Self::Reach { meters, degrees } => {
                let radius = attacker.size.x / 2.0 + meters;
                Zone::Arc { center, facing, radius, degrees, needs_center: true }
            }
        }
    }

    pub(super) fn converted(mut self, scale: UnitScale) -> Self {
        match &mut self {
            Self::Box { offset, size } => {
                *offset = scale.point(*offset);
                *size = size.map(|length| scale.length(length));
            }
            Self::Circle { offset, radius } => {
                *offset = scale.point(*offset);
                *radius = scale.length(*radius);
            }
            Self::Arc { radius: length, .. } | Self::Reach { meters: length, .. } => {
                *length = scale.length(*length);
            }
        }
        self
    }
}

impl Zone {
    /// Makes a [`Box`](Self::Box).
    pub fn rectangle(center: Vec2, facing: Vec2, size: Vec2) -> Self {
        Self::Box { center, facing, size }
    }

    /// Makes an [`Arc`](Self::Arc).
    pub fn arc(center: Vec2, facing: Vec2, radius: f32, degrees: f32, needs_center: bool) -> Self {
        Self::Arc { center, facing, radius, degrees, needs_center }
    }

    pub(crate) fn disk(center: Vec2, radius: f32) -> Self {
        Self::arc(center, Vec2::X, radius, 360.0, false)
    }

    /// Returns the zone's center, and the radius of a circle around that center which holds it.
    pub fn bounding_circle(&self) -> (Vec2, f32) {
        match *self {
            Self::Box { center, size, .. } => (center, size.length() / 2.0),
            Self::Arc { center, radius, .. } => (center, radius),
        }
    }

    /// Returns whether `body` is in the zone, even partly. Walls make no difference. A body is a
    /// box if it is [`standing`](Body::standing) or is not as high as it is wide, and otherwise a disk.
    pub fn overlaps(&self, body: &Body) -> bool {
        match *self {
            Self::Box { center, facing, size } => box_overlaps(center, facing, size / 2.0, body),
            Self::Arc { center, facing, radius, degrees, needs_center: true } => {
                let offset = body.center() - center;
                offset.length() <= radius + body.size.x / 2.0
                    && is_within_angle(offset, facing, degrees)
            }
            Self::Arc { center, facing, radius, degrees, needs_center: false } => {
                // Either the body's nearest point is in the slice, or the body lies across an edge.
                let offset = body.nearest_point(center) - center;
                let crosses_edge = |side: f32| {
                    let edge = math::direction(side * degrees.to_radians() / 2.0).rotate(facing);
                    body.first_touch(center, center + edge * radius, 0.0).is_some()
                };
                offset.length() <= radius
                    && (is_within_angle(offset, facing, degrees)
                        || crosses_edge(1.0)
                        || crosses_edge(-1.0))
            }
        }
    }

    /// Returns points around the zone's edge, for drawing it. A fan of triangles from the first of
    /// them fills the zone.
    pub fn outline(&self) -> Vec<Vec2> {
        /// The most degrees between two points of an arc.
        const ARC_STEP: f32 = 7.5;

        match *self {
            Self::Box { center, facing, size } => {
                let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
                corners.map(|corner| center + facing.rotate(Vec2::from(corner) * size)).into()
            }
            Self::Arc { center, facing, radius, degrees, .. } => {
                let degrees = degrees.min(360.0);
                let steps = (degrees / ARC_STEP).ceil().max(1.0);
                let rim = (0..=steps as u32).map(|step| {
                    let angle = degrees.to_radians() * (step as f32 / steps - 0.5);
                    center + math::direction(angle).rotate(facing) * radius
                });
                let tip = (degrees < 360.0).then_some(center);
                tip.into_iter().chain(rim).collect()
            }
        }
    }

    pub(crate) fn converted(mut self, scale: UnitScale) -> Self {
        let (Self::Box { center, facing, .. } | Self::Arc { center, facing, .. }) = &mut self;
        *center = scale.point(*center);
        *facing = scale.direction(*facing);
        match &mut self {
            Self::Box { size, .. } => *size = size.map(|length| scale.length(length)),
            Self::Arc { radius, .. } => *radius = scale.length(*radius),
        }
        self
    }

    pub(crate) fn is_finite(&self) -> bool {
        match *self {
            Self::Box { center, facing, size } => (center + facing + size).is_finite(),
            Self::Arc { center, facing, radius, degrees, .. } => {
                (center + facing + radius + degrees).is_finite()
            }
        }
    }
}

/// Returns whether `offset` points into the arc of `degrees` whose middle is the unit vector `facing`.
fn is_within_angle(offset: Vec2, facing: Vec2, degrees: f32) -> bool {
    // This is the cosine of half the angle, in a form that is exactly 0 for half a turn.
    let least_cosine = math::sin((90.0 - degrees / 2.0).to_radians());
    degrees >= 360.0 || offset.dot(facing) >= least_cosine * offset.length()
}

/// Returns whether a rectangle that is turned to `facing` overlaps `body`.
fn box_overlaps(center: Vec2, facing: Vec2, half_size: Vec2, body: &Body) -> bool {
    let offset = body.center() - center;
    let along_sides = |vector: Vec2| Vec2::new(vector.dot(facing), vector.dot(facing.perp()));
    if body.is_round() {
        let gap = (along_sides(offset).abs() - half_size).max(Vec2::ZERO);
        return gap.length() <= body.size.x / 2.0;
    }

    // Two rectangles overlap unless a side of one of them separates them.
    let extent = |half: Vec2| facing.abs() * half.x + facing.perp().abs() * half.y;
    let body_half_size = body.size / 2.0;
    offset.abs().cmple(body_half_size + extent(half_size)).all()
        && along_sides(offset).abs().cmple(half_size + extent(body_half_size)).all()
}

impl Body {
    fn is_round(&self) -> bool {
        !self.position_is_feet && self.size.x == self.size.y
    }

    /// Returns the point of the body that is nearest to `point`.
    fn nearest_point(&self, point: Vec2) -> Vec2 {
        let offset = point - self.center();
        let half_size = self.size.abs() / 2.0;
        let inside = if self.is_round() {
            offset.clamp_length_max(half_size.x)
        } else {
            offset.clamp(-half_size, half_size)
        };
        if inside == offset { point } else { self.center() + inside }
    }

    /// Returns whether the body faces a hit that comes from the direction `toward_attacker`, within
    /// an arc of `degrees`. This is the test for a shield.
    pub fn faces(&self, toward_attacker: Vec2, degrees: f32) -> bool {
        degrees > 0.0 && is_within_angle(toward_attacker, self.facing.normalize_or_zero(), degrees)
    }

    /// Returns how far along its way from `from` to `to` a disk of `radius` first touches the body,
    /// from 0 to 1. Returns `None` if the disk misses.
    pub(super) fn first_touch(&self, from: Vec2, to: Vec2, radius: f32) -> Option<f32> {
        if self.is_round() {
            let ray = Ray::new(from - self.center(), to - from);
            Ball::new(self.size.x / 2.0 + radius).cast_local_ray(&ray, 1.0, true)
        } else {
            self.first_touch_of_box(from, to, radius)
        }
    }

    /// Does the same as [`first_touch`](Self::first_touch) for the box around the body.
    pub(super) fn first_touch_of_box(&self, from: Vec2, to: Vec2, radius: f32) -> Option<f32> {
        let [from, to] = [from, to].map(|end| end - self.center());
        let half_size = self.size / 2.0 + radius;
        Aabb::new(-half_size, half_size).cast_local_ray(&Ray::new(from, to - from), 1.0, true)
    }
}
