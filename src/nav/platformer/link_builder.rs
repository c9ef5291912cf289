//! Generates the links between ledges, by proposing moves and keeping those that pass a trial.
//!
//! There are four passes:
//! 1. Run off both ends of every ledge, and see where that leads.
//! 2. For each ledge, try to reach it from the ledges nearby: across a gap, or straight through a
//!    one-way platform. A gap that the first pass has crossed is skipped.
//! 3. Climb each ladder, between the ledges that it passes.
//! 4. Jump into each portal that no walk enters.
//!
//! Ledges are given by their index in [`Ledges::all`]. A `side` is -1 for left or 1 for right.

use glam::Vec2;
use rustc_hash::FxHashSet;

use super::{
    ballistics::{Ballistics, LedgeGap},
    gait::Gait,
    ledges::{LEDGE_MARGIN, Ledge, LedgePoint, Ledges},
    link_trial::{LinkTrial, TrialCache},
};
use crate::{
    level::{Link, LinkKind, Portal},
    mind::LinkTraversal,
    nav::{LinkFailure, Rejection},
    space::{Collider, ColliderKind, Terrain},
};

/// A jump onto a ledge is tried from ledges up to this many meters above or below it. Running off
/// the end of a ledge has no such limit.
const MAX_HEIGHT_DIFFERENCE: f32 = 16.0;
/// Only this many of the nearest ledges are tried, which keeps the work in proportion to the
/// level's size.
const MAX_SOURCE_LEDGES: usize = 32;
/// For each ledge, this many of the nearest failed jumps are kept, to show to the designer.
const MAX_REJECTIONS_PER_LEDGE: usize = 2;

/// A link that has passed its trial, but whose ends are not yet nodes of a graph.
pub(super) struct CandidateLink {
    pub from: LedgePoint,
    pub to: LedgePoint,
    /// The link's own `from` and `to` are not filled in yet.
    pub link: Link,
}

pub(super) struct LinkBuilder<'a> {
    terrain: &'a Terrain,
    ledges: &'a Ledges,
    trials: &'a TrialCache,
    pub ballistics: Ballistics,
    pub candidates: Vec<CandidateLink>,
    /// Failed jumps, each with the ledge that it was meant to land on, in order of that ledge.
    pub rejections: Vec<(usize, Rejection)>,
    /// The source ledge, the target ledge and the sign of the speed of each link that uses no
    /// portal.
    linked: FxHashSet<(usize, usize, i8)>,
}

/// Returns -1, 0 or 1. Unlike `signum`, it returns 0 for 0.
fn sign(speed: f32) -> i8 {
    i8::from(speed > 0.0) - i8::from(speed < 0.0)
}

/// Returns the kind of link that a traversal turned out to be in its trial.
fn link_kind(traversal: &LinkTraversal, trial: &LinkTrial) -> LinkKind {
    if trial.met.portal {
        LinkKind::Portal
    } else if traversal.is_climb {
        LinkKind::Ladder
    } else if traversal.jump != 0.0 {
        LinkKind::Jump
    } else if trial.has_left_ground {
        LinkKind::Drop
    } else {
        LinkKind::Walk
    }
}

impl<'a> LinkBuilder<'a> {
    pub fn new(
        terrain: &'a Terrain,
        ledges: &'a Ledges,
        trials: &'a TrialCache,
        gait: Gait,
    ) -> Self {
        Self {
            terrain,
            ledges,
            trials,
            ballistics: Ballistics { gait, gravity: terrain.level().gravity },
            candidates: Vec::new(),
            rejections: Vec::new(),
            linked: FxHashSet::default(),
        }
    }

    /// Runs every pass. A body that cannot run gets no links.
    pub fn add_generated_links(&mut self) {
        if self.ballistics.gait.speed <= 0.0 {
            return;
        }
        for ledge in 0..self.ledges.all.len() {
            self.add_links_off_ends(ledge);
        }
        for ledge in 0..self.ledges.all.len() {
            self.add_links_onto(ledge);
        }
        for collider in self.terrain.colliders() {
            if collider.kind == ColliderKind::Ladder {
                self.add_ladder_links(collider);
            }
        }
        for portal in &self.terrain.level().portals {
            self.add_jumps_into_portal(portal);
        }
    }

