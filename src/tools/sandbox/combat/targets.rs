//! Finds entities quickly during a fight: by who can hit them and where they are.
//!
//! Each list is built when it is first needed, and holds until the entities move.

use std::sync::Arc;

use glam::Vec2;

use crate::tools::sandbox::Entity;
use lurcher::Hits;

#[derive(Default)]
pub(super) struct Targets {
    lists: Vec<TargetList>,
}

/// The entities that one team can hit, in order of x.
pub(super) struct TargetList {
    team: Arc<str>,
    hits: Hits,
    targets: Vec<Target>,
    /// Half the width of the widest of them.
    max_half_width: f32,
}

struct Target {
    index: usize,
    center: Vec2,
    half_size: Vec2,
}

impl Targets {
    /// Returns the entities that an attack or a projectile of `team` can hit.
    #[inline]
    pub fn of_team(&mut self, entities: &[Entity], team: &str, hits: Hits) -> &TargetList {
        let known = self.lists.iter().position(|list| list.hits == hits && *list.team == *team);
        let index = known.unwrap_or_else(|| {
            self.lists.push(TargetList::new(entities, team, hits));
            self.lists.len() - 1
        });
        &self.lists[index]
    }
}

impl TargetList {
    fn new(entities: &[Entity], team: &str, hits: Hits) -> Self {
        let mut targets = Vec::new();
        for (index, entity) in entities.iter().enumerate() {
            if entity.is_mobile() && hits.includes(entity.team() == team, entity.is_player()) {
                targets.push(Target {
                    index,
                    center: entity.body.center(),
                    half_size: entity.body.size / 2.0,
                });
            }
        }
        targets.sort_by(|a, b| a.center.x.total_cmp(&b.center.x));
        let max_half_width = targets.iter().map(|target| target.half_size.x).fold(0.0, f32::max);
        Self { team: team.into(), hits, targets, max_half_width }
    }

    /// Returns the index of each entity that may be within `margin` meters of the line from `from` to `to`.
    #[inline]
    pub fn near(&self, from: Vec2, to: Vec2, margin: f32) -> impl Iterator<Item = usize> {
        /// The search is wider by so many meters, so that rounding leaves out no body that only just touches.
        const SLACK: f32 = 0.01;

        let min = from.min(to) - (margin + SLACK);
        let max = from.max(to) + (margin + SLACK);
        let first =
            self.targets.partition_point(|target| target.center.x < min.x - self.max_half_width);
        let last_x = max.x + self.max_half_width;
        self.targets[first..]
            .iter()
            .take_while(move |target| target.center.x <= last_x)
            .filter(move |target| {
                // A flat body counts as high as it is wide, because a `Reach` goes by its width alone.
                let half_size = target.half_size.max(Vec2::splat(target.half_size.x));
                target.center.cmpge(min - half_size).all()
                    && target.center.cmple(max + half_size).all()
            })
            .map(|target| target.index)
    }
}
