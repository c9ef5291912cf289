//! Walks the layers of one map, and puts each shape where Tiled draws it.

use std::collections::{BTreeMap, btree_map::Entry};

use glam::{Affine2, Vec2, vec2};

use super::{
    cells::CellUnpacker,
    format::{TiledLayer, TiledLayerType, TiledObject},
    loader::{TiledLoader, color, image_file},
    tileset::{TileRef, Tilesets, flips_of},
};
use crate::project::{
    Location,
    import::{
        art::{Region, Sprite},
        raw::{
            LayerKind, Listing, MapName, RawEntity, RawLayer, RawLevel, ShapeGroup, TileCollider,
            weight_of_names,
        },
        shape::{Shape, append},
    },
};

/// How a layer is drawn, with all that it inherits from the group layers around it.
#[derive(Clone, Copy)]
pub(super) struct LayerStyle {
    /// The index of the group layer that the layer is in.
    parent: Option<usize>,
    offset: Vec2,
    parallax: Vec2,
    is_hidden: bool,
    /// Red, green, blue and alpha, from 0 to 1.
    tint: [f32; 4],
}

impl LayerStyle {
    /// Returns the style for the top layers of a map whose upper left corner is at `offset`.
    pub fn at(offset: Vec2) -> Self {
        Self { parent: None, offset, parallax: Vec2::ONE, is_hidden: false, tint: [1.0; 4] }
    }

    /// Returns the style of `layer`, given that this is the style around it.
    fn combined_with(self, layer: &TiledLayer) -> Self {
        let layer_tint = color(&layer.tintcolor).unwrap_or([255; 4]);
        let mut tint: [f32; 4] = std::array::from_fn(|channel| {
            self.tint[channel] * f32::from(layer_tint[channel]) / 255.0
        });
        tint[3] *= layer.opacity.unwrap_or(1.0);
        Self {
            parent: self.parent,
            offset: self.offset + vec2(layer.offsetx, layer.offsety),
            parallax: self.parallax
                * vec2(layer.parallaxx.unwrap_or(1.0), layer.parallaxy.unwrap_or(1.0)),
            is_hidden: self.is_hidden || layer.visible == Some(false),
            tint,
        }
    }

    /// Returns the tint of the layer's art, or `None` if the layer is hidden or has parallax.
    fn visible_tint(&self) -> Option<[u8; 4]> {
        let is_shown = !self.is_hidden && self.parallax == Vec2::ONE;
        is_shown.then(|| self.tint.map(|part| (part * 255.0).round() as u8))
    }
}

/// Adds the layers of one map to a [`RawLevel`].
pub(super) struct TiledMapReader<'a, 'b, 'c> {
    pub loader: &'a mut TiledLoader<'b, 'c>,
    pub unpacker: &'a mut CellUnpacker,
    pub raw: &'a mut RawLevel,
    pub tilesets: Tilesets,
    pub folder: Location,
    /// The width and the height of a cell, in pixels.
    pub cell: Vec2,
    /// The map's index in its world, which keeps the ids of its objects apart from those of other maps.
    pub map_index: usize,
}

