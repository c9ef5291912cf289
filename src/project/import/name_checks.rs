//! Compares the names that a map has with those that a level file or a command gives roles to.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    error::ImportError,
    guess::likely_solids,
    raw::{Listing, MapName, NameKind, RawLevel, ShapeGroup},
    resolver::RoleResolver,
    roles::Roles,
};
use crate::{
    diagnostic::{ValidationErrors, nearest_name},
    level::{ImportRole, LevelSource},
};

/// The most names that one message lists.
const MAX_SHOWN: usize = 6;
/// The most missing names that are checked for misspelling, since each is compared with all of the map's.
const MAX_COMPARED: usize = 100;

/// Returns every use of a name, with the title of the layer or the group layer that it is in.
fn name_uses(raw: &RawLevel) -> impl Iterator<Item = (&str, &MapName)> {
    let of_layers = raw
        .layers
        .iter()
        .flat_map(|layer| layer.names.iter().map(|name| (raw.parent_name(layer), name)));
    let of_groups = raw.groups.iter().flat_map(|group| {
        group.all_names().map(|name| (raw.layers[group.layer].name.as_str(), name))
    });
    of_layers.chain(of_groups)
}

/// A name that a level's `source` lists and its map lacks.
struct MissingName<'a> {
    name: &'a str,
    role: ImportRole,
    /// The map's most similar name, if one is close.
    nearest: Option<String>,
}

fn missing_names<'a>(
    raw: &'a RawLevel,
    source: &'a LevelSource,
) -> impl Iterator<Item = MissingName<'a>> {
    let mut known: BTreeSet<_> = raw.layers.iter().map(|layer| layer.name.to_lowercase()).collect();
    let mut spellings = Vec::new();
    for (scope, name) in name_uses(raw).collect::<BTreeSet<_>>() {
        known.extend([name.text.to_lowercase(), format!("{scope}/{}", name.text).to_lowercase()]);
        if name.listing != Listing::Alias {
            spellings.push(&name.text);
        }
    }

    let missing =
        source.assignments().filter(move |(name, _)| !known.contains(&name.to_lowercase()));
    missing.map(move |(name, role)| {
        let nearest = nearest_name(name, &spellings).map(str::to_owned);
        MissingName { name, role, nearest }
    })
}

/// Joins the first few items with commas, and says how many more there are.
pub(super) fn abridged(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MAX_SHOWN);
    let mut shown: Vec<_> = items.take(MAX_SHOWN).collect();
    if more > 0 {
        shown.push(format!("and {more} more"));
    }
    shown.join(", ")
}

/// Describes each part of a map to which the two resolvers give different roles.
///
/// A description reads like `Goo in Terrain (from solid to hazard)`. Both resolvers must be for `raw`.
pub fn changed_roles<'a>(
    raw: &'a RawLevel,
    before: &RoleResolver<'a>,
    after: &RoleResolver<'a>,
) -> BTreeSet<String> {
    let mut changes = BTreeSet::new();
    for group in raw.groups.iter().filter(|group| group.is_used()) {
        let old = describe_roles(group, before);
        let new = describe_roles(group, after);
        if old != new {
            changes.insert(format!("{} (from {old} to {new})", raw.describe(group)));
        }
    }
    changes
}

/// Returns the roles that the parts of a group end up with, such as `hazard and solid`.
fn describe_roles<'a>(group: &'a ShapeGroup, resolver: &RoleResolver<'a>) -> String {
    let is_left_out = resolver.layer_role(group.layer) == Some(ImportRole::Ignore);
    let default_role = if group.label().is_some() && !is_left_out {
        ImportRole::Tagged
    } else {
        ImportRole::Ignore
    };
    let leads_nowhere = group.entity.as_ref().is_some_and(|entity| entity.references.is_empty());

    let mut fields = BTreeSet::new();
    for (decision, _) in resolver.parts(group) {
        let role = match decision.map(|decision| decision.role) {
            Some(ImportRole::Portal) if leads_nowhere => ImportRole::Tagged,
            Some(role) => role,
            None => default_role,
        };
        fields.insert(role.field());
    }
    Vec::from_iter(fields).join(" and ")
}

/// Returns help that offers the few names that are likeliest to be solid, if the map has any names.
pub(super) fn likely_choices(raw: &RawLevel) -> Option<String> {
    let names = likely_solids(raw);
    let quoted: Vec<_> = names.iter().take(MAX_SHOWN).map(|name| format!("`{name}`")).collect();
    let more = match names.len().saturating_sub(MAX_SHOWN) {
        0 => String::new(),
        more => {
            format!(", or {more} less likely names, which the window lists when it opens this file")
        }
    };
    (!names.is_empty()).then(|| format!("choose from {}{more}", quoted.join(", ")))
}

