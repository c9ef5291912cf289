//! Sweeps a box against a list of colliders, and finds the first surface that stops it.

use glam::Vec2;

use crate::space::{Collider, ColliderKind, Face, MIN_FLOOR_NORMAL_Y};

/// How a sweep treats one-way platforms.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OneWayPlatforms {
    /// One-way platforms stop a box that comes from above.
    Block,
    Ignore,
}

/// Where a sweep was stopped.
pub(super) struct SweepHit {
    /// The position of the feet at contact.
    pub position: Vec2,
    /// The unit normal of the surface.
    pub normal: Vec2,
    /// The fraction of the move that was made, from 0 to 1.
    pub fraction: f32,
}

/// Moves a box from `feet` by `delta`, and returns its first hit. A collider that the box starts
/// inside does not stop it.
#[inline]
pub(super) fn first_hit(
    colliders: &[&Collider],
    size: Vec2,
    feet: Vec2,
    delta: Vec2,
    one_way: OneWayPlatforms,
) -> Option<SweepHit> {
    let mut first: Option<(f32, Face)> = None;
    for collider in colliders {
        let is_solid = collider.kind == ColliderKind::Solid;
        let can_block = is_solid
            || (one_way == OneWayPlatforms::Block && collider.kind == ColliderKind::OneWay);
        if can_block
            && let Some(overlap) = collider.sweep(size, feet, delta)
            && let Some(face) = overlap.entry_face
            && (is_solid || face.normal.y >= MIN_FLOOR_NORMAL_Y)
            && first.is_none_or(|(enter, _)| overlap.enter < enter)
        {
            first = Some((overlap.enter, face));
        }
    }

    let (_, Face { normal, separation }) = first?;
    let fraction = (separation / -normal.dot(delta)).max(0.0);
    // A box that had sunk into the skin is put back on the face, so that it cannot creep through.
    // From a floor it is lifted straight up.
    let outward = if normal.y >= MIN_FLOOR_NORMAL_Y { Vec2::Y / normal.y } else { normal };
    let correction = outward * -separation.min(0.0);
    Some(SweepHit { position: feet + delta * fraction + correction, normal, fraction })
}
