//! The read-only view of the world that scripts query during one tick: bodies by id, by tag and by
//! distance, and rays.
//!
//! Some queries also return how many bodies they examined. A script is charged steps for those.

use std::sync::LazyLock;

use glam::Vec2;
use smallvec::SmallVec;

use super::{BodyIndex, FrameIndex, NeighborGrid, Terrain, tag_group::TagGroup};
use crate::{
    api::{Body, BodyId, GameQueries},
    mind::RecentNearest,
};

/// What a mind with no body sees as `me`.
static PLACEHOLDER_BODY: LazyLock<Body> =
    LazyLock::new(|| Body::new(u64::MAX, Vec2::ZERO).with_name("no body"));

/// The frame, the terrain and the game's callbacks, as every script of one tick sees them.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub terrain: &'a Terrain,
    pub game: &'a &'a dyn GameQueries,
    bodies: &'a [Body],
    frame_index: &'a FrameIndex,
}

/// The bodies of the frame that have one tag, which have been looked up.
#[derive(Clone, Copy)]
pub(crate) struct TaggedBodies<'a>(Option<&'a TagGroup>);

impl FrameIndex {
    /// Returns the scene for `bodies`, which must be the bodies that were last indexed.
    pub fn scene<'a>(
        &'a self,
        bodies: &'a [Body],
        terrain: &'a Terrain,
        game: &'a &'a dyn GameQueries,
    ) -> Scene<'a> {
        Scene { terrain, game, bodies, frame_index: self }
    }
}

impl<'a> Scene<'a> {
    /// Returns the same scene with another game.
    pub fn with_game(self, game: &'a &'a dyn GameQueries) -> Self {
        Self { game, ..self }
    }

