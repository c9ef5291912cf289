//! Opens the tilesets and templates that a map names, each only once.

use std::{collections::BTreeMap, rc::Rc};

use glam::{Vec2, uvec2};
use roxmltree::Node;
use serde::de::DeserializeOwned;

use super::{
    format::{self, Object, Tiles, class_of},
    properties::{Types, Values},
    tileset::{Tile, TileData, Tileset, Tilesets, anchor},
    xml,
};
use crate::project::{
    Location,
    import::{
        Reader,
        art::{ImageFile, Region},
        raw::{Listing, Name, weight_of},
    },
};

/// An object with all that it inherits from its template, its tile and its class.
pub(super) struct ResolvedObject {
    pub object: Object,
    pub tile: Option<Tile>,
    pub class: String,
    pub properties: Values,
}

impl ResolvedObject {
    /// Its class, or else its name. A class that is only its tile's comes last.
    pub fn label(&self) -> Option<&str> {
        let Object { kind, class, name, .. } = &self.object;
        let labels = [class_of(kind, class), name.as_deref().unwrap_or_default(), &self.class];
        labels.into_iter().find(|label| !label.is_empty())
    }

    /// Whether it or its template has a class, as opposed to its tile.
    pub fn states_a_class(&self) -> bool {
        !self.object.kind.is_empty()
    }

    pub fn names(&self) -> Vec<Name> {
        let listing = if !self.states_a_class() { Listing::Always } else { Listing::WithRole };
        let name = Name::identity(self.object.name.as_deref().unwrap_or_default(), listing);
        let class = Name::identity(&self.class, Listing::Always);
        name.into_iter().chain(class).chain(self.properties.names(self.label().is_none())).collect()
    }
}

/// A color as Tiled writes it, `#RRGGBB` or `#AARRGGBB`, as red, green, blue and alpha.
pub(super) fn color(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue, if digits.len() > 6 { alpha } else { 255 }])
}

/// `None` for an empty path.
pub(super) fn image_file(folder: &Location, path: &str, color_key: &str) -> Option<ImageFile> {
    let color_key = color(color_key).map(|[red, green, blue, _]| [red, green, blue]);
    (!path.is_empty()).then(|| ImageFile { location: folder.join(path), color_key })
}

/// A template's object, and the tileset that its tile is from.
type Template = (Object, Tilesets);

pub(super) struct Loader<'a, 'b> {
    reader: &'a mut Reader<'b>,
    pub types: Types,
    tilesets: BTreeMap<Location, Rc<Tileset>>,
    /// By the folder that names each, its path from there, and whether its tile has been looked up.
    templates: BTreeMap<(Location, String, bool), Rc<Template>>,
}

impl<'a, 'b> Loader<'a, 'b> {
    pub fn new(reader: &'a mut Reader<'b>, types: Types) -> Self {
        Self { reader, types, tilesets: BTreeMap::new(), templates: BTreeMap::new() }
    }

    /// Reads a `map`, a `tileset` or a `template`, from JSON or XML.
    pub fn parse<T: DeserializeOwned>(
        &mut self,
        file: &Location,
        what: &str,
        from_xml: fn(Node) -> Result<T, String>,
    ) -> Result<T, String> {
        let text = self.reader.read(file)?;
        let parsed = if text.trim_start().starts_with('{') {
            serde_json::from_str(&text)
                .map_err(|error| format!("it is not a {what} as Tiled writes it: {error}"))
        } else {
            xml::parse(&text, what, from_xml)
        };
        parsed.map_err(|why| format!("{}: {why}", file.label()))
    }

    /// `folder` is that of the file that lists them.
    pub fn tilesets(
        &mut self,
        listed: impl IntoIterator<Item = format::Tileset>,
        folder: &Location,
    ) -> Result<Tilesets, String> {
        let mut tilesets = Tilesets::default();
        for entry in listed {
            let first = entry.firstgid;
            let tileset = match &entry.source {
                Some(path) => self.external_tileset(&folder.join(path))?,
                None => Rc::new(self.tileset(entry, folder)?),
            };
            tilesets.0.insert(first, tileset);
        }
        Ok(tilesets)
    }

    fn external_tileset(&mut self, file: &Location) -> Result<Rc<Tileset>, String> {
        if let Some(known) = self.tilesets.get(&file.canonical()) {
            return Ok(known.clone());
        }
        let written = self.parse(file, "tileset", xml::tileset)?;
        let tileset = self.tileset(written, &file.parent());
        let tileset = Rc::new(tileset.map_err(|why| format!("{}: {why}", file.label()))?);
        self.tilesets.insert(file.canonical(), tileset.clone());
        Ok(tileset)
    }

