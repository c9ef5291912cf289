//! Guesses the role of each layer as a whole.

use super::{
    Boldness, Guesser,
    ballot::Ballot,
    words::{self, Meaning},
};
use crate::{
    level::ImportRole,
    project::import::{
        raw::{
            LayerKind, Listing, MapName, NameKind, RawLayer, RawLevel, ShapeGroup, TileCollider,
        },
        shape::Shape,
    },
};

/// A layer that covers at least this share of its map is the ground that everything else is drawn on.
const NEARLY_ALL: f32 = 0.9;

/// Returns what a name means in English, if it means anything that matters to a role.
pub(super) fn meaning(name: &MapName) -> Option<Meaning> {
    match (name.listing, name.kind) {
        (Listing::Alias, _) => None,
        // A value's number, as in `Walls=2`, says nothing.
        (_, NameKind::Identity) if name.text.contains('=') => None,
        (_, NameKind::Identity) => words::of_identity(&name.text),
        (_, NameKind::Property) => words::of_property(&name.text),
    }
}

/// Returns what a layer's name means. Unlike other names it may start with its meaning, as `Collision_Main` does.
fn meaning_for_layer(name: &MapName) -> Option<Meaning> {
    let starts_with_collision = name.kind == NameKind::Identity
        && name.text.to_lowercase().starts_with("coll")
        && words::mentions(&name.text).first() == Some(&Meaning::Collision);
    match meaning(name) {
        None | Some(Meaning::Background | Meaning::Foreground) if starts_with_collision => {
            Some(Meaning::Collision)
        }
        meaning => meaning,
    }
}

/// Returns whether a layer or a group layer around it is named as being for looks, unless the layer says
/// that it collides.
///
/// A foreground counts as being for looks only if `with_foreground` is true.
pub(super) fn is_named_as_decoration(raw: &RawLevel, layer: usize, with_foreground: bool) -> bool {
    let is_for_looks = |name: &MapName| match words::decoration(&name.text) {
        Some(Meaning::Foreground) => with_foreground,
        other => other.is_some(),
    };
    let names = raw.layer_and_parents(layer).flat_map(|layer| &layer.names);
    let collides = |name| meaning_for_layer(name) == Some(Meaning::Collision);
    names.filter(|name| name.kind == NameKind::Identity).any(is_for_looks)
        && !raw.layers[layer].names.iter().any(collides)
}

impl<'a> Guesser<'a> {
    /// Votes on the names of every layer.
    pub(super) fn vote_on_layers(&self, ballot: &mut Ballot<'a>) {
        let mut contents = vec![Vec::new(); self.raw.layers.len()];
        for group in &self.raw.groups {
            contents[group.layer].push(group);
        }

        for (index, layer) in self.raw.layers.iter().enumerate() {
            if layer.has_parallax && layer.kind != LayerKind::Group {
                self.vote_on_parallax_layer(layer, ballot);
            } else {
                self.vote_on_fixed_layer(index, &contents[index], ballot);
            }
        }
    }

    /// Votes to ignore the layer, unless the designer has given it a role.
    fn vote_on_parallax_layer(&self, layer: &'a RawLayer, ballot: &mut Ballot<'a>) {
        for name in &layer.names {
            ballot.mention(name);
        }
        if let Some(title) = layer.title() {
            let role = self.given_to_parallax_layer(layer).unwrap_or(ImportRole::Ignore);
            ballot.vote(title, self.raw.parent_name(layer), role);
        }
    }

    fn vote_on_fixed_layer(&self, index: usize, contents: &[&ShapeGroup], ballot: &mut Ballot<'a>) {
        let layer = &self.raw.layers[index];
        let scope = self.raw.parent_name(layer);
        let tries_any_layer = self.boldness == Boldness::AnyLayer;
        let is_left_out = layer.kind != LayerKind::Group
            && !self.raw.layer_and_parents(index).any(|layer| self.has_given_role(layer))
            && ((layer.is_automatic && !tries_any_layer)
                || is_named_as_decoration(self.raw, index, !tries_any_layer));
        let has_given_role = self.has_given_role(layer);

        for name in &layer.names {
            if is_left_out && name.text == layer.name {
                ballot.vote(name, scope, ImportRole::Ignore);
            } else if is_left_out || has_given_role || only_repeats_its_objects(name, contents) {
                ballot.mention(name);
            } else {
                let guess = self.layer_role(name, index, contents);
                ballot.vote(name, scope, self.allowed(guess));
            }
        }
    }

    fn has_given_role(&self, layer: &RawLayer) -> bool {
        let scope = self.raw.parent_name(layer);
        layer.names.iter().any(|name| self.given.get_in_scope(scope, &name.text).is_some())
    }

