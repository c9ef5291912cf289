//! Reads `parents`: named sets of states that share event handlers and an `always` hook.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    optional_parts::{check_handler, expect_function},
    reader::BehaviorReader,
};
use crate::{
    diagnostic::did_you_mean,
    luau::LuaType,
    mind::Schema,
    script::{
        bind::{describe, key_name},
        context::{Fault, LocatedFault},
    },
};

/// How many parents a state can have, one above another.
const MAX_DEPTH: usize = 16;

const EXAMPLE: &str = "like this: `parents = { alert = { \"chase\", \"search\" } }`";

/// Records the parents of each state, and the events that those parents handle.
pub(super) fn read_parents(
    reader: &BehaviorReader,
    schema: &mut Schema,
) -> Result<(), LocatedFault> {
    let mut handled_events = Vec::new();
    let parents = reader.read_part("parents", |name, at| {
        if schema.layout.state_index(name.as_bytes()).is_some() {
            return Err(Fault::new(format!("`{name}` is both a state and a parent"))
                .help("a parent is never entered, so give it a name of its own"));
        }
        read_parent(reader, schema, name, at, &mut handled_events)
    })?;
    let parent_of = parent_of_each_child(reader, schema, &parents)?;

    for state in &schema.layout.states {
        let upward = std::iter::successors(parent_of.get(&**state), |child| parent_of.get(**child));
        let mut chain: Vec<Arc<str>> =
            upward.take(MAX_DEPTH + 1).map(|name| (*name).into()).collect();
        if chain.len() > MAX_DEPTH {
            let message = format!(
                "the parents of `{state}` form a circle, or are past the limit of {MAX_DEPTH} deep"
            );
            return Err(reader.blame("parents", Fault::new(message)));
        }
        chain.reverse();
        schema.parents.push(chain);
    }

    schema.is_plain &= parents.is_empty();
    schema.handled_events.extend(handled_events);
    Ok(())
}

/// Checks the parent at `at`, adds the events that it handles to `handled_events`, and returns the names of
/// its children.
fn read_parent(
    reader: &BehaviorReader,
    schema: &Schema,
    name: &str,
    at: i32,
    handled_events: &mut Vec<String>,
) -> Result<Vec<String>, Fault> {
    let lua = reader.lua;
    if lua.type_of(at) != LuaType::Table {
        return Err(
            Fault::new(format!("the parent `{name}` is {}", describe(lua, at))).help(EXAMPLE)
        );
    }

    let mut children = Vec::new();
    lua.try_for_each_entry(at, |key, value| match (lua.bytes(key), lua.type_of(value)) {
        (None, LuaType::Text) => {
            children.extend(lua.text(value));
            Ok(())
        }
        (Some(b"always"), _) => expect_function(lua, "always", value),
        (Some(b"on"), LuaType::Table) => lua.try_for_each_entry(value, |event, handler| {
            let event = key_name(lua, event);
            check_handler(lua, schema, &event, handler)?;
            handled_events.push(event);
            Ok(())
        }),
        _ => {
            let message =
                format!("`{}` cannot be a part of the parent `{name}`", key_name(lua, key));
            Err(Fault::new(message).help("a parent has the names of its states, `on` and `always`"))
        }
    })?;
    Ok(children)
}

/// Returns the parent of each state and of each parent that has one. `parents` lists the children of each.
fn parent_of_each_child<'a>(
    reader: &BehaviorReader,
    schema: &Schema,
    parents: &'a [(String, Vec<String>)],
) -> Result<BTreeMap<&'a str, &'a str>, LocatedFault> {
    let known = || schema.layout.states.iter().chain(parents.iter().map(|(name, _)| name));
    let mut parent_of = BTreeMap::new();
    for (parent, children) in parents {
        for child in children {
            if !known().any(|name| name == child) {
                let fault =
                    Fault::new(format!("`{child}` is not a state of {}", schema.layout.behavior));
                return Err(reader.blame(parent, fault.suggest(did_you_mean(child, known()))));
            }
            if let Some(other) = parent_of.insert(&**child, &**parent) {
                let fault = Fault::new(format!("`{child}` is in both `{other}` and `{parent}`"))
                    .help("a state has one parent: list one of the two parents in the other");
                return Err(reader.blame(parent, fault));
            }
        }
    }
    Ok(parent_of)
}
