//! Keeps what a designer has placed at the same spot on the map, when the map's scale changes.

use std::path::{Path, PathBuf};

use crate::tools::scenario::Scenario;
use lurcher::{
    Level, Limits,
    project::{Document, Location, is_level, is_ron, scale_numbers, spelling::is_named},
};

/// Returns `text`, which is that of `level`, with the positions and sizes of its additions scaled.
///
/// Jumps and speeds belong to bodies, so they stay as they are.
pub(super) fn scale_level(text: &str, level: &Level, factor: f32) -> String {
    let lists: [(&str, usize, &[&str]); 12] = [
        ("walls", level.walls.len(), &["min", "max"]),
        ("slopes", level.slopes.len(), &["from", "to"]),
        ("polygons", level.polygons.len(), &["points"]),
        ("areas", level.areas.len(), &["min", "max"]),
        ("platforms", level.platforms.len(), &["at", "width", "rise"]),
        ("ladders", level.ladders.len(), &["at", "height"]),
        ("hazards", level.hazards.len(), &["min", "max", "points"]),
        ("portals", level.portals.len(), &["from", "to"]),
        ("nodes", level.nodes.len(), &["at", "radius"]),
        ("spawns", level.spawns.len(), &["at"]),
        ("paths", level.paths.len(), &["points"]),
        ("bounds", level.bounds.len(), &["min", "max"]),
    ];
    let mut paths = vec!["tiles/top_left".to_owned(), "tiles/tile_size".to_owned()];
    for (list, count, fields) in lists {
        for index in 0..count {
            paths.extend(fields.iter().map(|field| format!("{list}/{index}/{field}")));
        }
    }
    scale_numbers(text, paths, factor)
}

/// Returns the path and the new text of each scenario that starts a body `at` a position in this level.
///
/// `default_scenario` is the scenario that an import writes for the level.
pub(super) fn scale_scenarios(
    level: &Path,
    default_scenario: &Path,
    factor: f32,
) -> Vec<(PathBuf, String)> {
    let level = Location::disk(level).canonical();
    let scale_scenario = |file: Location| {
        let document = Document::<Scenario>::read(file.clone(), &Limits::default(), None);
        let text = document.source.ok()?;
        let scenario = document.parsed.ok()?;
        if is_level(&file, &text)
            || file.parent().join(scenario.level.as_ref()?).canonical() != level
        {
            return None;
        }
        let positions = scenario.entries().into_iter().map(|entry| format!("{}/at", entry.path));
        let scaled = scale_numbers(&text, positions.collect(), factor);
        (*scaled != *text).then(|| (file.path().to_owned(), scaled))
    };
    nearby_ron_files(&level, default_scenario).into_iter().filter_map(scale_scenario).collect()
}

/// Returns the RON files of the project whose `content` holds the level, or else those in the scenario's folder.
fn nearby_ron_files(level: &Location, default_scenario: &Path) -> Vec<Location> {
    let content = level.path().ancestors().find(|folder| is_named(folder, "content"));
    let project = content.and_then(Path::parent);
    // A game's own folder may have too many files to list, and then `content` alone is tried.
    let folders =
        [project, content].into_iter().flatten().map(Location::relative_to_working_folder);
    for folder in folders.chain([Location::disk(default_scenario).parent()]) {
        if let Ok(paths) = folder.list(is_ron) {
            return paths.iter().map(|path| folder.join(path)).collect();
        }
    }
    Vec::new()
}
