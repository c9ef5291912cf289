//! The bodies that followers avoid, indexed by place. The runtime fills this in before each tick.

use glam::Vec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    api::{Body, BodyId},
    mind::Follower,
    space::KdTree,
};

/// A follower heeds only this many bodies, which is as many as can touch it if all are of one size.
const MAX_NEIGHBORS: usize = 6;
/// A search examines no more bodies than this, so that a heap of them on one spot stays cheap.
const MAX_EXAMINED: usize = 64;

/// The share of the ground that a settled crowd covers.
const PACKED_SHARE: f32 = 0.6;

/// Returns the radius of the ball that stands for a body among other bodies.
pub(super) fn radius_of(body: &Body) -> f32 {
    body.size.max_element().max(0.0) / 2.0
}

/// One body of the crowd.
pub(super) struct Member {
    pub id: BodyId,
    pub center: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    pub speed: f32,
    /// It is `None` for an enemy that is not following a route, and so will not make way.
    pub follower: Option<Follower>,
}

/// A member that is near a follower.
#[derive(Clone, Copy)]
pub(super) struct Neighbor<'a> {
    pub member: &'a Member,
    /// The meters between the edges of the two bodies. It is negative if they overlap.
    pub gap: f32,
}

pub(super) type Neighbors<'a> = SmallVec<[Neighbor<'a>; MAX_NEIGHBORS]>;

#[derive(Default)]
pub(crate) struct Crowd {
    members: Vec<Member>,
    /// The index in `members` of the body at each place. It is `None` until the crowd is indexed.
    tree: Option<KdTree<u32>>,
    largest_radius: f32,
    /// The sum of the squared radii of the followers that have arrived at each goal, by the goal's bits.
    settled: FxHashMap<[u32; 2], f32>,
}

impl Crowd {
    pub fn clear(&mut self) {
        self.members.clear();
        self.tree = None;
        self.settled.clear();
        self.largest_radius = 0.0;
    }

    /// Adds a body. Bodies must come in order of id, so that the order of the frame decides nothing.
    #[inline]
    pub fn add(&mut self, body: &Body, follower: Option<&Follower>) {
        let radius = radius_of(body);
        self.largest_radius = self.largest_radius.max(radius);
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
            follower: follower.copied(),
        });
    }

    /// Lets followers find the bodies that have been added.
    pub fn index(&mut self) {
        let places = self.members.iter().map(|member| member.center).zip(0..);
        self.tree = Some(KdTree::new(places.collect()));
    }

    /// Returns the radius of the disc that the followers that have arrived at `goal` would fill, if they
    /// stood close. Those outside it let newcomers shove them, which keeps a crowd from trailing out.
    pub(super) fn packed_radius(&self, goal: Vec2) -> f32 {
        let squared_radii = self.settled.get(&goal.to_array().map(f32::to_bits));
        (squared_radii.unwrap_or(&0.0) / PACKED_SHARE).sqrt()
    }

    /// Returns the few other members that are nearest to `body` and within `reach` meters of its
    /// edge, nearest first.
    #[inline]
    pub(super) fn around(&self, body: &Body, reach: f32) -> Neighbors<'_> {
        let Some(tree) = &self.tree else { return Neighbors::new() };
        let radius = radius_of(body);
        let search_radius_squared = |gap: f32| (gap + radius + self.largest_radius).powi(2);

        // The gap and the index of each of the nearest so far, in order.
        let mut nearest = [(reach, u32::MAX); MAX_NEIGHBORS];
        let mut examined = 0;
        tree.search(body.center(), search_radius_squared(reach), |index, distance_squared| {
            let member = &self.members[index as usize];
            let gap = distance_squared.sqrt() - radius - member.radius;
            let mut place = MAX_NEIGHBORS - 1;
            if gap < nearest[place].0 && member.id != body.id {
                while place > 0 && gap < nearest[place - 1].0 {
                    nearest[place] = nearest[place - 1];
                    place -= 1;
                }
                nearest[place] = (gap, index);
            }
            examined += 1;
            if examined < MAX_EXAMINED {
                search_radius_squared(nearest[MAX_NEIGHBORS - 1].0)
            } else {
                f32::NEG_INFINITY
            }
        });

        let mut neighbors = Neighbors::new();
        for (gap, index) in nearest {
            let Some(member) = self.members.get(index as usize) else { break };
            neighbors.push(Neighbor { member, gap });
        }
        neighbors
    }
}
