//! One frame, indexed by id, tag and place.

use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use glam::Vec2;

use super::{Terrain, neighbors::Neighbors};
use crate::{
    api::{Body, BodyId, GameQueries},
    mind::RecentNearest,
};

/// A body's rank by id in this frame. It does not depend on the order that the game listed them in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BodyIndex(pub u32);

impl BodyIndex {
    /// That of a mind with no body.
    pub const NONE: Self = Self(u32::MAX - 1);
}

/// What a mind with no body sees as `me`.
static GHOST: LazyLock<Body> =
    LazyLock::new(|| Body::new(u64::MAX, Vec2::ZERO).with_name("no body"));

/// Why a frame cannot be indexed.
#[derive(Debug, PartialEq)]
pub(crate) enum FrameError {
    Duplicate(BodyId),
    NotFinite(BodyId, &'static str),
}

/// The bodies that have one tag. The tree is built when a script first asks.
#[derive(Debug)]
struct Tagged {
    tag: Arc<str>,
    members: Vec<BodyIndex>,
    tree: OnceLock<Neighbors<BodyIndex>>,
    /// The room that the last tree took, for the next.
    spare: Mutex<Vec<(Vec2, BodyIndex)>>,
    /// The longest diagonal of any of them.
    largest: OnceLock<f32>,
}

/// The index of a frame, kept between ticks to spare the sort while the same bodies come.
#[derive(Debug, Default)]
pub(crate) struct FrameIndex {
    /// Each id with its position in the frame, in order of id.
    by_id: Vec<(BodyId, u32)>,
    /// The handle of the body at each position in the frame.
    handles: Vec<BodyIndex>,
    /// In order of tag.
    tagged: Vec<Tagged>,
    /// Whether a body has fields or a negative time scale, which need a closer look.
    pub has_extras: bool,
    is_varied: OnceLock<bool>,
}

impl FrameIndex {
    pub fn index(&mut self, bodies: &[Body]) -> Result<(), FrameError> {
        if self.handles.len() != bodies.len() || !self.gather(bodies)? {
            self.sort(bodies)?;
            self.gather(bodies)?;
        }
        Ok(())
    }

    /// All that needs a look at each body, in one pass. Gives false if they are not the bodies that were sorted.
    fn gather(&mut self, bodies: &[Body]) -> Result<bool, FrameError> {
        self.tagged.retain(|tagged| !tagged.members.is_empty());
        for tagged in &mut self.tagged {
            tagged.members.clear();
            tagged.largest.take();
            if let Some(tree) = tagged.tree.take() {
                tagged.spare = tree.into_points().into();
            }
        }
        (self.has_extras, self.is_varied) = Default::default();
        let mut last = 0;
        for (body, handle) in bodies.iter().zip(&self.handles) {
            if self.by_id[handle.0 as usize].0 != body.id {
                return Ok(false);
            } else if !body.is_finite() {
                return Err(FrameError::NotFinite(
                    body.id,
                    body.non_finite_field().unwrap_or_default(),
                ));
            }
            self.has_extras |= body.time_scale < 0.0 || !body.fields().is_empty();
            for tag in body.tags() {
                if self
                    .tagged
                    .get(last)
                    .is_none_or(|tagged| !is_same(tagged.tag.as_bytes(), tag.as_bytes()))
                {
                    last = find_or_add(&mut self.tagged, tag);
                }
                self.tagged[last].members.push(*handle);
            }
        }
        Ok(true)
    }

    /// `bodies` are those that it last indexed.
    pub fn scene<'a>(
        &'a self,
        bodies: &'a [Body],
        terrain: &'a Terrain,
        game: &'a &'a dyn GameQueries,
    ) -> Scene<'a> {
        Scene { terrain, game, bodies, frame_index: self }
    }

    fn sort(&mut self, bodies: &[Body]) -> Result<(), FrameError> {
        self.handles.clear();
        self.by_id.clear();
        self.by_id.extend(bodies.iter().map(|body| body.id).zip(0..));
        self.by_id.sort_unstable();
        if let Some(pair) = self.by_id.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(FrameError::Duplicate(pair[0].0));
        }
        self.handles.resize(bodies.len(), BodyIndex(0));
        for ((_, position), rank) in self.by_id.iter().zip(0..) {
            self.handles[*position as usize] = BodyIndex(rank);
        }
        Ok(())
    }
}

/// A usual tag is compared in two overlapping words, with no call.
#[inline(always)]
fn is_same(one: &[u8], other: &[u8]) -> bool {
    one.len() == other.len()
        && match one.len() {
            4..=8 => {
                one.first_chunk::<4>() == other.first_chunk()
                    && one.last_chunk::<4>() == other.last_chunk()
            }
            _ => one == other,
        }
}

