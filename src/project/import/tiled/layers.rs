//! Walks the layers of one map, and puts each shape where Tiled draws it.

use std::collections::{BTreeMap, btree_map::Entry};

use glam::{Affine2, Vec2, vec2};

use super::{
    cells::Unpacker,
    format::{Layer, LayerType, Object},
    loader::{Loader, color, image_file},
    tileset::{Tile, Tilesets, flips_of},
};
use crate::project::{
    Location,
    import::{
        art::{Region, Sprite},
        raw::{
            LayerKind, Listing, Name, RawEntity, RawLayer, RawLevel, ShapeGroup, TileCollider,
            weight_of,
        },
        shape::{Shape, append},
    },
};

/// What a layer takes from the groups that it is in.
#[derive(Clone, Copy)]
pub(super) struct Inherited {
    group: Option<usize>,
    offset: Vec2,
    parallax: Vec2,
    is_hidden: bool,
    /// Red, green, blue and alpha, from 0 to 1.
    tint: [f32; 4],
}

impl Inherited {
    /// For the layers of a map whose upper left corner is at `offset`.
    pub fn at(offset: Vec2) -> Self {
        Self { group: None, offset, parallax: Vec2::ONE, is_hidden: false, tint: [1.0; 4] }
    }

    fn with(self, layer: &Layer) -> Self {
        let own = color(&layer.tintcolor).unwrap_or([255; 4]);
        let mut tint: [f32; 4] =
            std::array::from_fn(|at| self.tint[at] * f32::from(own[at]) / 255.0);
        tint[3] *= layer.opacity.unwrap_or(1.0);
        Self {
            group: self.group,
            offset: self.offset + vec2(layer.offsetx, layer.offsety),
            parallax: self.parallax
                * vec2(layer.parallaxx.unwrap_or(1.0), layer.parallaxy.unwrap_or(1.0)),
            is_hidden: self.is_hidden || layer.visible == Some(false),
            tint,
        }
    }

    /// The tint of its art, unless that is not drawn.
    fn shown_as(&self) -> Option<[u8; 4]> {
        let is_shown = !self.is_hidden && self.parallax == Vec2::ONE;
        is_shown.then(|| self.tint.map(|part| (part * 255.0).round() as u8))
    }
}

pub(super) struct MapReader<'a, 'b, 'c> {
    pub loader: &'a mut Loader<'b, 'c>,
    pub unpacker: &'a mut Unpacker,
    pub raw: &'a mut RawLevel,
    pub tilesets: Tilesets,
    pub folder: Location,
    pub cell: Vec2,
    /// Its position in its world, which keeps the ids of its objects apart from those of other maps.
    pub number: usize,
}

