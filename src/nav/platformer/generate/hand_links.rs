//! Works out what a level's hand-made links mean for one gait.
//!
//! A hand-made link names two of the level's nodes, and does one of four things:
//! - It adds a jump, which must pass the exact trial. The designer answers for its margin.
//! - With an `action`, it adds a move that the game makes in its own way.
//! - With `forbid` and nodes on two ledges, it removes every link from the first ledge to the
//!   second.
//! - With `forbid` and nodes on one ledge, it bars walking past the first node toward the second.

use std::sync::Arc;

use super::{
    Site,
    builder::{LinkBuilder, LinkEnds, Proposal},
    shapes::{MIN_CLEARANCE, PREFERRED_CLEARANCE},
};
use crate::{
    api::LinkKind,
    level::HandLink,
    mind::LinkTraversal,
    nav::{
        LinkFailure, Rejection,
        platformer::{
            ledges::LedgePoint,
            link_trial::LANDING_TOLERANCE,
            map_link::{MapLink, rank_alternatives},
            speeds,
        },
    },
};

/// A point on a ledge that may not be passed in one direction.
#[derive(Clone, Debug)]
struct WalkBarrier {
    point: LedgePoint,
    /// The forbidden direction: -1 for left or 1 for right.
    side: f32,
}

/// One link that the designer has added, as it came out for one gait.
#[derive(Clone, Debug)]
pub(in crate::nav::platformer) struct AddedLink {
    /// The index in the level's `links`.
    index: usize,
    /// The link's forms, for bodies of different speeds.
    pub forms: Vec<Arc<MapLink>>,
    /// Why a body that is too slow for every form cannot take the link.
    rejection: Rejection,
    /// A body that is slower than this, and takes no boosts, ignores the link.
    ignored_below: f32,
}

#[derive(Clone, Debug, Default)]
pub(in crate::nav::platformer) struct HandLinks {
    pub added: Vec<AddedLink>,
    barriers: Vec<WalkBarrier>,
    /// Each pair of ledges from and to which links are forbidden, with the index of the level's link
    /// that says so.
    pub forbidden: Vec<(usize, [usize; 2])>,
}

impl HandLinks {
    /// `node_points` has the place to stand for each of the level's nodes.
    pub fn new(site: Site, node_points: &[Option<LedgePoint>]) -> Self {
        let terrain = site.terrain;
        let level = terrain.level();
        let gait = &site.ballistics.gait;
        let mut result = Self::default();
        for (index, link) in level.links.iter().enumerate() {
            let Some(nodes) = terrain.find_node(&link.from).zip(terrain.find_node(&link.to)) else {
                continue;
            };
            let ends = node_points[nodes.0].zip(node_points[nodes.1]);
            let is_on_one_ledge = ends.is_some_and(|(from, to)| from.ledge == to.ledge);
            let is_plain = link.jump.is_none() && link.speed.is_none() && link.action.is_none();
            let is_too_high = !gait.takes_boosts
                && link.jump.is_some_and(|jump| jump > gait.jump + MIN_CLEARANCE);

            match ends {
                Some((from, to)) if link.forbid && is_on_one_ledge => {
                    result
                        .barriers
                        .push(WalkBarrier { point: from, side: (to.at.x - from.at.x).signum() });
                }
                Some((from, to)) if link.forbid => {
                    result.forbidden.push((index, [from.ledge, to.ledge]))
                }
                // A plain walk already joins two nodes on one ledge.
                _ if link.forbid || is_too_high || (is_plain && is_on_one_ledge) => {}
                _ => {
                    let (forms, reason) = match ends {
                        Some((from, to)) => link_forms(site, link, from, to),
                        None => (Vec::new(), LinkFailure::NoFooting),
                    };
                    let [takeoff, landing] = [nodes.0, nodes.1].map(|node| level.nodes[node].at);
                    result.added.push(AddedLink {
                        index,
                        forms: forms.into_iter().map(Arc::new).collect(),
                        rejection: Rejection { takeoff, landing, reason },
                        ignored_below: link.speed.filter(|_| !gait.takes_boosts).unwrap_or(0.0),
                    });
                }
            }
        }
        result
    }

    /// Returns whether a walk along one ledge passes a barrier the forbidden way.
    #[inline]
    pub fn bars_walk(&self, ledge: usize, from_x: f32, to_x: f32) -> bool {
        self.barriers.iter().any(|WalkBarrier { point, side }| {
            point.ledge == ledge
                && (point.at.x - from_x) * side >= 0.0
                && (to_x - point.at.x) * side > 0.0
        })
    }

