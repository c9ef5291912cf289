//! The fields of LDtk's JSON that Lurcher reads. Lengths are in pixels, with y down.
//!
//! Each `expecting` is what an error message calls the type, which has no use for the prefix.

use glam::{UVec2, Vec2};
use serde::Deserialize;
use serde_json::Value;

/// A whole `.ldtk` file.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "struct Project")]
pub(super) struct LdtkProject {
    pub json_version: String,
    pub default_grid_size: f32,
    pub defs: LdtkDefinitions,
    pub levels: Vec<LdtkLevel>,
    /// A project with several worlds has its levels here, and none in `levels`.
    #[serde(default)]
    pub worlds: Vec<LdtkWorld>,
}

#[derive(Deserialize)]
#[serde(expecting = "struct World")]
pub(super) struct LdtkWorld {
    #[serde(default)]
    pub identifier: String,
    pub levels: Vec<LdtkLevel>,
}

/// What all the levels of a project share.
#[derive(Deserialize)]
#[serde(expecting = "struct Definitions")]
pub(super) struct LdtkDefinitions {
    pub layers: Vec<LdtkLayerDefinition>,
    #[serde(default)]
    pub tilesets: Vec<LdtkTileset>,
    #[serde(default)]
    pub entities: Vec<LdtkEntityDefinition>,
}

#[derive(Deserialize)]
#[serde(expecting = "struct EntityDefinition")]
pub(super) struct LdtkEntityDefinition {
    pub identifier: String,
    #[serde(default)]
    pub tags: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "struct LayerDefinition")]
pub(super) struct LdtkLayerDefinition {
    pub identifier: String,
    pub int_grid_values: Vec<LdtkIntGridValue>,
    pub int_grid_values_groups: Vec<LdtkIntGridValue>,
    pub parallax_factor_x: f32,
    pub parallax_factor_y: f32,
    /// Where in its cell a tile of another size is anchored, from 0 to 1.
    pub tile_pivot_x: f32,
    pub tile_pivot_y: f32,
}

/// A value of an IntGrid layer, or a group of values.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "struct IntGridValue")]
pub(super) struct LdtkIntGridValue {
    /// Where an old file lacks this, values are numbered by their position, from 1.
    pub value: Option<u32>,
    pub uid: i64,
    pub group_uid: Option<i64>,
    pub identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "struct Tileset")]
pub(super) struct LdtkTileset {
    pub uid: i64,
    pub rel_path: Option<String>,
    pub tile_grid_size: Option<u32>,
    pub enum_tags: Vec<LdtkEnumTag>,
}

/// A value of an enum, and the tiles that the designer has tagged with it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "struct EnumTag")]
pub(super) struct LdtkEnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "struct Level")]
pub(super) struct LdtkLevel {
    pub identifier: String,
    /// The level's id, which files have from LDtk 1.0 on.
    pub iid: Option<String>,
    pub px_wid: Option<f32>,
    pub px_hei: f32,
    pub bg_rel_path: Option<String>,
    #[serde(rename = "__bgPos")]
    pub background: Option<LdtkBackground>,
    /// The `.ldtkl` file that has the layers, in a project that saves each level separately.
    pub external_rel_path: Option<String>,
    pub layer_instances: Option<Vec<LdtkLayer>>,
}

/// Where a level's background image is drawn.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "struct Background")]
pub(super) struct LdtkBackground {
    pub top_left_px: Vec2,
    pub scale: Vec2,
    /// The left, top, width and height of the part of the image that is shown.
    pub crop_rect: [f32; 4],
}

/// One layer of one level. Its `width` and `height` are in cells.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "struct Layer")]
pub(super) struct LdtkLayer {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__cWid")]
    pub width: u32,
    #[serde(rename = "__cHei")]
    pub height: u32,
    #[serde(rename = "__gridSize")]
    pub grid: f32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub left: f32,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub top: f32,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    #[serde(rename = "__opacity")]
    pub opacity: Option<f32>,
    pub visible: Option<bool>,
    #[serde(default)]
    pub int_grid_csv: Vec<u32>,
    #[serde(default)]
    pub grid_tiles: Vec<LdtkTile>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<LdtkTile>,
    #[serde(default)]
    pub entity_instances: Vec<LdtkEntity>,
}

#[derive(Deserialize)]
#[serde(expecting = "struct Tile")]
pub(super) struct LdtkTile {
    /// The tile's position in the layer.
    pub px: Vec2,
    /// The tile's position in the tileset's image.
    #[serde(default)]
    pub src: Vec2,
    #[serde(rename = "t")]
    pub id: u32,
    /// Bit 0 is a horizontal flip, and bit 1 a vertical one.
    #[serde(rename = "f", default)]
    pub flips: u8,
    #[serde(rename = "a")]
    pub opacity: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "struct Entity")]
pub(super) struct LdtkEntity {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__pivot")]
    pub pivot: Vec2,
    #[serde(rename = "__tags", default)]
    pub tags: Vec<String>,
    #[serde(rename = "__tile")]
    pub tile: Option<LdtkEntityTile>,
    #[serde(default)]
    pub iid: String,
    pub px: Vec2,
    pub width: f32,
    pub height: f32,
    #[serde(default)]
    pub field_instances: Vec<LdtkField>,
}

/// The part of a tileset that shows an entity. Before LDtk 1.0 it has other fields, so its size here is zero.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "struct EntityTile")]
pub(super) struct LdtkEntityTile {
    pub tileset_uid: Option<i64>,
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

impl LdtkEntityTile {
    pub fn corner_and_size(&self) -> [UVec2; 2] {
        [Vec2::new(self.x, self.y).as_uvec2(), Vec2::new(self.w, self.h).as_uvec2()]
    }
}

/// A custom field of an entity.
#[derive(Deserialize)]
#[serde(expecting = "struct Field")]
pub(super) struct LdtkField {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__value", default)]
    pub value: Value,
}
