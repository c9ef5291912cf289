//! The body that a behavior would have.

use std::sync::Arc;

use glam::Vec2;

use super::{Error, Runtime};
use crate::{
    api::{Body, BodyId, Footing, Kind, Param, SpawnRequest, Vocabulary},
    mind::BodySpec,
    nav::Gait,
};

impl Runtime {
    /// A body of the usual size, mass, speed and jump, in the game's units. If the level is a platformer, its
    /// position is its feet, so set the level first.
    pub fn body(&self, id: impl Into<BodyId>, position: impl Into<Vec2>) -> Body {
        self.build(&BodySpec::default(), id.into(), position.into())
    }

    /// As [`body`](Self::body), but with what `behavior` declares. `None` for a behavior that needs no body.
    ///
    /// # Errors
    /// If the behavior has never loaded.
    pub fn body_for(
        &self,
        behavior: &str,
        id: impl Into<BodyId>,
        position: impl Into<Vec2>,
    ) -> Result<Option<Body>, Error> {
        let schema = &self.catalog.programs[self.catalog.find(behavior)? as usize].schema;
        let Some(build) = &schema.build else { return Ok(None) };
        let mut body = self.build(build, id.into(), position.into());
        for (name, value) in &build.fields {
            let mut value = value.clone();
            self.config.scale.value(
                schema.vocabulary.field(name).map_or(Kind::Any, |field| field.kind),
                &mut value,
            );
            body.set_field(name, value);
        }
        Ok(Some(body))
    }

    /// Attaches the behavior that a script has asked for, with its preset, and gives its body as
    /// [`body_for`](Self::body_for) does.
    ///
    /// # Errors
    /// If a reload has since taken that preset away.
    pub fn spawn(
        &mut self,
        id: impl Into<BodyId>,
        request: &SpawnRequest,
    ) -> Result<Option<Body>, Error> {
        let id = id.into();
        self.attach(id, &request.behavior)?;
        if let Some(preset) = &request.preset {
            self.set_param(id, Param::PRESET, preset.clone())
                .inspect_err(|_| _ = self.detach(id))?;
        }
        self.body_for(&request.behavior, id, request.at)
    }

    fn build(&self, build: &BodySpec, id: BodyId, position: Vec2) -> Body {
        let BodySpec { radius, size, mass, speed, jump, flies, tags, .. } = build;
        let (mut body, size) =
            (Body::new(id, Vec2::ZERO), size.or(radius.map(|radius| Vec2::splat(2.0 * radius))));
        body = match self.terrain.has_gravity() {
            true => body.standing(size.unwrap_or(Gait::default().size), Footing::Air),
            false => body.with_size(size.unwrap_or(Vec2::ONE)),
        };
        (body.mass, body.speed, body.jump) =
            (mass.unwrap_or(body.mass), speed.unwrap_or(body.speed), jump.unwrap_or(body.jump));
        let center_offset = self.config.scale.point(body.center_offset);
        self.config.scale.body(&mut body);
        (body.position, body.center_offset, body.flies) = (position, center_offset, *flies);
        tags.iter().fold(body, |body, tag| body.with_tag(tag.as_str()))
    }

    pub fn seed(&self) -> u64 {
        self.config.seed
    }

    /// For the minds that are attached from now on.
    pub fn set_seed(&mut self, seed: u64) {
        self.config.seed = seed;
    }

    /// The states of a behavior that has loaded.
    pub fn states(&self, behavior: &str) -> Option<&[String]> {
        Some(
            &self.catalog.programs[self.catalog.find(behavior).ok()? as usize].schema.layout.states,
        )
    }

    /// The last good one.
    pub fn vocabulary(&self) -> Arc<Vocabulary> {
        self.catalog.vocabulary()
    }
}
