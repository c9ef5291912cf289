//! Turns a scenario's actor into the template that its entities are made from.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::tools::scenario::{Actor, FieldValue, Side};
use lurcher::{Body, Footing, Runtime, View, nav::Gait};

/// The width and height of a pickup in meters, unless the scenario gives a size.
const PICKUP_WIDTH: f32 = 0.6;
/// The health of an enemy, unless its script or the scenario gives one.
const ENEMY_HEALTH: f32 = 3.0;

/// What all the entities of one actor share.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct EntityTemplate {
    /// The actor's name, such as `wolf`. Its entities are named `wolf.1`, `wolf.2` and so on if there are several.
    pub name: String,
    pub side: Side,
    /// The number by which the workbench picks a color: the actor's index among those of its side, or a hash of the
    /// behavior's name for an actor that is in no scenario.
    #[serde(rename = "number")]
    pub number: usize,
    pub actor: Actor,
    /// The body that each entity starts as a copy of. It is `None` for a script that needs no body.
    #[serde(rename = "model")]
    pub(super) prototype: Option<Body>,
    /// Whether a script spawned the actor, rather than the scenario listing it.
    #[serde(rename = "is_summoned")]
    pub is_spawned: bool,
}

impl EntityTemplate {
    pub(super) fn new(
        name: String,
        side: Side,
        color_index: usize,
        actor: Actor,
        runtime: &Runtime,
    ) -> Self {
        let view = runtime.level().view;
        let prototype =
            base_body(&actor, side, runtime).map(|body| customize(body, &actor, side, view));
        Self { name, side, number: color_index, actor, prototype, is_spawned: false }
    }

    pub(super) fn mass(&self) -> Option<f32> {
        self.prototype.as_ref().map(|body| body.mass)
    }

    pub fn has_body(&self) -> bool {
        self.prototype.is_some()
    }

    pub(super) fn starting_health(&self) -> Option<f32> {
        Some(self.prototype.as_ref()?.field("health")?.as_number()? as f32)
    }
}

/// Returns the body that the actor's script declares, or else a default body. Only an enemy can have no body.
fn base_body(actor: &Actor, side: Side, runtime: &Runtime) -> Option<Body> {
    match actor.behavior().map(|behavior| runtime.body_for(behavior, 0, actor.at)) {
        Some(Ok(Some(declared))) => Some(declared),
        Some(Ok(None)) if side == Side::Enemy => None,
        _ => Some(default_body(actor.at, side, runtime.level().view)),
    }
}

fn default_body(position: Vec2, side: Side, view: View) -> Body {
    let body = Body::new(0, position);
    match (view, side) {
        (View::TopDown, Side::Pickup) => body.with_size(Vec2::splat(PICKUP_WIDTH)),
        (View::TopDown, _) => body,
        (_, Side::Pickup) => body.standing(Vec2::splat(PICKUP_WIDTH), Footing::Air),
        _ => body.standing(Gait::default().size, Footing::Air),
    }
}

/// Returns `body` with the values that the scenario gives for `actor`.
fn customize(body: Body, actor: &Actor, side: Side, view: View) -> Body {
    let size_from_radius = actor.radius.map(|radius| Vec2::splat(2.0 * radius));
    let size = actor.size.or(size_from_radius).unwrap_or(body.size);
    let mut body = if view == View::TopDown {
        body.with_size(Vec2::splat(size.x))
    } else {
        body.standing(size, Footing::Air)
    };
    body.mass = actor.mass.unwrap_or(body.mass);
    body.speed = actor.speed.unwrap_or(body.speed);
    body.jump = actor.jump.unwrap_or(body.jump);
    if let Some(movement) = actor.movement {
        body.set_movement(movement);
    }
    body.flies |= actor.flies;
    body.takes_boosts = side != Side::Player;

    for (name, FieldValue(value)) in &actor.fields {
        body.set_field(name, value.clone());
    }
    if let Some(health) = actor.health {
        body.set_field("health", health);
    } else if side == Side::Enemy && body.field("health").is_none() {
        body.set_field("health", ENEMY_HEALTH);
    }
    if let Some(damage) = actor.damage {
        body.set_field("damage", damage);
    }

    body = body.with_tag(side.tag());
    for tag in &actor.tags {
        body = body.with_tag(tag.as_str());
    }
    body
}