    /// Runs the trial of a traversal from the ledge `from`. Returns the link if the body lands on a
    /// ledge and `is_success` accepts that landing.
    pub fn try_traversal(
        &self,
        from: usize,
        traversal: LinkTraversal,
        is_success: impl Fn(LedgePoint, &LinkTrial) -> bool,
    ) -> Result<CandidateLink, LinkFailure> {
        let trial = self.trials.get_or_run(self.terrain, self.ballistics.gait.size, traversal);
        let landing = trial.landing.and_then(|feet| self.ledges.under_feet(feet));
        let Some(landing) = landing.filter(|landing| is_success(*landing, &trial)) else {
            return Err(trial.failure());
        };

        let link = Link {
            from: 0,
            to: 0,
            kind: link_kind(&traversal, &trial),
            cost: trial.seconds,
            takeoff: traversal.takeoff,
            landing: landing.at,
            speed: traversal.speed,
            jump: traversal.jump,
            climb: traversal.climb,
            column: traversal.column,
            path: trial.path,
        };
        // A body can land on the very end of a ledge, where a walk could not stop. The node is just
        // inside.
        let node_position = self.ledges.all[landing.ledge].point_near(landing.at.x, LEDGE_MARGIN);
        Ok(CandidateLink {
            from: LedgePoint { ledge: from, at: traversal.takeoff },
            to: LedgePoint { at: node_position, ..landing },
            link,
        })
    }

    fn add(&mut self, candidate: CandidateLink) {
        if candidate.link.kind != LinkKind::Portal {
            self.linked.insert((
                candidate.from.ledge,
                candidate.to.ledge,
                sign(candidate.link.speed),
            ));
        }
        self.candidates.push(candidate);
    }

    /// Adds the first of `proposals` that lands on the ledge `onto` without a portal. If none does,
    /// the error holds the failure of the first proposal, or `None` if there were no proposals.
    fn add_first_success(
        &mut self,
        from: usize,
        onto: usize,
        proposals: impl IntoIterator<Item = LinkTraversal>,
    ) -> Result<(), Option<LinkFailure>> {
        let is_success =
            |landing: LedgePoint, trial: &LinkTrial| landing.ledge == onto && !trial.met.portal;
        let mut first_failure = None;
        for traversal in proposals {
            match self.try_traversal(from, traversal, is_success) {
                Ok(candidate) => {
                    self.add(candidate);
                    return Ok(());
                }
                Err(failure) => first_failure = first_failure.or(Some(failure)),
            }
        }
        Err(first_failure)
    }

    /// Runs off each end of a ledge, fast and then slowly, and adds a link to wherever that leads.
    fn add_links_off_ends(&mut self, from: usize) {
        let ledge = self.ledges.all[from];
        let full_speed = self.ballistics.gait.speed;
        for side in [-1.0, 1.0] {
            let takeoff = ledge.point_near(ledge.end(side).x, LEDGE_MARGIN);
            let mut reached = None;
            for speed in [full_speed, full_speed.min(0.5)] {
                let is_new = |landing: LedgePoint, trial: &LinkTrial| {
                    (landing.ledge != from || trial.met.portal) && reached != Some(landing.ledge)
                };
                let traversal = LinkTraversal::new(takeoff, side * speed, 0.0);
                if let Ok(candidate) = self.try_traversal(from, traversal, is_new) {
                    reached = Some(candidate.to.ledge);
                    self.add(candidate);
                }
            }
        }
    }

    /// Returns the ledges from which a jump onto `target` is worth trying, nearest first. They may
    /// include `target` itself.
    fn source_ledges(&self, target: &Ledge) -> Vec<usize> {
        let (min, max) = target.bounding_box();
        let reach = Vec2::new(
            self.ballistics.max_distance(-MAX_HEIGHT_DIFFERENCE) * 1.5,
            MAX_HEIGHT_DIFFERENCE.max(self.ballistics.gait.jump),
        );
        let mut sources = self.ledges.tree.overlapping(min - reach, max + reach);
        sources.sort_by_cached_key(|source| {
            let (source_min, source_max) = self.ledges.all[*source].bounding_box();
            (source_min - max).max(min - source_max).max(Vec2::ZERO).length().to_bits()
        });
        sources.truncate(MAX_SOURCE_LEDGES);
        sources
    }

