//! Keeps what a designer has placed where it is against the map, when the map's scale changes.

use std::path::{Path, PathBuf};

use crate::tools::scenario::Scenario;
use lurcher::{
    Level, Limits,
    project::{Document, Location, is_level, is_ron, scale_numbers, spelling::is_named},
};

/// `text`, which holds the additions of `own`, with their places and sizes scaled. Jumps and speeds belong to
/// bodies, and stay.
pub(super) fn level(text: &str, own: &Level, factor: f32) -> String {
    let lists: [(&str, usize, &[&str]); 11] = [
        ("walls", own.walls.len(), &["min", "max"]),
        ("slopes", own.slopes.len(), &["from", "to"]),
        ("polygons", own.polygons.len(), &["points"]),
        ("areas", own.areas.len(), &["min", "max"]),
        ("platforms", own.platforms.len(), &["at", "width", "rise"]),
        ("ladders", own.ladders.len(), &["at", "height"]),
        ("hazards", own.hazards.len(), &["min", "max", "points"]),
        ("portals", own.portals.len(), &["from", "to"]),
        ("nodes", own.nodes.len(), &["at", "radius"]),
        ("spawns", own.spawns.len(), &["at"]),
        ("bounds", own.bounds.len(), &["min", "max"]),
    ];
    let mut paths = Vec::new();
    for (list, count, fields) in lists {
        for index in 0..count {
            paths.extend(fields.iter().map(|field| format!("{list}/{index}/{field}")));
        }
    }
    scale_numbers(text, paths, factor)
}

/// The new text of each scenario that starts a body `at` a place in this level. They are sought in the project
/// whose `content` holds the level, or else in the folder of the scenario that an import writes.
pub(super) fn scenarios(level: &Path, usual: &Path, factor: f32) -> Vec<(PathBuf, String)> {
    let level = Location::disk(level).canonical();
    let content = level.path().ancestors().find(|folder| is_named(folder, "content"));
    let listed = |folder: Location| Some((folder.list(is_ron).ok()?, folder));
    // A game's own folder may have too many files to list.
    let folders =
        [content.and_then(Path::parent), content].into_iter().flatten().map(Location::shortest);
    let found = folders.chain([Location::disk(usual).parent()]).find_map(listed);
    let Some((files, folder)) = found else { return Vec::new() };
    let rescaled = |path: String| {
        let file = folder.join(&path);
        let document = Document::<Scenario>::read(file.clone(), &Limits::default(), None);
        let (text, scenario) = (document.source.ok()?, document.parsed.ok()?);
        if is_level(&file, &text)
            || file.parent().join(scenario.level.as_ref()?).canonical() != level
        {
            return None;
        }
        let places = scenario.entries().into_iter().map(|entry| format!("{}/at", entry.path));
        let new = scale_numbers(&text, places.collect(), factor);
        (*new != *text).then(|| (file.path().to_owned(), new))
    };
    files.into_iter().filter_map(rescaled).collect()
}
