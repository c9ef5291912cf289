//! Looks up the role of each part of a map, from the roles that its names have been given.

use std::collections::BTreeMap;

use super::{
    raw::{COLLISION_SHAPES, Collider, Name, NameKind, RawLevel, ShapeGroup},
    shape::Shape,
};
use crate::model::{LevelSource, Role, View};

/// Names with their roles. Letter case does not matter, and `place/name` is a name within one layer or group.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Roles(BTreeMap<String, (String, Role)>);

impl Roles {
    /// Where a name is in two lists, the role that comes first in [`Role`] wins.
    pub fn listed_in(source: &LevelSource) -> Self {
        let mut roles = Self::default();
        for (name, role) in source.assignments() {
            if roles.of_plain(name).is_none_or(|known| role < known) {
                roles.set(name, role);
            }
        }
        roles
    }

    /// Replaces the lists of `source` with these.
    pub fn write_to(&self, source: &mut LevelSource) {
        Role::ALL.into_iter().for_each(|role| source.names_mut(role).clear());
        self.iter().for_each(|(name, role)| source.names_mut(role).push(name.to_owned()));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Role)> {
        self.0.values().map(|(name, role)| (name.as_str(), *role))
    }

    pub fn set(&mut self, name: &str, role: Role) {
        self.0.insert(name.to_lowercase(), (name.to_owned(), role));
    }

    /// Those that `other` does not have alike.
    pub fn without(mut self, other: &Self) -> Self {
        self.0.retain(|_, (name, role)| other.of_plain(name) != Some(*role));
        self
    }

    /// The role of a name exactly as it is listed.
    pub fn of_plain(&self, name: &str) -> Option<Role> {
        self.0.get(&name.to_lowercase()).map(|(_, role)| *role)
    }

    pub fn of_qualified(&self, place: &str, name: &str) -> Option<Role> {
        self.of_plain(&format!("{place}/{name}"))
    }

    /// The role of a name within the layer or the group that is called `place`.
    pub fn of(&self, place: &str, name: &str) -> Option<Role> {
        self.of_qualified(place, name).or_else(|| self.of_plain(name))
    }
}

/// A role, and the name that gave it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decision<'a> {
    pub role: Role,
    pub name: &'a Name,
}

/// What one owner's names say. Its first name, class or tag that has a role comes before its properties,
/// but `solid` gives way to a hazard, a ladder or a platform among them.
fn decide<'a>(names: &'a [Name], role_of: impl Fn(&str) -> Option<Role>) -> Option<Decision<'a>> {
    let decided = |name: &'a Name| Some(Decision { role: role_of(&name.text)?, name });
    let all: Vec<_> =
        names.iter().filter_map(decided).filter(|one| one.role != Role::Neutral).collect();
    let identity = all.iter().find(|one| one.name.kind == NameKind::Identity);
    let first = identity.or_else(|| all.iter().min_by_key(|one| one.role))?;
    let refined = all.iter().filter(|one| one.role.refines_solid()).min_by_key(|one| one.role);
    refined.filter(|_| first.role == Role::Solid).or(Some(first)).copied()
}

pub(crate) struct Resolver<'a> {
    raw: &'a RawLevel,
    roles: &'a Roles,
    /// For each layer.
    layers: Vec<LayerRole<'a>>,
}

#[derive(Clone, Copy)]
enum LayerRole<'a> {
    LeftOut,
    Taken(Option<Decision<'a>>),
}

impl<'a> Resolver<'a> {
    pub fn new(raw: &'a RawLevel, roles: &'a Roles) -> Self {
        let mut layers: Vec<LayerRole> = Vec::with_capacity(raw.layers.len());
        for layer in &raw.layers {
            let own = decide(&layer.names, |name| roles.of(raw.group_name(layer), name));
            layers.push(match (own, layer.group.map(|group| layers[group])) {
                (Some(Decision { role: Role::Ignore, .. }), _) => LayerRole::LeftOut,
                (_, Some(LayerRole::LeftOut)) => LayerRole::LeftOut,
                (None, Some(of_group)) => of_group,
                (own, _) => LayerRole::Taken(own),
            });
        }
        // A layer with parallax counts only if it has a role of its own, or its group has.
        for (role, layer) in layers.iter_mut().zip(&raw.layers) {
            if layer.has_parallax && matches!(role, LayerRole::Taken(None)) {
                *role = LayerRole::LeftOut;
            }
        }
        Self { raw, roles, layers }
    }

    pub fn of_layer(&self, layer: usize) -> Option<Role> {
        match self.layers[layer] {
            LayerRole::LeftOut => Some(Role::Ignore),
            LayerRole::Taken(decision) => decision.map(|decision| decision.role),
        }
    }

    /// The role of a group, or of one of its colliders. The nearest name decides: a collision shape's own, then
    /// the tile's or the object's, then the layer's. But a character is one whatever its hitbox is called.
    pub fn decide(
        &self,
        group: &'a ShapeGroup,
        collider: Option<&'a Collider>,
    ) -> Option<Decision<'a>> {
        let place = &self.raw.layers[group.layer].name;
        let LayerRole::Taken(layer) = self.layers[group.layer] else {
            let in_layer = |names| decide(names, |name| self.roles.of_qualified(place, name));
            return collider
                .and_then(|own| in_layer(&own.names))
                .or_else(|| in_layer(&group.names));
        };
        let of = |names| decide(names, |name| self.roles.of(place, name));
        let own = of(&group.names);
        let is_by_property = own.is_none_or(|own| own.name.kind == NameKind::Property);
        let layer_role = layer.map(|layer| layer.role);
        if own
            .is_some_and(|own| own.role.is_marker() || own.role == Role::Ignore && !is_by_property)
        {
            return own;
        } else if is_by_property && matches!(layer_role, Some(Role::Player | Role::Enemy)) {
            return layer;
        } else if let Some(of_shape) = collider.and_then(|collider| of(&collider.names)) {
            return Some(of_shape);
        }
        let of_any_shape = collider.and_then(|_| of(std::slice::from_ref(&COLLISION_SHAPES)));
        match own.or(layer) {
            // A tile that collides, in a layer of lava, is lava.
            Some(Decision { role: Role::Solid, .. })
                if is_by_property && layer_role.is_some_and(Role::refines_solid) =>
            {
                layer
            }
            // What stands on a floor tile is not floor.
            Some(Decision { role: Role::Floor, .. }) if collider.is_some() => of_any_shape,
            decision => decision.or(of_any_shape),
        }
    }

    /// Each part of a group with its decision: every collider, or with none, the outlines. A floor is always
    /// a whole tile.
    pub fn parts(&self, group: &'a ShapeGroup) -> Vec<(Option<Decision<'a>>, &'a [Shape])> {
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
    pub fn finds_terrain(&self, view: View) -> bool {
        let counts = |decision: Decision| match decision.role {
            Role::Solid | Role::Floor => true,
            role => role == Role::Platform && view == View::Platformer,
        };
        let groups = self.raw.groups.iter().filter(|group| group.is_used() && !group.is_point());
        groups.flat_map(|group| self.parts(group)).any(|(decision, _)| decision.is_some_and(counts))
    }
}
