//! Collects the sprites that LDtk draws for a level.

use glam::{Affine2, UVec2, Vec2, vec2};

use super::format::{LdtkDefinitions, LdtkLayer, LdtkLevel};
use crate::project::{
    Location,
    import::art::{Art, Flips, ImageFile, Region, Sprite},
};

/// Adds the level's background and layers to `art`. `folder` is the project's, to which all image paths are relative.
pub(super) fn collect(level: &LdtkLevel, defs: &LdtkDefinitions, folder: &Location, art: &mut Art) {
    if let Some((path, background)) = level.bg_rel_path.as_ref().zip(level.background.as_ref()) {
        let [left, top, width, height] = background.crop_rect;
        let corner = vec2(left, top).as_uvec2();
        let size = vec2(width, height).as_uvec2();
        let sprite = Sprite {
            image: art.image_index(&ImageFile { location: folder.join(path), color_key: None }),
            region: Region::Rectangle { corner, size },
            placement: scaled_at(background.top_left_px, background.scale),
            tint: tint_with_opacity(1.0),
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

fn scaled_at(corner: Vec2, scale: Vec2) -> Affine2 {
    Affine2::from_translation(corner) * Affine2::from_scale(scale)
}

fn tint_with_opacity(opacity: f32) -> [u8; 4] {
    [255, 255, 255, (opacity * 255.0).round() as u8]
}

/// Returns the index in `art` of a tileset's image. LDtk's built-in icons have no file, and so no index.
fn tileset_image(
    uid: Option<i64>,
    defs: &LdtkDefinitions,
    folder: &Location,
    art: &mut Art,
) -> Option<usize> {
    let location = folder.join(defs.tileset(uid)?.rel_path.as_ref()?);
    Some(art.image_index(&ImageFile { location, color_key: None }))
}

fn add_tiles(layer: &LdtkLayer, defs: &LdtkDefinitions, folder: &Location, art: &mut Art) {
    if layer.tiles().next().is_none() {
        return;
    }
    let Some(image) = tileset_image(layer.tileset, defs, folder, art) else { return };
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
            tint: tint_with_opacity(layer.opacity.unwrap_or(1.0) * tile.opacity.unwrap_or(1.0)),
        });
    }
}

/// Adds each entity's tile, stretched over the entity.
fn add_entities(layer: &LdtkLayer, defs: &LdtkDefinitions, folder: &Location, art: &mut Art) {
    for entity in &layer.entity_instances {
        let Some(tile) = entity.tile.as_ref().filter(|tile| tile.w.min(tile.h) >= 1.0) else {
            continue;
        };
        let Some(image) = tileset_image(tile.tileset_uid, defs, folder, art) else { continue };
        let [corner, size] = tile.corner_and_size();
        let [min, drawn_size] = layer.entity_corner_and_size(entity);
        art.add(Sprite {
            image,
            region: Region::Rectangle { corner, size },
            placement: scaled_at(min, drawn_size / size.as_vec2()),
            tint: tint_with_opacity(layer.opacity.unwrap_or(1.0)),
        });
    }
}
