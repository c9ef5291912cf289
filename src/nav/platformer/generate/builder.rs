//! Proves proposed links, and collects those that pass.
//!
//! No character controller moves exactly as the mover does, so a link must pass three trials. The
//! *weak* trial is early and slow, the *strong* trial is late and fast, and both take coarse steps.
//! The *exact* trial gives the link its landing, its cost and its path.

use glam::Vec2;
use smallvec::SmallVec;

use super::Site;
use crate::{
    api::LinkKind,
    mind::{LegEnd, LinkTraversal},
    movement::platform_collider,
    nav::{
        LinkFailure,
        platformer::{
            extent::Extent,
            ledges::{LEDGE_MARGIN, Ledge, LedgePoint},
            link_trial::{COARSE_DT, Course, FINE_DT, LinkTrial, ODD_DT, TRIAL_DT},
            map_link::MapLink,
            takeoff::{EXTRA_TAKEOFF_SPEED, LEAST_TAKEOFF_SHARE, RESTING_SPEED, takeoff_slack},
        },
    },
    space::Collider,
};

/// The share by which the weak trial is slower than the link, and the strong trial faster.
pub(super) const SPEED_MARGIN: f32 = 0.03;
/// A body that runs off an edge must not be able to step over the hole in a tick of this many seconds.
const LONG_TICK: f32 = 1.0 / 20.0;

/// A move that may become a link.
#[derive(Clone)]
pub(super) struct Proposal {
    pub traversal: LinkTraversal,
    /// Whether the body is running as it takes off. Otherwise it starts from rest.
    pub is_running: bool,
    /// Whether the body is to enter an opening so low that it would slide past, once it is stopped.
    pub must_miss_walls: bool,
}

impl Proposal {
    pub fn running(traversal: LinkTraversal) -> Self {
        Self { traversal, is_running: true, must_miss_walls: false }
    }

    pub fn from_rest(traversal: LinkTraversal) -> Self {
        Self { is_running: false, ..Self::running(traversal) }
    }
}

/// The two ledges of a link.
#[derive(Clone, Copy)]
pub(super) struct LinkEnds<'a> {
    pub from: usize,
    /// The part of the ledge `from` that the link may use.
    pub source: &'a Ledge,
    pub onto: usize,
}

pub(super) struct LinkBuilder<'a> {
    pub site: Site<'a>,
    /// Every place that the trials have come near.
    pub extent: Extent,
    pub links: Vec<MapLink>,
    /// Why the first proposal that failed did so.
    pub failure: Option<LinkFailure>,
    /// The moving platforms that the trials find at their stops.
    platforms: SmallVec<[Collider; 2]>,
}

/// Returns the kind of link that a traversal turned out to be in its trial.
fn link_kind(trial: &LinkTrial) -> LinkKind {
    let traversal = &trial.traversal;
    let ability_of = |end: LegEnd| match end {
        LegEnd::AirJump(_) => Some(LinkKind::AirJump),
        LegEnd::Dash => Some(LinkKind::Dash),
        LegEnd::WallJump(_) => Some(LinkKind::WallJump),
        LegEnd::RisesTo(_) | LegEnd::FallsTo(_) => None,
    };
    let legs_done = traversal.legs.iter().take(traversal.progress.legs_done as usize);
    if trial.met.portal {
        LinkKind::Portal
    } else if traversal.is_climb {
        LinkKind::Ladder
    } else if let Some(ability) = legs_done.filter_map(|leg| ability_of(leg.end)).max() {
        ability
    } else if traversal.jump != 0.0 {
        LinkKind::Jump
    } else if traversal.has_left_ground {
        LinkKind::Drop
    } else {
        LinkKind::Walk
    }
}

impl<'a> LinkBuilder<'a> {
    pub fn new(site: Site<'a>) -> Self {
        Self {
            site,
            extent: Extent::EMPTY,
            links: Vec::new(),
            failure: None,
            platforms: SmallVec::new(),
        }
    }

    /// Adds `ledge` to the trials, if it is a moving platform.
    pub fn include_platform(&mut self, ledge: &Ledge) {
        if ledge.stop.is_some() {
            self.platforms.push(platform_collider(ledge.left, ledge.width()));
        }
    }

