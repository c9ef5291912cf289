//! A frame as its differences from the frame before.
//!
//! A listening game keeps half a minute of frames, and pays for that in every tick. Most of a body stays the same from
//! one tick to the next, so storing only the rest takes a seventh of the memory, and less time than a copy.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::api::{Body, BodyFields, BodyId, Frame};

// Each body starts with a byte of flags. The lowest four say which of the `moving_parts` follow.
/// The body is not at the same index as in the last frame, so its id follows.
const HAS_MOVED_IN_LIST: u8 = 1 << 4;
/// The body's fields are the next item of `fields`.
const HAS_NEW_FIELDS: u8 = 1 << 5;
/// The body is the next item of `whole_bodies`, and nothing follows.
const IS_WHOLE: u8 = 1 << 6;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct FrameDelta {
    /// Whether the frame can be read with no earlier one.
    stands_alone: bool,
    /// For each body in order, its flags and what they announce.
    #[serde(with = "serde_bytes")]
    changes: Vec<u8>,
    whole_bodies: Vec<Body>,
    fields: Vec<Option<Arc<BodyFields>>>,
    /// The frame without its bodies.
    pub rest: Frame,
}

impl FrameDelta {
    pub fn estimated_bytes(&self) -> usize {
        let fields = self.fields.iter().flatten().map(|fields| 64 + size_of_val(fields.as_slice()));
        self.changes.len()
            + self.whole_bodies.iter().map(Body::estimated_bytes).sum::<usize>()
            + fields.sum::<usize>()
            + self.rest.estimated_bytes()
    }

    /// Returns whether this frame is the same as the one before it, which is `previous`, and has no news.
    pub fn repeats(&self, previous: &Self) -> bool {
        !self.stands_alone
            && !self.rest.has_news()
            && self.rest == previous.rest
            && self.changes.len() == previous.changes.len()
            && self.changes.iter().chain(&previous.changes).all(|flags| *flags == 0)
    }
}

/// The parts of a body that change in most ticks.
fn moving_parts(body: &Body) -> [Vec2; 4] {
    [body.position, body.velocity, body.facing, body.stick]
}

fn moving_parts_mut(body: &mut Body) -> [&mut Vec2; 4] {
    [&mut body.position, &mut body.velocity, &mut body.facing, &mut body.stick]
}

fn to_bits(pair: Vec2) -> u64 {
    u64::from(pair.x.to_bits()) | u64::from(pair.y.to_bits()) << 32
}

fn from_bits(bits: u64) -> Vec2 {
    Vec2::new(f32::from_bits(bits as u32), f32::from_bits((bits >> 32) as u32))
}

/// The bodies as they were last written or read. The writer and the reader each keep one, and change it alike.
#[derive(Default)]
pub(super) struct KnownBodies {
    /// Each body that has been in a frame since the last one that stood alone.
    bodies: Vec<Body>,
    slots_by_id: FxHashMap<BodyId, usize>,
    /// For each index of the last frame, where that body is in `bodies`.
    slots: Vec<usize>,
    /// The writer's changes. They are kept so that the allocation is reused.
    buffer: Vec<u8>,
}