impl MapReader<'_, '_, '_> {
    pub fn add_layers(&mut self, layers: &[Layer], outer: Inherited) -> Result<(), String> {
        for layer in layers {
            let own = outer.with(layer);
            let added = match layer.kind {
                LayerType::Group => {
                    let group = Some(self.describe(layer, LayerKind::Group, own)?);
                    self.add_layers(&layer.layers, Inherited { group, ..own })?;
                    Ok(())
                }
                LayerType::TileLayer => self.add_tiles(layer, own),
                LayerType::ObjectGroup => self.add_objects(layer, own),
                LayerType::ImageLayer => {
                    self.draw_image(layer, own);
                    Ok(())
                }
            };
            added.map_err(|why| format!("in the layer `{}`, {why}", layer.name))?;
        }
        Ok(())
    }

    /// Adds the layer itself, and gives its position.
    fn describe(
        &mut self,
        layer: &Layer,
        kind: LayerKind,
        own: Inherited,
    ) -> Result<usize, String> {
        let types = &self.loader.types;
        let properties =
            types.defaults(&layer.class, "layer")?.overridden_by(&types.values(&layer.properties)?);
        let mut described = RawLayer {
            group: own.group,
            cell: self.cell,
            depth: self.raw.layers.len(),
            is_hidden: own.is_hidden,
            has_parallax: own.parallax != Vec2::ONE,
            ..RawLayer::new(&layer.name, kind)
        };
        described.names.extend(Name::identity(&layer.class, Listing::Always));
        described.names.extend(properties.names(true));
        self.loader.count_names(weight_of(&described.names))?;
        Ok(self.raw.add_layer(described))
    }

    fn add_tiles(&mut self, layer: &Layer, own: Inherited) -> Result<(), String> {
        let index = self.describe(layer, LayerKind::Tiles, own)?;
        // The tiles of which their tilesets say nothing all share one group.
        let mut groups = BTreeMap::<Option<u32>, ShapeGroup>::new();
        for block in self.unpacker.blocks(layer)? {
            for (place, gid) in block.filled() {
                let Some(tile) = self.tilesets.tile(gid)? else { continue };
                let group = match groups.entry(tile.data().map(|_| tile.gid)) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        let names = tile.data().map(|data| data.names.clone()).unwrap_or_default();
                        new.insert(self.empty_group(index, names, Some(&tile))?)
                    }
                };
                let corner = own.offset + place.as_vec2() * self.cell;
                let placement =
                    Affine2::from_translation(corner) * tile.in_cell(self.cell, flips_of(gid));
                let outline = match tile.overhangs(self.cell) {
                    true => Shape::Box(corner, corner + self.cell),
                    false => Shape::Box(Vec2::ZERO, tile.size()).moved(placement),
                };
                let (whole, parts) =
                    (append(&mut group.outlines, outline), add_colliders(group, &tile, placement));
                self.raw.weigh(whole.max(parts))?;
                self.draw_tile(&tile, placement, own);
            }
        }
        self.raw.groups.extend(groups.into_values());
        Ok(())
    }

    /// A group with no shapes yet, and a collider for each of the tile's.
    fn empty_group(
        &mut self,
        layer: usize,
        names: Vec<Name>,
        tile: Option<&Tile>,
    ) -> Result<ShapeGroup, String> {
        let colliders: Vec<_> = (tile.iter().flat_map(|tile| tile.colliders()))
            .map(|(names, _)| TileCollider { names: names.clone(), shapes: Vec::new() })
            .collect();
        let of_colliders: usize = colliders.iter().map(|collider| weight_of(&collider.names)).sum();
        self.loader.count_names(weight_of(&names) + of_colliders)?;
        Ok(ShapeGroup { layer, names, colliders, ..ShapeGroup::default() })
    }

    fn add_objects(&mut self, layer: &Layer, own: Inherited) -> Result<(), String> {
        let index = self.describe(layer, LayerKind::Objects, own)?;
        let mut sprites = Vec::new();
        for object in &layer.objects {
            let sprite = self
                .add_object(object, index, own.offset)
                .map_err(|why| format!("for the object {}, {why}", object.id))?;
            sprites.extend(sprite.map(|(tile, placement)| (object.y, tile, placement)));
        }
        if layer.draworder != "index" {
            sprites.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        sprites.iter().for_each(|(_, tile, placement)| self.draw_tile(tile, *placement, own));
        Ok(())
    }

    /// Gives the tile that it shows, with its placement.
    fn add_object(
        &mut self,
        written: &Object,
        layer: usize,
        offset: Vec2,
    ) -> Result<Option<(Tile, Affine2)>, String> {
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
        self.raw.weigh(weight)?;
        group.outlines.push(outline.moved(placement));
        let id_in_world = |id: &str| format!("{}/{id}", self.number);
        let references = resolved.properties.references();
        group.entity = Some(RawEntity {
            id: id_in_world(&object.id.to_string()),
            label: resolved.label().map(str::to_owned),
            has_class: resolved.states_a_class(),
            is_sprite: resolved.tile.is_some(),
            references: references.map(|(key, id)| (key.to_owned(), id_in_world(id))).collect(),
            points: Vec::new(),
        });
        self.raw.groups.push(group);
        let is_visible = object.visible != Some(false);
        Ok(resolved.tile.filter(|_| is_visible).map(|tile| (tile, placement)))
    }

    fn draw_tile(&mut self, tile: &Tile, placement: Affine2, own: Inherited) {
        if let Some(art) = &mut self.raw.art
            && let Some(tint) = own.shown_as()
            && let Some((file, region)) = tile.image()
        {
            let image = art.image(file);
            art.add(Sprite { image, region, placement, tint });
        }
    }

    fn draw_image(&mut self, layer: &Layer, own: Inherited) {
        if let Some(art) = &mut self.raw.art
            && let Some(tint) = own.shown_as()
            && let Some(file) = image_file(&self.folder, &layer.image, &layer.transparentcolor)
        {
            let (image, placement) = (art.image(&file), Affine2::from_translation(own.offset));
            art.add(Sprite { image, region: Region::Whole, placement, tint });
        }
    }
}

/// Adds one tile's collision shapes to its group, and gives the weight of that.
fn add_colliders(group: &mut ShapeGroup, tile: &Tile, placement: Affine2) -> usize {
    let pairs = group.colliders.iter_mut().zip(tile.colliders());
    pairs.map(|(collider, (_, shape))| append(&mut collider.shapes, shape.moved(placement))).sum()
}
