//! Counts each time that an enemy starts to touch a player.

use std::collections::BTreeSet;

use glam::Vec2;

use super::Member;
use crate::BodyId;

/// Bodies this near are touching, since the solver keeps them a hair apart.
const TOUCH_METERS: f32 = 0.03;
/// They go on touching until this far apart, so that a rattle is one catch.
const RELEASE_METERS: f32 = 0.1;

#[derive(Clone, Debug, Default)]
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
    /// Looks at the whole path of the last step, so that no speed is too high.
    pub(super) fn update(&mut self, members: &[Member], now: f64) {
        let before = std::mem::take(&mut self.touching);
        let (players, enemies) = members.split_at(members.partition_point(Member::is_player));
        for (player, enemy) in players.iter().flat_map(|p| enemies.iter().map(move |e| (p, e))) {
            let (from, to) =
                (enemy.previous - player.previous, enemy.body.position - player.body.position);
            let reach = player.radius() + enemy.radius();
            let nearest = nearest_to_zero(from, to).length() - reach;
            if nearest > RELEASE_METERS {
                continue;
            }
            let pair = (player.body.id, enemy.body.id);
            let is_new = !before.contains(&pair);
            if is_new && nearest > TOUCH_METERS {
                continue;
            }
            if is_new {
                self.count += 1;
                self.first.get_or_insert(now);
                self.last = Some(now);
            }
            if to.length() - reach <= RELEASE_METERS {
                self.touching.insert(pair);
            }
        }
    }
}

fn nearest_to_zero(from: Vec2, to: Vec2) -> Vec2 {
    let path = to - from;
    let along = -from.dot(path) / path.length_squared().max(f32::MIN_POSITIVE);
    from + path * along.clamp(0.0, 1.0)
}
