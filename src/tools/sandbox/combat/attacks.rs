//! Takes each attack through its phases, and hits whoever is in its shape while it is active.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    damage::{Defense, Hit},
    flash::Flash,
    targets::Targets,
};
use crate::tools::sandbox::{DT, Entity, SandboxWorld, duration_in_ticks};
use lurcher::{
    ActionId, Attack, AttackPhase, AttackStage, Body, BodyId, Footing, Gun, Value, Vocabulary,
    Zone, nav::Terrain,
};

/// The fields in which scripts read the name and the phase of a body's attack.
const NAME_FIELD: &str = "attack";
const PHASE_FIELD: &str = "attack_phase";

/// An attack that has started and has not yet ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RunningAttack {
    pub attacker: BodyId,
    /// The attack as it was when it started. A reload changes only later ones.
    pub attack: Arc<Attack>,
    /// The action that the attack performs, unless a player's button started it.
    pub action: Option<ActionId>,
    start_tick: u64,
    /// The point to fire at. With `None`, a gun fires straight ahead.
    pub(super) aim: Option<Vec2>,
    /// Whether the attack's gun has yet to fire.
    pub(super) is_loaded: bool,
    /// The way that the attacker faces for as long as the attack lasts, if it is aimed or is a player's.
    pub held_facing: Option<Vec2>,
    /// The bodies that the attack has met. It hits none of them again.
    struck: Vec<BodyId>,
}

impl RunningAttack {
    pub fn new(
        attacker: BodyId,
        attack: Attack,
        action: Option<ActionId>,
        start_tick: u64,
    ) -> Self {
        let attack = Arc::new(attack);
        Self {
            attacker,
            attack,
            action,
            start_tick,
            aim: None,
            is_loaded: false,
            held_facing: None,
            struck: Vec::new(),
        }
    }

    /// Returns what the attack does in `tick`, with its attacker standing as `body` does.
    pub fn stage(&self, body: &Body, tick: u64) -> AttackStage {
        let [old_age, age] = self.ages(tick);
        self.attack.stage(body, old_age, age)
    }

    /// Returns the attack's age in seconds, before and after `tick`.
    pub fn ages(&self, tick: u64) -> [f32; 2] {
        let ticks_before = tick.saturating_sub(self.start_tick);
        [ticks_before as f32 * DT, (ticks_before + 1) as f32 * DT]
    }

    /// Returns the attack's gun for this level, if it has one.
    pub(super) fn gun(&self, terrain: &Terrain) -> Option<&Gun> {
        let for_platformer = self.attack.platformer_gun.as_ref().filter(|_| terrain.has_gravity());
        for_platformer.or(self.attack.gun.as_ref())
    }

    fn ends_with(&self, tick: u64) -> bool {
        self.start_tick + duration_in_ticks(f64::from(self.attack.seconds())) <= tick + 1
    }
}

impl SandboxWorld {
    /// Has the entity at `index` start `attack`. Returns false if the entity is rolling, or the attack has a
    /// gun and the entity is reloading.
    pub(super) fn start_attack(
        &mut self,
        index: usize,
        attack: Attack,
        action: Option<ActionId>,
        aim: Option<Vec2>,
        terrain: &Terrain,
    ) -> bool {
        let entity = &mut self.entities[index];
        let mut running =
            RunningAttack { aim, ..RunningAttack::new(entity.body.id, attack, action, self.tick) };
        if self.tick < entity.evasion.rolls_until {
            return false;
        }
        if let Some(gun) = running.gun(terrain) {
            if self.tick < entity.life.reloads_until {
                return false;
            }
            let seconds = running.attack.startup + gun.reload;
            entity.life.reloads_until = self.tick + duration_in_ticks(f64::from(seconds));
            running.is_loaded = true;
        }

        if running.attack.shape.is_some() && (action.is_none() || aim.is_some()) {
            let toward_aim = aim.map_or(Vec2::ZERO, |aim| aim - entity.body.center());
            let in_mid_air =
                toward_aim.try_normalize().filter(|_| entity.body.footing == Footing::Air);
            entity.body.facing =
                in_mid_air.unwrap_or(entity.direction_it_can_face(toward_aim, terrain));
            running.held_facing = Some(entity.body.facing);
        }
        if entity.is_enemy() {
            *self.attack_counts.entry(running.attack.name.clone()).or_default() += 1;
        }
        self.running_attacks.push(running);
        true
    }

