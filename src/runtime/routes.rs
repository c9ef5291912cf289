//! Builds pathfinding data before a tick needs it, and reports hand-made links that do not work.

use std::sync::Arc;

use super::Runtime;
use crate::{
    api::Body,
    diagnostic::{Diagnostic, Severity},
    nav::{Gait, Graph},
};

impl Runtime {
    /// Builds the pathfinding data for bodies like `body`, which is in the game's units. The data is otherwise built in
    /// the tick that first needs it, so call this after [`set_level`](Self::set_level) to avoid a slow tick.
    pub fn prepare_routes(&mut self, body: &Body) {
        let body = self.body_in_meters(body);
        if self.terrain.has_gravity() && !body.flies {
            self.prepare_link_map(Gait::from(&body));
            return;
        }
        for nav_cache in self.workers.nav_caches() {
            nav_cache.begin_tick();
            nav_cache.clearance(&self.terrain, body.size);
        }
    }

    /// Returns the graph of where a walker like `body` can go. The body is in the game's units, and the graph is in
    /// meters with y up.
    pub fn graph(&mut self, body: &Body) -> Arc<Graph> {
        self.graph_for(Gait::from(&self.body_in_meters(body)))
    }

    /// Does the same as [`graph`](Self::graph) for a walker's gait, which is in meters. The links are generated if need
    /// be, and every thread keeps them for the ticks to come.
    pub fn graph_for(&mut self, gait: Gait) -> Arc<Graph> {
        self.prepare_link_map(gait);
        self.workers.main_nav_cache().graph(&self.terrain, gait.with_valid_movement())
    }

    /// Generates the links for a gait, and gives them to every thread.
    pub(super) fn prepare_link_map(&mut self, gait: Gait) {
        let mut nav_caches = self.workers.nav_caches();
        if let Some(first) = nav_caches.next() {
            first.share_map(&self.terrain, gait.with_valid_movement(), &mut nav_caches);
        }
        drop(nav_caches);
        self.report_failed_links();
    }

    /// Gives a note about each hand-made link that a graph has left out, once for each level.
    pub(super) fn report_failed_links(&mut self) {
        let mut failed: Vec<_> = self
            .workers
            .nav_caches()
            .flat_map(|nav_cache| nav_cache.failed_hand_links.drain(..))
            .collect();
        // The notes must not depend on which thread built which graph.
        failed.sort_by_key(|(index, gait, _)| (*index, gait.speed.to_bits(), gait.jump.to_bits()));

        for (index, Gait { size, speed, jump, .. }, cause) in failed {
            if !self.level_state.reported_links.insert(index) {
                continue;
            }
            let link = &self.level_state.level.links[index];
            let note =
                format!("the link from `{}` to `{}` cannot be flown: {cause}", link.from, link.to);
            let help = format!(
                "that is for a body of {} by {} m that runs at {speed} m/s and jumps {jump} m: \
                 move the link's nodes, or give it a `jump` or a `speed` of its own",
                size.x, size.y
            );
            self.diagnostics.push(Diagnostic::new(Severity::Note, "level", note).with_help(help));
        }
    }

    fn body_in_meters(&self, body: &Body) -> Body {
        let mut body = body.clone();
        self.config.scale.inverse().convert_body(&mut body);
        body
    }
}
