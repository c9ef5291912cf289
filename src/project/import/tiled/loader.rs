//! Opens the tilesets and templates that a map names, each only once, and resolves what objects inherit from them.

use std::{collections::BTreeMap, rc::Rc};

use glam::{Vec2, uvec2};
use roxmltree::Node;
use serde::de::DeserializeOwned;

use super::{
    format::{TiledObject, TiledTemplate, TiledTile, TiledTiles, TiledTileset, class_of},
    properties::{FlatProperties, ProjectTypes},
    tileset::{LoadedTileset, TileData, TileRef, Tilesets, anchor},
    xml,
};
use crate::project::{
    Location,
    import::{
        art::{ImageFile, Region},
        file_reader::MapFileReader,
        raw::{Listing, MapName, weight_of_names},
    },
};

/// An object with all that it inherits from its template, its tile and its class.
pub(super) struct ResolvedObject {
    pub object: TiledObject,
    pub tile: Option<TileRef>,
    pub class: String,
    pub properties: FlatProperties,
}

impl ResolvedObject {
    /// Returns the object's class, or else its name. A class that is only its tile's comes last.
    pub fn label(&self) -> Option<&str> {
        let TiledObject { kind, class, name, .. } = &self.object;
        let labels = [class_of(kind, class), name.as_deref().unwrap_or_default(), &self.class];
        labels.into_iter().find(|label| !label.is_empty())
    }

    /// Returns the object's name or else its class, if the object is drawn point by point.
    pub fn line_name(&self) -> Option<&str> {
        let TiledObject { name, polygon, polyline, .. } = &self.object;
        let name = name.as_deref().filter(|name| !name.trim().is_empty()).or(self.label());
        name.filter(|_| polygon.is_some() || polyline.is_some())
    }

    /// Returns whether the object or its template has a class, and not only its tile.
    pub fn states_a_class(&self) -> bool {
        !self.object.kind.is_empty()
    }

    /// Returns the names that can give the object a role: its own name, its class and its properties.
    pub fn names(&self) -> Vec<MapName> {
        let listing = if self.states_a_class() { Listing::WithRole } else { Listing::Always };
        let name = MapName::identity(self.object.name.as_deref().unwrap_or_default(), listing);
        let class = MapName::identity(&self.class, Listing::Always);
        name.into_iter().chain(class).chain(self.properties.names(self.label().is_none())).collect()
    }
}

/// Parses a color as Tiled writes it, `#RRGGBB` or `#AARRGGBB`, into red, green, blue and alpha.
pub(super) fn color(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue, if digits.len() > 6 { alpha } else { 255 }])
}

/// Returns the image at `path` from `folder`, or `None` if the path is empty.
pub(super) fn image_file(folder: &Location, path: &str, color_key: &str) -> Option<ImageFile> {
    let color_key = color(color_key).map(|[red, green, blue, _]| [red, green, blue]);
    (!path.is_empty()).then(|| ImageFile { location: folder.join(path), color_key })
}

/// A template's object, and the tileset that its tile is from.
#[derive(Default)]
struct LoadedTemplate {
    object: TiledObject,
    tilesets: Tilesets,
}

/// Opens the files of a Tiled map or world, and caches the tilesets and templates among them.
pub(super) struct TiledLoader<'a, 'b> {
    reader: &'a mut MapFileReader<'b>,
    pub types: ProjectTypes,
    tilesets: BTreeMap<Location, Rc<LoadedTileset>>,
    /// The key is the folder that names the template, its path from there, and whether its tileset was loaded.
    templates: BTreeMap<(Location, String, bool), Rc<LoadedTemplate>>,
}

impl<'a, 'b> TiledLoader<'a, 'b> {
    pub fn new(reader: &'a mut MapFileReader<'b>, types: ProjectTypes) -> Self {
        Self { reader, types, tilesets: BTreeMap::new(), templates: BTreeMap::new() }
    }

    /// Reads a file from JSON or XML. `kind` is `map`, `tileset` or `template`.
    pub fn parse<T: DeserializeOwned>(
        &mut self,
        file: &Location,
        kind: &str,
        from_xml: fn(Node) -> Result<T, String>,
    ) -> Result<T, String> {
        let text = self.reader.read(file)?;
        let parsed = if text.trim_start().starts_with('{') {
            serde_json::from_str(&text)
                .map_err(|error| format!("it is not a {kind} as Tiled writes it: {error}"))
        } else {
            xml::parse(&text, kind, from_xml)
        };
        parsed.map_err(|reason| format!("{}: {reason}", file.label()))
    }

    /// Loads the tilesets that a map or a template lists. `folder` is that file's.
    pub fn tilesets(
        &mut self,
        entries: impl IntoIterator<Item = TiledTileset>,
        folder: &Location,
    ) -> Result<Tilesets, String> {
        let mut tilesets = Tilesets::default();
        for entry in entries {
            let first = entry.firstgid;
            let tileset = match &entry.source {
                Some(path) => self.external_tileset(&folder.join(path))?,
                None => Rc::new(self.tileset(entry, folder)?),
            };
            tilesets.0.insert(first, tileset);
        }
        Ok(tilesets)
    }

    fn external_tileset(&mut self, file: &Location) -> Result<Rc<LoadedTileset>, String> {
        if let Some(known) = self.tilesets.get(&file.canonical()) {
            return Ok(known.clone());
        }
        let written = self.parse(file, "tileset", xml::tileset)?;
        let tileset = self.tileset(written, &file.parent());
        let tileset = Rc::new(tileset.map_err(|reason| format!("{}: {reason}", file.label()))?);
        self.tilesets.insert(file.canonical(), tileset.clone());
        Ok(tileset)
    }

