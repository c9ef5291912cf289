//! The frame and the level, as a primitive of any effect class may read them.

use glam::Vec2;
use smallvec::SmallVec;

use crate::{
    api::{Body, BodyId},
    mind::RecentNearest,
    space::{BodyIndex, NeighborGrid, Scene, TaggedBodies, Terrain},
};

/// A [`Scene`] without its access to the game, which only a [`GameContext`](super::GameContext) has.
/// Each query is the scene's function of the same name.
#[derive(Clone, Copy)]
pub(in crate::script) struct FrameView<'a> {
    pub(super) scene: Scene<'a>,
}

impl<'a> FrameView<'a> {
    #[inline(always)]
    pub fn new(scene: Scene<'a>) -> Self {
        Self { scene }
    }

    #[inline(always)]
    pub fn terrain(&self) -> &'a Terrain {
        self.scene.terrain
    }

    #[inline(always)]
    pub fn body(&self, index: BodyIndex) -> &'a Body {
        self.scene.body(index)
    }

    pub fn find(&self, id: BodyId) -> Option<BodyIndex> {
        self.scene.find(id)
    }

    #[inline(always)]
    pub fn tagged(&self, tag: &[u8]) -> &'a [BodyIndex] {
        self.scene.tagged(tag)
    }

    #[inline(always)]
    pub fn nearest(
        &self,
        of: BodyIndex,
        tag: TaggedBodies,
        recent: &RecentNearest,
    ) -> (Option<BodyIndex>, usize) {
        self.scene.nearest(of, tag, recent)
    }

    #[inline(always)]
    pub fn nearest_within(
        &self,
        tag: &[u8],
        from: Vec2,
        radius: f32,
        except: BodyIndex,
    ) -> (Option<BodyIndex>, usize) {
        self.scene.nearest_within(tag, from, radius, except)
    }

    #[inline(always)]
    pub fn nearby(&self, of: BodyIndex, tag: &[u8], radius: f32) -> Vec<BodyIndex> {
        self.scene.neighbors_by_distance(of, tag, radius)
    }

    #[inline(always)]
    pub fn around(&self, of: BodyIndex, tag: &[u8], radius: f32) -> SmallVec<[&'a Body; 32]> {
        self.scene.neighbors_unsorted(of, tag, radius)
    }

    #[inline(always)]
    pub fn neighbor_grid(&self, tag: TaggedBodies<'a>, radius: f32) -> Option<&'a NeighborGrid> {
        self.scene.neighbor_grid(tag, radius)
    }

    #[inline(always)]
    pub fn body_ahead(&self, of: BodyIndex, side: f32, tag: &[u8]) -> (Option<BodyIndex>, usize) {
        self.scene.body_ahead(of, side, tag)
    }
}
