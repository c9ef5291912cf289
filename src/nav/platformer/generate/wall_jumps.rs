//! Finds the links that jump off walls.
//!
//! From a ledge, the body jumps to each wall nearby. It then climbs from wall to wall, or up one wall,
//! for as long as that gains height. After each wall jump, it tries to land on the ledges around it.

use std::sync::Arc;

use glam::Vec2;

use super::{
    builder::{LinkBuilder, LinkEnds, Proposal},
    shapes::{TAKEOFF_INSET, aim_for},
};
use crate::{
    api::Footing,
    mind::{FlightLeg, LegEnd, LinkTraversal},
    movement::Motion,
    nav::platformer::{
        extent::Extent,
        link_trial::{COARSE_DT, LinkTrial},
        map_link::rank_alternatives,
        speeds,
    },
    space::ColliderKind,
};

/// The speeds that climbs are tried at, as shares of the link map's top speed.
const SPEED_SHARES: [f32; 6] = [1.0 / 6.0, 0.25, 0.375, 0.5, 0.75, 1.0];
/// Only this many of the nearest walls are tried from one ledge.
const MAX_WALLS: usize = 4;
/// After each wall jump, only this many of the nearest ledges are tried.
const MAX_LANDINGS: usize = 4;
/// The most wall jumps in one link.
const MAX_WALL_JUMPS: usize = 48;
/// A climb ends once it has led to this many ledges, from which other climbs go on.
const MAX_LINKS_PER_CLIMB: usize = 3;
/// A climb goes on only while each wall jump gains this many meters.
const MIN_GAIN: f32 = 0.3;
/// The meters that are searched for a wall across a shaft, and for a landing.
const SEARCH_WIDTH: f32 = 8.0;

/// The first wall of a climb.
struct FirstWall {
    /// The x of the feet when the body touches the wall.
    x: f32,
    side: f32,
    /// The y of the feet from which the body is beside the wall, and not under it.
    bottom: f32,
    /// The air jumps that it takes to get up to the wall.
    air_jumps: u32,
}

/// A climb so far, just after a wall jump.
struct Climb {
    /// The link from its takeoff, with the legs so far.
    proposal: Proposal,
    trial: LinkTrial,
    /// The side that the last wall was on, and the x at which the body touched it.
    side: f32,
    wall_x: f32,
    air_jumps_left: u32,
}

impl Climb {
    /// Returns a copy of the climb, and of its trial, that goes on with `more` legs.
    fn with_legs(&self, more: &[FlightLeg]) -> Self {
        let legs: Arc<[FlightLeg]> =
            self.proposal.traversal.legs.iter().chain(more).copied().collect();
        let mut climb =
            Self { proposal: self.proposal.clone(), trial: self.trial.clone(), ..*self };
        climb.proposal.traversal.legs = legs.clone();
        climb.trial.traversal.legs = legs;
        climb
    }
}

