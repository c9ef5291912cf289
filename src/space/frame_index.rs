//! The index of one frame's bodies, by id and by tag.
//!
//! It is updated once a tick, in up to three stages:
//! 1. Sort the bodies by id. This is skipped while the game sends the same ids in the same order.
//! 2. In one pass, check each body's numbers and list the bodies that have each tag.
//! 3. Build a tag's k-d tree, only when a script first makes a spatial query for that tag.

use std::sync::{Arc, Mutex, OnceLock};

use glam::Vec2;

use super::kd_tree::KdTree;
use crate::api::{Body, BodyId};

/// A body's rank by id in this frame. It does not depend on the order in which the game listed the
/// bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BodyIndex(pub u32);

impl BodyIndex {
    /// The index that a mind with no body has.
    pub const NONE: Self = Self(u32::MAX - 1);
}

/// Why a frame cannot be indexed.
#[derive(Debug, PartialEq)]
pub(crate) enum FrameError {
    /// Two bodies have this id.
    Duplicate(BodyId),
    /// This body has a NaN or an infinity in the field with this name.
    NotFinite(BodyId, &'static str),
}

/// The bodies that have one tag.
#[derive(Debug)]
pub(super) struct TagGroup {
    tag: Arc<str>,
    /// In the order of the frame.
    pub bodies: Vec<BodyIndex>,
    tree: OnceLock<KdTree<BodyIndex>>,
    /// The allocation of the previous tree, kept for the next one.
    spare_points: Mutex<Vec<(Vec2, BodyIndex)>>,
    /// The longest diagonal of any of the bodies, computed on first use.
    pub max_diagonal: OnceLock<f32>,
}

impl TagGroup {
    fn new(tag: Arc<str>) -> Self {
        Self {
            tag,
            bodies: Vec::new(),
            tree: OnceLock::new(),
            spare_points: Mutex::default(),
            max_diagonal: OnceLock::new(),
        }
    }

    fn clear(&mut self) {
        self.bodies.clear();
        self.max_diagonal.take();
        if let Some(tree) = self.tree.take() {
            self.spare_points = tree.into_points().into();
        }
    }

    /// Returns the k-d tree of the bodies, and builds it on the first call in a tick.
    #[inline]
    pub fn tree(&self, position_of: impl Fn(BodyIndex) -> Vec2) -> &KdTree<BodyIndex> {
        self.tree.get_or_init(|| {
            let spare = self.spare_points.lock().map(|mut spare| std::mem::take(&mut *spare));
            let mut points = spare.unwrap_or_default();
            points.clear();
            points.extend(self.bodies.iter().map(|index| (position_of(*index), *index)));
            // Sorted by id, so that neither the tree nor the work of a search depends on the order
            // of the frame.
            points.sort_unstable_by_key(|(_, index)| *index);
            KdTree::new(points)
        })
    }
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
    /// Whether some body has custom fields, a movement or a negative time scale, which the runtime must
    /// validate.
    pub needs_validation: bool,
    /// The result of `Scene::has_more_gaits_than`, computed on first use.
    pub(super) has_many_gaits: OnceLock<bool>,
}

impl FrameIndex {
    /// Updates the index for a new frame.
    pub fn update(&mut self, bodies: &[Body]) -> Result<(), FrameError> {
        if self.by_offset.len() != bodies.len() || !self.scan(bodies)? {
            self.sort_by_id(bodies)?;
            self.scan(bodies)?;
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
    fn scan(&mut self, bodies: &[Body]) -> Result<bool, FrameError> {
        self.tag_groups.retain(|group| !group.bodies.is_empty());
        for group in &mut self.tag_groups {
            group.clear();
        }
        self.needs_validation = false;
        self.has_many_gaits = OnceLock::new();

        // Neighbors in a frame usually share a tag, so the latest group is tried first.
        let mut latest = 0;
        for (body, index) in bodies.iter().zip(&self.by_offset) {
            if self.by_id[index.0 as usize].0 != body.id {
                return Ok(false);
            }
            if !body.is_finite() {
                let field = body.non_finite_field().unwrap_or_default();
                return Err(FrameError::NotFinite(body.id, field));
            }
            self.needs_validation |=
                body.time_scale < 0.0 || !body.fields().is_empty() || body.declares_movement();
            for tag in body.tags() {
                let group = self.tag_groups.get(latest);
                if group.is_none_or(|group| !tags_equal(group.tag.as_bytes(), tag.as_bytes())) {
                    latest = find_or_insert_group(&mut self.tag_groups, tag);
                }
                self.tag_groups[latest].bodies.push(*index);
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
