//! The sandbox's side of the vocabulary. It does the words that it knows, and fakes the rest.

use std::collections::BTreeSet;

use super::{Entity, Flash, World, tick_at};
use lurcher::{
    Action, ActionStatus, Call, Decisions, Frame, Game, Value, Vocabulary, nav::Terrain,
};

/// Newton-seconds.
const BLOW_KNOCK: f32 = 8.0;

/// An action under way.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct RunningAction {
    pub action: Action,
    pub starts: u64,
    /// The tick whose frame reports its end.
    pub ends: u64,
    fails: bool,
}

impl RunningAction {
    /// If it is a blow: the meters that it reaches past the body, and whether only ahead.
    pub fn reach(&self) -> Option<(f32, bool)> {
        match &*self.action.name {
            "slash" => Some((2.0, true)),
            "slam" => Some((4.0, false)),
            _ => None,
        }
    }
}

impl Game for World {
    fn has_obstacles(&self) -> bool {
        false
    }

    fn call(&mut self, call: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        let is_known = &*call.name == "is_loaded" && matches!(call.default, Value::Bool(_));
        let entity = self
            .entities
            .iter()
            .take_while(|_| is_known)
            .find(|entity| entity.body.id == call.body);
        Ok(entity.map_or_else(
            || call.default.clone(),
            |entity| (entity.life.reloads_until <= self.tick).into(),
        ))
    }
}

impl World {
    /// Moves the news into `frame`, as far as `vocabulary` has words for it.
    pub(super) fn tell(&mut self, frame: &mut Frame, vocabulary: &Vocabulary) {
        let bodies = std::mem::take(&mut frame.bodies);
        *frame = std::mem::take(&mut self.pending_events);
        (frame.dt, frame.bodies) = (super::DT, bodies);
        let present: BTreeSet<_> = self
            .entities
            .iter()
            .take_while(|_| !frame.events.is_empty())
            .filter(|entity| entity.life.is_alive || entity.role.actor.behavior().is_some())
            .map(|entity| entity.body.id)
            .collect();
        let is_there = |id| present.contains(&id);
        frame.events.retain_mut(|event| {
            let Some(word) = vocabulary.event(&event.name).ok().filter(|_| is_there(event.to))
            else {
                return false;
            };
            event.data.retain(|(name, value)| {
                word.data.iter().any(|part| part.name == *name && part.refusal(value).is_none())
            });
            true
        });
        self.flashes.extend(frame.noises.iter().map(|noise| (self.tick, Flash::Noise(*noise))));
    }

    /// Stops, starts and ends actions, and fires the guns.
    pub(super) fn act(
        &mut self,
        decisions: &Decisions,
        vocabulary: &Vocabulary,
        terrain: &Terrain,
    ) {
        let tick = self.tick;
        self.running_actions.retain(|task| !decisions.canceled().contains(&task.action.id));
        let players = self.entities.iter().take_while(|entity| entity.is_player()).enumerate();
        let mut triggers: Vec<_> = players
            .filter(|(_, player)| player.controls.fire)
            .map(|(index, player)| (index, player.controls.aim))
            .collect();
        for action in decisions.intents().flat_map(|(_, intent)| intent.actions()) {
            let (seconds, fails) = vocabulary
                .action(&action.name)
                .map_or((0.0, true), |word| (word.seconds, word.fails));
            let ends = tick + tick_at(f64::from(seconds) - 1e-4).max(1);
            self.running_actions.push(RunningAction {
                action: action.clone(),
                starts: tick,
                ends,
                fails,
            });
            let shooter = (&*action.name == "shoot").then(|| self.position_of(action)).flatten();
            triggers.extend(
                shooter.map(|index| (index, action.arguments.first().and_then(Value::as_vector))),
            );
        }
        let jammed = self.shoot(triggers, terrain);
        for task in self
            .running_actions
            .iter_mut()
            .filter(|task| task.starts == tick && &*task.action.name == "shoot")
        {
            task.fails |= jammed.contains(&task.action.id.body);
        }
        for task in
            self.running_actions.extract_if(.., |task| task.ends <= tick + 1).collect::<Vec<_>>()
        {
            self.pending_events.report(
                task.action.id,
                if task.fails { ActionStatus::Failed } else { ActionStatus::Done },
            );
            self.strike(&task, terrain);
        }
    }

    fn position_of(&self, action: &Action) -> Option<usize> {
        self.entities
            .iter()
            .position(|entity| entity.body.id == action.id.body && entity.life.is_alive)
    }

    fn strike(&mut self, task: &RunningAction, terrain: &Terrain) -> Option<()> {
        let (reach, is_ahead_only) = task.reach().filter(|_| !task.fails)?;
        let striker = self.entities[self.position_of(&task.action)?].clone();
        let damage = task
            .action
            .arguments
            .first()
            .and_then(Value::as_number)
            .map_or(1.0, |damage| damage.clamp(0.0, 1e6) as f32);
        let offset = |other: &Entity| other.body.center() - striker.body.center();
        let is_struck = |other: &Entity| {
            other.is_player() != striker.is_player()
                && !other.is_pickup()
                && offset(other).length() <= striker.radius() + reach + other.radius()
                && (!is_ahead_only || offset(other).dot(striker.body.facing) >= 0.0)
                && terrain.ray(striker.body.center(), other.body.center()).is_none()
        };
        for whom in 0..self.entities.len() {
            if is_struck(&self.entities[whom]) {
                self.hurt(
                    striker.body.id,
                    whom,
                    damage,
                    offset(&self.entities[whom]).normalize_or_zero() * BLOW_KNOCK,
                );
            }
        }
        Some(())
    }
}
