//! The command `import`, which links a level to an LDtk or Tiled map.
//!
//! This file builds small maps and imports them. `tiled` and `ldtk` cover each format, `roles`
//! covers what the map's names become, `markup` its paths and facings, and `relinking` a map that changes.
//! `playing` runs bodies in imported levels, `third_party` imports real maps, and `bad_maps` has the ones that are
//! refused.

mod bad_maps;
mod ldtk;
mod markup;
mod playing;
mod relinking;
mod roles;
mod third_party;
mod tiled;

use std::path::Path;

use lurcher::{Level, Vec2};
use serde_json::{Value, json};

use crate::support::TempFolder;

/// The level file that [`import`] writes.
const LEVEL: &str = "content/levels/a.ron";

/// Imports the map `file` into [`LEVEL`], and returns the JSON report. `options` start with the
/// view.
fn import(folder: &TempFolder, file: &Path, options: &str) -> Value {
    let output = folder
        .run_with_path(&format!("import -o content/levels/a.ron --json --view {options}"), file);
    output.assert_exit(0, &[]);
    output.json()
}

/// An LDtk project in the format of version 0.9, with one level called `One`.
pub const OLD_LDTK: &str = r#"{"jsonVersion": "0.9.3", "defaultGridSize": 16,
"defs": {"layers": [{"identifier": "Collisions", "intGridValues": [{"value": 1}, {"value": 2, "identifier": "ladder"}, {"value": 3, "identifier": "water"}]}]},
"levels": [{"identifier": "One", "pxHei": 32, "layerInstances": [
 {"__identifier": "Collisions", "__cWid": 4, "__cHei": 1, "__gridSize": 8, "__pxTotalOffsetY": 24, "intGridCsv": [1, 1, 2, 3]},
 {"__identifier": "Things", "__cWid": 2, "__cHei": 2, "__gridSize": 16, "entityInstances": [
  {"__identifier": "Hero", "__pivot": [1, 0.5], "px": [16, 16], "width": 16, "height": 16, "fieldInstances": [{"__identifier": "post", "__value": [{"cx": 0, "cy": 0}]}]}]}]}]}"#;

/// A map that has been imported: its project, the command's JSON report, and the level as a game
/// reads it.
struct Imported {
    folder: TempFolder,
    json: Value,
    level: Level,
}

impl Imported {
    /// Writes `files` and imports the first, which is the map. `options` start with the view.
    fn with(files: &[(&str, &str)], options: &str) -> Self {
        let folder = TempFolder::new(files);
        let json = import(&folder, Path::new(files[0].0), options);
        let level = Level::read(folder.path(LEVEL)).unwrap();
        // A level that was just written gives every name a role.
        assert!(!folder.run_with_path("check", LEVEL).stderr.contains("no role"));
        Self { folder, json, level }
    }

    /// Imports a Tiled map that needs no other file.
    fn tmx(map: &str, options: &str) -> Self {
        Self::with(&[("a.tmx", map)], options)
    }

    /// Returns the solid area in square meters.
    fn area(&self) -> f64 {
        self.json["solid_area"].as_f64().unwrap()
    }

    /// Returns the position of each spawn point that has `tag`.
    fn spawns(&self, tag: &str) -> Vec<Vec2> {
        let tagged =
            self.level.spawns.iter().filter(|spawn| spawn.tags.iter().any(|other| other == tag));
        tagged.map(|spawn| spawn.at).collect()
    }
}

/// Returns a Tiled map of 6 by 4 cells of 10 pixels. `tiles` is the inside of its tileset.
fn tmx(tiles: &str, layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="6" height="4" tilewidth="10" tileheight="10">
<tileset firstgid="1" tilewidth="10" tileheight="10">{tiles}</tileset>{layers}</map>"#
    )
}

/// Returns the same map as [`tmx`], with a layer `Walls` that holds a floor of 6 square meters.
fn tmx_with_floor(tiles: &str, layers: &str) -> String {
    tmx(tiles, &(cells("name='Walls'", "////111111") + layers))
}

/// Returns a tile layer for [`tmx`]. Each row starts with a slash and may end early, and each digit
/// is a tile.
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

/// Returns an object layer called `name`.
fn objects(name: &str, inside: &str) -> String {
    format!("<objectgroup name='{name}'>{inside}</objectgroup>")
}

/// Returns a tile's collision shapes, which Tiled stores as an object layer with no name.
fn hitboxes(inside: &str) -> String {
    objects("", inside)
}

/// Returns Tiled's custom properties, from pairs such as `solid=true kind=ice`.
fn properties(pairs: &str) -> String {
    let pairs = pairs.split(' ').map(|pair| pair.split_once('=').unwrap());
    let all: String =
        pairs.map(|(name, value)| format!("<property name='{name}' value='{value}'/>")).collect();
    format!("<properties>{all}</properties>")
}

/// Returns an LDtk project whose default grid is 16. Each level has a name, an `iid` and layers,
/// and is 64 by 32 pixels.
fn ldtk(defs: Value, levels: &[(&str, &str, Value)]) -> String {
    let level = |(name, iid, layers): &(&str, &str, Value)| json!({ "identifier": name, "iid": iid, "pxWid": 64, "pxHei": 32, "layerInstances": layers });
    let levels: Vec<_> = levels.iter().map(level).collect();
    json!({ "jsonVersion": "1.5.3", "defaultGridSize": 16, "defs": defs, "levels": levels })
        .to_string()
}

/// Returns a layer for a level of [`ldtk`], with the extra fields `more`.
fn ldtk_layer(name: &str, grid: u32, more: Value) -> Value {
    let mut layer = json!({ "__identifier": name, "__gridSize": grid, "__cWid": 64 / grid, "__cHei": 32 / grid });
    layer.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    layer
}

/// Returns an IntGrid of 8 by 4 cells of 8 pixels, whose bottom row starts with `count` ones.
fn ldtk_floor(count: usize) -> Value {
    let cells: Vec<_> = (0..32).map(|at| u8::from((24..24 + count).contains(&at))).collect();
    ldtk_layer("Walls", 8, json!({ "intGridCsv": cells }))
}