    pub fn course<'b>(&'b self, target: Option<&'b Ledge>) -> Course<'b> {
        let Site { terrain, ballistics, .. } = self.site;
        Course { terrain, platforms: &self.platforms, ballistics, target }
    }

    /// Returns the speed to the right at which a body takes off on `proposal` from `source`.
    pub fn takeoff_speed(&self, source: &Ledge, proposal: &Proposal) -> f32 {
        let LinkTraversal { takeoff, speed, .. } = proposal.traversal;
        if !proposal.is_running {
            return 0.0;
        }
        let room = (takeoff.x - source.end(-speed).x).abs();
        speed.abs().min(self.site.ballistics.takeoff_speed_within(room)).copysign(speed)
    }

    /// Runs one trial to its end, and returns it if the body lands on `onto` and can stop there.
    fn run(&mut self, onto: usize, mut trial: LinkTrial) -> Result<LinkTrial, LinkFailure> {
        let target = &self.site.ledges[onto];
        // A body that goes through a portal can land anywhere, however it was flying before.
        let holds_speed = trial.traversal.aim.is_none();
        let landing = trial.finish(self.course((!holds_speed).then_some(target)));
        self.note_trial(&trial);
        let has_landed = landing.is_some_and(|feet| self.site.ledges.is_under(onto, feet))
            && (holds_speed || !trial.met.portal);
        if has_landed && trial.can_stop_on(target) { Ok(trial) } else { Err(trial.failure()) }
    }

    /// Adds the places that a trial depended on to the extent.
    pub fn note_trial(&mut self, trial: &LinkTrial) {
        let stopping_distance = self.site.ballistics.run_up_for(trial.motion.velocity.x) * 1.5;
        self.extent.add(trial.swept.grown(Vec2::X * stopping_distance));
    }

    /// Adds a ledge that a link lands on to the extent, if it slopes. The height of a point on a slope
    /// is rounded by where that slope ends.
    pub fn note_landing(&mut self, onto: usize) {
        let ledge = &self.site.ledges[onto];
        if ledge.left.y != ledge.right.y {
            self.extent.add(ledge.extent());
        }
    }

    /// Runs the exact trial with no target, and returns the ledge that the body lands on, and whether
    /// it went through a portal.
    pub fn explore(&mut self, source: &Ledge, proposal: &Proposal) -> Option<(usize, bool)> {
        let speed = self.takeoff_speed(source, proposal);
        let mut trial =
            LinkTrial::new(self.site.ballistics, proposal.traversal.clone(), speed, TRIAL_DT);
        let landing = trial.finish(self.course(None));
        self.note_trial(&trial);
        Some((self.site.ledges.under_trial_feet(landing?)?.ledge, trial.met.portal))
    }

    /// Runs the weak trial if `sign` is -1, and the strong trial if it is 1. The body takes off at
    /// about `speed`. Returns why the trial failed, if it did.
    fn run_with_margin(
        &mut self,
        ends: LinkEnds,
        proposal: &Proposal,
        speed: f32,
        sign: f32,
    ) -> Result<(), LinkFailure> {
        let ballistics = self.site.ballistics;
        let has_inertia = ballistics.gait.movement.has_inertia();
        let mut traversal = proposal.traversal.clone();
        let heading = traversal.speed.signum();

        if traversal.jump > 0.0 {
            let slack = takeoff_slack(if has_inertia { speed } else { 0.0 });
            traversal.takeoff =
                ends.source.point_near(traversal.takeoff.x + heading * sign * slack, LEDGE_MARGIN);
        }
        // A jump that is cut short peaks higher in coarse steps, so its weak trial takes fine ones.
        let is_cut = ballistics.gait.movement.jump_cut.is_some()
            && traversal.jump > 0.0
            && !ballistics.gait.is_full_jump(traversal.jump);
        let dt = match (sign < 0.0, is_cut) {
            (true, true) => FINE_DT,
            (true, false) | (false, true) => COARSE_DT,
            (false, false) => ODD_DT,
        };
        traversal.speed *= 1.0 + sign * SPEED_MARGIN;

        let speed = if speed == 0.0 {
            heading * sign * RESTING_SPEED
        } else if sign < 0.0 {
            speed * LEAST_TAKEOFF_SHARE
        } else {
            speed + heading * EXTRA_TAKEOFF_SPEED
        };
        let mut trial = LinkTrial::new(ballistics, traversal, speed, dt);
        // Many controllers end a dash at full running speed, whatever the body asks for.
        trial.speed_after_dash =
            (sign > 0.0).then(|| ballistics.usual_speed().max(trial.traversal.speed.abs()));
        let trial = self.run(ends.onto, trial)?;
        if proposal.must_miss_walls && trial.met.wall { Err(LinkFailure::Wall) } else { Ok(()) }
    }

