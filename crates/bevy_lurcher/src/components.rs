//! The components that make an entity visible to scripts, run a script, and move.

use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
};

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use lurcher::{BodyId, ParamValue, SpawnRequest, Value, Vec2};

/// What scripts see of an entity. It dereferences to a [`lurcher::Body`], whose id and position the
/// plugin updates in each step.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Body {
    body: lurcher::Body,
    /// The id that `with_id` gave. With none, the id comes from the entity.
    own_id: Option<BodyId>,
    /// The value that each field had before the script first set it.
    starting_fields: Vec<(Arc<str>, Value)>,
}

impl Body {
    /// Makes a body with a tag such as `"player"`, and a width and height in the game's units.
    pub fn new(tag: &str, size: impl Into<Vec2>) -> Self {
        lurcher::Body::new(0, Vec2::ZERO).with_tag(tag).with_size(size).into()
    }

    /// Gives the body an id that is the same in every run, which an entity's own id may not be.
    #[must_use]
    pub fn with_id(self, id: impl Into<BodyId>) -> Self {
        Self { own_id: Some(id.into()), ..self }
    }

    /// Sets a field as a script has asked. Nil stands for the value from before the script first set it.
    pub(crate) fn change_field(&mut self, name: &Arc<str>, value: &Value) {
        let known = self.starting_fields.iter().find(|(field, _)| field == name);
        let starting = match known {
            Some((_, starting)) => starting.clone(),
            None => {
                let present = self.body.field(name).cloned().unwrap_or_default();
                self.starting_fields.push((name.clone(), present.clone()));
                present
            }
        };
        match if *value == Value::Nil { starting } else { value.clone() } {
            Value::Nil => self.body.retain_fields(|field, _| field != &**name),
            value => self.body.set_field(name, value),
        }
    }

    /// Returns the id by which Lurcher knows an entity. An entity with a body goes by the body's
    /// id, and a director by its behavior's. If that has not been set, the id comes from the
    /// entity.
    pub(crate) fn id_of(
        body: Option<&Self>,
        behavior: Option<&Behavior>,
        entity: Entity,
    ) -> BodyId {
        body.map_or(behavior.and_then(|behavior| behavior.own_id), |body| body.own_id)
            .unwrap_or(crate::id(entity))
    }
}

/// The given body's id and position are ignored, since the plugin sets both.
impl From<lurcher::Body> for Body {
    fn from(body: lurcher::Body) -> Self {
        Self { body, own_id: None, starting_fields: Vec::new() }
    }
}

impl Deref for Body {
    type Target = lurcher::Body;

    fn deref(&self) -> &Self::Target {
        &self.body
    }
}

impl DerefMut for Body {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.body
    }
}

/// The script that an entity runs. The entity also needs a [`Body`], unless the script is a
/// director.
#[derive(Component, Clone, Debug)]
#[require(Intent)]
pub struct Behavior {
    pub(crate) name: String,
    pub(crate) params: Vec<(String, ParamValue)>,
    pub(crate) owner: Option<BodyId>,
    own_id: Option<BodyId>,
}

/// Runs the behavior that a script has asked to spawn, with its preset, its params and its owner.
impl From<&SpawnRequest> for Behavior {
    fn from(request: &SpawnRequest) -> Self {
        let behavior = Self::new(&request.behavior).with_owner(request.by);
        request
            .param_values()
            .fold(behavior, |behavior, (name, value)| behavior.with_param(name, value))
    }
}

impl Behavior {
    /// Makes a component that runs the behavior called `name`.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), params: Vec::new(), owner: None, own_id: None }
    }

    /// Gives a director a fixed id, as [`Body::with_id`] does. An entity that has a body goes by
    /// the body's id instead.
    #[must_use]
    pub fn with_id(self, id: impl Into<BodyId>) -> Self {
        Self { own_id: Some(id.into()), ..self }
    }

    /// Sets the body that the script knows as `me.owner`.
    #[must_use]
    pub fn with_owner(self, owner: impl Into<BodyId>) -> Self {
        Self { owner: Some(owner.into()), ..self }
    }

    /// Sets one of the behavior's params for this entity.
    #[must_use]
    pub fn with_param(mut self, name: &str, value: impl Into<ParamValue>) -> Self {
        self.set_param(name, value);
        self
    }

    /// Sets one of the behavior's params for this entity, from the next step on. The mind is not
    /// restarted.
    pub fn set_param(&mut self, name: &str, value: impl Into<ParamValue>) {
        self.params.retain(|(own, _)| own != name);
        self.params.push((name.to_owned(), value.into()));
    }
}

/// What an entity's script asked for in this fixed step. It is empty while the enemy is parked.
#[derive(Component, Clone, Debug, Default)]
pub struct Intent(pub lurcher::Intent);

/// A projectile that scripts can see. The plugin updates its position from the `Transform` in each step.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Projectile(pub lurcher::Projectile);

/// Moves an entity by its intent's force, impulse, velocity and teleport, with no collisions.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Mover {
    /// The drag, in kilograms per second. Top speed is the force divided by this. The default is
    /// 1.5, as in the workbench.
    pub drag: f32,
}

impl Default for Mover {
    fn default() -> Self {
        Self { drag: 1.5 }
    }
}
