//! What a script can read of a node of the level.

use glam::Vec2;

use super::{arguments::NonNegative, declare::primitives};
use crate::{
    level::Node,
    script::context::{Fault, NoContext, PureContext},
    space::BodyIndex,
};

primitives!(
    /// The node's name in the level.
    #[declare(Node, Field)]
    #[example = "print(node.name)"]
    fn name(_: &mut NoContext, this: &Node) -> String {
        this.name.to_string()
    }

    /// Returns whether the node has this tag.
    #[declare(Node, Function)]
    #[example = "local is_safe = node:has_tag(\"cover\")"]
    fn has_tag(_: &mut NoContext, this: &Node, tag: &str) -> bool {
        this.has_tag(tag)
    }

    /// Where the node is.
    #[declare(Node, Field)]
    #[example = "local is_above = node.position.y > me.position.y"]
    fn position(_: &mut NoContext, this: &Node) -> Vec2 {
        this.at
    }

    /// The radius of the node's circle, in meters.
    #[declare(Node, Field)]
    #[example = "local is_inside = me:distance_to(node) <= node.radius"]
    fn radius(_: &mut NoContext, this: &Node) -> f32 {
        this.radius
    }

    /// The speed at which to leave the node when going left, in meters a second. It is nil if the
    /// node does not set one.
    #[declare(Node, Field)]
    #[example = "me:run(-(node.left_speed or me.speed))"]
    fn left_speed(_: &mut NoContext, this: &Node) -> Option<f32> {
        this.left_speed
    }

    /// The speed at which to leave the node when going right, in meters a second. It is nil if the
    /// node does not set one.
    #[declare(Node, Field)]
    #[example = "me:run(node.right_speed or me.speed)"]
    fn right_speed(_: &mut NoContext, this: &Node) -> Option<f32> {
        this.right_speed
    }

    /// The node's `right_speed` if `direction` is above 0, and its `left_speed` otherwise.
    #[declare(Node, Function)]
    #[example = "me:run(-(node:speed_toward(-1) or me.speed))"]
    fn speed_toward(_: &mut NoContext, this: &Node, direction: f32) -> Option<f32> {
        if direction > 0.0 { this.right_speed } else { this.left_speed }
    }

    /// How high to jump from the node, in meters, or 0 for no jump.
    #[declare(Node, Field)]
    #[example = "me:jump(node.jump)"]
    fn jump(_: &mut NoContext, this: &Node) -> f32 {
        this.jump
    }

    /// Returns the body with this tag that is in the node's circle and nearest to the node, or nil.
    /// It never returns `me`.
    /// `margin` widens the circle by that many meters.
    #[declare(Node, Function)]
    #[example = "local prey = node:occupant(\"player\")"]
    fn occupant(
        context: &mut PureContext,
        this: &Node,
        tag: &[u8],
        margin: Option<NonNegative>,
    ) -> Result<Option<BodyIndex>, Fault> {
        let radius = this.radius + margin.map_or(0.0, |margin| margin.0);
        let (found, bodies_examined) =
            context.frame.nearest_within(tag, this.at, radius, context.me);
        context.charge(bodies_examined / 8)?;
        Ok(found)
    }
);
