//! Turns an intent into a velocity, for a body that is seen from above or that flies.

use glam::Vec2;

use super::{DT, Entity};
use lurcher::Intent;

/// The default drag, in newtons for each meter a second. A body's top speed is its force divided by its drag, whatever
/// its mass.
const DRAG: f32 = 1.5;
/// The default force of a player's stick at full tilt, in newtons.
const PLAYER_FORCE: f32 = 12.0;
/// The greatest speed of a body, in meters a second. This is rapier's own limit.
const MAX_SPEED: f64 = 400.0;

/// The parts of an [`Intent`] that move and turn such a body.
#[derive(Clone, Copy, Default)]
pub(super) struct Propulsion {
    force: Vec2,
    impulse: Vec2,
    velocity: Option<Vec2>,
    facing: Option<Vec2>,
}

impl Propulsion {
    /// Takes the parts from `intent`. With no intent, the body is left to drift.
    pub fn of(intent: Option<&Intent>) -> Self {
        let Some(&Intent { force, impulse, velocity, facing, .. }) = intent else {
            return Self::default();
        };
        Self { force, impulse, velocity, facing }
    }

    /// Returns the direction to face: the one that is asked for, or else the one in which the body is driven.
    #[inline]
    pub fn facing(&self) -> Option<Vec2> {
        self.facing.or(self.velocity.unwrap_or(self.force).try_normalize())
    }
}

/// Returns the intent that moves the body. An enemy does as its script asks. A player has only a stick, so a scripted
/// pilot's intent is turned into a tilt of that stick. A roll or a lunge overrides both.
#[inline]
pub(super) fn effective_intent(entity: &mut Entity, intent: &Propulsion) -> Propulsion {
    if entity.is_player() {
        steer_by_stick(entity, intent)
    } else {
        Propulsion { velocity: entity.forced_velocity.or(intent.velocity), ..*intent }
    }
}

fn steer_by_stick(entity: &mut Entity, intent: &Propulsion) -> Propulsion {
    let actor = &entity.template.actor;
    let force = actor.force.unwrap_or(PLAYER_FORCE);
    if actor.behavior().is_some() {
        // Drag holds a body at the velocity whose drag equals the push.
        let drag = f64::from(actor.drag.unwrap_or(DRAG));
        let push = intent.force.as_dvec2() + intent.velocity.unwrap_or_default().as_dvec2() * drag;
        let stick = push / f64::from(force.max(f32::EPSILON));
        entity.body.stick = stick.clamp_length_max(1.0).as_vec2();
    }
    Propulsion {
        force: entity.body.stick * force,
        impulse: Vec2::ZERO,
        velocity: entity.forced_velocity,
        facing: intent.facing,
    }
}

/// Returns the body's velocity for this tick, and uses up its knockback.
///
/// The arithmetic is in `f64`, where no finite force overflows. Drag is integrated implicitly, which is stable at any
/// mass.
#[inline]
pub(super) fn next_velocity(entity: &mut Entity, intent: &Propulsion) -> Vec2 {
    let dt = f64::from(DT);
    let mass = f64::from(entity.body.mass);
    let had_set_velocity =
        std::mem::replace(&mut entity.had_set_velocity, intent.velocity.is_some());
    let impulse = intent.impulse.as_dvec2() + std::mem::take(&mut entity.knockback).as_dvec2();
    let velocity_change = (impulse + intent.force.as_dvec2() * dt) / mass;
    let velocity = match intent.velocity {
        Some(velocity) => velocity.as_dvec2() + velocity_change,
        None => {
            let old_velocity = if had_set_velocity { Vec2::ZERO } else { entity.body.velocity };
            let drag = f64::from(entity.template.actor.drag.unwrap_or(DRAG));
            (old_velocity.as_dvec2() + velocity_change) / (1.0 + dt * drag / mass)
        }
    };
    velocity.clamp_length_max(MAX_SPEED).as_vec2()
}
