//! Tiled's files, as far as Lurcher reads them. The fields are those of its JSON, and `xml` fills in the same.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

#[derive(Default, Deserialize)]
pub(super) struct Map {
    #[serde(default)]
    pub orientation: String,
    pub width: u32,
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    #[serde(default)]
    pub infinite: bool,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<Layer>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum LayerType {
    TileLayer,
    #[default]
    ObjectGroup,
    ImageLayer,
    Group,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    #[serde(rename = "type")]
    pub kind: LayerType,
    pub name: String,
    pub class: String,
    pub properties: Properties,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub tintcolor: String,
    pub offsetx: f32,
    pub offsety: f32,
    pub parallaxx: Option<f32>,
    pub parallaxy: Option<f32>,
    // Of tiles.
    pub width: u32,
    pub height: u32,
    pub data: Option<Data>,
    pub chunks: Option<Vec<Chunk>>,
    pub compression: String,
    // Of objects.
    pub objects: Vec<Object>,
    pub draworder: String,
    // Of an image.
    pub image: String,
    pub transparentcolor: String,
    // Of a group.
    pub layers: Vec<Layer>,
}

/// A part of a layer of an infinite map.
#[derive(Deserialize)]
pub(super) struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

/// The global tile ids of cells, row by row.
pub(super) enum Data {
    Ids(Vec<u32>),
    Base64(String),
}

/// By hand, since an untagged enum would first copy each id into 32 bytes, and lose an error's place.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Data;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a list of tile ids, or base64")
            }

            fn visit_str<E>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Base64(text.to_owned()))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, ids: A) -> Result<Data, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(ids)).map(Data::Ids)
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}

/// What an object leaves out comes from its template.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub id: u32,
    pub name: Option<String>,
    /// Its class, which Tiled 1.9 alone writes as `class`.
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub properties: Properties,
    pub template: Option<String>,
    pub gid: Option<u32>,
    pub x: f32,
    pub y: f32,
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub rotation: Option<f32>,
    pub visible: Option<bool>,
    pub point: bool,
    pub ellipse: bool,
    pub capsule: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub text: Option<de::IgnoredAny>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
}

impl From<Point> for Vec2 {
    fn from(Point { x, y }: Point) -> Self {
        Self::new(x, y)
    }
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

/// In a map or a template it has a `firstgid`, and perhaps only a `source` besides.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub image: String,
    pub transparentcolor: String,
    pub tileoffset: Point,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    pub tiles: Tiles,
    /// Before Tiled 1.2, by the tile's id.
    pub tileproperties: BTreeMap<String, Properties>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`tiles` is not a list of tiles as Tiled writes it")]
pub(super) enum Tiles {
    List(Vec<Tile>),
    /// Before Tiled 1.2.
    ById(BTreeMap<String, Tile>),
}

impl Default for Tiles {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub properties: Properties,
    /// Its collision shapes.
    pub objectgroup: Option<Layer>,
    pub image: String,
    pub imagewidth: Option<u32>,
    pub imageheight: Option<u32>,
    // The part of its image that it shows.
    pub x: u32,
    pub y: u32,
    pub width: Option<u32>,
    pub height: Option<u32>,
}

/// The class of an object or a tile, under whichever name it was written.
pub(super) fn class_of<'a>(kind: &'a str, class: &'a str) -> &'a str {
    if kind.is_empty() { class } else { kind }
}

#[derive(Clone, Default, Deserialize)]
#[serde(from = "WrittenProperties")]
pub(super) struct Properties(pub Vec<Property>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "`properties` is not a list of properties as Tiled writes it")]
enum WrittenProperties {
    List(Vec<Property>),
    /// Before Tiled 1.2.
    ByName(BTreeMap<String, Value>),
    Null(()),
}

impl From<WrittenProperties> for Properties {
    fn from(written: WrittenProperties) -> Self {
        let untyped = |(name, value)| Property { name, value, ..Property::default() };
        Self(match written {
            WrittenProperties::List(list) => list,
            WrittenProperties::ByName(values) => values.into_iter().map(untyped).collect(),
            WrittenProperties::Null(()) => Vec::new(),
        })
    }
}

/// Or a member of a class, or an item of a list.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Property {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// The name of a class or an enum of the project.
    #[serde(alias = "propertyType")]
    pub propertytype: String,
    /// For a class, the members that are not at their defaults. For a list, its items.
    pub value: Value,
}

/// A `.tiled-project`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Project {
    pub property_types: Vec<PropertyType>,
}

/// A class or an enum.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct PropertyType {
    pub name: String,
    pub members: Vec<Property>,
    /// What may have this class, such as `tile`. Tiled 1.8 does not say.
    pub use_as: Option<Vec<String>>,
    pub values: Vec<String>,
    pub values_as_flags: bool,
}

/// A `.world`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct World {
    pub maps: Vec<WorldMap>,
    pub patterns: Vec<WorldPattern>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct WorldMap {
    pub file_name: String,
    #[serde(default)]
    pub x: f32,
    #[serde(default)]
    pub y: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct WorldPattern {
    pub regexp: String,
    pub multiplier_x: Option<f32>,
    pub multiplier_y: Option<f32>,
    #[serde(default)]
    pub offset_x: f32,
    #[serde(default)]
    pub offset_y: f32,
}
