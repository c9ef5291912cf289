//! The params that a designer's sliders hold, whatever the game sets, attaches or restores.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

use super::{
    Runtime,
    error::Error,
    params::{find_param, find_param_accepting},
};
use crate::{
    api::{BodyId, ParamValue},
    live::ParamTarget,
    record::RuntimeCommand,
};

/// The most past values of sliders that are kept.
const MAX_PAST_VALUES: usize = 4096;

/// The game's values are kept for so many enemies that have gone, since a restore may bring them back.
const MAX_GONE_ENEMIES: usize = 4096;

/// A value for each of some params, by name. `None` is a param that is not set, or a slider that has been reset.
type ParamValues = BTreeMap<Arc<str>, Option<ParamValue>>;

#[derive(Default)]
pub(super) struct HeldParams {
    by_behavior: BTreeMap<String, ParamValues>,
    /// The sliders of single enemies, which outrank those of a behavior. Each enemy comes with the behavior that it had
    /// then, since a game may use its id again.
    by_enemy: BTreeMap<BodyId, (String, ParamValues)>,
    /// What the game had set for each param that a slider has set since, by enemy. A reset brings that back.
    games_values: BTreeMap<BodyId, ParamValues>,
    /// The latest values that sliders have had, each with its param. A snapshot may bring one back after a reset.
    past_values: VecDeque<(Arc<str>, ParamValue)>,
    /// The enemies whose params the game has touched since they were last enforced.
    touched: BTreeSet<BodyId>,
    are_all_touched: bool,
}

impl HeldParams {
    fn is_empty(&self) -> bool {
        self.by_behavior.is_empty() && self.by_enemy.is_empty()
    }

    pub fn note_game_command(&mut self, command: &RuntimeCommand) {
        if self.is_empty() {
            return;
        }
        match command {
            RuntimeCommand::Attach(id, _) | RuntimeCommand::RestoreMind(id, _) => {
                self.games_values.remove(id);
                self.touched.insert(*id);
            }
            RuntimeCommand::Detach(id) => _ = self.touched.remove(id),
            RuntimeCommand::Param(id, name, value) => {
                if let Some(games_value) =
                    self.games_values.get_mut(id).and_then(|params| params.get_mut(name))
                {
                    games_value.clone_from(value);
                    self.touched.insert(*id);
                }
            }
            _ => {}
        }
    }

    pub fn note_restore(&mut self) {
        self.are_all_touched = !self.is_empty();
    }

    /// Moves or resets a slider. The enemies get its value from [`enforce`](Self::enforce), so a drag during a pause
    /// piles up no commands.
    pub fn hold(
        &mut self,
        runtime: &Runtime,
        target: ParamTarget,
        name: Arc<str>,
        value: Option<ParamValue>,
    ) -> Result<(), Error> {
        let schema = match &target {
            ParamTarget::Enemy(id) => {
                runtime.catalog.schema_of(runtime.minds.get(*id).ok_or(Error::NotAttached(*id))?)
            }
            ParamTarget::Behavior(behavior) => runtime.catalog.find_schema(behavior)?,
        };
        match &value {
            Some(value) => find_param_accepting(schema, &name, value)?,
            None => find_param(schema, &name)?,
        };

        self.past_values.extend(value.clone().map(|value| (name.clone(), value)));
        if self.past_values.len() > MAX_PAST_VALUES {
            self.past_values.pop_front();
        }

        let behavior = schema.layout.behavior.clone();
        if let ParamTarget::Enemy(id) = target {
            let (held_behavior, sliders) = self.by_enemy.entry(id).or_default();
            if *held_behavior != behavior {
                *held_behavior = behavior;
                sliders.clear();
            }
            sliders.insert(name, value);
            self.touched.insert(id);
        } else {
            for (_, sliders) in self.by_enemy.values_mut().filter(|(held, _)| *held == behavior) {
                sliders.remove(&name);
            }
            self.by_behavior.entry(behavior).or_default().insert(name, value);
            self.are_all_touched = true;
        }
        Ok(())
    }

    /// Gives each enemy that has been touched the values of its sliders.
    pub fn enforce(&mut self, runtime: &mut Runtime) {
        let mut touched = std::mem::take(&mut self.touched);
        if std::mem::take(&mut self.are_all_touched) {
            touched.extend(runtime.minds.iter().map(|(id, _)| id));
        }
        if self.games_values.len() > runtime.minds.len() + MAX_GONE_ENEMIES {
            self.games_values.retain(|id, _| runtime.minds.get(*id).is_some());
        }
        for id in touched {
            for (name, value) in self.sliders_of(runtime, id) {
                self.enforce_one(runtime, id, name, value);
            }
        }
    }

    fn sliders_of(&self, runtime: &Runtime, id: BodyId) -> ParamValues {
        let Some(mind) = runtime.minds.get(id) else { return ParamValues::new() };
        let behavior = &runtime.catalog.schema_of(mind).layout.behavior;
        let mut sliders = self.by_behavior.get(behavior).cloned().unwrap_or_default();
        if let Some((_, own)) = self.by_enemy.get(&id).filter(|(held, _)| held == behavior) {
            sliders.extend(own.clone());
        }
        sliders
    }

    fn enforce_one(
        &mut self,
        runtime: &mut Runtime,
        id: BodyId,
        name: Arc<str>,
        slider: Option<ParamValue>,
    ) {
        let overrides = runtime.minds.get(id).map_or(&[][..], |mind| &mind.overrides);
        let present =
            overrides.iter().find(|(param, _)| *param == name).map(|(_, value)| value.clone());
        let is_from_a_slider = |value: &ParamValue| {
            self.past_values.iter().any(|past| past.0 == name && past.1 == *value)
        };
        let games_values = self.games_values.entry(id).or_default();
        let wanted = match (slider, games_values.get(&name)) {
            (Some(value), _) => {
                games_values.entry(name.clone()).or_insert_with(|| present.clone());
                Some(value)
            }
            (None, Some(games_value))
                if *games_value != present && present.as_ref().is_some_and(is_from_a_slider) =>
            {
                games_value.clone()
            }
            (None, _) => return,
        };
        if wanted != present {
            // This fails only if a reload has since taken the param away, or narrowed it.
            _ = runtime.apply_command(&RuntimeCommand::Param(id, name, wanted));
        }
    }
}
