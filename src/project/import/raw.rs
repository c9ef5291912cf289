//! A map as its editor has it: in pixels with y down, and with names in place of meanings.
//!
//! The limits on shapes and names go by *weight*, so that a long name or a large polygon counts as several.

use std::sync::LazyLock;

use glam::Vec2;

use super::{
    art::Art,
    shape::{Shape, bounds_of},
};
use crate::{api::Limits, nav::grid::MAX_SIDE, project::Location};

/// A name that all the collision shapes of all tiles share, so that a designer can give them one role.
pub(super) static COLLISION_SHAPES: LazyLock<MapName> = LazyLock::new(|| MapName {
    text: "collision shapes".to_owned(),
    kind: NameKind::Property,
    listing: Listing::Always,
});

/// The greatest total weight of the shapes in one level.
const MAX_SHAPES: usize = 1_000_000;

/// Where in the map a name comes from.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
    /// A name, a class or a tag, which says what its owner is.
    Identity,
    /// A custom property, such as `solid` or `kind=ice`, which says what its owner is like.
    Property,
}

/// When a name is written into the level file, which would be too long if it had every one.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Listing {
    /// The name is always written, under `no_role` if it has no role.
    Always,
    /// The name is written only if it has a role. Such names are many: for example, those of objects that have a class.
    WithRole,
    /// The name is written only if the designer gives it a role.
    /// It is another way to write a name, such as an IntGrid value's number.
    Alias,
}

/// Something in a map that a designer can give a role to.
#[non_exhaustive]
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MapName {
    /// The name as it is written in a level file, where letter case does not matter.
    pub text: String,
    /// Where in the map the name comes from.
    pub kind: NameKind,
    /// When the name is written into the level file.
    pub listing: Listing,
}

impl MapName {
    /// Makes a name from a title, a class or a tag. Returns `None` if the text is empty.
    pub(crate) fn identity(text: &str, listing: Listing) -> Option<Self> {
        let kind = NameKind::Identity;
        (!text.is_empty()).then(|| Self { text: text.to_owned(), kind, listing })
    }

    /// Returns the names that one property gives: `key=value`, `key`, both or neither.
    ///
    /// With `lists_values`, a pair such as `kind=ice` is always listed. Pass false where most values are free text.
    pub(crate) fn of_property(key: &str, value: &str, lists_values: bool) -> Vec<Self> {
        /// A longer value, in bytes, is text for the game to show, and not a word to go by.
        const LONGEST_WORD: usize = 40;

        let name = |text, listing| Self { text, kind: NameKind::Property, listing };
        let key_alone = |listing| name(key.to_owned(), listing);
        let pair = |value: &str, listing| name(format!("{key}={value}"), listing);

        let value = value.trim();
        let word = value.to_lowercase();
        let number = value.parse::<f64>().ok();
        if value.is_empty() {
            Vec::new()
        } else if matches!(word.as_str(), "false" | "no" | "none" | "off") || number == Some(0.0) {
            vec![pair("false", Listing::WithRole)]
        } else if matches!(word.as_str(), "true" | "yes" | "on") || number.is_some() {
            vec![pair(value, Listing::Alias), key_alone(Listing::Always)]
        } else if value.len() > LONGEST_WORD {
            vec![key_alone(Listing::Alias)]
        } else if lists_values {
            vec![pair(value, Listing::Always), key_alone(Listing::Alias)]
        } else {
            vec![pair(value, Listing::WithRole), key_alone(Listing::Alias)]
        }
    }
}

/// Returns how much a text counts against the limit on names. A long one counts as several.
pub(super) fn weight_of_text(text: &str) -> usize {
    1 + text.len() / 32
}

pub(super) fn weight_of_names(names: &[MapName]) -> usize {
    names.iter().map(|name| weight_of_text(&name.text)).sum()
}

/// What a layer holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LayerKind {
    /// Tiles from a tileset.
    Tiles,
    /// LDtk's cells, which have numbers and no images.
    IntGrid,
    /// Tiled's objects or LDtk's entities.
    Objects,
    /// Other layers, as in Tiled's group layers.
    #[default]
    Group,
}

