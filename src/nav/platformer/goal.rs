//! A walker's goal, and the end of its route there. `destination.rs` works out one from the other.

use glam::Vec2;
use smallvec::{SmallVec, smallvec};

use super::{extent::Extent, ledges::LedgePoint};
use crate::{
    api::{Body, Footing},
    math,
};

/// What a walker is trying to get to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WalkerGoal {
    pub(super) position: Vec2,
    /// Set if the goal is a body that walks.
    pub(super) body: Option<GoalBody>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct GoalBody {
    pub size: Vec2,
    pub velocity: Vec2,
    pub footing: Footing,
    pub fall_gravity: f32,
}

impl WalkerGoal {
    pub fn point(position: Vec2) -> Self {
        Self { position, body: None }
    }

    pub fn body(body: &Body) -> Self {
        let Body { size, velocity, footing, .. } = *body;
        let walker =
            GoalBody { size, velocity, footing, fall_gravity: body.movement().fall_gravity };
        Self { position: body.position, body: (!body.flies).then_some(walker) }
    }

    /// Returns whether the two goals are sure to have the same destination, to the bit.
    pub(super) fn is_identical(&self, other: &Self) -> bool {
        math::have_same_bits(self.position, other.position) && self.body == other.body
    }
}

/// Where a route ends: its destination.
#[derive(Clone, Debug)]
pub(super) struct RouteEnd {
    /// The points on ledges from which the goal can be reached.
    pub ends: SmallVec<[LedgePoint; 2]>,
    pub finish: Finish,
}

/// How a body gets from the end of its route to its goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Finish {
    /// The goal is there.
    Floor,
    /// The body climbs the ladder that fills the box `ladder`, until its feet are at `at`.
    Ladder { ladder: Extent, at: Vec2 },
    /// The goal is on the moving platform with this index, `offset` meters from its left end.
    Platform { index: usize, offset: f32 },
}

impl RouteEnd {
    pub fn on_floor(point: LedgePoint) -> Self {
        Self { ends: smallvec![point], finish: Finish::Floor }
    }
}
