//! Turns a scenario's entries into bodies.

use std::sync::Arc;

use glam::Vec2;

use super::{
    Controls,
    life::Life,
    placing::{homes, needs_room, offsets, spawns_of},
};
use crate::tools::scenario::{Actor, Literal, Scenario, Side};
use lurcher::{Body, BodyId, Footing, Runtime, View, nav::Gait};

const PICKUP_WIDTH: f32 = 0.6;
const ENEMY_HEALTH: f32 = 3.0;

/// What the members of one entry share.
#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct EntityTemplate {
    /// The entry's name.
    pub name: String,
    pub side: Side,
    /// Its position among those of its side.
    pub number: usize,
    pub actor: Actor,
    /// As its behavior and its entry have it. `None` for a script that needs no body.
    model: Option<Body>,
    /// Whether a script asked for it.
    pub is_summoned: bool,
}

/// One body in play.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Entity {
    pub body: Body,
    pub role: Arc<EntityTemplate>,
    /// Where it was when it last decided, unless it has since been put somewhere else.
    pub previous: Vec2,
    pub life: Life,
    /// What it has left, if it can be hurt.
    pub health: Option<f32>,
    /// Its position in its group.
    pub(super) rank: u64,
    /// Where it enters, if it names no spawn.
    pub(super) home: Vec2,
    /// A player's, for this tick.
    pub(super) controls: Controls,
    /// Newton-seconds that it has been dealt since it last moved.
    pub(super) knock: Vec2,
    /// Whether its last step was at a set velocity, which leaves no momentum.
    pub(super) was_moved: bool,
    /// The platformer's [`Motion::drift`](lurcher::nav::Motion::drift).
    pub(super) drift: f32,
    /// The names of settings that its script did not take, to offer again after a reload.
    pub(super) refused: Vec<String>,
}

impl Entity {
    pub fn name(&self) -> &str {
        self.body.name().unwrap_or_default()
    }

    pub fn is_player(&self) -> bool {
        self.role.side == Side::Player
    }

    pub fn is_enemy(&self) -> bool {
        self.role.side == Side::Enemy
    }

    pub fn is_pickup(&self) -> bool {
        self.role.side == Side::Pickup
    }

    pub(super) fn set_health(&mut self, health: Option<f32>) {
        self.health = health;
        if self.body.field("health").is_some() {
            self.body.set_field("health", health);
        }
    }

    pub fn radius(&self) -> f32 {
        self.body.size.x / 2.0
    }
}

impl EntityTemplate {
    pub(super) fn new(
        name: String,
        side: Side,
        number: usize,
        actor: Actor,
        runtime: &Runtime,
    ) -> Self {
        let view = runtime.level().view;
        let plain = || match (view, side) {
            (View::TopDown, Side::Pickup) => {
                Body::new(0, actor.at).with_size(Vec2::splat(PICKUP_WIDTH))
            }
            (View::TopDown, _) => Body::new(0, actor.at),
            (_, Side::Pickup) => {
                Body::new(0, actor.at).standing(Vec2::splat(PICKUP_WIDTH), Footing::Air)
            }
            _ => Body::new(0, actor.at).standing(Gait::default().size, Footing::Air),
        };
        let declared =
            actor.behavior().and_then(|behavior| runtime.body_for(behavior, 0, actor.at).ok());
        let declared = declared
            .filter(|body| body.is_some() || side == Side::Enemy)
            .unwrap_or_else(|| Some(plain()));
        let model = declared.map(|mut body| {
            let size = actor
                .size
                .or(actor.radius.map(|radius| Vec2::splat(2.0 * radius)))
                .unwrap_or(body.size);
            body = if view == View::TopDown {
                body.with_size(Vec2::splat(size.x))
            } else {
                body.standing(size, Footing::Air)
            };
            (body.mass, body.speed, body.jump) = (
                actor.mass.unwrap_or(body.mass),
                actor.speed.unwrap_or(body.speed),
                actor.jump.unwrap_or(body.jump),
            );
            (body.flies, body.takes_boosts) = (body.flies || actor.flies, side != Side::Player);
            actor
                .fields
                .iter()
                .for_each(|(name, Literal(value))| body.set_field(name, value.clone()));
            let usual =
                (side == Side::Enemy && body.field("health").is_none()).then_some(ENEMY_HEALTH);
            for (name, value) in [("health", actor.health.or(usual)), ("damage", actor.damage)] {
                value.inspect(|value| body.set_field(name, *value));
            }
            actor
                .tags
                .iter()
                .fold(body.with_tag(side.tag()), |body, tag| body.with_tag(tag.as_str()))
        });
        Self { name, side, number, actor, model, is_summoned: false }
    }

