//! The index of one frame's bodies, by id and by tag.
//!
//! It is updated once a tick, in up to three stages:
//! 1. Sort the bodies by id. This is skipped while the game sends the same ids in the same order.
//! 2. In one pass, check each body's numbers and list the bodies that have each tag. Threads share this in a large frame.
//! 3. Build a tag's k-d tree or a grid of its bodies, only when a script first makes a query that needs it.

use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;

use super::{body_index::BodyIndex, tag_group::TagGroup};
use crate::{
    api::{Body, BodyId},
    prefetch::prefetch_later,
};

/// A thread is woken to scan a part of a frame only if the part has this many bodies.
const MIN_BODIES_PER_PART: usize = 8192;

/// How far ahead a scan asks for the bodies.
const BODIES_PREFETCHED: usize = 32;

/// Why a frame cannot be indexed.
#[derive(Debug, PartialEq)]
pub(crate) enum FrameError {
    /// Two bodies have this id.
    Duplicate(BodyId),
    /// This body has a NaN or an infinity in the field with this name.
    NotFinite(BodyId, &'static str),
}

/// The index of a frame. It is kept between ticks, to reuse the sort and the allocations.
#[derive(Debug, Default)]
pub(crate) struct FrameIndex {
    /// Each body's id and its offset in the frame's list, sorted by id. A [`BodyIndex`] points
    /// here.
    pub(super) by_id: Vec<(BodyId, u32)>,
    /// The index of the body at each offset in the frame's list.
    by_offset: Vec<BodyIndex>,
    /// Sorted by tag.
    tag_groups: Vec<TagGroup>,
    /// The scans of all but the first part of the frame, if other threads have scanned those.
    later_parts: Vec<PartScan>,
    /// Whether some body has custom fields, a movement or a negative time scale, which the runtime must
    /// validate.
    pub needs_validation: bool,
    /// The result of `Scene::has_more_gaits_than`, computed on first use.
    pub(super) has_many_gaits: OnceLock<bool>,
}

/// What another thread has found in a part of a frame.
#[derive(Debug, Default)]
#[repr(align(128))]
struct PartScan {
    tag_groups: Vec<TagGroup>,
    outcome: ScanOutcome,
}

#[derive(Debug, Default)]
enum ScanOutcome {
    /// The ids or their order have changed since the last sort.
    #[default]
    Unsorted,
    Refused(FrameError),
    Scanned {
        needs_validation: bool,
    },
}

impl FrameIndex {
    /// Updates the index for a new frame. Any `threads` help the calling one.
    pub fn update(
        &mut self,
        bodies: &[Body],
        threads: Option<&ThreadPool>,
    ) -> Result<(), FrameError> {
        if self.by_offset.len() != bodies.len() || !self.scan(bodies, threads)? {
            self.sort_by_id(bodies)?;
            self.scan(bodies, threads)?;
        }
        Ok(())
    }

    /// Returns whether the frame has a body with this id.
    pub fn contains(&self, id: BodyId) -> bool {
        self.by_id.binary_search_by_key(&id, |(id, _)| *id).is_ok()
    }

    fn sort_by_id(&mut self, bodies: &[Body]) -> Result<(), FrameError> {
        self.by_offset.clear();
        self.by_id.clear();
        self.by_id.extend(bodies.iter().map(|body| body.id).zip(0..));
        self.by_id.sort_unstable();
        if let Some(pair) = self.by_id.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(FrameError::Duplicate(pair[0].0));
        }

        self.by_offset.resize(bodies.len(), BodyIndex(0));
        for ((_, offset), rank) in self.by_id.iter().zip(0..) {
            self.by_offset[*offset as usize] = BodyIndex(rank);
        }
        Ok(())
    }

