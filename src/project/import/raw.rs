//! A level as its editor has it: in pixels with y down, and with names in place of meanings.

use std::sync::LazyLock;

use glam::Vec2;

use super::{
    art::Art,
    shape::{Shape, bounds_of},
};
use crate::{api::Limits, nav::grid::MAX_SIDE, project::Location};

/// The name that every collision shape of a tile has.
pub(super) static COLLISION_SHAPES: LazyLock<Name> = LazyLock::new(|| Name {
    text: "collision shapes".to_owned(),
    kind: NameKind::Property,
    listing: Listing::Always,
});
const MAX_SHAPES: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
    /// A name, a class or a tag, which says what a thing is.
    Identity,
    /// A custom property, as `solid` or `kind=ice`, which says what it is like.
    Property,
}

/// When a name stands in the level file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Listing {
    Always,
    /// Only with a role. There are many of these, such as the name of one object that has a class.
    WithRole,
    /// Only if the designer gives it a role. It is another way to write a name, such as a value's number.
    Alias,
}

/// Something that a designer can give a role to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub text: String,
    pub kind: NameKind,
    pub listing: Listing,
}

impl Name {
    pub(crate) fn identity(text: &str, listing: Listing) -> Option<Self> {
        let kind = NameKind::Identity;
        (!text.is_empty()).then(|| Self { text: text.to_owned(), kind, listing })
    }

    /// The names that one property gives. `lists_words` is false where most values are free text.
    pub(crate) fn of_property(key: &str, value: &str, lists_words: bool) -> Vec<Self> {
        /// A longer value is a text to show, and no word.
        const LONGEST_WORD: usize = 40;
        let name = |text, listing| Self { text, kind: NameKind::Property, listing };
        let (value, alone) = (value.trim(), |listing| name(key.to_owned(), listing));
        let pair = |value: &str, listing| name(format!("{key}={value}"), listing);
        let number = value.parse::<f64>().ok();
        match value.to_lowercase().as_str() {
            "" => Vec::new(),
            "false" | "no" | "none" | "off" => vec![pair("false", Listing::WithRole)],
            _ if number == Some(0.0) => vec![pair("false", Listing::WithRole)],
            "true" | "yes" | "on" => vec![pair(value, Listing::Alias), alone(Listing::Always)],
            _ if number.is_some() => vec![pair(value, Listing::Alias), alone(Listing::Always)],
            _ if value.len() > LONGEST_WORD => vec![alone(Listing::Alias)],
            _ if lists_words => vec![pair(value, Listing::Always), alone(Listing::Alias)],
            _ => vec![pair(value, Listing::WithRole), alone(Listing::Alias)],
        }
    }
}

/// What a name counts for against the limit on names. A long one counts as several.
pub(super) fn weight_of_text(text: &str) -> usize {
    1 + text.len() / 32
}

