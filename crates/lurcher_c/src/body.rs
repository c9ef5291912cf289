//! Bodies, with their movement and their fields, and the functions that make them.

use std::{mem::MaybeUninit, ptr};

use lurcher::{Body, BodyId, Dash, Footing, Movement, Value, Vec2, WallJump};

use crate::{
    instance::{LurcherRuntime, with_instance, with_runtime},
    names::{LurcherName, intern, intern_optional, read_name, read_optional_name},
    pointers::{
        Arena, LURCHER_UNSET, LurcherBool, Text, check_size, read_optional, required,
        write_optional,
    },
    status::{Failure, LURCHER_REFUSED, LurcherStatus, Result, status_of},
    value::{LurcherValue, LurcherVec2},
};

/// The most tags that one body can have.
pub const LURCHER_MAX_TAGS: usize = 8;

/// What holds a body up in a platformer: one of the `LURCHER_FOOTING_` constants.
pub type LurcherFooting = u32;

/// Nothing holds the body up.
pub const LURCHER_FOOTING_AIR: LurcherFooting = 0;
/// The body stands on a floor.
pub const LURCHER_FOOTING_GROUND: LurcherFooting = 1;
/// The body is on a ladder.
pub const LURCHER_FOOTING_LADDER: LurcherFooting = 2;

/// How the game's character controller moves a body in a platformer, as docs/platformer.md describes.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
pub struct LurcherMovement {
    /// How fast its speed approaches its `run` on the ground, or `LURCHER_UNSET` for at once.
    acceleration: f32,
    /// How fast it stops on the ground with no `run`, or `LURCHER_UNSET`.
    braking: f32,
    /// How fast its speed approaches its `run` in the air, or `LURCHER_UNSET`.
    air_acceleration: f32,
    /// What gravity is multiplied by while it is not rising.
    fall_gravity: f32,
    /// Its top falling speed, or `LURCHER_UNSET`.
    max_fall: f32,
    /// What letting go of the jump button multiplies its upward speed by, or `LURCHER_UNSET`.
    jump_cut: f32,
    /// How many times it can jump in the air before it lands.
    air_jumps: u32,
    /// The speed at which a wall jump leaves the wall. With no wall jump, this and the next are `LURCHER_UNSET`.
    wall_jump_away: f32,
    wall_jump_height: f32,
    /// The speed of its dash. With no dash, this and the next are `LURCHER_UNSET`.
    dash_speed: f32,
    dash_seconds: f32,
    /// The height of the highest obstacle that it walks up onto.
    step_up: f32,
}

/// Anything that scripts can see, such as a player, an enemy or a pickup. Make it with `lurcher_default_body` or
/// `lurcher_body_for`. It holds no pointer, so keep it and copy it as you like.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherBody {
    /// `sizeof(LurcherBody)`.
    struct_size: u32,
    footing: LurcherFooting,
    /// The game chooses the ids. Each must be unique within a frame.
    pub(crate) id: u64,
    position: LurcherVec2,
    velocity: LurcherVec2,
    /// The direction that it looks in, with length 1.
    facing: LurcherVec2,
    /// The direction that a player is steering in, with a length from 0 to 1.
    stick: LurcherVec2,
    /// The width and the height.
    size: LurcherVec2,
    /// The offset from `position` to its middle. If `is_standing`, that is half its height, and only the sign of this y counts.
    center_offset: LurcherVec2,
    /// In kilograms.
    mass: f32,
    /// The speed that it runs and steers at.
    speed: f32,
    /// The height that it can jump.
    jump: f32,
    /// How fast time runs for its mind, where 1 is normal and 0 is frozen.
    time_scale: f32,
    /// Whether `position` is at its feet, as it is in a platformer.
    is_standing: LurcherBool,
    /// Whether it ignores gravity.
    flies: LurcherBool,
    /// Whether a hand-made link may ask it to exceed its own `jump` or `speed`.
    takes_boosts: LurcherBool,
    /// What scripts and diagnostics call it, or 0.
    name: LurcherName,
    /// The tags by which scripts find it, such as "player". An unused place holds 0.
    tags: [LurcherName; LURCHER_MAX_TAGS],
    movement: LurcherMovement,
}

/// The value of one of the vocabulary's fields, on one body.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherField {
    pub(crate) body: u64,
    pub(crate) name: LurcherName,
    pub(crate) value: LurcherValue,
}

