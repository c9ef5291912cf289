//! What an inspected enemy was thinking, as shapes.

use std::sync::Arc;

use glam::Vec2;

use crate::level::Link;

/// A shape with a meaning. Whoever draws it picks the color.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mark {
    /// Where a target is, and the two places that it may be going.
    #[non_exhaustive]
    Prediction {
        /// Where it is.
        position: Vec2,
        /// Where its velocity takes it.
        velocity_point: Vec2,
        /// Where its velocity and its stick take it.
        intended_point: Vec2,
    },
    /// An aim that slides onto the player inside a circle around the enemy.
    #[non_exhaustive]
    Blend {
        /// Where the player is.
        player: Vec2,
        /// The aim from outside the circle.
        ahead: Vec2,
        /// The radius of the circle.
        cap: f32,
    },
    /// Where it is looking, from its center.
    #[non_exhaustive]
    Cone {
        /// The middle of the cone, of length 1.
        facing: Vec2,
        /// Meters.
        range: f32,
        /// From one edge to the other.
        radians: f32,
    },
    /// A body that it sees.
    #[non_exhaustive]
    Sighting {
        /// The body's center.
        at: Vec2,
        /// How much of the reaction delay has passed, from 0 to 1.
        noticed: f32,
    },
    /// A place that matters to it.
    #[non_exhaustive]
    Place {
        /// Where.
        at: Vec2,
        /// What it is: `"target"`, `"slot"`, `"intercept"` or `"waypoint"`.
        name: &'static str,
    },
    /// The velocity that it steers for.
    #[non_exhaustive]
    Steering {
        /// Meters a second.
        velocity: Vec2,
    },
    /// From `draw_line`.
    #[non_exhaustive]
    Line {
        /// One end.
        from: Vec2,
        /// The other.
        to: Vec2,
    },
    /// From `draw_circle`.
    #[non_exhaustive]
    Circle {
        /// Its middle.
        at: Vec2,
        /// Meters.
        radius: f32,
    },
    /// From `draw_label`.
    #[non_exhaustive]
    Label {
        /// Where.
        at: Vec2,
        /// What.
        text: String,
    },
    /// The way that it means to go.
    #[non_exhaustive]
    Route {
        /// From first to last.
        steps: Vec<Link>,
    },
}

/// How desirable one node was to one enemy, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The node's name.
    pub node: Arc<str>,
    /// The sum of the terms, or `None` if the enemy wanted a route and there is none.
    pub total: Option<f32>,
    /// Each term's name and what it gave. Every node has the same terms.
    pub terms: Vec<(Arc<str>, Option<f32>)>,
}

impl Score {
    pub(crate) fn new(node: Arc<str>, term: Arc<str>, value: f32) -> Self {
        Self { node, total: Some(value), terms: vec![(term, Some(value))] }
    }

    pub(crate) fn add(&mut self, term: Arc<str>, value: Option<f32>) {
        self.total = self.total.zip(value).map(|(total, value)| total + value);
        self.terms.push((term, value));
    }
}

/// What is kept for a watched enemy.
#[derive(Clone, Debug, Default)]
pub(crate) struct DebugCapture {
    /// Of the last tick.
    pub marks: Vec<Mark>,
    pub values: Vec<(String, crate::api::Value)>,
    /// Of when it last chose.
    pub scores: Vec<Score>,
    /// While this is present, each tick is traced into it.
    pub why: Option<Box<super::Explanation>>,
    /// Of its last `choose`: each option, its score, and whether it won.
    pub options: Vec<(Arc<str>, f32, bool)>,
}

impl DebugCapture {
    /// Forgets what belongs to one thought.
    pub fn clear(&mut self) {
        self.marks.clear();
        self.values.clear();
    }
}
