//! Turns the cells, tiles and entities of an LDtk layer into shapes with names.

use std::collections::BTreeMap;

use glam::{Vec2, uvec2, vec2};
use serde_json::Value;

use super::format::{
    LdtkDefinitions, LdtkEntity, LdtkField, LdtkLayer, LdtkLayerDefinition, LdtkTile, LdtkTileset,
};
use crate::project::import::{
    raw::{
        LayerKind, Listing, MapName, RawEntity, RawLayer, RawLevel, ShapeGroup, check_layer_size,
    },
    shape::{Shape, append},
};

impl LdtkDefinitions {
    pub fn layer(&self, layer: &LdtkLayer) -> Option<&LdtkLayerDefinition> {
        self.layers.iter().find(|definition| definition.identifier == layer.name)
    }

    pub fn has_parallax(&self, layer: &LdtkLayer) -> bool {
        self.layer(layer).is_some_and(|definition| {
            definition.parallax_factor_x != 0.0 || definition.parallax_factor_y != 0.0
        })
    }

    pub fn tileset(&self, uid: Option<i64>) -> Option<&LdtkTileset> {
        self.tilesets.iter().find(|definition| Some(definition.uid) == uid)
    }
}

impl LdtkLayer {
    pub fn offset(&self) -> Vec2 {
        vec2(self.left, self.top)
    }

    pub fn tiles(&self) -> impl Iterator<Item = &LdtkTile> {
        self.grid_tiles.iter().chain(&self.auto_layer_tiles)
    }

    /// Returns the side of one of the layer's tiles in pixels, which need not be that of a cell.
    pub fn tile_size(&self, defs: &LdtkDefinitions) -> f32 {
        let size = defs.tileset(self.tileset).and_then(|tileset| tileset.tile_grid_size);
        size.map_or(self.grid, |size| size as f32)
    }

    /// Returns the offset from a tile's `px` to the upper left corner of a square of `size` that is
    /// anchored in its cell.
    pub fn tile_offset(&self, defs: &LdtkDefinitions, size: f32) -> Vec2 {
        let pivot = defs
            .layer(self)
            .map(|definition| vec2(definition.tile_pivot_x, definition.tile_pivot_y));
        self.offset() + pivot.unwrap_or_default() * (self.grid - size)
    }

    /// Returns an entity's upper left corner in the level, and its size.
    pub fn entity_corner_and_size(&self, entity: &LdtkEntity) -> [Vec2; 2] {
        let size = vec2(entity.width, entity.height);
        [entity.px - entity.pivot * size + self.offset(), size]
    }
}

/// Adds a layer and its contents to `raw`. A layer with a greater `depth` is drawn over it.
pub(super) fn add_layer(
    layer: &LdtkLayer,
    depth: usize,
    defs: &LdtkDefinitions,
    raw: &mut RawLevel,
) -> Result<(), String> {
    let definition = defs.layer(layer);
    let raw_layer = |name: &str, kind| RawLayer {
        cell: Vec2::splat(layer.grid),
        depth,
        is_hidden: layer.visible == Some(false),
        has_parallax: defs.has_parallax(layer),
        is_automatic: kind == LayerKind::Tiles && !layer.auto_layer_tiles.is_empty(),
        ..RawLayer::new(name, kind)
    };

    let has_tiles = layer.tiles().next().is_some();
    if !layer.int_grid_csv.is_empty() {
        let index = raw.add_layer(raw_layer(&layer.name, LayerKind::IntGrid));
        add_cells(layer, index, definition, raw)?;
        // The tiles that rules draw over an IntGrid are only for looks, unless they have tags.
        let tags = tags_by_tile(defs.tileset(layer.tileset));
        if layer.tiles().any(|tile| tags.contains_key(&tile.id)) {
            let name = format!("{} tiles", layer.name);
            let index = raw.add_layer(raw_layer(&name, LayerKind::Tiles));
            let tagged = layer.tiles().filter(|tile| tags.contains_key(&tile.id));
            add_tiles(layer, tagged, index, defs, raw)?;
        }
    } else if has_tiles {
        let index = raw.add_layer(raw_layer(&layer.name, LayerKind::Tiles));
        add_tiles(layer, layer.tiles(), index, defs, raw)?;
    } else {
        let index = raw.add_layer(raw_layer(&layer.name, LayerKind::Objects));
        raw.count_shapes(layer.entity_instances.len())?;
        raw.groups
            .extend(layer.entity_instances.iter().map(|entity| entity_group(layer, index, entity)));
    }
    Ok(())
}

/// Declares the names of all the project's entities and tile tags. Each IntGrid layer declares its own values.
pub(super) fn declare_names(defs: &LdtkDefinitions, raw: &mut RawLevel) {
    let entities =
        defs.entities.iter().map(|entity| entity_names(&entity.identifier, &entity.tags));
    raw.declare(LayerKind::Objects, entities);
    let tags = defs.tilesets.iter().flat_map(|tileset| &tileset.enum_tags);
    raw.declare(LayerKind::Tiles, tags.map(|tag| tag_names(&[&tag.enum_value_id])));
}

