//! A scored search over the places around a body, as for cover. It lists the places, scores them, and
//! rules out those that are taken or in the wrong view. Whether a route leads to one is for the caller.

use std::sync::Arc;

use glam::Vec2;

use crate::{
    api::Body,
    mind::PlaceScore,
    space::{ColliderKind, Scene, Terrain},
};

/// The place that a body last chose gains so many points, so that the body does not dither.
const LOYALTY: f32 = 1.0;

/// What a script asks of a place. Lengths are in meters.
#[derive(Clone, Debug)]
pub(crate) struct PlaceTerms {
    /// The middle of the search. With `None`, it is the body's position.
    pub around: Option<Vec2>,
    pub radius: f32,
    /// The distance between the points of the grid that is searched.
    pub spacing: f32,
    /// With a tag, the places are the level's nodes that have it, and not a grid.
    pub tag: Option<Arc<str>>,
    /// A place loses `near_weight` for each meter from this point.
    pub near: Option<Vec2>,
    pub near_weight: f32,
    /// A place gains `far_weight` for each meter from this point.
    pub far: Option<Vec2>,
    pub far_weight: f32,
    pub hidden_from: Option<Vec2>,
    pub visible_from: Option<Vec2>,
    pub must_be_reachable: bool,
    /// A place is taken if another enemy, or the place that one has chosen, is nearer than this.
    pub apart: f32,
}

impl Default for PlaceTerms {
    fn default() -> Self {
        Self {
            around: None,
            radius: 10.0,
            spacing: 1.0,
            tag: None,
            near: None,
            near_weight: 1.0,
            far: None,
            far_weight: 1.0,
            hidden_from: None,
            visible_from: None,
            must_be_reachable: true,
            apart: 0.0,
        }
    }
}

impl PlaceTerms {
    /// The greatest `radius` of a grid, as a multiple of its `spacing`.
    pub const MAX_STEPS_OUT: f32 = 25.0;
}

/// One search for one body.
pub(crate) struct PlaceSearch<'a> {
    pub scene: Scene<'a>,
    pub body: &'a Body,
    pub terms: &'a PlaceTerms,
    /// The place that the body chose last time.
    pub last_choice: Option<Vec2>,
    /// Where other enemies stand, and the places that they have chosen.
    pub taken: &'a [Vec2],
}

impl PlaceSearch<'_> {
    /// Returns the positions at which the body would fit.
    pub fn candidates(&self) -> Vec<Vec2> {
        let PlaceTerms { around, radius, spacing, ref tag, .. } = *self.terms;
        let terrain = self.scene.terrain;
        let around = around.unwrap_or(self.body.position);
        let is_in_range = |at: &Vec2| at.distance(around) <= radius;
        if let Some(tag) = tag {
            let nodes = terrain.level().nodes.iter().filter(|node| node.has_tag(tag));
            return nodes.map(|node| node.at).filter(is_in_range).collect();
        }

        // The grid is fixed in the level, so that its points stay put as the body moves.
        let middle = (around / spacing).round();
        let steps_out = (radius / spacing).ceil() as i32;
        let steps = || (-steps_out..=steps_out).map(|step| step as f32);
        let grid = steps().flat_map(|y| steps().map(move |x| (middle + Vec2::new(x, y)) * spacing));
        grid.filter(is_in_range).filter_map(|point| self.position_at(terrain, point)).collect()
    }

    /// Returns where the body would be at a point of the grid, or `None` if it has no room there. A
    /// walker drops to a floor that is above the next point down.
    fn position_at(&self, terrain: &Terrain, point: Vec2) -> Option<Vec2> {
        /// A point that is exactly on a floor is lifted by this many meters, to land on that floor.
        const LIFT: f32 = 0.01;

        let Body { size, center_offset, flies, .. } = *self.body;
        let position = if terrain.has_gravity() && !flies {
            terrain.floor_below(size, point + Vec2::Y * LIFT, self.terms.spacing)?
        } else {
            point
        };
        let center = position + center_offset;
        let blocks = |kind| matches!(kind, ColliderKind::Solid | ColliderKind::Hazard);
        let has_room = terrain.is_clear(size, center, center, blocks);
        (has_room && terrain.level().is_within_bounds(center)).then_some(position)
    }

    /// Returns the most rays that scoring one place casts.
    pub fn rays_per_place(&self) -> usize {
        3 * usize::from(self.terms.hidden_from.is_some())
            + usize::from(self.terms.visible_from.is_some())
    }

    /// Returns the score of each position, best first. A tie goes to the position that is nearer to the body.
    pub fn ranked(&self, positions: &[Vec2]) -> Vec<PlaceScore> {
        let mut places: Vec<PlaceScore> = positions.iter().map(|at| self.score(*at)).collect();
        let distance = |place: &PlaceScore| place.at.distance_squared(self.body.position);
        places
            .sort_by(|a, b| b.score.total_cmp(&a.score).then(distance(a).total_cmp(&distance(b))));
        places
    }

    fn score(&self, at: Vec2) -> PlaceScore {
        let PlaceTerms { near, near_weight, far, far_weight, .. } = *self.terms;
        let near = near.or(far.is_none().then_some(self.body.position));
        let mut score = far.map_or(0.0, |far| far_weight * far.distance(at))
            - near.map_or(0.0, |near| near_weight * near.distance(at));
        if self.last_choice == Some(at) {
            score += LOYALTY;
        }
        PlaceScore { at, score, ruled_out: self.objection_to(at) }
    }

    fn objection_to(&self, at: Vec2) -> Option<&'static str> {
        let PlaceTerms { hidden_from, visible_from, apart, .. } = *self.terms;
        let center = at + self.body.center_offset;
        if self.taken.iter().any(|taken| taken.distance(at) < apart) {
            Some("taken")
        } else if hidden_from.is_some_and(|eye| !self.is_hidden(center, eye)) {
            Some("in view")
        } else if visible_from.is_some_and(|eye| self.scene.ray(eye, center).is_some()) {
            Some("out of view")
        } else {
            None
        }
    }

    /// Returns whether walls would hide the middle and both sides of the body from `eye`.
    fn is_hidden(&self, center: Vec2, eye: Vec2) -> bool {
        let to_side = (center - eye).normalize_or_zero().perp() * self.body.size / 2.0;
        [center, center + to_side, center - to_side]
            .iter()
            .all(|point| self.scene.ray(eye, *point).is_some())
    }
}
