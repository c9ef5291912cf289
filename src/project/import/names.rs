//! Compares the names that a map has with those that a level or a command gives roles to.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Refusal,
    guess::likely_solids,
    raw::{COLLISION_SHAPES, Listing, Name, NameKind, RawLevel, ShapeGroup},
    roles::{Resolver, Roles},
};
use crate::model::{Flaws, LevelSource, Role, did_you_mean};

/// Names in one message, and notes on one level.
const FEW: usize = 6;

impl ShapeGroup {
    /// Its own, and those of its collision shapes.
    pub fn all_names(&self) -> impl Iterator<Item = &Name> {
        let of_shapes = self.colliders.iter().flat_map(|collider| &collider.names);
        let of_any_shape = (!self.colliders.is_empty()).then(|| &*COLLISION_SHAPES);
        self.names.iter().chain(of_shapes).chain(of_any_shape)
    }
}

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
    raw: &RawLevel,
    source: &'a LevelSource,
) -> impl Iterator<Item = (&'a str, Role, Option<String>)> {
    let (mut known, mut spellings) = (BTreeSet::new(), BTreeSet::new());
    for (place, name) in uses(raw).collect::<BTreeSet<_>>() {
        known.extend([name.text.to_lowercase(), format!("{place}/{}", name.text).to_lowercase()]);
        if name.listing != Listing::Alias {
            spellings.insert(&name.text);
        }
    }
    let absent =
        source.assignments().filter(move |(name, _)| !known.contains(&name.to_lowercase()));
    absent.map(move |(name, role)| {
        (name, role, did_you_mean(name, &spellings).filter(|help| help.starts_with("did")))
    })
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
pub(crate) fn check_given(raw: &RawLevel, given: &LevelSource) -> Result<(), Refusal> {
    let Some((name, role, nearest)) = missing(raw, given).next() else { return Ok(()) };
    let message = format!("{} has no layer, value, class or property `{name}`", given.file);
    let help = match (nearest, likely_choices(raw)) {
        (Some(nearest), Some(choices)) => Some(format!("{nearest} Or {choices}")),
        (nearest, choices) => nearest.or(choices),
    };
    Err((role.field(), (message, help)))
}

/// Refuses a level file that gives a name two roles. `no_role` is not one.
pub(super) fn check_conflicts(source: &LevelSource) -> Result<(), Refusal> {
    let mut seen = BTreeMap::new();
    for (name, role) in source.assignments().filter(|(_, role)| *role != Role::Neutral) {
        if let Some(other) = seen.insert(name.to_lowercase(), role).filter(|other| *other != role) {
            let message = format!("`{name}` is in both `{}` and `{}`", other.field(), role.field());
            return Err((role.field(), (message, Some("take it out of one".to_owned()))));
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
    notes: &mut Flaws,
) {
    let new = unlisted(raw, roles, resolver);
    if let Some(first) = new.first() {
        let mut listed: Vec<_> = new.iter().take(FEW).map(|name| format!("`{name}`")).collect();
        listed.extend((new.len() > FEW).then(|| format!("and {} more", new.len() - FEW)));
        let verb = if new.len() == 1 { "has" } else { "have" };
        let message = format!("{} in {} {verb} no role yet", listed.join(", "), source.file);
        let help = format!(
            "add it to a list of `source`, as in `solid: [{first:?}]`, `enemy: [{first:?}]` or \
             `no_role: [{first:?}]`; or run `lurcher import` again with --force, which proposes roles for new names"
        );
        notes.add("source", message, Some(help));
    }
    // A name that is merely gone is no fault, since a level may lose its last chest.
    let absent = missing(raw, source).take(100).filter(|(_, role, _)| *role != Role::Neutral);
    for (name, role, nearest) in absent {
        let meant = nearest.as_deref().and_then(|help| help.split('`').nth(1));
        if meant.is_some_and(|meant| roles.of_plain(meant).is_none_or(|own| own == Role::Neutral)) {
            let message = format!("{} has no `{name}`", source.file);
            notes.add(format_args!("source/{}", role.field()), message, nearest);
        }
    }
}
