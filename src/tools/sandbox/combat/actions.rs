//! Starts the actions of scripts and the moves of players, and reports each action's end.
//!
//! An action is an attack, a roll, a parry, or the action of a hand-made link, which ends by putting the body at its
//! landing. Any other action only takes the time that the vocabulary gives it.

use std::collections::BTreeSet;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::armory::Armory;
use crate::tools::{
    sandbox::{SandboxWorld, duration_in_ticks},
    scenario::Side,
};
use lurcher::{
    Action, ActionStatus, Decisions, Footing, HandLink, Intent, LinkKind, Value, nav::Terrain,
};

/// An action that has started and has not yet ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RunningAction {
    pub action: Action,
    /// The tick in which the action started.
    #[serde(rename = "starts")]
    pub start_tick: u64,
    /// The tick whose frame reports the action's end.
    #[serde(rename = "ends")]
    pub end_tick: u64,
    /// Whether the action will be reported as failed.
    pub fails: bool,
    /// For the action of a link, where the body is put when the action ends.
    #[serde(default)]
    pub landing: Option<Vec2>,
}

/// Returns where the body lands and after how many seconds, if `action` is the action of the link that
/// `intent` is taking.
fn link_of(action: &Action, intent: &Intent, terrain: &Terrain) -> Option<(Vec2, f32)> {
    let landing = intent.link.filter(|link| link.kind == LinkKind::Action)?.landing;
    let level = terrain.level();
    let distance = |link: &HandLink| {
        let node = level.nodes.iter().find(|node| node.name == link.to);
        node.map_or(f32::MAX, |node| node.at.distance(landing))
    };
    let links = level.links.iter().filter(|link| link.action.as_ref() == Some(&action.name));
    let link = links.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    Some((landing, link.action_seconds()))
}

impl SandboxWorld {
    /// Drops the actions that `decisions` cancels, and the attacks of those and of the dead.
    pub(super) fn cancel_actions(&mut self, decisions: &Decisions) {
        let canceled: BTreeSet<_> = decisions.canceled().iter().collect();
        self.running_actions.retain(|running| !canceled.contains(&running.action.id));
        self.end_attacks(|running, attacker| {
            !attacker.life.is_alive || running.action.is_some_and(|id| canceled.contains(&id))
        });
    }

    /// Starts what each player's buttons ask for, if the player has that move and is ready for it.
    pub(super) fn start_players_moves(&mut self, armory: &mut Armory, terrain: &Terrain) {
        for index in 0..self.entities.iter().take_while(|entity| entity.is_player()).count() {
            let player = &self.entities[index];
            let controls = player.controls;
            let template = player.template.clone();
            if !player.life.is_alive {
                continue;
            }

            // In the air, the button is for the body's own dash, if it has one.
            let dashes =
                player.body.footing == Footing::Air && player.body.movement().dash.is_some();
            if controls.dash && !dashes {
                self.start_roll(index, controls.stick, terrain);
            }
            if controls.parry {
                self.start_parry(index);
            }
            let melee = template.actor.melee.as_deref().filter(|_| controls.attack);
            let gun = Some(template.actor.gun_name()).filter(|_| controls.fire);
            for attack in melee.into_iter().chain(gun).filter_map(|name| armory.attack(name)) {
                if !self.is_mid_move(index) {
                    self.start_attack(index, attack, None, controls.aim, terrain);
                }
            }
        }
    }

    /// Starts the actions in the intents. Each lasts at least one tick.
    pub(super) fn start_actions(
        &mut self,
        decisions: &Decisions,
        armory: &mut Armory,
        terrain: &Terrain,
    ) {
        for (id, intent) in decisions.intents() {
            for action in intent.actions() {
                let Some(index) = self.index_of(id) else { continue };
                let link = link_of(action, intent, terrain);
                let (seconds, fails) = match link {
                    Some((_, seconds)) => (seconds, false),
                    None => self.perform(index, action, armory, terrain),
                };
                self.running_actions.push(RunningAction {
                    action: action.clone(),
                    start_tick: self.tick,
                    end_tick: self.tick + duration_in_ticks(f64::from(seconds)).max(1),
                    fails,
                    landing: link.map(|(landing, _)| landing),
                });
            }
        }
    }

    /// Has the entity at `index` begin `action`. Returns how many seconds the action lasts, and whether it then fails.
    fn perform(
        &mut self,
        index: usize,
        action: &Action,
        armory: &Armory,
        terrain: &Terrain,
    ) -> (f32, bool) {
        let Ok(declared) = armory.vocabulary.action(&action.name) else { return (0.0, true) };
        let template = &self.entities[index].template;
        let actor = &template.actor;
        let has_moves = actor.melee.is_some() || actor.roll.is_some() || actor.parry.is_some();
        let started = match (&*action.name, armory.attack(&action.name)) {
            // A script may not do more with a player's moves than a person could.
            (_, Some(_))
                if template.side == Side::Player && has_moves && self.is_mid_move(index) =>
            {
                None
            }
            (_, Some(attack)) if !declared.fails => {
                let attack = attack.as_started_by(action);
                let seconds = attack.seconds();
                let has_started =
                    self.start_attack(index, attack, Some(action.id), action.aim(), terrain);
                // A gun that is reloading still takes its time.
                return (seconds, !has_started);
            }
            ("roll", _) if actor.roll.is_some() => {
                let direction = action.arguments.first().and_then(Value::as_vector);
                self.start_roll(index, direction.unwrap_or_default(), terrain)
            }
            ("parry", _) if actor.parry.is_some() => self.start_parry(index),
            _ => return (declared.seconds, declared.fails),
        };
        (started.unwrap_or(0.0), started.is_none())
    }

    /// Reports the actions that end with this tick.
    pub(super) fn finish_actions(&mut self) {
        let next_tick = self.tick + 1;
        for running in self.running_actions.extract_if(.., |running| running.end_tick <= next_tick)
        {
            let status = if running.fails { ActionStatus::Failed } else { ActionStatus::Done };
            self.pending_events.report(running.action.id, status);
            if let Some(landing) = running.landing
                && let Some(index) = self.entity_index.find(&self.entities, running.action.id.body)
                && self.entities[index].life.is_alive
            {
                self.entities[index].body.position = landing;
                self.entities[index].body.velocity = Vec2::ZERO;
            }
        }
    }
}
