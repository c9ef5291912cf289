//! Reads a Tiled map, and puts each shape where Tiled draws it.

use std::{
    collections::{BTreeMap, BTreeSet},
    f32::consts::TAU,
    io::{self, Cursor},
    path::Path,
};

use glam::{Affine2, Mat2, Vec2, vec2};
use tiled::{
    ChunkData, Layer, LayerTile, LayerType, Object, ObjectAlignment, ObjectData, ObjectShape,
    Properties, PropertyValue, TileLayer, TileRenderSize, Tileset,
};

use super::{
    Reader,
    sheet::{Heap, Shape, Sheet, Thing},
    tmx::Vetting,
};
use crate::project::{Location, spelling::respelled};

/// What a tile with collision shapes is also called.
const HAS_SHAPES: &str = "collision shapes";
/// The corners of what stands in for an ellipse.
const ROUND: u8 = 24;

pub(super) fn read(file: &Location, reader: &Reader) -> Result<Sheet, String> {
    let vetting = Vetting { limits: reader.limits, unpacked: 0.into(), is_infinite: false.into() };
    let open = |path: &Path| {
        let own = Location::disk(respelled(path));
        let text = reader
            .read(&own)
            .and_then(|text| vetting.file(&text).map_err(|why| format!("{}: {why}", own.label())));
        text.map(Cursor::new).map_err(io::Error::other)
    };
    let map =
        tiled::Loader::with_reader(open).load_tmx_map(file.path()).map_err(
            |error| match error {
                tiled::Error::ResourceLoadingError { err, .. } => err.to_string(),
                tiled::Error::MalformedAttributes(why) if why.ends_with("got <tileset>") => {
                    format!("{} is a tileset: import a map that uses it", file.label())
                }
                other => format!("{} is not a map as Tiled writes it: {other}", file.label()),
            },
        )?;
    let cell = vec2(map.tile_width as f32, map.tile_height as f32);
    let mut sheet = Sheet { tile: cell.x, height: map.height as f32 * cell.y, ..Sheet::default() };
    for tileset in map.tilesets() {
        sheet.declared.extend(
            tileset.tiles().flat_map(|(id, _)| tile_heap(tileset, id, &Heap::default()).names),
        );
    }
    map.layers().for_each(|layer| add_layer(layer, &Heap::default(), Vec2::ZERO, cell, &mut sheet));
    Ok(sheet)
}

/// Adds the names that properties give: `solid` for one that is true, and `kind=ladder` for one with a word.
fn add_properties(properties: &Properties, names: &mut Vec<String>, denied: &mut Vec<String>) {
    for (name, value) in properties.iter().collect::<BTreeMap<_, _>>() {
        match value {
            PropertyValue::StringValue(word)
                if matches!(&*word.to_lowercase(), "false" | "no" | "none" | "off" | "0" | "") =>
            {
                denied.push(name.clone())
            }
            PropertyValue::StringValue(word)
                if word == "true" || word.len() > 40 || word.parse::<f64>().is_ok() =>
            {
                names.push(name.clone())
            }
            PropertyValue::StringValue(word) => {
                names.extend([format!("{name}={word}"), name.clone()])
            }
            _ => {}
        }
    }
}

fn tile_heap(tileset: &Tileset, id: u32, layer: &Heap) -> Heap {
    let mut heap = layer.clone();
    if let Some(tile) = tileset.get_tile(id) {
        heap.names.push(tile.user_type.clone());
        add_properties(&tile.properties, &mut heap.names, &mut heap.denied);
        let objects = tile.collision.iter().flat_map(|shapes| shapes.object_data());
        let classes: BTreeSet<_> = objects
            .filter(|object| collider(object).is_some())
            .map(|object| &object.user_type)
            .collect();
        heap.names
            .extend(classes.first().filter(|_| classes.len() == 1).map(|class| (*class).clone()));
        heap.names.extend((!classes.is_empty()).then(|| HAS_SHAPES.to_owned()));
    }
    heap.names.retain(|name| !name.is_empty());
    heap
}

