//! Works out which enemies a script's `send` or `set_param` reaches, and explains it when there are none.

use std::{collections::BTreeSet, sync::Arc};

use super::population::Population;
use crate::{
    api::BodyId,
    diagnostic::{Problem, did_you_mean},
    mind::Mind,
    script::Audience,
};

/// Returns the ids that `audience` stands for. `group` is the sender's group. A tag also matches a group of that name.
pub(super) fn recipients(
    audience: &Audience,
    group: &str,
    population: &Population,
) -> BTreeSet<BodyId> {
    match audience {
        Audience::One(id) => [*id].into(),
        Audience::Tagged(tag) => {
            let scene = population.scene;
            let tagged = scene.tagged(tag.as_bytes()).iter().map(|body| scene.body(*body).id);
            tagged.chain(group_members(tag, population)).collect()
        }
        Audience::Group => group_members(group, population).collect(),
    }
}

fn group_members(group: &str, population: &Population) -> impl Iterator<Item = BodyId> {
    let is_member = move |mind: &Mind| **mind.group(population.catalog.schema_of(mind)) == *group;
    population.minds.iter().filter(move |(_, mind)| is_member(mind)).map(|(id, _)| id)
}

/// Explains why nothing in `audience` was reached. `requirement` is what a recipient needs, as a phrase such as
/// "handles `message`".
pub(super) fn explain_no_recipients(
    audience: &Audience,
    requirement: &str,
    sender: &Mind,
    population: &Population,
) -> Problem {
    let Population { scene, catalog, minds, .. } = population;
    let mut help = None;
    let message = match audience {
        Audience::One(id) => {
            let label = scene.find(*id).map_or(id.to_string(), |body| scene.body(body).label());
            format!("{label} runs no script that {requirement}")
        }
        Audience::Group => {
            let group = sender.group(catalog.schema_of(sender));
            format!("no other enemy of the group `{group}` {requirement}")
        }
        Audience::Tagged(tag) => {
            let groups = minds.iter().map(|(_, mind)| mind.group(catalog.schema_of(mind)));
            let tags = scene.ids().flat_map(|(_, body)| scene.body(body).tags());
            let known: BTreeSet<&Arc<str>> = groups.chain(tags).collect();
            if known.contains(tag) {
                format!("no other enemy with the tag or the group `{tag}` {requirement}")
            } else {
                help = did_you_mean(tag, known);
                format!("nothing has the tag or the group `{tag}`")
            }
        }
    };
    Problem { message, help }
}
