//! One player, enemy or pickup: its body, and what the sandbox keeps about it besides.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Controls, template::EntityTemplate};
use crate::tools::scenario::Side;
use lurcher::{
    Body, BodyId, Value,
    nav::{AbilityState, Terrain},
};

/// One player, enemy, pickup or scripted projectile. It exists before it enters play, and after it dies.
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
    /// The starting values that take the place of the template's, by the name of a field or `speed`.
    #[serde(default)]
    pub(super) tuned: BTreeMap<String, Value>,
    /// For a projectile, the body that fired it.
    #[serde(default)]
    pub(super) fired_by: Option<BodyId>,
    /// For a projectile, the team of the body that fired it.
    #[serde(default)]
    pub(super) owner_team: Option<Arc<str>>,
    #[serde(default)]
    pub evasion: Evasion,
    /// The velocity that a roll or a lunge gives the body in this tick, whatever it asks for.
    #[serde(skip)]
    pub(super) forced_velocity: Option<Vec2>,
    #[serde(default)]
    pub(super) contacts: Contacts,
}

/// Where an entity is in its roll and its parry. Each time is the first tick in which that no longer holds.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Evasion {
    pub(super) roll_velocity: Vec2,
    pub(super) rolls_until: u64,
    pub(super) untouchable_until: u64,
    pub(super) roll_ready_at: u64,
    pub(super) parries_until: u64,
    pub(super) parry_ready_at: u64,
    /// Whether the entity is in the invulnerable part of a roll, as of the last tick.
    pub is_untouchable: bool,
    pub is_parrying: bool,
}

/// What an entity met as it last moved, until its script has been told.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Contacts {
    /// The speed at which the body has landed, in meters a second.
    pub landing_speed: Option<f32>,
    /// The normal of the wall that the body has run into.
    pub new_wall: Option<Vec2>,
    is_at_wall: bool,
}

impl Contacts {
    /// Records the normal of the wall that has stopped the body in this tick, if one has. Staying against a
    /// wall is no news.
    pub fn meet_wall(&mut self, normal: Option<Vec2>) {
        self.new_wall = normal.filter(|_| !self.is_at_wall);
        self.is_at_wall = normal.is_some();
    }
}

/// How far a death has come in being told to the entity's script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum DeathNotice {
    #[default]
    None,
    /// The entity has died in this tick.
    Due,
    /// The body stays in the next frame, for its script to handle the event `death`.
    Sent,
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
    /// All the damage that the entity has been dealt, over all its lives.
    #[serde(default)]
    pub damage_taken: f64,
    /// Whether the entity's script has removed it for good.
    #[serde(default)]
    pub is_despawned: bool,
    /// The body whose hit caused the entity's last death, if a hit did.
    #[serde(default)]
    pub(super) killer: Option<BodyId>,
    #[serde(default)]
    pub(super) death_notice: DeathNotice,
}

/// Returns the script `wolf` for the name `wolf#`, which stands for every spawned body that runs that script.
pub(crate) fn spawned_script(name: &str) -> Option<&str> {
    name.strip_suffix('#')
}

impl Entity {
    /// Makes an entity that is waiting to enter play at the body's position.
    pub(super) fn new(body: Body, template: Arc<EntityTemplate>, instance_index: u64) -> Self {
        Self {
            previous_position: body.position,
            start_position: body.position,
            health: template.starting_health(),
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
            tuned: BTreeMap::new(),
            fired_by: None,
            owner_team: None,
            evasion: Evasion::default(),
            forced_velocity: None,
            contacts: Contacts::default(),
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

    pub fn is_projectile(&self) -> bool {
        self.template.side == Side::Projectile
    }

    /// Returns whether the entity's body is in the next frame: it is alive, or its script is about to hear of
    /// its death.
    pub(super) fn is_in_frame(&self) -> bool {
        self.life.is_alive || self.life.death_notice == DeathNotice::Sent
    }

    /// Returns whether the entity has died at least once, or has been despawned.
    pub fn is_defeated(&self) -> bool {
        self.life.deaths > 0 || self.life.is_despawned
    }

    /// Returns the direction nearest to `wanted` in which the body can roll or strike, as a unit vector. A walker has
    /// only left and right. For a zero vector, it is the way that the body faces.
    pub(super) fn direction_it_can_face(&self, wanted: Vec2, terrain: &Terrain) -> Vec2 {
        let walks = terrain.has_gravity() && !self.body.flies;
        let possible =
            |direction: Vec2| if walks { direction.with_y(0.0) } else { direction }.try_normalize();
        possible(wanted).or(possible(self.body.facing)).unwrap_or(Vec2::X)
    }

    pub fn radius(&self) -> f32 {
        self.body.size.x / 2.0
    }

    /// Returns whether `name` is the entity's own name or its actor's, or stands for all that are spawned
    /// with its script.
    pub fn matches_name(&self, name: &str) -> bool {
        let is_spawned_with =
            |script| self.template.is_spawned && self.template.actor.behavior() == Some(script);
        self.name() == name
            || self.template.name == name
            || spawned_script(name).is_some_and(is_spawned_with)
    }

    /// Returns whether the entity moves and can be shot: it is alive, and is a player or an enemy.
    pub(super) fn is_mobile(&self) -> bool {
        self.life.is_alive && (self.is_enemy() || self.is_player())
    }

    /// Sets the health, and also the body's `health` field if the body has one for scripts to read.
    pub(super) fn set_health(&mut self, health: Option<f32>) {
        self.health = health;
        if self.body.field("health").is_some() {
            self.body.set_field("health", health);
        }
    }

    /// Takes the entity out of play for good, with no death.
    pub(super) fn despawn(&mut self) {
        self.life.is_alive = false;
        self.life.is_despawned = true;
        self.body.velocity = Vec2::ZERO;
    }

    /// Takes the entity out of play.
    pub(super) fn die(&mut self, tick: u64) {
        self.life.is_alive = false;
        self.life.hurt_at = Some(tick);
        self.life.deaths += 1;
        self.life.killer = None;
        self.life.death_notice = DeathNotice::Due;
        self.set_health(self.health.map(|_| 0.0));
        self.body.velocity = Vec2::ZERO;
        self.previous_position = self.body.position;
    }
}
