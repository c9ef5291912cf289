//! Short-range probes for scripts: the obstacle or body just ahead, and the node that a body
//! touched.

use glam::Vec2;

use super::{Drive, Motion};
use crate::{
    api::{Body, Footing},
    level::Node,
    space::{BodyIndex, Collider, ColliderKind, Scene, Terrain},
};

/// The meters that a probe adds to its reach, so that it finds what is almost touching.
const PROBE_MARGIN: f32 = 0.05;
/// The longest probe, in meters.
const MAX_PROBE_DISTANCE: f32 = 50.0;

/// What would stop a walking body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Obstacle {
    Wall,
    /// The floor ends.
    Ledge,
    Hazard,
}

impl Terrain {
    /// Returns what `body` would meet in its next step to one `side`, which is -1 for left or 1 for
    /// right. It finds out by taking that step with a copy of the body.
    ///
    /// A ledge counts once the body's leading foot is at the edge. A body that is not on the ground
    /// finds only walls.
    pub(crate) fn obstacle_ahead(&self, body: &Body, side: f32, dt: f32) -> Option<Obstacle> {
        let speed = body.velocity.x.abs().max(body.speed);
        let distance = (speed * dt).min(MAX_PROBE_DISTANCE) + PROBE_MARGIN;
        let mut probe = Motion::at_rest(body.size, body.position, body.footing);
        probe.movement.step_up = body.movement().step_up;
        if body.footing != Footing::Ground {
            self.fly(&mut probe, Vec2::X * side * distance, 1.0);
            let was_slowed = probe.velocity.x.abs() < distance * 0.99;
            return was_slowed.then_some(Obstacle::Wall);
        }

        // Covers `meters` in a fifth of a second. Returns what was met, and whether the probe fell.
        let mut walk = |meters: f32| {
            let drive = Drive { run: side * meters * 5.0, ..Drive::default() };
            let met = self.walk(&mut probe, drive, 0.2);
            (met, probe.footing == Footing::Air && !met.portal)
        };
        let (met, falls) = walk(distance);
        if met.hazard {
            Some(Obstacle::Hazard)
        } else if met.wall && !falls {
            Some(Obstacle::Wall)
        } else if met.portal {
            None
        } else if falls {
            Some(Obstacle::Ledge)
        } else {
            // A box falls only when its trailing foot leaves the floor, one width further on.
            let (_, falls_later) = walk(body.size.x.min(MAX_PROBE_DISTANCE));
            falls_later.then_some(Obstacle::Ledge)
        }
    }

    /// Returns the index of the nearest node that `body` touched in its last `dt` seconds of
    /// travel.
    pub(crate) fn touched_node(&self, body: &Body, dt: f32) -> Option<usize> {
        // The box is made taller, because a node may sit a little off its floor, and on a slope a
        // body stands on one corner.
        let margin = Vec2::Y * (0.25 + body.size.x * 0.6);
        let size = body.size + margin * 2.0;
        let feet = body.center() - Vec2::Y * body.size.y / 2.0 - margin;

        let backward = -body.velocity * dt;
        let min = feet.min(feet + backward) - size;
        let max = feet.max(feet + backward) + size;
        let is_touched = |node: &Node| {
            let point = Collider::new(ColliderKind::Solid, node.at, node.at);
            point.sweep(size, feet, backward).is_some()
        };
        self.nearest_node((min, max), body.position, is_touched)
    }
}

impl Scene<'_> {
    /// Returns the nearest body with `tag` that overlaps `me` on one `side`, and the number of
    /// bodies examined.
    pub fn body_ahead(&self, me: BodyIndex, side: f32, tag: &[u8]) -> (Option<BodyIndex>, usize) {
        let body = self.body(me);
        let radius = body.size.length() + self.max_diagonal(tag) + PROBE_MARGIN;
        let candidates = self.neighbors_by_distance(me, tag, radius);
        let is_touching = |other: &BodyIndex| {
            let other = self.body(*other);
            let offset = other.center() - body.center();
            offset.x * side > 0.0 && offset.abs().cmplt((body.size + other.size) / 2.0).all()
        };
        (candidates.iter().copied().find(is_touching), candidates.len())
    }
}
