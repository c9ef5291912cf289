//! Applies a level's hand-made links to the generated ones.
//!
//! A hand-made link names two of the level's nodes, and does one of three things:
//! - It adds a jump, which must pass a trial like any other.
//! - With `forbid` and nodes on two ledges, it removes every link from the first ledge to the
//!   second.
//! - With `forbid` and nodes on one ledge, it bars walking past the first node toward the second.

use super::{
    ballistics::{Ballistics, PREFERRED_CLEARANCE},
    gait::Gait,
    ledges::LedgePoint,
    link_builder::{CandidateLink, LinkBuilder},
    link_trial::LANDING_TOLERANCE,
};
use crate::{
    level::{HandLink, LinkKind},
    mind::LinkTraversal,
    nav::{LinkFailure, Rejection},
    space::Terrain,
};

/// A point on a ledge that may not be passed in one direction.
#[derive(Debug)]
pub(super) struct WalkBarrier {
    point: LedgePoint,
    /// The forbidden direction: -1 for left or 1 for right.
    side: f32,
}

impl WalkBarrier {
    /// Returns whether a move between two points of the barrier's ledge passes it the forbidden
    /// way.
    #[inline]
    pub fn blocks(&self, from: LedgePoint, to: LedgePoint) -> bool {
        from.ledge == self.point.ledge
            && to.ledge == self.point.ledge
            && (self.point.at.x - from.at.x) * self.side >= 0.0
            && (to.at.x - self.point.at.x) * self.side > 0.0
    }
}

/// The hand-made links that had no effect, each given by its index in the level's `links`.
#[derive(Debug, Default)]
pub(in crate::nav) struct HandLinkProblems {
    /// The links that the body cannot travel.
    pub failed: Vec<(usize, Rejection)>,
    /// The links that forbid a move for which there was no link anyway.
    pub forbid_nothing: Vec<usize>,
}

/// Adds to and removes from the builder's candidates, as the level's hand-made links ask.
/// `node_points` has the place to stand for each of the level's nodes.
pub(super) fn apply_hand_links(
    builder: &mut LinkBuilder,
    terrain: &Terrain,
    node_points: &[Option<LedgePoint>],
) -> (Vec<WalkBarrier>, HandLinkProblems) {
    let level = terrain.level();
    let mut barriers = Vec::new();
    let mut problems = HandLinkProblems::default();
    // These join the candidates last, so that no `forbid` removes them.
    let mut added = Vec::new();

    for (index, link) in level.links.iter().enumerate() {
        if !applies_to(link, builder.ballistics.gait) {
            continue;
        }
        let Some(from_node) = terrain.find_node(&link.from) else { continue };
        let Some(to_node) = terrain.find_node(&link.to) else { continue };
        let ends = node_points[from_node].zip(node_points[to_node]);

        if link.forbid {
            let Some((from, to)) = ends else { continue };
            if from.ledge == to.ledge {
                barriers.push(forbid_walk(&mut builder.candidates, from, to));
            } else if !forbid_links(&mut builder.candidates, from.ledge, to.ledge) {
                problems.forbid_nothing.push(index);
            }
            continue;
        }

        let has_own_numbers = link.jump.is_some() || link.speed.is_some();
        let result = match ends {
            // A plain walk already joins these two nodes.
            Some((from, to)) if from.ledge == to.ledge && !has_own_numbers => continue,
            Some((from, to)) => try_hand_link(builder, link, from, to),
            None => Err(LinkFailure::NoFooting),
        };
        match result {
            Ok(candidate) => added.push(candidate),
            Err(failure) => {
                let takeoff = level.nodes[from_node].at;
                let landing = level.nodes[to_node].at;
                problems.failed.push((index, Rejection { takeoff, landing, reason: failure }));
            }
        }
    }
    builder.candidates.extend(added);
    (barriers, problems)
}

/// Returns whether a body of `gait` uses `link`. A body that takes no boosts ignores a link that is
/// higher or faster than it can go alone.
fn applies_to(link: &HandLink, gait: Gait) -> bool {
    let is_boost = link.jump.is_some_and(|jump| jump > gait.jump)
        || link.speed.is_some_and(|speed| speed > gait.speed);
    gait.speed > 0.0 && (gait.takes_boosts || !is_boost)
}

/// Returns the barrier that bars a walk past `from` toward `to`, and removes the links that would
/// jump it.
fn forbid_walk(
    candidates: &mut Vec<CandidateLink>,
    from: LedgePoint,
    to: LedgePoint,
) -> WalkBarrier {
    let barrier = WalkBarrier { point: from, side: (to.at.x - from.at.x).signum() };
    candidates.retain(|candidate| {
        candidate.link.kind == LinkKind::Portal || !barrier.blocks(candidate.from, candidate.to)
    });
    barrier
}

/// Removes every link from one ledge to another. Returns whether there were any.
fn forbid_links(candidates: &mut Vec<CandidateLink>, from_ledge: usize, to_ledge: usize) -> bool {
    let count_before = candidates.len();
    candidates
        .retain(|candidate| candidate.from.ledge != from_ledge || candidate.to.ledge != to_ledge);
    candidates.len() < count_before
}

/// Tries a jump that the designer added, first low and then at full height. The link may give a
/// height or a speed beyond the body's own. Landing anywhere on the ledge of `to` is a success.
fn try_hand_link(
    builder: &LinkBuilder,
    link: &HandLink,
    from: LedgePoint,
    to: LedgePoint,
) -> Result<CandidateLink, LinkFailure> {
    let body_gait = builder.ballistics.gait;
    let link_gait = Gait {
        speed: link.speed.unwrap_or(body_gait.speed),
        jump: link.jump.unwrap_or(body_gait.jump),
        ..body_gait
    };
    let ballistics = Ballistics { gait: link_gait, ..builder.ballistics };
    let offset = to.at - from.at;
    let low_height = ballistics.jump_height_for(offset.x.abs(), offset.y, PREFERRED_CLEARANCE);

    let mut first_failure = None;
    for height in [link.jump.unwrap_or(low_height), link_gait.jump] {
        let aimed_speed =
            (offset.x.abs() / ballistics.air_time(height, offset.y)).min(link_gait.speed);
        let speed = link.speed.unwrap_or(aimed_speed).copysign(offset.x);
        let traversal = LinkTraversal::new(from.at, speed, height);
        match builder.try_traversal(from.ledge, traversal, |landing, _| landing.ledge == to.ledge) {
            Ok(mut candidate) => {
                // A landing close to the node is moved onto it, at the cost of walking the
                // difference.
                if candidate.to.at.distance(to.at) < LANDING_TOLERANCE {
                    candidate.link.cost += (candidate.to.at.x - to.at.x).abs() / body_gait.speed;
                    candidate.link.landing = to.at;
                    candidate.to = to;
                }
                return Ok(candidate);
            }
            Err(failure) => first_failure = first_failure.or(Some(failure)),
        }
    }
    Err(ballistics.out_of_range(offset).or(first_failure).unwrap_or(LinkFailure::LandsElsewhere))
}
