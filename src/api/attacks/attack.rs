//! One attack: its phases, and what it covers at each age.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    projectile::ProjectileKind,
    teams::Hits,
    zone::{AttackShape, Zone},
};
use crate::{
    api::{Action, Body, UnitScale, Value},
    math,
};

/// The seconds by which an age may fall short of a phase and still be in it, since an age is a sum
/// of rounded steps.
const AGE_SLACK: f32 = 1e-4;

/// An attack, as `content/attacks.ron` describes it. It goes through three phases, and can hit only
/// during the second.
///
/// Lengths are described here in meters, with y up. [`Runtime::attack`](crate::Runtime::attack)
/// gives them in the game's units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Attack {
    /// The name that scripts pass to `me:act`.
    pub name: Arc<str>,
    /// The seconds of the wind-up.
    #[serde(default)]
    pub startup: f32,
    /// The seconds for which the attack can hit. With 0, it hits at one instant.
    #[serde(default)]
    pub active: f32,
    /// The seconds from the end of the active phase until the attacker is free.
    #[serde(default)]
    pub recovery: f32,
    /// The health that a hit by the `shape` takes. It also multiplies the damage of the gun's shots.
    #[serde(default = "super::projectile::one")]
    pub damage: f32,
    /// The speed at which a hit throws its victim back, in meters per second.
    #[serde(default)]
    pub knockback: f32,
    /// A further shove in newton-seconds, which moves a heavy victim less than a light one.
    #[serde(default)]
    pub impulse: f32,
    /// The speed at which the attacker moves ahead during the active phase, in meters per second.
    #[serde(default)]
    pub lunge: f32,
    /// What the attack covers. With none, it hits nothing itself.
    #[serde(default)]
    pub shape: Option<AttackShape>,
    /// The bodies that the `shape` can hit.
    #[serde(default)]
    pub hits: Hits,
    /// What the attack fires as its active phase begins.
    #[serde(default)]
    pub gun: Option<Gun>,
    /// What the attack fires in a platformer, in place of `gun`.
    #[serde(default)]
    pub platformer_gun: Option<Gun>,
    /// A description for the designer, which may be empty.
    #[serde(default)]
    pub about: String,
}

/// The shots that an [`Attack`] fires.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Gun {
    /// The name of the kind of projectile.
    pub projectile: Arc<str>,
    /// The speed of each shot, in meters per second. With `None`, the shooter's body decides.
    #[serde(default)]
    pub speed: Option<f32>,
    /// With a range in meters, a shot does not fly. It hits at once whatever is that near.
    #[serde(default)]
    pub range: Option<f32>,
    /// The number of shots, from 1 to 1,000.
    #[serde(default = "Gun::one_shot")]
    pub count: u32,
    /// The angle from the first shot to the last, in degrees.
    #[serde(default)]
    pub spread: f32,
    /// The seconds after firing until the shooter can fire a gun again.
    #[serde(default)]
    pub reload: f32,
    /// How far away enemies hear a player fire the gun, in meters.
    #[serde(default)]
    pub noise: f32,
}

/// One of the three phases of an [`Attack`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttackPhase {
    /// The wind-up, which warns of the attack.
    Startup,
    /// The attack can hit.
    Active,
    /// The attack is spent, and the attacker is not yet free.
    Recovery,
}

/// What an [`Attack`] is doing during one step. [`Attack::stage`] makes one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AttackStage {
    /// The phase at the end of the step. A step in which the active phase begins is always active,
    /// so that no step is too long to hit.
    pub phase: AttackPhase,
    /// How much of that phase has passed, from 0 to 1.
    pub progress: f32,
    /// The place that the attack covers. It hits there only while it is active.
    pub zone: Option<Zone>,
}

impl AttackPhase {
    /// Returns the word by which scripts and files know the phase.
    pub fn name(self) -> &'static str {
        match self {
            Self::Startup => "startup",
            Self::Active => "active",
            Self::Recovery => "recovery",
        }
    }
}

impl Attack {
    /// Makes an attack with the defaults of `attacks.ron`: it takes no time, and has no shape and no gun.
    pub fn new(name: impl Into<Arc<str>>) -> Self {
        Self {
            name: name.into(),
            startup: 0.0,
            active: 0.0,
            recovery: 0.0,
            damage: 1.0,
            knockback: 0.0,
            impulse: 0.0,
            lunge: 0.0,
            shape: None,
            hits: Hits::default(),
            gun: None,
            platformer_gun: None,
            about: String::new(),
        }
    }

    /// The names of the numbers that [`number_mut`](Self::number_mut) gives.
    pub const NUMBERS: [&str; 7] =
        ["startup", "active", "recovery", "damage", "knockback", "impulse", "lunge"];