impl KnownBodies {
    /// Forgets every body, so that the next frame stands alone.
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.slots_by_id.clear();
        self.slots.clear();
    }

    /// Stores a whole body, and returns its slot.
    fn remember(&mut self, body: &Body) -> usize {
        let slot = *self.slots_by_id.entry(body.id).or_insert(self.bodies.len());
        match self.bodies.get_mut(slot) {
            Some(known) => known.clone_from(body),
            None => self.bodies.push(body.clone()),
        }
        slot
    }

    /// Notes the slot of the body at `index`. Bodies come in order, so the list has no holes.
    fn place(&mut self, index: usize, slot: usize) {
        match self.slots.get_mut(index) {
            Some(placed) => *placed = slot,
            None => self.slots.push(slot),
        }
    }

    /// Returns how `frame` differs from the frames before it.
    pub fn write(&mut self, frame: &Frame) -> FrameDelta {
        let mut delta = FrameDelta {
            stands_alone: self.bodies.is_empty(),
            changes: Vec::new(),
            whole_bodies: Vec::new(),
            fields: Vec::new(),
            rest: frame.without_bodies(),
        };
        self.buffer.clear();
        for (index, body) in frame.bodies.iter().enumerate() {
            let in_place = self.slots.get(index).filter(|slot| self.bodies[**slot].id == body.id);
            let has_moved_in_list = in_place.is_none();
            let known = in_place.or_else(|| self.slots_by_id.get(&body.id)).copied();
            let slot = match known.filter(|slot| self.bodies[*slot].has_same_build(body)) {
                Some(slot) => {
                    self.write_changes(slot, body, has_moved_in_list, &mut delta);
                    slot
                }
                None => {
                    self.buffer.push(IS_WHOLE);
                    delta.whole_bodies.push(body.clone());
                    self.remember(body)
                }
            };
            self.place(index, slot);
        }
        self.slots.truncate(frame.bodies.len());
        delta.changes = self.buffer.clone();
        delta.whole_bodies.shrink_to_fit();
        delta
    }

    #[inline]
    fn write_changes(
        &mut self,
        slot: usize,
        body: &Body,
        has_moved_in_list: bool,
        delta: &mut FrameDelta,
    ) {
        let known = &mut self.bodies[slot];
        let flags_at = self.buffer.len();
        let mut flags = 0;
        self.buffer.push(flags);
        if has_moved_in_list {
            flags |= HAS_MOVED_IN_LIST;
            self.buffer.extend_from_slice(&body.id.0.to_le_bytes());
        }
        for (bit, (old, new)) in
            moving_parts_mut(known).into_iter().zip(moving_parts(body)).enumerate()
        {
            if to_bits(*old) != to_bits(new) {
                flags |= 1 << bit;
                *old = new;
                self.buffer.extend_from_slice(&to_bits(new).to_le_bytes());
            }
        }
        if !known.has_same_fields(body) {
            flags |= HAS_NEW_FIELDS;
            known.fields.clone_from(&body.fields);
            delta.fields.push(body.fields.clone());
        }
        self.buffer[flags_at] = flags;
    }

    /// Returns the frame that `delta` describes, or `None` if it does not fit the frames before it.
    pub fn read(&mut self, delta: FrameDelta) -> Option<Frame> {
        let FrameDelta { stands_alone, changes, whole_bodies, fields, rest: mut frame } = delta;
        if stands_alone {
            self.clear();
        }
        let most_bodies = self.bodies.len() + whole_bodies.len();
        let mut changes = changes.as_slice();
        let mut whole_bodies = whole_bodies.iter();
        let mut fields = fields.into_iter();
        frame.bodies = Vec::with_capacity(self.slots.len().max(whole_bodies.len()));

        while let Some(&flags) = changes.split_off_first() {
            let index = frame.bodies.len();
            if index == most_bodies {
                return None;
            }
            let slot = if flags & IS_WHOLE != 0 {
                self.remember(whole_bodies.next()?)
            } else if flags & HAS_MOVED_IN_LIST != 0 {
                *self.slots_by_id.get(&BodyId(take_u64(&mut changes)?))?
            } else {
                *self.slots.get(index)?
            };
            self.place(index, slot);

            let body = &mut self.bodies[slot];
            for (bit, part) in moving_parts_mut(body).into_iter().enumerate() {
                if flags & 1 << bit != 0 {
                    *part = from_bits(take_u64(&mut changes)?);
                }
            }
            if flags & HAS_NEW_FIELDS != 0 {
                body.fields = fields.next()?;
            }
            frame.bodies.push(body.clone());
        }
        self.slots.truncate(frame.bodies.len());
        Some(frame)
    }
}

fn take_u64(bytes: &mut &[u8]) -> Option<u64> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(u64::from_le_bytes(*first))
}