    /// Adds links onto a ledge from the ledges nearby, and records why the nearest of them have
    /// none.
    fn add_links_onto(&mut self, onto: usize) {
        let target = self.ledges.all[onto];
        if target.is_in_portal {
            return;
        }
        let mut rejection_count = 0;
        for from in self.source_ledges(&target) {
            if from == onto {
                continue;
            }
            let failures = [
                self.add_link_across(from, onto, -1.0),
                self.add_link_across(from, onto, 1.0),
                self.add_links_through_platform(from, onto),
            ];

            let source = self.ledges.all[from];
            let is_linked = (-1..=1).any(|sign| self.linked.contains(&(from, onto, sign)));
            if !is_linked
                && !source.is_in_portal
                && rejection_count < MAX_REJECTIONS_PER_LEDGE
                && let Some(failure) = failures.into_iter().flatten().min()
            {
                let inset = self.ballistics.gait.size.x / 2.0;
                let takeoff = source.point_near(target.point_near(source.left.x, inset).x, inset);
                let landing = target.point_near(takeoff.x, inset);
                self.rejections.push((onto, Rejection { takeoff, landing, reason: failure }));
                rejection_count += 1;
            }
        }
    }

    /// Tries to add a jump or a drop toward one `side`. Returns the failure, if one was worth
    /// trying and none worked.
    fn add_link_across(&mut self, from: usize, onto: usize, side: f32) -> Option<LinkFailure> {
        let source = self.ledges.all[from];
        let target = self.ledges.all[onto];
        let source_end = source.end(side);
        let mut edge = target.end(-side);
        // Where the source overhangs the target, a body can land only past the source's end.
        let is_below_source = edge.y < source.point_near(edge.x, 0.0).y - LEDGE_MARGIN;
        if is_below_source && (source_end.x - edge.x) * side > 0.0 {
            edge = target.point_near(source_end.x, 0.0);
        }

        let has_room_to_land = (target.end(side).x - edge.x) * side > LEDGE_MARGIN;
        let has_room_to_take_off = (edge.x - source.end(-side).x) * side > LEDGE_MARGIN;
        if !has_room_to_land
            || !has_room_to_take_off
            || self.linked.contains(&(from, onto, sign(side)))
        {
            return None;
        }

        let gap = LedgeGap { source: &source, target: &target, edge, side };
        match self.add_first_success(from, onto, self.ballistics.propose_across(&gap)) {
            Ok(()) => None,
            Err(Some(failure)) => Some(failure),
            Err(None) => {
                let offset = edge - source.point_near(edge.x, 0.0);
                Some(self.ballistics.out_of_range(offset).unwrap_or(LinkFailure::TooFar))
            }
        }
    }

    /// Tries to add links straight up or down through a one-way platform, near each end of the
    /// range of x that two ledges share. Returns the failure of the last attempt to go up.
    fn add_links_through_platform(&mut self, from: usize, onto: usize) -> Option<LinkFailure> {
        let source = self.ledges.all[from];
        let target = self.ledges.all[onto];
        let left = source.left.x.max(target.left.x);
        let right = source.right.x.min(target.right.x);
        let inset = self.ballistics.gait.size.x.min((right - left) / 2.0);
        if inset <= LEDGE_MARGIN {
            return None;
        }

        // Where the shared range is short, one link is enough.
        let link_count = if right - left > 4.0 * inset { 2 } else { 1 };
        let mut failure = None;
        for x in [left + inset, right - inset].into_iter().take(link_count) {
            let takeoff = source.point_near(x, 0.0);
            let rise = target.point_near(x, 0.0).y - takeoff.y;
            let out_of_range = self.ballistics.out_of_range(Vec2::Y * rise);
            if rise < 0.0 && source.has_one_way {
                let drop = LinkTraversal { climb: -1.0, ..LinkTraversal::new(takeoff, 0.0, 0.0) };
                _ = self.add_first_success(from, onto, [drop]);
            } else if rise > 0.0 && target.has_one_way && out_of_range.is_none() {
                let jumps = self.ballistics.propose_straight_up(takeoff, rise);
                failure = self.add_first_success(from, onto, jumps).err().flatten();
            } else if rise > 0.0 {
                failure = out_of_range.or(Some(LinkFailure::Ceiling));
            }
        }
        failure
    }