    fn tileset(
        &mut self,
        written: TiledTileset,
        folder: &Location,
    ) -> Result<LoadedTileset, String> {
        let parse_id =
            |id: &str| id.parse::<u32>().map_err(|_| format!("`{id:.20}` is no tile's id"));
        let mut tiles = BTreeMap::<u32, TiledTile>::new();
        match written.tiles {
            TiledTiles::List(list) => tiles.extend(list.into_iter().map(|tile| (tile.id, tile))),
            TiledTiles::ById(by_id) => {
                for (id, tile) in by_id {
                    tiles.insert(parse_id(&id)?, tile);
                }
            }
        }
        for (id, properties) in written.tileproperties {
            tiles.entry(parse_id(&id)?).or_default().properties = properties;
        }

        let mut tileset = LoadedTileset {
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
            let data =
                self.tile(tile, folder).map_err(|reason| format!("in the tile {id}, {reason}"))?;
            tileset.tiles.insert(id, data);
        }
        Ok(tileset)
    }

    fn tile(&mut self, tile: TiledTile, folder: &Location) -> Result<TileData, String> {
        let class = class_of(&tile.kind, &tile.class).to_owned();
        let properties = self.types.values(&tile.properties)?;
        let with_defaults = self.types.defaults(&class, "tile")?.overridden_by(&properties);
        let names: Vec<_> = MapName::identity(&class, Listing::Always)
            .into_iter()
            .chain(with_defaults.names(true))
            .collect();
        self.reader.count_names(weight_of_names(&names))?;

        let mut colliders = Vec::new();
        for object in tile.objectgroup.iter().flat_map(|group| &group.objects) {
            let resolved = self.object(object, None, folder)?;
            let shape = resolved
                .object
                .outline()
                .map(|outline| outline.transformed(resolved.object.placement()));
            if let Some(shape) = shape.filter(|shape| !shape.is_point()) {
                let names = resolved.names();
                self.reader.count_names(weight_of_names(&names))?;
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

    /// Counts uses of names against the limit on them.
    pub fn count_names(&mut self, count: usize) -> Result<(), String> {
        self.reader.count_names(count)
    }

    /// Fills in what an object inherits from its template, its tile and its class.
    ///
    /// `tilesets` is `None` for a collision shape. That is never a tile, so a tileset and a template that name each
    /// other cannot send the loader around in a circle.
    pub fn object(
        &mut self,
        written: &TiledObject,
        tilesets: Option<&Tilesets>,
        folder: &Location,
    ) -> Result<ResolvedObject, String> {
        let template = match &written.template {
            Some(path) => self.template(folder, path, tilesets.is_some())?,
            None => Rc::default(),
        };
        let LoadedTemplate { object: base, tilesets: template_tilesets } = &*template;
        let tile = match (tilesets, written.gid, base.gid) {
            (Some(tilesets), Some(gid), _) => tilesets.tile(gid)?,
            (Some(_), None, Some(gid)) => template_tilesets.tile(gid)?,
            _ => None,
        };
        let data = tile.as_ref().and_then(TileRef::data);

        let stated_class =
            class_of(class_of(&written.kind, &written.class), class_of(&base.kind, &base.class));
        let class = class_of(stated_class, data.map_or("", |data| &data.class)).to_owned();
        let mut properties = self.types.defaults(&class, "object")?;
        if stated_class.is_empty() {
            // A class that comes with the tile may be meant for tiles alone.
            properties = properties.overridden_by(&self.types.defaults(&class, "tile")?);
        }
        if let Some(data) = data {
            properties = properties.overridden_by(&data.properties);
        }
        let properties = properties
            .overridden_by(&self.types.values(&base.properties)?)
            .overridden_by(&self.types.values(&written.properties)?);

        self.reader.count_names(properties.weight())?;

        let shape_source = if written.states_a_shape() { written } else { base };
        let object = TiledObject {
            id: written.id,
            name: written.name.clone().or_else(|| base.name.clone()),
            kind: stated_class.to_owned(),
            gid: written.gid.or(base.gid),
            x: written.x,
            y: written.y,
            width: written.width.or(base.width),
            height: written.height.or(base.height),
            rotation: written.rotation.or(base.rotation),
            visible: written.visible.or(base.visible),
            point: shape_source.point,
            ellipse: shape_source.ellipse,
            capsule: shape_source.capsule,
            polygon: shape_source.polygon.clone(),
            polyline: shape_source.polyline.clone(),
            text: shape_source.text,
            ..TiledObject::default()
        };
        Ok(ResolvedObject { object, tile, class, properties })
    }

    /// Loads a template, and its tileset if `with_tile` is true.
    /// As in Tiled, a template's own `template` is not followed.
    fn template(
        &mut self,
        folder: &Location,
        path: &str,
        with_tile: bool,
    ) -> Result<Rc<LoadedTemplate>, String> {
        let key = (folder.clone(), path.to_owned(), with_tile);
        if let Some(known) = self.templates.get(&key) {
            return Ok(known.clone());
        }
        let file = folder.join(path);
        let TiledTemplate { tileset, object } = self.parse(&file, "template", xml::template)?;
        let tilesets =
            if with_tile { self.tilesets(tileset, &file.parent())? } else { Tilesets::default() };
        let template = Rc::new(LoadedTemplate { object, tilesets });
        Ok(self.templates.entry(key).or_insert(template).clone())
    }
}
