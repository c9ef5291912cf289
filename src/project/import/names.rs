//! Compares the names that a map has with those that a level or a command gives roles to.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    ImportError,
    guess::likely_solids,
    raw::{Listing, Name, NameKind, RawLevel},
    resolver::{Decision, Resolver},
    roles::Roles,
};
use crate::{
    diagnostic::{Problem, ValidationErrors, nearest_name},
    level::{LevelSource, Role},
};

/// Names in one message.
const FEW: usize = 6;
/// Missing names that are compared with all of a map's.
const MAX_COMPARED: usize = 100;

/// Every use of a name, with the layer or the group that it is in.
fn uses(raw: &RawLevel) -> impl Iterator<Item = (&str, &Name)> {
    let of_layers = raw
        .layers
        .iter()
        .flat_map(|layer| layer.names.iter().map(|name| (raw.group_name(layer), name)));
    let of_groups = raw.groups.iter().flat_map(|group| {
        group.all_names().map(|name| (raw.layers[group.layer].name.as_str(), name))
    });
    of_layers.chain(of_groups)
}

/// The names of `source` that the map lacks, each with the map's nearest name if one is near.
fn missing<'a>(
    raw: &'a RawLevel,
    source: &'a LevelSource,
) -> impl Iterator<Item = (&'a str, Role, Option<String>)> {
    let mut known: BTreeSet<_> = raw.layers.iter().map(|layer| layer.name.to_lowercase()).collect();
    let mut spellings = Vec::new();
    for (place, name) in uses(raw).collect::<BTreeSet<_>>() {
        known.extend([name.text.to_lowercase(), format!("{place}/{}", name.text).to_lowercase()]);
        if name.listing != Listing::Alias {
            spellings.push(&name.text);
        }
    }
    let absent =
        source.assignments().filter(move |(name, _)| !known.contains(&name.to_lowercase()));
    absent.map(move |(name, role)| (name, role, nearest_name(name, &spellings).map(str::to_owned)))
}

/// The first few, and how many more there are.
pub(super) fn abridged(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(FEW);
    let shown = items.take(FEW).chain((more > 0).then(|| format!("and {more} more")));
    shown.collect::<Vec<_>>().join(", ")
}

/// What each part of a map becomes `after`, where that is not what it was `before`.
pub fn changed_roles<'a>(
    raw: &'a RawLevel,
    before: &Resolver<'a>,
    after: &Resolver<'a>,
) -> BTreeSet<String> {
    let mut changes = BTreeSet::new();
    for group in raw.groups.iter().filter(|group| group.is_used()) {
        let becomes = |resolver: &Resolver<'a>| {
            let is_left_out = resolver.of_layer(group.layer) == Some(Role::Ignore);
            let otherwise =
                if group.label().is_some() && !is_left_out { Role::Tagged } else { Role::Ignore };
            let leads_nowhere = group.entity.as_ref().is_some_and(|own| own.references.is_empty());
            let role = |(decision, _): (Option<Decision>, _)| match decision.map(|own| own.role) {
                Some(Role::Portal) if leads_nowhere => "tagged",
                role => role.unwrap_or(otherwise).field(),
            };
            let roles: BTreeSet<_> = resolver.parts(group).into_iter().map(role).collect();
            Vec::from_iter(roles).join(" and ")
        };
        let (old, new) = (becomes(before), becomes(after));
        if old != new {
            changes.insert(format!("{} (from {old} to {new})", raw.describe(group)));
        }
    }
    changes
}

/// Help that offers the few names that are likeliest to be solid.
pub(crate) fn likely_choices(raw: &RawLevel) -> Option<String> {
    let names = likely_solids(raw);
    let quoted: Vec<_> = names.iter().take(FEW).map(|name| format!("`{name}`")).collect();
    let more = match names.len().saturating_sub(FEW) {
        0 => String::new(),
        more => {
            format!(", or {more} less likely names, which the window lists when it opens this file")
        }
    };
    (!names.is_empty()).then(|| format!("choose from {}{more}", quoted.join(", ")))
}

