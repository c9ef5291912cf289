//! Guesses what the entities, values and tiles within a layer are.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Guesser,
    ballot::Ballot,
    layers::meaning,
    words::{self, Meaning},
};
use crate::{
    level::Role,
    project::import::{
        raw::{COLLISION_SHAPES, LayerKind, Listing, Name, NameKind, RawLevel, ShapeGroup},
        resolver::Resolver,
    },
};

/// What a guess needs to know of the map as a whole.
struct Overview<'a> {
    has_sure_player: bool,
    /// The ids of the doors that lead somewhere.
    doors: BTreeSet<&'a str>,
    /// The ids of the entities that doors and portals lead to.
    exits: BTreeSet<&'a str>,
}

/// The meaning of the first of its own names that has one.
fn identity(group: &ShapeGroup) -> Option<Meaning> {
    group.names.iter().filter(|name| name.kind == NameKind::Identity).find_map(meaning)
}

impl<'a> Overview<'a> {
    fn new(raw: &'a RawLevel) -> Self {
        let used = || raw.groups.iter().filter(|group| group.is_used());
        let mut overview = Self {
            has_sure_player: used()
                .any(|group| matches!(identity(group), Some(Meaning::Player | Meaning::Start))),
            doors: BTreeSet::new(),
            exits: BTreeSet::new(),
        };
        let entities = || used().filter_map(|group| Some((group, group.entity.as_ref()?)));
        let by_id: BTreeMap<&str, _> = entities().map(|own| (own.1.id.as_str(), own)).collect();
        for (group, entity) in entities().filter(|(_, entity)| !entity.references.is_empty()) {
            let own = identity(group);
            for (field, id) in &entity.references {
                let Some((target, its_entity)) = by_id.get(id.as_str()) else { continue };
                let is_a_place = match identity(target) {
                    Some(Meaning::Door | Meaning::Portal | Meaning::Destination) => true,
                    Some(Meaning::Node | Meaning::Start) => true,
                    _ => its_entity.label.is_none() && target.is_point(),
                };
                let says_so = words::of_identity(field) == Some(Meaning::Destination);
                if own == Some(Meaning::Door) && is_a_place {
                    overview.doors.extend([entity.id.as_str(), id]);
                    overview.exits.insert(id);
                } else if own == Some(Meaning::Portal) && (is_a_place || says_so) {
                    overview.doors.insert(id);
                    overview.exits.insert(id);
                }
            }
        }
        overview
    }
}

/// A name that counts although its layer is proposed to be left out: a character, or what the designer has
/// asked for.
pub(super) struct Exception<'a> {
    pub layer: usize,
    pub name: &'a str,
    pub role: Role,
}

/// One use of a name.
#[derive(Clone, Copy)]
struct Context<'a> {
    group: &'a ShapeGroup,
    layer_role: Option<Role>,
    /// Whether the name is an object's or an entity's, and not a tile's or a collision shape's.
    is_of_entity: bool,
    overview: &'a Overview<'a>,
}

