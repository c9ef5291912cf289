//! What a script can do in a platformer, and ask about nodes and routes.

use glam::Vec2;

use super::{
    Argument, Arguments, Entry, Owner, ReturnValue,
    convert::{Costly, Meters, NodeAt, Noted, Point},
    found::{Searched, Status},
    routes,
};
use crate::{
    api::{Body, Footing},
    diagnostic::did_you_mean,
    level::{Link, Node},
    movement::Obstacle,
    nav::PathQuery,
    script::{Remark, fault::Fault, host::Turn},
    space::{BodyIndex, ColliderKind},
};

/// The steps that a ray or a trial step costs.
pub(super) const PROBE_STEPS: usize = 8;

pub(super) const ANY: &[Entry] = members! { Body, turn:
    /// Whether it stands on a floor.
    #[example = "if me.grounded then me:jump() end"]
    field grounded(turn, this: &Body) -> Noted<bool> {
        Noted(this.footing == Footing::Ground, turn.footing_remark(this))
    }

    /// Its running speed, in meters a second.
    #[example = "me:run(me.speed / 2)"]
    field speed(_, this: &Body) -> f32 { this.speed }

    /// How many meters high it can jump.
    #[example = "me:jump(me.jump_height / 2)"]
    field jump_height(_, this: &Body) -> f32 { this.jump }

    /// The nearest node whose circle it is in, or nil.
    #[example = "local is_in_the_open = not player:circle()"]
    fn circle(turn, this: &Body) -> Option<NodeAt> {
        let at = this.position;
        turn.scene.terrain.nearest_node((at, at), at, |node| node.holds(at)).map(NodeAt)
    }
};

pub(super) const ME: &[Entry] = members! { Me, turn:
    /// Runs for this tick at `speed` meters a second: right if it is above 0, left if below. It
    /// steers in the air too.
    #[example = "me:run(-me.speed)"]
    fn run(turn, this: &Body, speed: f32) -> Noted<()> {
        turn.intent.run = Some(speed);
        Noted((), remark_on_step(turn, this, "run"))
    }

    /// Jumps `height` meters, or its own `jump_height`. In the air it does nothing.
    #[example = "me:jump(2)"]
    fn jump(turn, this: &Body, height: Option<Meters>) -> Noted<()> {
        turn.intent.jump = Some(height.map_or(this.jump, |height| height.0));
        Noted((), remark_on_step(turn, this, "jump"))
    }

    /// Climbs a ladder for this tick, at `speed` meters a second. Below 0 it climbs down, or drops
    /// through a one-way platform.
    #[example = "me:climb(3)"]
    fn climb(turn, this: &Body, speed: f32) -> Noted<()> {
        turn.intent.climb = Some(speed);
        Noted((), remark_on_step(turn, this, "climb"))
    }

    /// What is just ahead, to the right if `direction` is above 0 and else to the left: `"wall"`,
    /// `"ledge"`, `"hazard"` or nil. Off the ground it feels only walls.
    #[example = "if me:obstacle(1) == \"ledge\" then me:jump() end"]
    fn obstacle(turn, this: &Body, direction: f32) -> Costly<Option<&'static str>> {
        let name = turn.scene.terrain.obstacle(this, side(direction), turn.dt).map(|found| match found {
            Obstacle::Wall => "wall",
            Obstacle::Ledge => "ledge",
            Obstacle::Hazard => "hazard",
        });
        Costly(name, 2 * PROBE_STEPS)
    }

    /// A body with this tag that it touches on that side, or nil.
    #[example = "local friend = me:body_ahead(1, \"enemy\")"]
    fn body_ahead(turn, this: BodyIndex, direction: f32, tag: &[u8]) -> Costly<Option<BodyIndex>> {
        let (found, looked_at) = turn.scene.body_ahead(this, side(direction), tag);
        Costly(found, looked_at)
    }

    /// The node that it is touching, or has passed since the last tick, or nil.
    #[example = "local pad = me:touched_node()"]
    fn touched_node(turn, this: &Body) -> Option<NodeAt> {
        turn.scene.terrain.touched_node(this, turn.dt).map(NodeAt)
    }

    /// The level's node with this name. It is a fault if there is none.
    #[example = "me:follow(me:node(\"top\"))"]
    fn node(turn, this: BodyIndex, name: &[u8]) -> Option<NodeAt> {
        let (terrain, name) = (turn.scene.terrain, String::from_utf8_lossy(name));
        Some(NodeAt(terrain.find_node(&name).ok_or_else(|| {
            let names = terrain.level().nodes.iter().take(1000).map(|node| &node.name);
            Fault::new(format!("the level has no node `{name}`")).suggest(did_you_mean(&name, names))
        })?))
    }

    /// Whether it would fit at `point`, clear of walls and hazards.
    #[example = "local has_room = me:is_open(me.position + vec(2, 0))"]
    fn is_open(turn, this: &Body, point: Point) -> Costly<bool> {
        let center = point.0 + this.center_offset;
        Costly(turn.scene.terrain.is_clear(this.size, center, center, |kind| matches!(kind, ColliderKind::Solid | ColliderKind::Hazard)), PROBE_STEPS)
    }

    /// Whether its whole width could go in a line to `point`, meeting no wall, hazard, portal or costly area.
    #[example = "if me:can_go_straight(player) then me:push_toward(player, 10) end"]
    fn can_go_straight(turn, this: &Body, point: Point) -> Costly<bool> {
        Costly(PathQuery { terrain: turn.scene.terrain, body: this, goal: point.0 + this.center_offset }.is_open(), PROBE_STEPS)
    }

    /// Takes this tick's step along the quickest route to `goal`. Gives `"moving"` or `"arrived"`, or
    /// else `"no_route"` and why. A walker runs, jumps and climbs. From above or in flight it moves at
    /// its `speed`, or with a `force` pushes by that many newtons at most, and brakes for corners.
    #[example = "local status, why = me:follow(player)"]
    fn follow(turn, this: &Body, goal: Point, force: Option<Meters>) -> Noted<Searched<Status>> {
        Noted(routes::follow(turn, this, goal.0, force.map(|force| force.0))?, turn.footing_remark(this))
    }

    /// Seconds to `goal` by the quickest route, or else nil and why.
    #[example = "local seconds, why = me:route_cost(player)"]
    fn route_cost(turn, this: &Body, goal: Point) -> Searched<f32> { routes::cost(turn, this, goal.0)? }

    /// The steps of the quickest route to `goal`, or else nil and why. Each has a `kind` (`"walk"`,
    /// `"drop"`, `"jump"`, `"ladder"` or `"portal"`), a `takeoff`, a `landing`, a `speed`, a `jump`,
    /// a `climb` and a `cost`.
    #[example = "for _, step in me:route(player) or {} do print(step.kind) end"]
    fn route(turn, this: &Body, goal: Point) -> Searched<Vec<Link>> { routes::steps(turn, this, goal.0, true)? }

    /// The first step of the route that `follow` takes to `goal`. It is nil at the goal, and nil and
    /// why if there is no route.
    #[example = "local step = me:next_step(player)"]
    fn next_step(turn, this: &Body, goal: Point) -> Searched<Option<Link>> {
        routes::steps(turn, this, goal.0, false)?.map(|steps| steps.into_iter().next())
    }
};

