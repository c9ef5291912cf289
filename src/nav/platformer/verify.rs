//! Simulates the links of a finished graph again, to show that each of them works.

use super::{
    ballistics::{Ballistics, speed_to_stop_at},
    graph::Graph,
    link_trial::{Course, LANDING_TOLERANCE, LinkTrial, TRIAL_DT},
    map_link::MapLink,
};
use crate::{
    api::{Footing, LinkKind},
    level::Link,
    movement::{Drive, platform_collider},
    nav::{LinkFailure, Rejection},
    space::{Collider, Terrain},
};

impl Graph {
    /// Simulates every link in `terrain`, which may differ from the terrain that the graph was
    /// built for. Returns the hand-made links that never worked, and then the links that fail now.
    /// Rides and the game's own actions are not simulated.
    pub fn verify(&self, terrain: &Terrain) -> Vec<Rejection> {
        let mut ballistics = self.map.ballistics;
        ballistics.gait.speed = self.speed;
        let mut rejections: Vec<Rejection> =
            self.map.failed_hand_links(self.speed).map(|(_, rejection)| *rejection).collect();
        for (link, source) in self.links().iter().zip(&self.sources) {
            let ledges =
                [link.from, link.to].map(|node| &self.map.ledges[self.nodes.ledge_of[node]]);
            let stops = ledges.into_iter().filter(|ledge| ledge.stop.is_some());
            let platforms: Vec<_> =
                stops.map(|ledge| platform_collider(ledge.left, ledge.width())).collect();
            let course =
                Course { terrain, platforms: &platforms, ballistics: &ballistics, target: None };
            let result = match (link.kind, source) {
                (LinkKind::Ride | LinkKind::Action, _) => Ok(()),
                (LinkKind::Walk, _) | (_, None) => {
                    check_walk(terrain, &platforms, &ballistics, link)
                }
                (_, Some(source)) => check_move(course, source),
            };
            if let Err(reason) = result {
                rejections.push(Rejection { takeoff: link.takeoff, landing: link.landing, reason });
            }
        }
        rejections
    }
}

/// Checks that a body reaches the landing of a link in time.
fn check_move(course: Course, link: &MapLink) -> Result<(), LinkFailure> {
    let traversal = link.traversal_for(course.ballistics);
    let takeoff_speed = link.takeoff_speed.clamp(-traversal.speed.abs(), traversal.speed.abs());
    let mut trial = LinkTrial::new(course.ballistics, traversal, takeoff_speed, TRIAL_DT);
    let landing = trial.finish(course);
    let arrives =
        landing.is_some_and(|feet| feet.distance(link.traversal.landing) < LANDING_TOLERANCE);
    if arrives { Ok(()) } else { Err(trial.failure()) }
}

/// Checks that a body that changes its speed at once gets to the end of a walk.
fn check_walk(
    terrain: &Terrain,
    platforms: &[Collider],
    ballistics: &Ballistics,
    link: &Link,
) -> Result<(), LinkFailure> {
    let gait = &ballistics.gait;
    let mut motion = terrain.place(gait.size, link.takeoff);
    motion.footing = Footing::Ground;
    motion.movement.step_up = gait.movement.step_up;
    // The mover splits a long step into short strides, so a long walk can use longer steps.
    let seconds = (link.landing.x - link.takeoff.x).abs() / gait.speed;
    let dt = TRIAL_DT.max(seconds / 1000.0);
    for _ in 0..=(seconds / dt * 1.01).ceil() as u64 + 1 {
        let run = speed_to_stop_at(link.landing.x - motion.position.x, gait.speed, None, dt);
        if terrain.walk_over(platforms, &mut motion, Drive { run, ..Drive::default() }, dt).hazard {
            return Err(LinkFailure::Hazard);
        }
    }
    let arrives = motion.footing == Footing::Ground && motion.position.distance(link.landing) < 0.1;
    if arrives { Ok(()) } else { Err(LinkFailure::LandsElsewhere) }
}
