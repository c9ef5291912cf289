//! What goes on an entity.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use lurcher::{BodyId, ParamValue, Vec2};

/// What scripts see of an entity. It derefs to Lurcher's own body, whose position the plugin keeps.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Body {
    body: lurcher::Body,
    own_id: Option<BodyId>,
}

impl Body {
    /// With a tag such as `"player"`, and a width and height in the game's units.
    pub fn new(tag: &str, size: impl Into<Vec2>) -> Self {
        lurcher::Body::new(0, Vec2::ZERO).with_tag(tag).with_size(size).into()
    }

    /// Gives it an id that is the same in every run.
    #[must_use]
    pub fn with_id(self, id: impl Into<BodyId>) -> Self {
        Self { own_id: Some(id.into()), ..self }
    }

    pub(crate) fn id_of(
        body: Option<&Self>,
        behavior: Option<&Behavior>,
        entity: Entity,
    ) -> BodyId {
        body.map_or(behavior.and_then(|behavior| behavior.own_id), |body| body.own_id)
            .unwrap_or(crate::id(entity))
    }
}

/// Its id and its position are passed over.
impl From<lurcher::Body> for Body {
    fn from(body: lurcher::Body) -> Self {
        Self { body, own_id: None }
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

/// The script that an entity runs. It needs a [`Body`] too, unless the script is a director.
#[derive(Component, Clone, Debug)]
#[require(Intent)]
pub struct Behavior {
    pub(crate) name: String,
    pub(crate) params: Vec<(String, ParamValue)>,
    own_id: Option<BodyId>,
}

impl Behavior {
    /// The script with this name.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), params: Vec::new(), own_id: None }
    }

    /// As [`Body::with_id`], for a director. One that has a body goes by that.
    #[must_use]
    pub fn with_id(self, id: impl Into<BodyId>) -> Self {
        Self { own_id: Some(id.into()), ..self }
    }

    /// Sets one of its params.
    #[must_use]
    pub fn with_param(mut self, name: &str, value: impl Into<ParamValue>) -> Self {
        self.set_param(name, value);
        self
    }

    /// Sets one of its params, from the next step on. The mind carries on.
    pub fn set_param(&mut self, name: &str, value: impl Into<ParamValue>) {
        self.params.retain(|(own, _)| own != name);
        self.params.push((name.to_owned(), value.into()));
    }
}

/// What an entity's script asked for in this fixed step. It is empty while the enemy is parked.
#[derive(Component, Clone, Debug, Default)]
pub struct Intent(pub lurcher::Intent);

/// Moves an entity by its intent's force, impulse and velocity, with no collisions.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Mover {
    /// Kilograms a second, so that top speed is force over this. 1.5 by default, as in the workbench.
    pub drag: f32,
}

impl Default for Mover {
    fn default() -> Self {
        Self { drag: 1.5 }
    }
}
