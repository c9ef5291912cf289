//! The ledges and links of one level, for bodies that differ only in their speed.
//!
//! After an edit of the level, the map is patched: the ledges near the edit are found again, and so
//! are the surveys that came near it. The result is the same as that of a fresh build, apart from the
//! indices of ledges, on which nothing depends.

use std::sync::Arc;

use glam::Vec2;

use super::{
    ballistics::Ballistics,
    extent::Extent,
    gait::Gait,
    generate::{EXPLAINED_DEPTH, HandLinks, Site, Subject, Survey, ride_links},
    ledge_finder::{OVERRUN_METERS, find_ledges, platform_ledges},
    ledges::{Ledge, LedgePoint, Ledges, MAX_NODE_HEIGHT, side_index},
    map_link::MapLink,
    speeds,
};
use crate::{
    nav::{LinkFailure, Rejection},
    space::{AabbTree, Terrain},
};

/// What the map keeps for one ledge.
#[derive(Clone, Debug, Default)]
struct LedgeLinks {
    /// The links that leave the ledge, from left to right.
    outgoing: Vec<Arc<MapLink>>,
    /// The links that land on the ledge, from left to right.
    incoming: Vec<Arc<MapLink>>,
    surveys: Vec<Survey>,
}

#[derive(Clone, Debug)]
pub(in crate::nav) struct LinkMap {
    /// The map's gait, whose speed is the highest that the map serves.
    pub(super) ballistics: Ballistics,
    pub(super) ledges: Ledges,
    by_ledge: Vec<LedgeLinks>,
    /// For each ledge, the part of the level that its surveys depend on.
    surveyed: AabbTree,
    /// For each of the level's nodes, the place to stand, if the body has one.
    pub(super) node_points: Vec<Option<LedgePoint>>,
    /// For each moving platform, the ledge of each of its stops.
    pub(super) platform_stops: Vec<Vec<usize>>,
    pub(super) hand_links: HandLinks,
    /// The hand-made links and the rides, which belong to no survey.
    placed_links: Vec<Arc<MapLink>>,
}

impl LinkMap {
    /// Builds the map that serves `gait`. The map of a top-down level is empty.
    pub fn new(terrain: &Terrain, gait: Gait) -> Self {
        let gait = gait.shared();
        let mut all = Vec::new();
        if terrain.has_gravity() {
            all = find_ledges(terrain, gait.size, terrain.colliders(), |_| true);
            all.extend(platform_ledges(terrain));
        }
        let mut platform_stops = vec![Vec::new(); terrain.level().moving_platforms.len()];
        for (index, ledge) in all.iter().enumerate() {
            if let Some(stop) = ledge.stop {
                platform_stops[stop.platform].push(index);
            }
        }

        let count = all.len();
        let mut map = Self {
            ballistics: Ballistics { gait, gravity: terrain.level().gravity },
            ledges: Ledges::new(all, gait.size),
            by_ledge: vec![LedgeLinks::default(); count],
            surveyed: AabbTree::new(std::iter::empty()),
            node_points: Vec::new(),
            platform_stops,
            hand_links: HandLinks::default(),
            placed_links: Vec::new(),
        };
        let extents: Vec<_> = (0..count).map(|ledge| map.survey(terrain, ledge, &[])).collect();
        map.surveyed = AabbTree::new(extents.iter().map(|extent| (extent.min, extent.max)));
        map.place_links(terrain);
        map
    }

