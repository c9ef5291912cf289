//! The inspector's edits to running minds, bodies and attacks, and which of its sliders have not been saved.

use std::{collections::BTreeSet, sync::Arc};

use super::FightValue;
use crate::tools::sandbox::{Entity, Sandbox, SandboxChange};
use lurcher::{BodyId, MindView, Param, ParamValue, inspector::Edit, record::RuntimeCommand};

/// How the inspector's sliders apply, and which of them have been moved.
#[derive(Default)]
pub(crate) struct Tuning {
    /// Whether a slider changes every enemy with the same behavior, or only the selected one.
    pub applies_to_all: bool,
    /// Each enemy and param whose slider has been moved.
    moved: BTreeSet<(BodyId, Arc<str>)>,
    /// Each value of a body or an attack whose slider has been moved.
    moved_values: BTreeSet<FightValue>,
}

/// A param whose slider has been moved away from the value that the files give.
pub(crate) struct UnsavedParam {
    pub enemy: BodyId,
    pub name: Arc<str>,
    pub value: ParamValue,
}

/// Returns the value that the files give to an enemy's param: the scenario's, or else the chosen
/// preset's, or else the script's default.
pub(crate) fn value_in_files(
    sandbox: &Sandbox,
    entity: &Entity,
    mind: MindView,
    param: &Param,
) -> ParamValue {
    if let Some(value) = sandbox.configured_value(entity, &param.name) {
        return value;
    }
    let chosen_preset = mind.param(Param::PRESET_NAME);
    match param.presets.iter().find(|(preset, _)| Some(preset) == chosen_preset) {
        Some((_, value)) => value.clone(),
        None => param.default.clone(),
    }
}

impl Tuning {
    /// Returns the enemies that a slider of the enemy `id` changes.
    pub fn affected_enemies(&self, sandbox: &Sandbox, id: BodyId) -> Vec<Entity> {
        let behavior = |id| sandbox.runtime.inspect(id).map(|mind| mind.behavior());
        let is_affected = |entity: &&Entity| {
            let is_alike = behavior(id).is_some() && behavior(entity.body.id) == behavior(id);
            entity.body.id == id || (self.applies_to_all && is_alike)
        };
        sandbox.entities().iter().filter(is_affected).cloned().collect()
    }

    /// Returns the params whose sliders have been moved, and which still differ from the files.
    pub fn unsaved_params(&self, sandbox: &Sandbox) -> Vec<UnsavedParam> {
        let unsaved = |(id, name): &(BodyId, Arc<str>)| {
            let entity = sandbox.entity(*id)?;
            let mind = sandbox.runtime.inspect(*id)?;
            let (param, value) = mind.params().find(|(param, _)| param.name == *name)?;
            if *value == value_in_files(sandbox, entity, mind, param) {
                return None;
            }
            Some(UnsavedParam { enemy: *id, name: name.clone(), value: value.clone() })
        };
        self.moved.iter().filter_map(unsaved).collect()
    }

    /// Returns the values of bodies and attacks whose sliders have been moved, and which still differ from the files.
    pub fn unsaved_values(&self, sandbox: &Sandbox) -> Vec<FightValue> {
        self.moved_values
            .iter()
            .filter(|value| value.differs_from_files(sandbox))
            .cloned()
            .collect()
    }

    pub(super) fn forget_moved_sliders(&mut self) {
        self.moved.clear();
        self.moved_values.clear();
    }

    /// Sets a value of an attack, or of every affected body. With `None`, it goes back to what the files give.
    pub fn set_value(
        &mut self,
        sandbox: &mut Sandbox,
        which: FightValue,
        value: Option<ParamValue>,
    ) {
        match &which {
            FightValue::Body { id, name } => {
                for entity in self.affected_enemies(sandbox, *id) {
                    sandbox.change(SandboxChange::BodyValue(
                        entity.body.id,
                        name.clone(),
                        value.clone(),
                    ));
                }
            }
            FightValue::Attack { entry, name } => {
                sandbox.change(SandboxChange::AttackValue(format!("{entry}.{name}"), value));
            }
        }
        self.moved_values.insert(which);
    }

    /// Applies an edit from the inspector of the enemy `id`.
    ///
    /// An edit to a param reaches every affected enemy. Any other edit reaches that enemy alone.
    pub fn edit_mind(&mut self, sandbox: &mut Sandbox, id: BodyId, edit: Edit) {
        if let Edit::SetParam(name, _) = &edit {
            self.moved.insert((id, name.clone()));
        }

        let command_for = |entity: &Entity| match &edit {
            Edit::SetParam(name, value) => {
                Some(RuntimeCommand::Param(entity.body.id, name.clone(), Some(value.clone())))
            }
            Edit::ResetParam(name) => {
                let in_scenario = sandbox.configured_value(entity, name);
                Some(RuntimeCommand::Param(entity.body.id, name.clone(), in_scenario))
            }
            _ if entity.body.id != id => None,
            Edit::SetMemory(name, value) => {
                Some(RuntimeCommand::Memory(id, name.clone(), value.clone()))
            }
            Edit::Restart => Some(RuntimeCommand::Restart(id)),
            _ => None,
        };
        let commands: Vec<_> =
            self.affected_enemies(sandbox, id).iter().filter_map(command_for).collect();
        for command in commands {
            sandbox.change(SandboxChange::Runtime(command));
        }
    }
}
