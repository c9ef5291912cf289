//! The bodies that followers avoid, indexed by place. The runtime fills this in before each tick.

use glam::Vec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    api::{Body, BodyId},
    math::Squared,
    mind::{Follower, RightOfWay},
    prefetch::prefetch,
    space::{KdTree, PointGrid},
};

/// A follower heeds only this many bodies, which is as many as can touch it if all are of one size.
const MAX_NEIGHBORS: usize = 6;
/// A follower that has this many bodies within its own width looks no further.
const HEMMED_IN: usize = 4;
/// A body is a giant if its radius is more than this many times the mean. Giants have an index of
/// their own, so that they do not widen every search.
const GIANT_RATIO: f32 = 2.0;
/// The side of a cell of the index, as a multiple of the mean radius.
const CELL_RADII: f32 = 3.0;
/// The share of the ground that a settled crowd covers.
const PACKED_SHARE: f32 = 0.6;

/// Returns the radius of the ball that stands for a body among other bodies.
pub(super) fn radius_of(body: &Body) -> f32 {
    body.size.max_element().max(0.0) / 2.0
}

/// What the others see of a follower. The fields are those of [`Follower`].
pub(super) struct SeenFollower {
    pub goal: Vec2,
    pub quarry: Option<BodyId>,
    pub meters_left: f32,
    pub heading: Vec2,
    pub wish: Vec2,
    pub right_of_way: RightOfWay,
    pub gives_way_to: Option<BodyId>,
    pub is_crowded: bool,
    pub has_arrived: bool,
    pub waited_seconds: f32,
}

impl SeenFollower {
    #[inline]
    fn new(follower: &Follower) -> Self {
        let Follower {
            goal,
            quarry,
            meters_left,
            heading,
            wish,
            right_of_way,
            gives_way_to,
            is_crowded,
            has_arrived,
            waited_seconds,
            ..
        } = *follower;
        Self {
            goal,
            quarry,
            meters_left,
            heading,
            wish,
            right_of_way,
            gives_way_to,
            is_crowded,
            has_arrived,
            waited_seconds,
        }
    }
}

/// One body of the crowd. It fills two cache lines.
#[repr(align(128))]
pub(super) struct Member {
    pub id: BodyId,
    pub center: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    pub speed: f32,
    /// It is `None` for an enemy that is not following a route, and so will not make way.
    pub follower: Option<SeenFollower>,
}

/// A member that is near a follower.
#[derive(Clone, Copy)]
pub(super) struct Neighbor<'a> {
    pub member: &'a Member,
    /// The meters between the edges of the two bodies. It is negative if they overlap.
    pub gap: f32,
}

pub(super) type Neighbors<'a> = SmallVec<[Neighbor<'a>; MAX_NEIGHBORS]>;

/// The nearest bodies that a search has found so far, in order. Each is its distance in the high half
/// of a number and its index in the low half, so that they can be sorted with no branch.
struct Nearest([u64; MAX_NEIGHBORS]);

impl Nearest {
    const EMPTY: Self = Self([u64::MAX; MAX_NEIGHBORS]);

    /// `distance` must not be negative, since only then do the bits of a float order as it does.
    #[inline]
    fn offer(&mut self, distance: f32, index: u32) {
        let mut key = u64::from(distance.to_bits()) << 32 | u64::from(index);
        for kept in &mut self.0 {
            (*kept, key) = (key.min(*kept), key.max(*kept));
        }
    }
}

/// All that a search needs of a member besides its center, so that it need not fetch the member.
#[derive(Clone, Copy, Default)]
struct Candidate {
    /// The member's index.
    index: u32,
    radius: f32,
}

#[derive(Default)]
pub(crate) struct Crowd {
    members: Vec<Member>,
    /// Whether followers can find the members.
    is_indexed: bool,
    /// Each body that is no giant, with its center.
    places: Vec<(Vec2, Candidate)>,
    grid: PointGrid<Candidate>,
    largest_radius: f32,
    /// The same for the giants, with the largest radius among them, if there are any.
    giants: Option<(KdTree<u32>, f32)>,
    /// The sum of the squared radii of the followers that have arrived at each goal, by the goal's bits.
    settled: FxHashMap<[u32; 2], f32>,
}

impl Crowd {
    pub fn clear(&mut self) {
        self.members.clear();
        self.is_indexed = false;
        self.settled.clear();
    }

