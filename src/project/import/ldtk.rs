//! Reads one level of an LDtk project, from version 0.9 on.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use serde::Deserialize;
use serde_json::Value;

use super::{
    Reader, Refusal, refusal,
    sheet::{Heap, Shape, Sheet, Thing, check_size},
};
use crate::{model::one_of, project::Location};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    json_version: String,
    default_grid_size: f32,
    defs: Definitions,
    levels: Vec<Level>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Deserialize)]
struct World {
    #[serde(default)]
    identifier: String,
    levels: Vec<Level>,
}

#[derive(Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
    #[serde(default)]
    tilesets: Vec<Tileset>,
    #[serde(default)]
    entities: Vec<EntityDefinition>,
}

#[derive(Deserialize)]
struct EntityDefinition {
    identifier: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LayerDefinition {
    identifier: String,
    int_grid_values: Vec<Named>,
    int_grid_values_groups: Vec<Named>,
}

/// An IntGrid value, or a group of them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Named {
    value: u32,
    uid: i64,
    group_uid: Option<i64>,
    identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Tileset {
    uid: i64,
    enum_tags: Vec<Tag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tag {
    enum_value_id: String,
    tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Level {
    identifier: String,
    px_hei: f32,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__cWid")]
    width: u32,
    #[serde(rename = "__cHei")]
    height: u32,
    #[serde(rename = "__gridSize")]
    grid: f32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    left: f32,
    #[serde(rename = "__pxTotalOffsetY", default)]
    top: f32,
    #[serde(rename = "__tilesetDefUid")]
    tileset: Option<i64>,
    #[serde(default)]
    int_grid_csv: Vec<u32>,
    #[serde(default)]
    grid_tiles: Vec<Tile>,
    #[serde(default)]
    auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
struct Tile {
    px: Vec2,
    t: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entity {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__pivot")]
    pivot: Vec2,
    #[serde(rename = "__tags", default)]
    tags: Vec<String>,
    #[serde(default)]
    iid: String,
    px: Vec2,
    width: f32,
    height: f32,
    #[serde(default)]
    field_instances: Vec<Field>,
}

#[derive(Deserialize)]
struct Field {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__value", default)]
    value: Value,
}

fn parse<T: serde::de::DeserializeOwned>(file: &Location, text: &str) -> Result<T, Refusal> {
    serde_json::from_str(text)
        .map_err(|error| refusal(format!("{} is not as LDtk writes it: {error}", file.label())))
}

pub(super) fn read(
    file: &Location,
    text: &str,
    wanted: Option<&str>,
    reader: &Reader,
) -> Result<Sheet, Refusal> {
    let Project { json_version, default_grid_size, defs, mut levels, worlds } = parse(file, text)?;
    if json_version.split('.').map(|part| part.parse().unwrap_or(0_u32)).lt([0, 9]) {
        return Err(refusal(format!(
            "{} is from LDtk {json_version}: save it with 0.9 or later",
            file.label()
        )));
    }
    for world in worlds {
        for mut level in world.levels {
            if levels.iter().any(|other| other.identifier == level.identifier) {
                level.identifier = format!("{}/{}", world.identifier, level.identifier);
            }
            levels.push(level);
        }
    }
    let mut others: Vec<_> = levels.iter().map(|level| level.identifier.clone()).collect();
    let Some(position) = others.iter().position(|name| wanted.is_none_or(|wanted| wanted == name))
    else {
        let message = format!("{} has no level `{}`", file.label(), wanted.unwrap_or("at all"));
        return Err(("level", (message, one_of(wanted.unwrap_or_default(), &others))));
    };
    let (mut level, name) = (levels.swap_remove(position), others.remove(position));
    if let Some(path) = level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none())
    {
        let own = file.parent().join(path);
        let text = reader.read(&own).map_err(|why| {
            ("level", (why, one_of("", &others).map(|others| format!("or {others}"))))
        })?;
        level = parse(&own, &text)?;
    }
    let mut sheet = Sheet {
        level: Some(name),
        others,
        tile: default_grid_size,
        height: level.px_hei,
        heaps: Vec::new(),
        declared: defs.names(),
        weight: 0,
    };
    for layer in level.layer_instances.iter().flatten() {
        layer.add_cells(&defs, &mut sheet.heaps).map_err(refusal)?;
        layer.add_tiles(&defs, &mut sheet.heaps);
        sheet.heaps.extend(layer.entity_instances.iter().map(|entity| layer.entity(entity)));
    }
    Ok(sheet)
}

impl Definitions {
    fn names(&self) -> Vec<String> {
        let values = |layer: &LayerDefinition| {
            layer
                .int_grid_values
                .iter()
                .flat_map(|value| layer.names_of(value.value))
                .collect::<Vec<_>>()
        };
        let tags = self
            .tilesets
            .iter()
            .flat_map(|tileset| &tileset.enum_tags)
            .map(|tag| tag.enum_value_id.clone());
        let plain = self
            .layers
            .iter()
            .map(|layer| &layer.identifier)
            .chain(self.entities.iter().map(|entity| &entity.identifier));
        plain.cloned().chain(self.layers.iter().flat_map(values)).chain(tags).collect()
    }
}

impl LayerDefinition {
    fn names_of(&self, value: u32) -> Vec<String> {
        let own = self.int_grid_values.iter().find(|own| own.value == value);
        let group = own.and_then(|own| {
            self.int_grid_values_groups.iter().find(|group| Some(group.uid) == own.group_uid)
        });
        let named = own.into_iter().chain(group).filter_map(|own| own.identifier.clone());
        named.chain([format!("{}={value}", self.identifier), value.to_string()]).collect()
    }
}

impl Layer {
    fn heap(&self, names: Vec<String>) -> Heap {
        Heap { layer: vec![self.name.clone()], names, ..Heap::default() }
    }

    fn cell(&self, px: Vec2) -> Shape {
        let min = px + vec2(self.left, self.top);
        Shape::Box(min, min + self.grid)
    }

    fn add_cells(&self, defs: &Definitions, all: &mut Vec<Heap>) -> Result<(), String> {
        check_size(&self.name, self.width.into(), self.height.into())?;
        let (count, wanted) = (self.int_grid_csv.len(), (self.width * self.height) as usize);
        if count > 0 && count != wanted {
            return Err(format!(
                "the layer `{}` has {count} cells, and its size asks for {wanted}",
                self.name
            ));
        }
        let (definition, mut heaps) =
            (defs.layers.iter().find(|own| own.identifier == self.name), BTreeMap::new());
        for (&value, index) in self.int_grid_csv.iter().zip(0..).filter(|(value, _)| **value != 0) {
            let heap = heaps.entry(value).or_insert_with(|| {
                self.heap(definition.map(|own| own.names_of(value)).unwrap_or_default())
            });
            heap.add(
                self.cell(
                    glam::uvec2(index % self.width, index / self.width).as_vec2() * self.grid,
                ),
            );
        }
        all.extend(heaps.into_values());
        Ok(())
    }

    /// The tiles that rules draw over an IntGrid are its looks. They go by their tags alone.
    fn add_tiles(&self, defs: &Definitions, all: &mut Vec<Heap>) {
        let tags = defs
            .tilesets
            .iter()
            .filter(|own| Some(own.uid) == self.tileset)
            .flat_map(|own| &own.enum_tags);
        let mut names = BTreeMap::<u32, Vec<String>>::new();
        tags.for_each(|tag| {
            tag.tile_ids
                .iter()
                .for_each(|id| names.entry(*id).or_default().push(tag.enum_value_id.clone()))
        });
        let (mut heaps, is_looks) = (BTreeMap::new(), !self.int_grid_csv.is_empty());
        for tile in self
            .grid_tiles
            .iter()
            .chain(&self.auto_layer_tiles)
            .filter(|tile| !is_looks || names.contains_key(&tile.t))
        {
            let layer =
                vec![if is_looks { format!("{} tiles", self.name) } else { self.name.clone() }];
            let heap = heaps.entry(names.get(&tile.t)).or_insert_with_key(|names| Heap {
                layer,
                names: names.cloned().unwrap_or_default(),
                is_decor: !self.auto_layer_tiles.is_empty(),
                ..Heap::default()
            });
            heap.add(self.cell(tile.px));
        }
        all.extend(heaps.into_values());
    }

    fn entity(&self, entity: &Entity) -> Heap {
        let (size, offset) = (vec2(entity.width, entity.height), vec2(self.left, self.top));
        let (min, mut thing) = (
            entity.px - entity.pivot * size + offset,
            Thing { id: entity.iid.clone(), ..Thing::default() },
        );
        for Field { name, value } in &entity.field_instances {
            for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                thing.links.extend(value["entityIid"].as_str().map(str::to_owned));
                let cell = value["cx"].as_f64().zip(value["cy"].as_f64());
                thing.points.extend(cell.map(|(x, y)| {
                    (name.clone(), (vec2(x as f32, y as f32) + 0.5) * self.grid + offset)
                }));
            }
        }
        let names = [&entity.name].into_iter().chain(&entity.tags).cloned().collect();
        Heap { shapes: vec![Shape::Box(min, min + size)], thing: Some(thing), ..self.heap(names) }
    }
}
