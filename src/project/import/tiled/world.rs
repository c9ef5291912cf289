//! Finds the maps of a Tiled world, and where each lies.

use std::fs;

use glam::{Vec2, vec2};
use regex_lite::Regex;

use super::format::{TiledWorld, TiledWorldPattern};
use crate::{level::MAX_BOUNDS, project::Location};

pub(super) struct PlacedMap {
    /// The map's path from the world's folder.
    pub name: String,
    /// The map's upper left corner, in pixels.
    pub position: Vec2,
}

/// Returns the maps that a world lists, and then those in its folder that its patterns match.
pub(super) fn maps(file: &Location, text: &str) -> Result<Vec<PlacedMap>, String> {
    let world: TiledWorld = serde_json::from_str(text)
        .map_err(|error| format!("it is not a world as Tiled writes it: {error}"))?;
    let mut maps: Vec<_> = (world.maps.into_iter())
        .map(|map| PlacedMap { name: map.file_name, position: vec2(map.x, map.y) })
        .collect();

    let entries = fs::read_dir(file.parent().path()).into_iter().flatten().flatten();
    let mut files: Vec<_> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    files.sort();
    for pattern in &world.patterns {
        if maps.len() <= MAX_BOUNDS {
            maps.extend(maps_matching(pattern, &files)?);
        }
    }

    match maps.len() {
        0 => Err("this world has no maps".to_owned()),
        1..=MAX_BOUNDS => Ok(maps),
        _ => Err("this world is past the limit of 1,024 maps".to_owned()),
    }
}

fn maps_matching(pattern: &TiledWorldPattern, files: &[String]) -> Result<Vec<PlacedMap>, String> {
    let pattern_error =
        |reason: &dyn std::fmt::Display| format!("in the pattern `{}`: {reason}", pattern.regexp);
    let regex = Regex::new(&pattern.regexp).map_err(|error| pattern_error(&error))?;
    if regex.captures_len() != 3 {
        return Err(pattern_error(&"it needs two groups, for x and y"));
    }
    let step = vec2(pattern.multiplier_x.unwrap_or(1.0), pattern.multiplier_y.unwrap_or(1.0));
    let placed = |name: &String| {
        let captures = regex.captures(name)?;
        // The pattern also matches the start of an editor's backup, such as `0-1.tmx~`, which is not a map.
        let is_whole_match = captures.get(0)?.end() == name.len() || is_map(name);
        let number = |group| captures.get(group)?.as_str().parse::<f32>().ok();
        let position =
            vec2(number(1)?, number(2)?) * step + vec2(pattern.offset_x, pattern.offset_y);
        is_whole_match.then(|| PlacedMap { name: name.clone(), position })
    };
    Ok(files.iter().filter_map(placed).collect())
}

fn is_map(name: &str) -> bool {
    crate::project::spelling::has_extension(name, &["tmx", "tmj", "json"])
}
