//! Finds the role of each part of a map, from the roles of its names.
//!
//! A shape can have several names with roles: those of its collision shape, its tile or object, its layer, and
//! the group layers around that. The rules here say which name wins.

use std::collections::BTreeSet;

use super::{
    decision::RoleDecision,
    first_version::FirstVersionRules,
    raw::{
        COLLISION_SHAPES, LayerKind, MapName, NameKind, RawLayer, RawLevel, ShapeGroup,
        TileCollider,
    },
    roles::Roles,
    shape::Shape,
};
use crate::level::{ImportRole, Level, LevelSource, View};

/// Finds the role of each part of one map, where the names of the part and of its layer may disagree.
pub struct RoleResolver<'a> {
    raw: &'a RawLevel,
    rules: RoleRules<'a>,
}

enum RoleRules<'a> {
    Listed(ListedRoles<'a>),
    FirstVersion(FirstVersionRules<'a>),
}

impl<'a> RoleResolver<'a> {
    /// Makes a resolver with the rules of the current level format, in which only the names in `roles` have roles.
    pub fn new(raw: &'a RawLevel, roles: &'a Roles) -> Self {
        Self { raw, rules: RoleRules::Listed(ListedRoles::new(raw, roles)) }
    }

    /// Makes a resolver with the rules of a stored level, which depend on the level's version.
    ///
    /// `roles` must be those that `source` lists. Version 1 lists only some names, and has fixed rules for the rest.
    pub fn of_level(
        raw: &'a RawLevel,
        level: &Level,
        source: &'a LevelSource,
        roles: &'a Roles,
    ) -> Self {
        if level.version >= 2 {
            return Self::new(raw, roles);
        }
        Self {
            raw,
            rules: RoleRules::FirstVersion(FirstVersionRules { raw, source, view: level.view }),
        }
    }

    pub(crate) fn is_first_version(&self) -> bool {
        matches!(self.rules, RoleRules::FirstVersion(_))
    }

    /// Returns the role of the layer at this index. Under the rules of version 1, no layer has one.
    pub(crate) fn layer_role(&self, layer: usize) -> Option<ImportRole> {
        let RoleRules::Listed(listed) = &self.rules else { return None };
        match listed.layers[layer] {
            LayerRole::LeftOut => Some(ImportRole::Ignore),
            LayerRole::Included(decision) => decision.map(|decision| decision.role),
        }
    }

    /// Returns the role of a group as a whole, or of one of its colliders. It is `None` if no name gives one.
    ///
    /// # Panics
    /// It may panic if `group` is from another map than the resolver's.
    pub fn decide(
        &self,
        group: &'a ShapeGroup,
        collider: Option<&'a TileCollider>,
    ) -> Option<RoleDecision<'a>> {
        match &self.rules {
            RoleRules::Listed(listed) => listed.decide(group, collider),
            RoleRules::FirstVersion(rules) => rules.decide(group),
        }
    }

    /// Returns whether a portal can lead to a marker with this role.
    pub(crate) fn is_exit(&self, role: ImportRole) -> bool {
        matches!(role, ImportRole::Portal | ImportRole::Node | ImportRole::Player)
            || self.is_first_version()
    }

    /// Splits a group into the shapes that it contributes, each with its decision.
    ///
    /// Those are its colliders, or its outlines if it has none. A floor always contributes its whole tiles as well.
    pub(crate) fn parts(
        &self,
        group: &'a ShapeGroup,
    ) -> Vec<(Option<RoleDecision<'a>>, &'a [Shape])> {
        let whole = self.decide(group, None);
        let mut parts = Vec::new();
        if group.colliders.is_empty() || whole.is_some_and(|whole| whole.role == ImportRole::Floor)
        {
            parts.push((whole, &group.outlines[..]));
        }
        let colliders = group.colliders.iter();
        parts.extend(
            colliders.map(|collider| (self.decide(group, Some(collider)), &collider.shapes[..])),
        );
        parts
    }

    /// Returns whether the map has anything to stand on or run into.
    pub(crate) fn finds_terrain(&self, view: View) -> bool {
        let is_terrain = |decision: RoleDecision| match decision.role {
            ImportRole::Solid | ImportRole::Floor => true,
            role => role == ImportRole::Platform && view == View::Platformer,
        };
        let groups = self.raw.groups.iter().filter(|group| group.is_used() && !group.is_point());
        groups
            .flat_map(|group| self.parts(group))
            .any(|(decision, _)| decision.is_some_and(is_terrain))
    }
}

#[derive(Clone, Copy)]
enum LayerRole<'a> {
    /// The layer is ignored, and so is all in it that has no `layer/name` entry.
    LeftOut,
    /// The layer counts, and may have a role for the shapes that have none of their own.
    Included(Option<RoleDecision<'a>>),
}

/// The rules of a level of version 2 or later, which lists all its roles.
struct ListedRoles<'a> {
    raw: &'a RawLevel,
    roles: &'a Roles,
    /// The role of each of the map's layers, by its index.
    layers: Vec<LayerRole<'a>>,
    /// The map's names, classes and tags, in lower case.
    identities: BTreeSet<String>,
}

