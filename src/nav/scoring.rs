//! Scores a level's nodes for an enemy, and chooses the best one.
//!
//! A node's score is the sum of its own desirability, a weight for each body that is in its circle
//! or in its sight, and a weight for each second of the route to it. The work has three stages:
//! 1. Count the bodies for each node. The counts are cached for the tick, so enemies share them.
//! 2. Weigh and add the counts for this enemy, which never counts itself.
//! 3. Choose the highest score, with a bias toward the current choice so that the enemy does not
//!    dither.

use std::sync::Arc;

use glam::Vec2;
use smallvec::SmallVec;

use crate::{
    api::{Body, Footing},
    level::Node,
    mind::Score,
    space::{BodyIndex, Scene},
};

/// What each player in a node's circle adds to the node's score, unless a script gives its own
/// weights.
pub const PLAYER_WEIGHT: f32 = 300.0;
/// The meters that are added to the radius of an enemy's current choice, only while choosing.
/// Without them, a player on the edge of the circle would make the enemy dither.
const HYSTERESIS_MARGIN: f32 = 0.5;
/// A node looks for bodies from this far above itself: about the middle of a body that stands
/// there.
const EYE_OFFSET: Vec2 = Vec2::new(0.0, 0.5);

/// Which bodies are counted for a node.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct BodyFilter {
    /// Whether to count the bodies that the node can see, instead of the bodies in its circle.
    by_sight: bool,
    tag: SmallVec<[u8; 16]>,
}

impl BodyFilter {
    /// Returns whether `body`, which has the tag, counts for `node`.
    fn matches(&self, scene: Scene, node: &Node, body: &Body) -> bool {
        if self.by_sight {
            scene.ray(node.at + EYE_OFFSET, body.center()).is_none()
        } else {
            node.contains(body.position)
        }
    }

    /// Returns the number of bodies that count for `node`, with `margin` meters added to its
    /// radius.
    fn count(&self, scene: Scene, node: &Node, margin: f32) -> f32 {
        if self.by_sight {
            let bodies = scene.tagged(&self.tag).iter().map(|index| scene.body(*index));
            bodies.filter(|body| self.matches(scene, node, body)).count() as f32
        } else {
            scene.count_within(&self.tag, node.at, node.radius + margin) as f32
        }
    }

    fn label(&self) -> Arc<str> {
        let tag = String::from_utf8_lossy(&self.tag);
        if self.by_sight { format!("sees {tag}").into() } else { tag.into() }
    }
}

/// Adds `weight` to a node's score for each body that passes `filter`.
#[derive(Clone, Debug)]
struct BodyTerm {
    filter: BodyFilter,
    weight: f32,
}

/// The weights with which a script scores nodes.
#[derive(Clone, Debug, Default)]
pub(crate) struct ScoreTerms {
    /// Sorted by filter, so that the sum rounds the same way in whatever order the script wrote
    /// them.
    body_terms: SmallVec<[BodyTerm; 2]>,
    /// The weight of each second of the route to a node. If it is set, a node that cannot be
    /// reached is never chosen.
    pub route: Option<f32>,
}

impl ScoreTerms {
    /// Adds a term for the bodies with `tag` that are in a node's sight, or else in its circle.
    pub fn add(&mut self, tag: &[u8], by_sight: bool, weight: f32) {
        let filter = BodyFilter { by_sight, tag: tag.into() };
        let index = self.body_terms.partition_point(|term| term.filter < filter);
        self.body_terms.insert(index, BodyTerm { filter, weight });
    }

    /// Adds the default term, for players in a node's circle.
    pub fn add_players(&mut self) {
        self.add(b"player", false, PLAYER_WEIGHT);
    }

    /// Returns the number of terms that count bodies.
    pub fn len(&self) -> usize {
        self.body_terms.len()
    }
}

/// One enemy's request to choose a node.
pub(crate) struct NodeChoice<'a> {
    pub scene: Scene<'a>,
    /// The enemy that is choosing, which is left out of every count.
    pub me: Option<BodyIndex>,
    pub terms: &'a ScoreTerms,
    /// The seconds to each node, or `None` where there is no route. Read only if the terms have
    /// `route`.
    pub route_costs: &'a [Option<f32>],
    /// The index of the node that the enemy chose last.
    pub current_node: Option<usize>,
}

impl NodeChoice<'_> {
    /// Returns the steps that the script is charged. The charge is the same whether or not the
    /// counts are cached, so that it does not depend on which enemy asks first.
    pub fn step_cost(&self) -> usize {
        let cost_per_node = |BodyTerm { filter, .. }: &BodyTerm| {
            if filter.by_sight { 8 * self.scene.tagged(&filter.tag).len() } else { 1 }
        };
        let node_count = self.scene.terrain.level().nodes.len();
        node_count * (1 + self.terms.body_terms.iter().map(cost_per_node).sum::<usize>()) / 8
    }

    /// Returns the choosing enemy's body if it has the filter's tag, and so is included in the
    /// counts.
    fn me_if_tagged(&self, filter: &BodyFilter) -> Option<&Body> {
        let me = self.scene.body(self.me?);
        me.tags().iter().any(|tag| *tag.as_bytes() == *filter.tag).then_some(me)
    }

    /// Returns what the route adds to a node's score, or `None` if a route is required and there is
    /// none.
    fn route_score(&self, node: usize) -> Option<f32> {
        match self.terms.route {
            Some(weight) => Some(weight * self.route_costs[node]?),
            None => Some(0.0),
        }
    }

    /// Returns what `node` would gain from the bodies within [`HYSTERESIS_MARGIN`] outside its
    /// circle. Only terms that attract are counted.
    fn hysteresis_bonus(&self, node: &Node) -> f32 {
        let is_in_margin = |body: &Body| {
            !node.contains(body.position)
                && body.position.distance(node.at) <= node.radius + HYSTERESIS_MARGIN
        };
        let count_in_margin = |filter: &BodyFilter| {
            filter.count(self.scene, node, HYSTERESIS_MARGIN)
                - filter.count(self.scene, node, 0.0)
                - f32::from(self.me_if_tagged(filter).is_some_and(is_in_margin))
        };
        let terms = self.terms.body_terms.iter();
        terms
            .filter(|term| !term.filter.by_sight && term.weight > 0.0)
            .map(|term| count_in_margin(&term.filter) * term.weight)
            .sum()
    }
}

