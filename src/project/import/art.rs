//! A map's art: which part of which image is drawn where. Nothing here opens an image.

use std::collections::BTreeMap;

use glam::{Affine2, Mat2, UVec2, Vec2, vec2};

use crate::project::Location;

/// The most sprites that [`Art`] holds. The art of a map with more is incomplete, and should not be drawn.
pub const MAX_SPRITES: usize = 2_000_000;

/// An image that a map refers to. The file may not exist.
#[non_exhaustive]
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ImageFile {
    /// Where the image is.
    pub location: Location,
    /// The red, green and blue of a color that is to be drawn as transparent.
    pub color_key: Option<[u8; 3]>,
}

/// A part of an image, in pixels.
#[derive(Clone, Copy, Debug)]
pub enum Region {
    /// The whole image.
    Whole,
    /// A rectangle of the image.
    Rectangle {
        /// The upper left corner.
        corner: UVec2,
        /// The width and the height.
        size: UVec2,
    },
    /// A tile of a sheet. The image's width decides where a row ends.
    Tile {
        /// The tile's number, counted row by row from zero.
        index: u32,
        /// The width and the height of a tile.
        size: UVec2,
        /// The gap between the edge of the image and the tiles.
        margin: u32,
        /// The gap between neighboring tiles.
        spacing: u32,
    },
}

/// One region of an image, placed on the map.
#[non_exhaustive]
#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    /// An index into [`Art::images`].
    pub image: usize,
    /// The part of the image to draw.
    pub region: Region,
    /// The transform from the region's pixels, with its upper left corner at zero, to the map's pixels.
    pub placement: Affine2,
    /// Multiplies red, green, blue and alpha, with 255 for no change.
    pub tint: [u8; 4],
}

/// What the editor draws for a map, but for hidden layers and layers with parallax.
#[derive(Debug, Default)]
pub struct Art {
    /// Each image that the sprites use, once.
    pub images: Vec<ImageFile>,
    /// The index of each file in `images`.
    indices: BTreeMap<ImageFile, usize>,
    /// The sprites in drawing order, from the back to the front.
    pub sprites: Vec<Sprite>,
    /// Whether the map has more than [`MAX_SPRITES`], so that some were dropped.
    pub is_too_large: bool,
}

impl Art {
    /// Returns the index of `file` in `images`, and adds the file if it is new.
    pub(super) fn image_index(&mut self, file: &ImageFile) -> usize {
        if let Some(index) = self.indices.get(file) {
            return *index;
        }
        self.indices.insert(file.clone(), self.images.len());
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

/// How a tile is mirrored. The diagonal flip swaps its axes, and Tiled applies that one first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flips {
    pub diagonal: bool,
    pub horizontal: bool,
    pub vertical: bool,
}

impl Flips {
    /// Returns the size of a tile after the flips.
    pub fn turned(self, size: Vec2) -> Vec2 {
        if self.diagonal { vec2(size.y, size.x) } else { size }
    }

    /// Returns the transform that flips a tile of `size`, whose upper left corner is at zero both before and after.
    pub fn transform(self, size: Vec2) -> Affine2 {
        let swap = if self.diagonal { Mat2::from_cols(Vec2::Y, Vec2::X) } else { Mat2::IDENTITY };
        let mirrored = vec2(self.horizontal.into(), self.vertical.into());
        Affine2::from_mat2_translation(
            Mat2::from_diagonal(1.0 - 2.0 * mirrored) * swap,
            mirrored * self.turned(size),
        )
    }
}
