//! The nodes and links that a designer places.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::diagnostic::ValidationErrors;

/// A place that enemies can want, and that can steer and launch those who touch it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Node {
    /// Unique within its level.
    pub name: Arc<str>,
    /// In a platformer, a point on a floor.
    pub at: Vec2,
    /// Meters. Bodies within this circle add to its score.
    #[serde(default = "Node::default_radius")]
    pub radius: f32,
    /// Its score while nothing adds to it.
    #[serde(default = "Node::default_desirability")]
    pub desirability: f32,
    /// Meters a second to go on at, for an enemy that touches it going left.
    #[serde(default)]
    pub left_speed: Option<f32>,
    /// The same, going right.
    #[serde(default)]
    pub right_speed: Option<f32>,
    /// Meters to jump from it, or 0.
    #[serde(default)]
    pub jump: f32,
}

impl Node {
    /// Generated nodes' names start with this, so a designer's cannot.
    pub(crate) const GENERATED: char = '~';

    /// A node with a circle of 3 m and a desirability of 100, that neither steers nor launches.
    pub fn new(name: &str, at: impl Into<Vec2>) -> Self {
        Self {
            name: name.into(),
            at: at.into(),
            radius: Self::default_radius(),
            desirability: Self::default_desirability(),
            left_speed: None,
            right_speed: None,
            jump: 0.0,
        }
    }

    fn default_radius() -> f32 {
        3.0
    }

    fn default_desirability() -> f32 {
        100.0
    }

    /// Whether `point` is in its circle, edge included.
    pub fn holds(&self, point: Vec2) -> bool {
        self.at.distance_squared(point) <= self.radius * self.radius
    }

    pub(super) fn check(&self, path: &str, errors: &mut ValidationErrors) {
        if self.name.trim().is_empty() || self.name.starts_with(Self::GENERATED) {
            let help = "a name is not empty, and `~` starts those of generated nodes".to_owned();
            errors.add(format_args!("{path}/name"), "this cannot be a node's name", Some(help));
        }
        errors.point(path, "at", self.at);
        errors.at_least(path, "desirability", self.desirability, -1e6);
        errors.non_negative(
            path,
            &[
                ("radius", Some(self.radius)),
                ("left_speed", self.left_speed),
                ("right_speed", self.right_speed),
                ("jump", Some(self.jump)),
            ],
        );
    }
}

/// A one-way link that the designer adds between two nodes, or forbids. One that is added is still
/// flown, and is left out for a body that does not land it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HandLink {
    /// The node to take off from.
    pub from: Arc<str>,
    /// The node to land by.
    pub to: Arc<str>,
    /// Meters to jump. It may be more than the body's own, as from a jump pad.
    #[serde(default)]
    pub jump: Option<f32>,
    /// Meters a second to fly at. It may be more than the body's own.
    #[serde(default)]
    pub speed: Option<f32>,
    /// Takes away every link from the ledge of `from` to the ledge of `to`, and adds none.
    #[serde(default)]
    pub forbid: bool,
}

impl HandLink {
    /// A link whose jump and speed are worked out for each body.
    pub fn new(from: &str, to: &str) -> Self {
        Self { from: from.into(), to: to.into(), jump: None, speed: None, forbid: false }
    }

    pub(super) fn check(&self, path: &str, errors: &mut ValidationErrors) {
        errors.non_negative(path, &[("jump", self.jump), ("speed", self.speed)]);
        if self.from == self.to {
            errors.add(path, "this link leads from a node to itself", None);
        } else if self.forbid && self.jump.or(self.speed).is_some() {
            errors.add(path, "a link that is forbidden has no `jump` or `speed`", None);
        }
    }
}
