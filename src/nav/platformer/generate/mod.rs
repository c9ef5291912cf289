//! Generates links, by proposing moves and keeping those that pass their trials.
//!
//! The work is cut into [`Survey`]s, each of which belongs to one ledge and knows what part of the
//! level it depends on. So after an edit, only the surveys near that edit are made again.
//!
//! - `crossings` finds the jumps and drops onto a ledge from one ledge nearby. `shapes` proposes them.
//! - `departures` finds where running off a ledge's ends, its ladders and its portals lead.
//! - `wall_jumps` finds where the walls near a ledge lead.
//! - `hand_links` and `rides` make the links that the designer has placed, which belong to no survey.
//! - `builder` runs the trials that prove a proposal, with a margin.
//!
//! Ledges are given by their index in [`Ledges`]. A `side` is -1 for left or 1 for right.

mod builder;
mod crossings;
mod departures;
mod hand_links;
mod rides;
mod shapes;
mod wall_jumps;

use std::sync::Arc;

use builder::LinkBuilder;
pub(super) use departures::ladder_floors;
use glam::Vec2;
pub(super) use hand_links::HandLinks;
pub(super) use rides::ride_links;

use super::{
    ballistics::Ballistics,
    extent::Extent,
    ledges::{Ledge, Ledges},
    map_link::MapLink,
};
use crate::{
    nav::LinkFailure,
    space::{ColliderKind, Terrain},
};

/// A jump onto a ledge is tried from ledges up to this many meters above it. Running off the end of
/// a ledge has no such limit.
const MAX_DROP: f32 = 32.0;
/// A ledge that is up to this many meters too low is tried too, so that the designer sees why it fails.
pub(super) const EXPLAINED_DEPTH: f32 = 4.0;
/// Only this many of the nearest ledges are tried, which keeps the work in proportion to the
/// level's size.
const MAX_SOURCE_LEDGES: usize = 24;
/// A crossing sees only the part of its source ledge that is within this many meters of its reach.
const RUN_UP_WINDOW: f32 = 8.0;

/// What all the surveys of one link map work with.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub terrain: &'a Terrain,
    pub ledges: &'a Ledges,
    pub ballistics: &'a Ballistics,
}

/// What one survey looks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Subject {
    /// Jumps and drops onto the survey's ledge, from this part of another ledge.
    Crossing(Ledge),
    /// Running off the end on this side.
    End(f32),
    /// Climbing the ladder that fills this box.
    Ladder(Extent),
    /// Jumping into the portal whose door fills this box.
    Portal(Extent),
    WallJumps,
}

/// The result of looking for links on one subject.
#[derive(Clone, Debug)]
pub(super) struct Survey {
    pub subject: Subject,
    /// Every place of the feet at which a change to the level could change the result.
    pub extent: Extent,
    pub links: Vec<Arc<MapLink>>,
    /// Why the likeliest proposal failed, if any did.
    pub failure: Option<LinkFailure>,
    /// For a crossing, the ledge that it starts from.
    pub source: Option<usize>,
}

/// What is to be surveyed for one ledge.
pub(super) struct Agenda {
    /// Each subject, with its source ledge if it is a crossing. Crossings come nearest first.
    pub subjects: Vec<(Subject, Option<usize>)>,
    /// The part of the level that decided the list.
    pub extent: Extent,
}