    /// Returns the body at `index`, or a placeholder for [`BodyIndex::NONE`].
    #[inline(always)]
    pub fn body(&self, index: BodyIndex) -> &'a Body {
        match self.frame_index.by_id.get(index.0 as usize) {
            Some((_, offset)) => &self.bodies[*offset as usize],
            None => &PLACEHOLDER_BODY,
        }
    }

    /// Returns the first point at which a line meets a solid of the level or an obstacle that the
    /// game reports.
    pub fn ray(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let level_hit = self.terrain.ray(from, to);
        self.game.ray(from, level_hit.unwrap_or(to)).or(level_hit)
    }

    /// Returns the index of the body with this id, if that body is in the frame.
    pub fn find(&self, id: BodyId) -> Option<BodyIndex> {
        let rank = self.frame_index.by_id.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        Some(BodyIndex(rank as u32))
    }

    /// Returns every body's id and index, in order of id.
    pub fn ids(&self) -> impl Iterator<Item = (BodyId, BodyIndex)> + 'a {
        self.frame_index.by_id.iter().zip(0..).map(|((id, _), rank)| (*id, BodyIndex(rank)))
    }

    /// Returns a cursor for [`find_next`](Self::find_next), at the first body whose id is at least
    /// `id`.
    pub fn cursor_at(&self, id: BodyId) -> BodyIndex {
        BodyIndex(self.frame_index.by_id.partition_point(|(other, _)| *other < id) as u32)
    }

    /// Does what [`find`](Self::find) does without a binary search, for ids that come in ascending
    /// order. It moves `cursor` past every id up to `id`.
    #[inline(always)]
    pub fn find_next(&self, cursor: &mut BodyIndex, id: BodyId) -> Option<BodyIndex> {
        loop {
            let (next_id, _) = self.frame_index.by_id.get(cursor.0 as usize)?;
            if *next_id > id {
                return None;
            }
            cursor.0 += 1;
            if *next_id == id {
                return Some(BodyIndex(cursor.0 - 1));
            }
        }
    }

    /// Returns whether the bodies have more than `limit` different gaits, once those are `rounded`. The result
    /// is cached for the tick, so every caller must pass the same arguments.
    pub fn has_more_gaits_than<Gait: Copy + PartialEq>(
        &self,
        limit: usize,
        gait_of: impl Fn(&Body) -> Gait,
        rounded: impl Fn(Gait) -> Gait,
    ) -> bool {
        *self.frame_index.has_many_gaits.get_or_init(|| {
            let mut gaits = Vec::new();
            let mut last = None;
            for gait in self.bodies.iter().map(gait_of) {
                // Neighbors in a frame are usually alike, and rounding is slow.
                if last.replace(gait) == Some(gait) {
                    continue;
                }
                let gait = rounded(gait);
                if !gaits.contains(&gait) {
                    gaits.push(gait);
                }
                if gaits.len() > limit {
                    return true;
                }
            }
            false
        })
    }

    /// Returns the bodies with `tag`, in the order of the frame.
    pub fn tagged(&self, tag: &[u8]) -> &'a [BodyIndex] {
        self.frame_index.tag_group(tag).map_or(&[], |group| &group.bodies)
    }

    #[inline]
    pub fn tagged_bodies(&self, tag: &[u8]) -> TaggedBodies<'a> {
        TaggedBodies(self.frame_index.tag_group(tag))
    }

    /// Returns the longest diagonal of any body with `tag`, or 0 if there is no such body.
    pub fn max_diagonal(&self, tag: &[u8]) -> f32 {
        let Some(group) = self.frame_index.tag_group(tag) else { return 0.0 };
        *group.max_diagonal.get_or_init(|| {
            group.bodies.iter().map(|index| self.body(*index).size.length()).fold(0.0, f32::max)
        })
    }

    /// Searches the k-d tree of the bodies with `tag`. `visit` gets each body in range with its
    /// squared distance, and returns the squared radius for the rest of the search.
    #[inline]
    fn search(
        &self,
        tag: &[u8],
        center: Vec2,
        radius_squared: f32,
        visit: impl FnMut(BodyIndex, f32) -> f32,
    ) {
        if let Some(group) = self.frame_index.tag_group(tag) {
            group.tree(|index| self.body(index).position).search(center, radius_squared, visit);
        }
    }

    /// Returns the bodies with `tag` in a grid that suits a search of `radius` meters, unless there are none.
    #[inline]
    pub fn neighbor_grid(&self, tag: TaggedBodies<'a>, radius: f32) -> Option<&'a NeighborGrid> {
        Some(tag.0?.grid(radius, |index| self.body(index)))
    }

    /// Returns the number of bodies with `tag` within `radius` of `center`.
    pub fn count_within(&self, tag: &[u8], center: Vec2, radius: f32) -> usize {
        let mut count = 0;
        self.search(tag, center, radius * radius, |_, _| {
            count += 1;
            radius * radius
        });
        count
    }

    /// Returns the other bodies with `tag` within `radius` of `me`. They are not sorted, but their
    /// order does not depend on the order of the frame.
    #[inline]
    pub fn neighbors_unsorted(
        &self,
        me: BodyIndex,
        tag: &[u8],
        radius: f32,
    ) -> SmallVec<[&'a Body; 32]> {
        let mut found = SmallVec::new();
        self.search(tag, self.body(me).position, radius * radius, |other, _| {
            if other != me {
                found.push(self.body(other));
            }
            radius * radius
        });
        found
    }

    /// Returns the other bodies with `tag` within `radius` of `me`, sorted by distance and then by
    /// id.
    pub fn neighbors_by_distance(&self, me: BodyIndex, tag: &[u8], radius: f32) -> Vec<BodyIndex> {
        let mut found = Vec::new();
        self.search(tag, self.body(me).position, radius * radius, |other, distance_squared| {
            if other != me {
                found.push((distance_squared, other));
            }
            radius * radius
        });
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.into_iter().map(|(_, index)| index).collect()
    }

    /// Returns the body with `tag`, other than `except`, that is nearest to `center` and within
    /// `radius` of it. A tie goes to the lowest id. Also returns the number of bodies examined.
    pub fn nearest_within(
        &self,
        tag: &[u8],
        center: Vec2,
        radius: f32,
        except: BodyIndex,
    ) -> (Option<BodyIndex>, usize) {
        let mut best = None;
        let mut radius_squared = radius * radius;
        let mut examined = 0;
        self.search(tag, center, radius_squared, |other, distance_squared| {
            examined += 1;
            if other != except
                && best.is_none_or(|best| distance_squared < radius_squared || other < best)
            {
                best = Some(other);
                radius_squared = distance_squared;
            }
            radius_squared
        });
        (best, examined)
    }

    /// Returns the other body with `tag` that is nearest to `me`, and the number of bodies
    /// examined.
    ///
    /// A tie goes to a body in `recent`, then to the first by name, and then to the lowest id.
    #[inline(always)]
    pub fn nearest(
        &self,
        me: BodyIndex,
        tag: TaggedBodies,
        recent: &RecentNearest,
    ) -> (Option<BodyIndex>, usize) {
        let Some(group) = tag.0 else { return (None, 0) };
        match group.bodies[..] {
            // The usual case is a single player, which needs no tree.
            [only] => ((only != me).then_some(only), 1),
            _ => self.nearest_of_many(me, group, recent),
        }
    }

    #[inline(never)]
    fn nearest_of_many(
        self,
        me: BodyIndex,
        group: &TagGroup,
        recent: &RecentNearest,
    ) -> (Option<BodyIndex>, usize) {
        let rank = |index: BodyIndex| {
            let body = self.body(index);
            (recent.rank(body.id), body.name(), index)
        };
        let mut best = None;
        let mut radius_squared = f32::INFINITY;
        let mut examined = 0;
        let tree = group.tree(|index| self.body(index).position);
        tree.search(self.body(me).position, radius_squared, |other, distance_squared| {
            examined += 1;
            if other != me
                && best.is_none_or(|best| {
                    distance_squared < radius_squared || rank(other) < rank(best)
                })
            {
                best = Some(other);
                radius_squared = distance_squared;
            }
            radius_squared
        });
        (best, examined)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::Frame;

    struct NoGame;

    impl GameQueries for NoGame {
        fn call(
            &self,
            call: crate::Call,
            _: &crate::api::FunctionDef,
        ) -> Result<crate::Value, String> {
            Ok(call.default)
        }
        fn ray(&self, _: Vec2, _: Vec2) -> Option<Vec2> {
            None
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn queries_agree_with_looking_at_every_body(
            positions in prop::collection::vec((-9..9_i32, -9..9_i32), 1..150),
            radius in 0..12_i32,
        ) {
            let mut frame = Frame::new(1.0);
            for (id, (x, y)) in positions.iter().enumerate().rev() {
                frame.bodies.push(Body::new(id as u64, (*x as f32, *y as f32)).with_tag("a"));
            }
            let mut frame_index = FrameIndex::default();
            let terrain = Terrain::default();
            let game: &dyn GameQueries = &NoGame;
            frame_index.update(&frame.bodies, None).unwrap();
            let scene = frame_index.scene(&frame.bodies, &terrain, &game);
            for (me, (x, y)) in positions.iter().enumerate() {
                let mut others: Vec<_> = (positions.iter().zip(0..))
                    .map(|((a, b), id)| ((a - x).pow(2) + (b - y).pow(2), BodyIndex(id)))
                    .filter(|(_, other)| other.0 as usize != me)
                    .collect();
                others.sort();
                let me = BodyIndex(me as u32);
                prop_assert_eq!(scene.nearest(me, scene.tagged_bodies(b"a"), &RecentNearest::default()).0, others.first().map(|o| o.1));
                let in_radius: Vec<_> = others.iter().filter(|o| o.0 <= radius * radius).map(|o| o.1).collect();
                prop_assert_eq!(scene.neighbors_by_distance(me, b"a", radius as f32), in_radius);
            }
        }
    }
}
