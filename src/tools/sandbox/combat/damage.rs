//! What a hit does: a block, a parry, or damage, stagger and death. Also what happens when a player touches an enemy or
//! a pickup.

use glam::Vec2;

use super::flash::Flash;
use crate::tools::sandbox::{Entity, SandboxWorld, catches::Touch, tick_at};
use lurcher::{BodyId, Event};

/// The time after a touch has hurt a player in which no other touch hurts that player.
const INVULNERABLE_SECONDS: f64 = 1.0;
/// The impulse with which a touch that hurts throws a player back, in newton-seconds.
const TOUCH_KNOCKBACK: f32 = 7.0;
/// The health that an enemy's touch takes, unless its body has a `damage`.
const TOUCH_DAMAGE: f32 = 1.0;
/// The health that a pickup gives, unless the scenario gives `heals`.
const PICKUP_HEALS: f32 = 3.0;

/// A blow, a shot or a touch that has reached a body that is not invulnerable.
pub(super) struct Hit {
    pub attacker: BodyId,
    pub victim_index: usize,
    pub damage: f32,
    /// The knockback, in newton-seconds.
    pub impulse: Vec2,
    /// The direction that the hit comes from, as the victim sees it.
    pub toward_attacker: Vec2,
    /// Whether the attacker is at hand, and so feels a parry.
    pub is_melee: bool,
}

/// What a body does against a hit, from weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Defense {
    None,
    Blocks,
    Parries,
}

impl Entity {
    pub(super) fn defense_against(&self, toward_attacker: Vec2) -> Defense {
        if self.evasion.is_parrying {
            Defense::Parries
        } else if self.body.faces(toward_attacker, self.block_degrees()) {
            Defense::Blocks
        } else {
            Defense::None
        }
    }
}

impl SandboxWorld {
    /// Lands a hit, unless its victim blocks or parries it, and queues the events for the scripts.
    pub(super) fn strike(&mut self, hit: Hit) -> Defense {
        let victim = &self.entities[hit.victim_index];
        if !victim.life.is_alive {
            return Defense::None;
        }
        let defense = victim.defense_against(hit.toward_attacker);
        if defense == Defense::None {
            self.hurt(&hit);
            return defense;
        }

        let events = &mut self.pending_events.events;
        events.push(
            Event::new(victim.body.id, "blocked")
                .caused_by(hit.attacker)
                .with("damage", hit.damage),
        );
        if defense == Defense::Parries && hit.is_melee {
            events.push(Event::new(hit.attacker, "parried").caused_by(victim.body.id));
        }
        let toward_attacker = hit.toward_attacker.normalize_or_zero();
        let at = victim.body.center() + toward_attacker * victim.radius();
        self.flashes.push((self.tick, Flash::Deflection { at, toward_attacker }));
        defense
    }

    fn hurt(&mut self, hit: &Hit) {
        let Hit { attacker, damage, .. } = *hit;
        let victim = &mut self.entities[hit.victim_index];
        victim.knockback += hit.impulse;
        victim.life.hurt_at = Some(self.tick);
        victim.life.damage_taken += f64::from(damage);
        victim.set_health(victim.health.map(|health| health - damage));

        let events = &mut self.pending_events.events;
        events.push(Event::new(victim.body.id, "hit").caused_by(attacker).with("damage", damage));
        victim.life.stagger_damage += damage;
        if victim.number("poise").is_some_and(|poise| victim.life.stagger_damage >= poise) {
            victim.life.stagger_damage = 0.0;
            events.push(Event::new(victim.body.id, "stagger").caused_by(attacker));
        }

        if victim.is_out_of_health() {
            victim.die(self.tick);
            victim.life.killer = Some(attacker);
            if let Some(killer) = self.index_of(attacker) {
                self.entities[killer].life.kills += 1;
            }
        }
    }

    /// Sends both bodies an event if the touch is new. Then a pickup heals the player, and an enemy hurts the player.
    pub(in crate::tools::sandbox) fn resolve_touch(&mut self, touch: Touch) {
        let player = &self.entities[touch.player_index];
        let other = &self.entities[touch.other_index];
        if !player.life.is_alive || !other.life.is_alive {
            return;
        }
        if touch.is_new {
            let events = &mut self.pending_events.events;
            events.push(Event::new(player.body.id, "touch").caused_by(other.body.id));
            events.push(Event::new(other.body.id, "touch").caused_by(player.body.id));
        }
        if other.is_pickup() {
            self.take_pickup(touch.player_index, touch.other_index);
        } else {
            self.deal_touch_damage(touch.player_index, touch.other_index);
        }
    }

    /// Heals the player, up to the health that it started with, and takes the pickup out of play.
    fn take_pickup(&mut self, player_index: usize, pickup_index: usize) {
        let heals = self.entities[pickup_index].template.actor.heals.unwrap_or(PICKUP_HEALS);
        let player = &mut self.entities[player_index];
        let current_and_full = player.health.zip(player.full_health());
        player.set_health(current_and_full.map(|(current, full)| (current + heals).min(full)));
        self.entities[pickup_index].die(self.tick);
    }

    fn deal_touch_damage(&mut self, player_index: usize, enemy_index: usize) {
        let player = &self.entities[player_index];
        let enemy = &self.entities[enemy_index];
        let damage = enemy.number("damage").unwrap_or(TOUCH_DAMAGE);
        let is_safe = self.tick < player.life.safe_until
            || player.is_invulnerable()
            || player.team() == enemy.team();
        if damage <= 0.0 || is_safe {
            return;
        }

        let away = (player.body.center() - enemy.body.position).normalize_or(enemy.body.facing);
        let hit = Hit {
            attacker: enemy.body.id,
            victim_index: player_index,
            damage,
            impulse: away * TOUCH_KNOCKBACK,
            toward_attacker: enemy.body.center() - player.body.center(),
            is_melee: true,
        };
        let player = &mut self.entities[player_index];
        player.life.safe_until = self.tick + tick_at(INVULNERABLE_SECONDS);
        if player.health.is_some() {
            self.strike(hit);
        } else if player.defense_against(hit.toward_attacker) == Defense::None {
            // A player with no health is not even thrown back by a touch, but its score counts the damage.
            player.life.damage_taken += f64::from(damage);
        }
    }
}