impl Site<'_> {
    /// Lists the surveys that belong to a ledge.
    pub fn agenda(&self, owner: usize) -> Agenda {
        let ledge = &self.ledges[owner];
        let mut agenda = Agenda { subjects: Vec::new(), extent: ledge.extent() };
        if !ledge.is_in_portal {
            self.add_crossings(owner, &mut agenda);
        }
        if ledge.stop.is_some() {
            return agenda;
        }

        let gait = &self.ballistics.gait;
        agenda.subjects.extend([(Subject::End(-1.0), None), (Subject::End(1.0), None)]);
        if gait.movement.wall_jump.is_some() {
            agenda.subjects.push((Subject::WallJumps, None));
        }
        let mut overhead = ledge.extent();
        overhead.max.y += gait.jump;
        agenda.extent.add(overhead);
        for ladder in ladders_in(self.terrain, overhead) {
            agenda.subjects.push((Subject::Ladder(ladder), None));
        }
        if !self.terrain.level().portals.is_empty() {
            let Extent { min, max } = ledge.extent().grown(self.reach());
            for collider in self.terrain.colliders_near(Vec2::ZERO, min, max) {
                if matches!(collider.kind, ColliderKind::Portal(_)) {
                    let door = Extent::between(collider.min, collider.max);
                    agenda.subjects.push((Subject::Portal(door), None));
                }
            }
        }
        agenda
    }

    /// Returns how far to the side and how high the body can get, with all its moves but wall jumps.
    fn reach(&self) -> Vec2 {
        let gait = &self.ballistics.gait;
        let jumps = gait.jumps_per_flight();
        let seconds = self.ballistics.air_time(gait.jump, -MAX_DROP / jumps) * jumps;
        let dash = gait.movement.dash.map_or(0.0, |dash| dash.speed * dash.seconds);
        Vec2::new(gait.speed * seconds + dash, gait.jump * jumps)
    }

    fn add_crossings(&self, onto: usize, agenda: &mut Agenda) {
        let target = self.ledges[onto].extent();
        let reach = self.reach();
        let searched = Extent {
            min: target.min - Vec2::new(reach.x, reach.y + EXPLAINED_DEPTH),
            max: target.max + Vec2::new(reach.x, MAX_DROP),
        };

        let window = [searched.min.x - RUN_UP_WINDOW, searched.max.x + RUN_UP_WINDOW];
        let mut sources: Vec<(f32, Ledge, usize)> = Vec::new();
        for index in self.ledges.overlapping_in_any_order(searched) {
            if index != onto {
                let source = part_within(&self.ledges[index], window);
                sources.push((source.extent().distance(target), source, index));
            }
        }
        sources.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.order(&b.1)));

        // A ledge that is farther than the last of a full list makes no difference to the list.
        let farthest = sources.get(MAX_SOURCE_LEDGES - 1).map_or(f32::MAX, |source| source.0);
        let nearby = target.grown(Vec2::splat(farthest));
        agenda
            .extent
            .add(Extent { min: searched.min.max(nearby.min), max: searched.max.min(nearby.max) });
        for (_, source, index) in sources.into_iter().take(MAX_SOURCE_LEDGES) {
            agenda.subjects.push((Subject::Crossing(source), Some(index)));
        }
    }

    /// Makes one survey of the ledge `owner`.
    pub fn survey(&self, owner: usize, subject: Subject, source: Option<usize>) -> Survey {
        let mut builder = LinkBuilder::new(*self);
        match subject {
            Subject::Crossing(part) => builder.add_crossings(source.unwrap_or(owner), &part, owner),
            Subject::End(side) => builder.add_links_off_end(owner, side),
            Subject::Ladder(ladder) => builder.add_climbs(owner, ladder),
            Subject::Portal(door) => builder.add_jump_into_portal(owner, door),
            Subject::WallJumps => builder.add_wall_jumps(owner),
        }
        let LinkBuilder { extent, links, failure, .. } = builder;
        Survey {
            subject,
            extent,
            links: links.into_iter().map(Arc::new).collect(),
            failure,
            source,
        }
    }
}

/// Returns the part of a flat ledge that is within a range of x, or the whole of a sloping one.
fn part_within(ledge: &Ledge, [min_x, max_x]: [f32; 2]) -> Ledge {
    let mut part = *ledge;
    if ledge.left.y == ledge.right.y {
        if ledge.left.x < min_x {
            part.left.x = min_x;
            part.has_safe_ends[0] = true;
        }
        if ledge.right.x > max_x {
            part.right.x = max_x;
            part.has_safe_ends[1] = true;
        }
    }
    part
}

/// Returns the box of each ladder that overlaps `extent`, from left to right and then upward.
pub(super) fn ladders_in(terrain: &Terrain, extent: Extent) -> Vec<Extent> {
    let colliders = terrain.colliders_near(Vec2::ZERO, extent.min, extent.max);
    let ladders = colliders.iter().filter(|collider| collider.kind == ColliderKind::Ladder);
    let mut boxes: Vec<_> = ladders.map(|ladder| Extent::between(ladder.min, ladder.max)).collect();
    boxes.sort_by(|a, b| a.min.x.total_cmp(&b.min.x).then(a.min.y.total_cmp(&b.min.y)));
    boxes
}
