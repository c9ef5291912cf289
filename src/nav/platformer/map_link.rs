//! A link as a [`LinkMap`](super::link_map::LinkMap) keeps it, for bodies of every speed.

use std::sync::Arc;

use glam::Vec2;
use xxhash_rust::xxh3::xxh3_64;

use super::{ballistics::Ballistics, ledges::LedgePoint};
use crate::{api::LinkKind, level::Link, mind::LinkTraversal};

/// A move from one ledge to another.
#[derive(Clone, Debug)]
pub(super) struct MapLink {
    /// A hash of the link's own numbers. It names the link in a mind, and decides ties in a search,
    /// so that nothing depends on the order in which links were found.
    pub id: u64,
    pub from: LedgePoint,
    pub to: LedgePoint,
    pub kind: LinkKind,
    /// The controls, as they are at takeoff.
    pub traversal: LinkTraversal,
    /// The link takes these seconds, and also the time to run `meters` at the body's speed.
    pub seconds: f32,
    pub meters: f32,
    /// The seconds that a body expects to wait first, for the moving platform that it boards.
    pub wait: f32,
    /// A body must be at least this fast to take the link.
    pub least_speed: f32,
    /// A body that is this fast has a better link to the same ledge.
    pub replaced_at: f32,
    /// The speed to the right at takeoff, or 0 for a start from rest.
    pub takeoff_speed: f32,
    /// Whether the link fails at a lower speed than `takeoff_speed`.
    pub needs_run_up: bool,
    /// The body may take off anywhere from `from` to this x.
    pub latest_takeoff: f32,
    /// As in [`Link`].
    pub steers: bool,
    /// Whether the designer made the link.
    pub is_by_hand: bool,
    /// The game's action that the link consists of.
    pub action: Option<Arc<str>>,
    pub path: Arc<[Vec2]>,
}

impl MapLink {
    /// Returns a link that starts from rest, takes no time, and suits a body of any speed.
    pub fn new(kind: LinkKind, from: LedgePoint, to: LedgePoint, traversal: LinkTraversal) -> Self {
        let LinkTraversal { takeoff, landing, speed, jump, column, aim, ref legs, .. } = traversal;
        let numbers = (kind as u8, takeoff, landing, speed, jump, column, aim, legs);
        Self {
            id: xxh3_64(&postcard::to_stdvec(&numbers).unwrap_or_default()),
            from,
            to,
            kind,
            traversal,
            seconds: 0.0,
            meters: 0.0,
            wait: 0.0,
            least_speed: 0.0,
            replaced_at: f32::INFINITY,
            takeoff_speed: 0.0,
            needs_run_up: false,
            latest_takeoff: takeoff.x,
            steers: false,
            is_by_hand: false,
            action: None,
            path: Arc::new([takeoff, landing]),
        }
    }

    /// Returns the seconds from takeoff to landing, for a body of `speed`.
    #[inline]
    pub fn duration(&self, speed: f32) -> f32 {
        self.seconds + self.meters / speed
    }

    /// Returns the seconds that the link adds to the route of a body of `speed`.
    #[inline]
    pub fn cost(&self, speed: f32) -> f32 {
        self.wait + self.duration(speed)
    }

    /// Returns whether this is the link to take, among its alternatives, for a body whose speed has
    /// been rounded down to `speed`.
    #[inline]
    pub fn suits(&self, speed: f32) -> bool {
        speed > 0.0 && self.least_speed <= speed && speed < self.replaced_at
    }

    /// Returns whether a body at `x` is past the link's takeoff, and may still take off there.
    pub fn allows_takeoff_at(&self, x: f32) -> bool {
        (x - self.from.at.x) * (self.latest_takeoff - x) > 0.0
    }

    /// Returns the controls for a body with the speed of `ballistics`.
    pub fn traversal_for(&self, ballistics: &Ballistics) -> LinkTraversal {
        let gait = &ballistics.gait;
        let mut traversal = self.traversal.clone();
        if traversal.is_climb {
            traversal.climb = gait.climb_speed().copysign(traversal.climb);
        } else if self.meters > 0.0 {
            traversal.speed = gait.speed.copysign(traversal.speed);
        } else if !self.is_by_hand {
            traversal.speed = traversal.speed.clamp(-gait.speed, gait.speed);
        }
        traversal.timeout = self.duration(gait.speed).min(1e6) * 2.0 + 1.0;
        traversal
    }

    /// Returns the link as tools and scripts see it, for a body with the speed of `ballistics`.
    pub fn to_link(&self, ballistics: &Ballistics) -> Link {
        let LinkTraversal { takeoff, landing, speed, jump, climb, column, is_climb, .. } =
            self.traversal_for(ballistics);
        let cost = self.cost(ballistics.gait.speed);
        Link {
            jump,
            climb,
            column: if is_climb { column } else { takeoff.x },
            run_up: if self.needs_run_up { ballistics.run_up_for(self.takeoff_speed) } else { 0.0 },
            steers: self.steers,
            path: self.path.clone(),
            ..Link::plain(self.kind, [takeoff, landing], speed, cost)
        }
    }
}

/// Given links that are alternatives to one another, has each slower one give way to the next
/// faster one that leads to the same ledge.
pub(super) fn rank_alternatives(links: &mut [MapLink]) {
    for index in 0..links.len() {
        let MapLink { to, least_speed, .. } = links[index];
        let faster = links
            .iter()
            .filter(|other| other.to.ledge == to.ledge && other.least_speed > least_speed);
        links[index].replaced_at =
            faster.map(|other| other.least_speed).fold(f32::INFINITY, f32::min);
    }
}