/// A layer of a map. Its contents are the [`ShapeGroup`]s that refer to it.
#[derive(Clone, Debug, Default)]
pub struct RawLayer {
    /// The layer's title in the editor, which may be empty.
    pub name: String,
    /// The names that can give the layer a role: its title, then its class and its properties.
    pub names: Vec<MapName>,
    /// What the layer holds.
    pub kind: LayerKind,
    /// The index of the group layer that this layer is in, which is always less than its own.
    pub(crate) parent: Option<usize>,
    /// The width and the height of a cell, in pixels.
    pub(crate) cell: Vec2,
    /// The drawing order. A layer with a greater depth is drawn over this one.
    pub(crate) depth: usize,
    pub(crate) is_hidden: bool,
    /// Whether the layer scrolls at its own speed, and so has no fixed position in the level.
    pub(crate) has_parallax: bool,
    /// Whether LDtk's auto-layer rules draw the layer.
    pub(crate) is_automatic: bool,
}

impl RawLayer {
    pub(crate) fn new(name: &str, kind: LayerKind) -> Self {
        let names = MapName::identity(name, Listing::Always).into_iter().collect();
        Self { name: name.to_owned(), names, kind, ..Self::default() }
    }

    /// Returns the name that stands for the layer's title, unless the title is empty.
    pub(crate) fn title(&self) -> Option<&MapName> {
        if self.name.is_empty() { None } else { self.names.first() }
    }
}

/// An LDtk entity or a Tiled object.
#[derive(Clone, Debug, Default)]
pub(crate) struct RawEntity {
    /// An id that is unique in the level, by which other entities refer to this one.
    pub id: String,
    /// The entity's class, or else its name. Some entities have neither.
    pub label: Option<String>,
    pub has_class: bool,
    /// Whether the entity is a tile that has been placed freely.
    pub is_sprite: bool,
    /// The name of each field that refers to another entity, with that entity's id.
    pub references: Vec<(String, String)>,
    /// The name of each field that holds a point, with that point in pixels.
    pub points: Vec<(String, Vec2)>,
    /// The direction in which the entity's own x axis points, if it has been rotated or flipped.
    pub turned_to: Option<Vec2>,
    /// For an entity that is drawn as a line or a polygon, its name or else its class.
    pub line_name: Option<String>,
}

/// One of a tile's collision shapes, with a copy for each place where a layer has that tile.
#[derive(Clone, Debug)]
pub struct TileCollider {
    pub(crate) names: Vec<MapName>,
    pub(crate) shapes: Vec<Shape>,
}

/// The unit that gets a role: one entity, or all the cells of one layer that have the same names.
#[derive(Clone, Debug, Default)]
pub struct ShapeGroup {
    /// An index into [`RawLevel::layers`].
    pub layer: usize,
    /// The names of the entity or the cells, with the most specific first.
    pub(crate) names: Vec<MapName>,
    /// The outlines of whole tiles, or an object's own shape, in pixels.
    ///
    /// There are none if the map only declares the group's names, and this level does not use them.
    pub outlines: Vec<Shape>,
    pub(crate) colliders: Vec<TileCollider>,
    pub(crate) entity: Option<RawEntity>,
}

impl ShapeGroup {
    /// Returns whether the group has any shapes, and is not only a declaration of names.
    pub fn is_used(&self) -> bool {
        !self.outlines.is_empty()
    }

    /// Returns the group's own names, and then those of its collision shapes.
    pub fn all_names(&self) -> impl Iterator<Item = &MapName> {
        let of_shapes = self.colliders.iter().flat_map(|collider| &collider.names);
        let of_any_shape = (!self.colliders.is_empty()).then(|| &*COLLISION_SHAPES);
        self.names.iter().chain(of_shapes).chain(of_any_shape)
    }

    /// Returns the class or else the name of the group's entity, if it is an entity and has either.
    pub(crate) fn label(&self) -> Option<&str> {
        self.entity.as_ref()?.label.as_deref()
    }

    /// Returns the corners of the box around the colliders, or around the outlines if there are no colliders.
    pub(crate) fn bounds(&self) -> (Vec2, Vec2) {
        let colliders = bounds_of(self.colliders.iter().flat_map(|collider| &collider.shapes));
        colliders.or_else(|| bounds_of(&self.outlines)).unwrap_or_default()
    }

    pub(crate) fn is_point(&self) -> bool {
        self.is_used() && self.outlines.iter().all(Shape::is_point)
    }

    /// Returns the total area of the boxes around the outlines, in square pixels.
    pub(crate) fn area(&self) -> f32 {
        let boxes = self.outlines.iter().map(Shape::bounds);
        boxes.map(|(min, max)| (max - min).element_product()).sum()
    }
}