    /// Brings the map up to date with a terrain whose shapes have changed within `edits`.
    pub fn update(&mut self, terrain: &Terrain, edits: &[Extent]) {
        // These are the places of the feet at which the body would touch an edit.
        let size = self.ballistics.gait.size;
        let touching = |edit: &Extent| Extent {
            min: edit.min - size * Vec2::new(0.5, 1.0),
            max: edit.max + Vec2::X * size.x / 2.0,
        };
        let edits: Vec<_> =
            edits.iter().map(|edit| touching(edit).grown(Vec2::splat(0.1))).collect();

        // Whether a portal takes a body depends on the room at its exit, however far away its door is.
        let is_near_edit = |exit: Vec2| edits.iter().any(|edit| edit.grown(size).contains(exit));
        if terrain.level().portals.iter().any(|portal| is_near_edit(portal.to)) {
            *self = Self::new(terrain, self.ballistics.gait);
            return;
        }

        for link in std::mem::take(&mut self.placed_links) {
            self.disconnect(&link);
        }
        let (gone, found) = self.changed_ledges(terrain, &edits);
        let mut changes = edits.clone();
        changes.extend(gone.iter().map(|ledge| self.ledges[*ledge].extent()));
        changes.extend(found.iter().map(Ledge::extent));
        let mut stale: Vec<usize> = changes
            .iter()
            .flat_map(|change| self.surveyed.overlapping(change.min, change.max))
            .collect();
        stale.retain(|ledge| !gone.contains(ledge));

        // The new ledges go in first, so that none takes the index of a ledge that links still name.
        stale.extend(found.into_iter().map(|ledge| self.ledges.insert(ledge)));
        self.by_ledge.resize(self.ledges.slot_count(), LedgeLinks::default());
        for ledge in gone {
            for survey in std::mem::take(&mut self.by_ledge[ledge].surveys) {
                survey.links.iter().for_each(|link| self.disconnect(link));
            }
            self.ledges.remove(ledge);
            self.surveyed.remove(ledge);
        }

        stale.sort_unstable();
        stale.dedup();
        let nearby: Vec<_> =
            edits.iter().map(|edit| edit.grown(Vec2::splat(OVERRUN_METERS))).collect();
        let has_inertia = self.ballistics.gait.movement.has_inertia();
        for ledge in stale {
            let extent = self.survey(terrain, ledge, if has_inertia { &nearby } else { &edits });
            self.surveyed.set(ledge, extent.min, extent.max);
        }
        self.place_links(terrain);
    }

    /// Returns the ledges that `edits` have done away with, and the new ledges that they have made.
    fn changed_ledges(&self, terrain: &Terrain, edits: &[Extent]) -> (Vec<usize>, Vec<Ledge>) {
        let size = self.ballistics.gait.size;
        let mut gone = Vec::new();
        let mut found: Vec<Ledge> = Vec::new();
        for edit in edits {
            // A ledge also knows what lies a little way past its ends, up or down a slope.
            let near = edit.grown(Vec2::new(1.0, 1.5) * OVERRUN_METERS);
            let mut old = self.ledges.overlapping_in_any_order(near);
            old.retain(|ledge| self.ledges[*ledge].stop.is_none());

            // A ledge that comes near the edit is made of the edit and of such ledges as did before.
            let mut searched = near;
            for ledge in old.iter().map(|ledge| self.ledges[*ledge].extent()) {
                searched.add(ledge.with_heights_of(near));
            }
            for other in
                edits.iter().filter(|other| other.min.y <= near.max.y && near.min.y <= other.max.y)
            {
                searched.add(self.joined_extent(*other).with_heights_of(near));
            }
            let searched = searched.grown(size);
            let colliders = terrain.colliders_near(size, searched.min, searched.max);
            let new = find_ledges(terrain, size, colliders, |ledge| ledge.extent().overlaps(near));

            let is_kept = |ledge: &Ledge| old.iter().any(|old| self.ledges[*old] == *ledge);
            let added: Vec<_> = new
                .iter()
                .filter(|ledge| !is_kept(ledge) && !found.contains(ledge))
                .copied()
                .collect();
            found.extend(added);
            gone.extend(old.iter().filter(|old| !new.contains(&self.ledges[**old])));
        }
        gone.sort_unstable();
        gone.dedup();
        (gone, found)
    }

    /// Returns the box around an edit and the ledges that it touches, which it may have joined.
    fn joined_extent(&self, edit: Extent) -> Extent {
        let mut joined = edit;
        for ledge in self.ledges.overlapping_in_any_order(edit) {
            joined.add(self.ledges[ledge].extent());
        }
        joined
    }

