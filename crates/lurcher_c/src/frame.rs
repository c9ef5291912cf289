//! What the game tells the runtime on each tick.

use std::collections::HashMap;

use lurcher::{ActionId, ActionStatus, Body, Event, Frame, Limits, Noise, PlatformState};

use crate::{
    body::{BodyBuild, LurcherBody, LurcherField},
    fights::LurcherProjectile,
    names::{LurcherName, read_name},
    pointers::{LurcherBool, check_size, list, read_list, read_optional},
    status::{Failure, LURCHER_REFUSED, Result},
    value::{LurcherNamedValue, LurcherVec2},
};

/// Something that has happened to one body, such as a hit. Its script gets it in the `on` handler of the same name.
#[repr(C)]
pub struct LurcherEvent {
    to: u64,
    /// The event's name in the vocabulary.
    name: LurcherName,
    has_from: LurcherBool,
    /// The body that caused the event, if `has_from`.
    from: u64,
    /// The event's data, such as the "damage" of a "hit". A part that is left out has its default.
    parts: *const LurcherNamedValue,
    part_count: usize,
}

/// A sound. Every enemy within its radius gets the event `noise`.
#[repr(C)]
pub struct LurcherNoise {
    at: LurcherVec2,
    radius: f32,
    has_from: LurcherBool,
    /// The body that made the sound, if `has_from`. That body does not hear it.
    from: u64,
}

/// Identifies one performance of an action, from its start to its end.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherActionId {
    body: u64,
    serial: u32,
}

/// Says that an action has ended.
#[repr(C)]
pub struct LurcherReport {
    action: LurcherActionId,
    /// Whether the action could not be done.
    has_failed: LurcherBool,
}

/// Where one of the level's moving platforms is.
#[repr(C)]
pub struct LurcherPlatformState {
    /// The left end of its top.
    at: LurcherVec2,
    velocity: LurcherVec2,
    /// The seconds until a resting platform moves on, or `LURCHER_UNSET` if the game does not know.
    departs_in: f32,
}

/// The game's world at one moment. Start it with zeros. Events, noises and reports are news, so give each only once.
#[repr(C)]
pub struct LurcherFrame {
    /// `sizeof(LurcherFrame)`.
    struct_size: u32,
    /// The seconds since the previous frame. Zero is a pause, in which no script runs.
    dt: f32,
    /// Every body that scripts can see. Any order works, and the same order as in the last frame is fastest.
    bodies: *const LurcherBody,
    body_count: usize,
    /// The bodies' fields. A field that this frame does not list has the vocabulary's default.
    fields: *const LurcherField,
    field_count: usize,
    events: *const LurcherEvent,
    event_count: usize,
    noises: *const LurcherNoise,
    noise_count: usize,
    reports: *const LurcherReport,
    report_count: usize,
    /// One for each of the level's moving platforms, in the level's order.
    platforms: *const LurcherPlatformState,
    platform_count: usize,
    /// Every projectile that scripts can see.
    projectiles: *const LurcherProjectile,
    projectile_count: usize,
}

impl From<ActionId> for LurcherActionId {
    fn from(id: ActionId) -> Self {
        Self { body: id.body.0, serial: id.serial }
    }
}

impl LurcherEvent {
    fn read(&self) -> Result<Event> {
        let mut event = Event::new(self.to, read_name(self.name, "name")?);
        event.from = (self.has_from != 0).then_some(self.from.into());
        // SAFETY: the game says that the count is that of the list.
        event.data =
            unsafe { read_list(self.parts, self.part_count, "parts", LurcherNamedValue::read) }?;
        Ok(event)
    }
}

impl LurcherNoise {
    fn read(&self) -> Result<Noise> {
        let mut noise = Noise::new(self.at, self.radius);
        noise.from = (self.has_from != 0).then_some(self.from.into());
        Ok(noise)
    }
}

impl LurcherPlatformState {
    fn read(&self) -> Result<PlatformState> {
        let mut state = PlatformState::new(self.at, self.velocity);
        state.departs_in = read_optional(self.departs_in);
        Ok(state)
    }
}

/// Turns a game's frames into the runtime's. It keeps the last one, since most of a body is the same in the next.
#[derive(Default)]
pub(crate) struct FrameReader {
    frame: Frame,
    /// What each of the frame's bodies was made from.
    builds: Vec<BodyBuild>,
    /// Each field that may be set on the frame's bodies, in the order in which the game listed them.
    fields: Vec<FieldPlace>,
}

