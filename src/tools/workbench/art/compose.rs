//! Opens a map's images, and paints its sprites into one picture.

use std::io::Cursor;

use egui::{Color32, ColorImage};
use glam::{Affine2, UVec2, Vec2, uvec2};
use image::{ImageError, ImageReader, RgbaImage};

use lurcher::{
    Limits,
    project::import::{Art, ImageFile, MAX_SPRITES, Region, Shape, Sprite},
};

/// Pixels to the side of one image.
const MAX_IMAGE_SIDE: u32 = 8192;
/// Bytes of all a map's images, unpacked.
const MAX_IMAGE_BYTES: usize = 512 << 20;
/// Pixels that all sprites together may paint. A map that needs more is painted smaller.
const MAX_PAINTED: f32 = 1e8;

pub(super) struct Picture {
    /// Absent if there was nothing to paint.
    pub image: Option<ColorImage>,
    /// Why some or all of the art is missing.
    pub notes: Vec<String>,
}

/// Paints what lies between two corners of the map, into a picture of at most `max_side` pixels to a side.
pub(super) fn compose(art: &Art, (min, max): (Vec2, Vec2), max_side: usize) -> Picture {
    if art.is_too_large {
        let limit = Limits::count_text(MAX_SPRITES);
        return Picture { image: None, notes: vec![format!("it has more than {limit} tiles")] };
    }
    let (mut notes, mut bytes_left) = (Vec::new(), MAX_IMAGE_BYTES);
    let mut opened = |file: &ImageFile| {
        let note = |why| notes.push(format!("{}: {why}", file.location.label()));
        open(file, &mut bytes_left).map_err(note).ok()
    };
    let images: Vec<Option<RgbaImage>> = art.images.iter().map(&mut opened).collect();
    let sprites = || {
        art.sprites.iter().filter_map(|sprite| {
            let image = images[sprite.image].as_ref()?;
            Some((sprite, image, rectangle(sprite.region, image)?))
        })
    };
    let size = max - min;
    if sprites().next().is_none() || !size.is_finite() || size.min_element() < 1.0 {
        return Picture { image: None, notes };
    }

    let covered = |placement: Affine2, region: UVec2| {
        let (low, high) = Shape::Box(Vec2::ZERO, region.as_vec2()).moved(placement).bounds();
        (high.min(max) - low.max(min)).max(Vec2::ZERO).element_product()
    };
    let painted: f64 =
        sprites().map(|(sprite, _, [_, size])| f64::from(covered(sprite.placement, size))).sum();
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

fn open(file: &ImageFile, bytes_left: &mut usize) -> Result<RgbaImage, String> {
    let bytes = file.location.read_bytes(Limits::default().file_bytes)?;
    let reader = || ImageReader::new(Cursor::new(&bytes)).with_guessed_format();
    let unreadable = |error: ImageError| match error {
        ImageError::Unsupported(_) => "only PNG, JPEG and BMP images are drawn".to_owned(),
        other => format!("this image is damaged: {other}"),
    };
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
        image.pixels_mut().filter(|pixel| pixel.0[..3] == key).for_each(|pixel| pixel.0 = [0; 4]);
    }
    Ok(image)
}

/// The upper left corner and the size of a region of this image.
fn rectangle(region: Region, image: &RgbaImage) -> Option<[UVec2; 2]> {
    match region {
        Region::Whole => Some([UVec2::ZERO, image.dimensions().into()]),
        Region::Rectangle { corner, size } => Some([corner, size]),
        Region::Tile { index, size, margin, spacing } => {
            let step = size.saturating_add(UVec2::splat(spacing));
            let room = image.width().checked_sub(margin)?.saturating_add(spacing);
            let columns = room.checked_div(step.x)?;
            let cell = uvec2(index.checked_rem(columns)?, index / columns);
            Some([cell.saturating_mul(step).saturating_add(UVec2::splat(margin)), size])
        }
    }
}

/// `placement` leads from the region's pixels to the picture's.
fn paint(
    picture: &mut ColorImage,
    placement: Affine2,
    sprite: &Sprite,
    image: &RgbaImage,
    [corner, size]: [UVec2; 2],
) {
    let to_region = placement.inverse();
    if !to_region.is_finite() {
        return;
    }
    let resolution = uvec2(picture.width() as u32, picture.height() as u32);
    let (low, high) = Shape::Box(Vec2::ZERO, size.as_vec2()).moved(placement).bounds();
    let (first, end) = (low.round().as_uvec2(), high.round().as_uvec2().min(resolution));
    for y in first.y..end.y {
        for x in first.x..end.x {
            let at = to_region.transform_point2(uvec2(x, y).as_vec2() + 0.5);
            // Rounding may put the middle of a pixel just outside, which would leave a seam between tiles.
            if at.min_element() < -0.01 || (at - size.as_vec2()).max_element() > 0.01 {
                continue;
            }
            let source = corner.saturating_add(at.as_uvec2().min(size.saturating_sub(UVec2::ONE)));
            let Some(pixel) = image.get_pixel_checked(source.x, source.y) else { continue };
            let tinted =
                |part: usize| (u16::from(pixel[part]) * u16::from(sprite.tint[part]) / 255) as u8;
            if pixel[3] > 0 {
                let color =
                    Color32::from_rgba_unmultiplied(tinted(0), tinted(1), tinted(2), tinted(3));
                let below = &mut picture[(x as usize, y as usize)];
                *below = below.blend(color);
            }
        }
    }
}
