//! Links: the moves that take a walking body from one node of a platformer's graph to another.

use std::sync::Arc;

use glam::Vec2;

use crate::api::LinkKind;

/// One move from a node to another, which a simulated body has been able to make.
///
/// To travel a link that `steers` nowhere, stand at `takeoff`, jump `jump` meters unless that is 0,
/// and hold `speed` and `climb` until standing again. `me:follow` gives the controls for any link.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The index, in the link's graph, of the node that the link starts from.
    pub from: usize,
    /// The index, in the link's graph, of the node that the link leads to.
    pub to: usize,
    /// How the link is traveled.
    pub kind: LinkKind,
    /// How long the link takes, in seconds.
    pub cost: f32,
    /// Where the body's feet start, in meters.
    pub takeoff: Vec2,
    /// Where the body's feet end, in meters.
    pub landing: Vec2,
    /// The horizontal speed to hold, in meters per second. Positive is to the right.
    pub speed: f32,
    /// The height to jump at takeoff, in meters, or 0 for no jump.
    pub jump: f32,
    /// On a ladder, the upward speed to climb at until level with `landing`, in meters per second.
    /// On any other kind of link, a negative value means to drop through the one-way platform at
    /// takeoff.
    pub climb: f32,
    /// On a ladder, the x coordinate to climb at. Once level with `landing`, the body walks from
    /// there to `landing`.
    pub column: f32,
    /// How many meters before `takeoff` a body that starts from rest must begin to run.
    pub run_up: f32,
    /// Whether the link needs more than one speed in the air, as for a turn, or another ability.
    pub steers: bool,
    pub(crate) path: Arc<[Vec2]>,
}

impl Link {
    /// Returns a link that belongs to no graph, and has no jump and no path.
    pub(crate) fn plain(
        kind: LinkKind,
        [takeoff, landing]: [Vec2; 2],
        speed: f32,
        cost: f32,
    ) -> Self {
        Self {
            from: 0,
            to: 0,
            kind,
            cost,
            takeoff,
            landing,
            speed,
            jump: 0.0,
            climb: 0.0,
            column: takeoff.x,
            run_up: 0.0,
            steers: false,
            path: Arc::default(),
        }
    }

    /// Returns the points that the feet passed through when the link was simulated, in meters. The
    /// path is empty for a walk along one ledge.
    pub fn path(&self) -> &[Vec2] {
        &self.path
    }
}
