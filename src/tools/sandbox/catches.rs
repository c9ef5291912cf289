//! Finds the enemies and the pickups that touch a player. A *catch* is an enemy starting to touch a player.

use std::collections::BTreeSet;

use glam::Vec2;
use rapier2d::parry::{
    bounding_volume::Aabb,
    query::{Ray, RayCast},
};
use serde::{Deserialize, Serialize};

use super::Entity;
use lurcher::{BodyId, View};

/// Bodies this near are touching, since the physics solver keeps them slightly apart.
const TOUCH_METERS: f32 = 0.03;
/// Touching bodies go on touching until they are this far apart, so that a rattle counts as one catch.
const RELEASE_METERS: f32 = 0.1;

/// The catches so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Catches {
    pub count: u64,
    /// The time of the first catch, in seconds.
    pub first: Option<f64>,
    /// The time of the latest catch, in seconds.
    pub last: Option<f64>,
    /// Each pair of a player and another body that were touching at the end of the last step.
    touching: BTreeSet<(BodyId, BodyId)>,
}

/// A player that touched an enemy or a pickup during a step. The indices are into the list of entities.
pub(super) struct Touch {
    pub player_index: usize,
    pub other_index: usize,
    /// Whether the two were apart before the step.
    pub is_new: bool,
}

impl Catches {
    /// Returns the touches of the step that ended at the time `now`, and counts the catches among them.
    ///
    /// It tests the whole path of each body, so that no speed is too high. `bounces` holds the indices of the pairs
    /// that met and parted within the step.
    pub(super) fn update(
        &mut self,
        entities: &[Entity],
        bounces: &[[usize; 2]],
        view: View,
        now: f64,
    ) -> Vec<Touch> {
        let was_touching = std::mem::take(&mut self.touching);
        let mut touches = Vec::new();
        let player_count = entities.partition_point(Entity::is_player);
        let is_alive = |index: &usize| entities[*index].life.is_alive;
        for player_index in (0..player_count).filter(is_alive) {
            let mut has_bounced_off = vec![false; entities.len()];
            for [_, other_index] in bounces.iter().filter(|[first, _]| *first == player_index) {
                has_bounced_off[*other_index] = true;
            }

            for other_index in (player_count..entities.len()).filter(is_alive) {
                if entities[other_index].is_projectile() {
                    continue;
                }
                let player = &entities[player_index];
                let other = &entities[other_index];
                if player.evasion.is_untouchable && other.is_enemy() {
                    continue;
                }
                let path = RelativePath::new(player, other, view);
                let has_bounced = has_bounced_off[other_index];
                if !has_bounced && !path.comes_within(RELEASE_METERS) {
                    continue;
                }
                let pair = (player.body.id, other.body.id);
                let is_new = !was_touching.contains(&pair);
                if is_new && !has_bounced && !path.comes_within(TOUCH_METERS) {
                    continue;
                }

                touches.push(Touch { player_index, other_index, is_new });
                if is_new && other.is_enemy() {
                    self.count += 1;
                    self.first.get_or_insert(now);
                    self.last = Some(now);
                }
                if path.ends_within(RELEASE_METERS) {
                    self.touching.insert(pair);
                }
            }
        }
        touches
    }
}

/// The path of another body's center during the last step, as seen from a player's center.
#[derive(Clone, Copy)]
struct RelativePath {
    from: Vec2,
    to: Vec2,
    /// The distance between the centers, along each axis, at which the two bodies touch.
    contact_distance: Vec2,
    view: View,
}

impl RelativePath {
    fn new(player: &Entity, other: &Entity, view: View) -> Self {
        let offset = other.body.center_offset - player.body.center_offset;
        Self {
            from: other.previous_position - player.previous_position + offset,
            to: other.body.position - player.body.position + offset,
            contact_distance: (player.body.size + other.body.size) / 2.0,
            view,
        }
    }

    /// Returns whether the bodies were at most `gap` meters apart at any point of the step. They are boxes in a
    /// platformer, and otherwise balls.
    #[inline]
    fn comes_within(self, gap: f32) -> bool {
        if self.is_far(gap) {
            return false;
        }
        match self.view {
            View::Platformer => {
                segment_enters_box(self.from, self.to, self.contact_distance + gap).is_some()
            }
            _ => nearest_to_zero(self.from, self.to).length() - self.contact_distance.x <= gap,
        }
    }

    /// A quick test that rules out most of a crowd: whether the whole path lies well to one side of the player.
    fn is_far(self, gap: f32) -> bool {
        /// The test leaves so many meters to spare, so that rounding rules out no touch.
        const SLACK: f32 = 1.0;

        let least_offset = self.from.min(self.to).max(-self.from.max(self.to));
        least_offset.cmpgt(Vec2::splat(self.contact_distance.max_element() + gap + SLACK)).any()
    }

    /// Returns whether the bodies are at most `gap` meters apart at the end of the step.
    fn ends_within(self, gap: f32) -> bool {
        Self { from: self.to, ..self }.comes_within(gap)
    }
}

/// Returns the fraction of the way from `from` to `to` at which a segment is first inside a box centered on zero.
fn segment_enters_box(from: Vec2, to: Vec2, half_size: Vec2) -> Option<f32> {
    Aabb::new(-half_size, half_size).cast_local_ray(&Ray::new(from, to - from), 1.0, true)
}

/// Returns the point of a segment that is nearest to zero.
fn nearest_to_zero(from: Vec2, to: Vec2) -> Vec2 {
    let path = to - from;
    let along = -from.dot(path) / path.length_squared().max(f32::MIN_POSITIVE);
    from + path * along.clamp(0.0, 1.0)
}
