//! Where to aim at a moving target.

use glam::{DVec2, Vec2};

use crate::api::Body;

/// How much of a target's motion [`predict`] takes into account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aim {
    /// Aim at where the target is.
    Position,
    /// Aim at where the target's velocity takes it.
    Velocity,
    /// Aim at where the target's velocity and its stick take it.
    Intent,
}

/// Returns where `target` will be: `lead` seconds along its velocity, and then `stick_lead` meters
/// along its stick. `aim` says which of those two steps to take.
#[inline]
pub fn predict(target: &Body, aim: Aim, lead: f32, stick_lead: f32) -> Vec2 {
    match aim {
        Aim::Position => target.position,
        Aim::Velocity => target.position + target.velocity * lead,
        Aim::Intent => target.position + target.velocity * lead + target.stick * stick_lead,
    }
}

/// Returns a point that slides from `ahead` onto `player` as the hunter closes in. It is `ahead` at
/// a distance of `cap` meters or more, and `player` at a distance of 0. A cap of 0 turns the slide
/// off.
#[inline]
pub fn lerp_to_player(hunter: Vec2, player: Vec2, ahead: Vec2, cap: f32) -> Vec2 {
    let distance = hunter.distance(player);
    if distance >= cap { ahead } else { player + (ahead - player) * (distance / cap) }
}

/// Returns a force, impulse or velocity of length `strength` that points from `from` toward `to`.
/// Returns zero if the two points are equal.
#[inline]
pub fn toward(from: Vec2, to: Vec2, strength: f32) -> Vec2 {
    // In f64, because the square of a long or a tiny f32 distance does not fit in one.
    let gap = to.as_dvec2() - from.as_dvec2();
    let length = gap.length();
    let direction =
        if length > 0.0 && length < f64::MAX { gap * length.recip() } else { DVec2::ZERO };
    (direction * f64::from(strength)).as_vec2()
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    const PLAYER: Vec2 = vec2(1.0, 2.0);
    const AHEAD: Vec2 = vec2(5.0, 10.0);

    fn aim_from(meters: f32, cap: f32) -> Vec2 {
        lerp_to_player(PLAYER - Vec2::X * meters, PLAYER, AHEAD, cap)
    }

    #[test]
    fn the_three_aims_add_velocity_and_then_stick() {
        let player = Body::new(1, PLAYER).with_velocity((4.0, 0.0)).with_stick((0.0, 1.0));
        assert_eq!(predict(&player, Aim::Position, 0.5, 3.0), vec2(1.0, 2.0));
        assert_eq!(predict(&player, Aim::Velocity, 0.5, 3.0), vec2(3.0, 2.0));
        assert_eq!(predict(&player, Aim::Intent, 0.5, 3.0), vec2(3.0, 5.0));
    }

    #[test]
    fn aim_is_the_predicted_point_at_the_cap_and_beyond() {
        assert_eq!(aim_from(30.0, 10.0), AHEAD);
        assert_eq!(aim_from(10.0, 10.0), AHEAD);
    }

    #[test]
    fn aim_is_halfway_at_half_the_cap() {
        assert_eq!(aim_from(5.0, 10.0), vec2(3.0, 6.0));
    }

    #[test]
    fn aim_is_the_player_at_no_distance() {
        assert_eq!(aim_from(0.0, 10.0), PLAYER);
    }

    #[test]
    fn a_cap_of_zero_turns_the_blend_off() {
        assert_eq!(aim_from(0.0, 0.0), AHEAD);
        assert_eq!(aim_from(3.0, 0.0), AHEAD);
    }

    #[test]
    fn the_blend_changes_nothing_in_position_mode() {
        let player = Body::new(1, PLAYER).with_velocity((4.0, 0.0)).with_stick((0.0, 1.0));
        let ahead = predict(&player, Aim::Position, 0.5, 3.0);
        for meters in [0.0, 3.3, 5.0, 10.0, 30.0] {
            assert_eq!(lerp_to_player(PLAYER + Vec2::Y * meters, PLAYER, ahead, 10.0), PLAYER);
        }
    }

    #[test]
    fn toward_has_the_given_strength_at_any_distance_but_none() {
        assert_eq!(toward(Vec2::ZERO, vec2(3.0, 4.0), 10.0), vec2(6.0, 8.0));
        assert_eq!(toward(Vec2::ZERO, vec2(1e30, 0.0), 10.0), vec2(10.0, 0.0));
        assert_eq!(toward(Vec2::ZERO, vec2(0.0, 1e-30), 10.0), vec2(0.0, 10.0));
        assert_eq!(toward(PLAYER, PLAYER, 10.0), Vec2::ZERO);
    }
}