impl TiledMapReader<'_, '_, '_> {
    pub fn add_layers(
        &mut self,
        layers: &[TiledLayer],
        parent_style: LayerStyle,
    ) -> Result<(), String> {
        for layer in layers {
            let style = parent_style.combined_with(layer);
            let added = match layer.kind {
                TiledLayerType::Group => {
                    let parent = Some(self.add_raw_layer(layer, LayerKind::Group, style)?);
                    self.add_layers(&layer.layers, LayerStyle { parent, ..style })?;
                    Ok(())
                }
                TiledLayerType::TileLayer => self.add_tiles(layer, style),
                TiledLayerType::ObjectGroup => self.add_objects(layer, style),
                TiledLayerType::ImageLayer => {
                    self.draw_image(layer, style);
                    Ok(())
                }
            };
            added.map_err(|reason| format!("in the layer `{}`, {reason}", layer.name))?;
        }
        Ok(())
    }

    /// Adds the layer without its contents, and returns its index.
    fn add_raw_layer(
        &mut self,
        layer: &TiledLayer,
        kind: LayerKind,
        style: LayerStyle,
    ) -> Result<usize, String> {
        let types = &self.loader.types;
        let properties =
            types.defaults(&layer.class, "layer")?.overridden_by(&types.values(&layer.properties)?);
        let mut raw_layer = RawLayer {
            parent: style.parent,
            cell: self.cell,
            depth: self.raw.layers.len(),
            is_hidden: style.is_hidden,
            has_parallax: style.parallax != Vec2::ONE,
            ..RawLayer::new(&layer.name, kind)
        };
        raw_layer.names.extend(MapName::identity(&layer.class, Listing::Always));
        raw_layer.names.extend(properties.names(true));
        self.loader.count_names(weight_of_names(&raw_layer.names))?;
        Ok(self.raw.add_layer(raw_layer))
    }

    fn add_tiles(&mut self, layer: &TiledLayer, style: LayerStyle) -> Result<(), String> {
        let index = self.add_raw_layer(layer, LayerKind::Tiles, style)?;
        // There is a group for each gid, but all the tiles that their tilesets say nothing about share one.
        let mut groups = BTreeMap::<Option<u32>, ShapeGroup>::new();
        for block in self.unpacker.blocks(layer)? {
            for (coordinates, gid) in block.filled() {
                let Some(tile) = self.tilesets.tile(gid)? else { continue };
                let group = match groups.entry(tile.data().map(|_| tile.gid)) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        let names = tile.data().map(|data| data.names.clone()).unwrap_or_default();
                        new.insert(self.empty_group(index, names, Some(&tile))?)
                    }
                };

                let corner = style.offset + coordinates.as_vec2() * self.cell;
                let placement =
                    Affine2::from_translation(corner) * tile.in_cell(self.cell, flips_of(gid));
                let outline = if tile.overhangs(self.cell) {
                    Shape::Box(corner, corner + self.cell)
                } else {
                    Shape::Box(Vec2::ZERO, tile.size()).transformed(placement)
                };
                let outline_weight = append(&mut group.outlines, outline);
                let collider_weight = add_colliders(group, &tile, placement);
                self.raw.count_shapes(outline_weight.max(collider_weight))?;
                self.draw_tile(&tile, placement, style);
            }
        }
        self.raw.groups.extend(groups.into_values());
        Ok(())
    }

    /// Makes a group with no shapes yet, and with an empty collider for each of the tile's.
    fn empty_group(
        &mut self,
        layer: usize,
        names: Vec<MapName>,
        tile: Option<&TileRef>,
    ) -> Result<ShapeGroup, String> {
        let colliders: Vec<_> = (tile.iter().flat_map(|tile| tile.colliders()))
            .map(|(names, _)| TileCollider { names: names.clone(), shapes: Vec::new() })
            .collect();
        let of_colliders: usize =
            colliders.iter().map(|collider| weight_of_names(&collider.names)).sum();
        self.loader.count_names(weight_of_names(&names) + of_colliders)?;
        Ok(ShapeGroup { layer, names, colliders, ..ShapeGroup::default() })
    }

    fn add_objects(&mut self, layer: &TiledLayer, style: LayerStyle) -> Result<(), String> {
        let index = self.add_raw_layer(layer, LayerKind::Objects, style)?;
        let mut sprites = Vec::new();
        for object in &layer.objects {
            let sprite = self
                .add_object(object, index, style.offset)
                .map_err(|reason| format!("for the object {}, {reason}", object.id))?;
            if let Some((tile, placement)) = sprite {
                sprites.push((object.y, tile, placement));
            }
        }

        if layer.draworder != "index" {
            sprites.sort_by(|(a_y, ..), (b_y, ..)| a_y.total_cmp(b_y));
        }
        for (_, tile, placement) in &sprites {
            self.draw_tile(tile, *placement, style);
        }
        Ok(())
    }

    /// Adds an object as a group. If it shows a tile, this returns that tile with its placement.
    fn add_object(
        &mut self,
        written: &TiledObject,
        layer: usize,
        offset: Vec2,
    ) -> Result<Option<(TileRef, Affine2)>, String> {
        let resolved = self.loader.object(written, Some(&self.tilesets), &self.folder)?;
        let object = &resolved.object;
        let Some(mut outline) = object.outline() else { return Ok(None) };
        let mut group = self.empty_group(layer, resolved.names(), resolved.tile.as_ref())?;
        let mut placement = Affine2::from_translation(offset) * object.placement();
        let mut weight = outline.weight();
        if let Some(tile) = &resolved.tile {
            placement *= tile.as_object(object.size(), flips_of(object.gid.unwrap_or(0)));
            outline = Shape::Box(Vec2::ZERO, tile.size());
            weight = weight.max(add_colliders(&mut group, tile, placement));
        }
        self.raw.count_shapes(weight)?;
        group.outlines.push(outline.transformed(placement));

        let id_in_world = |id: &str| format!("{}/{id}", self.map_index);
        let references = resolved.properties.references();
        group.entity = Some(RawEntity {
            id: id_in_world(&object.id.to_string()),
            label: resolved.label().map(str::to_owned),
            has_class: resolved.states_a_class(),
            is_sprite: resolved.tile.is_some(),
            references: references.map(|(key, id)| (key.to_owned(), id_in_world(id))).collect(),
            points: Vec::new(),
            turned_to: placement.matrix2.x_axis.try_normalize().filter(|axis| *axis != Vec2::X),
            line_name: resolved.line_name().map(str::to_owned),
        });
        self.raw.groups.push(group);

        if object.visible == Some(false) {
            return Ok(None);
        }
        Ok(resolved.tile.map(|tile| (tile, placement)))
    }

    fn draw_tile(&mut self, tile: &TileRef, placement: Affine2, style: LayerStyle) {
        if let Some(art) = &mut self.raw.art
            && let Some(tint) = style.visible_tint()
            && let Some((file, region)) = tile.image()
        {
            let image = art.image_index(file);
            art.add(Sprite { image, region, placement, tint });
        }
    }

    fn draw_image(&mut self, layer: &TiledLayer, style: LayerStyle) {
        if let Some(art) = &mut self.raw.art
            && let Some(tint) = style.visible_tint()
            && let Some(file) = image_file(&self.folder, &layer.image, &layer.transparentcolor)
        {
            let image = art.image_index(&file);
            let placement = Affine2::from_translation(style.offset);
            art.add(Sprite { image, region: Region::Whole, placement, tint });
        }
    }
}

/// Adds one tile's collision shapes to its group, and returns the weight that this adds.
fn add_colliders(group: &mut ShapeGroup, tile: &TileRef, placement: Affine2) -> usize {
    let mut weight = 0;
    for (collider, (_, shape)) in group.colliders.iter_mut().zip(tile.colliders()) {
        weight += append(&mut collider.shapes, shape.transformed(placement));
    }
    weight
}
