//! The bodies that a game lists in each frame.

#[cfg(feature = "live")]
mod comparison;

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use wide::f32x4;

use super::{Movement, Value};
use crate::body_id::BodyId;

/// What holds a body up in a platformer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Footing {
    /// Nothing: the body is in the air.
    #[default]
    Air,
    /// The body stands on a floor.
    Ground,
    /// The body is on a ladder.
    Ladder,
}

/// The name and value of each field that a game has set on a body.
pub(crate) type BodyFields = Vec<(Arc<str>, Value)>;

/// Anything that scripts can see, such as a player, an enemy or a pickup.
///
/// Lengths are described here in meters, with y up. A game that has set other units in its
/// [`Config`](crate::Config) gives them in those units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    /// The body's id, which must be unique within a frame.
    pub id: BodyId,
    /// Where the body is, in meters.
    pub position: Vec2,
    /// The offset from `position` to the middle of the body, in meters. For a body that is
    /// [`standing`](Self::standing), the runtime ignores this and uses half the body's height.
    pub center_offset: Vec2,
    /// The velocity, in meters per second. The runtime never derives it from positions, so a
    /// teleport does not look like speed.
    pub velocity: Vec2,
    /// The direction that the body looks in, as a vector of length 1.
    pub facing: Vec2,
    /// The direction that a player is steering in, as a vector of length 0 to 1.
    pub stick: Vec2,
    /// The width and height, in meters.
    pub size: Vec2,
    /// The mass, in kilograms.
    pub mass: f32,
    /// What holds the body up, in a platformer.
    pub footing: Footing,
    /// The speed that the body runs and steers at, in meters per second.
    pub speed: f32,
    /// The height that the body can jump, in meters.
    pub jump: f32,
    /// Whether a [`HandLink`](crate::HandLink) may ask the body to exceed its own `jump` or
    /// `speed`, as a jump pad does.
    pub takes_boosts: bool,
    /// Whether the body ignores gravity.
    pub flies: bool,
    /// How fast time runs for the body's mind, where 1 is normal. At 0 the mind is frozen, and its
    /// events wait. It must not be negative.
    pub time_scale: f32,
    /// Whether `position` is at the body's feet.
    #[serde(rename = "stands")]
    pub(crate) position_is_feet: bool,
    /// The game's own fields. They are shared, so that a body is cheap to clone.
    pub(crate) fields: Option<Arc<BodyFields>>,
    name: Option<Arc<str>>,
    tags: SmallVec<[Arc<str>; 1]>,
    /// This is shared too, and is `None` for an ideal body.
    #[serde(default)]
    movement: Option<Arc<Movement>>,
}

impl Body {
    /// The default running speed, in meters per second.
    pub(crate) const DEFAULT_SPEED: f32 = 6.0;
    /// The default jump height, in meters.
    pub(crate) const DEFAULT_JUMP: f32 = 3.2;

    /// Makes a body at rest that faces right, is 1 unit across, and weighs 1 kg.
    ///
    /// In a game whose unit is not the meter, prefer [`Runtime::body`](crate::Runtime::body), which
    /// gives the defaults in the game's units.
    pub fn new(id: impl Into<BodyId>, position: impl Into<Vec2>) -> Self {
        Self {
            id: id.into(),
            position: position.into(),
            center_offset: Vec2::ZERO,
            velocity: Vec2::ZERO,
            facing: Vec2::X,
            stick: Vec2::ZERO,
            size: Vec2::ONE,
            mass: 1.0,
            footing: Footing::Air,
            speed: Self::DEFAULT_SPEED,
            jump: Self::DEFAULT_JUMP,
            takes_boosts: true,
            flies: false,
            time_scale: 1.0,
            position_is_feet: false,
            fields: None,
            name: None,
            tags: SmallVec::new(),
            movement: None,
        }
    }

    /// Sets the id, as for a copy of another body.
    #[must_use]
    pub fn with_id(mut self, id: impl Into<BodyId>) -> Self {
        self.id = id.into();
        self
    }

    /// Sets where the body is, in meters.
    #[must_use]
    pub fn with_position(mut self, position: impl Into<Vec2>) -> Self {
        self.position = position.into();
        self
    }