    fn tileset(&mut self, written: format::Tileset, folder: &Location) -> Result<Tileset, String> {
        let number =
            |id: &str| id.parse::<u32>().map_err(|_| format!("`{id:.20}` is no tile's id"));
        let mut tiles = BTreeMap::<u32, format::Tile>::new();
        match written.tiles {
            Tiles::List(list) => tiles.extend(list.into_iter().map(|tile| (tile.id, tile))),
            Tiles::ById(by_id) => {
                for (id, tile) in by_id {
                    tiles.insert(number(&id)?, tile);
                }
            }
        }
        for (id, properties) in written.tileproperties {
            tiles.entry(number(&id)?).or_default().properties = properties;
        }
        let mut tileset = Tileset {
            tile_size: uvec2(written.tilewidth, written.tileheight),
            margin: written.margin,
            spacing: written.spacing,
            image: image_file(folder, &written.image, &written.transparentcolor),
            offset: written.tileoffset.into(),
            anchor: anchor(&written.objectalignment),
            fills_cell: written.tilerendersize == "grid",
            keeps_aspect: written.fillmode == "preserve-aspect-fit",
            tiles: BTreeMap::new(),
        };
        for (id, tile) in tiles {
            let data = self.tile(tile, folder).map_err(|why| format!("in the tile {id}, {why}"))?;
            tileset.tiles.insert(id, data);
        }
        Ok(tileset)
    }

    fn tile(&mut self, tile: format::Tile, folder: &Location) -> Result<TileData, String> {
        let class = class_of(&tile.kind, &tile.class).to_owned();
        let properties = self.types.values(&tile.properties)?;
        let all = self.types.defaults(&class, "tile")?.overridden_by(&properties);
        let names: Vec<_> =
            Name::identity(&class, Listing::Always).into_iter().chain(all.names(true)).collect();
        self.reader.count_names(weight_of(&names))?;

        let mut colliders = Vec::new();
        for object in tile.objectgroup.iter().flat_map(|group| &group.objects) {
            let resolved = self.object(object, None, folder)?;
            let shape = resolved.object.outline().map(|own| own.moved(resolved.object.placement()));
            if let Some(shape) = shape.filter(|shape| !shape.is_point()) {
                let names = resolved.names();
                self.reader.count_names(weight_of(&names))?;
                colliders.push((names, shape));
            }
        }

        let size = tile.width.or(tile.imagewidth).zip(tile.height.or(tile.imageheight));
        let size = size.map(|(width, height)| uvec2(width, height));
        let size = size.filter(|size| size.min_element() > 0 && !tile.image.is_empty());
        let corner = uvec2(tile.x, tile.y);
        let region = size.map_or(Region::Whole, |size| Region::Rectangle { corner, size });
        let own_image = image_file(folder, &tile.image, "").map(|image| (image, region));
        let own_size: Option<Vec2> = size.map(|size| size.as_vec2());
        Ok(TileData { class, properties, names, colliders, own_size, own_image })
    }

    /// Counts names against the limit on them.
    pub fn count_names(&mut self, count: usize) -> Result<(), String> {
        self.reader.count_names(count)
    }

    /// `tilesets` is `None` for a collision shape. That is never a tile, so a tileset and a template cannot
    /// send the loader round in a circle.
    pub fn object(
        &mut self,
        own: &Object,
        tilesets: Option<&Tilesets>,
        folder: &Location,
    ) -> Result<ResolvedObject, String> {
        let template = match &own.template {
            Some(path) => self.template(folder, path, tilesets.is_some())?,
            None => Rc::default(),
        };
        let (base, its_tilesets) = &*template;
        let tile = match (tilesets, own.gid, base.gid) {
            (Some(tilesets), Some(gid), _) => tilesets.tile(gid)?,
            (Some(_), None, Some(gid)) => its_tilesets.tile(gid)?,
            _ => None,
        };
        let data = tile.as_ref().and_then(Tile::data);

        let stated = class_of(class_of(&own.kind, &own.class), class_of(&base.kind, &base.class));
        let class = class_of(stated, data.map_or("", |data| &data.class)).to_owned();
        // A class that comes with the tile may be meant for tiles alone.
        let mut properties = self.types.defaults(&class, "object")?;
        if stated.is_empty() {
            properties = properties.overridden_by(&self.types.defaults(&class, "tile")?);
        }
        if let Some(data) = data {
            properties = properties.overridden_by(&data.properties);
        }
        let properties = properties
            .overridden_by(&self.types.values(&base.properties)?)
            .overridden_by(&self.types.values(&own.properties)?);

        self.reader.count_names(properties.weight())?;

        let shaped = if own.states_a_shape() { own } else { base };
        let object = Object {
            id: own.id,
            name: own.name.clone().or_else(|| base.name.clone()),
            kind: stated.to_owned(),
            gid: own.gid.or(base.gid),
            x: own.x,
            y: own.y,
            width: own.width.or(base.width),
            height: own.height.or(base.height),
            rotation: own.rotation.or(base.rotation),
            visible: own.visible.or(base.visible),
            point: shaped.point,
            ellipse: shaped.ellipse,
            capsule: shaped.capsule,
            polygon: shaped.polygon.clone(),
            polyline: shaped.polyline.clone(),
            text: shaped.text,
            ..Object::default()
        };
        Ok(ResolvedObject { object, tile, class, properties })
    }

    /// A template's own `template` is not followed, as in Tiled.
    fn template(
        &mut self,
        folder: &Location,
        path: &str,
        with_tile: bool,
    ) -> Result<Rc<Template>, String> {
        let key = (folder.clone(), path.to_owned(), with_tile);
        if let Some(known) = self.templates.get(&key) {
            return Ok(known.clone());
        }
        let file = folder.join(path);
        let format::Template { tileset, object } = self.parse(&file, "template", xml::template)?;
        let tilesets = self.tilesets(tileset.filter(|_| with_tile), &file.parent())?;
        Ok(self.templates.entry(key).or_insert(Rc::new((object, tilesets))).clone())
    }
}
