//! Loaded tilesets and their tiles, and where Tiled draws a tile in a cell or as an object.

use std::{collections::BTreeMap, rc::Rc};

use glam::{Affine2, UVec2, Vec2, vec2};

use super::properties::FlatProperties;
use crate::project::import::{
    art::{Flips, ImageFile, Region},
    raw::MapName,
    shape::Shape,
};

/// The upper four bits of a global tile id (gid). The lowest of them turns hexagons, and means nothing in other maps.
const FLIP_BITS: u32 = 0xf000_0000;

pub(super) fn flips_of(gid: u32) -> Flips {
    Flips {
        horizontal: gid & 0x8000_0000 != 0,
        vertical: gid & 0x4000_0000 != 0,
        diagonal: gid & 0x2000_0000 != 0,
    }
}

/// What a tileset says of one tile.
#[derive(Default)]
pub(super) struct TileData {
    pub class: String,
    /// The tile's properties, without the defaults of its class, since an object may give the tile another class.
    pub properties: FlatProperties,
    /// The names from the tile's class, and from its properties with the defaults of that class.
    pub names: Vec<MapName>,
    /// The tile's collision shapes, each with its own names.
    pub colliders: Vec<(Vec<MapName>, Shape)>,
    /// The tile's size, in a tileset that is a collection of images.
    pub own_size: Option<Vec2>,
    /// The tile's image, in a tileset that is a collection of images.
    pub own_image: Option<(ImageFile, Region)>,
}

#[derive(Default)]
pub(super) struct LoadedTileset {
    pub tile_size: UVec2,
    pub margin: u32,
    pub spacing: u32,
    pub image: Option<ImageFile>,
    /// How far the tiles are shifted when they are drawn, in pixels.
    pub offset: Vec2,
    /// Where in a tile object its position is, as fractions of its size from the upper left corner.
    pub anchor: Vec2,
    /// Whether a layer draws the tiles at the size of a cell.
    pub fills_cell: bool,
    /// Whether a tile keeps its proportions when it is drawn at another size.
    pub keeps_aspect: bool,
    pub tiles: BTreeMap<u32, TileData>,
}

/// Returns the [`LoadedTileset::anchor`] for an `objectalignment`.
pub(super) fn anchor(alignment: &str) -> Vec2 {
    match alignment {
        "topleft" => vec2(0.0, 0.0),
        "top" => vec2(0.5, 0.0),
        "topright" => vec2(1.0, 0.0),
        "left" => vec2(0.0, 0.5),
        "center" => vec2(0.5, 0.5),
        "right" => vec2(1.0, 0.5),
        "bottom" => vec2(0.5, 1.0),
        "bottomright" => vec2(1.0, 1.0),
        _ => vec2(0.0, 1.0),
    }
}

/// The tilesets of a map or a template, by their first global tile ids.
#[derive(Default)]
pub(super) struct Tilesets(pub BTreeMap<u32, Rc<LoadedTileset>>);

impl Tilesets {
    /// Returns the names of each tile and of each collision shape that has any.
    pub fn declared_names(&self) -> Vec<Vec<MapName>> {
        let mut declared = Vec::new();
        for tile in self.0.values().flat_map(|tileset| tileset.tiles.values()) {
            declared.push(&tile.names);
            declared.extend(tile.colliders.iter().map(|(names, _)| names));
        }
        declared.into_iter().filter(|names| !names.is_empty()).cloned().collect()
    }

    /// Returns the tile that a global id stands for, whatever its flips. The id 0 is no tile.
    pub fn tile(&self, gid: u32) -> Result<Option<TileRef>, String> {
        let gid = gid & !FLIP_BITS;
        if gid == 0 {
            return Ok(None);
        }
        let (first_gid, tileset) = self
            .0
            .range(..=gid)
            .next_back()
            .ok_or_else(|| format!("no tileset has the tile {gid}"))?;
        Ok(Some(TileRef { tileset: tileset.clone(), id: gid - first_gid, gid }))
    }
}

/// One tile of a loaded tileset.
#[derive(Clone)]
pub(super) struct TileRef {
    tileset: Rc<LoadedTileset>,
    id: u32,
    /// The tile's global id, without its flips.
    pub gid: u32,
}

impl TileRef {
    /// Returns what the tileset says of this tile, if it says anything.
    pub fn data(&self) -> Option<&TileData> {
        self.tileset.tiles.get(&self.id)
    }

    pub fn colliders(&self) -> &[(Vec<MapName>, Shape)] {
        self.data().map_or(&[], |data| &data.colliders)
    }

    fn own_size(&self) -> Option<Vec2> {
        self.data()?.own_size
    }

    pub fn size(&self) -> Vec2 {
        self.own_size().unwrap_or(self.tileset.tile_size.as_vec2()).max(Vec2::ONE)
    }

    pub fn image(&self) -> Option<(&ImageFile, Region)> {
        if let Some((image, region)) = self.data().and_then(|data| data.own_image.as_ref()) {
            return Some((image, *region));
        }
        let LoadedTileset { tile_size: size, margin, spacing, .. } = *self.tileset;
        Some((self.tileset.image.as_ref()?, Region::Tile { index: self.id, size, margin, spacing }))
    }

    /// Returns whether the tile's image sticks out of a cell by part of a cell.
    ///
    /// Such an image only suggests depth, so the tile occupies just its own cell.
    pub fn overhangs(&self, cell: Vec2) -> bool {
        self.own_size().is_none() && self.size() % cell != Vec2::ZERO
    }

    /// Returns the transform from the tile's pixels into a rectangle of size `frame`, whose upper left
    /// corner is at zero.
    fn fitted(&self, frame: Vec2, flips: Flips) -> Affine2 {
        let stretch = frame / self.size();
        let scale =
            if self.tileset.keeps_aspect { Vec2::splat(stretch.min_element()) } else { stretch };
        let drawn = self.size() * scale;
        let shift = flips.turned(frame - drawn) / 2.0 + self.tileset.offset * scale;
        Affine2::from_translation(shift) * flips.transform(drawn) * Affine2::from_scale(scale)
    }

    /// Returns the transform from the tile's pixels to those of a cell.
    /// The tile stands on the cell's lower left corner.
    pub fn in_cell(&self, cell: Vec2, flips: Flips) -> Affine2 {
        let frame = if self.tileset.fills_cell { cell } else { self.size() };
        let top = cell.y - flips.turned(frame).y;
        Affine2::from_translation(vec2(0.0, top)) * self.fitted(frame, flips)
    }

    /// Returns the transform from the tile's pixels to those of an object of `size`.
    pub fn as_object(&self, size: Vec2, flips: Flips) -> Affine2 {
        let frame = Vec2::select(size.cmpgt(Vec2::ZERO), size, self.size());
        Affine2::from_translation(-self.tileset.anchor * frame) * self.fitted(frame, flips)
    }
}
