//! What the timeline shows: which bodies have lanes, which part of the history is in view, and what is searched for.

use std::ops::Range;

use egui::Color32;

use crate::tools::{
    replay::History,
    workbench::{story::Sought, theme},
    world::{BodyView, World},
};
use lurcher::BodyId;

/// The most lanes. Each costs a little in every tick.
pub(crate) const MAX_LANES: usize = 32;
/// The number of lanes that a source starts with, if it has so many bodies.
const FIRST_LANES: usize = 6;
/// The fewest ticks that the whole view spans, so that the cursor does not race while the history is short.
const MIN_WHOLE_SPAN: u64 = 600;
/// The fewest ticks that can be zoomed in on.
const MIN_ZOOMED_SPAN: f64 = 12.0;

/// A body that has a lane. It keeps its name and its color while it is not in the world.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lane {
    pub id: BodyId,
    pub name: String,
    pub color: Color32,
    pub has_mind: bool,
}

#[derive(Default)]
pub(crate) struct TimelineView {
    pub lanes: Vec<Lane>,
    /// The moments that are in view, unless the whole history is. A moment is a number of ticks played.
    zoomed: Option<Range<f64>>,
    /// Where the cursor was in the last frame.
    last_cursor: u64,
    /// How often the world had restarted by the last frame.
    restarts: u64,
    pub sought: Option<Sought>,
}

impl TimelineView {
    /// Gives lanes to the world's first players and enemies.
    pub fn choose_first_lanes(&mut self, world: &dyn World) {
        self.lanes.clear();
        let bodies = world
            .bodies()
            .filter(|view| view.is_player() || world.runtime().inspect(view.body.id).is_some());
        bodies.take(FIRST_LANES).for_each(|view| self.add_lane(view));
    }

    /// After a restart, takes away the lanes of the bodies that the world no longer has.
    pub fn drop_lanes_after_restart(&mut self, world: &dyn World) {
        if std::mem::replace(&mut self.restarts, world.restarts()) != world.restarts() {
            self.lanes.retain(|lane| world.body(lane.id).is_some());
        }
    }

    pub fn lane(&self, id: BodyId) -> Option<&Lane> {
        self.lanes.iter().find(|lane| lane.id == id)
    }

    /// Gives a body a lane, unless it has one. If there are too many, the first goes.
    pub fn add_lane(&mut self, view: BodyView) {
        if self.lane(view.body.id).is_none() {
            let lane = Lane {
                id: view.body.id,
                name: view.title.to_owned(),
                color: theme::body_color(view),
                has_mind: view.is_enemy()
                    || view.entity.is_some_and(|entity| entity.template.actor.behavior().is_some()),
            };
            self.lanes.push(lane);
            self.lanes.drain(..self.lanes.len().saturating_sub(MAX_LANES));
        }
    }

    pub fn is_zoomed(&self) -> bool {
        self.zoomed.is_some()
    }

    /// Returns the moments that are in view.
    pub fn moments(&self, history: &History<dyn World>) -> Range<f64> {
        let whole = whole_view(history);
        let Some(zoomed) = &self.zoomed else { return whole };
        let span = (zoomed.end - zoomed.start).min(whole.end - whole.start);
        let start = zoomed.start.min(whole.end - span).max(whole.start);
        start..start + span
    }

    /// Brings these moments into view, as far as the history allows.
    pub fn show(&mut self, moments: Range<f64>, history: &History<dyn World>) {
        let whole = whole_view(history);
        let span = moments.end - moments.start;
        if span >= whole.end - whole.start {
            self.zoomed = None;
        } else if span >= MIN_ZOOMED_SPAN {
            self.zoomed = Some(moments);
        }
    }

    /// Moves a zoomed view along, if the cursor has moved out of it. A cursor that stands still can be panned away from.
    pub fn keep_up_with(&mut self, cursor: u64, history: &History<dyn World>) {
        let Range { start, end } = self.moments(history);
        let has_moved = std::mem::replace(&mut self.last_cursor, cursor) != cursor;
        if self.is_zoomed() && has_moved && !(start..=end).contains(&(cursor as f64)) {
            let new_start = cursor as f64 - (end - start) / 4.0;
            self.zoomed = Some(new_start..new_start + end - start);
        }
    }
}

/// Returns the moments of the whole history, and of any old run that goes on for longer.
fn whole_view(history: &History<dyn World>) -> Range<f64> {
    let Range { start, end } = history.ticks();
    start as f64..end.max(history.ghost().ticks().end).max(start + MIN_WHOLE_SPAN) as f64
}
