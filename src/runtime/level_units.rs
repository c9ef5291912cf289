//! Notices a level that is in other units than the game has said, or is upside down.

use glam::Vec2;

use crate::{
    api::UnitScale,
    diagnostic::{Diagnostic, Severity},
    level::{KnownUnits, Level, View},
    space::Terrain,
};

/// Checks a level that the game says is in its own units. The error says why it is not.
pub(super) fn check_is_in_game_units(level: &Level, scale: UnitScale) -> Result<(), String> {
    if matches!(level.known_units, KnownUnits::Meters) && !scale.is_identity() {
        let result = if scale.flips_y { "upside down" } else { "of the wrong size" };
        return Err(format!(
            "it is in meters with y up, as every level file is, and so would be {result} in the game's units: \
             use `set_level_in_meters`"
        ));
    }

    let default_gravity = Level::default().gravity;
    let has_default_gravity = level.view == View::Platformer && level.gravity == default_gravity;
    if has_default_gravity && scale.factor >= 4.0 && !matches!(level.known_units, KnownUnits::Game)
    {
        return Err(format!(
            "its gravity is the default of {default_gravity}, and would be in the game's units: make it {}, \
             or use `set_level_in_meters`",
            default_gravity * scale.factor
        ));
    }

    let walls = level.walls.iter().map(|wall| ("a wall", wall.min, wall.max));
    let hazards = level.hazards.iter().map(|hazard| ("a hazard", hazard.min, hazard.max));
    let areas = level.areas.iter().map(|area| ("an area", area.min, area.max));
    let bounds = level.bounds.iter().map(|bounds| ("one of the bounds", bounds.min, bounds.max));
    for (subject, min, max) in walls.chain(hazards).chain(areas).chain(bounds) {
        check_corners(subject, min, max, scale)?;
    }
    Ok(())
}

/// Checks a level that the game says is in meters. The error says why it is not.
pub(super) fn check_is_in_meters(level: &Level, scale: UnitScale) -> Result<(), String> {
    if matches!(level.known_units, KnownUnits::Game) && !scale.is_identity() {
        return Err(
            "it comes from `level_in_units`, and so is not in meters: use `set_level`".to_owned()
        );
    }
    Ok(())
}

/// Checks a rectangle in the game's units for a mistake that only a game with y down can make.
pub(super) fn check_corners(
    subject: &str,
    min: Vec2,
    max: Vec2,
    scale: UnitScale,
) -> Result<(), String> {
    if scale.flips_y && min.y > max.y {
        return Err(format!(
            "{subject} from {min} to {max} is upside down: `min` has the lesser y, so with y down it is the top left corner"
        ));
    }
    Ok(())
}

/// Returns a note if more of a platformer's spawns, nodes and ladders hang under a solid than stand on one.
pub(super) fn upside_down_note(terrain: &Terrain) -> Option<Diagnostic> {
    let level = terrain.level();
    let spawns = level.spawns.iter().map(|spawn| spawn.at);
    let nodes = level.nodes.iter().map(|node| node.at);
    let places = spawns.chain(nodes).chain(level.ladders.iter().map(|ladder| ladder.at));

    let (mut hanging, mut standing) = (0, 0);
    for place in places.filter(|_| terrain.has_gravity()) {
        hanging += usize::from(terrain.is_on_ceiling(place));
        standing += usize::from(terrain.is_solid_beside(place, -1.0));
    }
    let message = format!(
        "the level looks upside down: {hanging} of its spawns, nodes and ladders hang under a wall, and {standing} stand on one"
    );
    let help = "with y down, a floor has a greater y than what stands on it; give a level with y up to `set_level_in_meters`";
    (hanging > standing)
        .then(|| Diagnostic::new(Severity::Note, "level", message).with_help(help.to_owned()))
}
