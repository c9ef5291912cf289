//! What a script can read of a node of the level.

use glam::Vec2;

use super::declare::primitives;
use crate::{
    level::Node,
    script::context::{Fault, NoContext, PureContext},
    space::BodyIndex,
};

primitives!(
    /// Its name in the level.
    #[declare(Node, Field)]
    #[example = "print(node.name)"]
    fn name(_: &mut NoContext, this: &Node) -> String {
        this.name.to_string()
    }

    /// Where it is.
    #[declare(Node, Field)]
    #[example = "local is_above = node.position.y > me.position.y"]
    fn position(_: &mut NoContext, this: &Node) -> Vec2 {
        this.at
    }

    /// The radius of its circle.
    #[declare(Node, Field)]
    #[example = "local is_inside = me:distance_to(node) <= node.radius"]
    fn radius(_: &mut NoContext, this: &Node) -> f32 {
        this.radius
    }

    /// Meters a second to go on at when going left, or nil if it does not say.
    #[declare(Node, Field)]
    #[example = "me:run(-(node.left_speed or me.speed))"]
    fn left_speed(_: &mut NoContext, this: &Node) -> Option<f32> {
        this.left_speed
    }

    /// The same when going right.
    #[declare(Node, Field)]
    #[example = "me:run(node.right_speed or me.speed)"]
    fn right_speed(_: &mut NoContext, this: &Node) -> Option<f32> {
        this.right_speed
    }

    /// Meters to jump from it, or 0.
    #[declare(Node, Field)]
    #[example = "me:jump(node.jump)"]
    fn jump(_: &mut NoContext, this: &Node) -> f32 {
        this.jump
    }

    /// The body with this tag that is in its circle and nearest to it, `me` aside, or nil.
    #[declare(Node, Function)]
    #[example = "local prey = node:occupant(\"player\")"]
    fn occupant(
        context: &mut PureContext,
        this: &Node,
        tag: &[u8],
    ) -> Result<Option<BodyIndex>, Fault> {
        let (found, bodies_examined) =
            context.frame.nearest_within(tag, this.at, this.radius, context.me);
        context.charge(bodies_examined / 8)?;
        Ok(found)
    }
);
