//! Keeps up what is known of the past, and answers the panels' questions about it.

use std::collections::BTreeSet;

use egui::Context;

use super::AppState;
use crate::tools::{
    replay::History,
    workbench::story::{GameTime, Occurrence, Run, Track},
    world::World,
};
use lurcher::BodyId;

impl AppState {
    pub fn history(&self) -> &History<dyn World> {
        &self.playback.timeline.history
    }

    pub fn game_time(&self) -> GameTime<'_> {
        GameTime(self.history())
    }

    /// Returns how many ticks have been played at the timeline's cursor. The tick that is shown is the last of them.
    pub fn cursor(&self) -> u64 {
        self.playback.timeline.cursor(self.world())
    }

    /// Returns the selected body's past in the current run.
    pub fn selected_track(&self) -> Option<&Track> {
        self.tracker.track(self.selection.body?, Run::Current)
    }

    /// Returns the runs that there are to compare.
    pub fn runs(&self) -> &'static [Run] {
        if self.history().has_ghost() { &[Run::Current, Run::Old] } else { &[Run::Current] }
    }

    /// Returns what the workbench calls a body, which need not be in the world now.
    pub fn name_of(&self, id: BodyId) -> String {
        match self.timeline_view.lane(id) {
            Some(lane) => lane.name.clone(),
            None => self
                .world()
                .body(id)
                .map_or_else(|| "a body that has gone".to_owned(), |view| view.title.to_owned()),
        }
    }

    /// Returns the first time after the tick that is shown at which what is searched for happens.
    pub fn next_found(&self) -> Option<Occurrence> {
        self.index.first_from(self.timeline_view.sought.as_ref()?, self.cursor())
    }

    /// Returns the last such time before the tick that is shown.
    pub fn previous_found(&self) -> Option<Occurrence> {
        self.index.last_before(self.timeline_view.sought.as_ref()?, self.cursor().checked_sub(1)?)
    }

    /// Returns the last tick, up to the one that is shown, in which a slot of the selected enemy's memory changed.
    pub fn last_change(&self, slot: &str) -> Option<u64> {
        self.selected_track()?.last_change(slot, self.history().ticks().start..self.world().ticks())
    }

    /// Returns the bodies whose past some panel shows.
    pub(super) fn tracked_bodies(&self) -> BTreeSet<BodyId> {
        let in_lanes = self.timeline_view.lanes.iter().map(|lane| lane.id);
        in_lanes.chain(self.selection.body).collect()
    }

    pub(super) fn update_past(&mut self, context: &Context) {
        let cursor = self.cursor();
        let history = &self.playback.timeline.history;
        self.index.update(history);
        self.tracker.update(context, history, cursor);
        self.timeline_view.keep_up_with(cursor, history);
        // The level editor restarts the world, and later brings back the play with all its bodies.
        if !self.view.is_editing_level {
            self.timeline_view.drop_lanes_after_restart(self.source.world());
        }
    }
}