impl<'a> ListedRoles<'a> {
    fn new(raw: &'a RawLevel, roles: &'a Roles) -> Self {
        let layer_names = raw.layers.iter().flat_map(|layer| &layer.names);
        let group_names = raw.groups.iter().flat_map(|group| &group.names);
        let identities = layer_names
            .chain(group_names)
            .filter(|name| name.kind == NameKind::Identity)
            .map(|name| name.text.to_lowercase())
            .collect();

        let mut rules = Self { raw, roles, layers: Vec::new(), identities };
        for layer in &raw.layers {
            let role = rules.decide_layer(layer);
            rules.layers.push(role);
        }
        rules
    }

    /// Decides the role of a layer whose parent has been decided already.
    fn decide_layer(&self, layer: &'a RawLayer) -> LayerRole<'a> {
        let role_of = |name: &str| self.roles.get_in_scope(self.raw.parent_name(layer), name);
        let direct = self.decide_among(&layer.names, role_of);
        let inherited =
            layer.parent.map_or(LayerRole::Included(None), |parent| self.layers[parent]);
        let is_ignored = direct.is_some_and(|decision| decision.role == ImportRole::Ignore);

        if is_ignored || matches!(inherited, LayerRole::LeftOut) {
            LayerRole::LeftOut
        } else if layer.has_parallax && layer.kind != LayerKind::Group {
            // The layer has no fixed position in the level, so it counts only if its own title has a role.
            let by_title = layer
                .title()
                .and_then(|title| self.decide_among(std::slice::from_ref(title), role_of));
            by_title.map_or(LayerRole::LeftOut, |decision| LayerRole::Included(Some(decision)))
        } else if direct.is_some() {
            LayerRole::Included(direct)
        } else {
            inherited
        }
    }

    /// Chooses among the names of one tile, object, collision shape or layer.
    ///
    /// `ignore` wins, except as a property of a marker. Then comes the first identity, and then the property whose
    /// role is first in [`ImportRole`]. A solid gives way to a hazard, a ladder or a platform.
    fn decide_among(
        &self,
        names: &'a [MapName],
        role_of: impl Fn(&str) -> Option<ImportRole>,
    ) -> Option<RoleDecision<'a>> {
        // The role of the class `Boss` does not make an enemy of a door with the property `boss`.
        let is_meant_for_a_class = |candidate: &RoleDecision| {
            candidate.role.is_marker()
                && !candidate.is_by_identity()
                && self.identities.contains(&candidate.name.text.to_lowercase())
        };
        let candidates: Vec<_> = names
            .iter()
            .filter_map(|name| Some(RoleDecision { role: role_of(&name.text)?, name }))
            .filter(|candidate| {
                candidate.role != ImportRole::Neutral && !is_meant_for_a_class(candidate)
            })
            .collect();

        let identity = candidates.iter().find(|candidate| candidate.is_by_identity());
        let is_marker = identity.is_some_and(|identity| identity.role.is_marker());
        let ignored = candidates.iter().find(|candidate| {
            candidate.role == ImportRole::Ignore && (candidate.is_by_identity() || !is_marker)
        });
        let winner = ignored
            .or(identity)
            .or_else(|| candidates.iter().min_by_key(|candidate| candidate.role))?;
        if winner.role != ImportRole::Solid {
            return Some(*winner);
        }

        let refinements = candidates.iter().filter(|candidate| candidate.role.refines_solid());
        Some(*refinements.min_by_key(|candidate| candidate.role).unwrap_or(winner))
    }

    fn decide(
        &self,
        group: &'a ShapeGroup,
        collider: Option<&'a TileCollider>,
    ) -> Option<RoleDecision<'a>> {
        let scope = &self.raw.layers[group.layer].name;
        let LayerRole::Included(by_layer) = self.layers[group.layer] else {
            // In a layer that is left out, only `layer/name` counts.
            let decide_scoped =
                |names| self.decide_among(names, |name| self.roles.get_scoped_entry(scope, name));
            let by_collider = collider.and_then(|collider| decide_scoped(&collider.names));
            return by_collider.or_else(|| decide_scoped(&group.names));
        };
        let decide = |names| self.decide_among(names, |name| self.roles.get_in_scope(scope, name));
        let by_group = decide(&group.names);
        let has_identity = by_group.is_some_and(|decision| decision.is_by_identity());
        let layer_role = by_layer.map(|decision| decision.role);

        // A marker or an ignored group has that role as a whole, whatever its hitbox is called.
        if by_group.is_some_and(|decision| {
            decision.role.is_marker() || decision.role == ImportRole::Ignore
        }) {
            return by_group;
        }
        if !has_identity && matches!(layer_role, Some(ImportRole::Player | ImportRole::Enemy)) {
            return by_layer;
        }

        // Terrain goes by the nearest name: the collider's, then the group's, then the layer's.
        if let Some(by_collider) = collider.and_then(|collider| decide(&collider.names)) {
            return Some(by_collider);
        }
        let by_any_collider = match collider {
            Some(_) => decide(std::slice::from_ref(&COLLISION_SHAPES)),
            None => None,
        };
        let nearest = by_group.or(by_layer);
        match nearest.map(|decision| decision.role) {
            // A tile that collides, in a layer of lava, is lava.
            Some(ImportRole::Solid)
                if !has_identity && layer_role.is_some_and(ImportRole::refines_solid) =>
            {
                by_layer
            }
            // A collision shape on a floor tile is something that stands on the floor.
            Some(ImportRole::Floor) if collider.is_some() => by_any_collider,
            _ => nearest.or(by_any_collider),
        }
    }
}
