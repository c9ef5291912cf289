//! Prepares what the followers of top-down and flying routes share in a tick: the crowd that they
//! avoid, and the searches that take several ticks.

use super::Runtime;
use crate::{
    api::{Frame, GameQueries},
    nav::{LongSearch, LongSearches},
    record::Snapshot,
};

/// How far ahead the pass over the minds asks for their routes.
const MINDS_PREFETCHED: usize = 8;

impl Runtime {
    /// Lists the bodies that followers avoid in this tick. They are the bodies that have minds, apart from walkers and
    /// those whose avoidance is switched off.
    pub(super) fn gather_crowd(&mut self, frame: &Frame, game: &dyn GameQueries) {
        // A game with no followers does not pay for a pass over its minds.
        for worker in &mut self.workers.workers {
            self.may_have_followers |= std::mem::take(&mut worker.scratch.has_run_follower);
        }
        let crowd = &mut self.shared.crowd;
        crowd.clear();
        if !std::mem::take(&mut self.may_have_followers) {
            return;
        }

        let scene = self.frame_index.scene(&frame.bodies, &self.terrain, &game);
        let mut cursor = scene.cursor_at(0.into());
        let minds = self.minds.as_mut_slice();
        for (index, (id, mind)) in minds.iter().enumerate() {
            if let Some((_, Some(later))) = minds.get(index + MINDS_PREFETCHED) {
                later.prefetch_parts();
            }
            let (id, Some(mind)) = (*id, mind) else { continue };
            let path = mind.grid_path();
            if path.is_some_and(|path| !path.is_in_crowd()) {
                continue;
            }
            let follower = path
                .and_then(|path| path.follower.as_ref())
                .filter(|follower| follower.stepped_at == mind.thought_at());
            self.may_have_followers |= follower.is_some();

            let Some(body) = scene.find_next(&mut cursor, id).map(|index| scene.body(index)) else {
                continue;
            };
            if body.flies || !self.terrain.has_gravity() {
                let can_make_way = mind.fault.is_none() && body.time_scale > 0.0;
                crowd.add(body, follower.filter(|_| can_make_way));
            }
        }
        // With no follower the crowd stays empty, as it would have if the pass had been skipped.
        if self.may_have_followers {
            crowd.index();
        }
    }

    /// Returns the long searches for a snapshot.
    pub(super) fn long_searches_to_save(&self) -> Vec<LongSearch> {
        self.restored_searches.clone().unwrap_or_else(|| self.shared.long_searches.save())
    }

    /// Takes a snapshot's long searches. It must be called before the snapshot's walls are restored.
    pub(super) fn restore_followers(&mut self, snapshot: &Snapshot) {
        self.may_have_followers = true;
        self.restored_searches = Some(snapshot.long_searches.clone());
        // What has been found so far is kept for a rollback, but only if the walls are the same.
        if snapshot.walls.as_ref().is_none_or(|walls| self.level_state.are_paths_stale_with(walls))
        {
            self.shared.long_searches = LongSearches::default();
        }
    }

    /// Runs at the start of a tick. Drops the long searches if the level has changed, and otherwise takes up those of a
    /// snapshot that has been restored.
    pub(super) fn prepare_long_searches(&mut self, has_level_changed: bool) {
        let restored = self.restored_searches.take();
        if has_level_changed {
            self.shared.long_searches = LongSearches::default();
            return;
        }

        let Some(restored) = restored else { return };
        let mut earlier = std::mem::take(&mut self.shared.long_searches);
        let nav_cache = self.workers.main_nav_cache();
        nav_cache.begin_tick();
        for search in restored {
            if let Some((Ok(clearance), _)) = nav_cache.clearance(&self.terrain, search.size()) {
                self.shared.long_searches.resume(search, clearance, &mut earlier);
            }
        }
    }
}
