//! `best_node`, and the terms that it takes.

use super::{
    Entry, LOOSE_ENTRY, Owner, ReturnValue,
    convert::{NodeAt, Noted},
    found::Searched,
    routes,
};
use crate::{
    diagnostic::did_you_mean,
    nav::{NodeChoice, ScoreTerms},
    script::{
        fault::{Fault, describe},
        host::Host,
        library::charge,
        vm::{Kind, Lua, Outcome, Reply},
    },
};

pub(super) const LOOSE: &[Entry] = &[Entry {
    owner: Owner::Me,
    name: "best_node",
    arguments: &[("this", "Body"), ("terms", "Terms?")],
    result: "(Node?, number?)",
    doc: "The most desirable node and its score, or nil while none stands out. A node scores its \
          desirability, plus a weight for each body in its circle (`tags`, by default \
          `{ player = 300 }`), for each body that it can see (`sight`), and for each second of the \
          way there (`route`). [Platformers](platformer.md#scoring) has the rules for ties.",
    example: "local node, score = me:best_node { tags = { player = 300, pickup = 150 }, route = -10 }",
    run: best_node,
    ..LOOSE_ENTRY
}];

fn read_terms(lua: &mut Lua, host: &mut Host) -> Result<ScoreTerms, Fault> {
    const PARTS: [&str; 3] = ["tags", "sight", "route"];
    const MAX_TERMS: usize = 32;
    let misread = |lua: &Lua, at: i32, wanted: &str| {
        Fault::new(format!("`best_node` needs {wanted}, not {}", describe(lua, at)))
            .help("like this: `me:best_node { tags = { player = 300 }, route = -10 }`")
    };
    let weight = |lua: &Lua, at: i32| {
        let weight = lua.number(at).filter(|weight| weight.abs() <= 1e6);
        weight
            .map(|weight| weight as f32)
            .ok_or_else(|| misread(lua, at, "a weight within 1,000,000 of zero"))
    };
    let (mut terms, mut has_tags) = (ScoreTerms::default(), false);
    let (proxies, scene) = host.proxies()?;
    proxies.copy_out(lua, scene, 2)?;
    match lua.kind(2) {
        Kind::Nil => {}
        Kind::Table => lua.each_entry(2, |lua, key, value| match lua.bytes(key) {
            Some(b"route") => weight(lua, value).map(|weight| terms.route = Some(weight)),
            Some(b"tags" | b"sight") if lua.kind(value) != Kind::Table => {
                Err(misread(lua, value, "tags with weights"))
            }
            Some(part @ (b"tags" | b"sight")) => {
                let is_sight = part == b"sight";
                has_tags |= !is_sight;
                proxies.copy_out(lua, scene, value)?;
                lua.each_entry(value, |lua, tag, number| {
                    let name =
                        lua.bytes(tag).filter(|name| name.len() < 256 && terms.len() < MAX_TERMS);
                    let name = name.ok_or_else(|| {
                        misread(lua, tag, "the name of a tag, up to 32 of them, before each weight")
                    })?;
                    weight(lua, number).map(|weight| terms.add(name, is_sight, weight))
                })
            }
            _ => {
                let name = lua.text(key).unwrap_or_else(|| describe(lua, key));
                Err(Fault::new(format!("`{name}` is not a term of `best_node`"))
                    .suggest(did_you_mean(&name, PARTS)))
            }
        })?,
        _ => return Err(misread(lua, 2, "a table of terms")),
    }
    if !has_tags {
        terms.add_players();
    }
    Ok(terms)
}

fn best_node(lua: &mut Lua, host: &mut Host) -> Outcome {
    let budget = host.limits.call_steps as usize;
    let (terms, turn) = (read_terms(lua, host)?, host.turn("best_node")?);
    let (scene, me) = (turn.scene, turn.scene.body(turn.me));
    let nodes = &scene.terrain.level().nodes;
    let mut route_costs = Vec::new();
    if terms.route.is_some() {
        let Noted(Searched { result, steps }, remark) = routes::costs_to_nodes(turn, me, budget)?;
        remark.into_iter().for_each(|remark| turn.remark(lua, remark));
        charge(lua, steps + nodes.len() / 2)?;
        route_costs = result.unwrap_or_else(|_| vec![None; nodes.len()]);
    }
    let incumbent = turn.nav_state().goal.as_deref().and_then(|name| scene.terrain.find_node(name));
    let choice = NodeChoice {
        scene,
        me: Some(turn.me),
        terms: &terms,
        route_costs: &route_costs,
        incumbent,
    };
    charge(lua, choice.steps())?;
    let best = turn.scratch.nav_cache.scorer.choose(&choice, me);
    if best.map(|(node, _)| node) != incumbent || best.is_none() {
        turn.nav_state().goal = best.map(|(node, _)| nodes[node].name.clone());
    }
    if let Some(notes) = &mut turn.notes {
        notes.scores = turn.scratch.nav_cache.scorer.table(&choice);
    }
    best.map(|(node, _)| NodeAt(node)).push(lua, "best_node")?;
    best.map(|(_, score)| score).filter(|score| *score != f32::MIN).push(lua, "best_node")?;
    Ok(Reply::values(2))
}