pub(super) fn weight_of(names: &[Name]) -> usize {
    names.iter().map(|name| weight_of_text(&name.text)).sum()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LayerKind {
    Tiles,
    /// LDtk's cells with numbers and no images.
    IntGrid,
    Objects,
    #[default]
    Group,
}

#[derive(Clone, Debug, Default)]
pub struct RawLayer {
    pub name: String,
    /// Its title, then its class and its properties.
    pub names: Vec<Name>,
    pub kind: LayerKind,
    /// The group that it is in, which comes before it among the level's layers.
    pub(crate) group: Option<usize>,
    /// The width and height of a cell.
    pub(crate) cell: Vec2,
    /// A layer with a greater one is drawn over this.
    pub(crate) depth: usize,
    pub(crate) is_hidden: bool,
    /// Whether it scrolls at its own speed, and so has no one place in the level.
    pub(crate) has_parallax: bool,
    /// Whether LDtk's rules draw it.
    pub(crate) is_automatic: bool,
}

impl RawLayer {
    pub(crate) fn new(name: &str, kind: LayerKind) -> Self {
        let names = Name::identity(name, Listing::Always).into_iter().collect();
        Self { name: name.to_owned(), names, kind, ..Self::default() }
    }

    /// The name that it has a role by, unless it has no name.
    pub(crate) fn title(&self) -> Option<&Name> {
        self.names.first().filter(|_| !self.name.is_empty())
    }
}

/// An LDtk entity or a Tiled object.
#[derive(Clone, Debug, Default)]
pub(crate) struct RawEntity {
    pub id: String,
    /// Its class, or else its name. Some have neither.
    pub label: Option<String>,
    pub has_class: bool,
    /// Whether it is a tile that has been placed freely.
    pub is_sprite: bool,
    /// The fields that point to others, each with the other's id.
    pub references: Vec<(String, String)>,
    /// The fields that are places.
    pub points: Vec<(String, Vec2)>,
}

/// One of a tile's collision shapes, wherever a layer has that tile.
#[derive(Clone, Debug)]
pub struct TileCollider {
    pub(crate) names: Vec<Name>,
    pub(crate) shapes: Vec<Shape>,
}

/// One entity, or all the cells of one layer that have the same names.
#[derive(Clone, Debug, Default)]
pub struct ShapeGroup {
    pub layer: usize,
    /// The most particular comes first.
    pub(crate) names: Vec<Name>,
    /// Whole tiles, or an object's own shape. With none, the file declares these names and this level does
    /// not use them.
    pub outlines: Vec<Shape>,
    pub(crate) colliders: Vec<TileCollider>,
    pub(crate) entity: Option<RawEntity>,
}

impl ShapeGroup {
    pub fn is_used(&self) -> bool {
        !self.outlines.is_empty()
    }

    /// Its own, and those of its collision shapes.
    pub fn all_names(&self) -> impl Iterator<Item = &Name> {
        let of_shapes = self.colliders.iter().flat_map(|collider| &collider.names);
        let of_any_shape = (!self.colliders.is_empty()).then(|| &*COLLISION_SHAPES);
        self.names.iter().chain(of_shapes).chain(of_any_shape)
    }

    pub(crate) fn label(&self) -> Option<&str> {
        self.entity.as_ref()?.label.as_deref()
    }

    /// The box around its colliders, or with none, around its outlines.
    pub(crate) fn bounds(&self) -> (Vec2, Vec2) {
        let colliders = bounds_of(self.colliders.iter().flat_map(|collider| &collider.shapes));
        colliders.or_else(|| bounds_of(&self.outlines)).unwrap_or_default()
    }

    pub(crate) fn is_point(&self) -> bool {
        self.is_used() && self.outlines.iter().all(Shape::is_point)
    }

    /// Square pixels, by the boxes around its outlines.
    pub(crate) fn area(&self) -> f32 {
        let boxes = self.outlines.iter().map(Shape::bounds);
        boxes.map(|(min, max)| (max - min).element_product()).sum()
    }
}

#[derive(Debug, Default)]
pub struct RawLevel {
    /// Which level of its file this is, if it is not the whole file.
    pub name: Option<String>,
    pub iid: Option<String>,
    /// All the levels that can be chosen from its file.
    pub choices: Vec<String>,
    /// The Tiled project that has defined its classes.
    pub project: Option<Location>,
    /// Pixels to a tile, as the file states it for all layers. LDtk's is only a default for new ones.
    pub stated_grid: f32,
    pub(crate) has_grid_per_layer: bool,
    /// The place that becomes (0, 0).
    pub lower_left: Vec2,
    /// The least and the greatest corner of the map, or of each map of a world.
    pub extents: Vec<(Vec2, Vec2)>,
    pub layers: Vec<RawLayer>,
    pub groups: Vec<ShapeGroup>,
    /// It is collected only where it is present before the reading.
    pub art: Option<Art>,
    /// What its shapes count for against the limit.
    weight: usize,
}

impl RawLevel {
    pub(super) fn new(wants_art: bool) -> Self {
        Self { art: wants_art.then(Art::default), ..Self::default() }
    }

    /// Counts shapes that have been added.
    pub(super) fn weigh(&mut self, weight: usize) -> Result<(), String> {
        self.weight += weight;
        check_weight(self.weight)
    }

    pub(super) fn add_layer(&mut self, mut layer: RawLayer) -> usize {
        // A title of its own keeps it from the role of another layer with the same name.
        if layer.has_parallax && layer.kind != LayerKind::Group && layer.title().is_some() {
            layer.names[0].text += " (parallax)";
        }
        self.layers.push(layer);
        self.layers.len() - 1
    }

    /// Names that the file declares, whether or not this level uses them.
    pub(super) fn declare(&mut self, kind: LayerKind, all: impl IntoIterator<Item = Vec<Name>>) {
        let layer = self.add_layer(RawLayer::new("", kind));
        let group = |names| ShapeGroup { layer, names, ..ShapeGroup::default() };
        self.groups.extend(all.into_iter().map(group));
    }

    /// A layer, and then the groups that it is in, from the inside out.
    pub fn nesting(&self, layer: usize) -> impl Iterator<Item = &RawLayer> {
        std::iter::successors(Some(&self.layers[layer]), |inner| Some(&self.layers[inner.group?]))
    }

    /// The name of the group that a layer is in, which is empty at the top.
    pub fn group_name(&self, layer: &RawLayer) -> &str {
        layer.group.map_or("", |group| &self.layers[group].name)
    }

    /// What to call a group: `water in Collisions`, or only its layer's name.
    pub(crate) fn describe(&self, group: &ShapeGroup) -> String {
        let layer = &self.layers[group.layer].name;
        let layer = if layer.is_empty() { "a layer with no name" } else { layer };
        let listed = group.names.iter().find(|name| name.listing == Listing::Always);
        match group.label().or(listed.map(|name| name.text.as_str())) {
            Some(name) => format!("{name} in {layer}"),
            None => layer.to_owned(),
        }
    }

    /// Square pixels.
    pub(crate) fn area(&self) -> f32 {
        self.extents.iter().map(|(min, max)| (*max - *min).element_product()).sum()
    }

    pub fn bounds(&self) -> (Vec2, Vec2) {
        let extents = self.extents.iter().copied();
        extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
    }
}

pub(super) fn check_weight(weight: usize) -> Result<(), String> {
    if weight <= MAX_SHAPES {
        return Ok(());
    }
    Err(format!("the level is past the limit of {} shapes", Limits::count_text(MAX_SHAPES)))
}

pub(super) fn check_layer_size(width: u32, height: u32) -> Result<(), String> {
    if width.max(height) <= MAX_SIDE as u32 {
        return Ok(());
    }
    Err(format!("it is {width} by {height} cells, past the limit of 4,096 by 4,096"))
}