/// A body as its behavior declares it.
#[repr(C)]
pub struct LurcherDeclaredBody {
    /// It is false for a director, which needs no body.
    has_body: LurcherBool,
    body: LurcherBody,
    /// The fields that the script gives its body, such as `health`. List them in your frames.
    fields: *const LurcherField,
    field_count: usize,
}

/// The parts of a body that seldom change, and take long to convert.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct BodyBuild {
    is_standing: LurcherBool,
    name: LurcherName,
    tags: [LurcherName; LURCHER_MAX_TAGS],
    movement: LurcherMovement,
}

impl From<&Movement> for LurcherMovement {
    fn from(movement: &Movement) -> Self {
        Self {
            acceleration: write_optional(movement.acceleration),
            braking: write_optional(movement.braking),
            air_acceleration: write_optional(movement.air_acceleration),
            fall_gravity: movement.fall_gravity,
            max_fall: write_optional(movement.max_fall),
            jump_cut: write_optional(movement.jump_cut),
            air_jumps: movement.air_jumps,
            wall_jump_away: write_optional(movement.wall_jump.map(|jump| jump.away)),
            wall_jump_height: write_optional(movement.wall_jump.map(|jump| jump.height)),
            dash_speed: write_optional(movement.dash.map(|dash| dash.speed)),
            dash_seconds: write_optional(movement.dash.map(|dash| dash.seconds)),
            step_up: movement.step_up,
        }
    }
}

impl LurcherMovement {
    /// An ability with only one of its two numbers is kept, so that the tick refuses the other.
    fn read(&self) -> Movement {
        let has_wall_jump = [self.wall_jump_away, self.wall_jump_height] != [LURCHER_UNSET; 2];
        let has_dash = [self.dash_speed, self.dash_seconds] != [LURCHER_UNSET; 2];

        let mut movement = Movement::default();
        movement.acceleration = read_optional(self.acceleration);
        movement.braking = read_optional(self.braking);
        movement.air_acceleration = read_optional(self.air_acceleration);
        movement.fall_gravity = self.fall_gravity;
        movement.max_fall = read_optional(self.max_fall);
        movement.jump_cut = read_optional(self.jump_cut);
        movement.air_jumps = self.air_jumps;
        movement.wall_jump =
            has_wall_jump.then(|| WallJump::new(self.wall_jump_away, self.wall_jump_height));
        movement.dash = has_dash.then(|| Dash::new(self.dash_speed, self.dash_seconds));
        movement.step_up = self.step_up;
        movement
    }
}

impl LurcherBody {
    fn new(body: &Body) -> Result<Self> {
        if body.tags().len() > LURCHER_MAX_TAGS {
            let count = body.tags().len();
            let message =
                format!("the body has {count} tags, which is past the limit of {LURCHER_MAX_TAGS}");
            return Err(Failure::new(LURCHER_REFUSED, message));
        }
        Ok(Self {
            struct_size: size_of::<Self>() as u32,
            footing: match body.footing {
                Footing::Ground => LURCHER_FOOTING_GROUND,
                Footing::Ladder => LURCHER_FOOTING_LADDER,
                _ => LURCHER_FOOTING_AIR,
            },
            id: body.id.0,
            position: body.position.into(),
            velocity: body.velocity.into(),
            facing: body.facing.into(),
            stick: body.stick.into(),
            size: body.size.into(),
            center_offset: body.center_offset.into(),
            mass: body.mass,
            speed: body.speed,
            jump: body.jump,
            time_scale: body.time_scale,
            is_standing: body.is_standing().into(),
            flies: body.flies.into(),
            takes_boosts: body.takes_boosts.into(),
            name: intern_optional(body.name()),
            tags: std::array::from_fn(|index| {
                intern_optional(body.tags().get(index).map(|tag| &**tag))
            }),
            movement: body.movement().into(),
        })
    }

    #[inline]
    pub(crate) fn check_size(&self) -> Result {
        check_size::<Self>(self.struct_size, "LurcherBody")
    }

    #[inline]
    pub(crate) fn build(&self) -> BodyBuild {
        BodyBuild {
            is_standing: self.is_standing,
            name: self.name,
            tags: self.tags,
            movement: self.movement,
        }
    }

