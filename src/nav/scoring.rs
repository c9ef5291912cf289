//! How desirable each node is, and which one an enemy chooses.

use std::sync::Arc;

use glam::Vec2;
use smallvec::SmallVec;

use crate::{
    api::{Body, Footing},
    level::Node,
    mind::Score,
    space::{BodyIndex, Scene},
};

/// What a player in a node's circle adds, unless the script says otherwise.
pub const PLAYER_WEIGHT: f32 = 300.0;
/// Meters by which the circle of an enemy's present choice counts as wider, in choosing only. So a
/// player on its edge does not make the enemy dither.
const LOYALTY: f32 = 0.5;
/// Meters above a node from which it looks: about the middle of a body that stands there.
const EYE: Vec2 = Vec2::new(0.0, 0.5);

type Tag = SmallVec<[u8; 16]>;

/// One thing that is counted for each node.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Count {
    /// Bodies that the node can see, and not those in its circle.
    is_sight: bool,
    tag: Tag,
}

/// What a script cares about.
#[derive(Clone, Debug, Default)]
pub(crate) struct ScoreTerms {
    /// In order, so that they add up alike however the script wrote them.
    counts: SmallVec<[(Count, f32); 2]>,
    /// For each second of route. With this, a node that cannot be reached is never chosen.
    pub route: Option<f32>,
}

impl ScoreTerms {
    pub fn add(&mut self, tag: &[u8], is_sight: bool, weight: f32) {
        let count = Count { is_sight, tag: tag.into() };
        self.counts
            .insert(self.counts.partition_point(|(other, _)| *other < count), (count, weight));
    }

    pub fn add_players(&mut self) {
        self.add(b"player", false, PLAYER_WEIGHT);
    }

    pub fn len(&self) -> usize {
        self.counts.len()
    }
}

impl Count {
    fn includes(&self, scene: Scene, node: &Node, body: &Body) -> bool {
        match self.is_sight {
            true => scene.ray(node.at + EYE, body.center()).is_none(),
            false => node.holds(body.position),
        }
    }

    /// How many there are for `node`, its circle widened by `margin`.
    fn at(&self, scene: Scene, node: &Node, margin: f32) -> f32 {
        match self.is_sight {
            true => scene
                .tagged(&self.tag)
                .iter()
                .filter(|one| self.includes(scene, node, scene.body(**one)))
                .count() as f32,
            false => scene.count_within(&self.tag, node.at, node.radius + margin) as f32,
        }
    }

    fn label(&self) -> Arc<str> {
        let tag = String::from_utf8_lossy(&self.tag);
        if self.is_sight { format!("sees {tag}").into() } else { tag.into() }
    }
}

/// One enemy's question.
pub(crate) struct NodeChoice<'a> {
    pub scene: Scene<'a>,
    pub me: Option<BodyIndex>,
    pub terms: &'a ScoreTerms,
    /// Seconds to each node, if the terms have `route`.
    pub route_costs: &'a [Option<f32>],
    /// Its last choice.
    pub incumbent: Option<usize>,
}

/// Counts each thing for each node once a tick, however many enemies ask.
#[derive(Default)]
pub(crate) struct Scorer {
    columns: Vec<(Count, Vec<f32>)>,
    /// For each node, what the last question's terms added.
    gains: Vec<f32>,
}

impl NodeChoice<'_> {
    /// The steps that a script is charged, whether or not another has asked the same.
    pub fn steps(&self) -> usize {
        let per_node = |(count, _): &(Count, f32)| {
            if count.is_sight { 8 * self.scene.tagged(&count.tag).len() } else { 1 }
        };
        self.scene.terrain.level().nodes.len()
            * (1 + self.terms.counts.iter().map(per_node).sum::<usize>())
            / 8
    }

    /// The asker, if it has this tag. It does not count itself.
    fn own(&self, count: &Count) -> Option<&Body> {
        let me = self.scene.body(self.me?);
        me.tags().iter().any(|tag| *tag.as_bytes() == *count.tag).then_some(me)
    }

    fn route_gain(&self, node: usize) -> Option<f32> {
        self.terms.route.map_or(Some(0.0), |weight| Some(weight * self.route_costs[node]?))
    }

    /// What the wider circle of its present choice adds to that.
    fn loyalty(&self, node: &Node) -> f32 {
        let attractions =
            self.terms.counts.iter().filter(|(count, weight)| !count.is_sight && *weight > 0.0);
        let in_margin = |count: &Count| {
            let is_mine = |me: &Body| {
                !node.holds(me.position) && me.position.distance(node.at) <= node.radius + LOYALTY
            };
            count.at(self.scene, node, LOYALTY)
                - count.at(self.scene, node, 0.0)
                - f32::from(self.own(count).is_some_and(is_mine))
        };
        attractions.map(|(count, weight)| in_margin(count) * weight).sum()
    }
}

