//! The arguments that `nav` and `path` share: a level, and the body that moves through the level.

use std::path::PathBuf;

use clap::Args;
use glam::Vec2;

use super::{
    output::{CommandError, print_diagnostic},
    parsers,
};
use crate::tools::scenario::Project;
use lurcher::{
    Level, Limits, Movement, Severity,
    nav::{Gait, Graph, Terrain},
    project::{Document, Location, parse},
};

#[derive(Args)]
pub(super) struct LevelArgs {
    /// A level's file, or the name of a level in `content/levels` or built in
    #[arg(value_parser = parsers::input_path_or_name())]
    pub level: PathBuf,
    /// The body's width and height in meters [default: 0.8,0.9, or 1,1 in a top-down level]
    #[arg(long, value_name = "W,H", value_parser = parse_size)]
    pub size: Option<Vec2>,
    /// The body's speed in meters a second [default: 6]
    #[arg(long, value_parser = |text: &str| parse_number(text, 0.1))]
    pub speed: Option<f32>,
    /// How many meters high the body jumps [default: 3.2]
    #[arg(long, value_parser = |text: &str| parse_number(text, 0.0))]
    jump: Option<f32>,
    /// How the body moves, written as in a scenario, such as '(acceleration: 60, air_jumps: 1)'
    #[arg(long, value_name = "(...)", value_parser = parse_movement)]
    movement: Option<Movement>,
}

/// A level that has been read, with the platformer links that the body can travel.
pub(super) struct NavigableLevel {
    pub file: Location,
    pub terrain: Terrain,
    pub graph: Graph,
}

impl LevelArgs {
    /// Reads the level and generates its links. Problems that do not keep the level from loading are printed as notes.
    pub fn load(&self) -> Result<NavigableLevel, CommandError> {
        let file = if self.level.exists() {
            Location::disk(&self.level)
        } else {
            Project::at(".").level(&self.level.to_string_lossy())?
        };
        let document = Document::<Level>::read(file.clone(), &Limits::default(), None);
        for remark in document.placement_diagnostics() {
            print_diagnostic(&remark.with_severity(Severity::Note));
        }

        let terrain = Terrain::new(Level::clone(&*document.parsed?));
        let graph = Graph::new(&terrain, self.gait());
        Ok(NavigableLevel { file, terrain, graph })
    }

    fn gait(&self) -> Gait {
        let mut gait = Gait::default();
        gait.size = self.size.unwrap_or(gait.size);
        gait.speed = self.speed.unwrap_or(gait.speed);
        gait.jump = self.jump.unwrap_or(gait.jump);
        gait.movement = self.movement.unwrap_or_default();
        gait
    }
}

fn parse_number(text: &str, min: f32) -> Result<f32, String> {
    let number = text.trim().parse().ok().filter(|number| (min..=1e6).contains(number));
    number.ok_or_else(|| format!("give a number from {min} to 1,000,000"))
}

fn parse_size(text: &str) -> Result<Vec2, String> {
    let (width, height) =
        text.split_once(',').ok_or("give a width and a height, such as 0.8,0.9")?;
    Ok(Vec2::new(parse_number(width, 0.02)?, parse_number(height, 0.02)?))
}

fn parse_movement(text: &str) -> Result<Movement, String> {
    let movement: Movement = parse(text).map_err(|error| error.to_string())?;
    movement.first_error().map_or(Ok(movement), Err)
}
