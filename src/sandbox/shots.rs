//! The shotgun.

use glam::Vec2;

use super::{Member, World, catches::crossing, tick_at};
use crate::{Decisions, View, nav::Terrain};

/// Radians from the aim to each pellet.
const PELLETS: [f32; 5] = [-0.14, -0.07, 0.0, 0.07, 0.14];
const RANGE_METERS: f32 = 12.0;
const RELOAD_SECONDS: f64 = 0.7;
const PELLET_DAMAGE: f32 = 1.0;
/// Newton-seconds.
const PELLET_KNOCK: f32 = 1.5;
/// Ticks for which a pellet's path is kept, for drawing.
pub(crate) const TRACER_TICKS: u64 = 8;

/// The path that a pellet took.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tracer {
    pub from: Vec2,
    pub to: Vec2,
    pub tick: u64,
}

/// The direction that a member fires in, if it pulls the trigger.
fn trigger(member: &Member, decisions: &Decisions) -> Option<Vec2> {
    if !member.controls.fire {
        return decisions.intent(member.body.id)?.fire;
    }
    let aimed =
        member.controls.aim.and_then(|point| (point - member.body.center()).try_normalize());
    Some(aimed.unwrap_or(member.body.facing))
}

impl World {
    /// Fires from where the scripts saw everyone. Two who shoot each other are both hit.
    pub(super) fn shoot(&mut self, decisions: &Decisions, terrain: &Terrain) {
        let tick = self.tick;
        self.tracers.retain(|tracer| tracer.tick + TRACER_TICKS > tick);
        let mut hits = Vec::new();
        for by in (0..self.members.len()).filter(|_| terrain.level().view == View::Platformer) {
            let shooter = &self.members[by];
            let is_ready = shooter.life.is_alive && shooter.life.reloads_until <= tick;
            let Some(aim) = is_ready.then(|| trigger(shooter, decisions)).flatten() else {
                continue;
            };
            let from = shooter.body.center();
            for direction in PELLETS.map(|turn| Vec2::from_angle(turn).rotate(aim)) {
                let far = from + direction * RANGE_METERS;
                let end = terrain.ray(from, far).unwrap_or(far);
                let hit = self.first_target(by, from, end);
                hits.extend(hit.map(|(whom, _)| (by, whom, direction * PELLET_KNOCK)));
                self.tracers.push(Tracer {
                    from,
                    to: hit.map_or(end, |(_, share)| from.lerp(end, share)),
                    tick,
                });
            }
            self.members[by].life.reloads_until = tick + tick_at(RELOAD_SECONDS);
        }
        hits.into_iter().for_each(|(by, whom, knock)| self.hurt(by, whom, PELLET_DAMAGE, knock));
    }

    /// The first body on a line that `by` can hit, and how far along. Enemies hit only players.
    fn first_target(&self, by: usize, from: Vec2, to: Vec2) -> Option<(usize, f32)> {
        let hits_all = self.members[by].is_player();
        let others =
            self.members.iter().enumerate().take_while(|(_, other)| hits_all || other.is_player());
        let targets = others
            .filter(|(index, other)| *index != by && other.life.is_alive && !other.is_pickup());
        let met = targets.filter_map(|(index, Member { body, .. })| {
            Some((index, crossing(from - body.center(), to - body.center(), body.size / 2.0)?))
        });
        met.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
