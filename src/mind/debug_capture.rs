//! The debug data that the runtime keeps for each watched enemy.

use std::sync::Arc;

use glam::Vec2;

use super::{Explanation, Mark};
use crate::api::Value;

/// How desirable one node was to one enemy, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The node's name.
    pub node: Arc<str>,
    /// The sum of the terms, or `None` if the enemy needed a route to the node and there is none.
    pub total: Option<f32>,
    /// The name and value of each term. The value is `None` if the term rules the node out. Every
    /// node that was scored together has the same terms.
    pub terms: Vec<(Arc<str>, Option<f32>)>,
}

impl Score {
    /// Starts a score with its first term.
    pub(crate) fn new(node: Arc<str>, term: Arc<str>, value: f32) -> Self {
        Self { node, total: Some(value), terms: vec![(term, Some(value))] }
    }

    /// Adds a term. A term with no value leaves the score with no total.
    pub(crate) fn add(&mut self, term: Arc<str>, value: Option<f32>) {
        self.total = self.total.zip(value).map(|(total, value)| total + value);
        self.terms.push((term, value));
    }
}

/// How one place fared in an enemy's search with `find_place`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlaceScore {
    /// Where the enemy would be, in meters with y up.
    pub at: Vec2,
    /// The place's score. The enemy chose the highest among the places that are not ruled out.
    pub score: f32,
    /// Why the place will not do, if it will not: `"taken"`, `"in view"`, `"out of view"`, `"no route"`, or
    /// `"not tried"` once the searches for routes have used up their budget.
    pub ruled_out: Option<&'static str>,
}

/// The debug data for one watched enemy. It never affects what the enemy does.
#[derive(Clone, Debug, Default)]
pub(crate) struct DebugCapture {
    /// The shapes from the last time that the script ran.
    pub marks: Vec<Mark>,
    /// The name and value of each call of `watch`, from the last time that the script ran.
    pub watch_values: Vec<(String, Value)>,
    /// Each node's score, from the last time that the script chose a node.
    pub scores: Vec<Score>,
    /// Each place of the script's last search for one, by descending score.
    pub places: Vec<PlaceScore>,
    /// While this is present, each run of the script is traced into it.
    pub explanation: Option<Box<Explanation>>,
    /// During a trace, why the primitive that is running gives its result.
    pub reason: Option<String>,
    /// For each option of the last `me:choose`: its name, its score, and whether it won.
    pub options: Vec<(Arc<str>, f32, bool)>,
}

impl DebugCapture {
    /// Forgets the data that belongs to a single run of the script.
    pub fn clear(&mut self) {
        self.marks.clear();
        self.watch_values.clear();
    }
}
