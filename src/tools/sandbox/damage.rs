//! Damage, stagger and death, and what happens when a player touches an enemy or a pickup.

use glam::Vec2;

use super::{SandboxWorld, catches::Touch, tick_at};
use lurcher::{BodyId, Event};

/// The time after a touch has hurt a player in which no other touch hurts that player.
const INVULNERABLE_SECONDS: f64 = 1.0;
/// The impulse with which a touch that hurts throws a player back, in newton-seconds.
const TOUCH_KNOCKBACK: f32 = 7.0;
/// The health that an enemy's touch takes, unless its body has a `damage`.
const TOUCH_DAMAGE: f32 = 1.0;
/// The health that a pickup gives, unless the scenario gives `heals`.
const PICKUP_HEALS: f32 = 3.0;

impl SandboxWorld {
    /// Deals damage and knockback to the entity at `victim_index`, and queues the events for its script.
    pub(super) fn hurt(
        &mut self,
        attacker: BodyId,
        victim_index: usize,
        damage: f32,
        knockback: Vec2,
    ) {
        let victim = &mut self.entities[victim_index];
        if !victim.life.is_alive {
            return;
        }
        victim.knockback += knockback;
        victim.life.hurt_at = Some(self.tick);
        victim.set_health(victim.health.map(|health| health - damage));
        let events = &mut self.pending_events.events;
        events.push(Event::new(victim.body.id, "hit").caused_by(attacker).with("damage", damage));

        victim.life.stagger_damage += damage;
        if victim.template.number("poise").is_some_and(|poise| victim.life.stagger_damage >= poise)
        {
            victim.life.stagger_damage = 0.0;
            events.push(Event::new(victim.body.id, "stagger").caused_by(attacker));
        }

        if victim.health.is_some_and(|health| health < 1e-4) {
            victim.die(self.tick);
            if let Some(killer) = self.entities.iter_mut().find(|entity| entity.body.id == attacker)
            {
                killer.life.kills += 1;
            }
        }
    }

    /// Sends both bodies an event if the touch is new. Then a pickup heals the player, and an enemy hurts the player.
    pub(super) fn resolve_touch(&mut self, touch: Touch) {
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
        let current_and_full = player.health.zip(player.template.number("health"));
        player.set_health(current_and_full.map(|(current, full)| (current + heals).min(full)));
        self.entities[pickup_index].die(self.tick);
    }

    fn deal_touch_damage(&mut self, player_index: usize, enemy_index: usize) {
        let player = &self.entities[player_index];
        let enemy = &self.entities[enemy_index];
        let damage = enemy.template.number("damage").unwrap_or(TOUCH_DAMAGE);
        if player.health.is_some() && damage > 0.0 && self.tick >= player.life.safe_until {
            let away = (player.body.center() - enemy.body.position).normalize_or(enemy.body.facing);
            let attacker = enemy.body.id;
            self.entities[player_index].life.safe_until = self.tick + tick_at(INVULNERABLE_SECONDS);
            self.hurt(attacker, player_index, damage, away * TOUCH_KNOCKBACK);
        }
    }
}
