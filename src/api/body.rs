//! What the game tells the runtime each tick.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{ActionId, ActionStatus, BodyId, Event, Noise, Value};

/// What holds a body up in a platformer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Footing {
    /// Nothing.
    #[default]
    Air,
    /// A floor.
    Ground,
    /// A ladder.
    Ladder,
}

type Fields = Vec<(Arc<str>, Value)>;

/// Anything that scripts can see: a player, an enemy, a pickup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    /// Unique within a frame.
    pub id: BodyId,
    /// Meters, y up.
    pub position: Vec2,
    /// Meters from `position` to the middle of the body. For one that is [`standing`](Self::standing), the
    /// runtime goes by its height instead.
    pub center_offset: Vec2,
    /// Meters a second. The runtime never derives it from positions, so a teleport is not velocity.
    pub velocity: Vec2,
    /// The direction that the body looks in, of length 1.
    pub facing: Vec2,
    /// Where a player is steering, of length 0 to 1.
    pub stick: Vec2,
    /// Width and height in meters.
    pub size: Vec2,
    /// Kilograms.
    pub mass: f32,
    /// What holds it up.
    pub footing: Footing,
    /// Meters a second that it runs and steers at.
    pub speed: f32,
    /// Meters that it can jump.
    pub jump: f32,
    /// Whether a hand-made link may ask for a higher jump or speed than its own.
    pub takes_boosts: bool,
    /// Whether it ignores gravity.
    pub flies: bool,
    /// How fast its mind's time runs. At 0 the mind is frozen, and its events wait.
    pub time_scale: f32,
    /// Whether its position is its feet.
    pub(crate) stands: bool,
    /// Shared, so that a body is cheap to copy.
    fields: Option<Arc<Fields>>,
    name: Option<Arc<str>>,
    tags: SmallVec<[Arc<str>; 1]>,
}

impl Body {
    pub(crate) const SPEED: f32 = 6.0;
    pub(crate) const JUMP: f32 = 3.2;

    /// A body at rest, 1 unit across and of 1 kg, that faces right. A game whose unit is not the meter does
    /// better to start from [`Runtime::body`](crate::Runtime::body).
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
            speed: Self::SPEED,
            jump: Self::JUMP,
            takes_boosts: true,
            flies: false,
            time_scale: 1.0,
            stands: false,
            fields: None,
            name: None,
            tags: SmallVec::new(),
        }
    }

    /// Sets the velocity.
    #[must_use]
    pub fn with_velocity(mut self, velocity: impl Into<Vec2>) -> Self {
        self.velocity = velocity.into();
        self
    }

    /// Sets the stick.
    #[must_use]
    pub fn with_stick(mut self, stick: impl Into<Vec2>) -> Self {
        self.stick = stick.into();
        self
    }

    /// Sets the facing.
    #[must_use]
    pub fn with_facing(mut self, facing: impl Into<Vec2>) -> Self {
        self.facing = facing.into();
        self
    }

    /// Sets the width and height.
    #[must_use]
    pub fn with_size(mut self, size: impl Into<Vec2>) -> Self {
        self.size = size.into();
        self
    }

    /// Makes it a platformer body of this width and height, whose position is its feet.
    #[must_use]
    pub fn standing(mut self, size: impl Into<Vec2>, footing: Footing) -> Self {
        (self.size, self.footing, self.stands) = (size.into(), footing, true);
        self.center_offset = Vec2::Y * self.size.y / 2.0;
        self
    }

    /// Sets what holds it up. A walker follows a route only from the ground or a ladder.
    #[must_use]
    pub fn with_footing(mut self, footing: Footing) -> Self {
        self.footing = footing;
        self
    }

    /// Sets the mass.
    #[must_use]
    pub fn with_mass(mut self, mass: f32) -> Self {
        self.mass = mass;
        self
    }

    /// Sets the speed that it runs and steers at.
    #[must_use]
    pub fn with_speed(mut self, speed: f32) -> Self {
        self.speed = speed;
        self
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

    /// Takes a tag away.
    pub fn remove_tag(&mut self, tag: &str) {
        self.tags.retain(|own| &**own != tag);
    }

    /// Sets one of the game's own fields.
    #[must_use]
    pub fn with_field(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.set_field(name, value);
        self
    }

    /// Sets one of the game's own fields. One that is never set has the vocabulary's default.
    pub fn set_field(&mut self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        if self.field(name) != Some(&value) {
            let fields = Arc::make_mut(self.fields.get_or_insert_default());
            match fields.iter_mut().find(|(own, _)| **own == *name) {
                Some((_, old)) => *old = value,
                None => fields.push((name.into(), value)),
            }
        }
    }

    /// One of the game's own fields, if it has been set.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.fields().iter().find(|(own, _)| **own == *name).map(|(_, value)| value)
    }

    pub fn retain_fields(&mut self, keeps: impl Fn(&str, &Value) -> bool) {
        self.fields
            .iter_mut()
            .for_each(|fields| Arc::make_mut(fields).retain(|(name, value)| keeps(name, value)));
    }

    #[inline]
    pub(crate) fn fields(&self) -> &[(Arc<str>, Value)] {
        self.fields.as_deref().map_or(&[], Vec::as_slice)
    }

    /// The name, if it was given one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The name, or else the id.
    pub fn label(&self) -> String {
        self.name().map_or_else(|| self.id.to_string(), str::to_owned)
    }

    /// Whether the body has this tag.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| &**own == tag)
    }

    /// The middle of the body.
    pub fn center(&self) -> Vec2 {
        self.position + self.center_offset
    }

    pub(crate) fn tags(&self) -> &[Arc<str>] {
        &self.tags
    }

    /// Zero times anything finite is zero, so one test clears the usual body.
    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        let four = |a: Vec2, b: Vec2| glam::Vec4::from((a, b)) * 0.0;
        let scalars = four(Vec2::new(self.mass, self.speed), Vec2::new(self.jump, self.time_scale));
        four(self.position, self.center_offset)
            + four(self.velocity, self.facing)
            + four(self.stick, self.size)
            + scalars
            == glam::Vec4::ZERO
    }

    /// The first field that holds NaN or an infinity.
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

/// The world at one moment. Build a new one each tick, or keep one, update it and
/// [`clear_news`](Self::clear_news).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    /// Seconds since the previous frame. Zero is a pause: no script runs.
    pub dt: f32,
    /// Every body, in any order.
    pub bodies: Vec<Body>,
    /// What has happened to enemies since the previous frame.
    pub events: Vec<Event>,
    /// The sounds since the previous frame.
    pub noises: Vec<Noise>,
    pub(crate) reports: Vec<(ActionId, ActionStatus)>,
}

impl Frame {
    /// A frame with no bodies.
    pub fn new(dt: f32) -> Self {
        Self { dt, ..Self::default() }
    }

    /// Says how an action stands. One that has been canceled is passed over.
    pub fn report(&mut self, action: ActionId, status: ActionStatus) {
        self.reports.push((action, status));
    }

    /// Forgets the events, noises and reports, which a tick has taken in.
    pub fn clear_news(&mut self) {
        self.events.clear();
        self.noises.clear();
        self.reports.clear();
    }

    /// Adds a body.
    #[must_use]
    pub fn with_body(mut self, body: Body) -> Self {
        self.bodies.push(body);
        self
    }
}
