//! Grants the ways that were asked for in a tick, as far as one tick's work goes.

use std::{cmp::Reverse, collections::BTreeMap};

use glam::{IVec2, Vec2};

use crate::{
    api::BodyId,
    mind::GridPath,
    nav::{ClearanceGrid, NavCache},
    space::Terrain,
};

/// No search begins once this much work has been done: about 2 ms.
const ALLOWANCE: usize = 25_000;
/// A flow field is made only where there are no more open cells than this.
const MAX_FIELD: usize = 100_000;
/// A mind keeps so many corners, and then asks again.
const MAX_CORNERS: usize = 32;

/// One enemy's need of a way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathRequest {
    pub(in crate::nav) size: Vec2,
    pub(in crate::nav) ends: [IVec2; 2],
    pub(in crate::nav) goal: Vec2,
    /// How often it has asked.
    pub(in crate::nav) waited: u32,
}

impl NavCache {
    /// Those who have waited longest come first. Those with one goal share a flow field, if that is
    /// less work than a search for each.
    pub fn grant(
        &mut self,
        terrain: &Terrain,
        mut wishes: Vec<(BodyId, PathRequest)>,
        mut give: impl FnMut(BodyId, GridPath),
    ) {
        wishes.sort_by_key(|(_, wish)| Reverse(wish.waited));
        let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), BTreeMap::new());
        for (id, wish) in wishes {
            let key = (
                ClearanceGrid::size_for(wish.size).to_array().map(f32::to_bits),
                wish.ends[1].to_array(),
            );
            let position = *positions.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), Vec::new);
            groups[position].push((id, wish));
        }
        let mut work = 0;
        for group in groups {
            let Some((Ok(clearance), search)) = self.clearance(terrain, group[0].1.size) else {
                continue;
            };
            let (cells, before, mut has_field) = (clearance.grid.open_count(), work, false);
            for (served, (id, PathRequest { ends, goal, .. })) in group.iter().enumerate() {
                if !has_field && work >= ALLOWANCE {
                    return;
                }
                if !has_field
                    && cells <= MAX_FIELD
                    && (work - before) * (group.len() - served) > cells * served
                {
                    search.flood(&clearance.grid, ends[1]);
                    (work, has_field) = (work + search.work, true);
                }
                if has_field {
                    search.descend(&clearance.grid, ends[0], MAX_CORNERS);
                } else {
                    _ = clearance.find(search, *ends);
                    // Beginning costs something too.
                    work += search.work + 8;
                }
                let path = &search.path[..search.path.len().min(MAX_CORNERS)];
                let (is_too_far, is_whole) =
                    (path.is_empty(), path.last().is_some_and(|(cell, _)| *cell == ends[1]));
                give(
                    *id,
                    GridPath {
                        goal: *goal,
                        corners: clearance.corners(terrain, path).into(),
                        is_whole,
                        is_too_far,
                        ..GridPath::default()
                    },
                );
            }
        }
    }
}