impl<'a> Guesser<'a> {
    pub(super) fn vote_on_groups(
        &self,
        resolver: &Resolver,
        ballot: &mut Ballot<'a>,
    ) -> Vec<Exception<'a>> {
        let (overview, mut exceptions) = (Overview::new(self.raw), Vec::new());
        for group in &self.raw.groups {
            let (layer, layer_role) =
                (&self.raw.layers[group.layer], resolver.of_layer(group.layer));
            let is_of_entity = layer.kind == LayerKind::Objects;
            let context = Context { group, layer_role, is_of_entity, overview: &overview };
            let mut guesses = self.guesses(&group.names, context);
            for collider in &group.colliders {
                guesses.extend(
                    self.guesses(&collider.names, Context { is_of_entity: false, ..context }),
                );
            }
            if !group.colliders.is_empty() {
                ballot.vote_if_unused(&COLLISION_SHAPES, self.allowed(Some(Role::Solid)));
            }
            for (name, guess) in guesses {
                let Some(role) = guess else {
                    ballot.mention(name);
                    continue;
                };
                if !group.is_used() {
                    ballot.vote_if_unused(name, role);
                } else if layer_role != Some(Role::Ignore) {
                    ballot.vote(name, &layer.name, role);
                } else {
                    ballot.mention(name);
                    let is_character = is_of_entity && matches!(role, Role::Player | Role::Enemy);
                    let role = self.given.of_plain(&name.text).or(is_character.then_some(role));
                    if let Some(role) = role.filter(|role| *role != Role::Neutral) {
                        exceptions.push(Exception { layer: group.layer, name: &name.text, role });
                    }
                }
            }
        }
        exceptions
    }

    /// A guess for each of one owner's names, or `None` where another of its names has settled what it is.
    fn guesses(&self, names: &'a [Name], context: Context) -> Vec<(&'a Name, Option<Role>)> {
        let layer = &self.raw.layers[context.group.layer].name;
        let given = |name: &Name| self.given.of(layer, &name.text);
        let asked_for = names.iter().filter_map(given).find(|role| *role != Role::Neutral);
        let guess = |name: &Name| self.allowed(self.role(name, context));
        // An object's own name, as in a `Chest` called `rope`, counts only where its class says little.
        let is_class =
            |name: &&Name| name.kind == NameKind::Identity && name.listing == Listing::Always;
        let class_decides = (names.iter().filter(is_class))
            .any(|class| !matches!(guess(class), Role::Neutral | Role::Player | Role::Node));
        let each = |name: &'a Name| {
            let role = guess(name);
            let is_outranked = match (name.kind, asked_for) {
                _ if given(name).is_some() => false,
                // Lava that collides is lava still.
                (NameKind::Property, Some(Role::Solid)) => !role.refines_solid(),
                (_, Some(_)) => true,
                (NameKind::Identity, None) => name.listing == Listing::WithRole && class_decides,
                (NameKind::Property, None) => false,
            };
            (name, (!is_outranked).then_some(role))
        };
        names.iter().map(each).collect()
    }

    fn role(&self, name: &Name, context: Context) -> Option<Role> {
        let meaning = meaning(name);
        // A rectangle in a solid layer that is merely called `exit` or `back` is solid like the rest.
        let is_plain_shape =
            context.group.entity.as_ref().is_some_and(|own| !own.has_class && !own.is_sprite);
        if is_plain_shape
            && !context.group.is_point()
            && context.layer_role == Some(Role::Solid)
            && name.kind == NameKind::Identity
            && !meaning.is_some_and(Meaning::is_terrain)
        {
            return None;
        }
        if let Some(role) = meaning.and_then(|meaning| self.terrain_role(meaning, name, context)) {
            return Some(role);
        }
        // What a thing is never comes from a property.
        if name.kind == NameKind::Property || name.listing == Listing::Alias {
            return None;
        }
        let Context { group, layer_role, is_of_entity, overview } = context;
        let is_among = |ids: &BTreeSet<&str>| {
            group.entity.as_ref().is_some_and(|entity| ids.contains(entity.id.as_str()))
        };
        match meaning {
            Some(Meaning::Player) => Some(Role::Player),
            Some(Meaning::Enemy) => Some(Role::Enemy),
            Some(Meaning::Start) => match layer_role {
                Some(Role::Enemy) => Some(Role::Enemy),
                Some(Role::Tagged) => None,
                _ => Some(Role::Player),
            },
            Some(Meaning::Pickup | Meaning::Trigger) if !is_of_entity => Some(Role::Ignore),
            _ if !is_of_entity => None,
            Some(Meaning::PerhapsPlayer) if !overview.has_sure_player => Some(Role::Player),
            Some(Meaning::Portal) => Some(Role::Portal),
            Some(Meaning::Door) if is_among(&overview.doors) => Some(Role::Portal),
            Some(Meaning::Node) => Some(Role::Node),
            Some(Meaning::Pickup | Meaning::Trigger) => Some(Role::Tagged),
            _ => {
                if group.label() != Some(&name.text) {
                    None
                } else if is_among(&overview.exits) {
                    Some(Role::Node)
                } else {
                    self.is_no_terrain(context).then_some(Role::Tagged)
                }
            }
        }
    }

    /// Whether an object with an unknown name is a character or an item, although its hitbox or a property
    /// would make it terrain.
    fn is_no_terrain(&self, Context { group, layer_role, .. }: Context) -> bool {
        let is_terrain = |name: &Name| meaning(name).is_some_and(Meaning::is_terrain);
        let mut identities = group.names.iter().filter(|name| name.kind == NameKind::Identity);
        if layer_role.is_some() || identities.any(|name| meaning(name).is_some()) {
            return false;
        }
        let has_terrain_property = group.names.iter().any(is_terrain);
        let says_it_is_terrain = has_terrain_property
            || group.colliders.iter().flat_map(|own| &own.names).any(is_terrain);
        match words::of_identity(&self.raw.layers[group.layer].name) {
            Some(Meaning::Cast) => has_terrain_property || !group.colliders.is_empty(),
            _ => !says_it_is_terrain && !group.colliders.is_empty(),
        }
    }

    fn terrain_role(&self, meaning: Meaning, name: &Name, context: Context) -> Option<Role> {
        let (is_sideways, is_identity) = (self.is_sideways(), name.kind == NameKind::Identity);
        let is_in_solid = context.layer_role == Some(Role::Solid);
        // A `Rock` in a layer of hazards is a hazard.
        let layer_says_more = context.layer_role.is_some_and(Role::refines_solid);
        let solid = (!is_identity || !layer_says_more).then_some(Role::Solid);
        // A fish with the property `water` is no water.
        let is_named = context.group.label().is_some();
        // A hazard or a ladder stays one if it is also a sensor, or wet.
        let is_refined = |other: &Name| {
            matches!(
                self::meaning(other),
                Some(Meaning::Hazard | Meaning::Ladder | Meaning::OneWay)
            )
        };
        let is_more = layer_says_more || context.group.names.iter().any(is_refined);
        let passable = (is_identity || !(is_named || is_more)).then_some(Role::Ignore);
        // `kind=decoration` says what a tile is, and `shadow` only what it has.
        let says_what_it_is = is_identity || name.text.contains('=');
        match meaning {
            Meaning::Collision | Meaning::Wall => solid,
            Meaning::Earth if is_sideways || self.takes_weak_words() => solid,
            Meaning::Ground if is_sideways => solid,
            Meaning::Ground if is_in_solid && says_what_it_is => passable,
            Meaning::Ground if self.takes_weak_words() => Some(Role::Floor),
            Meaning::Platform | Meaning::OneWay => Some(Role::Platform),
            Meaning::Ladder => Some(Role::Ladder),
            Meaning::Hazard => Some(Role::Hazard),
            Meaning::Walkable if is_identity && is_in_solid => passable,
            Meaning::Walkable if is_named && !is_identity => None,
            Meaning::Walkable => Some(Role::Floor),
            Meaning::Water if layer_says_more => None,
            Meaning::Water if is_sideways => passable,
            Meaning::Water if is_in_solid => solid,
            Meaning::Water if words::mentions(&name.text).contains(&Meaning::Collision) => solid,
            Meaning::Water if context.is_of_entity => passable,
            Meaning::Air | Meaning::Background if says_what_it_is => passable,
            Meaning::Trigger if !is_identity && (says_what_it_is || is_in_solid) => passable,
            _ => None,
        }
    }
}