    /// Returns the number called `name`, or `None` if it is not one of [`NUMBERS`](Self::NUMBERS).
    pub fn number_mut(&mut self, name: &str) -> Option<&mut f32> {
        Some(match name {
            "startup" => &mut self.startup,
            "active" => &mut self.active,
            "recovery" => &mut self.recovery,
            "damage" => &mut self.damage,
            "knockback" => &mut self.knockback,
            "impulse" => &mut self.impulse,
            "lunge" => &mut self.lunge,
            _ => return None,
        })
    }

    /// Returns the length of all three phases together.
    pub fn seconds(&self) -> f32 {
        self.startup + self.active + self.recovery
    }

    /// Returns what the attack does in the step that takes it from `old_age` to `age`, in seconds
    /// since it began. Use the result both to find hits and to draw the attack.
    pub fn stage(&self, attacker: &Body, old_age: f32, age: f32) -> AttackStage {
        let has_reached = |age: f32, start: f32| age + AGE_SLACK >= start;
        let recovery_start = self.startup + self.active;
        let was_starting = old_age <= 0.0 || !has_reached(old_age, self.startup);

        let (phase, start, length) = if !has_reached(age, self.startup) {
            (AttackPhase::Startup, 0.0, self.startup)
        } else if was_starting || !has_reached(age, recovery_start) {
            (AttackPhase::Active, self.startup, self.active)
        } else {
            (AttackPhase::Recovery, recovery_start, self.recovery)
        };
        let progress = if length > 0.0 { ((age - start) / length).clamp(0.0, 1.0) } else { 1.0 };
        AttackStage { phase, progress, zone: self.zone(attacker) }
    }

    /// Returns the place that the attack covers, for an attacker that stands and faces as this one
    /// does. Returns `None` if the attack has no shape.
    pub fn zone(&self, attacker: &Body) -> Option<Zone> {
        self.shape.map(|shape| shape.placed_on(attacker))
    }

    /// Returns the impulse with which a hit throws `victim` away from `attacker`.
    pub fn impulse_on(&self, attacker: &Body, victim: &Body) -> Vec2 {
        let away = (victim.center() - attacker.center()).normalize_or_zero();
        away * (self.impulse + self.knockback * victim.mass)
    }

    /// Returns `kind` as the attack's gun fires it: with its damage multiplied by the attack's.
    pub fn shot_kind(&self, mut kind: Arc<ProjectileKind>) -> Arc<ProjectileKind> {
        if self.damage != 1.0 {
            Arc::make_mut(&mut kind).damage *= self.damage;
        }
        kind
    }

    /// Returns the attack with the numbers that a script gave when it started `action`.
    #[must_use]
    pub fn as_started_by(mut self, action: &Action) -> Self {
        if let Some(damage) = action.arguments.first().and_then(Value::as_number) {
            self.damage = damage.clamp(0.0, 1e6) as f32;
        }
        for (name, value) in &action.changes {
            if let Some(number) = self.number_mut(name) {
                *number = *value;
            }
        }
        self
    }

    /// Converts the attack's lengths and speeds.
    pub(crate) fn converted(mut self, scale: UnitScale) -> Self {
        for speed in [&mut self.knockback, &mut self.impulse, &mut self.lunge] {
            *speed = scale.length(*speed);
        }
        self.shape = self.shape.map(|shape| shape.converted(scale));
        for gun in [&mut self.gun, &mut self.platformer_gun].into_iter().flatten() {
            gun.speed = gun.speed.map(|speed| scale.length(speed));
            gun.range = gun.range.map(|range| scale.length(range));
            gun.noise = scale.length(gun.noise);
        }
        self
    }
}

impl Gun {
    /// Makes a gun with the defaults of `attacks.ron`: it fires one such projectile, in silence.
    pub fn new(projectile: impl Into<Arc<str>>) -> Self {
        Self {
            projectile: projectile.into(),
            speed: None,
            range: None,
            count: Self::one_shot(),
            spread: 0.0,
            reload: 0.0,
            noise: 0.0,
        }
    }

    fn one_shot() -> u32 {
        1
    }

    /// Returns the direction of each shot, for a gun that points along `aim`.
    pub fn directions(&self, aim: Vec2) -> impl Iterator<Item = Vec2> + use<> {
        let gaps = self.count.saturating_sub(1) as f32;
        let between = self.spread.to_radians() / gaps.max(1.0);
        (0..self.count)
            .map(move |shot| math::direction((shot as f32 - gaps / 2.0) * between).rotate(aim))
    }
}
