//! Platforms that move along a path.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{api::PlatformState, diagnostic::ValidationErrors};

/// The most stops of one moving platform.
const MAX_STOPS: usize = 64;

/// A level, one-way platform that travels from stop to stop. Routes get on and off at the stops.
///
/// The game moves the platform, and says in each [`Frame`](crate::Frame) where it is. The `speed`
/// and the `wait` tell routes how long a ride takes, and when to jump.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MovingPlatform {
    /// Where the platform's left end is at each stop, in meters. It starts at the first.
    pub path: Vec<Vec2>,
    /// The distance from the left end to the right end, in meters.
    pub width: f32,
    /// The speed between two stops, in meters per second.
    pub speed: f32,
    /// The seconds for which the platform rests at each stop.
    #[serde(default)]
    pub wait: f32,
    /// Whether the platform goes on from the last stop to the first. Otherwise it turns back.
    #[serde(default)]
    pub loops: bool,
}

impl MovingPlatform {
    /// Makes a platform that goes back and forth along `path`, and does not rest.
    pub fn new(path: impl IntoIterator<Item = impl Into<Vec2>>, width: f32, speed: f32) -> Self {
        let path = path.into_iter().map(Into::into).collect();
        Self { path, width, speed, wait: 0.0, loops: false }
    }

    /// Returns each trip of one round, as the indices of the stops that it starts and ends at.
    pub(crate) fn trips(&self) -> impl Iterator<Item = (usize, usize)> {
        let last = self.path.len().saturating_sub(1);
        let onward = (0..last).map(|stop| (stop, stop + 1));
        let trips_back = if self.loops { 0 } else { last };
        let back = (0..trips_back).rev().map(|stop| (stop + 1, stop));
        onward.chain(back).chain(self.loops.then_some((last, 0)))
    }

    /// Returns the seconds from one stop to another, without the wait.
    pub(crate) fn travel_seconds(&self, (from, to): (usize, usize)) -> f32 {
        self.path[from].distance(self.path[to]) / self.speed
    }

    /// Returns the seconds that one round takes.
    pub(crate) fn period(&self) -> f32 {
        self.trips().map(|trip| self.wait + self.travel_seconds(trip)).sum()
    }

    /// Returns the state of a platform that has kept to its `speed` and `wait` for `seconds`. Its
    /// velocity is the one that takes it to where it will be `dt` seconds later.
    ///
    /// The sandbox moves platforms by this, and so can a game.
    pub fn state_at(&self, seconds: f64, dt: f32) -> PlatformState {
        let (at, departs_in) = self.place_at(seconds);
        let (next, _) = self.place_at(seconds + f64::from(dt));
        let velocity = if dt > 0.0 { (next - at) / dt } else { Vec2::ZERO };
        PlatformState { at, velocity, departs_in }
    }

    /// Returns where the left end is after `seconds`, and for how much longer it rests there.
    fn place_at(&self, seconds: f64) -> (Vec2, Option<f32>) {
        let mut left = seconds.rem_euclid(self.period().into()) as f32;
        for (from, to) in self.trips() {
            if left < self.wait {
                return (self.path[from], Some(self.wait - left));
            }
            left -= self.wait;
            let travel = self.travel_seconds((from, to));
            if left < travel {
                return (self.path[from].lerp(self.path[to], left / travel), None);
            }
            left -= travel;
        }
        (self.path.first().copied().unwrap_or_default(), None)
    }

    /// Adds whatever is wrong with the platform at `path` to `errors`.
    pub(super) fn check(&self, path: &str, errors: &mut ValidationErrors) {
        errors.check_at_least(path, "width", self.width, 0.01);
        errors.check_at_least(path, "speed", self.speed, 0.01);
        errors.check_at_least(path, "wait", self.wait, 0.0);
        for stop in &self.path {
            errors.check_point(path, "path", *stop);
        }
        if !(2..=MAX_STOPS).contains(&self.path.len()) {
            let message = format!("a moving platform's `path` has from 2 to {MAX_STOPS} stops");
            errors.add(format_args!("{path}/path"), message, None);
        } else if self.trips().any(|(from, to)| self.path[from] == self.path[to]) {
            let message = "a stop of this `path` is at the same place as the stop before it";
            let help = "`wait` makes a platform rest, and `loops` takes it back to its first stop";
            errors.add(format_args!("{path}/path"), message, Some(help.to_owned()));
        }
    }
}