    /// Adds a body. Bodies must come in order of id, so that the order of the frame decides nothing.
    #[inline]
    pub fn add(&mut self, body: &Body, follower: Option<&Follower>) {
        let radius = radius_of(body);

        if let Some(follower) = follower.filter(|follower| follower.has_arrived) {
            *self.settled.entry(follower.goal.to_array().map(f32::to_bits)).or_default() +=
                radius * radius;
        }
        self.members.push(Member {
            id: body.id,
            center: body.center(),
            velocity: body.velocity,
            radius,
            speed: body.speed,
            follower: follower.map(SeenFollower::new),
        });
    }

    /// Lets followers find the bodies that have been added.
    pub fn index(&mut self) {
        let radii = self.members.iter().map(|member| member.radius);
        let mean_radius = radii.sum::<f32>() / self.members.len() as f32;
        let (mut giants, mut giant_radius) = (Vec::new(), 0.0);
        self.places.clear();
        self.largest_radius = 0.0;
        for (member, index) in self.members.iter().zip(0..) {
            if member.radius > GIANT_RATIO * mean_radius {
                giants.push((member.center, index));
                giant_radius = member.radius.max(giant_radius);
            } else {
                self.places.push((member.center, Candidate { index, radius: member.radius }));
                self.largest_radius = member.radius.max(self.largest_radius);
            }
        }
        self.grid.fill(&self.places, (CELL_RADII * mean_radius).max(f32::EPSILON));
        self.giants = (!giants.is_empty()).then(|| (KdTree::new(giants), giant_radius));
        self.is_indexed = true;
    }

    /// Returns the radius of the disc that the followers that have arrived at `goal` would fill, if they
    /// stood close. Those outside it let newcomers shove them, which keeps a crowd from trailing out.
    pub(super) fn packed_radius(&self, goal: Vec2) -> f32 {
        let squared_radii = self.settled.get(&goal.to_array().map(f32::to_bits));
        (squared_radii.unwrap_or(&0.0) / PACKED_SHARE).sqrt()
    }

    /// Starts loading what [`around`](Self::around) will read first for `body`.
    #[inline]
    pub fn prefetch_around(&self, body: &Body) {
        if self.is_indexed {
            let range = 3.0 * radius_of(body) + self.largest_radius;
            self.grid
                .visit_near(body.center(), range, |row| row.iter().step_by(4).for_each(prefetch));
        }
    }

    /// Returns the few other members that are nearest to `body` and within `reach` meters of its
    /// edge, nearest first.
    #[inline]
    pub(super) fn around(&self, body: &Body, reach: f32) -> Neighbors<'_> {
        let mut neighbors = Neighbors::new();
        if !self.is_indexed {
            return neighbors;
        }
        let (center, radius) = (body.center(), radius_of(body));
        let mut nearest = self.search_grid(body, reach.min(2.0 * radius));
        if nearest.0[HEMMED_IN - 1] == u64::MAX {
            nearest = self.search_grid(body, reach);
        }
        if let Some((giants, giant_radius)) = &self.giants {
            let range_squared = (reach + radius + giant_radius).squared();
            giants.search(center, range_squared, |index, _| {
                let Member { center, radius, .. } = self.members[index as usize];
                self.offer(&mut nearest, body, (center, Candidate { index, radius }));
                range_squared
            });
        }

        for key in nearest.0 {
            let Some(member) = self.members.get(key as u32 as usize) else { break };
            neighbors.push(Neighbor {
                member,
                gap: center.distance(member.center) - radius - member.radius,
            });
        }
        neighbors
    }

    /// Finds the nearest members, other than giants, that may be within `reach` meters of `body`'s edge.
    #[inline]
    fn search_grid(&self, body: &Body, reach: f32) -> Nearest {
        let center = body.center();
        let range = reach + radius_of(body) + self.largest_radius;
        let mut nearest = Nearest::EMPTY;
        self.grid.visit_near(center, range, |row| {
            // Whether a point is in range is hard to predict, so those that are go into a mask first.
            let is_in_range = |place: &Vec2| place.distance_squared(center) < range * range;
            let mut mask = row
                .iter()
                .rev()
                .fold(0, |mask, (place, _)| mask << 1 | u64::from(is_in_range(place)));
            while mask != 0 {
                self.offer(&mut nearest, body, row[mask.trailing_zeros() as usize]);
                mask &= mask - 1;
            }
        });
        nearest
    }

    /// Offers a member by the distance from `body`'s center to its edge, unless it is that body.
    #[inline]
    fn offer(
        &self,
        nearest: &mut Nearest,
        body: &Body,
        (place, Candidate { index, radius }): (Vec2, Candidate),
    ) {
        let center = body.center();
        prefetch(&self.members[index as usize]);
        if place != center || self.members[index as usize].id != body.id {
            nearest.offer((center.distance(place) - radius).max(0.0), index);
        }
    }
}
