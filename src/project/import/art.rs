//! Which part of which image a map draws where. Nothing here opens an image.

use std::collections::BTreeMap;

use glam::{Affine2, Mat2, UVec2, Vec2, vec2};

use crate::project::Location;

/// A map with more has no art.
pub const MAX_SPRITES: usize = 2_000_000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ImageFile {
    pub location: Location,
    /// A color that stands for no color.
    pub color_key: Option<[u8; 3]>,
}

/// A part of an image, in pixels.
#[derive(Clone, Copy, Debug)]
pub enum Region {
    Whole,
    Rectangle {
        corner: UVec2,
        size: UVec2,
    },
    /// A tile of a sheet, counted row by row. The image's width decides where a row ends.
    Tile {
        index: u32,
        size: UVec2,
        margin: u32,
        spacing: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    /// A position in [`Art::images`].
    pub image: usize,
    pub region: Region,
    /// From the region's pixels, with its upper left corner at zero, to the map's.
    pub placement: Affine2,
    /// Multiplies red, green, blue and alpha.
    pub tint: [u8; 4],
}

#[derive(Debug, Default)]
pub struct Art {
    pub images: Vec<ImageFile>,
    positions: BTreeMap<ImageFile, usize>,
    /// From the back to the front.
    pub sprites: Vec<Sprite>,
    /// Whether there were too many sprites to keep.
    pub is_too_large: bool,
}

impl Art {
    /// Its position in `images`.
    pub(super) fn image(&mut self, file: &ImageFile) -> usize {
        if let Some(position) = self.positions.get(file) {
            return *position;
        }
        self.positions.insert(file.clone(), self.images.len());
        self.images.push(file.clone());
        self.images.len() - 1
    }

    pub(super) fn add(&mut self, sprite: Sprite) {
        self.is_too_large |= self.sprites.len() == MAX_SPRITES;
        if !self.is_too_large {
            self.sprites.push(sprite);
        }
    }
}

/// How a tile is turned over. Tiled swaps its axes first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flips {
    pub diagonal: bool,
    pub horizontal: bool,
    pub vertical: bool,
}

impl Flips {
    /// The size of a tile once it has been turned.
    pub fn turned(self, size: Vec2) -> Vec2 {
        if self.diagonal { vec2(size.y, size.x) } else { size }
    }

    /// Turns a tile of `size`, whose upper left corner is at zero both before and after.
    pub fn transform(self, size: Vec2) -> Affine2 {
        let swap = if self.diagonal { Mat2::from_cols(Vec2::Y, Vec2::X) } else { Mat2::IDENTITY };
        let mirrored = vec2(self.horizontal.into(), self.vertical.into());
        Affine2::from_mat2_translation(
            Mat2::from_diagonal(1.0 - 2.0 * mirrored) * swap,
            mirrored * self.turned(size),
        )
    }
}
