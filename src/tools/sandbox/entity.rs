//! One player, enemy or pickup: its body, and what the sandbox keeps about it besides.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Controls, template::EntityTemplate};
use crate::tools::scenario::Side;
use lurcher::{Body, nav::AbilityState};

/// One player, enemy or pickup. It exists before it enters play, and after it dies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entity {
    pub body: Body,
    #[serde(rename = "role")]
    pub template: Arc<EntityTemplate>,
    /// The body's position before its last move. A teleport resets it, so that the body sweeps no path.
    #[serde(rename = "previous")]
    pub previous_position: Vec2,
    pub life: Life,
    /// The health that the entity has left, or `None` if it has no health to lose.
    pub health: Option<f32>,
    /// The entity's index among those made from its template.
    #[serde(rename = "rank")]
    pub(super) instance_index: u64,
    /// Where the entity enters, unless its actor lists `spawns`.
    #[serde(rename = "home")]
    pub(super) start_position: Vec2,
    /// A player's controls for this tick.
    pub(super) controls: Controls,
    /// The impulse that the entity has been dealt since it last moved, in newton-seconds.
    #[serde(rename = "knock")]
    pub(super) knockback: Vec2,
    /// Whether the last move was at a velocity that the script set, which leaves no momentum.
    #[serde(rename = "was_moved")]
    pub(super) had_set_velocity: bool,
    /// The platformer's [`Motion::drift`](lurcher::nav::Motion::drift).
    pub(super) drift: f32,
    /// The names of the params whose values the script did not accept. They are set again after a reload.
    #[serde(rename = "refused")]
    pub(super) rejected_params: Vec<String>,
    /// The platformer's [`Motion::abilities`](lurcher::nav::Motion::abilities).
    #[serde(default)]
    pub(super) abilities: AbilityState,
    /// A player's controls at its last move, which tell a new press from a held button.
    #[serde(default)]
    pub(super) last_controls: Controls,
}

/// Whether an entity is alive, with its score and its combat timers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Life {
    /// Whether the entity is in play, and so in the frame.
    pub is_alive: bool,
    pub kills: u32,
    /// For a pickup, this is how many times it has been taken.
    pub deaths: u32,
    /// The tick at which the entity was last hurt, killed or taken.
    pub hurt_at: Option<u64>,
    /// The tick before which no touch hurts the entity.
    pub(super) safe_until: u64,
    /// The damage taken since the entity last staggered. It staggers again when this reaches its `poise`.
    #[serde(rename = "strain")]
    pub(super) stagger_damage: f32,
    /// The tick before which the entity cannot fire.
    pub(super) reloads_until: u64,
}

impl Entity {
    /// Makes an entity that is waiting to enter play at the body's position.
    pub(super) fn new(body: Body, template: Arc<EntityTemplate>, instance_index: u64) -> Self {
        Self {
            previous_position: body.position,
            start_position: body.position,
            health: template.number("health"),
            body,
            template,
            life: Life::default(),
            instance_index,
            controls: Controls::default(),
            knockback: Vec2::ZERO,
            had_set_velocity: false,
            drift: 0.0,
            rejected_params: Vec::new(),
            abilities: AbilityState::default(),
            last_controls: Controls::default(),
        }
    }

    pub fn name(&self) -> &str {
        self.body.name().unwrap_or_default()
    }

    pub fn is_player(&self) -> bool {
        self.template.side == Side::Player
    }

    pub fn is_enemy(&self) -> bool {
        self.template.side == Side::Enemy
    }

    pub fn is_pickup(&self) -> bool {
        self.template.side == Side::Pickup
    }

    pub fn radius(&self) -> f32 {
        self.body.size.x / 2.0
    }

    /// Returns whether `name` is the entity's own name or its actor's.
    pub(super) fn matches_name(&self, name: &str) -> bool {
        self.name() == name || self.template.name == name
    }

    /// Returns whether the entity moves and can be shot: it is alive, and is no pickup.
    pub(super) fn is_mobile(&self) -> bool {
        self.life.is_alive && !self.is_pickup()
    }

    /// Sets the health, and also the body's `health` field if the body has one for scripts to read.
    pub(super) fn set_health(&mut self, health: Option<f32>) {
        self.health = health;
        if self.body.field("health").is_some() {
            self.body.set_field("health", health);
        }
    }

    /// Takes the entity out of play.
    pub(super) fn die(&mut self, tick: u64) {
        self.life.is_alive = false;
        self.life.hurt_at = Some(tick);
        self.life.deaths += 1;
        self.set_health(self.health.map(|_| 0.0));
        self.body.velocity = Vec2::ZERO;
        self.previous_position = self.body.position;
    }
}