    /// Returns the role that is given for the layer's title without its suffix, unless a fixed layer has that title.
    fn given_to_parallax_layer(&self, layer: &RawLayer) -> Option<ImportRole> {
        let shares_title = |other: &RawLayer| !other.has_parallax && other.name == layer.name;
        if self.raw.layers.iter().any(shares_title) { None } else { self.given.get(&layer.name) }
    }

    /// Guesses the role that one of its names gives to the layer at `index`, which holds `contents`.
    fn layer_role(
        &self,
        name: &MapName,
        index: usize,
        contents: &[&ShapeGroup],
    ) -> Option<ImportRole> {
        let layer = &self.raw.layers[index];
        let is_side_view = self.is_side_view();
        let has_objects = layer.kind == LayerKind::Objects;
        let is_about_characters = has_objects && name.kind == NameKind::Identity;
        let Some(meaning) = meaning_for_layer(name) else {
            let mut parents = self.raw.layer_and_parents(index).skip(1);
            let is_with_enemies =
                parents.any(|parent| words::of_identity(&parent.name) == Some(Meaning::Enemy));
            return (is_about_characters && is_with_enemies).then_some(ImportRole::Enemy);
        };

        let has_sprites = || {
            contents
                .iter()
                .any(|group| group.entity.as_ref().is_some_and(|entity| entity.is_sprite))
        };
        let has_gaps = || {
            contents.iter().map(|group| group.area()).sum::<f32>() < NEARLY_ALL * self.raw.area()
        };
        // The layer's role would decide only for the objects whose own names say nothing.
        let mut undecided = contents.iter().filter(|group| !has_meaningful_name(group));
        let is_nameless =
            |group: &ShapeGroup| group.entity.as_ref().is_some_and(|entity| entity.label.is_none());

        match meaning {
            Meaning::Collision | Meaning::Wall => Some(ImportRole::Solid),
            Meaning::Earth | Meaning::Ground | Meaning::Platform
                if layer.kind == LayerKind::Tiles
                    && contents.iter().any(|group| is_marked_solid(group)) =>
            {
                None
            }
            Meaning::Earth if is_side_view || has_gaps() => Some(ImportRole::Solid),
            Meaning::Ground if is_side_view && !has_sprites() => Some(ImportRole::Solid),
            Meaning::Ground if !is_side_view && self.trusts_weak_words() => Some(ImportRole::Floor),
            Meaning::Platform if has_objects => Some(ImportRole::Platform),
            Meaning::Platform if is_side_view => Some(ImportRole::Solid),
            Meaning::OneWay => Some(ImportRole::Platform),
            Meaning::Ladder => Some(ImportRole::Ladder),
            Meaning::Hazard => Some(ImportRole::Hazard),
            Meaning::Walkable => Some(ImportRole::Floor),
            Meaning::Water if is_side_view && !has_objects => Some(ImportRole::Ignore),
            _ if !is_about_characters => None,
            Meaning::Enemy => Some(ImportRole::Enemy),
            Meaning::Pickup => Some(ImportRole::Tagged),
            Meaning::Player if contents.len() == 1 => Some(ImportRole::Player),
            Meaning::Player | Meaning::Start => undecided
                .all(|group| is_nameless(group) && group.is_point())
                .then_some(ImportRole::Player),
            Meaning::Node => undecided.all(|group| group.is_point()).then_some(ImportRole::Node),
            _ => None,
        }
    }
}

/// Returns whether a tile says that it is solid, by a property or by a collision box that fills it.
///
/// A designer who marks whole tiles marks all that are solid, so the layer needs no role. That is not so of a
/// designer who gives collision shapes only to slopes.
fn is_marked_solid(group: &ShapeGroup) -> bool {
    let says_solid = |name: &MapName| {
        name.kind == NameKind::Property && meaning(name) == Some(Meaning::Collision)
    };
    let fills_its_tile = |collider: &TileCollider| {
        let is_box = matches!(collider.shapes.first(), Some(Shape::Box(..)));
        is_box
            && collider.shapes.first().map(Shape::bounds)
                == group.outlines.first().map(Shape::bounds)
    };
    let has_plain_box = !has_meaningful_name(group) && group.colliders.iter().any(fills_its_tile);
    has_plain_box || group.names.iter().any(says_solid)
}

/// Returns whether the group's own name, class or tag says what it is.
fn has_meaningful_name(group: &ShapeGroup) -> bool {
    group.names.iter().any(|name| name.kind == NameKind::Identity && meaning(name).is_some())
}

/// Returns whether a layer is named for a kind of marker, and holds only objects that say what they are themselves.
///
/// A layer `Player` that holds only the object `Player` needs no role, and is not harmed by sharing that object's.
fn only_repeats_its_objects(name: &MapName, contents: &[&ShapeGroup]) -> bool {
    matches!(
        meaning(name),
        Some(Meaning::Player | Meaning::Start | Meaning::Node | Meaning::Portal)
    ) && contents.iter().all(|group| group.entity.is_some() && has_meaningful_name(group))
}
