//! The game itself, in pixels with y down. It knows nothing of scripts.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

pub const ARENA: Vec2 = vec2(960.0, 600.0);
pub const PILLAR: (Vec2, f32) = (vec2(480.0, 300.0), 50.0);
pub const RADIUS: f32 = 16.0;
pub const REACH: f32 = 64.0;
pub const SWING_SECONDS: f32 = 0.5;
pub const HEALTH: f32 = 5.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fighter {
    pub id: u64,
    pub is_player: bool,
    pub at: Vec2,
    pub velocity: Vec2,
    /// The velocity that it tries for.
    pub wish: Vec2,
    pub facing: Vec2,
    pub health: f32,
    pub swing: Option<Swing>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Swing {
    pub age: f32,
    /// For an enemy, what to report its end by.
    pub action: Option<lurcher::ActionId>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct World {
    pub fighters: Vec<Fighter>,
    /// Of the last step: who was hit and by whom, the swings that ended, and who died.
    pub hits: Vec<(u64, u64)>,
    pub ended: Vec<Swing>,
    pub fallen: Vec<u64>,
    spawned: u64,
}

impl World {
    fn spawn(&mut self, is_player: bool) {
        self.spawned += 1;
        let at = ARENA / 2.0
            + Vec2::from_angle(self.spawned as f32 * 2.4) * if is_player { 120.0 } else { 270.0 };
        self.fighters.push(Fighter {
            id: self.spawned,
            is_player,
            at,
            facing: Vec2::X,
            health: HEALTH,
            ..Fighter::default()
        });
    }

    pub fn step(&mut self, dt: f32) {
        (self.hits, self.ended) = Default::default();
        self.fallen = self
            .fighters
            .extract_if(.., |one| !one.is_player && one.health <= 0.0)
            .map(|one| one.id)
            .collect();
        while self.fighters.len() < 5 {
            self.spawn(self.fighters.len() < 2);
        }
        for index in 0..self.fighters.len() {
            self.walk(index, dt);
            let swing = &mut self.fighters[index].swing;
            swing.iter_mut().for_each(|swing| swing.age += dt);
            if let Some(swing) = swing.take_if(|swing| swing.age >= SWING_SECONDS) {
                self.ended.push(swing);
                self.strike(index);
            }
        }
    }

    fn walk(&mut self, index: usize, dt: f32) {
        let Fighter { id, mut at, mut velocity, wish, .. } = self.fighters[index];
        velocity = velocity.lerp(wish, 1.0 - (-10.0 * dt).exp());
        at += velocity * dt;
        let others =
            self.fighters.iter().filter(|other| other.id != id).map(|other| (other.at, RADIUS));
        for (center, radius) in others.chain([PILLAR]) {
            at += (at - center).normalize_or(Vec2::X)
                * (RADIUS + radius - at.distance(center)).max(0.0);
        }
        let fighter = &mut self.fighters[index];
        (fighter.at, fighter.velocity) = (at.clamp(Vec2::splat(RADIUS), ARENA - RADIUS), velocity);
    }

    fn strike(&mut self, index: usize) {
        let Fighter { id, is_player, at, facing, .. } = self.fighters[index];
        for other in self.fighters.iter_mut().filter(|other| other.is_player != is_player) {
            if other.at.distance(at) < REACH + RADIUS && (other.at - at).dot(facing) > 0.0 {
                other.velocity += facing * 600.0;
                // A player who is down gets up again.
                other.health = if other.is_player && other.health <= 1.0 {
                    HEALTH
                } else {
                    other.health - 1.0
                };
                self.hits.push((other.id, id));
            }
        }
    }

    /// Where a line first meets the pillar.
    pub fn ray(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let (way, length) = (to - from).normalize_and_length();
        let along = (PILLAR.0 - from).dot(way);
        let entry =
            along - (PILLAR.1.powi(2) - (from + way * along).distance_squared(PILLAR.0)).sqrt();
        (0.0..length).contains(&entry).then(|| from + way * entry)
    }
}
