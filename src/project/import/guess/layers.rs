//! Guesses what a whole layer is.

use super::{
    Boldness, Guesser,
    ballot::Ballot,
    words::{self, Meaning},
};
use crate::{
    level::Role,
    project::import::{
        raw::{LayerKind, Listing, Name, NameKind, RawLayer, RawLevel, ShapeGroup, TileCollider},
        shape::Shape,
    },
};

/// A layer that covers more of its map than this is the ground that all else is drawn on.
const NEARLY_ALL: f32 = 0.9;

pub(super) fn meaning(name: &Name) -> Option<Meaning> {
    match (name.listing, name.kind) {
        (Listing::Alias, _) => None,
        // A value's number, as in `Walls=2`, says nothing.
        (_, NameKind::Identity) if name.text.contains('=') => None,
        (_, NameKind::Identity) => words::of_identity(&name.text),
        (_, NameKind::Property) => words::of_property(&name.text),
    }
}

/// A layer's name may also start with its meaning, as `Collision_Main` and `Collision Front` do.
fn meaning_for_layer(name: &Name) -> Option<Meaning> {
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

/// Whether it or a group around it is named as being for looks, and it does not say that it collides.
pub(super) fn is_named_as_decoration(raw: &RawLevel, layer: usize, with_foreground: bool) -> bool {
    let is_for_looks = |name: &Name| match words::decoration(&name.text) {
        Some(Meaning::Foreground) => with_foreground,
        other => other.is_some(),
    };
    let names = raw.nesting(layer).flat_map(|own| &own.names);
    let collides = |name| meaning_for_layer(name) == Some(Meaning::Collision);
    names.filter(|name| name.kind == NameKind::Identity).any(is_for_looks)
        && !raw.layers[layer].names.iter().any(collides)
}

impl<'a> Guesser<'a> {
    pub(super) fn vote_on_layers(&self, ballot: &mut Ballot<'a>) {
        let mut contents = vec![Vec::new(); self.raw.layers.len()];
        self.raw.groups.iter().for_each(|group| contents[group.layer].push(group));
        for (index, layer) in self.raw.layers.iter().enumerate() {
            let place = self.raw.group_name(layer);
            let is_given = |own: &RawLayer| {
                let place = self.raw.group_name(own);
                own.names.iter().any(|name| self.given.of(place, &name.text).is_some())
            };
            if layer.has_parallax && layer.kind != LayerKind::Group {
                layer.names.iter().for_each(|name| ballot.mention(name));
                if let Some(title) = layer.title() {
                    ballot.vote(
                        title,
                        place,
                        self.given_to_parallax_layer(layer).unwrap_or(Role::Ignore),
                    );
                }
                continue;
            }
            let is_left_out = layer.kind != LayerKind::Group
                && !self.raw.nesting(index).any(is_given)
                && ((layer.is_automatic && self.boldness < Boldness::AnyLayer)
                    || is_named_as_decoration(self.raw, index, self.boldness < Boldness::AnyLayer));
            let has_role_given = is_given(layer);
            for name in &layer.names {
                if is_left_out && name.text == layer.name {
                    ballot.vote(name, place, Role::Ignore);
                } else if is_left_out || has_role_given || has_no_say(name, &contents[index]) {
                    ballot.mention(name);
                } else {
                    let guess = self.layer_role(name, index, &contents[index]);
                    ballot.vote(name, place, self.allowed(guess));
                }
            }
        }
    }

    /// A role that is given for its plain name, unless that can mean another layer.
    fn given_to_parallax_layer(&self, layer: &RawLayer) -> Option<Role> {
        let is_namesake = |other: &RawLayer| !other.has_parallax && other.name == layer.name;
        self.given.of_plain(&layer.name).filter(|_| !self.raw.layers.iter().any(is_namesake))
    }

    fn layer_role(&self, name: &Name, index: usize, contents: &[&ShapeGroup]) -> Option<Role> {
        let layer = &self.raw.layers[index];
        let (is_sideways, has_objects) = (self.is_sideways(), layer.kind == LayerKind::Objects);
        let is_about_characters = has_objects && name.kind == NameKind::Identity;
        let Some(meaning) = meaning_for_layer(name) else {
            let mut groups = self.raw.nesting(index).skip(1);
            let is_with_enemies =
                groups.any(|group| words::of_identity(&group.name) == Some(Meaning::Enemy));
            return (is_about_characters && is_with_enemies).then_some(Role::Enemy);
        };
        let has_sprites =
            || contents.iter().any(|group| group.entity.as_ref().is_some_and(|own| own.is_sprite));
        let has_gaps = || {
            contents.iter().map(|group| group.area()).sum::<f32>() < NEARLY_ALL * self.raw.area()
        };
        // The objects that the layer's role would decide on.
        let mut undecided = contents.iter().filter(|group| !is_understood(group));
        let is_nameless =
            |group: &ShapeGroup| group.entity.as_ref().is_some_and(|own| own.label.is_none());
        match meaning {
            Meaning::Collision | Meaning::Wall => Some(Role::Solid),
            Meaning::Earth | Meaning::Ground | Meaning::Platform
                if layer.kind == LayerKind::Tiles
                    && contents.iter().any(|group| is_marked_solid(group)) =>
            {
                None
            }
            Meaning::Earth if is_sideways || has_gaps() => Some(Role::Solid),
            Meaning::Ground if is_sideways && !has_sprites() => Some(Role::Solid),
            Meaning::Ground if !is_sideways && self.takes_weak_words() => Some(Role::Floor),
            Meaning::Platform if has_objects => Some(Role::Platform),
            Meaning::Platform if is_sideways => Some(Role::Solid),
            Meaning::OneWay => Some(Role::Platform),
            Meaning::Ladder => Some(Role::Ladder),
            Meaning::Hazard => Some(Role::Hazard),
            Meaning::Walkable => Some(Role::Floor),
            Meaning::Water if is_sideways && !has_objects => Some(Role::Ignore),
            _ if !is_about_characters => None,
            Meaning::Enemy => Some(Role::Enemy),
            Meaning::Pickup => Some(Role::Tagged),
            Meaning::Player if contents.len() == 1 => Some(Role::Player),
            Meaning::Player | Meaning::Start => undecided
                .all(|group| is_nameless(group) && group.is_point())
                .then_some(Role::Player),
            Meaning::Node => undecided.all(|group| group.is_point()).then_some(Role::Node),
            _ => None,
        }
    }
}

/// Whether a plain, whole tile says that it is solid. A designer who marks such tiles marks all that are solid,
/// where one who gives shapes to slopes alone does not.
fn is_marked_solid(group: &ShapeGroup) -> bool {
    let says_so =
        |name: &Name| name.kind == NameKind::Property && meaning(name) == Some(Meaning::Collision);
    let fills_its_tile = |collider: &TileCollider| {
        let is_box = matches!(collider.shapes.first(), Some(Shape::Box(..)));
        is_box
            && collider.shapes.first().map(Shape::bounds)
                == group.outlines.first().map(Shape::bounds)
    };
    let has_plain_box = !is_understood(group) && group.colliders.iter().any(fills_its_tile);
    has_plain_box || group.names.iter().any(says_so)
}

/// Whether its own names say what it is.
fn is_understood(group: &ShapeGroup) -> bool {
    group.names.iter().any(|name| name.kind == NameKind::Identity && meaning(name).is_some())
}

/// A layer `Player` that holds only the object `Player` needs no role, and is not harmed by that object's.
fn has_no_say(name: &Name, contents: &[&ShapeGroup]) -> bool {
    matches!(
        meaning(name),
        Some(Meaning::Player | Meaning::Start | Meaning::Node | Meaning::Portal)
    ) && contents.iter().all(|group| group.entity.is_some() && is_understood(group))
}
