//! The paths that a designer draws in a level, for enemies to patrol.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::diagnostic::ValidationErrors;

/// A named line through a level, which scripts walk with `me:waypoint`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PatrolPath {
    /// The path's name, which must be unique among the level's paths, and not blank.
    pub name: Arc<str>,
    /// The points to visit in turn, in meters. There must be from 1 to 1,000. A walker goes to
    /// the floor below each.
    pub points: Vec<Vec2>,
    /// Whether the first point follows the last. Otherwise a patrol turns back at each end.
    #[serde(default)]
    pub loops: bool,
}

impl PatrolPath {
    /// The most points in one path.
    pub(crate) const MAX_POINTS: usize = 1000;

    /// Makes a path that turns back at each end.
    pub fn new(name: &str, points: Vec<Vec2>) -> Self {
        Self { name: name.into(), points, loops: false }
    }

    /// Returns how many points a patrol visits before it repeats.
    pub(crate) fn visits(&self) -> usize {
        if self.loops { self.points.len() } else { (2 * self.points.len() - 2).max(1) }
    }

    /// Returns the point of a patrol's visit with this number, counted from 0.
    pub(crate) fn point_of_visit(&self, visit: usize) -> Vec2 {
        let visit = visit % self.visits();
        self.points[if visit < self.points.len() { visit } else { self.visits() - visit }]
    }

    /// Adds whatever is wrong with the path at `path` in its file to `errors`.
    pub(super) fn check(&self, path: &str, errors: &mut ValidationErrors) {
        if self.name.trim().is_empty() {
            errors.add(format_args!("{path}/name"), "a path needs a name", None);
        }
        if !(1..=Self::MAX_POINTS).contains(&self.points.len()) {
            errors.add(format_args!("{path}/points"), "a path has from 1 to 1,000 points", None);
        }
        for point in &self.points {
            errors.check_point(path, "points", *point);
        }
    }
}
