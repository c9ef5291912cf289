//! The params that a designer's sliders hold, whatever the game sets, attaches or restores.

use std::{
    collections::{BTreeMap, BTreeSet},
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

/// The value of each slider, by the param's name. `None` is a slider that has been reset.
type SliderValues = BTreeMap<Arc<str>, Option<ParamValue>>;

#[derive(Default)]
pub(super) struct HeldParams {
    by_behavior: BTreeMap<String, SliderValues>,
    /// The sliders of single enemies, which outrank those of a behavior. Each enemy comes with the behavior that it had
    /// then, since a game may use its id again.
    by_enemy: BTreeMap<BodyId, (String, SliderValues)>,
    /// Each value that a slider has set, by enemy and name.
    replaced: BTreeMap<BodyId, BTreeMap<Arc<str>, ReplacedParam>>,
    /// The enemies whose params the game has touched since they were last enforced.
    touched: BTreeSet<BodyId>,
    are_all_touched: bool,
}

struct ReplacedParam {
    /// What the game had set, which a reset brings back.
    games_value: Option<ParamValue>,
    /// What the slider last set.
    designers_value: ParamValue,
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
            RuntimeCommand::Attach(id, _) => {
                self.replaced.remove(id);
                self.touched.insert(*id);
            }
            RuntimeCommand::Detach(id) => {
                self.replaced.remove(id);
                self.touched.remove(id);
            }
            RuntimeCommand::Param(id, name, value) => {
                if let Some(replaced) =
                    self.replaced.get_mut(id).and_then(|params| params.get_mut(name))
                {
                    replaced.games_value.clone_from(value);
                    self.touched.insert(*id);
                }
            }
            _ => {}
        }
    }

    pub fn note_restore(&mut self) {
        self.are_all_touched = !self.is_empty();
    }

    /// Moves or resets a slider.
    pub fn hold(
        &mut self,
        runtime: &mut Runtime,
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
        self.enforce(runtime);
        Ok(())
    }

    /// Gives each enemy that has been touched the values of its sliders.
    pub fn enforce(&mut self, runtime: &mut Runtime) {
        let mut touched = std::mem::take(&mut self.touched);
        if std::mem::take(&mut self.are_all_touched) {
            touched.extend(runtime.minds.iter().map(|(id, _)| id));
            self.replaced.retain(|id, _| runtime.minds.get(*id).is_some());
        }
        for id in touched {
            for (name, value) in self.sliders_of(runtime, id) {
                self.enforce_one(runtime, id, name, value);
            }
        }
    }

    fn sliders_of(&self, runtime: &Runtime, id: BodyId) -> SliderValues {
        let Some(mind) = runtime.minds.get(id) else { return SliderValues::new() };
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
        let replaced = self.replaced.entry(id).or_default();
        let wanted = match (slider, replaced.get_mut(&name)) {
            (Some(value), Some(replaced)) => {
                replaced.designers_value = value.clone();
                Some(value)
            }
            (Some(value), None) => {
                let games_value = present.clone();
                replaced.insert(
                    name.clone(),
                    ReplacedParam { games_value, designers_value: value.clone() },
                );
                Some(value)
            }
            // A snapshot from before the reset brings the slider's value back.
            (None, Some(replaced)) if present.as_ref() == Some(&replaced.designers_value) => {
                replaced.games_value.clone()
            }
            (None, _) => return,
        };
        if wanted != present {
            // This fails only if a reload has since taken the param away, or narrowed it.
            _ = runtime.apply_command(&RuntimeCommand::Param(id, name, wanted));
        }
    }
}