/// Returns the names of each IntGrid value that a layer defines, and of any other value in `used`.
fn value_names(
    layer: &str,
    definition: Option<&LdtkLayerDefinition>,
    used: impl Iterator<Item = u32>,
) -> BTreeMap<u32, Vec<MapName>> {
    let groups: BTreeMap<i64, &str> = (definition.iter())
        .flat_map(|defined| &defined.int_grid_values_groups)
        .filter_map(|group| Some((group.uid, group.identifier.as_deref()?)))
        .collect();
    let names = |value: u32, name: &str, group: &str| {
        let numbered = if name.is_empty() { Listing::Always } else { Listing::Alias };
        let names = [
            MapName::identity(&format!("{layer}={value}"), numbered),
            MapName::identity(&value.to_string(), Listing::Alias),
            MapName::identity(name, Listing::Always),
            MapName::identity(group, Listing::Always),
        ];
        (value, names.into_iter().flatten().collect())
    };
    let mut by_value: BTreeMap<_, _> = used.map(|value| names(value, "", "")).collect();
    for (defined, position) in
        definition.iter().flat_map(|defined| &defined.int_grid_values).zip(1..)
    {
        let group = defined.group_uid.and_then(|uid| groups.get(&uid)).unwrap_or(&"");
        let name = defined.identifier.as_deref().unwrap_or_default();
        by_value.extend([names(defined.value.unwrap_or(position), name, group)]);
    }
    by_value
}

/// Adds a group for each value of an IntGrid layer. `index` is the layer's index in `raw`.
fn add_cells(
    layer: &LdtkLayer,
    index: usize,
    definition: Option<&LdtkLayerDefinition>,
    raw: &mut RawLevel,
) -> Result<(), String> {
    check_layer_size(layer.width, layer.height)?;
    let count = layer.int_grid_csv.len();
    let expected = (layer.width * layer.height) as usize;
    if count != expected {
        return Err(format!("there are {count} cells, and its size asks for {expected}"));
    }

    let mut cells = BTreeMap::<u32, Vec<Shape>>::new();
    for (&value, at) in layer.int_grid_csv.iter().zip(0..).filter(|(value, _)| **value != 0) {
        let min = uvec2(at % layer.width, at / layer.width).as_vec2() * layer.grid + layer.offset();
        raw.count_shapes(append(
            cells.entry(value).or_default(),
            Shape::Box(min, min + layer.grid),
        ))?;
    }
    for (value, names) in value_names(&layer.name, definition, cells.keys().copied()) {
        let outlines = cells.remove(&value).unwrap_or_default();
        raw.groups.push(ShapeGroup { layer: index, names, outlines, ..ShapeGroup::default() });
    }
    Ok(())
}

fn tags_by_tile(tileset: Option<&LdtkTileset>) -> BTreeMap<u32, Vec<&str>> {
    let mut tags = BTreeMap::<u32, Vec<&str>>::new();
    for tag in tileset.iter().flat_map(|tileset| &tileset.enum_tags) {
        for id in &tag.tile_ids {
            tags.entry(*id).or_default().push(&tag.enum_value_id);
        }
    }
    tags
}

fn tag_names(tags: &[&str]) -> Vec<MapName> {
    tags.iter().filter_map(|tag| MapName::identity(tag, Listing::Always)).collect()
}

/// Adds a group for each set of tags that `tiles` have. `index` is the layer's index in `raw`.
fn add_tiles<'a>(
    layer: &LdtkLayer,
    tiles: impl Iterator<Item = &'a LdtkTile>,
    index: usize,
    defs: &LdtkDefinitions,
    raw: &mut RawLevel,
) -> Result<(), String> {
    let tags = tags_by_tile(defs.tileset(layer.tileset));
    // A tile that is smaller than its cell stands for the whole cell.
    let size = layer.tile_size(defs).max(layer.grid);
    let offset = layer.tile_offset(defs, size);
    let mut by_tags = BTreeMap::<&[&str], Vec<Shape>>::new();
    for tile in tiles {
        let outlines = by_tags.entry(tags.get(&tile.id).map_or(&[], Vec::as_slice)).or_default();
        let min = tile.px + offset;
        raw.count_shapes(append(outlines, Shape::Box(min, min + size)))?;
    }
    for (tags, outlines) in by_tags {
        let names = tag_names(tags);
        raw.groups.push(ShapeGroup { layer: index, names, outlines, ..ShapeGroup::default() });
    }
    Ok(())
}

fn entity_names(identifier: &str, tags: &[String]) -> Vec<MapName> {
    let texts = [identifier].into_iter().chain(tags.iter().map(String::as_str));
    texts.filter_map(|text| MapName::identity(text, Listing::Always)).collect()
}

/// Makes the group for one entity. Its fields become references, points or property names, by their types.
fn entity_group(layer: &LdtkLayer, index: usize, entity: &LdtkEntity) -> ShapeGroup {
    let mut names = entity_names(&entity.name, &entity.tags);
    let mut raw_entity = RawEntity {
        id: entity.iid.clone(),
        label: Some(entity.name.clone()),
        has_class: true,
        ..RawEntity::default()
    };
    for LdtkField { name, value } in &entity.field_instances {
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            if let Some(id) = item["entityIid"].as_str() {
                raw_entity.references.push((name.clone(), id.to_owned()));
            } else if let Some((x, y)) = item["cx"].as_f64().zip(item["cy"].as_f64()) {
                let middle = (vec2(x as f32, y as f32) + 0.5) * layer.grid + layer.offset();
                raw_entity.points.push((name.clone(), middle));
            } else if let Value::Bool(flag) = item {
                names.extend(MapName::of_property(name, &flag.to_string(), false));
            } else if let Value::String(word) = item {
                names.extend(MapName::of_property(name, word, false));
            }
        }
    }
    let [min, size] = layer.entity_corner_and_size(entity);
    let outlines = vec![Shape::Box(min, min + size)];
    ShapeGroup { layer: index, names, outlines, colliders: Vec::new(), entity: Some(raw_entity) }
}
