//! One body of a world, with what the tools show about it.

use std::borrow::Cow;

use glam::Vec2;

use crate::tools::{mirror::MirroredBody, sandbox::Entity, scenario::Side};
use lurcher::{Body, Value};

#[derive(Clone, Copy)]
pub(crate) struct BodyView<'a> {
    pub body: &'a Body,
    /// What the workbench calls the body. For one with no name, this says more than its id.
    pub title: &'a str,
    pub side: Side,
    /// The number by which the workbench picks a color.
    pub color_index: usize,
    /// Whether the body is in play.
    pub is_alive: bool,
    /// What the sandbox's physics knows about the body, if that is what moves it.
    pub entity: Option<&'a Entity>,
}

impl<'a> From<&'a Entity> for BodyView<'a> {
    fn from(entity: &'a Entity) -> Self {
        Self {
            body: &entity.body,
            title: entity.name(),
            side: entity.template.side,
            color_index: entity.template.number,
            is_alive: entity.life.is_alive,
            entity: Some(entity),
        }
    }
}

impl<'a> From<&'a MirroredBody> for BodyView<'a> {
    fn from(mirrored: &'a MirroredBody) -> Self {
        let MirroredBody { body, title, side, color_index, is_in_frame } = mirrored;
        Self {
            body,
            title,
            side: *side,
            color_index: *color_index,
            is_alive: *is_in_frame,
            entity: None,
        }
    }
}

impl<'a> BodyView<'a> {
    /// Returns the body's name, or its id if it has none.
    pub fn name(&self) -> Cow<'a, str> {
        self.body.name().map_or_else(|| self.body.label().into(), Cow::from)
    }

    pub fn is_player(&self) -> bool {
        self.side == Side::Player
    }

    pub fn is_enemy(&self) -> bool {
        self.side == Side::Enemy
    }

    pub fn is_pickup(&self) -> bool {
        self.side == Side::Pickup
    }

    pub fn radius(&self) -> f32 {
        self.body.size.x / 2.0
    }

    /// Returns the body's position before its last move.
    pub fn previous_position(&self) -> Vec2 {
        self.entity.map_or(self.body.position, |entity| entity.previous_position)
    }

    /// Returns the health that the body has left, if it has any to lose.
    pub fn health(&self) -> Option<f32> {
        match self.entity {
            Some(entity) => entity.health,
            None => Some(self.body.field("health")?.as_number()? as f32),
        }
    }

    pub fn is_invulnerable(&self) -> bool {
        match self.entity {
            Some(entity) => entity.is_invulnerable(),
            None => self.body.field("invulnerable") == Some(&Value::Bool(true)),
        }
    }
}
