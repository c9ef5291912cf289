//! Tiles, and where Tiled draws one in a cell or as an object.

use std::{collections::BTreeMap, rc::Rc};

use glam::{Affine2, UVec2, Vec2, vec2};

use super::properties::Values;
use crate::project::import::{
    art::{Flips, ImageFile, Region},
    raw::Name,
    shape::Shape,
};

/// The upper four bits of a global tile id. The last turns hexagons, and means nothing in other maps.
const FLAGS: u32 = 0xf000_0000;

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
    /// Without the defaults of its class, since an object may give it another.
    pub properties: Values,
    /// Of its class, and of its properties with those defaults.
    pub names: Vec<Name>,
    /// Its collision shapes, each with its own names.
    pub colliders: Vec<(Vec<Name>, Shape)>,
    /// In a collection of images.
    pub own_size: Option<Vec2>,
    pub own_image: Option<(ImageFile, Region)>,
}

#[derive(Default)]
pub(super) struct Tileset {
    pub tile_size: UVec2,
    pub margin: u32,
    pub spacing: u32,
    pub image: Option<ImageFile>,
    /// Pixels by which its tiles are drawn aside.
    pub offset: Vec2,
    /// Where in a tile object its position is, as shares of its size.
    pub anchor: Vec2,
    /// Whether a layer draws its tiles at the size of a cell.
    pub fills_cell: bool,
    /// Whether a tile keeps its proportions when it is drawn at another size.
    pub keeps_aspect: bool,
    pub tiles: BTreeMap<u32, TileData>,
}

/// The [`Tileset::anchor`] for an `objectalignment`.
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
pub(super) struct Tilesets(pub BTreeMap<u32, Rc<Tileset>>);

impl Tilesets {
    /// The tile that a global id stands for, whatever its flags. 0 is no tile.
    pub fn tile(&self, gid: u32) -> Result<Option<Tile>, String> {
        let gid = gid & !FLAGS;
        if gid == 0 {
            return Ok(None);
        }
        let (first, tileset) = self
            .0
            .range(..=gid)
            .next_back()
            .ok_or_else(|| format!("no tileset has the tile {gid}"))?;
        Ok(Some(Tile { tileset: tileset.clone(), id: gid - first, gid }))
    }
}

#[derive(Clone)]
pub(super) struct Tile {
    tileset: Rc<Tileset>,
    id: u32,
    /// Without flags.
    pub gid: u32,
}

impl Tile {
    pub fn data(&self) -> Option<&TileData> {
        self.tileset.tiles.get(&self.id)
    }

    pub fn colliders(&self) -> &[(Vec<Name>, Shape)] {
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
        let Tileset { tile_size: size, margin, spacing, .. } = *self.tileset;
        Some((self.tileset.image.as_ref()?, Region::Tile { index: self.id, size, margin, spacing }))
    }

    /// Whether its image overhangs a cell by part of one. That is a drawing of depth, which stands on its cell.
    pub fn overhangs(&self, cell: Vec2) -> bool {
        self.own_size().is_none() && self.size() % cell != Vec2::ZERO
    }

    /// From its own pixels to those of a frame of `frame` pixels, whose upper left corner is at zero.
    fn fitted(&self, frame: Vec2, flips: Flips) -> Affine2 {
        let stretch = frame / self.size();
        let scale =
            if self.tileset.keeps_aspect { Vec2::splat(stretch.min_element()) } else { stretch };
        let drawn = self.size() * scale;
        let shift = flips.turned(frame - drawn) / 2.0 + self.tileset.offset * scale;
        Affine2::from_translation(shift) * flips.transform(drawn) * Affine2::from_scale(scale)
    }

    /// From its own pixels to those of a cell. It stands on the cell's lower left corner.
    pub fn in_cell(&self, cell: Vec2, flips: Flips) -> Affine2 {
        let frame = if self.tileset.fills_cell { cell } else { self.size() };
        let top = cell.y - flips.turned(frame).y;
        Affine2::from_translation(vec2(0.0, top)) * self.fitted(frame, flips)
    }

    /// From its own pixels to those of an object of `size`.
    pub fn as_object(&self, size: Vec2, flips: Flips) -> Affine2 {
        let frame = Vec2::select(size.cmpgt(Vec2::ZERO), size, self.size());
        Affine2::from_translation(-self.tileset.anchor * frame) * self.fitted(frame, flips)
    }
}
