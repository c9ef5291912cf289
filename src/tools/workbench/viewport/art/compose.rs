//! Opens a map's images, and paints its sprites into one picture.

use std::io::Cursor;

use egui::{Color32, ColorImage};
use glam::{Affine2, UVec2, Vec2, uvec2};
use image::{ImageError, ImageReader, RgbaImage};

use lurcher::{
    Limits,
    project::import::{Art, ImageFile, MAX_SPRITES, Region, Shape, Sprite},
};

/// The most pixels to a side of one image.
const MAX_IMAGE_SIDE: u32 = 8192;
/// The most bytes that all of a map's images may take when they are decoded.
const MAX_IMAGE_BYTES: usize = 512 << 20;
/// The most pixels that all sprites together may paint. A map that needs more is painted smaller.
const MAX_PAINTED: f32 = 1e8;

/// A map's art, painted into one image.
pub(super) struct Picture {
    /// The image, or `None` if there was nothing to paint.
    pub image: Option<ColorImage>,
    /// Why some or all of the art is missing.
    pub notes: Vec<String>,
}

/// A rectangle within an image, in pixels.
#[derive(Clone, Copy)]
struct PixelRect {
    /// The upper left corner.
    corner: UVec2,
    size: UVec2,
}

/// Paints what lies between two corners of the map, into a picture of at most `max_side` pixels to
/// a side.
pub(super) fn compose(art: &Art, (min, max): (Vec2, Vec2), max_side: usize) -> Picture {
    if art.is_too_large {
        let limit = Limits::count_text(MAX_SPRITES);
        return Picture { image: None, notes: vec![format!("it has more than {limit} tiles")] };
    }

    let mut notes = Vec::new();
    let mut images = Vec::new();
    let mut bytes_left = MAX_IMAGE_BYTES;
    for file in &art.images {
        let image = open_image(file, &mut bytes_left);
        if let Err(reason) = &image {
            notes.push(format!("{}: {reason}", file.location.label()));
        }
        images.push(image.ok());
    }

    let sprites = || {
        art.sprites.iter().filter_map(|sprite| {
            let image = images[sprite.image].as_ref()?;
            Some((sprite, image, pixel_rect(sprite.region, image)?))
        })
    };
    let size = max - min;
    if sprites().next().is_none() || !size.is_finite() || size.min_element() < 1.0 {
        return Picture { image: None, notes };
    }

    // The picture is scaled down to fit `max_side`, and to keep the painting within its budget.
    let covered = |placement: Affine2, region: UVec2| {
        let (low, high) = Shape::Box(Vec2::ZERO, region.as_vec2()).transformed(placement).bounds();
        (high.min(max) - low.max(min)).max(Vec2::ZERO).element_product()
    };
    let painted: f64 = sprites()
        .map(|(sprite, _, region)| f64::from(covered(sprite.placement, region.size)))
        .sum();
    let scale = (max_side as f32 / size.max_element()).min((MAX_PAINTED / painted as f32).sqrt());
    let resolution = (size * scale.min(1.0)).round().max(Vec2::ONE);
    let to_picture = Affine2::from_scale(resolution / size) * Affine2::from_translation(-min);

    let mut picture =
        ColorImage::filled([resolution.x as usize, resolution.y as usize], Color32::TRANSPARENT);
    for (sprite, image, region) in sprites() {
        paint(&mut picture, to_picture * sprite.placement, sprite, image, region);
    }
    Picture { image: Some(picture), notes }
}

/// Decodes an image, and takes its size out of `bytes_left`. Its color key becomes transparent.
fn open_image(file: &ImageFile, bytes_left: &mut usize) -> Result<RgbaImage, String> {
    let bytes = file.location.read_bytes(Limits::default().file_bytes)?;
    let reader = || ImageReader::new(Cursor::new(&bytes)).with_guessed_format();
    let unreadable = |error: ImageError| match error {
        ImageError::Unsupported(_) => "only PNG, JPEG and BMP images are drawn".to_owned(),
        other => format!("this image is damaged: {other}"),
    };

    // The size is checked before any pixels are decoded.
    let size = reader().map_err(ImageError::from).and_then(ImageReader::into_dimensions);
    let (width, height) = size.map_err(unreadable)?;
    if width.max(height) > MAX_IMAGE_SIDE {
        return Err(format!("it is {width} by {height} pixels, past the limit of 8,192 to a side"));
    }
    *bytes_left =
        bytes_left.checked_sub(4 * width as usize * height as usize).ok_or_else(|| {
            format!("the map's images are past the limit of {}", Limits::size_text(MAX_IMAGE_BYTES))
        })?;

    let decoded = reader().map_err(ImageError::from).and_then(ImageReader::decode);
    let mut image = decoded.map_err(unreadable)?.into_rgba8();
    if let Some(key) = file.color_key {
        for pixel in image.pixels_mut() {
            if pixel.0[..3] == key {
                pixel.0 = [0; 4];
            }
        }
    }
    Ok(image)
}

/// Returns where a region lies in `image`, or `None` for a tile of an image with no room for one.
fn pixel_rect(region: Region, image: &RgbaImage) -> Option<PixelRect> {
    match region {
        Region::Whole => Some(PixelRect { corner: UVec2::ZERO, size: image.dimensions().into() }),
        Region::Rectangle { corner, size } => Some(PixelRect { corner, size }),
        Region::Tile { index, size, margin, spacing } => {
            let step = size.saturating_add(UVec2::splat(spacing));
            let room = image.width().checked_sub(margin)?.saturating_add(spacing);
            let columns = room.checked_div(step.x)?;
            let cell = uvec2(index.checked_rem(columns)?, index / columns);
            let corner = cell.saturating_mul(step).saturating_add(UVec2::splat(margin));
            Some(PixelRect { corner, size })
        }
    }
}

/// Blends one sprite onto the picture. `placement` maps the region's pixels to the picture's.
fn paint(
    picture: &mut ColorImage,
    placement: Affine2,
    sprite: &Sprite,
    image: &RgbaImage,
    PixelRect { corner, size }: PixelRect,
) {
    let to_region = placement.inverse();
    if !to_region.is_finite() {
        return;
    }

    let resolution = uvec2(picture.width() as u32, picture.height() as u32);
    let (low, high) = Shape::Box(Vec2::ZERO, size.as_vec2()).transformed(placement).bounds();
    let first = low.round().as_uvec2();
    let end = high.round().as_uvec2().min(resolution);

    for y in first.y..end.y {
        for x in first.x..end.x {
            let at = to_region.transform_point2(uvec2(x, y).as_vec2() + 0.5);
            // Rounding may put the middle of a pixel just outside, which would leave a seam between
            // tiles.
            if at.min_element() < -0.01 || (at - size.as_vec2()).max_element() > 0.01 {
                continue;
            }

            let source = corner.saturating_add(at.as_uvec2().min(size.saturating_sub(UVec2::ONE)));
            let Some(pixel) = image.get_pixel_checked(source.x, source.y) else { continue };
            let tinted = |channel: usize| {
                (u16::from(pixel[channel]) * u16::from(sprite.tint[channel]) / 255) as u8
            };
            if pixel[3] > 0 {
                let color =
                    Color32::from_rgba_unmultiplied(tinted(0), tinted(1), tinted(2), tinted(3));
                let below = &mut picture[(x as usize, y as usize)];
                *below = below.blend(color);
            }
        }
    }
}
