//! The inspector's edits to running minds, bodies and attacks, and which of its sliders have not been saved.

use std::{collections::BTreeSet, sync::Arc};

use super::FightValue;
use crate::tools::{
    sandbox::{Entity, Sandbox, SandboxChange},
    workbench::source::{Source, enemies_of},
    world::World,
};
use lurcher::{
    BodyId, MindView, Param, ParamValue,
    inspector::Edit,
    live::{LiveEdit, ParamTarget},
};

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

/// Returns the value that the files give to the param of the enemy `id`: the scenario's, or else the chosen preset's, or
/// else the script's default.
pub(crate) fn value_in_files(
    world: &dyn World,
    id: BodyId,
    mind: MindView,
    param: &Param,
) -> ParamValue {
    if let Some(value) = world.configured_value(id, &param.name) {
        return value;
    }
    let chosen_preset = mind.param(Param::PRESET_NAME);
    match param.presets.iter().find(|(preset, _)| Some(preset) == chosen_preset) {
        Some((_, value)) => value.clone(),
        None => param.default.clone(),
    }
}

impl Tuning {
    /// Returns whom a slider of the body `id` changes.
    pub fn target(&self, world: &dyn World, id: BodyId) -> ParamTarget {
        match world.runtime().inspect(id) {
            Some(mind) if self.applies_to_all => ParamTarget::Behavior(mind.behavior().to_owned()),
            _ => ParamTarget::Enemy(id),
        }
    }

    /// Returns the entities that a slider of the body `id` changes.
    pub fn affected_entities<'a>(&self, sandbox: &'a Sandbox, id: BodyId) -> Vec<&'a Entity> {
        let affected = enemies_of(sandbox, &self.target(sandbox, id));
        sandbox
            .entities()
            .iter()
            .filter(|entity| affected.binary_search(&entity.body.id).is_ok())
            .collect()
    }

    /// Returns the params whose sliders have been moved, and which still differ from the files.
    pub fn unsaved_params(&self, world: &dyn World) -> Vec<UnsavedParam> {
        let unsaved = |(id, name): &(BodyId, Arc<str>)| {
            let mind = world.runtime().inspect(*id)?;
            let (param, value) = mind.params().find(|(param, _)| param.name == *name)?;
            if *value == value_in_files(world, *id, mind, param) {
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
        world: &mut dyn World,
        which: FightValue,
        value: Option<ParamValue>,
    ) {
        match &which {
            FightValue::Body { id, name } => {
                for affected in enemies_of(world, &self.target(world, *id)) {
                    world.change(SandboxChange::BodyValue(affected, name.clone(), value.clone()));
                }
            }
            FightValue::Attack { entry, name } => {
                world.change(SandboxChange::AttackValue(format!("{entry}.{name}"), value));
            }
        }
        self.moved_values.insert(which);
    }

    /// Applies an edit from the inspector of the enemy `id`.
    ///
    /// An edit to a param reaches every affected enemy. Any other edit reaches that enemy alone.
    pub fn edit_mind(&mut self, source: &mut dyn Source, id: BodyId, edit: Edit) {
        let target = self.target(source.world(), id);
        source.edit(match edit {
            Edit::SetParam(name, value) => {
                self.moved.insert((id, name.clone()));
                LiveEdit::Param(target, name, Some(value))
            }
            Edit::ResetParam(name) => LiveEdit::Param(target, name, None),
            Edit::SetMemory(name, value) => LiveEdit::Memory(id, name, value),
            Edit::Restart => LiveEdit::Restart(id),
            _ => return,
        });
    }
}