    /// Checks every body and groups the bodies by tag, in one pass. Returns `false` if the ids or
    /// their order have changed since the last sort.
    fn scan(&mut self, bodies: &[Body], threads: Option<&ThreadPool>) -> Result<bool, FrameError> {
        self.needs_validation = false;
        self.has_many_gaits = OnceLock::new();

        let thread_count = 1 + threads.map_or(0, ThreadPool::current_num_threads);
        let part_count = (bodies.len() / MIN_BODIES_PER_PART).clamp(1, thread_count);
        let part_length = bodies.len().div_ceil(part_count);
        self.later_parts.resize_with(part_count - 1, PartScan::default);

        let Self { by_id, by_offset, tag_groups, later_parts, .. } = self;
        let scan = |number: usize, groups: &mut Vec<TagGroup>| {
            let offsets = number * part_length..bodies.len().min((number + 1) * part_length);
            scan_part(&bodies[offsets.clone()], &by_offset[offsets], by_id, groups)
        };
        let first_outcome = match threads.filter(|_| part_count > 1) {
            None => scan(0, tag_groups),
            Some(threads) => threads.in_place_scope(|scope| {
                for (part, number) in later_parts.iter_mut().zip(1..) {
                    scope.spawn(move |_| part.outcome = scan(number, &mut part.tag_groups));
                }
                scan(0, tag_groups)
            }),
        };

        for group in later_parts
            .iter()
            .flat_map(|part| &part.tag_groups)
            .filter(|group| !group.bodies.is_empty())
        {
            let index = find_or_insert_group(tag_groups, &group.tag);
            tag_groups[index].bodies.extend(&group.bodies);
        }
        let later_outcomes = later_parts.iter_mut().map(|part| std::mem::take(&mut part.outcome));
        for outcome in [first_outcome].into_iter().chain(later_outcomes) {
            match outcome {
                ScanOutcome::Unsorted => return Ok(false),
                ScanOutcome::Refused(error) => return Err(error),
                ScanOutcome::Scanned { needs_validation } => {
                    self.needs_validation |= needs_validation
                }
            }
        }
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn tag_group(&self, tag: &[u8]) -> Option<&TagGroup> {
        const MAX_LINEAR_SEARCH: usize = 16;
        let groups = &self.tag_groups;
        if groups.len() <= MAX_LINEAR_SEARCH {
            return groups.iter().find(|group| tags_equal(group.tag.as_bytes(), tag));
        }
        let found = groups.binary_search_by(|group| group.tag.as_bytes().cmp(tag));
        found.ok().map(|index| &groups[index])
    }
}

/// Checks some bodies, which should have these `indexes` in `by_id`, and makes `groups` list them by tag.
fn scan_part(
    bodies: &[Body],
    indexes: &[BodyIndex],
    by_id: &[(BodyId, u32)],
    groups: &mut Vec<TagGroup>,
) -> ScanOutcome {
    groups.retain(|group| !group.bodies.is_empty());
    groups.iter_mut().for_each(TagGroup::clear);

    let mut needs_validation = false;
    // Neighbors in a frame usually share a tag, so the latest group is tried first.
    let mut latest = 0;
    for (body, index) in bodies.iter().zip(indexes) {
        prefetch_later(body, BODIES_PREFETCHED);
        if by_id[index.0 as usize].0 != body.id {
            return ScanOutcome::Unsorted;
        }
        if !body.is_finite() {
            let field = body.non_finite_field().unwrap_or_default();
            return ScanOutcome::Refused(FrameError::NotFinite(body.id, field));
        }
        needs_validation |=
            body.time_scale < 0.0 || !body.fields().is_empty() || body.declares_movement();
        for tag in body.tags() {
            let group = groups.get(latest);
            if group.is_none_or(|group| !tags_equal(group.tag.as_bytes(), tag.as_bytes())) {
                latest = find_or_insert_group(groups, tag);
            }
            groups[latest].bodies.push(*index);
        }
    }
    ScanOutcome::Scanned { needs_validation }
}

/// Compares two tags. A tag of the usual length is compared as two overlapping 4-byte words, which
/// saves a call to `memcmp`.
#[inline(always)]
fn tags_equal(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len()
        && match a.len() {
            4..=8 => {
                a.first_chunk::<4>() == b.first_chunk() && a.last_chunk::<4>() == b.last_chunk()
            }
            _ => a == b,
        }
}

/// Returns the index of the group for `tag`. A new group is inserted in sorted order.
fn find_or_insert_group(groups: &mut Vec<TagGroup>, tag: &Arc<str>) -> usize {
    groups.binary_search_by(|group| group.tag.cmp(tag)).unwrap_or_else(|index| {
        groups.insert(index, TagGroup::new(tag.clone()));
        index
    })
}
