//! Runs the actions that scripts start. The sandbox implements `shoot`, `slash` and `slam`, and ends the action of a
//! hand-made link by putting the body at its landing. Any other action only takes the time that the vocabulary gives it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{SandboxWorld, duration_in_ticks, shots::Trigger};
use lurcher::{
    Action, ActionStatus, BodyId, Decisions, HandLink, Intent, LinkKind, Value, Vocabulary,
    nav::Terrain,
};

/// The impulse with which a melee attack throws its victim back, in newton-seconds.
const MELEE_KNOCKBACK: f32 = 8.0;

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
    fails: bool,
    /// For the action of a link, where the body is put when the action ends.
    #[serde(default)]
    landing: Option<Vec2>,
}

impl RunningAction {
    /// Starts `action` at `tick`. It lasts at least one tick, and fails if `vocabulary` does not declare it. The action
    /// of a link never fails, and `link` has its landing and its seconds.
    fn new(action: &Action, link: Option<(Vec2, f32)>, vocabulary: &Vocabulary, tick: u64) -> Self {
        let (seconds, fails) = match (link, vocabulary.action(&action.name)) {
            (Some((_, seconds)), _) => (seconds, false),
            (None, Ok(declared)) => (declared.seconds, declared.fails),
            (None, Err(_)) => (0.0, true),
        };
        let landing = link.map(|(landing, _)| landing);
        let duration = duration_in_ticks(f64::from(seconds)).max(1);
        Self { action: action.clone(), start_tick: tick, end_tick: tick + duration, fails, landing }
    }

    /// For a melee attack, returns how many meters it reaches past the body, and whether it hits only ahead.
    pub fn melee_reach(&self) -> Option<(f32, bool)> {
        match &*self.action.name {
            "slash" => Some((2.0, true)),
            "slam" => Some((4.0, false)),
            _ => None,
        }
    }
}

fn is_shot(action: &Action) -> bool {
    &*action.name == "shoot"
}

/// Returns where the body lands and after how many seconds, if `action` is the action of the link that `intent` is taking.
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
    /// Cancels, starts and ends actions as `decisions` asks, and fires the guns of players and enemies.
    pub(super) fn run_actions(
        &mut self,
        decisions: &Decisions,
        vocabulary: &Vocabulary,
        terrain: &Terrain,
    ) {
        self.running_actions.retain(|running| !decisions.canceled().contains(&running.action.id));

        let mut triggers = self.player_triggers();
        let started = decisions
            .intents()
            .flat_map(|(_, intent)| intent.actions().iter().map(move |action| (action, intent)));
        for (action, intent) in started {
            let link = link_of(action, intent, terrain);
            self.running_actions.push(RunningAction::new(action, link, vocabulary, self.tick));
            if is_shot(action)
                && let Some(shooter_index) = self.index_of_living(action.id.body)
            {
                let target = action.arguments.first().and_then(Value::as_vector);
                triggers.push(Trigger { shooter_index, target });
            }
        }

        let could_not_fire = self.shoot(triggers, terrain);
        for running in &mut self.running_actions {
            if running.start_tick == self.tick && is_shot(&running.action) {
                running.fails |= could_not_fire.contains(&running.action.id.body);
            }
        }

        self.finish_actions(terrain);
    }

    /// Returns a trigger for each player that holds the fire button.
    fn player_triggers(&self) -> Vec<Trigger> {
        let players = self.entities.iter().take_while(|entity| entity.is_player()).enumerate();
        players
            .filter(|(_, player)| player.controls.fire)
            .map(|(shooter_index, player)| Trigger { shooter_index, target: player.controls.aim })
            .collect()
    }

    /// Reports the actions that end with this tick. A melee attack lands as it ends.
    fn finish_actions(&mut self, terrain: &Terrain) {
        let next_tick = self.tick + 1;
        let finished: Vec<_> =
            self.running_actions.extract_if(.., |running| running.end_tick <= next_tick).collect();
        for running in finished {
            if running.fails {
                self.pending_events.report(running.action.id, ActionStatus::Failed);
            } else {
                self.pending_events.report(running.action.id, ActionStatus::Done);
                self.land_melee_attack(&running, terrain);
                if let Some(landing) = running.landing
                    && let Some(index) = self.index_of_living(running.action.id.body)
                {
                    self.entities[index].body.position = landing;
                    self.entities[index].body.velocity = Vec2::ZERO;
                }
            }
        }
    }

    fn index_of_living(&self, id: BodyId) -> Option<usize> {
        self.entities.iter().position(|entity| entity.body.id == id && entity.life.is_alive)
    }

    /// If `running` is a melee attack, hurts each opponent that is within its reach and not behind a wall. The action's
    /// first argument is the damage.
    fn land_melee_attack(&mut self, running: &RunningAction, terrain: &Terrain) {
        let Some((reach, is_ahead_only)) = running.melee_reach() else { return };
        let Some(attacker_index) = self.index_of_living(running.action.id.body) else { return };
        let attacker = self.entities[attacker_index].clone();
        let argument = running.action.arguments.first().and_then(Value::as_number);
        let damage = argument.map_or(1.0, |damage| damage.clamp(0.0, 1e6) as f32);

        for index in 0..self.entities.len() {
            let other = &self.entities[index];
            let offset = other.body.center() - attacker.body.center();
            let is_hit = other.is_player() != attacker.is_player()
                && !other.is_pickup()
                && offset.length() <= attacker.radius() + reach + other.radius()
                && (!is_ahead_only || offset.dot(attacker.body.facing) >= 0.0)
                && terrain.ray(attacker.body.center(), other.body.center()).is_none();
            if is_hit {
                let knockback = offset.normalize_or_zero() * MELEE_KNOCKBACK;
                self.hurt(attacker.body.id, index, damage, knockback);
            }
        }
    }
}
