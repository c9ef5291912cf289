//! The bodies of a frame that have one tag, with the indexes of them that the tick's queries have asked for.

use std::sync::{Arc, Mutex, OnceLock};

use glam::Vec2;

use super::{
    body_index::BodyIndex,
    kd_tree::KdTree,
    neighbor_grid::{GRID_SCALES, GridBody, NeighborGrid, scale_for},
};
use crate::api::Body;

/// A value that is built on its first use in a tick, in the allocations of the last tick's value.
#[derive(Debug)]
struct PerTick<T> {
    built: OnceLock<T>,
    spare: Mutex<Option<T>>,
}

impl<T> Default for PerTick<T> {
    fn default() -> Self {
        Self { built: OnceLock::new(), spare: Mutex::new(None) }
    }
}

impl<T> PerTick<T> {
    #[inline]
    fn get_or_build(&self, build: impl FnOnce(Option<T>) -> T) -> &T {
        self.built.get_or_init(|| build(self.spare.lock().ok().and_then(|mut spare| spare.take())))
    }

    fn clear(&mut self) {
        if let Some(built) = self.built.take() {
            self.spare = Some(built).into();
        }
    }
}

/// What the grids of a tag are made of, and a grid for each scale.
#[derive(Debug, Default)]
struct NeighborGrids {
    bodies: PerTick<Vec<GridBody>>,
    by_scale: [PerTick<NeighborGrid>; GRID_SCALES],
}

#[derive(Debug)]
pub(super) struct TagGroup {
    pub tag: Arc<str>,
    /// In the order of the frame.
    pub bodies: Vec<BodyIndex>,
    tree: PerTick<KdTree<BodyIndex>>,
    /// Boxed, since few tags have any.
    grids: OnceLock<Box<NeighborGrids>>,
    /// The longest diagonal of any of the bodies, computed on first use.
    pub max_diagonal: OnceLock<f32>,
}

impl TagGroup {
    pub fn new(tag: Arc<str>) -> Self {
        Self {
            tag,
            bodies: Vec::new(),
            tree: PerTick::default(),
            grids: OnceLock::new(),
            max_diagonal: OnceLock::new(),
        }
    }

    pub fn clear(&mut self) {
        self.bodies.clear();
        self.max_diagonal.take();
        self.tree.clear();
        if let Some(grids) = self.grids.get_mut() {
            grids.bodies.clear();
            grids.by_scale.iter_mut().for_each(PerTick::clear);
        }
    }

    /// Returns the k-d tree of the bodies.
    #[inline]
    pub fn tree(&self, position_of: impl Fn(BodyIndex) -> Vec2) -> &KdTree<BodyIndex> {
        self.tree.get_or_build(|spare| {
            let mut points = spare.map(KdTree::into_points).unwrap_or_default();
            points.clear();
            points.extend(self.bodies.iter().map(|index| (position_of(*index), *index)));
            // Sorted by id, so that neither the tree nor the work of a search depends on the order
            // of the frame.
            points.sort_unstable_by_key(|(_, index)| *index);
            KdTree::new(points)
        })
    }

    /// Returns a grid of the bodies that suits a search of `radius` meters.
    #[inline]
    pub fn grid<'a>(&self, radius: f32, body_at: impl Fn(BodyIndex) -> &'a Body) -> &NeighborGrid {
        let grids = self.grids.get_or_init(Box::default);
        let list_bodies = |spare: Option<Vec<GridBody>>| {
            let mut bodies = spare.unwrap_or_default();
            bodies.clear();
            bodies.extend(self.bodies.iter().map(|&index| {
                let Body { position, velocity, .. } = *body_at(index);
                GridBody { index, position, velocity }
            }));
            bodies.sort_unstable_by_key(|body| body.index);
            bodies
        };

        let scale = scale_for(radius);
        grids.by_scale[scale].get_or_build(|spare| {
            let mut grid = spare.unwrap_or_default();
            grid.fill(grids.bodies.get_or_build(list_bodies), scale);
            grid
        })
    }
}
