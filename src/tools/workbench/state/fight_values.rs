//! The values of bodies and of attacks that the inspector has sliders for.

use crate::tools::sandbox::{Armory, AttackTuning, Sandbox};
use lurcher::{BodyId, ParamValue, Value};

/// Names a value that is no param of a script.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FightValue {
    /// The speed that a body starts with, or one of its fields.
    Body { id: BodyId, name: String },
    /// A number of the attack or the projectile called `entry`.
    Attack { entry: String, name: &'static str },
}

impl FightValue {
    pub fn name(&self) -> &str {
        match self {
            Self::Body { name, .. } => name,
            Self::Attack { name, .. } => name,
        }
    }

    /// Returns the value's key as `--set` has it, such as `ogre.health`, or `None` if its body has gone.
    pub fn key(&self, sandbox: &Sandbox) -> Option<String> {
        match self {
            Self::Body { id, name } => Some(format!("{}.{name}", sandbox.entity(*id)?.name())),
            Self::Attack { entry, name } => Some(format!("{entry}.{name}")),
        }
    }

    /// Returns the value that is in play, or `None` if it is nil.
    pub fn in_play(&self, sandbox: &Sandbox) -> Option<ParamValue> {
        match self {
            Self::Body { id, name } => {
                body_value(sandbox, name, sandbox.entity(*id)?.starting_value(name))
            }
            Self::Attack { entry, name } => {
                attack_number(sandbox, sandbox.attack_tuning(), entry, name)
            }
        }
    }

    /// Returns the value that the files give, or `None` if it is nil.
    pub fn in_files(&self, sandbox: &Sandbox) -> Option<ParamValue> {
        match self {
            Self::Body { id, name } => {
                body_value(sandbox, name, sandbox.entity(*id)?.value_in_template(name))
            }
            Self::Attack { entry, name } => {
                attack_number(sandbox, &AttackTuning::default(), entry, name)
            }
        }
    }

    pub fn differs_from_files(&self, sandbox: &Sandbox) -> bool {
        self.in_play(sandbox) != self.in_files(sandbox)
    }
}

/// Returns a body's `own` value for the field `name`, or else the vocabulary's default.
fn body_value(sandbox: &Sandbox, name: &str, own: Option<Value>) -> Option<ParamValue> {
    let default = || Some(sandbox.runtime.vocabulary().field(name).ok()?.default.clone());
    match own.or_else(default)? {
        Value::Number(number) => Some(as_written(number as f32)),
        Value::Bool(flag) => Some(flag.into()),
        _ => None,
    }
}

fn attack_number(
    sandbox: &Sandbox,
    tuning: &AttackTuning,
    entry: &str,
    name: &str,
) -> Option<ParamValue> {
    let numbers = Armory::new(&sandbox.runtime.vocabulary(), tuning).numbers(entry);
    numbers.into_iter().find(|(number, _)| *number == name).map(|(_, value)| as_written(value))
}

/// Returns a number without the stray digits that an `f32` gains as an `f64`, which a file would show.
fn as_written(number: f32) -> ParamValue {
    ParamValue::Number(number.to_string().parse().unwrap_or(0.0))
}
