//! The nodes and links that a designer places in a level.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::diagnostic::ValidationErrors;

/// A named place in a level. Scripts score nodes to choose where to go. A node can also give a
/// speed and a jump to the enemies that touch it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Node {
    /// The node's name, which must be unique within its level, not blank, and not start with `~`.
    pub name: Arc<str>,
    /// Where the node is, in meters. In a platformer, this is a point on a floor.
    pub at: Vec2,
    /// The radius of the node's circle, in meters. Bodies within the circle add to the node's
    /// score.
    #[serde(default = "Node::default_radius")]
    pub radius: f32,
    /// The node's score before anything adds to it.
    #[serde(default = "Node::default_desirability")]
    pub desirability: f32,
    /// The speed for an enemy that touches the node while going left to continue at, in meters per
    /// second.
    #[serde(default)]
    pub left_speed: Option<f32>,
    /// The speed for an enemy that touches the node while going right to continue at, in meters per
    /// second.
    #[serde(default)]
    pub right_speed: Option<f32>,
    /// The height for an enemy to jump from the node, in meters, or 0 for no jump.
    #[serde(default)]
    pub jump: f32,
    /// Labels by which scripts find the node, such as `cover`.
    #[serde(default)]
    pub tags: Vec<String>,
}

impl Node {
    /// The first character in the name of every generated node. A designer's node cannot start with
    /// it.
    pub(crate) const GENERATED_PREFIX: char = '~';

    /// Makes a node with a radius of 3 meters and a desirability of 100, and with no speeds or
    /// jump.
    pub fn new(name: &str, at: impl Into<Vec2>) -> Self {
        Self {
            name: name.into(),
            at: at.into(),
            radius: Self::default_radius(),
            desirability: Self::default_desirability(),
            left_speed: None,
            right_speed: None,
            jump: 0.0,
            tags: Vec::new(),
        }
    }

    fn default_radius() -> f32 {
        3.0
    }

    fn default_desirability() -> f32 {
        100.0
    }

    /// Returns whether `point` is inside the node's circle or on its edge.
    pub fn contains(&self, point: Vec2) -> bool {
        self.at.distance_squared(point) <= self.radius * self.radius
    }

    /// Returns whether the node has this tag.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// Adds whatever is wrong with the node at `path` to `errors`.
    pub(super) fn check(&self, path: &str, errors: &mut ValidationErrors) {
        if self.name.trim().is_empty() || self.name.starts_with(Self::GENERATED_PREFIX) {
            let help = "a name is not empty, and `~` starts those of generated nodes".to_owned();
            errors.add(format_args!("{path}/name"), "this cannot be a node's name", Some(help));
        }
        errors.check_point(path, "at", self.at);
        errors.check_at_least(path, "desirability", self.desirability, -1e6);
        errors.check_non_negative(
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

/// A one-way link between two nodes that the designer adds or forbids.
///
/// An added jump is still simulated for each kind of body, and is left out for a body that fails to
/// land it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HandLink {
    /// The name of the node to take off from.
    pub from: Arc<str>,
    /// The name of the node to land near.
    pub to: Arc<str>,
    /// The height to jump, in meters. It may be more than the body can jump by itself, as from a
    /// jump pad. With `None`, the height is worked out for each body.
    #[serde(default)]
    pub jump: Option<f32>,
    /// The horizontal speed in the air, in meters per second. It may be more than the body's own
    /// speed. With `None`, the speed is worked out for each body.
    #[serde(default)]
    pub speed: Option<f32>,
    /// Whether to remove every link from the ledge of `from` to the ledge of `to`, and add none.
    #[serde(default)]
    pub forbid: bool,
    /// The action by which the game itself moves a body from `from` to `to`, such as a vault or a
    /// teleport. Such a link is not simulated.
    #[serde(default)]
    pub action: Option<Arc<str>>,
    /// How long the action takes, for comparing routes. With `None`, it counts as half a second.
    #[serde(default)]
    pub seconds: Option<f32>,
}

impl HandLink {
    /// Returns how long the link's `action` takes: its `seconds`, or else half a second.
    pub fn action_seconds(&self) -> f32 {
        self.seconds.unwrap_or(0.5)
    }

    /// Makes a link between the two named nodes, whose jump and speed are worked out for each body.
    pub fn new(from: &str, to: &str) -> Self {
        Self {
            from: from.into(),
            to: to.into(),
            jump: None,
            speed: None,
            forbid: false,
            action: None,
            seconds: None,
        }
    }

    /// Adds whatever is wrong with the link at `path` to `errors`. The level checks that its nodes
    /// exist.
    pub(super) fn check(&self, path: &str, errors: &mut ValidationErrors) {
        errors.check_non_negative(
            path,
            &[("jump", self.jump), ("speed", self.speed), ("seconds", self.seconds)],
        );
        if self.from == self.to {
            errors.add(path, "this link leads from a node to itself", None);
        } else if self.forbid && self.jump.or(self.speed).is_some() {
            errors.add(path, "a link that is forbidden has no `jump` or `speed`", None);
        } else if self.action.is_some() && (self.forbid || self.jump.or(self.speed).is_some()) {
            errors.add(path, "a link with an `action` has no `jump`, `speed` or `forbid`", None);
        } else if self.action.as_ref().is_some_and(|action| action.trim().is_empty()) {
            errors.add(format_args!("{path}/action"), "an action needs a name", None);
        } else if self.action.is_none() && self.seconds.is_some() {
            errors.add(path, "only a link with an `action` has `seconds`", None);
        }
    }
}