    /// Lets each active attack hit and lunge, shows each attack in its attacker's fields, and drops those
    /// that are over.
    pub(super) fn continue_attacks(
        &mut self,
        vocabulary: &Vocabulary,
        terrain: &Terrain,
        targets: &mut Targets,
    ) {
        if self.running_attacks.is_empty() {
            return;
        }
        let shows_attacks = [NAME_FIELD, PHASE_FIELD].iter().all(|name| {
            vocabulary.field(name).is_ok_and(|field| field.validation_error(&"".into()).is_none())
        });

        let mut attacks = std::mem::take(&mut self.running_attacks);
        let mut parried = Vec::new();
        for running in &mut attacks {
            let Some(index) = self.index_of(running.attacker) else { continue };
            let attacker = &mut self.entities[index];
            if !attacker.is_in_frame() {
                continue;
            }

            let stage = running.stage(&attacker.body, self.tick);
            if shows_attacks && running.attack.seconds() > 0.0 {
                attacker.body.set_field(NAME_FIELD, Value::Text(running.attack.name.clone()));
                attacker.body.set_field(PHASE_FIELD, stage.phase.name());
            }
            if stage.phase != AttackPhase::Active {
                continue;
            }
            if running.attack.lunge > 0.0 {
                attacker.forced_velocity = Some(attacker.body.facing * running.attack.lunge);
            }
            if running.ends_with(self.tick) {
                self.flashes.extend(stage.zone.map(|zone| (self.tick, Flash::Blow(zone))));
            }
            if let Some(zone) = stage.zone
                && self.hit_those_in(zone, running, index, terrain, targets) == Defense::Parries
            {
                parried.push((running.attacker, running.attack.name.clone()));
                self.fail_action(running.action);
            }
        }

        self.running_attacks = attacks;
        let tick = self.tick;
        self.end_attacks(|running, _| {
            running.ends_with(tick)
                || parried.contains(&(running.attacker, running.attack.name.clone()))
        });
    }

    /// Hits each body in `zone` that the attack has not yet met, unless a wall is between them. Returns the strongest
    /// defense that it met.
    fn hit_those_in(
        &mut self,
        zone: Zone,
        running: &mut RunningAttack,
        attacker_index: usize,
        terrain: &Terrain,
        targets: &mut Targets,
    ) -> Defense {
        let attacker = self.entities[attacker_index].body.clone();
        let (center, radius) = zone.bounding_circle();
        let foes = targets.of_team(
            &self.entities,
            self.entities[attacker_index].team(),
            running.attack.hits,
        );
        let mut candidates: Vec<usize> = foes.near(center, center, radius).collect();
        candidates.sort_unstable();

        let mut strongest = Defense::None;
        for victim_index in candidates {
            let victim = &self.entities[victim_index];
            let is_hit = victim_index != attacker_index
                && !victim.is_invulnerable()
                && !running.struck.contains(&victim.body.id)
                && zone.overlaps(&victim.body)
                && terrain.ray(attacker.center(), victim.body.center()).is_none();
            if is_hit {
                running.struck.push(victim.body.id);
                let hit = Hit {
                    attacker: attacker.id,
                    victim_index,
                    damage: running.attack.damage,
                    impulse: running.attack.impulse_on(&attacker, &victim.body),
                    toward_attacker: attacker.center() - victim.body.center(),
                    is_melee: true,
                };
                strongest = strongest.max(self.strike(hit));
            }
        }
        strongest
    }

    /// Ends an action with this tick, as failed.
    fn fail_action(&mut self, action: Option<ActionId>) {
        if let Some(running) =
            self.running_actions.iter_mut().find(|running| Some(running.action.id) == action)
        {
            running.end_tick = self.tick + 1;
            running.fails = true;
        }
    }

    /// Drops each attack for which `is_over`, given the attack and its attacker, returns true.
    pub(super) fn end_attacks(&mut self, is_over: impl Fn(&RunningAttack, &Entity) -> bool) {
        self.running_attacks.retain(|running| {
            let Some(index) = self.entity_index.find(&self.entities, running.attacker) else { return false };
            let attacker = &mut self.entities[index];
            if !is_over(running, attacker) {
                return true;
            }
            if matches!(attacker.body.field(NAME_FIELD), Some(Value::Text(name)) if *name == running.attack.name) {
                attacker.body.retain_fields(|name, _| name != NAME_FIELD && name != PHASE_FIELD);
            }
            false
        });
    }

    /// Turns each attacker that holds its facing back to it, after the bodies have moved.
    pub(in crate::tools::sandbox) fn hold_facings(&mut self) {
        for running in &self.running_attacks {
            if let Some(facing) = running.held_facing
                && let Some(index) = self.index_of(running.attacker)
            {
                self.entities[index].body.facing = facing;
            }
        }
    }
}
