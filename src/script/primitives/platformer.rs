//! Running, jumping and climbing, and feeling out the level around a body.

use super::{
    arguments::{NonNegative, Point},
    declare::primitives,
    results::{NodeIndex, PROBE_STEPS},
};
use crate::{
    api::{Body, Footing},
    diagnostic::did_you_mean,
    mind::HeldJump,
    movement::Obstacle,
    nav::PathQuery,
    script::context::{Fault, MindContext, NoContext, PureContext, Remark},
    space::{BodyIndex, ColliderKind},
};

/// A misspelled name is compared with the names of no more than this many nodes.
const MAX_SUGGESTED_NODES: usize = 1000;

primitives!(
    /// Whether the body stands on a floor.
    #[declare(Body, Field)]
    #[example = "if me.grounded then me:jump() end"]
    fn grounded(context: &mut PureContext, this: &Body) -> bool {
        context.remark(context.footing_remark(this));
        this.footing == Footing::Ground
    }

    /// The body's running speed, in meters a second.
    #[declare(Body, Field)]
    #[example = "me:run(me.speed / 2)"]
    fn speed(_: &mut NoContext, this: &Body) -> f32 {
        this.speed
    }

    /// How high the body can jump, in meters.
    #[declare(Body, Field)]
    #[example = "me:jump(me.jump_height / 2)"]
    fn jump_height(_: &mut NoContext, this: &Body) -> f32 {
        this.jump
    }

    /// Returns the nearest node whose circle the body is in, or nil.
    #[declare(Body, Function)]
    #[example = "local is_in_the_open = not player:circle()"]
    fn circle(context: &mut PureContext, this: &Body) -> Option<NodeIndex> {
        let at = this.position;
        context.frame.terrain().nearest_node((at, at), at, |node| node.contains(at)).map(NodeIndex)
    }

    /// Runs for this tick at `speed` meters a second: to the right if `speed` is above 0, and to
    /// the left if it is below. This also steers the enemy in the air.
    #[declare(Me, Function)]
    #[example = "me:run(-me.speed)"]
    fn run(context: &mut MindContext, this: &Body, speed: f32) {
        context.intent.run = Some(speed);
        warn_unless_walking(context, this, "run");
    }

    /// Jumps `height` meters, or by default this enemy's `jump_height`. In the air it makes a wall
    /// jump or an air jump if the body's `movement` has one, and otherwise does nothing.
    #[declare(Me, Function)]
    #[example = "me:jump(2)"]
    fn jump(context: &mut MindContext, this: &Body, height: Option<NonNegative>) {
        let height = height.map_or(this.jump, |height| height.0);
        context.intent.jump = Some(height);
        if this.movement().jump_cut.is_some() {
            let is_short = height < this.jump && this.footing != Footing::Air;
            let apex = is_short.then_some(this.position.y + height);
            context.nav_state_mut().walker.held_jump = Some(HeldJump { apex });
        }
        warn_unless_walking(context, this, "jump");
    }

    /// Dashes to the right if `direction` is above 0, and otherwise to the left. The body's
    /// `movement` must have a `dash`. An enemy can dash once until it lands.
    #[declare(Me, Function)]
    #[example = "me:dash(1)"]
    fn dash(context: &mut MindContext, this: &Body, direction: f32) {
        if this.movement().dash.is_some() {
            context.intent.dash = true;
            context.intent.run = Some(side(direction) * this.speed);
        }
        warn_unless_walking(context, this, "dash");
        context.remark(this.movement().dash.is_none().then_some(Remark::NoDash));
    }

    /// Sets a walker's vertical speed for this tick, in meters a second upward, whatever gravity
    /// does. With 0 the enemy hovers. Once the calls stop, it falls on from that speed.
    #[declare(Me, Function)]
    #[example = "me:rise(3)"]
    fn rise(context: &mut MindContext, this: &Body, speed: f32) {
        context.intent.rise = Some(speed);
        warn_unless_walking(context, this, "rise");
    }

    /// Climbs a ladder for this tick, at `speed` meters a second. With a speed below 0, the enemy
    /// climbs down, or drops through a one-way platform.
    #[declare(Me, Function)]
    #[example = "me:climb(3)"]
    fn climb(context: &mut MindContext, this: &Body, speed: f32) {
        context.intent.climb = Some(speed);
        warn_unless_walking(context, this, "climb");
    }

    /// Returns what is just ahead of this enemy: `"wall"`, `"ledge"`, `"hazard"` or nil. Ahead is
    /// to the right if `direction` is above 0, and otherwise to the left. Off the ground, the enemy
    /// feels only walls.
    #[declare(Me, Function)]
    #[example = "if me:obstacle(1) == \"ledge\" then me:jump() end"]
    fn obstacle(
        context: &mut PureContext,
        this: &Body,
        direction: f32,
    ) -> Result<Option<&'static str>, Fault> {
        context.charge(2 * PROBE_STEPS)?;
        let obstacle = context.frame.terrain().obstacle_ahead(this, side(direction), context.dt);
        Ok(obstacle.map(|obstacle| match obstacle {
            Obstacle::Wall => "wall",
            Obstacle::Ledge => "ledge",
            Obstacle::Hazard => "hazard",
        }))
    }

    /// Returns a body with this tag that touches this enemy, or nil. It looks to the right if
    /// `direction` is above 0, and otherwise to the left.
    #[declare(Me, Function)]
    #[example = "local friend = me:body_ahead(1, \"enemy\")"]
    fn body_ahead(
        context: &mut PureContext,
        this: BodyIndex,
        direction: f32,
        tag: &[u8],
    ) -> Result<Option<BodyIndex>, Fault> {
        let (found, bodies_examined) = context.frame.body_ahead(this, side(direction), tag);
        context.charge(bodies_examined)?;
        Ok(found)
    }

    /// Whether this enemy cannot walk on, to the right if `direction` is above 0 and to the left
    /// otherwise. It is blocked by an `obstacle`, and on the ground also by a body that is tagged
    /// `"enemy"` or `"player"`.
    #[declare(Me, Function)]
    #[example = "if not me:is_blocked(1) then me:run(me.speed) end"]
    fn is_blocked(
        context: &mut PureContext,
        this: BodyIndex,
        direction: f32,
    ) -> Result<bool, Fault> {
        let body = context.frame.body(this);
        if obstacle(context, body, direction)?.is_some() {
            return Ok(true);
        }
        if !grounded(context, body) {
            return Ok(false);
        }
        Ok(body_ahead(context, this, direction, b"enemy")?.is_some()
            || body_ahead(context, this, direction, b"player")?.is_some())
    }

    /// Returns the node that this enemy is touching or has passed since the last tick, or nil.
    #[declare(Me, Function)]
    #[example = "local pad = me:touched_node()"]
    fn touched_node(context: &mut PureContext, this: &Body) -> Option<NodeIndex> {
        context.frame.terrain().touched_node(this, context.dt).map(NodeIndex)
    }

    /// Returns the level's node called `name`. It is a fault if the level has no such node.
    #[declare(Me, Function)]
    #[example = "me:follow(me:node(\"top\"))"]
    fn node(
        context: &mut PureContext,
        _this: BodyIndex,
        name: &[u8],
    ) -> Result<Option<NodeIndex>, Fault> {
        let terrain = context.frame.terrain();
        let name = String::from_utf8_lossy(name);
        let Some(index) = terrain.find_node(&name) else {
            let nodes = terrain.level().nodes.iter().take(MAX_SUGGESTED_NODES);
            return Err(Fault::new(format!("the level has no node `{name}`"))
                .suggest(did_you_mean(&name, nodes.map(|node| &node.name))));
        };
        Ok(Some(NodeIndex(index)))
    }

    /// Returns whether this enemy would fit at `point`, clear of walls and hazards.
    #[declare(Me, Function)]
    #[example = "local has_room = me:is_open(me.position + vec(2, 0))"]
    fn is_open(context: &mut PureContext, this: &Body, point: Point) -> Result<bool, Fault> {
        context.charge(PROBE_STEPS)?;
        let center = point.0 + this.center_offset;
        let blocks = ColliderKind::is_solid_or_hazard;
        Ok(context.frame.terrain().is_clear(this.size, center, center, blocks))
    }

    /// Returns whether this enemy, at its full width, could go in a straight line to `point`
    /// without meeting a wall, a hazard, a portal or a costly area.
    #[declare(Me, Function)]
    #[example = "if me:can_go_straight(player) then me:push_toward(player, 10) end"]
    fn can_go_straight(
        context: &mut PureContext,
        this: &Body,
        point: Point,
    ) -> Result<bool, Fault> {
        context.charge(PROBE_STEPS)?;
        let goal = point.0 + this.center_offset;
        Ok(PathQuery { terrain: context.frame.terrain(), body: this, goal }.can_go_straight())
    }
);

/// Remarks on a call of `function`, which only a walker obeys, if it does nothing for this body.
fn warn_unless_walking(context: &mut PureContext, body: &Body, function: &'static str) {
    let remark = if !context.frame.terrain().has_gravity() {
        Some(Remark::FromAbove(function))
    } else if body.flies {
        Some(Remark::InFlight(function))
    } else {
        context.footing_remark(body)
    };
    context.remark(remark);
}

/// Returns 1 for right, and -1 for left.
fn side(direction: f32) -> f32 {
    if direction > 0.0 { 1.0 } else { -1.0 }
}