/// Refuses a name that the designer has just given, if the map lacks it.
pub fn check_given(raw: &RawLevel, given: &LevelSource) -> Result<(), ImportError> {
    let Some((name, role, nearest)) = missing(raw, given).next() else { return Ok(()) };
    let message = format!("{} has no layer, value, class or property `{name}`", given.file);
    let nearest = nearest.map(|nearest| format!("did you mean `{nearest}`?"));
    let help = match (nearest, likely_choices(raw)) {
        (Some(nearest), Some(choices)) => Some(format!("{nearest} Or {choices}")),
        (nearest, choices) => nearest.or(choices),
    };
    Err(ImportError { field: role.field(), problem: Problem { message, help } })
}

/// Refuses a level file that gives a name two roles. `no_role` is not one.
pub(super) fn check_conflicts(source: &LevelSource) -> Result<(), ImportError> {
    let mut seen = BTreeMap::new();
    for (name, role) in source.assignments().filter(|(_, role)| *role != Role::Neutral) {
        if let Some(other) = seen.insert(name.to_lowercase(), role).filter(|other| *other != role) {
            let message = format!("`{name}` is in both `{}` and `{}`", other.field(), role.field());
            return Err(ImportError {
                field: role.field(),
                problem: Problem { message, help: Some("take it out of one".to_owned()) },
            });
        }
    }
    Ok(())
}

/// The names in use that `roles` lacks, and whose role could make a difference.
fn unlisted<'a>(raw: &'a RawLevel, roles: &Roles, resolver: &Resolver<'a>) -> BTreeSet<&'a str> {
    // Where `kind=ice` has a role, so might a new `kind=lava`.
    let key_of = |name: &str| Some(name.split_once('=')?.0.to_lowercase());
    let with_roles = roles.iter().filter(|(_, role)| *role != Role::Neutral);
    let telling_keys: BTreeSet<_> = with_roles.filter_map(|(name, _)| key_of(name)).collect();
    let is_new = |place: &str, name: &Name| {
        let is_expected = match name.listing {
            Listing::Always => true,
            Listing::WithRole if name.text.ends_with("=false") => false,
            Listing::WithRole => key_of(&name.text).is_some_and(|key| telling_keys.contains(&key)),
            Listing::Alias => false,
        };
        is_expected && roles.of(place, &name.text).is_none()
    };
    let (mut found, mut layers) = (BTreeSet::new(), BTreeSet::new());
    for group in raw.groups.iter().filter(|group| group.is_used()) {
        if resolver.of_layer(group.layer) == Some(Role::Ignore) {
            continue;
        }
        layers.insert(group.layer);
        // A character's properties decide nothing.
        let is_marker = resolver.decide(group, None).is_some_and(|own| own.role.is_marker());
        let names = group.all_names().filter(|name| !is_marker || name.kind == NameKind::Identity);
        let place = &raw.layers[group.layer].name;
        found.extend(names.filter(|name| is_new(place, name)).map(|name| name.text.as_str()));
    }
    for layer in layers.into_iter().flat_map(|layer| raw.nesting(layer)) {
        let names = layer.names.iter().filter(|name| is_new(raw.group_name(layer), name));
        found.extend(names.map(|name| name.text.as_str()));
    }
    found
}

/// Notes on the names that the map has gained since its roles were written, and on those that look misspelt.
pub(super) fn note_changes<'a>(
    raw: &'a RawLevel,
    source: &LevelSource,
    roles: &Roles,
    resolver: &Resolver<'a>,
    notes: &mut ValidationErrors,
) {
    let new = unlisted(raw, roles, resolver);
    if !new.is_empty() {
        let listed = abridged(new.iter().map(|name| format!("`{name}`")));
        let verb = if new.len() == 1 { "has" } else { "have" };
        let help = "add it to a list of `source`, such as `solid`, `hazard`, `enemy` or `no_role`; \
                    or run `lurcher import` again with --force, which proposes roles for new names";
        let message = format!("{listed} in {} {verb} no role yet", source.file);
        notes.add("source", message, Some(help.to_owned()));
    }
    // A name that is merely gone is no fault, since a level may lose its last chest.
    let has_no_role = |name: &String| roles.of_plain(name).is_none_or(|role| role == Role::Neutral);
    for (name, role, nearest) in missing(raw, source).take(MAX_COMPARED) {
        if let Some(meant) = nearest.filter(has_no_role).filter(|_| role != Role::Neutral) {
            let (message, help) =
                (format!("{} has no `{name}`", source.file), format!("did you mean `{meant}`?"));
            notes.add(format_args!("source/{}", role.field()), message, Some(help));
        }
    }
}
