//! What the game tells the runtime on each tick.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{ActionId, ActionStatus, Body, Event, Noise, Projectile};

/// The game's world at one moment, which is the input to [`Runtime::tick`](crate::Runtime::tick).
///
/// Either build a new frame for each tick, or keep one, update it, and call
/// [`clear_news`](Self::clear_news) after each tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    /// The seconds since the previous frame. Zero is a pause, in which no script runs.
    pub dt: f32,
    /// Every body that scripts can see, in any order.
    pub bodies: Vec<Body>,
    /// The events that have happened to enemies since the previous frame.
    pub events: Vec<Event>,
    /// The sounds that have been made since the previous frame.
    pub noises: Vec<Noise>,
    /// The status that the game has reported for each of these actions.
    pub(crate) reports: Vec<(ActionId, ActionStatus)>,
    /// The state of each of the level's `moving_platforms`, in the level's order.
    #[serde(default)]
    pub platforms: Vec<PlatformState>,
    /// Every projectile that scripts can see, in any order.
    #[serde(default)]
    pub projectiles: Vec<Projectile>,
}

/// Where a [`MovingPlatform`](crate::MovingPlatform) is, and how it is moving, in the game's units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlatformState {
    /// The left end of the platform's top.
    pub at: Vec2,
    /// The platform's velocity.
    pub velocity: Vec2,
    /// The seconds until a resting platform moves on, if the game knows. Without this, an enemy
    /// boards only a platform that it has seen arrive, or that has rested for longer than its `wait`.
    pub departs_in: Option<f32>,
}

impl PlatformState {
    /// Makes the state of a platform whose left end is at `at`.
    pub fn new(at: impl Into<Vec2>, velocity: impl Into<Vec2>) -> Self {
        Self { at: at.into(), velocity: velocity.into(), departs_in: None }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.at.is_finite()
            && self.velocity.is_finite()
            && self.departs_in.is_none_or(f32::is_finite)
    }
}

impl Frame {
    /// Makes a frame with no bodies, `dt` seconds after the previous frame.
    pub fn new(dt: f32) -> Self {
        Self { dt, ..Self::default() }
    }

    /// Tells the runtime the status of an action, usually that it has ended. A report on an action
    /// that has been canceled is ignored.
    pub fn report(&mut self, action: ActionId, status: ActionStatus) {
        self.reports.push((action, status));
    }

    /// Removes the events, noises and reports, so that the next tick does not receive them again.
    pub fn clear_news(&mut self) {
        self.events.clear();
        self.noises.clear();
        self.reports.clear();
    }

    /// Estimates how many bytes of memory the frame's lists take.
    pub(crate) fn estimated_bytes(&self) -> usize {
        self.bodies.iter().map(Body::estimated_bytes).sum::<usize>()
            + self.events.iter().map(|event| 100 + 80 * event.data.len()).sum::<usize>()
            + size_of_val(&*self.noises)
            + size_of_val(&*self.reports)
            + size_of_val(&*self.platforms)
            + size_of_val(&*self.projectiles)
    }

    /// Adds a body.
    #[must_use]
    pub fn with_body(mut self, body: Body) -> Self {
        self.bodies.push(body);
        self
    }
}

#[cfg(feature = "live")]
impl Frame {
    pub(crate) fn has_news(&self) -> bool {
        !(self.events.is_empty() && self.noises.is_empty() && self.reports.is_empty())
    }

    pub(crate) fn without_bodies(&self) -> Self {
        Self {
            dt: self.dt,
            bodies: Vec::new(),
            events: self.events.clone(),
            noises: self.noises.clone(),
            reports: self.reports.clone(),
            platforms: self.platforms.clone(),
            projectiles: self.projectiles.clone(),
        }
    }
}