    /// Makes the surveys of one ledge, and keeps those old ones that are clear of `edits`. Returns the
    /// part of the level that the surveys depend on.
    fn survey(&mut self, terrain: &Terrain, ledge: usize, edits: &[Extent]) -> Extent {
        let mut old_surveys = std::mem::take(&mut self.by_ledge[ledge].surveys);
        let site = Site { terrain, ledges: &self.ledges, ballistics: &self.ballistics };
        let agenda = site.agenda(ledge);
        let mut extent = agenda.extent;
        let mut surveys = Vec::with_capacity(agenda.subjects.len());
        let mut outdated: Vec<Arc<MapLink>> = Vec::new();
        let mut new_links: Vec<Arc<MapLink>> = Vec::new();

        for (subject, source) in agenda.subjects {
            let is_still_true = |old: &Survey| {
                old.subject == subject && !edits.iter().any(|edit| edit.overlaps(old.extent))
            };
            let survey = match old_surveys.iter().position(is_still_true) {
                Some(index) => {
                    let mut survey = old_surveys.swap_remove(index);
                    survey.source = source;
                    for link in &mut survey.links {
                        if let Some(moved) = with_present_ledges(link, source, &self.ledges) {
                            outdated.push(std::mem::replace(link, Arc::new(moved)));
                            new_links.push(link.clone());
                        }
                    }
                    survey
                }
                None => {
                    let survey = site.survey(ledge, subject, source);
                    new_links.extend(survey.links.iter().cloned());
                    survey
                }
            };
            extent.add(survey.extent);
            surveys.push(survey);
        }

        for link in old_surveys.iter().flat_map(|survey| &survey.links).chain(&outdated) {
            self.disconnect(link);
        }
        for link in new_links {
            self.connect(link);
        }
        self.by_ledge[ledge].surveys = surveys;
        extent.grown(Vec2::splat(OVERRUN_METERS))
    }

    /// Finds the places of the level's nodes, and adds the hand-made links and the rides.
    fn place_links(&mut self, terrain: &Terrain) {
        let nodes = terrain.level().nodes.iter();
        self.node_points =
            nodes.map(|node| self.ledges.below(terrain, node.at, MAX_NODE_HEIGHT)).collect();
        let site = Site { terrain, ledges: &self.ledges, ballistics: &self.ballistics };
        self.hand_links = HandLinks::new(site, &self.node_points);
        self.placed_links =
            ride_links(site, &self.platform_stops).into_iter().map(Arc::new).collect();
        self.placed_links
            .extend(self.hand_links.added.iter().flat_map(|link| &link.forms).cloned());
        for link in self.placed_links.clone() {
            self.connect(link);
        }
    }

    fn connect(&mut self, link: Arc<MapLink>) {
        let outgoing = &mut self.by_ledge[link.from.ledge].outgoing;
        let index = outgoing
            .partition_point(|other| (other.from.at.x, other.id) < (link.from.at.x, link.id));
        outgoing.insert(index, link.clone());
        let incoming = &mut self.by_ledge[link.to.ledge].incoming;
        let index =
            incoming.partition_point(|other| (other.to.at.x, other.id) < (link.to.at.x, link.id));
        incoming.insert(index, link);
    }

    fn disconnect(&mut self, link: &Arc<MapLink>) {
        self.by_ledge[link.from.ledge].outgoing.retain(|other| !Arc::ptr_eq(other, link));
        self.by_ledge[link.to.ledge].incoming.retain(|other| !Arc::ptr_eq(other, link));
    }

    #[inline]
    pub(super) fn outgoing(&self, ledge: usize) -> &[Arc<MapLink>] {
        &self.by_ledge[ledge].outgoing
    }

    #[inline]
    pub(super) fn incoming(&self, ledge: usize) -> &[Arc<MapLink>] {
        &self.by_ledge[ledge].incoming
    }

    /// Returns the meters of a walk along one ledge, or `None` if that walk is barred.
    #[inline]
    pub(super) fn walk(&self, ledge: usize, from_x: f32, to_x: f32) -> Option<f32> {
        let snag = self.ledges[ledge].snags[side_index(to_x - from_x)];
        let is_snagged =
            snag.is_some_and(|(min, max)| from_x.min(to_x) < max && min < from_x.max(to_x));
        let is_barred = is_snagged || self.hand_links.bars_walk(ledge, from_x, to_x);
        (!is_barred).then(|| (to_x - from_x).abs())
    }

