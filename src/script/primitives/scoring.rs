//! `best_node`: choosing the node of the level that is most worth going to.

use super::{
    declare::primitives,
    results::{NodeIndex, ScoredNode},
    routes::find_cost,
    walker_routes::search_graph,
};
use crate::{
    api::Body,
    nav::{NodeChoice, ScoreTerms},
    script::context::{Fault, GameContext, SharedContext},
};

primitives!(
    /// Returns the most desirable node and its score, or nil while no node stands out. A node's
    /// score is its desirability plus three kinds of weight: for each body in the node's circle
    /// (`tags`, by default `{ player = 300 }`), for each body that the node can see (`sight`), and
    /// for each second of the way to the node (`route`). [Platformers](platformer.md#scoring) has
    /// the rules for ties.
    #[declare(Me, LenientFunction)]
    #[example = "local node, score = me:best_node { tags = { player = 300, pickup = 150 }, route = -10 }"]
    fn best_node(
        context: &mut GameContext,
        this: &Body,
        terms: ScoreTerms,
    ) -> Result<ScoredNode, Fault> {
        let scene = context.scene();
        let route_costs =
            if terms.route.is_some() { costs_to_nodes(context, this)? } else { Vec::new() };
        let last_goal = context.nav_state_mut().goal.as_deref();
        let current_node = last_goal.and_then(|name| scene.terrain.find_node(name));

        let choice = NodeChoice {
            scene,
            me: Some(context.me),
            terms: &terms,
            route_costs: &route_costs,
            current_node,
        };
        context.charge(choice.step_cost())?;
        let best = context.node_scorer().choose(&choice, this);

        let node = best.map(|(node, _)| node);
        if node.is_none() || node != current_node {
            let nodes = &scene.terrain.level().nodes;
            context.nav_state_mut().goal = node.map(|node| nodes[node].name.clone());
        }
        if context.debug.is_some() {
            let scores = context.node_scorer().table(&choice);
            if let Some(debug) = &mut context.debug {
                debug.scores = scores;
            }
        }

        // A falling body keeps its last node even if that has no score, and the scorer then gives `MIN`.
        let score = best.map(|(_, score)| score).filter(|score| *score != f32::MIN);
        Ok(ScoredNode { node: node.map(NodeIndex), score })
    }
);

/// Returns the seconds from `body` to each of the level's nodes, or `None` where there is no route.
fn costs_to_nodes(context: &mut SharedContext, body: &Body) -> Result<Vec<Option<f32>>, Fault> {
    let terrain = context.frame.terrain();
    let nodes = &terrain.level().nodes;

    if context.walks(body) {
        let search = search_graph(context, body, |planner| planner.costs_to_nodes(body.position))?;
        context.charge(search.steps + nodes.len() / 2)?;
        return Ok(search.result.unwrap_or_else(|_| vec![None; nodes.len()]));
    }

    // On the grid each node takes a search of its own.
    let mut costs = vec![None; nodes.len()];
    let mut steps = 0;
    let mut gave_up = None;
    for (node, cost) in nodes.iter().zip(&mut costs) {
        let search = find_cost(context, body, node.at)?;
        gave_up = gave_up.or(search.gave_up());
        *cost = search.result.ok();
        steps += search.steps;
        // The charge below will stop the call, so more searches would be wasted.
        if steps > context.limits.call_steps as usize {
            break;
        }
    }
    context.remark(gave_up);
    context.charge(steps + nodes.len() / 2)?;
    Ok(costs)
}