    /// Returns whether the designer has forbidden a generated link.
    #[inline]
    pub fn forbids(&self, link: &MapLink) -> bool {
        let MapLink { from, to, .. } = link;
        if link.is_by_hand {
            false
        } else if from.ledge == to.ledge {
            link.kind != LinkKind::Portal && self.bars_walk(from.ledge, from.at.x, to.at.x)
        } else {
            self.forbidden.iter().any(|(_, ledges)| *ledges == [from.ledge, to.ledge])
        }
    }

    /// Returns the index and the rejection of each added link that a body of `speed` cannot take.
    pub fn failures(&self, speed: f32) -> impl Iterator<Item = (usize, &Rejection)> {
        let speed = speeds::round_down(speed);
        let fails = move |link: &&AddedLink| {
            speed > 0.0
                && speed >= link.ignored_below
                && !link.forms.iter().any(|form| form.suits(speed))
        };
        self.added.iter().filter(fails).map(|link| (link.index, &link.rejection))
    }
}

/// Returns the forms of a link that the designer added, and why a body cannot take it if no form
/// suits that body. Landing anywhere on the ledge of `to` is a success.
fn link_forms(
    site: Site,
    link: &HandLink,
    from: LedgePoint,
    to: LedgePoint,
) -> (Vec<MapLink>, LinkFailure) {
    if let Some(action) = &link.action {
        let traversal = LinkTraversal { landing: to.at, ..LinkTraversal::new(from.at, 0.0, 0.0) };
        let form = MapLink {
            seconds: link.action_seconds(),
            is_by_hand: true,
            action: Some(action.clone()),
            ..MapLink::new(LinkKind::Action, from, to, traversal)
        };
        return (vec![form], LinkFailure::NoFooting);
    }

    let mut boosted = *site.ballistics;
    boosted.gait.jump = link.jump.unwrap_or(boosted.gait.jump);
    let offset = to.at - from.at;
    let low_height = boosted.jump_height_for(
        offset.x.abs(),
        offset.y,
        PREFERRED_CLEARANCE,
        link.speed.unwrap_or(boosted.usual_speed()),
    );
    let ends = LinkEnds { from: from.ledge, source: &site.ledges[from.ledge], onto: to.ledge };
    let mut builder = LinkBuilder::new(site);
    let mut fly = |speed: f32, height: f32| {
        let traversal = LinkTraversal::new(from.at, speed.copysign(offset.x), height);
        builder.run_exactly(ends, &Proposal::running(traversal))
    };

    // The link is tried low and then at full height. Without a speed of its own, it is then tried
    // ever slower, for bodies that cannot land at the node itself.
    let mut forms: Vec<MapLink> = Vec::new();
    let mut failure = None;
    let aimed_speed = |height: f32| {
        speeds::round_up(offset.x.abs() / boosted.air_time(height, offset.y).max(1e-3))
            .min(boosted.gait.speed)
    };
    let mut tries = [link.jump.unwrap_or(low_height), boosted.gait.jump]
        .map(|height| (link.speed.unwrap_or(aimed_speed(height)), height))
        .to_vec();
    if link.speed.is_none() {
        let slower =
            std::iter::successors(Some(tries[1].0), |speed| Some(speeds::step_below(*speed)));
        tries.extend(slower.take(32).map(|speed| (speed, boosted.gait.jump)));
    }
    for (speed, height) in tries {
        if forms.last().is_none_or(|form| speed < form.least_speed) {
            match fly(speed, height) {
                Ok(form) => forms.push(form),
                Err(reason) => failure = failure.or(Some(reason)),
            }
        }
    }

    for form in &mut forms {
        form.is_by_hand = true;
        if link.speed.is_some() {
            form.least_speed = if site.ballistics.gait.takes_boosts {
                0.0
            } else {
                speeds::round_down(form.least_speed)
            };
        }
        // A landing close to the node is moved onto it, at the cost of walking the difference.
        if form.to.at.distance(to.at) < LANDING_TOLERANCE {
            form.seconds += (form.to.at.x - to.at.x).abs() / boosted.usual_speed();
            form.traversal.landing = to.at;
            form.to = to;
        }
    }
    rank_alternatives(&mut forms);

    let reach =
        link.speed.unwrap_or(boosted.gait.speed) * boosted.air_time(boosted.gait.jump, offset.y);
    let reason = if offset.y > boosted.gait.jump - MIN_CLEARANCE {
        LinkFailure::TooHigh
    } else if !forms.is_empty() || offset.x.abs() > reach {
        LinkFailure::TooFar
    } else {
        failure.unwrap_or(LinkFailure::LandsElsewhere)
    };
    (forms, reason)
}
