//! Guesses the roles of the entities, IntGrid values and tiles within layers.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Guesser,
    ballot::Ballot,
    layers::meaning,
    words::{self, Meaning},
};
use crate::{
    level::ImportRole,
    project::import::{
        raw::{COLLISION_SHAPES, LayerKind, Listing, MapName, NameKind, RawLevel, ShapeGroup},
        resolver::RoleResolver,
    },
};

/// What a guess needs to know of the map as a whole.
struct MapOverview<'a> {
    /// Whether something is clearly named as the player or as a start.
    has_sure_player: bool,
    /// The ids of the entities that become portals if they are named as doors: those at either end of a link.
    doors: BTreeSet<&'a str>,
    /// The ids of the entities that doors and portals lead to.
    exits: BTreeSet<&'a str>,
}

/// Returns the meaning of the first of a group's names, classes and tags that has one.
fn identity_meaning(group: &ShapeGroup) -> Option<Meaning> {
    group.names.iter().filter(|name| name.kind == NameKind::Identity).find_map(meaning)
}

impl<'a> MapOverview<'a> {
    fn new(raw: &'a RawLevel) -> Self {
        let used = || raw.groups.iter().filter(|group| group.is_used());
        let has_sure_player = used()
            .any(|group| matches!(identity_meaning(group), Some(Meaning::Player | Meaning::Start)));
        let entities = || used().filter_map(|group| Some((group, group.entity.as_ref()?)));
        let by_id: BTreeMap<&str, &ShapeGroup> =
            entities().map(|(group, entity)| (entity.id.as_str(), group)).collect();

        let mut doors = BTreeSet::new();
        let mut exits = BTreeSet::new();
        for (group, entity) in entities().filter(|(_, entity)| !entity.references.is_empty()) {
            let meaning = identity_meaning(group);
            for (field, id) in &entity.references {
                let Some(target) = by_id.get(id.as_str()) else { continue };
                let target_is_a_place = match identity_meaning(target) {
                    Some(Meaning::Door | Meaning::Portal | Meaning::Destination) => true,
                    Some(Meaning::Node | Meaning::Start) => true,
                    _ => target.label().is_none() && target.is_point(),
                };
                let field_is_destination = words::of_identity(field) == Some(Meaning::Destination);
                if meaning == Some(Meaning::Door) && target_is_a_place {
                    doors.extend([entity.id.as_str(), id]);
                    exits.insert(id.as_str());
                } else if meaning == Some(Meaning::Portal)
                    && (target_is_a_place || field_is_destination)
                {
                    doors.insert(id.as_str());
                    exits.insert(id.as_str());
                }
            }
        }
        Self { has_sure_player, doors, exits }
    }
}

/// A name that keeps its role although its layer is proposed to be ignored.
///
/// It is either a character's name, or one that the designer has given a role.
pub(super) struct RoleException<'a> {
    pub layer: usize,
    pub name: &'a str,
    pub role: ImportRole,
}

/// The surroundings of one use of a name.
#[derive(Clone, Copy)]
struct NameUse<'a> {
    group: &'a ShapeGroup,
    layer_role: Option<ImportRole>,
    /// Whether the name is an object's or an entity's, and not a tile's or a collision shape's.
    is_of_entity: bool,
    overview: &'a MapOverview<'a>,
}