    /// Returns the index and the rejection of each hand-made link that a body of `speed` cannot take.
    pub fn failed_hand_links(&self, speed: f32) -> impl Iterator<Item = (usize, &Rejection)> {
        self.hand_links.failures(speed)
    }

    /// Returns the crossings onto a ledge that fail for a body of `speed`, nearest first.
    pub(super) fn rejections_onto(
        &self,
        onto: usize,
        speed: f32,
    ) -> impl Iterator<Item = Rejection> {
        let speed = speeds::round_down(speed);
        self.by_ledge[onto].surveys.iter().filter_map(move |survey| {
            let Subject::Crossing(source) = survey.subject else { return None };
            let is_linked =
                |link: &Arc<MapLink>| Some(link.from.ledge) == survey.source && link.suits(speed);
            let failure = survey.failure.filter(|_| !source.is_in_portal)?;
            if self.incoming(onto).iter().any(is_linked) {
                return None;
            }

            let target = &self.ledges[onto];
            let inset = self.ballistics.gait.size.x / 2.0;
            let takeoff = source.point_near(target.point_near(source.left.x, inset).x, inset);
            let landing = target.point_near(takeoff.x, inset);
            let offset = landing - takeoff;
            let gait = &self.ballistics.gait;
            let jumps = gait.jumps_per_flight();
            let reach = speed * self.ballistics.air_time(gait.jump, offset.y / jumps) * jumps;
            let is_too_far =
                failure != LinkFailure::TooHigh && offset.x.abs() - 2.0 * inset > reach;
            let is_only_too_slow =
                !survey.links.is_empty() && failure == LinkFailure::LandsElsewhere;
            let reason = if is_too_far || is_only_too_slow { LinkFailure::TooFar } else { failure };
            Some(Rejection { takeoff, landing, reason })
        })
    }

    /// Returns why a hand-made link onto a ledge fails for a body of `speed`, or else why the nearest
    /// generated jump onto it does.
    pub(super) fn failure_onto(&self, ledge: usize, speed: f32) -> Option<LinkFailure> {
        let ends_on_ledge = |rejection: &&Rejection| {
            self.ledges.near_floor(rejection.landing).is_some_and(|end| end.ledge == ledge)
        };
        let by_hand =
            self.failed_hand_links(speed).map(|(_, rejection)| rejection).find(ends_on_ledge);
        if let Some(rejection) = by_hand {
            return Some(rejection.reason);
        }

        // No jump is tried from a floor that is far below, though that floor may be the nearest.
        let nearest = self.rejections_onto(ledge, speed).next();
        let depth = nearest.map_or(f32::MAX, |jump| jump.takeoff.distance(jump.landing));
        let reach = self.ballistics.gait.jump * self.ballistics.gait.jumps_per_flight();
        let top = self.ledges[ledge].extent();
        let below = Extent {
            min: top.min - Vec2::new(reach, depth),
            max: Vec2::new(top.max.x + reach, top.min.y - reach),
        };
        if depth > reach + EXPLAINED_DEPTH
            && !self.ledges.overlapping_in_any_order(below).is_empty()
        {
            return Some(LinkFailure::TooHigh);
        }
        nearest.map(|rejection| rejection.reason)
    }
}

/// Returns a copy of a link that still works, if a ledge of that link has been replaced by another.
/// `source` is the ledge that the link starts from, if the link is a crossing.
fn with_present_ledges(link: &MapLink, source: Option<usize>, ledges: &Ledges) -> Option<MapLink> {
    let from = source.unwrap_or(link.from.ledge);
    let to = if ledges.has(link.to.ledge) {
        link.to.ledge
    } else {
        ledges.under_trial_feet(link.to.at)?.ledge
    };
    (from != link.from.ledge || to != link.to.ledge).then(|| MapLink {
        from: LedgePoint { ledge: from, ..link.from },
        to: LedgePoint { ledge: to, ..link.to },
        ..link.clone()
    })
}
