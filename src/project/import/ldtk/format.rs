//! The fields of LDtk's JSON that Lurcher reads.

use glam::{UVec2, Vec2};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Project {
    pub json_version: String,
    pub default_grid_size: f32,
    pub defs: Definitions,
    pub levels: Vec<Level>,
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Deserialize)]
pub(super) struct World {
    #[serde(default)]
    pub identifier: String,
    pub levels: Vec<Level>,
}

#[derive(Deserialize)]
pub(super) struct Definitions {
    pub layers: Vec<LayerDefinition>,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    #[serde(default)]
    pub entities: Vec<EntityDefinition>,
}

#[derive(Deserialize)]
pub(super) struct EntityDefinition {
    pub identifier: String,
    #[serde(default)]
    pub tags: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub identifier: String,
    pub int_grid_values: Vec<IntGridValue>,
    pub int_grid_values_groups: Vec<IntGridValue>,
    pub parallax_factor_x: f32,
    pub parallax_factor_y: f32,
    /// Where in its cell a tile of another size is anchored, from 0 to 1.
    pub tile_pivot_x: f32,
    pub tile_pivot_y: f32,
}

/// Or a group of them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct IntGridValue {
    /// Where an old file lacks this, values go by their position, from 1.
    pub value: Option<u32>,
    pub uid: i64,
    pub group_uid: Option<i64>,
    pub identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Tileset {
    pub uid: i64,
    pub rel_path: Option<String>,
    pub tile_grid_size: Option<u32>,
    pub enum_tags: Vec<EnumTag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Level {
    pub identifier: String,
    /// From LDtk 1.0 on.
    pub iid: Option<String>,
    pub px_wid: Option<f32>,
    pub px_hei: f32,
    pub bg_rel_path: Option<String>,
    #[serde(rename = "__bgPos")]
    pub background: Option<Background>,
    pub external_rel_path: Option<String>,
    pub layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Background {
    pub top_left_px: Vec2,
    pub scale: Vec2,
    /// Left, top, width and height.
    pub crop_rect: [f32; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer {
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
    pub grid_tiles: Vec<Tile>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub(super) struct Tile {
    /// In the layer.
    pub px: Vec2,
    /// In the tileset's image.
    #[serde(default)]
    pub src: Vec2,
    #[serde(rename = "t")]
    pub id: u32,
    /// Bit 0 is horizontal, and bit 1 vertical.
    #[serde(rename = "f", default)]
    pub flips: u8,
    #[serde(rename = "a")]
    pub opacity: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__pivot")]
    pub pivot: Vec2,
    #[serde(rename = "__tags", default)]
    pub tags: Vec<String>,
    #[serde(rename = "__tile")]
    pub tile: Option<EntityTile>,
    #[serde(default)]
    pub iid: String,
    pub px: Vec2,
    pub width: f32,
    pub height: f32,
    #[serde(default)]
    pub field_instances: Vec<Field>,
}

/// Before LDtk 1.0 it has other fields, and so no size here.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntityTile {
    pub tileset_uid: Option<i64>,
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

impl EntityTile {
    pub fn corner_and_size(&self) -> [UVec2; 2] {
        [Vec2::new(self.x, self.y).as_uvec2(), Vec2::new(self.w, self.h).as_uvec2()]
    }
}

#[derive(Deserialize)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__value", default)]
    pub value: Value,
}
