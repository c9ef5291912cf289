//! Finds the role of each part of a map, from the roles of its names.

use std::collections::BTreeSet;

use super::{
    first_version::FirstVersion,
    raw::{COLLISION_SHAPES, LayerKind, Name, NameKind, RawLevel, ShapeGroup, TileCollider},
    roles::Roles,
    shape::Shape,
};
use crate::level::{Level, LevelSource, Role, View};

/// A role, and the name that gave it.
#[derive(Clone, Copy, Debug)]
pub struct Decision<'a> {
    pub role: Role,
    pub(crate) name: &'a Name,
}

impl Decision<'_> {
    fn is_by_identity(&self) -> bool {
        self.name.kind == NameKind::Identity
    }
}

pub struct Resolver<'a> {
    raw: &'a RawLevel,
    rules: Rules<'a>,
}

enum Rules<'a> {
    Listed(ListedRoles<'a>),
    FirstVersion(FirstVersion<'a>),
}

impl<'a> Resolver<'a> {
    pub fn new(raw: &'a RawLevel, roles: &'a Roles) -> Self {
        Self { raw, rules: Rules::Listed(ListedRoles::new(raw, roles)) }
    }

    /// The rules of a stored level, which depend on its version. `roles` are those that its `source` lists.
    pub fn of_level(
        raw: &'a RawLevel,
        level: &Level,
        source: &'a LevelSource,
        roles: &'a Roles,
    ) -> Self {
        if level.version >= 2 {
            return Self::new(raw, roles);
        }
        Self { raw, rules: Rules::FirstVersion(FirstVersion { raw, source, view: level.view }) }
    }

    pub(crate) fn is_first_version(&self) -> bool {
        matches!(self.rules, Rules::FirstVersion(_))
    }

    pub(crate) fn of_layer(&self, layer: usize) -> Option<Role> {
        let Rules::Listed(listed) = &self.rules else { return None };
        match listed.layers[layer] {
            LayerRole::LeftOut => Some(Role::Ignore),
            LayerRole::Taken(decision) => decision.map(|decision| decision.role),
        }
    }

    /// The role of a group as a whole, or of one of its colliders.
    pub fn decide(
        &self,
        group: &'a ShapeGroup,
        collider: Option<&'a TileCollider>,
    ) -> Option<Decision<'a>> {
        match &self.rules {
            Rules::Listed(listed) => listed.decide(group, collider),
            Rules::FirstVersion(rules) => rules.decide(group),
        }
    }

    /// Whether a portal can lead to a marker with this role.
    pub(crate) fn is_exit(&self, role: Role) -> bool {
        matches!(role, Role::Portal | Role::Node | Role::Player) || self.is_first_version()
    }

    /// Each part of a group with its decision: every collider, or with none, the outlines. A floor is always
    /// a whole tile.
    pub(crate) fn parts(&self, group: &'a ShapeGroup) -> Vec<(Option<Decision<'a>>, &'a [Shape])> {
        let whole = self.decide(group, None);
        let mut parts = Vec::new();
        if group.colliders.is_empty() || whole.is_some_and(|whole| whole.role == Role::Floor) {
            parts.push((whole, &group.outlines[..]));
        }
        let colliders = group.colliders.iter();
        parts.extend(colliders.map(|own| (self.decide(group, Some(own)), &own.shapes[..])));
        parts
    }

    /// Whether there is anything to stand on or run into.
    pub(crate) fn finds_terrain(&self, view: View) -> bool {
        let counts = |decision: Decision| match decision.role {
            Role::Solid | Role::Floor => true,
            role => role == Role::Platform && view == View::Platformer,
        };
        let groups = self.raw.groups.iter().filter(|group| group.is_used() && !group.is_point());
        groups.flat_map(|group| self.parts(group)).any(|(decision, _)| decision.is_some_and(counts))
    }
}

#[derive(Clone, Copy)]
enum LayerRole<'a> {
    LeftOut,
    Taken(Option<Decision<'a>>),
}

/// The rules of a level that lists its roles.
struct ListedRoles<'a> {
    raw: &'a RawLevel,
    roles: &'a Roles,
    /// For each layer.
    layers: Vec<LayerRole<'a>>,
    /// The map's names, classes and tags, in lower case.
    identities: BTreeSet<String>,
}

