//! Guns: a shotgun in a platformer, and bolts from above.

use glam::Vec2;

use super::{DT, Entity, World, catches::crossing, tick_at};
use lurcher::{BodyId, Noise, View, nav::Terrain};

/// Radians from the aim to each pellet.
const PELLETS: [f32; 5] = [-0.14, -0.07, 0.0, 0.07, 0.14];
const PELLET_METERS: f32 = 12.0;
const SHOTGUN_RELOAD: f64 = 0.7;
const BOLT_RELOAD: f64 = 0.3;
const BOLT_SPEED: f32 = 18.0;
const BOLT_SECONDS: f64 = 2.5;
const DAMAGE: f32 = 1.0;
/// Newton-seconds.
const KNOCK: f32 = 1.5;
/// Meters that a player's shot is heard from.
const BANG: f32 = 14.0;

/// Who fired. Enemies hit only players.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
struct Shooter {
    id: BodyId,
    hits_all: bool,
}

/// A shot in flight.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Bolt {
    pub at: Vec2,
    pub velocity: Vec2,
    by: Shooter,
    ends: u64,
}

/// Something that is over at once, and is kept for a moment to be drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flash {
    Pellet { from: Vec2, to: Vec2 },
    Noise(Noise),
}

impl World {
    /// Fires each gun at its point, or else straight ahead, from where the scripts saw everyone. Two
    /// who shoot each other are both hit. Gives those that could not fire.
    pub(super) fn shoot(
        &mut self,
        triggers: Vec<(usize, Option<Vec2>)>,
        terrain: &Terrain,
    ) -> Vec<BodyId> {
        let (tick, mut hits, mut jammed) = (self.tick, Vec::new(), Vec::new());
        for (index, point) in triggers {
            let Entity { body, life, role, .. } = &self.entities[index];
            if !life.is_alive || life.reloads_until > tick {
                jammed.push(body.id);
                continue;
            }
            let (from, by) = (
                body.center(),
                Shooter { id: body.id, hits_all: self.entities[index].is_player() },
            );
            let aim = point.and_then(|point| (point - from).try_normalize()).unwrap_or(body.facing);
            self.pending_events
                .noises
                .extend(by.hits_all.then(|| Noise::new(body.position, BANG).caused_by(body.id)));
            let reload = if terrain.level().view == View::TopDown {
                let velocity =
                    aim * role.number("bolt_speed").unwrap_or(BOLT_SPEED).clamp(0.0, 1e4);
                self.bolts.push(Bolt {
                    at: from,
                    velocity,
                    by,
                    ends: tick + tick_at(BOLT_SECONDS),
                });
                BOLT_RELOAD
            } else {
                for direction in PELLETS.map(|turn| Vec2::from_angle(turn).rotate(aim)) {
                    let (to, whom) =
                        self.trace(by, from, from + direction * PELLET_METERS, terrain);
                    hits.extend(whom.map(|whom| (by.id, whom, direction * KNOCK)));
                    self.flashes.push((tick, Flash::Pellet { from, to }));
                }
                SHOTGUN_RELOAD
            };
            self.entities[index].life.reloads_until = tick + tick_at(reload);
        }
        for mut bolt in std::mem::take(&mut self.bolts) {
            let far = bolt.at + bolt.velocity * DT;
            let (to, whom) = self.trace(bolt.by, bolt.at, far, terrain);
            hits.extend(
                whom.map(|whom| (bolt.by.id, whom, bolt.velocity.normalize_or_zero() * KNOCK)),
            );
            bolt.at = to;
            self.bolts.extend((to == far && whom.is_none() && tick < bolt.ends).then_some(bolt));
        }
        hits.into_iter().for_each(|(by, whom, knock)| self.hurt(by, whom, DAMAGE, knock));
        jammed
    }

    /// Where a shot along a line ends, and in whom.
    fn trace(
        &self,
        by: Shooter,
        from: Vec2,
        far: Vec2,
        terrain: &Terrain,
    ) -> (Vec2, Option<usize>) {
        let to = terrain.ray(from, far).unwrap_or(far);
        let others = self
            .entities
            .iter()
            .enumerate()
            .take_while(|(_, other)| by.hits_all || other.is_player());
        let targets = others.filter(|(_, other)| {
            other.body.id != by.id && other.life.is_alive && !other.is_pickup()
        });
        let met = targets.filter_map(|(index, Entity { body, .. })| {
            Some((index, crossing(from - body.center(), to - body.center(), body.size / 2.0)?))
        });
        met.min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or((to, None), |(whom, share)| (from.lerp(to, share), Some(whom)))
    }
}