/// Checks that the map has every name that `given` lists, such as those that a designer has just typed.
///
/// # Errors
/// For the first name that the map lacks. The help offers similar and likely names.
pub fn check_names_exist(raw: &RawLevel, given: &LevelSource) -> Result<(), ImportError> {
    let Some(MissingName { name, role, nearest }) = missing_names(raw, given).next() else {
        return Ok(());
    };
    let message = format!("{} has no layer, value, class or property `{name}`", given.file);
    let nearest = nearest.map(|nearest| format!("did you mean `{nearest}`?"));
    let help = match (nearest, likely_choices(raw)) {
        (Some(nearest), Some(choices)) => Some(format!("{nearest} Or {choices}")),
        (nearest, choices) => nearest.or(choices),
    };
    Err(ImportError::new(role.field(), message, help))
}

/// Fails if a level file gives a name two roles. Being in `no_role` does not count as one.
pub(super) fn check_conflicts(source: &LevelSource) -> Result<(), ImportError> {
    let mut seen = BTreeMap::new();
    for (name, role) in source.assignments().filter(|(_, role)| *role != ImportRole::Neutral) {
        if let Some(other) = seen.insert(name.to_lowercase(), role)
            && other != role
        {
            let message = format!("`{name}` is in both `{}` and `{}`", other.field(), role.field());
            let help = "take it out of one".to_owned();
            return Err(ImportError::new(role.field(), message, Some(help)));
        }
    }
    Ok(())
}

/// Returns the names in use that `roles` lacks, and whose role could make a difference.
fn unlisted_names<'a>(
    raw: &'a RawLevel,
    roles: &Roles,
    resolver: &RoleResolver<'a>,
) -> BTreeSet<&'a str> {
    // Where `kind=ice` has a role, a new `kind=lava` might need one too.
    let key_of = |name: &str| Some(name.split_once('=')?.0.to_lowercase());
    let with_roles = roles.iter().filter(|(_, role)| *role != ImportRole::Neutral);
    let keys_with_roles: BTreeSet<_> = with_roles.filter_map(|(name, _)| key_of(name)).collect();
    let is_unlisted = |scope: &str, name: &MapName| {
        let should_be_listed = match name.listing {
            Listing::Always => true,
            Listing::WithRole if name.text.ends_with("=false") => false,
            Listing::WithRole => {
                key_of(&name.text).is_some_and(|key| keys_with_roles.contains(&key))
            }
            Listing::Alias => false,
        };
        should_be_listed && roles.get_in_scope(scope, &name.text).is_none()
    };

    let mut unlisted = BTreeSet::new();
    let mut used_layers = BTreeSet::new();
    for group in raw.groups.iter().filter(|group| group.is_used()) {
        if resolver.layer_role(group.layer) == Some(ImportRole::Ignore) {
            continue;
        }
        used_layers.insert(group.layer);
        // A marker's properties decide nothing.
        let is_marker =
            resolver.decide(group, None).is_some_and(|decision| decision.role.is_marker());
        let names = group.all_names().filter(|name| !is_marker || name.kind == NameKind::Identity);
        let scope = &raw.layers[group.layer].name;
        unlisted
            .extend(names.filter(|name| is_unlisted(scope, name)).map(|name| name.text.as_str()));
    }

    for layer in used_layers.into_iter().flat_map(|layer| raw.layer_and_parents(layer)) {
        let names = layer.names.iter().filter(|name| is_unlisted(raw.parent_name(layer), name));
        unlisted.extend(names.map(|name| name.text.as_str()));
    }
    unlisted
}

/// Adds notes on the names that the map has gained since its roles were written, and on those that look misspelled.
pub(super) fn note_changes<'a>(
    raw: &'a RawLevel,
    source: &LevelSource,
    roles: &Roles,
    resolver: &RoleResolver<'a>,
    notes: &mut ValidationErrors,
) {
    let unlisted = unlisted_names(raw, roles, resolver);
    if !unlisted.is_empty() {
        let names = abridged(unlisted.iter().map(|name| format!("`{name}`")));
        let verb = if unlisted.len() == 1 { "has" } else { "have" };
        let help = "add it to a list of `source`, such as `solid`, `hazard`, `enemy` or `no_role`; \
                    or run `lurcher import` again with --force, which proposes roles for new names";
        let message = format!("{names} in {} {verb} no role yet", source.file);
        notes.add("source", message, Some(help.to_owned()));
    }

    // A name that is merely gone gets no note, since a level may lose its last chest.
    for MissingName { name, role, nearest } in missing_names(raw, source).take(MAX_COMPARED) {
        if role != ImportRole::Neutral
            && let Some(nearest) = nearest
            && roles.get(&nearest).is_none_or(|role| role == ImportRole::Neutral)
        {
            let message = format!("{} has no `{name}`", source.file);
            let help = format!("did you mean `{nearest}`?");
            notes.add(format_args!("source/{}", role.field()), message, Some(help));
        }
    }
}
