//! Levels from LDtk and Tiled.

mod files;
mod ldtk;
mod playing;
mod public;
mod relinking;
mod roles;
mod tiled;

use std::path::Path;

use lurcher::{Level, Vec2};
use serde_json::{Value, json};

use crate::program::Folder;

const LEVEL: &str = "content/levels/a.ron";

fn import(folder: &Folder, file: &Path, options: &str) -> Value {
    let ran =
        folder.run_on(&format!("import -o content/levels/a.ron --json --view {options}"), file);
    ran.expect(0, &[]);
    ran.json()
}

pub const OLD_LDTK: &str = r#"{"jsonVersion": "0.9.3", "defaultGridSize": 16,
"defs": {"layers": [{"identifier": "Collisions", "intGridValues": [{"value": 1}, {"value": 2, "identifier": "ladder"}, {"value": 3, "identifier": "water"}]}]},
"levels": [{"identifier": "One", "pxHei": 32, "layerInstances": [
 {"__identifier": "Collisions", "__cWid": 4, "__cHei": 1, "__gridSize": 8, "__pxTotalOffsetY": 24, "intGridCsv": [1, 1, 2, 3]},
 {"__identifier": "Things", "__cWid": 2, "__cHei": 2, "__gridSize": 16, "entityInstances": [
  {"__identifier": "Hero", "__pivot": [1, 0.5], "px": [16, 16], "width": 16, "height": 16, "fieldInstances": [{"__identifier": "post", "__value": [{"cx": 0, "cy": 0}]}]}]}]}]}"#;

/// A map that has been imported.
struct Imported {
    folder: Folder,
    json: Value,
    level: Level,
}

impl Imported {
    /// The first of `files` is the map. `options` start with the view.
    fn with(files: &[(&str, &str)], options: &str) -> Self {
        let folder = Folder::new(files);
        let json = import(&folder, Path::new(files[0].0), options);
        let level = Level::read(folder.path(LEVEL)).unwrap();
        // What was just written needs no note.
        assert!(!folder.run_on("check", LEVEL).err.contains("no role"));
        Self { folder, json, level }
    }

    fn tmx(map: &str, options: &str) -> Self {
        Self::with(&[("a.tmx", map)], options)
    }

    fn area(&self) -> f64 {
        self.json["solid_area"].as_f64().unwrap()
    }

    fn spawns(&self, tag: &str) -> Vec<Vec2> {
        let tagged =
            self.level.spawns.iter().filter(|spawn| spawn.tags.iter().any(|own| own == tag));
        tagged.map(|spawn| spawn.at).collect()
    }
}

/// A Tiled map of 6 by 4 cells of 10 pixels. `tiles` is the inside of its tileset.
fn tmx(tiles: &str, layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="6" height="4" tilewidth="10" tileheight="10">
<tileset firstgid="1" tilewidth="10" tileheight="10">{tiles}</tileset>{layers}</map>"#
    )
}

/// The same with a floor of 6 square meters.
fn floored(tiles: &str, layers: &str) -> String {
    tmx(tiles, &(cells("name='Walls'", "////111111") + layers))
}

/// A layer of that map. Each row starts with a slash and may end early, and each digit is a tile.
fn cells(attributes: &str, rows: &str) -> String {
    let rows = rows.split('/').skip(1).chain(std::iter::repeat("")).take(4);
    let ids: Vec<_> = rows
        .flat_map(|row| format!("{row:0<6}").into_bytes())
        .map(|id| (id - b'0').to_string())
        .collect();
    format!(
        "<layer {attributes} width='6' height='4'><data encoding='csv'>{}</data></layer>",
        ids.join(",")
    )
}

fn objects(name: &str, inside: &str) -> String {
    format!("<objectgroup name='{name}'>{inside}</objectgroup>")
}

fn hitboxes(inside: &str) -> String {
    objects("", inside)
}

/// From pairs such as `solid=true kind=ice`.
fn properties(pairs: &str) -> String {
    let pairs = pairs.split(' ').map(|pair| pair.split_once('=').unwrap());
    let all: String =
        pairs.map(|(name, value)| format!("<property name='{name}' value='{value}'/>")).collect();
    format!("<properties>{all}</properties>")
}

/// An LDtk project whose default grid is 16. Each level has a name, an `iid` and layers, and is 64 by 32 pixels.
fn ldtk(defs: Value, levels: &[(&str, &str, Value)]) -> String {
    let level = |(name, iid, layers): &(&str, &str, Value)| json!({ "identifier": name, "iid": iid, "pxWid": 64, "pxHei": 32, "layerInstances": layers });
    let levels: Vec<_> = levels.iter().map(level).collect();
    json!({ "jsonVersion": "1.5.3", "defaultGridSize": 16, "defs": defs, "levels": levels })
        .to_string()
}

/// A layer of such a level, with `more` fields.
fn ldtk_layer(name: &str, grid: u32, more: Value) -> Value {
    let mut layer = json!({ "__identifier": name, "__gridSize": grid, "__cWid": 64 / grid, "__cHei": 32 / grid });
    layer.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    layer
}

/// An IntGrid of 8 by 4 cells of 8 pixels, whose bottom row starts with `count` ones.
fn ldtk_floor(count: usize) -> Value {
    let cells: Vec<_> = (0..32).map(|at| u8::from((24..24 + count).contains(&at))).collect();
    ldtk_layer("Walls", 8, json!({ "intGridCsv": cells }))
}
