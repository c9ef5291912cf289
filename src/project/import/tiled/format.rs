//! Tiled's files, as far as Lurcher reads them. Lengths are in pixels, with y down.
//!
//! The fields are those of Tiled's JSON, and `xml` fills in the same ones. Each `expecting` is what an error message
//! calls the type, which has no use for the prefix.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

/// A `.tmx` or `.tmj` file. Its `width` and `height` are in cells.
#[derive(Default, Deserialize)]
#[serde(expecting = "struct Map")]
pub(super) struct TiledMap {
    #[serde(default)]
    pub orientation: String,
    pub width: u32,
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    #[serde(default)]
    pub infinite: bool,
    #[serde(default)]
    pub tilesets: Vec<TiledTileset>,
    pub layers: Vec<TiledLayer>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase", expecting = "enum LayerType")]
pub(super) enum TiledLayerType {
    TileLayer,
    #[default]
    ObjectGroup,
    ImageLayer,
    Group,
}

/// A layer of any type. Each type uses only some of the fields.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "struct Layer")]
pub(super) struct TiledLayer {
    #[serde(rename = "type")]
    pub kind: TiledLayerType,
    pub name: String,
    pub class: String,
    pub properties: TiledProperties,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub tintcolor: String,
    pub offsetx: f32,
    pub offsety: f32,
    pub parallaxx: Option<f32>,
    pub parallaxy: Option<f32>,
    // These are for a tile layer.
    pub width: u32,
    pub height: u32,
    pub data: Option<TiledCells>,
    pub chunks: Option<Vec<TiledChunk>>,
    pub compression: String,
    // These are for an object layer.
    pub objects: Vec<TiledObject>,
    pub draworder: String,
    // These are for an image layer.
    pub image: String,
    pub transparentcolor: String,
    // This is for a group layer.
    pub layers: Vec<TiledLayer>,
}

/// A part of a layer of an infinite map. Its position and size are in cells.
#[derive(Deserialize)]
#[serde(expecting = "struct Chunk")]
pub(super) struct TiledChunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: TiledCells,
}

/// The global tile ids (gids) of cells, row by row. A gid tells the tileset, the tile and its flips.
pub(super) enum TiledCells {
    Ids(Vec<u32>),
    Base64(String),
}

/// This is not derived, since an untagged enum would first copy each id into 32 bytes, and lose an error's position.
impl<'de> Deserialize<'de> for TiledCells {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct CellsVisitor;
        impl<'de> de::Visitor<'de> for CellsVisitor {
            type Value = TiledCells;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a list of tile ids, or base64")
            }

            fn visit_str<E>(self, text: &str) -> Result<TiledCells, E> {
                Ok(TiledCells::Base64(text.to_owned()))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, ids: A) -> Result<TiledCells, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(ids)).map(TiledCells::Ids)
            }
        }
        deserializer.deserialize_any(CellsVisitor)
    }
}

/// An object as it is written. Whatever it leaves out comes from its template.
#[derive(Clone, Default, Deserialize)]
#[serde(default, expecting = "struct Object")]
pub(super) struct TiledObject {
    pub id: u32,
    pub name: Option<String>,
    /// The object's class, which only Tiled 1.9 writes as `class`.
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub properties: TiledProperties,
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
    pub polygon: Option<Vec<TiledPoint>>,
    pub polyline: Option<Vec<TiledPoint>>,
    pub text: Option<de::IgnoredAny>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, expecting = "struct Point")]
pub(super) struct TiledPoint {
    pub x: f32,
    pub y: f32,
}

impl From<TiledPoint> for Vec2 {
    fn from(TiledPoint { x, y }: TiledPoint) -> Self {
        Self::new(x, y)
    }
}

/// A `.tx` or `.tj` file: an object that others inherit from, and the tileset of its tile.
#[derive(Deserialize)]
#[serde(expecting = "struct Template")]
pub(super) struct TiledTemplate {
    pub tileset: Option<TiledTileset>,
    pub object: TiledObject,
}