impl<'a> Guesser<'a> {
    /// Votes on the names within every layer, and returns the exceptions to the layers that are ignored.
    ///
    /// `resolver` has the roles that have been proposed for the layers.
    pub(super) fn vote_on_groups(
        &self,
        resolver: &RoleResolver,
        ballot: &mut Ballot<'a>,
    ) -> Vec<RoleException<'a>> {
        let overview = MapOverview::new(self.raw);
        let mut exceptions = Vec::new();
        for group in &self.raw.groups {
            let layer = &self.raw.layers[group.layer];
            let layer_role = resolver.layer_role(group.layer);
            let is_of_entity = layer.kind == LayerKind::Objects;
            let usage = NameUse { group, layer_role, is_of_entity, overview: &overview };
            let mut guesses = self.guesses(&group.names, usage);
            for collider in &group.colliders {
                guesses.extend(
                    self.guesses(&collider.names, NameUse { is_of_entity: false, ..usage }),
                );
            }
            if !group.colliders.is_empty() {
                ballot.vote_if_unused(&COLLISION_SHAPES, self.allowed(Some(ImportRole::Solid)));
            }

            for (name, guess) in guesses {
                let Some(role) = guess else {
                    ballot.mention(name);
                    continue;
                };
                if !group.is_used() {
                    ballot.vote_if_unused(name, role);
                } else if layer_role != Some(ImportRole::Ignore) {
                    ballot.vote(name, &layer.name, role);
                } else {
                    ballot.mention(name);
                    let is_character =
                        is_of_entity && matches!(role, ImportRole::Player | ImportRole::Enemy);
                    let role = self.given.get(&name.text).or(is_character.then_some(role));
                    if let Some(role) = role.filter(|role| *role != ImportRole::Neutral) {
                        exceptions.push(RoleException {
                            layer: group.layer,
                            name: &name.text,
                            role,
                        });
                    }
                }
            }
        }
        exceptions
    }

    /// Returns a guess for each name of one tile, object or collision shape.
    ///
    /// The guess is `None` where another of those names outranks this one.
    fn guesses(
        &self,
        names: &'a [MapName],
        usage: NameUse,
    ) -> Vec<(&'a MapName, Option<ImportRole>)> {
        let layer = &self.raw.layers[usage.group.layer].name;
        let given = |name: &MapName| self.given.get_in_scope(layer, &name.text);
        let given_role = names.iter().filter_map(given).find(|role| *role != ImportRole::Neutral);
        let guess = |name: &MapName| self.allowed(self.guess_role(name, usage));
        // An object's own name, as in a `Chest` called `rope`, counts only where its class says little.
        let is_class =
            |name: &&MapName| name.kind == NameKind::Identity && name.listing == Listing::Always;
        let class_decides = (names.iter().filter(is_class)).any(|class| {
            !matches!(guess(class), ImportRole::Neutral | ImportRole::Player | ImportRole::Node)
        });

        let guess_unless_outranked = |name: &'a MapName| {
            let role = guess(name);
            let is_outranked = match (name.kind, given_role) {
                _ if given(name).is_some() => false,
                // Lava that collides is still lava.
                (NameKind::Property, Some(ImportRole::Solid)) => !role.refines_solid(),
                (_, Some(_)) => true,
                (NameKind::Identity, None) => name.listing == Listing::WithRole && class_decides,
                (NameKind::Property, None) => false,
            };
            (name, (!is_outranked).then_some(role))
        };
        names.iter().map(guess_unless_outranked).collect()
    }

    fn guess_role(&self, name: &MapName, usage: NameUse) -> Option<ImportRole> {
        let meaning = meaning(name);
        // A rectangle in a solid layer that is merely called `exit` or `back` is solid like the rest.
        let is_plain_shape = usage
            .group
            .entity
            .as_ref()
            .is_some_and(|collider| !collider.has_class && !collider.is_sprite);
        if is_plain_shape
            && !usage.group.is_point()
            && usage.layer_role == Some(ImportRole::Solid)
            && name.kind == NameKind::Identity
            && !meaning.is_some_and(Meaning::is_terrain)
        {
            return None;
        }
        if let Some(role) = meaning.and_then(|meaning| self.terrain_role(meaning, name, usage)) {
            return Some(role);
        }
        // Only a name, a class or a tag can make a marker.
        if name.kind == NameKind::Property || name.listing == Listing::Alias {
            return None;
        }
        self.marker_role(meaning, name, usage)
    }

    /// Guesses the role of a name that does not make terrain: a character, a portal, a node or an item.
    fn marker_role(
        &self,
        meaning: Option<Meaning>,
        name: &MapName,
        usage: NameUse,
    ) -> Option<ImportRole> {
        let NameUse { group, layer_role, is_of_entity, overview } = usage;
        let is_among = |ids: &BTreeSet<&str>| {
            group.entity.as_ref().is_some_and(|entity| ids.contains(entity.id.as_str()))
        };
        match meaning {
            Some(Meaning::Player) => Some(ImportRole::Player),
            Some(Meaning::Enemy) => Some(ImportRole::Enemy),
            Some(Meaning::Start) => match layer_role {
                Some(ImportRole::Enemy) => Some(ImportRole::Enemy),
                Some(ImportRole::Tagged) => None,
                _ => Some(ImportRole::Player),
            },
            Some(Meaning::Pickup | Meaning::Trigger) if !is_of_entity => Some(ImportRole::Ignore),
            _ if !is_of_entity => None,
            Some(Meaning::PerhapsPlayer) if !overview.has_sure_player => Some(ImportRole::Player),
            Some(Meaning::Portal) => Some(ImportRole::Portal),
            Some(Meaning::Door) if is_among(&overview.doors) => Some(ImportRole::Portal),
            Some(Meaning::Node) => Some(ImportRole::Node),
            Some(Meaning::Pickup | Meaning::Trigger) => Some(ImportRole::Tagged),
            _ if group.label() != Some(&name.text) => None,
            _ if is_among(&overview.exits) => Some(ImportRole::Node),
            _ => self.is_character_or_item(usage).then_some(ImportRole::Tagged),
        }
    }

    /// Returns whether an object with an unknown name is a character or an item, although its hitbox or a property
    /// would make it terrain.
    fn is_character_or_item(&self, NameUse { group, layer_role, .. }: NameUse) -> bool {
        let is_terrain = |name: &MapName| meaning(name).is_some_and(Meaning::is_terrain);
        let mut identities = group.names.iter().filter(|name| name.kind == NameKind::Identity);
        if layer_role.is_some() || identities.any(|name| meaning(name).is_some()) {
            return false;
        }
        let has_terrain_property = group.names.iter().any(is_terrain);
        let says_it_is_terrain = has_terrain_property
            || group.colliders.iter().flat_map(|collider| &collider.names).any(is_terrain);
        match words::of_identity(&self.raw.layers[group.layer].name) {
            Some(Meaning::Characters) => has_terrain_property || !group.colliders.is_empty(),
            _ => !says_it_is_terrain && !group.colliders.is_empty(),
        }
    }

    /// Guesses the terrain role of a name with this meaning. `Ignore` is for what a body can pass through.
    fn terrain_role(&self, meaning: Meaning, name: &MapName, usage: NameUse) -> Option<ImportRole> {
        let is_side_view = self.is_side_view();
        let is_identity = name.kind == NameKind::Identity;
        let is_in_solid = usage.layer_role == Some(ImportRole::Solid);
        // A `Rock` in a layer of hazards is a hazard.
        let layer_refines_solid = usage.layer_role.is_some_and(ImportRole::refines_solid);
        let solid = (!is_identity || !layer_refines_solid).then_some(ImportRole::Solid);
        // A fish with the property `water` is not water.
        let is_named = usage.group.label().is_some();
        // A hazard or a ladder stays one if it is also a sensor, or wet.
        let refines_solid = |other: &MapName| {
            matches!(
                self::meaning(other),
                Some(Meaning::Hazard | Meaning::Ladder | Meaning::OneWay)
            )
        };
        let is_refined = layer_refines_solid || usage.group.names.iter().any(refines_solid);
        let passable = (is_identity || !(is_named || is_refined)).then_some(ImportRole::Ignore);
        // `kind=decoration` says what a tile is, and `shadow` only what it has.
        let says_what_it_is = is_identity || name.text.contains('=');

        match meaning {
            Meaning::Collision | Meaning::Wall => solid,
            Meaning::Earth if is_side_view || self.trusts_weak_words() => solid,
            Meaning::Ground if is_side_view => solid,
            Meaning::Ground if is_in_solid && says_what_it_is => passable,
            Meaning::Ground if self.trusts_weak_words() => Some(ImportRole::Floor),
            Meaning::Platform | Meaning::OneWay => Some(ImportRole::Platform),
            Meaning::Ladder => Some(ImportRole::Ladder),
            Meaning::Hazard => Some(ImportRole::Hazard),
            Meaning::Walkable if is_identity && is_in_solid => passable,
            Meaning::Walkable if is_named && !is_identity => None,
            Meaning::Walkable => Some(ImportRole::Floor),
            Meaning::Water if layer_refines_solid => None,
            Meaning::Water if is_side_view => passable,
            Meaning::Water if is_in_solid => solid,
            Meaning::Water if words::mentions(&name.text).contains(&Meaning::Collision) => solid,
            Meaning::Water if usage.is_of_entity => passable,
            Meaning::Air | Meaning::Background if says_what_it_is => passable,
            Meaning::Trigger if !is_identity && (says_what_it_is || is_in_solid) => passable,
            _ => None,
        }
    }
}
