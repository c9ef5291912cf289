//! Finds the links that start with a move from one ledge, and lead wherever that move ends: running
//! off an end, climbing a ladder, and jumping into a portal.

use std::sync::Arc;

use glam::Vec2;

use super::{
    builder::{LinkBuilder, LinkEnds, Proposal},
    shapes::{LedgeGap, PREFERRED_CLEARANCE, TAKEOFF_INSET, running_off},
};
use crate::{
    api::{Footing, LinkKind},
    mind::LinkTraversal,
    movement::{Drive, Motion},
    nav::platformer::{
        extent::Extent,
        ledges::{LEDGE_MARGIN, Ledge, LedgePoint, Ledges},
        link_trial::LANDING_TOLERANCE,
        map_link::{MapLink, rank_alternatives},
        speeds::MIN_LINK_SPEED,
    },
};

/// The speed at which a body steps off a ledge to fall straight down, in meters a second. A slower
/// body may take that link too.
const STEPPING_SPEED: f32 = 1.5;
/// A body that steps off a ledge falls this many meters clear of its end.
const STEPPING_CLEARANCE: f32 = 0.1;
/// Each floor of a ladder is joined to this many above it and below it, because floors may be level,
/// one on each side.
const FLOORS_JOINED: usize = 3;

impl LinkBuilder<'_> {
    /// Adds a walk onto the next ledge, or else the falls or the portal past one end of a ledge.
    pub fn add_links_off_end(&mut self, from: usize, side: f32) {
        let ballistics = self.site.ballistics;
        let source = &self.site.ledges[from];
        let end = source.end(side);
        if !self.add_walk_past_end(from, side) {
            return;
        }

        let takeoff = source.point_near(end.x, TAKEOFF_INSET);
        let usual_speed = ballistics.usual_speed();
        for speed in [usual_speed, usual_speed / 2.0, STEPPING_SPEED, MIN_LINK_SPEED] {
            let mut proposal = Proposal::running(running_off(takeoff, side * speed));
            let mut landing = self.explore(source, &proposal);
            // A body cannot steer through a portal, so where it lands there depends on its speed.
            let steps_off =
                speed == STEPPING_SPEED && !landing.is_some_and(|(_, is_portal)| is_portal);
            if steps_off {
                proposal.traversal.aim = Some(end.x + side * STEPPING_CLEARANCE);
                landing = self.explore(source, &proposal).filter(|(_, is_portal)| !is_portal);
            }
            if let Some((onto, is_portal)) = landing
                && (onto != from || is_portal)
                && let Some(mut link) = self.prove(LinkEnds { from, source, onto }, &proposal)
            {
                if steps_off || speed == MIN_LINK_SPEED {
                    link.least_speed = 0.0;
                }
                self.links.push(link);
            }
            if steps_off {
                break;
            }
        }
        rank_alternatives(&mut self.links);
    }

    /// Takes a few short steps past the end of a ledge, and adds a walk if they lead onto another.
    /// Returns whether they lead into the air or a portal instead.
    fn add_walk_past_end(&mut self, from: usize, side: f32) -> bool {
        const STEP_METERS: f32 = 0.03;
        let ledges = self.site.ledges;
        let gait = &self.site.ballistics.gait;
        let start = ledges.point_on(from, ledges[from].end(side).x, LEDGE_MARGIN);
        self.extent.add(
            Extent::between(start.at, start.at).grown(Vec2::splat(0.5 + gait.movement.step_up)),
        );

        let mut motion = Motion::at_rest(gait.size, start.at, Footing::Ground);
        motion.movement.step_up = gait.movement.step_up;
        for _ in 0..4 {
            let met = self.site.terrain.walk(
                &mut motion,
                Drive { run: side * STEP_METERS * 10.0, ..Drive::default() },
                0.1,
            );
            if met.hazard || met.wall {
                return false;
            }
            if met.portal || motion.footing != Footing::Ground {
                return true;
            }
            if let Some(landing) = ledges.under_trial_feet(motion.position)
                && landing.ledge != from
            {
                self.note_landing(landing.ledge);
                let traversal = LinkTraversal {
                    landing: landing.at,
                    ..LinkTraversal::new(start.at, side, 0.0)
                };
                let to = ledges.point_on(landing.ledge, landing.at.x, LEDGE_MARGIN);
                let meters = (to.at.x - start.at.x).abs();
                self.links
                    .push(MapLink { meters, ..MapLink::new(LinkKind::Walk, start, to, traversal) });
                return false;
            }
        }
        false
    }

    /// Adds the climbs from a ledge to the next ledges that a ladder passes, stands beside or hangs
    /// over.
    pub fn add_climbs(&mut self, from: usize, ladder: Extent) {
        let ledges = self.site.ledges;
        let floors = ladder_floors(self.site.ledges, ladder, self.site.ballistics.gait.jump);
        self.extent.add(ladder.grown(Vec2::Y * self.site.ballistics.gait.jump));
        let Some(rank) = floors.iter().position(|floor| floor.ledge == from) else { return };

        let own_height = floors[rank].at.y;
        for floor in
            floors.iter().take(rank + FLOORS_JOINED + 1).skip(rank.saturating_sub(FLOORS_JOINED))
        {
            let [low, high] = [own_height.min(floor.at.y), own_height.max(floor.at.y)];
            if high > low.max(ladder.min.y) + LEDGE_MARGIN {
                self.add_climb(LinkEnds { from, source: &ledges[from], onto: floor.ledge }, ladder);
            }
        }
    }

    fn add_climb(&mut self, ends: LinkEnds, ladder: Extent) {
        let mut climber = *self.site.ballistics;
        climber.gait.speed = climber.usual_speed();
        // The middle of the ladder is tried first, but a wide body may have to keep to one side.
        for fraction in [0.5, 0.25, 0.75, 0.02, 0.98] {
            let column = ladder.min.x + (ladder.max.x - ladder.min.x) * fraction;
            let inset = |ledge: &Ledge| {
                let inside = ledge.point_near(column, TAKEOFF_INSET);
                let is_on_ladder = (ladder.min.x..=ladder.max.x).contains(&inside.x);
                if is_on_ladder { inside } else { ledge.point_near(column, LEDGE_MARGIN) }
            };
            let points = [inset(ends.source), inset(&self.site.ledges[ends.onto])];
            let traversal = LinkTraversal::climbing(points, column, ladder.min.y, &climber);
            if let Ok(mut link) = self.run_exactly(ends, &Proposal::from_rest(traversal))
                && link.traversal.landing.distance(points[1]) < LANDING_TOLERANCE
            {
                link.meters = std::mem::take(&mut link.seconds) * climber.gait.speed;
                link.traversal.landing = points[1];
                self.links.push(link);
                return;
            }
        }
    }

    /// Adds jumps into a portal that stands on no ledge, and that no walk therefore enters.
    pub fn add_jump_into_portal(&mut self, from: usize, door: Extent) {
        let ledges = self.site.ledges;
        let ballistics = self.site.ballistics;
        let source = &ledges[from];
        let foot = Vec2::new(door.min.x.midpoint(door.max.x), door.min.y);
        self.extent.add(door.grown(Vec2::ONE));
        self.extent.add(source.extent());
        if source.is_in_portal || ledges.under_feet(foot).is_some() {
            return;
        }

        // The jumps aim at the bottom of the door, as if that were a one-way platform.
        let target = Ledge { left: door.min, right: door.max.with_y(foot.y), ..Ledge::default() };
        let below = source.point_near(foot.x, TAKEOFF_INSET);
        let upward = ballistics.straight_up(below, foot.y - below.y + PREFERRED_CLEARANCE);
        let mut proposals = vec![Proposal::from_rest(upward)];
        proposals.retain(|_| foot.y > below.y);
        for side in [-1.0, 1.0] {
            let gap = LedgeGap {
                source,
                target: &target,
                edge: target.end(-side),
                side,
                headroom: f32::MAX,
                opening: f32::MAX,
                is_from_rest: false,
            };
            let shapes =
                ballistics.shapes_across(&gap).into_iter().filter(|shape| !shape.has_legs());
            proposals
                .extend(shapes.map(|shape| shape.at_speed(&gap, ballistics, shape.natural_speed)));
        }

        let mut limit = ballistics.gait.speed;
        for mut proposal in proposals {
            // Past the portal there is nothing to steer to.
            proposal.traversal.aim = None;
            proposal.traversal.legs = Arc::default();
            let speed = proposal.traversal.speed.abs();
            if speed <= limit
                && let Some((onto, true)) = self.explore(source, &proposal)
                && let Some(link) = self.prove(LinkEnds { from, source, onto }, &proposal)
            {
                limit = speed * 0.9 - 0.01;
                self.links.push(link);
            }
        }
        rank_alternatives(&mut self.links);
    }
}

/// Returns the point nearest to a ladder of each ledge from which a body that jumps `jump` meters
/// can get onto that ladder, from the bottom up.
pub(in crate::nav::platformer) fn ladder_floors(
    ledges: &Ledges,
    ladder: Extent,
    jump: f32,
) -> Vec<LedgePoint> {
    let middle = ladder.min.x.midpoint(ladder.max.x);
    let reach =
        Extent { min: ladder.min - Vec2::Y * jump, max: ladder.max + Vec2::Y * LEDGE_MARGIN };
    let fixed = ledges.overlapping(reach).into_iter().filter(|ledge| ledges[*ledge].stop.is_none());
    let mut floors: Vec<_> =
        fixed.map(|ledge| ledges.point_on(ledge, middle, LEDGE_MARGIN)).collect();
    floors.sort_by(|a, b| a.at.y.total_cmp(&b.at.y));
    floors
}