/// A tileset as it is written. In a map or a template it has a `firstgid`, and perhaps only a `source` besides.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "struct Tileset")]
pub(super) struct TiledTileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub image: String,
    pub transparentcolor: String,
    pub tileoffset: TiledPoint,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    pub tiles: TiledTiles,
    /// The properties of tiles by their ids, as they were written before Tiled 1.2.
    pub tileproperties: BTreeMap<String, TiledProperties>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`tiles` is not a list of tiles as Tiled writes it")]
pub(super) enum TiledTiles {
    List(Vec<TiledTile>),
    /// The form that was written before Tiled 1.2.
    ById(BTreeMap<String, TiledTile>),
}

impl Default for TiledTiles {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

/// What a tileset says about one of its tiles.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "struct Tile")]
pub(super) struct TiledTile {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub properties: TiledProperties,
    /// The tile's collision shapes.
    pub objectgroup: Option<TiledLayer>,
    pub image: String,
    pub imagewidth: Option<u32>,
    pub imageheight: Option<u32>,
    // These four are the part of its image that the tile shows.
    pub x: u32,
    pub y: u32,
    pub width: Option<u32>,
    pub height: Option<u32>,
}

/// Returns the class of an object or a tile: `kind`, unless that is empty, and otherwise `class`.
pub(super) fn class_of<'a>(kind: &'a str, class: &'a str) -> &'a str {
    if kind.is_empty() { class } else { kind }
}

#[derive(Clone, Default, Deserialize)]
#[serde(from = "WrittenProperties")]
pub(super) struct TiledProperties(pub Vec<TiledProperty>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "`properties` is not a list of properties as Tiled writes it")]
enum WrittenProperties {
    List(Vec<TiledProperty>),
    /// The form that was written before Tiled 1.2.
    ByName(BTreeMap<String, Value>),
    Null(()),
}

impl From<WrittenProperties> for TiledProperties {
    fn from(written: WrittenProperties) -> Self {
        let untyped = |(name, value)| TiledProperty { name, value, ..TiledProperty::default() };
        Self(match written {
            WrittenProperties::List(list) => list,
            WrittenProperties::ByName(values) => values.into_iter().map(untyped).collect(),
            WrittenProperties::Null(()) => Vec::new(),
        })
    }
}

/// A custom property, a member of a class, or an item of a list.
#[derive(Clone, Default, Deserialize)]
#[serde(default, expecting = "struct Property")]
pub(super) struct TiledProperty {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// The name of a class or an enum of the project.
    #[serde(alias = "propertyType")]
    pub propertytype: String,
    /// For a class, the members that are not at their defaults. For a list, its items.
    pub value: Value,
}

/// A `.tiled-project` file.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "struct Project")]
pub(super) struct TiledProject {
    pub property_types: Vec<TiledPropertyType>,
}

/// A class or an enum.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "struct PropertyType")]
pub(super) struct TiledPropertyType {
    pub name: String,
    pub members: Vec<TiledProperty>,
    /// What may have this class, such as `tile`. Tiled 1.8 does not say.
    pub use_as: Option<Vec<String>>,
    pub values: Vec<String>,
    pub values_as_flags: bool,
}

/// A `.world` file, which places several maps side by side.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "struct World")]
pub(super) struct TiledWorld {
    pub maps: Vec<TiledWorldMap>,
    pub patterns: Vec<TiledWorldPattern>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "struct WorldMap")]
pub(super) struct TiledWorldMap {
    pub file_name: String,
    #[serde(default)]
    pub x: f32,
    #[serde(default)]
    pub y: f32,
}

/// Places every map whose file name matches `regexp`, by the two numbers that it captures.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "struct WorldPattern")]
pub(super) struct TiledWorldPattern {
    pub regexp: String,
    pub multiplier_x: Option<f32>,
    pub multiplier_y: Option<f32>,
    #[serde(default)]
    pub offset_x: f32,
    #[serde(default)]
    pub offset_y: f32,
}