pub(super) const NODE: &[Entry] = members! { Node, turn:
    /// Its name in the level.
    #[example = "print(node.name)"]
    field name(_, this: &Node) -> String { this.name.to_string() }

    /// Where it is.
    #[example = "local is_above = node.position.y > me.position.y"]
    field position(_, this: &Node) -> Vec2 { this.at }

    /// The radius of its circle.
    #[example = "local is_inside = me:distance_to(node) <= node.radius"]
    field radius(_, this: &Node) -> f32 { this.radius }

    /// Meters a second to go on at when going left, or nil if it does not say.
    #[example = "me:run(-(node.left_speed or me.speed))"]
    field left_speed(_, this: &Node) -> Option<f32> { this.left_speed }

    /// The same when going right.
    #[example = "me:run(node.right_speed or me.speed)"]
    field right_speed(_, this: &Node) -> Option<f32> { this.right_speed }

    /// Meters to jump from it, or 0.
    #[example = "me:jump(node.jump)"]
    field jump(_, this: &Node) -> f32 { this.jump }

    /// The body with this tag that is in its circle and nearest to it, `me` aside, or nil.
    #[example = "local prey = node:occupant(\"player\")"]
    fn occupant(turn, this: &Node, tag: &[u8]) -> Costly<Option<BodyIndex>> {
        let (found, looked_at) = turn.scene.nearest_within(tag, this.at, this.radius, turn.me);
        Costly(found, looked_at / 8)
    }
};

/// Why one of a walker's steps does nothing for this body, if it does not.
fn remark_on_step(turn: &Turn, body: &Body, function: &'static str) -> Option<Remark> {
    if !turn.scene.terrain.has_gravity() {
        Some(Remark::FromAbove(function))
    } else if body.flies {
        Some(Remark::InFlight(function))
    } else {
        turn.footing_remark(body)
    }
}

/// A walker takes only the x of a velocity.
#[inline]
pub(super) fn remark_on_velocity(
    turn: &Turn,
    body: &Body,
    velocity: Vec2,
    function: &'static str,
) -> Option<Remark> {
    /// Meters a second. Less is what comes of two bodies on one floor not being quite level.
    const NOTICEABLE: f32 = 0.05;
    let is_lost = routes::walks(turn, body) && velocity.y.abs() > NOTICEABLE;
    is_lost.then_some(Remark::WalkerWithY(function))
}

fn side(direction: f32) -> f32 {
    if direction > 0.0 { 1.0 } else { -1.0 }
}