impl LinkBuilder<'_> {
    pub fn add_wall_jumps(&mut self, from: usize) {
        let ballistics = self.site.ballistics;
        let walls = self.first_walls(from);
        for share in SPEED_SHARES {
            for wall in &walls {
                let speed = speeds::round_up(ballistics.gait.speed * share);
                let mut climb = self.start_climb(from, wall, speed);
                let first_link = self.links.len();
                for _ in 0..MAX_WALL_JUMPS {
                    let Some(present) = climb else { break };
                    self.add_landings(from, &present);
                    if self.links.len() - first_link >= MAX_LINKS_PER_CLIMB {
                        break;
                    }
                    climb = self.climb_on(&present);
                }
            }
        }
        rank_alternatives(&mut self.links);
    }

    /// Returns the nearest walls that the body can touch at the peak of a jump from a ledge.
    fn first_walls(&mut self, from: usize) -> Vec<FirstWall> {
        let gait = &self.site.ballistics.gait;
        let source = &self.site.ledges[from];
        let mut searched = source.extent().grown(Vec2::X * SEARCH_WIDTH);
        searched.max.y += self.site.reach().y;
        self.extent.add(searched);

        let mut walls: Vec<FirstWall> = Vec::new();
        for solid in self.site.terrain.colliders_near(gait.size, searched.min, searched.max) {
            let faces =
                [(1.0, solid.min.x - gait.size.x / 2.0), (-1.0, solid.max.x + gait.size.x / 2.0)];
            for (side, x) in faces.into_iter().filter(|_| solid.kind == ColliderKind::Solid) {
                let takeoff = source.point_near(x, TAKEOFF_INSET);
                let is_ahead = (x - takeoff.x) * side > -0.01;
                // A wall that the body would touch only on its way down still lengthens a jump.
                let heights = (0..=gait.movement.air_jumps)
                    .map(|jumps| (jumps, gait.jump * (jumps + 1) as f32));
                let mut heights = heights
                    .flat_map(|(jumps, peak)| [(jumps, peak), (jumps, peak / 2.0), (jumps, 0.0)]);
                let touch = heights.find(|(_, height)| {
                    let feet = Vec2::new(x, takeoff.y + height);
                    let is_on_foot = *height < gait.jump && (x - takeoff.x).abs() < gait.size.x;
                    !is_on_foot
                        && solid.overlaps(gait.size, feet + Vec2::X * side * 0.02)
                        && self.site.terrain.solid_at(gait.size, feet).is_none()
                });
                if let Some((air_jumps, _)) = touch.filter(|_| is_ahead) {
                    walls.push(FirstWall { x, side, bottom: solid.min.y - gait.size.y, air_jumps });
                }
            }
        }

        let distance = |wall: &FirstWall| (wall.x - source.point_near(wall.x, 0.0).x).abs();
        let key =
            |wall: &FirstWall| (distance(wall), wall.x, wall.side, wall.air_jumps, wall.bottom);
        walls.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        walls.dedup_by(|a, b| a.x == b.x && a.side == b.side);
        // Every wall that rises over the ledge itself is kept, since a long floor may have many.
        let overhead = walls.iter().filter(|wall| distance(wall) < 0.01).count();
        walls.truncate(overhead.max(MAX_WALLS));
        walls
    }

    /// Jumps from a ledge to a wall, and off that wall.
    fn start_climb(&mut self, from: usize, wall: &FirstWall, speed: f32) -> Option<Climb> {
        let ballistics = self.site.ballistics;
        let source = &self.site.ledges[from];
        let &FirstWall { x, side, bottom, air_jumps } = wall;
        // The body takes off clear of a wall that hangs over the ledge, and reaches it near its peak.
        let distance = (speed * ballistics.rise_time(ballistics.gait.jump)).min(1.0);
        let takeoff = source.point_near(x - side * distance, TAKEOFF_INSET);
        let air_jump = FlightLeg { toward: x - side * 0.1, end: LegEnd::AirJump(f32::MAX) };
        let hold_off = FlightLeg { toward: x - side * 0.1, end: LegEnd::RisesTo(bottom + 0.05) };
        let mut legs = vec![air_jump; air_jumps as usize];
        if bottom > takeoff.y {
            legs.push(hold_off);
        }
        legs.push(FlightLeg { toward: x, end: LegEnd::WallJump(side) });

        let traversal = LinkTraversal {
            legs: legs.into(),
            ..LinkTraversal::new(takeoff, side * speed, ballistics.gait.jump)
        };
        let proposal = Proposal::running(traversal);
        let takeoff_speed = self.takeoff_speed(source, &proposal);
        let trial =
            LinkTrial::new(ballistics, proposal.traversal.clone(), takeoff_speed, COARSE_DT);
        let air_jumps_left = ballistics.gait.movement.air_jumps - air_jumps;
        self.fly_to_wall(Climb { proposal, trial, side, wall_x: x, air_jumps_left })
    }

    /// Flies a climb's remaining legs, and returns the climb if they end with a jump off its wall.
    fn fly_to_wall(&mut self, mut climb: Climb) -> Option<Climb> {
        let has_finished = climb.trial.finish_legs(self.course(None));
        self.note_trial(&climb.trial);
        let Motion { velocity, footing, .. } = climb.trial.motion;
        let has_jumped_off =
            footing == Footing::Air && velocity.y > 0.0 && velocity.x * climb.side <= 0.0;
        (has_finished && has_jumped_off).then_some(climb)
    }

    /// Returns the climb after one more wall jump, off the wall across the shaft or else off the same
    /// wall, if that gains height.
    fn climb_on(&mut self, climb: &Climb) -> Option<Climb> {
        let Motion { size, position, velocity, .. } = climb.trial.motion;
        let height = self.site.ballistics.height_left(velocity.y);
        let mut probe = Motion::at_rest(size, position + Vec2::Y * height / 2.0, Footing::Air);
        let across = Vec2::X * -climb.side * SEARCH_WIDTH;
        self.extent.add(
            Extent::between(probe.position, probe.position + across).grown(Vec2::splat(height)),
        );
        self.site.terrain.fly(&mut probe, across, 1.0);
        let opposite = (probe.velocity.x == 0.0).then_some((-climb.side, probe.position.x));

        opposite.into_iter().chain([(climb.side, climb.wall_x)]).find_map(|(side, wall_x)| {
            let next =
                climb.with_legs(&[FlightLeg { toward: wall_x, end: LegEnd::WallJump(side) }]);
            let next = self.fly_to_wall(Climb { side, wall_x, ..next })?;
            (next.trial.motion.position.y > position.y + MIN_GAIN).then_some(next)
        })
    }

    /// Adds a link to each ledge nearby that the body can land on from where it is in a climb.
    fn add_landings(&mut self, from: usize, climb: &Climb) {
        let ledges = self.site.ledges;
        let ballistics = self.site.ballistics;
        let Motion { position, velocity, .. } = climb.trial.motion;
        let speed = climb.proposal.traversal.speed.abs();
        let peak = position.y + ballistics.height_left(velocity.y);
        let highest = peak + ballistics.gait.jump * climb.air_jumps_left as f32;
        let searched = Extent {
            min: position - Vec2::new(SEARCH_WIDTH, 3.0),
            max: Vec2::new(position.x + SEARCH_WIDTH, highest),
        };
        self.extent.add(searched.grown(Vec2::X * SEARCH_WIDTH));

        let mut targets = ledges.overlapping(searched);
        targets.retain(|onto| *onto != from && self.is_worth_a_wall_jump(from, *onto, speed));
        let here = Extent::between(position.with_y(peak), position.with_y(peak));
        targets.sort_by(|a, b| {
            ledges[*a].extent().distance(here).total_cmp(&ledges[*b].extent().distance(here))
        });
        for onto in targets.into_iter().take(MAX_LANDINGS) {
            let target = &ledges[onto];
            let landing = target.point_near(position.x, ballistics.gait.size.x);
            let aim =
                aim_for(ballistics, target, landing.x, (landing.x - position.x).signum(), speed);
            let mut endings = vec![Vec::new()];
            if climb.air_jumps_left > 0 {
                // Beside the wall, the button would make another wall jump.
                let toward = if (aim - position.x) * climb.side > 0.0 {
                    climb.wall_x - climb.side * 0.2
                } else {
                    aim
                };
                endings.push(vec![
                    FlightLeg { toward, end: LegEnd::AirJump(f32::MAX) };
                    climb.air_jumps_left as usize
                ]);
            }
            if ballistics.gait.movement.dash.is_some() {
                let dash = FlightLeg { toward: aim, end: LegEnd::Dash };
                endings.push(endings[endings.len() - 1].iter().copied().chain([dash]).collect());
            }

            let link = endings.iter().find_map(|legs| {
                let Climb { mut proposal, mut trial, .. } = climb.with_legs(legs);
                proposal.traversal.aim = Some(aim);
                trial.traversal.aim = Some(aim);
                let landing = trial.finish(self.course(Some(target)));
                self.note_trial(&trial);
                landing?;
                self.prove(LinkEnds { from, source: &ledges[from], onto }, &proposal)
            });
            self.links.extend(link);
        }
    }

    /// Returns whether a link to the ledge `onto` at `speed` would add anything. It would not if a
    /// plain jump has the reach, or if a slower climb leads there, except at the usual speed.
    fn is_worth_a_wall_jump(&self, from: usize, onto: usize, speed: f32) -> bool {
        let ballistics = self.site.ballistics;
        let [source, target] = [from, onto].map(|ledge| &self.site.ledges[ledge]);
        let rise = target.extent().min.y - source.extent().max.y;
        let width = (target.left.x - source.right.x).max(source.left.x - target.right.x);
        let jump = ballistics.gait.jump;
        let is_plain = rise < jump - 0.1 && width < speed * ballistics.air_time(jump, rise) * 0.8;

        let is_usual = speed == ballistics.usual_speed();
        let is_linked = self
            .links
            .iter()
            .any(|link| link.to.ledge == onto && (!is_usual || link.least_speed == speed));
        target.stop.is_none() && !target.is_in_portal && !is_plain && !is_linked
    }
}
