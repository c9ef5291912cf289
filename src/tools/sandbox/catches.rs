//! Counts each time that an enemy starts to touch a player.

use std::collections::BTreeSet;

use glam::Vec2;

use super::Entity;
use lurcher::{BodyId, View};

/// Bodies this near are touching, since the solver keeps them a hair apart.
const TOUCH_METERS: f32 = 0.03;
/// They go on touching until this far apart, so that a rattle is one catch.
const RELEASE_METERS: f32 = 0.1;

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Catches {
    pub count: u64,
    /// When the first was, in seconds.
    pub first: Option<f64>,
    /// When the latest was.
    pub last: Option<f64>,
    /// Each player and enemy that touch.
    touching: BTreeSet<(BodyId, BodyId)>,
}

impl Catches {
    /// Looks at the whole path of the last step, so that no speed is too high. Gives the position of
    /// each player with that of each enemy or pickup that it touched, and whether that is new.
    /// `bounces` are the pairs that met and parted within the step.
    pub(super) fn update(
        &mut self,
        entities: &[Entity],
        bounces: &[[usize; 2]],
        view: View,
        now: f64,
    ) -> Vec<(usize, usize, bool)> {
        let (before, mut touches) = (std::mem::take(&mut self.touching), Vec::new());
        let alive =
            |range: std::ops::Range<usize>| range.filter(|index| entities[*index].life.is_alive);
        let players = entities.partition_point(Entity::is_player);
        for (one, two) in alive(0..players)
            .flat_map(|one| alive(players..entities.len()).map(move |two| (one, two)))
        {
            let (player, other) = (&entities[one], &entities[two]);
            let offset = other.body.center_offset - player.body.center_offset;
            let (from, to) = (
                other.previous - player.previous + offset,
                other.body.position - player.body.position + offset,
            );
            let reach = (player.body.size + other.body.size) / 2.0;
            let comes_within = |from: Vec2, gap: f32| match view {
                View::Platformer => crossing(from, to, reach + gap).is_some(),
                _ => nearest_to_zero(from, to).length() - reach.x <= gap,
            };
            let has_bounced = bounces.contains(&[one, two]);
            if !has_bounced && !comes_within(from, RELEASE_METERS) {
                continue;
            }
            let pair = (player.body.id, other.body.id);
            let is_new = !before.contains(&pair);
            if is_new && !has_bounced && !comes_within(from, TOUCH_METERS) {
                continue;
            }
            touches.push((one, two, is_new));
            if is_new && other.is_enemy() {
                self.count += 1;
                self.first.get_or_insert(now);
                self.last = Some(now);
            }
            if comes_within(to, RELEASE_METERS) {
                self.touching.insert(pair);
            }
        }
        touches
    }
}

/// How far along the line from `from` to `to` it first is in the box that reaches `half` from zero.
pub(super) fn crossing(from: Vec2, to: Vec2, half: Vec2) -> Option<f32> {
    use rapier2d::parry::{
        bounding_volume::Aabb,
        query::{Ray, RayCast},
    };
    Aabb::new(-half, half).cast_local_ray(&Ray::new(from, to - from), 1.0, true)
}

fn nearest_to_zero(from: Vec2, to: Vec2) -> Vec2 {
    let path = to - from;
    let along = -from.dot(path) / path.length_squared().max(f32::MIN_POSITIVE);
    from + path * along.clamp(0.0, 1.0)
}