    pub(super) fn mass(&self) -> Option<f32> {
        self.model.as_ref().map(|body| body.mass)
    }

    pub fn has_body(&self) -> bool {
        self.model.is_some()
    }

    /// A number that its bodies start with, such as `health`.
    pub fn number(&self, field: &str) -> Option<f32> {
        Some(self.model.as_ref()?.field(field)?.as_number()? as f32)
    }

    /// Its bodies, each waiting to enter. They have only the fields that the vocabulary takes.
    pub(super) fn entities(self, runtime: &Runtime) -> Vec<Entity> {
        let (role, vocabulary) = (Arc::new(self), runtime.vocabulary());
        let mut model = role.model.clone().unwrap_or_else(|| Body::new(0, Vec2::ZERO));
        model.retain_fields(|name, value| {
            vocabulary.field(name).is_ok_and(|field| field.refusal(value).is_none())
        });
        let entity = |(home, rank): (Vec2, u64)| {
            let name = if role.actor.count.is_some()
                || (role.actor.on.is_some() && role.side != Side::Player)
            {
                format!("{}.{}", role.name, rank + 1)
            } else {
                role.name.clone()
            };
            let mut body = model.clone();
            (body.id, body.position) = (BodyId::from_name(&name), home);
            Entity {
                body: body.with_name(name),
                role: role.clone(),
                previous: home,
                life: Life::default(),
                health: role.number("health"),
                rank,
                home,
                controls: Controls::default(),
                knock: Vec2::ZERO,
                was_moved: false,
                drift: 0.0,
                refused: Vec::new(),
            }
        };
        let (actor, terrain) = (&role.actor, runtime.terrain());
        let spawns = spawns_of(actor, terrain.level());
        let spread = |count: u64| match needs_room(actor, terrain.level()) {
            true => offsets(&model, count, &spawns, terrain),
            false => vec![Vec2::ZERO; count as usize],
        };
        let homes: Vec<Vec2> = match (actor.count, actor.on.is_some()) {
            (Some(count), true) => spawns
                .iter()
                .cycle()
                .zip(spread(count))
                .map(|(spawn, offset)| *spawn + offset)
                .collect(),
            (None, true) if role.side == Side::Player => spawns.iter().take(1).copied().collect(),
            (None, true) => spawns.clone(),
            // These find their spawns as they enter, so each home tells only how far from one it is.
            (Some(count), false) if !spawns.is_empty() && needs_room(actor, terrain.level()) => {
                spread(count).into_iter().map(|offset| actor.at + offset).collect()
            }
            (count, false) => homes(&model, count.unwrap_or(1), terrain),
        };
        homes.into_iter().zip(0..).map(entity).collect()
    }
}

/// Every body of a scenario.
pub(super) fn entities(scenario: &Scenario, runtime: &Runtime) -> Vec<Entity> {
    let entries = scenario.entries();
    let numbered =
        entries.chunk_by(|a, b| a.side == b.side).flat_map(|side| side.iter().enumerate());
    numbered
        .flat_map(|(number, entry)| {
            EntityTemplate::new(
                entry.name.clone(),
                entry.side,
                number,
                entry.actor.clone(),
                runtime,
            )
            .entities(runtime)
        })
        .collect()
}