    /// Sets the offset from the position to the middle of the body, in meters.
    #[must_use]
    pub fn with_center_offset(mut self, offset: impl Into<Vec2>) -> Self {
        self.center_offset = offset.into();
        self
    }

    /// Sets the velocity, in meters per second.
    #[must_use]
    pub fn with_velocity(mut self, velocity: impl Into<Vec2>) -> Self {
        self.velocity = velocity.into();
        self
    }

    /// Sets the direction that a player is steering in, as a vector of length 0 to 1.
    #[must_use]
    pub fn with_stick(mut self, stick: impl Into<Vec2>) -> Self {
        self.stick = stick.into();
        self
    }

    /// Sets the direction that the body looks in, as a vector of length 1.
    #[must_use]
    pub fn with_facing(mut self, facing: impl Into<Vec2>) -> Self {
        self.facing = facing.into();
        self
    }

    /// Sets the width and height, in meters.
    #[must_use]
    pub fn with_size(mut self, size: impl Into<Vec2>) -> Self {
        self.size = size.into();
        self
    }

    /// Makes this a platformer body of the given width and height, whose position is at its feet.
    #[must_use]
    pub fn standing(mut self, size: impl Into<Vec2>, footing: Footing) -> Self {
        self.size = size.into();
        self.footing = footing;
        self.position_is_feet = true;
        self.center_offset = Vec2::Y * self.size.y / 2.0;
        self
    }

    /// Returns whether the body's position is at its feet, as [`standing`](Self::standing) makes it.
    pub fn is_standing(&self) -> bool {
        self.position_is_feet
    }

    /// Sets what holds the body up. A walking enemy follows a route only from the ground or a
    /// ladder.
    #[must_use]
    pub fn with_footing(mut self, footing: Footing) -> Self {
        self.footing = footing;
        self
    }

    /// Sets the mass, in kilograms.
    #[must_use]
    pub fn with_mass(mut self, mass: f32) -> Self {
        self.mass = mass;
        self
    }

    /// Sets the speed that the body runs and steers at, in meters per second.
    #[must_use]
    pub fn with_speed(mut self, speed: f32) -> Self {
        self.speed = speed;
        self
    }

    /// Sets the height that the body can jump, in meters.
    #[must_use]
    pub fn with_jump(mut self, height: f32) -> Self {
        self.jump = height;
        self
    }

    /// Sets whether a [`HandLink`](crate::HandLink) may ask the body to exceed its own `jump` or `speed`.
    #[must_use]
    pub fn with_takes_boosts(mut self, takes_boosts: bool) -> Self {
        self.takes_boosts = takes_boosts;
        self
    }

    /// Sets whether the body ignores gravity.
    #[must_use]
    pub fn with_flies(mut self, flies: bool) -> Self {
        self.flies = flies;
        self
    }

    /// Sets how fast time runs for the body's mind, where 1 is normal and 0 is frozen.
    #[must_use]
    pub fn with_time_scale(mut self, time_scale: f32) -> Self {
        self.time_scale = time_scale;
        self
    }

    /// Declares how the body moves, as [`set_movement`](Self::set_movement) does.
    #[must_use]
    pub fn with_movement(mut self, movement: Movement) -> Self {
        self.set_movement(movement);
        self
    }

    /// Declares how the game's character controller moves the body in a platformer. A body that
    /// declares this must also report its `velocity`.
    pub fn set_movement(&mut self, movement: Movement) {
        if *self.movement() != movement {
            self.movement = (movement != Movement::IDEAL).then(|| Arc::new(movement));
        }
    }

    /// Returns how the body moves in a platformer.
    #[inline]
    pub fn movement(&self) -> &Movement {
        self.movement.as_deref().unwrap_or(&Movement::IDEAL)
    }

    /// Returns whether the body's movement differs from the ideal one.
    #[inline]
    pub(crate) fn declares_movement(&self) -> bool {
        self.movement.is_some()
    }