/// One level of an LDtk or Tiled file, in pixels with y down, before its names have roles.
#[derive(Debug, Default)]
pub struct RawLevel {
    /// Which level of its file this is, if it is not the whole file.
    pub name: Option<String>,
    /// LDtk's id for the level, which stays the same when the level is renamed.
    pub iid: Option<String>,
    /// The names of all the levels in an LDtk project, or of all the maps in a Tiled world.
    pub level_names: Vec<String>,
    /// The Tiled project that defined the map's classes, if one was used.
    pub project: Option<Location>,
    /// The pixels to a tile, as the file states it for all layers. In LDtk this is only a default for new layers.
    pub stated_grid: f32,
    /// Whether each layer has its own size of cell, which is so for LDtk and not for Tiled.
    pub(crate) has_grid_per_layer: bool,
    /// The pixel that becomes (0, 0) in the level.
    pub lower_left: Vec2,
    /// The least and the greatest corner of the map, or of each map of a world.
    pub extents: Vec<(Vec2, Vec2)>,
    /// Every layer. A group layer comes before the layers in it.
    pub layers: Vec<RawLayer>,
    /// The contents of all the layers.
    pub groups: Vec<ShapeGroup>,
    /// The map's sprites, if [`ReadOptions::with_art`](super::ReadOptions::with_art) asked for them.
    pub art: Option<Art>,
    /// The total weight of the shapes so far.
    weight: usize,
}

impl RawLevel {
    pub(super) fn new(wants_art: bool) -> Self {
        Self { art: wants_art.then(Art::default), ..Self::default() }
    }

    /// Counts shapes that have been added against the limit on shapes, and fails once the level is past it.
    pub(super) fn count_shapes(&mut self, weight: usize) -> Result<(), String> {
        self.weight += weight;
        check_weight(self.weight)
    }

    /// Adds a layer, and returns its index.
    pub(super) fn add_layer(&mut self, mut layer: RawLayer) -> usize {
        // The suffix keeps a parallax layer from sharing the role of a fixed layer with the same title.
        if layer.has_parallax && layer.kind != LayerKind::Group && layer.title().is_some() {
            layer.names[0].text += " (parallax)";
        }
        self.layers.push(layer);
        self.layers.len() - 1
    }

    /// Adds groups with no shapes, for names that the file declares whether or not this level uses them.
    pub(super) fn declare(
        &mut self,
        kind: LayerKind,
        name_lists: impl IntoIterator<Item = Vec<MapName>>,
    ) {
        let layer = self.add_layer(RawLayer::new("", kind));
        let group = |names| ShapeGroup { layer, names, ..ShapeGroup::default() };
        self.groups.extend(name_lists.into_iter().map(group));
    }

    /// Returns the layer at this index, and then the group layers that it is in, from the inside out.
    ///
    /// # Panics
    /// If `layer` is not an index into [`layers`](Self::layers).
    pub fn layer_and_parents(&self, layer: usize) -> impl Iterator<Item = &RawLayer> {
        std::iter::successors(Some(&self.layers[layer]), |inner| Some(&self.layers[inner.parent?]))
    }

    /// Returns the title of the group layer that `layer` is in, or the empty string if it is in none.
    ///
    /// # Panics
    /// It may panic if `layer` is from another map.
    pub fn parent_name(&self, layer: &RawLayer) -> &str {
        layer.parent.map_or("", |parent| &self.layers[parent].name)
    }

    /// Returns what messages call a group: `water in Collisions`, or only its layer's title.
    pub(crate) fn describe(&self, group: &ShapeGroup) -> String {
        let layer = &self.layers[group.layer].name;
        let layer = if layer.is_empty() { "a layer with no name" } else { layer };
        let listed = group.names.iter().find(|name| name.listing == Listing::Always);
        match group.label().or(listed.map(|name| name.text.as_str())) {
            Some(name) => format!("{name} in {layer}"),
            None => layer.to_owned(),
        }
    }

    /// Returns the area of the map, in square pixels.
    pub(crate) fn area(&self) -> f32 {
        self.extents.iter().map(|(min, max)| (*max - *min).element_product()).sum()
    }

    /// Returns the least and the greatest corner of the whole level, in pixels.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        let extents = self.extents.iter().copied();
        extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
    }
}

/// Fails if shapes of this total weight are past the limit on shapes.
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