    pub(crate) fn read(&self) -> Result<Body> {
        self.check_size()?;
        let mut body = Body::new(self.id, self.position).with_movement(self.movement.read());
        if self.is_standing != 0 {
            body = body.standing(self.size, Footing::Air);
        }
        if let Some(name) = read_optional_name(self.name, "name")? {
            body = body.with_name(name);
        }
        for tag in self.tags.into_iter().filter(|tag| *tag != 0) {
            body = body.with_tag(read_name(tag, "tags")?);
        }
        self.copy_numbers_to(&mut body)?;
        Ok(body)
    }

    /// Copies all that is not in the [`BodyBuild`].
    #[inline]
    pub(crate) fn copy_numbers_to(&self, body: &mut Body) -> Result {
        body.footing = match self.footing {
            LURCHER_FOOTING_AIR => Footing::Air,
            LURCHER_FOOTING_GROUND => Footing::Ground,
            LURCHER_FOOTING_LADDER => Footing::Ladder,
            other => return Err(Failure::unknown_constant("LURCHER_FOOTING", other)),
        };
        body.id = BodyId(self.id);
        body.position = self.position.into();
        body.velocity = self.velocity.into();
        body.facing = self.facing.into();
        body.stick = self.stick.into();
        body.size = self.size.into();
        // A game may have changed the size and left the offset, whose sign says which way is up.
        let to_middle =
            Vec2::new(0.0, (body.size.y / 2.0).copysign(Vec2::from(self.center_offset).y));
        body.center_offset =
            if self.is_standing == 0 { self.center_offset.into() } else { to_middle };
        body.mass = self.mass;
        body.speed = self.speed;
        body.jump = self.jump;
        body.time_scale = self.time_scale;
        body.flies = self.flies != 0;
        body.takes_boosts = self.takes_boosts != 0;
        Ok(())
    }
}

impl LurcherField {
    pub(crate) fn new(body: BodyId, name: &str, value: &Value, arena: &Arena) -> Self {
        Self { body: body.0, name: intern(name), value: LurcherValue::new(value, arena) }
    }
}

impl LurcherDeclaredBody {
    /// `declared` is `None` for a director, whose `body` is then `default_body`.
    pub(crate) fn new(declared: Option<Body>, default_body: &Body, arena: &Arena) -> Result<Self> {
        let Some(body) = declared else {
            let body = LurcherBody::new(default_body)?;
            return Ok(Self { has_body: 0, body, fields: ptr::null(), field_count: 0 });
        };
        let fields = body
            .fields()
            .iter()
            .map(|(name, value)| LurcherField::new(body.id, name, value, arena));
        Ok(Self {
            has_body: 1,
            body: LurcherBody::new(&body)?,
            field_count: fields.len(),
            fields: arena.list(fields),
        })
    }
}

/// Gives a body of the default size, mass, speed and jump, with no tags. In a platformer a body's position is at its feet,
/// so set the level first.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_default_body(
    runtime: LurcherRuntime,
    id: u64,
    x: f32,
    y: f32,
    body: Option<&mut MaybeUninit<LurcherBody>>,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        required(body, "body")?.write(LurcherBody::new(&runtime.body(id, (x, y)))?);
        Ok(())
    })
}

/// Does the same as `lurcher_default_body`, with the values that `behavior` declares.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_body_for(
    runtime: LurcherRuntime,
    behavior: Text,
    id: u64,
    x: f32,
    y: f32,
    declared: Option<&mut MaybeUninit<LurcherDeclaredBody>>,
) -> LurcherStatus {
    with_instance(runtime, |instance| {
        let output = required(declared, "declared")?;
        let body = instance.runtime.body_for(behavior.read("behavior")?, id, (x, y))?;
        let default_body = instance.runtime.body(id, (x, y));
        output.write(LurcherDeclaredBody::new(
            body,
            &default_body,
            instance.lent.body_for.renewed(),
        )?);
        Ok(())
    })
}

/// Adds a tag to a body, unless the body has it.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_add_tag(body: Option<&mut LurcherBody>, tag: Text) -> LurcherStatus {
    status_of(|| {
        let body = required(body, "body")?;
        *body = LurcherBody::new(&body.read()?.with_tag(tag.read("tag")?))?;
        Ok(())
    })
}