impl Scorer {
    pub fn clear(&mut self) {
        self.columns.clear();
    }

    /// Calls `add` with each node's position and what one term gives it.
    fn each_gain(
        &mut self,
        choice: &NodeChoice,
        (count, weight): &(Count, f32),
        mut add: impl FnMut(&mut Vec<f32>, usize, f32),
    ) {
        let (scene, nodes) = (choice.scene, &choice.scene.terrain.level().nodes);
        let known = self.columns.iter().position(|(known, _)| known == count);
        let column = known.unwrap_or_else(|| {
            self.columns.push((
                count.clone(),
                nodes.iter().map(|node| count.at(scene, node, 0.0)).collect(),
            ));
            self.columns.len() - 1
        });
        let own = choice.own(count);
        for (index, found) in
            self.columns[column].1.iter().enumerate().filter(|(_, found)| **found > 0.0)
        {
            let is_mine = own.is_some_and(|me| count.includes(scene, &nodes[index], me));
            add(&mut self.gains, index, (found - f32::from(is_mine)) * weight);
        }
    }

    /// The most desirable node and its score, unless none stands out. Among equals the present
    /// choice wins, then the nearer, then the first by name. In the air, the present choice stays.
    pub fn choose(&mut self, choice: &NodeChoice, me: &Body) -> Option<(usize, f32)> {
        let nodes = &choice.scene.terrain.level().nodes;
        self.gains.clear();
        self.gains.resize(nodes.len(), 0.0);
        let mut is_stirred = choice.terms.route.is_some_and(|weight| weight != 0.0);
        for term in &choice.terms.counts {
            self.each_gain(choice, term, |gains, node, gain| {
                gains[node] += gain;
                is_stirred |= gain != 0.0;
            });
        }
        let score = |node: usize| {
            Some(nodes[node].desirability + self.gains[node] + choice.route_gain(node)?)
        };
        let top = (0..nodes.len()).filter_map(score).reduce(f32::max);
        if let Some(node) = choice.incumbent {
            let is_falling =
                me.footing != Footing::Ground && !me.flies && choice.scene.terrain.has_gravity();
            let own = score(node).unwrap_or(f32::MIN);
            let is_loyal = || {
                Some(choice.loyalty(&nodes[node]))
                    .is_some_and(|bonus| bonus > 0.0 && Some(own + bonus) >= top)
            };
            if is_falling || (is_stirred && Some(own) == top) || is_loyal() {
                return Some((node, own));
            }
        }
        let mut tied = (0..nodes.len()).filter(|node| score(*node) == top && top.is_some());
        if !is_stirred {
            return tied.next().filter(|_| tied.next().is_none() && nodes.len() > 1).zip(top);
        }
        let rank = |node: &usize| {
            (nodes[*node].at.distance_squared(me.position).to_bits(), &nodes[*node].name)
        };
        tied.min_by_key(rank).zip(top)
    }

    /// Every node's score, with what each term gave.
    pub fn table(&mut self, choice: &NodeChoice) -> Vec<Score> {
        let nodes = &choice.scene.terrain.level().nodes;
        let base: Arc<str> = "base".into();
        let start = |node: &Node| Score::new(node.name.clone(), base.clone(), node.desirability);
        let mut table: Vec<Score> = nodes.iter().map(start).collect();
        for term in &choice.terms.counts {
            let (label, mut gains) = (term.0.label(), vec![0.0; nodes.len()]);
            self.each_gain(choice, term, |_, node, gain| gains[node] = gain + 0.0);
            table
                .iter_mut()
                .zip(gains)
                .for_each(|(score, gain)| score.add(label.clone(), Some(gain)));
        }
        for (node, score) in table.iter_mut().enumerate().filter(|_| choice.terms.route.is_some()) {
            score.add("route".into(), choice.route_gain(node));
        }
        table
    }
}