    /// Adds climbs up and down between the ledges that a ladder passes, stands beside or hangs
    /// over.
    fn add_ladder_links(&mut self, ladder: &Collider) {
        let ledges = self.ledges;
        let center_x = (ladder.min.x + ladder.max.x) / 2.0;
        let height_of = |ledge: usize| ledges.all[ledge].point_near(center_x, LEDGE_MARGIN).y;

        let min = ladder.min - Vec2::Y * self.ballistics.gait.jump;
        let max = ladder.max + Vec2::Y * LEDGE_MARGIN;
        let mut floors = ledges.tree.overlapping(min, max);
        floors.sort_by(|a, b| height_of(*a).total_cmp(&height_of(*b)));

        for (rank, &low) in floors.iter().enumerate() {
            // Each floor is joined to the next three, because floors may be level, one on each
            // side.
            for &high in floors[rank + 1..].iter().take(3) {
                if height_of(high) > height_of(low).max(ladder.min.y) + LEDGE_MARGIN {
                    self.add_climb(ladder, low, high, 1.0);
                    self.add_climb(ladder, high, low, -1.0);
                }
            }
        }
    }

    /// Tries to add one climb. `direction` is 1 for up or -1 for down.
    fn add_climb(&mut self, ladder: &Collider, from: usize, onto: usize, direction: f32) {
        let gait = self.ballistics.gait;
        // The middle of the ladder is tried first, but a wide body may have to keep to one side.
        let proposals = [0.5, 0.25, 0.75, 0.02, 0.98].map(|fraction| {
            let column = ladder.min.x + (ladder.max.x - ladder.min.x) * fraction;
            let takeoff = self.ledges.all[from].point_near(column, LEDGE_MARGIN);
            let landing = self.ledges.all[onto].point_near(column, LEDGE_MARGIN);
            let height_to_ladder = ladder.min.y - takeoff.y;
            let jump =
                if height_to_ladder > 0.0 { (height_to_ladder + 0.3).min(gait.jump) } else { 0.0 };
            let climb_seconds = ((landing.y - takeoff.y).abs() / gait.climb_speed()).min(600.0);
            LinkTraversal {
                is_climb: true,
                landing,
                climb: direction * gait.climb_speed(),
                column,
                timeout: climb_seconds + 3.0,
                ..LinkTraversal::new(takeoff, 0.0, jump)
            }
        });
        _ = self.add_first_success(from, onto, proposals);
    }

    /// Adds jumps into a portal that stands on no ledge, and that no walk therefore enters.
    fn add_jumps_into_portal(&mut self, portal: &Portal) {
        let foot = portal.from;
        if self.ledges.under_feet(foot).is_some() {
            return;
        }
        // The jumps aim at the bottom of the door, as if that were a one-way platform.
        let half_width = Vec2::X * Portal::SIZE.x / 2.0;
        let door = Ledge {
            left: foot - half_width,
            right: foot + half_width,
            has_one_way: true,
            is_in_portal: true,
        };

        let ballistics = self.ballistics;
        for from in self.source_ledges(&door) {
            let source = self.ledges.all[from];
            let below = source.point_near(foot.x, LEDGE_MARGIN);
            let upward = ballistics.propose_straight_up(below, foot.y - below.y);
            let sideways = [-1.0, 1.0].into_iter().flat_map(|side: f32| {
                let gap = LedgeGap { source: &source, target: &door, edge: door.end(-side), side };
                ballistics.propose_across(&gap)
            });

            for traversal in upward.into_iter().filter(|upward| upward.jump > 0.0).chain(sideways) {
                if let Ok(candidate) =
                    self.try_traversal(from, traversal, |_, trial| trial.met.portal)
                {
                    self.add(candidate);
                    break;
                }
            }
        }
    }
}