/// For each filter that has been used in this tick, the number of bodies at each node.
#[derive(Default)]
struct CountCache(Vec<(BodyFilter, Vec<f32>)>);

impl CountCache {
    fn counts(&mut self, scene: Scene, filter: &BodyFilter) -> &[f32] {
        let cached = self.0.iter().position(|(other, _)| other == filter);
        let index = cached.unwrap_or_else(|| {
            let nodes = scene.terrain.level().nodes.iter();
            let counts = nodes.map(|node| filter.count(scene, node, 0.0)).collect();
            self.0.push((filter.clone(), counts));
            self.0.len() - 1
        });
        &self.0[index].1
    }

    /// Calls `visit` with the index of each node that has bodies for `term`, and with what the term
    /// adds to that node's score.
    fn visit_term_scores(
        &mut self,
        choice: &NodeChoice,
        BodyTerm { filter, weight }: &BodyTerm,
        mut visit: impl FnMut(usize, f32),
    ) {
        let nodes = &choice.scene.terrain.level().nodes;
        let me = choice.me_if_tagged(filter);
        for (node, &count) in self.counts(choice.scene, filter).iter().enumerate() {
            if count > 0.0 {
                let counts_me = me.is_some_and(|me| filter.matches(choice.scene, &nodes[node], me));
                visit(node, (count - f32::from(counts_me)) * weight);
            }
        }
    }
}

/// Scores nodes. It counts the bodies at each node once a tick, however many enemies ask.
#[derive(Default)]
pub(crate) struct Scorer {
    cache: CountCache,
    /// For each node, the sum of the body terms of the latest choice. It is kept to reuse the
    /// allocation.
    body_scores: Vec<f32>,
}

impl Scorer {
    /// Forgets the counts. Call it whenever the frame changes.
    pub fn clear(&mut self) {
        self.cache.0.clear();
    }

    /// Returns the index and the score of the most desirable node.
    ///
    /// A tie goes to the current choice, then to the nearer node, and then to the first by name.
    /// But if no term adds anything to any node, the result is `None` unless one node's own
    /// desirability stands out. A body that is off the ground keeps its current choice.
    pub fn choose(&mut self, choice: &NodeChoice, me: &Body) -> Option<(usize, f32)> {
        let nodes = &choice.scene.terrain.level().nodes;
        self.body_scores.clear();
        self.body_scores.resize(nodes.len(), 0.0);
        let mut terms_have_effect = choice.terms.route.is_some_and(|weight| weight != 0.0);
        for term in &choice.terms.body_terms {
            self.cache.visit_term_scores(choice, term, |node, score| {
                self.body_scores[node] += score;
                terms_have_effect |= score != 0.0;
            });
        }

        let score_of = |node: usize| {
            Some(nodes[node].desirability + self.body_scores[node] + choice.route_score(node)?)
        };
        let top_score = (0..nodes.len()).filter_map(score_of).reduce(f32::max);

        if let Some(current) = choice.current_node {
            let score = score_of(current).unwrap_or(f32::MIN);
            let is_off_ground =
                me.footing != Footing::Ground && !me.flies && choice.scene.terrain.has_gravity();
            let is_still_best = terms_have_effect && Some(score) == top_score;
            let is_best_with_bonus = || {
                let bonus = choice.hysteresis_bonus(&nodes[current]);
                bonus > 0.0 && Some(score + bonus) >= top_score
            };
            if is_off_ground || is_still_best || is_best_with_bonus() {
                return Some((current, score));
            }
        }

        let top_score = top_score?;
        let mut best_nodes = (0..nodes.len()).filter(|node| score_of(*node) == Some(top_score));
        if !terms_have_effect {
            let first = best_nodes.next()?;
            let stands_out = best_nodes.next().is_none() && nodes.len() > 1;
            return stands_out.then_some((first, top_score));
        }
        let best = best_nodes.min_by_key(|node| {
            (nodes[*node].at.distance_squared(me.position).to_bits(), &nodes[*node].name)
        })?;
        Some((best, top_score))
    }

    /// Returns every node's score, broken down by term, for the inspector.
    pub fn table(&mut self, choice: &NodeChoice) -> Vec<Score> {
        let nodes = &choice.scene.terrain.level().nodes;
        let base_label: Arc<str> = "base".into();
        let mut table: Vec<Score> = nodes
            .iter()
            .map(|node| Score::new(node.name.clone(), base_label.clone(), node.desirability))
            .collect();

        for term in &choice.terms.body_terms {
            let mut term_scores = vec![0.0; nodes.len()];
            // Adding 0 turns -0 into 0.
            self.cache
                .visit_term_scores(choice, term, |node, score| term_scores[node] = score + 0.0);
            let label = term.filter.label();
            for (row, score) in table.iter_mut().zip(term_scores) {
                row.add(label.clone(), Some(score));
            }
        }
        if choice.terms.route.is_some() {
            for (node, row) in table.iter_mut().enumerate() {
                row.add("route".into(), choice.route_score(node));
            }
        }
        table
    }
}
