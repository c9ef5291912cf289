//! The game itself, in pixels with y down. It knows nothing about scripts.

use glam::{Vec2, vec2};
use lurcher::{ActionId, Attack, Projectile, ProjectileKind};
use serde::{Deserialize, Serialize};

/// The arena's width and height.
pub const ARENA: Vec2 = vec2(960.0, 600.0);
pub const PILLAR_CENTER: Vec2 = vec2(480.0, 300.0);
pub const PILLAR_RADIUS: f32 = 50.0;
/// The radius of every fighter.
pub const RADIUS: f32 = 16.0;
/// How far a swing reaches from the fighter's center.
pub const REACH: f32 = 64.0;
pub const SWING_SECONDS: f32 = 0.5;
/// The number of hits that a fighter can take.
pub const HEALTH: f32 = 5.0;

/// A player or an enemy.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fighter {
    pub id: u64,
    pub is_player: bool,
    /// `player`, or the name of the behavior that the enemy runs.
    pub role: String,
    pub at: Vec2,
    pub velocity: Vec2,
    /// The velocity that the fighter is accelerating toward.
    #[serde(rename = "wish")]
    pub desired_velocity: Vec2,
    pub facing: Vec2,
    pub health: f32,
    pub is_invulnerable: bool,
    pub swing: Option<Swing>,
}

/// The game's own attack, in progress. It strikes when it ends.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Swing {
    /// The seconds since the swing began.
    pub age: f32,
    /// For an enemy's swing, the id with which to tell Lurcher that it has ended.
    pub action: Option<ActionId>,
}

/// One of the designer's attacks, in progress.
#[derive(Clone, Serialize, Deserialize)]
pub struct Strike {
    pub attack: Attack,
    pub action: ActionId,
    /// The seconds since the attack began.
    pub age: f32,
    /// The fighters that the attack has hit. It hits none of them again.
    pub struck: Vec<u64>,
}

/// One of the designer's projectiles, in flight.
#[derive(Clone, Serialize, Deserialize)]
pub struct Flight {
    pub id: u64,
    pub projectile: Projectile,
    pub kind: ProjectileKind,
    /// The seconds since the projectile was fired.
    pub age: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct World {
    pub fighters: Vec<Fighter>,
    pub strikes: Vec<Strike>,
    pub flights: Vec<Flight>,
    /// Each hit of the last step: the id of the fighter who was hit, and then the attacker's.
    pub hits: Vec<(u64, u64)>,
    /// The swings that ended in the last step.
    pub ended: Vec<Swing>,
    /// The ids of the enemies that died in the last step.
    pub fallen: Vec<u64>,
    last_id: u64,
}

impl World {
    /// Returns an id that nothing has had before.
    pub fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// Adds a fighter, and returns it.
    pub fn spawn(&mut self, role: &str) -> &mut Fighter {
        let id = self.new_id();
        let is_player = role == "player";
        let distance = if is_player { 120.0 } else { 270.0 };
        self.fighters.push_mut(Fighter {
            id,
            is_player,
            role: role.to_owned(),
            at: ARENA / 2.0 + lurcher::math::direction(id as f32 * 2.4) * distance,
            facing: Vec2::X,
            health: HEALTH,
            ..Fighter::default()
        })
    }

    /// Advances the game by `dt` seconds.
    pub fn step(&mut self, dt: f32) {
        self.hits.clear();
        self.ended.clear();
        self.fallen = self
            .fighters
            .extract_if(.., |fighter| !fighter.is_player && fighter.health <= 0.0)
            .map(|fighter| fighter.id)
            .collect();

        // The first two fighters are the players. An enemy that falls is replaced at once.
        for (role, count) in [("player", 2), ("brute", 2), ("shaman", 1)] {
            while self.fighters.iter().filter(|fighter| fighter.role == role).count() < count {
                self.spawn(role);
            }
        }

        for index in 0..self.fighters.len() {
            self.walk(index, dt);
            let swing = &mut self.fighters[index].swing;
            if let Some(swing) = swing {
                swing.age += dt;
            }
            if let Some(swing) = swing.take_if(|swing| swing.age >= SWING_SECONDS) {
                self.ended.push(swing);
                self.strike(index);
            }
        }
    }

    fn walk(&mut self, index: usize, dt: f32) {
        let Fighter { id, mut at, mut velocity, desired_velocity, .. } = self.fighters[index];
        velocity = velocity.lerp(desired_velocity, 1.0 - libm::expf(-10.0 * dt));
        at += velocity * dt;

        // Push the fighter out of every circle that it overlaps.
        let others =
            self.fighters.iter().filter(|other| other.id != id).map(|other| (other.at, RADIUS));
        for (center, radius) in others.chain([(PILLAR_CENTER, PILLAR_RADIUS)]) {
            at += (at - center).normalize_or(Vec2::X)
                * (RADIUS + radius - at.distance(center)).max(0.0);
        }

        let fighter = &mut self.fighters[index];
        fighter.at = at.clamp(Vec2::splat(RADIUS), ARENA - RADIUS);
        fighter.velocity = velocity;
    }

    /// Hurts every opponent that is within reach and in front of the fighter at `index`.
    fn strike(&mut self, index: usize) {
        let Fighter { id, is_player, at, facing, .. } = self.fighters[index];
        for victim in 0..self.fighters.len() {
            let other = &self.fighters[victim];
            let is_in_reach =
                other.at.distance(at) < REACH + RADIUS && (other.at - at).dot(facing) > 0.0;
            if other.is_player != is_player && is_in_reach {
                self.hurt(victim, id, 1.0, facing * 600.0);
            }
        }
    }

    /// Hurts and shoves the fighter at `index`, unless it is invulnerable.
    pub fn hurt(&mut self, index: usize, attacker: u64, damage: f32, shove: Vec2) {
        let victim = &mut self.fighters[index];
        if victim.is_invulnerable {
            return;
        }
        victim.velocity += shove;
        victim.health -= damage;
        // A player who is down gets up again.
        if victim.is_player && victim.health <= 0.0 {
            victim.health = HEALTH;
        }
        self.hits.push((victim.id, attacker));
    }

    /// Returns the point where the line from `from` to `to` first meets the pillar, if it does.
    pub fn ray(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let (direction, length) = (to - from).normalize_and_length();
        let to_closest = (PILLAR_CENTER - from).dot(direction);
        let miss_squared = (from + direction * to_closest).distance_squared(PILLAR_CENTER);
        // If the line misses the pillar, this is NaN, which no range contains.
        let to_entry = to_closest - (PILLAR_RADIUS * PILLAR_RADIUS - miss_squared).sqrt();
        (0.0..length).contains(&to_entry).then(|| from + direction * to_entry)
    }
}