impl<'a> ListedRoles<'a> {
    fn new(raw: &'a RawLevel, roles: &'a Roles) -> Self {
        let of_layers = raw.layers.iter().flat_map(|layer| &layer.names);
        let names = of_layers.chain(raw.groups.iter().flat_map(|group| &group.names));
        let identities = names.filter(|name| name.kind == NameKind::Identity);
        let identities = identities.map(|name| name.text.to_lowercase()).collect();
        let mut listed = Self { raw, roles, layers: Vec::new(), identities };
        for layer in &raw.layers {
            let role_of = |name: &str| roles.of(raw.group_name(layer), name);
            let own = listed.of_owner(&layer.names, role_of);
            let of_group = layer.group.map_or(LayerRole::Taken(None), |group| listed.layers[group]);
            let is_ignored = |decision: Decision| decision.role == Role::Ignore;
            let role = if own.is_some_and(is_ignored) || matches!(of_group, LayerRole::LeftOut) {
                LayerRole::LeftOut
            } else if layer.has_parallax && layer.kind != LayerKind::Group {
                // It has no one place in the level, so it counts only by its own title.
                let by_title = layer
                    .title()
                    .and_then(|title| listed.of_owner(std::slice::from_ref(title), role_of));
                by_title.map_or(LayerRole::LeftOut, |decision| LayerRole::Taken(Some(decision)))
            } else if own.is_some() {
                LayerRole::Taken(own)
            } else {
                of_group
            };
            listed.layers.push(role);
        }
        listed
    }

    /// What the names of one tile, object, collision shape or layer say.
    fn of_owner(
        &self,
        names: &'a [Name],
        role_of: impl Fn(&str) -> Option<Role>,
    ) -> Option<Decision<'a>> {
        let decided = |name: &'a Name| Some(Decision { role: role_of(&name.text)?, name });
        // The role of the class `Boss` does not make an enemy of a door with the property `boss`.
        let is_borrowed = |one: &Decision| {
            one.role.is_marker()
                && !one.is_by_identity()
                && self.identities.contains(&one.name.text.to_lowercase())
        };
        let with_roles = names.iter().filter_map(decided);
        let all: Vec<_> =
            with_roles.filter(|one| one.role != Role::Neutral && !is_borrowed(one)).collect();

        let identity = all.iter().find(|one| one.is_by_identity());
        let is_character = identity.is_some_and(|one| one.role.is_marker());
        let ignored = all
            .iter()
            .find(|one| one.role == Role::Ignore && (one.is_by_identity() || !is_character));
        let first = ignored.or(identity).or_else(|| all.iter().min_by_key(|one| one.role))?;
        if first.role != Role::Solid {
            return Some(*first);
        }
        let refined = all.iter().filter(|one| one.role.refines_solid()).min_by_key(|one| one.role);
        Some(*refined.unwrap_or(first))
    }

    fn decide(
        &self,
        group: &'a ShapeGroup,
        collider: Option<&'a TileCollider>,
    ) -> Option<Decision<'a>> {
        let place = &self.raw.layers[group.layer].name;
        let LayerRole::Taken(layer) = self.layers[group.layer] else {
            // In a layer that is left out, only `layer/name` counts.
            let within = |names| self.of_owner(names, |name| self.roles.of_qualified(place, name));
            return collider.and_then(|own| within(&own.names)).or_else(|| within(&group.names));
        };
        let of = |names| self.of_owner(names, |name| self.roles.of(place, name));
        let own = of(&group.names);
        let has_identity = own.is_some_and(|own| own.is_by_identity());
        let layer_role = layer.map(|layer| layer.role);

        // What is left out or stands for a point is so as a whole, whatever its hitbox is called.
        if own.is_some_and(|own| own.role.is_marker() || own.role == Role::Ignore) {
            return own;
        }
        if !has_identity && matches!(layer_role, Some(Role::Player | Role::Enemy)) {
            return layer;
        }

        // Terrain goes by the nearest name.
        if let Some(of_shape) = collider.and_then(|collider| of(&collider.names)) {
            return Some(of_shape);
        }
        let of_any_shape = collider.and_then(|_| of(std::slice::from_ref(&COLLISION_SHAPES)));
        match own.or(layer).map(|nearest| nearest.role) {
            // A tile that collides, in a layer of lava, is lava.
            Some(Role::Solid) if !has_identity && layer_role.is_some_and(Role::refines_solid) => {
                layer
            }
            // What stands on a floor tile is not floor.
            Some(Role::Floor) if collider.is_some() => of_any_shape,
            _ => own.or(layer).or(of_any_shape),
        }
    }
}
