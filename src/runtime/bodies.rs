//! Makes bodies for the game, from defaults or from what a behavior declares.

use glam::Vec2;

use super::{Runtime, error::Error};
use crate::{
    api::{Body, BodyId, Footing, Kind, SpawnRequest},
    mind::BodySpec,
    nav::Gait,
};

impl Runtime {
    /// Returns a body of the default size, mass, speed and jump, in the game's units. In a platformer, the position of
    /// a body is that of its feet, so set the level first.
    pub fn body(&self, id: impl Into<BodyId>, position: impl Into<Vec2>) -> Body {
        self.body_from_spec(&BodySpec::default(), id.into(), position.into())
    }

    /// Does the same as [`body`](Self::body), but with the values that `behavior` declares. Returns `None` for a
    /// behavior that needs no body.
    ///
    /// # Errors
    /// If the behavior has never loaded.
    pub fn body_for(
        &self,
        behavior: &str,
        id: impl Into<BodyId>,
        position: impl Into<Vec2>,
    ) -> Result<Option<Body>, Error> {
        let schema = self.catalog.find_schema(behavior)?;
        let Some(spec) = &schema.body_spec else { return Ok(None) };

        let mut body = self.body_from_spec(spec, id.into(), position.into());
        body.fields = Some(spec.fields.clone()).filter(|fields| !fields.is_empty());
        for (name, value) in spec.fields.iter() {
            let kind = schema.vocabulary.field(name).map_or(Kind::Any, |field| field.kind);
            let mut value = value.clone();
            self.config.scale.convert_value(kind, &mut value);
            body.set_field(name, value);
        }
        Ok(Some(body))
    }

    /// Attaches the behavior that a script has asked for, with its preset, its params and its owner. Returns
    /// its body as [`body_for`](Self::body_for) does, with the velocity that the script asked for.
    ///
    /// # Errors
    /// If a reload has since taken that preset or one of those params away.
    pub fn spawn(
        &mut self,
        id: impl Into<BodyId>,
        request: &SpawnRequest,
    ) -> Result<Option<Body>, Error> {
        let id = id.into();
        self.attach(id, &request.behavior)?;
        self.set_owner(id, Some(request.by))?;
        for (name, value) in request.param_values() {
            if let Err(error) = self.set_param(id, name, value) {
                self.detach(id);
                return Err(error);
            }
        }
        let body = self.body_for(&request.behavior, id, request.at)?;
        Ok(body.map(|body| body.with_velocity(request.velocity)))
    }

    /// Makes a body without the spec's fields. `spec` is in meters. `position` and the result are in the game's units.
    fn body_from_spec(&self, spec: &BodySpec, id: BodyId, position: Vec2) -> Body {
        let size = spec.size.or(spec.radius.map(|radius| Vec2::splat(2.0 * radius)));
        let mut body = if self.terrain.has_gravity() {
            Body::new(id, Vec2::ZERO).standing(size.unwrap_or(Gait::default().size), Footing::Air)
        } else {
            Body::new(id, Vec2::ZERO).with_size(size.unwrap_or(Vec2::ONE))
        };
        body.mass = spec.mass.unwrap_or(body.mass);
        body.speed = spec.speed.unwrap_or(body.speed);
        body.jump = spec.jump.unwrap_or(body.jump);
        body.set_movement(spec.movement);

        let center_offset = self.config.scale.point(body.center_offset);
        self.config.scale.convert_body(&mut body);
        body.position = position;
        body.center_offset = center_offset;
        body.flies = spec.flies;

        for tag in &spec.tags {
            body = body.with_tag(tag.as_str());
        }
        body
    }
}
