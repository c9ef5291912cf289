//! The maps of a Tiled world, and where each lies.

use std::fs;

use glam::{Vec2, vec2};
use regex_lite::Regex;

use super::format::{World, WorldPattern};
use crate::{level::MAX_BOUNDS, project::Location};

pub(super) struct PlacedMap {
    /// Its path from the world's folder.
    pub name: String,
    /// Its upper left corner, in pixels.
    pub position: Vec2,
}

/// Those that it lists, and then those in its folder that its patterns match.
pub(super) fn maps(file: &Location, text: &str) -> Result<Vec<PlacedMap>, String> {
    let world: World = serde_json::from_str(text)
        .map_err(|error| format!("it is not a world as Tiled writes it: {error}"))?;
    let mut maps: Vec<_> = (world.maps.into_iter())
        .map(|map| PlacedMap { name: map.file_name, position: vec2(map.x, map.y) })
        .collect();
    let entries = fs::read_dir(file.parent().path()).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.filter_map(|one| one.file_name().into_string().ok()).collect();
    files.sort();
    for pattern in &world.patterns {
        if maps.len() <= MAX_BOUNDS {
            maps.extend(matching(pattern, &files)?);
        }
    }
    match maps.len() {
        0 => Err("this world has no maps".to_owned()),
        1..=MAX_BOUNDS => Ok(maps),
        _ => Err("this world is past the limit of 1,024 maps".to_owned()),
    }
}

fn matching(pattern: &WorldPattern, files: &[String]) -> Result<Vec<PlacedMap>, String> {
    let wrong = |why: &dyn std::fmt::Display| format!("in the pattern `{}`: {why}", pattern.regexp);
    let regex = Regex::new(&pattern.regexp).map_err(|error| wrong(&error))?;
    if regex.captures_len() != 3 {
        return Err(wrong(&"it needs two groups, for x and y"));
    }
    let step = vec2(pattern.multiplier_x.unwrap_or(1.0), pattern.multiplier_y.unwrap_or(1.0));
    let placed = |name: &String| {
        let found = regex.captures(name)?;
        // An editor's backup, such as `0-1.tmx~`, matches too.
        let is_to_the_end = found.get(0)?.end() == name.len() || is_map(name);
        let number = |group| found.get(group)?.as_str().parse::<f32>().ok();
        let position =
            vec2(number(1)?, number(2)?) * step + vec2(pattern.offset_x, pattern.offset_y);
        is_to_the_end.then(|| PlacedMap { name: name.clone(), position })
    };
    Ok(files.iter().filter_map(placed).collect())
}

fn is_map(name: &str) -> bool {
    crate::project::spelling::has_extension(name, &["tmx", "tmj", "json"])
}
