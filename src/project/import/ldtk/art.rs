//! What LDtk draws for a level.

use glam::{Affine2, UVec2, Vec2, vec2};

use super::format::{Definitions, Layer, Level};
use crate::project::{
    Location,
    import::art::{Art, Flips, ImageFile, Region, Sprite},
};

/// `folder` is the project's, from which all images are named.
pub(super) fn collect(level: &Level, defs: &Definitions, folder: &Location, art: &mut Art) {
    if let Some((path, background)) = level.bg_rel_path.as_ref().zip(level.background.as_ref()) {
        let [left, top, width, height] = background.crop_rect;
        let (corner, size) = (vec2(left, top).as_uvec2(), vec2(width, height).as_uvec2());
        let sprite = Sprite {
            image: art.image(&ImageFile { location: folder.join(path), color_key: None }),
            region: Region::Rectangle { corner, size },
            placement: stretched(background.top_left_px, background.scale),
            tint: faded(1.0),
        };
        art.add(sprite);
    }
    for layer in level.layer_instances.iter().flatten().rev() {
        if layer.visible != Some(false) && !defs.has_parallax(layer) {
            add_tiles(layer, defs, folder, art);
            add_entities(layer, defs, folder, art);
        }
    }
}

fn stretched(corner: Vec2, scale: Vec2) -> Affine2 {
    Affine2::from_translation(corner) * Affine2::from_scale(scale)
}

fn faded(opacity: f32) -> [u8; 4] {
    [255, 255, 255, (opacity * 255.0).round() as u8]
}

/// The position of a tileset's image. LDtk's own icons have no file.
fn image(uid: Option<i64>, defs: &Definitions, folder: &Location, art: &mut Art) -> Option<usize> {
    let location = folder.join(defs.tileset(uid)?.rel_path.as_ref()?);
    Some(art.image(&ImageFile { location, color_key: None }))
}

fn add_tiles(layer: &Layer, defs: &Definitions, folder: &Location, art: &mut Art) {
    if layer.tiles().next().is_none() {
        return;
    }
    let Some(image) = image(layer.tileset, defs, folder, art) else { return };
    let size = layer.tile_size(defs);
    let offset = layer.tile_offset(defs, size);
    for tile in layer.tiles() {
        let flips = Flips {
            horizontal: tile.flips & 1 != 0,
            vertical: tile.flips & 2 != 0,
            diagonal: false,
        };
        art.add(Sprite {
            image,
            region: Region::Rectangle {
                corner: tile.src.as_uvec2(),
                size: UVec2::splat(size as u32),
            },
            placement: Affine2::from_translation(tile.px + offset)
                * flips.transform(Vec2::splat(size)),
            tint: faded(layer.opacity.unwrap_or(1.0) * tile.opacity.unwrap_or(1.0)),
        });
    }
}

/// An entity's tile is stretched over it.
fn add_entities(layer: &Layer, defs: &Definitions, folder: &Location, art: &mut Art) {
    for entity in &layer.entity_instances {
        let Some(tile) = entity.tile.as_ref().filter(|tile| tile.w.min(tile.h) >= 1.0) else {
            continue;
        };
        let Some(image) = image(tile.tileset_uid, defs, folder, art) else { continue };
        let ([corner, size], [min, drawn]) = (tile.corner_and_size(), layer.place_of(entity));
        art.add(Sprite {
            image,
            region: Region::Rectangle { corner, size },
            placement: stretched(min, drawn / size.as_vec2()),
            tint: faded(layer.opacity.unwrap_or(1.0)),
        });
    }
}