    /// Returns whether a proposal passes its weak trial, which is the one that most often fails.
    pub fn passes_weak_trial(&mut self, ends: LinkEnds, proposal: &Proposal) -> bool {
        let speed = self.takeoff_speed(ends.source, proposal);
        self.run_with_margin(ends, proposal, speed, -1.0).is_ok()
    }

    /// Returns the link of a proposal that passes all three trials.
    pub fn prove(&mut self, ends: LinkEnds, proposal: &Proposal) -> Option<MapLink> {
        if self.could_skip_hole(ends.source, &proposal.traversal) {
            return None;
        }
        let speed = self.takeoff_speed(ends.source, proposal);
        let result = self
            .run_with_margin(ends, proposal, speed, -1.0)
            .and_then(|()| self.run_with_margin(ends, proposal, speed, 1.0))
            .and_then(|()| self.run_exactly(ends, proposal));
        self.failure = self.failure.or(result.as_ref().err().copied());

        let mut link = result.ok()?;
        link.needs_run_up &= self.run_with_margin(ends, proposal, 0.0, -1.0).is_err();
        Some(link)
    }

    /// Returns whether a body that runs off an edge could get to the far side of the hole within one
    /// tick. The mover would find the hole all the same, but most controllers would not.
    fn could_skip_hole(&mut self, source: &Ledge, traversal: &LinkTraversal) -> bool {
        if traversal.jump != 0.0 || traversal.climb != 0.0 {
            return false;
        }
        let size = self.site.ballistics.gait.size;
        let edge =
            source.end(traversal.speed) + Vec2::new(LEDGE_MARGIN.copysign(traversal.speed), -0.05);
        let beyond = edge + Vec2::X * traversal.speed * LONG_TICK;
        self.extent.add(Extent::between(edge, beyond));
        let terrain = self.site.terrain;
        terrain.solid_at(size, edge).is_none() && terrain.solid_at(size, beyond).is_some()
    }

    /// Returns the link of a proposal that passes the exact trial alone.
    pub fn run_exactly(
        &mut self,
        ends: LinkEnds,
        proposal: &Proposal,
    ) -> Result<MapLink, LinkFailure> {
        let Site { ledges, ballistics, .. } = self.site;
        let takeoff_speed = self.takeoff_speed(ends.source, proposal);
        let trial = self.run(
            ends.onto,
            LinkTrial::new(ballistics, proposal.traversal.clone(), takeoff_speed, TRIAL_DT),
        )?;
        self.note_landing(ends.onto);
        let takeoff = proposal.traversal.takeoff;
        self.extent.add(
            Extent::between(takeoff, takeoff)
                .grown(Vec2::X * (ballistics.run_up_for(takeoff_speed) + 1.0)),
        );

        let landing = ledges[ends.onto].point_near(trial.motion.position.x, 0.0);
        let traversal = LinkTraversal { landing, ..proposal.traversal.clone() };
        // A body can land on the very end of a ledge, where a walk could not stop.
        let to = ledges.point_on(ends.onto, landing.x, LEDGE_MARGIN);
        let from = LedgePoint { ledge: ends.from, at: takeoff };
        Ok(MapLink {
            // The extra step is the one in which the body lines up for the takeoff.
            seconds: trial.traversal.age + TRIAL_DT,
            least_speed: traversal.speed.abs(),
            takeoff_speed,
            needs_run_up: takeoff_speed != 0.0 && ballistics.gait.movement.has_inertia(),
            steers: trial.has_steered || !traversal.legs.is_empty(),
            path: trial.path.as_slice().into(),
            ..MapLink::new(link_kind(&trial), from, to, traversal)
        })
    }
}