fn add_layer(layer: Layer, parent: &Heap, offset: Vec2, cell: Vec2, sheet: &mut Sheet) {
    let (offset, mut own) = (offset + vec2(layer.offset_x, layer.offset_y), Heap::default());
    own.layer = vec![layer.name.clone(), layer.user_type.clone()];
    add_properties(&layer.properties, &mut own.layer, &mut own.denied);
    own.layer.extend(parent.layer.iter().cloned());
    own.layer.retain(|name| !name.is_empty());
    sheet.declared.extend(own.layer.iter().cloned());
    match layer.layer_type() {
        LayerType::Group(group) => {
            group.layers().for_each(|inner| add_layer(inner, &own, offset, cell, sheet))
        }
        LayerType::Objects(objects) => {
            for heap in objects.objects().filter_map(|one| object(one, &own, offset)) {
                sheet.weight += weight(&heap.shapes);
                if sheet.is_too_large() {
                    return;
                }
                sheet.heaps.push(heap);
            }
        }
        LayerType::Tiles(tiles) => {
            let mut heaps = BTreeMap::new();
            each_tile(&tiles, |x, y, tile| {
                if sheet.is_too_large() {
                    return;
                }
                let (set, id) = (tile.get_tileset(), tile.id());
                let (heap, look) = heaps
                    .entry((tile.tileset_index(), id))
                    .or_insert_with(|| (tile_heap(set, id, &own), tile_shapes(set, id)));
                let before = heap.shapes.len();
                add_tile(heap, tile, look, offset + vec2(x as f32, y as f32) * cell, cell);
                // A box that joins the last one adds nothing.
                sheet.weight += weight(&look.2).max(1) - usize::from(heap.shapes.len() == before);
            });
            sheet.heaps.extend(heaps.into_values().map(|(heap, _)| heap));
        }
        LayerType::Image(_) => {}
    }
}

fn each_tile(layer: &TileLayer, mut visit: impl FnMut(i32, i32, LayerTile)) {
    let mut block = |left: i32, top: i32, width: u32, height: u32| {
        for (x, y) in (top..top + height as i32)
            .flat_map(|y| (left..left + width as i32).map(move |x| (x, y)))
        {
            layer.get_tile(x, y).into_iter().for_each(|tile| visit(x, y, tile));
        }
    };
    match layer {
        TileLayer::Finite(whole) => block(0, 0, whole.width(), whole.height()),
        TileLayer::Infinite(endless) => {
            let mut chunks: Vec<_> = endless.chunk_data().map(|(at, _)| at).collect();
            chunks.sort_unstable();
            for (x, y) in chunks {
                block(
                    x * ChunkData::WIDTH as i32,
                    y * ChunkData::HEIGHT as i32,
                    ChunkData::WIDTH,
                    ChunkData::HEIGHT,
                );
            }
        }
    }
}

/// Against the limit on shapes, each four corners count as one.
fn weight(shapes: &[Shape]) -> usize {
    let one = |shape: &Shape| match shape {
        Shape::Box(..) => 1,
        Shape::Polygon(points) | Shape::Line(points) => points.len().div_ceil(4),
    };
    shapes.iter().map(one).sum()
}

/// One of a tile's collision objects, unless it only marks a point.
fn collider(object: &ObjectData) -> Option<Shape> {
    let shape = outline(object)?.moved(placing(object, Vec2::ZERO));
    (shape.bounds().0 != shape.bounds().1).then_some(shape)
}

/// A tile's size in pixels, whether it has an image of its own, and its collision shapes.
type Look = (Vec2, bool, Vec<Shape>);

fn tile_shapes(tileset: &Tileset, id: u32) -> Look {
    let tile = tileset.get_tile(id);
    let own = tile
        .as_ref()
        .and_then(|tile| tile.image_rect)
        .map(|rect| vec2(rect.width as f32, rect.height as f32))
        .filter(|size| size.min_element() > 0.0);
    let size =
        own.unwrap_or(vec2(tileset.tile_width as f32, tileset.tile_height as f32)).max(Vec2::ONE);
    let objects =
        tile.iter().flat_map(|tile| tile.collision.iter().flat_map(|shapes| shapes.object_data()));
    (size, own.is_some(), objects.filter_map(collider).collect())
}

/// Turns a tile of `size` as its flags say, into a box of `drawn` pixels from zero.
fn flipping(size: Vec2, drawn: Vec2, [across, down, diagonal]: [bool; 3]) -> Affine2 {
    let (swap, size) = if diagonal {
        (Mat2::from_cols(Vec2::Y, Vec2::X), vec2(size.y, size.x))
    } else {
        (Mat2::IDENTITY, size)
    };
    let flips = vec2(across.into(), down.into());
    Affine2::from_mat2_translation(
        Mat2::from_diagonal((1.0 - 2.0 * flips) * drawn / size) * swap,
        flips * drawn,
    )
}

fn add_tile(heap: &mut Heap, tile: LayerTile, look: &Look, corner: Vec2, cell: Vec2) {
    let tileset = tile.get_tileset();
    let (size, has_own_image, ref shapes) = *look;
    // An image that overhangs by part of a cell is a drawing of depth, and stands on its cell.
    if shapes.is_empty() && !has_own_image && size % cell != Vec2::ZERO {
        return heap.add(Shape::Box(corner, corner + cell));
    }
    let whole = shapes.is_empty().then_some(Shape::Box(Vec2::ZERO, size));
    let turned = if tile.flip_d { vec2(size.y, size.x) } else { size };
    let drawn = if tileset.tile_render_size == TileRenderSize::Grid { cell } else { turned };
    let corner =
        corner + Vec2::Y * (cell - drawn) + vec2(tileset.offset_x as f32, tileset.offset_y as f32);
    let placed = Affine2::from_translation(corner)
        * flipping(size, drawn, [tile.flip_h, tile.flip_v, tile.flip_d]);
    shapes.iter().chain(&whole).for_each(|shape| heap.add(shape.moved(placed)));
}

