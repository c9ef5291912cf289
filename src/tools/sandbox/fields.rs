//! An entity's speed, health and other fields: the values that it starts with, and the changes to them in play.
//!
//! A starting value comes from the script or the scenario, unless a slider, `--set` or the schedule has *tuned* it. A
//! script's `me:set` changes only the present value, and so lasts until the entity dies.

use super::Entity;
use lurcher::{Value, Vocabulary};

pub(crate) const SPEED: &str = "speed";
pub(crate) const HEALTH: &str = "health";

/// The least speed that a body can have, in meters a second.
pub(super) const MIN_SPEED: f32 = 0.1;

impl Entity {
    /// Returns the value that the script or the scenario gives to the entity's speed or to one of its fields.
    pub fn value_in_template(&self, name: &str) -> Option<Value> {
        let prototype = self.template.prototype.as_ref()?;
        if name == SPEED { Some(prototype.speed.into()) } else { prototype.field(name).cloned() }
    }

    /// Returns the value that the entity's speed or one of its fields has as the entity enters.
    pub fn starting_value(&self, name: &str) -> Option<Value> {
        self.tuned.get(name).cloned().or_else(|| self.value_in_template(name))
    }

    fn starting_number(&self, name: &str) -> Option<f32> {
        Some(self.starting_value(name)?.as_number()? as f32)
    }

    /// Returns the present value of a numeric field, even if the vocabulary does not declare that field.
    pub fn number(&self, name: &str) -> Option<f32> {
        match self.body.field(name) {
            Some(value) => Some(value.as_number()?.clamp(-1e6, 1e6) as f32),
            None => self.starting_number(name),
        }
    }

    pub fn full_health(&self) -> Option<f32> {
        self.starting_number(HEALTH)
    }

    pub(super) fn is_out_of_health(&self) -> bool {
        self.health.is_some_and(|health| health < 1e-4)
    }

    fn is_set(&self, flag: &str) -> bool {
        matches!(self.body.field(flag), Some(Value::Bool(true)))
    }

    /// Returns whether attacks, projectiles and touches pass the entity by.
    pub fn is_invulnerable(&self) -> bool {
        self.evasion.is_untouchable || self.is_set("invulnerable")
    }

    /// Returns whether a player and an enemy pass through each other, because this entity is one of the two.
    pub(super) fn passes_through(&self) -> bool {
        self.evasion.is_untouchable || self.is_set("passes_through")
    }

    /// Returns the angle in front of the entity from which hits do nothing.
    pub fn block_degrees(&self) -> f32 {
        self.body
            .field("block")
            .and_then(Value::as_number)
            .map_or(0.0, |degrees| degrees.clamp(0.0, 360.0) as f32)
    }

    pub(super) fn gravity_scale(&self) -> f32 {
        let scale = self.body.field("gravity_scale").and_then(Value::as_number);
        scale.map_or(1.0, |scale| scale.clamp(-100.0, 100.0) as f32)
    }

    /// Returns the entity's field `team`, or else the name of its side.
    pub fn team(&self) -> &str {
        match (self.body.field("team"), &self.owner_team) {
            (Some(Value::Text(team)), _) | (_, Some(team)) => team,
            _ => self.template.side.tag(),
        }
    }

    /// Gives the entity a new starting value, which also takes effect now. With `None`, the template's applies again.
    pub(super) fn tune(&mut self, name: &str, value: Option<Value>, vocabulary: &Vocabulary) {
        match value {
            Some(value) => self.tuned.insert(name.to_owned(), value),
            None => self.tuned.remove(name),
        };
        self.set_field(name, Value::Nil, vocabulary);
    }

    /// Sets the present value of a field. Nil stands for its starting value.
    pub(super) fn set_field(&mut self, name: &str, value: Value, vocabulary: &Vocabulary) {
        let value =
            if value == Value::Nil { self.starting_value(name).unwrap_or_default() } else { value };
        if name == HEALTH && (self.life.is_alive || self.life.deaths == 0) {
            self.health = value.as_number().map(|health| health.clamp(0.0, 1e6) as f32);
        }

        let is_accepted =
            vocabulary.field(name).is_ok_and(|field| field.validation_error(&value).is_none());
        if is_accepted && value != Value::Nil {
            self.body.set_field(name, value);
        } else if self.body.field(name).is_some() {
            self.body.retain_fields(|field, _| field != name);
        }
        self.update_speed();
    }

    /// Sets the body's speed from its starting speed and its `speed_scale`.
    pub(super) fn update_speed(&mut self) {
        if let Some(speed) = self.starting_number(SPEED) {
            let scale = self.body.field("speed_scale").and_then(Value::as_number).unwrap_or(1.0);
            self.body.speed = (f64::from(speed) * scale).clamp(f64::from(MIN_SPEED), 1e6) as f32;
        }
    }

    /// Undoes every change that the entity's script has made to its fields.
    pub(super) fn reset_fields(&mut self, vocabulary: &Vocabulary) {
        for field in vocabulary.fields().iter().filter(|field| field.settable) {
            self.set_field(&field.name, Value::Nil, vocabulary);
        }
    }

    /// Takes from `old`, which this entity replaces after an edit, each tuned or changed value whose value in
    /// the files is the same as before.
    pub(super) fn copy_fields_from(&mut self, old: &Self, vocabulary: &Vocabulary) {
        for (name, value) in &old.tuned {
            if self.value_in_template(name) == old.value_in_template(name) {
                self.tune(name, Some(value.clone()), vocabulary);
            }
        }
        for field in vocabulary.fields() {
            if let Some(value) = old.body.field(&field.name)
                && self.starting_value(&field.name) == old.starting_value(&field.name)
            {
                self.set_field(&field.name, value.clone(), vocabulary);
            }
        }
        if self.full_health() == old.full_health() {
            self.set_health(old.health);
        }
    }
}