fn find_or_add(all: &mut Vec<Tagged>, tag: &Arc<str>) -> usize {
    all.binary_search_by(|tagged| tagged.tag.cmp(tag)).unwrap_or_else(|index| {
        all.insert(
            index,
            Tagged {
                tag: tag.clone(),
                members: Vec::new(),
                tree: OnceLock::new(),
                spare: Mutex::default(),
                largest: OnceLock::new(),
            },
        );
        index
    })
}

/// The frozen frame that every script of one tick reads.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub terrain: &'a Terrain,
    pub game: &'a &'a dyn GameQueries,
    bodies: &'a [Body],
    frame_index: &'a FrameIndex,
}

impl<'a> Scene<'a> {
    #[inline(always)]
    pub fn body(&self, handle: BodyIndex) -> &'a Body {
        match self.frame_index.by_id.get(handle.0 as usize) {
            Some((_, position)) => &self.bodies[*position as usize],
            None => &GHOST,
        }
    }

    /// Where a line first meets a wall of the level's, or anything of the game's.
    pub fn ray(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let wall = self.terrain.ray(from, to);
        self.game.ray(from, wall.unwrap_or(to)).or(wall)
    }

    /// The bodies with `tag` within `radius` of `of`, itself aside, in an order that depends on the
    /// bodies alone.
    #[inline]
    pub fn around(
        &self,
        of: BodyIndex,
        tag: &[u8],
        radius: f32,
    ) -> smallvec::SmallVec<[&'a Body; 32]> {
        let mut found = smallvec::SmallVec::new();
        self.search(tag, self.body(of).position, radius * radius, |other, _| {
            if other != of {
                found.push(self.body(other));
            }
            radius * radius
        });
        found
    }

    pub fn find(&self, id: BodyId) -> Option<BodyIndex> {
        let rank = self.frame_index.by_id.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        Some(BodyIndex(rank as u32))
    }

    /// Every body's id and handle, in order of id.
    pub fn ids(&self) -> impl Iterator<Item = (BodyId, BodyIndex)> + 'a {
        self.frame_index.by_id.iter().zip(0..).map(|((id, _), rank)| (*id, BodyIndex(rank)))
    }

    /// The first body whose id is not below `id`.
    pub fn first_from(&self, id: BodyId) -> BodyIndex {
        BodyIndex(self.frame_index.by_id.partition_point(|(own, _)| *own < id) as u32)
    }

    /// As [`find`](Self::find), for ids that come in rising order. It moves `cursor` past the lower ones.
    #[inline(always)]
    pub fn find_next(&self, cursor: &mut BodyIndex, id: BodyId) -> Option<BodyIndex> {
        loop {
            let (own, _) =
                self.frame_index.by_id.get(cursor.0 as usize).filter(|(own, _)| *own <= id)?;
            cursor.0 += 1;
            if *own == id {
                return Some(BodyIndex(cursor.0 - 1));
            }
        }
    }

    /// Whether the bodies have more than `most` mixes of size, speed and jump. Every caller gives the same `most`.
    pub fn has_more_gaits_than(&self, most: usize) -> bool {
        *self.frame_index.is_varied.get_or_init(|| {
            let mut seen = Vec::new();
            self.bodies.iter().any(|body| {
                let gait = (body.size, body.speed, body.jump, body.takes_boosts);
                if !seen.contains(&gait) {
                    seen.push(gait);
                }
                seen.len() > most
            })
        })
    }

    #[inline(always)]
    fn group(&self, tag: &[u8]) -> Option<&'a Tagged> {
        const FEW: usize = 16;
        let all = &self.frame_index.tagged;
        if all.len() <= FEW {
            return all.iter().find(|tagged| is_same(tagged.tag.as_bytes(), tag));
        }
        all.binary_search_by(|tagged| tagged.tag.as_bytes().cmp(tag)).ok().map(|index| &all[index])
    }

    /// The bodies with `tag`, in the frame's order.
    pub fn tagged(&self, tag: &[u8]) -> &'a [BodyIndex] {
        self.group(tag).map_or(&[], |group| &group.members)
    }

    pub fn largest(&self, tag: &[u8]) -> f32 {
        let sizes = self.tagged(tag).iter().map(|member| self.body(*member).size.length());
        self.group(tag)
            .map_or(0.0, |group| *group.largest.get_or_init(|| sizes.fold(0.0, f32::max)))
    }

    pub fn count_within(&self, tag: &[u8], from: Vec2, radius: f32) -> usize {
        let mut count = 0;
        self.search(tag, from, radius * radius, |_, _| {
            count += 1;
            radius * radius
        });
        count
    }

    /// The body with `tag` that is nearest to `from` and within `radius` of it, `except` aside. Also
    /// gives how many were in the running.
    pub fn nearest_within(
        &self,
        tag: &[u8],
        from: Vec2,
        radius: f32,
        except: BodyIndex,
    ) -> (Option<BodyIndex>, usize) {
        let (mut best, mut reach, mut candidates) = (None, radius * radius, 0);
        self.search(tag, from, reach, |other, distance| {
            candidates += 1;
            if other != except && best.is_none_or(|best| distance < reach || other < best) {
                (best, reach) = (Some(other), distance);
            }
            reach
        });
        (best, candidates)
    }

    #[inline]
    fn search(&self, tag: &[u8], from: Vec2, reach: f32, visit: impl FnMut(BodyIndex, f32) -> f32) {
        if let Some(Tagged { members, tree, spare, .. }) = self.group(tag) {
            let place = |member: &BodyIndex| (self.body(*member).position, *member);
            let build = || {
                // By id, so that the tree and the work of a search owe nothing to the frame's order.
                let mut points =
                    spare.lock().map(|mut spare| std::mem::take(&mut *spare)).unwrap_or_default();
                points.clear();
                points.extend(members.iter().map(place));
                points.sort_unstable_by_key(|(_, handle)| *handle);
                Neighbors::new(points)
            };
            tree.get_or_init(build).search(from, reach, visit);
        }
    }

    /// The body with `tag` that is nearest to `of`, itself aside. Among equals an incumbent wins,
    /// then the first by name, then by id. Also gives how many were in the running.
    #[inline(always)]
    pub fn nearest(
        &self,
        of: BodyIndex,
        tag: &[u8],
        incumbents: &RecentNearest,
    ) -> (Option<BodyIndex>, usize) {
        match self.group(tag).map(|group| &group.members[..]) {
            Some(&[only]) => ((only != of).then_some(only), 1),
            _ => self.nearest_of_many(of, tag, incumbents),
        }
    }

    #[inline(never)]
    fn nearest_of_many(
        self,
        of: BodyIndex,
        tag: &[u8],
        incumbents: &RecentNearest,
    ) -> (Option<BodyIndex>, usize) {
        let rank = |handle: BodyIndex| {
            let body = self.body(handle);
            (incumbents.rank(body.id), body.name(), handle)
        };
        let (mut best, mut reach, mut candidates) = (None, f32::INFINITY, 0);
        self.search(tag, self.body(of).position, reach, |other, distance| {
            candidates += 1;
            if other != of && best.is_none_or(|best| distance < reach || rank(other) < rank(best)) {
                (best, reach) = (Some(other), distance);
            }
            reach
        });
        (best, candidates)
    }

    /// The bodies with `tag` within `radius` of `of`, itself aside: nearest first, then by id.
    pub fn nearby(&self, of: BodyIndex, tag: &[u8], radius: f32) -> Vec<BodyIndex> {
        let mut found = Vec::new();
        self.search(tag, self.body(of).position, radius * radius, |other, distance| {
            if other != of {
                found.push((distance, other));
            }
            radius * radius
        });
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.into_iter().map(|(_, handle)| handle).collect()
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
            places in prop::collection::vec((-9..9_i32, -9..9_i32), 1..150),
            radius in 0..12_i32,
        ) {
            let mut frame = Frame::new(1.0);
            for (id, (x, y)) in places.iter().enumerate().rev() {
                frame.bodies.push(Body::new(id as u64, (*x as f32, *y as f32)).with_tag("a"));
            }
            let mut frame_index = FrameIndex::default();
            let terrain = Terrain::default();
            let game: &dyn GameQueries = &NoGame;
            frame_index.index(&frame.bodies).unwrap();
            let scene = frame_index.scene(&frame.bodies, &terrain, &game);
            for (me, (x, y)) in places.iter().enumerate() {
                let mut others: Vec<_> = (places.iter().zip(0..))
                    .map(|((a, b), id)| ((a - x).pow(2) + (b - y).pow(2), BodyIndex(id)))
                    .filter(|(_, other)| other.0 as usize != me)
                    .collect();
                others.sort();
                let me = BodyIndex(me as u32);
                prop_assert_eq!(scene.nearest(me, b"a", &RecentNearest::default()).0, others.first().map(|o| o.1));
                let near: Vec<_> = others.iter().filter(|o| o.0 <= radius * radius).map(|o| o.1).collect();
                prop_assert_eq!(scene.nearby(me, b"a", radius as f32), near);
            }
        }
    }
}