#[derive(Clone, Copy)]
struct FieldPlace {
    body_index: usize,
    name: LurcherName,
}

impl FrameReader {
    pub fn read(&mut self, given: &LurcherFrame, limits: &Limits) -> Result<&Frame> {
        check_size::<LurcherFrame>(given.struct_size, "LurcherFrame")?;
        if given.body_count > limits.bodies {
            let [count, limit] = [given.body_count, limits.bodies].map(Limits::count_text);
            let message =
                format!("the frame was refused: its {count} bodies are past the limit of {limit}");
            return Err(Failure::new(LURCHER_REFUSED, message));
        }

        self.frame.dt = given.dt;
        self.frame.clear_news();
        // SAFETY: the game says that each count is that of its list.
        unsafe {
            self.read_bodies(list(given.bodies, given.body_count, "bodies")?)?;
            self.read_fields(list(given.fields, given.field_count, "fields")?)?;

            let frame = &mut self.frame;
            frame.events =
                read_list(given.events, given.event_count, "events", LurcherEvent::read)?;
            frame.noises =
                read_list(given.noises, given.noise_count, "noises", LurcherNoise::read)?;
            frame.platforms = read_list(
                given.platforms,
                given.platform_count,
                "platforms",
                LurcherPlatformState::read,
            )?;
            frame.projectiles = read_list(
                given.projectiles,
                given.projectile_count,
                "projectiles",
                LurcherProjectile::read,
            )?;
            for LurcherReport { action, has_failed } in
                list(given.reports, given.report_count, "reports")?
            {
                let status =
                    if *has_failed == 0 { ActionStatus::Done } else { ActionStatus::Failed };
                frame.report(ActionId::new(action.body, action.serial), status);
            }
        }
        Ok(&self.frame)
    }

    fn read_bodies(&mut self, given: &[LurcherBody]) -> Result {
        self.frame.bodies.truncate(given.len());
        self.builds.truncate(given.len());
        for (index, body) in given.iter().enumerate() {
            self.read_body(index, body).map_err(|failure| failure.in_item("bodies", index))?;
        }
        Ok(())
    }

    #[inline]
    fn read_body(&mut self, index: usize, given: &LurcherBody) -> Result {
        given.check_size()?;
        let build = given.build();
        match self.builds.get_mut(index) {
            Some(known) if *known == build => {
                given.copy_numbers_to(&mut self.frame.bodies[index])?
            }
            Some(known) => {
                self.frame.bodies[index] = given.read()?;
                *known = build;
            }
            None => {
                self.frame.bodies.push(given.read()?);
                self.builds.push(build);
            }
        }
        Ok(())
    }

    fn read_fields(&mut self, given: &[LurcherField]) -> Result {
        let bodies = &self.frame.bodies;
        let is_in_place = |(field, place): (&LurcherField, &FieldPlace)| {
            field.name == place.name
                && bodies.get(place.body_index).is_some_and(|body| body.id.0 == field.body)
        };
        if given.len() != self.fields.len() || !given.iter().zip(&self.fields).all(is_in_place) {
            self.place_fields(given)?;
        }

        for (index, (field, place)) in given.iter().zip(&self.fields).enumerate() {
            set_field(&mut self.frame.bodies[place.body_index], field)
                .map_err(|failure| failure.in_item("fields", index))?;
        }
        Ok(())
    }

    /// Takes the last frame's fields off its bodies, and finds the body of each of `given`.
    fn place_fields(&mut self, given: &[LurcherField]) -> Result {
        for place in self.fields.drain(..) {
            if let Some(body) = self.frame.bodies.get_mut(place.body_index) {
                body.retain_fields(|_, _| false);
            }
        }

        let indices: HashMap<u64, usize> =
            self.frame.bodies.iter().map(|body| body.id.0).zip(0..).collect();
        for (index, field) in given.iter().enumerate() {
            let Some(&body_index) = indices.get(&field.body) else {
                let message = format!("the body #{} is not in the frame", field.body);
                return Err(Failure::new(LURCHER_REFUSED, message).in_item("fields", index));
            };
            self.fields.push(FieldPlace { body_index, name: field.name });
        }
        Ok(())
    }
}

fn set_field(body: &mut Body, field: &LurcherField) -> Result {
    body.set_field(&read_name(field.name, "name")?, field.value.read()?);
    Ok(())
}