/// Quarter turns are exact, so that a box stays one.
fn placing(object: &ObjectData, offset: Vec2) -> Affine2 {
    let turn = Vec2::from_angle(object.rotation.to_radians());
    let turn = if object.rotation % 90.0 == 0.0 { turn.round() } else { turn };
    Affine2::from_cols(turn, turn.perp(), offset + vec2(object.x, object.y))
}

/// Around its own origin. Text has none.
fn outline(object: &ObjectData) -> Option<Shape> {
    let all = |points: &[(f32, f32)]| points.iter().map(|point| Vec2::from(*point)).collect();
    Some(match object.shape {
        ObjectShape::Rect { width, height } => Shape::Box(Vec2::ZERO, vec2(width, height)),
        ObjectShape::Ellipse { width, height } | ObjectShape::Capsule { width, height } => {
            let (half, angle) = (vec2(width, height) / 2.0, TAU / f32::from(ROUND));
            let radii = if matches!(object.shape, ObjectShape::Ellipse { .. }) {
                half
            } else {
                Vec2::splat(half.min_element())
            };
            // A little larger, so that it has the same area.
            let corner = |step: u8| {
                Vec2::from_angle((f32::from(step) + 0.5) * angle) * (angle / angle.sin()).sqrt()
            };
            Shape::Polygon(
                (0..ROUND)
                    .map(corner)
                    .map(|way| half + way * radii + way.signum() * (half - radii))
                    .collect(),
            )
        }
        ObjectShape::Polygon { ref points } => Shape::Polygon(all(points)),
        ObjectShape::Polyline { ref points } => Shape::Line(all(points)),
        ObjectShape::Text { .. } => return None,
        _ => Shape::Box(Vec2::ZERO, Vec2::ZERO),
    })
}

/// Where in a tile object its position is, as shares of its size.
fn anchor(alignment: ObjectAlignment) -> Vec2 {
    use ObjectAlignment as At;
    let x = match alignment {
        At::Top | At::Center | At::Bottom => 0.5,
        At::TopRight | At::Right | At::BottomRight => 1.0,
        _ => 0.0,
    };
    let y = match alignment {
        At::TopLeft | At::Top | At::TopRight => 0.0,
        At::Left | At::Center | At::Right => 0.5,
        _ => 1.0,
    };
    vec2(x, y)
}

fn object(object: Object, layer: &Heap, offset: Vec2) -> Option<Heap> {
    let (mut heap, mut shapes, mut placed) =
        (layer.clone(), vec![outline(&object)?], placing(&object, offset));
    heap.names = vec![object.user_type.clone(), object.name.clone()];
    add_properties(&object.properties, &mut heap.names, &mut heap.denied);
    if let Some(tile) = object.get_tile() {
        let (tileset, given) = (tile.get_tileset(), shapes[0].bounds().1);
        let (size, _, own) = tile_shapes(tileset, tile.id());
        let drawn = if given.min_element() > 0.0 { given } else { size };
        shapes = if own.is_empty() { vec![Shape::Box(Vec2::ZERO, size)] } else { own };
        let shift = vec2(tileset.offset_x as f32, tileset.offset_y as f32) * drawn / size
            - anchor(tileset.object_alignment) * drawn;
        placed = placed
            * Affine2::from_translation(shift)
            * flipping(size, drawn, [tile.flip_h, tile.flip_v, false]);
        heap = tile_heap(tileset, tile.id(), &heap);
    }
    heap.names.retain(|name| !name.is_empty());
    let properties: BTreeMap<_, _> = object.properties.iter().collect();
    let links = properties.values().filter_map(|value| {
        if let PropertyValue::ObjectValue(id @ 1..) = value { Some(id.to_string()) } else { None }
    });
    let is_named = !object.user_type.is_empty()
        || !object.name.is_empty()
        || object
            .get_tile()
            .and_then(|tile| tile.get_tile())
            .is_some_and(|tile| !tile.user_type.is_empty());
    let thing = Thing {
        id: object.id().to_string(),
        links: links.collect(),
        is_nameless: !is_named,
        ..Thing::default()
    };
    Some(Heap {
        shapes: shapes.iter().map(|shape| shape.moved(placed)).collect(),
        thing: Some(thing),
        ..heap
    })
}
