//! What a walking body can feel ahead of it.

use glam::Vec2;

use super::{Drive, Motion};
use crate::{
    api::{Body, Footing},
    level::Node,
    space::{BodyIndex, Collider, ColliderKind, Scene, Terrain},
};

/// Meters within which things touch.
const FEELER: f32 = 0.05;

/// What would stop a walk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Obstacle {
    Wall,
    Ledge,
    Hazard,
}

impl Terrain {
    /// What `body` would meet in its next step to one `side`, found by taking that step. A ledge
    /// counts once its leading foot is at the edge. In the air there are only walls.
    pub(crate) fn obstacle(&self, body: &Body, side: f32, dt: f32) -> Option<Obstacle> {
        let step = (body.velocity.x.abs().max(body.speed) * dt).min(50.0) + FEELER;
        let Body { size, position, footing, .. } = *body;
        let mut motion = Motion { size, position, velocity: Vec2::ZERO, footing, drift: 0.0 };
        if footing != Footing::Ground {
            self.fly(&mut motion, Vec2::X * side * step, 1.0);
            return (motion.velocity.x.abs() < step * 0.99).then_some(Obstacle::Wall);
        }
        let mut walk = |meters: f32| {
            let met =
                self.walk(&mut motion, Drive { run: side * meters * 5.0, ..Drive::default() }, 0.2);
            (met, motion.footing == Footing::Air && !met.portal)
        };
        match walk(step) {
            (met, _) if met.hazard => Some(Obstacle::Hazard),
            (met, false) if met.wall => Some(Obstacle::Wall),
            (met, _) if met.portal => None,
            (_, falls) => (falls || walk(size.x.min(50.0)).1).then_some(Obstacle::Ledge),
        }
    }

    /// The node that `body` has touched in its last `dt` seconds of travel.
    pub(crate) fn touched_node(&self, body: &Body, dt: f32) -> Option<usize> {
        // A node may sit a little off its floor, and on a slope a body stands on one corner.
        let slack = Vec2::Y * (0.25 + body.size.x * 0.6);
        let (size, feet) =
            (body.size + slack * 2.0, body.center() - Vec2::Y * body.size.y / 2.0 - slack);
        let back = -body.velocity * dt;
        let (min, max) = (feet.min(feet + back) - size, feet.max(feet + back) + size);
        let touches = |node: &Node| {
            Collider::new(ColliderKind::Solid, node.at, node.at).cross(size, feet, back).is_some()
        };
        self.nearest_node((min, max), body.position, touches)
    }
}

impl Scene<'_> {
    /// The nearest body with `tag` that touches `of` on one `side`. Also gives how many were near.
    pub fn body_ahead(&self, of: BodyIndex, side: f32, tag: &[u8]) -> (Option<BodyIndex>, usize) {
        let me = self.body(of);
        let near = self.nearby(of, tag, me.size.length() + self.largest(tag) + FEELER);
        let touches = |other: &&BodyIndex| {
            let other = self.body(**other);
            let gap = other.center() - me.center();
            gap.x * side > 0.0 && gap.abs().cmplt((me.size + other.size) / 2.0).all()
        };
        (near.iter().find(touches).copied(), near.len())
    }
}