    /// Sets the name that scripts and diagnostics call the body by.
    #[must_use]
    pub fn with_name(mut self, name: impl Into<Arc<str>>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Adds a tag by which scripts find the body, such as `"player"`.
    #[must_use]
    pub fn with_tag(mut self, tag: impl Into<Arc<str>>) -> Self {
        let tag = tag.into();
        if !self.has_tag(&tag) {
            self.tags.push(tag);
        }
        self
    }

    /// Removes a tag, if the body has it.
    pub fn remove_tag(&mut self, tag: &str) {
        self.tags.retain(|existing| &**existing != tag);
    }

    /// Removes every tag, so that no script finds the body by one.
    pub fn clear_tags(&mut self) {
        self.tags.clear();
    }

    /// Sets one of the game's own fields, as [`set_field`](Self::set_field) does.
    #[must_use]
    pub fn with_field(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.set_field(name, value);
        self
    }

    /// Sets one of the game's own fields. A field that is never set has the default that the
    /// [`Vocabulary`](crate::Vocabulary) gives it. A tick refuses a frame with a field that the
    /// vocabulary does not declare.
    pub fn set_field(&mut self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        if !self.field(name).is_some_and(|old| old.has_same_bits(&value)) {
            let fields = Arc::make_mut(self.fields.get_or_insert_default());
            match fields.iter_mut().find(|(field, _)| **field == *name) {
                Some((_, old)) => *old = value,
                None => fields.push((name.into(), value)),
            }
        }
    }

    /// Returns one of the game's own fields, or `None` if it has not been set on this body.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.fields().iter().find(|(field, _)| **field == *name).map(|(_, value)| value)
    }

    /// Removes each of the game's own fields for which `keep`, given the name and the value,
    /// returns false.
    pub fn retain_fields(&mut self, keep: impl Fn(&str, &Value) -> bool) {
        if let Some(fields) = &mut self.fields {
            Arc::make_mut(fields).retain(|(name, value)| keep(name, value));
        }
    }

    /// Returns the name and the value of each of the game's own fields that has been set on this body.
    #[inline]
    pub fn fields(&self) -> &[(Arc<str>, Value)] {
        self.fields.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Returns the body's name, if it was given one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Returns what messages call the body: its name, or its id if it has no name.
    pub fn label(&self) -> String {
        self.name().map_or_else(|| self.id.to_string(), str::to_owned)
    }

    /// Returns whether the body has this tag.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|existing| &**existing == tag)
    }

    /// Returns the middle of the body, which is `position` plus `center_offset`.
    pub fn center(&self) -> Vec2 {
        self.position + self.center_offset
    }

    /// Returns the body's tags, in the order in which they were added.
    pub fn tags(&self) -> &[Arc<str>] {
        &self.tags
    }

    /// Estimates how many bytes of memory a copy of the body holds on to, if the game makes its bodies anew in each tick.
    pub(crate) fn estimated_bytes(&self) -> usize {
        let allocations =
            self.tags.len() + usize::from(self.name.is_some()) + 2 * self.fields().len();
        size_of::<Self>() + 40 * allocations
    }

    /// Returns whether all the body's numbers are finite, apart from those in the game's own
    /// fields.
    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        // Zero times a finite number is zero, and zero times anything else is NaN. One comparison of
        // the sum therefore checks every number, with no branch.
        let zeroed = |a: Vec2, b: Vec2| f32x4::from_array([a.x, a.y, b.x, b.y]) * 0.0;
        let scalars =
            zeroed(Vec2::new(self.mass, self.speed), Vec2::new(self.jump, self.time_scale));
        let sum = zeroed(self.position, self.center_offset)
            + zeroed(self.velocity, self.facing)
            + zeroed(self.stick, self.size)
            + scalars;
        sum.simd_eq(f32x4::ZERO).all()
    }

    /// Returns the name of the first field that holds NaN or an infinity, for an error message.
    pub(crate) fn non_finite_field(&self) -> Option<&'static str> {
        let fields = [
            ("position", self.position),
            ("center_offset", self.center_offset),
            ("velocity", self.velocity),
            ("facing", self.facing),
            ("stick", self.stick),
            ("size", self.size),
            ("mass or time scale", Vec2::new(self.mass, self.time_scale)),
            ("speed or jump", Vec2::new(self.speed, self.jump)),
        ];
        fields.iter().find(|(_, value)| !value.is_finite()).map(|(name, _)| *name)
    }
}
